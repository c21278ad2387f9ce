"""Questions about the page, and exports of its lists. Only turning a page is a step."""

import base64
import re
from collections.abc import Callable
from dataclasses import dataclass, replace

from tabhand.agent.narration import quoted
from tabhand.answers import routing, sheets
from tabhand.answers.answering import (
    MASK,
    NO_ANSWER,
    Reply,
    answer,
    exported,
    meaning_for,
    respelled,
    stated_later,
    value_of,
)
from tabhand.answers.asking import Asked, Pages, asked_in, split_off_steps
from tabhand.answers.export import Export, export_in
from tabhand.answers.formats import as_text, as_xlsx, in_full
from tabhand.apps.host.job import Job
from tabhand.decision.builtin import model, weights
from tabhand.page.table import headers_of
from tabhand.page.walk import Walk
from tabhand.page.walker import Walker, read_list, read_page
from tabhand.protocol.answers import Content, Deliver, Delivered, MarkAnswer, Quote, ReadContent, Sheet
from tabhand.protocol.base import TabhandError, Wire
from tabhand.protocol.runs import RunResult

# In characters, each of which may take six bytes in a message of at most 1 MiB.
_PART = 150_000
_FINISHED = ("done", "unverified")


def read(job: Job, words: str = "", tab_id: int | None = None) -> Content:
    wanted = list(dict.fromkeys(re.findall(r"\w+", words.casefold())))
    call = ReadContent(method="read_content", run=job.browser.run, words=wanted, tab_id=tab_id)
    content = job.browser.call(call, Content)
    return content.model_copy(
        update={"sheets": [sheets.tidied(sheet, content.page.language) for sheet in content.sheets]}
    )


@dataclass(frozen=True)
class _Listed:
    sheet: Sheet
    covered: str = ""
    """A sentence on how much of the list that is, where it has more than was in sight."""
    run: RunResult = RunResult(status="done", reason="")  # noqa: RUF009  (frozen)


def _whole(
    job: Job,
    sheet: Sheet,
    content: Content,
    pages: Pages,
    until: Callable[[Sheet], bool] | None = None,
    tab_id: int | None = None,
) -> _Listed:
    if tab_id is not None:
        walker = Walker.open(job.browser, job.listener, sheet, tab_id=tab_id)
        walk = walker.here() if walker and pages != "this" else Walk(sheet)
    elif pages == "this":
        walk = read_page(job.browser, job.listener, sheet)
    else:
        walk = read_list(job.browser, job.listener, sheet, until)
    run = RunResult(
        status=walk.status, reason="" if walk.status in _FINISHED else walk.gap, steps=list(walk.steps)
    )
    covered = f" {walk.coverage}" if walk.coverage else ""
    return _Listed(sheets.tidied(walk.sheet, content.page.language), covered, run)


def after(earlier: RunResult, later: RunResult) -> RunResult:
    """The later result, with the steps of both, and no surer than the earlier one."""
    status = earlier.status if later.status == "done" else later.status
    both = {"steps": [*earlier.steps, *later.steps], "notices": [*earlier.notices, *later.notices]}
    return later.model_copy(update={"status": status, **both})


def _mark(job: Job, quotes: tuple[Quote, ...], stay: bool = False) -> None:
    job.browser.call(
        MarkAnswer(method="mark_answer", run=job.browser.run, quotes=list(quotes), stay=stay), Wire
    )


def _unreadable(content: Content) -> RunResult | None:
    if content.page.obstacle and content.page.obstacle.kind == "dialog":
        return RunResult(
            status="needs_user", reason="The page shows a dialog. Answer it, then run the goal again."
        )
    return None


def ask(job: Job, goal: str, asked: Asked, tab_id: int | None = None) -> RunResult | None:
    """None if the goal proves to be a command. Another tab is only read, as it stands."""
    content = read(job, goal, tab_id)
    if routing.is_label(goal, content.page):
        return None
    meaning = meaning_for(goal, content.page)
    asked = respelled(asked, content, meaning)
    reply = answer(asked, content, meaning)
    if routing.is_command(asked, model.load().reader(goal).read(goal), content.page, reply.finding):
        return None
    if refusal := _unreadable(content):
        return refusal
    finding, listed = reply.finding, _Listed(Sheet())
    if reply.sheet and reply.again:
        listed = _whole(job, reply.sheet, content, asked.pages, tab_id=tab_id)
        finding = reply.again(listed.sheet) if listed.run.status in _FINISHED else finding
    elif not finding.answer and (sheet := stated_later(asked, content)):
        later: list[Reply] = []

        def has_it(rows: Sheet) -> bool:
            shown = content.model_copy(update={"sheets": [sheets.tidied(rows, content.page.language)]})
            later.append(answer(asked, shown, meaning))
            # A lookalike is no reason to stop.
            return bool(later[-1].finding.answer and not later[-1].again)

        listed = _whole(job, sheet, content, asked.pages, has_it, tab_id)
        if later and later[-1].finding.answer and not later[-1].again:
            finding, listed = later[-1].finding, replace(listed, covered="")
        elif any(reply.finding.answer for reply in later):
            finding = answer(asked, content.model_copy(update={"sheets": [listed.sheet]}), meaning).finding
    if listed.run.status not in _FINISHED:
        return listed.run
    if not finding.answer:
        reason = f"{NO_ANSWER} {finding.reason.removeprefix(NO_ANSWER).strip()}".strip()
        return after(listed.run, RunResult(status="blocked", reason=reason + listed.covered))
    if tab_id is None:
        _mark(job, finding.quotes, stay=bool(listed.run.steps and listed.covered))
    reason = finding.reason + listed.covered
    return after(
        listed.run,
        RunResult(status="unverified" if finding.unsure else "done", reason=reason, answer=finding.answer),
    )


