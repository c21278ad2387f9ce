"""Install, upgrade or remove Tabhand for this user, in a Python environment of its own."""

# install.sh and install.ps1 only find or fetch a Python to run this, so it has only the standard library.

import argparse
import os
import platform
import shlex
import shutil
import subprocess
import sys
import time
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

CHECKOUT = Path(__file__).resolve().parent.parent
LAYA_CHECKPOINT = "v19s"


@dataclass(frozen=True)
class Layout:
    environment: Path
    python: Path
    command: Path
    """In a folder that is usually on the PATH."""


def layout(system: str, user: Path, environ: Mapping[str, str]) -> Layout:
    local = Path(environ.get("LOCALAPPDATA") or user / "AppData/Local")
    data = {"win32": local, "darwin": user / "Library/Application Support"}.get(
        system, Path(environ.get("XDG_DATA_HOME") or user / ".local/share")
    )
    environment = Path(environ.get("TABHAND_HOME") or data / "tabhand").expanduser().absolute() / "python"
    if system == "win32":
        return Layout(
            environment, environment / "Scripts/python.exe", local / "Microsoft/WindowsApps/tabhand.exe"
        )
    return Layout(environment, environment / "bin/python", user / ".local/bin/tabhand")


def succeeds(*command: str | Path, quiet: bool = False) -> bool:
    try:
        return subprocess.run(command, capture_output=quiet).returncode == 0
    except OSError:
        return False


def pip_install(where: Layout, *requirements: str) -> bool:
    pip = (where.python, "-m", "pip", "install", "--quiet", "--disable-pip-version-check")
    # A newer release that has no wheel for this system would need a compiler.
    return succeeds(*pip, "--no-warn-script-location", "--prefer-binary", "--upgrade", *requirements)


def add_laya(where: Layout, url: str) -> bool:
    extra = "mlx" if (sys.platform, platform.machine()) == ("darwin", "arm64") else "torch"
    print(f"Adding Laya with its {extra} runtime.", flush=True)
    if sys.platform == "win32" and pip_install(where, "uv"):
        # The torch that pip finds for Windows has no CUDA. uv picks the build that suits the GPU's driver.
        uv = (where.python, "-m", "uv", "pip", "install", "--quiet", "--python", where.python)
        succeeds(*uv, "--torch-backend", "auto", "torch")
    model = (where.python, "-P", "-m", "tabhand", "model")
    if not (pip_install(where, f"tabhand[{extra}] @ {url}") and succeeds(*model, "pull", LAYA_CHECKPOINT)):
        return False
    if succeeds(*model, "compare", "--apply"):
        return True
    # A checkpoint that has not been seen to work must decide nothing.
    succeeds(*model, "use", "builtin")
    return False


def install(where: Layout, source: str, laya: bool, options: list[str]) -> None:
    # An upgrade of the system's Python can leave the environment without an interpreter.
    checks = (("-m", "pip", "--version"), (str(CHECKOUT / "installers/suitable.py"),))
    if not all(succeeds(where.python, *check, quiet=True) for check in checks):
        where.environment.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        if where.environment.exists() and not (where.environment / "pyvenv.cfg").exists():
            sys.exit(f"{where.environment} is in the way; move it, or set TABHAND_HOME to another folder.")
        if not succeeds(sys.executable, "-m", "venv", "--clear", where.environment):
            sys.exit("Python could not make an environment; its message above says why.")
    print(f"Installing Tabhand in {where.environment}", flush=True)
    url = source if "://" in source else Path(source).resolve().as_uri()
    if not pip_install(where, f"tabhand @ {url}"):
        sys.exit("Tabhand was not installed; pip's message above says why.")
    if laya and not add_laya(where, url):
        print("Laya could not be added, so the built-in model will decide alone.", file=sys.stderr)
    add_command(where)
    if not succeeds(where.python, "-P", "-m", "tabhand", "install", *options):
        sys.exit(1)


