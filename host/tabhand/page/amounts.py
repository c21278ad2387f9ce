"""Amounts in any script and convention, read exactly.

"1.200" alone may be 1200 or 1.2, so amounts are read a column at a time. One that the column does not settle
is given its likelier value, and the other one as its `rival`.
"""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from decimal import Decimal
from functools import lru_cache
from unicodedata import normalize

from tabhand.page.locales import ascii_digits, locale_of, without_direction_marks
from tabhand.text.lexicon import count_of
from tabhand.text.words import fold

_LONGEST = 48
_SYMBOL = "$¢-¥֏؋৳฿៛\u20a0-\u20c1"
_SIGN = r"[-−–‒+▲△]"
_AMOUNT = re.compile(
    rf"""(?P<open>\()? (?P<lead>(?i:[cd]r)\.?\ )? (?P<sign>{_SIGN})?\ ?
    (?P<before>[^-−–‒+▲△\d\s(.,][^-−–‒+\d\s(,]{{0,5}}?(?:\ ?[{_SYMBOL}])?)? (?P<gap>\ )?
    (?P<inner>{_SIGN}|\()? (?P<number>\d{{1,3}}(?:[ '’]\d{{3}})+(?:[.,]\d+)?|\d+(?:[.,]\d+)*|(?<!\w)[.,]\d+)
    (?:[.,][-–]{{1,2}})? (?P<trailing>[-−])? \)? (?P<after>[^\d()]*?(?:(?<=m)[23])?) (?P<last>[-−])? \)?
    (?:\ ?\(?(?<![a-zA-Z])(?P<side>(?i:[cd]r))\.?\)?)?""",
    re.VERBOSE,
)
_UNIT = re.compile(r"[%‰°]?(?:[^\W\d_]|[\u0900-\u0dff]){0,12}[23]?(?: ?/ ?[^\W\d_]{1,10})?")
_EITHER_WAY = re.compile(r"[1-9]\d{0,2}[.,]\d{3}")
_GROUPED = re.compile(r"\d{1,3}([.,]\d{2,3})*[.,]\d{3}")
# Babel knows these only in their own countries' locales, or as words. "kr" is one of four crowns.
_LOCAL_CURRENCIES = {
    sign: code
    for code, signs in {
        "USD": "us$ $us dollar dollars dolares bucks 美元",
        "EUR": "euro euros 欧元",
        "GBP": "quid",
        "CNY": "元 块 rmb",
        "JPY": "円",
        "KRW": "원",
        "CHF": "fr sfr",
        "INR": "rs",
        "IDR": "rp",
        "MYR": "rm",
        "PLN": "zł",
        "CZK": "kč",
        "RON": "lei",
        "BGN": "лв",
        "RUB": "₽ руб",
        "UAH": "₴ грн",
        "TRY": "₺ tl",
        "THB": "฿",
        "AUD": "au$",
        "CAD": "c$",
        "SAR": "ر.س",
        "AED": "د.إ",
        "EGP": "ج.م",
        "kr": "kr",
    }.items()
    for sign in signs.split()
}
_FACTORS = {
    name: 10**power
    for power, names in {
        3: "k K Tsd тыс",
        4: "万 萬 만",
        5: "lakh",
        6: "M Mio million млн",
        7: "crore",
        8: "亿 億 억",
        9: "bn Mrd billion млрд",
    }.items()
    for name in names.split()
}
# Without a currency, these are metres and bytes.
_MONEY_FACTORS = {"m": 10**6, "B": 10**9}
_FACTOR = re.compile(rf"({'|'.join([*_FACTORS, *_MONEY_FACTORS])})(?![a-zA-Zа-я/])\.? ?")


@dataclass(frozen=True)
class Amount:
    value: Decimal
    unit: str = ""
    """A currency's ISO code, or whatever short word follows the number."""
    is_money: bool = field(default=False, compare=False)
    rival: Decimal | None = field(default=None, compare=False)
    """What else it could be, where neither the column nor the language settles that."""


@dataclass(frozen=True)
class _Written:
    """An amount before its column has said what its marks mean."""

    number: str
    unit: str
    is_money: bool
    factor: int
    """Negative for a negative amount."""
    side: str
    """`cr` or `dr` on a statement of account."""
    unit_follows: bool


