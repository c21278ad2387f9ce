"""The policy and judge of a draft: find the field, have the text written and approved, and type it."""

from collections.abc import Callable

from tabhand.agent.interfaces import ClaimDone, Consult, Decision, GiveUp, Move, Proceed, Situation, Verdict
from tabhand.agent.narration import label_of, quoted
from tabhand.protocol.actions import Action, Question
from tabhand.protocol.table import Element, Page
from tabhand.text.words import coverage
from tabhand.writer.texts import Author

_LONG = ("textarea", "rich", "code")
_OPENERS = ("reply", "add a comment", "compose a message")
_ALIKE = 0.8


def _fields(page: Page) -> list[Element]:
    return [
        e
        for e in page.elements
        if "type" in e.operations
        and e.state == "ready"
        and e.role == "textbox"
        and e.input_type in (*_LONG, "text", "")
        and not (e.secret or e.landmark == "search")
    ]


class Drafting:
    def __init__(
        self, author: Author, request: str, rewrites: bool, alike: Callable[[str, str], float]
    ) -> None:
        self._author, self._request, self._rewrites, self._alike = author, request, rewrites, alike
        self._offered: dict[int, str] = {}
        self._node = ""
        self._card: Question | None = None

    def choose(self, situation: Situation) -> Decision:
        page = situation.page
        if typed := next((t for t in situation.history if t.action.operation == "type"), None):
            took = typed.effect.outcome == "done"
            return ClaimDone() if took else GiveUp(f"The field did not take the draft: {typed.effect.detail}")
        if not self._node and (decision := self._settle_field(situation)):
            return decision
        field = next((e for e in _fields(page) if e.node == self._node), None)
        if field is None:
            return GiveUp("The field left the page before the draft could be typed.")
        approved = next(
            (answer.text for question, answer in situation.answers if question is self._card), None
        )
        if approved is None:
            return self._offer(page, field)
        if not approved.strip():
            return GiveUp("The draft was left empty, so nothing was typed.")
        append = bool(field.value) and not self._rewrites
        gap = ("\n\n" if field.input_type in _LONG else " ") if append else ""
        action = Action(operation="type", index=field.index, value=gap + approved, append=append)
        return Proceed([Move(action)], "writer")

    def _settle_field(self, situation: Situation) -> Decision | None:
        page = situation.page
        if picked := next((a.index for q, a in situation.answers if q.kind == "choose"), None):
            self._node = self._offered[picked]
            return None
        fields = self._likeliest([e for e in _fields(page) if e.value or not self._rewrites])
        if len(fields) == 1:
            self._node = fields[0].node
            return None
        if fields:
            self._offered = {field.index: field.node for field in fields}
            text = "Which field is the text for?"
            return Consult(
                Question(kind="choose", text=text, table=page.table, candidates=list(self._offered))
            )
        if self._rewrites:
            return GiveUp("No field on this page holds text to rewrite.")
        if not situation.history and (opener := self._opener(page)):
            return Proceed([Move(Action(operation="click", index=opener.index))], "writer")
        return GiveUp("This page has no field to write in. Open one, and run the goal again.")

    def _likeliest(self, fields: list[Element]) -> list[Element]:
        """A one-line field counts only if the request names it or the user is in it."""
        named = [e for e in fields if e.name and coverage(e.name, self._request) == 1]
        focused = [e for e in fields if e.focused]
        long = [e for e in fields if e.input_type in _LONG]
        # "Write an email" names no address field, and a page may put the focus anywhere.
        for likely in (
            [e for e in named if e in long],
            [
                e
                for e in named
                if not long or max(self._alike(e.name, w) for w in ("title", "subject")) > _ALIKE
            ],
            [e for e in focused if e in long],
            long,
            focused,
        ):
            if likely:
                return [e for e in likely if e.focused] or likely
        return []

    def _opener(self, page: Page) -> Element | None:
        """Reply or Comment, where the page shows its field only on request."""
        buttons = [
            e for e in page.elements if "click" in e.operations and e.state == "ready" and not e.submits
        ]
        openers = [e for e in buttons if e.name and any(self._alike(e.name, w) > _ALIKE for w in _OPENERS)]
        openers.sort(key=lambda e: -self._alike(e.name, self._request))
        return openers[0] if openers and sum(e.name == openers[0].name for e in openers) == 1 else None

    def _offer(self, page: Page, field: Element) -> Decision:
        name, held = quoted(label_of(field)), field.value or ""
        if self._rewrites and (held.endswith("…") or "[redacted]" in held):
            return GiveUp(
                f"The text in {name} is too long or holds a secret, so a rewrite would lose part of it."
            )
        written = self._author.rewrite(field) if self._rewrites else self._author.draft(page, field)
        is_long = field.input_type in _LONG
        draft = written.text if is_long else " ".join(written.text.split()).strip('"')
        if self._rewrites:
            text = f"Replace the text in {name} with this draft?"
        elif held:
            text = f"Add this draft to the text in {name}?"
        else:
            text = f"Type this draft into {name}?"
        if written.cut_off:
            text = f"The writer stopped before the end, so finish the text first. {text}"
        self._card = Question(
            kind="value", text=text, draft=draft, table=page.table, candidates=[field.index]
        )
        return Consult(self._card)

    def verdict(self, situation: Situation) -> Verdict:
        name = quoted(label_of(situation.history[-1].element))
        return Verdict("unverified", f"The draft that you approved is in {name}; it was not submitted.")

    def objection(self, situation: Situation, action: Action) -> str | None:
        return None
