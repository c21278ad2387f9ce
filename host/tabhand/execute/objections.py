"""The evidence against a change: a lost login, an error in the answer, a complaint in the page."""

from dataclasses import dataclass

from tabhand.agent.interfaces import Taken
from tabhand.agent.narration import label_of, quoted
from tabhand.execute import cues
from tabhand.execute.changes import Change, new_dialog, new_lines, new_notices
from tabhand.execute.identity import find
from tabhand.protocol.proof import Write
from tabhand.protocol.table import Page

# Laravel and IIS have statuses of their own for an expired session.
_SIGNED_OUT = (401, 419, 440)
_TIMED_OUT = 408
# A form that comes back gains a message or two. More is another page.
_FEW_LINES = 4
_SENTENCE = 200


@dataclass(frozen=True)
class Objection:
    says: str
    certain: bool
    """The site turned the change down. Otherwise it may have stored it all the same."""
    quotes: bool = False
    """It has the site's own words."""
    likely: bool = False
    """It stands as a refusal unless the change is found on the site."""


def _is_turned_away(write: Write) -> bool:
    is_sent_on = bool(write.redirect) and cues.is_sign_in_address(write.redirect)
    return write.status in _SIGNED_OUT or write.sign_in or is_sent_on or cues.login_ended(write.error or "")


def _is_bad(write: Write) -> bool:
    is_answered = 0 < write.status < 400
    return not is_answered or write.error is not None or _is_turned_away(write)


def failed_writes(step: Taken) -> list[Write]:
    """Without those that the page tried again with success, as after renewing a token."""
    last = {write.address: write for write in step.writes}
    # A form that is sent takes its page away, and cuts off a draft or a lock that was on its way.
    has_left = any(write.navigates and write.status for write in step.writes)
    return [w for w in last.values() if _is_bad(w) and not (has_left and not w.status and not w.navigates)]


def concerns_login(step: Taken) -> bool:
    """Signing in or out, or changing a password, ends on a sign-in page by right."""
    element = step.element
    said = f"{label_of(element)} {element.href if element else step.action.value or ''}"
    in_form = element is not None and any(e.secret and e.form == element.form for e in step.page.elements)
    is_secret_form = in_form and element is not None and element.form is not None
    return cues.signs_in(said) or cues.signs_out(said) or cues.is_sign_in(step.page) or is_secret_form


def is_signed_out(step: Taken, after: Page) -> bool:
    if concerns_login(step):
        return False
    if any(map(_is_turned_away, failed_writes(step))) or cues.is_sign_in(after):
        return True
    return bool(step.writes) and cues.offers_sign_in(after) and not cues.offers_sign_in(step.page)


def was_turned_away(step: Taken, after: Page) -> bool:
    """The write itself met the sign-in page. If only the page after it did, it may have been stored."""
    hops = [write.redirect.partition("?")[0] for write in step.writes if write.redirect]
    is_direct = after.posted or after.url.partition("?")[0] in hops
    return not step.writes or any(map(_is_turned_away, failed_writes(step))) or is_direct


def _remarks(change: Change) -> list[str]:
    """The few sentences that the page gained, other than its rows and controls."""
    page = change.after
    other = {*(e.name for e in page.elements), *(row.text for row in page.rows)}
    lines = [t for t in new_lines(change.last.page, page) if t not in other and "\t" not in t]
    lines = lines if len(lines) <= _FEW_LINES else [line for line in lines if line in page.headings[:2]]
    return [line for line in lines if len(line) <= _SENTENCE and not cues.is_saving(line)]


def _is_praise(text: str) -> bool:
    return cues.succeeds(text) and not cues.fails(text)


def praise(change: Change) -> str | None:
    """The site's own word that it took the change."""
    notices = new_notices(change.last.page, change.after)
    said = [n.text for n in notices if n.kind == "success" or (n.kind == "info" and _is_praise(n.text))]
    return next(iter([*said, *filter(_is_praise, _remarks(change))]), None)


def _complaint(change: Change) -> Objection | None:
    notices = new_notices(change.last.page, change.after)
    errors = [n.text for n in notices if n.kind == "error" or (n.kind == "info" and cues.fails(n.text))]
    if praise(change):
        return None
    if errors:
        is_here = change.form_is_back or not change.is_fresh or change.after.url == change.last.page.url
        return Objection(f"the page says {quoted(' '.join(errors[:2]), _SENTENCE)}", is_here, quotes=True)
    # "This can't be undone" is part of a question, and no complaint.
    is_asking = not change.writes and bool(new_dialog(change.last.page, change.after)) and change.removes
    if not change.form_is_back or change.is_fresh or is_asking:
        return None
    remarks = [*(notice.text for notice in notices), *_remarks(change)]
    if said := next(filter(cues.fails, remarks), None):
        return Objection(f"the page says {quoted(said, _SENTENCE)}", True, quotes=True)
    was_invalid = {e.name for e in change.last.page.elements if e.invalid}
    if wrong := next((e for e in change.after.elements if e.invalid and e.name not in was_invalid), None):
        return Objection(f"the form marks {quoted(label_of(wrong))} as wrong", True)
    # A script that leaves the form in place may well be saying that all went well.
    if remarks and change.writes and (change.after.posted or change.edits):
        says = f"the form came back with {quoted(remarks[0], _SENTENCE)}"
        return Objection(says, False, quotes=True, likely=bool(notices) and change.after.posted)
    return None


def _answer(change: Change, complaint: Objection | None) -> Objection | None:
    failed = failed_writes(change.last)
    if not failed:
        return None
    write = failed[0]
    is_alone = len(failed) == len({w.address for w in change.writes})
    if not write.status:
        return Objection("the connection broke before the site answered", False)
    said = f"the site says {quoted(write.error, _SENTENCE)}" if write.error else complaint and complaint.says
    if write.navigates and not said and (title := " ".join(change.after.headings[:1]) or change.after.text):
        said = f"the site says {quoted(title, 120)}"
    status = f"status {write.status}" if write.status >= 400 else "an error"
    is_certain = is_alone and write.status < 500 and write.status != _TIMED_OUT
    says = (
        (f"{said} ({status})" if write.status >= 400 else said)
        if said
        else f"the site answered with {status}"
    )
    return Objection(says, is_certain, quotes=bool(said))


def _open_dialog(change: Change) -> Objection | None:
    last, after = change.last, change.after
    asked = new_dialog(last.page, after)
    if (
        asked
        and (change.removes or any("?" in line for line in new_lines(last.page, after)))
        and not last.writes
    ):
        return Objection(
            f"the dialog {quoted(asked[0].dialog or asked[0].name)} is still waiting for an answer", False
        )
    now = last.element and last.element.dialog is not None and find(after, last.element, last.page)
    if now and now.state == "ready" and now.dialog is not None and not praise(change):
        return Objection("its dialog is still open", False)
    return None


def objection(change: Change) -> Objection | None:
    complaint = _complaint(change)
    if cues.saving_signs(change.after) - cues.saving_signs(change.steps[0].page):
        complaint = complaint or Objection("the page is still saving", False)
    return _answer(change, complaint) or complaint or _open_dialog(change)
