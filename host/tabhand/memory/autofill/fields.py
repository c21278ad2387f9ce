"""Which of a page's fields takes which saved detail: by `autocomplete`, then by label, then by meaning."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby

from tabhand.agent.narration import label_of
from tabhand.agent.validation import is_reachable
from tabhand.memory.autofill.payment import payment_fields
from tabhand.memory.autofill.requests import FillRequest
from tabhand.memory.autofill.vocabulary import ADDRESS, NAMES, purpose_of, read_label
from tabhand.models.meaning import Meaning
from tabhand.protocol.details import Detail
from tabhand.protocol.table import Element, Page
from tabhand.text.lexicon import roles_of
from tabhand.text.words import content, coverage, fold, presence, same

_ALIKE, _LEAD = 0.62, 0.08
_PERSON = ("name", "given-name", "family-name")
_PLACE = ("address", "house", "locality", *ADDRESS)
_GROUPS = {
    "name": _PERSON,
    "address": _PLACE,
    "address-line1": ("address-line1", "house"),
    "contact": (*_PERSON, "email", "tel", *_PLACE),
    "all": tuple(kind for kind in NAMES if kind not in ("all", "contact")),
}
_DECLARED = {"street-address": "address", "country-name": "country", "tel-national": "tel"}
_BY_TYPE = {"email": "email", "tel": "tel"}
# Other words turn these into something else altogether: "Project name", "IP address".
_VAGUE = ("name", "address", "house", "address-level1", "organization-title", "url")
_OTHERS = re.compile(
    r"\b(emergency|friend|referee|spouse|partner|guardian|manager|gift|card|cardholder|notfall\w*|urgence"
    r"|emergencia|karte\w*|tarjeta|carte)\b|紧急|持卡"
)
_WHOLE_FORMS = frozenset(
    content("checkout check out order booking registration signup application page kasse pedido")
)
_REPEATED = re.compile(r"confirm|repeat|again|re-?(enter|type)|verify|wiederhol|bestatig|repet|确认")


@dataclass(frozen=True)
class Field:
    element: Element
    kind: str
    doubt: int = 0
    """The lower the surer."""
    own: Detail | None = None

    @property
    def source(self) -> str:
        return f"own {self.own.label}" if self.own else self.kind


def kinds_wanted(request: FillRequest) -> set[str]:
    return {kind for named in request.kinds for kind in _GROUPS.get(named, (named,))}


def fields_for(request: FillRequest, saved: Sequence[Detail], page: Page, meaning: Meaning) -> list[Field]:
    """At most one field for each detail, all in one form, and those that repeat them for confirmation."""
    payment = payment_fields(page)
    fillable = [e for e in page.elements if _is_fillable(page, e) and e.index not in payment]
    is_broad = bool({"all", "contact"} & set(request.kinds))
    own = [*request.own, *(detail for detail in saved if detail.kind == "other" and "all" in request.kinds)]
    known = _in_context([field for e in fillable if (field := _own(e, own) or _classified(e, meaning))])
    wanted = kinds_wanted(request)
    fields = [f for f in known if f.own or (f.kind in wanted and not (is_broad and f.doubt > 2))]
    for detail in request.own:  # "my work email" goes where an email goes
        if not any(field.own == detail for field in fields):
            fields += [
                Field(f.element, f.kind, f.doubt, detail)
                for f in known
                if f.kind in read_label(detail.label)[0]
            ]
    fields = _where_asked(request, fields, fillable, page)
    if wanted >= set(_PLACE) and any(field.kind in _PLACE for field in fields) and not is_broad:
        # An address has an addressee, where its part of the form asks for one.
        parts = {_part(field.element) for field in fields if field.kind in _PLACE}
        fields += [
            f
            for f in known
            if f.kind in set(_PERSON) - wanted and _part(f.element) in parts and not f.element.value
        ]
    forms = [list(group) for _, group in groupby(sorted(fields, key=_form), _form)]
    best = max(forms, key=_promise, default=[])
    firsts: dict[object, Field] = {}
    for field in sorted(best, key=lambda f: (not f.element.focused, f.doubt > 2, f.element.index)):
        firsts.setdefault((field.source, bool(_REPEATED.search(fold(field.element.name)))), field)
    return sorted(firsts.values(), key=lambda field: field.element.index)


def _is_fillable(page: Page, element: Element) -> bool:
    takes_value = "type" in element.operations or "select" in element.operations
    barred = (
        element.secret or element.is_marked_search or re.search(r"password|one-time", element.autocomplete)
    )
    return takes_value and not barred and is_reachable(page, element)


def _own(element: Element, details: Sequence[Detail]) -> Field | None:
    label = label_of(element)
    fits = (
        d
        for d in details
        if same(d.label, label) or coverage(d.label, label) == 1 <= 2 * coverage(label, d.label)
    )
    return next((Field(element, "other", own=detail) for detail in fits), None)


def _classified(element: Element, meaning: Meaning) -> Field | None:
    label = re.sub(r"\(.*?\)", " ", element.name) or element.placeholder
    foreign = 3 * bool(_OTHERS.search(fold(f"{label} {element.group} {element.section}")))
    declared = next(
        (t for word in element.autocomplete.split() if (t := _DECLARED.get(word, word)) in NAMES), None
    )
    if declared:
        return Field(element, declared, foreign)
    kinds, spare = read_label(label)
    if "tel" in kinds and (element.options or "country" in kinds):
        return None  # A list beside the number, or its country code, holds only a part of it.
    # Sites give `type=tel` to any field of digits, to bring up the keypad.
    typed = _BY_TYPE.get(element.input_type)
    if typed == "email" or (typed and "postal-code" not in kinds and (not spare or "tel" in kinds)):
        kinds = (typed,)
    kinds = tuple(kind for kind in kinds if kind not in ("all", "contact"))
    if specific := [kind for kind in kinds if kind not in _VAGUE] or ([] if spare else list(kinds)):
        is_plain = not spare or bool(_REPEATED.search(fold(label))) or len(kinds) > 1
        return Field(element, specific[0], foreign + (1 if is_plain or not read_label(label)[0] else 3))
    if kinds:
        return None
    for weaker in (element.placeholder, element.hint):
        kinds, spare = read_label(weaker)
        if len(kinds) == 1 and not spare and kinds[0] not in ("all", "contact", "name", "house"):
            return Field(element, kinds[0], foreign + 2)
    kind = _by_meaning(label, meaning)
    return Field(element, kind, foreign + 2) if kind else None


def _by_meaning(label: str, meaning: Meaning) -> str | None:
    names = {kind: NAMES[kind][:2] for kind in _GROUPS["all"] if kind not in ("house", "locality")}
    meaning.learn([label, *(name for pair in names.values() for name in pair)])
    scores = {
        kind: max(min(meaning.alike(label, name), meaning.plain(label, name)) for name in pair)
        for kind, pair in names.items()
    }
    best, second = sorted(scores, key=lambda kind: -scores[kind])[:2]
    return best if scores[best] > _ALIKE and scores[best] - scores[second] > _LEAD else None


def _in_context(fields: list[Field]) -> list[Field]:
    """Beside a field for one half of a name, "Name" is the other half. "Número" needs a street."""

    def settled(field: Field) -> str:
        beside = {other.kind for other in fields if _part(other.element) == _part(field.element)}
        if field.kind == "name" and len(halves := {"given-name", "family-name"} - beside) == 1:
            return halves.pop()
        return "" if field.kind == "house" and not beside & {"address-line1", "address"} else field.kind

    return [Field(field.element, settled(field), field.doubt, field.own) for field in fields]


def _where_asked(
    request: FillRequest, fields: list[Field], fillable: Sequence[Element], page: Page
) -> list[Field]:
    def around(element: Element) -> str:
        return " ".join((element.name, element.hint, element.group, element.section, element.autocomplete))

    if request.purpose:
        purposes = [(field, purpose_of(around(field.element))) for field in fields]
        suited = [field for field, purpose in purposes if purpose == request.purpose]
        return suited or [field for field, purpose in purposes if not purpose]
    named = [
        word for word in content(request.where) if not roles_of(word) and word not in ("form", "section")
    ]
    if not named:
        return fields
    if inside := [f for f in fields if all(presence(word, around(f.element)) for word in named)]:
        return inside
    if (
        set(read_label(request.where)[0]) & {field.kind for field in fields}
        and not read_label(" ".join(named))[1]
    ):
        return fields
    # "Use my email as the username"
    targets = [e for e in fillable if all(presence(word, f"{e.name} {e.placeholder}") for word in named)]
    # "Fill in the checkout" names the page, and no part of it.
    about = " ".join(
        (page.title, page.url, *page.headings[:1], *(e.name for e in page.elements if e.submits))
    )
    if not targets and (set(named) & _WHOLE_FORMS or all(presence(word, about) for word in named)):
        return fields
    if len(request.kinds) + len(request.own) == 1 and not {"all", "contact"} & set(request.kinds):
        return [
            Field(e, (*request.kinds, "other")[0], own=next(iter(request.own), None)) for e in targets[:1]
        ]
    return []


def _part(element: Element) -> tuple[object, ...]:
    return element.form, element.frame_origin, element.section


def _form(field: Field) -> tuple[int, str]:
    return field.element.form or 0, field.element.frame_origin


def _promise(fields: list[Field]) -> tuple[object, ...]:
    """The form that the user is in, else the one that takes the most, and not the footer's newsletter."""
    elements = [field.element for field in fields]
    return (
        len({field.source for field in fields}),
        any(element.focused for element in elements),
        any(element.state == "ready" for element in elements),
        any(element.landmark not in ("footer", "aside", "header") for element in elements),
        -min(field.doubt > 2 for field in fields),
        -elements[0].index,
    )
