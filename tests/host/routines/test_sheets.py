"""CSV files: their forms, their cells, and the lines that are no records."""

import csv
import io
import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from tabhand.protocol.base import TabhandError
from tabhand.routines.actions import typed_value
from tabhand.routines.batch import Request, prepare, summary
from tabhand.routines.journal import Journal
from tabhand.routines.model import Routine, Step, Target
from tabhand.routines.sheets import read_sheet

SEEDED = settings(max_examples=200, derandomize=True, deadline=None, database=None)
FIELDS = ["Last name", "Code"]
WANTED = [{"Last name": "Müller, Jo", "Code": "010"}, {"Last name": "O’Neil", "Code": ""}]


def values(data, fields=FIELDS):
    return [row.values for row in read_sheet(data, fields).rows]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "cp1252"])
@pytest.mark.parametrize(
    "text",
    [
        'Last name,Code\n"Müller, Jo",010\nO’Neil,',
        "LAST_NAME;code\r\nMüller, Jo;010\r\n;\r\n\r\nO’Neil;\r\n",
        'Code\tLast Name *\tNote\r="010"\tMüller, Jo\tx\r\tO’Neil\r',
        "sep=|\nStaff, 2027\n\nLast name|Code\n Müller, Jo | 010\n# checked\nLast name|Code\nO’Neil|\n",
        "```csv\nLast name;Code\n;(EUR)\nMüller, Jo;010\nO’Neil;\nTotal;10\n```\n",
        'Code,,\n,Last name,Code\n, "Müller, Jo" ,\'010\n,O’Neil,\n',
    ],
)
def test_files_as_people_save_them(text, encoding):
    assert values(text.encode(encoding)) == WANTED


def test_one_column_keeps_its_commas():
    assert values(b"Last name\nPark, Jo\nLee") == [{"Last name": "Park, Jo"}, {"Last name": "Lee"}]


@pytest.mark.parametrize(
    ("names", "encoding"),
    [("Иванова Петров Смирнова Кузнецов", "cp1251"), ("山田さくら 鈴木たろう 佐藤はなこ 高橋けん", "cp932")],
)
def test_other_code_pages_are_guessed_and_said_to_be(names, encoding):
    sheet = read_sheet("\n".join(["Last name", *names.split()]).encode(encoding), FIELDS)
    assert [row.values["Last name"] for row in sheet.rows] == names.split()
    assert encoding in sheet.notices[0]


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ('Last name,Code\nLee,1\n"Park,2\nDiaz,3', "line 3: a quotation mark"),
        ("Last name,Code\nPark, Jo,2", "line 2: it has 3 cells"),
        ("Last name,Code\nLee,1\nPark", "line 3"),
        ("Last nmae,Code\nLee,1", "nearly “Last name”"),
        ("Code,code\n1,2", "two columns"),
        ("Lee,1\nPark,2", "no column is named after a field"),
        ("Last name,Code\n,\n", "no rows"),
        ("", "empty"),
        ("PK\x03\x04", "workbook"),
    ],
)
def test_what_could_be_misread_is_refused(text, words):
    with pytest.raises(TabhandError, match=words):
        values(text.encode())


CELLS = st.text('ab1 ,;\t|"\né', min_size=1).map(lambda text: f"x{text}x")


@SEEDED
@given(st.lists(st.tuples(CELLS, CELLS), min_size=1, max_size=4), st.sampled_from(",;\t|"))
def test_what_a_csv_writer_wrote_is_read_back(rows, delimiter):
    csv.writer(out := io.StringIO(), delimiter=delimiter).writerows([FIELDS, *rows])
    assert values(out.getvalue().encode()) == [dict(zip(FIELDS, row, strict=True)) for row in rows]


@SEEDED
@given(st.binary(max_size=40))
def test_any_bytes_are_read_or_refused(noise):
    try:
        assert values(b"Last name,Code\n" + noise)
    except TabhandError as error:
        assert error.message.startswith("The CSV file")


def field(name, kind="text", input_type=""):
    target = Target(name=name, role="textbox", kind=input_type)
    return Step(verb="type", target=target, value=f"{{{name}}}", kind=kind)


def column(cells, kind="text", input_type="", delimiter=";"):
    """What would be typed, for a file with this column."""
    routine = Routine(parameters={"Name": "", "It": ""}, steps=(field("It", kind, input_type),))
    rows = [["Name", "It"], *([f"Guest {chr(65 + at)}", cell] for at, cell in enumerate(cells.split("|")))]
    csv.writer(out := io.StringIO(), delimiter=delimiter).writerows(rows)
    items = prepare(routine, Request(out.getvalue().encode()), Journal(None)).items
    return "|".join(typed_value(routine.steps[0].bound(item.values)) for item in items)


@pytest.mark.parametrize(
    ("cells", "delimiter", "typed"),
    [
        ("1.200|2.500,25", ";", "1200|2500.25"),
        ("1,200|2,500.25", ",", "1200|2500.25"),
        ("1,200|0,125|3", ";", "1.200|0.125|3"),
        ("1.250|2.375", ",", "1.250|2.375"),
        ("1\xa0234,50|(12,00)|5,00 €|12,5%|1,5E-3", ";", "1234.50|-12.00|5.00|12.5|1.5E-3"),
    ],
)
def test_numbers_are_read_by_their_column(cells, delimiter, typed):
    assert column(cells, input_type="number", delimiter=delimiter) == typed


