"""What other programs get back."""

from typing import Annotated, Literal

from pydantic import BaseModel, ConfigDict, Field, JsonValue

from tabhand.protocol.operations import Operation


class _Output(BaseModel):
    model_config = ConfigDict(frozen=True, allow_inf_nan=False)


class ChoiceAnswer(_Output):
    type: Literal["choice"] = "choice"
    choice: str
    confidence: float
    probabilities: dict[str, float]


class ScoreAnswer(_Output):
    type: Literal["score"] = "score"
    score: float
    confidence: float
    legend: dict[str, JsonValue]
    probabilities: dict[str, float]


class NoulAnswer(_Output):
    type: Literal["noul"] = "noul"
    noul: float


class Usage(_Output):
    input_tokens: int = 0
    output_tokens: int = 0
    truncated: bool = False
    """Part of the state did not fit in the model's window."""


class Result(_Output):
    model: str
    answers: dict[str, Annotated[ChoiceAnswer | ScoreAnswer | NoulAnswer, Field(discriminator="type")]]
    usage: Usage = Usage()


class NextStep(_Output):
    """A validated pick from an element table."""

    model: str
    operation: Operation | Literal["done", "blocked", "ask"]
    """`done` is the model's claim, unchecked. `ask`: only the user can settle what `reason` says."""
    index: int | None = None
    value: str | None = None
    enter: bool = False
    """Press Enter after typing."""
    probability: float | None = None
    reason: str = ""
    notices: list[str] = []
