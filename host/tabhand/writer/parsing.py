"""A second reading of a goal that the trained parser is unsure of."""

import json
import tomllib
from pathlib import Path

from tabhand.intent.tree import Goal
from tabhand.language.marking import schema_for, tree_of
from tabhand.text.tokens import tokenize
from tabhand.writer.server import Server

# The schema lists every run of the goal's words, and so grows with the square of their number.
MAX_WORDS = 40
_TOKENS = 400


def second_reading(server: Server, model: str, goal: str) -> Goal | None:
    """None if the goal is too long, or the answer is no reading of it."""
    if len(tokenize(goal)) > MAX_WORDS:
        return None
    prompt = tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))
    messages = [{"role": "system", "content": prompt["instructions"]}]
    for example, clauses in prompt["examples"].items():
        messages.append({"role": "user", "content": example})
        messages.append({"role": "assistant", "content": json.dumps({"clauses": clauses})})
    answer = server.chat(model, [*messages, {"role": "user", "content": goal}], _TOKENS, schema_for(goal))
    try:
        return tree_of(answer.text, goal)
    except ValueError:
        return None
