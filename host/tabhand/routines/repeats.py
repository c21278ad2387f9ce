"""Finds a file's rows in the journal, however a spreadsheet has respelled them.

A row has keys: digests of its values as spelled, and of what they mean. A file is an earlier one again if it
holds every row that was run from that one, and then those rows are not run twice. A row that only another
file shares may be a repeat or may be meant, so the user is asked.
"""

import hashlib
import json
import re
import secrets
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache

from tabhand.page.amounts import amount_of
from tabhand.routines import respelling
from tabhand.routines.cells import Convention, Figure, Unusable, days_of, read_time
from tabhand.routines.journal import Entry, Journal

Values = Mapping[str, str]


@dataclass(frozen=True)
class Keys:
    spelled: str
    meant: tuple[str, ...]
    """One for each way to read what its columns leave open, such as 03/04/2027."""
    partial: tuple[str, ...]
    """As it was before one of its cells was filled in."""


@dataclass(frozen=True)
class Trace:
    """What the journal knows of a row."""

    entry: Entry
    """As it is enrolled with this file."""
    is_doubtful: bool = False
    """Its state is that of another file's row."""


def _digest(values: Iterable[tuple[str, str]]) -> str:
    text = json.dumps(sorted((name.casefold(), value) for name, value in values if value))
    return hashlib.sha256(text.encode()).hexdigest()[:24]


@lru_cache(1 << 14, typed=True)
def _meaning(text: str, decimal_comma: bool, day_first: bool) -> str:
    """The same for all the spellings that a spreadsheet may give a cell."""
    decimal_comma = decimal_comma and not isinstance(text, Figure)
    text = " ".join(unicodedata.normalize("NFC", text).split())
    if (truth := respelling.TRUTHS.get(text.casefold())) is not None:
        return str(truth)
    if not re.search(r"\d", text):
        return text
    if re.fullmatch(r"[0-9]+", text):
        return text.lstrip("0") or "0"
    if re.fullmatch(r"[1-9]\d{0,2}[.,]\d{3}", text):  # Only the convention tells what the mark is.
        text = text.replace("." if decimal_comma else ",", "").replace(",", ".") + "0" * (
            (text[-4] == ",") == decimal_comma
        )
    if (amount := amount_of(text)) and (amount.is_money or amount.unit in ("", "%")):
        number = amount.value / 100 if amount.unit == "%" else amount.value
        return f"{number.normalize():f}{amount.unit.strip('%')}"
    day, clock = respelling.day_and_clock(text)
    with suppress(Unusable):
        clock = clock and read_time(clock)
    if days := days_of(day, day_first):
        return f"{days[0]} {clock}".removesuffix(" 00:00").strip()
    return text if day else clock


def keys_of(spelled: Values, readings: Sequence[Values], conventions: Mapping[str, Convention]) -> Keys:
    """`readings`: the values as they are typed, without and with those of the fields that have no column."""
    meanings = []
    for values in readings:
        for comma in (False, True):
            for day_first in (False, True):
                ways = {
                    n: conventions.get(n, Convention()).otherwise(Convention(comma, day_first))
                    for n in values
                }
                meaning = [
                    (name, _meaning(text, ways[name].decimal_comma, ways[name].day_first))
                    for name, text in values.items()
                    if text
                ]
                meanings += [meaning] * (meaning not in meanings)
    partial = (
        pairs[:at] + pairs[at + 1 :] for pairs in meanings if len(pairs) > 1 for at in range(len(pairs))
    )
    return Keys(
        _digest([*spelled.items(), ("", "as spelled")]),
        tuple(map(_digest, meanings)),
        tuple(map(_digest, partial)),
    )


def _pair(entries: Sequence[Entry], wanted: Sequence[Mapping[int, Sequence[str]]]) -> dict[int, Entry]:
    """Gives each entry to one row at most, by the first of the rounds of keys that finds it."""
    by_key: dict[str, list[Entry]] = defaultdict(list)
    for entry in entries:
        for key in entry.keys:
            by_key[key].append(entry)
    paired: dict[int, Entry] = {}
    taken: set[str] = set()
    for keys_by_row in wanted:
        for row, keys in keys_by_row.items():
            free = (entry for key in keys for entry in by_key.get(key, ()) if entry.id not in taken)
            # Of equal rows, the stored ones are paired first, so that none of them is left to run again.
            if row not in paired and (found := max(free, key=lambda e: e.may_be_stored, default=None)):
                paired[row] = found
                taken.add(found.id)
    return paired


def _is_same_file(entries: Sequence[Entry], paired: Mapping[int, Entry]) -> bool:
    """Rows that failed may have been mended or removed, and so may a few that were not reached."""
    held = {entry.id for entry in paired.values()}
    waiting = [entry.id in held for entry in entries if entry.state == "pending"]
    holds_stored = all(entry.id in held for entry in entries if entry.may_be_stored)
    return bool(held) and holds_stored and 2 * sum(waiting) >= len(waiting)


def trace(spelled: Sequence[Values], keys: Sequence[Keys], journal: Journal) -> list[Trace]:
    files: dict[str, list[Entry]] = defaultdict(list)
    for entry in journal.entries.values():
        files[entry.file].append(entry)
    rounds: list[Mapping[int, Sequence[str]]] = [
        {n: [k.spelled] for n, k in enumerate(keys)},
        {n: k.meant for n, k in enumerate(keys)},
    ]
    paired = {file: _pair(entries, rounds) for file, entries in files.items() if file}
    unsure: set[int] = set()
    if "" in files:
        paired[""], unsure = respelling.recover(spelled, files[""], len(files) == 1)
    same = [file for file in files if _is_same_file(files[file], paired[file])]
    home = max(reversed(same), key=lambda file: (len(paired[file]), -len(files[file])), default=None)
    partial = {n: k.partial for n, k in enumerate(keys)}
    others: dict[int, list[tuple[Entry, bool]]] = defaultdict(list)
    for file, entries in files.items():
        for row, entry in (_pair(entries, [*rounds, partial]) if file else paired[file]).items():
            if entry.may_be_stored:
                others[row].append((entry, file in same and row in paired[file]))
    order = {row: at for at, row in enumerate(journal.entries)}
    file, traces = home or secrets.token_hex(4), []
    for row, key in enumerate(keys):
        own = None if home is None else paired[home].get(row)
        known = tuple(dict.fromkeys([*(own.keys if own else ()), key.spelled, *key.meant]))
        state, is_doubtful = own.state if own else "pending", False
        # The row may have been run from another file since it failed in this one.
        later = [pair for pair in others[row] if not own or order[pair[0].id] > order[own.id]]
        if later and not (own and own.may_be_stored):
            entry, is_sure = max(later, key=lambda pair: (pair[1], order[pair[0].id]))
            state, is_doubtful = entry.state, not is_sure
        elif row in unsure and not own:
            state, is_doubtful = "unknown", True
        traces.append(Trace(Entry(own.id if own else secrets.token_hex(12), state, file, known), is_doubtful))
    return traces
