"""The writer against a real Ollama. The model is too small for its words to be judged."""

import json
import shutil
from contextlib import closing
from http.client import HTTPConnection

import pytest
from support.commands import succeeded, tabhand
from support.writer import fake_writer
from tabhand.protocol.base import TabhandError
from tabhand.protocol.table import Page
from tabhand.writer import planning
from tabhand.writer.server import ContextFullError, Server
from tabhand.writer.texts import Author

pytestmark = pytest.mark.skipif(not shutil.which("ollama"), reason="needs Ollama on PATH")


@pytest.fixture(scope="module")
def served(tmp_path_factory):
    from support.llama import ollama_server

    with ollama_server(tmp_path_factory.mktemp("ollama")) as served:
        yield served


def test_a_remote_model_under_a_local_name_is_neither_offered_nor_asked(served):
    url, ollama = served
    with fake_writer() as elsewhere, closing(HTTPConnection(url.removeprefix("http://"))) as connection:
        remote = {"model": "far", "from": "big", "remote_host": elsewhere.url, "stream": False}
        connection.request("POST", "/api/create", json.dumps(remote))
        assert connection.getresponse().status == 200
        assert ollama("cp", "far", "homely")
        assert Server(url).models() == ["smol:latest"]
        for name in ("homely", "homely:latest", "HOMELY"):
            with pytest.raises(TabhandError, match="Nothing was sent"):
                Server(url).chat(name, [{"role": "user", "content": "Hello"}], 4)
    assert "smol:latest at" in succeeded(tabhand("model", "writer", url, "--model", "smol"))


def test_a_long_prompt_is_never_cut_in_silence(served, monkeypatch):
    monkeypatch.setattr("tabhand.writer.texts._TOKENS", 20)
    server, notices = Server(served[0]), []
    with pytest.raises(ContextFullError):
        server.chat("smol", [{"role": "user", "content": "word " * 600}], 4)
    page = Page(table="t", url=server.url, title="Mail", text="Ana asks you to dinner on Friday. " * 200)
    assert Author(server, "smol", "summarise this", notices.append).summary(page)
    assert notices[0] == "The page is long, so the writer saw only 1,700 characters of it."


def test_a_plan_is_held_to_its_schema(served):
    steps = planning.plan(Server(served[0]), "smol", "find me a cheap kettle")
    assert steps[0].source.text.startswith("Search for")
