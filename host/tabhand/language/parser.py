"""Reads a goal into its best few trees, and says what the user should be asked before it is carried out."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

from tabhand.intent.records import All
from tabhand.intent.tree import (
    AskUser,
    Do,
    ForEach,
    Goal,
    If,
    InTab,
    Intent,
    Literal,
    Relative,
    Source,
    Step,
    Undo,
    parts,
    walk,
    writes,
)
from tabhand.intent.wording import records_in_words
from tabhand.language.clauses import Clause, clauses_of
from tabhand.language.tagger import Tagger
from tabhand.language.trees import Built, goal_of
from tabhand.language.wordlists import WORDS
from tabhand.models.weights import TRAINED, Pretrained
from tabhand.text.lexicon import EVERY, FILLERS
from tabhand.text.words import fold, words

# Doubts are logarithms: a reading with a doubt of 3 is a twentieth as likely as the best.
_WORTH_A_LOOK = 6.0
_PER_REPAIR, _PER_LOOSE_WORD = 2.5, 2.0
# Requests end in one too, but a question that is taken for a command is the costlier mistake.
_AGAINST_QUESTION_MARK = 2.5
# Below these, a rival is asked about: one with another test, loop or prohibition, and one with other steps.
# On the tuning goals, each further point on the second asks needlessly about 3% more of them.
_CLOSE_IN_SHAPE, _CLOSE_IN_STEPS = 3.0, 1.5
_SURE_OUTSIDE = 0.9
_PLAIN = FILLERS | WORDS["gesture"]
# Their whole text is handed on, so none of it is dropped.
_KEPT_WHOLE = ("info", "write", "ask", "take", "again", "other", "load", "no")


@dataclass(frozen=True)
class Reading:
    goal: Goal
    doubt: float
    """How much less likely it is than the best reading, as a logarithm."""
    clauses: Sequence[Clause] = ()


@dataclass(frozen=True)
class Parse:
    readings: Sequence[Reading]
    """The best first. No two are the same tree."""
    loose: tuple[str, ...] = ()
    """Words that belong to no node of the best reading, and are not known as chatter."""
    rivals: Sequence[Reading] = ()
    """Those nearly as likely that would change other things. No page can choose between them."""

    @property
    def goal(self) -> Goal:
        return self.readings[0].goal

    @property
    def needs_asking(self) -> bool:
        """A goal that only looks is carried out as it was read: its card shows the reading."""
        return bool(self.rivals or (self.loose and writes(self.goal.root)))


class Parser:
    def __init__(self, encoder: Pretrained, folder: Path = TRAINED) -> None:
        self._tagger = Tagger(encoder, folder)
        self.parse = lru_cache(8)(self._parse)

    def _parse(self, text: str) -> Parse:
        if _asks_for_undo(text):
            return Parse([Reading(Goal(Undo(Do("undo", source=Source(text, text)))), 0)])
        labellings = self._tagger.labellings(text)
        weighed: list[tuple[float, Built, list[Clause]]] = []
        for score, tagged in labellings:
            if (doubt := labellings[0][0] - score) < _WORTH_A_LOOK:
                built = goal_of(clauses := clauses_of(text, tagged))
                doubt += _AGAINST_QUESTION_MARK * (text.rstrip()[-1:] in "?？" and not built.goal.only_reads)
                doubt += _PER_LOOSE_WORD * len(list(self._loose(clauses)))
                weighed.append((doubt + _PER_REPAIR * (built.repairs + len(built.unplaced)), built, clauses))
        # A prohibition in the likeliest labelling is never dropped for the sake of sense.
        weighed = [each for each in weighed if each[1].goal.forbidden or not weighed[0][1].goal.forbidden]
        weighed.sort(key=lambda each: each[0])
        least, best, clauses = weighed[0]
        distinct: dict[Goal, Reading] = {}
        for doubt, built, own in weighed:
            distinct.setdefault(built.goal, Reading(built.goal, doubt - least, own))
        readings = list(distinct.values())
        close = readings[:1]
        for reading in readings[1:]:
            is_same_shape = _have_one_shape(reading.goal, best.goal)
            is_close = reading.doubt < (_CLOSE_IN_STEPS if is_same_shape else _CLOSE_IN_SHAPE)
            is_close &= not _drops_all(reading.goal, best.goal)
            if is_close and len(close) < 3 and all(_differ(reading.goal, other.goal) for other in close):
                close.append(reading)
        # Only looking harms nothing, so then a rival that writes must be all but as likely.
        rivals = [r for r in close[1:] if writes(best.goal.root) or (writes(r.goal.root) and r.doubt < 1)]
        return Parse(readings, (*best.unplaced, *self._loose(clauses)), rivals)

    def _loose(self, clauses: Sequence[Clause]) -> Iterator[str]:
        for clause in clauses:
            is_about_many = clause.many or clause.act in ("each", "if", "unless")
            for word in () if clause.act in _KEPT_WHOLE else clause.unmarked:
                folded = fold(self._tagger.respelled(word.token.text))
                is_known = folded in self._tagger.idle_words or folded in _PLAIN or not words(folded)
                # A small word in capitals, among others that are not, may be a label.
                is_known &= not (len(folded) > 1 and word.token.text.isupper() and not clause.text.isupper())
                has_no_scope = folded in WORDS["scope"] and clause.act != "unless" and not clause.tagged("XB")
                if has_no_scope or (
                    not is_known and word.chance < (0.97 if is_about_many else _SURE_OUTSIDE)
                ):
                    yield word.token.text


def _asks_for_undo(text: str) -> bool:
    """ "Back" alone is the browser's, and "put it back" is not."""
    said = set(words(text))
    is_about_run = said & WORDS["undoing"] and said <= WORDS["of_last_run"] | FILLERS
    return bool(
        is_about_run
        and (said & WORDS["undoing"] != {"back"} or said & {"roll", "take", "put", "change"})
        and "me" not in said
    )


