"""Splits a goal into the words that the tagger labels. A quotation, an address or a number is one word."""

import re
from dataclasses import dataclass

CJK = "\u3040-\u30ff\u3400-\u9fff"
_BREAKS = rf"\s{CJK}\u3000-\u303f\uff00-\uff0f\uff1a-\uff1f'’\"“”„«»,;:!?()<>=…→"
_TOKEN = re.compile(
    rf"""
      (?P<quoted> "[^"]+" | “[^”]+” | „[^“”"]+[“”"] | «[^»]+» | 「[^」]+」 | `[^`]+`
        | (?<![^\W{CJK}])['‘](?=\S)(?:[^'’]|(?<=\w)['’](?=\w))+['’](?![^\W{CJK}]) )
    | https?://[^\s{CJK}"'，]*[^\s{CJK}"'，.,;:!?)]
    | ->
    | (?:[^{_BREAKS}]|(?<=\d)[:,](?=\d))*[^{_BREAKS}.]
    | \S
    """,
    re.VERBOSE,
)


@dataclass(frozen=True)
class Token:
    text: str
    """Without its quotes."""
    start: int
    end: int
    quoted: bool = False


def tokenize(goal: str) -> list[Token]:
    tokens = []
    for match in _TOKEN.finditer(goal):
        text = match.group()
        if quoted := match.group("quoted") is not None:
            text = text[1:-1].strip() if text[0] == "«" else text[1:-1]
        tokens.append(Token(text, match.start(), match.end(), quoted))
    return tokens
