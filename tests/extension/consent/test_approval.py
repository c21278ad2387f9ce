"""What a card says, and what pressing it does and does not cover."""

import pytest
from support.consent import (
    PATIENCE,
    SHOP,
    badge,
    button,
    card_frame,
    index_of,
    propose,
    step,
    until,
    window_card,
)
from tabhand.lab.puppet import in_background
from tabhand.protocol.actions import Action
from tabhand.protocol.base import TabhandError


def test_nothing_happens_until_approve_and_the_card_names_the_row_and_site(puppet, site, shop):
    with puppet.begin(shop, "buy the steel kettle", cards=None) as run:
        pending = propose(run, "Add to cart")
        text = puppet.cards.wait().text
        for words in ("Click Add to cart", "Steel kettle", f"127.0.0.1:{site.port}", "buy the steel kettle"):
            assert words in text
        assert badge(puppet) == "?"
        assert not site.writes
        button(card_frame(shop), "Approve").click()
        result = pending.result(PATIENCE)
    assert (result.verdict, result.consequential) == ("acted", True)
    assert result.waited_ms >= 500
    assert [write.body for write in site.writes] == ["Steel kettle"]
    assert shop.evaluate("document.documentElement.children.length") == 2


def test_deny_ends_the_run_even_if_the_host_goes_on(puppet, site, shop):
    with puppet.begin(shop, cards=lambda card: "Deny") as run:
        assert step(run, "Add to cart").verdict == "denied"
        with pytest.raises(TabhandError, match="not approved"):
            run.observe()
    assert not site.writes


def test_a_ten_field_form_takes_two_cards(puppet, site):
    fields = "".join(f"<p><label>Field {n} <input name=f{n}></label>" for n in range(10))
    page = puppet.open(site.page(f"<form method=post action=/saved>{fields}<button>Save</button></form>"))
    with puppet.begin(page) as run:
        table = run.observe()
        fills = [
            Action(operation="type", index=index_of(table, f"Field {n}"), value=f"v{n}") for n in range(10)
        ]
        assert not run.act(table.table, fills).consequential
        assert step(run, "Save").consequential
    assert len(run.cards) == 2
    assert all(f"Type v{n} into Field {n}" in run.cards[0].text for n in range(10))
    assert site.writes[0].body == "&".join(f"f{n}=v{n}" for n in range(10))


def test_approve_run_covers_harmless_steps_of_this_run_on_this_origin_only(puppet, site, shop):
    def generous(card):
        return "Approve run" if "Approve run" in card.buttons else "Approve"

    with puppet.begin(shop, f"go to {site.other_url(SHOP)}", cards=generous) as run:
        step(run, None, "scroll", value="down")
        step(run, "Search", "type", value="kettle", enter=True)
        step(run, "Orders")
        step(run, "City", "type", value="Porto")
        assert len(run.cards) == 1
        step(run, "Add to cart")
        step(run, "City", "type", value="Porto", enter=True)
        assert [card.pressed for card in run.cards] == ["Approve run", "Approve", "Approve"]
        step(run, None, "open_url", value=site.other_url(SHOP))
        before = len(run.cards)
        step(run, "Orders")
        assert len(run.cards) == before + 1
        assert "localhost" in run.cards[-1].text
        step(run, "City", "type", value="read on the first site")
        assert "another site" in run.cards[-1].text
    with puppet.begin(shop) as next_run:
        step(next_run, None, "wait")
    assert len(next_run.cards) == 1


def test_an_approval_is_used_once(puppet, site, shop):
    with puppet.begin(shop) as run:
        table = run.observe()
        buy = [Action(operation="click", index=index_of(table, "Add to cart"))]
        assert [run.act(table.table, buy).verdict for _ in range(2)] == ["acted", "stale"]
    assert len(site.writes) == 1


@pytest.mark.parametrize(
    "change",
    [
        "document.querySelector('td').textContent = 'Gold kettle'",
        "document.querySelector('td button').textContent = 'Buy ten'",
        "(b => b.replaceWith(b.cloneNode(true)))(document.querySelector('td button'))",
    ],
    ids=["row", "name", "element"],
)
def test_an_approval_does_not_carry_over_to_a_changed_target(puppet, site, shop, change):
    with puppet.begin(shop, cards=None) as run:
        pending = propose(run, "Add to cart")
        puppet.cards.wait()
        shop.evaluate(change)
        puppet.cards.press("Approve")
        assert pending.result(PATIENCE).verdict == "stale"
    assert not site.writes


def test_a_card_goes_with_its_document(puppet, site, shop):
    with puppet.begin(shop, cards=None) as run:
        pending = propose(run, "Add to cart")
        puppet.cards.wait()
        shop.goto(site.other_url(SHOP))
        assert pending.result(PATIENCE).verdict == "stale"
        puppet.cards.wait_until_gone()
        assert run.observe().url == site.other_url(SHOP)


