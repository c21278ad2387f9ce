"""Allow, always ask and block."""

import pytest
from support.consent import PATIENCE, SHOP, propose, step, store
from tabhand.protocol.base import TabhandError


def origin(url):
    return url.rstrip("/")


def test_an_allowed_site_needs_cards_only_for_consequential_steps(puppet, site, shop):
    store(puppet, sites={origin(site.url()): "allow"})
    with puppet.begin(shop) as run:
        step(run, "Search", "type", value="kettle", enter=True)
        step(run, "Gift wrap")
        step(run, "Speed", "select", value="Express")
        assert not run.cards
        step(run, "Save")
    [card] = run.cards
    assert [name for name in card.buttons if name.startswith("Approve")] == ["Approve"]


def test_allowing_a_site_does_not_allow_the_frames_in_it(puppet, site):
    store(puppet, sites={origin(site.url()): "allow"})
    page = puppet.open(site.page(f"<iframe src='{site.other_url(SHOP)}' width=700 height=600></iframe>"))
    with puppet.begin(page) as run:
        step(run, "Gift wrap")
    assert len(run.cards) == 1


def test_always_ask_beats_allow_and_offers_no_grant(puppet, site, shop):
    store(puppet, sites={origin(site.url()): "allow", "*.127.0.0.1": "ask"})
    with puppet.begin(shop) as run:
        step(run, "Gift wrap")
    [card] = run.cards
    assert [name for name in card.buttons if name.startswith("Approve")] == ["Approve"]


@pytest.mark.parametrize("name", ["localhost", "bank.localhost"])
def test_a_block_wins_and_covers_subdomains(puppet, site, name):
    address = f"http://{name}:{site.port}"
    store(puppet, sites={address: "allow", "*.localhost": "block"})
    with pytest.raises(TabhandError, match="blocked"), puppet.begin(puppet.open(f"{address}/{SHOP}")):
        pass


def test_a_blocked_site_is_not_read_after_a_redirect(puppet, site):
    store(puppet, sites={"*.localhost": "block"})
    hop = site.page("", headers={"Location": site.other_url(SHOP)})
    page = puppet.open(site.page(f"<a href='{hop}'>Shop</a> <a href='{site.other_url(SHOP)}'>Direct</a>"))
    with puppet.begin(page) as run:
        assert step(run, "Direct").verdict == "refused"
        step(run, "Shop")
        with pytest.raises(TabhandError, match="blocked"):
            run.observe()
    assert b"kettle" not in b"".join(puppet.host.payloads)


def test_a_blocked_frame_is_not_read_nor_what_it_embeds(puppet, site):
    site.page(f"<p>Balance 1200</p><iframe src='{site.url(SHOP)}'></iframe>", "bank.html")
    page = puppet.open(site.page(f"<h1>Portal</h1><iframe src='{site.other_url('bank.html')}'></iframe>"))
    with puppet.begin(page) as run:
        assert "Balance" in run.observe().text
        store(puppet, sites={"*.localhost": "block"})
        table = run.observe()
    assert (table.text.strip(), table.elements) == ("Portal", [])


def test_a_block_made_while_the_card_waits_still_wins(puppet, site, shop):
    with puppet.begin(shop, cards=None) as run:
        pending = propose(run, "Add to cart")
        puppet.cards.wait()
        store(puppet, sites={origin(site.url()): "block"})
        puppet.cards.press("Approve")
        assert pending.result(PATIENCE).verdict == "refused"
    assert not site.writes


def test_damaged_preferences_leave_the_sound_rules_standing(puppet, site, shop):
    store(
        puppet, sites={"(": "allow", "*.x": 7, origin(site.url()): "block"}, recentGoals=3, trustedInput="?"
    )
    with pytest.raises(TabhandError, match="blocked"), puppet.begin(shop):
        pass
