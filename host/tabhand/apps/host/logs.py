"""The host's log. It holds counts and timings; an exception leaves its type and place, never its text."""

import io
import logging
import os
import sys
import threading
import traceback
from contextlib import suppress
from logging.handlers import RotatingFileHandler
from pathlib import Path
from typing import Any

from tabhand.home import folder

_MAX_BYTES = 256 * 1024


class _WithoutExceptionText(logging.Formatter):
    def formatException(self, exc_info: Any) -> str:
        kind, _, trace = exc_info
        places = [f"{Path(f.filename).name}:{f.lineno} {f.name}" for f in traceback.extract_tb(trace)]
        return "\n  ".join([getattr(kind, "__name__", "unknown"), *places])


class _PrivateFile(RotatingFileHandler):
    def _open(self) -> io.TextIOWrapper:
        return open(self.baseFilename, "a", encoding="utf-8", opener=lambda p, f: os.open(p, f, 0o600))

    def handleError(self, record: logging.LogRecord) -> None:
        """A full disk must not stop a run."""


def start_logging() -> None:
    log = logging.getLogger("tabhand")
    log.setLevel(logging.INFO)
    log.propagate = False
    log.addHandler(logging.NullHandler())
    with suppress(OSError):
        handler = _PrivateFile(folder("logs") / "host.log", maxBytes=_MAX_BYTES, backupCount=1)
        handler.setFormatter(_WithoutExceptionText("%(asctime)s %(process)d %(levelname)s %(message)s"))
        log.addHandler(handler)
    sys.excepthook = lambda *exc_info: log.error("crash", exc_info=exc_info)
    threading.excepthook = lambda args: log.error("thread crash", exc_info=args.exc_value)
