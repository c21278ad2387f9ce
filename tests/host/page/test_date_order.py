from datetime import date

import pytest
from tabhand.page.date_order import order_on, two_days
from tabhand.protocol.actions import Answer
from tabhand.protocol.table import Page


@pytest.mark.parametrize(
    "text", ["25/12/2026", "12/25/2026", "04/04/2027", "2027-04-03", "3.4.2027", "3 April"]
)
def test_a_date_that_reads_one_way_is_not_in_doubt(text):
    assert two_days(text) is None


@pytest.mark.parametrize(
    ("text", "language", "day_first"),
    [
        ("Paid 01/02/2026, due 25/12/2026", "en", True),
        ("Due 12/25/2026", "en-GB", False),
        ("Date (dd/mm/yyyy)", "en", True),
        ("From 25/12/2026 to 12/31/2026", "en", None),
        ("Due 05/06/2026", "en-US", None),
        ("", "fr", True),
    ],
)
def test_what_a_page_says_of_the_order(text, language, day_first):
    assert order_on(Page(table="t", url="", text=text, language=language)) is day_first


@pytest.mark.parametrize(
    ("said", "day"),
    [("April", date(2027, 4, 3)), ("4 march", date(2027, 3, 4)), ("yes", None), ("03/04/2027", None)],
)
def test_an_answer_settles_it_only_by_naming_one_day(said, day):
    days = two_days("03/04/2027")
    assert days.settled(None, [(days.question, Answer(verdict="answered", text=said))]) == day
