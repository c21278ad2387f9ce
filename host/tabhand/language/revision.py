"""Writes the changes of "same again but 7.5 hours" into the earlier goal."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Protocol

from tabhand.agent.narration import quoted
from tabhand.language.clauses import Clause
from tabhand.language.parser import Parse
from tabhand.language.phrasing import PARTS, Phrase, pattern
from tabhand.models.meaning import Meaning
from tabhand.text.tokens import CJK, tokenize
from tabhand.text.values import Shape, shape_of
from tabhand.text.words import coverage, fold, same, words

_SAME_FIELD = 0.6
_CLEAR_LEAD = 0.07
_LABEL_WORDS = 3
_QUOTES = "\"'“”„«»「」"

_PIECE = pattern(
    r"""[:;-]? ?(?:(?:but|except|only|just|this time|today(?= \S)|now|make (?:it|that|the)|use|using|set
    |change
    |aber|nur|diesmal|auch|pero|solo|salvo|esta vez|mais|sauf|cette fois(?:-ci)?|aussi),? |但是?|不过|只是
    |这次)*
    (?P<lead>(?:for|with|to|on|in|at|fur|mit|bei|an|am|para|con|a|en|pour|avec|sur) |给|用|[改换][成为]|是)?
    (?:(?:the|der|die|das|den|dem|el|le) )?(?P<rest>.+?)
    (?: (?:too|as well|instead|this time|today|now|auch|diesmal|stattdessen|tambien|esta vez|aussi
    |cette fois))*"""
)
_SWAPS = [
    pattern(source)
    for source in (
        r"""(?P<new>.+?),? (?:instead of|rather than|in place of|not|(?:an)?statt|anstelle von|en (?:vez
        |lugar) de
        |au lieu de|a la place de) (?P<old>.+)""",
        r"(?:replace|swap|ersetze|cambia|remplace) (?P<old>.+?) (?:with|by|for|durch|por|par) (?P<new>.+)",
        r"把?(?P<old>.+?)[改换][成为](?P<new>.+)",
        r"(?P<old>.+?) (?:to|->|→) (?P<new>.+)",
    )
]
_BUT = re.compile(r" (?:but|except|aber|pero|mais) ")
_FOR = ("for", "fur", "para", "pour", "给", "换成", "换为")
_JOINER = re.compile(
    r"^(?:(?:to|is|as|of|at|auf|ist|als|a|es|de|est) |[=:是为] ?)| (?:as|for|als|como|comme)$", re.I
)
_NUMBER = re.compile(r"(?<![\d.,:/@-])(?<![^\W" + CJK + r"])\d+(?:[.,]\d+)*(?![\d:/@-])")
_NAME = re.compile(r"(?<=[ " + CJK + r"])[A-ZÀ-Þ]\w+(?: [A-ZÀ-Þ]\w+)*")


class Reader(Protocol):
    @property
    def meaning(self) -> Meaning: ...

    @property
    def parse(self) -> Callable[[str], Parse]: ...


def _clauses(text: str, reader: Reader) -> Sequence[Clause]:
    return reader.parse(text).readings[0].clauses


class UnclearError(Exception):
    """There is no run to change, or no one place in it for a change. The message says so to the user."""


@dataclass(frozen=True)
class _Slot:
    """A value in the earlier goal."""

    start: int
    end: int
    text: str
    shape: Shape
    labels: tuple[str, ...]
    """The goal's words for its field, and the page's."""
    before: str
    after: str
    is_quoted: bool = False

    def overlaps(self, other: "_Slot") -> bool:
        return self.start < other.end and other.start < self.end


def rewritten(goal: str, fills: Mapping[str, str], changes: str, reader: Reader) -> tuple[str, float]:
    """The new goal, and how well the worst-fitting change fitted. Raises UnclearError."""
    slots = _slots(goal, fills, reader)
    edits: dict[_Slot, str] = {}
    additions: list[str] = []
    fits = []
    for piece in _pieces(changes):
        free = [slot for slot in slots if not any(slot.overlaps(used) for used in edits)]
        fit, slot, value = _place(piece, goal, free, reader)
        fits.append(fit)
        if slot is None:
            additions.append(value)
        else:  # A name that stands twice is one name, but two equal numbers are two values.
            twins = [twin for twin in free if twin.text == slot.text and twin.shape in ("text", "email")]
            edits |= dict.fromkeys([slot, *twins], value)
    for slot in sorted(edits, key=lambda slot: -slot.start):
        value = edits[slot].strip(_QUOTES) if slot.is_quoted else edits[slot]
        goal = goal[: slot.start] + value + goal[slot.end :]
    for addition in additions:
        goal = _with_clause(goal, addition, reader)
    return goal, min(fits, default=0)


def revalued(values: Mapping[str, str], changes: str, reader: Reader) -> tuple[dict[str, str], float]:
    """The same for a routine's values, by parameter."""
    text, slots = "", {}
    for label, value in values.items():
        text += f"{label} {value}\n"
        slots[label] = _Slot(
            len(text) - len(value) - 1, len(text) - 1, value, shape_of(value), (label,), "", ""
        )
    changed, fits = dict(values), []
    for piece in _pieces(changes):
        fit, slot, value = _place(piece, text, [slot for slot in slots.values() if slot.text], reader)
        if not (labels := [label for label, own in slots.items() if slot and own.overlaps(slot)]):
            raise UnclearError(f"The routine has no field for {quoted(piece)}.")
        changed[labels[0]] = value.strip(_QUOTES)
        del slots[labels[0]]
        fits.append(fit)
    return changed, min(fits, default=0)


