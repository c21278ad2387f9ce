"""Recognises "fill in my address": a goal that names the user's details and gives no value for them."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from rapidfuzz import fuzz, process

from tabhand.goals.words import content, fold, same
from tabhand.memory.autofill.vocabulary import NAMES, purpose_of, read_label
from tabhand.memory.phrasing import PARTS, Phrase, core, pattern
from tabhand.protocol.details import Detail

_LONGEST = 400
_MY = r"(?:(?:my|our|the saved|saved|mein(?:e[nmrs]?)?|mis?|mon|ma|mes) |我的?)"
_FILL = r"""(?:(?:auto-?|pre-?)?fill|enter|use|put|type|insert|add|paste|complete|populate|give|provide
    |supply|key|pop|trage?|gib|fulle?|nimm|nutze|benutze|verwende|setze?|schreibe?
    |pon|usa|utiliza|rellena|completa|introduce|ingresa|escribe|inserta|anade|(?:pon|rellen|us|introduc)[aei]r
    |mets?|mettre|mettez|rempli[srt]|remplissez|(?:utilis|entr|renseign|indiqu|ajout|complet)e[rz]?
    |saisi[sr])"""
_FORM = r"""(?:(?:the|this|das|dieses|el|este|le|ce) )?(?:form|page|fields|it|this|everything|formular
    |formulario|formulaire|esto|ca)"""
_ACT = r"""(?:sign (?:me )?(?:up|in)|log (?:me )?in|register|subscribe|check ?out|book|apply|order|join
    |rsvp|continue|registrier\w*|abonnier\w*|registrame|suscribeme|inscris-moi|abonne-moi)\b.*?"""
_WITH = r"(?:with|using|from|mit|con|avec)"
_AT = r"(?:in|into|as|for|under|on|to|als|ins?|im|bei|fur|en|como|para|dans|comme|pour|sur)"
_END = r"""(?: (?:in|out|here|there|again|hier|ein|aus|an|eintragen|eingeben|ausfullen|einfugen|verwenden
    |aqui|ici))*"""
_WHAT = rf"{_MY}(?P<what>.+?)(?: {_AT} (?P<where>.+?))??{_END}"
_WISHES = [
    pattern(source)
    for source in (
        rf"(?:{_FILL}(?: in| out| down| hier| bitte)*(?: {_WITH})? |with |using )?{_WHAT}",
        rf"{_FILL}(?: in| out)? (?P<form>.+?)(?: in| out)? {_WITH} {_MY}(?P<what>.+?){_END}",
        rf"(?:set|change|make) (?P<where>.+?) to {_MY}(?P<what>.+?)",
        rf"(?P<then>{_ACT}) {_WITH} {_MY}(?P<what>.+?)",
        rf"(?:ship|deliver)(?: it| this)? to {_MY}(?P<what>.*address)",
        r"""(?:在(?P<where>.+?)[里中]?)?(?:填[写入上好]?|输入|使用|用
        |写上?)(?:一下)?我的?(?P<what>.+?)(?:填写?(?:表单|表格)?)?""",
        r"把我的?(?P<what>.+?)(?:填|输入|写)(?:[上好]|进去|[到入进在](?P<where>.+?)[里中]?)?",
    )
]
_EVERYTHING = pattern(
    rf"auto-?fill(?: {_FORM})?|fill (?:in |out )?{_FORM}(?: in| out)? for me|自动填[写充](?:表单)?"
)
_ANOTHER = pattern(rf"{_MY}?(?P<what>.+?)(?: {_AT} (?P<where>.+?))??{_END}")
_HERE = pattern(rf"{_FORM}|here|me|(?:this|the|that) (?:field|box)|表[单格]|这里?")
_VALUE = re.compile(r"""[\d+"“„«]|\S+@""")
_ACTION = pattern(_ACT)
_MENTION = re.compile(r"\b(my|our|saved|me|mein\w*|mis?|mon|ma|mes|auto-?fill)\b|我|自动填", re.I)
_BAN = pattern(
    r"(?:but )?(?:do ?n[o']?t|no|not|never|without|nicht|ohne|sin|sans|ne|n')\b.*|.* nicht\b.*|[不别].*"
)
_TRAILING_BAN = re.compile(
    r" (?=(?:but )?(?:do ?n[o']?t|without) |but |(?:aber|ohne|pero|sin|mais|sans) )|但是?"
)


