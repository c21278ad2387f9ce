"""Each way of installing gives a working host and a loadable extension, away from the checkout."""

import json
import os
import platform
import shutil
import sys
import sysconfig
import venv
import zipfile
from pathlib import Path

import psutil
import pytest
from support.commands import MODEL_CACHE, complaint, succeeded, tabhand
from support.site import ROOT
from tabhand.bridge.client import hosts
from tabhand.scratch.browser import scratch_browser
from tabhand.scratch.executable import find_browser

pytestmark = pytest.mark.usefixtures("fetched_model")
PIP = ("-m", "pip", "--quiet", "--disable-pip-version-check")


@pytest.fixture(scope="module")
def without_node(tmp_path_factory):
    """A PATH with only git on it."""
    folder = tmp_path_factory.mktemp("path")
    (folder / "git").symlink_to(shutil.which("git"))
    return folder


@pytest.fixture(scope="module")
def python(tmp_path_factory):
    """An environment that borrows our dependencies, but not our Tabhand. The installer's has its own."""
    folder = tmp_path_factory.mktemp("environment")
    venv.create(folder, with_pip=True, symlinks=True)
    (next(folder.glob("lib/*/site-packages")) / "borrowed.pth").write_text(sysconfig.get_path("purelib"))
    return folder / "bin" / "python"


def pip(python, *arguments, **variables):
    return tabhand(*arguments, command=(python, *PIP), **variables)


def assert_browser_reaches_host(command, tmp_path, **variables):
    """Loads the folder that `extension-path` prints, with the host as `install --profile` registered it."""
    folder = Path(succeeded(tabhand("extension-path", command=command, cwd="/", **variables)).strip())
    assert str(ROOT) not in (folder.parent / "bin" / "tabhand-host").read_text()
    browser = scratch_browser(profile=tmp_path / "profile", host=None, extension=folder)
    with browser, hosts(folder.parent, wait=60) as [host]:
        assert host.state.model != "missing"


def test_a_wheel_built_without_node_runs_the_demo(python, without_node, tmp_path):
    succeeded(pip(python, "wheel", "--no-deps", "--wheel-dir", tmp_path, ROOT, PATH=without_node))
    [wheel] = tmp_path.glob("*.whl")
    names = zipfile.ZipFile(wheel).namelist()
    assert "tabhand/extension/manifest.json" in names
    assert not [name for name in names if "node_modules" in name or name.startswith("tabhand/lab/")]

    succeeded(pip(python, "install", "--no-deps", "--force-reinstall", wheel))
    origin = succeeded(tabhand("import tabhand; print(tabhand.__file__)", command=(python, "-c"), cwd="/"))
    assert origin.startswith(str(python.parent.parent))
    printed = succeeded(tabhand("demo", "--headless", command=[python.with_name("tabhand")], cwd=tmp_path))
    assert "the cart holds 1 x Steel kettle" in printed
    for arguments in (["bench", "errands", "--app", "django"], ["train"]):
        said = complaint(tabhand(*arguments, command=[python.with_name("tabhand")], cwd=tmp_path))
        assert f"`tabhand {arguments[0]}` is not part of the installed package" in said


@pytest.mark.skipif(not (ROOT / ".git").exists(), reason="needs a git checkout")
def test_a_git_url_installs_without_node(python, without_node, tmp_path):
    succeeded(
        pip(python, "install", "--no-deps", "--force-reinstall", f"git+{ROOT.as_uri()}", PATH=without_node)
    )
    command = [python.with_name("tabhand")]
    succeeded(
        tabhand("install", "--english-only", "--profile", tmp_path / "profile", command=command, cwd="/")
    )
    assert_browser_reaches_host(command, tmp_path)


@pytest.mark.timeout(600)  # It installs every dependency, and builds the wheel twice.
def test_the_installer_installs_upgrades_and_uninstalls(tmp_path, monkeypatch):
    user = tmp_path / "Zoë O'Neil 李"
    (user / ".config" / "chromium").mkdir(parents=True)
    for name in ("TABHAND_HOME", "XDG_CONFIG_HOME", "XDG_DATA_HOME"):
        monkeypatch.delenv(name, raising=False)
    account = {"HOME": user, "PATH": "", "TABHAND_PYTHON": os.path.realpath(sys.executable), **MODEL_CACHE}
    account["PIP_CACHE_DIR"] = os.environ.get("PIP_CACHE_DIR", Path.home() / ".cache" / "pip")
    account["npm_config_cache"] = os.environ.get("npm_config_cache", Path.home() / ".npm")  # noqa: SIM112
    installer = ("/bin/sh", ROOT / "installers" / "install.sh")
    command = [user / ".local" / "bin" / "tabhand"]

    succeeded(
        tabhand(
            "--no-laya", "--english-only", "--profile", tmp_path / "profile", command=installer, **account
        )
    )
    assert_browser_reaches_host(command, tmp_path, **account)

    extension = Path(succeeded(tabhand("extension-path", command=command, **account)).strip())
    [packaged] = extension.parent.glob("python/lib/*/site-packages/tabhand/extension/worker.js")
    for worker in (packaged, extension / "worker.js"):
        worker.write_text("// an older release")
    (extension.parent / "settings.json").write_text('{"decider": "builtin"}')
    assert "press its reload button" in succeeded(tabhand(command=installer, **account))
    assert "an older release" not in (extension / "worker.js").read_text()
    assert "ok    Model" in tabhand("doctor", command=command, **account).stdout

    assert "holds your settings" in succeeded(tabhand("--uninstall", command=installer, **account))
    left = [path for path in user.rglob("*") if path.is_file() and ".cache" not in path.parts]
    assert left == [extension.parent / "settings.json"]
    assert not list((tmp_path / "profile").glob("NativeMessagingHosts/*"))
    assert "not installed" in succeeded(tabhand("--uninstall", command=installer, **account))


