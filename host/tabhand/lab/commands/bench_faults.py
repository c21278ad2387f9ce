"""`tabhand bench faults`: whether a run's ending is true when the site fails."""

from contextlib import ExitStack
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, get_args

import typer

from tabhand.apps.terminal import say
from tabhand.lab.commands.bench import Apps, Out, bench, split
from tabhand.protocol.base import TabhandError

if TYPE_CHECKING:
    from tabhand.lab.faults.report import Trial


@bench.command()
def faults(
    apps: Apps = None,
    kinds: Annotated[list[str] | None, typer.Option("--kind", help="Only goal, bulk or batch.")] = None,
    ids: Annotated[
        list[str] | None, typer.Option("--id", help="Only this scenario, as ID or APP/ID.")
    ] = None,
    names: Annotated[
        list[str] | None,
        typer.Option("--fault", help="Only expire, refuse, delay, drop or 500, or one form: refuse-json."),
    ] = None,
    seed: Annotated[int, typer.Option(help="Draws the refusals, the delays and the sample.")] = 0,
    sample: Annotated[int | None, typer.Option(min=1, help="At most this many faults.")] = None,
    shard: Annotated[str, typer.Option(help="I/N: one of N parts that can run side by side.")] = "1/1",
    out: Out = None,
) -> None:
    """Make each write of a goal, a bulk job and a batch fail on real apps, and check the ending."""
    from tabhand.lab.bench.errands import check_known
    from tabhand.lab.faults import scenarios, trials
    from tabhand.lab.faults.faults import Name, family
    from tabhand.models import weights

    check_known("fault", split(names), {*get_args(Name), *map(family, get_args(Name))})
    chosen = scenarios.select(split(apps), split(kinds), split(ids))
    shares = scenarios.shares(chosen, sample, seed) if sample else None
    chosen = scenarios.shard_of([each for each in chosen if shares is None or shares[each.name]], shard)
    weights.fetch(progress=True)
    played = []
    with ExitStack() as cleanup:
        lines = out and cleanup.enter_context(out.open("w", encoding="utf-8"))
        for trial in trials.bench(chosen, split(names), seed, shares):
            played.append(trial)
            say(trial.line())
            if lines:
                print(trial.model_dump_json(), file=lines, flush=True)
    _conclude(played)


@bench.command()
def faults_report(files: Annotated[list[Path], typer.Argument(help="Files that --out wrote.")]) -> None:
    """Print the figures of earlier fault benches, taken together."""
    from tabhand.lab.faults.report import read_trials

    _conclude([trial for file in files for trial in read_trials(file)])


def _conclude(played: list["Trial"]) -> None:
    from tabhand.lab.faults.report import summary

    for line in summary(played):
        say(line)
    if not any(trial.fault and trial.counts for trial in played):
        raise TabhandError("bad_request", "No fault was injected, so nothing was measured.")
    raise typer.Exit(any(trial.breaks_a_promise for trial in played))
