"""A card names what its step will touch, and goes stale if that is otherwise at the moment of acting."""

import pytest
from support.consent import PATIENCE, index_of, propose, step, store, until
from tabhand.lab.puppet import in_background
from tabhand.protocol.actions import Action, ActResult
from tabhand.protocol.bulk import CoverItems, ListedItem

DESK = "consent/desk.html"

SWAPS = [
    ("Delete invoice", "show(1043)"),
    ("Delete invoice", "total.textContent = '$9,000.00'"),
    ("Delete invoice", "pane.dataset.invoiceId = 7"),
    ("Delete invoice", "history.replaceState(null, '', '?invoice=7')"),
    ("Delete selected", "tick('Acme', 'Initech')"),
    ("Delete selected", "tick('Globex')"),
    ("Discard", "tail.textContent = 'the second'"),
    ("Close account", "closing.href = '/close?account=2'"),
    ("Save", "profile.nick.value = 'Mallory'"),
    ("Save", "profile.user_id.value = '8'"),
    ("Save", "profile.action = '/elsewhere'"),
    ("Save", "saving.onpointerover = () => { profile.user_id.value = '9' }"),
]


@pytest.fixture
def desk(puppet, site):
    return puppet.open(site.url(DESK))


def answer(puppet, page, pending, meanwhile="", button="Approve"):
    """The card's text, and what came of pressing its button after the page's script has run."""
    text = until(page, puppet.cards.current).text
    page.mouse.move(0, 0)
    page.evaluate(f"() => {{ {meanwhile} }}")
    puppet.cards.press(button)
    return " ".join(text.split()), pending.result(PATIENCE)


def test_a_page_that_swaps_what_the_card_showed_gets_nothing(puppet, site, desk):
    with puppet.begin(desk, cards=None) as run:
        for name, swap in SWAPS:
            _, result = answer(puppet, desk, propose(run, name), swap)
            assert result.verdict == "stale", swap
    assert not site.writes
    assert not any(request.path == "/close" for request in site.requests)


def test_a_card_names_what_is_touched_and_outlasts_what_moves_by_itself(puppet, site, desk):
    desk.evaluate("liven(); tick('Globex', 'Hooli'); profile.nick.value = 'Zed'")
    store(puppet, sites={desk.evaluate("origin"): "ask"})  # so that each Yes has a card
    with puppet.begin(desk, cards=None) as run:
        texts = {}
        for name in ("Delete invoice", "Discard", "Delete selected", "Yes", "Remove Initech", "Yes", "Save"):
            texts[name], result = answer(puppet, desk, propose(run, name), "age()")
            assert result.verdict == "acted", (name, result.detail)
            texts.setdefault(f"first {name}", texts[name])
    assert "Invoice 1042" in texts["Delete invoice"]
    assert "the first" in texts["Discard"]
    for text in (texts["Delete selected"], texts["first Yes"]):
        assert all(word in text for word in ("3 rows ticked", "Acme", "Globex", "Hooli"))
        assert "Initech" not in text
    assert "Initech" in texts["Yes"]
    assert "Acme" not in texts["Yes"]
    assert "Nickname: Zed Was: Sam" in texts["Save"]
    assert "Password: (secret, not shown)" in texts["Save"]
    assert "tulip" not in texts["Save"]
    assert [request.path for request in site.writes] == ["/invoice", "/note", "/rows", "/rows", "/profile"]


def test_after_a_stale_card_the_other_record_gets_a_card_even_under_approve_run(puppet, desk):
    with puppet.begin(desk, cards=None) as run:
        pending = propose(run, "Memo", "type", value="Chase")
        text, result = answer(puppet, desk, pending, "show(1043)", "Approve run")
        assert result.verdict == "stale"
        assert "Invoice 1042" in text
        assert "Replaces Paid by wire" in text
        text, result = answer(puppet, desk, propose(run, "Memo", "type", value="Chase"))
        assert "Invoice 1043" in text
        assert "approval lapsed" in text
        assert result.verdict == "acted"
        assert step(run, "Nickname", "type", value="Zed").verdict == "acted"


def test_a_list_card_binds_the_whole_of_its_rows(puppet, site, desk):
    def offer(run):
        table = run.observe()
        row = table.row_of(table.element(index_of(table, "Discard")))
        items = [ListedItem(text=row.text, control="Discard")]
        call = CoverItems(method="cover_items", run=run.run, way="control", command="Discard", items=items)
        return in_background(run.call, call, ActResult)

    with puppet.begin(desk, cards=None) as run:
        assert answer(puppet, desk, offer(run), "tail.textContent = 'the second'")[1].verdict == "stale"
        assert answer(puppet, desk, offer(run))[1].verdict == "acted"
        desk.evaluate("tail.textContent = 'the third'")
        text, result = answer(puppet, desk, propose(run, "Discard"), button="Deny")
        assert "the third" in text
    assert result.verdict == "denied"
    assert not site.writes


