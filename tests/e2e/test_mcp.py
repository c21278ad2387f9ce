"""The official MCP client drives a real tab through `tabhand mcp`, and reads only what the user grants."""

import json
import os
from types import SimpleNamespace

import pytest
from anyio.from_thread import start_blocking_portal
from mcp import Client, Implementation, StdioServerParameters
from support.commands import TABHAND, succeeded, tabhand
from support.consent import until
from support.screens import assert_accessible, own_page
from tabhand.api import Action, Tabhand, TabhandError
from tabhand.memory.history import Store
from tabhand.scratch.cards import approve, deny

STOCK = """<title>Heliotrope stock</title><h1>Stock</h1>
<table><tr><th>Item<th>Left<th></tr>
<tr><td>Kettle<td>3<td><button onclick="fetch('/kettle', {method: 'POST'})">Reorder</button>
<tr><td>Teapot<td>0<td><button onclick="fetch('/teapot', {method: 'POST'})">Reorder</button></table>
<form method=post action=/notes><label>Note <input name=note></label>
<label>Password <input type=password value=canary-password></label><button>Save</button></form>"""
PRIVATE = "<title>canary-title</title><h1>canary-heading</h1><p>Balance: canary-text</p>"


@pytest.fixture(scope="module")
def agent(shared_browser):
    server = StdioServerParameters(
        command=TABHAND[0],
        args=[*TABHAND[1:], "mcp"],
        env={**os.environ, "TABHAND_HOME": str(shared_browser.home)},
    )
    client = Client(server, client_info=Implementation(name="Test agent", version="1"))
    with start_blocking_portal() as portal, portal.wrap_async_context_manager(client):
        progress = []

        async def note(done, total, message):
            progress.append(message)

        def start(tool, **arguments):
            return portal.start_task_soon(lambda: client.call_tool(tool, arguments, progress_callback=note))

        def call(tool, cards=approve, **arguments):
            progress.clear()
            with shared_browser.cards.answering(cards) as pressed:
                result = start(tool, **arguments).result(120)
            said = result.model_dump_json() + json.dumps(progress)
            return SimpleNamespace(
                data=result.structured_content, failed=result.is_error, said=said, cards=pressed
            )

        yield SimpleNamespace(
            call=call, start=start, tools=portal.call(client.list_tools).tools, progress=progress
        )


@pytest.fixture(autouse=True)
def no_grants(browser):
    yield
    browser.scratch.in_worker("chrome.storage.local.remove(['readers', 'sites'])")


def test_an_agent_reads_acts_and_extracts_after_one_grant(agent, browser, site):
    acting = {tool.name for tool in agent.tools if not tool.annotations.read_only_hint}
    assert acting == {"run_goal", "act", "run_routine"}
    assert all(tool.description and tool.output_schema for tool in agent.tools)
    assert agent.call("health").data["ready"]
    page = browser.open(site.page(STOCK))
    tab = browser.tab_id(page)
    unread = {"id": tab, "active": True, "readable": False, "title": None, "url": None}
    assert agent.call("list_tabs").data["tabs"] == [unread]

    seen = agent.call("observe")
    assert [card.pressed for card in seen.cards] == ["Approve"] and "Test agent" in seen.cards[0].text
    assert "Teapot" in seen.data["text"] and "canary" not in seen.said
    assert agent.call("list_tabs").data["tabs"][0]["title"] == "Heliotrope stock"
    sheet = agent.call("extract", tab=tab)
    assert ([row[:2] for row in sheet.data["rows"]], sheet.cards) == ([["Kettle", "3"], ["Teapot", "0"]], [])

    kettle, teapot, note, password, _ = (element["index"] for element in seen.data["elements"])
    secret = [{"operation": "type", "index": password, "value": "x"}]
    assert "never typed" in agent.call("act", table=seen.data["table"], actions=secret).said
    click = [{"operation": "click", "index": teapot}]
    acted = agent.call("act", table=seen.data["table"], actions=click)
    assert (acted.data["status"], len(acted.cards)) == ("unverified", 1)
    assert agent.call("act", table=seen.data["table"], actions=click).failed
    page.evaluate("document.querySelector('td').textContent = 'Toaster'")
    stale = agent.call(
        "act", table=acted.data["page"]["table"], actions=[{"operation": "click", "index": kettle}]
    )
    assert (stale.data["status"], stale.cards) == ("blocked", [])
    typing = [{"operation": "type", "index": note, "value": "x"}]
    assert (
        agent.call("act", deny, table=stale.data["page"]["table"], actions=typing).data["status"] == "denied"
    )
    assert page.input_value("[name=note]") == ""

    ran = agent.call("run_goal", goal="type Marigold into the note field and save")
    assert "Marigold" in agent.progress[0] and len(ran.data["steps"]) == 2
    assert [(write.path, write.body) for write in site.writes] == [
        ("/teapot", ""),
        ("/notes", "note=Marigold"),
    ]

    succeeded(tabhand("routine", "save", "Take a note", TABHAND_HOME=browser.home))
    assert {"name": "Take a note", "parameters": ["Note"], "usable": True} in agent.call(
        "list_routines"
    ).data["routines"]
    page.go_back()
    agent.call("run_routine", name="Take a note", values={"note": "Zinnia"})
    assert site.writes[-1].body == "note=Zinnia"


