"""Reads a goal that speaks of many rows. Where its verb ends is settled later, by the page's own commands."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from tabhand.decision.listing.criteria import is_chinese, split_exceptions
from tabhand.goals.clauses import Clause
from tabhand.goals.mending import mended
from tabhand.goals.tasks import TOGGLE_ACTS
from tabhand.goals.tokens import tokenize
from tabhand.goals.words import fold

_EVERY = r"\b(all|every|each|every(thing|one|body)|any(thing)?|the lot|both)\b"
_EVERY_ABROAD = (
    r"\b(alle[nsr]?|jede[nsr]?|samtliche|tod[oa]s?|cada|tou(s|tes?|t)|chaque)\b|所有|全部|每|都|全"
)
_THE = r"\b(the|my|those|these|die|meine|los|las|mis|les|mes)\b"
_EVERYWHERE = re.compile(
    r""",?\ ?\b((on|in|across|from|through|over)\ (all(\ of)?(\ the)?(\ \d+)?|every|each)\ pages?
    | (auf|uber|von)\ (allen?|jeder)\ seiten? | (en|de)\ (todas\ las\ paginas|cada\ pagina)
    | (sur|de|dans)\ (toutes\ les\ pages|chaque\ page))\b | 在?(所有页面?|每一?页)[上中里]?的?""",
    re.VERBOSE,
)
_HERE = re.compile(
    r""",?\ ?\b(((only|just)\ )?on\ (this|the\ current)\ page(\ only)? | visible | shown | on\ screen
    | (nur\ )?auf\ dieser\ seite | (en|de)\ esta\ pagina | (sur|de)\ cette\ page)\b
    | 在?(本|这一?|当前)页面?[上中里]?的?""",
    re.VERBOSE,
)
_POLITE = re.compile(
    r"""^((please|pls|plz|ok|now|just|and|then|go\ ahead\ and|(can|could|would)\ you
    | i\ (want|need)\ (you\ )?to|i.d\ like\ (you\ )?to|let.s|bulk|bitte|por\ favor
    | merci\ de|peux.tu|veuillez)\b[ ,]*|请|帮我|把|将)+
    | [ ,]*\b(please|pls|thanks|for\ me|bitte|por\ favor|stp|svp|one\ by\ one|at\ once)\b[.! ]*$
    | [.!。]+$""",
    re.VERBOSE,
)
_GESTURE = re.compile(
    r"^(click|press|hit|tap)( on)?( the)? (.+?)( button| link| icon)? (on|for|in|of|next to)$"
)
_PRONOUN = re.compile(r"( (them|it|sie|bitte|of|from|a))+$")
_AS = re.compile(r"\b(as|als|como|comme) ([^,]+)$|(?:标记?|设置?|改)[为成](.+)$")
_TO = re.compile(
    r"\b(to|into|in|nach|auf|a|al|en|vers|dans) (?:(?:the|den|die|la|le) )?((?:\S+ )?\S+)$|移[到至](.+)$"
)
_LIGHT = re.compile(r"mark|set|make|flag|marc|marqu|setz")
_MOVING = re.compile(r"mov|set|chang|add|assign|put|send|verschieb|setz|muev|cambi|pon|deplac|mets|pass")
_PARTICLES = ("herunter", "runter", "ab", "an", "aus", "frei", "weg", "off", "out", "away", "up")
_TICKING = re.compile(r"(un|de)?(tick|check|select)( off)?|clear|(de)?(coche|selectionne)[rz]?|.*(勾|选).*")
_MORE = re.compile(r"\bmore\b|\bload|scroll|\bmehr\b|\blade|\bmas\b|\bcarga|\bplus\b|\bcharge|更多|加载|滚动")
_TO_THE_END = re.compile(
    r"""\b(until|till?|bis|hasta|jusqu)\b.*\b(all|every\w*|whole|full|no\ more|nothing|none|end|gone
    | disappears|stops|runs\ out|alles?|nichts|ende|tod[oa]s?|final|nada|tou\w+|bout|fin|rien)\b
    | 直到.*(全|所有|没|完|底) | ^(keep|continue)\ (?!.*\b(until|till?)\b)
    | ^(load|lade|carga|charge)\ (all|every|the\ (rest|whole|full|entire)|alle|tod[oa]|tou)
    | ^(加载(全部|所有)|全部加载) | \balles?\ (\w+\ )?laden$""",
    re.VERBOSE,
)
_LONGEST_VERB = 5


@dataclass(frozen=True)
class Order:
    """One way to cut the goal into what to do and what to do it to."""

    verb: str
    phrase: str
    outcome: str = ""
    """The state or place that the verb ends with: "paid" in "mark as paid"."""


@dataclass(frozen=True)
class Wish:
    orders: tuple[Order, ...]
    """The likeliest first."""
    kinds: tuple[str, ...] = ()
    ticks: bool | None = None
    """For a goal that only ticks or clears boxes, which of the two."""
    here_only: bool = False
    is_explicit: bool = True
    """It says "all". A bare plural is a bulk job only if the page shows several such rows."""
    is_setting: bool = False
    """It may mean the page's own switches, so a command that is not showing must not be guessed at."""
    is_routine: bool = False
    """It has been carried out before, so its words are right even on a day when they match no row."""


