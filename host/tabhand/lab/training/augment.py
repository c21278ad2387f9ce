"""More goals from the written ones: other names, values and labels, other joints, case and typos."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from random import Random

from tabhand.lab.training.lists import Listing
from tabhand.lab.training.markup import MARK, Concept

_JOINTS = {
    "en": [", ", ", ", " and ", ", then ", " then ", " and then ", ". ", "; ", ", and ", " "],
    "de": [", ", " und ", ", dann ", ". "],
    "es": [", ", " y ", ", luego ", ". "],
    "fr": [", ", " et ", ", puis ", ". "],
    "zh": ["，", "，然后", "，再", "并"],
}
_LABEL_KINDS = {"open": "place", "do": "command", "fill": "field", "set": "field"}
_LABEL_KINDS |= dict.fromkeys(("check", "uncheck", "on", "off"), "toggle")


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


class Augmenter:
    def __init__(
        self,
        goals: dict[str, list[str]],
        concepts: Sequence[Concept],
        random: Random,
        listings: Sequence[Listing] = (),
    ) -> None:
        self._goals, self._random = goals, random
        self._spans: dict[tuple[str, ...], list[str]] = defaultdict(list)
        for language, written in goals.items():
            for line in written:
                act = ""
                for mark in MARK.finditer(line):
                    act = mark.group("act") or act
                    if mark.group("span"):
                        self._spans[_pool(language, act, mark.group("span"))].append(mark.group("text"))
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
            self._spans[_pool("en", "", "R")] += _markable(p for p, _ in listing.picks if p.isascii())
            titles = _markable(record.title for record in listing.records)
            for act in ("create", "set", "fill"):
                self._spans[_pool("en", act, "V")] += titles[:3]
        self._remarks = {
            language: [c for line in written for c in _clauses(line)[:1] if re.match(r"\{info\}[^\[]*$", c)]
            for language, written in goals.items()
        }

    def variant(self, language: str) -> str:
        random = self._random
        line = random.choice(self._goals[language])
        if language == "en" and random.random() < 0.05:
            line = "{do} " + re.sub(r"^(.*?)( it| this)?$", r"[T \1]\2", random.choice(self._commands))
        if line.count("{") < 4 and random.random() < 0.25:
            line = self._join(line, "".join(_clauses(random.choice(self._goals[language]))[:3]), language)
        elif "{info}" not in line and self._remarks[language] and random.random() < 0.05:
            line = self._join(random.choice(self._remarks[language]).rstrip(" ,.，"), line, language)
        line = "".join(self._swap(clause, language) for clause in _clauses(line))
        if random.random() < 0.15:
            line = re.sub(
                r"(?<![{\w])[a-z]{5,}",
                lambda m: with_typo(m[0], random) if random.random() < 0.25 else m[0],
                line,
            )
        if random.random() < 0.2:
            line = re.sub(r"(?<!\[)[A-Z]", lambda m: m[0].lower(), line)
        elif random.random() < 0.15:
            line = re.sub(r"^(\{\w+\} (?:\[\w )?)(\w)", lambda m: m[1] + m[2].upper(), line).rstrip(".") + "."
        return line

    def _join(self, first: str, second: str, language: str) -> str:
        joint = self._random.choice(_JOINTS[language])
        punctuation, word = re.match(r"([\W]*)(.*)", joint).groups()  # type: ignore[union-attr]
        act, rest = second.split("}", 1)
        return f"{first.rstrip('.?!。')}{punctuation}{act}}} {word}{rest.lstrip()}"

    def _swap(self, clause: str, language: str) -> str:
        random, act = self._random, clause[1 : clause.index("}")]

        def swapped(mark: re.Match[str]) -> str:
            tag, text = mark.group("span"), mark.group("text")
            if not tag:
                return mark[0]
            before = clause[: mark.start()]
            # A T that follows an article or a quote is a label, and any label could stand there.
            if (
                tag == "T"
                and act in _LABEL_KINDS
                and re.search(r"""(\b(the|my|its|click|hit|press) |["'])$""", before)
            ):
                if random.random() < 0.6:
                    text = random.choice(self._labels[_LABEL_KINDS[act]] or [text])
                    text = text.lower() if random.random() < 0.6 else text
            elif random.random() < {"T": 0.12 * (clause.count("[T") == 1), "Q": 0}.get(tag, 0.5):
                source = "en" if tag in "VRPX" and random.random() < 0.4 else language
                text = random.choice(self._spans[_pool(source, act, tag)] or [text])
            if tag in "VR" and not re.search(r"[\"'“”„«»]", clause + text) and random.random() < 0.08:
                return f'"[{tag} {text}]"'
            return f"[{tag} {text}]"

        clause = MARK.sub(swapped, clause)
        return re.sub(r'"(\[[VRT] [^\]]*\])"', r"\1", clause) if random.random() < 0.25 else clause


def _clauses(line: str) -> list[str]:
    return [clause for clause in re.split(r"(?=\{[a-z]+\})", line) if clause]


def _markable(texts: Iterable[str]) -> list[str]:
    return [text for text in texts if not re.search(r"[\[\]{}]", text)]


def _pool(language: str, act: str, tag: str) -> tuple[str, ...]:
    return (language, tag, act if tag in "TV" else "")
