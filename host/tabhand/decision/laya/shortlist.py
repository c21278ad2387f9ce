"""Narrows a wide table to what the goal could mean. What the goal names is never dropped."""

import unicodedata
from collections.abc import Callable, Sequence
from dataclasses import dataclass

Rank = Callable[[str, Sequence[str]], Sequence[float]]
"""Scores each option's relevance to a text."""

_RANKED = 200
"""The most candidates handed to `Rank`, which bounds its time on a huge page."""


@dataclass(frozen=True)
class Candidate:
    name: str
    context: str = ""
    """The text of its row, which tells it from others of the same name."""
    urgent: bool = False
    """Likely to be needed although no goal names it: a field, a form's button, a dialog's control."""


def shortlist(goal: str, candidates: Sequence[Candidate], limit: int, rank: Rank | None = None) -> list[int]:
    """The positions to keep, in order: `limit` of them, or all that the goal names if those are more."""
    if len(candidates) <= limit:
        return list(range(len(candidates)))
    wanted = _words(goal)
    kept = _named(wanted, candidates, limit)
    asked = set(wanted)
    scores = {
        i: _overlap(asked, c.name) + _overlap(asked, c.context) / 2 + c.urgent / 2
        for i, c in enumerate(candidates)
        if i not in kept
    }
    room = max(0, limit - len(kept))
    rest = sorted(scores, key=lambda i: -scores[i])[: max(room, _RANKED)]
    if rank and room:
        meanings = rank(goal, [f"{candidates[i].name} {candidates[i].context[:80]}".strip() for i in rest])
        for place, (_, i) in enumerate(sorted(zip(meanings, rest, strict=True), key=lambda pair: -pair[0])):
            scores[i] += 1 - place / len(rest)
        rest.sort(key=lambda i: -scores[i])
    return sorted([*kept, *rest[:room]])


def _named(wanted: list[str], candidates: Sequence[Candidate], limit: int) -> set[int]:
    phrase = f" {' '.join(wanted)} "
    words = [_words(candidate.name) for candidate in candidates]
    kept = {i for i, name in enumerate(words) if name and f" {' '.join(name)} " in phrase}
    # A word that few elements have singles them out, whether it is in their name or their row.
    vocabularies = [{*name, *_words(c.context)} for name, c in zip(words, candidates, strict=True)]
    singled: set[int] = set()
    for word in set(wanted):
        holders = {i for i, vocabulary in enumerate(vocabularies) if word in vocabulary}
        if len(holders) <= limit // 6:
            singled |= holders
    # "Delete" in the goal does not name every row's Delete when the goal also points at a row.
    pointed = {tuple(words[i]) for i in kept & singled if candidates[i].context}
    crowd = len(kept) > limit
    return singled | {i for i in kept if not (crowd and candidates[i].context and tuple(words[i]) in pointed)}


def _overlap(asked: set[str], text: str) -> float:
    words = set(_words(text))
    return len(words & asked) / len(words) if words else 0.0


def _words(text: str) -> list[str]:
    """Folded words. Each letter of a script that sets no spaces, and each symbol, is a word of its own."""
    pieces = []
    for letter in unicodedata.normalize("NFKD", text).casefold():
        kind = unicodedata.category(letter)
        if unicodedata.combining(letter) or kind == "Cf" or letter == "\ufe0f":
            continue
        if kind[0] in "PZC":
            pieces.append(" ")
        elif kind[0] == "S" or _is_unspaced(letter):
            pieces.append(f" {letter} ")
        else:
            pieces.append(letter)
    return "".join(pieces).split() or text.split()


def _is_unspaced(letter: str) -> bool:
    # Hebrew and Arabic count, like Korean, because they join particles to the word.
    point = ord(letter)
    return (
        0x0590 <= point <= 0x06FF or 0x0E00 <= point <= 0x11FF or 0x1780 <= point <= 0x17FF or point >= 0x2E80
    )
