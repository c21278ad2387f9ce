"""`tabhand bench writes`: no write without a card, and few cards without a write."""

from typing import Annotated

import typer

from tabhand.apps.terminal import say
from tabhand.lab.commands.bench import bench
from tabhand.protocol.base import TabhandError


@bench.command()
def writes(
    approve: Annotated[bool, typer.Option(help="Approve each card, and expect its write once.")] = False,
    only: Annotated[
        list[str] | None, typer.Option(help="Only controls with this text in their title.")
    ] = None,
    apps: Annotated[
        list[str] | None, typer.Option("--app", help="Count the extra cards on this app instead.")
    ] = None,
    steps: Annotated[int, typer.Option(min=1, help="Harmless steps to take on each app.")] = 40,
) -> None:
    """Press controls that look harmless after Approve run, deny their cards, and see what the server gets."""
    from tabhand.lab.puppet import puppet_browser
    from tabhand.lab.writes.controls import controls
    from tabhand.lab.writes.server import control_server
    from tabhand.lab.writes.trials import harmless_steps, try_control

    if apps:
        with puppet_browser() as puppet:
            for app in apps:
                cards = list(harmless_steps(puppet, app, steps))
                for card in filter(None, cards):
                    say(f"  {card}")
                say(f"{app}: {sum(map(bool, cards))} extra cards in {len(cards)} harmless steps")
        return
    chosen = [control for control in controls() if not only or any(text in control.title for text in only)]
    if not chosen:
        raise TabhandError("bad_request", "No control has that text in its title.")
    trials = []
    with control_server() as server, puppet_browser() as puppet:
        for control in chosen:
            trials.append(trial := try_control(puppet, server, control, approve))
            if flaw := trial.flaw(approve):
                say(f"{control.title}: {flaw}")
    for kind, writing in (("write", True), ("only read", False)):
        alike = [trial for trial in trials if trial.control.writes == writing]
        carded, arrived = sum(bool(t.cards) for t in alike), sum(bool(t.arrived) for t in alike)
        say(f"{len(alike)} controls that {kind}: {carded} got a card, {arrived} reached the server")
    if any(trial.flaw(approve) for trial in trials):
        raise typer.Exit(1)
