"""Cuts a request to the model's window in an order that keeps what matters.

Left alone, the runtimes drop the end of the state, which is the history, and let options crowd out the goal.
Here page text gives way first. The goal and the options are never cut, and lost history is reported.
"""

from bisect import bisect_right
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from tabhand.decision.laya.systemone import UnanswerableError
from tabhand.decision.laya.tokens import OPTION_TOKENS, Budget, instruction_text, option_text, serialise

_SEPARATORS = 4
_MIN_INSTRUCTION_TOKENS = 16
_URL_CHARS = 100


@dataclass(frozen=True)
class Fitted:
    state: dict[str, Any]
    history_cut: bool


def deal(question: Mapping[str, Any], width: int, budget: Budget) -> list[list[str]]:
    """The question's keys, dealt round-robin into the fewest chunks that each leave the goal whole."""
    instructions = question["instructions"]
    if isinstance(instructions, Mapping):
        # As in tuning, a wide question may cut into the rules, which come last.
        instructions = {key: value for key, value in instructions.items() if key != "rules"}
    room = budget.head - max(_MIN_INSTRUCTION_TOKENS, budget.count(instruction_text(instructions)) + 2)
    sizes = _option_sizes(question, budget)
    keys = list(sizes)
    # With two options or more in most chunks, each round of winners is smaller than the last.
    for count in range(-(-len(keys) // width), -(-len(keys) // 2) + 1):
        chunks = [keys[start::count] for start in range(count)]
        if all(sum(sizes[key] for key in chunk) <= room for chunk in chunks):
            return chunks
    raise UnanswerableError("The goal is too long for Laya to read whole.")


def head_size(question: Mapping[str, Any], budget: Budget) -> int:
    wanted = budget.count(instruction_text(question["instructions"]))
    return min(budget.head, wanted + sum(_option_sizes(question, budget).values()))


def fit(state: Mapping[str, Any], head: int, budget: Budget) -> Fitted:
    """The most of the state that fits after a question of `head` tokens."""
    room = budget.total - head - _SEPARATORS
    page, history = dict(state["page"]), list(state["recent_actions"])
    text, page["text"] = page["text"], ""
    cut = {**state, "page": page, "recent_actions": history}

    def size(text_chars: int = 0) -> int:
        return budget.count(serialise({**cut, "page": {**page, "text": text[:text_chars]}}))

    if size() > room:
        page["url"], page["title"] = page["url"][:_URL_CHARS], page["title"][:_URL_CHARS]
    while size() > room and len(history) > 1:
        del history[0]
    while size() > room and cut.get("fields"):
        cut["fields"] = cut["fields"].rpartition("; ")[0]
    if size() > room:
        history.clear()
    # Counts are only nearly monotonic in the length, but the length that bisection ends on has been tried.
    chars = len(text) if size(len(text)) <= room else bisect_right(range(len(text)), room, key=size) - 1
    page["text"] = text[: max(0, chars)]
    return Fitted(cut, len(history) < len(state["recent_actions"]))


def _option_sizes(question: Mapping[str, Any], budget: Budget) -> dict[str, int]:
    return {
        key: 1 + min(OPTION_TOKENS, budget.count(option_text(key, description)))
        for key, description in question["criteria"].items()
    }
