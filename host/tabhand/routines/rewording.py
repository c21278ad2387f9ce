"""Whether new words say what the old ones said. The encoder finds synonyms; rules catch its near misses."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from typing import Protocol

from tabhand.text.lexicon import CONTRASTS, FILLERS
from tabhand.text.words import content, presence, reverses, stem, words

SYNONYM = 0.65
DOUBTFUL = SYNONYM - 0.01
_RELATED = 0.5
SAME_THING = 0.78
_SAME_DESPITE_MORE = 0.85
_SWAPPED_WORD = 0.7
_UNIT = re.compile(r"(?<=\w) ?\(([A-Z]{3}|[^\w\s]|[a-z]{1,2})\)$")


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


def _stems(text: str) -> frozenset[str]:
    return frozenset(map(stem, text.split()))


# Words that a label gains or loses without becoming another control's.
_PADDING = FILLERS | _words("am when now here mark set changes form entry item details full enter")
_FIELD_PADDING = _PADDING | _words("name address number no line text value optional required choose select")
# On the button of a form that was filled in, these all mean "take it".
_COMMITS = _stems(
    "save submit send store apply confirm ok done finish create add update continue next proceed"
)
_EXCLUSIVE = (
    *(_stems(" ".join(members)) for members in CONTRASTS),
    _stems("second minute hour day week month year"),
    _stems("first middle last maiden"),
    _stems("start end due"),
    _stems("in out up"),
    _stems("min max minimum maximum"),
    _stems("from to cc bcc"),
    _stems("sender recipient"),
    _stems("net gross"),
    _stems("home work"),
    _stems("name address number"),
    _stems("departure arrival return"),
    _stems("adult child children infant"),
    _stems("latitude longitude"),
    _stems("height width length depth"),
)


class Meaning(Protocol):
    def alike(self, one: str, other: str) -> float: ...


MeaningFor = Callable[[str], Meaning]
"""The encoder for a text's language. The first call loads it."""


@dataclass(frozen=True)
class Setting:
    """What is known of the control beside its words."""

    topic: str = ""
    """What the page and the section are about."""
    is_field: bool = False
    commits: bool = False
    """It sends the form that was filled in."""
    is_only_of_kind: bool = False
    """Such as the form's one text area, where the old control was one too."""


def _spelled_out(label: str) -> str:
    """As "e-mail" is one word, and the "no." of "Order no." denies nothing."""
    return re.sub(r"(?i)(?<=\w )no\.?$", "number", re.sub(r"(?<=\b\w)-(?=\w)", "", label))


def conflicts(old: str, new: str) -> bool:
    """Opposites, which an encoder finds close."""
    old, new = _spelled_out(old), _spelled_out(new)
    before, after = set(map(stem, words(old))), set(map(stem, words(new)))
    lost, gained = before - after, after - before
    pairs = [pair for one in lost for other in gained for pair in ((one, other), (other, one))]
    undone = any(re.fullmatch(rf"(un|dis|de|in|non|sub|re){re.escape(root)}", word) for root, word in pairs)
    swapped = any(lost & kin and gained & kin for kin in _EXCLUSIVE)
    return undone or swapped or reverses(old) != reverses(new) or any(w.isdecimal() for w in lost | gained)


def _own_words(text: str, other: str, setting: Setting) -> list[str]:
    """Its words that neither the other text nor the page's subject accounts for."""
    padding = _FIELD_PADDING if setting.is_field else _PADDING
    # A button's leading word is what it does, even where the page's title has that word too.
    verb = None if setting.is_field else words(text)[0]
    return [
        word
        for word in content(text)
        if presence(word, other) < 1
        and word not in padding
        and (word == verb or presence(word, setting.topic) < 1)
    ]


def closeness(old: str, new: str, meaning_for: MeaningFor, setting: Setting) -> float:
    """At least SYNONYM if the new label is the old one reworded."""
    old, new = _spelled_out(old), _spelled_out(new)
    if not words(old) or not words(new) or conflicts(old, new):
        return 0
    if setting.is_field and "(" not in old:
        new = _UNIT.sub("", new)
    lost, gained = _own_words(old, new, setting), _own_words(new, old, setting)
    telling = [word for word in content(old) if word not in _FIELD_PADDING] or content(old)
    shares = any(presence(word, new) == 1 and word not in FILLERS for word in telling)
    if shares and not lost and not gained:
        return 0.9
    if setting.commits and lost and gained and all(stem(word) in _COMMITS for word in lost + gained):
        return 0.8
    meaning = meaning_for(old)
    whole = meaning.alike(old, new)
    if whole >= (_SAME_DESPITE_MORE if shares and not lost else SAME_THING):
        return whole
    swapped = meaning.alike(" ".join(lost), " ".join(gained)) if lost and gained else 0
    if shares:
        # A word more or less, as in "Delete all", makes another control.
        return whole if min(whole, swapped) >= _SWAPPED_WORD else min(whole, DOUBTFUL)
    if setting.is_only_of_kind and swapped >= _SWAPPED_WORD:
        return swapped
    if any(one[:4] == other[:4] for one in lost for other in gained):
        return min(whole, DOUBTFUL)  # The encoder is taken in by a shared root, as in "payer" and "payee".
    if setting.is_only_of_kind and lost and whole >= _RELATED:
        return max(whole, SYNONYM)
    return max(whole, swapped) if whole >= _RELATED and len(lost) == len(gained) == 1 else whole
