"""`tabhand routine`: saving, running and managing routines."""

import base64
import json
import re
import sys
import threading
from pathlib import Path
from typing import Annotated, Any

import typer

from tabhand.apps.terminal import complain, say, show_progress, show_result
from tabhand.protocol.base import TabhandError
from tabhand.protocol.messages import Progress
from tabhand.protocol.routines import EndRecording, RecordRoutine, RoutineInfo, RoutineResult, RunRoutine
from tabhand.routines.store import Store, name_of

routine = typer.Typer(no_args_is_help=True, help="Save a task once, and run it again.")

_LINES = r"[0-9]{1,9}(, ?[0-9]{1,9})*"

Name = Annotated[str, typer.Argument(help="The routine's name.")]
Tab = Annotated[
    str | None, typer.Option(metavar="TEXT", help="Use the tab whose title or URL has this text.")
]
Json = Annotated[bool, typer.Option("--json", help="Print one JSON object.")]


def _text(argument: str) -> str:
    return argument.encode(errors="replace").decode()


def _describe(info: RoutineInfo) -> None:
    if info.start:
        say(f"Starts at {info.start}")
    for number, step in enumerate(info.steps, 1):
        say(f"  {number}. {step}")
    for field in info.parameters:
        default = (
            f"as {field.follows}"
            if field.follows
            else "asked for"
            if field.default is None
            else field.default
        )
        say(f"Field {field.name}: {default}")


def _saved(info: RoutineInfo, replaced: bool) -> None:
    say(f"Saved “{info.name}” in {info.path}")
    if replaced:
        say("The routine that had this name is kept beside it, as a .bak file.")
    _describe(info)


@routine.command()
def save(name: Name) -> None:
    """Save the last run. The values that it typed and picked become fields."""
    replaced = Store().find(name) is not None
    _saved(Store().save_last_run(name), replaced)


@routine.command()
def record(name: Name, tab: Tab = None) -> None:
    """Record what you do by hand in the active tab. Enter or Ctrl+C here ends it, as does the popup."""
    from tabhand.bridge.client import hosts, request, stop_on_interrupt

    replaced = Store().find(name) is not None
    finish = stop_on_interrupt()

    def end() -> None:
        finish.wait()
        with hosts() as found:
            for host in found:
                host.call(EndRecording(method="end_recording", name=name))

    def await_enter() -> None:
        sys.stdin.readline()
        finish.set()

    threading.Thread(target=end, daemon=True).start()
    if sys.stdin.isatty():
        threading.Thread(target=await_enter, daemon=True).start()
    complain("Approve the card in the browser and do the task. Then press Enter or Ctrl+C here.")
    call = RecordRoutine(method="record_routine", name=name, tab_text=tab and _text(tab))
    _saved(request(call, RoutineInfo), replaced)


def _values(settings: list[str]) -> dict[str, str]:
    values: dict[str, str] = {}
    for setting in map(_text, settings):
        label, equals, value = setting.partition("=")
        if not equals:
            raise TabhandError("bad_request", f"--set takes FIELD=VALUE, and “{setting}” has no =.")
        values.pop(label.strip(), None)
        values[label.strip()] = value
    return values


def _rows(csv: Path | None, redo: str | None, only: str | None, sheet: str | None) -> dict[str, Any]:
    from tabhand.routines.sheets import MAX_BYTES

    if redo and not (csv and re.fullmatch(f"all|{_LINES}", redo)):
        raise TabhandError(
            "bad_request", "--redo goes with --csv, and takes `all` or line numbers, as in 7,12."
        )
    if only is not None and not (csv and re.fullmatch(_LINES, only)):
        raise TabhandError("bad_request", "--only goes with --csv, and takes line numbers, as in 7,12.")
    if sheet and not csv:
        raise TabhandError("bad_request", "--sheet goes with --csv.")
    if csv is None:
        return {}
    try:
        with csv.open("rb") as file:
            data = file.read(MAX_BYTES + 1)
    except OSError as error:
        raise TabhandError("bad_request", f"{_text(str(csv))} can't be read: {error.strerror}.") from None
    return {
        "csv": base64.b64encode(data).decode(),
        "redo": redo if redo == "all" else re.findall(r"\d+", redo or ""),
        "only": re.findall(r"\d+", only or ""),
        "sheet": _text(sheet or ""),
    }


def _show_row(progress: Progress) -> None:
    if progress.notice:
        say(progress.notice)


