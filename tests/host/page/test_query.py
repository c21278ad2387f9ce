"""The query against SQLite on generated tables, and what it asks rather than guesses."""

import random
import sqlite3
import sys
from datetime import date, timedelta
from decimal import Decimal

import pytest
from babel.dates import format_date
from babel.numbers import format_currency
from support.sheets import sheet_of
from tabhand.intent.records import (
    All,
    And,
    Compare,
    During,
    Except,
    First,
    Not,
    Nth,
    One,
    Or,
    Order,
    Period,
    Records,
    State,
    Text,
)
from tabhand.page.aggregation import aggregate, group_by
from tabhand.page.query import select
from tabhand.page.table import Table
from tabhand.page.totals import without_totals
from tabhand.protocol.answers import Cell, RowDetail, Sheet

PARTIES = ["Acme", "Acme Labs", "Acme (UK)", "Adam", "Adams", "Total", "北京", "O'Neil"]
STATES = ["Paid", "Unpaid", "Partially paid", "Not paid"]
START = date(2025, 1, 13)


def generated(rng, size):
    """A table as a site in some locale shows it, and the same records in SQLite."""
    locale = rng.choice(["en_US", "en_GB", "de", "fr", "de_CH", "hi", "pl", "ja"])
    form = rng.choice(["short", "medium"])
    records = [
        (
            at,
            PARTIES[at] if at < len(PARTIES) else rng.choice(PARTIES),
            STATES[at] if at < len(STATES) else rng.choice(STATES),
            None if at and rng.random() < 0.1 else rng.choice([50_000, rng.randint(-9_999, 99_999_999)]),
            None if at and rng.random() < 0.1 else START + timedelta(at and rng.randint(0, 500)),
            rng.random() < 0.5,
        )
        for at in range(size)
    ]
    rows = [
        [
            f"R-{at}",
            party,
            state,
            "—" if cents is None else format_currency(Decimal(cents) / 100, "EUR", locale=locale),
            format_date(day, form, locale) if day else "",
            "Yes" if flag else "No",
        ]
        for at, party, state, cents, day, flag in records
    ]
    database = sqlite3.connect(":memory:")
    database.execute("create table t (id, party, state, cents, day, flag)")
    database.executemany(
        "insert into t values (?,?,?,?,?,?)", [(*r[:4], r[4] and str(r[4]), r[5]) for r in records]
    )
    sheet = Sheet(columns=["Ref", "Party", "State", "Amount", "Day", "Sent"], rows=rows, nodes=[""] * size)
    language = locale.replace("_", "-")
    return Table(without_totals(sheet, language), language), database


def condition(rng, depth):
    """A predicate, its SQL and that SQL's parameters."""
    match rng.randrange(8 if depth else 5):
        case 0:
            name = rng.choice(PARTIES)
            return Text(name, rng.choice(["", "Party"])), "party = ?", [name]
        case 1:
            state = rng.choice(STATES)
            return rng.choice([Text(state), State("state", state)]), "state = ?", [state]
        case 2:
            op, cents = (
                rng.choice(["<", "<=", "=", ">=", ">"]),
                rng.choice([0, 50_000, rng.randint(0, 10**8)]),
            )
            test = Compare(rng.choice(["", "amount"]), op, Decimal(cents) / 100, rng.choice(["", "EUR"]))
            return test, f"coalesce(cents {op} ?, 0)", [cents]
        case 3:
            first, last = sorted(START + timedelta(rng.randint(0, 500)) for _ in "ab")
            return During(Period(first, last)), "coalesce(day between ? and ?, 0)", [str(first), str(last)]
        case 4:
            flag = rng.random() < 0.5
            return State("Sent", flag), "flag = ?", [flag]
        case 5:
            test, sql, values = condition(rng, depth - 1)
            return Not(test), f"not ({sql})", values
    kind, joint = rng.choice([(And, " and "), (Or, " or ")])
    tests, sqls, values = zip(*(condition(rng, depth - 1) for _ in range(rng.randint(2, 3))), strict=True)
    return kind(tests), f"({joint.join(sqls)})", [value for own in values for value in own]


@pytest.mark.parametrize("seed", range(40))
def test_it_agrees_with_sqlite(seed):
    rng = random.Random(seed)
    table, database = generated(rng, rng.randint(8, 60))
    party, amount = table.column("party"), table.column("amount")
    for _ in range(15):
        where, sql, values = condition(rng, 3)

        def ask(what, rest="", sql=sql, values=values):
            return database.execute(f"select {what} from t where ({sql}) {rest}", values).fetchall()

        found = select(Records(where=where), table)
        assert (found.rows, found.doubts, found.unread) == (tuple(at for (at,) in ask("id")), (), ()), where
        assert aggregate("distinct", found.rows, party).values[0].value == ask("count(distinct party)")[0][0]
        for operation, function in {"sum": "sum", "mean": "avg", "least": "min", "most": "max"}.items():
            cents = [float(value.value * 100) for value in aggregate(operation, found.rows, amount).values]
            assert cents == [
                pytest.approx(n, abs=1e-4) for n in ask(f"{function}(cents)")[0] if n is not None
            ]
        groups = {
            name: (len(rows), sum(value.value * 100 for value in aggregate("sum", rows, amount).values))
            for name, rows in group_by(party, found.rows).items()
        }
        assert groups == {
            name: (n, total) for name, n, total in ask("party, count(*), total(cents)", "group by party")
        }

        (field, column), descending = rng.choice([("Amount", "cents"), ("Day", "day")]), rng.random() < 0.5
        count = rng.randint(1, 5)
        top = select(Records(where=where, order=Order(field, descending), take=First(count)), table)
        order = f"and {column} is not null order by {column} {'desc' * descending}, id limit {count}"
        assert top.rows == tuple(at for (at,) in ask("id", order))


