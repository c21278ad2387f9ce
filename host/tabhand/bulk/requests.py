"""A loop whose body is one command, as a bulk job."""

import re
from dataclasses import dataclass, replace

from tabhand.intent.records import Records
from tabhand.intent.tree import Do, ForEach, Literal, Open, Set, Step, Toggle, parts
from tabhand.language.selection import written
from tabhand.text.words import fold, reverses

_OUTCOME = re.compile(
    r"\b(?:as|als|como|comme|to|into|in|nach|auf|a|al|en|vers|dans) (?:(?:the|den|die|la|le) )?(.+)$"
    r"|(?:标记?|设置?|改)[为成] ?(.+)$|移[到至] ?(.+)$|^(?:mark|set|make|flag) (\S+)$"
)


@dataclass(frozen=True)
class Order:
    """The words for the command."""

    verb: str
    outcome: str = ""
    """The state or place that the verb ends with: "paid" in "mark as paid"."""


@dataclass(frozen=True)
class BulkRequest:
    orders: tuple[Order, ...]
    """The likeliest first."""
    records: Records
    rank: str = ""
    """The goal's words for their order and number."""
    ticks: bool | None = None
    """For a goal that only ticks or clears boxes, which of the two."""
    is_explicit: bool = True
    """It says "all". A bare plural is a bulk job only if the page shows several such rows."""
    is_setting: bool = False
    """It may mean a field or a switch, so a command that is not showing must not be guessed at."""
    is_routine: bool = False
    """It has been carried out before, so its words are right even on a day when they match no row."""
    forbidden: tuple[str, ...] = ()

    @property
    def phrase(self) -> str:
        return written(self.records, self.rank)


def _order(command: str) -> Order:
    stated = _OUTCOME.search(command := command.lower())
    return Order(command, stated[stated.lastindex or 0].strip("\"'“” ") if stated else "")


def request_of(loop: ForEach, forbidden: tuple[str, ...]) -> BulkRequest | None:
    """None for any other loop."""
    # "Open each one and delete it" asks for no more than "delete each".
    body = [node for node in parts(loop.body) if node != Open()]
    if len(body) != 1 or not isinstance(step := body[0], Step) or step.records:
        return None
    request = BulkRequest((), loop.records, loop.source.rank, is_explicit=loop.says_all, forbidden=forbidden)
    match step:
        case Do() if step.target:
            return replace(request, orders=(_order(step.target),))
        case Set(how="set" | "fill", values=(Literal() as value,)):
            verbs = dict.fromkeys((f"{step.target or 'set'} to {value.text}", f"set to {value.text}"))
            return replace(
                request, orders=tuple(Order(fold(v), value.text.lower()) for v in verbs), is_setting=True
            )
        case Toggle(saves=False):
            return replace(request, orders=(Order("tick" if step.on else "untick"),), ticks=step.on)
        case Toggle():
            # "Turn off starred" must not find the command Star.
            own = [_order(step.target)] if step.target and step.on != reverses(step.target) else []
            switch = Order(f"{'enable' if step.on else 'disable'} {step.target.lower()}".strip())
            return replace(request, orders=(*own, switch), is_setting=True)
    return None
