"""What a phrase asks of a row, read from the phrase alone. Only closed classes of words are spelled out."""

import re
from dataclasses import dataclass, replace
from datetime import date, timedelta
from decimal import Decimal

from tabhand.intent.records import Operator, Period
from tabhand.page.amounts import amount_of
from tabhand.page.periods import period_in
from tabhand.text import lexicon
from tabhand.text.tokens import CJK, tokenize
from tabhand.text.words import fold

_EXCEPT = re.compile(
    r"""\b(except(ing)?|excluding|apart\ from|aside\ from|other\ than|besides|save\ for|unless|ignoring
    | with\ the\ exception\ of | but(\ (not|keep|leave|skip|spare))? | ausser|bis\ auf|ausgenommen|aber\ nicht
    | excepto|salvo|menos(?!\ de\ \W?\d)|pero\ no | sauf|a\ part|hormis|excepte|mais\ pas)\b""",
    re.VERBOSE,
)
_EXCEPT_ZH = re.compile(r"除了?(?!外)(?<![删移清解]除)(.+?)(?:[之以]?外|,|$)|,([^,]+)除外")
_SIGN = r"(?:[$€£¥]|eur|usd|gbp|chf)?"
_MONEY = r"(?:[$€£¥元块]|(?:eur|euros?|usd|gbp|chf|dollars?|dolares|bucks|quid|pounds?)\b)"
_AMOUNT = rf"({_SIGN} ?-?\d+(?:[.,]\d+| \d{{3}}\b)*(?:k\b)?(?: ?{_MONEY}| ?%| ?[kmgt]b\b)?)"
# As an interval is written.
_OPERATORS: dict[str, Operator] = {"(": ">", "[": ">=", ")": "<", "]": "<=", "=": "="}
_BOUNDS = [
    (re.compile(pattern.replace("#", _AMOUNT)), relation)
    for pattern, relation in (
        (r"(?:\b(?:exactly|equals?|equal to|genau|exactamente|exactement)|(?<![<>])=|等于) ?#", "="),
        (r"(?:between|zwischen|entre) # (?:and|und|y|et) #", "[]"),
        (r"(?:at least|no less than|mindestens|al menos|au moins|>=|至少) ?#", "["),
        (r"# ?(?:(?:or|and|oder|o|ou) (?:more|over|above|up|higher|mehr|mas|plus)\b|及?以上)", "["),
        (r"(?:at most|up to|no more than|hochstens|como maximo|au plus|<=|不超过|最多) ?#", "]"),
        (r"# ?(?:(?:or|and|oder|o|ou) (?:less|fewer|under|below|lower|weniger|menos|moins)\b|及?以下)", "]"),
        (
            r"(?:\b(?:over|above|exceeding|(?:more|greater|higher|bigger|larger) than|uber"
            r"|(?:mehr|grosser) als"
            r"|mas de|(?:mayor|superior)(?:es)? (?:a|de|que)|plus de|superieure?s? a|au.dessus de)"
            r"|>|超过|大于|高于|多于) ?#",
            "(",
        ),
        (
            r"(?:\b(?:under|below|(?:less|fewer|lower|smaller|cheaper) than|unter|(?:weniger|kleiner) als"
            r"|menos de|(?:menor|inferior)(?:es)? (?:a|de|que)|moins de|inferieure?s? a|en dessous de)"
            r"|<|低于|小于|少于|不到) ?#",
            ")",
        ),
    )
]
_OPPOSITES: dict[Operator, Operator] = {">": "<=", ">=": "<", "<": ">=", "<=": ">"}
_NOT_BEFORE = re.compile(r"(?:\b(?:not|nicht|no|pas)|n['’]t) (?:(?:from|in|on|of|aus|im|en|de|du) )?$")
_BEFORE = re.compile(r"\b(before|prior to|older than|earlier than|vor( dem)?|antes del?|avant( le)?) $")
_AFTER = re.compile(r"\b(after|later than|newer than|nach( dem)?|despues del?|apres( le)?) $")
_SINCE = re.compile(r"\b(since|seit( dem)?|ab|desde( el)?|depuis( le)?) $")
_UNTIL = re.compile(r"\b(until|till|up to|through|bis( zum)?|hasta( el)?|jusqu.(a|au|en)) $")
_SPAN = re.compile(r"\b(between|zwischen|entre) (.+?) (?:and|und|y|et) (.+)|\b(from) (.+?) (?:to|until) (.+)")

