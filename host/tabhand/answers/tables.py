"""The rows behind an answer, for the side panel to sort, copy and chart."""

from collections.abc import Mapping, Sequence
from datetime import date, datetime
from decimal import Decimal

from tabhand.page import aggregation, query
from tabhand.page.table import Column, Table
from tabhand.protocol.runs import AnswerTable

# These keep the message far below the 1 MiB that the extension takes.
_ROWS, _COLUMNS, _CELL, _BYTES = 500, 12, 120, 500_000


def _keys(column: Column, rows: Sequence[int]) -> list[float | None]:
    """Amounts and dates sort by what they are, and not by how they are written."""
    ranks = query.ranks_of(column, rows)[0] or {}

    def number(rank: object) -> float | None:
        if isinstance(rank, datetime):
            return (rank.replace(tzinfo=None) - datetime.min).total_seconds()
        if isinstance(rank, date):
            return (rank - date.min).total_seconds()
        return float(rank) if isinstance(rank, Decimal | float | int) else None

    return [number(ranks.get(row)) for row in rows]


def of_rows(table: Table, rows: Sequence[int]) -> AnswerTable | None:
    columns = [column for column in table.columns if column.filled][:_COLUMNS]
    cells: list[list[str]] = []
    size = 0
    for row in rows[:_ROWS]:
        own = [column.cells[row][:_CELL] for column in columns]
        if (size := size + len("".join(own).encode("ascii", "backslashreplace"))) > _BYTES:
            break
        cells.append(own)
    if len(cells) < 2:
        return None
    keys = [_keys(column, rows[: len(cells)]) for column in columns]
    return AnswerTable(
        columns=[c.name for c in columns], rows=cells, keys=keys, omitted=len(rows) - len(cells)
    )


def of_groups(by: str, measure: str, results: Mapping[str, tuple[str, aggregation.Reckoned]]) -> AnswerTable:
    """Each group has its result as written, and as reckoned. Sums in several units get no bars."""
    kept = list(results.items())[:_ROWS]
    has_one_unit = len({value.unit for _, (_, found) in kept for value in found.values}) == 1
    sizes = [
        float(found.values[0].value) if found.values and has_one_unit else None for _, (_, found) in kept
    ]
    return AnswerTable(
        columns=[by, measure],
        rows=[[name[:_CELL] or "(empty)", text[:_CELL]] for name, (text, _) in kept],
        keys=[[None] * len(kept), sizes],
        grouped=True,
        omitted=len(results) - len(kept),
    )