def test_decide_answers_typed_questions_without_a_browser(agent):
    goal = {"goal": "click Book"}
    questions = {
        "operation": {"type": "choice", "instructions": goal, "criteria": {"CLICK": None, "DONE": None}},
        "click_target": {"type": "choice", "instructions": goal, "criteria": {"1": "Help", "2": "Book"}},
    }
    answers = agent.call("decide", state={"page": {"title": "Rooms"}}, questions=questions).data["answers"]
    assert (answers["operation"]["choice"], answers["click_target"]["choice"]) == ("CLICK", "2")


def test_nothing_of_an_ungranted_site_reaches_the_agent(agent, browser, site):
    private = site.page(PRIVATE, "canary-path").replace("127.0.0.1", "localhost")

    def all_but_localhost(card):
        return "Deny" if "localhost" in card.text and "read" in card.text else approve(card)

    def refused(tool, **arguments):
        result = agent.call(tool, all_but_localhost, **arguments)
        assert "canary" not in result.said and "localhost" not in result.said
        assert result.cards[-1].pressed == "Deny"
        assert result.failed or result.data["status"] == "denied"

    other = browser.open(private)
    refused("observe")
    refused("run_goal", goal="what is the balance")
    door = site.page("", "door", {"Location": private})
    page = browser.open(
        site.page(f"<title>Home</title><a href={door}>Statements</a><iframe hidden src={private}>")
    )
    assert len(agent.call("observe").cards) == 1
    for goal in ("which tabs are open", "what is the balance in the other tab"):
        assert "canary" not in agent.call("run_goal", all_but_localhost, goal=goal).said
    page.bring_to_front()
    refused("run_goal", goal="open Statements")
    assert page.evaluate("location.href") == private
    page.goto(site.page(f"<title>Framing</title><iframe src={private}></iframe>"))
    refused("observe")
    assert "canary-text" in agent.call("observe").data["text"]
    refused("observe", tab=browser.tab_id(other))  # A frame's grant holds only inside that site.

    options = own_page(browser, "options")
    revoke = options.get_by_role("button", name="Revoke http://127.0.0.1")
    revoke.wait_for()
    assert_accessible(options)
    revoke.click()
    revoke.wait_for(state="detached")
    assert agent.call("observe", deny, tab="Framing").failed

    assert "canary-text" in agent.call("observe", tab=browser.tab_id(other)).data["text"]
    browser.scratch.in_worker("chrome.storage.local.set({sites: {'*.localhost': 'block'}})")
    blocked = agent.call("observe", tab=browser.tab_id(other))
    assert blocked.failed and not blocked.cards and "localhost" not in blocked.said
    assert "canary" not in agent.call("list_tabs").said


def test_cancelling_takes_the_card_down_and_frees_the_tab(agent, browser, site):
    page = browser.open(site.page(STOCK))
    pending = agent.start("run_goal", goal="reorder the teapot")
    browser.cards.press("Approve")
    until(page, lambda: (card := browser.cards.current()) and "Reorder" in card.text)
    pending.cancel()
    browser.cards.wait_until_gone()
    assert until(page, lambda: agent.call("observe").data) and not site.writes


def test_the_python_api_cannot_recall_the_user_s_goals(browser, site):
    Store(browser.home).clear()  # A program may repeat a program's run, and other tests have left some.
    page = browser.open(site.page(STOCK))
    browser.run("type canary-goal into the note field", page)
    api = Tabhand("a script", home=browser.home)
    with browser.cards.answering(deny), pytest.raises(TabhandError, match="did not let you"):
        api.observe()
    with browser.cards.answering(approve):
        for goal in ("again", "same as yesterday"):
            page.fill("[name=note]", "")
            result = api.run_goal(goal)
            assert "canary" not in result.model_dump_json()
            assert (result.status, page.input_value("[name=note]")) == ("blocked", "")
        seen = api.observe("Heliotrope").page
        note = next(element for element in seen.elements if element.name == "Note")
        api.act(seen.table, [Action(operation="type", index=note.index, value="from Python")])
    assert page.input_value("[name=note]") == "from Python"
