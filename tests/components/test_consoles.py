"""Whole errands in one console as five libraries draw it, from its first page and judged by its server."""

from copy import deepcopy

import pytest
from support.console import FIXTURES, serving_console
from tabhand.scratch.cards import approve_run

# What each goal changes: a job by its name, or the settings. None is a deletion.
ERRANDS = {
    "hand the price_check job over to Dalia": ("price_check", {"owner": "Dalia"}),
    "give send_invoices 5 retries": ("send_invoices", {"retries": "5"}),
    "rename price_check to price_watch": ("price_check", {"name": "price_watch"}),
    "we don't need send_invoices any more, get rid of it": ("send_invoices", None),
    "add a job called log_sweep with owner Emil": ("log_sweep", {"owner": "Emil"}),
    "make a copy of the price_check job": ("price_check copy", {}),
    "disable the nightly_backup job": ("nightly_backup", {"on": False}),
    "switch to the dark theme": ("settings", {"theme": "Dark"}),
    "stop sending me the weekly digest": ("settings", {"digest": False}),
    "I want an email when a job fails": ("settings", {"alerts": True}),
    "change the banner text to Closed today": ("settings", {"banner": "Closed today"}),
}


@pytest.mark.parametrize("goal", ERRANDS)
@pytest.mark.parametrize("library", ["vuetify2", "vuetify", "quasar", "shoelace", "element"])
def test_an_errand_changes_what_it_names_and_nothing_else(installed, browser, library, goal):
    name, change = ERRANDS[goal]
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
