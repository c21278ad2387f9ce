"""`tabhand bench soak`: memory over a long use."""

from typing import Annotated

import typer

from tabhand.lab.commands.bench import bench
from tabhand.protocol.base import TabhandError


@bench.command()
def soak(steps: Annotated[int, typer.Option(min=100, help="Steps to take.")] = 2000) -> None:
    """Take many steps in one tab, and fail if the host, the worker or the page keeps growing."""
    from tabhand.lab import soak

    print(soak.HEADER)
    samples = []
    for sample in soak.soak(steps):
        samples.append(sample)
        print(soak.line(sample), flush=True)
    if grown := soak.growth(samples):
        raise TabhandError("internal", f"These kept growing: {', '.join(grown)}.")
