"""The trained checkpoint drives the real extension, and the server's state is the judge."""

from urllib.parse import parse_qs

import psutil
from tabhand.lab.laya.bookings import goal_for
from tabhand.scratch.cards import approve


def test_laya_books_a_room_and_a_killed_child_hands_over_to_the_builtin_model(browser, site, checkpoint):
    def book(**options):
        page = browser.open(site.url("laya/booking.html"))
        return browser.run(goal_for("Lisbon"), page, decider="laya", model=checkpoint, timeout=240, **options)

    result = book().result
    assert [parse_qs(write.body) for write in site.writes] == [{"city": ["Lisbon"], "room": ["Large"]}], (
        result
    )
    assert [(step.operation, step.decided_by) for step in result.steps] == [
        ("type", "laya"),
        ("select", "laya"),
        ("click", "laya"),
    ]
    assert (result.status in ("done", "unverified"), result.notices) == (True, [])

    [child] = psutil.Process(browser.host_pid()).children()

    def kill_then_approve(card):
        if child.is_running():
            child.kill()
        return approve(card)

    result = book(cards=kill_then_approve).result
    assert [step.operation for step in result.steps if step.decided_by == "laya"] == ["type"], result
    assert "built-in model takes over" in result.notices[0]
