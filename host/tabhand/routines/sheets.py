"""The rows of a CSV file, as spreadsheets and people save them. The routine's fields find the header."""

import csv
import difflib
import io
import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass

from tabhand.agent.narration import quoted
from tabhand.goals.words import fold
from tabhand.protocol.base import TabhandError
from tabhand.routines import templates
from tabhand.routines.decoding import decode

MAX_BYTES = 700_000
MAX_ROWS = 2000
_DELIMITERS = ",;\t|"
_HEADER_WITHIN = 30
_TOTAL = re.compile(r"(grand |sub)?(totals?|sum|summe|gesamt(summe)?|totale|suma|somme|合计|总计|合計):?")
_UNIT = re.compile(r"[$€£¥%#]|\(.{1,12}\)|\[.{1,12}\]|kg|cm|mm|km|hrs|pcs|EUR|USD|GBP")
_WHAT = "The CSV file"

_Line = tuple[int, list[str]]


@dataclass(frozen=True)
class SheetRow:
    line: int
    values: dict[str, str]


@dataclass(frozen=True)
class Sheet:
    rows: list[SheetRow]
    columns: list[str]
    """The fields that it gives."""
    notices: list[str]


@dataclass(frozen=True)
class _Reading:
    lines: list[_Line]
    header: int
    fields: list[str | None]
    problem: str

    @property
    def merit(self) -> tuple[int, bool, bool, int]:
        fits = all(len(_trimmed(cells)) <= len(self.fields) for _, cells in self.lines[self.header :])
        return len(set(self.fields) - {None}), not self.problem, fits, len(self.fields)


def _refuse(line: int, problem: str) -> TabhandError:
    return TabhandError("bad_request", f"{_WHAT}, line {line}: {problem}.")


def read_sheet(data: bytes, fields: Collection[str]) -> Sheet:
    if len(data) > MAX_BYTES:
        raise TabhandError("bad_request", f"{_WHAT} is larger than {MAX_BYTES:,} bytes: split it up.")
    if not fields:
        raise TabhandError("bad_request", "The routine has no fields that a CSV file could fill.")
    text, guess = decode(data, _WHAT)
    delimiters = _DELIMITERS
    if declared := re.match(r'(?i)"?sep=([^\n"])"?[,;\t]*(?=\n)', text):
        delimiters, text = declared[1], text[declared.end() :]
    best = max((_read(text, delimiter, fields) for delimiter in delimiters), key=lambda one: one.merit)
    if best.problem:
        raise TabhandError("bad_request", best.problem)
    if not best.lines:
        raise TabhandError("bad_request", f"{_WHAT} is empty.")
    columns = [field for field in best.fields if field]
    line, titles = best.lines[best.header]
    if not columns:
        raise _refuse(line, f"no column is named after a field ({', '.join(map(quoted, fields))})")
    if twice := next((field for field in columns if columns.count(field) > 1), None):
        raise _refuse(line, f"two columns are named {quoted(twice)}")
    spare = [title for title, field in zip(titles, best.fields, strict=True) if title and not field]
    for field in (field for field in fields if field not in columns):
        if close := difflib.get_close_matches(fold(field), [fold(title) for title in spare], 1, 0.8):
            title = next(title for title in spare if fold(title) == close[0])
            raise _refuse(line, f"the column {quoted(title)} is nearly {quoted(field)}: rename or remove it")
    notices = [f"These columns are not used: {', '.join(map(quoted, spare[:8]))}."] if spare else []
    if guess:
        notices.append(f"The file is not UTF-8 and was read as {guess}: check its accents on the card.")
    lines, left_out = _without_margins(best.lines[best.header + 1 :], len(titles))
    return Sheet(_rows(best, lines), columns, notices + left_out)


