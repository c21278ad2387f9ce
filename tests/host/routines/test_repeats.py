"""Which rows of a file were run before: in this file, respelled or not, or in another."""

import csv
import hashlib
import io
import random
import shutil
from datetime import date, timedelta
from pathlib import Path

import pytest
from tabhand.protocol.base import TabhandError
from tabhand.routines.batch import Request, prepare
from tabhand.routines.journal import Journal
from tabhand.routines.parsing import parse
from tabhand.routines.store import Store

STORED = Path(__file__).parents[3] / "fixtures/stored/0.1.0"
STOCK = parse((STORED / "home/routines/Add stock.yaml").read_bytes(), "")
NOTES = parse(b"version: 1\nparameters: {A: a, B: b}\nsteps: [{type: A, value: '{A} {B}'}]", "")


@pytest.fixture
def path(tmp_path):
    return tmp_path / "rows.log"


def states(path, text, routine=NOTES, **options):
    items = prepare(routine, Request(text.encode(), **options), Journal(path)).items
    return " ".join("ask" if item.is_doubtful else item.result.state for item in items)


def run(path, text, *endings, routine=NOTES, is_repeat=True, **options):
    """Runs the rows that are due. They end as given, and otherwise as done."""
    batch = prepare(routine, Request(text.encode(), **options), journal := Journal(path))
    for item in batch.items:
        if item.is_doubtful:
            item.settle(is_repeat)
    journal.enrol(batch.entries)
    for item, state in zip(batch.to_do, [*endings, *["done"] * len(batch.items)], strict=False):
        journal.note(item.digest, state)


def sheet(*names):
    return "\n".join(["A", *names])


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("10.50", "10.5"),
        ("1,200.00", "1200"),
        ("1200.5", "1.200,50"),
        ("1.250", "1,25"),
        ("007", "7"),
        ("+4930555012", "4930555012"),
        ("12.50%", "0.125"),
        ("true", "WAHR"),
        ("2027-04-03", "4/3/2027"),
        ("2027-04-03", "03/04/2027"),
        ("3 April 2027", "03-Apr-27"),
        ("2027-04-03 09:30", "03.04.2027 09:30:00"),
        ("14:30", "2:30:00 PM"),
        ("Zoe\u0308", "Zoë"),
    ],
)
def test_a_respelled_row_is_the_same_row(path, before, after):
    run(path, f"A;B\nAnn;{before}")
    assert states(path, f"B;;A\n{after};;Bo\n{after};;Ann") == "pending done"


@pytest.mark.parametrize(
    ("one", "other"), [("10.50", "105"), ("5", "-5"), ("$5", "€5"), ("3 May", "3 May 2027")]
)
def test_other_values_are_other_rows(path, one, other):
    run(path, f"A;B\nAnn;{one}")
    assert states(path, f"A;B\nAnn;{other}\nAnn;{one}") == "pending done"


def test_rows_that_only_look_alike_each_run_once(path):
    run(path, sheet("7", "007", "7", "03/04/2027"))
    assert (
        states(path, sheet("04/03/2027", "03/04/2027", "7", "7", "7", "7"))
        == "pending done done done done pending"
    )


def test_a_column_that_is_added_repeats_nothing(path):
    run(path, "A\nAnn\nBo", answers={"B": "Sales"})
    assert states(path, "A,B\nAnn,\nBo,\nCy,") == "done done pending"
    assert states(path, "A\nAnn\nBo", given={"B": "Sales"}) == "done done"
    assert states(path, "A,B\nAnn,Ops\nBo,Ops\nCy,Ops") == "ask ask pending"


@pytest.mark.parametrize("is_repeat", [True, False])
def test_a_row_of_another_file_is_asked_about_once(path, is_repeat):
    run(path, first := sheet("Ann", "Bo"))
    second = sheet("Cy", "Ann")
    assert states(path, second) == "pending ask"
    run(path, second, "pending", "pending", is_repeat=is_repeat)
    assert states(path, second) == ("pending done" if is_repeat else "pending pending")
    assert states(path, first) == "done done"


def test_a_file_that_was_cut_off_is_not_taken_for_the_next_weeks(path):
    run(path, sheet("Ann", "Bo", "Cy"), "done", "pending", "pending")
    assert states(path, sheet("Cy", "Bo", "Ann")) == "pending pending done"
    assert states(path, sheet("Ann", "Di", "Ed")) == "ask pending pending"


