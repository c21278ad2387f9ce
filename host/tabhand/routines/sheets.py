"""The rows of a CSV file or a workbook, as people save them. The routine's fields find the header."""

import csv
import difflib
import io
import re
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, replace

from tabhand.agent.narration import quoted
from tabhand.protocol.base import TabhandError
from tabhand.routines import templates
from tabhand.routines.cells import Convention, Figure, convention_of
from tabhand.routines.decoding import decode
from tabhand.routines.margins import Line, margins
from tabhand.routines.workbooks import is_workbook, read_workbook
from tabhand.text.words import fold

MAX_BYTES = 700_000
MAX_ROWS = 2000
_DELIMITERS = ",;\t|"
_HEADER_WITHIN = 30
_CSV = "The CSV file"


@dataclass(frozen=True)
class SheetRow:
    line: int
    values: dict[str, str]


@dataclass(frozen=True)
class Sheet:
    what: str
    """Names it in a message."""
    rows: list[SheetRow]
    columns: list[str]
    """The fields that it gives."""
    notices: list[str]
    convention: Convention
    """What all its columns show."""
    has_commas: bool
    """Commas part its cells."""


class SeveralSheets(TabhandError):
    def __init__(self, names: list[str]) -> None:
        listed = ", ".join(map(quoted, names))
        super().__init__(
            "bad_request", f"Several sheets have the routine's fields ({listed}): name one with `--sheet`."
        )
        self.names = names


@dataclass(frozen=True)
class _Reading:
    what: str
    lines: list[Line]
    header: int
    fields: list[str | None]
    problem: str = ""
    delimiter: str = ""

    @property
    def merit(self) -> tuple[int, bool, bool, int]:
        fits = all(len(_trimmed(cells)) <= len(self.fields) for _, cells in self.lines[self.header :])
        return len(set(self.fields) - {None}), not self.problem, fits, len(self.fields)


def refusal(what: str, line: int, problem: str) -> TabhandError:
    return TabhandError("bad_request", f"{what}, line {line}: {problem.rstrip('.')}.")


def named_lines(lines: Sequence[int]) -> str:
    return f"line{'s' * (len(lines) > 1)} {', '.join(map(str, lines[:8]))}{', …' * (len(lines) > 8)}"


def read_sheet(data: bytes, fields: Collection[str], name: str = "", keep: Collection[int] = ()) -> Sheet:
    """`name` picks a workbook's sheet. The lines in `keep` are records, whatever they look like."""
    if len(data) > MAX_BYTES:
        raise TabhandError("bad_request", f"The file is larger than {MAX_BYTES:,} bytes: split it up.")
    if not fields:
        raise TabhandError("bad_request", "The routine has no fields that a file's rows could fill.")
    if name and not is_workbook(data):
        raise TabhandError("bad_request", f"{_CSV} has no sheets: leave out `--sheet`.")
    best, notices = _read_workbook(data, fields, name) if is_workbook(data) else _read_csv(data, fields)
    if not best.lines:
        raise TabhandError("bad_request", f"{best.what} is empty.")
    columns = [field for field in best.fields if field]
    line, titles = best.lines[best.header]
    if not columns:
        raise refusal(best.what, line, f"no column is named after a field ({', '.join(map(quoted, fields))})")
    if twice := next((field for field in columns if columns.count(field) > 1), None):
        raise refusal(best.what, line, f"two columns are named {quoted(twice)}")
    spare = [title for title, field in zip(titles, best.fields, strict=True) if title and not field]
    for field in (field for field in fields if field not in columns):
        if close := difflib.get_close_matches(fold(field), [fold(title) for title in spare], 1, 0.8):
            title = next(title for title in spare if fold(title) == close[0])
            problem = f"the column {quoted(title)} is nearly {quoted(field)}: rename or remove it"
            raise refusal(best.what, line, problem)
    notices += [f"These columns are not used: {', '.join(map(quoted, spare[:8]))}."] if spare else []
    body = [line for line in best.lines[best.header + 1 :] if not _is_aside(line[1], titles)]
    padded = [(number, [*cells, *[""] * (len(_trimmed(titles)) - len(cells))]) for number, cells in body]
    left_out = {line: kind for line, kind in margins(_trimmed(titles), padded).items() if line not in keep}
    for kind in dict.fromkeys(left_out.values()):
        notices.append(f"Left out as {kind}: {named_lines([n for n in left_out if left_out[n] == kind])}.")
    records = [line for line in body if line[0] not in left_out]
    convention = convention_of(cell for _, cells in records for cell in cells)
    has_commas = best.delimiter == "," and len(titles) > 1
    return Sheet(best.what, _rows(best, records), columns, notices, convention, has_commas)


