"""The loop's Browser and Listener, played by the extension at the other end of a Peer."""

import secrets
import threading
from collections.abc import Sequence
from contextlib import suppress

from tabhand.bridge.peer import Peer, Reply, from_wire
from tabhand.protocol.actions import Action, ActResult, Answer, Question
from tabhand.protocol.base import TabhandError, Wire
from tabhand.protocol.messages import Act, Ask, Begin, Finish, Observe, Progress, Tab, Understood
from tabhand.protocol.proof import FreshPage, Reach, ReadBack, TakeWrites, Writes
from tabhand.protocol.runs import AnswerTable, Items, RunResult, Step
from tabhand.protocol.table import Page

_PAGE_SECONDS = 60
_FINISH_SECONDS = 5
# The extension ends an unanswered card itself; this only catches an extension that has hung.
_USER_SECONDS = 30 * 60


class ExtensionBrowser:
    """One run. Setting `stop` ends any wait with a `stopped` error."""

    def __init__(self, peer: Peer) -> None:
        self.peer = peer
        self.run = secrets.token_hex(8)
        self.stop = threading.Event()
        self.page: Page | None = None
        """The latest reading."""
        self.denied: Sequence[Action] = ()
        """The actions on that page whose card the user denied."""

    def begin(self, goal: str, tab_id: int | None = None, tab_text: str | None = None) -> Tab:
        call = Begin(method="begin", run=self.run, goal=goal, tab_id=tab_id, tab_text=tab_text)
        return from_wire(Tab, self.peer.request(call, _PAGE_SECONDS))

    def understood(self, reading: str, read_only: bool) -> None:
        """The next card shows `reading`. Once `read_only` is set, it holds until the run ends."""
        call = Understood(method="understood", run=self.run, reading=reading, read_only=read_only)
        self.peer.request(call, _PAGE_SECONDS, self.stop)

    def observe(self, words: Sequence[str] = ()) -> Page:
        call = Observe(method="observe", run=self.run, words=list(words))
        self.page = from_wire(Page, self.peer.request(call, _PAGE_SECONDS, self.stop))
        return self.page

    def act(self, table: str, actions: Sequence[Action]) -> ActResult:
        call = Act(
            method="act", run=self.run, table=table, actions=list(actions), lasting=self.is_lasting(actions)
        )
        result = from_wire(ActResult, self.peer.request(call, _USER_SECONDS, self.stop))
        self.denied = actions if result.verdict == "denied" else ()
        return result

    def is_lasting(self, actions: Sequence[Action]) -> bool:
        """Whether their card should say that they can't be undone."""
        return False

    def ask(self, question: Question) -> Answer:
        call = Ask(method="ask", run=self.run, question=question)
        return from_wire(Answer, self.peer.request(call, _USER_SECONDS, self.stop))

    def take_writes(self) -> Writes:
        return self.call(TakeWrites(method="take_writes", run=self.run), Writes)

    def read_back(
        self, table: str, words: Sequence[str], link: int | None = None, rows: Reach = ""
    ) -> FreshPage:
        call = ReadBack(
            method="read_back", run=self.run, table=table, link=link, words=list(words), rows=rows
        )
        return self.call(call, FreshPage)

    def pause(self, seconds: float) -> None:
        if self.stop.wait(seconds):
            raise TabhandError("stopped", "You stopped the run.")

    def call(self, call: Wire, kind: type[Reply]) -> Reply:
        """Any other request about this run. It may wait for a card."""
        return from_wire(kind, self.peer.request(call, _USER_SECONDS, self.stop))

    def step(self, step: Step) -> None:
        self.peer.notify(Progress(method="progress", run=self.run, step=step))

    def notice(self, text: str) -> None:
        self.peer.notify(Progress(method="progress", run=self.run, notice=text))

    def report(self, items: Items) -> None:
        self.peer.notify(Progress(method="progress", run=self.run, items=items))

    def finish(self, result: RunResult, can_undo: bool = False, table: AnswerTable | None = None) -> None:
        # The result stands even if the extension is gone or has already ended the run.
        with suppress(TabhandError):
            self.peer.request(
                Finish(method="finish", run=self.run, result=result, can_undo=can_undo, table=table),
                _FINISH_SECONDS,
            )
