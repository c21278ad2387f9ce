"""The sheets of an .xlsx or .ods workbook, as the text that a clean CSV file would hold.

calamine reads the values. It gives an error cell as empty and knows no number formats, so that 007 is 7 and
15% is 0.15: those are looked up in the workbook's XML.
"""

import io
import posixpath
import re
import zlib
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from datetime import date, datetime, time, timedelta
from decimal import Decimal
from xml.etree.ElementTree import Element, ParseError, fromstring
from zipfile import BadZipFile, ZipFile

from python_calamine import CalamineError, CalamineSheet, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from tabhand.agent.narration import quoted
from tabhand.protocol.base import TabhandError
from tabhand.routines.cells import UNCALCULATED, Figure

# 2,000 rows of 100 columns unpack to about 10 MB.
_MAX_UNPACKED = 30_000_000
# calamine allocates every cell up to the farthest one, and ends the process if it can't.
_MAX_CELLS = 2_000_000
_BUILT_IN_FORMATS = {"2": "0.00", "4": "#,##0.00", "9": "0%", "10": "0.00%"}
_DAMAGE = (CalamineError, BadZipFile, ParseError, zlib.error, EOFError, LookupError, ValueError, RuntimeError)

_Place = tuple[int, int]


@dataclass(frozen=True)
class _Look:
    """What calamine does not tell of a cell."""

    error: str = ""
    format: str = ""


def is_workbook(data: bytes) -> bool:
    return data.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0"))


def read_workbook(data: bytes) -> dict[str, list[list[str]]]:
    """The visible sheets by name, each from its cell A1."""
    if not data.startswith(b"PK"):
        raise _refuse("has a password, or is in Excel's old format: save it as .xlsx without a password")
    try:
        with ZipFile(io.BytesIO(data)) as archive:
            if sum(part.file_size for part in archive.infolist()) > _MAX_UNPACKED:
                raise _refuse(f"unpacks to more than {_MAX_UNPACKED:,} bytes: copy the rows to a new one")
            is_ods = "content.xml" in archive.namelist()
            looks = dict(_ods_looks(archive) if is_ods else _xlsx_looks(archive))
        with CalamineWorkbook.from_filelike(io.BytesIO(data)) as book:
            return {
                sheet.name: _grid(book.get_sheet_by_name(sheet.name), looks[sheet.name], is_ods)
                for sheet in book.sheets_metadata
                if sheet.typ == SheetTypeEnum.WorkSheet and sheet.visible == SheetVisibleEnum.Visible
            }
    except (*_DAMAGE, OverflowError):
        raise _refuse("is damaged, or is neither .xlsx nor .ods: save it again in one of these") from None


def _refuse(problem: str) -> TabhandError:
    return TabhandError("bad_request", f"The workbook {problem}.")


def _check_extent(name: str, rows: int, columns: int) -> None:
    if rows * columns > _MAX_CELLS:
        reach = f"reaches to row {rows:,} and column {columns:,} of the sheet {quoted(name)}"
        raise _refuse(f"{reach}: delete what lies outside the table")


def _grid(sheet: CalamineSheet, looks: Mapping[_Place, _Look], is_ods: bool) -> list[list[str]]:
    values = sheet.to_python(skip_empty_area=False)
    texts = {
        (row, column): _text(value, looks.get((row, column), _Look()).format)
        for row, cells in enumerate(values)
        for column, value in enumerate(cells)
        if value != ""
    } | {place: look.error for place, look in looks.items() if look.error}
    height, width = (max((place[axis] + 1 for place in texts), default=0) for axis in (0, 1))
    # A cell that is merged down a column speaks for each of its rows. calamine knows those only in .xlsx.
    for (top, left), (bottom, _) in () if is_ods else sheet.merged_cell_ranges or ():
        for row in range(top + 1, min(bottom + 1, height)):
            texts[row, left] = texts.get((top, left), "")
    return [[texts.get((row, column), "") for column in range(width)] for row in range(height)]


def _text(value: float | str | date | time | timedelta, number_format: str) -> str:
    match value:
        case bool():
            return "TRUE" if value else "FALSE"
        case int() | float():
            return _figure(value, number_format)
        case datetime():
            at = value + timedelta(seconds=0.5)
            return f"{at.date()} {_text(at.time().replace(microsecond=0), '')}".removesuffix(" 00:00")
        case time():
            return _clock(value.hour * 3600 + value.minute * 60 + value.second + value.microsecond / 1e6)
        case timedelta():
            return _clock(value.total_seconds())
        case str():
            return re.sub(r"\r\n?", "\n", value)
    return str(value)


def _clock(seconds: float) -> str:
    minutes, rest = divmod(round(abs(seconds)), 60)
    return f"{'-' * (seconds < 0)}{minutes // 60:02}:{minutes % 60:02}" + f":{rest:02}" * bool(rest)


