"""Reads all that a page says, and the whole of one of its lists."""

import re
from collections.abc import Callable
from dataclasses import dataclass

from tabhand.answers import sheets
from tabhand.intent.tree import Pages
from tabhand.interpreter.job import Job
from tabhand.interpreter.results import NOTHING
from tabhand.page.walk import Walk
from tabhand.page.walker import Walker, read_list, read_page
from tabhand.protocol.answers import Content, MarkAnswer, Quote, ReadContent, Sheet
from tabhand.protocol.base import Wire
from tabhand.protocol.runs import RunResult


def read(job: Job, words: str = "", tab_id: int | None = None) -> Content:
    wanted = list(dict.fromkeys(re.findall(r"\w+", words.casefold())))
    call = ReadContent(method="read_content", run=job.browser.run, words=wanted, tab_id=tab_id)
    content = job.browser.call(call, Content)
    return content.model_copy(
        update={"sheets": [sheets.tidied(sheet, content.page.language) for sheet in content.sheets]}
    )


@dataclass(frozen=True)
class Listed:
    sheet: Sheet
    covered: str = ""
    """A sentence on how much of the list that is, where it has more than was in sight."""
    run: RunResult = NOTHING


def whole(
    job: Job,
    sheet: Sheet,
    content: Content,
    pages: Pages,
    until: Callable[[Sheet], bool] | None = None,
    tab_id: int | None = None,
) -> Listed:
    if tab_id is not None:
        walker = Walker.open(job.browser, job.listener, sheet, tab_id=tab_id)
        walk = walker.from_afar() if walker and pages != "this" else Walk(sheet)
    elif pages == "this":
        walk = read_page(job.browser, job.listener, sheet)
    else:
        walk = read_list(job.browser, job.listener, sheet, until)
    run = RunResult(
        status=walk.status,
        reason="" if walk.status in ("done", "unverified") else walk.gap,
        steps=list(walk.steps),
    )
    covered = f" {walk.coverage}" if walk.coverage else ""
    return Listed(sheets.tidied(walk.sheet, content.page.language), covered, run)


def mark(job: Job, quotes: tuple[Quote, ...], stay: bool = False) -> None:
    job.browser.call(
        MarkAnswer(method="mark_answer", run=job.browser.run, quotes=list(quotes), stay=stay), Wire
    )


def unreadable(content: Content) -> RunResult | None:
    if content.page.obstacle and content.page.obstacle.kind == "dialog":
        return RunResult(
            status="needs_user", reason="The page shows a dialog. Answer it, then run the goal again."
        )
    return None
