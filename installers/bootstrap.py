"""Install, upgrade or remove Tabhand for this user, in a Python environment of its own."""

# install.sh and install.ps1 only find a Python to run this, so it may use the standard library alone.

import argparse
import os
import platform
import shlex
import shutil
import subprocess
import sys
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
    """A small script, in a folder that is usually on the PATH."""
    script: str


def layout(system: str, user: Path, environ: Mapping[str, str]) -> Layout:
    local = Path(environ.get("LOCALAPPDATA") or user / "AppData/Local")
    data = {"win32": local, "darwin": user / "Library/Application Support"}.get(
        system, Path(environ.get("XDG_DATA_HOME") or user / ".local/share")
    )
    environment = Path(environ.get("TABHAND_HOME") or data / "tabhand").expanduser().absolute() / "python"
    if system == "win32":
        python = environment / "Scripts/python.exe"
        quoted = str(python).replace("%", "%%")
        script = f'@chcp 65001 >nul <nul\r\n@"{quoted}" -P -m tabhand %*\r\n'
        return Layout(environment, python, local / "Microsoft/WindowsApps/tabhand.cmd", script)
    python = environment / "bin/python"
    script = f'#!/bin/sh\nexec {shlex.quote(str(python))} -P -m tabhand "$@"\n'
    return Layout(environment, python, user / ".local/bin/tabhand", script)


def succeeds(*command: str | Path, quiet: bool = False) -> bool:
    try:
        return subprocess.run(command, capture_output=quiet).returncode == 0
    except OSError:
        return False


def has_nvidia_gpu() -> bool:
    places = os.pathsep.join([os.environ.get("PATH", ""), "/usr/bin", r"C:\Windows\System32"])
    tool = shutil.which("nvidia-smi", path=places)
    return tool is not None and succeeds(tool, "-L", quiet=True)


def laya_extra(system: str, machine: str, nvidia: bool, wanted: bool | None) -> str | None:
    """Laya is added unasked only where it is quick."""
    apple_silicon = system == "darwin" and machine == "arm64"
    if wanted is None:
        wanted = apple_silicon or nvidia
    return ("mlx" if apple_silicon else "torch") if wanted else None


def pip_install(where: Layout, source: str, extra: str | None = None) -> bool:
    url = source if "://" in source else Path(source).resolve().as_uri()
    requirement = f"tabhand[{extra}] @ {url}" if extra else f"tabhand @ {url}"
    pip = (where.python, "-m", "pip", "install", "--quiet", "--disable-pip-version-check")
    return succeeds(*pip, "--no-warn-script-location", "--upgrade", requirement)


def owns_command(where: Layout) -> bool:
    return where.command.is_file() and where.command.read_bytes() == os.fsencode(where.script)


def install(where: Layout, source: str, extra: str | None, options: list[str]) -> None:
    # An upgrade of the system's Python can leave the environment without an interpreter.
    if not succeeds(where.python, "-m", "pip", "--version", quiet=True):
        where.environment.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        if where.environment.exists() and not (where.environment / "pyvenv.cfg").exists():
            sys.exit(f"{where.environment} is in the way; move it, or set TABHAND_HOME to another folder.")
        if not succeeds(sys.executable, "-m", "venv", "--clear", where.environment, quiet=True):
            sys.exit("Python could not make an environment; on Debian and Ubuntu, install python3-venv.")
    print(f"Installing Tabhand in {where.environment}", flush=True)
    if not pip_install(where, source):
        sys.exit("Tabhand was not installed; pip's message above says why.")
    tabhand = (where.python, "-P", "-m", "tabhand")
    if extra:
        print(f"Adding Laya with its {extra} runtime; --no-laya skips this.", flush=True)
        if not (pip_install(where, source, extra) and succeeds(*tabhand, "model", "pull", LAYA_CHECKPOINT)):
            print("Laya could not be added, so the built-in model will decide alone.", file=sys.stderr)
    add_command(where)
    if not succeeds(*tabhand, "install", *options):
        sys.exit(1)


def add_command(where: Layout) -> None:
    if os.path.lexists(where.command) and not owns_command(where):
        print(f"{where.command} is another program's, so run this copy as {where.python} -m tabhand")
        return
    where.command.parent.mkdir(parents=True, exist_ok=True)
    where.command.write_bytes(os.fsencode(where.script))
    where.command.chmod(0o700)
    if str(where.command.parent) not in os.environ.get("PATH", "").split(os.pathsep):
        print(f"The command is {where.command}; add its folder to your PATH.", flush=True)


def uninstall(where: Layout) -> None:
    if owns_command(where):
        where.command.unlink()
    if not (where.environment / "pyvenv.cfg").exists():
        print("Tabhand is not installed.")
        return
    if not succeeds(where.python, "-P", "-m", "tabhand", "uninstall"):
        print("The browsers may still list Tabhand's host, which is harmless.", file=sys.stderr)
    shutil.rmtree(where.environment)
    with suppress(OSError):  # It stays while it holds settings.
        where.environment.parent.rmdir()
    print("Tabhand is removed. Downloaded models stay in the Hugging Face cache.")


def main() -> None:
    parser = argparse.ArgumentParser(prog="install", description=__doc__)
    parser.add_argument("--source", default=str(CHECKOUT), help="a folder, wheel or git+ URL to install")
    parser.add_argument(
        "--laya",
        action=argparse.BooleanOptionalAction,
        help="add the Laya model (the default on Apple Silicon and with an NVIDIA GPU)",
    )
    parser.add_argument("--english-only", action="store_true", help="skip the model for other languages")
    parser.add_argument("--profile", metavar="DIR", help="register only in this user-data folder")
    parser.add_argument("--uninstall", action="store_true", help="remove Tabhand, keeping your settings")
    arguments = parser.parse_args()
    where = layout(sys.platform, Path.home(), os.environ)
    options = ["--english-only"] * arguments.english_only
    if arguments.profile:
        options += ["--profile", arguments.profile]
    try:
        if arguments.uninstall:
            uninstall(where)
        else:
            extra = laya_extra(sys.platform, platform.machine(), has_nvidia_gpu(), arguments.laya)
            install(where, arguments.source, extra, options)
    except OSError as error:
        sys.exit(f"{error.strerror}: {error.filename}.")
    except KeyboardInterrupt:
        sys.exit("Interrupted; run the installer again to finish.")


if __name__ == "__main__":
    main()
