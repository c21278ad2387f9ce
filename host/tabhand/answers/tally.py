"""Reads which count, sum, average or extreme a question asks for, and words what `page.query` makes of it."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

from tabhand.agent.narration import quoted
from tabhand.answers import grammar, tables
from tabhand.answers.asking import Asked
from tabhand.answers.finding import Finding, nothing
from tabhand.answers.picking import Picked, Picker
from tabhand.answers.terms import terms_of
from tabhand.intent.records import Operation
from tabhand.language.ranking import EXTREMES, ranking_in
from tabhand.page import aggregation, query
from tabhand.page.figures import written_like
from tabhand.page.table import Column
from tabhand.page.totals import doubtful_total
from tabhand.protocol.answers import Quote, Sheet

_ONE_PRICE = re.compile(
    r"how much (?:is|are|was|for) (?:the|an?)\b|\b(?:costs?|kostet|cuesta|coute)\b|多少钱"
)
# These don't add up: the department with the highest salary is that of one person.
_OF_ONE_ROW = re.compile(
    r"\b(?:single|individual|price|preis|precio|prix|salary|rating|score|age|rate|priority|temperature)\b"
)
_OPERATIONS: dict[str, Operation] = {"count": "count", "sum": "sum", "average": "mean", "median": "median"}
_LISTED = 20
_GROUPS_LISTED = 200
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
    text = re.sub(
        r"\btop (\d{1,3}|three|five|ten) (?!rows|entries|lines|results)", r"\1 largest ", asked.text
    )
    text = re.sub(r"\b(most|least) (?:common|frequent|often)\b", r"\1 rows", text)
    extreme = next(
        ((kind, m, measure) for kind, pattern, measure in EXTREMES if (m := pattern.search(text))), None
    )
    # "The 3 largest" picks rows, which are then listed or added up.
    if extreme and (ranking := ranking_in(text)) and ranking.is_counted:
        tally = grammar.TALLIES[asked.tally].search(text) if asked.tally else None
        if not (tally and tally.start() < ranking.start):
            return Reckoning("which", text)
    elif extreme and (asked.which or asked.tally not in ("average", "median")):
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
    operation = reckoning.operation
    if operation == "which":
        return _which(asked, reckoning, picker)
    if operation in ("most", "least"):
        return _extreme(asked, reckoning, picker)
    by, text = picker.grouping(reckoning.text)
    if operation == "count":
        return _count(asked, text, picker, by)
    at, rest = picker.measure(text)
    if at is None:
        return nothing(f"{_title(picker.sheet)} has no such column of numbers.")
    picked = picker.rows(rest)
    # A bare "how much" adds up only the rows that it describes, or what was spent on them all.
    is_bare = not asked.tally and by is None and not re.search(r"\b(?:i|we|all)\b", rest)
    if is_bare and len(picked.rows) == picker.table.size:
        return nothing("")
    return _aggregated(_OPERATIONS[operation], picker, at, picked, by)


def _which(asked: Asked, reckoning: Reckoning, picker: Picker) -> Finding:
    text = reckoning.text
    # "The 3 biggest customers" are groups of rows.
    if (ranking := ranking_in(text)) and ranking.measure == "":
        by, rest = picker.counted(f"{text[: ranking.start]} § {text[ranking.end :]}")
        at, rest = picker.measure(re.sub(r"\bby\b", " ", rest))
        if by is not None and at is not None:
            rest = re.sub(r"\btotal\b", " ", rest)
            return _best_group("sum", ranking.descending, picker, by, at, rest, ranking.take.count)
    picked = picker.rows(text)
    is_ranked = picked.ranked_by is not None
    if picked.problem or not picked.rows or (len(picked.rows) == picker.table.size and not is_ranked):
        return nothing(picked.problem)
    key = picker.naming(reckoning.text, person=asked.wants == "person")
    lines = [
        _beside(picker, row, key, key if picked.ranked_by is None else picked.ranked_by)
        for row in picked.rows
    ]
    answer = _lines(lines if is_ranked else list(dict.fromkeys(lines)), _LISTED)
    return _found(answer, f"Counted {_rows(picker.sheet, picked)}.", picker, picked, picked.rows, key)


def _count(asked: Asked, text: str, picker: Picker, by: int | None) -> Finding:
    is_distinct = bool(grammar.DISTINCT.search(text))
    text = grammar.DISTINCT.sub(" ", text)
    at, rest = picker.counted(text)
    if at is not None or is_distinct:
        return _aggregated(
            "distinct", picker, picker.naming(text) if at is None else at, picker.rows(rest), by
        )
    # "How many hours" adds a column up, where "how many invoices" counts rows.
    at, rest = picker.measure(text, only_next=True)
    found = _aggregated("count" if at is None else "sum", picker, at, picker.rows(rest), by)
    if asked.wants == "whether" and at is None and found.answer.isdecimal():
        return replace(found, answer="No" if found.answer == "0" else f"Yes: {found.answer}")
    return found


def _written(operation: Operation, reckoned: aggregation.Reckoned, column: Column | None) -> str:
    if column is None or operation in ("count", "distinct"):
        return str(reckoned.values[0].value)
    results = (
        written_like(value, [column.cells[row] for row in rows], column.table.language)
        for value, rows in zip(reckoned.values, reckoned.rows, strict=True)
    )
    return (" + " if operation == "sum" else "; ").join(results) or ("0" if operation == "sum" else "none")


def _done(operation: Operation, column: Column | None) -> str:
    """The start of a reason, which the rows complete."""
    if column is None:
        return "Counted"
    if operation == "distinct":
        return f"Counted the different values of {quoted(column.name)} in"
    return f"The {'average' if operation == 'mean' else operation} of {quoted(column.name)} over"


def _aggregated(
    operation: Operation, picker: Picker, at: int | None, picked: Picked, by: int | None
) -> Finding:
    if picked.problem:
        return nothing(picked.problem)
    column, rows = None if at is None else picker.table.columns[at], _rows(picker.sheet, picked)
    whole = aggregation.aggregate(operation, picked.rows, column)
    if not whole.values and (operation != "sum" or whole.unread):
        return nothing(f"None of {rows} has such a number. {query.unread_in_words(whole.unread)}".strip())
    answer, reason = _written(operation, whole, column), f"{_done(operation, column)} {rows}"
    grouped = None
    if by is not None and picked.rows:
        key = picker.table.columns[by]
        each = {
            name: aggregation.aggregate(operation, own, column)
            for name, own in aggregation.group_by(key, picked.rows).items()
        }
        results = {name: (_written(operation, found, column), found) for name, found in each.items()}
        answer = _lines(
            [f"{name or '(empty)'}: {text}" for name, (text, _) in results.items()], _GROUPS_LISTED
        )
        reason = f"{reason}, for each {quoted(key.name)}"
        grouped = tables.of_groups(key.name, column.name if column else "Count", results)
    apart = " Different currencies or units are kept apart." * (len(whole.values) > 1)
    finding = _found(answer, f"{reason}.{apart}", picker, picked, picked.rows, at, whole.unread)
    return replace(finding, table=grouped or finding.table)


def _extreme(asked: Asked, reckoning: Reckoning, picker: Picker) -> Finding:
    sheet, best = picker.sheet, max if reckoning.operation == "most" else min
    is_dated, person = reckoning.measure == "date", asked.wants == "person"
    lead, _, tail = reckoning.text.partition("§")
    mean = (
        grammar.TALLIES[asked.tally].sub(" ", reckoning.text) if asked.tally in ("average", "median") else ""
    )
    text = mean or reckoning.text
    at, rest = picker.dated(text) if is_dated else picker.measure(text, reckoning.measure)
    key, is_of_rows = picker.naming(lead, person), picker.is_of(terms_of(tail)[:1])
    is_counted = re.search(r"most|fewest|least|meisten|wenigsten|number of|最[多少]", asked.text)
    by, unnamed = picker.counted(rest)
    # "Our biggest customer" names what the rows are grouped by, and nothing before it does.
    if by is not None and at is not None and not (is_counted or reckoning.measure or terms_of(lead)):
        return _best_group("sum", best is max, picker, by, at, unnamed)
    if asked.which and not reckoning.measure:
        if (
            is_counted
            and asked.tally != "sum"
            and (counted := picker.counted(text.replace("number of", "")))[0] is not None
        ):
            return _best_group("distinct", best is max, picker, key, counted[0], counted[1])
        if at is None or (
            is_counted and (is_of_rows or picker.is_kind(terms_of(tail.replace("number of", ""))[:1]))
        ):
            return _best_group("count", best is max, picker, key, None, text.replace("number of", ""))
        # "Which customer has the highest total" adds each one's rows up. "The largest invoice" is one row.
        names_a_row = (
            is_of_rows
            or picker.names_a_row(terms_of(tail)[:2])
            or _OF_ONE_ROW.search(f"{tail} {sheet.columns[at].lower()}")
        )
        if mean or (picker.repeats(key) and (asked.tally == "sum" or not names_a_row)):
            rest = re.sub(r"\b(?:in total|total|overall|combined|altogether)\b", " ", rest)
            return _best_group(
                _OPERATIONS[asked.tally] if mean else "sum", best is max, picker, key, at, rest
            )
    if at is None:
        return nothing(f"{_title(sheet)} has no column to compare by.")
    shown, rest = picker.attribute(re.sub(r"\b(?:single|individual)\b", " ", rest), asked.wants, but=at)
    picked, column = picker.rows(rest), picker.table.columns[at]
    keys, unread = query.ranks_of(column, picked.rows)
    if keys is None:
        return nothing(f"{quoted(column.name)} mixes units or currencies, which can't be compared.")
    if picked.problem or not keys:
        return nothing(picked.problem or f"Counted {_rows(sheet, picked)}.")
    top = best(keys.values())
    winners = [row for row, rank in keys.items() if rank == top][
        : 1 if is_dated and not asked.which else None
    ]
    for rival in picker.rival_dates(text) if is_dated else ():
        ranks = query.ranks_of(rival, picked.rows)[0] or {}
        if ranks and ranks.get(winners[0]) != best(ranks.values()):
            picked = replace(
                picked, note=f"{picked.note} {query.dates_in_words(column, rival)}", is_guess=True
            )
            break
    key = picker.naming(rest, person)
    names_row = asked.which or (bool(reckoning.measure) and asked.wants not in ("amount", "date"))
    first, second = (
        (shown, at if shown == key or asked.which else key)
        if shown is not None
        else (key, at)
        if names_row
        else (at, key)
    )
    end = ("latest" if is_dated else "highest") if best is max else "earliest" if is_dated else "lowest"
    reason = f"It has the {end} {quoted(column.name)} of {_rows(sheet, picked)}."
    answer = _lines([_beside(picker, row, first, second) for row in winners], _LISTED)
    return _found(answer, reason, picker, picked, winners, None, unread)


def _best_group(
    operation: Operation, most: bool, picker: Picker, by: int, at: int | None, text: str, count: int = 1
) -> Finding:
    """ "Who has the most tickets", "which customer has the highest total"."""
    picked, key = picker.rows(picker.without_name(text, by)), picker.table.columns[by]
    column = None if at is None else picker.table.columns[at]
    groups = {name: rows for name, rows in aggregation.group_by(key, picked.rows).items() if name}
    results = {name: aggregation.aggregate(operation, rows, column) for name, rows in groups.items()}
    values = {name: result.values[0].value for name, result in results.items() if result.values}
    if picked.problem or not values or (column is None and max(values.values()) == 1):
        return nothing(picked.problem or f"{_title(picker.sheet)} has no column to compare by.")
    if column and len({value.unit for result in results.values() for value in result.values}) > 1:
        return nothing(f"{quoted(column.name)} mixes units or currencies, which can't be compared.")
    ranked = sorted(values, key=values.__getitem__, reverse=most)
    winners = [
        name for at, name in enumerate(ranked) if at < count or values[name] == values[ranked[count - 1]]
    ]
    answer = _lines([f"{name} ({_written(operation, results[name], column)})" for name in winners], _LISTED)
    reason = f"{_done(operation, column)} {_rows(picker.sheet, picked)}, for each {quoted(key.name)}."
    unread = aggregation.aggregate(operation, picked.rows, column).unread
    return _found(
        answer, reason, picker, picked, [row for name in winners for row in groups[name]], by, unread
    )


def _beside(picker: Picker, row: int, first: int, second: int) -> str:
    one, other = (" ".join(picker.table.columns[at].cells[row].split()) for at in (first, second))
    return one if first == second else f"{one} ({other})"


def _lines(lines: Sequence[str], limit: int) -> str:
    return "\n".join([*lines[:limit], *[f"… and {len(lines) - limit:,} more"] * (len(lines) > limit)])


def _found(
    answer: str,
    reason: str,
    picker: Picker,
    picked: Picked,
    rows: Sequence[int],
    at: int | None,
    unread: Sequence[query.Unread] = (),
) -> Finding:
    """`rows` are highlighted: their cells in the column `at`, or the whole of them."""
    sheet, unread = picker.sheet, list(dict.fromkeys([*picked.unread, *unread]))
    if (last := doubtful_total(picker.table)) is not None and last in picked.rows:
        column = next(column for column in picker.table.columns if column.filled[-1:] == [last])
        unread.append(query.Unread(last, column.name, column.cells[last], "was counted, but may be a total"))
    shown = [row for row in rows if sheet.nodes[row]][:_MARKED]
    marks = (
        Quote(node=sheet.nodes[row], text="" if at is None else sheet.rows[row][at][:200]) for row in shown
    )
    reason = f"{reason}{picked.note} {query.unread_in_words(unread)}".strip()
    return Finding(
        answer,
        reason,
        tuple(marks),
        unsure=bool(unread) or picked.is_guess,
        table=tables.of_rows(picker.table, rows),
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
