"""Totals are told by structure and arithmetic. In these tables, a line that ends in `!` is one."""

import random

import pytest
from support.sheets import sheet_of
from tabhand.page.table import Table
from tabhand.page.totals import total_rows

TABLES = {
    "names": "Supplier|City|Owed / Acme|Leeds|$5 / Colgate Total|York|$7 / Total|Paris|$31",
    "name alone": "Supplier|Owed / Acme|$5 / Globex|$7 / Total|$31",
    "name and no city": "Supplier|City|Owed / Acme|Leeds|$5 / Globex|York|$7 / Total||$31",
    "counting on": "Item|Price / Mug|$10 / Pot|$20 / Pan|$30",
    "counting on with a gap": "Item|Note|Price / Mug|new|$10 / Pot|old|$20 / Pan||$30 / Lid|old|$2",
    "a coincidence": "Item|Status|Price / Mug|Paid|$12.50 / Pot|Paid|$30.25 / Pan|Sent|$42.75",
    "unread mail": "No|From|Subject|Size / 1|Ada|Hi|1 kB / 2|Bo|Yo|2 kB / *3|Cy|Re|3 kB",
    "equal rows": "Item|Price / Mug|$5 / Pot|$5 / Pan|$10 / Lid|$20",
    "any label": "Item|Day|Price / Mug|2026-01-02|$10 / Pot|2026-01-03|$20 / Balance due||$30!",
    "no label": "Item|Day|Price / Mug|2026-01-02|$10 / Pot|2026-01-03|$20 / ||$30!",
    "plain": "Item|Price / Mug|$12.50 / Pot|$30.25 / Total 2026|$42.75!",
    "plain and round": "Item|Price / Mug|$100 / Pot|$200 / Pan|$300 / Kopā|$600!",
    "bold": "Item|Price / Mug|$10 / Pot|$20 / *All|$30!",
    "rounded": "Item|Day|Price / a|2026-01-02|$0.33 / b|2026-01-03|$0.33 / c|2026-01-03|$0.33 / All||$1.00!",
    "first": "Region|Head|Sales / All||$47! / North|Ada|$12 / South|Bo|$35",
    "subtotals": "Who|Item|Price / Ada|Mug|$4 / Ada|Pot|$9 / Ada||$13! / Bo|Pan|$7 / Bo||$7! / ||$20!",
    "full subtotals": "Who|Item|Price / Al|a|$4 / Al|b|$9 / Al|Sum|$13! / Bo|a|$7 / Bo|b|$8 / Bo|Sum|$15!",
    "group heads": "Item|Day|Price / *Food||$13! / Tea|Mon|$4 / Jam|Tue|$9 / *Rent||$70! / Flat|Mon|$70",
    "tax": "Item|Qty|Price / Mug|1|$4 / Pot|3|$9 / Net||$13! / VAT||$2! / Due||$15! / Paid||$5!",
    "shipping": "Item|Qty|Price / Mug|1|$4 / Pot|3|$9 / Lid|1|$1 / Shipping||$5! / Due||$19!",
    "two columns": "Item|Price / Mug|$4.50 / Pot|$9.25 / Net|$13.75! / VAT|$2.75! / Due|$16.50!",
    "currencies": "Who|Day|Sum / a|Mon|$4 / b|Tue|¥900 / c|Wed|$7 / d|Thu|¥50 / USD||$11! / JPY||¥950!",
    "every page": "Id|Who|Sum / a|x|$4 / b|y|$9 / All||$25! / c|x|$7 / d|y|$5 / All||$25!",
    "unpaid": "Id|State|Sum / a|Paid|$40 / b|Late|$19 / c|Paid|$70 / d|Sent|$15 / Still due||$34!",
    "mean": "Id|State|Sum / a|Paid|$40.00 / b|Late|$19.00 / c|Paid|$71.00 / Typical||$43.33!",
    "spanned": "Order|Item|Post / A1|Mug|$16 / ^|Pot|^ / A2|Pan|$5 / All||$21!",
}


@pytest.mark.parametrize("name", TABLES)
def test_totals(name):
    header, *lines = TABLES[name].split(" / ")
    table = Table(sheet_of(header, *(line.rstrip("!") for line in lines)))
    assert total_rows(table) == {at for at, line in enumerate(lines) if line.endswith("!")}


def test_generated_records_are_never_totals_and_their_subtotals_always_are():
    rng = random.Random(13)
    for _ in range(300):
        lines, totals, whole, has_totals = [], set(), 0, rng.random() < 0.5
        for group in range(rng.randint(2, 4)):
            cents = [rng.choice([500, 1000, 1500, rng.randint(1, 99_999)]) for _ in range(rng.randint(2, 5))]
            lines += [f"G{group}|item {n}|{rng.choice(['', 'new', 'old'])}|${n / 100:,.2f}" for n in cents]
            whole += sum(cents)
            if has_totals:
                totals.add(len(lines))
                lines.append(f"G{group}|||${sum(cents) / 100:,.2f}")
        if has_totals:
            totals.add(len(lines))
            lines.append(f"|||${whole / 100:,.2f}")
        assert total_rows(Table(sheet_of("Group|Item|Note|Price", *lines))) == totals, lines
