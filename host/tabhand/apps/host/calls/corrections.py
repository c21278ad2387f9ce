"""Stores what a run's corrections taught. The options page lists and forgets it; no other program may."""

from tabhand.apps.host.routes import Routes
from tabhand.apps.host.secrecy import Screen
from tabhand.interpreter.job import Job
from tabhand.memory import corrections
from tabhand.protocol.base import TabhandError
from tabhand.protocol.corrections import ForgetLessons, ListLessons
from tabhand.protocol.runs import RunResult


def _keep(job: Job, _: RunResult) -> None:
    """Only at its end does a run know which words of its goal are secret."""
    screen = Screen(job.browser.peer, job.browser.run)
    for lesson, overruled in job.notes.lessons:
        try:
            corrections.learn(lesson and screen.model(lesson, ("id", "site", "role")), overruled)
        except TabhandError as error:
            job.listener.notice(f"Your correction was not remembered. {error.message}")


def register(routes: Routes) -> None:
    routes.after_run.append(_keep)
    routes.add(ListLessons, lambda *_: corrections.load(), "extension")
    routes.add(ForgetLessons, lambda call, _: corrections.forget(call.ids), "extension")
