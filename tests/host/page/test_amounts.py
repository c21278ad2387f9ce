from decimal import Decimal

import pytest
from babel.numbers import format_currency
from hypothesis import given, settings
from hypothesis import strategies as st
from tabhand.page.amounts import Amount, amount_of, amounts_of


@pytest.mark.parametrize(
    ("text", "value", "unit"),
    [
        ("$1,234.50", "1234.50", "USD"),
        ("1.234,50 €", "1234.50", "EUR"),
        ("1\u202f234,5\u00a0EUR", "1234.5", "EUR"),
        ("CHF 1'200.50", "1200.50", "CHF"),
        ("₹1,23,456", "123456", "INR"),
        ("($12.00)", "-12", "USD"),
        ("$(12.00)", "-12", "USD"),
        ("−£3", "-3", "GBP"),
        ("45,00-", "-45", ""),
        ("99,- €", "99", "EUR"),
        ("0,125", "0.125", ""),
        ("$1.2k", "1200", "USD"),
        ("3.5万", "35000", ""),
        ("１２０元", "120", "CNY"),
        ("7.5 h", "7.5", "h"),
        ("12%", "12", "%"),
        ("\u200f١٬٢٣٤٫٥٠ د.إ.\u200f", "1234.5", "AED"),
        ("१,२३,४५६.५०", "123456.5", ""),
        ("1 234,50 zł", "1234.5", "PLN"),
        ("R$ 1.234,50", "1234.5", "BRL"),
        ("US$5", "5", "USD"),
        ("USD $5.00", "5", "USD"),
        ("$5.00 CAD", "5", "CAD"),
        ("EUR -12,50", "-12.5", "EUR"),
        ("12,50 €-", "-12.5", "EUR"),
        ("Rs. 1,500", "1500", "INR"),
        ("1,2 Mio. €", "1200000", "EUR"),
        ("$3.4M", "3400000", "USD"),
        ("5 m", "5", "m"),
        ("5 kg", "5", "kg"),
        ("12 m²", "12", "m2"),
        ("$9/mo", "9", "USD/mo"),
        ("$120.00 DR", "-120", "USD"),
        ("120.00Cr", "120", ""),
        ("50 IDR", "50", "IDR"),
        ("123456789012345678901234567890123", "123456789012345678901234567890123", ""),
    ],
)
def test_an_amount_is_read_exactly(text, value, unit):
    assert amount_of(text) == Amount(Decimal(value), unit)


@pytest.mark.parametrize(
    "text",
    [
        "",
        "n/a",
        "12.03.2026",
        "2026-03-12",
        "1.2.3",
        "INV-1042",
        "10.0.0.1",
        "3 of 5",
        "PEN-100",
        "A12",
        "#12",
        "v1.2",
        "No. 5",
        "5 - 7",
    ],
)
def test_other_text_is_no_amount(text):
    assert amount_of(text) is None


def test_a_column_settles_its_doubtful_numbers():
    assert [a.value for a in amounts_of(["1.234", "5,50"])] == [1234, Decimal("5.5")]
    assert [a.value for a in amounts_of(["1.234", "5.50"], decimal_comma=True)] == [Decimal("1.234"), 5.5]
    assert amounts_of(["1.234"], decimal_comma=True)[0].value == 1234


@pytest.mark.parametrize(
    ("cells", "language", "values", "in_doubt"),
    [
        (["4.500 €", "12.000 €"], "en", [4500, 12000], False),
        (["€4.500", "€800"], "en", [4500, 800], False),
        (["$1,200.50", "4.500 €", "¥1,200"], "en", [1200.5, 4500, 1200], False),
        (["$3.125", "$3.50"], "en", [3.125, 3.5], False),
        (["$3.125", "$4.250"], "en", [3.125, 4.25], True),
        (["KWD 1.250", "KWD 3.500"], "en", [1.25, 3.5], False),
        (["1.200", "2.500,25"], "", [1200, 2500.25], False),
        (["1,200", "2,500"], "en", [1200, 2500], False),
        (["1,200", "2,500"], "de", [1.2, 2.5], False),
        (["1,200", "2,500"], "", [1200, 2500], True),
        (["1.250", "800"], "en", [1.25, 800], True),
        (["1,200", "2.5", "3,5"], "en", [1200, 2.5, 3.5], True),
        (["100.00 CR", "40.00 DR"], "en", [100, -40], False),
        (["100.00", "40.00 CR"], "en", [100, -40], False),
        (["▲1,200", "300"], "ja", [-1200, 300], False),
    ],
)
def test_what_settles_a_column_and_what_stays_in_doubt(cells, language, values, in_doubt):
    amounts = amounts_of(cells, language)
    assert [float(amount.value) for amount in amounts] == values
    assert any(amount.rival for amount in amounts) == in_doubt


def test_a_shared_sign_is_the_locales_own_currency():
    assert [amount_of("$5", language).unit for language in ("en", "en-CA", "xx-nonsense")] == [
        "USD",
        "CAD",
        "USD",
    ]
    assert [amount_of("¥5", language).unit for language in ("ja", "zh-CN")] == ["JPY", "CNY"]


@pytest.mark.parametrize(
    "language",
    [
        "en",
        "de",
        "fr",
        "es",
        "it",
        "nl",
        "pt-BR",
        "pl",
        "cs",
        "sv",
        "ru",
        "tr",
        "ja",
        "zh",
        "ko",
        "hi",
        "ar-EG",
        "he",
        "th",
        "de-CH",
    ],
)
@pytest.mark.parametrize("currency", ["USD", "EUR", "GBP"])
def test_money_reads_back_as_each_locale_writes_it(language, currency):
    values = [Decimal("1234567.89"), Decimal("-1234.50"), Decimal("0.05")]
    locale = language.replace("-", "_")
    cells = [format_currency(value, currency, locale=locale, numbering_system="default") for value in values]
    assert amounts_of(cells, language) == [Amount(value, currency) for value in values]


@settings(derandomize=True, max_examples=150)
@given(st.decimals(-(10**9), 10**9, places=2), st.sampled_from([",.", ".,", " ,", "'."]))
def test_every_grouping_reads_back(value, marks):
    assert amount_of(f"{value:,.2f} €".translate(str.maketrans(",.", marks))).value == value
