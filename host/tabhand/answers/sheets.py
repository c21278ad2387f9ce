"""Which of a page's tables and lists a question means, and which column names its rows."""

import re
from collections import Counter
from collections.abc import Sequence

from tabhand.answers.shapes import kind_of
from tabhand.answers.terms import Terms, found_in
from tabhand.page.table import names_rows
from tabhand.page.totals import without_totals
from tabhand.protocol.answers import Sheet

_SAMPLED = 40


def tidied(sheet: Sheet, language: str = "") -> Sheet:
    """Rows of totals go to the footer, and a list's columns are named by their values where they can be."""
    sheet = without_totals(sheet, language)
    names = [
        name or _name_for([row[at] for row in sheet.rows[:_SAMPLED]]) for at, name in enumerate(sheet.columns)
    ]
    return sheet.model_copy(update={"columns": names})


def _name_for(values: Sequence[str]) -> str:
    kinds = Counter(kind_of(value) for value in values if value)
    return next((kind for kind, count in kinds.most_common(1) if count * 3 > kinds.total() * 2), "")


def with_columns(sheet: Sheet, kept: Sequence[int]) -> Sheet:
    """Only those columns, in that order."""
    if list(kept) == list(range(len(sheet.columns))):
        return sheet
    details = [
        detail.model_copy(
            update={"cells": {new: detail.cells[at] for new, at in enumerate(kept) if at in detail.cells}}
        )
        for detail in sheet.details
    ]
    columns, *rows = ([line[at] for at in kept] for line in (sheet.columns, *sheet.rows))
    return sheet.model_copy(
        update={"columns": columns, "rows": rows, "details": details, "footer": [], "footer_nodes": []}
    )


def identifies(header: str, at: int) -> bool:
    """Whether a column's numbers would only name their rows."""
    return at == 0 or names_rows(header)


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
