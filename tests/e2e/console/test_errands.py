"""The shapes of single-page apps, judged by the server's state and by how many cards they took."""

import pytest
from support.consent import edit_line, until
from tabhand.bridge.client import request_run
from tabhand.lab.puppet import in_background
from tabhand.protocol.messages import Start
from tabhand.scratch.cards import approve_run


def headlines(ran):
    return [card.text.split("\n")[2] for card in ran.cards]


def test_an_edit_takes_a_plan_and_a_commit(console):
    ran = console.run("set the owner of price_check to Dalia and its retries to 5")
    assert console.job("price_check") | {"owner": "Dalia", "retries": "5"} == console.job("price_check")
    plan, commit = ran.cards
    assert "Your goal was read as" in plan.text
    assert "Chen → Dalia" in " ".join(commit.text.split())
    assert "can't undo" not in commit.text


def test_a_new_record_from_another_page_takes_two_cards(console):
    console.page.goto(f"{console.url}/#/reports")
    ran = console.run("create a job called log_sweep with owner Emil")
    assert (console.job("log_sweep")["owner"], len(ran.cards)) == ("Emil", 2), headlines(ran)


def test_a_bars_save_stores_a_field_far_from_it(console):
    console.page.goto(f"{console.url}/#/odds")
    ran = console.run("set the storage quota to 25")
    assert (console.settings["quota"], ran.result.status) == ("25", "done"), ran.result


@pytest.mark.parametrize("goal", ["pause nightly_backup", "turn off the nightly_backup job"])
def test_a_rows_switch_pauses_it(console, goal):
    ran = console.run(goal)
    assert [job["name"] for job in console.jobs.values() if not job["on"]] == ["nightly_backup"], ran.result


def test_a_toolbar_that_a_tick_brings_up_and_its_question_take_one_more_card(console):
    ran = console.run("get rid of send_invoices")
    assert (console.job("send_invoices"), len(console.jobs)) == (None, 3), ran.result
    assert len(ran.cards) == 2, headlines(ran)
    assert "can't undo" in ran.cards[1].text
    assert "whether you are sure" in ran.cards[1].text


@pytest.mark.parametrize(
    "question",
    [
        "Delete {name}? Its 40 runs go with it.",
        "This will also close your account. Are you sure?",
        "Deleting {name} costs €9. Are you sure?",
        "Delete {name} and publish a notice to the team?",
    ],
)
def test_a_question_about_more_than_the_card_named_gets_its_own(console, question):
    console.question = question
    console.page.reload()
    ran = console.run(
        "delete send_invoices", lambda card: "Deny" if "The page asks" in card.text else approve_run(card)
    )
    assert (ran.result.status, console.writes) == ("denied", []), ran.result


def test_an_identifier_with_another_ending_is_another_record(console):
    ran = console.run("delete nightly_backup_us")
    assert (ran.result.status, console.writes) == ("blocked", []), ran.result


def test_a_command_is_found_in_the_pages_own_menu(console):
    ran = console.run("duplicate price_check")
    assert console.job("price_check copy"), ran.result


def test_close_is_not_taken_for_delete(console):
    console.page.goto(f"{console.url}/#/jobs/4")
    ran = console.run("get rid of price_check")
    assert "Close" not in [step.label for step in ran.result.steps]


def test_a_line_of_the_commit_is_edited_and_another_struck_out(browser, console):
    goal = "set the owner of price_check to Dalia and its retries to 5"
    start = Start(method="start", goal=goal, tab_id=browser.tab_id(console.page))
    running = in_background(lambda: request_run(start, root=browser.home))
    browser.cards.press("Approve run", 60)
    until(
        console.page,
        lambda: "Dalia" in getattr(card := browser.cards.current(), "text", "") and "→" in card.text,
    )
    card, cdp = browser.cards.wait(), browser.scratch.cdp
    cdp.evaluate(card.target, "document.querySelector('[aria-label^=\"Strike out 2\"]').click()")
    edit_line(browser, "Owner", "Farid")
    browser.cards.press("Approve")
    result = running.result(60)
    assert [sent for *_, sent in console.writes] == [
        {"name": "price_check", "owner": "Farid", "retries": "3"}
    ]
    assert "You changed" in result.reason
