"""A login that expires during a run: the user signs in, and the step that was lost is taken again."""

from collections.abc import Sequence
from dataclasses import replace

from tabhand.agent import handover
from tabhand.agent.interfaces import Taken, Verdict
from tabhand.agent.narration import label_of, quoted
from tabhand.execute import cues, objections
from tabhand.execute.changes import Change, enters
from tabhand.execute.identity import find, is_same_document
from tabhand.execute.recovery import Ended, Recovery, Steps, Stuck
from tabhand.execute.verifier import Finding, Verifier
from tabhand.protocol.actions import Question
from tabhand.protocol.proof import Write

_TRIES = 3
# A provider may show a page for the name, one for the password and one for a code.
_SIGN_IN_PAGES = 6


def past_login(recovery: Recovery, verifier: Verifier, chain: Sequence[Taken]) -> Steps[Taken]:
    """Returns the chain's last step as it went once the user was signed in."""
    last, what = chain[-1], quoted(label_of(chain[-1].element) or "the step")
    was_in_place = False
    for _ in range(_TRIES):
        change = Change([*chain[:-1], last], recovery.page())
        is_turned_down = bool(last.writes) and all(400 <= write.status < 500 for write in last.writes)
        is_signed_out = objections.is_signed_out(last, change.after) or verifier.is_signed_out(change)
        # A form from before the login may hold a token that the new one does not accept.
        if not (is_signed_out or (was_in_place and is_turned_down)):
            break
        is_lost = is_turned_down or objections.was_turned_away(last, change.after)
        # This stands if the run ends before the user is back.
        verifier.findings.append(Finding("refused" if is_lost else "unknown", "The login had expired.", True))
        try:
            if is_signed_out:
                yield from _sign_in(recovery, what)
            verifier.forget()
            page = recovery.page()
            has_arrived = last.element is not None and not last.writes and page.url == last.element.href
            # Some sites send the form on themselves once the user is back.
            is_stored = bool(last.writes) and (not is_lost or verifier.holds(replace(change, after=page)))
            verifier.findings.pop()
            if has_arrived or is_stored:
                return replace(last, writes=[Write(address="", status=200)] * is_stored)
            is_here = last.element is not None and not enters(last) and find(page, last.element, last.page)
            was_in_place = is_signed_out and is_same_document(last.page, page) and bool(is_here)
            if not was_in_place:
                yield from recovery.open(chain[0].page)
            again = yield from recovery.repeat([last] if was_in_place else chain)
        except Stuck as stuck:
            reason = f"The login had expired, so {what} did not go through, and {stuck}."
            raise Ended(Verdict("needs_user", reason)) from None
        last = replace(last, effect=again.effect, writes=again.writes)
    return last


def _sign_in(recovery: Recovery, what: str) -> Steps[None]:
    asked_on = None
    for _ in range(_SIGN_IN_PAGES):
        page = recovery.page()
        # On a page that has stayed as it was, Continue means that the user logged in elsewhere.
        if asked_on and (not cues.is_sign_in(page) or is_same_document(asked_on, page)):
            return
        asked_on, is_here = page, cues.is_sign_in(page) or cues.offers_sign_in(page)
        how = "Please log in" if is_here else "Please log in again in another tab, then press Continue"
        text = f"Your login has expired, so {what} did not go through. {how}, and the run will go on."
        question = handover.for_login(page) or Question(kind="hand_over", text="")
        yield from recovery.ask(question.model_copy(update={"text": text}))
    raise Stuck("the site still asks to sign in")
