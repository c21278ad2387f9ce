"""A saved detail in the terms of one field: whole or in part, as text or as one of its options."""

import re
from collections.abc import Sequence

from tabhand.memory.autofill.fields import Field
from tabhand.page.options import option_named
from tabhand.protocol.actions import Action
from tabhand.protocol.details import Detail
from tabhand.protocol.table import Element
from tabhand.text.words import coverage, same

_HOUSE = re.compile(r"^(\d+[a-z]?(?:[-/]\d+)?),? (.+)$|^(.+?),? (\d+ ?[a-z]?(?:[-/]\d+)?)$", re.I)


def value_of(field: Field, fields: Sequence[Field], saved: Sequence[Detail]) -> str:
    """Empty if nothing is saved for it."""
    if field.own:
        return field.own.value
    have: dict[str, str] = {detail.kind: detail.value for detail in saved}
    beside = {other.kind for other in fields}

    def joined(between: str, *kinds: str) -> str:
        return between.join(have[kind] for kind in kinds if kind in have)

    street, house = have.get("address-line1", ""), ""
    if "house" in beside and (parts := _HOUSE.match(street)):
        street, house = parts[2] or parts[3], parts[1] or parts[4]
    match field.kind:
        case "name":
            halves = joined("", "family-name", "given-name")
            return (
                halves
                if re.fullmatch(r"[\u3400-\u9fff]+", halves)
                else joined(" ", "given-name", "family-name")
            )
        case "house":
            return house
        case "locality":
            return joined(" ", "postal-code", "address-level2")
        case "address" | "address-line1":
            if field.kind == "address" and "address-line1" in beside:
                return "" if "address-line2" in beside else have.get("address-line2", "")
            lines = [street, "" if "address-line2" in beside else have.get("address-line2", "")]
            if field.kind == "address" and not beside & {"postal-code", "address-level2", "locality"}:
                rest = (kind for kind in ("address-level1", "country") if kind not in beside)
                lines += [
                    joined(" ", "postal-code", "address-level2"),
                    *(have.get(kind, "") for kind in rest),
                ]
            return ("\n" if field.element.input_type == "textarea" else ", ").join(filter(None, lines))
    return have.get(field.kind, "")


def action_for(field: Field, value: str, saved: Sequence[Detail]) -> Action | None:
    """None if the field is a list that does not have the value."""
    element = field.element
    if "select" in element.operations and (element.options or "type" not in element.operations):
        names = [value, *(name for detail in saved if detail.value == value for name in detail.also)]
        option = _option(element, names) if element.options else value
        return Action(operation="select", index=element.index, value=option) if option else None
    is_date = field.kind == "bday" and re.fullmatch(r"\d{4}-\d\d-\d\d", value)
    return Action(
        operation="type", index=element.index, value=value, value_kind="date" if is_date else "text"
    )


def _option(element: Element, names: Sequence[str]) -> str | None:
    labels = [option.label for option in element.options]
    if named := next(filter(None, (option_named(name, labels) for name in names)), None):
        return named
    longer = [
        label
        for label in labels
        if any(coverage(name, label) == 1 and label.startswith(name) for name in names)
    ]
    return longer[0] if len(longer) == 1 and len(names[0]) > 3 else None


def holds(element: Element, action: Action) -> bool:
    """A field may have reformatted what it was given, as phone fields do."""
    chosen = [option.label for option in element.options if option.selected]
    return any(same(action.value or "", held) for held in (element.value or "", *chosen))
