"""Tables and lists as rows of data: without their totals, with every column named, and over several pages."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from tabhand.answers.shapes import kind_of
from tabhand.answers.terms import Terms, found_in
from tabhand.goals.words import fold
from tabhand.page.amounts import amount_of
from tabhand.protocol.answers import Sheet

_TOTAL = re.compile(
    r"""(?:(?:grand|sub|order|page|running|net|gross|\w+)[ -])?(?:sub)?(?:totals?|totaux|totale?s|sum
    |average)(?:\ .{0,30})?|(?:gesamt|zwischen|end|netto)?summe.{0,20}|gesamt\w*|insgesamt
    |sous.total.*|suma|[合总小共]计|合計|小計""",
    re.VERBOSE,
)
_IDENTIFIES = re.compile(
    r"#|(?:.* )?(?:id|no|nr|number|nummer|numero|year|zip|postcode|phone|code|sku)\.?|.*[编序单]号"
)
_SAMPLED = 40


@dataclass(frozen=True)
class Record:
    """A row as `decision.listing` takes it."""

    text: str
    cells: dict[str, str]


def _is_total(row: Sequence[str], usual: int) -> bool:
    """ "Total Recall" is a title, since its row has as many words as the others."""
    if not any(cell and not cell[-1].isdigit() and _TOTAL.match(fold(cell)) for cell in row):
        return False
    worded = [cell for cell in row if re.search(r"[^\W\d]", cell) and not amount_of(cell)]
    if len(worded) != 1 or not _TOTAL.fullmatch(label := fold(worded[0]).strip(" :：")):
        return False
    return sum(map(bool, row)) < usual or not re.match(
        r"(?:total|sum|average) (?!\(|due|for|incl|excl|amount|ht|ttc)", label
    )


def tidied(sheet: Sheet) -> Sheet:
    """Rows of totals go to the footer, and a list's columns are named by their values where they can be."""
    usual = Counter(sum(map(bool, row)) for row in sheet.rows).most_common(1)
    totals = {at for at, row in enumerate(sheet.rows) if _is_total(row, usual[0][0])}
    # Tax and shipping stand between the subtotal and the total, and are as bare as they.
    tail = len(sheet.rows)
    while tail and (tail - 1 in totals or sum(map(bool, sheet.rows[tail - 1])) <= min(2, usual[0][0] - 1)):
        tail -= 1
    if any(at >= tail for at in totals):
        totals |= set(range(tail, len(sheet.rows)))
    data = [at for at in range(len(sheet.rows)) if at not in totals]
    rows = [sheet.rows[at] for at in data]
    return sheet.model_copy(
        update={
            "columns": [
                name or _name_for([row[at] for row in rows[:_SAMPLED]])
                for at, name in enumerate(sheet.columns)
            ],
            "rows": rows,
            "nodes": [sheet.nodes[at] for at in data],
            "footer": [*(sheet.rows[at] for at in sorted(totals)), *sheet.footer],
            "footer_nodes": [*(sheet.nodes[at] for at in sorted(totals)), *sheet.footer_nodes],
        }
    )


def _name_for(values: Sequence[str]) -> str:
    kinds = Counter(kind_of(value) for value in values if value)
    return next((kind for kind, count in kinds.most_common(1) if count * 3 > kinds.total() * 2), "")


def headers_of(sheet: Sheet) -> list[str]:
    """A name for every column, no two alike."""
    names: list[str] = []
    for at, given in enumerate(sheet.columns, 1):
        name = base = given or f"Column {at}"
        for number in range(2, len(names) + 3):
            if name not in names:
                break
            name = f"{base} {number}"
        names.append(name)
    return names


def records_of(sheet: Sheet) -> list[Record]:
    keys = [
        name if given else f"#{at}"
        for at, (name, given) in enumerate(zip(headers_of(sheet), sheet.columns, strict=True))
    ]
    return [Record("\t".join(filter(None, row)), dict(zip(keys, row, strict=True))) for row in sheet.rows]


def column(sheet: Sheet, at: int) -> list[str]:
    return [row[at] for row in sheet.rows]


def identifies(header: str, at: int) -> bool:
    """Whether a column's numbers would only name their rows."""
    return at == 0 or bool(_IDENTIFIES.fullmatch(fold(header)))


def key_column(sheet: Sheet) -> int:
    """The one that names the rows: the first whose values differ, in words if there is such a column."""
    rows = sheet.rows[:_SAMPLED]
    varied = [
        at for at in range(len(sheet.columns)) if len({row[at] for row in rows if row[at]}) >= 0.8 * len(rows)
    ]
    worded = (
        at
        for at in varied[:3]
        if all(re.search(r"[^\W\d]|#", row[at]) and not kind_of(row[at]) for row in rows if row[at])
    )
    return next(worded, varied[0] if varied else 0)


def weight(sheet: Sheet) -> float:
    """How likely it is to be what "this table" or "these" means."""
    if not sheet.rows:
        return 0.5 * (sheet.kind == "table")
    filled = sum(bool(cell) for row in sheet.rows[:_SAMPLED] for cell in row) / len(sheet.rows[:_SAMPLED])
    size = len(sheet.rows) * min(filled, 6) ** 1.5
    return float(size * (2 if sheet.kind == "table" else 1) * (0.2 if sheet.aside else 1))


def ranked(sheets: Sequence[Sheet], terms: Terms) -> list[Sheet]:
    """First those with the words in their title, then in their headers and rows, then the main one."""
    heaviest = max(map(weight, sheets), default=0) or 1

    def merit(sheet: Sheet) -> float:
        titled, headed = (
            found_in(terms, f"{sheet.title} {sheet.marks}"),
            found_in(terms, " ".join(sheet.columns)),
        )
        held = found_in(terms, " ".join({cell[:80] for row in sheet.rows[:200] for cell in row}))
        return (
            len(titled)
            + 0.5 * len(headed - titled)
            + 0.4 * len(held - headed - titled)
            + 0.7 * weight(sheet) / heaviest
        )

    return sorted(sheets, key=merit, reverse=True)


def counterpart(sheet: Sheet, later: Sequence[Sheet]) -> Sheet | None:
    """The same list, on another of its pages."""

    def likeness(other: Sheet) -> tuple[float, ...]:
        names, others = set(sheet.columns), set(other.columns)
        shared = len(names & others) / (len(names | others) or 1)
        return (shared + (sheet.marks == other.marks) / 2, sheet.title == other.title, weight(other))

    best = max((other for other in later if other.kind == sheet.kind), key=likeness, default=None)
    return best if best and likeness(best)[0] >= 0.7 else None


def joined(earlier: Sheet, later: Sheet, skip: int = 0) -> Sheet:
    """With the later rows from `skip` on. Only rows that are still in the page keep their nodes."""

    def keys(sheet: Sheet) -> list[tuple[str, int]]:
        return [(name, sheet.columns[:at].count(name)) for at, name in enumerate(sheet.columns)]

    columns = list(dict.fromkeys([*keys(earlier), *keys(later)]))

    def aligned(sheet: Sheet, rows: Sequence[list[str]]) -> list[list[str]]:
        own = keys(sheet)
        if own == columns:
            return list(rows)
        return [[row[own.index(key)] if key in own else "" for key in columns] for row in rows]

    update = {
        "columns": [name for name, _ in columns],
        "rows": aligned(earlier, earlier.rows) + aligned(later, later.rows[skip:]),
        "nodes": [""] * (len(earlier.rows) - skip) + later.nodes,
        "footer": aligned(later, later.footer),
        "footer_nodes": later.footer_nodes,
    }
    return earlier.model_copy(update=update)
