"""Which of the user's gestures were the way, and which one was the deed."""

import pytest
from support.deciding import page_of, textbox
from tabhand.protocol.actions import Gesture
from tabhand.sitemap.shown import command_in, first_value, way_in

TAB, LIST = {"name": "Runs", "role": "tab"}, {"name": "Jobs", "href": "/jobs"}
YES, REASON = {"name": "Yes", "dialog": "Sure?"}, textbox("Reason", dialog="Pause")


def by_hand(*controls):
    """Every gesture writes, as in an app that reads by POST."""
    pages = [page_of(control) for control in controls]
    kinds = ["edit" if "type" in page.elements[0].operations else "click" for page in pages]
    made = [
        Gesture(kind=kind, page=page, index=1, wrote=True) for kind, page in zip(kinds, pages, strict=True)
    ]
    return [*made, Gesture(kind="end", page=page_of())]


@pytest.mark.parametrize("rest", [[], [YES], [REASON, YES]], ids=["at once", "confirmed", "with a reason"])
def test_the_command_is_the_last_press_before_the_sites_question(rest):
    gestures = by_hand(LIST, TAB, "Mothball", *rest)
    assert command_in(gestures) is gestures[2]
    assert len(way_in(gestures, gestures[2], "")) == 2


def test_a_way_that_ends_with_a_link_has_no_command():
    assert command_in(by_hand(TAB, LIST)) is None


def test_the_presses_before_a_value_are_its_way():
    gestures = by_hand(LIST, "Edit", textbox("Title"), "Save")
    assert len(way_in(gestures, first_value(gestures), "")) == 2
