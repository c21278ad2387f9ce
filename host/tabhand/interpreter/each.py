"""A bulk job as a routine's step. It keeps the command and what picks the rows, and none of the clicks."""

from dataclasses import replace

from tabhand.bulk.requests import BulkRequest, Order
from tabhand.bulk.ways import Way
from tabhand.language.selection import from_written
from tabhand.routines.model import Each

_TICKS = {"tick": True, "untick": False}


def each_of(request: BulkRequest, way: Way) -> Each:
    order, records = way.order, request.records
    command = order.verb if request.ticks is None else way.kind
    here = records.scope == "page"
    return Each(command=command, rows=request.phrase, outcome=order.outcome, called=records.kind, here=here)


def request_for(each: Each) -> BulkRequest:
    records, rank = from_written(each.rows)
    records = replace(records, kind=each.called, scope="page" if each.here else "list")
    return BulkRequest(
        (Order(each.command, each.outcome),), records, rank, _TICKS.get(each.command), is_routine=True
    )
