"""The client of a writer's server, under every fault, and the commands that find and choose one."""

import json
import threading

import pytest
from support.commands import complaint, succeeded, tabhand
from support.writer import completion, fake_writer
from tabhand import settings
from tabhand.install.options import examine_options
from tabhand.protocol.base import TabhandError
from tabhand.writer import discovery
from tabhand.writer.server import Server

HELLO = [{"role": "user", "content": "Hello"}]


@pytest.fixture
def fake():
    with fake_writer() as fake:
        yield fake


def failure(server):
    with pytest.raises(TabhandError) as raised:
        server.chat("tiny", HELLO, 10)
    return raised.value


@pytest.mark.parametrize(
    "url",
    [
        "http://example.test",
        "http://localhost.example.test",
        "http://a@127.0.0.1",
        "ftp://127.0.0.1",
        "http://[",
        "",
    ],
)
def test_only_loopback_is_an_address(url):
    with pytest.raises(TabhandError, match="on this machine"):
        Server(url)  # Opens no connection.


@pytest.mark.parametrize("spelling", ["{}", "{}/", "{}/v1", "{}/v1/chat/completions"])
def test_an_address_may_be_pasted_in_any_usual_form(fake, spelling):
    assert Server(spelling.format(fake.url.removeprefix("http://"))).models() == ["tiny"]


@pytest.mark.parametrize(
    ("status", "reply", "words"),
    [
        (200, "<html>", "OpenAI-compatible"),
        (200, '{"choices": []}', "OpenAI-compatible"),
        (200, '{"choices": [{"message": {"content": 5}}]}', "OpenAI-compatible"),
        (200, "[" * 100_000, "OpenAI-compatible"),
        (200, completion("x" * 2**21), "OpenAI-compatible"),
        (200, completion("<think>and on and on"), "empty answer"),
        (404, '{"error": {"message": "no such model"}}', "HTTP 404: “no such model”"),
        (500, "", "HTTP 500."),
    ],
    ids=range(8),
)
def test_a_bad_answer_is_named(fake, status, reply, words):
    fake.status, fake.reply = status, reply
    assert words in failure(Server(fake.url)).message


def test_thoughts_are_dropped(fake):
    fake.reply = completion("<think>\nhmm</think>\nYes", "length")
    assert Server(fake.url).chat("tiny", HELLO, 10) == ("Yes", True)


def test_text_goes_to_no_other_server(fake, monkeypatch):
    with fake_writer() as other:
        monkeypatch.setenv("http_proxy", other.url)
        monkeypatch.setenv("no_proxy", "")
        fake.status, fake.headers = 307, {"Location": f"{other.url}/v1/chat/completions"}
        assert "redirect" in failure(Server(fake.url)).message
        assert (len(fake.chats), other.chats) == (1, [])


def test_a_hosted_model_is_neither_offered_nor_asked(fake):
    fake.models = ["tiny", "huge:120b-cloud"]
    assert Server(fake.url).models() == ["tiny"]
    with pytest.raises(TabhandError, match="cloud"):
        Server(fake.url).chat("huge:120b-cloud", HELLO, 10)
    assert fake.chats == []


def test_a_slow_server_is_hung_up_on(fake):
    fake.reply = None
    assert "within 0.5 seconds" in failure(Server(fake.url, seconds=0.5)).message
    assert fake.hung_up.wait(30)


def test_stop_hangs_up(fake):
    fake.reply, stop = None, threading.Event()
    threading.Thread(target=lambda: fake.asked.wait(30) and stop.set()).start()
    assert failure(Server(fake.url, stop)).code == "stopped"
    assert fake.hung_up.wait(30)


def test_the_doctor_finds_a_server_and_misses_a_chosen_one(monkeypatch):
    def writer():
        return {name: (ok, detail) for name, ok, detail in examine_options()}["Writer"]

    with fake_writer() as fake:
        monkeypatch.setenv("TABHAND_WRITER_URLS", f"{fake.url}/elsewhere, {fake.url}")
        assert writer() == (True, f"Off. Found {fake.url} (tiny). Choose one under Writing in the options.")
        assert "--model: tiny" in complaint(tabhand("model", "writer", fake.url, "--model", "other"))
        succeeded(tabhand("model", "writer", fake.url))
        assert writer() == (True, f"{fake.url} answers, and has tiny.")
    ok, detail = writer()
    assert (ok, "start its server" in detail) == (False, True)


def test_the_usual_addresses_can_be_replaced(monkeypatch):
    assert discovery.candidates() == []
    monkeypatch.delenv("TABHAND_WRITER_URLS")
    assert discovery.candidates() == discovery.USUAL_URLS


def test_older_settings_open_with_writing_off(tabhand_home):
    tabhand_home.mkdir()
    settings.path().write_text(json.dumps({"version": 1, "decider": "builtin", "model": "v19s"}))
    assert (settings.load().decider, settings.load().writer_url) == ("builtin", "")
