"""`tabhand install`, `uninstall` and `extension-path`."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from tabhand import settings
from tabhand.apps.terminal import complain, say
from tabhand.protocol.base import TabhandError

Profile = Annotated[
    Path | None, typer.Option(metavar="DIR", help="Only this user-data folder, not every browser found.")
]


def install(
    profile: Profile = None,
    english_only: Annotated[
        bool, typer.Option("--english-only", help="Skip the 476 MB model for goals in other languages.")
    ] = False,
) -> None:
    """Register the host with your browsers and fetch the default model. Run it again after an upgrade."""
    from tabhand.install import extension, registration
    from tabhand.install.browsers import System, sandbox_advice
    from tabhand.models import weights

    system, profile = System(), profile and profile.expanduser().resolve()
    registration.places_to_register(system, profile)  # Fail before anything is written.
    upgrading = extension.copy_path().exists()
    changed = extension.refresh_copy()
    say(f"Registered the host with {', '.join(registration.register(system, profile))}.")
    for name in [] if profile else system.sandboxed():
        complain(sandbox_advice(name))
    weights.fetch(progress=sys.stderr.isatty())
    if not english_only:
        say("Fetching the model for other languages (476 MB, once; --english-only skips it).")
        try:
            weights.fetch(progress=sys.stderr.isatty(), other_languages=True)
        except TabhandError as error:
            complain(f"Only English goals will work well. {error.message}")
    say("The model is ready, and needs no network from now on.")
    if upgrading and changed:
        say("The extension has changed: press its reload button on chrome://extensions.")
    say("To load the extension, open chrome://extensions, turn on Developer mode,")
    say("press Load unpacked and choose this folder:")
    say(f"  {extension.copy_path()}")


def uninstall(profile: Profile = None) -> None:
    """Undo `install`. Your settings and the downloaded models are kept."""
    from tabhand.install.browsers import System
    from tabhand.install.registration import unregister

    names = unregister(System(), profile and profile.expanduser().resolve())
    say(f"Removed the host from {', '.join(names)}." if names else "The host was not registered.")
    if names:
        say("Remove the extension itself on chrome://extensions.")
    if not profile and settings.path().exists():
        say(f"Your settings are still in {settings.path()}")


def extension_path() -> None:
    """Print the folder to choose under Load unpacked."""
    from tabhand.install import extension

    extension.refresh_copy()
    print(extension.copy_path())


def register(app: typer.Typer) -> None:
    for command in (install, uninstall, extension_path):
        app.command()(command)
