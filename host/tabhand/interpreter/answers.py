"""Questions about the page. Only turning a page is a step."""

from dataclasses import replace

from tabhand.answers import sheets
from tabhand.answers.answering import NO_ANSWER, Reply, answer, meaning_for, respelled, stated_later
from tabhand.answers.asking import Asked, asked_in
from tabhand.answers.lookup import CLEAR
from tabhand.answers.terms import found_in, phrase_of, terms_of
from tabhand.intent.tree import Ask, Filter, Goal, Open, Search
from tabhand.intent.wording import reading_of
from tabhand.interpreter.context import Context
from tabhand.interpreter.job import Job
from tabhand.interpreter.reading import Listed, mark, read, unreadable, whole
from tabhand.interpreter.results import followed_by, is_met
from tabhand.models.meaning import Meaning
from tabhand.page.doubts import Asker
from tabhand.protocol.answers import Content, Sheet
from tabhand.protocol.runs import RunResult
from tabhand.protocol.table import Page

# A reading at least one twentieth as likely as the best.
_RIVAL_DOUBT = 3.0


def ask(context: Context, node: Ask, tab_id: int | None = None) -> RunResult:
    """Another tab is only read, as it stands."""
    job, question = context.job, f"{node.question} {context.row.name}" if context.row else node.question
    content, asked, meaning, reply = _first_look(job, question, tab_id)
    if tab_id is None and not (reply.finding.answer or asked.tally) and _names_a_link(asked, content.page):
        return context.run(node.on_page)
    return _answered(job, content, asked, meaning, reply, tab_id)


def reckoned(context: Context, question: str, tab_id: int | None) -> RunResult:
    return _answered(context.job, *_first_look(context.job, question, tab_id), tab_id)


def stated(context: Context) -> RunResult | None:
    """ "Show me the total" may name a page or a value. Where the parser saw both, the page decides."""
    rival = next(
        (g.root for g, doubt in context.rivals if isinstance(g.root, Ask) and doubt < _RIVAL_DOUBT), None
    )
    if rival is None or not isinstance(context.goal.root, Open | Search | Filter):
        return None
    content, asked, meaning, reply = _first_look(context.job, rival.question)
    finding = reply.finding
    if not (finding.answer and finding.named and finding.score >= CLEAR) or _names_a_link(
        asked, content.page
    ):
        return None
    context.job.notes.reading = reading_of(Goal(rival))
    return _answered(context.job, content, asked, meaning, reply, None)


def _first_look(job: Job, question: str, tab_id: int | None = None) -> tuple[Content, Asked, Meaning, Reply]:
    content = read(job, question, tab_id)
    meaning = meaning_for(job.goal, content.page)
    asked = respelled(asked_in(question), content, meaning)
    return content, asked, meaning, answer(asked, content, meaning)


def _names_a_link(asked: Asked, page: Page) -> bool:
    terms = terms_of(asked.text)
    for element in page.elements:
        label = terms_of(element.name) if element.href or element.role == "tab" else ()
        is_within = label and len(found_in(label, phrase_of(terms))) == len(label)
        if is_within and len(label) * 2 >= len(terms) and not (element.selected or element.href == page.url):
            return not element.in_header and (asked.seeks or asked.how_to or not asked.is_worded)
    return False


def _answered(
    job: Job, content: Content, asked: Asked, meaning: Meaning, reply: Reply, tab_id: int | None
) -> RunResult:
    if refusal := unreadable(content):
        return refusal
    finding, listed = reply.finding, Listed(Sheet())
    if reply.sheet and reply.again:
        listed = whole(job, reply.sheet, content, asked.pages, tab_id=tab_id)
        finding = reply.again(listed.sheet, Asker(job.browser)) if is_met(listed.run) else finding
    elif not finding.answer and (sheet := stated_later(asked, content)):
        later: list[Reply] = []

        def has_it(rows: Sheet) -> bool:
            shown = content.model_copy(update={"sheets": [sheets.tidied(rows, content.page.language)]})
            later.append(answer(asked, shown, meaning))
            # A lookalike is no reason to stop.
            return bool(later[-1].finding.answer and not later[-1].again)

        listed = whole(job, sheet, content, asked.pages, has_it, tab_id)
        if later and later[-1].finding.answer and not later[-1].again:
            finding, listed = later[-1].finding, replace(listed, covered="")
        elif any(reply.finding.answer for reply in later):
            finding = answer(asked, content.model_copy(update={"sheets": [listed.sheet]}), meaning).finding
    if not is_met(listed.run):
        return listed.run
    if not finding.answer:
        reason = f"{NO_ANSWER} {finding.reason.removeprefix(NO_ANSWER).strip()}".strip()
        return followed_by(listed.run, RunResult(status="blocked", reason=reason + listed.covered))
    job.notes.table = finding.table
    if tab_id is None:
        mark(job, finding.quotes, stay=bool(listed.run.steps and listed.covered))
    reason = finding.reason + listed.covered
    return followed_by(
        listed.run,
        RunResult(status="unverified" if finding.unsure else "done", reason=reason, answer=finding.answer),
    )
