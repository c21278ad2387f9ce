"""A file for each site's map. A damaged one is begun anew, since using the site fills it again."""

import hashlib
from collections.abc import Collection
from pathlib import Path
from typing import Literal

from pydantic import BaseModel

from tabhand.home import folder, home, write_private
from tabhand.protocol.sitemaps import MappedSite, MappedSites
from tabhand.sitemap.atlas import SiteMap
from tabhand.sitemap.places import Place
from tabhand.sitemap.shown import Shown
from tabhand.store.versions import is_newer, refuse_newer

FOLDER, MAX_SITES = "sitemaps", 100


class _Stored(BaseModel):
    version: Literal[1] = 1
    origin: str
    places: dict[str, Place]
    shown: list[Shown] = []


def _path(origin: str) -> Path:
    return home() / FOLDER / f"{hashlib.sha256(origin.encode()).hexdigest()[:16]}.json"


def _read(path: Path) -> _Stored | None:
    try:
        return _Stored.model_validate_json(path.read_bytes())
    except (OSError, ValueError):
        return None


def _files() -> list[Path]:
    return sorted((home() / FOLDER).glob("*.json"), key=lambda path: -path.stat().st_mtime)


def load(origin: str) -> SiteMap:
    stored = _read(_path(origin))
    return SiteMap(stored.places, shown=stored.shown) if stored else SiteMap()


def save(origin: str, site: SiteMap) -> None:
    refuse_newer(path := _path(origin), 1)
    folder(FOLDER)
    write_private(path, _Stored(origin=origin, places=site.places, shown=site.shown).model_dump_json())
    for old in _files()[MAX_SITES:]:
        if not is_newer(old, 1):
            old.unlink()


def listed() -> MappedSites:
    stored = filter(None, map(_read, _files()))
    return MappedSites(sites=[MappedSite(origin=site.origin, places=len(site.places)) for site in stored])


def erase(origins: Collection[str] | None = None) -> MappedSites:
    for path in _files() if origins is None else map(_path, origins):
        path.unlink(missing_ok=True)
    return listed()
