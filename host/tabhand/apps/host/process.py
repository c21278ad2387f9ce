"""The host's life: it serves the native port and the control socket until the browser lets go."""

import logging
import os
import signal
import sys
import threading
from contextlib import ExitStack, suppress
from typing import BinaryIO

from tabhand import __version__
from tabhand.apps.host.logs import start_logging
from tabhand.apps.host.service import Service
from tabhand.bridge.control import control_socket
from tabhand.bridge.endpoints import mismatch_mark
from tabhand.bridge.framing import read_frames, write_frame
from tabhand.protocol.base import TabhandError

_IDLE_SECONDS = 15 * 60
_log = logging.getLogger(__name__)


def serve(incoming: BinaryIO, outgoing: BinaryIO, *, control: bool) -> None:
    os.umask(0o077)
    start_logging()
    _log.info("started, version %s", __version__)
    service = Service(lambda payload: write_frame(outgoing, payload))
    extension = service.extension

    def read() -> None:
        try:
            for payload in read_frames(incoming):
                extension.receive(payload)
        except (TabhandError, OSError):
            _log.exception("the native port is unreadable")
        finally:
            extension.close()

    signal.signal(signal.SIGTERM, lambda *_: sys.exit())
    with suppress(SystemExit), ExitStack() as cleanup:
        cleanup.callback(service.close)
        try:
            if control:
                mismatch_mark().unlink(missing_ok=True)
                cleanup.enter_context(control_socket(service.answer_client, service.stop_runs_of))
        except OSError as error:
            _log.error("no control socket, so only the popup can start runs: errno %s", error.errno)
        threading.Thread(target=read, daemon=True).start()
        # Python and onnxruntime keep much of the memory that they free. Exiting returns all of it,
        # and the extension starts a new host at once.
        limit = float(os.environ.get("TABHAND_IDLE_SECONDS", _IDLE_SECONDS))
        while not extension.closed.wait(min(limit, 60) / 2):
            if service.idle_with_model() > limit:
                _log.info("idle; exiting to free the model")
                break