@routine.command()
def run(
    name: Name,
    settings: Annotated[
        list[str] | None,
        typer.Option("--set", metavar="FIELD=VALUE", help="FIELD is the field's label, in any case."),
    ] = None,
    tab: Tab = None,
    csv: Annotated[
        Path | None,
        typer.Option(
            metavar="FILE", help="Run once for each row of a CSV, .xlsx or .ods file that is not yet done."
        ),
    ] = None,
    redo: Annotated[
        str | None, typer.Option(metavar="LINES|all", help="Run these rows although they were done before.")
    ] = None,
    only: Annotated[str | None, typer.Option(metavar="LINES", help="Run these rows alone.")] = None,
    sheet: Annotated[str | None, typer.Option(metavar="NAME", help="Read this sheet of a workbook.")] = None,
    dry_run: Annotated[
        bool, typer.Option("--dry-run", help="Show the rows of --csv and run nothing.")
    ] = False,
    as_json: Json = False,
) -> None:
    """Run a routine in the active tab. You approve its steps in the page; Ctrl+C stops it."""
    from tabhand.bridge.client import stop_on_interrupt
    from tabhand.routines.batch import OUTCOMES
    from tabhand.routines.client import run_routine

    try:
        call = RunRoutine(
            method="run_routine",
            name=_text(name),
            values=_values(settings or []),
            tab_text=tab and _text(tab),
            **_rows(csv, redo, only, sheet),
        )
        if call.csv is not None or dry_run:
            _check_rows(call, show=dry_run, as_json=as_json)
    except TabhandError as error:
        result = RoutineResult(status="error", reason=error.message)
    else:
        if dry_run:
            return
        follow = (lambda _: None) if as_json else _show_row if csv else show_progress
        result = run_routine(call, on_progress=follow, stop=stop_on_interrupt())
    if as_json:
        printed = result.model_dump(mode="json", exclude=None if csv else {"rows"})
        for row in printed.get("rows", ()):
            row["outcome"] = OUTCOMES[row["state"]]
        print(json.dumps(printed))
    else:
        show_result(result)
    raise typer.Exit(0 if result.status in ("done", "unverified") else 1)


def _check_rows(call: RunRoutine, show: bool, as_json: bool) -> None:
    from tabhand.routines.batch import Request, prepare
    from tabhand.routines.journal import Journal

    if call.csv is None:
        raise TabhandError("bad_request", "--dry-run goes with --csv.")
    store = Store()
    journal = Journal(store.progress_path(call.name))
    request = Request(base64.b64decode(call.csv), call.values, call.redo, call.only, call.sheet)
    batch = prepare(store.load(call.name), request, journal)
    if show and as_json:
        rows = [
            i.result.model_dump(include={"line", "state", "reason"}) | {"values": i.values}
            for i in batch.items
        ]
        print(json.dumps({"rows": rows, "notices": batch.outlook}))
    elif show:
        for notice in batch.outlook:
            complain(notice)
        for item in batch.items:
            values = ", ".join(f"{name} = {value}" for name, value in item.values.items())
            say(f"{item.result.state}: {values} (line {item.result.line}) {item.result.reason}".strip())


@routine.command("list")
def list_routines(as_json: Json = False) -> None:
    """List the routines, and say what is wrong with any that can't be read."""
    listing = Store().listing()
    if as_json:
        print(listing.model_dump_json())
    elif not listing.routines:
        say("There are no routines yet: run a goal, then `tabhand routine save NAME`.")
    for info in () if as_json else listing.routines:
        fields = ", ".join(field.name for field in info.parameters)
        steps = f"{len(info.steps)} step{'s' * (len(info.steps) != 1)}"
        facts = (
            [f"broken: {info.problem}"]
            if info.problem
            else [steps, fields and f"fields: {fields}", info.start]
        )
        say("  ".join(filter(None, [info.name, *facts])))


@routine.command()
def show(name: Name) -> None:
    """Show a routine's steps and fields, and where its file is."""
    info = Store().info(name)
    if info.problem:
        raise TabhandError("bad_request", info.problem)
    say(f"{info.name}, in {info.path}")
    _describe(info)


@routine.command()
def rename(name: Name, to: Annotated[str, typer.Argument(help="Its new name.")]) -> None:
    """Rename a routine."""
    Store().rename(name, to)
    say(f"Renamed “{name}” to “{to}”.")


@routine.command()
def delete(name: Name) -> None:
    """Delete a routine, and its record of finished rows."""
    Store().delete(name)
    say(f"Deleted “{name}”.")


@routine.command("import")
def import_routine(
    file: Annotated[Path, typer.Argument(help="A routine's YAML file.")],
    name: Annotated[str | None, typer.Option(help="Its name here; by default the file's.")] = None,
    replace: Annotated[bool, typer.Option("--replace", help="Replace a routine of that name.")] = False,
) -> None:
    """Add a routine from a file."""
    from tabhand.routines.parsing import MAX_BYTES

    name = name or name_of(file)
    replaced = Store().find(name) is not None
    with file.open("rb") as source:
        _saved(Store().add(name, source.read(MAX_BYTES + 1), _text(file.name), replace), replaced)


@routine.command()
def export(
    name: Name,
    file: Annotated[Path | None, typer.Argument(help="Where to write it; else it is printed.")] = None,
) -> None:
    """Write out a routine's YAML. It holds the values that were saved with it."""
    from tabhand.home import write_private

    text = Store().text(name)
    if file is None and sys.stdout.isatty():
        for line in text.splitlines():
            say(line)
    elif file is None:
        sys.stdout.buffer.write(text.encode())
    else:
        write_private(file, text)
        say(f"Wrote {file}")


def register(app: typer.Typer) -> None:
    app.add_typer(routine, name="routine")
