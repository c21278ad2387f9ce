"""The extension's own pages, in a browser with the real host."""

from functools import partial
from pathlib import Path

from support.consent import until

AXE = Path(__file__).parents[2] / "extension/node_modules/axe-core/axe.min.js"


def own_page(browser, name):
    page = browser.open(f"{browser.origin}/{name}.html")
    page.get_by_role("heading", level=1).wait_for()
    return page


def assert_accessible(page, frame=None):
    frame = frame or page
    frame.evaluate(AXE.read_text())
    for scheme in ("dark", "light"):
        page.emulate_media(color_scheme=scheme)
        until(page, partial(frame.evaluate, f"matchMedia('(prefers-color-scheme: {scheme})').matches"))
        found = frame.evaluate("axe.run({preload: false}).then((report) => report.violations)")
        assert [(v["id"], [node["html"] for node in v["nodes"]]) for v in found] == []
