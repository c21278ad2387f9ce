import io
import struct
import subprocess
import sys

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from tabhand.bridge.framing import MAX_OUTGOING, decode, encode, read_frames, write_frame
from tabhand.protocol.base import TabhandError

seeded = settings(derandomize=True, database=None, deadline=None)
values = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats(allow_nan=False, allow_infinity=False) | st.text(),
    lambda inner: st.lists(inner, max_size=4) | st.dictionaries(st.text(), inner, max_size=4),
    max_leaves=8,
)
messages = st.lists(st.dictionaries(st.text(), values, max_size=3), max_size=4)


class Trickle(io.RawIOBase):
    """A pipe that gives a few bytes at a time."""

    def __init__(self, data, size):
        self.source, self.size = io.BytesIO(data), size

    def readable(self):
        return True

    def readinto(self, buffer):
        return self.source.readinto(memoryview(buffer)[: self.size])


def framed(sent):
    stream = io.BytesIO()
    for message in sent:
        write_frame(stream, encode(message))
    return stream.getvalue()


@seeded
@given(messages, st.integers(1, 9))
def test_messages_survive_any_chunking(sent, size):
    assert [decode(p) for p in read_frames(io.BufferedReader(Trickle(framed(sent), size)))] == sent


@seeded
@given(messages, st.integers(1, 200))
def test_a_cut_stream_gives_only_whole_messages(sent, cut):
    received = [decode(payload) for payload in read_frames(io.BytesIO(framed(sent)[:-cut]))]
    assert received == sent[: len(received)]
    assert len(received) < len(sent) or not sent


@seeded
@given(st.binary(max_size=60) | st.text('{}[]":,\\ud83 1e-', max_size=30).map(str.encode))
def test_any_payload_is_a_message_or_a_clear_error(payload):
    try:
        assert isinstance(decode(payload), dict)
    except TabhandError as error:
        assert error.code == "bad_request"


@pytest.mark.parametrize("payload", [b"[" * 200_000, b'{"n":' + b"9" * 5000 + b"}", b"\xff", b"[]", b""])
def test_unreadable_payloads_are_refused(payload):
    with pytest.raises(TabhandError):
        decode(payload)


def test_half_an_emoji_becomes_text_and_a_whole_one_is_kept():
    assert decode(rb'{"name": "\ud83d\ude00 cut \ud83d"}') == {"name": "😀 cut ?"}


def test_nothing_is_written_that_chrome_would_drop():
    stream = io.BytesIO()
    with pytest.raises(TabhandError, match="1 MB"):
        write_frame(stream, b"x" * (MAX_OUTGOING + 1))
    with pytest.raises(ValueError, match="Out of range"):
        encode({"probability": float("nan")})
    assert stream.getvalue() == b""


def test_text_read_as_a_length_is_refused_at_once():
    with pytest.raises(TabhandError, match="64 MB"):
        next(read_frames(io.BytesIO(b"debug output")))


def test_prints_and_child_processes_cannot_disturb_the_port():
    script = """
import os
from tabhand.bridge.framing import claim_stdio, read_frames, write_frame
incoming, outgoing = claim_stdio()
print(flush=True)
os.write(1, b"from a C library")
os.system("echo from a child; cat")
write_frame(outgoing, next(read_frames(incoming)))
"""
    frame = struct.pack("=I", 8) + '"水壶"'.encode()
    assert subprocess.run([sys.executable, "-c", script], input=frame, capture_output=True).stdout == frame
