"""Chrome's native messaging: UTF-8 JSON after a 32-bit byte count in the machine's byte order."""

import json
import os
import re
import struct
import sys
from collections.abc import Iterator
from typing import IO, Any, BinaryIO

from tabhand.protocol.base import TabhandError

MAX_OUTGOING = 1024 * 1024  # One byte more and Chrome drops the port.
MAX_INCOMING = 64 * 1024 * 1024  # Chrome sends no more, so a larger count means that framing is lost.

_HEADER = struct.Struct("=I")
_SURROGATE_ESCAPE = re.compile(rb"\\u[dD][89a-fA-F]")


def encode(message: dict[str, Any]) -> bytes:
    # Chrome silently drops a message that holds NaN.
    payload = json.dumps(message, ensure_ascii=False, allow_nan=False, separators=(",", ":"))
    return payload.encode(errors="replace")


def decode(payload: bytes) -> dict[str, Any]:
    try:
        message = json.loads(payload.decode())
        if _SURROGATE_ESCAPE.search(payload):
            # JavaScript can cut an emoji in half, and the half is not text.
            message = json.loads(json.dumps(message, ensure_ascii=False).encode(errors="replace"))
    except (ValueError, RecursionError):
        raise TabhandError("bad_request", "A message is not valid JSON.") from None
    if not isinstance(message, dict):
        raise TabhandError("bad_request", "A message is not a JSON object.")
    return message


def write_frame(stream: IO[bytes], payload: bytes) -> None:
    if len(payload) > MAX_OUTGOING:
        raise TabhandError("bad_request", "A message is larger than the 1 MB that the browser accepts.")
    stream.write(_HEADER.pack(len(payload)) + payload)
    stream.flush()


def read_frames(stream: IO[bytes]) -> Iterator[bytes]:
    """Payloads from a buffered stream, until it ends. A frame cut short by the end is dropped."""
    while len(header := stream.read(_HEADER.size)) == _HEADER.size:
        (size,) = _HEADER.unpack(header)
        if size > MAX_INCOMING:
            raise TabhandError("bad_request", "A message claims to be larger than 64 MB.")
        payload = stream.read(size)
        if len(payload) < size:
            return
        yield payload


def claim_stdio() -> tuple[BinaryIO, BinaryIO]:
    """Take stdin and stdout for the protocol, so that no library or child process can disturb them."""
    incoming, outgoing = os.dup(0), os.dup(1)
    if sys.platform == "win32":
        import msvcrt

        msvcrt.setmode(incoming, os.O_BINARY)
        msvcrt.setmode(outgoing, os.O_BINARY)
    null = os.open(os.devnull, os.O_RDWR)
    os.dup2(null, 0)
    try:
        os.dup2(2, 1)
    except OSError:
        os.dup2(null, 1)
    os.close(null)
    return os.fdopen(incoming, "rb"), os.fdopen(outgoing, "wb")
