"""Every system's layout, against a temporary home and a fake registry."""

import json
import os
import plistlib
import shutil
import stat
import subprocess
import sys
from contextlib import nullcontext
from pathlib import Path

import pytest
from support.commands import TABHAND, succeeded, tabhand
from support.site import ROOT
from tabhand.install import extension
from tabhand.install.browsers import System
from tabhand.install.doctor import examine
from tabhand.install.launcher import write_launcher
from tabhand.install.obstacles import obstacles
from tabhand.install.registration import register, unregister
from tabhand.protocol.base import TabhandError
from tabhand.scratch.registration import registered

MANIFEST = "NativeMessagingHosts/dev.tabhand.host.json"
MAC = "Library/Application Support"


class FakeWinreg:
    HKEY_CURRENT_USER, HKEY_LOCAL_MACHINE, REG_SZ = "HKCU", "HKLM", 1

    def __init__(self):
        self.values = {}

    def CreateKey(self, root, key):
        return nullcontext(f"{root}\\{key}")

    def OpenKey(self, root, key):
        if f"{root}\\{key}" not in self.values:
            raise FileNotFoundError
        return self.CreateKey(root, key)

    def SetValueEx(self, handle, name, reserved, kind, value):
        assert (name, kind) == ("", self.REG_SZ)
        self.values[handle] = value

    def QueryValueEx(self, handle, name):
        return self.values[handle], self.REG_SZ

    def DeleteKey(self, root, key):
        with self.OpenKey(root, key) as handle:
            del self.values[handle]


@pytest.fixture
def user(tmp_path):
    extension.refresh_copy()
    (tmp_path / "Zoë 李").mkdir()
    return tmp_path / "Zoë 李"


def manifests(user):
    return {str(path.relative_to(user)).removesuffix(f"/{MANIFEST}") for path in user.rglob(MANIFEST)}


def assert_usable(manifest):
    content = json.loads(Path(manifest).read_text())
    assert content["name"] == "dev.tabhand.host"
    assert content["allowed_origins"] == ["chrome-extension://pkfneofppoohjgkeahhclkgocoafdhlj/"]
    assert Path(content["path"]).is_absolute()
    assert Path(content["path"]).is_file()


@pytest.mark.parametrize(
    ("platform", "name", "data", "also"),
    [
        ("linux", "Google Chrome", ".config/google-chrome", None),
        ("linux", "Google Chrome Beta", ".config/google-chrome-beta", None),
        ("linux", "Google Chrome Dev", ".config/google-chrome-unstable", None),
        ("linux", "Microsoft Edge Dev", ".config/microsoft-edge-dev", None),
        ("darwin", "Google Chrome Canary", f"{MAC}/Google/Chrome Canary", None),
        ("darwin", "Microsoft Edge Beta", f"{MAC}/Microsoft Edge Beta", None),
        ("linux", "Chromium", ".config/chromium", None),
        ("linux", "Microsoft Edge", ".config/microsoft-edge", None),
        ("linux", "Brave Browser", ".config/BraveSoftware/Brave-Browser", ".config/google-chrome"),
        ("linux", "Vivaldi", ".config/vivaldi", ".config/google-chrome"),
        ("linux", "Opera", ".config/opera", ".config/google-chrome"),
        ("darwin", "Google Chrome", f"{MAC}/Google/Chrome", None),
        ("darwin", "Chromium", f"{MAC}/Chromium", None),
        ("darwin", "Microsoft Edge", f"{MAC}/Microsoft Edge", None),
        ("darwin", "Brave Browser", f"{MAC}/BraveSoftware/Brave-Browser", f"{MAC}/Google/Chrome"),
        ("darwin", "Vivaldi", f"{MAC}/Vivaldi", f"{MAC}/Google/Chrome"),
        ("darwin", "Opera", f"{MAC}/com.operasoftware.Opera", f"{MAC}/Google/Chrome"),
        ("darwin", "Arc", f"{MAC}/Arc/User Data", f"{MAC}/Google/Chrome"),
    ],
)
def test_manifests_go_where_each_browser_looks(user, platform, name, data, also):
    (user / data).mkdir(parents=True)
    system = System(platform, user, {})
    assert register(system) == register(system) == [name]
    assert manifests(user) == {data, also} - {None}
    assert_usable(user / data / MANIFEST)
    assert unregister(system) == [name]
    assert manifests(user) == set()


