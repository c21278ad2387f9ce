"""Which of a page's records a phrase names. A lookalike is none of them."""

import re
from dataclasses import dataclass
from itertools import pairwise

from tabhand.agent.interfaces import Choice
from tabhand.decision.builtin.pursuit.entities import Entity
from tabhand.decision.builtin.pursuit.episode import Episode
from tabhand.page.names import bearers
from tabhand.text.lexicon import CONTRASTS
from tabhand.text.words import content, coverage, presences, same, stem, words

# Words of one family, such as two fruits or two woods, stay below this.
_SYNONYM = 0.68
_IDENTIFIER = re.compile(
    r"[a-z0-9]+(_[a-z0-9]+)+|[a-z0-9]+(-[a-z0-9]+){2,}|[\w.-]+([/.][a-z][\w-]*)+", re.IGNORECASE
)
# The encoder puts given names near each other.
_NAMES = ("maria", "john", "emma", "david", "yuki", "omar")


@dataclass(frozen=True)
class Found:
    entity: Entity
    chance: float = 1
    choices: tuple[Choice, ...] = ()
    rivals: tuple[Entity, ...] = ()
    """Other records that fit as well."""
    is_open: bool = False
    """The page itself is this record's."""


def _texts(entity: Entity) -> list[str]:
    return [*entity.row.cells.values(), *entity.row.parts] if entity.row else []


def match(episode: Episode, phrase: str, entities: list[Entity]) -> Found | None:
    phrase = episode.reader.meaning.respell(phrase, episode.view.vocabulary, is_name=True)
    exact = [entities[at] for at in bearers(phrase, [[entity.title] for entity in entities])]
    exact = exact or [entities[at] for at in bearers(phrase, [_texts(entity) for entity in entities])]
    if _IDENTIFIER.fullmatch(phrase):
        # Each part of an identifier counts, even one that is a small word elsewhere.
        entities = [
            entity
            for entity in entities
            if set(words(phrase)) <= set(words(entity.text)) or same(phrase, entity.title)
        ]
    if len(exact) == 1 and not any(t.is_page and coverage(phrase, t.text) == 1 for t in entities):
        return Found(exact[0])
    ranking = episode.reader.record(phrase, entities)
    if ranking.best is None:
        return None
    whole = [entity for entity, _ in ranking.ranked if coverage(phrase, entity.text) == 1]
    close = [entity for entity, chance in ranking.ranked if chance > 0.4 * ranking.chance]
    fitting = list(dict.fromkeys([*close, *(t for t in whole if t.is_page)]))
    # Meaning alone must be convincing: a lookalike is the costliest mistake.
    chance = sum(chance for entity, chance in ranking.ranked if entity.title == ranking.best.title)
    shared = coverage(phrase, ranking.best.text)
    if shared < 1 and chance < (0.6 if shared or ranking.best.row else 0.8):
        return None
    if not shared and ranking.best.is_furniture:
        return None
    if shared < 1 and _contradicts(episode, phrase, ranking.best.text):
        return None
    if 0 < shared < 1 and _is_a_sibling(episode, phrase, ranking.best, entities):
        return None
    if exact:
        fitting = [entity for entity in fitting if entity in exact or entity.is_page] or exact
    # A row offers more to work with than a mention in a menu or a breadcrumb.
    best = max(
        fitting,
        key=lambda t: (
            t.row is not None,
            not t.is_page,
            bool(t.anchor and t.anchor.element.state == "ready"),
        ),
    )
    rivals = [t for t in fitting if t.row and best.row and t.row.group == best.row.group and _differ(t, best)]
    return Found(
        best,
        min(1 - ranking.none, 1 if shared == 1 else 0.72),
        (ranking.choice,),
        tuple(rivals),
        any(t.is_page for t in fitting),
    )


def _contradicts(episode: Episode, phrase: str, text: str) -> bool:
    """A number, a name or a colour has no synonyms: a record that lacks it is another record."""
    missing = [
        word for word, found in zip(content(phrase), presences(phrase, text), strict=True) if not found
    ]
    if any(
        word[0].isdigit() or any(word in kin and kin & set(words(text)) for kin in CONTRASTS)
        for word in missing
    ):
        return True
    if _is_someone_else(episode, phrase, text, missing):
        return True
    # In other languages, capitals and unknown words are no sign of a name.
    is_word = episode.reader.meaning.is_word
    is_name = (
        word.title() in phrase.split()
        or not (is_word(word) or (word.endswith("ing") and is_word(stem(word))))
        for word in missing
    )
    return episode.reader.is_english and any(is_name)


def _is_a_sibling(episode: Episode, phrase: str, best: Entity, entities: list[Entity]) -> bool:
    """It has another word just where the phrase says which one is meant: a pine shelf is no oak shelf."""
    ours, theirs = content(phrase), content(best.title)
    missing = [word for word, found in zip(ours, presences(phrase, best.text), strict=True) if not found]
    shared = " ".join(word for word in ours if word not in missing)
    is_telling = len({entity.title for entity in entities if coverage(shared, entity.title) == 1}) > 1
    before = {stem(word): earlier for earlier, word in pairwise(theirs) if earlier not in ours}
    replaced = [word for word, following in pairwise(ours) if word in missing and stem(following) in before]
    meaning = episode.reader.meaning
    return any(
        max((max(meaning.plain(word, own), meaning.alike(word, own)) for own in theirs), default=0) < _SYNONYM
        for word in (missing if is_telling else replaced)
    )


def _is_someone_else(episode: Episode, phrase: str, text: str, missing: list[str]) -> bool:
    """Given names are all alike to the encoder, and none stands for another."""
    ours, theirs = words(phrase), words(text)
    before = {word: earlier for earlier, word in pairwise(theirs)}
    pairs = [(given, before[family]) for given, family in pairwise(ours) if family in before]
    if ours and theirs and not coverage(phrase, text):
        pairs.append((ours[0], theirs[0]))
    return any(
        pair[0] in missing and all(is_a_persons_name(episode, name) for name in pair) for pair in pairs
    )


def is_a_persons_name(episode: Episode, phrase: str) -> bool:
    first = phrase.split(" ")[0]
    similarity = sum(episode.reader.meaning.plain(first, name) for name in _NAMES) / len(_NAMES)
    return similarity > (0.295 if episode.reader.is_english else 0.36)


def _differ(one: Entity, other: Entity) -> bool:
    hrefs = [entity.anchor.element.href if entity.anchor else "" for entity in (one, other)]
    return one is not other and not (hrefs[0] and hrefs[0] == hrefs[1] and "#" not in hrefs[0])
