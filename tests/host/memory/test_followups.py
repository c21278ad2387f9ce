"""Reading a goal that refers to an earlier run, with the real model and no browser."""

from contextlib import suppress
from datetime import date, datetime

import pytest
from tabhand.intent.tree import Repeat
from tabhand.language.revision import UnclearError, revalued, rewritten
from tabhand.memory.followups.recall import days_of, recall
from tabhand.memory.followups.rivals import rivals_of
from tabhand.memory.recent import Pick
from tabhand.protocol.actions import Action
from tabhand.protocol.history import PastRun
from tabhand.protocol.table import Element, Page, Row

FRIDAY = date(2027, 3, 5)
HOURS = "log 8 hours on Apollo for Alice and save"


def page_of(*names, rows=(), **common):
    fields = [entry if isinstance(entry, dict) else {"name": entry} for entry in names]
    elements = [
        Element(
            **{"index": at, "node": f"n{at}", "role": "button", "operations": ["click"], **common, **entry}
        )
        for at, entry in enumerate(fields, 1)
    ]
    records = [
        Row(id=at, group=1, position=at, count=len(rows), text=text) for at, text in enumerate(rows, 1)
    ]
    return Page(table="t", url="https://app.test/", elements=elements, rows=records)


def reference_in(builtin, goal):
    return builtin.reader(goal).parse(goal).goal.root


REVISIONS = [
    (HOURS, "same again but 7.5 hours", "log 7.5 hours on Apollo for Alice and save"),
    (HOURS, "same but 6h", "log 6 hours on Apollo for Alice and save"),
    (HOURS, "again, 4", "log 4 hours on Apollo for Alice and save"),
    (HOURS, "same for Bob", "log 8 hours on Apollo for Bob and save"),
    (HOURS, "Bob too", "log 8 hours on Apollo for Bob and save"),
    (HOURS, "now for Bob", "log 8 hours on Apollo for Bob and save"),
    (HOURS, "do that for Bob too", "log 8 hours on Apollo for Bob and save"),
    (HOURS, "same but on Gemini", "log 8 hours on Gemini for Alice and save"),
    (HOURS, "same but Gemini instead of Apollo", "log 8 hours on Gemini for Alice and save"),
    (HOURS, "same again but 7.5 hours instead of 8", "log 7.5 hours on Apollo for Alice and save"),
    (HOURS, "same for Bob but 3 hours", "log 3 hours on Apollo for Bob and save"),
    (HOURS, "same as yesterday but for Bob and 2 hours", "log 2 hours on Apollo for Bob and save"),
    ("set hours to 8 and save", "same again but 7.5 hours", "set hours to 7.5 and save"),
    ("set hours to 8 and save", "same but set hours to 6", "set hours to 6 and save"),
    ("qty 3 size M add to cart", "same but size L", "qty 3 size L add to cart"),
    ("qty 3 size M add to cart", "again with quantity 5", "qty 5 size M add to cart"),
    ("hours 8, km 8, save", "same but 12 km", "hours 8, km 12, save"),
    ("search usb c hub", "same for hdmi cable", "search hdmi cable"),
    ("search usb c hub", "what about iphone 15 case", "search iphone 15 case"),
    ("delete invoice 1042", "same for 1043", "delete invoice 1043"),
    ("deactivate alice", "same for bob", "deactivate bob"),
    ("star the second email", "same for the third one", "star the third email"),
    ('reply "thanks, got it" and send', 'same but "see you, Friday"', 'reply "see you, Friday" and send'),
    ("invite ann@a.test as Editor", "same for bo@b.test", "invite bo@b.test as Editor"),
    ("book room 4 for tomorrow at 14:00", "same but at 9:30", "book room 4 for tomorrow at 9:30"),
    ("book room 4 for tomorrow at 14:00", "same for next friday", "book room 4 for next friday at 14:00"),
    ("name Sam, submit", "same but country Portugal", "name Sam, country Portugal, submit"),
    ("name Sam, submit", "same but don't submit", "name Sam, don't submit"),
    (
        "trage 8 Stunden für Anna ein",
        "dasselbe wie gestern, aber 7,5 Stunden",
        "trage 7,5 Stunden für Anna ein",
    ),
    ("trage 8 Stunden für Anna ein", "das Gleiche für Jörg", "trage 8 Stunden für Jörg ein"),
    ("registra 8 horas para Ana", "lo mismo que ayer pero 6 horas", "registra 6 horas para Ana"),
    ("saisis 8 heures pour Anne", "pareil pour Éloïse", "saisis 8 heures pour Éloïse"),
    ("saisis 8 heures pour Anne", "comme hier mais 7 heures", "saisis 7 heures pour Anne"),
    ("工时填8小时然后保存", "和昨天一样，但是7.5小时", "工时填7.5小时然后保存"),
    ("搜索无线耳机", "再来一次，换成蓝牙音箱", "搜索蓝牙音箱"),
]


