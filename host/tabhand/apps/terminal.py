"""Printing text that a page may have written."""

import re
import sys

from tabhand.protocol.messages import Progress
from tabhand.protocol.runs import RunResult

# Control characters start terminal escapes and fake lines; bidi overrides reorder what is read.
_UNSAFE = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069]+")


def plain(text: str) -> str:
    """One line that a terminal shows and does not obey."""
    return _UNSAFE.sub(" ", text)


def say(text: str) -> None:
    print(plain(text), flush=True)


def complain(text: str) -> None:
    print(plain(text), file=sys.stderr, flush=True)


def show_progress(progress: Progress) -> None:
    if step := progress.step:
        sureness = "" if step.probability is None else f" {step.probability:.0%}"
        took = step.ms.observe + step.ms.decide + step.ms.act + step.ms.settle
        say(f"  {step.summary}  ({step.decided_by}{sureness}, {took:.0f} ms)")
    if progress.notice:
        say(f"  Note: {progress.notice}")


def show_result(result: RunResult) -> None:
    if result.answer is not None:
        for line in result.answer.splitlines():
            print("\t".join(map(plain, line.split("\t"))), flush=True)  # Tabs part a table's cells.
    (complain if result.status == "error" else say)(f"{result.status}: {result.reason}")