@pytest.mark.parametrize("cover", ["inset: 0", "top: 0; left: 0; width: 60vw; height: 70vh"])
def test_fills_stop_at_what_has_come_over_the_next_field(puppet, site, cover):
    page = puppet.open(
        site.page(f"""<form><input aria-label=Name onchange="offer.hidden = false"><input aria-label=Email>
          <button>Send</button></form>
          <div id=offer hidden style="position: fixed; background: white; {cover}">
          Join our newsletter <button>No thanks</button></div>""")
    )
    with puppet.begin(page) as run:
        table = run.observe()
        fills = [
            Action(operation="type", index=index_of(table, name), value="Sam") for name in ("Name", "Email")
        ]
        result = run.act(table.table, fills)
    assert len(result.effects) == 1
    assert "covers" in result.detail
    assert page.get_by_label("Email").input_value() == ""


@pytest.mark.parametrize(
    ("language", "shown", "typed", "asks"),
    [
        ("en", "Due 25/12/2026", "03/04/2027", False),
        ("en", "Due 12/25/2026, version 1.2.30", "04/03/2027", False),
        ("de", "", "03.04.2027", False),
        ("en", "Due 05/06/2026", "03/04/2027", True),
        ("en", "From 25/12/2026 to 12/31/2026", "03/04/2027", True),
    ],
)
def test_a_date_is_typed_as_its_card_says_and_asked_about_if_in_doubt(
    puppet, site, language, shown, typed, asks
):
    page = puppet.open(site.page(f"<html lang={language}><p>{shown}</p><input aria-label=Date>"))

    def choose(card):
        return next(name for name in card.buttons if name == "Approve" or "Day first" in name)

    with puppet.begin(page, cards=choose) as run:
        assert step(run, "Date", "type", value="2027-04-03", value_kind="date").verdict == "acted"
    assert page.get_by_label("Date").input_value() == typed
    assert f"{typed} (Saturday" in run.cards[-1].text
    assert len(run.cards) == 1 + asks


PAGED = """<h1>Invoices</h1><p>1-2 of 40 <span><b id=count>5</b> selected</span></p>
<button onclick="fetch('/rows', {method: 'POST'})">Delete</button><table><thead><tr><th><th>Name<th>Sum<tbody>
<tr><td><input type=checkbox checked aria-label=Acme><td>Acme<td>$5
<tr><td><input type=checkbox aria-label=Globex><td>Globex<td>$7</table>"""


def test_a_selection_that_only_the_page_counts_is_shown_and_bound(puppet, site):
    page = puppet.open(site.page(PAGED))
    with puppet.begin(page, cards=None) as run:
        text, result = answer(puppet, page, propose(run, "Delete"), "count.textContent = 40")
        assert ("4 more rows as selected" in text, result.verdict, site.writes) == (True, "stale", [])
        page.evaluate("count.textContent = 1")
        text, result = answer(puppet, page, propose(run, "Delete"))
    assert ("as selected" in text, result.verdict) == (False, "acted")


def test_a_job_does_not_cover_rows_that_are_selected_out_of_sight(puppet, site):
    page = puppet.open(site.page(PAGED))
    with puppet.begin(page, cards=None) as run:
        table = run.observe()
        items = [ListedItem(text=table.row_of(table.element(index_of(table, "Acme"))).text, control="Acme")]
        call = CoverItems(method="cover_items", run=run.run, way="boxes", command="Delete", items=items)
        answer(puppet, page, in_background(run.call, call, ActResult))
        text, _ = answer(puppet, page, propose(run, "Delete"), button="Deny")
    assert ("4 more rows" in text, site.writes) == (True, [])


@pytest.mark.parametrize(
    ("on_change", "is_filled"),
    [
        ("heading.textContent = 'Contact Bob'", False),
        ("this.form.elements.id.value = 8", False),
        ("this.form.action = '/contacts/8'", False),
        ("heading.textContent = `Contact ${this.value}`; hint.textContent = 'Looks good'", True),
    ],
)
def test_a_cards_later_fills_go_only_into_the_record_that_it_showed(puppet, site, on_change, is_filled):
    page = puppet.open(
        site.page(f"""<h1 id=heading>Contact Ann</h1><form method=post action=/contacts/7>
          <input type=hidden name=id value=7><input aria-label=Name onchange="{on_change}"><p id=hint></p>
          <input aria-label=Town><button>Save</button></form>""")
    )
    with puppet.begin(page) as run:
        table = run.observe()
        fills = [
            Action(operation="type", index=index_of(table, name), value="Sam") for name in ("Name", "Town")
        ]
        run.act(table.table, fills)
    assert page.get_by_label("Town").input_value() == "Sam" * is_filled
