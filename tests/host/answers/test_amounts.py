from decimal import Decimal

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from tabhand.decision.listing.amounts import Amount, amount_of, amounts_of


@pytest.mark.parametrize(
    ("text", "value", "unit"),
    [
        ("$1,234.50", "1234.50", "$"),
        ("1.234,50 €", "1234.50", "€"),
        ("1\u202f234,5\u00a0EUR", "1234.5", "€"),
        ("CHF 1'200.50", "1200.50", "CHF"),
        ("₹1,23,456", "123456", "₹"),
        ("($12.00)", "-12", "$"),
        ("$(12.00)", "-12", "$"),
        ("−£3", "-3", "£"),
        ("45,00-", "-45", ""),
        ("99,- €", "99", "€"),
        ("0,125", "0.125", ""),
        ("$1.2k", "1200", "$"),
        ("3.5万", "35000", ""),
        ("１２０元", "120", "¥"),
        ("7.5 h", "7.5", "h"),
        ("12%", "12", "%"),
    ],
)
def test_an_amount_is_read_exactly(text, value, unit):
    assert amount_of(text) == Amount(Decimal(value), unit)


@pytest.mark.parametrize(
    "text", ["", "n/a", "12.03.2026", "2026-03-12", "1.2.3", "INV-1042", "10.0.0.1", "3 of 5"]
)
def test_other_text_is_no_amount(text):
    assert amount_of(text) is None


def test_a_column_settles_its_doubtful_numbers():
    assert [a.value for a in amounts_of(["1.234", "5,50"])] == [1234, Decimal("5.5")]
    assert [a.value for a in amounts_of(["1.234", "5.50"], decimal_comma=True)] == [Decimal("1.234"), 5.5]
    assert amounts_of(["1.234"], decimal_comma=True)[0].value == 1234


@settings(derandomize=True, max_examples=150)
@given(st.decimals(-(10**9), 10**9, places=2), st.sampled_from([",.", ".,", " ,", "'."]))
def test_every_grouping_reads_back(value, marks):
    assert amount_of(f"{value:,.2f} €".translate(str.maketrans(",.", marks))).value == value
