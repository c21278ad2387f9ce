"""Each gets one clear sentence and no traceback."""

import json
import socket

import pytest
from support.commands import complaint, finish, start, tabhand
from support.shopping import ADD, shopping
from tabhand.lab.browser import lab_browser

BAD_GOALS = pytest.mark.parametrize(
    ("goal", "words"), [(" ", "goal is empty"), ("click " * 5000, "4,000")], ids=["empty", "huge"]
)


@BAD_GOALS
def test_a_bad_goal_in_the_terminal(goal, words):
    assert words in complaint(tabhand("run", goal))


@BAD_GOALS
def test_a_bad_goal_in_the_popup(browser, visit, goal, words):
    ending, cards = browser.run_from_popup(goal, visit.page)
    assert words in ending
    assert cards == []


def test_json_is_printed_on_failure_too():
    done = tabhand("run", "click", "--decider", "oracle", "--json")
    result = json.loads(done.stdout)
    assert (done.returncode, result["status"], result["steps"], result["answer"]) == (1, "error", [], None)
    assert result["reading"] == ""
    assert "builtin" in result["reason"]


def test_a_page_of_the_browsers_own(browser):
    page = browser.open("chrome://version")
    assert "ordinary web pages" in complaint(tabhand("run", "click", TABHAND_HOME=browser.home))
    assert "ordinary web pages" in browser.run_from_popup("click", page)[0]


def test_no_such_tab(browser):
    done = tabhand("run", "click", "--tab", "no such title", TABHAND_HOME=browser.home)
    assert "No open tab has “no such title”" in complaint(done)


def test_a_tab_closed_during_the_run(browser, visit):
    command = start("run", ADD, TABHAND_HOME=browser.home)
    browser.cards.wait(60)
    visit.page.close()
    assert "tab was closed" in complaint(finish(command))
    assert not visit.shop.cart


def test_no_host(site):
    command = start("run", "click")  # It waits ten seconds for a host.
    with lab_browser(host=None) as browser:
        ending, _ = browser.run_from_popup("click", browser.open(site.page("<p>Hello")))
    assert "tabhand install" in ending
    assert "No browser with Tabhand is running" in complaint(finish(command))


def test_no_browser(tmp_path):
    nowhere = {"PATH": tmp_path, "HOME": tmp_path, "XDG_CONFIG_HOME": tmp_path, "TABHAND_BROWSER": ""}
    for command in (["demo", "--headless"], ["install"]):
        assert complaint(tabhand(*command, **nowhere)).startswith("No Chrome, Chromium, Edge")


@pytest.fixture
def offline(tmp_path):
    """An empty model cache, and a hub at a port of ours that refuses connections."""
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        hub = f"http://127.0.0.1:{closed.getsockname()[1]}"
        yield {"HF_HUB_CACHE": str(tmp_path / "models"), "HF_ENDPOINT": hub}


def test_no_model_and_no_network(offline, tmp_path, monkeypatch):
    for name, value in offline.items():
        monkeypatch.setenv(name, value)
    for command in (["install", "--profile", tmp_path / "profile"], ["demo", "--headless"]):
        assert "check the network" in complaint(tabhand(*command))
    with lab_browser() as browser, shopping(browser) as visit:
        assert "not downloaded" in complaint(tabhand("run", ADD, TABHAND_HOME=browser.home))
        assert "tabhand install" in browser.run_from_popup(ADD, visit.page)[0]


def test_a_profile_that_is_a_file(tmp_path):
    (tmp_path / "file").touch()
    assert str(tmp_path / "file") in complaint(tabhand("install", "--profile", tmp_path / "file"))
