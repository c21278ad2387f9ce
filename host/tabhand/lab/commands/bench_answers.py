"""`tabhand bench answers`: how often a question about a page is answered rightly."""

from pathlib import Path
from statistics import median
from typing import Annotated

import typer

from tabhand.apps.terminal import say
from tabhand.lab.commands.bench import bench


@bench.command()
def answers(
    questions: Annotated[
        Path, typer.Argument(exists=True, dir_okay=False, help="A file of fixtures/answers.")
    ],
    apps: Annotated[bool, typer.Option(help="Include the questions that need a real app.")] = True,
) -> None:
    """Put questions to their pages through the real extension, and mark the answers."""
    from tabhand.lab.answers import marks, read_cases

    marked = []
    for mark in marks([case for case in read_cases(questions) if apps or ":/" not in case.page]):
        marked.append(mark)
        if not mark.is_right:
            given = (mark.result.answer or mark.result.reason) if mark.result else "left to the loop"
            say(f"{mark.case.page}: {mark.case.goal} => {given[:80]} (expected {mark.case.expected})")
    for kind in sorted({mark.case.kind for mark in marked}):
        alike = [mark for mark in marked if mark.case.kind == kind]
        say(f"{kind}: {sum(mark.is_right for mark in alike)} of {len(alike)}")
    right, wrong = sum(mark.is_right for mark in marked), sum(mark.misleads for mark in marked)
    took = median([mark.ms for mark in marked] or [0])
    say(f"all: {right} of {len(marked)} right, {wrong} with a wrong value, median {took:.0f} ms")
