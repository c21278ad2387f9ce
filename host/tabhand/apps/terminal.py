"""Printing text that a page may have written."""

import re
import sys

# Control characters start terminal escapes and fake lines; bidi overrides reorder what is read.
_UNSAFE = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069]+")


def plain(text: str) -> str:
    """One line that a terminal shows and does not obey."""
    return _UNSAFE.sub(" ", text)


def say(text: str) -> None:
    print(plain(text), flush=True)


def complain(text: str) -> None:
    print(plain(text), file=sys.stderr, flush=True)
