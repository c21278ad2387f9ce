"""What only the user can say before a file is run: about repeated rows, and fields without a column."""

from collections.abc import Callable, Sequence

from tabhand.agent.narration import quoted
from tabhand.protocol.actions import Answer
from tabhand.routines.batch import Item

Ask = Callable[[str, list[str]], Answer]
"""Offers the options, or without any takes a text. It returns only an answer that was given."""

_NAMED_ROWS = 8


def settle_repeats(items: Sequence[Item], ask: Ask) -> None:
    if len(items) == 1:
        row = items[0].result
        text = f"Line {row.line} ({row.label}) may be a repeat: a row like it was run before. Run it again?"
        options = ["Skip this row", "Run it again"]
    else:
        rows = ", ".join(f"line {item.result.line} ({item.result.label})" for item in items[:_NAMED_ROWS])
        rows += ", …" * (len(items) > _NAMED_ROWS)
        text = (
            f"{len(items)} rows may be repeats, since rows like them were run before: {rows}. Run them again?"
        )
        options = ["Skip these rows", "Run them again", "Ask about each"]
    choice = ask(text, options).index
    for item in items:
        if choice == 2:
            settle_repeats([item], ask)
        else:
            item.settle(is_repeat=choice != 1)


def value_for(name: str, saved: str | None, ask: Ask) -> str:
    values: dict[str, str | None] = {"Leave it empty": ""}
    if saved:
        values[f"Use {quoted(saved)}, as when the routine was saved"] = saved
    values["Type a value"] = None
    text = f"The file has no column for {quoted(name)}. What should every row get?"
    value = list(values.values())[ask(text, list(values)).index or 0]
    if value is None:
        return ask(f"What is {quoted(name)}, for every row?", []).text or ""
    return value
