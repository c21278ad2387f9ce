"""What every wire model shares: strictness, the version, the limits and the error codes."""

from typing import Literal

from pydantic import BaseModel, ConfigDict

PROTOCOL_VERSION = 2
HOST_NAME = "dev.tabhand.host"
MAX_GOAL_LENGTH = 4000

ErrorCode = Literal[
    "bad_request",
    "version_mismatch",
    "timeout",
    "disconnected",
    "busy",
    "no_tab",
    "restricted_page",
    "site_blocked",
    "tab_closed",
    "stopped",
    "denied",
    "model_unavailable",
    "internal",
]


class Wire(BaseModel):
    """Fields left at their default are not sent, so both sides treat a missing field as its default."""

    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False, use_attribute_docstrings=True)


class TabhandError(Exception):
    """A failure whose message is one sentence for a person, with the fix where there is one."""

    def __init__(self, code: ErrorCode, message: str) -> None:
        super().__init__(message)
        self.code: ErrorCode = code
        self.message = message


def version_mismatch(who: str) -> TabhandError:
    return TabhandError(
        "version_mismatch",
        f"The {who} and the host are different versions of Tabhand; "
        "run `tabhand install`, then reload the extension.",
    )


def check_goal(goal: str) -> None:
    if not goal.strip():
        raise TabhandError("bad_request", "The goal is empty; say what you want done on the page.")
    if len(goal) > MAX_GOAL_LENGTH:
        raise TabhandError(
            "bad_request",
            f"The goal has {len(goal):,} characters and the limit is {MAX_GOAL_LENGTH:,}; shorten it.",
        )
