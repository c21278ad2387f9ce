"""Where each running host listens: an entry in an owner-only folder, named for the host's process.

The entry is a Unix socket. Windows has none for Python, so there it is a file with a port and a token.
"""

import json
import os
import secrets
import shutil
import socket
import sys
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from tabhand.home import folder, home, write_private

_FOLDER = "hosts"
_FORMAT = 1
_MAX_SOCKET_PATH = 100  # The kernel's limit is 104 bytes on macOS and 108 on Linux.


@contextmanager
def listening(loopback: bool = sys.platform == "win32") -> Iterator[tuple[socket.socket, str | None]]:
    """A published socket, and the token that its clients must show, if any."""
    entry = folder(_FOLDER) / f"{os.getpid()}.{'json' if loopback else 'sock'}"
    with ExitStack() as cleanup:
        cleanup.callback(entry.unlink, missing_ok=True)
        if loopback:
            server = cleanup.enter_context(socket.create_server(("127.0.0.1", 0)))
            token = secrets.token_urlsafe(32)
            record = {"version": _FORMAT, "port": server.getsockname()[1], "token": token}
            write_private(entry, json.dumps(record))
            yield server, token
            return
        draft = address = entry.with_suffix(".new")
        draft.unlink(missing_ok=True)
        if len(os.fsencode(entry)) > _MAX_SOCKET_PATH:
            address = Path(tempfile.mkdtemp(prefix="tabhand-", dir="/tmp"), "host.sock")
            cleanup.callback(shutil.rmtree, address.parent, ignore_errors=True)
            draft.symlink_to(address)
        server = cleanup.enter_context(socket.socket(socket.AF_UNIX))
        server.bind(str(address))
        address.chmod(0o600)
        server.listen()
        # Published only now, because a client removes an entry that refuses it.
        draft.replace(entry)
        yield server, None


def mismatch_mark(root: Path | None = None) -> Path:
    """Exists while the extension that last said hello is of another version, and so ended its host."""
    return (root or home()) / _FOLDER / "version-mismatch"


def entries(root: Path | None = None) -> list[Path]:
    hosts = (root or home()) / _FOLDER
    return sorted([*hosts.glob("*.sock"), *hosts.glob("*.json")])


def dial(entry: Path) -> tuple[socket.socket, str | None] | None:
    """Connect to an entry. One that a killed host left behind is removed."""
    client = socket.socket(socket.AF_INET if entry.suffix == ".json" else socket.AF_UNIX)
    client.settimeout(5)
    try:
        token = None
        if entry.suffix == ".json":
            record = json.loads(entry.read_bytes())
            token = record["token"]
            client.connect(("127.0.0.1", record["port"]))
        else:
            client.connect(str(entry.readlink() if entry.is_symlink() else entry))
    except (OSError, ValueError, KeyError, TypeError) as error:
        client.close()
        if isinstance(error, ConnectionRefusedError | FileNotFoundError):
            with suppress(OSError):
                entry.unlink()
        return None
    client.settimeout(None)
    return client, token
