"""How well a control's label says what an order's verb asks for."""

import re

from tabhand.bulk.requests import Order
from tabhand.models.meaning import Meaning
from tabhand.text import lexicon
from tabhand.text.words import content, coverage, fold, stem, words

# Meanings, not labels: what is commonly done to a list's rows.
_COMMANDS = (
    "delete", "remove", "archive", "download", "star", "approve", "reject", "cancel", "restore", "publish",
    "mark as read", "mark as paid", "move to", "export", "enable", "disable", "unsubscribe", "flag", "close",
    "send", "print", "like", "add to cart",
)  # fmt: skip
_LOOKS = ("open", "view", "edit", "reply", "show", "details")
_SIGNS = {"×": "delete", "✕": "delete", "✖": "delete", "🗑": "delete", "☆": "star", "★": "unstar", "♡": "like"}
_REVERSED = re.compile(
    r"un(?!til|der|ter)\w{3}|dis(?!card|miss|play)|de[as]?[ck]?activ|deaktiv|inactiv|未|取消."
)
_OUTCOME = re.compile(r"\b(?:as|to|als|como|comme) (.+)|[为到至](.+)")
_SELECTION = re.compile(
    r"\b(the )?(\d+ )?(selected|checked|marked|ausgewahlte|seleccionad|selectionne)\w*|所选的?|选中的?"
)
GOOD = 0.64


def is_reversed(text: str) -> bool:
    """ "Unstar" and "disable" are as close to "star" and "enable" as any synonym, for an encoder."""
    folded = fold(text)
    return any(_REVERSED.match(word) or word in lexicon.NEGATIONS for word in (*folded.split(), folded[-2:]))


class Commands:
    def __init__(self, meaning: Meaning, is_english: bool) -> None:
        self.meaning, self.is_english = meaning, is_english
        meaning.learn([*_COMMANDS, *_LOOKS])

    def _nearest(self, text: str, among: tuple[str, ...] = _COMMANDS) -> tuple[float, str]:
        return max((self.meaning.alike(text, command), command) for command in among)

    def in_english(self, verb: str) -> str | None:
        """The common command that a verb stands for, if it is one."""
        # The encoder knows a German infinitive far better than its imperative.
        forms = (verb,) if self.is_english else (verb, f"{verb}n" if verb.endswith("e") else verb)
        similarity, command = max(self._nearest(form, (*_COMMANDS, *_LOOKS)) for form in forms)
        is_one = similarity >= (0.68 if self.is_english else 0.33) and command in _COMMANDS
        return command if is_one else None

    def only_looks(self, verb: str) -> bool:
        similarity, command = self._nearest(verb, (*_COMMANDS, *_LOOKS))
        return similarity >= 0.7 and command in _LOOKS

    def is_command(self, label: str) -> bool:
        """As opposed to a link that is part of what its row says, such as a title or a status."""
        first = (*words(label), "")[0]
        if first.endswith("ed") or len(words(label)) > 5:
            return False
        return first == "mark" or self._nearest(label, (*_COMMANDS, *_LOOKS))[0] >= 0.7

    def fit(self, order: Order, label: str) -> float:
        """From `GOOD` up, the label is the command."""
        label = next((meant for sign, meant in _SIGNS.items() if label.strip("\ufe0f ") == sign), label)
        if not words(label) or is_reversed(order.verb) != is_reversed(label):
            return 0
        bare = " ".join(_SELECTION.sub(" ", fold(label)).split())
        label = label if bare == fold(label) else bare
        alike = self.meaning.alike
        if order.outcome:
            stated = _OUTCOME.search(fold(label))
            its_outcome = stated[stated.lastindex or 0] if stated else re.sub(r"(?i)^(mark|set) ", "", label)
            if coverage(order.outcome, its_outcome) == 1 and coverage(its_outcome, order.outcome) >= 0.5:
                return 0.95
            near = alike(order.outcome, its_outcome) + 0.15 * (not self.is_english)
            if its_outcome != label and near < GOOD:
                return 0
            return max(min(near, 0.9), alike(order.verb, label))
        verb, found = content(order.verb), content(label)
        if [stem(word) for word in found[: len(verb)]] == [stem(word) for word in verb]:
            return 1 - 0.04 * min(len(found) - len(verb), 4)
        similarity = alike(order.verb, label)
        if not self.is_english and (command := self.in_english(order.verb)):
            through = 0.95 if stem(found[0]) == stem(command) else alike(command, label)
            similarity = max(similarity, through * (0.7 + 0.3 * alike(order.verb, command)))
        return min(similarity, 0.9)
