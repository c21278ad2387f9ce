import shutil
import subprocess
from contextlib import ExitStack

import pytest
from support.gestures import User, preferences
from support.site import ROOT, serving

WIDGETS = ROOT / "fixtures" / "widgets"


@pytest.fixture
def trusted():
    """Tests that name `both_inputs` run with the debugger and without it."""
    return True


def pytest_generate_tests(metafunc):
    if "both_inputs" in metafunc.fixturenames:
        metafunc.parametrize("trusted", [True, False], ids=["trusted", "synthetic"])


@pytest.fixture
def both_inputs(trusted):
    return trusted


@pytest.fixture
def visit(puppet, site, trusted):
    """Begins a run on a page of fixtures/pages, on a piece of HTML, or at a URL."""
    with ExitStack() as cleanup:

        def visit(where, server=site, **options):
            url = server.page(where) if "<" in where else where if "://" in where else server.url(where)
            cleanup.enter_context(preferences(puppet.browser.scratch, server, trusted=trusted))
            page = puppet.open(url)
            return User(cleanup.enter_context(puppet.begin(page, **options)), page)

        yield visit


@pytest.fixture(scope="session")
def widgets():
    """Serves pages made with the real libraries, which are installed and bundled on demand."""
    installed = WIDGETS / "node_modules" / ".package-lock.json"
    if not installed.exists() or installed.stat().st_mtime < (WIDGETS / "package-lock.json").stat().st_mtime:
        options = ["--ignore-scripts", "--no-audit", "--prefer-offline", "--silent"]
        subprocess.run([shutil.which("npm"), "ci", *options], cwd=WIDGETS, check=True)
    subprocess.run([shutil.which("node"), "build.mjs"], cwd=WIDGETS, check=True)
    with serving(WIDGETS / "dist") as site:
        yield site