@dataclass(frozen=True)
class Wish:
    kinds: tuple[str, ...] = ()
    """Keys of the vocabulary."""
    own: tuple[Detail, ...] = ()
    """Details that the user named themselves."""
    where: str = ""
    purpose: str = ""
    """`billing` or `shipping`."""
    before: str = ""
    after: str = ""
    """The goal's other steps."""
    is_bare: bool = False
    """It has no verb, so it may as well name a page: "my address"."""
    only_fills: bool = False
    """It says to fill a form with the details, so it can't mean a button."""


def wish_in(goal: str, saved: Callable[[], Sequence[Detail]]) -> Wish | None:
    if len(goal) > _LONGEST or not _MENTION.search(goal):
        return None
    parts = [core(piece) for part in core(goal).split(PARTS) for piece in Phrase(part).split(_TRAILING_BAN)]
    for at, part in enumerate(parts):
        wish = Wish(("all",)) if part.match(_EVERYTHING) is not None else _first_wish(part, saved)
        if wish is None:
            continue
        rest = parts[at + 1 :]
        while rest and (more := _first_wish(rest[0], saved) or _read(rest[0].match(_ANOTHER), saved)):
            wish = replace(
                wish,
                kinds=wish.kinds + more.kinds,
                own=wish.own + more.own,
                where=wish.where or more.where,
                after=wish.after or more.after,
            )
            rest.pop(0)
        if rest and ((wish.is_bare and not at) or _VALUE.match(rest[0].text)):
            return None  # "fill in my address, 5 High St"
        earlier = [other.text for other in parts[:at] if other.text]
        later = [text for text in (wish.after, *(other.text for other in rest)) if text]
        if all(Phrase(text).match(_BAN) is not None for text in (*earlier, *later)):
            earlier = later = []  # Filling submits nothing, so a ban needs no run.
        return replace(wish, before=", ".join(earlier), after=", ".join(later))
    return None


def _first_wish(part: Phrase, saved: Callable[[], Sequence[Detail]]) -> Wish | None:
    wish = next(filter(None, (_read(part.match(source), saved) for source in _WISHES)), None)
    is_bare = re.match(_MY, part.folded) and not re.search(
        r"(tragen|geben|fullen|fugen|wenden)$", part.folded
    )
    return wish and replace(wish, is_bare=bool(is_bare))


def _read(found: dict[str, str] | None, saved: Callable[[], Sequence[Detail]]) -> Wish | None:
    if found is None:
        return None
    what, where, then = found["what"], found.get("where", ""), found.get("then", "")
    if Phrase(where).match(_ACTION) is not None and not purpose_of(where):
        where, then = "", where  # "use my email to subscribe"
    where = found.get("form") or where
    if Phrase(where).match(_HERE) is not None:
        where = ""
    wish = Wish(
        where=where, purpose=purpose_of(f"{what} {where}"), after=then, only_fills=bool(found.get("form"))
    )
    for detail in saved():
        if detail.kind == "other" and (
            same(what, detail.label) or set(content(what)) == set(content(detail.label))
        ):
            return replace(wish, own=(detail,))
    kinds, spare = read_label(what)
    if spare and (mended := _respelt(spare)):
        kinds, spare = read_label(" ".join(mended.get(word, word) for word in fold(what).split()))
    if spare or not kinds:
        return None
    if len(kinds) > 1:  # "address details"
        kinds = tuple(kind for kind in kinds if kind != "all")
    return replace(wish, kinds=tuple("tel" if kind == "house" else kind for kind in kinds))


def _respelt(unknown: Sequence[str]) -> dict[str, str]:
    names = [fold(name) for names in NAMES.values() for name in names]
    closest = {word: process.extractOne(word, names, scorer=fuzz.ratio, score_cutoff=82) for word in unknown}
    return {
        word: found[0]
        for word, found in closest.items()
        if found and len(word) > 4 and word[0] == found[0][0]
    }
