"""Drawers, toasts, split buttons and bare selects of single-page apps, judged by what the server was sent."""

import pytest
from support.apps import PEOPLE, app, bin_button, table
from support.club import sent
from tabhand.scratch.cards import approve_run


def role_list(name, role):
    options = "".join(f"<option {'selected' * (each == role)}>{each}" for each in ("Owner", "Guest"))
    return f"""<select aria-label=Role onchange="send({{name: '{name}', role: value}})">{options}</select>"""


DRAWER = app(
    "Parcels",
    """<button onclick="send({wrong: 1})">Save view</button> <button>Refresh</button>
<style>.modal { position: fixed; inset: 0 0 0 60%; background: white; padding: 20px }
.modal::before { content: ""; position: fixed; inset: 0; z-index: -1 }</style>
<div class=modal><h2>Edit parcel</h2>
<div><label for=carrier>Carrier</label>
<div class=select><button id=carrier popovertarget=carriers>Rail</button>
<div popover id=carriers onclick="carrier.textContent = event.target.textContent; this.hidePopover()">
<button class=select-option>Rail</button><button class=select-option>Barge</button></div></div></div>
<button popovertarget=variants>Save options</button>
<div popover id=variants><button onclick="send({wrong: 1})">Save and copy</button></div>
<button onclick="send({carrier: carrier.textContent})">Save changes</button></div>""",
)
NEW_RECORD = app(
    "Suppliers",
    """<button onclick="sheet.showModal()">New record</button>
<dialog id=sheet aria-label="New record"><label>Name <input id=who></label>
<label>Email <input id=mail type=email></label>
<button onclick="send({name: who.value, mail: mail.value}); sheet.close()">Create</button></dialog>""",
)
STATE_LABEL = app(
    "Settings",
    """<h2>Live updates</h2><p>The lists refresh by themselves.
<p><label><input type=checkbox checked onchange="send({live: checked})"> On</label>
<h2>Sounds</h2><p>A chime comes with each alert.
<p><label><input type=checkbox checked onchange="send({sounds: checked})"> On</label>""",
)
SECTIONS = app(
    "Settings",
    """<details><summary>Webhooks</summary>
<label><input type=checkbox id=hooks> Enable (beta)</label></details>
<details><summary>Throttling</summary><label><input type=checkbox id=slow> Enable</label></details>
<button onclick="send({hooks: hooks.checked, slow: slow.checked})">Save</button>""",
)
CHAT = app(
    "Mail from Ada",
    """<span style="cursor: pointer" onclick="box.hidden = false; this.remove()">Reply</span>
<div id=box hidden>
<span style="cursor: pointer" title=Send onclick="send({reply: said.value})">➤</span>
<p><textarea id=said aria-label=Reply></textarea></div>""",
)


@pytest.mark.parametrize(
    ("html", "goal", "write"),
    [
        (DRAWER, "set the carrier to Barge", {"carrier": "Barge"}),
        (NEW_RECORD, "add a supplier called Nordwind", {"name": "Nordwind"}),
        (STATE_LABEL, "turn off live updates", {"live": "false"}),
        (SECTIONS, "expand Webhooks, tick enable and save", {"hooks": "true", "slow": "false"}),
        (app("People", table(role_list)), "make Cleo Dunn an owner", {"name": "Cleo Dunn", "role": "Owner"}),
        (app("People", table(bin_button)), "get rid of Ben Castro", {"gone": "Ben Castro"}),
        (CHAT, 'reply "see you at six"', {"reply": "see you at six"}),
    ],
    ids=["drawer", "new record", "state as label", "opened section", "column's value", "named icon", "reply"],
)
def test_that_and_nothing_else_is_sent(browser, site, html, goal, write):
    ran = browser.run(goal, browser.open(site.page(html)))
    assert sent(site) == [write], ran.result


@pytest.mark.parametrize("verb", ["unpublish", "hide", "mute"])
def test_a_deletion_stands_in_for_no_gentler_command(browser, site, verb):
    ran = browser.run(f"{verb} Ben Castro", browser.open(site.page(app("People", table(bin_button)))))
    assert (sent(site), ran.result.status) == ([], "blocked"), ran.result


