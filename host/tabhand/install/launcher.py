"""The script that the browser starts, and the manifest that names it."""

import json
import os
import shlex
import sys
from collections.abc import Sequence
from pathlib import Path

from tabhand.home import folder, write_private
from tabhand.protocol.base import HOST_NAME

# -P: the working folder must not be able to shadow a module.
HOST_COMMAND = (sys.executable, "-P", "-m", "tabhand.apps.host")
MANIFEST_NAME = f"{HOST_NAME}.json"
# A browser started from the Dock or a menu has none of the shell's variables.
_REMEMBERED = ("HF_HOME", "HF_HUB_CACHE", "XDG_CACHE_HOME")


def launcher_path(root: Path, platform: str = sys.platform) -> Path:
    return root / "bin" / ("tabhand-host.bat" if platform == "win32" else "tabhand-host")


def write_launcher(root: Path, command: Sequence[str] = HOST_COMMAND, platform: str = sys.platform) -> Path:
    variables = {"TABHAND_HOME": str(root)} | {
        name: os.environ[name] for name in _REMEMBERED if os.environ.get(name)
    }
    if platform == "win32":
        # Nothing may echo, as stdout is the protocol. Code page 65001 makes cmd read the paths as UTF-8.
        lines = ["@echo off", "chcp 65001 >nul <nul"]
        lines += [f'set "{name}={value.replace("%", "%%")}"' for name, value in variables.items()]
        lines += [" ".join(f'"{part.replace("%", "%%")}"' for part in command) + " %*"]
        script = "\r\n".join(lines) + "\r\n"
    else:
        lines = ["#!/bin/sh", *(f"export {name}={shlex.quote(value)}" for name, value in variables.items())]
        script = "\n".join([*lines, f'exec {shlex.join(command)} "$@"']) + "\n"
    path = launcher_path(root, platform)
    folder(path.parent.name, root)
    write_private(path, script.encode(errors="surrogateescape"), executable=True)
    return path


def write_manifest(path: Path, launcher: Path, extension_ids: Sequence[str], name: str = HOST_NAME) -> None:
    manifest = {
        "name": name,
        "description": "Tabhand's local decision host",
        "path": str(launcher),
        "type": "stdio",
        "allowed_origins": [f"chrome-extension://{each}/" for each in extension_ids],
    }
    write_private(path, json.dumps(manifest, indent=2) + "\n")


def manifest_in(user_data: Path, name: str = HOST_NAME) -> Path:
    return user_data / "NativeMessagingHosts" / f"{name}.json"
