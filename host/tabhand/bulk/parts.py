"""Cuts a longer goal into the steps before a bulk job, the job, and the steps after it."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from tabhand.goals.clauses import Clause
from tabhand.goals.words import fold

_JOINT = re.compile(r"(?i)^(?:(?:and|then|after that|und|dann|y|luego|et|puis)\b[ ,]*|然后|再|并且?)+")
_THEM = re.compile(r"(?i)\b(them( all)?|those|these|the selection|selected|sie)\b")
_LEADING = ("open", "search", "filter", "sort")


@dataclass(frozen=True)
class Parts:
    before: str
    job: str
    after: str


def parts_of(goal: str, clauses: Sequence[Clause]) -> Parts | None:
    """None where other steps are woven into it, which the ordinary loop takes one by one."""
    pieces: list[tuple[str, int]] = []
    end = 0
    for clause in clauses:
        start = goal.find(clause.text, end)
        if start < 0:
            return None
        end = start + len(clause.text)
        # The tagger may end a clause in the middle of a condition, where nothing joins two steps.
        is_joined = _JOINT.match(clause.text) or re.search(r"[,.;>，。；]\s*$", goal[:start])
        is_condition = re.match(r"(but|except|apart|auss?er|sauf|excepto|salvo)\b", fold(clause.text))
        if not pieces or (
            is_joined and not is_condition and pieces[-1][0] != "info" and clause.act != "info"
        ):
            pieces.append((clause.act, start))
        elif pieces[-1][0] == "info" and is_joined:
            pieces[-1] = (clause.act, start)
    acts, starts = [act for act, _ in pieces], [*(start for _, start in pieces), len(goal)]
    at = next((n for n, act in enumerate(acts) if act not in _LEADING), None)
    if at is None or "no" in acts:
        return Parts("", goal, "") if len(acts) == 1 else None

    def text(first: int, last: int) -> str:
        return _JOINT.sub("", goal[starts[first] : starts[last]]).strip(" ,.;>，。；")

    job, rest = text(at, at + 1), at + 1
    if (
        acts[at] == "check"
        and acts[rest : rest + 1] == ["do"]
        and _THEM.search(command := text(rest, rest + 1))
    ):
        # "Tick all from Globex and archive them" is one job.
        job, rest = _THEM.sub(lambda _: job.partition(" ")[2], command, 1), rest + 1
    elif acts[at] in ("check", "uncheck", "on", "off") and len(acts) > 1:
        return None
    return Parts(text(0, at) if at else "", job, text(rest, len(acts)) if rest < len(acts) else "")