@pytest.mark.parametrize(
    ("cells", "kind", "typed"),
    [
        ("46460|14.03.2027 00:00|14-Mar-27|20270314|March 14, 2027", "date", "|".join(["2027-03-14"] * 5)),
        ("01/02/2027|25/12/2027", "date", "2027-02-01|2027-12-25"),
        ("1/2/27|12/25/2027 12:00:00 AM", "date", "2027-01-02|2027-12-25"),
        ("2:30:00 PM|14:30|0,604166667", "time", "14:30|14:30|14:30"),
        ("1.234,5|two\nlines|007", "text", "1.234,5|two lines|007"),
        ("Zoe\u0308\xa0Lee", "text", "Zoë Lee"),
    ],
)
def test_other_cells_are_typed_as_their_field_takes_them(cells, kind, typed):
    assert column(cells, kind) == typed


@pytest.mark.parametrize(
    ("cells", "options", "words"),
    [
        ("800|1.200", {"input_type": "number"}, "line 3: .*“1.200”.* write 1200 or 1.2"),
        ("800|1.200", {"input_type": "number", "delimiter": ","}, "line 3: .* write 1200 or 1.2"),
        ("7|1,234", {"input_type": "number", "delimiter": ","}, "line 3: .* write 1234 or 1.2340"),
        ("1,5|2.5|1.200", {"input_type": "number"}, "line 4: .* write 1200 or 1.2"),
        ("3|many", {"input_type": "number"}, "line 3: “many” is not a number"),
        ("31.01.2027|01/02/2027", {"kind": "date"}, "line 3: .* write 2027-01-02 or 2027-02-01"),
        ("31/02/2027", {"kind": "date"}, "line 2: .* is not a date"),
    ],
)
def test_a_cell_in_doubt_stops_the_file_and_names_its_line_and_the_fix(cells, options, words):
    with pytest.raises(TabhandError, match=words):
        column(cells, **options)


@pytest.mark.parametrize(
    "text",
    [
        "Ann Lee,Sales,10|-Total (1 person),,10",
        "Ann,Sales,10|Bo,Sales,25|-Subtotal,,35|Cy,Ops,7|-Subtotal,,7|-Grand total,,42",
        "Ann,Sales,10|Bo,Sales,25|-,Sales Total,35|Cy,Ops,7|-,Ops Total,7",
        "-Sales,,|Ann,A,10|-Zwischensumme,,10|-Ops,,|Cy,B,7|Di,B,9|-Zwischensumme,,16",
        "Ann,Sales,10|Bo,Ops,25|-,,35",
        "Ann,Sales,10|Bo,Ops,25|-Total,2 teams,35|-Average,,17.5",
        "Ann,Sales,10|Bo,Ops,25|-Total 2026,,35|-Accounts department,,",
        "Ann,Sales,10|-Page 1 of 2,,|Bo,Ops,25|-2 rows exported|-Generated on 2027-03-01 by Pat,,",
        "Ann,Sales,10|Bo,Ops,25|-Prepared by:,Pat,|-All amounts are before tax and fees,,",
        "Colgate Total,Care,10|Total,Fuel,30|Total Recall,Film,40|Sum Yung,Food,5|Count Basie,Jazz,9",
        "Ann,Sales,10|Bo,Ops,20|Cy,,30|Di,,",
    ],
)
def test_totals_and_footers_are_left_out_and_named(text):
    """A line that starts with a dash is no record."""
    lines = dict(enumerate(text.split("|"), 2))
    data = "\n".join(["Name,Team,Hours", *(line.removeprefix("-") for line in lines.values())]).encode()
    sheet = read_sheet(data, fields := ["Name", "Team", "Hours"])
    left_out = [number for number, line in lines.items() if line.startswith("-")]
    assert [row.line for row in sheet.rows] == [number for number in lines if number not in left_out]
    assert sorted(map(int, re.findall(r"\d+", " ".join(sheet.notices)))) == left_out
    assert [
        row.line for row in read_sheet(data, fields, keep=left_out[:1]).rows if row.line in left_out
    ] == left_out[:1]


@pytest.mark.parametrize("cell", ["#N/A", "#DIV/0!", "#NV", "#¿NOMBRE?", "Err:502", "4.00638E+12", "#####"])
def test_a_row_with_an_error_cell_is_named_and_never_run(cell):
    routine = Routine(parameters={"Name": "", "It": ""}, steps=(field("It", input_type="number"),))
    data = f"Name,It,Unused\n#1 fan,5,#REF!\nBo,{cell},x".encode()
    batch = prepare(routine, Request(data, redo="all"), Journal(None))
    assert [item.result.line for item in batch.to_do] == [2]
    status, reason = summary(batch.items, None)
    assert status == "blocked"
    assert "Line 3" in reason
    assert cell in reason
