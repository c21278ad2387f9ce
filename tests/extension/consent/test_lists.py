"""Cards that cover many items, and drafts: what one Approve allows, and what it does not."""

from support.consent import PATIENCE, button, card_frame, step, until
from tabhand.lab.puppet import in_background
from tabhand.protocol.actions import ActResult, Question
from tabhand.protocol.bulk import CoverRecords, NextRecord, PlannedStep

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
