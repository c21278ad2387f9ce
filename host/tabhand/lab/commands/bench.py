"""`tabhand bench`: measure the real extension and host."""

import os
from collections.abc import Sequence
from contextlib import ExitStack
from enum import StrEnum
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from tabhand.apps.terminal import plain, say
from tabhand.protocol.base import TabhandError
from tabhand.protocol.settings import Decider

if TYPE_CHECKING:
    from tabhand.lab.bench.conditions import Conditions
    from tabhand.lab.bench.episodes import Episode, Record


class AppSet(StrEnum):
    ALL = "all"
    OPEN = "open"
    HELD_OUT = "held-out"


Apps = Annotated[list[str] | None, typer.Option("--app", help="Only this app. Repeat it, or use commas.")]
Ids = Annotated[list[str] | None, typer.Option("--id", help="Only this task, as TASK or APP/TASK.")]
Folder = Annotated[
    Path | None, typer.Option(help="The recipes and task files. Default: fixtures/apps of the checkout.")
]
DeciderOption = Annotated[Decider | None, typer.Option(help="Who chooses the steps.")]
Model = Annotated[str | None, typer.Option(help="Laya's checkpoint, or a System One endpoint.")]
Out = Annotated[Path | None, typer.Option(help="Write a JSON line for each task as it finishes.")]

bench = typer.Typer(no_args_is_help=True)


def register(app: typer.Typer) -> None:
    app.add_typer(bench, name="bench")


@bench.callback()
def _needs_the_lab() -> None:
    """Measure Tabhand in a scratch browser."""
    if find_spec("playwright") is None:
        raise TabhandError(
            "bad_request", "Benchmarks need the lab extra: pip install -e '.[lab]' in a checkout."
        )


def split(values: list[str] | None) -> list[str]:
    return [part.strip() for value in values or () for part in value.split(",")]


@bench.command()
def errands(
    apps: Apps = None,
    tiers: Annotated[list[str] | None, typer.Option("--tier", help="Only this tier.")] = None,
    ids: Ids = None,
    app_set: Annotated[
        AppSet, typer.Option("--set", help="No model is trained on held-out apps.")
    ] = AppSet.ALL,
    decider: DeciderOption = None,
    model: Model = None,
    out: Out = None,
    folder: Folder = None,
    wordings: Annotated[bool, typer.Option(help="Give each task in its other wordings instead.")] = False,
    ablation: Annotated[str | None, typer.Option(help="gold-parse or right-page.")] = None,
    mapped: Annotated[bool, typer.Option(help="Keep the site's map from one errand to the next.")] = False,
    record: Annotated[bool, typer.Option(help="Add the open apps' pages to their graphs.")] = False,
    then: Annotated[str | None, typer.Option(help="undo each that passed, or show each that failed.")] = None,
    every: Annotated[int, typer.Option(min=1, help="Only every Nth task.")] = 1,
) -> None:
    """Run errands on real, logged-in apps, judged by each app's own state."""
    from tabhand.lab.bench import sequels
    from tabhand.lab.bench.conditions import Ablation, Conditions
    from tabhand.lab.bench.errands import check_known, errand_episodes, reworded, select

    check_known("ablation", [ablation] if ablation else [], list(Ablation))
    after = {"undo": sequels.undo, "show": sequels.show}
    check_known("sequel", [then] if then else [], after)
    held_out = None if app_set is AppSet.ALL else app_set is AppSet.HELD_OUT
    selection = select(split(apps), split(tiers), split(ids), held_out, folder)[::every]
    selection = reworded(selection) if wordings else selection
    conditions = Conditions(
        selection, Ablation(ablation) if ablation else None, mapped, record, after.get(then or "")
    )
    with errand_episodes(conditions.tasks) as episodes:
        _play(episodes, decider, model, out, conditions)


@bench.command()
def miniwob(
    seeds: Annotated[int, typer.Option(min=1, help="Episodes of each task.")] = 3,
    first_seed: Annotated[int, typer.Option(help="The seeds count up from this one.")] = 0,
    tasks: Annotated[list[str] | None, typer.Option("--task", help="Only this task.")] = None,
    decider: DeciderOption = None,
    model: Model = None,
    out: Out = None,
) -> None:
    """Run BrowserGym's 125 MiniWoB++ tasks, given only the instruction. Only full reward counts."""
    from tabhand.lab.bench.miniwob import miniwob_episodes

    with miniwob_episodes(range(first_seed, first_seed + seeds), split(tasks)) as episodes:
        _play(episodes, decider, model, out)


