"""Registers a scratch browser's host, and leaves the user's own registration alone."""

import secrets
import shutil
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

from tabhand.install import registry
from tabhand.install.browsers import BRAVE, CHROME, System
from tabhand.install.extension import extension_id
from tabhand.install.launcher import manifest_in, write_manifest
from tabhand.protocol.base import HOST_NAME


@contextmanager
def registered(
    system: System, browser: Path, launcher: Path, extension: Path, profile: Path, scratch: Path
) -> Iterator[Path]:
    """Yields the extension's folder to load."""
    ids = [extension_id(extension)]
    if system.platform != "win32" and "brave" not in browser.name.casefold():
        write_manifest(manifest_in(profile), launcher, ids)
        yield extension
        return
    # Windows and Brave ignore the profile's folder, and look in a place that every profile shares.
    # So this host gets a name of its own there, and a copy of the extension asks for that name.
    name = f"{HOST_NAME}_{secrets.token_hex(4)}"
    worker = shutil.copytree(extension, scratch / "extension") / "worker.js"
    worker.write_bytes(worker.read_bytes().replace(f'"{HOST_NAME}"'.encode(), f'"{name}"'.encode()))
    with ExitStack() as cleanup:
        if data := system.user_data(CHROME if system.platform == "darwin" else BRAVE):
            manifest = manifest_in(data, name)
            cleanup.callback(manifest.unlink, missing_ok=True)
        else:
            manifest, key = scratch / f"{name}.json", registry.host_key(CHROME.key, name)
            registry.write(key, str(manifest))  # Every browser of the family reads Chrome's key too.
            cleanup.callback(registry.delete, key)
        write_manifest(manifest, launcher, ids, name)
        yield worker.parent
