"""The extension's storage, as an earlier or a later version left it."""

import json
from pathlib import Path

import pytest
from playwright.sync_api import expect
from support.consent import SHOP, screen, store
from tabhand.protocol.base import TabhandError

STORED = json.loads((Path(__file__).parents[3] / "fixtures/stored/0.1.0/extension.json").read_text("utf-8"))


def test_an_earlier_versions_storage_opens_whole(puppet, site):
    store(puppet, **STORED)
    options = screen(puppet, "options")
    rules = options.get_by_role("region", name="Sites").get_by_role("listitem")
    for pattern, rule in STORED["sites"].items():
        expect(rules.filter(has_text=pattern).get_by_role("combobox")).to_have_value(rule)
    expect(options.get_by_label("Use real mouse and key input")).not_to_be_checked()
    grant = options.get_by_role("listitem").filter(has_text="desk-agent")
    expect(grant).to_contain_text("media.wiki.example")
    with pytest.raises(TabhandError, match="blocked"), puppet.begin(puppet.open(site.other_url(SHOP))):
        pass
    puppet.open(site.url(SHOP))
    popup = screen(puppet, "popup")
    for goal in STORED["recentGoals"]:
        expect(popup.get_by_role("button", name=goal).first).to_be_visible()


def test_a_later_versions_storage_is_refused_and_left_alone(puppet, shop):
    store(puppet, **(newer := STORED | {"version": 99}))
    with pytest.raises(TabhandError, match="newer Tabhand"), puppet.begin(shop):
        pass
    options = screen(puppet, "options")
    expect(options.get_by_role("alert").filter(has_text="newer Tabhand")).to_be_visible()
    options.get_by_label("Use real mouse and key input").click()
    options.reload()
    assert puppet.browser.scratch.in_worker("chrome.storage.local.get(null)") == newer
