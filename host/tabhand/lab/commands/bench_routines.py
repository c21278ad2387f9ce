"""`tabhand bench replay` and `bench rows`: routines on changed pages, and from a long file."""

from typing import Annotated

import typer

from tabhand.apps.terminal import say
from tabhand.lab.commands.bench import bench


@bench.command()
def replay(
    seeds: Annotated[int, typer.Option(min=1, help="Changed pages of each kind, for each task.")] = 2,
    task: Annotated[list[str] | None, typer.Option(help="Only the task with this title.")] = None,
) -> None:
    """Replay recorded routines on pages that were reordered, restyled or reworded, or lost a control."""
    from tabhand.lab.browser import lab_browser
    from tabhand.lab.routines.changes import replay_changed
    from tabhand.lab.routines.fixtures import CHANGES, read_tasks

    cases = [(change, seed) for change in CHANGES for seed in range(seeds)]
    replays = []
    with lab_browser() as browser:
        for each in (each for each in read_tasks() if not task or each.title in task):
            for one in replay_changed(browser, each, cases):
                replays.append(one)
                if one.strayed or not one.succeeded:
                    fault = "WRONG ELEMENT" if one.strayed else "failed"
                    say(f"{fault}: {one.task}, {one.change}, seed {one.seed}: {one.reason}")
            say(f"{each.title}: {sum(one.succeeded for one in replays[-len(cases) :])} of {len(cases)} right")
    say("| change | replays | right | on a wrong element |")
    say("|---|---|---|---|")
    for change in CHANGES:
        own = [one for one in replays if one.change == change]
        say(f"| {change} | {len(own)} | {sum(o.succeeded for o in own)} | {sum(o.strayed for o in own)} |")


@bench.command()
def rows(count: Annotated[int, typer.Option(min=1)] = 50) -> None:
    """Record a routine on Django's admin, replay it from a CSV file, and check the database."""
    from tabhand.lab.browser import lab_browser
    from tabhand.lab.routines.django import add_pages

    with lab_browser() as browser:
        outcome = add_pages(browser, count)
    right = sum(row in outcome.stored for row in outcome.wanted)
    say(f"{outcome.result.status}: {outcome.result.reason}")
    say(f"{right} of {count} rows are in the database as in the file, among {len(outcome.stored)} new ones.")
    say(f"Cards: {outcome.cards}. Seconds a row: {outcome.seconds / count:.2f}.")
    raise typer.Exit(outcome.stored != outcome.wanted)
