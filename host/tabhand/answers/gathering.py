"""Reads a list to its end, as a policy of the ordinary loop: each page turned is a step."""

from collections.abc import Callable, Sequence

from tabhand.agent.interfaces import Browser, ClaimDone, Decision, Move, Proceed, Situation, Verdict
from tabhand.answers import sheets
from tabhand.decision.listing.paging import first_page, next_page
from tabhand.protocol.actions import Action, ActResult, Answer, Question
from tabhand.protocol.answers import Content, Sheet
from tabhand.protocol.table import Element, Page


def has_more(sheet: Sheet, content: Content) -> bool:
    """A pager belongs to the page's main list, and not to a small one beside it."""
    page = content.page
    is_main = sheets.weight(sheet) * 2 >= max(map(sheets.weight, content.sheets), default=0)
    return sheet.partial or (is_main and bool(_click(next_page(page)) or _click(first_page(page))))


def _click(pager: Element | None) -> Action | None:
    """A "Next" that posts its form is a step of a checkout, and turns no page."""
    if pager is None or (pager.submits and pager.form_method == "post"):
        return None
    return Action(operation="click", index=pager.index)


def _overlap(earlier: Sequence[list[str]], later: Sequence[list[str]], shown: int) -> int:
    """How many later rows were there before: all after "load more", some after a scroll."""
    starts = (size for size in range(min(shown, len(later)), 0, -1) if earlier[-size] == later[0])
    return next((size for size in starts if earlier[-size:] == later[:size]), 0)


class Gathering:
    """The Browser, Policy and Judge of that run. `sheet` has the rows so far, however the run ends."""

    def __init__(
        self,
        sheet: Sheet,
        browser: Browser,
        read: Callable[[], Content],
        enough: Callable[[Content], bool] | None = None,
    ) -> None:
        self._model, self._browser, self._read, self._enough = sheet, browser, read, enough
        self._content: Content | None = None
        self._seen: set[int] = set()
        self._shown = 0
        self._rewinding = True
        self._rewound: set[int] = set()
        self._scrolled = False
        self._idle = 0
        self.sheet = sheet
        self.pages = 0
        self.unfinished = False
        self.gap = ""
        """Why some rows may be missing."""

    def observe(self, words: Sequence[str]) -> Page:
        self._content = self._read()
        return self._content.page

    def act(self, table: str, actions: Sequence[Action]) -> ActResult:
        return self._browser.act(table, actions)

    def ask(self, question: Question) -> Answer:
        return self._browser.ask(question)

    def choose(self, situation: Situation) -> Decision:
        content, page = self._content, situation.page
        assert content is not None
        self.unfinished = False
        here = sheets.counterpart(self._model, content.sheets)
        if here is None or (self._enough and self._enough(content)):
            self.gap = "" if here else "a later page did not show the list"
            return ClaimDone()
        mark = hash(tuple(map(tuple, here.rows)))
        if self._rewinding:
            back = self._scroll(here, page, "top") if here.partial else _click(first_page(page))
            if back and back not in situation.vetoed and mark not in self._rewound:
                self._rewound.add(mark)
                return Proceed([Move(back)], "rule")
            self._rewinding = False
        is_new = mark not in self._seen
        if is_new:
            self._seen.add(mark)
            self._add(here)
        self._idle = 0 if is_new else self._idle + 1
        onward = (self._scroll(here, page, "down") if here.partial else None) or _click(next_page(page))
        if onward is None:
            return ClaimDone()
        # The rows may come a moment after the click. A button that then still brings none was the last.
        if self._idle and onward.operation == "click":
            return (
                Proceed([Move(Action(operation="wait"))], "rule")
                if self._idle == 1
                and situation.history[-1:]
                and situation.history[-1].effect.changed
                and not situation.history[-1].effect.navigated
                else ClaimDone()
            )
        if onward in situation.vetoed:
            # The same button turns each page, which the loop allows only once in a pass.
            self.unfinished, self._idle = bool(situation.history), -1
            self.gap = "" if self.unfinished else "the next page could not be opened"
            return ClaimDone()
        self._scrolled = onward.operation == "scroll"
        return Proceed([Move(onward)], "rule")

    def _add(self, here: Sheet) -> None:
        known = _overlap(self.sheet.rows, here.rows, self._shown) if self.pages and here.rows else 0
        # On a new page, a row that reads like the last one before it is still another row.
        known = known if self._scrolled or known == self._shown else 0
        self.sheet = sheets.joined(self.sheet, here, known) if self.pages else here
        self.pages += not (self._scrolled or known)
        self._shown = len(here.rows)

    def _scroll(self, sheet: Sheet, page: Page, way: str) -> Action | None:
        pane = next((element for element in page.elements if sheet.pane and element.node == sheet.pane), None)
        holder = pane or page
        can = holder.can_scroll_down if way == "down" else holder.can_scroll_up
        if sheet.pane and pane is None:
            self.gap = "the list draws its other rows only as it is scrolled"
        return Action(operation="scroll", value=way, index=pane.index if pane else None) if can else None

    def verdict(self, situation: Situation) -> Verdict:
        return Verdict("done", "The list was read to its end.")

    def objection(self, situation: Situation, action: Action) -> str | None:
        return None