def command_content(where: Layout) -> bytes:
    if where.command.suffix == ".exe":
        # pip's own launcher. A .cmd file would parse the arguments again, and cut a goal at its first "&".
        return where.python.with_name("tabhand.exe").read_bytes()
    return os.fsencode(f'#!/bin/sh\nexec {shlex.quote(str(where.python))} -P -m tabhand "$@"\n')


def remove_command(where: Layout) -> None:
    """Only one that starts this environment's Python."""
    python = str(where.python)
    spellings = [os.fsencode(each) for each in (python, shlex.quote(python), python.replace("%", "%%"))]
    for command in (where.command, where.command.with_suffix(".cmd")):
        if command.is_file() and any(each in command.read_bytes() for each in spellings):
            command.unlink()


def add_command(where: Layout) -> None:
    if where.command.is_file() and where.command.read_bytes() == command_content(where):
        return  # On Windows it can't be replaced while an MCP client runs it.
    remove_command(where)
    if os.path.lexists(where.command):
        print(f"{where.command} is another program's, so run this copy as {where.python} -m tabhand")
        return
    where.command.parent.mkdir(parents=True, exist_ok=True)
    where.command.write_bytes(command_content(where))
    where.command.chmod(0o700)
    if str(where.command.parent) not in os.environ.get("PATH", "").split(os.pathsep):
        print(f"The command is {where.command}; add its folder to your PATH.", flush=True)


def set_aside(environment: Path) -> Path:
    """Windows can't rename a folder while a program runs from it, so nothing is left half deleted."""
    for _ in range(20):
        with suppress(PermissionError):
            return environment.rename(environment.with_name(f"python.removed-{os.getpid()}"))
        time.sleep(0.25)
    sys.exit("Tabhand is still running: close your browsers and MCP clients, then run this again.")


def uninstall(where: Layout, options: list[str]) -> None:
    if not (where.environment / "pyvenv.cfg").exists():
        remove_command(where)
        print("Tabhand is not installed.")
        if where.environment.parent.exists():
            print(f"What it stored is in {where.environment.parent}, which you can delete.")
        return
    if not succeeds(where.python, "-P", "-m", "tabhand", "uninstall", *options):
        print(f"The browsers may still list the host, and your data may be in {where.environment.parent}.")
    removed = set_aside(where.environment)
    remove_command(where)
    shutil.rmtree(removed)
    with suppress(OSError):  # It stays while it holds the user's data.
        where.environment.parent.rmdir()
    print("Tabhand is removed. Downloaded models stay in the Hugging Face cache.")


def main() -> None:
    parser = argparse.ArgumentParser(prog="install", description=__doc__)
    parser.add_argument("--source", default=str(CHECKOUT), help="a folder, wheel or git+ URL to install")
    parser.add_argument("--laya", action=argparse.BooleanOptionalAction, help="add the Laya model")
    parser.add_argument(
        "--all-languages", action="store_true", help="fetch the model for other languages now"
    )
    parser.add_argument("--english-only", dest="all_languages", action="store_false", help="the default")
    parser.add_argument("--profile", metavar="DIR", help="register only in this user-data folder")
    parser.add_argument("--extension-id", metavar="ID", help="also accept this id, which a store gave")
    parser.add_argument("--uninstall", action="store_true", help="remove Tabhand, and ask about your data")
    parser.add_argument("--delete-data", action="store_true", help="with --uninstall: delete your data too")
    arguments = parser.parse_args()
    if arguments.delete_data and not arguments.uninstall:
        parser.error("--delete-data needs --uninstall")
    where = layout(sys.platform, Path.home(), os.environ)
    options = ["--all-languages"] * arguments.all_languages
    for name, value in (("--profile", arguments.profile), ("--extension-id", arguments.extension_id)):
        options += [name, value] if value else []
    try:
        if arguments.uninstall:
            uninstall(where, ["--delete-data"] * arguments.delete_data)
        else:
            install(where, arguments.source, bool(arguments.laya), options)
    except OSError as error:
        sys.exit(f"{error.strerror}: {error.filename}.")
    except KeyboardInterrupt:
        sys.exit("Interrupted; run the installer again to finish.")


if __name__ == "__main__":
    main()
