"""Closed classes of words, in English, German, Spanish, French and Chinese. Open vocabulary is the encoder's.

All are written as `words.fold` leaves them: lower case, without accents.
"""

import re

from tabhand.text.tokens import CJK


def _set(words: str) -> frozenset[str]:
    return frozenset(words.split())


FILLERS = _set(
    "a an the this that these those my our your his her their its it me us i we you "
    "of to for in on at by from with "
    "as and or is are be s t d l please pls plz just then one ones about into "
    "der die das den dem des ein eine einen einem mein meine meinen meinem "
    "von zum zur im bei und fur mit bitte "
    "el la los las un una de del mi mis y en por para con al "
    "le les du une mon ma mes et dans pour sur au aux 的 了"
)
NEGATIONS = _set(
    "not no non without never t dont arent isnt havent doesnt nicht kein keine ohne sin pas sans 不 非 未 没"
)
# Words that turn a switch's meaning round: "Hide grid" is on when the grid is off.
REVERSERS = NEGATIONS | _set(
    "hide hidden disable disabled deactivate deactivated inactive mute muted block blocked prohibit prevent "
    "suppress suspend suspended ban banned lock locked pause paused "
    "stop skip off disallow deny exclude unsubscribe"
)
YES = _set("yes on true enabled enable active allow always ja si oui 是")
NO = _set("no off false disabled disable inactive deny never none nein non 否")
EVERY = _set("all every everything everyone alle alles todos todas todo tous toutes tout 全部 所有")
MAKES = re.compile(r"\b(add|new|create|creating|compose|neue?[rs]?|nuev[oa]|nouve\w+|ajouter)\b|新建|添加")
SAVING = re.compile(
    r"sav|submit|send|confirm|apply|commit|speicher|schick|bestatig|"
    r"guard|envi|\bmand[ae]|enregistr|envo[iy]|valid|soumet|保存|提交|发送|确认"
)
SELF = _set("me myself mine i my mir mich mi yo moi 我")

# Members of one class exclude each other, however close an encoder finds them.
CONTRASTS = tuple(
    map(
        _set,
        (
            "red blue green yellow black white grey gray brown pink purple orange navy silver gold",
            "small medium large xs xl xxl mini",
            "january february march april may june july august september october november december",
            "monday tuesday wednesday thursday friday saturday sunday",
            "spring summer autumn winter",
            "north south east west",
            "daily weekly monthly quarterly yearly annual",
            "old new",
            "men women kid",
        ),
    )
)

_ORDINALS = (
    "first top topmost newest latest recent erste oberste neueste primer premier",
    "second zweite segund deuxieme",
    "third dritte tercer troisieme",
    "fourth vierte cuart quatrieme",
    "fifth funfte quint cinquieme",
    "sixth sechste sext sixieme",
    "seventh siebte septim septieme",
    "eighth achte octav huitieme",
    "ninth neunte noven neuvieme",
    "tenth zehnte decim dixieme",
    "eleventh",
    "twelfth",
)
_LAST = re.compile(r"last|bottom|final|oldest|earliest|letzte|unterste|alteste|ultim|derni|最后|倒数")
_NEXT_TO_LAST = re.compile(r"penultim|next.to.last|last but one|vorletzte|avant.derni")
_NUMERALS = "一二三四五六七八九十"
_COUNTS = "one two three four five six seven eight nine ten eleven twelve"


LIGHT_VERBS = _set("don need want make put take get give have keep let")


def count_of(folded: str) -> int | None:
    names = _COUNTS.split()
    return names.index(folded) + 1 if folded in names else int(folded) if folded.isdecimal() else None


def position_of(folded: str) -> int | None:
    """1 for the first, -1 for the last."""
    if _NEXT_TO_LAST.search(folded):
        return -2
    words = re.findall(rf"[{CJK}]|\d+|[a-z]+", folded)
    numbers = [count_of(word) for word in words if word != "one" or len(words) == 1]
    numbers += [_NUMERALS.index(word) + 1 for word in words if word in _NUMERALS]
    for number, stems in reversed(list(enumerate(_ORDINALS, 1))):
        numbers += [number for word in words if word.startswith(tuple(stems.split()))]
    found = next(filter(None, numbers), 1 if "最新" in folded else None)
    return -(found or 1) if _LAST.search(folded) else found


_DOWN = re.compile(
    r"desc(end|\b)|\bz.{1,4}a\b|revers|high\w* (to|first)|(new|lat|bigg|larg|high|dear)est|"
    r"most|absteig|decroiss|降序"
)
_UP = re.compile(
    r"\basc|\ba.{1,4}z\b|low\w* (to|first)|(old|earli|small|low|cheap)est|least|"
    r"alphabet|aufsteig|croiss|升序"
)


def is_descending(folded: str) -> bool | None:
    """Of "oldest to newest", the first end counts."""
    down, up = _DOWN.search(folded), _UP.search(folded)
    if down and up and "revers" not in folded and not up[0].startswith("alphabet"):
        return down.start() < up.start()
    return True if down else False if up else None


def without_direction(order: str) -> str:
    """What an order sorts by: "title, z to a" gives "title"."""
    pattern = (
        r"\b([az] ?(to|-|→) ?[az]|(as|des)c\w*|alphabetical\w*|revers\w*|first|top|order\w*|sort\w*|by)\b"
    )
    return " ".join(re.sub(pattern, " ", order, flags=re.IGNORECASE).replace(",", " ").split())


_WIDGETS = {
    "button": "button buttons btn knopf schaltflache boton bouton 按钮",
    "link": "link links enlace lien 链接",
    "checkbox": "checkbox checkboxes box boxes tickbox toggle switch kastchen casilla case",
    "radio": "radio",
    "tab": "tab tabs reiter pestana onglet",
    "textbox": "textbox textarea text field input box feld campo champ",
    "searchbox": "textbox field input box bar",
    "combobox": "list dropdown select menu picker combobox",
    "listbox": "list listbox",
    "slider": "slider",
    "spinbutton": "spinner stepper field input",
}


def roles_of(folded: str) -> frozenset[str]:
    """The roles that a word for a widget may mean."""
    words = set(re.split(r"\W+", folded.replace("check box", "checkbox")))
    roles = {role for role, names in _WIDGETS.items() if words & _set(names)}
    if "radio" in roles:
        return frozenset({"radio"})
    if words & {"text", "input", "search", "comment"}:
        roles.discard("checkbox")
    return frozenset(roles | {"switch"} if "checkbox" in roles else roles)
