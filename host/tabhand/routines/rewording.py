"""Whether new words say what the old ones said. The encoder finds synonyms; rules catch its near misses."""

import re
from collections.abc import Callable, Iterable, Sequence
from typing import Protocol

from tabhand.goals.lexicon import CONTRASTS, FILLERS
from tabhand.goals.words import content, presence, reverses, stem, words

SYNONYM = 0.65
_SAME_THING = 0.83
_SWAPPED_WORD = 0.6

# Words that a label gains or loses without becoming another control's.
_PADDING = FILLERS | {"now", "here", "change", "form", "entry", "item", "record", "detail", "full", "enter"}
_FIELD_PADDING = {"address", "number", "no", "optional", "required", "choose", "select", "text", "value"}
# On a form's main button, these all mean "take what I filled in".
_COMMITS = {
    "save",
    "submit",
    "send",
    "store",
    "apply",
    "confirm",
    "ok",
    "done",
    "finish",
    "create",
    "add",
    "update",
}
_EXCLUSIVE = (
    *CONTRASTS,
    *(
        frozenset(members.split())
        for members in (
            "second minute hour day week month year",
            "first middle last maiden",
            "start end due",
            "in out up",
            "min max minimum maximum",
            "from to cc bcc",
        )
    ),
)


class Meaning(Protocol):
    def learn(self, texts: Iterable[str]) -> None: ...

    def alike(self, one: str, other: str) -> float: ...


MeaningFor = Callable[[str], Meaning]
"""The encoder for a text's language. The first call loads it."""


def conflicts(old: str, new: str) -> bool:
    """Opposites, which an encoder finds close."""
    before, after = set(map(stem, words(old))), set(map(stem, words(new)))
    lost, gained = before - after, after - before
    undone = any(
        re.fullmatch(rf"(un|dis|de|in|non){re.escape(a)}", b)
        for x in lost
        for y in gained
        for a, b in ((x, y), (y, x))
    )
    swapped = any(lost & (kin := set(map(stem, members))) and gained & kin for members in _EXCLUSIVE)
    return undone or swapped or reverses(old) != reverses(new) or any(w.isdecimal() for w in lost | gained)


def _own_words(text: str, other: str, padding: Iterable[str], topic: str) -> list[str]:
    """Its words that neither the other text nor the page's subject accounts for."""
    idle = set(map(stem, padding))
    return [
        word
        for word in content(text)
        if presence(word, other) < 1 and stem(word) not in idle and presence(word, topic) < 1
    ]


def closeness(
    old: str,
    new: str,
    meaning_for: MeaningFor,
    topic: str = "",
    is_field: bool = False,
    commits: bool = False,
) -> float:
    """At least SYNONYM if the new label is the old one reworded. `topic` is what the page is about."""
    if not words(old) or not words(new) or conflicts(old, new):
        return 0
    padding = _PADDING | _FIELD_PADDING if is_field else _PADDING
    old, new = (re.sub(r"(?<=\b\w)-(?=\w)", "", text) for text in (old, new))  # e-mail
    shares = any(presence(word, new) == 1 for word in content(old) if stem(word) not in map(stem, padding))
    # A label's leading word is what it does or holds, even where the page's title has that word too.
    lost, gained = (
        _own_words(one, other, padding, " ".join(w for w in words(topic) if is_field or w != words(one)[0]))
        for one, other in ((old, new), (new, old))
    )
    if shares and not lost and not gained:
        return 0.9
    if commits and _is_commit(lost) and _is_commit(gained) and words(new)[0] in _COMMITS:
        return 0.8
    meaning = meaning_for(old)
    whole = meaning.alike(old, new)
    if whole >= _SAME_THING:
        return whole
    if not shares:
        core = meaning.alike(" ".join(lost), " ".join(gained)) if len(lost) == len(gained) == 1 else 0
        return max(whole, core) if whole > 0.5 else whole
    if lost and gained:
        swapped = meaning.alike(" ".join(lost), " ".join(gained))
        return whole if swapped >= _SWAPPED_WORD else min(whole, SYNONYM - 0.01)
    return min(whole, SYNONYM - 0.01)  # A word more or less, as in "Delete all", makes another control.


def _is_commit(own: Sequence[str]) -> bool:
    return len(own) == 1 and own[0] in _COMMITS
