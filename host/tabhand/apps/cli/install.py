"""`tabhand install`, `uninstall` and `extension-path`."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from tabhand.apps.terminal import complain, say

Profile = Annotated[
    Path | None, typer.Option(metavar="DIR", help="Only this user-data folder, not every browser found.")
]
# The folder is hidden on every system.
_WAY_TO_PASTE = {"darwin": "press Cmd+Shift+G", "win32": "click the Folder box"}


def install(
    profile: Profile = None,
    all_languages: Annotated[
        bool,
        typer.Option(
            "--all-languages/--english-only",
            help="Fetch the 476 MB model for other languages now, and not when a goal first needs it.",
        ),
    ] = False,
    extension_id: Annotated[
        str | None,
        typer.Option(metavar="ID", help="Also accept the extension under this id, which a store gave."),
    ] = None,
) -> None:
    """Register the host with your browsers and fetch the default model. Run it again after an upgrade."""
    from tabhand.install import extension, registration
    from tabhand.install.browsers import System, sandbox_advice
    from tabhand.install.obstacles import obstacles
    from tabhand.models import weights

    system, profile = System(), profile and profile.expanduser().resolve()
    registration.places_to_register(system, profile)  # Fail before anything is written.
    upgrading = extension.copy_path().exists()
    changed = extension.refresh_copy()
    say(f"Registered the host with {', '.join(registration.register(system, profile, extension_id))}.")
    for problem in [*obstacles(system), *map(sandbox_advice, [] if profile else system.sandboxed())]:
        complain(problem)
    weights.fetch(other_languages=all_languages or weights.MULTILINGUAL.is_fetched())
    say("The model is ready, and needs no network from now on.")
    if extension_id:
        return
    if upgrading and changed:
        say("The extension has changed: press its reload button on chrome://extensions.")
    say("To load the extension, open chrome://extensions, turn on Developer mode, press Load unpacked,")
    say(f"{_WAY_TO_PASTE.get(system.platform, 'press Ctrl+L')} and paste this path:")
    say(f"  {extension.copy_path()}")


def uninstall(
    profile: Profile = None,
    delete_data: Annotated[
        bool, typer.Option("--delete-data", help="Also delete your history, routines, details and settings.")
    ] = False,
) -> None:
    """Undo `install`. In a terminal it asks whether to delete your data too. Downloaded models are kept."""
    from tabhand.home import home
    from tabhand.install import personal
    from tabhand.install.browsers import System
    from tabhand.install.registration import unregister

    if profile and delete_data:
        raise typer.BadParameter("Your data serves every profile, so leave out --profile to delete it.")
    names = unregister(System(), profile and profile.expanduser().resolve())
    say(f"Removed the host from {', '.join(names)}." if names else "The host was not registered.")
    if names:
        say("Remove the extension on chrome://extensions, which deletes your site rules with it.")
    if profile or not (kinds := personal.stored()):
        return
    say(f"{home()} holds {', '.join(kinds)}.")
    if delete_data or (sys.stdin.isatty() and sys.stdout.isatty() and typer.confirm("Delete these too?")):
        personal.delete()
        say("They are deleted.")
    else:
        say("They are kept. To delete them, uninstall with --delete-data, or delete them from that folder.")


def extension_path() -> None:
    """Print the folder to choose under Load unpacked."""
    from tabhand.install import extension

    extension.refresh_copy()
    print(extension.copy_path())


def register(app: typer.Typer) -> None:
    for command in (install, uninstall, extension_path):
        app.command()(command)
