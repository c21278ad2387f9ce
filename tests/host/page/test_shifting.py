"""Relative values."""

import pytest
from tabhand.page.shifting import shifted_day, shifted_number


@pytest.mark.parametrize(
    ("held", "amount", "sign", "language", "is_plain", "expected"),
    [
        ("40.00", "10%", 1, "en", True, "44.00"),
        ("19.99", "10 percent", 1, "en", True, "21.99"),
        ("25", "10%", -1, "en", True, "22.50"),
        ("12", "30", 1, "en", True, "42"),
        ("12", "three", -1, "en", True, "9"),
        ("3", "double", 1, "en", True, "6"),
        ("8", "half", -1, "en", True, "4"),
        ("1.250", "1", 1, "de", True, "2.250"),
        ("1.250,50 €", "100 €", 1, "de", False, "1.350,50 €"),
        ("$1,200.00", "$5", -1, "en", False, "$1,195.00"),
        ("20%", "5%", 1, "en", False, "25%"),
        ("Kettle", "5", 1, "en", False, None),
        ("12", "a bit", 1, "en", True, None),
        ("12", "a third", -1, "en", True, None),
    ],
)
def test_numbers(held, amount, sign, language, is_plain, expected):
    assert shifted_number(held, amount, sign, language, is_plain, False) == expected


@pytest.mark.parametrize(
    ("held", "amount", "sign", "language", "expected"),
    [
        ("2027-03-04", "a week", 1, "en", "2027-03-11"),
        ("2027-03-04", "two days", -1, "en", "2027-03-02"),
        ("2027-01-31", "1 month", 1, "en", "2027-02-28"),
        ("2028-02-29", "a year", -1, "en", "2027-02-28"),
        ("25.12.2026", "2 Wochen", 1, "de", "2027-01-08"),
        ("03/04/2027", "a week", 1, "en", "None"),
        ("2027-03-04", "2 hours", 1, "en", "None"),
        ("30", "3 days", 1, "en", "None"),
    ],
)
def test_days(held, amount, sign, language, expected):
    assert str(shifted_day(held, amount, sign, language)) == expected
