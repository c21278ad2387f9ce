"""Finds the language-model servers that run on this machine. Only their lists of models are asked for."""

import os
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor

from tabhand.protocol.base import TabhandError
from tabhand.protocol.writer import WriterServer
from tabhand.writer.server import Server

# Ollama, llama.cpp and LM Studio.
USUAL_URLS = ("http://127.0.0.1:11434", "http://127.0.0.1:8080", "http://127.0.0.1:1234")
_PROBE_SECONDS = 2


def candidates() -> Sequence[str]:
    """TABHAND_WRITER_URLS, a list with commas, replaces the usual ones. Set it empty to ask none."""
    listed = os.environ.get("TABHAND_WRITER_URLS")
    return USUAL_URLS if listed is None else listed.replace(",", " ").split()


def describe(url: str) -> WriterServer:
    server = Server(url, seconds=_PROBE_SECONDS)
    return WriterServer(url=server.url, models=server.models())


def discover() -> list[WriterServer]:
    def probe(url: str) -> WriterServer | None:
        try:
            return describe(url)
        except TabhandError:
            return None

    with ThreadPoolExecutor() as pool:
        return [server for server in pool.map(probe, candidates()) if server]
