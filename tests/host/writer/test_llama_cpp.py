"""The protocol against a real server. The model is too small for its words to be judged."""

import shutil

import pytest
from tabhand.protocol.table import Element, Page
from tabhand.writer import discovery, planning
from tabhand.writer.server import ContextFullError, Server
from tabhand.writer.texts import Author


@pytest.mark.skipif(not shutil.which("llama-server"), reason="needs llama.cpp's llama-server on PATH")
def test_llama_cpp_lists_plans_writes_and_complains(tmp_path, monkeypatch):
    from support.llama import llama_server

    monkeypatch.setattr("tabhand.writer.texts._TOKENS", 40)
    with llama_server(tmp_path) as url:
        monkeypatch.setenv("TABHAND_WRITER_URLS", url)
        assert [(found.url, found.models) for found in discovery.discover()] == [(url, ["smol"])]
        server = Server(url)
        assert planning.plan(server, "smol", "find me a cheap kettle")[0].source.text.startswith("Search for")
        page = Page(table="t", url=url, title="Mail", text="Ana: Can you come to dinner on Friday?")
        author = Author(server, "smol", "write a polite reply", lambda _: None)
        assert author.draft(page, Element(index=1, role="textbox", name="Reply")).text
        with pytest.raises(ContextFullError):
            server.chat("smol", [{"role": "user", "content": "word " * 6000}], 4)
