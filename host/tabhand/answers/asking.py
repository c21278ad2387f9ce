"""Tells a question from a command by its form, and takes it apart. It loads no model."""

import re
from dataclasses import dataclass
from typing import Literal

from tabhand.answers import grammar
from tabhand.decision.listing.ranking import EXTREMES
from tabhand.goals.words import fold

Certainty = Literal["question", "likely", "maybe"]
Pages = Literal["all", "this", ""]
_LONGEST = 300


@dataclass(frozen=True)
class Asked:
    text: str
    """Folded, without courtesies, the question's opening and what it says of pages."""
    certainty: Certainty
    """Without an answer, a `question` is blocked, and a `likely` one too unless it names a control.

    A `maybe` is a command unless the page has a clear answer and no such control.
    """
    wants: str = ""
    """A key of `grammar.WANTS`."""
    tally: str = ""
    """A key of `grammar.TALLIES`."""
    which: bool = False
    """It asks for rows, and not for a value of theirs."""
    how_to: bool = False
    seeks: bool = False
    """It says "find" or "where", which may as well ask to be taken somewhere."""
    pages: Pages = ""
    names: frozenset[str] = frozenset()
    """The words that were capitalised or quoted, which no other word may stand in for."""


def plain(goal: str) -> str:
    """Folded, with plain apostrophes, and without the courtesies at either end."""
    text = grammar.POLITE.sub("", fold(goal).replace("’", "'"))
    return re.sub(r"[ ,]+(?:please|pls|plz|thanks|thx|for me|bitte|por favor|svp|stp)(?=[.!?]*$)", "", text)


def pages_in(text: str) -> tuple[Pages, str]:
    """Which pages of a list the goal means, and the goal without those words."""
    if grammar.ALL_PAGES.search(text):
        return "all", grammar.ALL_PAGES.sub(" ", text)
    return "this" if grammar.THIS_PAGE.search(text) else "", grammar.THIS_PAGE.sub(" ", text)


def outside_quotes(text: str) -> str:
    """The same length, with what is quoted blotted out."""
    return re.sub(
        r"\"[^\"]*\"|“[^”]*”|„[^“”]*[“”]|«[^»]*»|(?<!\w)'.*?'(?!\w)", lambda m: "_" * len(m[0]), text
    )


def split_off_steps(goal: str) -> tuple[str, str]:
    """ "Open the invoice and tell me its total" as the steps and the question. Most goals have only one."""
    lowered = outside_quotes(goal.lower().replace("’", "'"))
    if len(lowered) != len(goal) or not (joint := grammar.THEN_ASKS.search(lowered)):
        return "", goal
    steps, question = goal[: joint.start()].strip(" ,."), goal[joint.end() :]
    # A message to be sent may hold a question of its own.
    speaks = re.search(
        r"\b(?:type|write|reply|comment|post|send|say|saying|ask|message|note|tell)\b|:", steps.lower()
    )
    is_command = plain(steps + " ") and not asked_in(steps)
    return (steps, question) if is_command and not speaks else ("", goal)


def _certainty(text: str, bare: str, told: bool) -> Certainty | None:
    if grammar.HOW_TO.search(bare):
        return "maybe"
    # Chinese asks in mid-sentence, where a text to be typed may do so too.
    if grammar.ASKS.search(bare):
        return "question" if bare.isascii() or not re.match(r"搜|输入|回复|发|填|写|评论|把", bare) else None
    if grammar.MAY_I.search(text):
        return "likely"
    if grammar.SEEKS.search(text) or told or bare.endswith("?"):
        return "maybe"
    tallies = (pattern.match(re.sub(r"^the ", "", bare)) for pattern in grammar.TALLIES.values())
    if opening := next(filter(None, tallies), None):
        return "likely" if re.match(r"count|number of|sum(?! up)|add up|addiere", opening[0]) else "maybe"
    extreme = any(pattern.match(re.sub(r"^the ", "", bare)) for _, pattern, _ in EXTREMES)
    if re.match(r"(?:the )?top \w+ \w+ by ", bare):
        return "maybe"
    measures = re.search(r"(?:总和|合计|平均[^\W\d]{0,3})$", bare)
    return (
        "maybe" if measures or (extreme and re.match(r"(the )?(m[ai]|high|low|larg|small)", bare)) else None
    )


def asked_in(goal: str, tagged: bool = False) -> Asked | None:
    """`tagged` says that the tagger took the goal for a question, whatever its form."""
    # Folded, "zähle" (count) reads as "zahle" (pay).
    if len(goal) > _LONGEST or re.match(r"(?:bitte )?zahle? ", goal.lower()):
        return None
    text = plain(goal)
    # "Can you archive it?" only looks like a question.
    text = text.rstrip("? 吗") if grammar.REQUESTS.search(fold(goal)[:24]) else text
    told = grammar.TELLING.match(text)
    text = text[told.end() :] if told else text
    bare = outside_quotes(text)
    if grammar.DIRECTS.search(text) or grammar.THEN_ACTS.search(bare) or re.search(r"est first\b", bare):
        return None
    certainty = _certainty(text, bare, bool(told))
    if told and re.match(r"(?:if|whether|when|where|why)\b", text):
        certainty = "question"
    elif told and certainty == "maybe" and told[1]:
        certainty = "likely"
    if tagged and certainty in (None, "maybe") and not grammar.HOW_TO.search(bare):
        certainty = "likely" if certainty else "maybe"
    if certainty is None:
        return None
    pages, text = pages_in(text)
    how_to = grammar.HOW_TO.search(bare)
    wants = next((kind for kind, pattern in grammar.WANTS.items() if pattern.search(bare)), "")
    tally = next((kind for kind, pattern in grammar.TALLIES.items() if pattern.search(bare)), "")
    tally = "" if wants == "duration" and tally == "count" else tally
    seeks = bool(grammar.SEEKS.search(text))
    text = text if wants == "place" else re.sub(r"^check\b", "", grammar.SEEKS.sub("", text))
    names = re.findall(r"(?<=\w )[A-Z][^\W\d]+|(?<=[\"“])[^\"”]+(?=[\"”])", goal)
    return Asked(
        " ".join(text.strip(" ?!.。").split()),
        certainty,
        "" if how_to else wants,
        tally,
        bool(grammar.WHICH.search(bare)),
        bool(how_to),
        seeks,
        pages,
        frozenset(word for name in names for word in fold(name).split()),
    )
