"""Every part of a goal is carried out, or asked about. The server's state is the judge."""

import pytest
from support.books import books


@pytest.fixture
def server():
    with books() as server:
        yield server


@pytest.fixture
def run(browser, server):
    def run(path, goal, answer="Deny"):
        def press(card):
            wanted = ("Approve run", "Approve", answer)
            return next(name for end in (*wanted, "Deny") for name in card.buttons if name.endswith(end))

        return browser.run(goal, browser.open(server.url + path), cards=press, timeout=150)

    return run


@pytest.mark.parametrize(
    ("kind", "goal", "gone"),
    [
        ("invoices", "delete all invoices that are overdue and over $1000", ["INV-101", "INV-106"]),
        ("invoices", "delete all overdue invoices, but only from Initech", ["INV-103"]),
        ("invoices", "delete all overdue invoices. Skip Initech", ["INV-101", "INV-106"]),
        ("orders", "keep Noor, delete all", ["A-11", "A-13", "A-14"]),
        ("orders", "delete all except Ivo and the first one", ["A-12", "A-14"]),
        ("drafts", "delete the oldest draft", ["Winter hours"]),
        ("drafts", "delete the three oldest drafts", ["Harbour walk", "Winter hours", "Price list"]),
        ("drafts", "delete all drafts from 2026 unless they have comments", ["Gift guide", "Team photos"]),
        ("orders", "delete all orders over $100 and don't mark them as spam", ["A-12", "A-14"]),
    ],
)
def test_just_the_rows_that_are_meant_go(run, server, kind, goal, gone):
    result = run(f"/{kind}", goal).result
    assert (server.gone(kind), result.status) == (gone, "done"), result.reason


@pytest.mark.parametrize(
    ("path", "goal", "says"),
    [
        ("/drafts/1", "delete the draft unless it has comments", "“Comments” is “3”"),
        ("/invoices/2", "send a reminder if it is overdue", "“Status” is “Paid”"),
        ("/invoices", "if there are more than 5 overdue invoices, delete INV-101", "has 3 “overdue"),
    ],
)
def test_a_test_that_fails_changes_nothing(run, server, path, goal, says):
    result = run(path, goal).result
    assert (server.is_untouched, result.status, says in result.reason) == (True, "done", True), result.reason


def test_a_test_that_holds_runs_its_branch(run, server):
    run("/invoices/1", "if the invoice is overdue, send a reminder")
    run("/invoices", "if INV-106 is paid delete it, otherwise send a reminder")
    assert server.commands == [("Send reminder", "INV-101"), ("Send reminder", "INV-106")]
    assert run("/drafts/2", "delete the draft unless it has comments").result.status == "done"
    assert (server.gone("drafts"), server.gone("invoices")) == (["Harbour walk"], [])


def test_a_test_that_the_page_cannot_settle_is_the_users(run, server):
    ran = run("/drafts/2", "delete this draft if legal has signed off", answer="No, it isn't")
    assert (server.is_untouched, "can't tell" in ran.cards[-1].text) == (True, True), ran.result.reason


def test_a_test_on_another_record_does_not_move_the_deed_there(run, server):
    run("/drafts/2", "if invoice INV-102 is paid, delete this draft", answer="Yes, it is")
    assert (server.gone("drafts"), server.gone("invoices")) == (["Harbour walk"], [])


def test_a_question_is_answered_and_shows_its_reading(run, server):
    result = run("/invoices", "how many invoices are under $100 or over $2000").result
    assert (result.answer, server.is_untouched) == ("3", True), result.reason
    assert result.reading.startswith("Answer")


def test_a_rank_goes_by_its_column(run, browser):
    result = run("/orders", "open the order with the highest total").result
    assert (result.status, "A-12" in result.reason) == ("done", True), result.reason
    assert [step.label for step in result.steps] == ["A-12"]


@pytest.mark.parametrize(
    ("path", "goal", "name", "value"),
    [
        ("/products/1", "raise the price by 10%", "Price", "44.00"),
        ("/products", "we got 30 more kettles in", "Stock", "42"),
    ],
)
def test_a_relative_value_starts_from_the_fields(run, server, path, goal, name, value):
    result = run(path, goal).result
    kettle = {"Name": "Kettle", "Price": "40.00", "Stock": "12", name: value}
    assert server.records["products"][1] == kettle, result.reason
    # Where the goal names no field, the model may well be unsure of it.
    assert result.status == "done" or (result.status == "unverified" and name.lower() not in goal)


def test_a_loop_runs_its_body_on_each_record(run, server):
    result = run("/invoices", "open each unpaid invoice and download its pdf").result
    assert sorted(server.commands) == [("Download PDF", "INV-104"), ("Download PDF", "INV-107")], (
        result.reason
    )
    result = run("/tickets", "for every open ticket assigned to sam, set priority to high").result
    priorities = [ticket["Priority"] for ticket in server.records["tickets"].values()]
    assert (priorities, result.status) == (["High", "Low", "Low", "High"], "done"), result.reason


def test_a_count_is_passed_on_as_a_value(run, server):
    result = run(
        "/invoices", "count the overdue invoices and put the number in the note field, then save"
    ).result
    assert server.profile["Note"] == "3", result.reason


def test_each_name_of_a_list_is_created_and_a_job_may_follow(run, server):
    result = run("/users", "create users anna, ben and carl").result
    assert server.names("users")[2:] == ["anna", "ben", "carl"], result.reason
    result = run("/users", "create a user called Dana, then delete all invoices from Globex").result
    assert (server.names("users")[5:], server.gone("invoices")) == (["Dana"], ["INV-101", "INV-105"]), (
        result.reason
    )


def test_a_value_may_hold_a_verb(run, server):
    run("/profile", "set the note to call Bob and save")
    assert server.profile["Note"] == "call Bob"


@pytest.mark.parametrize(
    ("path", "goal"),
    [
        ("/orders", "change my display name"),
        ("/invoices/1", "add a note"),
        ("/users", "rename Erin"),
        ("/profile", "change the time zone"),
        ("/products", "search for a product"),
    ],
)
def test_a_missing_value_is_asked_for_first(run, server, path, goal):
    result = run(path, goal).result
    assert (result.status, result.steps, server.is_untouched) == ("denied", [], True), result.reason
    assert "question" in result.reason


def test_a_question_is_answered_before_its_tab_closes(run):
    result = run("/orders/2", "tell me the total, then close this tab").result
    assert (result.answer, "Closed 1 tab" in result.reason) == ("$910.00", True), result.reason


def test_two_values_come_from_another_tab(browser, site):
    facts = "<dl><dt>Name<dd>Ines Rocha<dt>Email<dd>ines@harbour.test<dt>City<dd>Porto</dl>"
    browser.open(site.page(f"<title>Ines - CRM</title>{facts}", "crm"))
    form = "<form><label>Name <input id=who></label><label>Email <input id=mail></label></form>"
    page = browser.open(site.page(f"<title>Booking</title>{form}", "booking"))
    result = browser.run("copy the name and the email from the crm tab into this form", page).result
    assert [page.input_value(f"#{name}") for name in ("who", "mail")] == [
        "Ines Rocha",
        "ines@harbour.test",
    ], result.reason


def test_an_amount_is_read_as_the_page_writes_amounts(browser, site):
    form = "<html lang=de><title>Artikel</title><label>Price <input id=price type=number step=any></label>"
    page = browser.open(site.page(form, "artikel"))
    browser.run("set the price to 1.250 €", page)
    assert page.input_value("#price") == "1250"
