"""What a change must leave behind: the record holds the values, is gone, has changed, or exists.

Each test reads one page, and answers None where that page can't tell.
"""

import re
from collections import Counter
from dataclasses import dataclass

from tabhand.agent.narration import label_of, quoted
from tabhand.execute import cues
from tabhand.execute.changes import Change, Entry, commands
from tabhand.execute.identity import (
    State,
    controls_in,
    find,
    find_row,
    is_equal,
    row_keys,
    state_of,
    timeless,
)
from tabhand.protocol.table import Page, Row
from tabhand.text.words import content, coverage, fold, presence, words

# Lists cut long values short.
_SHOWN_WORDS = 6
# Half a page's controls outlast any one change. With fewer it is another page, or is not drawn yet.
_SAME_PAGE = 0.5


@dataclass(frozen=True)
class Reading:
    holds: bool
    says: str
    exact: bool = True
    """It is the record's own field or row, and not a lookalike somewhere in a page."""
    partly: bool = False
    """Something was stored, but not what was entered."""


def spelt(state: State) -> str:
    return ("on" if state else "off") if isinstance(state, bool) else quoted(state, 60) if state else "empty"


def _mentions(page: Page, text: str) -> int:
    wanted = words(text)[:_SHOWN_WORDS]
    return " ".join(["", *words(page.text), ""]).count(f" {' '.join(wanted)} ") if wanted else 0


def _is_shown(change: Change, entry: Entry, page: Page) -> bool:
    """The value stands in the page's text more often than it did."""
    if not isinstance(entry.value, str) or len(entry.value.strip()) < 2:
        return False
    before = change.baseline(page)
    if before is None and not (entry.is_text and len(entry.value) > 2):
        return False
    texts = {entry.value, entry.step.action.value or ""}
    return any(_mentions(page, text) > (_mentions(before, text) if before else 0) for text in texts)


def holds_values(change: Change, page: Page) -> Reading | None:
    found = [(entry, now) for entry in change.entries if (now := entry.now_in(page)) is not None]
    held = [entry for entry, now in found if entry.is_stored_as(now)]
    shown = [entry for entry in change.entries if entry not in held and _is_shown(change, entry, page)]
    # A box for a comment is emptied once the comment shows.
    lost = [(e, now) for e, now in found if e not in held and not (e in shown and now == "")]
    # A note on why the record was edited goes to its history, and its field starts empty each time.
    notes = [e for e, now in lost if held and now == state_of(e.field) == "" and cues.explains_edit(e.name)]
    lost = [(entry, now) for entry, now in lost if entry not in notes]
    if held and not lost:
        return Reading(True, " and ".join(f"{e.name} is {spelt(e.value)}" for e in held[:3]))
    if lost and change.edits:
        entry, now = lost[0]
        is_old = is_equal(now, state_of(entry.field))
        says = f"{entry.name} is {'still ' * is_old}{spelt(now)}"
        return Reading(False, says, partly=bool(held) or not is_old)
    if typed := [e for e in (*held, *shown) if e.is_text] or shown:
        best = max(typed, key=lambda entry: len(str(entry.value)))
        return Reading(True, f"the site now shows {spelt(best.value)}", exact=False)
    return None


def _signature(page: Page, row: Row) -> tuple[object, ...]:
    """What the row says and offers. Its first tick box only selects it."""
    controls = [e for e in controls_in(page, row) if e.state != "collapsed" and e.expanded is None]
    box = next((e for e in controls if e.role == "checkbox"), None)
    return timeless(row.text), [(timeless(e.name), state_of(e), e.selected) for e in controls if e is not box]


def _is_same_list(source: Page, row: Row, page: Page, taken: list[Row]) -> bool:
    others = {timeless(r.text) for r in source.rows if r.group == row.group and r not in taken}
    if others:
        return not others.isdisjoint(row_keys(page))
    return page.url == source.url and _is_same_page(source, page)


def _is_same_page(source: Page, page: Page) -> bool:
    names = {(e.role, e.name) for e in source.elements if e.row is None and e.dialog is None}
    kept = names & {(e.role, e.name) for e in page.elements}
    return len(kept) >= _SAME_PAGE * len(names) and not cues.is_sign_in(page) and not page.failed


def _was_text(entry: Entry, row: Row) -> bool:
    """Whether the row shows the field, or the value that the field held."""
    old = entry.field.value
    return entry.field.row is None or bool(old and coverage(old, row.text) == 1)


