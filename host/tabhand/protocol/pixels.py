"""Controls that are only pixels. Each call is about the run's latest table."""

from typing import Literal

from tabhand.protocol.actions import Action
from tabhand.protocol.base import Wire
from tabhand.protocol.table import Element, Page


def is_painted(element: Element | None) -> bool:
    """Whether the element is text that was read from a picture."""
    return element is not None and element.node.startswith("painted:")


class FindPictures(Wire):
    """Takes no screenshot. Answered with Pictures."""

    method: Literal["find_pictures"]
    run: str


class Pictures(Wire):
    """The canvases and images in view that take clicks."""

    count: int = 0
    share: float = 0
    """The part of the view that is filled by those of which the DOM says nothing."""
    canvas: bool = False
    """A canvas is in view, whether or not it takes clicks."""


class CapturePictures(Wire):
    """Answered with a Shot."""

    method: Literal["capture_pictures"]
    run: str


class CaptureFigures(Wire):
    """The charts and images in view, to be looked at and never clicked. Answered with a Shot."""

    method: Literal["capture_figures"]
    run: str


class Shot(Wire):
    """The pictures alone. All around them is blank, and so are the fields and the DOM's text over them."""

    png: str = ""
    """In base64. Empty if there is nothing to read."""
    scale: float = 1
    """Its pixels for one CSS pixel."""
    problem: str = ""
    """Why the tab could not be captured."""


class PaintedText(Wire):
    text: str
    box: tuple[int, int, int, int]
    """Left, top, width and height in the shot's pixels."""


class AddTexts(Wire):
    """Adds what was read in the latest shot to the table, redacted. Answered with TextsAdded."""

    method: Literal["add_texts"]
    run: str
    texts: list[PaintedText]


class TextsAdded(Wire):
    page: Page
    human_check: bool = False
    """The pictures ask for proof of a human, so nothing was added."""


class ClickText(Wire):
    """Always gets its own card, and lapses if the pixels have changed. Answered with an ActResult."""

    method: Literal["click_text"]
    run: str
    table: str
    action: Action
