"""What keeps a browser from starting a host that is registered correctly."""

import json
import plistlib
import sys
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from tabhand.home import home
from tabhand.install import registry
from tabhand.install.browsers import System

_POLICY = "NativeMessagingUserLevelHosts"
# Where each browser's policies are on Linux, macOS and Windows.
_POLICIES = {
    "Google Chrome": ("etc/opt/chrome", "com.google.Chrome", r"Google\Chrome"),
    "Chromium": ("etc/chromium", "org.chromium.Chromium", "Chromium"),
    "Microsoft Edge": ("etc/opt/edge", "com.microsoft.Edge", r"Microsoft\Edge"),
    "Brave Browser": ("etc/brave", "com.brave.Browser", r"BraveSoftware\Brave"),
}
_GUARDED = ("Desktop", "Documents", "Downloads")
"""macOS lets Terminal into these, and not a program that a browser starts."""
_FIX = "use the installer in `installers/`, which avoids this"


def obstacles(system: System) -> Iterator[str]:
    if system.platform == "win32" and "WindowsApps" in sys.base_prefix:
        yield f"The Microsoft Store's Python hides the files that it writes from browsers; {_FIX}."
    needed = [Path(sys.prefix), Path(__file__), home()]
    for name in _GUARDED if system.platform == "darwin" else ():
        if any(path.is_relative_to(system.user / name) for path in needed):
            yield f"Tabhand is in your {name} folder, where macOS keeps a browser's programs out; {_FIX}."
    found = system.browsers()
    for name, places in _POLICIES.items():
        if any(browser.name.startswith(name) for browser in found) and 0 in _policy_values(system, *places):
            yield f"The policy {_POLICY} keeps {name} from starting Tabhand's host; ask your administrator."


def _policy_values(system: System, linux: str, macos: str, windows: str) -> Iterator[object]:
    if system.platform == "win32":
        for hive in ("HKEY_LOCAL_MACHINE", "HKEY_CURRENT_USER"):
            yield registry.value(hive, rf"Software\Policies\{windows}", _POLICY)
        return
    managed = system.root / "Library/Managed Preferences"
    files = [managed / f"{macos}.plist", managed / system.user.name / f"{macos}.plist"]
    for file in files if system.platform == "darwin" else (system.root / linux).glob("policies/managed/*"):
        with suppress(OSError, ValueError, AttributeError):  # The browser ignores such a file too.
            content = file.read_bytes()
            yield (plistlib.loads(content) if file.suffix == ".plist" else json.loads(content)).get(_POLICY)
