"""Cards that cover many items, and drafts: what one Approve allows, and what it does not."""

import pytest
from support.consent import PATIENCE, armed_centre, button, card_frame, index_of, propose, step, until
from support.mailbox import mailbox
from support.screens import assert_accessible
from tabhand.lab.puppet import in_background
from tabhand.page.walker import Walker
from tabhand.protocol.actions import Action, ActResult, Question
from tabhand.protocol.base import TabhandError
from tabhand.protocol.bulk import CoverItems, CoverRecords, ListedItem, NextRecord, PlannedStep

GUESTS = """<h1>Guests</h1><input aria-label=Guest>
<button onclick="fetch('/add', {method: 'POST', body: document.querySelector('input').value})">Add</button>
<button onclick="fetch('/purge', {method: 'POST'})">Purge</button>"""


def test_a_card_for_records_covers_each_step_once_per_record_and_nothing_else(puppet, site):
    page = puppet.open(site.page(GUESTS))
    steps = [PlannedStep(operation="type", name="Guest"), PlannedStep(operation="click", name="Add")]
    with puppet.begin(page) as run:
        cover = CoverRecords(
            method="cover_records", run=run.run, origin=page.url, steps=steps, records=[["Ada"], ["Bo"]]
        )
        assert run.call(cover, ActResult).verdict == "acted"

        def begin(position):
            return run.call(NextRecord(method="next_record", run=run.run, position=position), ActResult)

        def cards_for(name, operation="click", **details):
            before = len(run.cards)
            assert step(run, name, operation, **details).verdict == "acted"
            return len(run.cards) - before

        assert begin(0).verdict == "acted"
        assert [cards_for("Guest", "type", value="Ada"), cards_for("Add"), cards_for("Add")] == [0, 0, 1]
        assert [begin(0).verdict, begin(2).verdict, begin(1).verdict] == ["refused", "refused", "acted"]
        assert [cards_for("Guest", "type", value="Ada"), cards_for("Purge")] == [1, 1]
    assert all(words in run.cards[0].text for words in ("2 rows", "Ada", "Bo", "click “Add”"))


def test_a_draft_is_edited_and_then_approved(puppet, shop):
    with puppet.begin(shop, cards=None) as run:
        pending = in_background(run.ask, Question(kind="value", text="Use this reply?", draft="Hello,\nno."))
        frame = card_frame(shop)
        box = frame.get_by_label("Use this reply?")
        assert box.input_value() == "Hello,\nno."
        box.fill("Hello,\nyes.")
        until(shop, button(frame, "Approve").is_enabled)
        puppet.cards.press("Approve")
        assert pending.result(PATIENCE).text == "Hello,\nyes."


def in_row(table, number, name):
    return next(e for e in table.elements if e.name == name and f" {100 + number} " in table.row_of(e).text)


def listing(run, way, command, control, *numbers):
    table = run.observe()
    rows = [table.row_of(in_row(table, number, control)) for number in numbers]
    items = [ListedItem(text=row.text, control=control) for row in rows]
    return CoverItems(method="cover_items", run=run.run, way=way, command=command, items=items)


def cards_for_click(run, name, number=None, **details):
    table, before = run.observe(), len(run.cards)
    index = in_row(table, number, name).index if number else index_of(table, name)
    assert run.act(table.table, [Action(operation="click", index=index, **details)]).verdict == "acted"
    return len(run.cards) - before


def test_a_card_for_items_covers_that_control_in_those_rows_once_on_that_origin(puppet):
    with mailbox(controls="forms") as box:
        page = puppet.open(box.url)
        with puppet.begin(page) as run:
            assert run.call(listing(run, "control", "Star", "Star", 1, 2, 3), ActResult).verdict == "acted"
            # Each click loads a new document.
            assert cards_for_click(run, "Star", 1) == 0
            box.log.clear()
            page.reload()
            assert cards_for_click(run, "Star", 1) == 1
            assert [cards_for_click(run, "Star", 4), cards_for_click(run, "Delete", 3)] == [1, 1]
            assert cards_for_click(run, "Star", 2) == 0
            box.log.clear()
            page.goto(box.url.replace("127.0.0.1", "localhost"))
            assert cards_for_click(run, "Star", 3) == 1
    assert "Click “Star” for 3 items" in run.cards[0].text


