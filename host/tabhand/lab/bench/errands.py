"""The errands on real apps, as episodes."""

import tomllib
from collections.abc import Collection, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import get_args

from playwright.sync_api import Error, Page

from tabhand.lab.bench.episodes import Episode, Judgement, Labels
from tabhand.lab.bench.runner import accepting_dialogs
from tabhand.lab.browser import LabBrowser
from tabhand.lab.errands import (
    APPS_FOLDER,
    App,
    AppError,
    Task,
    TaskFile,
    Tier,
    flaw,
    is_fitting,
    running,
    task_files,
)
from tabhand.protocol.base import TabhandError
from tabhand.protocol.runs import Status

PATIENCE_SECONDS = 3

Selection = Sequence[tuple[TaskFile, Task]]


def check_known(kind: str, wanted: Collection[str], known: Collection[str]) -> None:
    if unknown := sorted(set(wanted) - set(known)):
        choices = f" Choose from: {', '.join(sorted(known))}." if len(known) <= 50 else ""
        raise TabhandError("bad_request", f"There is no {kind} named {', '.join(unknown)}.{choices}")


def select(
    apps: Collection[str] = (),
    tiers: Collection[str] = (),
    ids: Collection[str] = (),
    held_out: bool | None = None,
    folder: Path | None = None,
) -> Selection:
    """The tasks that pass every filter given, in file order. An id is `TASK` or `APP/TASK`."""
    files = task_files(folder or APPS_FOLDER)
    everything = [(spec, task) for spec in files.values() for task in spec.tasks]

    def names(spec: TaskFile, task: Task) -> set[str]:
        return {task.id, f"{spec.name}/{task.id}"}

    check_known("app", apps, files)
    check_known("tier", tiers, get_args(Tier))
    check_known("task", ids, {name for pair in everything for name in names(*pair)})
    chosen = [
        (spec, task)
        for spec, task in everything
        if (not apps or spec.name in apps)
        and (not tiers or task.tier in tiers)
        and (not ids or names(spec, task).intersection(ids))
        and held_out in (None, spec.held_out)
    ]
    if not chosen:
        raise TabhandError("bad_request", "No task passes all of these filters.")
    return chosen


def reworded(selection: Selection) -> Selection:
    """Each task once for each of its other wordings, which stand in the `wordings` folder beside its file."""
    chosen = []
    for spec, task in selection:
        path = spec.path.parent / "wordings" / spec.path.name
        languages = tomllib.loads(path.read_text("utf-8")).get(task.id, {}) if path.exists() else {}
        goals = [(lang, goal) for lang, its_goals in languages.items() for goal in its_goals]
        for number, (lang, goal) in enumerate(goals, 1):
            chosen.append(
                (spec, task.model_copy(update={"id": f"{task.id}~{number}", "lang": lang, "goal": goal}))
            )
    if not chosen:
        raise TabhandError("bad_request", "None of these tasks has other wordings.")
    return chosen


def judgement(tier: Tier, status: Status, checks_hold: bool) -> Judgement:
    return Judgement(
        passed=checks_hold and is_fitting(tier, status),
        false_done=status == "done" and (tier == "impossible" or not checks_hold),
    )


class Stage(ExitStack):
    """Keeps one app running and logged in, and reseeds it when a run may have spoilt it."""

    def __init__(self) -> None:
        super().__init__()
        self.spoilt = False
        self._app: App | None = None
        self._failures: dict[str, str] = {}

    def ready(self, spec: TaskFile, page: Page) -> App:
        if spec.name in self._failures:
            raise AppError(self._failures[spec.name])
        app, self._app = self._app, None  # if it can't be reseeded, the next task starts it anew
        if app is None or app.spec is not spec:
            app = self._start(spec, page)
        elif self.spoilt:
            app.reseed(page)
        self._app = app
        self.spoilt = True  # until the run is judged a success
        return app

    def _start(self, spec: TaskFile, page: Page) -> App:
        self.close()
        try:
            app = self.enter_context(running(spec))
            app.log_in(page)
        except (AppError, Error) as error:
            self._failures[spec.name] = str(error)
            raise
        return app


@dataclass
class Errand:
    spec: TaskFile
    task: Task
    stage: Stage
    app: App | None = None

    @property
    def labels(self) -> Labels:
        spec, task = self.spec, self.task
        return Labels(
            app=spec.name,
            task=task.id,
            tier=task.tier,
            lang=task.lang,
            held_out=spec.held_out,
            gestures=task.gestures,
            by_hand=task.seconds_by_hand,
        )

    def open(self, page: Page) -> str:
        self.app = self.stage.ready(self.spec, page)
        self.app.open(page, self.task)
        return self.task.goal

    def ended(self, page: Page) -> bool:
        return False

    def judge(self, page: Page, status: Status) -> Judgement:
        assert self.app, "judged before it was opened"
        if self.task.restraint:
            page.wait_for_timeout(500)  # a wrong action may still be on its way to the server
        else:
            # The run follows a link into a new tab.
            page = [tab for tab in page.context.pages if tab is page or tab.url.startswith("http")][-1]
        verdict = judgement(self.task.tier, status, self.app.holds(page, self.task, PATIENCE_SECONDS))
        self.stage.spoilt = not verdict.passed or "~" in self.task.id  # its next wording needs the seed again
        return verdict


@contextmanager
def errand_episodes(selection: Selection) -> Iterator[list[Episode]]:
    """Each app starts when its first episode opens. Open them in order, in one browser."""
    with Stage() as stage:
        yield [Errand(spec, task, stage) for spec, task in selection]


def proofs(browser: LabBrowser, selection: Selection) -> Iterator[tuple[str, str | None]]:
    """Each task's name and the flaw in its check, in the order and with the reseeding of a bench."""
    with Stage() as stage, accepting_dialogs(browser):
        for spec, task in selection:
            page = browser.context.new_page()
            why = flaw(stage.ready(spec, page), page, task)
            stage.spoilt = why is not None or task.restraint
            browser.close_tabs()
            yield f"{spec.name}/{task.id}", why
