"""From an open-ended goal to steps of our own. The model is shown the goal and nothing of any page."""

import json
import re
from itertools import groupby
from typing import Annotated, Literal

from pydantic import BaseModel, ConfigDict, Field, ValidationError

from tabhand.agent.narration import quoted
from tabhand.intent import tree
from tabhand.text.lexicon import is_descending
from tabhand.text.words import fold
from tabhand.writer.server import Server, WriterError

MAX_STEPS = 8
_TOKENS = 1500
_ADDRESS = re.compile(r"\S+://\S+|\bwww\.\S+|[^\s@]+@[^\s@]+\.\w+")
_FENCE = re.compile(r"^```\w*|```$")

Name = Annotated[str, Field(min_length=1, max_length=60)]
Text = Annotated[str, Field(min_length=1, max_length=200)]


_NODES = {"open": tree.Open, "click": tree.Do, "sort": tree.Sort, "filter": tree.Filter}


def _source(sentence: str, gist: str = "") -> tree.Source:
    manner = tree.Manner(descending=is_descending(fold(gist or sentence)))
    return tree.Source(sentence, gist or sentence, manner=manner)


class _Strict(BaseModel):
    model_config = ConfigDict(extra="forbid", str_strip_whitespace=True)


class Use(_Strict):
    action: Literal["open", "click", "tick", "untick", "sort", "filter"]
    target: Name

    def node(self) -> tree.Step:
        target, by = _inline(self.target), " by" * (self.action in ("sort", "filter"))
        source = _source(f"{self.action.capitalize()}{by} {target}")
        if self.action in ("tick", "untick"):
            return tree.Toggle(target, source=source, on=self.action == "tick", saves=False)
        return _NODES[self.action](target, source=source)


class Search(_Strict):
    action: Literal["search"]
    text: Text

    def node(self) -> tree.Step:
        text = _inline(self.text)
        return tree.Search(
            values=(tree.Literal(text, True),), source=_source(f'Search for "{text}"', "Search")
        )


class Fill(_Strict):
    action: Literal["fill"]
    target: Name
    text: Text

    def node(self) -> tree.Step:
        text, target = _inline(self.text), _inline(self.target)
        source = _source(f'Enter "{text}" in {target}', f"Enter in {target}")
        return tree.Set(target, (tree.Literal(text, True),), source=source, how="fill")


class Steps(_Strict):
    steps: Annotated[list[Use | Search | Fill], Field(max_length=MAX_STEPS)]


_INSTRUCTIONS = f"""You plan for a browser assistant. The user is on the right website, which you cannot see.
Turn their goal into at most {MAX_STEPS} steps, as few as will do, and answer with JSON alone.
open: go to a page or tab of the site. click: press a button. tick, untick: a checkbox.
sort, filter: a list. search: use the site's search. fill: put text into a field.
A target is the short label that the site is likely to use. Never give a web address or a password.
Do not buy, send or delete unless the goal says so.
If the goal can't be met without reading the page and judging what is on it, give no steps."""
_EXAMPLES = {
    "find me an affordable tent": [
        {"action": "search", "text": "tent"},
        {"action": "sort", "target": "lowest price"},
    ],
    "I want this site to bother me less": [
        {"action": "open", "target": "notification settings"},
        {"action": "untick", "target": "newsletter"},
        {"action": "click", "target": "Save"},
    ],
    "remove the ugly photos": [],
}


def _inline(text: str) -> str:
    """Without what could end a quotation, or hide words from the card."""
    return " ".join("".join(c if c.isprintable() and c not in '"“”„«»' else " " for c in text).split())


def read_steps(answer: str, goal: str) -> list[tree.Step]:
    """Raises ValueError, with the flaw, for anything else."""
    try:
        steps = Steps.model_validate_json(_FENCE.sub("", answer)).steps
    except ValidationError as error:
        is_json = error.errors()[0]["type"] != "json_invalid"
        raise ValueError("it is not a list of known steps" if is_json else "it is not JSON") from None
    for words in (words for step in steps for words in map(_inline, step.model_dump().values())):
        if not words:
            raise ValueError("a step names nothing")
        if any(address.casefold() not in goal.casefold() for address in _ADDRESS.findall(words)):
            raise ValueError("it holds an address that is not in your goal")
    return [node for node, _ in groupby(step.node() for step in steps)]


def plan(server: Server, model: str, goal: str) -> list[tree.Step]:
    messages = [{"role": "system", "content": _INSTRUCTIONS}]
    for example, steps in _EXAMPLES.items():
        messages.append({"role": "user", "content": example})
        messages.append({"role": "assistant", "content": json.dumps({"steps": steps})})
    messages.append({"role": "user", "content": goal})
    answer = server.chat(model, messages, _TOKENS, Steps.model_json_schema())
    try:
        return read_steps(answer.text, goal)
    except ValueError as flaw:
        why = "it was cut off" if answer.cut_off else flaw
        raise WriterError(
            f"The plan from {quoted(model)} was refused because {why}. Nothing was done."
        ) from None
