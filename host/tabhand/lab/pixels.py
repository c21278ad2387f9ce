"""How quickly, and how well, the labels of a canvas that fills a 1280x800 view are read."""

import json
import statistics
import time
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from random import Random

from tabhand.lab.puppet import puppet_browser
from tabhand.pixels.eyes import Eyes
from tabhand.protocol.base import TabhandError
from tabhand.protocol.pixels import is_painted

_ADDRESS = "http://localhost/canvas"
_PAGE = "<body style=margin:0><canvas width=1280 height=800 style=display:block onclick=''></canvas>"
_DRAW = """(labels) => {
  const context = document.querySelector("canvas").getContext("2d");
  context.fillStyle = "white";
  context.fillRect(0, 0, 1280, 800);
  for (const [text, x, y, font, dark] of JSON.parse(labels)) {
    context.font = font;
    context.fillStyle = dark ? "#27408b" : "#e8e8ee";
    context.fillRect(x - 8, y - 22, context.measureText(text).width + 16, 32);
    context.fillStyle = dark ? "white" : "#222";
    context.fillText(text, x, y);
  }
}"""
_WORDS = (
    "Save Open Export Layer Undo Brush Zoom Player Level Start Sound Chart Filter Share Print Grid 12 305"
)
_ROOMY_WINDOW = "--window-size=1280,1000"
_COLUMNS, _ROWS = 8, 16


@dataclass(frozen=True)
class Measured:
    labels: int
    seconds: float
    """From asking for the table to having it with the labels: the median."""
    cpu_seconds: float
    """The host's share of it, over all threads."""
    read: int
    drawn: int
    cold: bool = False


def _labels(count: int, random: Random) -> list[tuple[str, int, int, str, bool]]:
    return [
        (
            " ".join(random.sample(_WORDS.split(), random.choice((1, 1, 2)))),
            20 + place % _COLUMNS * 158,
            32 + place // _COLUMNS * 49,
            f"{random.choice((12, 14, 16, 18))}px {random.choice(('sans-serif', 'serif'))}",
            random.random() < 0.5,
        )
        for place in random.sample(range(_COLUMNS * _ROWS), count)
    ]


def measure(counts: list[int], repeats: int) -> Iterator[Measured]:
    """This process is the host. The first look also loads the reader, and is reported apart."""
    random = Random(0)
    with puppet_browser(flags=[_ROOMY_WINDOW]) as puppet:
        page = puppet.context.new_page()
        page.set_viewport_size({"width": 1280, "height": 800})
        page.route(_ADDRESS, lambda route: route.fulfill(body=_PAGE, content_type="text/html"))
        page.goto(_ADDRESS)
        with puppet.begin(page) as run:
            eyes = Eyes(run, run, lambda _: True)
            eyes.open = True

            def look(count: int) -> tuple[float, float, int]:
                labels = _labels(count, random)
                page.evaluate(_DRAW, json.dumps(labels))
                started, cpu = time.perf_counter(), time.process_time()
                names = Counter(element.name for element in eyes.observe([]).elements if is_painted(element))
                if eyes.problem:
                    raise TabhandError("internal", eyes.problem)
                right = (names & Counter(text for text, *_ in labels)).total()
                return time.perf_counter() - started, time.process_time() - cpu, right

            yield Measured(counts[0], *look(counts[0]), drawn=counts[0], cold=True)
            for count in counts:
                seconds, cpu, right = zip(*(look(count) for _ in range(repeats)), strict=True)
                yield Measured(
                    count, statistics.median(seconds), statistics.median(cpu), sum(right), count * repeats
                )