def test_a_lists_command_is_covered_only_while_none_but_listed_rows_are_ticked(puppet):
    with mailbox(controls="toolbar") as box:
        page = puppet.open(box.url)
        with puppet.begin(page) as run:
            name = next(e.name for e in run.observe().elements if e.role == "checkbox")
            boxes = page.get_by_role("checkbox")
            table = run.observe()
            listed = [e for e in table.elements if e.role == "checkbox"][:2]
            items = [ListedItem(text=table.row_of(e).text, control=e.name) for e in listed]
            card = CoverItems(method="cover_items", run=run.run, way="boxes", command="Star", items=items)
            assert run.call(card, ActResult).verdict == "acted"
            assert cards_for_click(run, name, 1, checked=True) == 0
            boxes.nth(4).check()
            assert cards_for_click(run, "Star") == 1
            boxes.nth(1).check()
            assert cards_for_click(run, "Star") == 0
    assert box.log == [("Star", 1), ("Star", 5), ("Star", 2)]


def test_a_card_for_walked_rows_covers_their_own_pages_and_no_others(puppet):
    with mailbox(controls="none", count=5) as box:
        page = puppet.open(box.url)
        with puppet.begin(page) as run:
            walker = Walker.open(run, run)
            sheet = walker.walk().sheet
            items = [ListedItem(text="\t".join(row), control="") for row in sheet.rows[:2]]
            run.observe()
            card = CoverItems(
                method="cover_items", run=run.run, way="page", command="delete", items=items, walked=True
            )
            assert run.call(card, ActResult).verdict == "acted"

            def cards_for_opening(place):
                shown = walker.show(sheet.details[place].key)
                before = len(run.cards)
                run.act(shown.page.table, [Action(operation="click", index=shown.controls[0].index)])
                return len(run.cards) - before

            assert [cards_for_opening(0), cards_for_click(run, "Delete mail")] == [0, 0]
            # The page swaps itself for another record's.
            assert cards_for_opening(1) == 0
            page.goto(f"{box.url}mail/4")
            assert cards_for_click(run, "Delete mail") == 1
            assert [cards_for_opening(2), cards_for_click(run, "Delete mail")] == [1, 1]


def test_a_list_card_is_armed_like_any_other_and_its_denial_ends_the_run(puppet):
    with mailbox() as box:
        page = puppet.open(box.url)
        with puppet.begin(page, cards=None) as run:
            card = listing(run, "control", "Delete", "Delete", 1, 2)
            marked_up = ListedItem(text="<img src=x> \u202eevil", control="Delete")
            pending = in_background(
                run.call, card.model_copy(update={"items": [*card.items, marked_up]}), ActResult
            )
            armed_centre(page)
            frame = card_frame(page)
            assert frame.get_by_role("listitem").last.inner_text().endswith("<img src=x> evil")
            assert_accessible(page, frame)
            button(frame, "Approve").evaluate("(approve) => approve.click()")
            button(frame, "Deny").click()
            assert pending.result(PATIENCE).verdict == "denied"
            with pytest.raises(TabhandError, match="not approved"):
                run.observe()
    assert not box.log


def test_pointing_takes_a_real_click_which_neither_acts_nor_approves(puppet, site):
    page = puppet.open(site.page(GUESTS))
    with puppet.begin(page, cards=None) as run:
        purge = next(e.node for e in run.observe().elements if e.name == "Purge")
        pending = propose(run, "Add")
        puppet.cards.press("Not this one")
        until(page, lambda: "Click the right one" in getattr(puppet.cards.current(), "text", ""))
        assert_accessible(page, card_frame(page))
        page.get_by_label("Guest").evaluate("(field) => field.click()")
        page.get_by_role("heading").click()
        until(page, lambda: "can't use that" in getattr(puppet.cards.current(), "text", ""))
        page.get_by_role("button", name="Purge").dblclick()
        result = pending.result(PATIENCE)
        assert (result.verdict, result.pointed, site.writes) == ("corrected", purge, [])
        pending = propose(run, "Purge")
        puppet.cards.press("Deny")
        assert pending.result(PATIENCE).verdict == "denied"
    assert not site.writes