@lru_cache(1 << 10)
def currency_of(sign: str, language: str = "") -> str | None:
    """The ISO code for a currency's sign, code or name. A plain "$" is the locale's own dollar."""
    from babel.numbers import is_currency

    # "USD $", as some shops write it.
    sign = re.sub(rf"^([A-Z]{{3}}) ?[{_SYMBOL}]$", r"\1", sign).rstrip(".")
    if is_currency(sign) or sign in ("usd", "eur", "gbp", "chf", "jpy", "cny", "inr", "cad", "aud"):
        return sign.upper()
    for locale in (locale_of(language), locale_of("en")):
        for code, symbol in locale.currency_symbols.items():
            # A lone letter is a currency only at home: "R 12" in South Africa.
            if normalize("NFKC", symbol).rstrip(".") == sign and sign:
                return str(code)
    if code := _LOCAL_CURRENCIES.get(sign.lower()):
        return code
    return sign if re.fullmatch(rf"[A-Z]{{0,3}}[{_SYMBOL}]", sign) else None


def share_a_sign(one: str, other: str) -> bool:
    """As the dollars do, and the yen and the yuan."""
    symbols = locale_of("en").currency_symbols
    ours, theirs = (symbols.get(code, code)[-1] for code in (one, other))
    return ours == theirs and not ours.isalpha()


def _written(text: str, language: str) -> _Written | None:
    if len(text) > _LONGEST or not re.search(r"\d", text):
        return None
    text = ascii_digits(without_direction_marks(normalize("NFKC", text)))
    # Arabic has marks of its own, which never mean anything else.
    text = " ".join(text.replace("٬", "'").replace("٪", "%").split())
    text = re.sub(r"٫(\d+)", lambda decimals: f".{decimals[1]}" + "0" * (len(decimals[1]) == 3), text)
    if not (match := _AMOUNT.fullmatch(text)):
        return None
    before, after, factor = match["before"] or "", match["after"].strip(), 1
    currency = currency_of(before, language) if before else None
    # "PEN-100" is a product's code.
    is_code = before.isalpha() and match["inner"] and not match["gap"] and match["number"].isdecimal()
    if before and (not currency or is_code):
        return None
    if scale := _FACTOR.match(after):
        rest = after[scale.end() :]
        if currency or (rest and currency_of(rest, language)) or scale[1] not in ("M", *_MONEY_FACTORS):
            factor, after = (_FACTORS | _MONEY_FACTORS)[scale[1]], rest
    unit = currency or ""
    if after:
        name, slash, per = (part.strip() for part in after.partition("/"))
        if code := currency_of(name, language) if name else currency:
            currency, unit = code, code + slash + per
        elif _UNIT.fullmatch(after.rstrip(".")):
            unit = f"{unit} {after.rstrip('.')}".strip()
        else:
            return None
    signs = {match[name] for name in ("open", "sign", "inner", "trailing", "last")} - {None, "+"}
    # Japanese accounts mark a loss with a triangle, which elsewhere points up.
    is_negative = signs - (set() if language.startswith("ja") else {"▲", "△"})
    side = (match["side"] or match["lead"] or "")[:2].lower()
    return _Written(
        match["number"], unit, bool(currency), -factor if is_negative else factor, side, not before
    )


def _shows_decimal_comma(number: str) -> bool | None:
    """None where the number has no mark, or could be read either way."""
    marks = re.findall(r"[.,]", number)
    if len(marks) > 1:
        return bool(marks[-1] == ",") == (len(set(marks)) > 1)
    return None if not marks or _EITHER_WAY.fullmatch(number) else marks == [","]


def _value(number: str, decimal_comma: bool) -> Decimal | None:
    point, group = ",." if decimal_comma else ".,"
    whole, _, fraction = number.partition(point)
    # Groups have three digits, or two in India. Anything else is a date, a version or an address.
    if not re.fullmatch(r"\d*", fraction) or (group in whole and not _GROUPED.fullmatch(whole)):
        return None
    return Decimal(re.sub(r"\D", "", whole).zfill(1) + "." + fraction)


def _votes(amounts: Iterable[_Written]) -> set[bool]:
    shown = ((amount.number, _shows_decimal_comma(amount.number)) for amount in amounts)
    return {vote for number, vote in shown if vote is not None and _value(number, vote) is not None}


def writes_decimal_comma(language: str) -> bool:
    return bool(language) and locale_of(language).number_symbols["latn"]["decimal"] == ","


