from datetime import date

import pytest
from tabhand.page.amounts import as_number
from tabhand.page.dates import as_date
from tabhand.text.lexicon import position_of
from tabhand.text.tokens import tokenize
from tabhand.text.values import as_time, shape_of
from tabhand.text.words import coverage, fold

FRIDAY = date(2026, 12, 25)


@pytest.mark.parametrize(
    ("text", "iso"),
    [
        ("2027-3-9", "2027-03-09"),
        ("9 march 2027", "2027-03-09"),
        ("March 9th", "2027-03-09"),
        ("9. März 2027", "2027-03-09"),
        ("9 de marzo de 2027", "2027-03-09"),
        ("9 février 2027", "2027-02-09"),
        ("2027年3月9日", "2027-03-09"),
        ("09.03.2027", "2027-03-09"),
        ("03/09/2027", "2027-03-09"),
        ("25/03/27", "2027-03-25"),
        ("tomorrow", "2026-12-26"),
        ("next friday", "2027-01-01"),
        ("last monday", "2026-12-21"),
        ("in 2 weeks", "2027-01-08"),
        ("31/02/2027", None),
        ("May Jensen", None),
    ],
)
def test_dates(text, iso):
    assert as_date(text, FRIDAY) == iso


def test_an_ambiguous_date_follows_the_page():
    assert as_date("03/09/2027", FRIDAY, day_first=True) == "2027-09-03"


@pytest.mark.parametrize(
    ("text", "number"),
    [
        ("£1,250.50", "1250.50"),
        ("1.250,50 €", "1250.50"),
        ("7,5", "7.5"),
        ("three", "3"),
        ("-4", "-4"),
        ("1.2.3", None),
    ],
)
def test_amounts(text, number):
    assert as_number(text) == number


@pytest.mark.parametrize(
    ("text", "time"), [("3pm", "15:00"), ("12:05 AM", "00:05"), ("14h30", "14:30"), ("25:00", None)]
)
def test_times(text, time):
    assert as_time(text) == time


def test_shapes():
    texts = ["a@b.test", "https://b.test/x", "020 7946 0000", "12 Mill Lane"]
    assert [shape_of(text) for text in texts] == ["email", "url", "phone", "text"]


@pytest.mark.parametrize(
    ("text", "position"),
    [
        ("3rd", 3),
        ("last", -1),
        ("second to last", -2),
        ("dritten", 3),
        ("última", -1),
        ("deuxième", 2),
        ("第一个", 1),
        ("blue", None),
    ],
)
def test_ordinals(text, position):
    assert position_of(fold(text)) == position


def test_a_quotation_an_address_and_a_number_are_one_word_each():
    tokens = tokenize("""tell o'neil "don't wait, go" at 12:30, see https://a.test/x?y=1. 搜索'usb c'""")
    assert [t.text for t in tokens] == [
        *("tell", "o", "'", "neil", "don't wait, go", "at", "12:30", ",", "see", "https://a.test/x?y=1", "."),
        *("搜", "索", "usb c"),
    ]


@pytest.mark.parametrize(
    ("phrase", "text", "share"),
    [
        ("invoices", "Invoice list", 1),
        ("wishlist", "Add to wish list", 1),
        ("£25", "Jacket £25.00", 1),
        ("invoice 104", "Invoice 1042", 0.5),
        ("2.1", "2.10", 0),
        ("offloading", "Onloading", 0),
        ("耳机", "无线耳机", 1),
    ],
)
def test_shared_words(phrase, text, share):
    assert coverage(phrase, text) == share
