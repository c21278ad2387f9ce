"""What the user has saved for filling in forms."""

from typing import Annotated, Literal

from pydantic import Field

from tabhand.protocol.base import Wire

DetailKind = Literal[
    "given-name",
    "family-name",
    "email",
    "tel",
    "organization",
    "organization-title",
    "address-line1",
    "address-line2",
    "postal-code",
    "address-level2",
    "address-level1",
    "country",
    "bday",
    "url",
    "other",
]


class Detail(Wire):
    kind: DetailKind
    """As HTML's `autocomplete` names it."""
    label: Annotated[str, Field(max_length=80)]
    """What the user calls it."""
    value: Annotated[str, Field(max_length=1000)]
    also: Annotated[list[str], Field(max_length=20)] = []
    """Other names of the value that a list may use: a country's code, and its name in other languages."""


class Details(Wire):
    details: Annotated[list[Detail], Field(max_length=100)] = []
    problem: str = ""


class ReadDetails(Wire):
    """Answered with Details."""

    method: Literal["read_details"]


class WriteDetails(Wire):
    """Answered with the Details as stored."""

    method: Literal["write_details"]
    details: Annotated[list[Detail], Field(max_length=100)] = []