_SENDERS = frozenset(["from", "by", "von", "来自"])
_WITHIN = re.compile(r"(contain|mention|includ|match)(e?s?|ing)|about|enthalt(en)?|contien(en?|t|nent)|包含")
_JOINTS = {"or": "or oder o ou 或 或者", "and": "and und y et 和 与 及 , 、 &"}
_NEGATIONS = (lexicon.NEGATIONS - {"t"}) | {"没有", "不是"}
_IDLE = (
    lexicon.FILLERS
    | lexicon.EVERY
    | frozenset(
        """each any them they those which who whose where there here still currently have has had was were
    been than so far yet only marked labelled labeled tagged named called titled dated says say saying
    made came come worth
    costing cost costs anything whatever single both do does did get got n ll re ve em
    aus vom auf allen aller jede jeden jedes samtliche sind ist noch deren dessen
    cada que son sean esten estan este estos estas esos aun cuyo lo
    chaque qui sont est ceux celles ces dont encore ne""".split()  # noqa: SIM905
    )
)
_IDLE_ZH = re.compile(
    "来自|或者|没有|不是|所有|全部|每一?[个封张条项]?|这些|那些|其[他余]|包含|[的了把将都请和与及或是为在中里]"
)


@dataclass(frozen=True)
class Term:
    """Words that stand together in the phrase."""

    text: str
    negated: bool = False
    joint: str = ""
    """`and` or `or`, where one joins it to the term before."""
    sender: bool = False
    quoted: bool = False
    within: bool = False
    """It may be any part of a cell, as in "containing test"."""
    last: bool = False


@dataclass(frozen=True)
class Bound:
    op: Operator
    value: Decimal
    unit: str


@dataclass(frozen=True)
class Criteria:
    terms: tuple[Term, ...] = ()
    bounds: tuple[Bound, ...] = ()
    periods: tuple[Period, ...] = ()
    """Any one will do."""
    dated: tuple[str, ...] = ()
    """The words for the periods, to look for in a list that shows no dates."""
    exceptions: tuple["Criteria", ...] = ()
    text: str = ""
    outside: tuple[Period, ...] = ()
    """Periods that are ruled out."""

    def __bool__(self) -> bool:
        return bool(self.terms or self.bounds or self.periods or self.outside or self.exceptions)


def is_chinese(text: str) -> bool:
    return bool(re.match(f"[{CJK}]", text))


def split_exceptions(folded: str) -> tuple[str, str]:
    """The phrase without its exceptions, and those."""
    masked = folded
    for token in tokenize(folded):
        if token.quoted:
            masked = masked[: token.start] + "_" * (token.end - token.start) + masked[token.end :]
    if match := _EXCEPT_ZH.search(masked):
        start, end = match.span(1 if match[1] else 2)
        return f"{folded[: match.start()]} {folded[match.end() :]}", folded[start:end]
    if match := _EXCEPT.search(masked):
        return folded[: match.start()], folded[match.end() :]
    return folded, ""


def criteria_of(phrase: str, today: date, language: str = "") -> Criteria:
    day_first = language.lower() not in ("", "en", "en-us")
    wanted, spared = split_exceptions(fold(phrase))
    pieces = (
        [spared] if _SPAN.search(spared) else re.split(r",(?!\d| \d{4})|、|和|\b(?:and|und|y|et)\b", spared)
    )
    exceptions = filter(None, (_criteria(piece, today, day_first) for piece in pieces))
    return replace(_criteria(wanted, today, day_first), exceptions=tuple(exceptions))


def bounds_in(phrase: str) -> tuple[Bound, ...]:
    return criteria_of(phrase, date.today()).bounds if re.search(r"\d", phrase) else ()


def _without(text: str, match: re.Match[str]) -> str:
    return f"{text[: match.start()]} ; {text[match.end() :]}"


