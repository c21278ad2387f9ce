"""From a goal's labels to its tree, its wording and its plan. No model is involved."""

from pathlib import Path

import pytest
from support.trees import marked_goal, marked_plan
from tabhand.bulk.requests import request_of
from tabhand.intent.records import First, Nth, Order
from tabhand.intent.tree import writes
from tabhand.intent.wording import reading_of
from tabhand.interpreter.each import request_for
from tabhand.lab.markup import read_clauses, read_goals
from tabhand.language.selection import count_test, rank_of
from tabhand.language.trees import goal_of
from tabhand.routines.model import Each

READINGS = {
    "{do*} [T bin] [Q all] [R late] [K bills], but only [R from Acme]. Skip [X Jo] and the [X newest]": """
        For all “late bills”, “from Acme”, except “Jo”, except “newest”: / Bin""",
    "{>do} [T bin] the [K draft] {unless} unless it [C has likes]": "Unless it “has likes”: / Bin the draft",
    "{>do*} [T bin] [Q all] [K drafts] {unless} unless they [C have likes]": """
        For all “drafts”, not “have likes”: / Bin""",
    "{if} if [R B-7] [C is paid] {<do} [T file] it {else} else {<do} [T chase] it, {open} then [T home]": """
        If “B-7” “is paid”: / File / Otherwise: / Chase / Open “home”""",
    "{each} for [Q each] [K bill] {>do} [T pay] it {<if} if it [C is due]": """
        For all “bill”: / If it “is due”: / Pay""",
    "{each} for [Q each] [K bill], {<do} [T pay] it, but not [X Acme]": """
        For all “bill”, except “Acme”: / Pay""",
    "{check*} tick [Q all] [R from Acme] {<do} and [T archive] them": "For all “from Acme”: / Archive",
    "{create*} add [K tags] [V a] and [V b] {<set} in [T colour] [V red]": """
        Create tags “a” / Set “colour” to “red” / Create tags “b” / Set “colour” to “red”""",
    "{create*} new [K guest]: [V Ida Holm], [V ida@fir.example]": """
        Create guest “Ida Holm” / Enter “ida@fir.example”""",
    "{lower} take [V 5%] off the [T fee] {no} but don't [T publish]": """
        Lower “fee” by “5%” / Never: “publish”""",
    "{take} copy the [T zip], {open} go to the [B map tab] {put} and paste it in [T where]": """
        In “map tab”: / Enter what the page shows as “zip” in “where”""",
    "{info} [R Kim] left. {do*} [T close] [Q all] [R her] [K tickets]": "For all “Kim tickets”: / Close",
    # A test whose link was missed must still govern its deed.
    "{do} [T bin] it {if} if it [C is empty]": "If it “is empty”: / Bin",
    "{do} don't [T archive] it": "Never: “archive”",
}


@pytest.mark.parametrize("marked", READINGS)
def test_the_reading_has_every_part_of_the_goal(marked):
    lines = reading_of(marked_goal(marked)).splitlines()
    assert " / ".join(map(str.strip, lines)) == READINGS[marked].strip()


def test_a_name_beside_a_bulk_job_is_not_guessed_at():
    assert goal_of(read_clauses("{info} I need [R Acme]. {do*} [T bin] [Q all] [K bills]")).unplaced == (
        "Acme",
    )


def test_every_written_goal_has_a_tree_and_a_question_never_writes():
    lines = [
        line
        for own in read_goals(Path(__file__).parents[3] / "fixtures/training/goals").values()
        for line in own
    ]
    goals = [marked_goal(line) for line in lines[::5]]
    assert all(reading_of(goal) for goal in goals)
    questions = [goal for goal in goals if goal.only_reads]
    assert len(questions) > 200
    assert not any(writes(goal.root) for goal in questions)


@pytest.mark.parametrize(
    ("said", "many", "order", "take"),
    [
        ("third", False, None, Nth(3)),
        ("second last", False, None, Nth(-2)),
        ("last two", True, None, First(-2)),
        ("oldest", False, Order("", False, "date"), First(1)),
        ("second oldest", False, Order("", False, "date"), Nth(2)),
        ("three cheapest", True, Order("", False, "price"), First(3)),
        ("highest total", False, Order("total", True), First(1)),
        ("top 5 by revenue", True, Order("revenue", True), First(5)),
        ("drei ältesten", True, Order("", False, "date"), First(3)),
        ("金额最大", False, Order("金额", True), First(1)),
    ],
)
def test_ranks(said, many, order, take):
    assert rank_of(said, many) == (order, take)


@pytest.mark.parametrize(
    ("said", "test"),
    [
        ("there are any", (">", 0)),
        ("there's no", ("=", 0)),
        ("we have over ten", (">", 10)),
        ("es gibt mehr als 3", (">", 3)),
        ("is over 10", None),
        ("has no comments", None),
        ("is not paid", None),
    ],
)
def test_a_test_that_only_counts(said, test):
    count = count_test(said)
    assert (count and (count.op, count.value)) == test


@pytest.mark.parametrize(
    ("marked", "expected"),
    [
        ("{export} save [P the list] as [V people.xlsx]", ("xlsx", False, "", "people")),
        (
            "{export} export the [R unpaid] [K bills] from [P all pages] as [V JSON]",
            ("json", False, "unpaid bills", ""),
        ),
        ("{export} copy the [K rows] to my [V clipboard] as [V csv]", ("csv", True, "", "")),
        ("{export} copy [P this table]", ("tsv", True, "", "")),
    ],
)
def test_an_export_says_what_and_where(marked, expected):
    export = marked_goal(marked).root
    assert (export.format, export.to_clipboard, export.about, export.name) == expected


def test_a_routine_keeps_the_whole_query():
    marked = "{>do*} [T bin] the [O three oldest] [K bills] [R from Acme] but [X B-7]"
    marked += " {unless} unless they [C are paid]"
    request = request_of(marked_goal(marked).root, ())
    assert request_for(Each(command="bin", rows=request.phrase, called="bills")).records == request.records


def test_a_prohibition_drops_the_implied_save():
    change = "{set} change the [T nickname] to [V Kit]"
    assert [task.act for task in marked_plan(change).tasks] == ["set", "submit"]
    assert [task.act for task in marked_plan(change + " {no} but don't [T save]").tasks] == ["set"]
