"""Counts, sums, averages and extremes over the rows that meet a condition. The arithmetic is exact."""

import re
import statistics
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from decimal import Decimal

from tabhand.agent.narration import quoted
from tabhand.answers import grammar, sheets
from tabhand.answers.asking import Asked
from tabhand.answers.finding import Finding, nothing
from tabhand.answers.picking import Picked, Picker
from tabhand.answers.terms import terms_of
from tabhand.goals.words import fold
from tabhand.page.dates import moments_of
from tabhand.page.figures import figures_in, written_like
from tabhand.protocol.answers import Quote, Sheet

_ONE_PRICE = re.compile(
    r"how much (?:is|are|was|for) (?:the|an?)\b|\b(?:costs?|kostet|cuesta|coute)\b|多少钱"
)
_LISTED = 20
_MARKED = 2000


@dataclass(frozen=True)
class Reckoning:
    operation: str
    """A key of `grammar.TALLIES`, or `most`, `least` or `which`."""
    text: str
    """The question without the words for the operation."""
    measure: str = ""
    """The meaning of the column that those words imply."""


def reckoning_of(asked: Asked) -> Reckoning | None:
    text = asked.text
    extreme = next(
        ((kind, m, measure) for kind, pattern, measure in grammar.EXTREMES if (m := pattern.search(text))),
        None,
    )
    if extreme and asked.tally not in ("average", "median"):
        kind, match, measure = extreme
        return Reckoning(kind, f"{text[: match.start()]} § {text[match.end() :]}", measure)
    if asked.tally:
        text = grammar.TALLIES[asked.tally].sub(" § ", text, count=1)
        return Reckoning(
            asked.tally,
            re.sub(r"\b(?:in total|altogether|insgesamt|en total|au total)\b|总共|一共", " ", text),
        )
    if asked.wants == "amount" and not _ONE_PRICE.search(text):
        return Reckoning("sum", text)
    if asked.wants == "whether" and re.search(r"\b(?:any|gibt es|y a.t.il)\b|^are there", text):
        return Reckoning("count", text)
    return Reckoning("which", text) if asked.which or text.startswith("what ") else None


def reckon(asked: Asked, reckoning: Reckoning, picker: Picker) -> Finding:
    sheet, operation = picker.sheet, reckoning.operation
    if operation == "count":
        return _count(asked, reckoning, picker)
    if operation == "which":
        picked = picker.rows(reckoning.text)
        if picked.problem or len(picked.rows) == len(sheet.rows) or not picked.rows:
            return nothing(picked.problem)
        key = picker.naming(reckoning.text, person=asked.wants == "person")
        names = list(dict.fromkeys(sheet.rows[row][key] for row in picked.rows))
        answer = "\n".join(names[:_LISTED] + ["…"] * (len(names) > _LISTED))
        return Finding(answer, f"{_described(sheet, picked)}.", _marks(sheet, picked.rows, key))
    if operation in ("most", "least"):
        return _extreme(asked, reckoning, picker)
    at, rest = picker.measure(reckoning.text)
    if at is None:
        return nothing(f"{_title(sheet)} has no such column of numbers.")
    picked = picker.rows(rest)
    # A bare "how much" adds up only the rows that it describes, or what was spent on them all.
    if not asked.tally and len(picked.rows) == len(sheet.rows) and not re.search(r"\b(?:i|we|all)\b", rest):
        return nothing("")
    return _arithmetic(operation, picker, at, picked)


def _count(asked: Asked, reckoning: Reckoning, picker: Picker) -> Finding:
    sheet, text = picker.sheet, reckoning.text
    # "How many hours" adds a column up, where "how many invoices" counts rows.
    at, rest = picker.measure(text, only_next=True)
    if at is not None:
        return _arithmetic("sum", picker, at, picker.rows(rest))
    distinct = grammar.DISTINCT.search(text)
    picked = picker.rows(grammar.DISTINCT.sub(" ", text))
    if picked.problem:
        return nothing(picked.problem)
    if distinct:
        at = picker.naming(text)
        values = {fold(sheet.rows[row][at]) for row in picked.rows} - {""}
        return Finding(
            str(len(values)),
            f"Counted the different values of {quoted(sheets.headers_of(sheet)[at])} in"
            f" {_rows(sheet, picked)}.",
            _marks(sheet, picked.rows, at),
        )
    count = len(picked.rows)
    answer = str(count) if asked.wants != "whether" else f"Yes: {count}" if count else "No"
    return Finding(answer, f"{_described(sheet, picked)}.", _marks(sheet, picked.rows))