def _figure(value: float, number_format: str) -> str:
    """With the zeros and the percent sign of its format. It is never rounded to the format's places."""
    # Spreadsheets keep 15 digits, and what lies beyond is the noise of binary fractions.
    number = Decimal(int(value) if value == int(value) else f"{value:.15g}")
    shown = re.sub(r"\[[^]]*]|[_*].", "", number_format).partition(";")[0]
    pattern = re.sub(r'"[^"]*"|\\.', "", shown)
    # A postcode or a telephone number: 00000-0000, "ID-"000.
    if re.fullmatch(r"[0 ()/-]*00[0 ()/-]*", pattern) and number == int(number) >= 0:
        digits = list(str(int(number)).zfill(slots := pattern.count("0")))
        digits[: len(digits) - slots + 1] = ["".join(digits[: len(digits) - slots + 1])]
        return re.sub(
            r'"([^"]*)"|\\(.)|0', lambda m: digits.pop(0) if m[0] == "0" else m[1] or m[2] or "", shown
        )
    is_percent = "%" in pattern
    whole, _, fraction = f"{(number.scaleb(2) if is_percent else number):f}".partition(".")
    places = re.search(r"\.(0+)(?![0#]*E)", pattern)
    fraction = fraction.rstrip("0").ljust(len(places[1]) if places else 0, "0")
    return Figure(f"{whole}{'.' * bool(fraction)}{fraction}{'%' * is_percent}")


def _attribute(element: Element, name: str, default: str = "") -> str:
    """Whatever its namespace, which differs between the strict and the usual form of .xlsx."""
    return next((text for key, text in element.items() if key.rpartition("}")[2] == name), default)


def _xlsx_looks(archive: ZipFile) -> Iterator[tuple[str, dict[_Place, _Look]]]:
    def part(path: str) -> Element:
        return fromstring(archive.read(posixpath.normpath(posixpath.join("/xl", path))[1:]))

    links = list(part("_rels/workbook.xml.rels"))
    formats = []
    for styles in (part(link.attrib["Target"]) for link in links if link.attrib["Type"].endswith("/styles")):
        own = {f.get("numFmtId"): f.get("formatCode", "") for f in styles.iterfind("{*}numFmts/*")}
        ids = (style.get("numFmtId", "0") for style in styles.iterfind("{*}cellXfs/*"))
        formats = [own.get(number, _BUILT_IN_FORMATS.get(number, "")) for number in ids]
    paths = {link.get("Id"): link.attrib["Target"] for link in links}
    for sheet in part("workbook.xml").iterfind("{*}sheets/*"):
        name, looks = sheet.attrib["name"], {}
        height = width = 0
        for (row, column), cell in _xlsx_cells(part(paths[_attribute(sheet, "id")])):
            height, width = max(height, row + 1), max(width, column + 1)
            value, style = cell.findtext("{*}v"), int(cell.get("s", 0))
            if cell.get("t") == "e":
                looks[row, column] = _Look(error=value or "#N/A")
            elif cell.find("{*}f") is not None and not value and cell.get("t") != "str":
                looks[row, column] = _Look(error=UNCALCULATED)
            elif style < len(formats):
                looks[row, column] = _Look(format=formats[style])
        _check_extent(name, height, width)
        yield name, looks


def _xlsx_cells(sheet: Element) -> Iterator[tuple[_Place, Element]]:
    """Those that hold something. A row or a cell without an address follows the one before."""
    row = -1
    for line in sheet.iterfind("{*}sheetData/*"):
        row, column = int(line.get("r", row + 2)) - 1, -1
        for cell in line:
            if address := re.fullmatch(r"([A-Z]+)(\d+)", cell.get("r", "").upper()):
                column = sum(26**at * (ord(letter) - 64) for at, letter in enumerate(address[1][::-1])) - 1
                row = int(address[2]) - 1
            else:
                column += 1
            if len(cell):
                yield (row, column), cell


def _ods_looks(archive: ZipFile) -> Iterator[tuple[str, dict[_Place, _Look]]]:
    for table in fromstring(archive.read("content.xml")).iterfind("{*}body/{*}spreadsheet/{*}table"):
        name = _attribute(table, "name")
        looks: dict[_Place, _Look] = {}
        row = width = 0
        for line in table.iterfind(".//{*}table-row"):
            column, below = 0, row + int(_attribute(line, "number-rows-repeated", "1"))
            for cell in line:
                right = column + int(_attribute(cell, "number-columns-repeated", "1"))
                if len(cell) or _attribute(cell, "value-type") or _attribute(cell, "formula"):
                    _check_extent(name, below, width := max(width, right))
                    look = _ods_look(cell)
                    looks |= {(r, c): look for r in range(row, below) for c in range(column, right)}
                column = right
            row = below
        yield name, looks


def _ods_look(cell: Element) -> _Look:
    """An .ods cell holds its text as shown, from which its format is plain."""
    shown = "".join(text for line in cell.iterfind("{*}p") for text in line.itertext()).strip()
    kinds = {text for key, text in cell.items() if key.endswith("}value-type")}
    if "error" in kinds or (_attribute(cell, "formula") and re.fullmatch(r"#\S+|Err:\d+", shown)):
        return _Look(error=shown or "#N/A")
    if _attribute(cell, "formula") and not kinds and not len(cell):
        return _Look(error=UNCALCULATED)
    if re.fullmatch(r"0\d[\d -]*", shown):
        return _Look(format=re.sub(r"\d", "0", shown))
    # Three digits after a mark may be a group of thousands.
    places = re.search(r"[.,](\d\d?|\d{4,})\D*$", shown)
    return _Look(format=(f"0.{'0' * len(places[1])}" if places else "0") + "%" * ("percentage" in kinds))
