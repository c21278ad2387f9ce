"""Goals about other tabs, told apart by their form. What the goal wants done there keeps its own spelling."""

import re
from dataclasses import dataclass
from typing import Literal, cast

from tabhand.answers.asking import outside_quotes

_TAB = r"(?:(?:browser[ -]?)?tabs?|registerkarten?|pesta[ñn]as?|onglets?)"
_TAB_ZH = r"(?:标签页?|选项卡)"
MENTIONS = re.compile(rf"(?<![^\W\d]){_TAB}\b|{_TAB_ZH}", re.IGNORECASE)
_NO_OPEN_TAB = re.compile(
    r"\b(?:press|hit|tap|shift|ctrl|alt|new|neuen|nueva|nouvel)[ +-](?:the )?(?:tab|pestaña"
    r"|onglet)\b|\btab key",
    re.IGNORECASE,
)
_COURTESY = re.compile(
    r"^(?:(?:hey|ok|now|please|pls|just|(?:can|could|would) you|bitte|por favor)\b[ ,]*|请|帮我)+"
    r"|(?:[ ,]+(?:please|pls|bitte|for me|thanks))?[\s.!?。]*$",
    re.IGNORECASE,
)
_WORD = r"(?:(?!(?:in|on|from|into|to|and|then|aus|im|dans|depuis|en)\b)[^\s,;:]+)"
_DETERMINER = r"(?:the|my|that|our|dem|den|der|meine[mn]?|la|mi|mon|l['’])"
# "the mail tab", "the tab with my order", "la pestaña de correo", "dem Tab Bestellung".
_BEFORE = rf"(?:{_WORD}[ -]){{1,6}}{_TAB}"
_AFTER = rf"(?:{_DETERMINER} ?)?{_TAB} (?:{_WORD} ?){{1,6}}?"
_THAT_TAB = rf"(?:(?<!\S){_AFTER}|{_BEFORE})"
_IN = r"(?:over in|in|on|im|en|dans|sur)"
_GO = (
    r"(?:(?:go|switch|jump|flip|move|head|change|get|take me|bring me|navigate|swap)(?: back"
    r"| over)?(?: to)?|back to|open(?: up)?|show(?: me)?"
    r"|(?:bring|pull) up|focus(?: on)?|activate|find|select|where(?:'s| is)|(?:geh|wechsel|wechsle"
    r"|spring)e? (?:zur[üu]ck )?(?:zum|zu|in|auf)|zeige?(?: mir)?|[öo]ffne"
    r"|(?:ve|ir|vete|cambiar?|vuelve|pasa) a|abre|muestra|(?:va|aller|allez|passe|bascule|retourne"
    r"|reviens) (?:[àa]|sur|vers|dans)|ouvre|affiche)"
)
_CLOSE = (
    r"(?:close(?: down| out(?: of)?)?|shut(?: down)?|kill|get rid of|schlie(?:ß|ss)e?|cierra|cerrar"
    r"|ferme[rz]?)"
)
_COPY = (
    r"(?:copy|paste|take|grab|get|put|insert|enter|type|bring|transfer|use|kopiere?|[üu]bernimm"
    r"|copiar?|pega|copier?|colle)"
)
_FROM = r"(?:from|out of|off|in|on|aus|vom|von|desde|de|depuis)"
_INTO = (
    r"(?:,? (?:and |then |and then )?(?:paste|put|type|enter|stick|drop|fill)(?: it"
    r"| that)?)?(?: over)? (?:(?:into|in|to|as|for|ins|en|al?|dans) |(?=here|hier))"
)

