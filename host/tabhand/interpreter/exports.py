"""A list as a file or on the clipboard, or one value on the clipboard."""

import base64
import re
from dataclasses import replace

from tabhand.agent.narration import quoted
from tabhand.answers.answering import MASK, exported, meaning_for, value_of
from tabhand.answers.formats import as_text, as_xlsx, in_full
from tabhand.intent.tree import Export, Pages
from tabhand.interpreter.context import Context
from tabhand.interpreter.job import Job
from tabhand.interpreter.reading import Listed, mark, read, unreadable, whole
from tabhand.interpreter.results import followed_by, is_met
from tabhand.page.doubts import Asker
from tabhand.page.table import headers_of
from tabhand.protocol.answers import Content, Deliver, Delivered, Quote, Sheet
from tabhand.protocol.base import TabhandError
from tabhand.protocol.runs import RunResult
from tabhand.protocol.table import Page
from tabhand.text.words import fold

# In characters, each of which may take six bytes in a message of at most 1 MiB.
_PART = 150_000
_EXPORTING = re.compile(r"export|download|herunterladen|descargar|telecharger|导出|下载")
_SPREADSHEET = r"csv|excel|xlsx?|spreadsheet"
_FORMATS = {"csv": _SPREADSHEET, "xlsx": _SPREADSHEET, "json": "json", "tsv": r"copy|clipboard"}


def export(context: Context, node: Export) -> RunResult:
    return _export(context.job, node) or context.run(node.on_page)


def _site_exports(export: Export, page: Page) -> bool:
    """Whether the page has its own control for that export, and the goal does not point at what is shown."""
    if (export.points and (export.says_format or export.to_clipboard)) or export.pages:
        return False
    buttons = (e for e in page.elements if "click" in e.operations and e.value is None and not e.in_header)
    names = [fold(f"{e.name} {e.hint}") for e in buttons if e.row is None or export.to_clipboard]
    names += [fold(option.label) for element in page.elements for option in element.options]
    if export.says_format or export.to_clipboard:
        return any(re.search(rf"\b(?:{_FORMATS[export.format]})\b", name) for name in names) or (
            not export.to_clipboard and any(re.match("export", name) for name in names)
        )
    return any(_EXPORTING.search(name) for name in names)


def _listed(job: Job, content: Content, about: str, pages: Pages) -> Listed | str:
    """The rows that the words mean, or why there are none."""
    reply = exported(about, content, lambda: meaning_for(job.goal, content.page))
    if isinstance(reply, str):
        return reply
    sheet, narrowed = reply
    listed = whole(job, sheet, content, pages)
    if not is_met(listed.run):
        return listed
    if isinstance(kept := narrowed(listed.sheet, Asker(job.browser)), str):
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
    mark(job, finding.quotes)
    return RunResult(
        status="done", reason=f"Copied to the clipboard. {finding.reason}", answer=finding.answer
    )


def _export(job: Job, export: Export) -> RunResult | None:
    """None where the site's own control is meant."""
    content = read(job, export.about)
    if _site_exports(export, content.page):
        return None
    if refusal := unreadable(content):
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
    if not is_met(listed.run):
        return listed.run
    sheet = in_full(listed.sheet)
    data = text = as_text(sheet, export.format)
    if export.format == "xlsx":
        data = base64.b64encode(as_xlsx(sheet, content.page.language)).decode()
    path = _deliver(job, export, data, export.name or sheet.title or content.page.title).path
    mark(job, tuple(Quote(node=node) for node in sheet.nodes if node)[:200], stay=True)
    rows = f"{len(sheet.rows):,} row{'s' * (len(sheet.rows) != 1)}" + (
        f" of {quoted(sheet.title)}" if sheet.title else ""
    )
    if masked := sum(MASK in cell for row in sheet.rows for cell in row):
        rows += f", with secrets in {masked:,} cell{'s' * (masked != 1)} masked as {quoted(MASK)},"
    reason = f"Saved {rows} to {path}." if path else f"Copied {rows} to the clipboard."
    # A program wants the data itself. The popup has no room for it, and a message none for a large export.
    shown = text.replace("\r\n", "\n") if job.client and len(text) <= _PART else path or None
    return followed_by(listed.run, RunResult(status="done", reason=reason + listed.covered, answer=shown))
