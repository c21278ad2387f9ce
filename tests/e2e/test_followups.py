"""Goals that refer to earlier runs and to saved details, and the history that keeps those runs."""

import json
from urllib.parse import parse_qsl

import pytest
from playwright.sync_api import expect
from support.commands import succeeded, tabhand
from support.consent import PATIENCE
from support.screens import assert_accessible, own_page
from tabhand.memory.history import Store
from tabhand.scratch.cards import approve, deny

expect.set_options(timeout=PATIENCE * 1000)

TIMESHEET = """<title>Timesheet</title><h1>Timesheet</h1><form method=post action=/entries>
  <label>Person <select name=person><option><option>Alice<option>Bob</select></label>
  <label>Hours <input name=hours></label><button>Save</button></form>"""
DOWNLOADS = """<title>Downloads</title>
  <h2>Stable</h2><button onclick="fetch('/stable', {method: 'POST'})">Download</button>
  <h2>Nightly</h2><button onclick="fetch('/nightly', {method: 'POST'})">Download</button>
  <h2>Alerts</h2><label><input id=mail type=checkbox> Mail alerts</label>
  <label><input id=text type=checkbox> Text alerts</label>
  <p><button onclick="fetch('/retried', {method: 'POST'})">Try again</button>"""
CHECKOUT = """<title>Checkout</title><h1>Checkout</h1><form method=post action=/order>
  <label>Nom complet <input name=name></label> <label>Courriel <input name=email></label>
  <label>Adresse <input name=street></label> <input name=f7 autocomplete=postal-code aria-label=CEDEX>
  <label>Ville <input name=city></label>
  <label>Pays <select name=country><option>France<option>Allemagne</select></label>
  <label>Carte <input name=card autocomplete=cc-number></label><button>Continue</button></form>"""


@pytest.fixture
def history(browser):
    store = Store(browser.home)
    store.clear()
    yield store
    store.switch(True)


def posted(site):
    return [dict(parse_qsl(request.body)) for request in site.writes]


def test_a_chore_is_repeated_with_changes_in_this_tab_and_from_history(browser, site, history):
    url = site.page(TIMESHEET)
    page = browser.open(url)
    assert browser.run("again", page).result.status == "blocked"
    browser.run("person Alice, hours 8, save", page)
    ran = browser.run("same again but 7.5 hours", page)  # from the page that the form led to
    assert ran.result.notices == ["Read as “person Alice, hours 7.5, save”."]
    browser.run("again, 6", page)
    page.close()
    page = browser.open(url)
    browser.run("same as yesterday but for Bob", page)
    succeeded(tabhand("routine", "save", "Hours", TABHAND_HOME=browser.home))
    page.goto(url)
    with browser.cards.answering(approve):
        succeeded(tabhand("routine", "run", "Hours", TABHAND_HOME=browser.home))
    ran = browser.run("same but 2 hours", page)
    assert ran.result.status in ("done", "unverified"), ran.result
    assert posted(site) == [
        {"person": "Alice", "hours": "8"},
        {"person": "Alice", "hours": "7.5"},
        {"person": "Alice", "hours": "6"},
        {"person": "Bob", "hours": "6"},
        {"person": "Bob", "hours": "6"},
        {"person": "Bob", "hours": "2"},
    ]
    elsewhere = browser.open(url.replace("127.0.0.1", "localhost"))
    assert browser.run("same as yesterday", elsewhere).result.status == "blocked"
    assert len(site.writes) == 6


def test_the_other_one_after_a_step_or_a_denied_card(browser, site, history):
    history.switch(False)
    page = browser.open(site.page(DOWNLOADS))
    assert browser.run("click the first download button", page, cards=deny).result.status == "denied"
    assert browser.run("no not that one, the other download button", page).result.status == "unverified"
    assert browser.run("no, the other one", page).result.status == "blocked"
    browser.run("try again", page)
    assert [request.path for request in site.writes] == ["/nightly", "/retried"]

    browser.run("tick mail alerts", page)
    assert len(browser.run("nein, das andere", page).cards) == 1
    assert (page.is_checked("#mail"), page.is_checked("#text")) == (False, True)
    assert not list(history.runs())


