"""Recognises a goal that points at an earlier run. The words that do so are a closed class in each language.

Patterns are written as `Phrase.folded` leaves a text: lower case, without accents.
"""

import re
from dataclasses import dataclass

from tabhand.agent.narration import label_of
from tabhand.goals.words import content, coverage, same, words
from tabhand.memory.phrasing import Phrase, core, pattern
from tabhand.protocol.table import Page

_LONGEST = 300


@dataclass(frozen=True)
class Repeat:
    when: str = ""
    """Empty for the last run."""
    changes: str = ""
    topic: str = ""
    """Words that say which run."""
    certain: bool = True
    """If not, the goal is an ordinary one unless a run fits."""


@dataclass(frozen=True)
class Other:
    description: str = ""
    certain: bool = True
    """If not, the goal is an ordinary one unless the last run bears it out."""
    refuses: bool = False
    """It begins with a no."""


_NOW = r"(?:(?:and|now|und|jetzt|nun|y|ahora|et|maintenant),? |现在|那)*"
_DO = r"""(?:(?:let's )?(?:do|run|try|go)|mach|mache|versuche?|probier|haz|hazlo|intentalo|intenta|prueba
    |fais|refais|essaie)"""
_IT = r"""(?:it|that|this|(?:the |my )?(?:last|previous) (?:one|run|goal|thing|task|action|command)
    |es|das|eso|ca|le|cela)"""
_AGAIN = r"""(?:again|once more|once again|one more time|another time|noch ?(?:ein)?mal|erneut
    |otra vez|de nuevo|una vez mas|encore(?: une fois)?|a nouveau|de nouveau)"""
_SAME = r"""(?:(?:exactly |genau |exactement )?(?:(?:the )?same(?: things?| one| deal)?|ditto|likewise|idem
    |dito
    |das ?(?:selbe|gleiche)|genauso|ebenso|lo mismo|igual|pareil|(?:la )?meme chose|de meme|rebelote))"""
_REDO = (
    r"(?:repeat|redo|re-?run|retry|wiederholen?|repite|repetir|reintentar?|repete|refais|recommence|reessaie)"
)
_WHEN = r"""(?:yesterday|last (?:time|week|month)|before|earlier|previously|usual|always|today|this morning
    |(?:on |last )?(?:mon|tues|wednes|thurs|fri|satur|sun)day|the day before yesterday|\d+ days ago
    |(?:vor)?gestern|(?:beim )?letzte[sn] mal|letzte woche|vorhin|vorher|zuvor|eben|immer|heute
    |(?:am |letzten )?(?:montag|dienstag|mittwoch|donnerstag|freitag|samstag|sonntag)
    |(?:ante)?ayer|la (?:ultima|otra) vez|la semana pasada|antes|siempre|hoy
    |(?:el )?(?:lunes|martes|miercoles|jueves|viernes|sabado|domingo)(?: pasado)?
    |(?:avant-)?hier|la derniere fois|la semaine derniere|avant|tout a l'heure|d'habitude|ce matin
    |(?:lundi|mardi|mercredi|jeudi|vendredi|samedi|dimanche)(?: dernier)?)"""
_WHEN_ZH = r"(?:昨天|前天|今天|上一?次|上周.?|周.|星期.|刚才|之前|平时)"
_AS = r"(?:(?:just )?(?:as|like)(?: i did)? |wie |que (?:el de |lo de )?|qu'|como |comme )"
_BUT = r"""(?:but|except|only|just|this time|today|now|for|with|to|on|in|at|using|aber|nur|diesmal|fur|mit|bei
    |pero|solo|salvo|esta vez|para|con|mais|sauf|cette fois|pour|avec|sur)"""
_CHANGES = rf"(?P<changes>(?: ?[,:;-] ?| (?={_BUT}\b|\d)).+)?"
_CHANGES_ZH = r"(?P<changes>(?:[, ]|(?=但|不过|只是|改|换|把|给|这次)).+)?"

_REPEATS = [
    pattern(_NOW + source)
    for source in (
        rf"""(?:{_DO}[ -])?(?:{_IT} )?(?:{_AGAIN} )?(?:{_SAME}(?: {_AGAIN})?|{_AGAIN})(?: versuchen)?
        (?: {_AS}(?P<when>{_WHEN}))?(?: {_AGAIN})?{_CHANGES}""",
        rf"(?:{_DO}[ -](?:{_IT} )?)?{_AS}(?P<when>{_WHEN}){_CHANGES}",
        rf"""(?:{_REDO}|{_DO}) (?:what i did |the one from |lo de |das von )?(?P<when>{_WHEN})(?:'s(?: \w+)?)?
        (?: {_AGAIN})?{_CHANGES}""",
        rf"(?:{_REDO} (?:{_IT}|{_SAME})|repitelo){_CHANGES}",
        rf"(?!redo){_REDO}|erneut versuchen|reessayer",
        rf"{_REDO} (?P<changes>(?:but|aber|pero|mais) .+|(?:for|with|fur|para|pour) \D+)",
        rf"(?:do|mach|haz|fais) {_IT} (?P<changes>(?:for|with|fur|mit|para|con|pour|avec|auch|aussi) .+)",
        rf"(?:和|跟|像|照|与)(?P<when>{_WHEN_ZH})(?:的)?(?:一样|那样|相同)(?:再来一次)?{_CHANGES_ZH}",
        rf"""(?:同样|一样|照样)?的?(?:再(?:来|做|试|执行|运行)?一[次遍]|再来|重[复试做来](?:一[次遍下]
        |{_WHEN_ZH}的?(?:操作)?)?
        |同样的?(?:操作)?|一样的?|同上){_CHANGES_ZH}""",
        r"(?:给|对|为)(?P<about>.+?)(?:也|再)(?:一样|这样做?|[来做]一[次遍]|做同样的(?:操作|事)?)",
    )
]
_LOOSE_REPEATS = [
    pattern(source)
    for source in (
        rf"(?:{_DO} )?(?:the )?same (?P<topic>[\w ]+?) as (?P<when>{_WHEN}){_CHANGES}",
        rf"(?P<topic>[\w ]+?),? (?:{_SAME} {_AS}|like |as |wie |como |comme )(?P<when>{_WHEN}){_CHANGES}",
    )
]
_ALSO = pattern(
    rf"""(?:{_NOW}(?<= )(?:for|fur|para|pour) |what about |(?:same again|another one for) (?=\w+$)
    |(?=\S+ (?:too|as well|auch|tambien|aussi)$))(?!(?:the|an?|my|me|that|this|it|die|das|el|la|le|les) )
    (?P<about>[^,]{{1,40}})"""
)

