"""Which open tabs a description means, and whether it means one of the page's own tabs instead."""

import re
from collections.abc import Callable, Sequence
from urllib.parse import unquote, urlsplit

from tabhand.answers import grammar
from tabhand.answers.similarity import nearness
from tabhand.answers.terms import Terms, found_in, phrase_of, terms_of
from tabhand.models.meaning import Meaning
from tabhand.protocol.table import Page
from tabhand.protocol.tabs import OpenTab
from tabhand.text.lexicon import EVERY, position_of
from tabhand.text.words import fold, same, words

_SAME = 0.6
MENTIONS = re.compile(
    r"(?<![^\W\d])(?:(?:browser[ -]?)?tabs?|registerkarten?|pesta[ñn]as?|onglets?)\b|标签页?|选项卡",
    re.IGNORECASE,
)
_IDLE = EVERY | frozenset(
    [
        "open",
        "opened",
        "other",
        "others",
        "another",
        "else",
        "browser",
        "window",
        "showing",
        "has",
        "having",
        "contains",
        "containing",
        "called",
        "named",
        "titled",
        "any",
        "both",
        "remaining",
        "rest",
        "anderen",
        "offenen",
        "otra",
        "otras",
        "demas",
        "abiertas",
        "autre",
        "autres",
        "ouverts",
    ]
)
_EXCEPT = re.compile(
    r"\b(?:except(?: for)?|but(?: not| keep| leave)?|apart from|other than|besides|ausser|excepto"
    r"|menos|sauf)\b|除了"
)
_THIS = re.compile(r"(?:this|the current|current|the active|diesen|esta|cet|这个|当前|本)(?: one)?")
_OTHERS = re.compile(r"\b(?:others?|else|rest|anderen|otras?|demas|autres?)\b|其[他它余]")
_COPIES = re.compile(r"\b(?:duplicated?|duplicates|dupes?|doppelten?|duplicadas|en double)\b|重复的?")
_OUTSIDE = re.compile(
    r"\b(?:my|browser|other|window|mein\w*|anderen?|mis?|otras?|mon|mes|autres?)\b|我的|浏览器|其他"
)
_SEVERAL = re.compile(r"\b(?:tabs|all|every|any|both|alle|registerkarten|pestanas|onglets)\b|所有|全部")
_SEPARATOR = re.compile(r"\s[-–—|·•/»]+\s|\s*[|｜_]\s*|:\s")


def _bare(description: str) -> str:
    return " ".join(MENTIONS.sub(" ", fold(description)).replace("- ", " ").split())


def terms_for(description: str) -> Terms:
    text = re.sub(r"所有|全部|其[他它余]|打开的", " ", _bare(description))
    return tuple(term for term in terms_of(text) if term not in _IDLE)


def means_several(description: str) -> bool:
    return bool(_SEVERAL.search(fold(description)))


def is_outside(description: str) -> bool:
    """ "My jira tab" and "all the tabs" are the browser's, even where none fits."""
    return bool(_OUTSIDE.search(fold(description)))


def is_this(description: str) -> bool:
    return bool(_THIS.fullmatch(_bare(description)))


def page_has(description: str, page: Page, links: bool) -> bool:
    """Whether the page has such a tab itself. `links` counts one drawn as a plain link or button."""
    terms, bare = terms_for(description), _bare(description)
    controls = [
        element for element in page.elements if "click" in element.operations and element.state != "collapsed"
    ]
    tabs = [element for element in controls if element.role == "tab"]
    if "browser" in fold(description) or not terms:
        return False
    if _place(bare) is not None and (tabs or any(MENTIONS.search(element.name) for element in controls)):
        return True
    if any(len(found_in(terms, f"{tab.name} {tab.hint}")) == len(terms) for tab in tabs):
        return True
    names = (
        re.sub(r"[\s(]*\d+\)?$", "", element.name)
        for element in controls
        if not _leaves(element.href, page.url)
    )
    return links and any(same(phrase_of(terms), phrase_of(terms_for(name))) for name in names)


def _leaves(href: str, url: str) -> bool:
    return bool(href) and urlsplit(href).netloc != urlsplit(url).netloc


def _place(bare: str) -> str | None:
    match = re.fullmatch(
        rf"(?:the |my )?(?:#|no\.? |number )?(\d\d?|next|previous|prev|{grammar.ORDINAL.pattern})", bare
    )
    return match[1] if match else None


def _site_names(tab: OpenTab) -> list[str]:
    """Its host's labels, and the end of its title, where a site signs its pages."""
    host = urlsplit(tab.url).hostname or ""
    parts = _SEPARATOR.split(re.sub(r"^\(\d+\) ", "", tab.title))
    return [host.removeprefix("www."), *host.split(".")[:-1], parts[-1]]