def _arithmetic(operation: str, picker: Picker, at: int, picked: Picked) -> Finding:
    sheet = picker.sheet
    if picked.problem:
        return nothing(picked.problem)
    cells = sheets.column(sheet, at)
    figures = figures_in(cells, picker.language)
    by_unit: dict[str, list[int]] = defaultdict(list)
    for row in picked.rows:
        if figure := figures[row]:
            by_unit[figure.unit].append(row)
    if len(by_unit) == 2 and "" in by_unit:
        bare = by_unit.pop("")
        next(iter(by_unit.values())).extend(bare)
    if not by_unit and operation != "sum":
        return nothing(f"{_described(sheet, picked)}, so there is no {operation}.")
    results = []
    # Amounts in two currencies are never added to each other.
    for rows in by_unit.values():
        values = [figure.value for row in rows if (figure := figures[row])]
        result = (
            sum(values, Decimal())
            if operation == "sum"
            else statistics.mean(values)
            if operation == "average"
            else statistics.median(values)
        )
        results.append(written_like(result, [cells[row] for row in rows], picker.language))
    unread = sum(not figures[row] for row in picked.rows)
    reason = f"The {operation} of {quoted(sheets.headers_of(sheet)[at])} over {_rows(sheet, picked)}"
    reason += f", of which {unread:,} had no number" if unread else ""
    return Finding(
        (" + " if operation == "sum" else "; ").join(results) or "0",
        f"{reason}.",
        _marks(sheet, picked.rows, at),
    )


def _extreme(asked: Asked, reckoning: Reckoning, picker: Picker) -> Finding:
    sheet, best = picker.sheet, max if reckoning.operation == "most" else min
    is_dated = reckoning.measure == "date"
    at, rest = picker.dated(reckoning.text) if is_dated else picker.measure(reckoning.text, reckoning.measure)
    counts_rows = picker.is_of(terms_of(reckoning.text.partition("§")[2])[:1]) and re.search(
        "most|fewest", asked.text
    )
    if (at is None or counts_rows) and not is_dated and not reckoning.measure and asked.which:
        return _commonest(reckoning, picker, asked.wants == "person")
    if at is None:
        return nothing(f"{_title(sheet)} has no column to compare by.")
    shown, rest = picker.attribute(rest, asked.wants, but=at)
    picked = picker.rows(rest)
    cells = sheets.column(sheet, at)
    if is_dated:
        days = moments_of(cells, datetime.now(), picker.language)
        keys = {
            row: Decimal((day.at - datetime.min).total_seconds()) for row in picked.rows if (day := days[row])
        }
    else:
        figures = figures_in(cells, picker.language)
        keys = {row: figure.value for row in picked.rows if (figure := figures[row])}
        if len({figure.unit for row in keys if (figure := figures[row])} - {""}) > 1:
            return nothing(
                f"{quoted(sheets.headers_of(sheet)[at])} mixes units or currencies, which can't be compared."
            )
    if picked.problem or not keys:
        return nothing(picked.problem or f"{_described(sheet, picked)}.")
    top = best(keys.values())
    winners = [row for row, key in keys.items() if key == top][
        : 1 if is_dated and not asked.which else _LISTED
    ]
    key = picker.naming(rest, person=asked.wants == "person")
    names_row = asked.which or (bool(reckoning.measure) and asked.wants not in ("amount", "date"))
    first, second = (
        (shown, key if shown != key else at) if shown is not None else (key, at) if names_row else (at, key)
    )
    answer = "\n".join(
        f"{sheet.rows[row][first]} ({sheet.rows[row][second]})" if first != second else sheet.rows[row][first]
        for row in winners
    )
    end = ("latest" if is_dated else "highest") if best is max else "earliest" if is_dated else "lowest"
    return Finding(
        answer,
        f"It has the {end} {quoted(sheets.headers_of(sheet)[at])} of {_rows(sheet, picked)}.",
        _marks(sheet, winners),
    )


def _commonest(reckoning: Reckoning, picker: Picker, person: bool) -> Finding:
    """ "Who has the most tickets"."""
    sheet = picker.sheet
    at, picked = picker.naming(reckoning.text.partition("§")[0], person), picker.rows(reckoning.text)
    counts = Counter(sheet.rows[row][at] for row in picked.rows if sheet.rows[row][at])
    if picked.problem or not counts or max(counts.values()) == 1:
        return nothing(picked.problem or f"{_title(sheet)} has no column to compare by.")
    top = (max if reckoning.operation == "most" else min)(counts.values())
    winners = [name for name, count in counts.items() if count == top]
    marked = [row for row in picked.rows if sheet.rows[row][at] in winners]
    reason = f"Counted each {quoted(sheets.headers_of(sheet)[at])} in {_rows(sheet, picked)}."
    return Finding(
        "\n".join(f"{name} ({top})" for name in winners[:_LISTED]), reason, _marks(sheet, marked, at)
    )


def _title(sheet: Sheet) -> str:
    return quoted(sheet.title) if sheet.title else f"The {sheet.kind}"


def _rows(sheet: Sheet, picked: Picked) -> str:
    whole = f"{len(sheet.rows):,} row{'s' * (len(sheet.rows) != 1)}" + (
        f" of {quoted(sheet.title)}" if sheet.title else ""
    )
    if len(picked.rows) == len(sheet.rows):
        return f"all {whole}"
    return f"the {len(picked.rows):,} of {whole} that fit {quoted(picked.condition)}"


def _described(sheet: Sheet, picked: Picked) -> str:
    return f"Counted {_rows(sheet, picked)}"


def _marks(sheet: Sheet, rows: Sequence[int], at: int | None = None) -> tuple[Quote, ...]:
    shown = [row for row in rows if sheet.nodes[row]][:_MARKED]
    return tuple(
        Quote(node=sheet.nodes[row], text="" if at is None else sheet.rows[row][at][:200]) for row in shown
    )
