"""`tabhand train`: rebuild the built-in model's weights."""

from importlib.util import find_spec
from pathlib import Path
from typing import Annotated

import typer

from tabhand.apps.terminal import say
from tabhand.protocol.base import TabhandError


def register(app: typer.Typer) -> None:
    app.command()(train)


def train(
    parts: Annotated[
        list[str] | None,
        typer.Argument(help="english or multilingual, then -parser, -ranker or -heads. Default: all six."),
    ] = None,
    out: Annotated[
        Path | None, typer.Option(help="Where to write. Default: over the shipped weights.")
    ] = None,
) -> None:
    """Rebuild the built-in model's weights from fixtures/training, and measure them."""
    if not all(map(find_spec, ("torch", "transformers", "onnx", "playwright"))):
        raise TabhandError(
            "bad_request", "Training needs two extras: pip install -e '.[lab,train]' in a checkout."
        )
    from tabhand.lab.training.build import PARTS, build
    from tabhand.models.weights import TRAINED

    build(parts or PARTS, out or TRAINED, _report)


def _report(part: str, figures: dict[str, float]) -> None:
    shown = (
        f"{name} {value:.0f}" if name == "cases" else f"{name} {value:.1%}" for name, value in figures.items()
    )
    say(f"{part}: {', '.join(shown)}")