def test_a_toast_is_no_question(browser, site):
    toast = """<div id=toast role=alertdialog aria-modal=false hidden style="position: fixed; right: 0">
    Queue purged <button onclick="send({wrong: 1})">Restore</button><button>Close notification</button></div>
    <button onclick="send({purged: 1}); toast.hidden = false">Purge queue</button>"""
    ran = browser.run("purge the queue", browser.open(site.page(app("Queue", toast))))
    assert (sent(site), len(ran.result.steps)) == ([{"purged": "1"}], 1), ran.result


def test_a_field_that_only_shares_the_last_word_waits_for_the_other_pages(browser, site):
    def settings(title, label, path):
        form = f"""<label>{label} <input id=box value=Old></label>
        <button onclick="send({{'{label}': box.value}})">Save</button>"""
        return site.page(app(title, form, "<a href=/s/app>General</a> <a href=/s/mail>Mail</a>"), path)

    settings("Mail", "Sender name", "s/mail")
    page = browser.open(settings("General", "Application name", "s/app"))
    ran = browser.run("set the sender name to Harbour Desk", page)
    assert sent(site) == [{"Sender name": "Harbour Desk"}], ran.result


def test_a_link_whose_address_names_the_kind_is_taken_first(browser, site):
    nav = "".join(f"<a href=/k/{name.lower()}>{name}</a> " for name in ("Settings", "Accounts", "Library"))
    nav += "<a href=/k/members>Crew</a>"
    site.page(app("Crew", table(bin_button), nav), "k/members")
    ran = browser.run("delete the member Ada Brandt", browser.open(site.page(app("Start", "Hi", nav), "k/")))
    assert (sent(site), len(ran.result.steps)) == ([{"gone": "Ada Brandt"}], 2), ran.result


def test_a_filter_neither_sorts_nor_opens_a_row(browser, site):
    rows = "".join(f"<tr><td><a href=/other>{name}</a><td>{role}" for name, role in PEOPLE)
    html = f"""<input type=search aria-label=Search id=query><table><thead><tr>
    <th style="cursor: pointer" onclick="1">Name<th>Role</thead><tbody>{rows}</table>"""
    page = browser.open(site.page(app("People", html)))
    ran = browser.run("filter the list for Ben Castro", page)
    assert [step.operation for step in ran.result.steps] == ["type"], ran.result
    assert page.input_value("#query") == "Ben Castro"


def test_the_question_after_a_commit_needs_no_card(browser, site):
    html = """<a href=#>Top</a> <label>Limit <input id=limit value=5></label>
    <button onclick="sure.showModal()">Save</button><dialog id=sure aria-label=Save><p>Are you sure?</p>
    <button onclick="send({limit: limit.value}); sure.close()">Yes</button></dialog>"""
    ran = browser.run("set the limit to 9", browser.open(site.page(app("Quota", html))), cards=approve_run)
    assert (sent(site), len(ran.cards)) == ([{"limit": "9"}], 2), ran.result


def test_a_filter_that_is_only_added_gets_its_value(browser, site):
    html = """<button aria-haspopup=menu aria-expanded=false onclick="items.hidden = false">
    Add filter</button>
    <div id=items role=menu hidden><button role=menuitem
    onclick="items.hidden = true; slot.innerHTML = `<label>Stage <select><option><option>Lead
    <option>Negotiation</select></label>`">Stage</button></div><p id=slot></p>"""
    page = browser.open(site.page(app("Deals", html)))
    ran = browser.run("show only the deals in negotiation", page)
    assert page.get_by_label("Stage").input_value() == "Negotiation", ran.result


def test_a_menu_that_shuts_the_page_off_asks_nothing(browser, site):
    html = """<button aria-haspopup=menu aria-expanded=false aria-label="More actions"
    onclick="items.hidden = false; document.body.style.pointerEvents = 'none'">…</button>
    <div id=items role=menu hidden style="position: absolute; pointer-events: auto">
    <button role=menuitem onclick="send({draft: 1})">Unpublish</button>
    <button role=menuitem>Discard changes</button></div>"""
    ran = browser.run("open more actions, then unpublish", browser.open(site.page(app("Recipe", html))))
    assert sent(site) == [{"draft": "1"}], ran.result
