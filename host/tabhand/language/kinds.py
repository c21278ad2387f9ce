"""What a word says of a list's records: their kind, any kind at all, or a state."""

import re
from collections.abc import Sequence

from tabhand.models.meaning import Meaning
from tabhand.text.words import coverage, fold, is_negated

# Meanings, not words: the encoder finds their like.
_ANY_RECORD = "items rows entries records things results list table page boxes emails messages mail".split()  # noqa: SIM905
# The encoder leaves these too far from their English.
_ELSEWHERE = frozenset(
    "eintrage eintrag elemente zeilen zeile nachrichten nachricht elementos filas entradas correos correo "  # noqa: SIM905
    "mensajes mensaje lignes ligne entrees 项目 条目 记录 邮件 消息".split()
)
_STATES = ("draft", "spam", "archived", "duplicate", "newsletter", "favourite", "trash", "unread", "overdue")


def names_list(word: str, about: Sequence[str], meaning: Meaning) -> bool:
    """Whether a list with these titles is one of such things."""
    if any(coverage(word, title) >= 0.7 for title in about):
        return True
    # German says "Anträge" for the rows under "Urlaubsanträge".
    compound = re.compile(rf"\w{{4,}}{re.escape(fold(word))}\b")
    if len(word) > 5 and any(compound.search(fold(title)) for title in about):
        return True
    # A list of posts is no list of drafts, however close the two words are.
    state = state_named(word, meaning)
    near = 0.75 if state else 0.6 if is_english_word(word, meaning) else 0.5
    return any(meaning.alike(state or word, title) >= near and agree(word, title) for title in about)


def is_generic(word: str, meaning: Meaning) -> bool:
    """Whether it could be said of any list's rows."""
    return fold(word) in _ELSEWHERE or any(meaning.alike(word, kind) >= 0.8 for kind in _ANY_RECORD)


def state_named(word: str, meaning: Meaning) -> str | None:
    state = max(_STATES, key=lambda state: meaning.alike(word, state))
    return state if meaning.alike(word, state) > (0.7 if is_english_word(word, meaning) else 0.45) else None


def is_english_word(word: str, meaning: Meaning) -> bool:
    """Across languages, the same meaning scores lower."""
    return word.isascii() and all(map(meaning.is_word, word.split()))


def agree(one: str, other: str) -> bool:
    """Opposites lie close together for an encoder."""
    negative = [is_negated(text) or bool(re.match(r"un|未|非|non", fold(text))) for text in (one, other)]
    return negative[0] == negative[1]
