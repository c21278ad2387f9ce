"""Choosing a local language model, and approving a plan that it made."""

from typing import Literal

from tabhand.protocol.base import Wire


class FindWriters(Wire):
    """Asks one address for its models, or else the usual ones. Answered with Writers."""

    method: Literal["find_writers"]
    url: str = ""


class WriterServer(Wire):
    url: str
    models: list[str]


class Writers(Wire):
    servers: list[WriterServer] = []


class ApprovePlan(Wire):
    """It waives no step's own card. Answered with an ActResult, `acted` meaning yes."""

    method: Literal["approve_plan"]
    run: str
    steps: list[str]
    why: str = ""
    """Why it needs approval, if it is not that a language model made it."""