def record_state(change: Change, row: Row, source: Page, page: Page) -> Reading | None:
    name = quoted(row.text, 60)
    taken = [other for other, _ in (change.only and change.ticked) or change.records]
    key = timeless(row.text)
    now = find_row(page, row, source)
    twins = [other for other in taken if timeless(other.text) == key]
    if row_keys(page)[key] and len(twins) < row_keys(source)[key]:
        now = now if row_keys(page)[key] > row_keys(source)[key] - len(twins) else None
    if now is None:
        # Two readings may cut a page into rows differently, so its words must be gone too.
        if timeless(page.text).count(key) >= timeless(source.text).count(key) > 0:
            return None
        return (
            Reading(True, f"{name} is gone from the list")
            if _is_same_list(source, row, page, taken)
            else None
        )
    if _signature(page, now) == _signature(source, row):
        # A part of a settings page shows its fields only while it is edited.
        if change.entries and not row.cells and not any(_was_text(entry, row) for entry in change.entries):
            return None
        return Reading(False, f"{name} is still {'there' if change.removes else 'as it was'}")
    if change.removes and not cues.removes(" ".join(set(words(now.text)) - set(words(row.text)))):
        return Reading(False, f"{name} is still there")
    return Reading(True, f"the row now reads {quoted(now.text, 80)}")


def records_changed(change: Change, page: Page) -> Reading | None:
    readings = [record_state(change, row, source, page) for row, source in change.records]
    if wrong := next((r for r in readings if r and not r.holds), None):
        return Reading(False, wrong.says, partly=any(r and r.holds for r in readings))
    if not readings or None in readings:
        return None
    return (
        readings[0] if len(readings) == 1 else Reading(True, f"all {len(readings)} rows have changed or gone")
    )


def _control_changed(change: Change, page: Page) -> Reading | None:
    """Star has become Unstar, or a chip has gone with its cross."""
    step = next((step for step in change.steps if commands(step)), None)
    control = step and step.element
    if not (step and control) or change.records or control.state != "ready" or control.dialog is not None:
        return None
    if control.role.startswith(("menuitem", "option")) or control.opener or change.entries:
        return None
    if page.url != step.page.url or not _is_same_page(step.page, page):
        return None
    now = find(page, control, step.page)
    name = quoted(label_of(control), 40)
    if now is None and not any(timeless(e.name) == timeless(control.name) for e in page.elements):
        # A control that the user had brought up by hand is missing from any fresh load.
        is_gone_here = change.is_fresh or find(change.after, control, step.page) is None
        return Reading(True, f"the page no longer offers {name}", exact=False) if is_gone_here else None
    if now and (now.name, now.selected, now.checked) != (control.name, control.selected, control.checked):
        return Reading(
            True,
            f"{name} is now {quoted(label_of(now), 40)}" if now.name != control.name else f"{name} is set",
        )
    return None


def _statements(page: Page) -> Counter[str]:
    lines = [*page.text.splitlines(), *(e.name for e in page.elements if e.state == "ready")]
    notices = " ".join(notice.text for notice in page.notices)
    return Counter(timeless(line) for line in lines if line not in notices)


def _trace(change: Change, page: Page) -> Reading | None:
    """Something that the command speaks of has come to the page, as an item does to a cart."""
    first = change.steps[0].page
    verbs = [word for word in content(change.wording) if len(word) > 2]
    if before := change.baseline(page):
        added = _statements(page) - _statements(before)
        line = next((t for t in added if any(presence(w, t) for w in verbs) and not cues.fails(t)), None)
        if line and _is_same_page(before, page):
            shown = next((text for text in page.text.splitlines() if timeless(text) == line), line)
            return Reading(True, f"the page now shows {quoted(shown)}", exact=False)
        return None
    names = [
        *(next(iter(row.parts or row.cells.values()), row.text) for row, _ in change.records),
        *first.headings[:1],
    ]
    is_its_place = any(presence(word, f"{page.title} {' '.join(page.headings[:1])}") for word in verbs)
    if is_its_place and not change.removes and names and _mentions(page, names[0]):
        return Reading(True, f"{quoted(page.title, 60)} lists {quoted(names[0], 60)}", exact=False)
    return None


def _gone_from_list(change: Change, page: Page) -> Reading | None:
    """A record that was deleted on its own page, and that an earlier list linked to."""
    address = change.steps[0].page.url
    before = next((seen for seen in reversed(change.earlier) if seen.url == page.url), None)
    link = next((e for e in before.elements if e.href == address and e.row), None) if before else None
    row = before.row_of(link) if before and link else None
    return record_state(change, row, before, page) if before and row and change.removes else None


def read_elsewhere(change: Change, page: Page) -> Reading | None:
    """For a page of the records' list that is not theirs."""
    return None if change.removes or change.edits else _trace(change, page)


def read(change: Change, page: Page) -> Reading | None:
    """The postconditions in the order of their worth. A failed one ends the search."""
    if page.failed:
        return None
    rows = records_changed(change, page)
    if change.removes and change.records:
        return rows
    values = None if change.removes else holds_values(change, page)
    if values and (change.edits or not change.records):
        return values
    if rows and rows.holds:
        return rows
    if values and not values.exact and any(entry.is_text for entry in change.entries):
        return values
    is_written = any(
        entry.is_text and re.search(r"[^\W\d]", fold(str(entry.value))) for entry in change.entries
    )
    if is_written and not change.removes:
        return None
    return _gone_from_list(change, page) or _control_changed(change, page) or _trace(change, page) or rows
