"""Stores what a run learnt of its sites. The options page lists and erases it; no other program may."""

from tabhand.apps.host.routes import Routes
from tabhand.apps.host.secrecy import Screen
from tabhand.interpreter.job import Job
from tabhand.memory.history import Store
from tabhand.protocol.base import TabhandError
from tabhand.protocol.runs import RunResult
from tabhand.protocol.sitemaps import EraseMaps, ListMaps
from tabhand.sitemap import storage


def _keep(job: Job, result: RunResult) -> None:
    if job.tab.incognito or not Store().is_on:
        return
    job.atlas.withhold(taken.action.value or "" for taken in job.taken)
    for origin, site in job.atlas.to_keep(result.status == "done").items():
        try:
            names = (label.name for place in site.places.values() for label in place.labels)
            safe = Screen(job.browser.peer, job.browser.run).texts(
                [*names, *(w for s in site.shown for w in s.words)]
            )
            site.shown = [shown for shown in site.shown if all(safe[text] == text for text in shown.words)]
            for place in site.places.values():
                place.labels = [label for label in place.labels if safe[label.name] == label.name]
            storage.save(origin, site)
        except TabhandError as error:
            if error.code == "version_mismatch":
                job.listener.notice(error.message)


def register(routes: Routes) -> None:
    routes.after_run.append(_keep)
    routes.add(ListMaps, lambda *_: storage.listed(), "extension")
    routes.add(EraseMaps, lambda call, _: storage.erase(call.origins), "extension")
