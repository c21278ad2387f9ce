"""Puts the questions of fixtures/answers to their pages, through the real extension, and marks them."""

import re
import time
from collections.abc import Iterator, Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from itertools import groupby
from pathlib import Path

from tabhand.agent.interfaces import Policy
from tabhand.intent.tree import Ask, Export, Filter, Open, Search, parts
from tabhand.interpreter.answers import stated
from tabhand.interpreter.goals import read
from tabhand.interpreter.job import Job
from tabhand.interpreter.results import result_of
from tabhand.lab.errands import running
from tabhand.lab.puppet import puppet_browser
from tabhand.page.cursor import Refused
from tabhand.protocol.runs import RunResult
from tabhand.protocol.settings import Settings

FOLDER = Path(__file__).parents[3] / "fixtures" / "answers"
_SITE = "http://127.0.0.1/"


@dataclass(frozen=True)
class Case:
    page: str
    """A file of `pages`, or `APP:/path`."""
    goal: str
    expected: str

    @property
    def kind(self) -> str:
        return {"none": "no answer", "loop": "command"}.get(
            self.expected, "export" if self.expected.startswith("rows ") else "answer"
        )


@dataclass(frozen=True)
class Mark:
    case: Case
    result: RunResult | None
    ms: float

    @property
    def is_right(self) -> bool:
        result, expected = self.result, self.case.expected
        if result is None or expected in ("loop", "none"):
            return expected == ("loop" if result is None else "none" if result.status == "blocked" else "")
        if self.case.kind == "export":
            return f" {expected.removeprefix('rows ')} row" in result.reason
        # One stated value may have several lines. Of several values, only the first counts.
        lines = (result.answer or "").split("\n")
        first = " ".join(" ".join(lines if result.reason.startswith("The page shows") else lines[:1]).split())
        # A bare number must be the answer, and not merely a part of it.
        start = (
            r"^\D*" if expected.isdecimal() and len(first) < 30 else r"(?<![\d.,])" * expected[0].isdigit()
        )
        return any(re.search(rf"{start}{re.escape(one)}(?![.,]?\d)", first) for one in expected.split(" | "))

    @property
    def misleads(self) -> bool:
        """It gave a wrong value, which is worse than giving none."""
        return not self.is_right and self.result is not None and self.result.status == "done"


def read_cases(path: Path) -> list[Case]:
    cases, page = [], ""
    for line in path.read_text("utf-8").splitlines():
        if line.startswith("@ "):
            page = line[2:]
        elif line:
            cases.append(Case(page, *line.rsplit(" => ", 1)))
    return cases


class _CommandError(Exception):
    """The goal was read as a command."""


def _no_policy(goal: str, plans: object) -> Policy:
    raise _CommandError


def _answered(job: Job) -> RunResult | None:
    """None for a goal that is no question or export."""
    try:
        context = read(job, job.goal)
    except Refused as refused:
        return result_of(refused.verdict)
    if isinstance(context, RunResult):
        return context
    if not all(isinstance(node, Ask | Export | Open | Search | Filter) for node in parts(context.goal.root)):
        return None
    try:
        return stated(context) or context.run(context.goal.root)
    except _CommandError:
        return None


def marks(cases: Sequence[Case]) -> Iterator[Mark]:
    with puppet_browser() as puppet:
        page = puppet.open("about:blank")
        for name, on_site in groupby(cases, lambda case: case.page.rpartition(":/")[0]):
            with ExitStack() as cleanup:
                if app := cleanup.enter_context(running(name)) if name else None:
                    app.log_in(page)
                else:
                    cleanup.callback(page.unroute, f"{_SITE}*")
                    page.route(
                        f"{_SITE}*.html",
                        lambda route: route.fulfill(
                            path=FOLDER / "pages" / route.request.url.removeprefix(_SITE)
                        ),
                    )
                shown = ""
                for case in on_site:
                    if shown != case.page:
                        page.goto(app.url + case.page.partition(":")[2] if app else _SITE + case.page)
                        page.wait_for_timeout(app.spec.settle_ms if app else 0)
                    with puppet.begin(page, case.goal) as run:
                        started = time.perf_counter()
                        result = _answered(Job(case.goal, run.tab, run, run, Settings(), None, _no_policy))
                        yield Mark(case, result, (time.perf_counter() - started) * 1000)
                    shown = "" if result and result.steps else case.page