def _drops_all(rival: Goal, best: Goal) -> bool:
    """A reading that has no place for the goal's "all" is no rival to one that loops over it."""
    nodes = list(walk(rival.root))
    if not any(isinstance(node, ForEach) and node.says_all for node in walk(best.root)):
        return False
    steps = [node for node in nodes if isinstance(node, Step)]
    is_bare = all(not (step.records or step.values or EVERY & set(words(step.target))) for step in steps)
    return bool(steps) and is_bare and not any(isinstance(node, ForEach) for node in nodes)


def _differ(rival: Goal, likelier: Goal) -> bool:
    """In more than where a field's name ends and its value starts, which the page can tell."""
    ours, theirs = (list(_steps_on_page(goal.root)) for goal in (rival, likelier))
    if not _have_one_shape(rival, likelier) or len(ours) != len(theirs):
        return True
    return any(
        _lacks(a, b) or _lacks(b, a) or _takes_value_for_record(a, b)
        for a, b in zip(ours, theirs, strict=True)
    )


def _takes_value_for_record(step: Step, other: Step) -> bool:
    """The page may not drop a value, so only the user can say that the word names a record."""
    return bool(step.records and not other.records) and AskUser() in set(step.values) - set(other.values)


def _steps_on_page(root: Intent) -> Iterator[Step]:
    """The page also tells whether a tab is the browser's or its own."""
    for part in parts(root):
        nodes = walk(part.on_page if isinstance(part, InTab) else part)
        yield from (node for node in nodes if isinstance(node, Step))


def _lacks(step: Step, other: Step) -> bool:
    """Whether the other enters something for which this one has no place."""
    names = [step.target, step.place, records_in_words(step.records) if step.records else ""]
    own = words(" ".join([*names, *(value.text for value in step.values if isinstance(value, Literal))]))
    return any(
        not set(words(_without_unit(value.text))) - _PLAIN <= set(own)
        if isinstance(value, Literal)
        else type(value) not in (AskUser, *map(type, step.values))
        for value in other.values
    )


def _without_unit(value: str) -> str:
    """The field tells whether it takes "30" or "30 days"."""
    number, _, unit = value.partition(" ")
    return number if number.isdecimal() and unit.isalpha() and unit.islower() else value


def _have_one_shape(one: Goal, other: Goal) -> bool:
    """A bare plural is a loop or a control's name, as the page has it, and so matches either."""
    return any(_shape(one, plurals) == _shape(other, plurals) for plurals in (False, True))


def _shape(goal: Goal, plurals_loop: bool) -> tuple[object, ...]:
    """What two readings must share for a page to choose between them: their tests, loops and prohibitions."""
    shape: list[object] = [goal.only_reads, bool(goal.forbidden)]
    for node in walk(goal.root):
        if isinstance(node, If):
            shape.append(
                tuple(sum(isinstance(n, Step) for n in walk(b)) for b in (node.then, node.otherwise))
            )
        elif isinstance(node, ForEach) and (node.says_all or plurals_loop):
            shape.append((node.records.take == All(), sum(isinstance(n, Step) for n in walk(node.body)) > 1))
        elif isinstance(node, Step):
            shape += [value.sign for value in node.values if isinstance(value, Relative)]
    return tuple(shape)
