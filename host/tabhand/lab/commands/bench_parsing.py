"""`tabhand bench parsing`: how often a goal that the parser never saw becomes the right tree."""

from collections import Counter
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
    writer: Annotated[
        bool, typer.Option(help="Also ask the chosen writer for a second reading of the unsure goals.")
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
        if writer:
            _second_readings(kept)


def _second_readings(lines: list[str]) -> None:
    from tabhand import settings
    from tabhand.decision.builtin import model
    from tabhand.lab import markup
    from tabhand.lab.training.parsing import is_same
    from tabhand.language.trees import goal_of
    from tabhand.writer.parsing import second_reading
    from tabhand.writer.server import Server

    chosen, counts = settings.load(), Counter[str]()
    for line in lines:
        text, right = markup.parse(line)[0], goal_of(markup.read_clauses(line)).goal
        if not (parse := model.load().reader(text).parse(text)).needs_asking:
            continue
        second = second_reading(Server(chosen.writer_url), chosen.writer_model, text)
        is_offered = any(is_same(each.goal, right) for each in (parse.readings[0], *parse.rivals))
        is_right = second is not None and is_same(second, right)
        counts.update(
            {
                "unsure goals": 1,
                "whose question offers the right tree": is_offered,
                "for which the writer gives a tree": second is not None,
                "and the right one": is_right,
                "which the question lacked": is_right and not is_offered,
            }
        )
    for what, count in counts.items():
        say(f"  {what}: {int(count)}")
