"""Asks the chosen writer about generated bar charts, through the real extension and host."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from random import Random
from urllib.parse import quote

from tabhand import settings
from tabhand.lab.browser import lab_browser
from tabhand.protocol.base import TabhandError

_ADDRESS = "http://localhost/chart"
_LABELS = ("Boots", "Gloves", "Tents", "Ropes", "Maps", "Lamps", "Stoves", "Kayaks", "Socks", "Helmets")
_BARS, _SECONDS = 4, 300


@dataclass(frozen=True)
class Asked:
    kind: str
    is_right: bool
    """The answer has the right label or number, and none of the chart's others."""


def _page(bars: dict[str, int]) -> str:
    """The chart is an image, so that the page's text can't answer."""
    drawn = "".join(
        f'<rect x="{x}" y="{330 - 3 * value}" width="80" height="{3 * value}" fill="steelblue"/>'
        f'<text x="{x + 26}" y="{322 - 3 * value}">{value}</text><text x="{x}" y="360">{label}</text>'
        for x, (label, value) in zip(range(30, 600, 130), bars.items(), strict=False)
    )
    size = 'width="560" height="380" font-family="sans-serif" font-size="22"'
    svg = f'<svg xmlns="http://www.w3.org/2000/svg" {size}>{drawn}</svg>'
    return f'<title>Stock</title><img src="data:image/svg+xml,{quote(svg)}">'


def ask(charts: int) -> Iterator[Asked]:
    if not (chosen := settings.load()).writer_url:
        raise TabhandError("bad_request", "Choose a vision model first, with `tabhand model writer`.")
    random = Random(0)
    with lab_browser() as browser:
        (browser.home / "settings.json").write_text(chosen.model_dump_json(), "utf-8")
        page = browser.context.new_page()
        page.route(_ADDRESS, lambda route: route.fulfill(body="", content_type="text/html"))
        page.goto(_ADDRESS)
        for _ in range(charts):
            labels, values = random.sample(_LABELS, _BARS), random.sample(range(12, 99, 9), _BARS)
            page.set_content(_page(dict(zip(labels, values, strict=True))))
            tallest, shortest = (labels[values.index(end(values))] for end in (max, min))
            for kind, goal, right, among in (
                ("tallest", "which bar in the chart is the tallest?", tallest, labels),
                ("shortest", "which bar in the chart is the shortest?", shortest, labels),
                ("value", f"what value does the chart show for {labels[1]}?", values[1], values),
            ):
                answer = browser.run(goal, page, timeout=_SECONDS).result.answer or ""
                named = [each for each in among if re.search(rf"\b{each}\b", answer, re.IGNORECASE)]
                yield Asked(kind, named == [right])
