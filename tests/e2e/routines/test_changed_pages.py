"""A sample of `tabhand bench replay`: twins under headings, on pages that have changed."""

from tabhand.lab.routines.changes import replay_changed
from tabhand.lab.routines.fixtures import read_tasks


def test_changed_controls_are_found_and_a_lookalike_is_left_alone(browser):
    task = next(task for task in read_tasks() if task.title == "Checkout")
    replays = list(replay_changed(browser, task, [("all three", 0), ("all three", 1), ("removed", 0)]))
    assert [(one.succeeded, one.strayed) for one in replays] == [(True, False)] * 3, replays
