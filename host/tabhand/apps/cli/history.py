"""`tabhand history`."""

import json
from datetime import datetime
from typing import Annotated

import typer

from tabhand.apps import forgetting
from tabhand.apps.terminal import complain, say
from tabhand.memory.history import MAX_RUNS, Store
from tabhand.protocol.base import TabhandError
from tabhand.protocol.history import PastRun

history = typer.Typer(help="Past runs, step by step. They are kept on this machine.")

AsJson = Annotated[bool, typer.Option("--json", help="Print JSON.")]


def _headline(run: PastRun) -> str:
    goal = "(not kept: it may have held a secret)" if run.withheld else run.goal
    return f"{datetime.fromtimestamp(run.at):%Y-%m-%d %H:%M}  {run.status:<10}  {goal}"


@history.callback(invoke_without_command=True)
def list_runs(
    context: typer.Context,
    limit: Annotated[int, typer.Option(min=1, help="How many, the newest first.")] = 20,
    as_json: AsJson = False,
) -> None:
    """List past runs."""
    if context.invoked_subcommand:
        return
    page = Store().page(limit=limit, max_bytes=None)
    if as_json:
        print(json.dumps(page.model_dump(mode="json")))
        return
    for number, run in enumerate(page.runs, 1):
        say(f"{number:>3}  {_headline(run)}")
    if not page.on:
        say("History is off; `tabhand history on` turns it on.")
    elif not page.runs:
        say("No runs yet.")
    if page.unreadable:
        complain(f"Skipped {page.unreadable} damaged or newer file(s); `tabhand history clear` removes them.")


@history.command()
def show(
    number: Annotated[int, typer.Argument(min=1, help="Its number in the list.")] = 1, as_json: AsJson = False
) -> None:
    """Show a run's steps, with the runners-up and the timings."""
    runs = Store().page(limit=min(number, MAX_RUNS), max_bytes=None).runs
    if len(runs) < number:
        raise TabhandError("bad_request", f"There is no run {number}: the history holds {len(runs)}.")
    run = runs[-1]
    if as_json:
        print(json.dumps(run.model_dump(mode="json")))
        return
    say(_headline(run))
    say(f"On {run.url}" + (f", asked for by {run.agent}" if run.agent else ""))
    if run.meant not in ("", run.goal):
        say(f"Read as: {run.meant}")
    for at, step in enumerate(run.steps, 1):
        sureness = "" if step.probability is None else f" {step.probability:.0%}"
        say(f"{at:>3}. {step.summary}  ({step.decided_by}{sureness})")
        if step.runners_up:
            say("     runners-up: " + ", ".join(f"{r.label} {r.probability:.0%}" for r in step.runners_up))
        say("     " + ", ".join(f"{phase} {ms:.0f} ms" for phase, ms in step.ms))
    if run.omitted:
        say(f"     and {run.omitted:,} more steps")
    say(run.reason)


@history.command()
def clear() -> None:
    """Delete every past run, with the recent goals and the run that `routine save` would keep."""
    forgetting.delete()
    say("The history is cleared.")


@history.command()
def off() -> None:
    """Keep no more runs. Those already kept stay until you clear them."""
    forgetting.turn_off()
    say("History is off; `tabhand history clear` deletes what was kept.")


@history.command()
def on() -> None:
    """Keep runs again."""
    Store().switch(True)
    say("History is on.")


def register(app: typer.Typer) -> None:
    app.add_typer(history, name="history")