def _pieces(changes: str) -> list[str]:
    pieces: list[str] = []
    for part in (part for whole in Phrase(changes).split(PARTS) for part in Phrase(whole).split(_BUT)):
        if pieces and re.match(r"not \S+$", part, re.I):
            pieces[-1] += f" {part}"
        elif not re.fullmatch(r"but|aber|pero|mais|但是?|不过|this time|today", part, re.I):
            pieces.append(part)
    return pieces


def _slots(goal: str, fills: Mapping[str, str], reader: Reader) -> list[_Slot]:
    found: dict[tuple[int, int], list[str]] = {}
    at = 0
    for clause in _clauses(goal, reader):
        labels = [*clause.all("T"), *clause.all("K")] if clause.all("V") else list(clause.all("K"))
        for span in clause.spans:
            if (start := goal.find(span.text, at)) >= 0:
                at = start + len(span.text)
                if span.tag in "VRPO":
                    found[start, at] = labels if span.tag == "V" else list(clause.all("K"))
    for value in fills:
        if typed := re.search(rf"(?<![^\W{CJK}]){re.escape(value)}(?![^\W{CJK}])", goal, re.I):
            found.setdefault(typed.span(), [])
    whole = [span for span in found if shape_of(goal[slice(*span)]) not in ("text", "number")]
    for match in (*_NUMBER.finditer(goal), *_NAME.finditer(goal)):
        if not any(start <= match.start() < end for start, end in whole):
            around = (labels for (start, end), labels in found.items() if start <= match.start() < end)
            found.setdefault(match.span(), next(around, []))
    slots = []
    for (start, end), labels in found.items():
        text = goal[start:end]
        fields = [label for value, label in fills.items() if same(value, text)]
        before = ("", *words(goal[:start]))[-1]
        after = re.match(r" ?(\w*)", goal[end:])
        is_quoted = start > 0 and goal[start - 1] in _QUOTES
        names = (*labels, *fields)
        slots.append(
            _Slot(start, end, text, shape_of(text), names, before, after[1] if after else "", is_quoted)
        )
    return slots


