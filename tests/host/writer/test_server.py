"""The client of a writer's server, under every fault, and the commands that find and choose one."""

import json
import threading

import pytest
from support.commands import complaint, succeeded, tabhand
from support.writer import completion, fake_writer
from tabhand import settings
from tabhand.agent.interfaces import Situation
from tabhand.install.options import examine_options
from tabhand.protocol.base import TabhandError
from tabhand.protocol.table import Element, Page
from tabhand.writer import discovery
from tabhand.writer.drafting import Drafting
from tabhand.writer.server import Server
from tabhand.writer.texts import Author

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


@pytest.mark.parametrize("thoughts", ["<think>\nhmm</think>\n", "hmm</think>"])
def test_thinking_is_turned_off_and_thoughts_are_dropped(fake, thoughts):
    fake.reply = completion(f"{thoughts}Yes")
    assert Server(fake.url).chat("tiny", HELLO, 10).text == "Yes"
    [chat] = fake.chats
    assert (chat["reasoning_effort"], chat["chat_template_kwargs"]) == ("none", {"enable_thinking": False})


@pytest.mark.parametrize(
    "first",
    [
        (400, '{"error": "reasoning_effort does not support none"}'),
        (200, '{"choices": [{"message": {"content": "", "reasoning": "hmm"}, "finish_reason": "length"}]}'),
        (200, completion("<think>hmm</think>Hel", "length")),
    ],
    ids=["refuses", "only thinks", "thinks most of the time"],
)
def test_a_model_that_must_think_is_given_room(fake, first):
    fake.first = [first]
    assert Server(fake.url).chat("tiny", HELLO, 10)[:2] == ("Hello", False)
    assert fake.chats[1]["max_tokens"] > 1000
    assert "reasoning_effort" not in fake.chats[1]


def test_a_page_is_cut_by_its_bytes_and_again_if_the_answer_finds_no_room(fake):
    notices, starved = [], json.loads(completion("北", "length")) | {"usage": {"completion_tokens": 1}}
    fake.first = [(200, json.dumps(starved))]
    page = Page(table="t", url=fake.url, title="", text="京" * 8000)
    assert Author(Server(fake.url), "tiny", "sum up", notices.append).summary(page) == "Hello"
    assert [chat["messages"][1]["content"].count("京") for chat in fake.chats] == [2666, 1333]
    assert notices == ["The page is long, so the writer saw only 1,333 characters of it."]


def test_a_rewrite_that_was_cut_off_replaces_nothing_and_a_draft_says_so(fake):
    fake.reply = completion("Dear Ana, I", "length")
    field = Element(index=1, node="n", role="textbox", input_type="textarea", value="hi", operations=["type"])
    situation = Situation("write", Page(table="t", url=fake.url, title="", text="", elements=[field]))
    author = Author(Server(fake.url), "tiny", "write", lambda _: None)
    with pytest.raises(TabhandError, match="left as it is"):
        Drafting(author, "write", True, lambda *_: 0).choose(situation)
    card = Drafting(author, "write", False, lambda *_: 0).choose(situation).question
    assert (card.draft, "stopped before the end" in card.text) == ("Dear Ana, I", True)


def test_a_model_on_a_computer_linked_to_lm_studio_gets_no_text(fake, tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.setenv("PATH", "")
    fake.owner, fake.models = "organization_owner", ["tiny", "far", "both", "renamed"]
    assert "`lms ls --json`" in failure(Server(fake.url)).message
    places = [("tiny", None), ("far", "a1"), ("both", None), ("both", "a1")]
    stored = json.dumps([{"modelKey": name, "deviceIdentifier": device} for name, device in places])
    loaded = json.dumps([{"modelKey": "far", "identifier": "renamed", "deviceIdentifier": "a1"}])
    (lms := tmp_path / ".lmstudio/bin/lms").parent.mkdir(parents=True)
    lms.write_text(f"#!/bin/sh\ncase $1 in ls) echo '{stored}';; ps) echo '{loaded}';; esac")
    lms.chmod(0o700)
    assert Server(fake.url).models() == ["tiny"]
    for name in ("far", "both", "renamed", "unlisted"):
        with pytest.raises(TabhandError, match="Nothing was sent"):
            Server(fake.url).chat(name, HELLO, 10)
    assert fake.chats == []
    assert Server(fake.url).chat("tiny", HELLO, 10).text == "Hello"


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
