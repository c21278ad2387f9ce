"""From each word's chances to whole labellings: a beam search under a grammar counted from the written goals.

Word by word, a tagger may give a clause two values and no field. The grammar knows which spans an act has.
"""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from heapq import nlargest
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from tabhand.language.clauses import ACTS, LINKS, SPANS, Head, Tagged
from tabhand.text.tokens import Token

Floats = NDArray[np.float32]
Labelling = tuple[float, list[Tagged]]
"""With its score, as a logarithm."""
# A word's span label: outside, then "opens" and "continues" for each kind of span.
SPAN_LABELS = [("", False), *((span, opens) for span in SPANS for opens in (True, False))]
_BEAM = 12
# The grammar only breaks ties: the tagger has seen the words, and it has not.
_GRAMMAR = 0.4
# Every word of a clause votes on its act, but they have all seen the same sentence.
_VOTE = 0.6
# Under one chance in 150.
_UNLIKELY = -5.0
_EDGE = len(SPANS)
"""In place of a span: the clause's start or end."""
_REMEMBERED = "TVRKO"
# Whether a name is a target's, a kind's, a record's or a place's, the page settles.
_ALIKE = {
    span: [n for n, (other, _) in enumerate(SPAN_LABELS) if other == span or {other, span} <= set("TKRP")]
    for span in ("", *SPANS)
}
# The page also settles whether a value is only entered or saved, and whether a click opens or presses.
_KIN = (("fill", "set"), ("open", "do", "submit"), ("check", "on"), ("uncheck", "off"))
_ALIKE_ACTS = [
    [ACTS.index(each) for each in next((kin for kin in _KIN if act in kin), (act,))] for act in ACTS
]


def _with(seen: int, span: int) -> int:
    return seen | 1 << span if span < len(_REMEMBERED) else seen


def count_grammar(sentences: Iterable[Sequence[Tagged]]) -> dict[str, Floats]:
    """Log chances of the next act after an act, and of the next span after those that a clause has."""
    acts = np.zeros((len(ACTS) + 1, len(ACTS) + 1), np.float32)
    spans = np.zeros((len(ACTS), 1 << len(_REMEMBERED), _EDGE + 1, _EDGE + 1), np.float32)
    for words in sentences:
        act, seen, last = len(ACTS), 0, _EDGE
        for word in words:
            if word.opens_clause:
                if act < len(ACTS):
                    spans[act, seen, last, _EDGE] += 1
                acts[act, ACTS.index(word.head.act)] += 1
                act, seen, last = ACTS.index(word.head.act), 0, _EDGE
            if word.opens_span:
                span = SPANS.index(word.span)
                spans[act, seen, last, span] += 1
                seen, last = _with(seen, span), span
        spans[act, seen, last, _EDGE] += 1
        acts[act, -1] += 1

    def smoothed(counts: Floats, towards: Floats | float, weight: float) -> Floats:
        chances: Floats = (counts + weight * towards) / (counts.sum(-1, keepdims=True) + weight)
        return chances

    by_act = smoothed(spans.sum((1, 2), keepdims=True), 1 / (_EDGE + 1), 1)
    by_seen = smoothed(spans.sum(2, keepdims=True), by_act, 4)
    anywhere = smoothed(acts.sum(0, keepdims=True), 1 / len(acts), 1)
    # The tagger knows already which acts are common; only what the neighbour adds is news.
    return {
        "acts": np.log(smoothed(acts, anywhere, 20) / anywhere).astype(np.float16),
        "spans": np.log(smoothed(spans, by_seen, 4)).astype(np.float16),
    }


class Grammar:
    def __init__(self, counted: Mapping[str, Floats]) -> None:
        self.after_act = counted["acts"].astype(np.float32) * _GRAMMAR
        self.after_spans = counted["spans"].astype(np.float32) * _GRAMMAR


@dataclass(frozen=True)
class Chances:
    """The network's output, a row for each word."""

    acts: Floats
    spans: Floats
    links: Floats
    opens: Floats
    many: Floats


class _Path(NamedTuple):
    score: float
    act: int
    seen: int
    last: int
    """The clause's latest span."""
    labels: tuple[tuple[int, bool, int], ...]
    """For each word so far: its act, whether it opens a clause, and its span label."""


def _likely(logs: Floats, most: int) -> list[tuple[int, float]]:
    order = np.argsort(-logs)[:most]
    return [(int(n), float(logs[n])) for n in order if logs[n] > logs[order[0]] + _UNLIKELY]