def wants_everything_loaded(goal: str) -> bool:
    text = _POLITE.sub("", fold(goal))
    return bool(_MORE.search(text) and _TO_THE_END.search(text))


def _masked(text: str) -> str:
    for token in tokenize(text):
        if token.quoted:
            text = text[: token.start] + "_" * (token.end - token.start) + text[token.end :]
    return text


def may_be_bulk(goal: str) -> bool:
    """A first look, which needs no model."""
    return bool(re.search(f"{_EVERY}|{_EVERY_ABROAD}|{_THE}", _masked(fold(goal))))


def wish_of(goal: str, clauses: Sequence[Clause], is_english: bool) -> Wish | None:
    """None unless the goal is one command about many rows."""
    acts = [clause.act for clause in mended(clauses) if clause.act != "info"] or ["do"]
    if acts[0] not in ("do", "set", *TOGGLE_ACTS):
        return None
    text, everywhere = _EVERYWHERE.subn(" ", _POLITE.sub("", fold(goal)))
    text, here = _HERE.subn(" ", text)
    wanted, spared = (" ".join(part.split()).strip(" ,") for part in split_exceptions(text))
    kinds = tuple(kind for clause in clauses for kind in clause.all("K"))
    every = re.search(_EVERY if is_english else f"{_EVERY}|{_EVERY_ABROAD}", _masked(wanted))
    is_plural = bool(re.search(r"\b(ones|those)\b", wanted)) or any(
        re.search(r"[^s]s$|en$", k) for k in kinds
    )
    start = every or ((is_plural or everywhere) and re.search(_THE, _masked(wanted)))
    if any(is_chinese(word) for word in wanted):
        orders = _chinese_orders(wanted, spared) if every or everywhere else []
    elif start and not any(clause.all("O") for clause in clauses if not every):
        orders = _orders(wanted[: start.start()].strip(), wanted[start.start() :], spared)
    elif everywhere:
        orders = _orders(*wanted.partition(" ")[::2], spared)
    else:
        return None
    if not orders:
        return None
    ticks = None
    if acts[0] in ("check", "uncheck") and not orders[0].outcome:
        ticks = acts[0] == "check"
    elif _TICKING.fullmatch(orders[0].verb) and orders[0].verb != "clear":
        ticks = not re.match("un|de|取消", orders[0].verb)
    spelling = {fold(word): word.lower() for word in re.findall(r"\w+", goal)}

    def spelled(folded: str) -> str:
        return re.sub(r"\w+", lambda word: spelling.get(word[0], word[0]), folded)

    orders = [Order(spelled(o.verb), spelled(o.phrase), spelled(o.outcome)) for o in orders]
    return Wish(
        tuple(orders),
        kinds,
        ticks,
        bool(here),
        bool(every or everywhere),
        acts[0] in ("on", "off") and not kinds,
    )


def _phrase(wanted: str, spared: str) -> str:
    return f"{wanted} except {spared}".strip() if spared else wanted.strip()


def _orders(head: str, rest: str, spared: str) -> list[Order]:
    head = gesture[4].strip("\"'“”") if (gesture := _GESTURE.match(head)) else _PRONOUN.sub("", head)
    if len(head.split()) > _LONGEST_VERB:
        return []

    def ending_in(pattern: re.Pattern[str]) -> list[Order]:
        for is_spared, text in enumerate((rest, spared)):
            if match := pattern.search(text):
                kept = text[: match.start()]
                # "Set the status of all …" names the field, which the outcome implies.
                verb = f"{head.partition(' the ')[0]} {match[0]}".strip()
                outcome = (match[match.lastindex or 0]).strip("\"'“” ")
                return [Order(verb, _phrase(rest, kept) if is_spared else _phrase(kept, spared), outcome)]
        return []

    last_words = [re.compile(rf"(?<= )(\S+{more})$") for more in ("", r" \S+")]
    if stated := ending_in(_AS) or (_MOVING.match(head) and ending_in(_TO)):
        return stated
    if _LIGHT.match(head) and " " not in head:
        return [*ending_in(last_words[0]), Order(head, _phrase(rest, spared))]
    if not head or (spared or rest).rpartition(" ")[2] in _PARTICLES:
        endings = [order for pattern in last_words[: 1 + (not head)] for order in ending_in(pattern)]
        return [Order(order.verb, order.phrase) for order in endings]
    return [Order(head, _phrase(rest, spared))]


def _chinese_orders(wanted: str, spared: str) -> list[Order]:
    """With 把 or 都 the verb comes last, and otherwise first."""
    wanted = re.sub(r"^[把将]|[了吧]$|(?<=[删去])掉$", "", wanted).strip()
    if stated := _AS.search(wanted) or _TO.search(wanted):
        return [Order(stated[0], _phrase(wanted[: stated.start()], spared), stated[3])]
    cuts = [(wanted[:size], wanted[size:]) for size in (2, 4, 3)]
    cuts += [(wanted[-size:], wanted[:-size]) for size in (2, 4, 3, 1)]
    return [
        Order(verb, _phrase(rest, spared))
        for verb, rest in cuts
        if all(map(is_chinese, verb)) and not re.search(f"{_EVERY_ABROAD}|的", verb)
    ]
