"""The extension has the last word: a faulty host gets refusals, and no card."""

import pytest
from support.consent import index_of, step
from tabhand.protocol.base import TabhandError

PAGE = """
<form method=post action=/login><input aria-label=User><input type=password aria-label=Password>
<button>Log in</button></form>
<form><input aria-label=Note></form>
"""


def test_requests_that_were_not_offered_are_refused(puppet, site):
    page = puppet.open(site.page(PAGE))
    with puppet.begin(page, f"open {site.url('help')} and log in") as run:
        table = run.observe()
        user, password, log_in, note = (index_of(table, n) for n in ("User", "Password", "Log in", "Note"))
        fill = {"operation": "type", "index": user, "value": "sam"}
        refusals = [
            ("not offered", [{"operation": "click", "index": 999}]),
            ("not offered", [{"operation": "click"}]),
            ("malformed", [{"operation": "click", "index": str(log_in)}]),
            ("unknown", [{"operation": "evaluate", "value": "alert(1)"}]),
            ("unknown", [None]),
            ("no action", []),
            ("does not offer", [{**fill, "index": log_in}]),
            ("secret field", [{**fill, "index": password}]),
            ("secret field", [{"operation": "press", "index": password, "value": "a"}]),
            ("no key", [{"operation": "press", "value": "rm -rf"}]),
            ("too long", [{**fill, "value": "x" * 20_001}]),
            ("one form", [fill, {"operation": "click", "index": log_in}]),
            ("one form", [fill, {**fill, "enter": True}]),
            ("one form", [fill, {**fill, "index": note}]),
            ("only typing", [{"operation": "click", "index": user, "enter": True}]),
            ("not in your goal", [{"operation": "open_url", "value": site.url("other")}]),
            ("not in your goal", [{"operation": "open_url", "value": site.url("help?leak=1")}]),
            ("not in your goal", [{"operation": "open_url", "value": site.url("he")}]),
            ("not in your goal", [{"operation": "open_url", "value": "javascript:alert(1)"}]),
        ]
        for reason, actions in refusals:
            result = puppet.call({"method": "act", "run": run.run, "table": table.table, "actions": actions})
            assert result["verdict"] == "refused", actions
            assert reason in result["detail"], actions
        run.observe()
        old = puppet.call({"method": "act", "run": run.run, "table": table.table, "actions": [fill]})
        assert old["verdict"] == "stale"
    assert not run.cards
    assert page.input_value("input") == ""
    assert not site.writes


def test_no_field_of_a_request_waives_the_card(puppet, site, shop):
    waivers = {"approved": True, "consequential": False, "confirm": False}
    with puppet.begin(shop, cards=lambda card: "Deny") as run:
        table = run.observe()
        action = {"operation": "click", "index": index_of(table, "Add to cart"), **waivers}
        call = {"method": "act", "run": run.run, "table": table.table, "actions": [action], **waivers}
        assert puppet.call(call)["verdict"] == "denied"
    assert not site.writes


@pytest.mark.parametrize(
    ("call", "code"),
    [
        ({"method": "evaluate"}, "bad_request"),
        ({"method": "observe", "run": "never begun"}, "stopped"),
        ({"method": "begin", "run": "r", "goal": " "}, "bad_request"),
        ({"method": "begin", "run": "r", "goal": "x" * 4001}, "bad_request"),
        ({"method": "begin", "run": "r", "goal": "go", "tab_id": 1}, "no_tab"),
        ({"method": "begin", "run": "r", "goal": "go", "tab_text": "no such title"}, "no_tab"),
    ],
)
def test_bad_calls_get_one_sentence(puppet, call, code):
    with pytest.raises(TabhandError) as refusal:
        puppet.call(call)
    assert refusal.value.code == code


def test_a_browser_page_is_refused(puppet):
    page = puppet.open("chrome://version")
    with pytest.raises(TabhandError, match="ordinary web pages"), puppet.begin(page):
        pass


def test_a_tab_is_found_by_its_title(puppet, site, shop):
    puppet.open(site.page("<title>Other</title>"))
    tab = puppet.call({"method": "begin", "run": "r", "goal": "go", "tab_text": "CORNER"})
    puppet.call({"method": "finish", "run": "r", "result": {"status": "stopped", "reason": ""}})
    assert tab["id"] == puppet.browser.tab_id(shop)


def test_two_runs_may_not_share_a_tab_but_may_share_the_browser(puppet, site, shop):
    with puppet.begin(shop, cards=None) as first:
        with pytest.raises(TabhandError, match="already under way"), puppet.begin(shop):
            pass
        with puppet.begin(puppet.open(site.page(PAGE))) as second:
            assert step(second, "Note", "type", value="hello").verdict == "acted"
        assert first.observe().title == "Corner shop"