def labellings(tokens: Sequence[Token], chances: Chances, grammar: Grammar) -> list[Labelling]:
    """The likeliest, the best first."""
    after_act, after_spans = grammar.after_act, grammar.after_spans
    acts, spans = np.log(chances.acts + 1e-6), np.log(chances.spans + 1e-6)
    opens = np.clip(chances.opens, 1e-4, 1 - 1e-4)
    beam = [_Path(0, len(ACTS), 0, _EDGE, ())]
    for number, token in enumerate(tokens):
        if token.quoted:
            spans[number, 0] = -14  # a quotation is in a span
        labels = _likely(spans[number], 4)
        new_acts = _likely(acts[number : number + 3].mean(axis=0), 3)
        new_acts += [pair for pair in _likely(acts[number], 1) if pair[0] not in dict(new_acts)]
        stay, leave, votes = np.log(1 - opens[number]), np.log(opens[number]), _VOTE * acts[number]

        grown: dict[object, _Path] = {}
        for path in beam:
            ways = [(path.score + stay, path.act, path.seen, path.last, False)] if number else []
            if not number or leave > _UNLIKELY:
                closed = leave + after_spans[path.act, path.seen, path.last, _EDGE] if number else 0
                ways += [
                    (path.score + closed + after_act[path.act, a], a, 0, _EDGE, True) for a, _ in new_acts
                ]
            for score, act, seen, last, is_first in ways:
                within = 0 if is_first else path.labels[-1][2]
                for label, log in labels:
                    span, step = (label - 1) // 2, _Path(score + votes[act] + log, act, seen, last, ())
                    if label and (label % 2 or not within or (within - 1) // 2 != span):
                        cost = after_spans[act, seen, last, span] - (label % 2 == 0)
                        step, label = _Path(step.score + cost, act, _with(seen, span), span, ()), 2 * span + 1
                    key = (*path.labels, (act, is_first, label))
                    if key not in grown or grown[key].score < step.score:
                        grown[key] = step._replace(labels=key)
        beam = nlargest(_BEAM, grown.values(), key=lambda path: path.score)
        beam = [path for path in beam if path.score > beam[0].score + 1.5 * _UNLIKELY]
    ended = sorted(
        (
            (float(p.score + after_spans[p.act, p.seen, p.last, _EDGE] + after_act[p.act, -1]), p.labels)
            for p in beam
        ),
        reverse=True,
    )
    found = [(score, _tagged(tokens, chances, labels)) for score, labels in ended]
    return sorted([*found, *_regoverned(found[0], chances)], key=lambda labelling: -labelling[0])


def _extents(firsts: Sequence[bool]) -> Iterator[tuple[int, int]]:
    starts = [number for number, is_first in enumerate(firsts) if is_first]
    return zip(starts, [*starts[1:], len(firsts)], strict=True)


def _tagged(
    tokens: Sequence[Token], chances: Chances, labels: Sequence[tuple[int, bool, int]]
) -> list[Tagged]:
    tagged = []
    for start, end in _extents([is_first for _, is_first, _ in labels]):
        mean, act = chances.acts[start:end].mean(axis=0), labels[start][0]
        link = LINKS[int(chances.links[start:end].mean(axis=0).argmax())]
        head = Head(ACTS[act], link, bool(chances.many[start:end].mean() > 0.5))
        aside = float(mean[ACTS.index("info")])
        for number in range(start, end):
            span, opens_span = SPAN_LABELS[labels[number][2]]
            chance = min(
                float(chances.spans[number, _ALIKE[span]].sum()), float(mean[_ALIKE_ACTS[act]].sum())
            )
            tagged.append(Tagged(tokens[number], head, number == start, span, opens_span, chance, aside))
    return tagged


def _regoverned(best: Labelling, chances: Chances) -> Iterator[Labelling]:
    """The same words, with one clause under another parent, or about one record in place of many."""
    score, words = best
    for start, end in _extents([word.opens_clause for word in words]):
        head = words[start].head
        links = np.log(chances.links[start:end].mean(axis=0) + 1e-6)
        many = float(np.clip(chances.many[start:end].mean(), 1e-6, 1 - 1e-6))
        rivals = [(links[n] - links.max(), replace(head, link=link)) for n, link in enumerate(LINKS)]
        rivals.append((-abs(np.log(many / (1 - many))), replace(head, many=not head.many)))
        for loss, rival in rivals:
            if rival != head and loss > _UNLIKELY:
                changed = [replace(word, head=rival) for word in words[start:end]]
                yield score + float(loss), [*words[:start], *changed, *words[end:]]
