"""Laya chooses each step. Its answers reach the loop as given, to be validated like any others."""

from collections.abc import Sequence

from tabhand.agent.interfaces import Choice, ClaimDone, Consult, Decision, GiveUp, Move, Proceed, Situation
from tabhand.agent.narration import quoted
from tabhand.agent.validation import check_choice
from tabhand.decision.builtin.grounding import Candidate
from tabhand.decision.builtin.judge import text_for
from tabhand.decision.laya.asking import Interview, Laya
from tabhand.decision.laya.formats import TARGET_QUESTIONS
from tabhand.decision.laya.request import Request, build, shown_name
from tabhand.decision.laya.shortlist import Rank
from tabhand.protocol.actions import Action, Question

NAME = "laya"


class LayaPolicy:
    def __init__(self, laya: Laya, rank: Rank | None = None, plans: Sequence[Candidate] = ()) -> None:
        self._laya = laya
        self._rank, self._plans = rank, plans

    def choose(self, situation: Situation) -> Decision:
        request = build(situation, self._laya.format, self._laya.wording, self._rank)
        choices, action = self.pick(situation, request)
        if flaw := check_choice(choices[-1]):
            return GiveUp(f"Laya's answer was refused because {flaw}.", choices)
        if action is None and choices[0].key == "DONE":
            return ClaimDone(choices)
        if action is None:
            return GiveUp("Laya found nothing on this page that leads to the goal.", choices)
        if action.operation == "type" and (field := situation.page.element(action.index)):
            question = Question(
                kind="value",
                text=f"What should go in {quoted(shown_name(field))}?",
                table=situation.page.table,
                candidates=[field.index],
            )
            told = {asked.text: answer.text for asked, answer in situation.answers}
            text = told.get(question.text) or text_for(situation, field, self._plans)
            if text is None:
                return Consult(question)
            action = action.model_copy(update={"value": text})
        return Proceed([Move(action, choices)], NAME)

    def pick(self, situation: Situation, request: Request) -> tuple[list[Choice], Action | None]:
        """The answers, up to the first invalid one, and the action that they stand for."""
        questions = dict(request.questions)
        options = questions.pop("select_option", None)
        interview = Interview(self._laya, request.state, questions, situation.stop, situation.notify)
        name = "operation"
        choices = [interview.choice(name)]
        if not check_choice(choices[0]) and choices[0].key in TARGET_QUESTIONS:
            name = TARGET_QUESTIONS[choices[0].key]
            choices.append(interview.choice(name))
        if options and name == "select_target" and not check_choice(choices[-1]):
            own = {k: text for k, text in options["criteria"].items() if k.startswith(f"{choices[-1].key}:")}
            follow_up = {"select_option": {**options, "criteria": own}}
            interview = Interview(self._laya, request.state, follow_up, situation.stop, situation.notify)
            choices.append(interview.choice("select_option"))
        return choices, request.actions.get((name, choices[-1].key))
