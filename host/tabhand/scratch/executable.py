"""Finding a Chromium-family browser to start."""

import os
import shutil
from pathlib import Path

from tabhand.install.browsers import is_snap
from tabhand.protocol.base import TabhandError

_COMMANDS = (
    "chromium",
    "chromium-browser",
    "google-chrome",
    "google-chrome-stable",
    "microsoft-edge",
    "brave-browser",
)
_MAC_APPS = ("Chromium", "Google Chrome", "Microsoft Edge", "Brave Browser")
_WINDOWS_PROGRAMS = (
    "Chromium/Application/chrome.exe",
    "Google/Chrome/Application/chrome.exe",
    "Microsoft/Edge/Application/msedge.exe",
    "BraveSoftware/Brave-Browser/Application/brave.exe",
)


def find_browser() -> Path:
    if named := os.environ.get("TABHAND_BROWSER"):
        if found := shutil.which(named):
            return Path(found)
        raise TabhandError("bad_request", f"TABHAND_BROWSER names {named}, which is not a program.")
    places = [Path(found) for command in _COMMANDS if (found := shutil.which(command))]
    for root in (Path("/Applications"), Path.home() / "Applications"):
        places += [root / f"{name}.app/Contents/MacOS/{name}" for name in _MAC_APPS]
    for variable in ("LOCALAPPDATA", "PROGRAMFILES", "PROGRAMFILES(X86)"):
        if programs := os.environ.get(variable):
            places += [Path(programs, program) for program in _WINDOWS_PROGRAMS]
    for place in places:
        if place.is_file() and not is_snap(place):
            return place
    raise TabhandError(
        "bad_request",
        "No Chrome, Chromium, Edge or Brave was found outside Snap and Flatpak; "
        "install one, or set TABHAND_BROWSER to its program.",
    )