def _rank(terms: Terms, tab: OpenTab) -> int:
    """3 for the site's own name, 2 for words of the title, 1 for the address or parts of words."""
    if any(same(phrase_of(terms), name) for name in _site_names(tab)):
        return 3
    address = urlsplit(tab.url)
    if len(found_in(terms, f"{tab.title} {address.hostname}")) == len(terms):
        return 2
    names = "".join(words(" ".join(_site_names(tab))))
    inside = {at for at, term in enumerate(terms) if len(term) > 3 and term.isalpha() and term in names}
    return int(
        len(inside | found_in(terms, f"{tab.title} {address.netloc} {unquote(address.path)}")) == len(terms)
    )


def _by_words(terms: Terms, tabs: Sequence[OpenTab], least: int = 1) -> list[OpenTab]:
    ranks = [_rank(terms, tab) for tab in tabs]
    return [tab for tab, rank in zip(tabs, ranks, strict=True) if rank == max(least, *ranks)]


def _by_meaning(terms: Terms, tabs: Sequence[OpenTab], meaning: Meaning) -> list[OpenTab]:
    """ "The mail tab" for "Inbox". A name, such as a site's, has no synonyms."""

    def near(tab: OpenTab) -> float:
        rest = tuple(term for at, term in enumerate(terms) if at not in found_in(terms, tab.title))
        if any(term[0].isdigit() or (term.isascii() and not meaning.is_word(term)) for term in rest):
            return 0
        parts = [
            tuple(term for term in terms_of(part) if term.isalpha())
            for part in _SEPARATOR.split(tab.title)[:1]
        ]
        return max((nearness(meaning, rest, part) for part in parts), default=0)

    scores = [near(tab) for tab in tabs]
    return [tab for tab, score in zip(tabs, scores, strict=True) if score >= max(_SAME, max(scores) - 0.05)]


def candidates(
    description: str, tabs: Sequence[OpenTab], here: int, meaning: Callable[[], Meaning] | None
) -> list[OpenTab]:
    """For one tab: those that fit alike, last used first. Without `meaning`, only a site's name counts."""
    terms, bare = terms_for(description), _bare(description)
    others = sorted((tab for tab in tabs if tab.id != here), key=lambda tab: -tab.last_used)
    own = [tab for tab in tabs if tab.id == here]
    if meaning is None:
        return _by_words(terms, others, least=3) if terms else []
    if is_this(description):
        return own
    if place := _place(bare):
        strip = [tab for tab in tabs if own and tab.window == own[0].window]
        if place in ("previous", "prev") or not strip:
            return others[:1]
        position = (strip.index(own[0]) + 1) % len(strip) + 1 if place == "next" else position_of(place) or 0
        return [strip[position - (position > 0)]] if 0 < abs(position) <= len(strip) else []
    if not terms:
        return others
    ranks = [max((_rank(terms, tab) for tab in group), default=0) for group in (others, own)]
    if any(ranks):
        return _by_words(terms, others if ranks[0] >= ranks[1] or ranks[0] > 1 else own)
    return _by_meaning(terms, others, meaning())


def doomed(description: str, tabs: Sequence[OpenTab], here: int) -> list[OpenTab] | None:
    """All that have the words. None if an exception fits no tab, as a misread one would."""
    wanted, *spared = _EXCEPT.split(fold(description), maxsplit=1)
    window = next((tab.window for tab in tabs if tab.id == here), 0)

    def named(text: str) -> list[OpenTab]:
        pieces = re.split(r",|&|\b(?:and|or|und|y|et)\b|[和、]", text)
        found = {tab.id for piece in pieces if is_this(piece) for tab in tabs if tab.id == here}
        for terms in filter(None, map(terms_for, pieces)):
            found |= {tab.id for tab in _by_words(terms, tabs)}
        return [tab for tab in tabs if tab.id in found]

    side = re.search(r"\b(?:to|on) the (left|right)(?: of this(?: one)?)?", wanted)
    rest = _COPIES.sub(" ", wanted.replace(side[0], " ") if side else wanted)
    if terms_for(rest):
        chosen = named(rest)
    else:
        # With no description, as the browser's own "Close other tabs" does: this window, and not the pinned.
        chosen = [tab for tab in tabs if (tab.window == window or _COPIES.search(wanted)) and not tab.pinned]
    if _COPIES.search(wanted):
        original = next((tab.same_as for tab in tabs if tab.id == here), None)
        chosen = [tab for tab in chosen if (tab.same_as is not None or tab.id == original) and tab.id != here]
    if side:
        at = next((at for at, tab in enumerate(tabs) if tab.id == here), 0)
        chosen = [tab for tab in chosen if tab in (tabs[:at] if side[1] == "left" else tabs[at + 1 :])]
    kept = named(spared[0]) if spared else []
    if spared and not kept:
        return None
    return [tab for tab in chosen if tab not in kept and not (tab.id == here and _OTHERS.search(wanted))]
