"""Counts tokens as Laya's runtimes will, so that a request can be cut to fit before they cut it blindly."""

import json
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

OPTION_TOKENS = 48
"""The runtimes read no more of one option."""


@dataclass(frozen=True)
class Budget:
    count: Callable[[str], int]
    total: int = 1024
    head: int = 768
    """The share of the instructions and options."""


def estimate(text: str) -> int:
    """For a backend whose tokenizer is unknown. It errs high: other scripts take up to a token a letter."""
    plain = len(text.encode("ascii", "ignore"))
    return -(-plain * 2 // 7) + len(text) - plain


def serialise(value: object) -> str:
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)


def instruction_text(instructions: object) -> str:
    return f"choice question: {serialise(instructions)}"


def option_text(key: str, description: object) -> str:
    return f" {key}" if description in (None, "") else f" {key}: {serialise(description)}"


class Vocabulary:
    """A checkpoint's tokenizer, without its runtime."""

    def __init__(self, checkpoint: Path) -> None:
        from tokenizers import Tokenizer

        self._tokenizer = Tokenizer.from_file(str(checkpoint / "tokenizer/tokenizer.json"))
        self._tokenizer.no_padding()
        self._tokenizer.no_truncation()
        config = json.loads((checkpoint / "tokenizer/tokenizer_config.json").read_bytes())
        tokens = [config[f"{name}_token"] for name in ("cls", "sep", "mask")]
        texts = [token["content"] if isinstance(token, dict) else token for token in tokens]
        self._start, self._separator, self._marker = map(self._tokenizer.token_to_id, texts)
        self._marker_text = texts[-1]

    def encode(self, text: str) -> list[int]:
        # A page that spells out the marker must not gain an option.
        text = text.replace(self._marker_text, " ")
        return list(self._tokenizer.encode(text, add_special_tokens=False).ids)

    def count(self, text: str) -> int:
        return len(self.encode(text))

    def sequence(
        self, state: object, question: Mapping[str, Any], total: int, head: int
    ) -> tuple[list[int], list[int]]:
        """The tokens of a choice question whose options fit the head, and the position of each option."""
        options = [self.encode(option_text(*item))[:OPTION_TOKENS] for item in question["criteria"].items()]
        room = head - sum(len(option) + 1 for option in options)
        ids = [self._start, *self.encode(instruction_text(question["instructions"]))[:room], self._separator]
        markers = []
        for option in options:
            markers.append(len(ids))
            ids += [self._marker, *option]
        ids += [self._separator, *self.encode(serialise(state))]
        return [*ids[: total - 1], self._separator], markers
