"""Texts in which `{Field}` stands for a parameter's value, and `{{` or `}}` for a brace."""

import re
from collections.abc import Iterable, Mapping

from tabhand.text.tokens import CJK
from tabhand.text.words import fold, same

_PART = re.compile(r"\{\{|\}\}|\{([^{}]+)\}")
_LETTER = rf"[^\W_{CJK}]"


def fields_in(template: str) -> list[str]:
    return [match[1] for match in _PART.finditer(template) if match[1]]


def fill(template: str, values: Mapping[str, str]) -> str:
    return _PART.sub(lambda match: values.get(match[1], match[0]) if match[1] else match[0][0], template)


def respelled(template: str, names: Iterable[str]) -> str:
    """With each field written as its parameter is."""
    return _PART.sub(
        lambda match: f"{{{named(match[1], names) or match[1]}}}" if match[1] else match[0], template
    )


def literal(text: str) -> str:
    return text.replace("{", "{{").replace("}", "}}")


def named(label: str, names: Iterable[str]) -> str | None:
    """The name that a person means by this label, whatever its case, accents and punctuation."""
    names = list(names)
    if label in names:
        return label
    alike = [name for name in names if fold(name) == fold(label)] or [n for n in names if same(n, label)]
    return alike[0] if len(alike) == 1 else None


def _whole(text: str) -> str:
    """A pattern for the text where it is not part of a longer word or number."""
    start = rf"(?<!{_LETTER})(?<!\d[.,])" if re.match(_LETTER, text) else ""
    end = rf"(?!{_LETTER})(?![.,]\d)" if re.match(_LETTER, text[-1]) else ""
    return f"{start}{re.escape(text)}{end}"


def holds(text: str, part: str) -> bool:
    return bool(fold(part)) and re.search(_whole(fold(part)), fold(text)) is not None


def with_fields(text: str, values: Mapping[str, str]) -> str:
    """The template of which this text is the filling. Longer values are looked for first."""
    names = sorted((name for name in values if values[name].strip()), key=lambda name: -len(values[name]))
    if not names:
        return literal(text)
    pattern = "|".join(f"({_whole(values[name].strip())})" for name in names)
    pieces, end = [], 0
    for match in re.finditer(pattern, text, re.IGNORECASE):
        pieces += [literal(text[end : match.start()]), f"{{{names[(match.lastindex or 1) - 1]}}}"]
        end = match.end()
    return "".join(pieces) + literal(text[end:])
