"""The one rule by which the results of a tree's nodes become the run's."""

from collections.abc import Iterable

from tabhand.agent.interfaces import Verdict
from tabhand.protocol.runs import RunResult

NOTHING = RunResult(status="done", reason="")


def is_met(result: RunResult) -> bool:
    return result.status in ("done", "unverified")


def blocked(reason: str) -> RunResult:
    return RunResult(status="blocked", reason=reason)


def result_of(verdict: Verdict) -> RunResult:
    return RunResult(status=verdict.status, reason=verdict.reason)


def followed_by(earlier: RunResult, later: RunResult) -> RunResult:
    """The later ending, no surer than the earlier one, with the evidence, answers and steps of both."""
    return RunResult(
        status=earlier.status if later.status == "done" else later.status,
        reason=" ".join(dict.fromkeys(filter(None, (earlier.reason, later.reason)))),
        answer="\n".join(filter(None, (earlier.answer, later.answer))) or None,
        steps=[*earlier.steps, *later.steps],
        notices=list(dict.fromkeys([*earlier.notices, *later.notices])),
    )


def as_way(result: RunResult) -> RunResult:
    """Steps that only led somewhere have nothing to prove, and their evidence is of no interest."""
    return (
        result.model_copy(update={"status": "done", "reason": "", "answer": None})
        if is_met(result)
        else result
    )


def in_turn(results: Iterable[RunResult]) -> RunResult:
    """The first that is not met ends them, so a generator never starts the next."""
    whole = NOTHING
    for result in results:
        whole = followed_by(whole, result)
        if not is_met(whole):
            break
    return whole
