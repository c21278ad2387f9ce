from contextlib import ExitStack

import pytest


@pytest.fixture
def reading(puppet, site):
    """Opens HTML, or a file of fixtures/pages/see, and returns the page and a run on it."""
    with ExitStack() as runs:

        def start(source):
            url = (
                site.url(f"see/{source}")
                if source.endswith(".html")
                else site.page(f"<!doctype html>{source}")
            )
            page = puppet.open(url)
            return page, runs.enter_context(puppet.begin(page, cards=None))

        yield start


@pytest.fixture
def read(reading):
    return lambda source, words=(): reading(source)[1].observe(words)
