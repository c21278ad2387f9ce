"""The action registry: what each operation needs, how it is worded, and how risky it is.

Run as a module, it prints the part that the extension reads, as TypeScript.
"""

import json
from dataclasses import dataclass
from typing import Literal

# The names stand apart from the table so that mypy can check them. A test keeps the two alike.
ElementOperation = Literal[
    "click", "double_click", "right_click", "hover", "type", "select", "press", "scroll", "drag", "upload"
]
PageOperation = Literal["wait", "back", "reload"]
# `open_url` is in neither, because a routine's file calls it `open`.
Operation = Literal[ElementOperation, PageOperation, "open_url"]


@dataclass(frozen=True, kw_only=True)
class OperationSpec:
    """In a wording, `{target}` and `{destination}` are elements, `{value}` is the value in quotes and
    `{word}` the value without them. What is in square brackets is left out if there is no target.
    """

    target: Literal["element", "page", "either"] = "element"
    needs: Literal["nothing", "value", "destination"] = "nothing"
    risk: Literal["looks", "fills", "depends", "changes"]
    """`looks` is harmless and `changes` is consequential. The extension weighs the other two by their
    control: `fills` sets a field, and `depends` does whatever the control does."""
    warning: str = ""
    """For `changes`: what its card warns of, if there is more to say than that it may change something."""
    card: str
    """How a card proposes it."""
    batch_card: str = ""
    """How a card for many rows lists it, before the target's name. If empty, no such card covers it."""
    past: str
    """How a step that was taken is told."""
    usage: str
    """For programs, such as MCP clients: the fields of `Action` that it takes."""


OPERATIONS: dict[Operation, OperationSpec] = {
    "click": OperationSpec(
        risk="depends",
        card="click {target}",
        batch_card="click",
        past="Clicked {target}",
        usage="`index`. With `checked`, a toggle is clicked only if it differs.",
    ),
    "double_click": OperationSpec(
        risk="changes",
        card="double-click {target}",
        batch_card="double-click",
        past="Double-clicked {target}",
        usage="`index`.",
    ),
    "right_click": OperationSpec(
        risk="changes",
        card="right-click {target}",
        batch_card="right-click",
        past="Right-clicked {target}",
        usage="`index`. It opens the page's own menu for that element.",
    ),
    "hover": OperationSpec(
        risk="looks", card="point at {target}", past="Pointed at {target}", usage="`index`."
    ),
    "type": OperationSpec(
        needs="value",
        risk="fills",
        card="type {value} into {target}",
        batch_card="type into",
        past="Typed {value} into {target}",
        usage="`index` and `value`, which replaces the content unless `append` is set. Dates are ISO "
        "(2027-03-31) and times 24-hour (14:30) where `value_kind` says so; the extension writes or picks "
        "them as the field wants. Sliders and spinners take a number. A suggestion that matches the text "
        "is taken unless `suggestion` is false. `enter` presses Enter afterwards. Text whose `input_type` "
        "is `in_place` is opened for editing, replaced and committed.",
    ),
    "select": OperationSpec(
        needs="value",
        risk="fills",
        card="choose {value} in {target}",
        batch_card="choose in",
        past="Chose {value} in {target}",
        usage="`index`, and `value` is the option's label. A multi-select adds it, or drops it with "
        "`checked` false. A custom select is opened, and searched or scrolled for the label.",
    ),
    "press": OperationSpec(
        target="either",
        needs="value",
        risk="depends",
        card="press {value}[ on {target}]",
        batch_card="press a key on",
        past="Pressed {word}[ in {target}]",
        usage="`value` is a key such as `Enter`, `Escape` or `Control+s`; `index` takes the focus first.",
    ),
    "scroll": OperationSpec(
        target="either",
        needs="value",
        risk="looks",
        card="scroll {word}[ in {target}]",
        past="Scrolled {word}[ in {target}]",
        usage="`value` is `up`, `down`, `top` or `bottom`; `index` names an inner pane.",
    ),
    "drag": OperationSpec(
        needs="destination",
        risk="changes",
        card="drag {target} onto {destination}",
        past="Dragged {target}",
        usage="from `index` onto `to_index`.",
    ),
    "upload": OperationSpec(
        risk="changes",
        warning="This gives a file to the site.",
        card="open the file picker of {target}, for you to choose a file",
        past="Attached a file to {target}",
        usage="`index`; the user picks the file.",
    ),
    "wait": OperationSpec(
        target="page", risk="looks", card="wait for the page", past="Waited for the page", usage="no fields."
    ),
    "back": OperationSpec(
        target="page", risk="looks", card="go back a page", past="Went back", usage="no fields."
    ),
    "reload": OperationSpec(
        target="page",
        risk="changes",
        warning="Reloading may send a form again.",
        card="reload the page",
        past="Reloaded the page",
        usage="no fields.",
    ),
    "open_url": OperationSpec(
        target="page",
        needs="value",
        risk="looks",
        card="go to {value}",
        past="Opened {value}",
        usage="`value` is an http(s) URL that stands in the goal.",
    ),
}

_FOR_THE_EXTENSION = ("target", "needs", "risk", "warning", "card", "batch_card")


def as_typescript() -> str:
    rows = (
        f"  {name}: {json.dumps({field: getattr(spec, field) for field in _FOR_THE_EXTENSION})},\n"
        for name, spec in OPERATIONS.items()
    )
    banner = "// Generated from host/tabhand/protocol/operations.py by 'npm run types'."
    return f"{banner}\n\nexport const OPERATIONS = {{\n{''.join(rows)}}} as const;"


if __name__ == "__main__":
    print(as_typescript())
