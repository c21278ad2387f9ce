"""Which pages of a list a goal means."""

import re

from tabhand.intent.tree import Pages


def _compiled(source: str) -> re.Pattern[str]:
    return re.compile(re.sub(r"\n\s*", "", source))


_PAGES = r"(?:pages?|seiten|paginas)"
_ALL_PAGES = _compiled(
    rf"""\b(?:(?:on|across|from|over|in|of|through|auf|uber|en|de|sur) )?(?:(?:all|every|each|allen?
    |todas|toutes)(?: (?:of )?(?:the|las|les))?(?: \d+)?|across(?: the)?) {_PAGES}\b|[在从]?(?:所有
    |全部|每一?)页面?[上中的]*"""
)
_THIS_PAGE = _compiled(
    r"""\b(?:(?:just|only) )?(?:(?:on|from|in|of|auf|en|de|sur) )?(?:this|the current|dieser|esta
    |cette)\s(?:page|screen|seite|pagina)(?: only| alone)?\b|\b(?:on screen|visible
    |currently shown)\b|在?(?:本|这一?|当前)页面?[上中的]*"""
)


def pages_in(folded: str) -> tuple[Pages, str]:
    """Also the text without the words that say so."""
    if _ALL_PAGES.search(folded):
        return "all", _ALL_PAGES.sub(" ", folded)
    return "this" if _THIS_PAGE.search(folded) else "", _THIS_PAGE.sub(" ", folded)
