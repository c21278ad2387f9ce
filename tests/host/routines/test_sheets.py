"""CSV files, and the record of which rows are done."""

import csv
import io

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from tabhand.protocol.base import TabhandError
from tabhand.routines.actions import typed_value
from tabhand.routines.batch import prepare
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
        ("Last name,Code\nLee,1\n2 rows exported", "line 3"),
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


DUE = Routine(
    parameters={"Due": "2027-01-01"},
    steps=(Step(verb="type", target=Target(name="Due"), value="{Due}", kind="date"),),
)


def test_a_date_that_reads_two_ways_stops_the_file_before_any_row_runs():
    with pytest.raises(TabhandError, match=r"line 3: .* day or the month first"):
        prepare(DUE, b"due\n31.01.2027\n01/02/2027", {}, Journal(None))


@pytest.mark.parametrize(
    ("kind", "field", "written", "typed"),
    [
        ("date", "", "46460", "2027-03-14"),
        ("date", "", "14.03.2027 00:00", "2027-03-14"),
        ("time", "", "2:30:00 PM", "14:30"),
        ("text", "number", "1\xa0234,50", "1234.50"),
        ("text", "number", "1.234,5", "1234.5"),
        ("text", "number", "0,125", "0.125"),
        ("text", "", "1.234,5", "1.234,5"),
        ("text", "", "two\nlines", "two lines"),
        ("text", "textarea", "two\nlines", "two\nlines"),
    ],
)
def test_a_cell_is_typed_as_its_field_takes_it(kind, field, written, typed):
    step = Step(verb="type", target=Target(role="textbox", kind=field), value=written, kind=kind)
    assert typed_value(step) == typed


def test_rows_are_known_by_their_values_through_a_torn_write(tmp_path):
    def states(data, redo=()):
        return [item.result.state for item in prepare(DUE, data, {}, Journal(path), redo).items]

    journal = Journal(path := tmp_path / "rows.log")
    first, second, third = prepare(DUE, b"due\n2027-01-01\n2027-01-02\n2027-01-03", {}, journal).items
    journal.note(first.digest, "done")
    journal.note(second.digest, "unknown")
    journal.note(second.digest, "done")
    path.write_text(path.read_text()[:-2])
    Journal(path).note(third.digest, "failed")
    resorted = b"DUE;note\n2027-01-03;\n2027-01-02;\n2027-01-01;\n2027-01-01;"
    assert states(resorted) == ["pending", "unknown", "done", "pending"]
    assert states(resorted, [3]) == ["pending", "pending", "done", "pending"]

    path.write_text("lost")
    with pytest.raises(TabhandError, match="could be done twice"):
        Journal(path)
