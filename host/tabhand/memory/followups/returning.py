"""Takes the tab back to the page on which an earlier run did its work."""

from tabhand.agent.interfaces import ClaimDone, Decision, Move, Proceed, Situation, Verdict
from tabhand.protocol.actions import Action
from tabhand.protocol.table import Page

DECIDED_BY = "follow-up"


def is_at(page: Page, url: str) -> bool:
    return page.url.rstrip("#") == url.rstrip("#")


class WayBack:
    """Policy and judge. It follows a link to the address, or retraces the run's own navigations."""

    def __init__(self, url: str, navigations: int) -> None:
        self._url, self._navigations = url, navigations

    def choose(self, situation: Situation) -> Decision:
        page = situation.page
        if is_at(page, self._url) or situation.vetoed:
            return ClaimDone()
        links = (
            e for e in page.elements if e.href == self._url and e.state == "ready" and "click" in e.operations
        )
        if (link := next(links, None)) and not situation.history:
            return Proceed([Move(Action(operation="click", index=link.index))], DECIDED_BY)
        if page.can_go_back and len(situation.history) < self._navigations:
            return Proceed([Move(Action(operation="back"))], DECIDED_BY)
        return ClaimDone()

    def verdict(self, situation: Situation) -> Verdict:
        return Verdict("unverified", "")

    def objection(self, situation: Situation, action: Action) -> str | None:
        return None
