"""Widgets of the real libraries, judged by each library's own state."""

import json

import pytest


@pytest.fixture
def show(visit, widgets, both_inputs):
    widgets.requests.clear()
    return lambda name: visit(f"{name}.html", widgets)


def test_a_react_form_posts_from_its_state(show, widgets):
    user = show("react")
    user.look()
    fills = [
        user.action("type", "Name", "Sam"),
        user.action("type", "Amount", "3"),
        user.action("type", "Start", "2027-03-04", value_kind="date"),
        user.action("select", "Size", "Large"),
    ]
    assert [effect.outcome for effect in user.act(*fills).effects] == ["done"] * 4
    assert user.do("click", "Pay").wrote
    assert json.loads(widgets.writes[0].body) == {"name": "Sam", "amount": "3"}
    assert user.sees("[state.start, state.size]") == ["2027-03-04", "Large"]


def test_react_select(show):
    user = show("react")
    user.do("select", "Country", "Niger")
    user.do("select", "Toppings", "Olives")
    user.do("select", "Toppings", "Ham", checked=False)
    user.do("select", "Customer", "5521")
    assert user.sees("[state.country, ...state.toppings, state.customer].map((option) => option.label)") == [
        "Niger",
        "Olives",
        "5521 Cedar Ltd",
    ]


def test_react_datepicker_in_a_format_that_nothing_announces(show):
    user = show("react")
    assert user.do("type", "Due", "2025-03-04", value_kind="date").value == "04/03/2025"
    assert user.sees("state.due.toDateString()") == "Tue Mar 04 2025"


def test_vue(show):
    user = show("vue")
    user.do("type", "City", "Porto")
    user.do("type", "Note", "Ring twice")
    assert user.sees("({...state})") == {"city": "Porto", "note": "Ring twice", "gift": False}


def test_rich_and_code_editors(show):
    user = show("editors")
    texts = {"Lexical": "hello team", "Quill": "hello team", "CodeMirror": "if (a) {\n  b(["}
    user.do("type", "Lexical", "a first draft")
    for name, text in texts.items():
        user.do("type", name, text)
    user.do("type", "Quill", ", again", append=True)
    assert user.sees("models()") == {**texts, "Quill": "hello team, again"}


def test_masks(show):
    user = show("inputs")
    user.do("type", "Phone", "5550123456")
    user.do("type", "Plate", "ab123")
    assert user.sees("[phone.unmaskedValue, plate.value]") == ["15550123456", "AB-123"]


def test_flatpickr_in_german_and_tom_select(show):
    user = show("inputs")
    user.do("type", "Geburtstag", "1984-03-31", value_kind="date")
    user.do("select", "Fruit", "Quince")
    assert user.sees("[born.value, fruit.value]") == ["31.03.1984", "Quince"]


def test_sortable(show):
    user = show("inputs")
    user.do("drag", "Mix", to="Cool")
    assert user.page.locator("#steps li").all_inner_texts() == ["Bake", "Cool", "Mix"]


def test_jquery_ui_date_picker(show):
    user = show("jquery")
    user.do("type", "Arrival", "2027-02-01", value_kind="date")
    beyond = user.attempt("type", "Arrival", "2027-12-24", value_kind="date")
    assert beyond.detail == "The calendar does not offer that day."
    assert user.sees("arrival.value") == "02/01/2027"


def test_jquery_ui_fields(show):
    user = show("jquery")
    user.do("type", "Language", "lisp")
    user.do("type", "Guests", "4")
    user.do("select", "Speed", "Fast")
    user.do("type", "Volume", "63")
    held = "[language.value, jQuery(guests).spinner('value'), speed.value, jQuery(volume).slider('value')]"
    assert user.sees(held) == ["Common Lisp", 4, "Fast", 63]
    user.look()
    assert user.find("Volume").value == "63"


def test_jquery_ui_menu_and_drag(show):
    user = show("jquery")
    user.do("click", "PNG")
    user.do("drag", "Parcel", to="Van")
    assert user.sees("[window.chosen, window.loaded]") == ["PNG", True]


def test_whole_goals_in_a_react_form_and_a_rich_editor(browser, widgets):
    widgets.requests.clear()
    result = browser.run("name Sam, amount 3, submit", browser.open(widgets.url("react.html"))).result
    assert [json.loads(sent.body) for sent in widgets.writes] == [{"name": "Sam", "amount": "3"}], result

    page = browser.open(widgets.url("editors.html"))
    page.evaluate("quill.remove(); code.remove()")
    result = browser.run("write hello team", page).result
    assert page.evaluate("models().Lexical") == "hello team", result