def test_the_installer_says_when_python_is_unusable():
    done = tabhand(command=("/bin/sh", ROOT / "installers" / "install.sh"), TABHAND_PYTHON="/bin/false")
    assert "TABHAND_PYTHON does not name" in complaint(done)


def test_without_a_suitable_python_the_installer_fetches_uv_and_takes_one_from_it(tmp_path):
    """The Python that uv would download is put where it keeps them."""
    (installers := tmp_path / "installers").mkdir()
    shutil.copy(ROOT / "installers" / "install.sh", installers)
    (installers / "suitable.py").write_text("raise SystemExit(1)")
    (installers / "bootstrap.py").write_text("import sys; print(sys.executable, *sys.argv[1:], sep='|')")
    for folder in ("pythons", "path", "temporary"):
        (tmp_path / folder).mkdir()
    managed = tmp_path / "pythons" / f"cpython-{platform.python_version()}-linux-{platform.machine()}-gnu"
    (managed / "bin").mkdir(parents=True)
    (managed / "lib").symlink_to(Path(sys.base_prefix, "lib"))
    shutil.copy(os.path.realpath(sys.executable), managed / "bin" / f"python3.{sys.version_info.minor}")
    for name in ("mktemp", "rm"):
        (tmp_path / "path" / name).symlink_to(shutil.which(name))
    (tmp_path / "path" / "python3").symlink_to(os.path.realpath(sys.executable))
    uv = {"UV_PYTHON_INSTALL_DIR": managed.parent, "UV_PYTHON_DOWNLOADS": "never"}
    variables = {"PATH": tmp_path / "path", "TMPDIR": tmp_path / "temporary", "VIRTUAL_ENV": "", **uv}
    command = ("/bin/sh", installers / "install.sh")
    printed = succeeded(tabhand("--profile", "a b", command=command, cwd=tmp_path, **variables))
    assert (printed.startswith(str(managed)), printed.endswith("|--profile|a b\n")) == (True, True), printed
    assert not list((tmp_path / "temporary").glob("*/bin"))


@pytest.mark.skipif(not shutil.which("pwsh"), reason="needs PowerShell")
def test_the_powershell_installer_passes_on_its_arguments_and_status():
    installer = (shutil.which("pwsh"), "-NoProfile", "-File", ROOT / "installers" / "install.ps1")
    assert "not installed" in succeeded(tabhand("--uninstall", command=installer))
    assert tabhand("--no-such-option", command=installer).returncode == 2
    assert "does not name" in complaint(tabhand(command=installer, TABHAND_PYTHON="/bin/false"))


def test_the_store_package_reaches_the_host_once_its_id_is_known(tmp_path, site):
    package = succeeded(tabhand(tmp_path, command=(sys.executable, ROOT / "installers" / "store_package.py")))
    shutil.unpack_archive(package.strip(), unpacked := tmp_path / "unpacked")
    manifest = json.loads((unpacked / "manifest.json").read_text())
    assert ("key" in manifest, len(manifest["description"]) <= 132) == (False, True)
    install = ("install", "--profile", tmp_path / "profile")
    succeeded(tabhand(*install))
    with scratch_browser(profile=tmp_path / "profile", host=None, extension=unpacked) as browser:
        popup = browser.open_popup(browser.open(site.page("<p>Hello</p>")))
        advice = f"tabhand install --extension-id {browser.extension_id}"
        browser.wait_until(popup, f"document.body.innerText.includes('{advice}')")
        assert "32 letters" in complaint(tabhand(*install, "--extension-id", "*"))
        succeeded(tabhand(*install, "--extension-id", browser.extension_id))
        succeeded(tabhand(*install))  # An upgrade keeps the id.
        with hosts(wait=60) as [host]:
            running = psutil.Process(host.pid)
        assert browser.extension_id in next((tmp_path / "profile").glob("NativeMessagingHosts/*")).read_text()
        succeeded(tabhand("uninstall", HOME=tmp_path, XDG_CONFIG_HOME=tmp_path))
        running.wait(30)


@pytest.mark.skipif(sys.platform != "linux", reason="uses Brave's folder on Linux")
def test_the_demo_runs_in_a_browser_that_reads_only_its_default_folder(tmp_path):
    """As Brave does. Chromium stands in, by being given that folder whatever it is asked to use."""
    default = tmp_path / "config" / "BraveSoftware" / "Brave-Browser"
    (own := default / "NativeMessagingHosts" / "dev.tabhand.host.json").parent.mkdir(parents=True)
    own.write_text("the user's own")
    (brave := tmp_path / "brave-browser").write_text(
        f'#!/bin/sh\nshift\nexec "{find_browser()}" --user-data-dir="{default}" "$@"'
    )
    brave.chmod(0o700)
    done = tabhand("demo", "--headless", TABHAND_BROWSER=brave, XDG_CONFIG_HOME=tmp_path / "config")
    assert "the cart holds 1 x Steel kettle" in succeeded(done)
    assert [(path, path.read_text()) for path in own.parent.iterdir()] == [(own, "the user's own")]
