"""The control that a goal means by the next page, also where the page shows no list to walk."""

import re
from collections.abc import Iterator

from tabhand.goals.words import fold
from tabhand.protocol.table import Element, Page

_PAGE = r"(go to |zur |ir a la |aller a la )?(the )?(page |pagina |seite )?"
_LISTED = r"( (page|seite|pagina|results?|posts?|entries|items|messages|\d+))*"
_NEXT = re.compile(rf"{_PAGE}(next|older|weiter|nachste|vor|altere|siguientes?|suivante?s?){_LISTED}|下一?页")
_MORE = re.compile(
    r"""(load|show|see|view|fetch)\ (\d+\ )?(more|older|earlier|next)\b.{0,24} | more\ (results|items|posts)
    | (\d+\ )?(mehr|weitere|altere)\b.{0,24}(laden|anzeigen|zeigen)
    | (cargar|mostrar|ver)\ (\d+\ )?mas\b.{0,24}
    | (charger|afficher|voir)\ (\d+\ de\ )?(plus|davantage|la\ suite)\b.{0,24}
    | (加载|显示|查看)更多.{0,6}""",
    re.VERBOSE,
)
_NUMBER = re.compile(rf"{_PAGE}(?:第 ?)?(?P<number>\d{{1,5}})( ?页)?")
_ARROWS = " <>‹›«»←→.…"


def _pagers(page: Page) -> Iterator[Element]:
    """A pager may be laid out as a list, but none of its links is one of many rows' own."""
    rows = {row.id: row for row in page.rows}
    for element in page.elements:
        row = rows.get(element.row or 0)
        is_alone = row is None or len(row.text) <= len(element.name) + 12
        leads_here = element.href == page.url and "#" not in element.href
        is_ready = element.state == "ready" and "click" in element.operations and element.checked is None
        if is_ready and is_alone and not element.in_header and not leads_here:
            yield element


def _named(page: Page, pattern: re.Pattern[str], *signs: str) -> Element | None:
    pagers = list(_pagers(page))
    for element in pagers:
        is_sign = not element.name.strip(_ARROWS)
        if pattern.fullmatch(fold(element.hint if is_sign else element.name).strip(_ARROWS)):
            return element
    return next((element for sign in signs for element in pagers if element.name == sign), None)


def _numbered(page: Page) -> tuple[dict[int, Element], int]:
    """The links to pages by number, and the number of this one: it is marked, or is the one left out."""
    offered = set(map(id, _pagers(page)))
    links: dict[int, Element] = {}
    current = None
    for element in page.elements:
        match = _NUMBER.fullmatch(fold(element.name))
        if match and (id(element) in offered or element.href == page.url or element.selected):
            links[int(match["number"])] = element
            if element.selected or (element.href == page.url and "#" not in element.href):
                current = current or int(match["number"])
    # A lone number is as likely to be a badge, unless it leads to a page of that number.
    if len(links) == 1 and not any(re.search(rf"[=/]{n}\b", link.href) for n, link in links.items()):
        links = {}
    if current is None and links:
        named = re.search(r"[?&/](?:page|paged|pg|p)[=/](\d+)", page.url)
        gaps = (n for n in range(1, max(links) + 2) if n not in links)
        current = int(named[1]) if named and int(named[1]) not in links else 0
        if not (current and (current - 1 in links or current + 1 in links)):
            current = next(gaps)
    return links, current or 0


def more_rows(page: Page) -> Element | None:
    """What adds rows to those shown."""
    return _named(page, _MORE)


def next_page(page: Page) -> Element | None:
    """What shows the rows after these, in their place or below them. None on the last page."""
    if named := _named(page, _NEXT) or more_rows(page):
        return named
    links, current = _numbered(page)
    return links.get(current + 1) or (None if links else _named(page, _NEXT, "›", ">", "→", "»"))
