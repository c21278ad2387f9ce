"""Steps in turn. Plain ones share a pass of the loop, so that the fills of one form share a card."""

from collections.abc import Iterator, Sequence
from itertools import takewhile

from tabhand.intent.records import Except, conjuncts
from tabhand.intent.tree import Detail, ForEach, Intent, Read, Step, Toggle, parts
from tabhand.interpreter import details, loops, steps, transfers
from tabhand.interpreter.context import Context
from tabhand.interpreter.results import in_turn
from tabhand.protocol.runs import RunResult


def sequence(context: Context, node: Intent) -> RunResult:
    nodes = parts(node)
    return in_turn(_passes(context, nodes)) if nodes else steps.pursue(context, ())


def _ticks_all(node: Intent) -> bool:
    """ "Tick all but Name", beside other steps, is part of their form."""
    if not (isinstance(node, ForEach) and isinstance(node.body, Toggle) and node.says_all):
        return False
    conditions = [test for test in conjuncts(node.records.where) if not isinstance(test, Except)]
    return loops.takes_all(node.records, conditions)


def _passes(context: Context, nodes: Sequence[Intent]) -> Iterator[RunResult]:
    def shares_a_pass(node: Intent) -> bool:
        return steps.is_plain(node) or (len(nodes) > 1 and _ticks_all(node))

    rest = list(nodes)
    while rest:
        first, run = rest[0], [rest[0], *takewhile(shares_a_pass, rest[1:])]
        values = first.values if isinstance(first, Step) else ()
        if shares_a_pass(first):
            yield steps.pursue(context, run)
        elif not isinstance(first, Step):
            yield context.run((run := [first])[0])
        elif any(isinstance(value, Read) for value in values):
            yield transfers.transfer(context, first, run[1:])
        elif any(isinstance(value, Detail) for value in values):
            yield details.fill(context, first, run[1:])
        else:
            yield loops.on_one(context, first, run[1:])
        rest = rest[len(run) :]
