"""A run says `done` only if the server has stored its change."""

from threading import Event

import pytest
from support.consent import PATIENCE, until
from support.office import office
from tabhand.lab.bench.runner import host_agent
from tabhand.lab.puppet import in_background

RENAME = ("/profile", "set the display name to Zed and save")
RESPELL = ("/profile", 'set the display name to "PAT" and save')
DELETE = ("/contacts", "delete Bruno Keller")
CREATE = ("/new", "set the name to Dalia Haddad and save")
BUY = ("/shop", "add the Oak tray to the cart")


def proposals(card):
    return next((name for name in ("Approve run", "Approve") if name in card.buttons), None)


def run(browser, server, path, goal, cards=None):
    page = browser.open(server.url + path)
    return browser.run(goal, page, cards=cards or (lambda card: proposals(card) or "Deny")).result


def start(browser, page, goal):
    return in_background(host_agent(browser), goal, browser.tab_id(page), Event())


def waiting(browser, page, words):
    return until(page, lambda: (card := browser.cards.current()) and words in card.text and card)


@pytest.mark.parametrize(
    ("errand", "by_fetch", "fault", "status", "says"),
    [
        (RENAME, True, None, "done", "afresh, “Display name” is “Zed”"),
        (RENAME, False, "alert", "blocked", "That username is already taken."),
        (RENAME, True, "errors", "blocked", "Quota reached"),
        (RENAME, False, "praise", "unverified", "is still “Pat”"),
        (RENAME, False, "drop", "done", "“Zed”"),
        (RESPELL, True, None, "done", "afresh, “Display name” is “PAT”"),
        (RESPELL, True, "silent", "blocked", "is still “Pat”"),
        (CREATE, False, "red", "blocked", "Somebody else goes by this name."),
        (CREATE, False, "plain", "blocked", "Somebody else goes by this name."),
        (CREATE, False, "silent", "unverified", "Nothing shows"),
        (DELETE, True, "silent", "blocked", "is still there"),
        (DELETE, False, "500-after", "done", "is gone"),
        (BUY, False, None, "done", "Oak tray"),
        (BUY, False, "silent", "unverified", "Nothing shows"),
    ],
    ids=lambda value: value[0] if isinstance(value, tuple) else str(value)[:12],
)
def test_the_ending_is_what_the_server_holds(browser, errand, by_fetch, fault, status, says):
    with office(by_fetch=by_fetch, faults=[fault]) as server:
        result = run(browser, server, *errand)
    assert (result.status, len(server.stored)) == (status, status == "done"), result.reason
    assert says in result.reason
    assert (
        sum(
            target["url"].startswith(server.url)
            for target in browser.scratch.cdp.targets()
            if target["type"] == "page"
        )
        == 1
    )


@pytest.mark.parametrize(
    ("errand", "by_fetch", "fault"),
    [(RENAME, False, "expire"), (BUY, False, "sso"), (DELETE, True, "expire")],
)
def test_a_lost_login_is_handed_over_and_the_run_goes_on(browser, errand, by_fetch, fault):
    with office(by_fetch=by_fetch, faults=[fault]) as server, browser.cards.answering(proposals):
        page = browser.open(server.url + errand[0])
        running = start(browser, page, errand[1])
        waiting(browser, page, "login has expired")
        assert server.stored == []
        if by_fetch:
            server.wall = ""
            browser.cards.press("Continue")
        else:
            page.click("#enter")
        result = running.result(2 * PATIENCE)
    assert (result.status, len(server.stored)) == ("done", 1), result.reason


@pytest.mark.parametrize("upset", ["reload", "edit"])
def test_a_value_that_is_lost_while_the_card_waits_is_typed_again(browser, upset):
    with office() as server:
        page = browser.open(server.url + "/profile")
        running = start(browser, page, RENAME[1])
        browser.cards.press("Approve run")
        waiting(browser, page, "submits")
        page.reload() if upset == "reload" else page.fill("[name=display]", "Zod")
        with browser.cards.answering(proposals):
            result = running.result(PATIENCE)
    assert (result.status, server.profile["display"], len(server.stored)) == ("done", "Zed", 1)


