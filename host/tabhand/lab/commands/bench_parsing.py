"""`tabhand bench parsing`: how often a goal that the parser never saw becomes the right tree."""

from pathlib import Path
from typing import Annotated

import typer

from tabhand.apps.terminal import say
from tabhand.lab.commands.bench import bench

_TRAINING = Path(__file__).parents[4] / "fixtures" / "training"


@bench.command()
def parsing(
    tuning: Annotated[
        bool, typer.Option(help="Use the tuning goals, and list those that are misread.")
    ] = False,
) -> None:
    """Parse the held-out goals of fixtures/training, and compare each tree with its label's."""
    from tabhand.decision.builtin import model
    from tabhand.intent.wording import reading_of
    from tabhand.lab import markup
    from tabhand.lab.training.parsing import measure

    goals = markup.read_goals(_TRAINING / ("goals" if tuning else "held-out"))
    groups = {"English": goals.pop("en"), "other languages": [line for own in goals.values() for line in own]}
    for name, lines in groups.items():
        kept = [line for line in lines if not tuning or markup.is_for_tuning(line)]
        measures = measure(lambda text: model.load().reader(text).parse(text), kept)
        for line, parse in measures.wrong if tuning else ():
            say(f"{line}\n    {' / '.join(reading_of(parse.goal).splitlines())}")
        count, *shares = measures.shares().items()
        say(f"{name}: {count[1]} goals, median {measures.median_ms:.0f} ms")
        for what, share in shares:
            say(f"  {what}: {share:.1%}")
