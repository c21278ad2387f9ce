"""Each way of installing gives a working host and a loadable extension, away from the checkout."""

import os
import shutil
import sys
import sysconfig
import venv
import zipfile
from pathlib import Path

import pytest
from support.commands import MODEL_CACHE, complaint, succeeded, tabhand
from support.site import ROOT
from tabhand.bridge.client import hosts
from tabhand.scratch.browser import scratch_browser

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


def test_the_installer_installs_upgrades_and_uninstalls(tmp_path, monkeypatch):
    user = tmp_path / "Zoë O'Neil 李"
    (user / ".config" / "chromium").mkdir(parents=True)
    for name in ("TABHAND_HOME", "XDG_CONFIG_HOME", "XDG_DATA_HOME"):
        monkeypatch.delenv(name, raising=False)
    account = {"HOME": user, "PATH": "", "TABHAND_PYTHON": os.path.realpath(sys.executable), **MODEL_CACHE}
    account["PIP_CACHE_DIR"] = os.environ.get("PIP_CACHE_DIR", Path.home() / ".cache" / "pip")
    account["npm_config_cache"] = os.environ.get("npm_config_cache", Path.home() / ".npm")  # noqa: SIM112
    installer = ("/bin/sh", ROOT / "installers" / "install.sh", "--no-laya", "--english-only")
    command = [user / ".local" / "bin" / "tabhand"]

    succeeded(tabhand("--profile", tmp_path / "profile", command=installer, **account))
    assert_browser_reaches_host(command, tmp_path, **account)

    extension = Path(succeeded(tabhand("extension-path", command=command, **account)).strip())
    [packaged] = extension.parent.glob("python/lib/*/site-packages/tabhand/extension/worker.js")
    for worker in (packaged, extension / "worker.js"):
        worker.write_text("// an older release")
    (extension.parent / "settings.json").write_text('{"decider": "builtin"}')
    assert "press its reload button" in succeeded(tabhand(command=installer, **account))
    assert "an older release" not in (extension / "worker.js").read_text()
    assert "ok    Model" in tabhand("doctor", command=command, **account).stdout

    succeeded(tabhand("--uninstall", command=installer, **account))
    left = [path for path in user.rglob("*") if path.is_file() and ".cache" not in path.parts]
    assert left == [extension.parent / "settings.json"]
    assert not list((tmp_path / "profile").glob("NativeMessagingHosts/*"))
    assert "not installed" in succeeded(tabhand("--uninstall", command=installer, **account))


def test_the_installer_says_when_python_is_unusable():
    done = tabhand(command=("/bin/sh", ROOT / "installers" / "install.sh"), TABHAND_PYTHON="/bin/false")
    assert "Python 3.11 or newer" in complaint(done)


@pytest.mark.skipif(not shutil.which("pwsh"), reason="needs PowerShell")
def test_the_powershell_installer_passes_on_its_arguments_and_status():
    installer = (shutil.which("pwsh"), "-NoProfile", "-File", ROOT / "installers" / "install.ps1")
    assert "not installed" in succeeded(tabhand("--uninstall", command=installer))
    assert tabhand("--no-such-option", command=installer).returncode == 2
    assert "Python 3.11 or newer" in complaint(tabhand(command=installer, TABHAND_PYTHON="/bin/false"))