def _without_margins(lines: list[_Line], width: int) -> tuple[list[_Line], list[str]]:
    """A line of units below the header and a total at the end are no records."""
    notices = []
    if len(lines) > 1 and width > 1:
        if all(_UNIT.fullmatch(cell) for cell in lines[0][1] if cell):
            notices.append(f"Line {lines[0][0]} holds units, and is left out.")
            lines = lines[1:]
        label, *figures = (cell for cell in lines[-1][1] if cell)
        if _TOTAL.fullmatch(fold(label)) and all(re.search(r"\d", figure) for figure in figures):
            notices.append(f"Line {lines[-1][0]} is a total, and is left out.")
            lines = lines[:-1]
    return lines, notices


def _read(text: str, delimiter: str, fields: Collection[str]) -> _Reading:
    reader = csv.reader(
        io.StringIO(text), delimiter=delimiter, skipinitialspace=delimiter != " ", strict=True
    )
    lines: list[_Line] = []
    start, problem = 1, ""
    try:
        for cells in reader:
            if any(texts := [_cell(cell) for cell in cells]):
                lines.append((start, texts))
            start = reader.line_num + 1
    except csv.Error as error:
        # Spaces after a closing quote are common, and mean nothing.
        if (tight := re.sub(rf'(?m)" +(?={re.escape(delimiter)}|$)', '"', text)) != text:
            return _read(tight, delimiter, fields)
        why = (
            "a cell is too long"
            if "limit" in str(error)
            else "a quotation mark is not closed, or is misplaced"
        )
        problem = _refuse(start, why).message
    headers = [[templates.named(cell, fields) for cell in cells] for _, cells in lines[:_HEADER_WITHIN]]
    # A title may be a field's name too, but the header below it is wider.
    header = max(range(len(headers)), key=lambda n: _header_merit(headers[n], lines[n][1], n), default=0)
    return _Reading(lines, header, headers[header] if headers else [], problem)


def _header_merit(fields: Sequence[str | None], cells: Sequence[str], number: int) -> tuple[int, bool, int]:
    known = len(set(fields) - {None})
    return known, bool(known) and sum(map(bool, cells)) > 1, -number


def _cell(text: str) -> str:
    """Without the marks that keep a cell text in a spreadsheet."""
    text = text.strip().strip("\u200b\ufeff")
    if formula := re.fullmatch(r'="([^"]*)"', text):
        return formula[1]
    return text[1:] if re.match(r"'([=+@-]|\d[\d .,/-]*$)", text) else text


def _trimmed(cells: list[str]) -> list[str]:
    return cells[: max((number + 1 for number, cell in enumerate(cells) if cell), default=0)]


def _rows(reading: _Reading, lines: Sequence[_Line]) -> list[SheetRow]:
    fields, (header_line, titles) = reading.fields, reading.lines[reading.header]
    needed = max(number + 1 for number, field in enumerate(fields) if field)
    rows = []
    for line, cells in lines:
        is_comment = cells[0].startswith("#") and len(cells) == 1 < len(titles)
        if is_comment or (_trimmed(cells) == _trimmed(titles) and len(titles) > 1):
            continue
        if len(_trimmed(cells)) > len(_trimmed(titles)) and len(cells) > len(titles):
            raise _refuse(
                line, f"it has {len(cells)} cells and the header {len(titles)}; put quotes around text"
            )
        if len(cells) == 1 < needed:
            raise _refuse(
                line, f"{quoted(cells[0], 40)} has one cell and the header {len(titles)}; remove it"
            )
        padded = [*cells, *[""] * len(fields)]
        values = {field: cell for field, cell in zip(fields, padded, strict=False) if field}
        if re.search(r"[\x00-\x08\x0b-\x1f]", "".join(values.values())):
            raise _refuse(line, "it holds control characters, which can't be typed")
        if any(values.values()):
            rows.append(SheetRow(line, values))
    if not rows:
        raise _refuse(header_line, "there are no rows below the header")
    if len(rows) > MAX_ROWS:
        raise _refuse(rows[MAX_ROWS].line, f"a file holds at most {MAX_ROWS:,} rows, so split it here")
    return rows
