"""A bulk job as a routine's step. It keeps the command and what picks the rows, and none of the clicks."""

from tabhand.bulk.ways import Way
from tabhand.bulk.wishes import Order, Wish
from tabhand.routines.model import Each

_TICKS = {"tick": True, "untick": False}


def each_of(wish: Wish, way: Way) -> Each:
    order = way.order
    command = order.verb if wish.ticks is None else way.kind
    called = ", ".join(wish.kinds)
    return Each(command=command, rows=order.phrase, outcome=order.outcome, called=called, here=wish.here_only)


def wish_for(each: Each) -> Wish:
    kinds = tuple(filter(None, map(str.strip, each.called.split(","))))
    order = Order(each.command, each.rows, each.outcome)
    return Wish((order,), kinds, _TICKS.get(each.command), each.here, is_routine=True)
