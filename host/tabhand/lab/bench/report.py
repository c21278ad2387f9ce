"""From records to the tables and figures that a bench prints."""

import math
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path
from typing import get_args

from pydantic import ValidationError
from rich import box
from rich.console import Console
from rich.table import Table
from rich.text import Text

from tabhand.lab.bench.episodes import Record
from tabhand.lab.errands import Tier
from tabhand.protocol.base import TabhandError


def read_records(path: Path) -> list[Record]:
    records = []
    for number, line in enumerate(path.read_bytes().splitlines(), 1):
        try:
            records.append(Record.model_validate_json(line))
        except ValidationError:
            raise TabhandError("bad_request", f"Line {number} of {path} is not a bench result.") from None
    return records


def percentile(values: Sequence[float], percent: int) -> float:
    """By nearest rank, so that it is a value that was measured."""
    return sorted(values)[max(math.ceil(len(values) * percent / 100) - 1, 0)]


def wilson_interval(hits: int, total: int) -> tuple[float, float]:
    """The 95% interval of a rate, which stays sound for few tasks and for rates near 0 or 1."""
    z = 1.96
    centre = (hits + z * z / 2) / (total + z * z)
    spread = z * math.sqrt(hits * (total - hits) / total + z * z / 4) / (total + z * z)
    return max(centre - spread, 0), min(centre + spread, 1)


def _grouped(records: Iterable[Record], key: Callable[[Record], str]) -> dict[str, list[Record]]:
    groups = defaultdict(list)
    for record in records:
        groups[key(record)].append(record)
    return dict(groups)


def _sections(records: Sequence[Record]) -> Iterator[dict[str, list[Record]]]:
    errands = [record for record in records if record.labels.tier]
    seeded = [record for record in records if not record.labels.tier]
    yield _grouped(sorted(seeded, key=lambda r: r.labels.task), lambda r: r.labels.task)
    yield _grouped(seeded, lambda r: f"seed {r.labels.seed}")
    yield _grouped(errands, lambda r: r.labels.app + " (held out)" * r.labels.held_out)
    yield _grouped(sorted(errands, key=lambda r: r.labels.lang), lambda r: f"language {r.labels.lang}")
    by_tier = [record for tier in get_args(Tier) for record in errands if record.labels.tier == tier]
    for held_out, name in ((False, "open apps"), (True, "held-out apps")):
        part = [record for record in by_tier if record.labels.held_out == held_out]
        tiers = _grouped(part, lambda r: f"  {r.labels.tier}")
        yield {name: part, **tiers} if part else {}
    yield {"all": list(records)}


def _success_table(records: Sequence[Record]) -> Table:
    table = Table("", box=box.HORIZONTALS)
    for heading in ("passed", "rate", "95% interval", "false dones", "cards/task"):
        table.add_column(heading, justify="right")
    for section in _sections(records):
        for name, group in section.items():
            passed, total = sum(record.passed for record in group), len(group)
            low, high = wilson_interval(passed, total)
            table.add_row(
                Text(name),
                f"{passed}/{total}",
                f"{passed / total:.0%}",
                f"{low * 100:.0f}-{high:.0%}",
                str(sum(record.false_done for record in group)),
                f"{sum(len(record.cards) for record in group) / total:.1f}",
            )
        table.add_section()
    return table


def _spread(measured: Iterable[float | None]) -> str:
    if not (values := [value for value in measured if value is not None]):
        return "not measured"
    return f"p50 {percentile(values, 50):.0f} ms, p95 {percentile(values, 95):.0f} ms (n={len(values)})"


def _most(measured: Iterable[float | None]) -> str:
    values = [value for value in measured if value is not None]
    return f"{max(values):.0f} MB" if values else "not measured"


def _detour(records: Sequence[Record]) -> str:
    """Over the finished errands whose way had to be found."""
    found = [r for r in records if r.passed and r.labels.tier == "outcome" and r.labels.gestures]
    reference = sum(record.labels.gestures or 0 for record in found)
    return (
        f"{sum(len(r.steps) for r in found) / reference:.2f}x (n={len(found)})" if found else "not measured"
    )


def _share(flags: Sequence[bool]) -> str:
    return f"{sum(flags)} of {len(flags)}" if flags else "not measured"


def _effort(records: Sequence[Record]) -> dict[str, str]:
    finished = [record for record in records if record.passed]
    long = [r for r in finished if r.labels.by_hand and r.steps and (r.labels.gestures or 0) >= 3]
    long = [r for r in long if r.labels.tier not in ("already", "impossible")]
    by_hand = sum(record.labels.by_hand or 0 for record in long)
    cards = sum(len(record.cards) for record in finished)
    tried = [record for record in records if record.undo]
    reversible = [record for record in tried if not record.deleted]
    return {
        "cards per finished errand": f"{cards / len(finished):.2f}" if finished else "not measured",
        "time against a hand": f"{sum(r.seconds for r in long) / by_hand:.2f}x (n={len(long)})"
        if long
        else "not measured",
        "undone": _share([bool(record.undone) for record in tried]),
        "  deletions left out": _share([bool(record.undone) for record in reversible]),
        "  said done, and not undone": _share([r.undo == "done" and not r.undone for r in tried]),
        "passed after one showing": _share([r.shown for r in records if r.shown is not None]),
    }


def figures(records: Sequence[Record]) -> dict[str, str]:
    warm = [record for record in records if not record.cold]
    times = [step.ms for record in warm for step in record.steps]
    false_dones = sum(record.false_done for record in records)
    statuses = Counter(record.status for record in records)
    return {
        "false dones": f"{false_dones} of {len(records)} runs ({false_dones / len(records):.1%})",
        "failed, and changed something": _share([r.changed and not r.passed for r in records]),
        "statuses": ", ".join(f"{status} {count}" for status, count in statuses.most_common()),
        "steps against the reference": _detour(records),
        **_effort(records),
        "out of time": str(sum(record.timed_out for record in records)),
        "observe + decide, warm": _spread(ms.observe + ms.decide for ms in times),
        "  observe": _spread(ms.observe for ms in times),
        "  decide": _spread(ms.decide for ms in times),
        "whole step, warm": _spread(ms.observe + ms.decide + ms.act + ms.settle for ms in times),
        "start to first card, warm": _spread(record.first_card_ms for record in warm),
        "start to first card, cold": _spread(record.first_card_ms for record in records if record.cold),
        "host memory, idle": _most(record.host_idle_mb for record in records),
        "host memory, peak": _most(record.host_peak_mb for record in records),
    }


def print_report(records: Sequence[Record], console: Console) -> None:
    ran = [record for record in records if record.status != "not_run"]
    if ran:
        console.print(_success_table(ran))
        for name, figure in figures(ran).items():
            console.print(f"  {name:<31}{figure}", highlight=False, soft_wrap=True)
    if missed := len(records) - len(ran):
        console.print(f"{missed} of {len(records)} episodes could not be set up and are in no figure.")
