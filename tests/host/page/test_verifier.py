"""What the verifier makes of pages that were loaded afresh."""

import pytest
from tabhand.agent.interfaces import Taken
from tabhand.execute.changes import Change
from tabhand.execute.verifier import Verifier
from tabhand.protocol.actions import Action, Effect
from tabhand.protocol.proof import FreshPage, Write
from tabhand.protocol.table import Element, Page, Row


def page_of(numbers):
    rows = [
        Row(id=at, group=1, position=at, count=len(numbers), text=f"Parcel {100 + n}")
        for at, n in enumerate(numbers, 1)
    ]
    buttons = [Element(index=row.id, node=row.text, role="button", name="Delete", row=row.id) for row in rows]
    text = "\n".join(row.text for row in rows)
    return Page(table="t", url="https://a.test/", rows=rows, elements=buttons, text=text)


class Site:
    def __init__(self, pages, is_paged, may_turn):
        self.pages, self.is_paged, self.may_turn = [page_of(page) for page in pages], is_paged, may_turn

    def read_back(self, table, words, link, rows):
        if rows == "all" and self.may_turn:
            return FreshPage(page=self.pages[0], later=self.pages[1:], status=200)
        return FreshPage(page=self.pages[0], status=200, has_more=self.is_paged)

    def pause(self, seconds):
        pass


def without(number, count=30, size=10):
    kept = [n for n in range(count) if n != number]
    return [kept[start : start + size] for start in range(0, len(kept), size)]


@pytest.mark.parametrize(
    ("shown", "deleted", "stored", "is_paged", "may_turn", "holds"),
    [
        (range(10), 4, without(4), True, False, True),
        (range(10), 9, without(9), True, False, True),
        (range(20, 30), 25, without(25), True, True, True),
        (range(20, 30), 25, without(None), True, True, False),
        (range(20, 30), 25, without(None), True, False, False),
        ([30], 30, without(None, 31), True, False, False),
        ([30], 30, without(None, 31), True, True, False),
        ([30], 30, without(30, 31), True, True, True),
        # Rows that were loaded by a button or a scroll, and rows that a script has filtered.
        (range(30), 25, without(None), True, False, False),
        (range(30), 25, without(None), False, False, False),
        (range(30), 4, without(4), False, False, True),
        ([1, 3, 25, 27], 25, without(None), True, False, False),
        ([1, 3, 25, 27], 25, without(25), True, True, True),
    ],
)
def test_a_row_is_gone_only_if_its_place_was_seen(shown, deleted, stored, is_paged, may_turn, holds):
    source = page_of(shown)
    button = source.elements[list(shown).index(deleted)]
    click = Action(operation="click", index=button.index)
    step = Taken(click, button, source, Effect(outcome="done"), True, "builtin")
    change = Change([step], page_of([n for n in shown if n != deleted]).model_copy(update={"posted": True}))
    assert Verifier(Site(stored, is_paged, may_turn)).holds(change) == holds


@pytest.mark.parametrize(("second", "state"), [("Edit summary", "proved"), ("Phone", "unknown")])
def test_a_draft_that_the_save_cut_off_and_a_note_on_the_edit_speak_against_nothing(second, state):
    def form(load, *values):
        fields = [
            Element(
                index=at, node=f"{load}-{at}", role="textbox", name=name, value=value, operations=["type"]
            )
            for at, (name, value) in enumerate(zip(("Text", second), values, strict=True), 1)
        ]
        save = Element(index=3, node=f"{load}-3", role="button", name="Save")
        return Page(table="t", url="https://a.test/edit", elements=[*fields, save])

    def taken(page, writes=(), **action):
        step = Action(**action)
        return Taken(step, page.element(step.index), page, Effect(outcome="done"), True, "", writes=writes)

    blank, writes = (
        form("a", "Old", ""),
        [Write(address="/draft"), Write(address="/", status=302, navigates=True)],
    )
    steps = [taken(blank, operation="type", index=at, value=text) for at, text in ((1, "New"), (2, "Why"))]
    steps.append(taken(form("a", "New", "Why"), writes, operation="click", index=3))
    site = Site([], False, False)
    site.pages = [form("c", "New", "")]
    after = Page(table="t", url="https://a.test/")
    finding = Verifier(site).check(Change(steps, after))
    assert (finding.state, "connection" in finding.evidence) == (state, False), finding.evidence
