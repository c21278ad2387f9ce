"""More goals from the written ones: their subtrees recombined, with other names, joints, case and typos.

goal  := written | goal JOINT goal | remark JOINT goal | graft(written)
graft := a governed clause, a test or a loop's head gives way to another of its kind,
         or a plain command comes under a written test or loop
"""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from random import Random

from tabhand.lab.markup import MARK, Concept
from tabhand.lab.training.lists import Listing

_JOINTS = {
    "en": [", ", ", ", " and ", " and ", ", then ", " then ", " and then ", ". ", "; ", ", and ", " "],
    "de": [", ", " und ", ", dann ", ". "],
    "es": [", ", " y ", ", luego ", ". "],
    "fr": [", ", " et ", ", puis ", ". "],
    "zh": ["，", "，然后", "，再", "并"],
}
_LABEL_KINDS = {"open": "place", "do": "command", "fill": "field", "set": "field", "put": "field"}
_LABEL_KINDS |= dict.fromkeys(("check", "uncheck", "on", "off"), "toggle")
_HEAD = re.compile(r"\{([<>]?)([a-z]+)(\*?)\}")
_CONTROLS = ("if", "unless", "else", "each")
_COMMANDS = ("do", "set", "post", "on", "off", "raise", "lower", "create")
# After these, a joint does not say whether the next clause is still governed, or still the same message.
_OPEN_ENDED = re.compile(r"\{(<|again|other|write)")
_SWAPS = {"T": 0.15, "Q": 0, "B": 0.3, "D": 0.4, "C": 0.4, "O": 0.3, "W": 0.2}


def with_typo(word: str, random: Random) -> str:
    if len(word) < 5 or not word.isalpha() or not word.isascii():
        return word
    at = random.randrange(1, len(word) - 1)
    return random.choice(
        [
            word[:at] + word[at + 1] + word[at] + word[at + 2 :],
            word[:at] + word[at + 1 :],
            word[: at + 1] + word[at:],
        ]
    )


class Generator:
    def __init__(
        self, goals: dict[str, list[str]], concepts: Sequence[Concept], listings: Sequence[Listing]
    ) -> None:
        self._goals, self._random = goals, Random(0)
        self._spans: dict[tuple[str, ...], list[str]] = defaultdict(list)
        self._subtrees: dict[tuple[str, ...], list[str]] = defaultdict(list)
        for language, written in goals.items():
            for line in written:
                self._learn(language, _clauses(line))
        self._labels: dict[str, list[str]] = defaultdict(list)
        self._commands: list[str] = []
        for concept in concepts:
            self._labels[concept.kind] += _markable(concept.labels)
            sayings = _markable(concept.sayings)
            if concept.kind == "command":
                self._commands += [saying for saying in sayings if saying.isascii()]
            elif concept.kind in ("place", "field"):
                self._labels[concept.kind] += [s for s in sayings if s.isascii() and s.count(" ") < 2][:4]
        for listing in listings:
            self._spans["en", "R", "one"] += _markable(p for p, _ in listing.picks if p.isascii())
            titles = _markable(record.title for record in listing.records)
            self._spans["en", "X", ""] += titles[:2]
            for act in ("create", "set", "fill"):
                self._spans["en", "V", act] += titles[:3]
        # A field's text may be a message too, with its verbs and its commas.
        for language in goals:
            self._spans[language, "V", "set"] += self._spans[language, "V", "post"][::3]

    def _learn(self, language: str, clauses: list[str]) -> None:
        for number, clause in enumerate(clauses):
            for mark in MARK.finditer(clause):
                if mark["span"]:
                    self._spans[language, *_pool(clause, mark)].append(mark["text"])
            self._subtrees[language, _role(clauses, number)].append(clause)

    def goals(self, count: int) -> list[str]:
        # The root lifts the languages that have few goals.
        weights = [len(lines) ** 0.1 for lines in self._goals.values()]
        return [
            self._goal(language) for language in self._random.choices(list(self._goals), weights, k=count)
        ]

    def _goal(self, language: str) -> str:
        random = self._random
        line = random.choice(self._goals[language])
        if random.random() < 0.25:
            return line
        if language == "en" and random.random() < 0.03:
            line = "{do} " + re.sub(r"^(.*?)( it| this)?$", r"[T \1]\2", random.choice(self._commands))
        elif random.random() < 0.4:
            line = self._grafted(_clauses(line), language)
        other = random.choice(self._goals[language])
        is_short = line.count("{") + other.count("{") < 5 and len(line) + len(other) < 190
        if is_short and not _OPEN_ENDED.search(line + other.replace("{<", "")) and random.random() < 0.3:
            line = self._join(line, other, language)
        elif "{info}" not in line and random.random() < 0.04:
            line = self._join(random.choice(self._subtrees[language, "remark"]), line, language)
        return self._mistyped("".join(self._swap(clause, language) for clause in _clauses(line)))

    def _grafted(self, clauses: list[str], language: str) -> str:
        random, subtrees = self._random, self._subtrees
        number = random.randrange(len(clauses))
        role = _role(clauses, number)
        if role == "command" and random.random() < 0.15:
            if random.random() < 0.6:
                return random.choice(subtrees[language, "test before"]) + _linked(clauses[0], "<")
            gap = "" if language == "zh" else " "
            tests = subtrees[language, "test after"] or [""]
            test = random.choice(tests).rstrip(" ,，")
            return _linked(clauses[0].rstrip(".?!。"), ">") + gap + test if test else clauses[0]
        if role in ("test before", "test after", "loop", "body", "governed"):
            tail = re.search(r"[\s,.;:，。]*$", clauses[number])
            clauses[number] = random.choice(subtrees[language, role]).rstrip(" ,.;:，。") + (
                tail[0] if tail else ""
            )
        return "".join(clauses)

    def _join(self, first: str, second: str, language: str) -> str:
        joint = self._random.choice(_JOINTS[language])
        punctuation, word = re.match(r"([\W]*)(.*)", joint).groups()  # type: ignore[union-attr]
        act, rest = second.split("}", 1)
        return f"{first.rstrip(' ,.?!，。')}{punctuation}{act}}} {word}{rest.lstrip()}"

    def _swap(self, clause: str, language: str) -> str:
        random, act = self._random, _head(clause)[1]

        def swapped(mark: re.Match[str]) -> str:
            tag, text = mark["span"], mark["text"]
            if not tag:
                return mark[0]
            before = clause[: mark.start()]
            # A T that follows an article or a quote is a label, and any label could stand there.
            if (
                tag == "T"
                and act in _LABEL_KINDS
                and re.search(r"""(\b(the|my|its|click|hit|press) |["'])$""", before)
            ):
                if random.random() < 0.5:
                    text = random.choice(self._labels[_LABEL_KINDS[act]] or [text])
                    text = text.lower() if random.random() < 0.6 else text
            elif random.random() < _SWAPS.get(tag, 0.5) and (tag != "T" or clause.count("[T") == 1):
                pool = _pool(clause, mark)
                is_name = tag in "PX" or pool[1] in ("one", "set", "fill", "create", "search")
                source = "en" if is_name and tag != "T" and random.random() < 0.3 else language
                text = random.choice(self._spans[source, *pool] or [text])
            is_quotable = tag == "V" or _pool(clause, mark)[1] == "one"
            if is_quotable and not re.search(r"[\"'“”„«»]", clause + text) and random.random() < 0.06:
                return f'"[{tag} {text}]"'
            return f"[{tag} {text}]"

        clause = MARK.sub(swapped, clause)
        return re.sub(r'"(\[[VRT] [^\]]*\])"', r"\1", clause) if random.random() < 0.25 else clause

    def _mistyped(self, line: str) -> str:
        random = self._random
        if random.random() < 0.12:
            line = re.sub(
                r"(?<![{<>\w])[a-z]{5,}",
                lambda m: with_typo(m[0], random) if random.random() < 0.25 else m[0],
                line,
            )
        if random.random() < 0.1:
            line = re.sub(r"[,?](?= \{|$)", "", line)
        if random.random() < 0.2:
            return re.sub(r"(?<!\[)[A-Z]", lambda m: m[0].lower(), line)
        if random.random() < 0.15:
            return re.sub(r"^(\S+ (?:\[\w )?)(\w)", lambda m: m[1] + m[2].upper(), line).rstrip(".?") + "."
        return line


