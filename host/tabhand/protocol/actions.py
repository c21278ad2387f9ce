"""What the host may ask the extension to do, and what came of it."""

from typing import Literal

from tabhand.protocol.base import Wire
from tabhand.protocol.operations import OPERATIONS, Operation
from tabhand.protocol.table import Page


class Action(Wire):
    # MCP clients get this as the schema's description.
    __doc__ = "One gesture. Never a selector or code.\n\n" + "\n".join(
        f"- `{name}`: {spec.usage}" for name, spec in OPERATIONS.items()
    )

    operation: Operation
    index: int | None = None
    value: str | None = None
    value_kind: Literal["text", "date", "time"] = "text"
    to_index: int | None = None
    checked: bool | None = None
    append: bool = False
    at_caret: bool = False
    """For `type`: the text goes in where the caret is, and the rest stays."""
    suggestion: bool = True
    enter: bool = False
    consequential: bool = False
    """Asks for a card of its own, with a warning. False leaves the step to the extension's rule."""


class Effect(Wire):
    """What was read back after one action."""

    outcome: Literal["done", "failed", "unknown", "struck"]
    """`failed`: it did not take, as `detail` says. `unknown`: input was sent and contact was lost.

    `struck`: the user struck this fill out of its card, so it was not made.
    """
    detail: str = ""
    changed: bool = False
    """The page reacted: navigation, a request, a mutation or a new value."""
    navigated: bool = False
    wrote: bool = False
    """A request other than GET left the page and was answered without an error.

    Heartbeats and analytics don't count. After the page's own dialog, the next `wait` reports it.
    """
    rejected: bool = False
    """Such a request was answered with an error, and none succeeded."""
    value: str | None = None
    """What the field holds now."""
    act_ms: float = 0
    settle_ms: float = 0
    waited_ms: float = 0
    """Time that the user spent picking a file, which is not in `act_ms`."""


class Gesture(Wire):
    """Something that the user did by hand."""

    kind: Literal["click", "double_click", "drag", "edit", "key", "open", "back", "reload", "end"]
    page: Page
    """As it was before a click or a key, and after an edit."""
    index: int | None = None
    to_index: int | None = None
    value: str = ""
    """The key, or the address."""
    wrote: bool = False


class ActResult(Wire):
    verdict: Literal["acted", "denied", "unanswered", "stale", "refused", "corrected", "amended", "shown"]
    """Only with `acted` was anything done. `stale`: the target is no longer the one shown; decide again."""
    detail: str = ""
    consequential: bool = False
    """Its card gave a warning, or it set off a write that got a card."""
    pointed: str = ""
    """With `corrected`, the node that the user pointed at after pressing "Not this one"."""
    amendments: list[Action] = []
    """With `amended`, what the user changed on the card. After these fills, the step needs no other."""
    shown: list[Gesture] = []
    """With `shown`, what the user did by hand in the step's place."""
    effects: list[Effect] = []
    """One per action attempted, in order. A batch ends early at a failure or a stale target."""
    waited_ms: float = 0
    """Time spent waiting for the user, which no budget counts."""


class Question(Wire):
    """A card that asks the user. `choose` offers `candidates`; `value` takes text; `hand_over` waits.

    `show` waits too, and records what the user does meanwhile.
    """

    kind: Literal["choose", "value", "hand_over", "show"]
    text: str
    table: str = ""
    candidates: list[int] = []
    """Elements to show in the page."""
    draft: str = ""
    """For `value`: lines of text that the user may edit, and then approves."""


class Answer(Wire):
    verdict: Literal["answered", "denied", "unanswered"]
    index: int | None = None
    text: str | None = None
    shown: list[Gesture] = []
    waited_ms: float = 0
