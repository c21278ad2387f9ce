"""`tabhand bench pixels`."""

from typing import Annotated

import typer

from tabhand.apps.terminal import say
from tabhand.lab.commands.bench import bench
from tabhand.protocol.base import TabhandError


@bench.command()
def pixels(repeats: Annotated[int, typer.Option(min=1, help="Views for each number of labels.")] = 5) -> None:
    """Time the reading of a canvas that fills a 1280x800 view."""
    from tabhand.lab.pixels import measure
    from tabhand.pixels import ocr

    if not ocr.is_installed():
        raise TabhandError("bad_request", "This benchmark needs the `ocr` extra.")
    for row in measure([10, 30, 100], repeats):
        say(
            f"{row.labels:>3} labels{', first look' if row.cold else ''}: {row.seconds:.2f} s, "
            f"{row.cpu_seconds:.2f} s of the host's CPU, {row.read} of {row.drawn} read exactly"
        )
