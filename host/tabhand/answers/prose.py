"""Finds the sentence that answers a question, or the passage under the heading that asks it."""

import math
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from tabhand.agent.narration import quoted
from tabhand.answers import shapes
from tabhand.answers.asking import Asked
from tabhand.answers.finding import Finding, nothing
from tabhand.answers.similarity import clash, nearness
from tabhand.answers.terms import Terms, found_in, is_cjk, phrase_of, terms_of, without
from tabhand.models.meaning import Meaning
from tabhand.protocol.answers import Content, Passage, Quote
from tabhand.text.words import words

ENOUGH = 0.6
_EMBEDDED = 120
_WEIGHED = 8
_WINDOW = 16
_LONGEST = 600
_CODE = re.compile(
    rf"{shapes.EMAIL.pattern}|{shapes.MONEY.pattern}|\b(?=[A-Z-]*\d)[A-Z\d](?:[A-Z\d-]"
    rf"| (?=\d{{2}})){{2,}}[A-Z\d]\b|\b[A-Z]{{5,}}\b",
    re.ASCII,
)
_SENTENCE_END = re.compile(
    r"(?<=[。！？])|(?<=[^\sA-Z][.!?])(?<!\b(?:Mr|Ms|Dr|St|No|Nr|vs"
    r"|ca)\.)(?<!\d\.(?= [JFMASOND][a-zä]{2}))\s+(?=[\"“¿¡]?[^\sa-z])"
)


@dataclass(frozen=True)
class Sentence:
    text: str
    passage: Passage
    heading: str
    leads: bool
    """It is the first under its heading."""


def sentences_in(passages: Sequence[Passage]) -> Iterator[Sentence]:
    asking, leads = "", False
    for passage in passages:
        # A question in a list of them is a heading, whatever its markup.
        if passage.kind == "heading" or (passage.text.endswith(("?", "？")) and len(passage.text) < 120):
            asking, leads = passage.text, True
            continue
        if passage.kind == "link" and len(passage.text.split()) < 5:
            continue
        heading = asking if leads or asking in passage.section else passage.section.split(" › ")[-1]
        for text in filter(None, map(str.strip, _SENTENCE_END.split(passage.text))):
            yield Sentence(text[:_LONGEST], passage, heading, leads)
            leads = False


def _windows(text: str) -> list[str]:
    """The encoder reads only so many words at a time."""
    if " " not in text[:30]:
        return [text[at : at + 40] for at in range(0, max(1, len(text) - 10), 30)][:4]
    parts = text.split()
    return [" ".join(parts[at : at + _WINDOW]) for at in range(0, max(1, len(parts) - 6), _WINDOW - 6)][:4]