def test_a_refused_row_is_mended_or_retried_alone_and_then_not_again(path):
    run(path, whole := sheet("Ann", "Bo", "Cy", "Di"), "done", "failed", "failed", "failed")
    assert states(path, sheet("Ann", "Bob", "Cyd", "Dia")) == "done pending pending pending"
    run(path, whole, only=[4])
    run(path, sheet("Bo"))
    assert states(path, whole) == "done done done pending"


def test_a_journal_of_version_1_knows_a_file_that_was_saved_again(path):
    shutil.copy(STORED / "home/routines/progress/Add stock.log", path)
    saved_again = """Listed;Product;Code;Price;Arrives;
        WAHR;Jug;60;2;01.06.2027;
        WAHR;Mug;31;4;15.04.2027;
        WAHR;Mug;31;4;15.04.2027;
        WAHR;Tray;44;8,9;20.05.2027;
        FALSCH;Teapot;12;1200;15.04.2027;
        WAHR;Kettle;7;10,5;31.03.2027;"""
    wider = STOCK.model_copy(update={"parameters": STOCK.parameters | {"Note": ""}})
    with_note = saved_again.replace("Arrives;", "Arrives;Note")
    assert states(path, with_note, wider) == "pending done unknown pending unverified done"
    assert states(path, "\n".join(saved_again.splitlines()[:3]), STOCK) == "pending ask"
    run(path, saved_again, routine=STOCK)
    assert path.read_text().startswith("tabhand rows 2\n")
    found = states(path, (STORED / "stock.csv").read_text(), STOCK).split()
    assert (found[:2], found[5]) == (["ask", "ask"], "pending")  # It lacks the jug, and so is another file.


def test_another_routine_under_the_same_name_does_not_take_the_rows_for_done():
    store, rows = Store(), sheet("Ann", "Bo", "Cy")
    store.save("rows", NOTES)
    (path := store.progress_path("rows")).parent.mkdir()
    run(path, rows, "done", "done", "failed")
    store.save("rows", NOTES)
    assert states(path, rows) == "done done pending"
    store.save("rows", NOTES.model_copy(update={"steps": NOTES.steps * 2}))
    assert states(path, rows) == "ask ask pending"
    run(path, rows, is_repeat=False)
    assert states(path, rows) == "done done done"


def test_a_torn_write_costs_nothing_and_damage_is_refused(path):
    run(path, text := sheet("Ann", "Bo"), "done", "unknown")
    path.write_text(f"{path.read_text()}\n{next(reversed(Journal(path).entries))} do")
    assert states(path, text) == "done unknown"
    assert states(path, text, redo=[3]) == "done pending"
    assert "Ann" not in path.read_text()
    path.write_text("lost")
    with pytest.raises(TabhandError, match="could be done twice"):
        Journal(path)


@pytest.mark.parametrize("seed", range(20))
def test_however_a_growing_file_is_saved_each_row_runs_once(path, seed):
    chance, rows = random.Random(seed), []
    for _ in range(4):
        new = [
            (
                chance.choice("AB"),
                chance.randrange(3),
                chance.choice([0.5, 1200, 1.25]),
                chance.randrange(60),
                chance.random() < 0.5,
            )
            for _ in range(3)
        ]
        chance.shuffle(rows := rows + new)
        delimiter, mark = chance.choice([",.", ";,"])
        price, width = chance.choice([".2f", "g", ",.2f"]), chance.choice([1, 3])
        dates, case = (
            chance.choice(["%Y-%m-%d", "%d.%m.%Y", "%d-%b-%y"]),
            chance.choice([str.lower, str.upper]),
        )
        marks = str.maketrans(".,", ",." if mark == "," else ".,")
        writer = csv.writer(out := io.StringIO(), delimiter=delimiter)
        writer.writerow(STOCK.parameters)
        for name, code, amount, days, listed in rows:
            day = date(2027, 1, 1) + timedelta(days)
            writer.writerow(
                [
                    name,
                    f"{code:0{width}}",
                    f"{amount:{price}}".translate(marks),
                    f"{day:{dates}}",
                    case(str(listed)),
                ]
            )
        assert (
            sorted(states(path, out.getvalue(), STOCK).split())
            == ["done"] * (len(rows) - 3) + ["pending"] * 3
        )
        run(path, out.getvalue(), routine=STOCK)


def test_a_date_that_version_1_had_in_a_rare_spelling_is_asked_about(path):
    digest = hashlib.sha256(b'1 [["a", "Ann"], ["b", "03-Apr-27"]]').hexdigest()[:24]
    path.write_text(f"tabhand rows 1\n{digest} done\n")
    assert states(path, "A,B\nAnn,03-Apr-27") == "done"
    assert states(path, "A,B\nAnn,2027-04-03\nBo,soon") == "ask pending"
