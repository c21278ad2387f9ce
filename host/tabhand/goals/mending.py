"""Corrects the tagger where grammar alone shows that it slipped."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise

from tabhand.goals.clauses import Clause, Span
from tabhand.goals.grammar import with_grammar
from tabhand.goals.lexicon import FILLERS, is_statement, position_of
from tabhand.goals.tasks import TOGGLE_ACTS, VALUE_ACTS
from tabhand.goals.words import fold, words

GESTURE = re.compile(
    r"(double.?)?(click|clicking|press|tap|hit|push|open|select|choose|pick|focus|find)( on| into| in)?"
)
_LEAD = r"(?:(?:and|but|then|just|now|please|pls) )*"
_DO_NOT = re.compile(rf"{_LEAD}(don.?t(?! (want|need|forget))|do not(?! (want|disturb))|never|without|not) ")
_MAKES = re.compile(
    rf"{_LEAD}(?:(?:add|create|start|make) (?:an? new|an?|another|new|one)|new)\b ?(\w+(?: \w+)?)?"
)
# Whoever says how to put a thing, or leaves it to us what matters, has not given the words or the choice.
_MANNER = re.compile(
    r"\b(anything|whatever) (important|useful|relevant|interesting)\b|"
    r"\b(politely|nicely|tactfully|diplomatically|(your|my) own words|hoflich|poliment)\b"
)
_STAYS = re.compile(r"(the|it|this|that) .*\b(must|should|has to) (stay|remain|be kept)\b")
_PURPOSE = re.compile(r"so (that|it|they|nobody|no one|people) ")
_WEIGHS = re.compile(
    r"^(tl;? ?dr|summari[sz]e)\b"
    r"|^(find|get|pick|recommend|suggest)( me)? (an?|some) (decent|good|nice|suitable)\b"
    r"|^which\b.* (is|are) (the )?(best|better)\b|\b(write|reply) back$"
)
_ADDS_ONE = re.compile(r"(?:add|create|new) (?:the |an? )?(?!note|comment|text|tag|label|to)(\w+)")
_TICKS = re.compile(r"tick|check|select|mark|hak|wahl|coch|marc|选")
_STATE = re.compile(
    r"\b(?:turned|switched|is|are|be|stays?) (on|off)\b|^(?:turn|switch) (on|off)\b|\b(on|off)$"
)
_SWITCHING = re.compile(r"(turn|switch)\w*( o(n|ff))?|on|off|(en|dis)abled?|make sure|keep")


def mended(clauses: Sequence[Clause]) -> list[Clause]:
    whole = [_mended(clause) for clause in _rejoined(clauses)]
    if (
        whole
        and whole[0].act == "fill"
        and (kind := _ADDS_ONE.fullmatch(fold(whole[0].gist)))
        and whole[0].all("V")
    ):
        values = (span for span in whole[0].spans if span.tag == "V")
        whole[0] = replace(whole[0], act="create", spans=(Span("K", kind[1]), *values))
    outside = " ".join(clause.gist for clause in whole)
    needs_taste = _MANNER.search(fold(outside)) or _WEIGHS.search(fold(" ".join(c.text for c in whole)))
    if needs_taste and not any(span.quoted for clause in whole for span in clause.spans):
        return [replace(clause, act="write") for clause in whole]
    if len(whole) == 1:
        return whole
    # Beside other clauses, a question or a clause that names nothing is a remark.
    needs_spans = ("do", *VALUE_ACTS, *TOGGLE_ACTS)
    is_remark = [c.act == "ask" or (c.act in needs_spans and not c.spans and c.chance < 0.9) for c in whole]
    for number, clause in enumerate(whole):
        is_remark[number] |= clause.act in ("do", *TOGGLE_ACTS) and bool(_STAYS.match(fold(clause.text)))
        is_remark[number] |= number > 0 and clause.act == "do" and bool(_PURPOSE.match(fold(clause.text)))
    for number, (clause, following) in enumerate(pairwise(whole)):
        is_remark[number] |= _is_background(clause, following)
    return [replace(c, act="info") if remark else c for c, remark in zip(whole, is_remark, strict=True)]


def _is_background(clause: Clause, following: Clause) -> bool:
    """A statement or a question that only sets the scene for the command after it."""
    text = fold(clause.text)
    if clause.act == following.act == "open":
        return text.endswith("?") and bool(following.all("T"))
    commands = following.act not in ("info", "no", "submit", "fill") and not following.all("R")
    is_reason = re.match(r"so (?!that|it |i |we |they )", fold(following.text)) and following.act != "info"
    if is_reason and clause.act != "no" and not any(span.quoted and span.tag == "V" for span in clause.spans):
        return True
    if re.fullmatch(r"(then |and )*(find|locate)( and)?", text):
        return True  # "find and open" is one step
    if clause.act in TOGGLE_ACTS:
        return commands and is_statement(text) and "it" in words(following.text)
    if clause.act != "do":
        return False
    names_no_deed = bool(clause.all("R")) and not clause.all("T") and not GESTURE.search(text)
    return (following.act != "info" and names_no_deed) or (commands and is_statement(text))


def _rejoined(clauses: Sequence[Clause]) -> list[Clause]:
    """A command's tail ("to my cart"), or a field's value, that was cut off as a clause of its own."""
    whole: list[Clause] = []
    for clause in clauses:
        before = whole[-1] if whole else Clause("", "", "")
        is_tail = before.act == "do" and not clause.all("V") and re.match(r"(to|into|as) ", fold(clause.text))
        is_value = {before.act, clause.act} <= set(VALUE_ACTS) and not before.all("V") and not clause.all("T")
        is_verb = before.act == clause.act == "do" and not before.all("T") and not clause.all("R")
        if before.all("V") and re.match(r"in (all )?(upper|lower|cap)", fold(clause.text)):
            whole[-1] = replace(before, text=f"{before.text} {clause.text}")
        elif (
            is_tail
            or is_value
            or before.act == clause.act == "sort"
            or (is_verb and before.all("R") and not GESTURE.match(fold(before.text)))
        ):
            text, gist = f"{before.text} {clause.text}", f"{before.gist} {clause.gist}"
            whole[-1] = replace(before, text=text, gist=gist, spans=before.spans + clause.spans)
        else:
            whole.append(clause)
    return whole


def _mended(clause: Clause) -> Clause:
    clause = replace(clause, spans=tuple(_meant(clause)))
    clause = with_grammar(clause)
    act, text = clause.act, fold(clause.text)
    if act in ("do", "submit", "open", "create") and _DO_NOT.match(text) and not _turns_round(clause):
        return replace(clause, act="no")  # "don't delete" must never become a deletion
    if (
        act in VALUE_ACTS
        and len(clause.all("T")) > 1
        and re.match(rf"(in|under|on) (the )?{re.escape(fold(clause.all('T')[0]))}", text)
    ):
        first = next(span for span in clause.spans if span.tag == "T")
        return replace(clause, spans=tuple(replace(s, tag="P") if s is first else s for s in clause.spans))
    is_new = act == "do" or (act == "fill" and re.search(r"\b(named|called)\b", text))
    if is_new and not clause.all("R") and not clause.all("W") and (made := _MAKES.match(text)):
        named = fold(clause.joined("V"))
        kind = next(iter(clause.all("K")), " ".join(w for w in (made[1] or "").split() if w not in named))
        values = tuple(span for span in clause.spans if span.tag in "VP")
        is_kind = kind and words(kind)[0] not in (*FILLERS, "named", "called")
        return replace(clause, act="create", spans=(Span("K", kind), *values) if is_kind else values)
    if (
        act == "no"
        and not clause.all("T")
        and (ban := re.search(r"(?i)\b(?:don.?t|not|never|no) (.+)", clause.text))
    ):
        return replace(clause, spans=(*clause.spans, Span("T", ban[1])))
    if act == "do" and text.startswith("open ") and "open" not in fold(clause.joined("T")):
        return replace(clause, act="open")
    if act == "open" and clause.all("O") and not position_of(fold(clause.joined("O"))):
        return _retagged(clause, "O", "T")  # "the best-selling ones" is no position
    if act == "open" and re.match(rf"{_LEAD}(switch|change) (me|us) to ", text):
        return replace(clause, act="on")
    if act == "create" and clause.all("V") and re.search(r"\b(look(ing)?|search(ing)?) for\b", text):
        return replace(clause, act="search")
    if act == "sort" and clause.all("R") and clause.all("K") and not re.search(r"sort|order", text):
        return replace(clause, act="do")
    if act == "create" and re.search(r"\bmake it\b", text):
        return _retagged(replace(clause, act="fill"), "K", "V")
    if (
        act in ("on", "off")
        and clause.all("K")
        and all(_SWITCHING.fullmatch(fold(t)) for t in clause.all("T"))
    ):
        clause = replace(clause, spans=(*clause.spans, Span("T", clause.all("K")[0])))
    if act in ("on", "off") and (state := _STATE.search(text)):
        return replace(clause, act=state[1] or state[2] or state[3])
    if act in ("check", "uncheck") and clause.all("T") and clause.all("R") and not _TICKS.search(text):
        return replace(clause, act="on" if act == "check" else "off")
    if (
        act == "append"
        and re.search(r"comment|note|remark|reply", fold(clause.joined("T")))
        and " end" not in text
    ):
        return replace(clause, act="post")
    if act == "fill" and re.match(rf"{_LEAD}(set|change) this to ", text):
        return replace(clause, act="set")
    if act in ("post", "set") and re.match(rf"{_LEAD}(write|type|enter)\b", text) and not clause.all("R"):
        return replace(clause, act="fill")  # writing is not yet sending
    if act in VALUE_ACTS and not clause.all("V") and len(clause.spans) > 1 and clause.spans[-1].quoted:
        return replace(clause, spans=(*clause.spans[:-1], replace(clause.spans[-1], tag="V")))
    if act == "fill" and clause.all("R") and not clause.all("V") and not clause.all("T"):
        return _retagged(_retagged(clause, "R", "V"), "K", "T")
    if act in VALUE_ACTS and not clause.all("V"):
        return _retagged(clause, "P", "V")
    return clause


def _turns_round(clause: Clause) -> bool:
    """ "Not there, just do this": the command comes after the prohibition has ended."""
    turn = re.search(r", (just|only|but) ", clause.text)
    return bool(turn and clause.all("T") and all(t in clause.text[turn.end() :] for t in clause.all("T")))


def _meant(clause: Clause) -> Iterator[Span]:
    """Without the spans that only repeat what the ordinal says."""
    for span in clause.spans:
        own = [word for word in words(span.text) if word not in FILLERS]
        counts_from = clause.all("O") and all(position_of(word) for word in own)
        if span.tag == "R" and not span.quoted and (counts_from or (not own and span.text.islower())):
            continue
        yield span


def _retagged(clause: Clause, old: str, new: str) -> Clause:
    return replace(clause, spans=tuple(replace(s, tag=new) if s.tag == old else s for s in clause.spans))
