"""Whatever dies, the card goes, the status is true, nothing is repeated, and the next run works."""

from pathlib import Path

import pytest
from support.consent import PATIENCE, SHOP, armed_centre, badge, last_run, propose, screen, step, until
from tabhand.protocol.base import TabhandError
from tabhand.protocol.messages import HostState
from tabhand.scratch.browser import scratch_browser
from tabhand.scratch.cdp import wait_for


def kill_host(puppet):
    puppet.host.disconnect()


def kill_worker(puppet):
    scratch = puppet.browser.scratch
    before = puppet.host.peer
    scratch.close_tab(scratch.worker())
    assert before.closed.wait(PATIENCE)


def assert_next_run_works(puppet, page):
    with puppet.begin(page) as run:
        assert step(run, None, "scroll", value="down").verdict == "acted"


@pytest.mark.parametrize("kill", [kill_host, kill_worker])
def test_a_death_while_the_card_waits_removes_it(puppet, site, shop, kill):
    with puppet.begin(shop, cards=None) as run:
        pending = propose(run, "Add to cart")
        x, y = armed_centre(shop)
        kill(puppet)
        shop.wait_for_function("document.documentElement.children.length === 2")
        shop.mouse.click(x, y)
        with pytest.raises(TabhandError):
            pending.result(PATIENCE)
    ending = last_run(puppet)
    assert ending["status"] == "error"
    assert "Nothing more was done" in ending["reason"]
    assert_next_run_works(puppet, shop)
    assert not site.writes


@pytest.mark.parametrize("kill", [kill_host, kill_worker])
def test_a_death_during_a_step_leaves_its_outcome_unknown(puppet, site, kill):
    pay = "fetch('/pay?delay=5000', {method: 'POST'})"
    page = puppet.open(site.page(f'<button onclick="{pay}">Pay</button>'))
    with puppet.begin(page) as run:
        propose(run, "Pay")
        until(page, lambda: site.writes)
        kill(puppet)
    screen(puppet, "popup").get_by_text("outcome is unknown").wait_for()
    assert_next_run_works(puppet, page)
    assert len(site.writes) == 1


def test_a_tab_closed_while_the_card_waits(puppet, shop):
    with puppet.begin(shop, cards=None) as run:
        pending = propose(run, "Add to cart")
        puppet.cards.wait()
        shop.close()
        with pytest.raises(TabhandError, match="tab was closed"):
            assert pending.result(PATIENCE).verdict == "stale"
            run.observe()


def test_finish_withdraws_a_waiting_card(puppet, shop):
    with puppet.begin(shop, cards=None) as run:
        pending = propose(run, "Add to cart")
        puppet.cards.wait()
    with pytest.raises(TabhandError):
        pending.result(PATIENCE)
    puppet.cards.wait_until_gone()
    assert badge(puppet) == ""


def test_silence_is_no(puppet, site, shop):
    in_worker = puppet.browser.scratch.in_worker
    in_worker("self.slow = setTimeout; self.setTimeout = (run, ms) => slow(run, ms >= 120_000 ? 900 : ms); 0")
    try:
        with puppet.begin(shop, cards=None) as run:
            assert step(run, "Add to cart").verdict == "unanswered"
            assert not puppet.cards.current()
    finally:
        in_worker("self.setTimeout = slow; 0")
    assert not site.writes


def test_a_host_of_another_version_is_not_used_until_it_is_mended(puppet):
    puppet.host.handlers["hello"] = lambda call: HostState(protocol=99, version="9", model="ready")
    puppet.host.disconnect()
    welcome = screen(puppet, "welcome")
    welcome.get_by_text("different versions").wait_for()
    assert badge(puppet) == "!"
    puppet.host.handlers.clear()
    welcome.get_by_text("The host program answers").wait_for()


def test_without_a_host_the_first_page_and_the_popup_name_the_fix(site):
    with scratch_browser(host=None) as browser:
        welcome = wait_for(lambda: browser.target_at(f"{browser.origin}/welcome.html"), "the welcome page")
        advice = browser.wait_until(welcome, "document.querySelector('.bad code')?.innerText")
        assert (Path(__file__).parents[3] / advice).is_file()  # The first command needs no `tabhand`.
        assert "tabhand demo" not in browser.cdp.evaluate(welcome, "document.body.innerText")
        popup = browser.open_popup(browser.open(site.url(SHOP)))
        browser.enter_goal(popup, "open my orders")
        browser.wait_until(popup, "document.querySelector('.run')?.innerText.includes('tabhand install')")