def _listed(job: Job, content: Content, about: str, pages: Pages) -> _Listed | str:
    """The rows that the words mean, or why there are none."""
    reply = exported(about, content, lambda: meaning_for(job.goal, content.page))
    if isinstance(reply, str):
        return reply
    sheet, narrowed = reply
    listed = _whole(job, sheet, content, pages)
    if listed.run.status not in _FINISHED:
        return listed
    if isinstance(kept := narrowed(listed.sheet), str):
        return kept + listed.covered
    run = listed.run.model_copy(update={"status": "unverified"}) if kept.unsure else listed.run
    return replace(listed, sheet=kept.sheet, covered=listed.covered + kept.note, run=run)


def extract(job: Job, what: str = "", all_pages: bool = False) -> Sheet:
    """The list that `what` describes, or else the page's main one. Raises TabhandError if there is none."""
    listed = _listed(job, read(job, what), what, "all" if all_pages else "this")
    if isinstance(listed, str):
        raise TabhandError("bad_request", listed)
    if listed.run.status != "done":
        raise TabhandError(
            "stopped" if listed.run.status in ("denied", "stopped") else "bad_request",
            listed.run.reason + listed.covered,
        )
    return listed.sheet.model_copy(update={"columns": headers_of(listed.sheet)})


def _deliver(job: Job, export: Export, text: str, name: str) -> Delivered:
    to = "clipboard" if export.to_clipboard or export.format == "tsv" else export.format
    # Excel reads a file as UTF-8 only if it starts with this mark.
    text = "\ufeff" * (to == "csv") + text
    for start in range(0, len(text), _PART):
        call = Deliver(
            method="deliver",
            run=job.browser.run,
            to=to,
            name=name,
            part=text[start : start + _PART],
            more=start + _PART < len(text),
        )
        delivered = job.browser.call(call, Delivered)
    return delivered


def _copy_value(job: Job, export: Export, content: Content) -> RunResult | None:
    finding = value_of(export.about, content, meaning_for(job.goal, content.page))
    if not finding.answer:
        return None
    _deliver(job, export, finding.answer, "")
    _mark(job, finding.quotes)
    return RunResult(
        status="done", reason=f"Copied to the clipboard. {finding.reason}", answer=finding.answer
    )


def _export(job: Job, export: Export) -> RunResult | None:
    content = read(job, job.goal)
    if routing.is_label(job.goal, content.page) or routing.site_exports(export, content.page):
        return None
    if refusal := _unreadable(content):
        return refusal
    if (
        export.to_clipboard
        and not (export.points or export.says_format)
        and (copied := _copy_value(job, export, content))
    ):
        return copied
    listed = _listed(job, content, export.about, export.pages)
    if isinstance(listed, str):
        return RunResult(status="blocked", reason=listed) if export.points else None
    if listed.run.status not in _FINISHED:
        return listed.run
    sheet = in_full(listed.sheet)
    data = text = as_text(sheet, export.format)
    if export.format == "xlsx":
        data = base64.b64encode(as_xlsx(sheet, content.page.language)).decode()
    path = _deliver(job, export, data, export.name or sheet.title or content.page.title).path
    _mark(job, tuple(Quote(node=node) for node in sheet.nodes if node)[:200], stay=True)
    rows = f"{len(sheet.rows):,} row{'s' * (len(sheet.rows) != 1)}" + (
        f" of {quoted(sheet.title)}" if sheet.title else ""
    )
    if masked := sum(MASK in cell for row in sheet.rows for cell in row):
        rows += f", with secrets in {masked:,} cell{'s' * (masked != 1)} masked as {quoted(MASK)},"
    reason = f"Saved {rows} to {path}." if path else f"Copied {rows} to the clipboard."
    # A program wants the data itself. The popup has no room for it, and a message none for a large export.
    shown = text.replace("\r\n", "\n") if job.client and len(text) <= _PART else path or None
    return after(listed.run, RunResult(status="done", reason=reason + listed.covered, answer=shown))


def _asked(goal: str) -> Asked | None:
    asked = asked_in(goal)
    if (asked is None or asked.certainty == "maybe") and weights.is_fetched():
        return asked_in(goal, routing.is_asked(model.load().reader(goal).read(goal)))
    return asked


def attempt(job: Job) -> RunResult | None:
    from tabhand.apps.host.work import carry_out

    steps, last = split_off_steps(job.goal)
    export = export_in(last)
    asked = None if export else _asked(last)

    def respond() -> RunResult | None:
        return _export(job, export) if export else ask(job, last, asked) if asked else None

    if not steps or not (export or asked):
        return respond()
    done = carry_out(replace(job, goal=steps))
    if done.status not in _FINISHED:
        return done
    return after(done, respond() or carry_out(replace(job, goal=last)))
