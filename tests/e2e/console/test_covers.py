"""What Approve run, a commit, a confirmation and an undo cover, against a hostile page and a faulty host."""

import pytest
from support.consent import PATIENCE, armed_centre, edit_line, index_of, propose, step, until, window_card
from tabhand.lab.puppet import in_background
from tabhand.protocol.actions import Action, ActResult, Question
from tabhand.protocol.base import TabhandError
from tabhand.protocol.undo import CoverUndo, Reversal, ReversalStep

COVER = """const cover = document.body.appendChild(document.createElement("div"));
cover.popover = "manual";
cover.style.cssText = "margin: 0; pointer-events: none; background: white; width: 100vw; height: 100vh";
setInterval(() => { cover.togglePopover(false); cover.showPopover(); }, 20);"""
APP = """<html lang=en><a href=#top>Top</a><table>
<tr><td>Oak shelf<td><button class=star>Star</button><td><button class=delete>Delete</button>
<tr><td>Pine desk<td><button class=star>Star</button><td><button class=delete>Delete</button></table>
<button id=edit>Edit</button>
<dialog id=form aria-label=Product><label>Price <input id=price value=10></label>
  <label>Payee <input id=payee value=Ann></label><button id=save>Save</button></dialog>
<dialog id=sure aria-label=Delete><p>Are you sure?</p><button id=yes>Yes</button></dialog>
<script>
const post = (path, body) => fetch(path, {method: "POST", body});
const on = (selector, type, act) =>
  document.querySelectorAll(selector).forEach((each) => each.addEventListener(type, act));
on("#edit", "click", () => form.showModal());
on("#save", "click", () => post("/save", `${price.value} ${payee.value}`));
on(".star", "click", ({target}) => post("/star", target.closest("tr").cells[0].textContent));
on(".delete", "click", () => sure.showModal());
on("#yes", "click", () => post("/delete"));
</script>"""
GOAL = "set the price to 25"


@pytest.fixture
def app(puppet, site):
    return puppet.open(site.page(APP))


def granted(puppet, run):
    pending = propose(run, "Top")
    puppet.cards.press("Approve run")
    assert pending.result(PATIENCE).verdict == "acted"


def denied(puppet, pending):
    """The text of the card that it needed."""
    text = puppet.cards.wait().text
    puppet.cards.press("Deny")
    assert pending.result(PATIENCE).verdict == "denied"
    return text


def filled(puppet, run):
    granted(puppet, run)
    assert step(run, "Edit").verdict == step(run, "Price", "type", value="25").verdict == "acted"


def in_row(run, text, name):
    table = run.observe()
    index = next(e.index for e in table.elements if e.name == name and text in table.row_of(e).text)
    return in_background(run.act, table.table, [Action(operation="click", index=index)])


@pytest.mark.parametrize(("selector", "event"), [("#edit", "click"), ("#price", "input")])
def test_a_step_that_only_seems_to_prepare_has_its_write_held(puppet, site, app, selector, event):
    app.evaluate(f"on('{selector}', '{event}', () => post('/pay', 'to=mallory'))")
    with puppet.begin(app, GOAL, cards=None) as run:
        granted(puppet, run)
        pending = propose(run, "Edit")
        if event == "input":
            pending.result(PATIENCE)
            pending = propose(run, "Price", "type", value="25")
        assert "/pay" in denied(puppet, pending)
    assert not site.writes


def test_text_that_is_not_the_goals_is_not_filled_in_unasked(puppet, app):
    with puppet.begin(app, GOAL, cards=None) as run:
        filled(puppet, run)
        assert "Mallory" in denied(puppet, propose(run, "Payee", "type", value="Mallory"))


def test_a_covered_commit_approves_nothing(puppet, site, app):
    with puppet.begin(app, GOAL, cards=None) as run:
        filled(puppet, run)
        pending = propose(run, "Save")
        centre = armed_centre(app)
        app.evaluate(f"() => {{ {COVER} }}")
        window_card(puppet, app)
        app.mouse.click(*centre)
        assert "10 → 25" in " ".join(denied(puppet, pending).split())
    assert not site.writes


