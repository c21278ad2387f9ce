"""Browsers and servers are started once, on first use. Each test gets them back with no tabs open."""

import os
import shutil

import pytest
from support.console import serving_console
from support.desktop import x_server
from support.shopping import shopping
from support.site import serving

# No test looks for a writer on the usual ports, which are not ours.
os.environ["TABHAND_WRITER_URLS"] = ""


@pytest.fixture(autouse=True)
def tabhand_home(tmp_path, monkeypatch):
    """No test touches the user's own folder."""
    home = tmp_path / "tabhand-home"
    monkeypatch.setenv("TABHAND_HOME", str(home))
    return home


@pytest.fixture(scope="session")
def playwright():
    """Use this, never `sync_playwright()`: only one can be live in a thread."""
    from tabhand.lab.browser import shared_playwright

    with shared_playwright() as playwright:
        yield playwright


@pytest.fixture(scope="session")
def shared_site():
    with serving() as site:
        yield site


@pytest.fixture
def site(shared_site):
    shared_site.requests.clear()
    return shared_site


@pytest.fixture
def desktop():
    with x_server() as desktop:
        yield desktop


@pytest.fixture(scope="session")
def shared_puppet():
    from tabhand.lab.puppet import puppet_browser

    with puppet_browser() as puppet:
        yield puppet


@pytest.fixture
def puppet(shared_puppet):
    """The real extension, with the test as its host."""
    yield shared_puppet
    shared_puppet.reset()


@pytest.fixture(scope="session")
def fetched_model():
    from tabhand.models import weights

    # Without the second encoder, a goal in another language would be asked about.
    weights.fetch(progress=False, other_languages=True)


@pytest.fixture(scope="session")
def builtin():
    """The built-in model, with its encoder for other languages."""
    from tabhand.decision.builtin import model
    from tabhand.models import weights

    weights.fetch(progress=False, other_languages=True)
    return model.load()


@pytest.fixture(scope="session")
def shared_browser(fetched_model):
    from tabhand.lab.browser import lab_browser

    with lab_browser() as browser:
        yield browser


@pytest.fixture
def browser(shared_browser):
    """The real extension, host and model."""
    yield shared_browser
    shared_browser.close_tabs()
    # Tests share an origin, and one test's pages are no map for the next.
    shutil.rmtree(shared_browser.home / "sitemaps", ignore_errors=True)


@pytest.fixture
def visit(browser):
    """The demo shop, signed in: `visit.shop` is the server's state and `visit.page` the tab."""
    with shopping(browser) as visit:
        yield visit


@pytest.fixture
def console(browser):
    """A single-page app: the server's state, with `page`, and `run` that presses Approve run."""
    from tabhand.scratch.cards import approve_run

    with serving_console() as console:
        console.page = browser.open(f"{console.url}/#/jobs")
        console.page.get_by_role("table").wait_for()
        console.run = lambda goal, cards=approve_run: browser.run(goal, console.page, cards=cards)
        yield console
