"""A file of rows, interrupted in every way, and the screens that run it."""

import json
import signal
from pathlib import Path

import psutil
from support.commands import finish, start, succeeded
from support.routines import posted, routine
from tabhand.lab.routines.recording import await_recorder
from tabhand.routines.store import Store
from tabhand.scratch.cards import approve
from tabhand.scratch.cdp import wait_for

AXE = Path(__file__).parents[3] / "extension/node_modules/axe-core/axe.min.js"
FORM = """<title>New guest</title><form method=post action=/guests
  onsubmit="if (guest.value.startsWith('slow')) this.action += '?delay=20000'">
  <label>Name <input id=guest name=name></label><button>Add</button></form>"""
ROUTINE = """version: 1
start: {url}
parameters:
  Name: Ada
steps:
  - type: Name
    value: {{Name}}
  - click: Add
  - check: {{text: Received}}
"""


def test_no_row_is_done_twice_after_a_kill_a_stop_and_a_closed_tab(browser, site, tmp_path):
    url = site.page(FORM)
    Store(browser.home).add("guests", ROUTINE.format(url=url).encode(), "")
    names = ["Ann", "slow 1", "slow 2", "Ann", "slow 3", "Émile"]
    (file := tmp_path / "guests.csv").write_text("\n".join(["NAME", *names]), "utf-16")
    interruptions = {
        "slow 1": lambda: psutil.Process(pid).kill(),
        "slow 2": lambda: command.send_signal(signal.SIGINT),
        "slow 3": lambda: page.close(),
    }
    for name, interrupt in interruptions.items():
        page, pid = browser.open(url), browser.host_pid()
        with browser.cards.answering(approve) as cards:
            command = start("routine", "run", "guests", "--csv", file, "--json", TABHAND_HOME=browser.home)
            wait_for(lambda name=name: {"name": name} in posted(site), name, 120)
            interrupt()
            assert json.loads(finish(command).stdout)["status"] in ("error", "stopped")
        assert len(cards) == 1

    browser.open(url)
    result, cards = routine(browser, "guests", "--csv", file)
    assert [row["name"] for row in posted(site)] == names
    assert [row["state"] for row in result["rows"]] == [
        "done",
        "unknown",
        "unknown",
        "done",
        "unknown",
        "done",
    ]
    assert result["status"] == "needs_user"
    assert "lines 3, 4, 6" in result["reason"]
    assert "1 row" in cards[0].text
    assert "Émile" in cards[0].text


def flaws(screen):
    screen.evaluate(AXE.read_text())
    return screen.evaluate("axe.run({preload: false}).then((report) => report.violations.map(({id}) => id))")


def test_a_command_records_and_the_screens_run_and_manage_it(browser, site, tmp_path):
    page = browser.open(site.page(FORM))
    command = start("routine", "record", "Guest list", TABHAND_HOME=browser.home)
    assert "Record" in browser.cards.press("Approve", 60).text
    wait_for(lambda: browser.scratch.in_worker("chrome.action.getBadgeText({})") == "REC", "the badge")
    await_recorder(browser, page)
    page.get_by_label("Name").fill("Ada")
    page.keyboard.press("Enter")
    page.get_by_text("Received").wait_for()
    command.send_signal(signal.SIGINT)
    steps = ["  1. Type “{Name}” into “Name” and press Enter", "Field Name: Ada"]
    assert succeeded(finish(command)).splitlines()[2:] == steps

    with browser.cards.answering(approve) as cards:
        with browser.popup(page) as popup:
            popup.get_by_role("button", name="Guest list").click()
            assert popup.get_by_label("Name").input_value() == "Ada"
            assert flaws(popup) == []
            rows = {"name": "guests.csv", "mimeType": "text/csv", "buffer": b"name;note\nBo;x\nCy;y\n"}
            popup.get_by_label("Rows from a CSV file").set_input_files(rows)
            popup.get_by_role("button", name="Run 2 rows").click()
        wait_for(lambda: len(site.writes) == 3, "both rows", 120)
        assert "2 of 2 rows done" in browser.ending(page)
    assert ([row["name"] for row in posted(site)], len(cards)) == (["Ada", "Bo", "Cy"], 1)

    options = browser.open(f"{browser.origin}/options.html")
    options.get_by_role("button", name="Rename Guest list").click()
    options.get_by_label("New name for Guest list").fill("Visitors")
    options.keyboard.press("Enter")
    for _ in ("ask", "confirm"):
        options.get_by_role("button", name="Delete Visitors").click()
    options.get_by_text("Visitors").wait_for(state="detached")
    assert not {"Visitors", "Guest list"} & {info.name for info in Store(browser.home).listing().routines}
