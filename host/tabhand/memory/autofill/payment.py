"""Tells the fields that belong to a payment, which no saved detail goes into."""

import re
from collections.abc import Sequence
from itertools import groupby, takewhile

from tabhand.memory.autofill.vocabulary import purpose_of, read_label
from tabhand.protocol.table import Element, Page
from tabhand.text.words import fold

_CARD = r"card|karte|kreditkarte|tarjeta|carte|cartao|carta"
# A field that only a payment asks for.
_INSTRUMENT = re.compile(
    rf"""\b(({_CARD}|cc)n?\ ?(num|no\b|holder|inhaber|verification|security)|(credit|debit|bank)\ ?card
    | (on|of|de|del|der|la)\ (the\ )?({_CARD})\b | cv[vcn]2?\b|csc\b|cryptogramme|iban\b|bic\b|swift\b
    | sort\ code|routing\ number|account\ ?holder|kontoinhaber|titulaire|titular\b) | 卡号|持卡|安全码""",
    re.VERBOSE,
)
_OTHER_CARD = re.compile(r"loyalty|gift|member|library|reward|identity|\bid\b|kundenkarte|fidelit")
_EXPIRY = re.compile(
    r"\b(exp\b|expir|valid (thru|until|to)|gultig|ablauf|caducidad|vencimiento|mm ?/ ?[yaj]{2})|有效期"
)
_PAYMENT = re.compile(
    rf"\b(pay|payments?|({_CARD})s?|direct debit|bank|\w*zahlung\w*|bezahl\w*|pago|paiement"
    r"|pagamento|betal\w+)\b|支付|付款|银行卡"
)
_OF_A_CARDHOLDER = {"name", "given-name", "family-name", "postal-code", "country"}
_STREET = {"address", "address-line1"}


def payment_fields(page: Page) -> set[int]:
    """Their indexes."""
    fields = [e for e in page.elements if e.input_type or e.secret or {"type", "select"} & {*e.operations}]
    instruments = [field for field in fields if _is_instrument(field)]
    found = {f.index for f in fields if f in instruments or _EXPIRY.search(_words_on(f))}
    frames = {field.frame_origin for field in instruments} - {""}
    for field in fields:
        if field.frame_origin in frames or (
            _is_under_payment(field, fields, instruments) and not _is_of_an_address(field)
        ):
            found.add(field.index)
    for _, run in groupby(fields, lambda field: (field.form, field.section, field.group)):
        found |= {field.index for field in _beside_instruments(list(run), instruments)}
    return found


def _words_on(field: Element) -> str:
    return fold(f"{field.name} {field.placeholder} {field.hint}")


def _is_instrument(field: Element) -> bool:
    said = _words_on(field)
    declared = re.search(r"\b(cc|transaction)-", field.autocomplete)
    return bool(declared or (_INSTRUMENT.search(said) and not _OTHER_CARD.search(said)))


def _is_of_an_address(field: Element) -> bool:
    """A billing address often stands in the part for payment."""
    labels = (field.name, field.group, field.autocomplete)
    return any(purpose_of(label) and not _PAYMENT.search(fold(label)) for label in labels)


def _is_under_payment(field: Element, fields: Sequence[Element], instruments: Sequence[Element]) -> bool:
    """A legend or a heading over the whole form is the page's, and says nothing of one field."""
    form = [other for other in fields if other.form == field.form]
    asks_for_more = any(_STREET & set(_kinds(other)) for other in form)
    for part in ("group", "section"):
        if not (title := getattr(field, part)):
            continue
        is_whole = all(getattr(other, part) == title for other in form)
        if _PAYMENT.search(fold(title)) and not _OTHER_CARD.search(fold(title)):
            return not (is_whole and asks_for_more)
        if not is_whole:
            beside = (other for other in instruments if other.form == field.form)
            return any(getattr(other, part) == title for other in beside) and not purpose_of(title)
    return False


def _kinds(field: Element) -> tuple[str, ...]:
    return read_label(field.name or field.placeholder)[0]


def _beside_instruments(run: list[Element], instruments: Sequence[Element]) -> list[Element]:
    """The fields among a card's, the name before them, and the name or postcode after them."""
    places = [at for at, field in enumerate(run) if field in instruments]
    if not places:
        return []
    before, among, rest = run[: places[0]], run[places[0] : places[-1] + 1], run[places[-1] + 1 :]
    after = list(takewhile(lambda field: set(_kinds(field)) <= _OF_A_CARDHOLDER, rest))
    starts_address = any(_STREET & set(_kinds(field)) for field in rest[len(after) :][:1])
    holder = [field for field in before[-1:] if _kinds(field) == ("name",)]
    return [*holder, *among, *([] if starts_address else after)]