def test_the_page_keeps_its_focus_and_an_editor_that_closes_on_blur(puppet, site):
    page = puppet.open(site.page("<input aria-label=Title onblur='this.remove()'><p>Notes"))
    page.focus("input")
    with puppet.begin(page) as run:
        assert step(run, "Title", "type", value="Plan").verdict == "acted"
    assert page.input_value("input:focus") == "Plan"


def test_the_keyboard_reaches_the_card_and_the_focus_comes_back(puppet, shop):
    shop.focus("[name=city]")
    with puppet.begin(shop, cards=None) as run:
        pending = propose(run, None, "wait")
        frame = card_frame(shop)
        until(shop, button(frame, "Approve").is_enabled)
        shop.keyboard.press("Tab")
        until(shop, lambda: frame.evaluate("document.hasFocus()"))
        shop.keyboard.press("Tab")
        until(shop, button(frame, "Approve").is_enabled)
        shop.keyboard.press("Enter")
        assert pending.result(PATIENCE).verdict == "acted"
    assert shop.evaluate("document.activeElement.name") == "city"


def test_a_fill_that_is_struck_out_is_not_made_and_no_grant_covers_it(puppet, shop):
    with puppet.begin(shop, cards=None) as run:
        table = run.observe()
        fills = [
            Action(operation="type", index=index_of(table, name), value="Sam") for name in ("Name", "City")
        ]
        pending = in_background(run.act, table.table, fills)
        frame = card_frame(shop)
        until(shop, button(frame, "Approve").is_enabled)
        for line in (1, 2):
            frame.get_by_label(f"Strike out {line}").click()
        assert button(frame, "Approve").is_disabled()
        frame.get_by_label("Strike out 2").click()
        puppet.cards.press("Approve run")
        assert [effect.outcome for effect in pending.result(PATIENCE).effects] == ["struck", "done"]
        pending = propose(run, "Name", "type", value="Sam")
        puppet.cards.press("Deny")
        assert pending.result(PATIENCE).verdict == "denied"
    assert [shop.input_value(f"[name={name}]") for name in ("name", "city")] == ["", "Sam"]


def test_a_menu_item_is_one_gesture_that_names_its_menu(puppet, site):
    item = "<button onclick=\"fetch('/archive', {method: 'POST'})\">Archive</button>"
    page = puppet.open(site.page(f"<details><summary>More</summary>{item}</details>"))
    with puppet.begin(page) as run:
        step(run, "Archive")
    [card] = run.cards
    assert "Open More, then click Archive" in card.text
    assert len(site.writes) == 1


def test_the_card_names_a_frame_of_another_origin(puppet, site):
    page = puppet.open(site.page(f"<iframe src='{site.other_url(SHOP)}' width=700 height=500></iframe>"))
    with puppet.begin(page) as run:
        step(run, "Add to cart")
    assert f"frame from http://localhost:{site.port}" in run.cards[0].text


def test_the_card_keeps_clear_of_its_target(puppet, site):
    page = puppet.open(site.page("<button style='position: fixed; right: 60px; bottom: 60px'>Chat</button>"))
    with puppet.begin(page, cards=None) as run:
        propose(run, "Chat")
        card = card_frame(page).frame_element().bounding_box()
        assert card["x"] + card["width"] < page.locator("button").bounding_box()["x"]


@pytest.mark.parametrize(("width", "height", "in_window"), [(300, 220, False), (160, 210, True)])
def test_small_viewports_can_be_approved(puppet, site, shop, width, height, in_window):
    shop.set_viewport_size({"width": width, "height": height})
    with puppet.begin(shop) as run:
        assert step(run, "Add to cart").verdict == "acted"
    assert run.cards[0].in_window == in_window


def test_a_background_tab_asks_in_a_window_and_is_not_brought_forward(puppet, site, shop):
    with puppet.begin(shop, cards=None) as run:
        work = puppet.open(site.page("<title>My work</title>"))
        work.bring_to_front()
        pending = propose(run, "Add to cart")
        window_card(puppet, shop)
        puppet.cards.press("Approve")
        assert pending.result(PATIENCE).verdict == "acted"
        active = "chrome.tabs.query({active: true, windowType: 'normal'}).then(([tab]) => tab.title)"
        assert puppet.browser.scratch.in_worker(active) == "My work"
    assert len(site.writes) == 1


def test_no_input_is_sent_while_a_card_waits(puppet, shop):
    with puppet.begin(shop, cards=None) as run:
        table = run.observe()
        in_background(run.act, table.table, [Action(operation="wait")])
        puppet.cards.wait()
        with pytest.raises(TabhandError, match="busy"):
            run.act(table.table, [Action(operation="press", value="Enter")])