def test_saved_details_fill_a_form_under_one_card_and_submit_only_when_asked(browser, site):
    options = own_page(browser, "options")
    section = options.get_by_role("region", name="Your details")
    typed = {"First name": "Sam", "Last name": "Example", "Email": "sam@example.test", "City": "Berlin"}
    for label, value in (
        typed | {"Street address": "Pass Road 1", "Postcode": "10115", "Country": "germany"}
    ).items():
        section.get_by_label(label, exact=True).fill(value)
    section.get_by_role("button", name="Another detail").click()
    section.get_by_label("Name of the detail").fill("Visa")
    section.get_by_label("Value of Visa").fill("4242 4242 4242 4242")
    section.get_by_role("button", name="Save details").click()
    expect(section).to_contain_text("“Visa” looks like a password, a key or a card number")
    assert not (browser.home / "details.json").exists()
    section.get_by_role("button", name="Remove Visa").click()
    section.get_by_role("button", name="Save details").click()
    expect(section.get_by_text("Saved", exact=True)).to_be_visible()
    assert_accessible(options)

    page = browser.open(site.page(CHECKOUT))
    try:
        ran = browser.run("mets mon adresse habituelle", page)
        assert (ran.result.status, len(ran.cards), site.writes) == ("done", 1, [])
        assert page.input_value("[name=email]") == ""
        browser.run("use my email and continue", page)
    finally:
        (browser.home / "details.json").unlink()
    address = {"street": "Pass Road 1", "f7": "10115", "city": "Berlin", "country": "Allemagne"}
    assert posted(site) == [{"name": "Sam Example", "email": "sam@example.test", **address}]


def test_history_shows_each_step_and_keeps_no_password(browser, site, history):
    page = browser.open(
        site.page("<title>Desk</title><button>Remove <b>&lt;img></b></button><button>Archive</button>")
    )
    browser.run("get rid of it", page)
    login = browser.open(site.page("<form><label>User <input></label><input type=password></form>"))
    for goal in ("log in as ada with password canary-1", "user ada, canary-2"):
        browser.run(goal, login)
    goals = ["user ada, [redacted]", "log in as ada with password [redacted]", "get rid of it"]
    assert [run.goal for run in history.runs()] == goals
    files = list((browser.home / "history").iterdir())
    assert not any("canary" in file.read_text() or file.stat().st_mode & 0o077 for file in files)

    shown = json.loads(succeeded(tabhand("history", "show", "3", "--json", TABHAND_HOME=browser.home)))
    runner_up = shown["steps"][0]["runners_up"][0]["label"]
    screen = own_page(browser, "history")
    screen.get_by_text("get rid of it").click()
    step = screen.get_by_role("list", name="Steps").last
    for text in ("Clicked “Remove <img>”", f"Runners-up: “{runner_up}”", "observe", "settle"):
        expect(step).to_contain_text(text)
    assert_accessible(screen)
    screen.get_by_label("Keep a history of runs").click()
    screen.get_by_role("button", name="Clear history").click()
    screen.get_by_role("button", name="Delete every run?").click()
    expect(screen.get_by_role("status")).to_have_text("No runs yet.")
    assert not history.is_on and not list(history.runs())
    assert browser.run("again", page).result.status == "blocked"


def test_a_repeat_of_another_day_or_on_another_page_is_put_to_the_user(browser, site, history):
    def careful(card):
        return "Deny" if "Follow this plan" in card.text else approve(card)

    page = browser.open(url := site.page(TIMESHEET))
    browser.run("person Alice, hours 8, save", page)
    ran = browser.run("same as yesterday but for Bob", browser.open(url), cards=careful)
    assert (ran.result.status, "No run on this site" in ran.cards[0].text) == ("denied", True)
    page.goto(site.page("<title>Leave</title><form method=post><label>Hours off <input></label><button>Save"))
    ran = browser.run("same again but 7.5 hours", page, cards=careful)
    assert (ran.result.status, "start from this page" in ran.cards[0].text) == ("denied", True)
    assert posted(site) == [{"person": "Alice", "hours": "8"}]