Kind = Literal["switch", "close", "work", "copy", "list"]
_FORMS: list[tuple[Kind, re.Pattern[str]]] = [
    (cast(Kind, kind), re.compile(source, re.IGNORECASE))
    for kind, source in (
        (
            "list",
            r"(?:list|show(?: me)?|what|which|how many)(?: are)?(?: all)?(?: of)?(?: my"
            rf"| the)?(?: open)? (?P<tab>(?:{_WORD} ){{0,3}}?(?:browser )?tabs)(?: (?:are|do"
            r"|have) (?:i |there )?(?:have|got)? ?(?:open)?)?",
        ),
        (
            "copy",
            rf"{_COPY} (?P<value>.+?) {_FROM} (?P<tab>{_THAT_TAB}){_INTO}(?P<field>.+?)(?: {_IN} "
            rf"(?P<target>{_THAT_TAB}))?",
        ),
        (
            "copy",
            r"(?:copy|paste|kopiere?|copiar?|copier?) (?P<value>.+?)(?: from (?:here"
            rf"|this page))?{_INTO}(?P<field>.+?) {_IN} (?P<target>{_THAT_TAB})",
        ),
        (
            "copy",
            r"(?:fill(?: in| out)?|set|populate) (?P<field>.+?) (?:with|to"
            rf"|using) (?P<value>.+?) {_FROM} (?P<tab>{_THAT_TAB})",
        ),
        (
            "copy",
            rf"{_COPY} (?P<value>.+?) (?:(?:into|in|to) |(?=here))(?P<field>.+?) from (?P<tab>{_THAT_TAB})",
        ),
        ("copy", rf"(?:copy|paste|insert|enter|type|fill in) (?P<value>.+?) from (?P<tab>{_THAT_TAB})"),
        ("copy", rf"(?:copy|paste) (?P<value>.+?)(?: over)? (?:into|to) (?P<target>{_THAT_TAB})"),
        (
            "copy",
            rf"[把将从]?(?P<tab>.+?{_TAB_ZH})[里中上]?的?(?P<value>.+?)(?:复制|粘贴|填)[到入进](?P<field>.+)",
        ),
        ("copy", rf"从(?P<tab>.+?{_TAB_ZH})[里中上]?复制(?P<value>.+?)到(?P<field>.+)"),
        (
            "work",
            rf"(?:{_IN}|{_GO}) (?P<tab>{_THAT_TAB})(?:[,:;]|,? (?:and then|and|then|und|y|et"
            r"|puis)) (?P<goal>.+)",
        ),
        ("work", rf"{_IN} (?P<tab>{_BEFORE}) (?P<goal>.+)"),
        (
            "work",
            rf"(?:在|(?:切换|转|回|跳)?[到去])(?P<tab>.+?{_TAB_ZH})[里中上]?[，, ]*(?:然后"
            rf"|并)?(?P<goal>.{{2,}})",
        ),
        ("close", rf"{_CLOSE} (?P<tab>(?:.+[ -])?{_TAB}(?:[ ,].+)?)"),
        ("close", rf"(?P<tab>(?:\S+[ -]){{1,5}}{_TAB}) (?:schlie(?:ß|ss)en|zumachen)"),
        ("close", rf"关[闭掉](?P<tab>.*{_TAB_ZH})"),
        ("close", rf"把(?P<tab>.*{_TAB_ZH})(?:都|全部?)?关[闭掉了]+"),
        ("switch", rf"{_GO} (?P<tab>{_BEFORE}|(?:{_DETERMINER} ?)?(?:browser )?{_TAB} [^,;]+)"),
        ("switch", rf"(?:(?:切换?|转|回|跳转?)?[到去至]|打开)(?P<tab>.+{_TAB_ZH})"),
        ("work", rf"(?P<goal>.+),? (?:{_IN}|from) (?P<tab>{_THAT_TAB})"),
        ("switch", rf"(?P<tab>(?:my |the )?\S+[ -]{_TAB})"),
    )
]
_SITE = re.compile(
    r"(?:switch(?: back| over)? to|(?:go|jump|take me) back to|back to) (?P<tab>[\w.-]+(?: [\w.-]+)?)",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class TabGoal:
    kind: Kind
    tab: str = ""
    """The words for the tab. For a copy, its source; none means this tab."""
    goal: str = ""
    value: str = ""
    field: str = ""
    target: str = ""
    """The words for the tab that a copy goes to."""
    by_site: bool = False
    """The goal has no word for a tab, so only a site's name will do."""


def tab_goal_in(goal: str) -> TabGoal | None:
    if len(goal) > 1000:
        return None
    text = _COURTESY.sub("", " ".join(goal.split()))
    bare = outside_quotes(text)
    bare = _NO_OPEN_TAB.sub(lambda match: "_" * len(match[0]), bare)
    if not MENTIONS.search(bare):
        site = _SITE.fullmatch(text)
        return TabGoal("switch", site["tab"], by_site=True) if site else None
    for kind, form in _FORMS:
        if match := form.fullmatch(bare):
            parts = {
                name: text[slice(*match.span(name))].strip(" ,")
                for name, found in match.groupdict().items()
                if found
            }
            if "goal" in parts and goal.rstrip().endswith("?"):
                parts["goal"] += "?"
            return TabGoal(kind, **parts, by_site=False)
    return None
