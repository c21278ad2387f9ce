"""`tabhand doctor`."""

from itertools import chain

import typer

from tabhand.apps.terminal import say


def doctor() -> None:
    """Check each link from the extension to the model, and name the fix for a broken one."""
    from tabhand.decision.catalog import diagnose
    from tabhand.install.browsers import System
    from tabhand.install.doctor import examine
    from tabhand.install.options import examine_options

    broken = 0
    for name, ok, detail in chain(examine(System()), diagnose(), examine_options()):
        say(f"{'ok  ' if ok else 'FAIL'}  {name}: {detail}")
        broken += not ok
    raise typer.Exit(1 if broken else 0)


def register(app: typer.Typer) -> None:
    app.command()(doctor)