@dataclass(frozen=True)
class _Convention:
    """What the amounts of one unit, and then the whole column and the language, say about "1.200"."""

    shown: set[bool]
    expected: bool | None
    has_whole_numbers: bool

    def reading(self, amount: _Written) -> tuple[bool, bool]:
        """Whether the comma is its decimal mark, and whether that is in doubt."""
        if len(self.shown) == 1:
            return next(iter(self.shown)), False
        as_thousands = "." in amount.number
        if self.shown:
            return as_thousands, True
        if self.expected == as_thousands:
            return as_thousands, False
        if amount.is_money:
            from babel.numbers import get_currency_precision

            # Money has three decimals only in a few currencies and in unit prices, and then in every cell.
            places = get_currency_precision(amount.unit)
            if places == 3:
                return not as_thousands, self.expected is None
            is_continental = amount.unit_follows and as_thousands
            if places == 0 or self.has_whole_numbers or is_continental:
                return as_thousands, False
            return bool(self.expected), bool(self.expected) != as_thousands
        # Decimals are padded in every cell or in none, so "1.200" is odd beside "800".
        is_odd = self.has_whole_numbers and amount.number.endswith("0")
        return bool(self.expected), self.expected is None or is_odd


def amounts_of(
    texts: Sequence[str], language: str = "", decimal_comma: bool | None = None
) -> list[Amount | None]:
    """One column's amounts, with None for a cell that is not one amount and nothing else.

    `decimal_comma` is what else is known of the source, such as from its other columns. It counts for less
    than the column's own cells, and for more than `language`.
    """
    written = {text: amount for text in set(texts) if (amount := _written(text, language))}
    by_unit: dict[str, list[_Written]] = defaultdict(list)
    for amount in written.values():
        by_unit[amount.unit].append(amount)
    if len(shown := _votes(written.values())) == 1:
        decimal_comma = shown.pop()
    elif (
        decimal_comma is None and language and any(_EITHER_WAY.fullmatch(a.number) for a in written.values())
    ):
        decimal_comma = writes_decimal_comma(language)
    conventions = {
        unit: _Convention(
            _votes(own), decimal_comma, any(a.number.isdecimal() and int(a.number) for a in own)
        )
        for unit, own in by_unit.items()
    }
    # On a card's statement the charges are bare, and a credit takes away from them.
    sides = {amount.side for amount in written.values() if amount.number.strip("0.,")}
    negative_side = "cr" if sides == {"cr", ""} else "dr"

    def read(amount: _Written) -> Amount | None:
        comma, in_doubt = _shows_decimal_comma(amount.number), False
        if _EITHER_WAY.fullmatch(amount.number):
            comma, in_doubt = conventions[amount.unit].reading(amount)
        value, rival = _value(amount.number, bool(comma)), in_doubt and _value(amount.number, not comma)
        if value is None:
            return None
        factor = -abs(amount.factor) if amount.side == negative_side else amount.factor
        return Amount(_scaled(value, factor), amount.unit, amount.is_money, rival * factor if rival else None)

    amounts = {text: read(amount) for text, amount in written.items()}
    return [amounts.get(text) for text in texts]


def _scaled(value: Decimal, factor: int) -> Decimal:
    """Multiplying rounds to 28 digits, which a long identifier exceeds."""
    scaled = value if abs(factor) == 1 else Decimal(f"{(value * abs(factor)).normalize():f}")
    return scaled.copy_negate() if factor < 0 and scaled else scaled


def amount_of(text: str, language: str = "", decimal_comma: bool | None = None) -> Amount | None:
    """An amount that stands alone."""
    return amounts_of([text], language, decimal_comma)[0]


def without_factor(after: str, amount: Amount) -> str:
    """What follows an amount's digits, without the "k" or "Mio." that its value already includes."""
    scale = _FACTOR.match(after.lstrip())
    return (
        after.replace(scale[0].strip(), "", 1).replace("  ", " ").rstrip()
        if scale and scale[1] != amount.unit
        else after
    )


def decimal_comma_in(texts: Iterable[str]) -> bool | None:
    """How these cells write their decimals, if they show it and agree."""
    shown = _votes(filter(None, (_written(text, "") for text in set(texts))))
    return shown.pop() if len(shown) == 1 else None


def as_number(text: str, language: str = "") -> str | None:
    """What a person typed ("£1,250.50", "three"), as a number field takes it."""
    if re.fullmatch(r"-?[0-9]+", text.strip()):
        return text.strip()
    amount = amount_of(text, language)
    if amount and (amount.is_money or amount.unit in ("", "%", "pound", "pounds")):
        return f"{amount.value:f}"
    return str(count) if (count := count_of(fold(text))) else None
