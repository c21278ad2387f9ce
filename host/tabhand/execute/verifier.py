"""The one verifier: whether the site stored a change.

It weighs three things. The postcondition, read on a page that was loaded from the site after the change,
outranks the rest. Next comes the evidence against: an error in the answer or a complaint in the page. The
site's own word of success counts last, and only where nothing contradicts it. That a page changed, or that
a request returned 200, counts for nothing. It knows neither the goal nor the policy.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Literal, Protocol

from tabhand.agent.narration import quoted
from tabhand.execute import cues, objections, postconditions
from tabhand.execute.changes import Change, new_lines
from tabhand.execute.objections import Objection
from tabhand.execute.postconditions import Reading
from tabhand.execute.whereabouts import page_for_rows
from tabhand.protocol.proof import FreshPage, Reach, Writes
from tabhand.protocol.table import Element, Page

# A search index or a read replica is commonly this far behind a write.
_LAG_SECONDS = 1.0
_GONE = (404, 410)


class Site(Protocol):
    """What can be learnt of a run's site without acting on it."""

    def observe(self, words: Sequence[str]) -> Page: ...

    def take_writes(self) -> Writes: ...

    def read_back(
        self, table: str, words: Sequence[str], link: int | None = None, rows: Reach = ""
    ) -> FreshPage: ...

    def pause(self, seconds: float) -> None: ...


@dataclass(frozen=True)
class Finding:
    state: Literal["proved", "refused", "unknown"]
    """`refused`: it is surely not stored, so trying again is safe."""
    evidence: str
    """A sentence for a person."""
    opposed: bool = False
    """Something speaks against it, so no later step may build on it."""


def _sentence(text: str) -> str:
    return f"{text[0].upper()}{text[1:]}."


def _proved(text: str) -> Finding:
    return Finding("proved", _sentence(text))


class Verifier:
    def __init__(self, site: Site, is_praise: Callable[[str], bool] = lambda _: False) -> None:
        """`is_praise` knows further words of success, such as those that a routine saw when it was made."""
        self.site, self._is_praise = site, is_praise
        self.findings: list[Finding] = []
        """For the run's changes, in order. Whoever concludes a change adds its finding."""
        self.witness: Callable[[Change, bool], None] = lambda *_: None
        """Is told by them of each change that may have taken, and whether it was sent or only entered."""
        self._loaded: dict[tuple[str, Reach], FreshPage] = {}
        self._has_waited = False

    def forget(self) -> None:
        """A step was taken, so the pages that were read back are out of date."""
        self._loaded, self._has_waited = {}, False

    def shown(self, change: Change) -> Finding | None:
        """Proof that needs no loading: the site took the write, and the page shows the postcondition."""
        if not change.writes or objections.objection(change):
            return None
        # A form's own answer may echo its fields, but the rows that it lists come from the site.
        lists_rows = bool(change.records and change.after.rows) and not change.edits
        is_echo = (change.after.posted and not lists_rows) or (change.form_is_back and not change.is_fresh)
        reading = None if is_echo else postconditions.read(change, change.after)
        return _proved(reading.says) if reading and reading.holds else None

    def check(self, change: Change) -> Finding:
        if plain := _self_evident(change):
            return plain
        against = objections.objection(change)
        is_usual = (
            against and against.quotes and not (against.certain or objections.failed_writes(change.last))
        )
        if is_usual and any(map(self._is_praise, self._news(change))):
            against = None
        if against and against.certain and not change.writes:
            return _judge_against(change, against, None)
        reading = self._read(change, against)
        is_missing = reading and not reading.holds and (change.removes or change.edits)
        if is_missing and not (against or self._has_waited):
            self.site.pause(_LAG_SECONDS)
            self._loaded, self._has_waited = {}, True
            reading = self._read(change, against) or reading
        if reading and reading.holds:
            return _proved(reading.says)
        if against:
            return _judge_against(change, against, reading)
        return self._judge_unopposed(change, reading)

    def holds(self, change: Change) -> bool:
        """Whether the postcondition holds, whatever the site answered."""
        reading = self._read(change, None)
        return reading is not None and reading.holds

    def is_signed_out(self, change: Change) -> bool:
        """Many sites turn a write down as forged, and not as anonymous, once its login has gone."""
        if not any(write.status < 500 and write.status for write in objections.failed_writes(change.last)):
            return False
        source = change.steps[0].page
        fresh = self._load(change, source)
        if fresh.page is None:
            return cues.is_sign_in_address(fresh.url)
        return _is_anonymous(fresh.page, source)

    def _load(self, change: Change, page: Page, link: Element | None = None, rows: Reach = "") -> FreshPage:
        key = (link.href if link else page.url), rows
        if key not in self._loaded:
            texts = [*(str(e.value) for e in change.entries), *(row.text for row, _ in change.records)]
            words = list(dict.fromkeys(" ".join(texts).casefold().split()))[:60]
            self._loaded[key] = self.site.read_back(page.table, words, link.index if link else None, rows)
        return self._loaded[key]

    def _read_rows(self, change: Change, source: Page, first: FreshPage) -> Reading | None:
        page = page_for_rows(change, first)
        if page is None and first.has_more:
            page = page_for_rows(change, self._load(change, source, rows="all"))
        if page:
            return postconditions.read(change, page)
        return postconditions.read_elsewhere(change, first.page) if first.page else None

    def _sources(self, change: Change) -> Iterator[tuple[Page, Element | None]]:
        """Where the change would show: its own page, the one that followed, and the list that led to it."""
        pages = [step.page for step in change.steps[:1]]
        pages += [entry.step.page for entry in change.entries[:1]]
        pages = [*pages, *([] if change.is_fresh else [change.after])]
        if change.writes:
            pages += [page for page in reversed(change.earlier) if page.rows][:1]
        seen = set()
        for page in pages:
            if page.url not in seen and not (page.posted or page.failed):
                seen.add(page.url)
                yield page, None
        form = change.steps[0].page
        link = _way_to_list(form) if change.writes and change.entries else None
        if link and link.href not in seen and not (change.is_fresh and link.href == change.after.url):
            yield form, link

    def _read(self, change: Change, against: Objection | None) -> Reading | None:
        def is_enough(reading: Reading | None) -> bool:
            # A name that is refused as taken does stand in the list.
            needs_exact = change.edits or bool(against and against.certain)
            return reading is not None and reading.holds and (reading.exact or not needs_exact)

        here = postconditions.read(change, change.after) if change.is_fresh else None
        if is_enough(here):
            return here
        readings = [here]
        for source, link in self._sources(change):
            is_its_list = bool(change.records) and not link and source.url == change.records[0][1].url
            fresh = self._load(change, source, link, "first" if is_its_list else "")
            if fresh.page and _is_anonymous(fresh.page, source):
                continue
            if source is change.steps[0].page and not link and _has_vanished(change, fresh, against):
                return Reading(True, f"{quoted(source.title or source.url, 60)} no longer exists")
            if fresh.page is None or fresh.status >= 400:
                continue
            reading = (
                self._read_rows(change, source, fresh)
                if is_its_list
                else postconditions.read(change, fresh.page)
            )
            if reading:
                reading = Reading(
                    reading.holds, f"loaded afresh, {reading.says}", reading.exact, reading.partly
                )
                if is_enough(reading) or (not reading.holds and (change.removes or change.edits)):
                    return reading
                readings.append(reading)
        is_refused = against and against.certain
        found = [r for r in readings if r and not (r.holds and is_refused)]
        return max(found, key=lambda reading: reading.holds, default=None)

    def _judge_unopposed(self, change: Change, reading: Reading | None) -> Finding:
        said = objections.praise(change) or next(
            filter(self._is_praise, self._news(change) if change.writes else ()), None
        )
        here = None if change.is_fresh else postconditions.read(change, change.after)
        is_undone = bool(change.records and here and here.holds)
        if reading and (change.removes or change.edits or is_undone):
            if not change.writes and not change.is_fresh:
                return Finding("unknown", f"{change.name} sent nothing to the site, and {reading.says}.")
            if said:  # A cache, or a moderator, may stand between the two.
                return Finding("unknown", f"The page says {quoted(said, 100)}, but {reading.says}.")
            how = "was stored only in part" if reading.partly else "was not stored"
            return Finding(
                "unknown" if reading.partly else "refused", f"{change.name} {how}: {reading.says}.", True
            )
        if shown := self.shown(change):
            return shown
        if said and (change.writes or change.is_fresh):
            return _proved(f"the page says {quoted(said, 140)}")
        return Finding("unknown", f"Nothing shows that the site stored what {change.name} did.")

    def _news(self, change: Change) -> list[str]:
        before = change.last.page
        lines = change.after.text.splitlines() if change.is_fresh else new_lines(before, change.after)
        return [*(notice.text for notice in change.after.notices), *lines]


