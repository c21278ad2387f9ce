"""When the page needs the user, not us: its own dialogs, human checks and logins."""

from tabhand.agent.interfaces import ClaimDone, Decision, GiveUp, Proceed, Situation
from tabhand.agent.narration import quoted
from tabhand.protocol.actions import Question
from tabhand.protocol.table import Element, Page


def for_dialog(page: Page) -> Question | None:
    if page.obstacle and page.obstacle.kind == "dialog":
        return Question(
            kind="hand_over", text=f"The page is asking {quoted(page.obstacle.text)}. Please answer it."
        )
    return None


def for_secret(page: Page, field: Element) -> Question:
    text = f"Please fill in {quoted(field.name or 'the secret field')} yourself: Tabhand never types secrets."
    return Question(kind="hand_over", text=text, table=page.table, candidates=[field.index])


def for_login(page: Page) -> Question | None:
    """A login wall: one empty secret field, on a page with little else to fill in."""
    fields = [e for e in page.elements if e.state == "ready" and (e.secret or "type" in e.operations)]
    secrets = [field for field in fields if field.secret]
    if len(secrets) != 1 or secrets[0].filled or len(fields) > 3:
        return None
    if secrets[0].input_type != "password" and page.rows:
        return None  # a list with a filter for a key or a token
    choices = (e for e in page.elements if e.checked is not None or "select" in e.operations)
    if sum(e.form == secrets[0].form for e in choices) > 3:
        return None  # a page of settings, with a key among them
    text = "This page wants you to log in. Please do, and the run will go on."
    return Question(kind="hand_over", text=text, table=page.table, candidates=[secrets[0].index])


def instead_of(decision: Decision, situation: Situation) -> Question | None:
    page = situation.page
    if page.obstacle and page.obstacle.kind == "human_check" and not _passes_by_check(decision, situation):
        return Question(
            kind="hand_over", text="The page wants to check that you are human. Please complete it."
        )
    return for_login(page) if isinstance(decision, GiveUp) else None


def _passes_by_check(decision: Decision, situation: Situation) -> bool:
    """A check that guards one form does not stop us from using the rest of the page."""
    if isinstance(decision, ClaimDone):
        return bool(situation.history) and situation.history[-1].page.obstacle is not None
    if not isinstance(decision, Proceed) or not decision.sure:
        return False
    for move in decision.moves:
        element = situation.page.element(move.action.index)
        if move.action.operation == "click" and not (element and element.href):
            return False
        if move.action.enter or move.action.operation in ("press", "drag"):
            return False
    return True
