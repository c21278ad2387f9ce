"""Slips of the tagger, written as its marks, and the plan that should come of them."""

import pytest
from tabhand.goals.clauses import Reading
from tabhand.goals.lexicon import is_descending
from tabhand.goals.plan import plan_of
from tabhand.goals.sense import by_sense
from tabhand.lab.training.markup import read_clauses


def spelled(tasks):
    parts = ("target", "value", "record", "ordinal")
    return [(t.act, *filter(None, (getattr(t, part) for part in parts))) for t in tasks if not t.implied]


@pytest.mark.parametrize(
    ("marked", "tasks"),
    [
        ("{submit} press Check rather than [T Send]", [("do", "Check")]),
        ("{set} [T limit] [V 90] instead of [V 60]", [("set", "limit", "90")]),
        ("{do} [T copy] the returns [K page]", [("do", "copy", "returns")]),
        ("{do} click the [T harbour] one", [("do", "harbour")]),
        ("{on} enable [T backups] if it's off", [("on", "backups")]),
        ("{set} type [V Bo] into [T name]", [("fill", "name", "Bo")]),
        ('{search} find "[V oar]" in the [V boathouse]', [("search", "oar")]),
        ("{create} i need a [K break] {do} so [T pause] [R Regatta]", [("do", "pause", "Regatta")]),
        ("{do} not here, just [T archive] it", [("do", "archive")]),
        ("{do} [T Abo] kündigen", [("do", "Abo kündigen")]),
        ("{do} the [T cog next] to [R Regatta]", [("do", "cog", "Regatta")]),
        ("{create} find me a [V good tent]", [("write", "good tent")]),
        ("{do} don't [T archive] it", []),
        ("{do} [T pin] [R Regatta] {do} so it [T stays on top]", [("do", "pin", "Regatta")]),
        ("{check} [T nobody else should see] this, {on} make it [T hidden]", [("on", "hidden")]),
        ("{do} we no longer [T need] the [R Regatta]", [("do", "remove", "Regatta")]),
        ("{do} [T archívalo]", [("do", "archiva")]),
        ("{fill} set this to [V closed]", [("set", "closed")]),
        ("{do} [T lock] the [K account] [R belonging to kim]", [("do", "lock", "kim")]),
        (
            "{open} open [R Regatta] {create} and add [V urgent] as a [K label]",
            [("open", "Regatta"), ("set", "label", "urgent")],
        ),
    ],
)
def test_the_plan_says_what_the_words_do(marked, tasks):
    assert spelled(plan_of(read_clauses(marked)).tasks) == tasks


def test_a_row_number_counts_and_is_not_looked_for_as_text():
    (task,) = plan_of(read_clauses("{open} open the [K booking] on [R row 3]")).tasks
    assert (task.position, task.record) == (3, "")


def test_what_something_is_taken_off_is_a_place_and_not_the_record():
    (task,) = plan_of(read_clauses("{do} [T take] it [T off] the [R Travel] [K list]")).tasks
    assert (task.record, task.place) == ("", "Travel")


def test_an_unmarked_prohibition_still_names_its_deed():
    assert plan_of(read_clauses("{no} don't send")).forbidden == ("send",)


def test_an_unmarked_exception_is_spared():
    (task,) = plan_of(read_clauses("{uncheck} untick everything other than [T receipts]")).tasks
    assert (task.exceptions, task.target) == (("receipts",), "")


def test_a_change_without_a_value_gives_way_to_one_with():
    hollow, whole = (read_clauses(f"{{set}} [T plan] it for [{tag} spring]") for tag in "RV")
    assert by_sense([Reading(hollow, 0), Reading(whole, 1)])[0].clauses == whole


def test_sense_never_drops_a_prohibition():
    banned, bare = (read_clauses(f"{{{act}}} no [T sending]") for act in ("no", "do"))
    assert [r.clauses for r in by_sense([Reading(banned, 0), Reading(bare, 0.5)])] == [banned]


@pytest.mark.parametrize(
    ("order", "down"),
    [
        ("oldest to newest", False),
        ("reverse alphabetical", True),
        ("least expensive", False),
        ("description", None),
    ],
)
def test_the_direction_of_an_order(order, down):
    assert is_descending(order) is down
