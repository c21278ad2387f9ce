"""Which goals a correction carries over to, and how it is kept."""

import json

import pytest
from tabhand.agent.interfaces import Move, Proceed, Situation
from tabhand.interpreter.corrections import similarity
from tabhand.memory import corrections
from tabhand.memory.lessons import Remembering
from tabhand.protocol.actions import Action
from tabhand.protocol.base import TabhandError
from tabhand.protocol.corrections import Lesson, Likeness
from tabhand.protocol.table import Element, Page, Row

SITE = "https://books.test"
NAMES = [("Download PDF", None), ("Export", None), ("View", 1), ("Get", 1), ("View", 2), ("Get", 2)]
PAGE = Page(
    table="t",
    url=f"{SITE}/reports",
    elements=[
        Element(index=at, node=f"n{at}", role="button", name=name, row=row, operations=["click"])
        for at, (name, row) in enumerate(NAMES, 1)
    ],
    rows=[Row(id=n, group=1, position=n, count=2, text=f"Invoice 104{n}") for n in (1, 2)],
)


def lesson(goal, wrong, right, rows=("", "")):
    wrong, right = (Likeness(role="button", name=n, row=r) for n, r in zip((wrong, right), rows, strict=True))
    return Lesson(id=goal, site=SITE, goal=goal, wrong=wrong, right=right)


REPORT = lesson("download the report", "Download PDF", "Export")
IN_ROW = lesson("fetch invoice 1041", "View", "Get", ("Invoice 1041", "Invoice 1041"))
OTHER_ROW = lesson("view invoice 7", "View", "View", ("Invoice 1041", "Invoice 1042"))


class Choosing:
    def __init__(self, index):
        self.index = index

    def choose(self, situation):
        return Proceed([Move(Action(operation="click", index=self.index))], "builtin")


@pytest.mark.parametrize(
    ("learned", "goal", "chosen", "taken"),
    [
        (REPORT, "Download the report.", 1, 2),
        (REPORT, "grab my report please", 1, 2),
        (REPORT, "download the report as a PDF", 1, 1),
        (REPORT, "download report 2", 1, 1),
        (REPORT, "get the user manual", 1, 1),
        (REPORT, "view the report", 3, 3),
        (REPORT.model_copy(update={"site": "https://books.test:8443"}), "download the report", 1, 1),
        (IN_ROW, "fetch invoice 1042", 5, 6),
        (IN_ROW, "view invoice 1042", 5, 5),
        (OTHER_ROW, "view invoice 7", 3, 5),
        (OTHER_ROW, "view invoice 1041", 3, 3),
    ],
)
def test_a_lesson_serves_like_goals_and_no_others(builtin, learned, goal, chosen, taken):
    policy = Remembering(Choosing(chosen), goal, [learned], similarity, lambda *_: None)
    assert policy.choose(Situation(goal, PAGE)).moves[0].action.index == taken


def test_a_damaged_file_is_kept_aside_and_a_newer_one_left_alone(tabhand_home):
    corrections.learn(REPORT)
    path = tabhand_home / "corrections.json"
    damaged = path.read_text()[:-20]
    path.write_text(damaged)
    corrections.learn(IN_ROW)
    assert corrections.load().lessons == [IN_ROW]
    assert [kept.read_text() for kept in tabhand_home.glob("corrections.damaged-*")] == [damaged]

    path.write_text(newer := json.dumps({"version": 2}))
    with pytest.raises(TabhandError, match="newer Tabhand"):
        corrections.learn(REPORT)
    assert path.read_text() == newer
