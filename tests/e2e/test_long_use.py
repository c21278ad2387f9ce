"""On a browser without Playwright, which keeps background tabs awake and holds the page's objects."""

from dataclasses import replace

import pytest
from tabhand.bridge.client import request_run
from tabhand.lab import soak
from tabhand.protocol.messages import Start
from tabhand.scratch.browser import scratch_browser
from tabhand.scratch.cards import approve


@pytest.fixture(scope="module")
def plain(fetched_model):
    with scratch_browser() as browser:
        yield browser


def test_nodes_listeners_threads_and_files_do_not_pile_up(plain):
    first, last = soak.soak_in(plain, steps=54, samples=2)
    # Sizes in bytes settle only over a long soak, which `tabhand bench soak` runs.
    counted = replace(last, host_mb=0, worker_mb=0, page_mb=0)
    assert soak.growth([first, counted]) == []
    assert soak.growth([first, replace(counted, page_nodes=first.page_nodes * 3)]) == ["page_nodes"]


def test_a_background_tab_that_draws_in_animation_frames(plain, site):
    tab = plain.open(site.url("reports/animated-preview.html"))
    front = plain.open(site.page("<title>In front</title>"))
    with plain.cards.answering(approve):
        start = Start(method="start", goal="open the preview and save", tab_id=plain.tab_id(tab))
        result = request_run(start, root=plain.home)
    assert plain.cdp.evaluate(tab, "record") == ["saved"], result
    assert not plain.cdp.evaluate(front, "document.hidden")
