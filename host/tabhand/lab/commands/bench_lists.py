"""`tabhand bench lists`: whether counts, sums, exports and bulk jobs are exactly right."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Annotated

import typer

from tabhand.apps.terminal import say
from tabhand.lab.commands.bench import bench
from tabhand.protocol.base import TabhandError

if TYPE_CHECKING:
    from tabhand.lab.lists.cases import Mark

_KINDS = ("count", "sum", "export", "bulk")


def _chosen(given: list[str] | None, known: Sequence[str], option: str) -> list[str]:
    names = [name for each in given or [] for name in each.split(",")]
    if unknown := set(names) - set(known):
        raise TabhandError("bad_request", f"{option} has no {min(unknown)}. It takes: {', '.join(known)}.")
    return names or list(known)


def _summary(label: str, marks: Sequence["Mark"]) -> None:
    if marks:
        right, wrong = sum(mark.is_right for mark in marks), sum(mark.misleads for mark in marks)
        changed = sum(mark.wrong_rows for mark in marks)
        say(f"{label}: {right} of {len(marks)} right, {wrong} wrong but done, {changed} wrong rows changed")


@bench.command()
def lists(
    only: Annotated[
        list[str] | None, typer.Option(help="WIDGET, WIDGET/MODE or APP. Repeat it, or use commas.")
    ] = None,
    kind: Annotated[list[str] | None, typer.Option(help="count, sum, export or bulk.")] = None,
    speed: Annotated[bool, typer.Option(help="Time the walker instead.")] = False,
    rounds: Annotated[int, typer.Option(min=1, help="For --speed: how often 1,000 rows are timed.")] = 5,
) -> None:
    """Count, sum, export and change the rows of real grids and apps, and check against the server."""
    from tabhand.lab.browser import lab_browser
    from tabhand.lab.lists.apps import app_lists, app_marks
    from tabhand.lab.lists.cases import SHAPES, UNREAD, build_widgets, marks
    from tabhand.lab.lists.ledger import serving_ledger
    from tabhand.lab.lists.speed import timings

    apps = app_lists()
    known = [*dict.fromkeys(shape.widget for shape in SHAPES), *(shape.name for shape in SHAPES), *apps]
    names, kinds = _chosen(only, known, "--only"), _chosen(kind, _KINDS, "--kind")
    shapes = [shape for shape in SHAPES if {shape.widget, shape.name} & set(names)]
    with serving_ledger() as ledger:
        if speed:
            for line in timings(ledger, shapes, rounds):
                say(line)
            return
        if any(shape.widget not in ("server", "script") for shape in shapes):
            build_widgets()
        marked = []
        with lab_browser() as browser:
            runs = [marks(browser, ledger, shape, kinds) for shape in shapes]
            runs += [app_marks(browser, name, apps[name], kinds) for name in apps if name in names]
            for mark in (mark for run in runs for mark in run):
                marked.append(mark)
                why = (
                    ""
                    if mark.is_right
                    else f": {mark.result.status}, {mark.flaw}. {mark.result.reason[:200]}"
                )
                verdict = "ok  " if mark.is_right else "FAIL"
                say(f"{verdict} {mark.name}: {mark.goal} ({mark.seconds:.0f} s){why}")
    for each in kinds:
        _summary(each, [mark for mark in marked if mark.kind == each])
    _summary("unread widgets", [mark for mark in marked if mark.name.startswith(UNREAD)])
    _summary("apps", [mark for mark in marked if mark.name in apps])
    _summary("all", marked)
