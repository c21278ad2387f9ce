"""Where each browser looks for a native host, on each system."""

import os
import shutil
import sys
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path


@dataclass(frozen=True)
class Browser:
    name: str
    linux: str | None
    """Its user-data folder, under ~/.config."""
    macos: str
    """Under ~/Library/Application Support."""
    windows: str
    """Under ~/AppData; a glob pattern."""
    key: str
    """Under HKEY_CURRENT_USER\\Software."""
    commands: tuple[str, ...] = ()
    reads_chromes: bool = False
    """Some of its releases look only where Chrome does, so both places are written."""
    snap: str | None = None
    flatpak: str | None = None


def _channel(stable: Browser, name: str, on_linux: str) -> Browser:
    """On Windows every channel reads the stable one's key."""
    linux = f"{stable.linux}-{on_linux}"
    folders = f"{stable.macos} {name}", f"{stable.windows} {name}"
    return Browser(f"{stable.name} {name}", linux, *folders, stable.key, (linux,))


# fmt: off
CHROME = Browser("Google Chrome", "google-chrome", "Google/Chrome", "Local/Google/Chrome", r"Google\Chrome",
                 ("google-chrome", "google-chrome-stable"), flatpak="com.google.Chrome")
EDGE = Browser("Microsoft Edge", "microsoft-edge", "Microsoft Edge", "Local/Microsoft/Edge",
               r"Microsoft\Edge", ("microsoft-edge",), flatpak="com.microsoft.Edge")
BRAVE = Browser("Brave Browser", "BraveSoftware/Brave-Browser", "BraveSoftware/Brave-Browser",
                "Local/BraveSoftware/Brave-Browser", r"BraveSoftware\Brave-Browser", ("brave-browser",), True,
                "brave", "com.brave.Browser")
BROWSERS = (
    CHROME,
    _channel(CHROME, "Beta", "beta"),
    _channel(CHROME, "Dev", "unstable"),
    replace(_channel(CHROME, "Canary", "canary"), windows="Local/Google/Chrome SxS"),
    Browser("Chromium", "chromium", "Chromium", "Local/Chromium", "Chromium",
            ("chromium", "chromium-browser"), snap="chromium", flatpak="org.chromium.Chromium"),
    EDGE,
    _channel(EDGE, "Beta", "beta"),
    _channel(EDGE, "Dev", "dev"),
    BRAVE,
    Browser("Vivaldi", "vivaldi", "Vivaldi", "Local/Vivaldi", "Vivaldi", ("vivaldi",), True,
            "vivaldi", "com.vivaldi.Vivaldi"),
    Browser("Opera", "opera", "com.operasoftware.Opera", "Roaming/Opera Software", "Opera Software",
            ("opera",), True, "opera", "com.opera.Opera"),
    Browser("Arc", None, "Arc/User Data", "Local/Packages/TheBrowserCompany.Arc*", r"ArcBrowser\Arc",
            reads_chromes=True),
)
# fmt: on


def is_snap(program: Path) -> bool:
    """Also true of Ubuntu's `chromium-browser`, a script that starts the Snap."""
    with program.open("rb") as file:
        return program.resolve().name == "snap" or b"/snap/bin/" in file.read(4096)


@dataclass(frozen=True)
class System:
    """A user's account on some operating system."""

    platform: str = sys.platform
    user: Path = field(default_factory=Path.home)
    environ: Mapping[str, str] = field(default_factory=lambda: os.environ)
    root: Path = Path("/")

    def user_data(self, browser: Browser) -> Path | None:
        """Where its manifest folder goes. Windows has a registry key instead."""
        if self.platform == "darwin":
            return self.user / "Library/Application Support" / browser.macos
        if self.platform == "win32" or not browser.linux:
            return None
        return Path(self.environ.get("XDG_CONFIG_HOME") or self.user / ".config", browser.linux)

    def browsers(self) -> list[Browser]:
        found = [browser for browser in BROWSERS if self._has_program(browser) or self._has_data(browser)]
        if CHROME in found and any(browser.reads_chromes for browser in found) and self._chrome_is_ours():
            found.remove(CHROME)
        return found

    def sandboxed(self) -> list[str]:
        """The browsers whose sandbox keeps them from starting a host, named with their packaging."""
        snaps = [f"{b.name} (Snap)" for b in BROWSERS if b.snap and (self.user / "snap" / b.snap).is_dir()]
        apps = self.user / ".var/app"
        return snaps + [f"{b.name} (Flatpak)" for b in BROWSERS if b.flatpak and (apps / b.flatpak).is_dir()]

    def _has_data(self, browser: Browser) -> bool:
        if self.platform == "win32":
            return any((self.user / "AppData").glob(browser.windows))
        data = self.user_data(browser)
        return data is not None and data.is_dir()

    def _has_program(self, browser: Browser) -> bool:
        """A browser that has never been opened has no data yet."""
        if self.platform == "darwin":
            return any(
                (root / f"Applications/{browser.name}.app").is_dir() for root in (self.root, self.user)
            )
        programs = (shutil.which(name, path=self.environ.get("PATH", "")) for name in browser.commands)
        return any(program and not is_snap(Path(program)) for program in programs)

    def _chrome_is_ours(self) -> bool:
        """Chrome's folder holds only what was written there for another browser."""
        data = self.user_data(CHROME)
        if data is None or self._has_program(CHROME):
            return False
        try:
            return [path.name for path in data.iterdir()] == ["NativeMessagingHosts"]
        except PermissionError:  # macOS can keep other programs from listing a browser's data.
            return False


def sandbox_advice(name: str) -> str:
    return (
        f"{name} runs in a sandbox that can't start Tabhand's host; install its .deb or .rpm build instead."
    )
