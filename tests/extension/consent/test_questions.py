"""Cards that ask, and cards that hand the page over to the user."""

import pytest
from support.consent import PATIENCE, button, card_frame, index_of, step, until, window_card
from tabhand.lab.puppet import in_background
from tabhand.protocol.actions import Question
from tabhand.protocol.base import TabhandError

LOGIN = """<h1>Sign in</h1><form method=post action=/login>
<input aria-label=User><input type=password aria-label=Password><button>Log in</button></form>"""


def hand_over(run):
    run.observe()
    return in_background(run.ask, Question(kind="hand_over", text="Please take over."))


def test_choose_lists_the_candidates_with_their_rows(puppet, shop):
    with puppet.begin(shop, cards=None) as run:
        table = run.observe()
        twins = [element.index for element in table.elements if element.name == "Add to cart"]
        question = Question(kind="choose", text="Which kettle?", table=table.table, candidates=twins)
        pending = in_background(run.ask, question)
        frame = card_frame(shop)
        assert frame.get_by_role("button", name="Approve").count() == 0
        frame.get_by_role("button", name="Glass kettle").click()
        assert pending.result(PATIENCE).index == twins[1]


def test_value_takes_text(puppet, shop):
    with puppet.begin(shop, cards=None) as run:
        pending = in_background(run.ask, Question(kind="value", text="Which city?"))
        box = card_frame(shop).get_by_label("Which city?")
        box.fill("São Paulo")
        box.press("Enter")
        answer = pending.result(PATIENCE)
    assert (answer.verdict, answer.text) == ("answered", "São Paulo")


def test_questions_about_what_was_not_offered_or_is_secret_are_refused(puppet, site):
    with puppet.begin(puppet.open(site.page(LOGIN))) as run:
        table = run.observe()
        for kind, name, index in [
            ("choose", table.table, 999),
            ("choose", "older", 1),
            ("value", table.table, index_of(table, "Password")),
        ]:
            with pytest.raises(TabhandError, match="refused the question"):
                run.ask(Question(kind=kind, text="?", table=name, candidates=[index]))


@pytest.mark.parametrize(
    "script", ["", "<script>onsubmit = (e) => { e.preventDefault(); e.target.remove() }</script>"]
)
def test_a_login_is_left_to_the_user_and_the_run_goes_on_after_it(puppet, site, script):
    page = puppet.open(site.page(LOGIN + script))
    with puppet.begin(page, cards=None) as run:
        pending = hand_over(run)
        card_frame(page)
        page.get_by_label("User").click()
        page.keyboard.press("Tab")
        page.keyboard.type("canary-7391")
        assert page.get_by_label("Password").input_value() == "canary-7391"
        assert not pending.done()
        page.keyboard.press("Enter")
        assert pending.result(PATIENCE).verdict == "answered"
        assert not puppet.cards.current()
        run.observe()
    assert b"canary-7391" not in b"".join(puppet.host.payloads)


@pytest.mark.parametrize(("name", "verdict"), [("Continue", "answered"), ("Deny", "denied")])
def test_a_hand_over_can_be_ended_by_hand(puppet, shop, name, verdict):
    with puppet.begin(shop, cards=None) as run:
        pending = hand_over(run)
        frame = card_frame(shop)
        assert frame.get_by_role("button").all_inner_texts() == ["Continue", "Deny"]
        button(frame, name).click()
        assert pending.result(PATIENCE).verdict == verdict


def test_a_hand_over_ends_when_the_human_check_is_gone(puppet, site):
    check = "<div class=g-recaptcha><label><input type=checkbox> I'm not a robot</label></div>"
    page = puppet.open(site.page(f"<h1>Orders</h1>{check}"))
    with puppet.begin(page, cards=None) as run:
        assert run.observe().obstacle.kind == "human_check"
        pending = hand_over(run)
        card_frame(page)
        page.evaluate("document.querySelector('.g-recaptcha').remove()")
        assert pending.result(PATIENCE).verdict == "answered"


def test_the_pages_own_confirm_is_left_to_the_user(puppet, site):
    remove = "confirm('Really remove it?') && fetch('/removed', {method: 'POST'})"
    page = puppet.open(site.page(f'<button onclick="{remove}">Remove</button>'))
    dialogs = []
    page.on("dialog", lambda dialog: dialogs.append(dialog))
    with puppet.begin(page, cards=None) as run:
        with puppet.cards.answering(lambda card: "Approve"):
            step(run, "Remove")
        obstacle = run.observe().obstacle
        assert (obstacle.kind, obstacle.text) == ("dialog", "Really remove it?")
        pending = hand_over(run)
        window_card(puppet, page)
        assert not site.writes
        until(page, lambda: dialogs)[0].accept()
        assert pending.result(PATIENCE).verdict == "answered"
        assert run.observe().obstacle is None
        until(page, lambda: site.writes)
