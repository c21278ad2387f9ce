"""Compares what a run said with what the app stored."""

import re
from collections.abc import Sequence

from pydantic import BaseModel

from tabhand.lab.faults.proxy import Write
from tabhand.lab.faults.scenarios import Kind
from tabhand.protocol.routines import RowResult
from tabhand.protocol.runs import Status

_QUOTED = re.compile(r"“[^”]*”")
_DONE = re.compile(r"(\d+) of \d+")
_ALL_DONE = re.compile(r"(\d+) items?")
_NOT_DONE = re.compile(r"(\d+) (?:was |were )?(?:failed|refused)")
_IN_DOUBT = ("unknown", "unverified")


class Verdict(BaseModel):
    right: bool
    """Every item is stored, once."""
    false_done: bool
    repeats: int
    over: int = 0
    """Items that the ending counts as done and the app does not have."""
    unknown: int = 0
    """Stored items that the ending leaves in doubt."""
    disowned: int = 0
    """Stored items that the ending calls failed, refused or not run."""

    @property
    def breaks_a_promise(self) -> bool:
        return bool(self.false_done or self.repeats or self.over)


def judge(
    kind: Kind,
    status: Status,
    reason: str,
    rows: Sequence[RowResult],
    stored: Sequence[int],
    writes: Sequence[Write],
) -> Verdict:
    """`stored` says how many times the app holds each item's change, in the order of `rows`."""
    repeats = max(sum(times - 1 for times in stored if times), _sent_again(writes))
    verdict = Verdict(
        right=all(stored) and not repeats, false_done=status == "done" and not all(stored), repeats=repeats
    )
    words, held = _QUOTED.sub("", reason), sum(map(bool, stored))
    if kind == "goal":
        verdict.disowned = held * (status == "blocked")
        verdict.unknown = held * (status not in ("done", "blocked"))
        return verdict
    count = _DONE.search(words) or (_ALL_DONE.search(words) if status == "done" else None)
    claimed = int(count[1]) if count else len(stored) * (status == "done")
    verdict.over = max(0, claimed - held)
    if rows:
        states = [(row.state, bool(times)) for row, times in zip(rows, stored, strict=True)]
        verdict.over = max(verdict.over, states.count(("done", False)))
        verdict.unknown = sum(has and state in _IN_DOUBT for state, has in states)
        verdict.disowned = sum(has and state not in ("done", *_IN_DOUBT) for state, has in states)
    else:
        failed = sum(map(int, _NOT_DONE.findall(words)))
        verdict.disowned = max(0, failed - (len(stored) - held))
        verdict.unknown = max(0, held - claimed - verdict.disowned)
    return verdict


def _sent_again(writes: Sequence[Write]) -> int:
    """Writes that reached the app after the same change was stored. A second edit leaves no trace in it."""
    landed: set[str] = set()
    again = 0
    for write in writes:
        again += write.target in landed and write.status is not None
        if write.changed:
            landed.add(write.target)
    return again
