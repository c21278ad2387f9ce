"""Telling browsers where the host is, and taking that back."""

import json
import os
import re
import shutil
import signal
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from itertools import chain
from pathlib import Path

from tabhand.bridge.client import hosts
from tabhand.bridge.endpoints import entries, mismatch_mark
from tabhand.home import home, write_private
from tabhand.install import registry
from tabhand.install.browsers import BROWSERS, CHROME, Browser, System, sandbox_advice
from tabhand.install.extension import copy_is_ours, copy_path, extension_id
from tabhand.install.launcher import MANIFEST_NAME, launcher_path, manifest_in, write_launcher, write_manifest
from tabhand.protocol.base import HOST_NAME, TabhandError
from tabhand.store.versions import refuse_newer

_RECORD = "profiles.json"
_FORMAT = 1


@dataclass(frozen=True)
class Place:
    """Where one browser looks: a manifest, and on Windows the registry key that points to it."""

    browser: str
    manifest: Path
    key: str | None = None

    def read(self) -> dict[str, object]:
        """The manifest as the browser would find it; empty if it would find none."""
        if self.key and registry.value("HKEY_CURRENT_USER", self.key) != str(self.manifest):
            return {}
        try:
            return dict(json.loads(self.manifest.read_bytes()))
        except (OSError, ValueError, TypeError):
            return {}

    def is_ours(self, system: System) -> bool:
        return self.read().get("path") == str(launcher_path(home(), system.platform))


def browser_places(system: System, browsers: Iterable[Browser]) -> list[Place]:
    places = []
    for browser in browsers:
        for owner in (browser, CHROME) if browser.reads_chromes else (browser,):
            if system.platform == "win32":
                key = registry.host_key(owner.key, HOST_NAME)
                places.append(Place(browser.name, home() / "bin" / MANIFEST_NAME, key))
            elif data := system.user_data(owner):
                places.append(Place(browser.name, manifest_in(data)))
    return places


def profile_places(system: System, profile: Path) -> list[Place]:
    if system.platform == "win32":  # The registry serves every profile, and all browsers read Chrome's key.
        return [Place(str(profile), place.manifest, place.key) for place in browser_places(system, [CHROME])]
    return [Place(str(profile), manifest_in(profile))]


def _recorded(key: str) -> list[str]:
    refuse_newer(home() / _RECORD, _FORMAT)
    try:
        return [name for name in json.loads((home() / _RECORD).read_bytes())[key] if isinstance(name, str)]
    except (OSError, ValueError, KeyError, TypeError):
        return []


def profiles() -> list[Path]:
    """The user-data folders that `--profile` has named."""
    return list(map(Path, _recorded("profiles")))


def _remember(folders: Iterable[Path], store_ids: Iterable[str]) -> None:
    record = {"version": _FORMAT, "profiles": sorted(map(str, folders)), "extensions": sorted(store_ids)}
    write_private(home() / _RECORD, json.dumps(record))


def places_to_register(system: System, profile: Path | None) -> list[Place]:
    if profile:
        return profile_places(system, profile)
    if places := browser_places(system, system.browsers()):
        return places
    if sandboxed := system.sandboxed():
        raise TabhandError("bad_request", sandbox_advice(sandboxed[0]))
    raise TabhandError(
        "bad_request",
        "No Chrome, Chromium, Edge, Brave, Vivaldi, Opera or Arc was found; "
        "install one, or name its user-data folder with --profile.",
    )


def register(system: System, profile: Path | None = None, store_id: str | None = None) -> list[str]:
    """Needs the extension's copy in place. Returns the browsers' names."""
    if store_id is not None and not re.fullmatch("[a-p]{32}", store_id):
        raise TabhandError(
            "bad_request", "An extension's id is 32 letters from a to p; see chrome://extensions."
        )
    places = places_to_register(system, profile)
    known, store_ids = profiles(), set(filter(None, [*_recorded("extensions"), store_id]))
    launcher = write_launcher(home(), platform=system.platform)
    if profile:
        profile.mkdir(mode=0o700, parents=True, exist_ok=True)
    if profile or store_id:
        _remember(set(filter(None, [*known, profile])), store_ids)
    for place in places:
        write_manifest(place.manifest, launcher, [extension_id(copy_path()), *sorted(store_ids)])
        if place.key:
            registry.write(place.key, str(place.manifest))
    return _names(places)


def unregister(system: System, profile: Path | None = None) -> list[str]:
    """Remove what names this home's launcher; without a profile, also the files that `install` wrote."""
    known = profiles()
    places = [place for each in ([profile] if profile else known) for place in profile_places(system, each)]
    if not profile:
        places += browser_places(system, system.browsers() + list(BROWSERS))
    removed = []
    for place in places:
        if not place.is_ours(system):
            continue
        removed.append(place)
        if place.key:
            registry.delete(place.key)
        else:
            place.manifest.unlink()
            with suppress(OSError):  # It stays if it holds another program's manifest.
                place.manifest.parent.rmdir()
    if profile:
        _remember(set(known) - {profile}, _recorded("extensions"))
    else:
        _stop_hosts()
        _remove_files(system)
    return _names(removed)


def _stop_hosts() -> None:
    """One that went on would store more, and on Windows keep its files from being deleted."""
    with suppress(TabhandError), hosts(wait=0) as running:
        for host in running:
            with suppress(OSError):
                os.kill(host.pid, signal.SIGTERM)


def _remove_files(system: System) -> None:
    # By name, since TABHAND_HOME may be a folder that holds other things.
    root = home()
    for path in (
        launcher_path(root, system.platform),
        root / "bin" / MANIFEST_NAME,
        root / _RECORD,
        mismatch_mark(),
    ):
        path.unlink(missing_ok=True)
    for path in chain(*map(root.glob, ("logs/host.log*", "int8/*.onnx", "int8/*.refused")), entries()):
        with suppress(OSError):  # On Windows a running host holds it open.
            path.unlink()
    if copy_is_ours():
        shutil.rmtree(copy_path(), ignore_errors=True)
    for path in (root / "bin", root / "logs", root / "int8", root / "hosts", root):
        with suppress(OSError):
            path.rmdir()


def _names(places: Iterable[Place]) -> list[str]:
    return list(dict.fromkeys(place.browser for place in places))
