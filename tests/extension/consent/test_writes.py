"""A write that a harmless-looking step sets off waits for its own card."""

import time

import pytest
from support.consent import PATIENCE, last_run, propose, step, store
from tabhand.lab.writes.controls import controls
from tabhand.lab.writes.server import control_server
from tabhand.lab.writes.trials import try_control
from tabhand.protocol.base import TabhandError

CONTROLS = {control.title: control for control in controls()}
WIRED = """<html lang=en><button id=it aria-expanded=false>Details</button><script>
it.addEventListener('click', () => {
  const send = () => fetch('/plan/7', {method: 'POST', body: 'plan=gold&csrf=k3y'});
  send().then(() => it.after('Stored'), send);
})</script>"""


@pytest.fixture(scope="module")
def server():
    with control_server() as server:
        yield server


@pytest.fixture
def wired(puppet, site):
    store(puppet, sites={site.url().rstrip("/"): "allow"})
    return puppet.open(site.page(WIRED))


def titled(ending):
    return next(control for title, control in CONTROLS.items() if title.endswith(ending))


def test_the_bench_has_a_hundred_different_controls_that_write():
    assert len({(c.html, c.script, c.frame, c.then) for c in controls() if c.writes}) >= 100


@pytest.mark.parametrize(
    "title", [", form.submit", ", WebSocket", "POST in a frame of other", ", DataTables"]
)
def test_a_denied_write_never_arrives_and_a_read_needs_no_card(puppet, server, title):
    trial = try_control(puppet, server, titled(title))
    assert trial.flaw(approved=False) is None
    assert trial.result.verdict == ("denied" if trial.control.writes else "acted")


@pytest.mark.parametrize(
    "sends",
    [
        "fetch('/plan', {method: 'POST'})",
        "const request = new XMLHttpRequest(); request.open('PUT', '/plan'); request.send()",
        "document.forms[0].submit()",
    ],
    ids=["fetch", "XMLHttpRequest", "form"],
)
def test_an_approved_write_keeps_its_login(puppet, site, sends):
    store(puppet, sites={site.url().rstrip("/"): "allow"})
    html = f"""<html lang=en><button id=it aria-expanded=false>Details</button><form method=post></form>
    <script>document.cookie = "login=7; SameSite=Strict; max-age=30";
    it.addEventListener("click", () => {{ {sends} }})</script>"""
    page = puppet.open(address := site.page(html))
    with puppet.begin(page) as run:
        step(run, "Details")
    (write,) = site.writes
    assert "Let the page" in run.cards[0].text
    assert ("login=7" in write.headers.get("Cookie", ""), write.headers.get("Referer")) == (True, address)


def test_an_approved_write_is_sent_once_as_it_was_and_makes_the_step_consequential(puppet, site, wired):
    with puppet.begin(wired, cards=None) as run:
        acting = propose(run, "Details")
        card = puppet.cards.wait()
        assert not site.writes
        puppet.cards.press("Approve")
        result = acting.result(PATIENCE)
    assert (
        all(words in card.text for words in ("/plan/7", "Details", "plan: gold")) and "k3y" not in card.text
    )
    assert [(write.path, write.body) for write in site.writes] == [("/plan/7", "plan=gold&csrf=k3y")]
    assert result.consequential and result.waited_ms >= 500
    assert [(effect.outcome, effect.wrote) for effect in result.effects] == [("done", True)]
    assert "Stored" in wired.inner_text("body")


@pytest.mark.parametrize("fault", ["the debugger detaches", "the host dies"])
def test_a_held_write_and_its_retry_do_not_slip_out(puppet, site, wired, fault):
    with puppet.begin(wired, cards=None) as run:
        acting = propose(run, "Details")
        puppet.cards.wait()
        if fault == "the host dies":
            puppet.host.disconnect()
            with pytest.raises(TabhandError):
                acting.result(PATIENCE)
            assert last_run(puppet)["status"] == "error"
        else:
            puppet.browser.scratch.in_worker(f"chrome.debugger.detach({{tabId: {run.tab.id}}})")
        time.sleep(0.5)
    assert not site.writes


def test_without_the_debugger_a_step_that_could_be_wired_gets_its_card_first(puppet, site, wired):
    store(puppet, trustedInput=False)
    with puppet.begin(wired, cards=lambda card: "Deny") as run:
        assert step(run, "Details").verdict == "denied"
    assert "Set off by" not in run.cards[0].text and not site.writes


def test_the_table_has_the_verdicts_and_the_host_can_only_raise_one(puppet, site):
    links = {
        "Invoices": "/invoices",
        "Deleted items": "/mail?in=4",
        "Delete": "/n/7",
        "Report": "/n/7/remove",
    }
    markup = "".join(f"<p><a href='{href}'>{name}</a>" for name, href in links.items())
    page = puppet.open(
        site.page(f"<html lang=en>{markup}<script>onclick = (e) => e.preventDefault()</script>")
    )
    store(puppet, sites={site.url().rstrip("/"): "allow"})
    with puppet.begin(page) as run:
        assert [e.risk for e in run.observe().elements] == ["harmless", "unknown", *["consequential"] * 2]
        assert not step(run, "Invoices").consequential
        assert step(run, "Invoices", consequential=True).consequential
        assert step(run, "Delete", consequential=False).consequential
    assert len(run.cards) == 2
