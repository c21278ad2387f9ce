"""A goal's clauses as JSON, for a language model to fill in. It can only point at the goal's own words."""

from collections.abc import Iterator, Sequence
from typing import Any, Literal

from pydantic import BaseModel, ConfigDict, Field

from tabhand.intent.tree import Goal
from tabhand.language.clauses import ACTS, Head, Tagged, clauses_of
from tabhand.language.trees import goal_of
from tabhand.text.tokens import Token, tokenize

_MAX_CLAUSES = 8
_SPANS = {
    "control": "T",
    "value": "V",
    "record": "R",
    "kind": "K",
    "rank": "O",
    "all": "Q",
    "spared": "X",
    "place": "P",
    "test": "C",
}


class _Clause(BaseModel):
    """A clause of the tree, as fixtures/training/README.md defines it."""

    model_config = ConfigDict(extra="forbid")

    words: str
    act: str
    many: bool = False
    governed: Literal["", "<", ">"] = ""
    control: str = ""
    value: str = ""
    record: str = ""
    kind: str = ""
    rank: str = ""
    all: str = ""
    spared: str = ""
    place: str = ""
    test: str = ""


class _Answer(BaseModel):
    clauses: list[_Clause] = Field(min_length=1, max_length=_MAX_CLAUSES)


def _runs(goal: str, tokens: Sequence[Token]) -> Iterator[tuple[str, range]]:
    """Each run of words, as it is written. A quotation alone is given without its quotes."""
    for first, start in enumerate(tokens):
        yield start.text, range(first, first + 1)
        for last in range(first + 1, len(tokens)):
            yield goal[start.start : tokens[last].end], range(first, last + 1)


def schema_for(goal: str) -> dict[str, Any]:
    run = {"$ref": "#/$defs/run"}
    fields = {
        "words": run,
        "act": {"enum": ACTS},
        "many": {"type": "boolean"},
        "governed": {"enum": ["<", ">"]},
        **dict.fromkeys(_SPANS, run),
    }
    clause = {
        "type": "object",
        "properties": fields,
        "required": ["words", "act"],
        "additionalProperties": False,
    }
    return {
        "$defs": {"run": {"enum": list(dict.fromkeys(text for text, _ in _runs(goal, tokenize(goal))))}},
        "type": "object",
        "properties": {
            "clauses": {"type": "array", "items": clause, "minItems": 1, "maxItems": _MAX_CLAUSES}
        },
        "required": ["clauses"],
        "additionalProperties": False,
    }


def tree_of(answer: str, goal: str) -> Goal:
    """Raises ValueError unless the clauses take all its words in order, and hold their own spans."""
    tokens, tagged = tokenize(goal), list[Tagged]()
    runs = list(_runs(goal, tokens))

    def place(text: str, free: Sequence[int]) -> range:
        for written, run in runs:
            if written == text and all(at in free for at in run):
                return run
        raise ValueError(f"{text!r} is not there")

    def skip(until: int) -> None:
        for token in tokens[len(tagged) : until]:
            if not tagged or any(character.isalnum() for character in token.text):
                raise ValueError(f"{token.text!r} is left out")
            tagged.append(Tagged(token, tagged[-1].head, False))

    for clause in _Answer.model_validate_json(answer).clauses:
        if clause.act not in ACTS:
            raise ValueError(f"{clause.act!r} is no act")
        whole = place(clause.words, range(len(tagged), len(tokens)))
        skip(whole.start)
        marks: dict[int, tuple[str, bool]] = {}
        for name, tag in _SPANS.items():
            if text := getattr(clause, name):
                span = place(text, [at for at in whole if at not in marks])
                marks |= {at: (tag, at == span.start) for at in span}
        head = Head(clause.act, clause.governed, clause.many)
        tagged += [Tagged(tokens[at], head, at == whole.start, *marks.get(at, ("", False))) for at in whole]
    skip(len(tokens))
    built = goal_of(clauses_of(goal, tagged))
    if built.unplaced:
        raise ValueError("some of its words have no place in a tree")
    return built.goal