def _is_anonymous(fresh: Page, source: Page) -> bool:
    """What a site hides from a stranger is not gone."""
    return cues.is_sign_in(fresh) or (cues.offers_sign_in(fresh) and not cues.offers_sign_in(source))


def _has_vanished(change: Change, fresh: FreshPage, against: Objection | None) -> bool:
    """A deleted record's own page is missing, or sends its visitor on to a page that has no such link."""
    address = change.steps[0].page.url
    if not change.removes or change.records or (against and against.certain):
        return False
    if fresh.status in _GONE or fresh.page is None:
        return fresh.status in _GONE
    is_above = address.startswith(fresh.url) and len(fresh.url.rstrip("/")) < len(
        address.partition("?")[0].rstrip("/")
    )
    is_linked = any(element.href == address for element in fresh.page.elements)
    return bool(change.writes) and fresh.status < 400 and is_above and not is_linked


def _way_to_list(form: Page) -> Element | None:
    """The link to the nearest address above a form's own, as from /groups/add to /groups."""
    path = form.url.partition("?")[0].rstrip("/")
    above = [
        e
        for e in form.elements
        if e.risk == "harmless" and e.href and path.startswith(f"{e.href.rstrip('/')}/")
    ]
    return max(above, key=lambda link: len(link.href), default=None)


def _self_evident(change: Change) -> Finding | None:
    last, after = change.last, change.after
    if last.effect.detail.startswith("A download"):
        return _proved(f"{change.name} began a download")
    if cues.signs_out(change.wording) and (
        cues.is_sign_in(after) or any(cues.signs_in(e.name) for e in after.elements)
    ):
        return _proved("the site offers to sign in again")
    if cues.is_sign_in(last.page) and not cues.is_sign_in(after) and not objections.objection(change):
        return _proved("the site no longer asks to sign in")
    return None


def _judge_against(change: Change, against: Objection, reading: Reading | None) -> Finding:
    is_contradicted = reading is not None and (change.removes or change.edits)
    if reading and reading.partly:
        return Finding(
            "unknown", f"{change.name} was stored only in part: {against.says}, and {reading.says}.", True
        )
    if against.certain or against.likely or (is_contradicted and change.writes):
        also = f", and {reading.says}" if reading and is_contradicted and not against.quotes else ""
        return Finding("refused", f"{change.name} was not stored: {against.says}{also}.", True)
    return Finding("unknown", f"It is not known whether {change.name} was stored: {against.says}.", True)