class _Search:
    def __init__(self, asked: Asked, content: Content, meaning: Meaning) -> None:
        self.asked, self.meaning = asked, meaning
        self.terms = terms = terms_of(asked.text)
        labels = {
            *(fact.label for fact in content.facts),
            *(element.name for element in content.page.elements),
        }
        self.sentences = [
            s
            for s in sentences_in(content.passages)
            if s.text.rstrip(":") not in labels and self._says_enough(s)
        ]
        self.wants = asked.wants or next((shapes.HEADS[term] for term in terms if term in shapes.HEADS), "")
        self.held = {sentence: found_in(terms, sentence.text) for sentence in self.sentences}
        self.about = found_in(terms, " ".join([content.page.title, *content.page.headings[:1]]))
        counts = [sum(at in found for found in self.held.values()) for at in range(len(terms))]
        # A word that is everywhere, or in the title, says little about which sentence is meant.
        self.weights = [
            (0.4 if at in self.about else 1) / (1 + 0.3 * math.log(max(1, count)))
            for at, count in enumerate(counts)
        ]

    def _says_enough(self, sentence: Sentence) -> bool:
        """A word or two answers only under a heading that is the whole question."""
        is_headed = sentence.leads and len(found_in(self.terms, sentence.heading)) == len(self.terms)
        return len(words(sentence.text)) > 2 or is_headed

    def share(self, found: frozenset[int]) -> float:
        return sum(self.weights[at] for at in found) / sum(self.weights)

    def sense(self, sentence: Sentence) -> float:
        own = max(self.meaning.plain(self.asked.text, window) for window in _windows(sentence.text))
        headed = self.meaning.plain(self.asked.text, sentence.heading) if sentence.heading else 0
        return max(own, (own + headed) / 2 + 0.03, headed - 0.1 if sentence.leads else 0)

    def score(self, sentence: Sentence) -> float:
        terms, held = self.terms, self.held[sentence]
        headed = found_in(terms, sentence.heading)
        around = found_in(terms, f"{sentence.passage.section} {sentence.passage.text}") | self.about
        offered = terms_of(f"{sentence.text} {sentence.heading}")[:40]
        sense = self.sense(sentence)
        met = [
            1
            if at in held
            else 0.9
            if at in headed
            else max(0.7 * (at in around), self._stand_in(term, offered, sense))
            for at, term in enumerate(terms)
        ]
        suited = shapes.suits(self.wants, sentence.text)
        met = [
            max(share, 0.8 * (suited and term in shapes.HEADS))
            for term, share in zip(terms, met, strict=True)
        ]
        missing = without(terms, held | headed | around)
        is_unknown = any(
            not met[at] and ((term in self.asked.names and term.isascii()) or term[0].isdigit())
            for at, term in enumerate(terms)
        )
        if (is_unknown and self.asked.wants != "whether") or clash(missing, offered):
            return 0
        cover = sum(weight * share for weight, share in zip(self.weights, met, strict=True)) / sum(
            self.weights
        )
        adds = bool(without(terms_of(sentence.text), found_in(terms_of(sentence.text), phrase_of(terms))))
        return (
            0.55 * cover
            + 0.55 * sense
            + 0.04 * bool(self.wants)
            - 0.35 * (not adds)
            - (0.2 if cover > 0.99 else 0.35) * (not suited)
            - 0.05 * sentence.passage.aside
        )

    def _stand_in(self, term: str, offered: Terms, sense: float) -> float:
        """How well some other word of the sentence means this one."""
        if is_cjk(term):
            return 0.8 if term in offered else max(0, sense - 0.2)
        if term[0].isdigit():
            return 0
        self.meaning.learn([term, *offered])
        near = max(
            (nearness(self.meaning, (term,), (word,)) for word in offered if word.isalpha()), default=0
        )
        return min(0.9, max(0, (near - 0.35) / 0.35))


def find_passage(asked: Asked, content: Content, meaning: Meaning) -> Finding:
    if not terms_of(asked.text):
        return nothing("")
    search = _Search(asked, content, meaning)

    def shared(sentence: Sentence) -> float:
        return search.share(search.held[sentence] | found_in(search.terms, sentence.heading))

    def promise(sentence: Sentence) -> float:
        return shared(sentence) + 0.1 * (len(sentence.text) > 30) - 0.1 * sentence.passage.aside

    likely = sorted(search.sentences, key=promise, reverse=True)[:_EMBEDDED]
    meaning.learn([asked.text, *(text for s in likely for text in (s.heading, *_windows(s.text)))])
    likely.sort(key=lambda s: -search.sense(s) - 0.5 * shared(s) - 0.2 * shapes.suits(search.wants, s.text))
    score, best = max(
        ((search.score(s), s) for s in likely[:_WEIGHED]), key=lambda pair: pair[0], default=(0, None)
    )
    if best is None or score < ENOUGH:
        return nothing("")
    # Where the heading is what was asked, the answer is all that follows it.
    is_whole = best.leads and not search.held[best] > found_in(search.terms, best.heading) and not asked.wants
    text = (
        best.passage.text
        if (is_whole or len(best.text) < 25) and len(best.passage.text) <= _LONGEST
        else best.text
    )
    named = (
        best.leads
        and meaning.plain(asked.text, best.heading) >= 0.8
        and asked.how_to == best.heading.endswith("?")
    )
    place = f" under {quoted(best.heading)}" if best.heading else ""
    is_loose = not (named or shared(best))
    reason = f"Quoted from the page{place}.{' It has none of the words that you asked with.' * is_loose}"
    return Finding(
        text, reason, (Quote(node=best.passage.node, text=text),), score, named=named, unsure=is_loose
    )


def code_in(told: Finding, terms: Terms) -> Finding:
    """The code or amount that follows the words in a sentence: "your booking reference is QX7-22A"."""
    for match in _CODE.finditer(told.answer):
        lead = " ".join(told.answer[: match.start()].split()[-len(terms) - 3 :])
        named = found_in(terms, lead)
        if named and all(term in ("number", "code", "id") for term in without(terms, named)):
            return replace(
                told, answer=match[0], quotes=tuple(Quote(node=q.node, text=match[0]) for q in told.quotes)
            )
    return nothing("")
