"""`tabhand bench pictures`."""

from collections import Counter
from typing import Annotated

import typer

from tabhand.apps.terminal import say
from tabhand.lab.commands.bench import bench


@bench.command()
def pictures(charts: Annotated[int, typer.Option(min=1, help="Each gets three questions.")] = 10) -> None:
    """Ask the chosen writer, a vision model, about generated bar charts."""
    from tabhand.lab.pictures import ask

    right = Counter[str]()
    for asked in ask(charts):
        right[asked.kind] += asked.is_right
    for kind, count in right.items():
        say(f"{kind}: {count} of {charts}")
