import shutil
import subprocess
from contextlib import ExitStack

import pytest
from support.gestures import User, preferences
from support.site import ROOT, serving

COMPONENTS = ROOT / "fixtures" / "components"


def is_older(made, *sources):
    return not made.exists() or any(made.stat().st_mtime < source.stat().st_mtime for source in sources)


@pytest.fixture(scope="session")
def installed():
    """The real libraries are installed on demand."""
    receipt = COMPONENTS / "node_modules" / ".package-lock.json"
    if is_older(receipt, COMPONENTS / "package-lock.json"):
        options = ["--ignore-scripts", "--no-audit", "--prefer-offline", "--silent"]
        subprocess.run([shutil.which("npm"), "ci", *options], cwd=COMPONENTS, check=True)
    return receipt


@pytest.fixture(scope="session")
def components(installed):
    """Serves the pages that are bundled with them."""
    if is_older(COMPONENTS / "dist" / "mui.html", installed, *(COMPONENTS / "src").rglob("*.js*")):
        subprocess.run([shutil.which("node"), "build.mjs"], cwd=COMPONENTS, check=True)
    with serving(COMPONENTS / "dist") as site:
        yield site


@pytest.fixture
def show(puppet, components):
    """Begins a run on one view of a library's page."""
    with ExitStack() as cleanup:

        def show(library, view=""):
            cleanup.enter_context(preferences(puppet.browser.scratch, components, trusted=True))
            page = puppet.open(components.url(f"{library}.html?{view}"))
            page.wait_for_selector("#root *", state="attached")
            return User(cleanup.enter_context(puppet.begin(page)), page)

        yield show
