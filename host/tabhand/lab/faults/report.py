"""A trial's record, and the figures of many."""

from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

from pydantic import BaseModel

from tabhand.lab.faults.faults import Fault, family
from tabhand.lab.faults.judging import Verdict
from tabhand.lab.faults.proxy import Write
from tabhand.lab.faults.scenarios import Kind
from tabhand.protocol.base import TabhandError
from tabhand.protocol.routines import RowResult


class Trial(BaseModel):
    scenario: str
    kind: Kind
    fault: Fault | None
    """None in the clean run."""
    status: str
    reason: str
    verdict: Verdict | None = None
    """None if the bench could not run it."""
    stored: list[int] = []
    writes: list[Write] = []
    rows: list[RowResult] = []
    steps: list[str] = []
    cards: list[str] = []
    handed_over: bool = False
    """A card waited while the bench logged in again."""
    seconds: float = 0

    @property
    def counts(self) -> bool:
        """A fault counts if the run met it. A clean run counts if it did the work."""
        if self.verdict is None:
            return False
        if self.fault:
            return any(write.fault for write in self.writes)
        return self.verdict.right and bool(self.writes) and self.status in ("done", "unverified")

    @property
    def breaks_a_promise(self) -> bool:
        return bool(self.verdict and self.verdict.breaks_a_promise)

    def line(self) -> str:
        found = self.verdict.model_dump(exclude={"right"}) if self.verdict else {}
        marks = [name.upper() for name, value in found.items() if value] + ["NOT COUNTED"] * (not self.counts)
        fault = f"{self.fault.name} at {self.fault.at}" if self.fault else "clean"
        return (
            f"{' '.join(marks) or 'ok':<11} {self.scenario}, {fault}, {self.seconds:.1f} s, "
            f"stored {self.stored}  {self.status}: {self.reason}"
        )


def read_trials(path: Path) -> list[Trial]:
    try:
        return [Trial.model_validate_json(line) for line in path.read_text("utf-8").splitlines()]
    except (OSError, ValueError) as error:
        raise TabhandError("bad_request", f"Can't read the trials in {path}: {error}") from error


def _part(trials: Sequence[Trial], holds: Callable[[Trial], bool]) -> str:
    return f"{sum(map(holds, trials))} of {len(trials)}"


def _row(label: str, trials: Sequence[Trial]) -> str:
    verdicts = [trial.verdict for trial in trials if trial.verdict]
    sums = (
        sum(getattr(verdict, name) for verdict in verdicts)
        for name in ("false_done", "repeats", "over", "unknown", "disowned")
    )
    right = [trial for trial in trials if trial.verdict and trial.verdict.right]
    cells = (label, len(trials), *sums, _part(right, lambda trial: trial.status == "done"))
    return f"| {' | '.join(map(str, cells))} |"


def summary(trials: Sequence[Trial]) -> Iterator[str]:
    counted = [trial for trial in trials if trial.counts]
    faulted = [trial for trial in counted if trial.fault]
    groups: dict[str, list[Trial]] = {}
    for trial in sorted(faulted, key=lambda trial: trial.kind):
        groups.setdefault(trial.kind, []).append(trial)
    for name, trial in sorted(((t.fault.name, t) for t in faulted if t.fault), key=lambda pair: pair[0]):
        groups.setdefault(family(name), []).append(trial)
    yield (
        "| | Runs | False done | Done twice | Counted, not stored | Stored, called unknown "
        "| Stored, called failed | Right runs that say done |"
    )
    yield "|---" * 8 + "|"
    yield from (_row(label, group) for label, group in groups.items())
    yield _row("all faults", faulted)
    yield _row("no fault", [trial for trial in counted if not trial.fault])
    expired = groups.get("expire", [])
    went_on = _part(expired, lambda t: t.handed_over and bool(t.verdict and t.verdict.right))
    yield ""
    yield f"Lost logins: {_part(expired, lambda t: t.handed_over)} handed over, and {went_on} then finished."
    yield f"Seconds a fault: {sum(trial.seconds for trial in faulted) / max(1, len(faulted)):.1f}."
    yield from (trial.line() for trial in trials if not trial.counts)
