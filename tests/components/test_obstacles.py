"""Tours, toasts and placeholders that stand between a gesture and its page."""

import pytest


@pytest.mark.parametrize("library", ["ant", "radix"])
def test_a_tour_is_a_dialog_that_can_be_closed(show, library):
    user = show(library, "tour")
    user.page.wait_for_selector("text=Files go here.")
    table = user.look()
    assert (user.find("Create").state, user.find("Close").dialog) == ("behind_modal", "Welcome")
    assert (user.find("Close").risk, table.next_page) == ("harmless", None)
    user.do("click", "Close")
    user.do("click", "Create")
    assert user.sees("done") == ["create"]


def test_a_button_under_a_toast(show):
    user = show("radix", "toasts")
    user.do("click", "Save draft")
    user.do("click", "Publish")
    assert user.sees("done") == ["publish"]


@pytest.mark.parametrize("route", ["Reports", "Alerts"], ids=["skeleton", "spinner"])
def test_a_step_waits_for_what_a_placeholder_stands_for(show, route):
    user = show("ant", "routes")
    user.do("click", route)
    assert "New entry" in [element.name for element in user.look().elements]


def test_a_route_with_no_placeholder_is_not_waited_for(show):
    user = show("ant", "routes")
    assert user.do("click", "Cached").settle_ms < 1400
