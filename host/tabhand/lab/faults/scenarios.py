"""What is run on each app, and how its database shows the outcome. See fixtures/faults/README.md."""

import re
import tomllib
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from pathlib import Path
from random import Random
from typing import Literal, get_args

from pydantic import BaseModel, ConfigDict

from tabhand.lab.bench.errands import check_known
from tabhand.lab.errands import APPS_FOLDER, AppError
from tabhand.protocol.base import TabhandError

FOLDER = APPS_FOLDER.parent / "faults"

Kind = Literal["goal", "bulk", "batch"]


class Scenario(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)

    app: str
    session: str = ""
    reset: str
    id: str
    kind: Kind = "goal"
    start: str
    goal: str
    items: tuple[str, ...]
    stored: str
    write: re.Pattern[str]
    back: str = ""
    example: str = ""
    """For a batch: the value in the goal that each row replaces."""

    @property
    def name(self) -> str:
        return f"{self.app}/{self.id}"


def _read(path: Path) -> Iterator[Scenario]:
    try:
        shared = tomllib.loads(path.read_text("utf-8"))
        for entry in shared.pop("scenario"):
            rows = entry.pop("rows", None)
            yield (goal := Scenario(app=path.stem, **shared, **entry))
            if rows:
                batch = {"id": f"{goal.id}-rows", "kind": "batch", "example": goal.items[0]}
                yield goal.model_copy(update={**batch, "items": tuple(rows)})
    except (OSError, KeyError, ValueError) as error:
        raise AppError(f"Can't read the scenarios in {path}: {error}") from error


def select(
    apps: Collection[str] = (), kinds: Collection[str] = (), ids: Collection[str] = ()
) -> list[Scenario]:
    everything = [scenario for path in sorted(FOLDER.glob("*.toml")) for scenario in _read(path)]
    check_known("app", apps, {each.app for each in everything})
    check_known("kind", kinds, get_args(Kind))
    check_known("scenario", ids, {name for each in everything for name in (each.id, each.name)})
    chosen = [
        each
        for each in everything
        if (not apps or each.app in apps) and (not kinds or each.kind in kinds)
        if not ids or each.id in ids or each.name in ids
    ]
    if not chosen:
        raise TabhandError("bad_request", "No scenario passes all of these filters.")
    return chosen


def shard_of(scenarios: Sequence[Scenario], shard: str) -> list[Scenario]:
    """`I/N` takes every Nth scenario of each kind, so that the shards take about as long."""
    found = re.fullmatch(r"(\d+)/(\d+)", shard)
    if not found or not 1 <= int(found[1]) <= int(found[2]):
        raise TabhandError("bad_request", f"A shard is written I/N, such as 1/2, not {shard}.")
    own = sorted(scenarios, key=lambda each: each.kind)[int(found[1]) - 1 :: int(found[2])]
    return [each for each in scenarios if each in own]


def shares(scenarios: Sequence[Scenario], sample: int, seed: int) -> Counter[str]:
    """How many faults of a sample fall to each scenario, by name. The kinds get equal parts."""
    random, kinds = Random(seed), sorted({each.kind for each in scenarios})
    names = [[each.name for each in scenarios if each.kind == kind] for kind in kinds]
    return Counter(random.choice(names[number % len(kinds)]) for number in range(sample))