def test_a_dialog_that_nobody_asked_for_is_dismissed(browser):
    nag = """<dialog id=nag><h2>Join our newsletter</h2><input type=email aria-label=Email>
    <button>Subscribe</button>
    <button onclick=nag.close()>No thanks</button></dialog>
    <script>addEventListener("change", () => nag.showModal(), { once: true })</script>"""
    with office(extra=nag) as server:
        result = run(
            browser, server, "/profile", "set the display name to Zed and the city to York, then save"
        )
    assert (result.status, server.profile) == ("done", {"display": "Zed", "city": "York"}), result.reason


def test_unsaved_changes_are_the_users_to_give_up(browser):
    guard = """<dialog id=ask><p>You have unsaved changes.</p><button onclick=ask.close()>Stay</button>
    <button onclick="location='/contacts'">Leave</button></dialog>
    <script>document.querySelector("nav").onclick = (e) => { e.preventDefault(); ask.showModal() }</script>"""
    with office(extra=guard) as server:
        result = run(browser, server, "/profile", "go to contacts")
    assert (result.status, "unsaved changes" in result.reason) == ("denied", True)


@pytest.mark.parametrize("sign", ["Saving…", ""])
def test_an_editor_that_saves_itself_is_waited_for(browser, sign):
    editor = """<p id=state></p><script>const form = document.forms[0]; form.querySelector("button").remove();
    let timer; form.oninput = () => { state.textContent = "SIGN"; clearTimeout(timer);
    timer = setTimeout(() =>
      fetch("/profile", { method: "POST", body: new URLSearchParams(new FormData(form)) })
        .then(() => (state.textContent = "")), 2500) }</script>"""
    with office(extra=editor.replace("SIGN", sign)) as server:
        result = run(browser, server, "/profile", "change the city to York, then go to contacts")
    assert (result.status, server.profile["city"]) == ("done", "York"), result.reason


def test_a_job_counts_only_the_rows_that_the_server_has_lost(browser):
    names = [f"{name} Osei" for name in ("Amara", "Bruno", "Chen", "Dalia", "Emil", "Farid")]
    with office(
        by_fetch=True, contacts=[*names, "Gita Rao"], faults=[None, None, "silent", *["500"] * 3]
    ) as server:
        result = run(browser, server, "/contacts", "delete all contacts named Osei")
    assert (result.status, len(server.stored)) == ("blocked", 2)
    assert "2 of 6" in result.reason


def test_a_new_record_without_a_name_is_asked_about(browser):
    with office() as server:
        result = run(browser, server, "/contacts", "create a new contact")
    assert (result.status, "“Name”" in result.reason, server.stored) == ("denied", True, [])


@pytest.mark.parametrize("goal", ["status resolved", "type York in the city field"])
def test_a_form_that_was_not_sent_is_not_called_saved(browser, site, goal):
    form = """<form method=post><label>Status <select name=status>
    <option>Open<option>Resolved</select></label>
    <label>City <input name=city></label><button>Save</button></form>"""
    result = browser.run(goal, browser.open(site.page(form))).result
    assert site.writes or "not saved" in result.reason
    assert site.writes or (result.status == "done") == goal.startswith("type")


def test_an_icon_that_hides_its_state_is_left_alone(browser, site):
    star = """<button onclick="fetch('/flip',{method:'POST'})">
    <svg class=icon-star width=16 height=16></svg></button>"""
    rows = "".join(f"<tr><td>{name}<td>{star}" for name in ("Budget", "Roadmap", "Minutes"))
    result = browser.run(
        "make sure Roadmap is starred", browser.open(site.page(f"<table>{rows}</table>"))
    ).result
    assert (result.status, site.writes) == ("denied", [])
