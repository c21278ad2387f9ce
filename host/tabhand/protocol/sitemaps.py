"""The sites that have a map, as the options page lists and erases them."""

from typing import Literal

from tabhand.protocol.base import Wire


class MappedSite(Wire):
    origin: str
    places: int
    """How many of its pages, tabs and menus are known."""


class MappedSites(Wire):
    sites: list[MappedSite] = []
    """The latest first."""


class ListMaps(Wire):
    """Answered with MappedSites."""

    method: Literal["list_maps"]


class EraseMaps(Wire):
    """Answered with the MappedSites that are left."""

    method: Literal["erase_maps"]
    origins: list[str] | None = None
    """Null for every site."""