@pytest.mark.parametrize(
    ("data", "keys"),
    [
        ("Local/Google/Chrome/User Data", [r"Google\Chrome"]),
        ("Local/Google/Chrome SxS/User Data", [r"Google\Chrome"]),
        ("Local/Microsoft/Edge Dev/User Data", [r"Microsoft\Edge"]),
        ("Local/Chromium/User Data", ["Chromium"]),
        ("Local/Microsoft/Edge/User Data", [r"Microsoft\Edge"]),
        ("Local/BraveSoftware/Brave-Browser/User Data", [r"BraveSoftware\Brave-Browser", r"Google\Chrome"]),
        ("Local/Vivaldi/User Data", ["Vivaldi", r"Google\Chrome"]),
        ("Roaming/Opera Software/Opera Stable", ["Opera Software", r"Google\Chrome"]),
        ("Local/Packages/TheBrowserCompany.Arc_abc123", [r"ArcBrowser\Arc", r"Google\Chrome"]),
    ],
)
def test_windows_browsers_get_a_key_for_this_user(user, tabhand_home, monkeypatch, data, keys):
    monkeypatch.setitem(sys.modules, "winreg", winreg := FakeWinreg())
    (user / "AppData" / data).mkdir(parents=True)
    system = System("win32", user, {})
    assert register(system) == register(system)
    assert list(winreg.values) == [
        rf"HKCU\Software\{key}\NativeMessagingHosts\dev.tabhand.host" for key in keys
    ]
    for manifest in winreg.values.values():
        assert_usable(manifest)
    unregister(system)
    assert winreg.values == {}
    assert not tabhand_home.exists()


def test_a_browser_that_was_never_opened_is_found_by_its_program(user):
    (user / "vivaldi").touch(0o700)
    assert register(System("linux", user, {"PATH": str(user), "XDG_CONFIG_HOME": str(user / "x")})) == [
        "Vivaldi"
    ]
    assert "x/vivaldi" in manifests(user)


def test_a_profile_is_made_and_nothing_else_is_touched(user):
    (user / ".config/chromium").mkdir(parents=True)
    system = System("linux", user, {})
    register(system, user / "new/profile")
    assert manifests(user) == {"new/profile"}
    unregister(system)
    assert manifests(user) == set()


def test_uninstalling_spares_other_hosts_and_other_files(user, tabhand_home):
    theirs = user / ".config/chromium" / MANIFEST
    theirs.parent.mkdir(parents=True)
    theirs.write_text('{"path": "/another/home/bin/tabhand-host"}')
    (tabhand_home / "notes.txt").write_text("mine")
    assert unregister(System("linux", user, {})) == []
    assert theirs.exists()
    assert [path.name for path in tabhand_home.iterdir()] == ["notes.txt"]


def test_another_folder_named_extension_is_left_alone(tmp_path, tabhand_home):
    theirs = tabhand_home / "extension" / "thesis.ts"
    theirs.parent.mkdir(parents=True)
    theirs.write_text("mine")
    with pytest.raises(TabhandError, match="holds something else"):
        extension.refresh_copy()
    unregister(System("linux", tmp_path, {}))
    assert theirs.read_text() == "mine"


def test_no_browser_is_said(user):
    with pytest.raises(TabhandError, match=r"No Chrome.*--profile"):
        register(System("linux", user, {}))


@pytest.mark.parametrize(
    ("data", "name"),
    [
        ("snap/chromium/common/chromium", r"Chromium \(Snap\)"),
        (".var/app/com.brave.Browser/config", r"Brave Browser \(Flatpak\)"),
    ],
)
def test_a_sandboxed_browser_is_named_with_the_fix(user, data, name):
    (user / data).mkdir(parents=True)
    wrapper = user / "chromium-browser"
    wrapper.write_text('#!/bin/sh\nexec /snap/bin/chromium "$@"')
    wrapper.chmod(0o700)
    with pytest.raises(TabhandError, match=rf"{name} runs in a sandbox.*\.deb"):
        register(System("linux", user, {"PATH": str(user)}))


def test_the_doctor_finds_a_manifest_that_names_another_host(user):
    (user / ".config/chromium").mkdir(parents=True)
    system = System("linux", user, {})

    def chromium():
        return next(check for check in examine(system) if check.name == "Chromium")

    assert "not registered" in chromium().detail
    register(system)
    assert chromium().ok
    (user / ".config/chromium" / MANIFEST).write_text('{"path": "/elsewhere"}')
    assert not chromium().ok
    assert "names another host or extension; run `tabhand install`" in chromium().detail


