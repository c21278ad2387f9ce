"""What real runs leave on disk, and what Delete, Clear and History off leave of that."""

import json
import os
import signal
from contextlib import contextmanager

import pytest
from playwright.sync_api import expect
from support.commands import complaint, succeeded, tabhand
from support.consent import PATIENCE
from support.screens import own_page
from tabhand.lab.puppet import in_background
from tabhand.memory.history import Store
from tabhand.scratch.cards import approve, deny
from tabhand.scratch.cdp import wait_for

expect.set_options(timeout=PATIENCE * 1000)

ROUTER = """<title>Router</title><form method=post action=/router><label>User <input name=user></label>
  <label>Line one <input type=password name=key></label><button>Save</button></form>"""
USERS = "<form method=post action=/users><label>Name <input name=name></label><button>Save</button></form>"
ADDED = "<title>Reset code 771204</title><p role=status>User added. Temporary password: Zq81vvT4</p>"


@pytest.fixture
def history(browser):
    store = Store(browser.home)
    store.clear()
    yield store
    store.switch(True)


def everything_stored(browser):
    places = browser.home, browser.scratch.profile / "Default" / "Local Extension Settings"
    files = [path for place in places for path in place.rglob("*") if path.is_file()]
    session = json.dumps(browser.scratch.in_worker("chrome.storage.session.get(null)"))
    return session + "".join(path.read_bytes().decode(errors="replace") for path in files)


@contextmanager
def recent_goals(browser, page):
    with browser.popup(page) as popup:
        expect(popup.get_by_text("Ready", exact=True)).to_be_visible()
        yield popup.get_by_label("Recent").get_by_role("listitem")


def test_every_store_loses_the_secret_and_keeps_the_rest(browser, site, history):
    page = browser.open(site.page(ROUTER))
    browser.run_from_popup("set line one to bluehorsebattery and save", page, cards=deny)
    again = browser.run("again", page)
    assert (again.result.status, again.cards) == ("blocked", [])
    assert "had a secret" in again.result.reason
    browser.run("user pat, Xk29mmQ7", page, cards=deny)

    site.page(ADDED, "users")
    page = browser.open(site.page(USERS) + "?token=tulip-tulip")
    browser.run("set the name to Marigold and save", page)
    succeeded(tabhand("routine", "save", "Add user", TABHAND_HOME=browser.home))
    routine = (browser.home / "routines" / "Add user.yaml").read_text()
    assert "Marigold" in routine and "User added. Temporary password" in routine
    browser.run("pin this thread", page, cards=deny)

    goals = ["pin this thread", "set the name to Marigold and save", "user pat, [redacted]"]
    assert [run.goal for run in history.runs()] == [*goals, "again", "set line one to [redacted] and save"]
    with recent_goals(browser, page) as shown:
        expect(shown).to_have_text(goals)
    stored = everything_stored(browser)
    assert [part for part in ("bluehorse", "Xk29", "mmQ", "vvT", "771204", "tulip") if part in stored] == []
    succeeded(tabhand("routine", "delete", "Add user", TABHAND_HOME=browser.home))


@pytest.mark.parametrize("way", ["delete", "clear", "off"])
def test_no_copy_outlives_delete_clear_or_history_off(browser, site, history, way):
    page = browser.open(site.page(USERS))
    if way == "off":
        succeeded(tabhand("history", "off", TABHAND_HOME=browser.home))
    browser.run_from_popup(f"set the name to Heliotrope{way} and save", page)
    assert len(site.writes) == 1
    if way != "off":
        entry, old_values = (browser.home / "history").iterdir()
        for kept in (entry, old_values, browser.home / "routines" / ".last-run.json"):
            kept.with_name(f".{kept.name}.draft").write_bytes(kept.read_bytes())
    if way == "delete":
        screen = own_page(browser, "history")
        screen.get_by_text("Heliotrope").first.click()
        screen.get_by_role("button", name="Delete this run").click()
        expect(screen.get_by_role("status")).to_have_text("No runs yet.")
    else:
        succeeded(tabhand("history", way, TABHAND_HOME=browser.home))
    assert f"Heliotrope{way}" not in everything_stored(browser)
    with browser.popup(page) as popup:
        expect(popup.get_by_text("Say it as you would to a person")).to_be_visible()
        expect(popup.get_by_text("Heliotrope")).to_have_count(0)
    assert "no run to save" in complaint(tabhand("routine", "save", "Gone", TABHAND_HOME=browser.home))
    assert "nothing to repeat" in browser.run("again", page).result.reason


def test_a_run_that_is_cut_off_is_kept_as_far_as_it_got(browser, site, history):
    slow = USERS.replace("/users", "/slow?delay=4000")
    goal = "set the name to Marigold and save, then log in with password canary-7"
    for cut in ("tab", "host"):
        site.requests.clear()
        page, host = browser.open(site.page(slow)), browser.host_pid()
        target = browser.target(page)

        def cut_off(cut=cut, host=host, target=target):
            wait_for(lambda: site.writes, "the save", 60)
            os.kill(host, signal.SIGKILL) if cut == "host" else browser.scratch.close_tab(target)

        cutting = in_background(cut_off)
        assert browser.run(goal, page, cards=approve).result.status == "error"
        cutting.result()
        run = next(history.runs())
        assert (run.goal, run.status) == (goal.replace("canary-7", "[redacted]"), "error")
        assert run.steps[0].summary == "Typed “Marigold” into “Name”"
    assert "“Save”, may have been taken" in run.reason
    assert len(list(history.runs())) == 2 and "canary-7" not in everything_stored(browser)
    assert browser.host_pid() != host