@bench.command()
def reading(repeats: Annotated[int, typer.Option(min=1, help="Readings of each page.")] = 5) -> None:
    """Time the reading of generated pages, beside Playwright's accessibility snapshot."""
    from tabhand.lab.reading import speed

    print(speed.report(speed.measure(repeats=repeats)))


@bench.command()
def coverage(apps: Apps = None) -> None:
    """Count how many of the controls in Chrome's accessibility tree are in the table, on real apps."""
    from tabhand.lab.bench.errands import check_known
    from tabhand.lab.errands import task_files
    from tabhand.lab.reading import coverage

    check_known("app", split(apps), task_files())
    for line in coverage.report(coverage.measure(split(apps))).splitlines():
        say(line)


@bench.command()
def report(files: Annotated[list[Path], typer.Argument(help="Files that --out wrote.")]) -> None:
    """Print the figures of earlier benches, taken together."""
    from rich.console import Console

    from tabhand.lab.bench.report import print_report, read_records

    if not (records := [record for file in files for record in read_records(file)]):
        raise TabhandError("bad_request", "These files hold no results.")
    print_report(records, Console())


@bench.command()
def prove(apps: Apps = None, ids: Ids = None, folder: Folder = None) -> None:
    """Show that each errand's check fails on the untouched app and passes after its reference steps."""
    from tabhand.lab.bench.errands import proofs, select
    from tabhand.lab.browser import lab_browser

    selection, flaws = select(split(apps), (), split(ids), None, folder), 0
    with lab_browser(host=None) as browser:
        for name, flaw in proofs(browser, selection):
            say(f"{name}: {flaw or 'proved'}")
            flaws += flaw is not None
    say(f"{len(selection) - flaws} of {len(selection)} checks proved")
    raise typer.Exit(1 if flaws else 0)


@bench.command()
def laya(
    model: Annotated[
        str | None, typer.Option(help="A checkpoint. Default: ModernBERT-base with an untrained head.")
    ] = None,
    steps: Annotated[int, typer.Option(min=1, help="Each takes about 20 s of CPU at full size.")] = 3,
) -> None:
    """Time Laya's steps against plain `laya.predict` and the built-in model. Needs the torch extra."""
    from tabhand.lab.laya.speed import measure
    from tabhand.models import weights

    weights.fetch()
    for line in measure(model, steps):
        say(line)


def _line(record: "Record") -> str:
    verdict = "FALSE DONE" if record.false_done else "pass" if record.passed else "FAIL"
    ending = f"{record.status}: {record.reason}"
    if record.timed_out:
        ending = "out of time"
    elif record.reward is not None:
        ending = f"reward {record.reward:g}"
    # Reading why a held-out task failed would invite tuning on it.
    hidden = record.labels.held_out and record.status != "not_run"
    detail = record.labels.app if hidden else f"{record.labels}  {ending}"
    return plain(f"{verdict:<10} {detail}")


def _play(
    episodes: Sequence["Episode"],
    decider: Decider | None,
    model: str | None,
    out: Path | None,
    conditions: "Conditions | None" = None,
) -> None:
    from rich.console import Console
    from rich.progress import MofNCompleteColumn, Progress

    from tabhand.lab.bench import runner
    from tabhand.lab.bench.conditions import Conditions
    from tabhand.lab.bench.report import print_report
    from tabhand.lab.browser import lab_browser
    from tabhand.models import weights

    if model and Path(model).exists():
        model = str(Path(model).resolve())  # the host runs in another folder
    weights.fetch(progress=True, other_languages=any(episode.labels.lang != "en" for episode in episodes))
    records: list[Record] = []
    conditions = conditions or Conditions()
    progress = Progress(*Progress.get_default_columns(), MofNCompleteColumn(), console=Console(stderr=True))
    try:
        with ExitStack() as cleanup:
            results = out and cleanup.enter_context(
                open(out, "w", encoding="utf-8", opener=lambda path, flags: os.open(path, flags, 0o600))
            )
            browser = cleanup.enter_context(lab_browser(host=conditions.host))
            conditions.prepare(browser.home)
            bar = cleanup.enter_context(progress).add_task("starting", total=len(episodes))
            for record in runner.bench(
                browser, episodes, runner.host_agent(browser, decider, model), conditions.sequel
            ):
                records.append(record)
                conditions.after(browser.home, record)
                if results:
                    results.write(record.model_dump_json() + "\n")
                    results.flush()
                progress.console.print(
                    _line(record), markup=False, emoji=False, highlight=False, soft_wrap=True
                )
                progress.update(bar, advance=1, description=f"{sum(r.passed for r in records)} passed")
    finally:
        print_report(records, Console())  # also for a bench that was cut short
    if any(record.status == "not_run" for record in records):
        raise typer.Exit(1)