def test_changes_are_written_into_the_earlier_goal(builtin):
    def revised(earlier, goal):
        repeat = reference_in(builtin, goal)
        with suppress(UnclearError):
            return (
                isinstance(repeat, Repeat)
                and rewritten(earlier, {}, repeat.changes, builtin.reader(earlier))[0]
            )

    missed = [
        (goal, read) for earlier, goal, expected in REVISIONS if (read := revised(earlier, goal)) != expected
    ]
    assert len(missed) <= 0.15 * len(REVISIONS), missed


def test_a_routine_s_values_are_changed_by_label_or_by_kind(builtin):
    values = {"Person": "Alice", "Hours": "8", "Day": "2027-03-04"}
    changed = revalued(values, "for Bob but 7.5 hours, tomorrow", builtin.english)[0]
    assert changed == {"Person": "Bob", "Hours": "7.5", "Day": "tomorrow"}


def test_the_field_that_a_value_went_into_names_it(builtin):
    fills = {"8": "Hours", "40": "Distance"}
    assert rewritten("enter 8 and 40", fills, "but distance 12", builtin.english)[0] == "enter 8 and 12"


@pytest.mark.parametrize(
    ("earlier", "changes", "complaint"),
    [
        ("adults 2, children 1, search", "but 3", "Say which"),
        ("open the settings", "for Bob", "Found nothing"),
    ],
)
def test_a_change_without_one_place_is_not_guessed(builtin, earlier, changes, complaint):
    with pytest.raises(UnclearError, match=complaint):
        rewritten(earlier, {}, changes, builtin.english)


@pytest.mark.parametrize(
    ("when", "days"),
    [
        ("yesterday", (4, 4)),
        ("vorgestern", (3, 3)),
        ("on Monday", (1, 1)),
        ("el lunes pasado", (1, 1)),
        ("周一", (1, 1)),
        ("this morning", (5, 5)),
        ("la dernière fois", None),
        ("vorher", None),
    ],
)
def test_days(when, days):
    assert days_of(when, FRIDAY) == (days and tuple(FRIDAY.replace(day=day) for day in days))


def test_yesterday_means_the_run_of_that_day_that_the_change_fits(builtin):
    def ran(day, hour, goal, status="done", **fills):
        at = datetime(2027, 3, day, hour).timestamp()
        return PastRun(id="", at=at, goal=goal, meant=goal, tab_id=1, url="", status=status, fills=fills)

    runs = [
        ran(5, 9, "log 1 hours on Zeus"),
        ran(4, 18, "log 9 hours on Hermes", "denied"),
        ran(4, 17, "open invoice 1042"),
        ran(4, 16, "log 8 hours on Apollo", Apollo="Project"),
    ]
    repeat = Repeat("yesterday", "but 7.5 hours")
    found = recall(repeat, runs, FRIDAY, builtin.english)
    assert (found.goal, found.is_from_then) == ("log 7.5 hours on Apollo", True)
    assert recall(Repeat("yesterday"), runs, FRIDAY, builtin.english).goal == "log 8 hours on Apollo"
    found = recall(repeat, runs[:1], FRIDAY, builtin.english)
    assert (found.goal, found.is_from_then) == ("log 7.5 hours on Zeus", False)
    assert recall(Repeat("yesterday", topic="theme"), runs, FRIDAY, builtin.english) is None


DOWNLOADS = page_of(
    {"name": "Download", "section": "Windows"},
    "Help",
    {"name": "Download", "section": "Linux"},
    {"name": "Download", "landmark": "aside"},
)
PEOPLE = page_of(*({"name": "Edit", "row": row} for row in (1, 2, 3)), rows=["Sam Ito", "Ann Lee", "Sam Oke"])


@pytest.mark.parametrize(
    ("page", "earlier", "description", "expected"),
    [
        (DOWNLOADS, "click download", "", [3, 4]),
        (DOWNLOADS, "click download", "download button", [3, 4]),
        (DOWNLOADS, "click download", "linux", [3]),
        (DOWNLOADS, "click download", "in the sidebar", [4]),
        (DOWNLOADS, "click download", "second", [3]),
        (DOWNLOADS, "click download", "letzte", [4]),
        (DOWNLOADS, "click download", "macOS", []),
        (PEOPLE, "edit Sam", "Sam", [3]),
        (PEOPLE, "edit Sam", "", [3]),
        (page_of("Export as PDF", "Print", "Export as CSV"), "export it", "", [3]),
        (page_of("Save", "Delete", "Help"), "save", "", []),
    ],
)
def test_the_rivals_of_the_first_element(builtin, page, earlier, description, expected):
    pick = Pick.of(page, Action(operation="click", index=1))
    found = rivals_of(page, pick, [], description, earlier, builtin.english.meaning)
    assert [element.index for element in found] == expected