def calls_for(size):
    """Function calls, which unlike seconds don't depend on the machine's load."""
    sheet = generated(random.Random(1), size)[0].sheet
    calls = 0

    def count(*_):
        nonlocal calls
        calls += 1

    where = And(
        (Text("Acme"), Compare("", ">", Decimal(5)), Not(During(Period(last=START))), Not(Text("R-7")))
    )
    sys.setprofile(count)
    try:
        table = Table(without_totals(sheet, "de"), "de")
        rows = select(Records(where=where, order=Order("Day")), table).rows
        for own in group_by(table.column("State"), rows).values():
            assert aggregate("sum", own, table.column("Amount")).values
    finally:
        sys.setprofile(None)
    return calls


def test_ten_times_the_rows_take_no_more_than_ten_times_the_work():
    calls_for(50)
    assert calls_for(3_000) <= 11 * calls_for(300)


PEOPLE = Table(
    sheet_of(
        "Ticket|Customer|Cost",
        "Printer jam|Acme Labs|$5",
        "Printer on fire|Acme Holdings|$9",
        "Password|Globex Inc|$9",
        "Lunch|Globex Inc|$1",
    )
)


@pytest.mark.parametrize(
    ("records", "kind", "options"),
    [
        (Records(where=Text("Acme")), "ambiguous", ("Acme Labs", "Acme Holdings")),
        (Records(where=Not(Text("Glebex Inc"))), "unmatched", ("Globex Inc",)),
        (Records(where=Except(Records(where=Text("Hooli")), "Hooli")), "exception", ()),
        (Records(where=Except(Records(where=Compare("", ">", Decimal(10))), "over 10")), "exception", ()),
        (Records(where=Compare("Weight", ">", Decimal(1))), "column", ("Ticket", "Customer", "Cost")),
        (Records(where=Compare("", ">", Decimal(1), "EUR")), "units", ("USD",)),
        (
            Records(where=Text("Globex Inc"), take=One()),
            "several",
            ("Password Globex Inc $9", "Lunch Globex Inc $1"),
        ),
    ],
)
def test_a_doubt_selects_nothing_and_says_what_to_ask(records, kind, options):
    found = select(records, PEOPLE)
    assert (found.rows, [(doubt.kind, doubt.options) for doubt in found.doubts]) == ((), [(kind, options)])


def test_the_only_name_that_fits_is_taken_and_reported():
    found = select(Records(where=Text("globex")), PEOPLE)
    assert (found.rows, found.readings) == ((2, 3), (("globex", "Globex Inc"),))
    assert select(Records(where=Text("printer")), PEOPLE).rows == (0, 1)


def test_positions_and_a_tie_at_the_cut():
    takes = [Nth(2), Nth(-1), Nth(9), First(-2), All()]
    assert [select(Records(take=take), PEOPLE).rows for take in takes] == [
        (1,),
        (3,),
        (),
        (2, 3),
        (0, 1, 2, 3),
    ]
    dearest = select(Records(order=Order("Cost", descending=True), take=First(1)), PEOPLE)
    assert (dearest.rows, [cell.row for cell in dearest.unread]) == ((1,), [2])


def test_markup_gives_dates_states_and_text_that_was_cut_short():
    cells = [
        {0: Cell(state="Open", title="Printer jams daily"), 1: Cell(datetime="2025-03-30T12:00:00")},
        {0: Cell(state="Closed"), 1: Cell(title="2025-04-02 09:00")},
    ]
    rows = [["Printer ja…", "last year"], ["Lunch", "last year"]]
    table = Table(Sheet(columns=["Title", "Age"], rows=rows, details=[RowDetail(cells=own) for own in cells]))
    tests = [Text("closed"), Text("daily"), During(Period(date(2025, 4, 1), date(2025, 4, 30)))]
    assert [select(Records(where=test), table).rows for test in tests] == [(1,), (0,), (1,)]


def test_a_folder_that_adds_up_its_files_counts_once():
    rows = [["docs", "7 kB"], ["a.txt", "3 kB"], ["b.txt", "4 kB"], ["c.txt", "2 kB"]]
    details = [RowDetail(level=level) for level in (1, 2, 2, 1)]
    size = Table(Sheet(columns=["Name", "Size"], rows=rows, details=details)).column("size")
    assert [aggregate("sum", rows, size).values[0].value for rows in ([0, 1, 2, 3], [0, 3])] == [9, 9]
