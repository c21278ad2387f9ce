from datetime import date, datetime, timedelta

import pytest
from babel.dates import format_date, format_timedelta
from tabhand.page.dates import moments_of

NOW = datetime(2026, 2, 10, 12)
LANGUAGES = "en-US en-GB de fr es it nl pt-BR pl cs sv ru tr hu ja zh ko".split()  # noqa: SIM905


def days(cells, language="en"):
    return [moment and moment.day for moment in moments_of(cells, NOW, language)]


@pytest.mark.parametrize("language", LANGUAGES)
@pytest.mark.parametrize("form", ["short", "medium", "long"])
def test_dates_read_back_as_each_locale_writes_them(language, form):
    wanted = [date(2025, month, 13 - month) for month in (3, 1, 12, 9, 5)]
    cells = [format_date(day, form, language.replace("-", "_")) for day in wanted]
    if (language, form) != ("en-US", "short"):
        assert not any(moment.rivals for moment in moments_of(cells, NOW, language))
    assert days(cells, language) == wanted


@pytest.mark.parametrize("language", LANGUAGES)
def test_relative_dates_in_each_locale(language):
    ages = [timedelta(-3), timedelta(-5), timedelta(4)]
    cells = [format_timedelta(age, add_direction=True, locale=language.replace("-", "_")) for age in ages]
    assert days(cells, language) == [NOW.date() + age for age in ages]


def test_one_cell_settles_the_order_of_its_column():
    assert days(["03/04/2026", "25/12/2025"]) == [date(2026, 4, 3), date(2025, 12, 25)]
    assert days(["03/04/2026", "12/25/2025"], "en-GB") == [date(2026, 3, 4), date(2025, 12, 25)]


def test_a_sorted_column_settles_its_order_and_another_stays_in_doubt():
    assert days(["11/01/2026", "02/02/2026", "09/02/2026", "01/03/2026"])[0] == date(2026, 1, 11)
    (moment,) = moments_of(["03/04/2026"], NOW, "en")
    assert (moment.day, moment.rivals) == (date(2026, 3, 4), (date(2026, 4, 3),))


def test_an_inbox_mixes_times_weekdays_and_dates():
    cells = ["9:05 AM", "Yesterday", "Friday", "3 Feb", "28 Dec", "an hour ago", "never"]
    assert [str(day) for day in days(cells)] == [
        *("2026-02-10", "2026-02-09", "2026-02-06", "2026-02-03", "2025-12-28", "2026-02-10", "None")
    ]


def test_a_rough_date_says_how_rough_it_is():
    (moment,) = moments_of(["2 months ago"], NOW)
    assert min(moment.rivals) < date(2025, 11, 30) < moment.day < max(moment.rivals)


def test_times_order_the_rows_of_one_day():
    early, late = moments_of(["Feb. 3, 2026, 9 a.m.", "Feb. 3, 2026, 1:15 p.m."], NOW)
    assert (early.at, late.at) == (datetime(2026, 2, 3, 9), datetime(2026, 2, 3, 13, 15))


@pytest.mark.parametrize(
    "cell", ["", "12", "May Jensen", "10.0.12.1", "1.2.3", "31/02/2026", "3 days", "$12.50"]
)
def test_other_text_is_no_date(cell):
    assert days([cell]) == [None]