def _clauses(line: str) -> list[str]:
    return [clause for clause in re.split(r"(?=\{[<>]?[a-z]+\*?\})", line) if clause]


def _head(clause: str) -> tuple[str, str, str]:
    """Its link, act and star."""
    head = _HEAD.match(clause)
    assert head
    return head[1], head[2], head[3]


def _linked(clause: str, link: str) -> str:
    return "{" + link + clause[1:]


def _role(clauses: Sequence[str], number: int) -> str:
    """Clauses of one role can stand in for each other."""
    link, act, _ = _head(clauses[number])
    before = _head(clauses[number - 1]) if number else ("", "", "")
    is_last, is_question = number == len(clauses) - 1, "?" in clauses[number]
    if act in ("if", "unless") and not link and not is_question:
        if number == 0 and not re.search(r"\b(check|see|whether)\b", clauses[number]):
            return "test before"
        return "test after" if before[0] == ">" and is_last else ""
    if act == "each" and number == 0:
        return "loop"
    if link == "<" and act in _COMMANDS and before[1] in _CONTROLS and "if so" not in clauses[number]:
        return "body" if before[1] == "each" else "governed"
    if act == "info" and number == 0 and "[" not in clauses[0]:
        return "remark"
    return "command" if act in _COMMANDS and len(clauses) == 1 and len(clauses[0]) < 80 else ""


def _markable(texts: Iterable[str]) -> list[str]:
    return [text for text in texts if not re.search(r"[\[\]{}]", text)]


def _pool(clause: str, mark: re.Match[str]) -> tuple[str, str]:
    """Spans of one pool can stand in for each other."""
    _, act, star = _head(clause)
    tag, text = mark["span"], mark["text"]
    is_many = bool(star) or act in ("each", "ask", "take", "export") or "[C there" in clause
    if tag == "R" and (is_many or text.split(" ")[0].lower() in ("from", "with", "that", "by", "about")):
        return tag, "before" if "[K" not in clause[
            : mark.start()
        ] and "[K" in clause else f"after {act == 'ask'}"
    if tag == "R":
        return tag, "one"
    if tag == "K" and act != "again":
        # The plural may be all that tells one record from many.
        return tag, f"{is_many} {text[-1] in 'sn'}"
    if tag in "KO":
        return tag, act if act == "again" else "many" if is_many else ""
    if tag == "C":
        return tag, act if act in ("again", "other") else "whole" if "[" not in clause[
            : mark.start()
        ] and " it" not in clause else "test"
    return tag, act if tag in "TVBD" else ""