def _place(piece: str, goal: str, slots: list[_Slot], reader: Reader) -> tuple[float, _Slot | None, str]:
    """The slot that a change replaces and its new value, or no slot and a clause to add."""
    parts = Phrase(piece).match(_PIECE) or {"lead": "", "rest": piece}
    lead, rest = fold(parts["lead"]), parts["rest"]
    clauses = _clauses(rest, reader)
    if any(clause.act == "no" for clause in clauses):
        return 0.1, None, rest
    if any(clause.all("O") for clause in clauses):
        rest = rest.removesuffix(" one")
    for swap in filter(None, (Phrase(rest).match(source) for source in _SWAPS)):
        old = (Phrase(swap["old"]).match(_PIECE) or {"rest": swap["old"]})["rest"]
        if found := re.search(rf"(?<![^\W{CJK}]){re.escape(old)}(?![^\W{CJK}])", goal, re.I):
            is_value = any(slot.start < found.end() and found.start() < slot.end for slot in slots)
            if is_value or not re.search(r" (to|->|→) |[改换]", rest):
                new = swap["new"]
                if shape_of(old) == "number" and (number := _NUMBER.match(new)):
                    new = number[0]  # "7.5 hours instead of 8"
                return 3, _Slot(*found.span(), found[0], "number", (), "", ""), new
    ranked = sorted(
        (
            (fit, slot, value)
            for label, value in _readings(rest)
            for slot in slots
            if (fit := _fit(lead, label, value, slot, reader)) > 0
        ),
        key=lambda option: -option[0],
    )
    is_guess = not ranked or (ranked[0][0] < 2 and ranked[0][1].shape == "text")
    names_a_field = any(c.all("T") and (c.all("V") or c.act in ("on", "off", "check")) for c in clauses)
    if is_guess and names_a_field and lead not in _FOR:
        return 0.1, None, rest
    if not ranked:
        raise UnclearError(f"Found nothing in {quoted(goal)} for {quoted(rest)} to replace.")
    fit, slot, value = ranked[0]
    for rival_fit, rival, _ in ranked[1:]:
        if fit - rival_fit < _CLEAR_LEAD and not rival.overlaps(slot) and rival.text != slot.text:
            raise UnclearError(
                f"{quoted(value)} could replace {quoted(slot.text)} or {quoted(rival.text)}. "
                f"Say which, as in “same but {value} instead of {slot.text}”."
            )
    return fit, slot, value


def _readings(piece: str) -> Iterator[tuple[str, str]]:
    """Each way to see a field's name and a value in it."""
    yield "", piece
    if unit := re.fullmatch(r"(\d[\d.,]*)([^\W\d]+)", piece):
        yield unit[2], unit[1]
    tokens = tokenize(piece)
    for count in range(1, len(tokens)):
        head, tail = piece[: tokens[count - 1].end], piece[tokens[count].start :]
        if count <= _LABEL_WORDS:
            yield head, _JOINER.sub("", tail)
        if len(tokens) - count <= _LABEL_WORDS:
            yield tail, _JOINER.sub("", head)


def _fit(lead: str, label: str, value: str, slot: _Slot, reader: Reader) -> float:
    shape, meaning = shape_of(value), reader.meaning
    if not words(value) or (shape != slot.shape and slot.shape != "text"):
        return 0
    similarity = 1.0 if slot.shape != "text" else meaning.plain(value, slot.text)
    similarity += 0.3 * (lead != "" and lead == slot.before) + 0.15 * (
        value[0].isupper() == slot.text[0].isupper()
    )
    if not label:
        if lead in _FOR or (value[0] in _QUOTES and slot.is_quoted):
            return max(similarity, 0.01) + slot.is_quoted if shape == slot.shape else 0
        if slot.shape == "text" and re.search(r"\d", value) and not re.search(r"\d", slot.text):
            return 0
        return similarity if similarity > 0.3 or lead else 0
    if coverage(label, " ".join((*slot.labels, slot.before, slot.after))) == 1:
        return 2.5 + 0.1 * len(words(label)) + 0.2 * similarity + 0.2 * same(label, slot.after)
    names = (*slot.labels, slot.after) if shape == "number" else slot.labels
    if shape == "number" and any(fold(name).startswith(fold(label)[:1]) for name in names) and len(label) < 4:
        return 2.4  # "7.5h"
    closeness = max((meaning.alike(label, name) for name in names), default=0)
    if closeness > _SAME_FIELD:
        return 1.5 + closeness
    return 0.4 if shape == slot.shape == "number" and not slot.labels and len(words(label)) == 1 else 0


def _with_clause(goal: str, clause: str, reader: Reader) -> str:
    """Before the goal's closing submit, if it has one. A ban on submitting takes its place."""
    *earlier, last = _clauses(goal, reader)
    if not earlier or last.act not in ("submit", "do"):
        return f"{goal.rstrip('. ')}, {clause}"
    head = goal[: goal.rfind(last.text)].rstrip(", ")
    bans = last.act == "submit" and any(part.act == "no" for part in _clauses(clause, reader))
    return f"{head}, {clause}" if bans else f"{head}, {clause}, {last.text}"
