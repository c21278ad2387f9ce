"""Tabhand for Python programs: the user's own browser, under the user's grants and cards.

from tabhand.api import Tabhand

print(Tabhand("my script").run_goal("open my orders").status)
"""

from tabhand.api.client import Tabhand
from tabhand.api.results import Acted, Extracted, Health, Observed, Routine
from tabhand.protocol.actions import Action
from tabhand.protocol.agents import ReadableTab
from tabhand.protocol.base import TabhandError
from tabhand.protocol.messages import Progress
from tabhand.protocol.runs import RunResult, Step
from tabhand.protocol.table import Element, Page

__all__ = [
    "Acted",
    "Action",
    "Element",
    "Extracted",
    "Health",
    "Observed",
    "Page",
    "Progress",
    "ReadableTab",
    "Routine",
    "RunResult",
    "Step",
    "Tabhand",
    "TabhandError",
]