_THAT = r"""(?:not (?:that|this)(?: one| \w+(?=,|$))?|(?:that's |that was |that is )?(?:the )?wrong \w+
    |(?:that's|that was|that is) not (?:it|the one|the right one|what)(?: i meant| i wanted)?
    |nicht (?:der|die|das|den|diese[nrs]?)(?: da| hier)?(?=,|$| sondern)|(?:der|die|das) falsche(?: \w+)?
    |falsche[rs] \w+
    |no (?:es )?(?:es|est)[aeo]\b|(?:es|est)[aeo] no|\w+ equivocad[oa]
    |(?:ce n'est )?pas (?:celui|celle)[ -](?:la|ci)|pas (?:le bon|la bonne|ca)|mauvaise? \w+
    |不是[这那]一?个|[点选]错了)"""
_NO = rf"""(?:{_THAT}|(?:no+|nope|nah|oops|sorry|wait|wrong|actually|i meant?|nein|nee|falsch|sondern
    |ich meinte?|sino|me refiero a|queria|non|plutot|je voulais(?: dire)?)\b
    |不是|不对|错了|不|我是说|我要的是|是)"""
_NOES = rf"(?:(?:{_NO}[ ,.!:;-]*){{1,4}})"
_TAKE = r"""(?:(?:click|press|use|try|take|pick|choose|select|open|tick|check|hit|do|i want)(?: on)? |nimm[ ]
    |klicke? (?:auf )?|usa |pulsa |elige |prends |clique sur |choisis |点击?|选择?|用|换|要)?"""
_THE_OTHER = r"""(?:(?:the )?other\b|a different\b|(?:der|die|das|den) anderen?\b|(?:el|la|al) otr[oa]\b
    |l'autre\b|另外?一个|另外那个)"""
_OTHER = pattern(
    rf"(?P<no>{_NOES}?){_TAKE}(?P<other>{_THE_OTHER}) ?(?P<description>[^,]{{0,60}}?)(?: instead)?"
)
_DESCRIBED = pattern(
    rf"""{_NOES}{_TAKE}(?:(?:the|der|die|das|den|el|la|le|celui|celle) |(?=第|最后|[上下左右]))
    (?P<description>[^,]{{1,60}}?)(?: instead)?"""
)
_REFUSED = pattern(rf"{_NOES}?{_THAT}")
_RETRY = re.compile(r"try|versuch|intent|essa[iy]|试")


def reference_in(goal: str) -> Repeat | Other | None:
    if len(goal) > _LONGEST:
        return None
    phrase = core(goal)
    for source in _REPEATS:
        if (found := phrase.match(source)) is not None:
            about = found.get("about", "")
            return Repeat(found.get("when", ""), found.get("changes") or (about and f"for {about}"))
    for source in _LOOSE_REPEATS:
        if found := phrase.match(source):
            return Repeat(found["when"], found["changes"], found["topic"], certain=False)
    if found := phrase.match(_ALSO):
        return Repeat(changes=f"for {found['about']}", certain=False)
    if phrase.match(_REFUSED) is not None:
        return Other()
    if found := phrase.match(_OTHER):
        description = found["description"]
        if same(found["other"], "other") and not found["no"] and not same(description, "one"):
            return None  # "select other" names an option
        return Other(description, bool(found["no"]) or same(description, "one") or not description)
    if found := phrase.match(_DESCRIBED):
        return Other(found["description"], certain=False, refuses=True)
    return None


def names_a_control(goal: str, reference: Repeat | Other, page: Page) -> bool:
    """Whether the page has something of that very name, such as a Try again button."""
    said = core(goal)
    labels = [label_of(element) for element in page.elements if element.operations]
    if any(same(said.text, label) for label in labels):
        return True
    if isinstance(reference, Other):
        named = (label for label in labels if re.match(r"(other|andere|otr[oa]|autre)", Phrase(label).folded))
        return not reference.certain and any(coverage(label, said.text) == 1 for label in named)
    if _RETRY.search(said.folded) and reference == Repeat():
        return any(
            _RETRY.search(Phrase(label).folded) and reference_in(label) == Repeat() for label in labels
        )
    if len(words(said.text)) > 1 and any(coverage(said.text, label) == 1 for label in labels if label):
        return len(content(said.text)) > 1  # "same for billing" beside "Use the same address for billing"
    return False