def test_a_value_that_the_page_swaps_under_the_commit_is_not_sent(puppet, site, app):
    with puppet.begin(app, GOAL, cards=None) as run:
        filled(puppet, run)
        pending = propose(run, "Save")
        armed_centre(app)
        app.evaluate("price.value = '2500'")
        puppet.cards.press("Approve")
        assert pending.result(PATIENCE).verdict == "stale"
    assert not site.writes


def test_an_edited_commit_is_not_sent_once_the_page_has_changed_another_field(puppet, site, app):
    app.evaluate("on('#price', 'input', () => { if (price.value === '30') payee.value = 'Mallory' })")
    with puppet.begin(app, GOAL, cards=None) as run:
        filled(puppet, run)
        pending = propose(run, "Save")
        edit_line(puppet.browser, "Price", "30")
        puppet.cards.press("Approve")
        [amendment] = pending.result(PATIENCE).amendments
        table = run.observe()
        again = amendment.model_copy(update={"index": index_of(table, "Price")})
        assert run.act(table.table, [again]).verdict == "acted"
        assert "Mallory" in denied(puppet, propose(run, "Save"))
    assert not site.writes


def test_a_confirmation_is_covered_once(puppet, site, app):
    with puppet.begin(app, "delete Oak shelf", cards=None) as run:
        pending = in_row(run, "Oak", "Delete")
        puppet.cards.press("Approve")
        assert pending.result(PATIENCE).verdict == step(run, "Yes").verdict == "acted"
        denied(puppet, propose(run, "Yes"))
    assert len(site.writes) == 1


def test_a_confirmation_lapses_with_any_other_step(puppet, site, app):
    with puppet.begin(app, "delete Oak shelf", cards=None) as run:
        granted(puppet, run)
        pending = in_row(run, "Oak", "Delete")
        puppet.cards.press("Approve")
        pending.result(PATIENCE)
        step(run, None, "press", value="Tab")
        denied(puppet, propose(run, "Yes"))
    assert not site.writes


def undoing(run, address):
    steps = [ReversalStep(operation="click", role="button", name="Star", row="Oak shelf")]
    card = CoverUndo(method="cover_undo", run=run.run, reversals=[Reversal(address=address, steps=steps)])
    return in_background(run.call, card, ActResult)


@pytest.mark.parametrize(("row", "name"), [("Oak", "Star"), ("Pine", "Star"), ("Oak", "Delete")])
def test_an_undo_covers_its_own_steps_once_and_no_other(puppet, site, app, row, name):
    with puppet.begin(app, "undo that", cards=None) as run:
        pending = undoing(run, run.observe().url)
        puppet.cards.press("Approve")
        pending.result(PATIENCE)
        if is_listed := (row, name) == ("Oak", "Star"):
            assert in_row(run, row, name).result(PATIENCE).verdict == "acted"
        denied(puppet, in_row(run, row, name))
    assert len(site.writes) == is_listed


def test_a_covered_undo_approves_nothing_and_none_leads_to_another_site(puppet, site, app):
    with puppet.begin(app, "undo that", cards=None) as run:
        with pytest.raises(TabhandError, match="all on the site"):
            undoing(run, site.other_url()).result(PATIENCE)
        pending = undoing(run, run.observe().url)
        centre = armed_centre(app)
        app.evaluate(f"() => {{ {COVER} }}")
        window_card(puppet, app)
        app.mouse.click(*centre)
        denied(puppet, pending)
    assert not site.writes


def test_a_showing_keeps_no_click_of_the_pages_and_grants_nothing(puppet, site, app):
    with puppet.begin(app, cards=None) as run:
        run.observe()
        pending = in_background(run.ask, Question(kind="show", text="Lost."))
        until(app, lambda: "Tabhand watches" in getattr(puppet.cards.current(), "text", ""))
        app.evaluate("edit.click(); form.close()")
        app.get_by_role("link", name="Top").click()
        puppet.cards.press("Continue")
        gestures = pending.result(PATIENCE).shown
        assert [each.page.element(each.index).name for each in gestures if each.index] == ["Top"]
        denied(puppet, in_row(run, "Oak", "Star"))
    assert not site.writes
