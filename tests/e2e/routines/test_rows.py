"""A file of rows, interrupted in every way, and the screens that run it."""

import json
import signal
from pathlib import Path

import psutil
from support.commands import finish, start, succeeded
from support.routines import posted, routine
from tabhand.lab.routines.recording import await_recorder
from tabhand.routines.store import Store
from tabhand.scratch.browser import scratch_browser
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


STAFF = """<title>New member</title><form method=post action=/members onsubmit="
  if (who.value == 'Bo' && !localStorage.open) this.action = '/taken?status=422'">
  <label>Name <input id=who name=name></label><label>Team <input name=team></label>
  <label>Fee <input name=fee type=number step=any></label><button>Add</button></form>"""
MEMBERS = """version: 1
start: {url}
parameters: {{Name: Ada, Team: Sales, Fee: 5}}
steps:
  - {{type: Name, value: "{{Name}}"}}
  - {{type: Team, value: "{{Team}}"}}
  - {{type: Fee, value: "{{Fee}}", where: {{kind: number}}}}
  - {{click: Add, saves: true}}
  - check: {{text: Received}}
"""


def choosing(*options):
    return lambda card: next((name for name in card.buttons if name.endswith(options)), approve(card))


def test_a_refused_row_is_retried_alone_and_what_is_in_doubt_is_asked(browser, site, tmp_path):
    page = browser.open(url := site.page(STAFF))
    site.page(f"<p role=alert>Error: That name is already taken.</p>{STAFF}", "/taken")
    Store(browser.home).add("members", MEMBERS.format(url=url).encode(), "")
    (file := tmp_path / "week 1.csv").write_text("Name;Fee\nAnn;1.200\nBo;2.500,25\nCy;#N/A\nSumme;3.700,25")
    result, cards = routine(browser, "members", "--csv", file, cards=choosing("Leave it empty"))
    assert "no column for “Team”" in cards[0].text
    assert "Approve" not in cards[0].buttons
    assert [(row["line"], row["outcome"]) for row in result["rows"]] == [
        (2, "done"),
        (3, "refused"),
        (4, "refused"),
    ]
    assert "1 of 3 rows done, 2 refused (lines 3, 4)" in result["reason"]
    assert "That name is already taken" in result["rows"][1]["reason"]
    assert posted(site) == [{"name": "Ann", "fee": "1200"}, {"name": "Bo", "fee": "2500.25"}]

    page.evaluate("localStorage.open = 1")
    with browser.cards.answering(approve):
        with browser.popup(page) as popup:
            assert flaws(popup) == []
            popup.get_by_role("button", name="Retry line 3").click()
        wait_for(lambda: len(site.writes) == 3, "the retried row", 120)
        assert "1 of 1 row done" in browser.ending(page)

    (file := tmp_path / "week 2.csv").write_text("Name,Team,Fee\nDi,Ops,7\nAnn,,1200.00\nEd,Ops,8")
    result, cards = routine(
        browser, "members", "--csv", file, "--only", "2,3", cards=choosing("Skip this row")
    )
    assert "Line 3 (Ann) may be a repeat" in cards[0].text
    assert (result["status"], [row["name"] for row in posted(site)]) == ("done", ["Ann", "Bo", "Bo", "Di"])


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
            # The file is held back until Run has been pressed.
            popup.evaluate("""() => { const read = Blob.prototype.arrayBuffer;
              const gate = new Promise((open) => { self.release = open });
              Blob.prototype.arrayBuffer = function () { return gate.then(() => read.call(this)) } }""")
            popup.get_by_label("Rows from a CSV file").set_input_files(rows)
            popup.get_by_role("button", name="Run", exact=True).click()
            popup.get_by_text("The run starts after that").wait_for()
            popup.evaluate("release()")
            wait_for(lambda: cards, "the card")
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


def test_a_file_from_the_real_dialog_is_not_lost(desktop, site, tmp_path):
    def click(screen, text):
        find = (
            f"[...document.querySelectorAll('button, label')].find((one) => one.innerText.includes('{text}'))"
        )
        browser.cdp.click(
            screen,
            *browser.wait_until(
                screen, f"(({{x, y}}) => x && [x + 9, y + 9])({find}?.getBoundingClientRect() ?? {{}})"
            ),
        )

    (file := tmp_path / "guests.csv").write_text("Name,Seats\nAnn,1\n#N/A,2\nBo,4\nTotal,7")
    with scratch_browser(headless=False, env=desktop.env) as browser:
        Store(browser.home).add("guests", ROUTINE.format(url=(url := site.page(FORM))).encode(), "")
        popup = browser.open_popup(browser.open(url))
        click(popup, "guests")
        click(popup, "Rows from")
        search = ("search", "--onlyvisible", "--name", "Open File")
        dialog = wait_for(lambda: desktop.xdotool(*search, check=False).strip(), "the file dialog")
        desktop.xdotool(
            "mousemove", "--window", dialog, 300, 300, "windowfocus", "--sync", dialog, "key", "ctrl+l"
        )
        desktop.xdotool("type", file)
        window = browser.target_at(f"{browser.origin}/popup.html?")
        # Enter would cancel, and the dialog takes a moment to find the file.
        shown = "document.body.innerText.includes('guests.csv has 3 rows')"
        wait_for(lambda: browser.cdp.evaluate(window, shown) or desktop.xdotool("key", "alt+o"), "the rows")
        with browser.cards.answering(approve):
            click(window, "Run 2 rows")
            browser.wait_until(window, "document.body.innerText.includes('2 of 3 rows done')", 120)
    assert posted(site) == [{"name": "Ann"}, {"name": "Bo"}]
