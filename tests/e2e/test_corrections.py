""" "Not this one", from the card to the next run and the options page."""

import stat

from support.consent import until
from support.screens import assert_accessible, own_page
from tabhand.bridge.client import request_run
from tabhand.lab.puppet import in_background
from tabhand.protocol.messages import Start

REPORTS = """<title>Reports</title><h1>Reports</h1>
<button onclick="fetch('/summary', {method: 'POST'})">Download report</button>
<button onclick="fetch('/full', {method: 'POST'})">Full export</button>
<button onclick="fetch('/print', {method: 'POST'})">Print</button>"""


def test_a_correction_is_followed_remembered_for_the_site_and_forgotten(browser, site):
    def pressed_by(goal, page):
        site.requests.clear()
        ran = browser.run(goal, page)
        assert len(ran.cards) == 1
        return [request.path for request in site.writes]

    url = site.page(REPORTS)
    page = browser.open(url)
    start = Start(method="start", goal="download the report", tab_id=browser.tab_id(page))
    running = in_background(lambda: request_run(start, root=browser.home))
    browser.cards.press("Not this one", 60)
    until(page, lambda: "Click the right one" in getattr(browser.cards.current(), "text", ""))
    page.get_by_role("button", name="Full export").click()
    until(page, lambda: "Full export" in getattr(browser.cards.current(), "text", ""))
    assert not site.writes
    browser.cards.press("Approve")
    result = running.result(60)
    assert [request.path for request in site.writes] == ["/full"]
    assert (result.status, [step.decided_by for step in result.steps]) == ("unverified", ["user"])
    assert stat.S_IMODE((browser.home / "corrections.json").stat().st_mode) == 0o600

    assert pressed_by("could you download my report", page) == ["/full"]
    assert pressed_by("print the report", page) == ["/print"]
    assert pressed_by("download the report", browser.open(url.replace("127.0.0.1", "localhost"))) == [
        "/summary"
    ]

    options = own_page(browser, "options")
    forget = options.get_by_role("button", name="Forget “download the report”")
    forget.wait_for()
    assert_accessible(options)
    forget.click()
    options.get_by_text("Nothing has been learned yet.").wait_for()
    assert pressed_by("download the report", page) == ["/summary"]