def test_the_launcher_needs_no_environment_and_keeps_odd_paths(tmp_path):
    root = tmp_path / 'a b\'c "$HOME" ü 李'
    show = "import os, sys; print(os.getpid(), os.environ['TABHAND_HOME'], sys.argv[1], sep='|')"
    launcher = write_launcher(root, [sys.executable, "-X", "utf8", "-c", show])
    with subprocess.Popen([launcher, "chrome-extension://x/"], env={}, stdout=subprocess.PIPE) as process:
        assert process.stdout.read().decode() == f"{process.pid}|{root}|chrome-extension://x/\n"
    assert stat.S_IMODE(launcher.stat().st_mode) == 0o700


def test_the_windows_launcher_is_silent_and_quotes_its_paths(tmp_path):
    lines = (
        write_launcher(tmp_path / "100% ü", [r"C:\A B\python.exe"], "win32")
        .read_bytes()
        .decode()
        .split("\r\n")
    )
    assert lines[0] == "@echo off"
    assert f'set "TABHAND_HOME={tmp_path}/100%% ü"' in lines
    assert lines[-2] == r'"C:\A B\python.exe" %*'


def test_a_scratch_browser_on_windows_has_a_key_of_its_own_while_it_runs(user, tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "winreg", winreg := FakeWinreg())
    system = System("win32", user, {})
    register(system, tmp_path / "profile")
    own = dict(winreg.values)
    with registered(
        system, Path("chrome.exe"), tmp_path / "h.bat", extension.copy_path(), user, user
    ) as copy:
        [key] = winreg.values.keys() - own.keys()
        manifest = json.loads(Path(winreg.values[key]).read_text())
        assert key == rf"HKCU\Software\Google\Chrome\NativeMessagingHosts\{manifest['name']}"
        assert f'"{manifest["name"]}"' in (copy / "worker.js").read_text()
    assert winreg.values == own


@pytest.mark.parametrize("is_allowed", [True, False])
@pytest.mark.parametrize("platform", ["linux", "darwin", "win32"])
def test_a_policy_against_a_users_hosts_is_named(user, tmp_path, monkeypatch, platform, is_allowed):
    monkeypatch.setitem(sys.modules, "winreg", winreg := FakeWinreg())
    policy = {"NativeMessagingUserLevelHosts": is_allowed}
    winreg.values[r"HKLM\Software\Policies\Google\Chrome"] = int(is_allowed)
    for name, content in {
        "etc/opt/chrome/policies/managed/company.json": json.dumps(policy).encode(),
        "etc/opt/chrome/policies/managed/broken.json": b"{",
        "Library/Managed Preferences/com.google.Chrome.plist": plistlib.dumps(policy),
    }.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_bytes(content)
    for data in (".config/google-chrome", f"{MAC}/Google/Chrome", "AppData/Local/Google/Chrome"):
        (user / data).mkdir(parents=True)
    found = list(obstacles(System(platform, user, {}, tmp_path)))
    assert ["keeps Google Chrome from" in each for each in found] == [True] * (not is_allowed)


def test_a_python_that_a_browser_cannot_reach_is_named(user, monkeypatch):
    monkeypatch.setattr(sys, "prefix", str(user / "Downloads/tabhand/.venv"))
    monkeypatch.setattr(sys, "base_prefix", r"C:\Program Files\WindowsApps\PythonSoftwareFoundation.Python")
    found = {name: " ".join(obstacles(System(name, user, {}, user))) for name in ("linux", "darwin", "win32")}
    assert (found["linux"], "Downloads" in found["darwin"], "Store" in found["win32"]) == ("", True, True)


def test_uninstalling_names_the_data_that_stays_and_deletes_it_if_asked(tmp_path, tabhand_home, monkeypatch):
    import pty

    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.setenv("XDG_CONFIG_HOME", str(tmp_path))

    def restore():
        shutil.copytree(ROOT / "fixtures/stored/0.1.0/home", tabhand_home, dirs_exist_ok=True)
        (tabhand_home / "profiles.json").unlink()
        return set(tabhand_home.rglob("*"))

    def answering(answer):
        ours, terminal = pty.openpty()
        os.write(ours, answer)
        subprocess.run([*TABHAND, "uninstall"], stdin=terminal, stdout=terminal, check=True, timeout=60)
        os.close(ours)
        os.close(terminal)

    files, said = restore(), succeeded(tabhand("uninstall"))
    assert all(kind in said for kind in ("history", "routines", "details", "corrections", "key", "settings"))
    answering(b"\n")
    assert set(tabhand_home.rglob("*")) == files
    answering(b"y\n")
    assert not tabhand_home.exists()
    restore()
    (tabhand_home / "notes.txt").write_text("mine")
    succeeded(tabhand("uninstall", "--delete-data"))
    assert [path.name for path in tabhand_home.iterdir()] == ["notes.txt"]
