"""Which saved details some words such as "my billing address" mean."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from rapidfuzz import fuzz, process

from tabhand.memory.autofill.vocabulary import NAMES, purpose_of, read_label
from tabhand.protocol.details import Detail
from tabhand.text.words import content, fold, same

_MY = re.compile(r"^(?:(?:my|our|the saved|saved|mein(?:e[nmrs]?)?|mis?|mon|ma|mes) |我的?)+")
_AND = re.compile(r" ?[,&、和] ?(?:and )?| (?:and|und|y|et) ")
_EVERYTHING = re.compile(r"auto.?(?:fill|ausfull|rellen|complet)|自动填")
_HERE = re.compile(
    r"(?:(?:the|this|that) )?(?:form|page|fields?|box|formular|formulario|formulaire)|表[单格]"
)


@dataclass(frozen=True)
class FillRequest:
    kinds: tuple[str, ...] = ()
    """Keys of the vocabulary."""
    own: tuple[Detail, ...] = ()
    """Details that the user named themselves."""
    where: str = ""
    purpose: str = ""
    """`billing` or `shipping`."""


def request_for(named: Sequence[str], where: str, saved: Sequence[Detail]) -> FillRequest | None:
    """None if some of the words are no detail that can be saved."""
    kinds, own = list[str](), list[Detail]()
    for what in (_MY.sub("", piece) for words in named for piece in _AND.split(fold(words))):
        others = (detail for detail in saved if detail.kind == "other")
        if detail := next(
            (d for d in others if same(what, d.label) or set(content(what)) == set(content(d.label))), None
        ):
            own.append(detail)
        elif found := _kinds(what):
            kinds += found
        else:
            return None
    purpose = purpose_of(" ".join([*named, where]))
    return FillRequest(tuple(kinds), tuple(own), "" if _HERE.fullmatch(fold(where)) else where, purpose)


def _kinds(what: str) -> list[str]:
    if _EVERYTHING.search(what):
        return ["all"]
    kinds, spare = read_label(what)
    if spare and (respelt := _respelt(spare)):
        kinds, spare = read_label(" ".join(respelt.get(word, word) for word in what.split()))
    # "Address details" are the address.
    named = [kind for kind in kinds if kind != "all" or len(kinds) == 1]
    return [] if spare else ["tel" if kind == "house" else kind for kind in named]


def _respelt(unknown: Sequence[str]) -> dict[str, str]:
    names = [fold(name) for names in NAMES.values() for name in names]
    closest = {word: process.extractOne(word, names, scorer=fuzz.ratio, score_cutoff=82) for word in unknown}
    return {
        word: found[0]
        for word, found in closest.items()
        if found and len(word) > 4 and word[0] == found[0][0]
    }
