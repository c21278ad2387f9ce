"""The maps that a run reads and adds to. Each holds a site's places, of which the least recent drop out."""

from collections import deque
from collections.abc import Callable, Collection, Iterable
from dataclasses import dataclass, field

from tabhand.protocol.table import Element, Page
from tabhand.sitemap.places import (
    MAX_EXITS,
    MAX_LABELS,
    Label,
    Place,
    data_of,
    exit_name,
    has_address,
    is_impersonal,
    origin_of,
    page_name,
    summary,
)
from tabhand.sitemap.shown import MAX_SHOWN, Shown

MAX_PLACES = 150
_DEPTH = 5


@dataclass
class SiteMap:
    places: dict[str, Place] = field(default_factory=dict)
    is_changed: bool = False
    shown: list[Shown] = field(default_factory=list)

    def put(self, name: str, place: Place) -> None:
        """One template shows different controls for different records, so what was known stays."""
        old = self.places.pop(name, Place())
        self.places[name] = Place(
            labels=list(dict.fromkeys([*old.labels, *place.labels]))[-MAX_LABELS:],
            exits=list(dict.fromkeys([*old.exits, *place.exits]))[-MAX_EXITS:],
        )
        self.is_changed |= self.places[name] != old
        if len(self.places) > MAX_PLACES:
            del self.places[next(iter(self.places))]

    def routes(self, exits: Iterable[str], avoiding: Collection[str] = ()) -> dict[str, tuple[str, ...]]:
        """The shortest path to each mapped place from a page with these exits, the nearest first."""
        found: dict[str, tuple[str, ...]] = {}
        waiting = deque[tuple[str, ...]]((name,) for name in exits)
        while waiting:
            route = waiting.popleft()
            name = route[-1]
            if name in self.places and name not in found and name not in avoiding and len(route) <= _DEPTH:
                found[name] = route
                waiting.extend((*route, onward) for onward in self.places[name].exits)
        return found


class Atlas:
    def __init__(self, load: Callable[[str], SiteMap] = lambda _: SiteMap()) -> None:
        self.sites: dict[str, SiteMap] = {}
        self.sayings: list[tuple[str, str, Label]] = []
        """Each with its site and its page. They are kept only if the run is proved."""
        self._load = load
        self._data: set[str] = set()
        self._last = ""

    def of(self, page: Page) -> SiteMap:
        if (origin := origin_of(page.url)) not in self.sites:
            self.sites[origin] = self._load(origin)
        return self.sites[origin]

    def saw(self, page: Page) -> None:
        """What a click brought up belongs to that click, so only a page's first sight counts."""
        if (name := page_name(page.url)) != self._last and page.elements and not page.failed:
            self._last = name
            self.of(page).put(name, summary(page, [e for e in page.elements if e.dialog is None]))

    def went(self, before: Page, element: Element, after: Page) -> None:
        """Records where a click that changed nothing has led."""
        if origin_of(before.url) != origin_of(after.url) or after.failed:
            return
        known = {(e.role, e.name) for e in before.elements if e.state == "ready"}
        is_in_place = before.url == after.url and not has_address(element)
        shown = [e for e in after.elements if not (is_in_place and (e.role, e.name) in known)]
        self.of(after).put(exit_name(before, element), summary(after, shown))

    def was_shown(self, page: Page, shown: Shown) -> None:
        """It takes the place of an earlier showing for the same words."""
        site, words = self.of(page), (shown.act, shown.target, shown.kind)
        others = [other for other in site.shown if (other.act, other.target, other.kind) != words]
        site.shown, site.is_changed = [*others, shown][-MAX_SHOWN:], True

    def withhold(self, texts: Iterable[str]) -> None:
        """Names and values from a goal, which no label that is kept may hold."""
        self._data |= data_of(Page(table="", url="", title=" | ".join(texts)))

    def found(self, page: Page, saying: str) -> None:
        if is_impersonal(saying, data_of(page.model_copy(update={"title": "", "headings": []}))):
            self.sayings.append((origin_of(page.url), page_name(page.url), Label(kind="saying", name=saying)))

    def to_keep(self, is_proved: bool) -> dict[str, SiteMap]:
        for origin, name, label in self.sayings if is_proved else ():
            self.sites[origin].put(name, Place(labels=[label]))
        changed = {origin: site for origin, site in self.sites.items() if site.is_changed}
        for place in (place for site in changed.values() for place in site.places.values()):
            place.labels = [label for label in place.labels if is_impersonal(label.name, self._data)]
        for site in changed.values():
            site.shown = [
                s for s in site.shown if all(is_impersonal(text, self._data) for text in s.words if text)
            ]
        return changed
