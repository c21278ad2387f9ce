"""A list as a typed table: each column is read from all its cells, when it is first needed."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from decimal import Decimal
from functools import cached_property

from tabhand.page.amounts import Amount, amount_of, currency_of, decimal_comma_in
from tabhand.page.dates import Moment, day_first_in, moments_of
from tabhand.page.figures import figures_in
from tabhand.page.states import states_of
from tabhand.protocol.answers import Cell, Sheet
from tabhand.text.lexicon import NO, YES
from tabhand.text.words import fold, stem, words

WHOLE_ROW = "#"
_PLAIN = Cell()
_YES, _NO = YES | {"✓", "✔"}, NO | {"✗", "✘"}
_BLANK = re.compile(r"[\s\-–—−.·/]*|\(?(?:n/?a|none|null|empty)\)?", re.IGNORECASE)
_FREE = frozenset(["free", "gratis", "gratuit", "kostenlos", "免费"])
_MONEY_INSIDE = re.compile(r"[$€£¥] ?\d(?:[\d.,]*\d)?|\d[\d.,]* ?(?:[$€£元]|EUR|USD|GBP|CHF)")
_IDENTIFIES = re.compile(
    r"#|(?:.* )?(?:id|no|nr|number|nummer|numero|year|zip|postcode|phone|code|sku)\.?|.* #|.*[编序单]号"
)
_SUMS = re.compile(
    r"amount|total|price|sum|cost|value|balance|betrag|preis|importe|precio|montant|prix|金额|价"
)
_OWN_DATE = re.compile(
    r"(date )?(creat|issu|open|receiv|post|order|invoice|add|join|register|plac|submit)\w*( date| at| on)?"
    r"|date|datum|fecha|日期|erstellt( am)?|(rechnungs|bestell)datum|创建(时间|日期)"
)
_DEADLINE = re.compile(r"\bdue\b|deadline|expir|until|renew|fallig|frist|vencimiento|echeance|到期|截止")
_SIDES = {"cr": "CR", "credit": "CR", "dr": "DR", "debit": "DR"}
# A column of text shows that within this many cells, spread over its length, and is not parsed further.
_SAMPLED = 200


def is_blank(text: str) -> bool:
    return bool(_BLANK.fullmatch(text))


def stems(text: str) -> str:
    """With a space at each end, so that `in` finds whole words."""
    return f" {' '.join(map(stem, words(text)))} "


def headers_of(sheet: Sheet) -> list[str]:
    """A name for every column, no two alike."""
    names: dict[str, str] = {}
    for at, given in enumerate(sheet.columns, 1):
        name = base = given or f"Column {at}"
        number = 1
        while fold(name) in names:
            number += 1
            name = f"{base} {number}"
        names[fold(name)] = name
    return list(names.values())


def names_rows(header: str) -> bool:
    """Whether the header says that its numbers only name their rows."""
    return bool(_IDENTIFIES.fullmatch(fold(header)))


def _in_full(text: str, title: str) -> str:
    """A cell that the site cut short has all of its text in its tooltip."""
    start = text.removesuffix("…").removesuffix("...").rstrip()
    return title if title and start != text and title.startswith(start) else text


@dataclass(eq=False)
class Column:
    table: "Table"
    name: str
    key: str
    """Its folded name, or `#` and its place if it has none."""
    cells: list[str]
    markup: dict[int, Cell]
    """By row, for the cells that have any."""

    @property
    def is_headed(self) -> bool:
        return not self.key.startswith("#")

    @cached_property
    def filled(self) -> list[int]:
        blanks = {text for text in set(self.cells) if is_blank(text)}
        return [row for row, text in enumerate(self.cells) if text not in blanks]

    @cached_property
    def sample(self) -> list[str]:
        return [self.cells[row] for row in self.filled[:: len(self.filled) // _SAMPLED + 1]]

    @cached_property
    def origins(self) -> list[int]:
        """For each row, the row in which its cell starts."""
        origins: list[int] = []
        for row in range(len(self.cells)):
            is_spanned = (
                row and self.markup.get(row, _PLAIN).spanned and self.cells[row] == self.cells[row - 1]
            )
            origins.append(origins[-1] if is_spanned else row)
        return origins

    @cached_property
    def has_amounts(self) -> bool:
        read = figures_in([self._figure(text) for text in self.sample], self.table.language)
        return sum(map(bool, read)) * 2 > len(read)

    def _figure(self, text: str) -> str:
        if self.key == WHOLE_ROW:
            return money[0] if (money := _MONEY_INSIDE.search(text)) else ""
        return "0" if len(text) < 12 and fold(text) in _FREE else text

    @cached_property
    def amounts(self) -> list[Amount | None]:
        if not self.has_amounts:
            return [None] * len(self.cells)
        table, texts = self.table, [self._figure(text) for text in self.cells]
        if table.sides and self is table.beside(table.sides):
            sides = (_SIDES.get(fold(side).rstrip("."), "") for side in table.sides.cells)
            texts = [f"{text} {side}".strip() for text, side in zip(texts, sides, strict=True)]
        amounts = figures_in(texts, table.language, table.decimal_comma)
        for row, cell in self.markup.items():
            amounts[row] = self._exact(amounts[row], texts[row], cell.title)
        units = {(amount.unit, amount.is_money) for amount in amounts if amount and amount.unit}
        if len(units) == 1:
            # Accounts give the sign in the first line only.
            ((unit, is_money),) = units
            return [a and (a if a.unit else replace(a, unit=unit, is_money=is_money)) for a in amounts]
        if not units and table.currencies and self in table.priced_by(table.currencies):
            codes = [currency_of(sign, table.language) or "" for sign in table.currencies.cells]
            return [
                a and replace(a, unit=code, is_money=True) for a, code in zip(amounts, codes, strict=True)
            ]
        return amounts

    def _exact(self, amount: Amount | None, text: str, title: str) -> Amount | None:
        """ "1.2k" may have "1,234" as its tooltip."""
        exact = amount and title and re.search(r"\d ?[kKM]\b", text) and amount_of(title, self.table.language)
        if amount and exact and abs(exact.value - amount.value) * 10 <= abs(amount.value):
            return replace(amount, value=exact.value)
        return amount

    @cached_property
    def is_money(self) -> bool:
        return any(amount.is_money for amount in self.amounts if amount)

    @cached_property
    def is_identifier(self) -> bool:
        """Its numbers name the rows, and measure nothing."""
        texts = [self.cells[row] for row in self.filled if self.origins[row] == row]
        if names_rows(self.name) or not texts or not all(t.isdecimal() and len(t) < 30 for t in texts):
            return names_rows(self.name)
        numbers = set(map(int, texts))
        is_first = self is self.table.columns[0] and len(self.table.columns) > 1
        # Serial numbers are long, and have few gaps between them.
        is_serial = min(numbers) > 999 and len(numbers) > 1 and max(numbers) - min(numbers) < 3 * len(numbers)
        is_padded = any(len(text) > 1 and text[0] == "0" for text in texts)
        is_named = _SUMS.search(self.key)
        return is_padded or (not is_named and (is_serial or (is_first and len(numbers) == len(texts))))

    @property
    def is_measure(self) -> bool:
        return self.has_amounts and not self.is_identifier

    @cached_property
    def rolled_up(self) -> dict[int, list[int]]:
        """The rows of a tree whose amount is the sum of the rows one level under them, with those rows."""
        children: dict[int, list[int]] = defaultdict(list)
        path: list[tuple[int, int]] = []
        for row, detail in enumerate(self.table.sheet.details):
            while path and path[-1][1] >= detail.level:
                path.pop()
            if path:
                children[path[-1][0]].append(row)
            if detail.level:
                path.append((row, detail.level))
        amounts = self.amounts if children else []
        return {
            parent: rows
            for parent, rows in children.items()
            if (own := amounts[parent])
            and own.value == sum((a.value for r in rows if (a := amounts[r])), Decimal())
        }

    @cached_property
    def has_dates(self) -> bool:
        if sum(bool(cell.datetime) for cell in self.markup.values()) * 2 > len(self.filled):
            return True
        titles = [cell.title for cell in self.markup.values() if cell.title][:_SAMPLED]
        # Ages such as "3d" have their dates in tooltips. So may names, but they have no digits.
        is_aged = len(titles) * 2 > len(self.sample) and not self.is_money and self._mostly_digits
        readings = (
            moments_of(texts, self.table.now, self.table.language)
            for texts in (self.sample, titles)[: 1 + is_aged]
        )
        least = 0 if self.key == WHOLE_ROW else 0.5
        return any(sum(map(bool, read)) > least * len(read) for read in readings)

    @property
    def _mostly_digits(self) -> bool:
        return sum(bool(re.match(r"\D{0,6}\d", text)) for text in self.sample) * 2 > len(self.sample)

    @cached_property
    def moments(self) -> list[Moment | None]:
        if not self.has_dates:
            return [None] * len(self.cells)
        table = self.table
        moments = moments_of(self.cells, table.now, table.language, table.day_first)
        exact = {row: text for row, cell in self.markup.items() if (text := cell.datetime or cell.title)}
        stated = moments_of(list(exact.values()), table.now, table.language, table.day_first)
        for row, moment in zip(exact, stated, strict=True):
            # A date that is written out stands as the user sees it, whatever time zone its markup is in.
            shown = moments[row]
            is_written = shown and not shown.rivals and re.search(r"\d{4}", self.cells[row])
            if moment and not (shown and is_written and shown.day != moment.day):
                moments[row] = moment
        return moments

    @cached_property
    def flags(self) -> list[bool] | None:
        """For a column that says only yes or no. An empty cell is a no."""
        said = {text: fold(text) for text in {self.cells[row] for row in self.filled}}
        if not said or not all(word in _YES or word in _NO for word in said.values()):
            return None
        return [said.get(text) in _YES for text in self.cells]


class Table:
    """The sheet's rows are taken as data: see `totals.without_totals`."""

    def __init__(
        self, sheet: Sheet, language: str = "", now: datetime | None = None, texts: Sequence[str] = ()
    ) -> None:
        """`texts` are the rows' whole texts, where those say more than their cells."""
        self.sheet, self.now = sheet, now or datetime.now()
        self.language = language or "en"
        self.size = len(sheet.rows)
        self._texts = texts
        markup: dict[int, dict[int, Cell]] = defaultdict(dict)
        for row, detail in enumerate(sheet.details):
            for at, cell in detail.cells.items():
                markup[at][row] = cell
        self.columns: list[Column] = []
        """The sheet's, in its order."""
        for at, (name, given) in enumerate(zip(headers_of(sheet), sheet.columns, strict=True)):
            cells = [row[at] for row in sheet.rows]
            for row, cell in markup[at].items():
                cells[row] = _in_full(cells[row], cell.title)
            key = f"#{at}" if not given else "number" if name == "#" else fold(name).lstrip("#")
            key = f"#{at}" if any(key == other.key for other in self.columns) else key
            self.columns.append(Column(self, name, key, cells, markup[at]))

    @cached_property
    def whole_row(self) -> Column:
        """For lists whose parts have no fixed places. Its amount and date are the first in each row."""
        rows = zip(*(column.cells for column in self.columns), strict=True)
        texts = list(self._texts) or ["\t".join(filter(None, row)) for row in rows] or [""] * self.size
        return Column(self, "the rows", WHOLE_ROW, texts, {})

    @cached_property
    def fields(self) -> dict[str, Column]:
        """By key: the columns, the states that icons and buttons show, and the whole row."""
        fields = {column.key: column for column in self.columns}
        for at, column in enumerate(self.columns):
            states = {r: c.state for r, c in column.markup.items() if c.state and c.state != column.cells[r]}
            if states:
                cells = [states.get(row, "") for row in range(self.size)]
                fields[f"#{at} state"] = Column(self, f"{column.name} state", f"#{at} state", cells, {})
        for name, flags in states_of(self.sheet).items():
            fields[name] = Column(self, name, name, ["yes" if flag else "no" for flag in flags], {})
        return fields | {WHOLE_ROW: self.whole_row}

    def column(self, field: str) -> Column | None:
        """The one with that key or name, or else the one with the shortest header that has those words."""
        if exact := self.fields.get(field) or next((c for c in self.columns if c.name == field), None):
            return exact
        wanted = stems(field)
        named = [c for c in self.fields.values() if c.is_headed and wanted.strip() and wanted in stems(c.key)]
        return min(named, key=lambda column: len(column.key), default=None)

    @cached_property
    def decimal_comma(self) -> bool | None:
        return decimal_comma_in(text for column in self.columns for text in column.sample)

    @cached_property
    def day_first(self) -> bool | None:
        return day_first_in(text for column in self.columns for text in column.sample)

    @cached_property
    def currencies(self) -> Column | None:
        """A column that holds each row's currency."""
        short = (c for c in self.columns if c.sample and all(len(text) <= 4 for text in c.sample))
        signs = (c for c in short if not any(re.search(r"\d|[a-z]{3}", text) for text in c.sample))
        return next((c for c in signs if all(currency_of(t, self.language) for t in set(c.sample))), None)

    @cached_property
    def sides(self) -> Column | None:
        """A column that says whether each row is a credit or a debit."""
        said = ((c, {_SIDES.get(fold(text).rstrip(".")) for text in c.sample}) for c in self.columns)
        return next((column for column, sides in said if sides == {"CR", "DR"}), None)

    def priced_by(self, qualifier: Column) -> list[Column]:
        """The columns of numbers that a column of currencies speaks of, nearest first."""
        place = self.columns.index(qualifier)
        near = sorted(enumerate(self.columns), key=lambda each: abs(each[0] - place))
        measures = [column for _, column in near if column.is_measure]
        priced = [
            c for c in measures if _SUMS.search(c.key) or any(re.search(r"[.,]\d\d\b", t) for t in c.sample)
        ]
        return priced or measures[:1]

    def beside(self, qualifier: Column) -> Column | None:
        return next(iter(self.priced_by(qualifier)), None)

    def amount_column(self, money: bool = False) -> Column | None:
        """The one that "over 500" speaks of: with money, and of several the sum of each line."""
        measures = [column for column in self.columns if column.is_measure]
        headed = [c for c in measures if c.is_headed and (c.is_money or _SUMS.search(c.key))]
        if headed:
            ranks = (r"total|gesamt|合计|总", r"amount|betrag|importe|montant|金额", _SUMS.pattern)
            return max(headed, key=lambda c: (c.is_money, *(bool(re.search(r, c.key)) for r in ranks)))
        priced = [column for column in measures if column.is_money and len(column.filled) == self.size]
        if priced or self.whole_row.has_amounts:
            return priced[0] if priced else self.whole_row
        return measures[0] if len(measures) == 1 and not money else None

    def date_column(self) -> Column | None:
        return next(iter(self.date_columns), None)

    @cached_property
    def date_columns(self) -> list[Column]:
        """Those that "from March" or "the oldest" may speak of. A record's own date beats its deadline."""
        # The whole row comes before its unheaded parts, whose places may shift from row to row.
        fixed = [c for c in self.columns if c.is_headed or any(cell.datetime for cell in c.markup.values())]
        dated = [column for column in fixed if column.has_dates]
        own = [column for column in dated if _OWN_DATE.fullmatch(column.key)]
        past = [column for column in dated if not _DEADLINE.search(column.key)]
        return own or past or dated or [self.whole_row] * self.whole_row.has_dates