def _read_csv(data: bytes, fields: Collection[str]) -> tuple[_Reading, list[str]]:
    text, guess = decode(data, _CSV)
    delimiters = _DELIMITERS
    if declared := re.match(r'(?i)"?sep=([^\n"])"?[,;\t]*(?=\n)', text):
        delimiters, text = declared[1], text[declared.end() :]
    best = max((_read(text, delimiter, fields) for delimiter in delimiters), key=lambda one: one.merit)
    if best.problem:
        raise TabhandError("bad_request", best.problem)
    notice = f"The file is not UTF-8 and was read as {guess}: check its accents on the card."
    return best, [notice] * bool(guess)


def _read_workbook(data: bytes, fields: Collection[str], name: str) -> tuple[_Reading, list[str]]:
    sheets = {
        title: _with_header(f"The sheet {quoted(title)}", _lines(enumerate(grid, 1)), fields)
        for title, grid in read_workbook(data).items()
    }
    if name and not (named := templates.named(name, sheets)):
        listed = ", ".join(map(quoted, sheets))
        raise TabhandError("bad_request", f"The workbook has no sheet {quoted(name)}: it has {listed}.")
    if name:
        return sheets[named or ""], []
    filled = {
        title: sheet for title, sheet in sheets.items() if len(sheet.lines) > sheet.header + 1
    } or sheets
    if not filled:
        raise TabhandError("bad_request", "The workbook shows no sheet.")
    best = max(filled, key=lambda title: filled[title].merit[0])
    if (
        filled[best].merit[0]
        and len(equals := [t for t in filled if filled[t].merit[0] == filled[best].merit[0]]) > 1
    ):
        raise SeveralSheets(equals)
    return filled[best], [f"Of the workbook's sheets, only {quoted(best)} is read."] * (len(filled) > 1)


def _lines(rows: Iterable[tuple[int, Sequence[str]]]) -> list[Line]:
    lines = (
        (number, [cell if isinstance(cell, Figure) else _cell(cell) for cell in cells])
        for number, cells in rows
    )
    return [line for line in lines if any(line[1])]


def _read(text: str, delimiter: str, fields: Collection[str]) -> _Reading:
    reader = csv.reader(
        io.StringIO(text), delimiter=delimiter, skipinitialspace=delimiter != " ", strict=True
    )
    lines: list[Line] = []
    start, problem = 1, ""
    try:
        for cells in reader:
            lines.append((start, cells))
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
        problem = refusal(_CSV, start, why).message
    return replace(_with_header(_CSV, _lines(lines), fields), problem=problem, delimiter=delimiter)


def _with_header(what: str, lines: list[Line], fields: Collection[str]) -> _Reading:
    headers = [[templates.named(cell, fields) for cell in cells] for _, cells in lines[:_HEADER_WITHIN]]
    # A title may be a field's name too, but the header below it is wider.
    header = max(range(len(headers)), key=lambda n: _header_merit(headers[n], lines[n][1], n), default=0)
    return _Reading(what, lines, header, headers[header] if headers else [])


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


def _is_aside(cells: list[str], titles: list[str]) -> bool:
    """A comment, or the header again."""
    is_comment = cells[0].startswith("#") and len(cells) == 1 < len(titles)
    return is_comment or (_trimmed(cells) == _trimmed(titles) and len(titles) > 1)


def _rows(reading: _Reading, lines: Sequence[Line]) -> list[SheetRow]:
    fields, (header_line, titles) = reading.fields, reading.lines[reading.header]
    needed = max(number + 1 for number, field in enumerate(fields) if field)
    rows = []
    for line, cells in lines:
        if len(_trimmed(cells)) > len(_trimmed(titles)) and len(cells) > len(titles):
            raise refusal(
                reading.what,
                line,
                f"it has {len(cells)} cells and the header {len(titles)}; put quotes around text",
            )
        if len(cells) == 1 < needed:
            raise refusal(
                reading.what,
                line,
                f"{quoted(cells[0], 40)} has one cell and the header {len(titles)}; remove it",
            )
        padded = [*cells, *[""] * len(fields)]
        values = {field: cell for field, cell in zip(fields, padded, strict=False) if field}
        if re.search(r"[\x00-\x08\x0b-\x1f]", "".join(values.values())):
            raise refusal(reading.what, line, "it holds control characters, which can't be typed")
        if any(values.values()):
            rows.append(SheetRow(line, values))
    if not rows:
        raise refusal(reading.what, header_line, "there are no rows below the header")
    if len(rows) > MAX_ROWS:
        raise refusal(
            reading.what, rows[MAX_ROWS].line, f"a file holds at most {MAX_ROWS:,} rows, so split it here"
        )
    return rows