def _criteria(phrase: str, today: date, day_first: bool) -> Criteria:
    quotations = [token for token in tokenize(phrase) if token.quoted]
    text = phrase
    for number, token in reversed(list(enumerate(quotations))):
        text = f"{text[: token.start]} _{chr(97 + number % 26)}_ {text[token.end :]}"
    periods, dated = [], []
    outside: list[Period] = []
    bounds: list[Bound] = []
    if span := _SPAN.search(text):
        ends = [period_in(end, today, day_first) for end in span.groups()[1:3] if span[1]]
        ends = ends or [period_in(end, today, day_first) for end in span.groups()[4:]]
        if ends[0] and ends[1]:
            periods.append(Period(ends[0][0].first, ends[1][0].last))
            text = f"{text[: span.start()]} ; {_without(ends[1][1].string, ends[1][1])}"
    for pattern, relations in _BOUNDS:
        match = pattern.search(text)
        timed = match and period_in(text[match.start() : match.end() + 12], today)
        if match and not (timed and timed[1].start() == 0):
            read = list(filter(None, map(_bound, relations, match.groups())))
            lead, is_negated = _NOT_BEFORE.subn(" ", text[: match.start()])
            if is_negated:
                read = [replace(bound, op=_OPPOSITES[bound.op]) for bound in read if bound.op != "="]
            if read:
                bounds += read
                text = f"{lead} ; {text[match.end() :]}"
    while found := period_in(text, today, day_first):
        period, lead, trail = _opened(found[0], text[: found[1].start()], text[found[1].end() :])
        lead, is_negated = _NOT_BEFORE.subn(" ", lead)
        (outside if is_negated else periods).append(period)
        dated.append(found[1][0])
        text = f"{lead} ; {trail}"
    if len(periods) > 1 and any(p.first == date.min or p.last == date.max for p in periods):
        both = Period(max(p.first for p in periods), min(p.last for p in periods))
        periods = [both] if both.first <= both.last else periods
    quoted = {f"_{chr(97 + number % 26)}_": token.text for number, token in enumerate(quotations)}
    terms = [
        replace(term, text=quoted[term.text], quoted=True) if term.text in quoted else term
        for term in _terms(text)
    ]
    return Criteria(
        tuple(terms), tuple(bounds), tuple(periods), tuple(dated), (), phrase.strip(" ,."), tuple(outside)
    )


def _bound(relation: str, written: str) -> Bound | None:
    # Nobody asks for amounts over 1.000 and means 1.
    amount = amount_of(written, decimal_comma="." in written)
    if amount is None:
        return None
    return Bound(
        _OPERATORS[relation], amount.value, "GBP" if amount.unit.startswith("pound") else amount.unit
    )


def _opened(period: Period, lead: str, trail: str) -> tuple[Period, str, str]:
    """ "Before March" is all time up to its first day. Returns what is left of the words around it."""
    day = timedelta(1)
    if period.first == date.min or period.last == date.max:
        return period, lead, trail
    for pattern, closing, opened in (
        (_BEFORE, r" ?([之以]前)", Period(last=period.first - day)),
        (_AFTER, r" ?([之以]后)", Period(period.last + day)),
        (_SINCE, r" ?(以来|onwards?|or later|or newer)", Period(period.first)),
        (_UNTIL, r" ?(or earlier|or older|or before)", Period(last=period.last)),
    ):
        if match := pattern.search(lead):
            return opened, lead[: match.start()], trail
        if match := re.match(closing, trail):
            return opened, lead, trail[match.end() :]
    return period, lead, trail


def _terms(text: str) -> list[Term]:
    text = re.sub(r"\bsent (?=by|from|on|in|before|after|;)", "", re.sub(r"n['’]t\b", " not", text))
    text = re.sub(r"\bneither (.+?) nor\b", r"not \1 or", text)
    text = _IDLE_ZH.sub(r" \g<0> ", text)
    terms: list[Term] = []
    coming, is_open = Term(""), False
    for word in re.findall(rf"[{CJK}]+|[#@$€£]?[^\W{CJK}](?:[.,]\d|[@.+/-]?[^\W{CJK}]|@)*|[,;、&]", text):
        joint = next((joint for joint, names in _JOINTS.items() if word in names.split()), "")
        if joint:
            last = terms[-1] if terms else coming
            coming = Term("", negated=last.negated and joint == "or", joint=joint, sender=last.sender)
        elif word in _NEGATIONS:
            coming = replace(coming, negated=True)
        elif word in _SENDERS:
            coming = replace(coming, sender=True)
        elif _WITHIN.fullmatch(word):
            coming = replace(coming, within=True)
        elif word == ";":
            coming = Term("")
        elif (
            word in _IDLE or _IDLE_ZH.fullmatch(word) or re.fullmatch(r"(is|are|do|does|has|have|wo)nt", word)
        ):
            coming = replace(coming, negated=coming.negated or (word.endswith("nt") and word not in _IDLE))
        elif (
            is_open
            and word[0] != "_"
            and terms[-1].text[0] != "_"
            and not (is_chinese(word) or is_chinese(terms[-1].text))
        ):
            terms[-1] = replace(terms[-1], text=f"{terms[-1].text} {word}")
            continue
        else:
            terms.append(replace(coming, text=word))
            coming, is_open = Term(""), True
            continue
        is_open = False
    return terms
