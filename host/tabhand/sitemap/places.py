"""Names a site's pages and the ways to them, and sums a page up without its data."""

import hashlib
import re
from collections import Counter
from collections.abc import Iterable, Sequence
from typing import Literal
from urllib.parse import urlsplit

from pydantic import BaseModel, ConfigDict

from tabhand.protocol.table import Element, Page
from tabhand.text.words import fold, words

SIDES = ("navigation", "header", "footer", "aside", "menu", "toolbar")
MAX_LABELS, MAX_EXITS = 80, 120
_LABEL_WORDS = 8
_PARAMETERS = re.compile(r"[?&]([^=&]+)=([^\W\d][\w.-]*)(?=&|$)")
_IDENTIFIER = re.compile(r"[^/]*\d[^/]*")

Kind = Literal["field", "select", "toggle", "button", "link", "saying"]


class Label(BaseModel):
    model_config = ConfigDict(frozen=True)

    kind: Kind
    """A `saying` is a goal's words for what a proved run found here."""
    name: str


class Place(BaseModel):
    """What a link or an opener brings up."""

    labels: list[Label] = []
    exits: list[str] = []
    """The names of the places that its own links and openers lead to."""


def origin_of(url: str) -> str:
    address = urlsplit(url)
    return f"{address.scheme}://{address.netloc}"


def without_anchor(url: str) -> str:
    """A fragment such as `#/orders` is a single-page app's route, and names another page."""
    return re.sub(r"#(?![/!]).*", "", url)


def digest(text: str) -> str:
    """An address may hold a record's name, so none is kept as written."""
    return hashlib.sha256(text.encode()).hexdigest()[:10]


def page_name(url: str) -> str:
    """The same for the pages of one template, such as /tickets/12 and /tickets/13."""
    address = urlsplit(url)
    route, _, query = address.fragment.partition("?")
    path = _IDENTIFIER.sub("*", f"{address.path.rstrip('/')}/{route.strip('/')}")
    return digest(f"{path}?{sorted(_PARAMETERS.findall(f'?{address.query}&{query}'))}")


def has_address(element: Element) -> bool:
    return element.href.startswith("http") and not element.href.endswith("#")


def exit_name(page: Page, element: Element) -> str:
    """The name of the place that a control leads to. Outside the site's frame, it depends on the page."""
    if has_address(element):
        return page_name(element.href)
    within = "" if element.landmark in ("navigation", "header", "aside", "menu") else page_name(page.url)
    return digest(f"{within} {element.role} {re.sub(r'[0-9]', '', element.name)} {element.hint}")


def _kind(element: Element) -> Kind | None:
    if "select" in element.operations:
        return "select"
    if "type" in element.operations:
        return "field"
    if element.checked is not None:
        return "toggle"
    return None if "click" not in element.operations else "link" if has_address(element) else "button"


def data_of(page: Page) -> set[str]:
    """The texts that may be a record's: cells, values, and the names that the page goes by."""
    furniture = {element.row for element in page.elements if element.landmark in SIDES}
    rows = (row for row in page.rows if row.id not in furniture or row.cells)
    texts = [text for row in rows for text in (row.text, *row.cells.values(), *row.parts)]
    texts += [element.value or "" for element in page.elements if element.checked is None]
    texts += [*page.headings[:1], *re.split(r" [-–—|·] ", page.title)]
    return {" ".join(words(text)) for text in texts if len(text) > 2} - {""}


def is_impersonal(name: str, data: Iterable[str]) -> bool:
    said = f" {' '.join(words(name))} "
    is_plain = 0 < len(words(name)) <= _LABEL_WORDS and not re.search(r"[\d@/\[]", name)
    return is_plain and not any(f" {text} " in said for text in data)


def summary(page: Page, elements: Sequence[Element]) -> Place:
    rows, data = {row.id: row for row in page.rows}, data_of(page)
    repeats = Counter(element.name for element in page.elements if element.row is not None)
    labels: dict[Label, None] = {}
    exits: dict[str, None] = {}
    for element in elements:
        if element.secret or (kind := _kind(element)) is None:
            continue
        row = rows.get(element.row) if element.row is not None else None
        is_furniture = element.landmark in SIDES or element.role in ("tab", "menuitem")
        # A link among the content is most often a record's name, and only a repeated button is a command.
        is_own = is_furniture or (kind != "link" and element.role != "clickable" and not row)
        is_command = kind == "button" and row and repeats[element.name] > 1 and element.name not in row.text
        name = re.sub(r"[\s(]+\d+\)?$", "", element.name or element.placeholder)
        if (is_own or is_command) and is_impersonal(name, data):
            labels[Label(kind=kind, name=name)] = None
        is_index = not row or is_furniture or not (row.cells or re.search(r"\d", fold(row.text)))
        if kind in ("link", "button") and is_index and element.risk != "consequential":
            exits[exit_name(page, element)] = None
    return Place(labels=list(labels)[-MAX_LABELS:], exits=list(exits)[:MAX_EXITS])
