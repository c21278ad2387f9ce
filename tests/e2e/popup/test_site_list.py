"""Site rules as people type them, judged by where a run may begin."""

import pytest
from playwright.sync_api import expect
from support.consent import screen, store
from tabhand.protocol.base import TabhandError


@pytest.fixture
def options(puppet):
    yield screen(puppet, "options")
    puppet.browser.scratch.in_worker("chrome.storage.local.clear()")


def add(options, text, rule):
    options.get_by_label("Site", exact=True).fill(text)
    options.get_by_label("Rule", exact=True).select_option(label=rule)
    options.get_by_role("button", name="Add", exact=True).click()


def expect_rules(options, *patterns):
    rules = options.get_by_role("region", name="Sites").get_by_role("listitem")
    expect(rules.locator(".grow")).to_have_text(list(patterns))


def is_blocked(puppet, site, host):
    """Every name under localhost is this machine."""
    page = puppet.open(site.page("<p>Hello").replace("127.0.0.1", host))
    try:
        with puppet.begin(page):
            return False
    except TabhandError as error:
        assert error.code == "site_blocked"
        return True


def test_a_new_rule_replaces_the_old_one_or_says_which_stands_in_its_way(puppet, site, options):
    add(options, "a.localhost", "Block")
    expect_rules(options, "*.a.localhost")
    add(options, "app.a.localhost", "Allow")
    expect(options.get_by_text("The rule for *.a.localhost is stricter")).to_be_visible()
    expect(options.get_by_label("Site", exact=True)).to_have_value("app.a.localhost")
    add(options, "a.localhost", "Allow")
    expect_rules(options, "https://a.localhost")
    assert not is_blocked(puppet, site, "a.localhost")


def test_a_block_holds_with_and_without_www(puppet, site, options):
    add(options, f"www.a.localhost http://b.localhost:{site.port}", "Block")
    expect_rules(options, "*.www.a.localhost", f"http://b.localhost:{site.port}")
    hosts = {"a": True, "www.a": True, "www.b": True, "shop.b": False, "wwwa": False}
    assert {host: is_blocked(puppet, site, f"{host}.localhost") for host in hosts} == hosts


def test_a_list_is_a_rule_for_each_site_or_none(options):
    add(options, "a.test,b.test; c*.test", "Block")
    expect(options.get_by_text("That is not a site: “c*.test”")).to_be_visible()
    expect_rules(options)
    add(options, "a.test,b.test; c.test,", "Block")
    expect_rules(options, "*.a.test", "*.b.test", "*.c.test")
    options.get_by_label("Remove *.a.test").dblclick(delay=100)
    add(options, "d.test", "Block")
    expect_rules(options, "*.b.test", "*.c.test", "*.d.test")


def test_rules_that_an_earlier_version_stored_take_effect_or_say_why_not(puppet, site, options):
    store(puppet, version=1, sites={"*.a.localhost,b.localhost": "block", "https://a.localhost": "allow"})
    overruled = "https://a.localhostNo effect: the rule for *.a.localhost is stricter."
    expect_rules(options, "*.a.localhost", "*.b.localhost", overruled)
    assert is_blocked(puppet, site, "b.localhost")
