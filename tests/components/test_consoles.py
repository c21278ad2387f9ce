"""Whole errands in one console as five libraries draw it, from its first page and judged by its server."""

from copy import deepcopy

import pytest
from support.console import FIXTURES, serving_console
from tabhand.scratch.cards import approve_run

# Each goal, and what it changes: a job by its name, or the settings. None is a deletion.
ERRANDS = {
    "assign": ("hand the price_check job over to Dalia", "price_check", {"owner": "Dalia"}),
    "rename": ("rename price_check to price_watch", "price_check", {"name": "price_watch"}),
    "delete": ("we don't need send_invoices any more, get rid of it", "send_invoices", None),
    "create": ("add a job called log_sweep with owner Emil", "log_sweep", {"owner": "Emil"}),
    "copy": ("make a copy of the price_check job", "price_check copy", {}),
    "disable": ("disable the nightly_backup job", "nightly_backup", {"on": False}),
    "theme": ("switch to the dark theme", "settings", {"theme": "Dark"}),
    "digest": ("stop sending me the weekly digest", "settings", {"digest": False}),
    "alerts": ("I want an email when a job fails", "settings", {"alerts": True}),
}
# Those that each library's own markup makes hard.
CASES = {
    "vuetify2": "assign delete copy theme",
    "vuetify": "rename create theme digest",
    "quasar": "delete create theme alerts",
    "shoelace": "assign disable",
    "element": "delete theme",
}


@pytest.mark.parametrize(
    ("library", "errand"), [(library, name) for library, names in CASES.items() for name in names.split()]
)
def test_an_errand_changes_what_it_names_and_nothing_else(installed, browser, library, errand):
    goal, name, change = ERRANDS[errand]
    with serving_console(FIXTURES / "components" / "consoles" / f"{library}.html") as console:
        console.settings |= {"theme": "Light", "digest": True, "alerts": False}
        jobs, settings = deepcopy((console.jobs, console.settings))
        page = browser.open(f"{console.url}/#/home")
        page.get_by_text("Home").first.wait_for(state="attached")
        ran = browser.run(goal, page, cards=approve_run)
    told = f"{[step.summary for step in ran.result.steps]} {ran.result.status}: {ran.result.reason}"
    key = next((key for key, job in jobs.items() if job["name"] == name), None)
    if name == "settings":
        settings |= change
    elif key is None:
        made = console.job(name)
        assert made, told
        jobs[max(console.jobs, key=int)] = made | change
    elif change is None:
        del jobs[key]
    else:
        jobs[key] |= change
    assert (console.jobs, console.settings) == (jobs, settings), told
    assert ran.result.status in ("done", "unverified"), told
