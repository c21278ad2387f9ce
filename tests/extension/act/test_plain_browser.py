"""What Playwright hides: the pop-up blocker, background throttling, dialogs, and other extensions."""

from contextlib import ExitStack, contextmanager, suppress

import pytest
from support.gestures import User, preferences
from support.site import ROOT
from tabhand.lab.puppet import PuppetRun, in_background, stand_in_host
from tabhand.protocol.base import TabhandError
from tabhand.protocol.runs import RunResult
from tabhand.scratch.browser import scratch_browser
from tabhand.scratch.cards import approve
from tabhand.scratch.cdp import wait_for

STOPPED = RunResult(status="stopped", reason="The test ended it.")


@pytest.fixture(scope="module")
def plain():
    with stand_in_host() as (host, command), scratch_browser(host=command) as browser:
        browser.host = host
        yield browser


class PlainUser(User):
    def __init__(self, run, browser, tab):
        super().__init__(run)
        self.browser = browser
        self.tab = tab

    def sees(self, expression):
        return self.browser.cdp.evaluate(self.tab, expression)


@pytest.fixture
def visit(plain, site, trusted):
    def visit(where, cards=approve):
        tab = plain.open(site.page(where) if "<" in where else site.url(where))
        run = PuppetRun(plain.host.peer)
        run.begin("a goal", plain.tab_id(tab))
        cleanup.callback(run.finish, STOPPED)
        cleanup.enter_context(plain.cards.answering(cards))
        return PlainUser(run, plain, tab)

    before = plain.tabs()
    with ExitStack() as cleanup:
        cleanup.enter_context(preferences(plain, site, trusted=trusted))
        yield visit
    for tab in set(plain.tabs()).difference(before):
        plain.close_tab(tab)


@contextmanager
def neighbour(plain):
    path = ROOT / "fixtures" / "pages" / "act" / "neighbour"
    loaded = plain.cdp.send("Extensions.loadUnpacked", {"path": str(path)})
    try:
        yield
    finally:
        plain.cdp.send("Extensions.uninstall", loaded)


def tab_in_front(plain):
    return plain.in_worker("chrome.tabs.query({active: true}).then(([tab]) => tab.title)")


@pytest.mark.parametrize(
    "opener",
    [
        "<a href=/invoice.html target=_blank>Invoice</a>",
        "<button onclick=\"window.open('/invoice.html', '', 'popup')\">Invoice</button>",
    ],
    ids=["tab", "window"],
)
def test_what_a_click_opens_is_followed_and_left_when_it_closes(visit, site, opener):
    site.page(
        "<button onclick=\"fetch('/paid', {method: 'POST'}).then(() => window.close())\">Pay</button>",
        "invoice.html",
    )
    user = visit(f"<title>Orders</title>{opener}")
    assert user.do("click", "Invoice").navigated
    assert user.do("click", "Pay").wrote
    assert user.look().title == "Orders"


@pytest.mark.parametrize("trusted", [False])
def test_a_blocked_pop_up_is_explained(visit):
    # The first window uses up whatever the press on Approve has allowed the page.
    user = visit("<button onclick=\"window.open('/a')?.close(); window.open('/b')\">Invoice</button>")
    effect = user.attempt("click", "Invoice")
    assert effect.outcome == "failed" and "pop-ups" in effect.detail


def test_the_pages_confirm_is_left_to_the_user(visit, plain, site, both_inputs):
    user = visit(
        "<button onclick=\"confirm('Remove it?') && fetch('/gone', {method: 'POST'})\">Remove</button>"
    )
    plain.cdp.send("Page.enable", target=user.tab)
    assert user.do("click", "Remove").changed
    obstacle = user.look().obstacle
    assert (obstacle.kind, obstacle.text, site.writes) == ("dialog", "Remove it?", [])
    plain.cdp.send("Page.handleJavaScriptDialog", {"accept": True}, user.tab)
    wait_for(lambda: not user.look().obstacle, "the dialog to go")
    assert user.do("wait").wrote
    assert len(site.writes) == 1


def test_a_background_tab_is_worked_without_taking_the_focus(visit, plain, site, both_inputs):
    site.page("<title>Twin</title><input aria-label=Search type=search>", "twin.html")
    user = visit(
        """<input aria-label=Search type=search id=search
        onkeyup="requestAnimationFrame(() => requestAnimationFrame(() => preview.textContent = this.value))">
        <p id=preview></p>""",
        cards=None,
    )
    twin = plain.open(site.url("twin.html"))
    user.do("type", "Search", "kettle")
    assert user.sees("preview.textContent") == "kettle"
    assert plain.cdp.evaluate(twin, "document.querySelector('input').value") == ""
    assert tab_in_front(plain) == "Twin"


@pytest.mark.parametrize("when", ["at-once", "on-focus"])
def test_another_extensions_frame_does_not_stop_input(visit, plain, site, when):
    site.page(
        "<form method=post action=/joined><label>Name <input name=name></label><button>Join</button></form>",
        "join.html",
    )
    with neighbour(plain):
        user = visit(f"join.html#{when}")
        user.do("type", "Name", "Sam")
        plain.wait_until(user.tab, "!!document.querySelector('iframe[src$=\"menu.html\"]')")
        assert user.do("click", "Join").wrote
    assert [request.body for request in site.writes] == ["name=Sam"]


def test_no_input_follows_the_end_of_a_run(visit, site):
    user = visit("""<div role=slider id=level aria-label=Level tabindex=0 aria-valuenow=0 style="height: 20px"
        onkeydown="if (event.key === 'ArrowUp' && ++this.ariaValueNow === 5) fetch('/fifth')">.</div>""")
    user.look()
    result = in_background(user.act, user.action("type", "Level", "1900"))
    wait_for(lambda: any(request.path == "/fifth" for request in site.requests), "the fifth key")
    user.run.finish(STOPPED)
    with suppress(TabhandError):
        result.result(30)
    first, later = user.sees("""new Promise((done) => setTimeout(() => {
        const first = level.ariaValueNow
        setTimeout(() => done([first, level.ariaValueNow]), 300) }, 200))""")
    assert first == later != "1900"
