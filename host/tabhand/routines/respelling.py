"""Finds rows in a journal of version 1, which knew a row only by a digest of its values as spelled.

A digest can't be read back, so the spellings that a spreadsheet may have changed are tried in turn.
"""

import hashlib
import json
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from datetime import date, datetime
from functools import lru_cache
from itertools import count, islice, product

from tabhand.page.amounts import amount_of
from tabhand.routines.cells import Unusable, days_of, read_time
from tabhand.routines.journal import Entry

TRUTHS = dict.fromkeys(("true", "wahr", "vrai", "verdadero", "vero", "waar"), True)
TRUTHS |= dict.fromkeys(("false", "falsch", "faux", "falso", "onwaar"), False)
"""The words that a spreadsheet turns into its own."""
# A few seconds' worth of digests for the file. A row of five numbers and dates needs up to a fifth of it.
_TRIES, _TRIES_A_ROW = 1_000_000, 200_000
_DATE_FORMS = (
    *("{y}-{m:02}-{d:02}", "{d:02}.{m:02}.{y}", "{m:02}/{d:02}/{y}", "{d:02}/{m:02}/{y}", "{m}/{d}/{y}"),
    *("{d}/{m}/{y}", "{d}.{m}.{y}", "{y}/{m:02}/{d:02}", "{d:02}-{m:02}-{y}", "{d} {name} {y}"),
    *(
        "{name} {d}, {y}",
        "{d} {name:.3} {y}",
        "{name:.3} {d}, {y}",
        "{m}/{d}/{yy:02}",
        "{d:02}.{m:02}.{yy:02}",
    ),
)


def day_and_clock(text: str) -> tuple[str, str]:
    found = re.fullmatch(r"(?is)(?:(.*?),?[ T])?(\d\d?:\d\d(?::\d\d)?(?:\s?[ap]m)?)", text)
    return (found[1] or "", found[2]) if found else (text, "")


def _numbers(text: str) -> Iterator[str]:
    if re.fullmatch("[0-9]+", text):
        yield from (text.lstrip("0").zfill(width) for width in range(1, max(len(text) + 3, 9)))
        yield from [f"+{text}"] * (len(text) > 6)
    if not (amount := amount_of(text)) or not (parts := re.fullmatch(r"(\D*)\d(?:.*\d)?(\D*)", text)):
        return
    for value in (abs(each).normalize() for each in (amount.value, amount.rival) if each is not None):
        own = len(f"{value:f}".partition(".")[2])
        for places in (places for places in (2, own, 1, 3, 4) if places >= own):
            for spelled in (f"{value:.{places}f}", f"{value:,.{places}f}"):
                for marks in (spelled, spelled.translate(str.maketrans(".,", ",."))):
                    yield f"{parts[1]}{marks}{parts[2]}"


def _dates(day: date) -> list[str]:
    parts = {"y": day.year, "yy": day.year % 100, "m": day.month, "d": day.day, "name": f"{day:%B}"}
    return [form.format(**parts) for form in _DATE_FORMS]


@lru_cache(1 << 12)
def _spellings(text: str) -> list[str | None]:
    """The likelier first. None stands for a column that the file did not have."""
    found: list[str | None] = [text]
    if not text:
        found.append(None)
    elif (truth := TRUTHS.get(text.casefold())) is not None:
        words = [str(truth).lower(), text.casefold(), "wahr" if truth else "falsch"]
        found += [case(word) for word in words for case in (str.lower, str.upper, str.title)]
    elif re.search(r"\d", text):
        day, clock = day_and_clock(text)
        clocks = [clock]
        with suppress(Unusable, ValueError):
            at = datetime.strptime(read_time(clock), "%H:%M")
            clocks += [f"{at:%H:%M}", f"{at:%H:%M:%S}", f"{at.hour}:{at:%M}", f"{at:%I:%M %p}".lstrip("0")]
            clocks += [""] * (not at.hour and not at.minute)
        days = [form for each in days_of(day, None) for form in _dates(each)] if day else [""]
        found += [f"{one} {other}".strip() for one in days for other in clocks]
        found += _numbers(text)
    return list(dict.fromkeys(found))


def _pieces(values: Mapping[str, str]) -> list[list[str]]:
    """For each field, its part of version 1's JSON text in each spelling."""
    return [
        ["" if spelling is None else f", {json.dumps([name, spelling])}" for spelling in _spellings(text)]
        for name, text in sorted((name.casefold(), text) for name, text in values.items())
    ]


def _digest(pieces: Iterable[str], nth: int = 1) -> str:
    """Equal rows were told apart by their count."""
    return hashlib.sha256(f"{nth} [{''.join(pieces)[2:]}]".encode()).hexdigest()[:24]


def recover(
    rows: Sequence[Mapping[str, str]], entries: Sequence[Entry], is_latest: bool
) -> tuple[dict[int, Entry], set[int]]:
    """Each row's entry, and the rows that may have one under a spelling that was not tried.

    `is_latest`: no file has been run since these entries.
    """
    known = {entry.id for entry in entries}
    free = {entry.id: entry for entry in entries}
    pieces = [_pieces(values) for values in rows]
    found: dict[int, Entry] = {}
    seen: Counter[tuple[str, ...]] = Counter()
    for row, columns in enumerate(pieces):
        seen[spelled := tuple(column[0] for column in columns)] += 1
        if entry := free.pop(_digest(spelled, seen[spelled]), None):
            found[row] = entry
    as_spelled, tries, unsure = len(found), _TRIES, set()
    for row, columns in enumerate(pieces):
        if row in found or not any(entry.may_be_stored for entry in free.values()):
            continue
        candidates = product(*columns)
        for candidate in islice(candidates, min(tries, _TRIES_A_ROW)):
            tries -= 1
            if _digest(candidate) not in known:
                continue
            digest = next(d for nth in count(1) if (d := _digest(candidate, nth)) in free or d not in known)
            if digest in free:
                found[row] = free.pop(digest)
                break
        else:
            unsure |= {row} if next(candidates, None) else set()
    if not any(entry.may_be_stored for entry in free.values()):
        return found, set()
    # A date has more spellings than can be tried. One that was found shows that the file's own is among them.
    dated = {row for row, values in enumerate(rows) if any(map(_is_date, values.values()))}
    is_open = dated.isdisjoint(found) and (found or is_latest)
    return found, (unsure if len(found) > as_spelled else set()) | (dated if is_open else set())


def _is_date(text: str) -> bool:
    day, _ = day_and_clock(text)
    return bool(day and days_of(day, None))
