"""What other programs may ask, and the limits on it."""

from typing import Annotated, Any, Literal, Self

from pydantic import BaseModel, ConfigDict, Field, JsonValue, StringConstraints, model_validator

from tabhand.protocol.base import MAX_GOAL_LENGTH
from tabhand.protocol.table import Page

MAX_BYTES = 2 * 2**20
MAX_QUESTIONS = 32
MAX_OPTIONS = 1000
MAX_ELEMENTS = 5000
MAX_HISTORY = 100

Content = str | dict[str, JsonValue] | list[JsonValue]
Preset = Literal["guard", "triage", "router"]
Name = Annotated[str, StringConstraints(pattern=r"\S")]

_TYPED_ROLES = ("textbox", "searchbox", "spinbutton")


class _Input(BaseModel):
    """Unknown fields are ignored, since clients of the hosted API send some."""

    model_config = ConfigDict(frozen=True, allow_inf_nan=False)


class ChoiceQuestion(_Input):
    type: Literal["choice"] = "choice"
    instructions: Content | None = None
    criteria: Annotated[dict[str, Content | None], Field(min_length=1, max_length=MAX_OPTIONS)]


class ScoreQuestion(_Input):
    type: Literal["score"] = "score"
    instructions: Content | None = None
    criteria: Annotated[list[Content], Field(min_length=1, max_length=MAX_OPTIONS)]


class NoulQuestion(_Input):
    type: Literal["noul"] = "noul"
    instructions: Content | None = None
    criteria: dict[Literal["true", "false"], Content | None] | None = None


AnyQuestion = ChoiceQuestion | ScoreQuestion | NoulQuestion
QuestionSet = Annotated[
    dict[Name, Annotated[AnyQuestion, Field(discriminator="type")]],
    Field(min_length=1, max_length=MAX_QUESTIONS),
]


class SystemOneRequest(_Input):
    state: Content
    questions: QuestionSet


class DecideRequest(_Input):
    state: Content
    questions: QuestionSet | None = None
    preset: Preset | None = None

    @model_validator(mode="after")
    def _asks_something(self) -> Self:
        if (self.questions is None) == (self.preset is None):
            raise ValueError("give either `questions` or `preset`")
        return self


class PastAction(_Input):
    """An entry of Laya's `recent_actions`."""

    action: str | None = None
    kind: str | None = None
    text: str | None = None
    page_changed: bool | None = None


class TableRequest(_Input):
    goal: Annotated[Name, StringConstraints(max_length=MAX_GOAL_LENGTH)]
    page: Page
    history: Annotated[list[PastAction], Field(max_length=MAX_HISTORY)] = []

    @model_validator(mode="before")
    @classmethod
    def _fill_in(cls, body: Any) -> Any:
        """A short form may put the page's fields beside the goal, and leave out indices and operations."""
        if not isinstance(body, dict):
            return body
        page = body.get("page", {key: body[key] for key in Page.model_fields if key in body})
        if isinstance(page, dict) and isinstance(page.get("elements"), list):
            elements = [_with_defaults(number, entry) for number, entry in enumerate(page["elements"], 1)]
            page = {"table": "", "url": "", **page, "elements": elements}
        elif isinstance(page, dict):
            raise ValueError("give `elements`, a list of the page's controls")
        return {**body, "page": page}

    @model_validator(mode="after")
    def _indices_are_distinct(self) -> Self:
        elements = self.page.elements
        if len(elements) > MAX_ELEMENTS:
            raise ValueError(f"a table may have at most {MAX_ELEMENTS} elements")
        if len({element.index for element in elements}) < len(elements):
            raise ValueError("two elements have the same index")
        return self


def _with_defaults(number: int, element: object) -> object:
    if not isinstance(element, dict):
        return element
    filled = {"index": number, **{"name" if key == "label" else key: value for key, value in element.items()}}
    if isinstance(options := filled.get("options"), list):
        filled["options"] = [{"label": option} if isinstance(option, str) else option for option in options]
    typed = ["type", "click", "press"] if filled.get("role") in _TYPED_ROLES else ["click"]
    return {"operations": ["select"] if options else typed, **filled}
