"""The built-in policy: reads the goal into a plan, and pursues its tasks one after another."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import takewhile

from tabhand.agent import handover
from tabhand.agent.interfaces import (
    Aim,
    ClaimDone,
    Consult,
    Decision,
    GiveUp,
    LookAgain,
    Proceed,
    Situation,
    Taken,
)
from tabhand.decision.builtin.controls import View
from tabhand.decision.builtin.grounding import Candidate, fit_of, fittest, plans_of
from tabhand.decision.builtin.model import Model
from tabhand.decision.builtin.plan import FORM_ACTS, Plan
from tabhand.decision.builtin.pursuit import (
    commands,
    creating,
    filling,
    following,
    gestures,
    lists,
    submitting,
)
from tabhand.decision.builtin.pursuit.episode import Episode, Lost, NotFound, Steps, labels_of
from tabhand.decision.builtin.pursuit.picking import pick
from tabhand.decision.builtin.pursuit.recalling import saying_of
from tabhand.decision.builtin.pursuit.returning import go_back
from tabhand.decision.builtin.tasks import TOGGLE_ACTS, Task
from tabhand.execute.cues import is_sign_in, signs_in
from tabhand.models import weights
from tabhand.protocol.actions import Gesture, Question
from tabhand.protocol.table import Element, Page
from tabhand.sitemap.atlas import Atlas
from tabhand.sitemap.places import page_name
from tabhand.sitemap.shown import Shown
from tabhand.text.words import coverage, same

_NEEDS_A_WRITER = (
    "That needs writing or judgement, which the local model can't do. Give the exact text or choice instead."
)
_LOADING_SECONDS = (0.4, 1.2, 3.0)

_PURSUITS: dict[str, Callable[[Episode, Task], Steps[int] | Steps[None]]] = {
    **dict.fromkeys(("open", "do", "double", "hover", "upload"), commands.command),
    **dict.fromkeys(FORM_ACTS, filling.fill_in),
    **dict.fromkeys(("key", "scroll", "back", "reload", "wait", "url", "drag"), gestures.gesture),
    "create": creating.create,
    "submit": submitting.submit,
    "search": lists.search,
    "sort": lists.sort,
    "filter": lists.narrow,
}


def _aim(episode: Episode) -> Aim:
    tasks, act = episode.plan.tasks, episode.plan.tasks[episode.done].act
    if act in ("open", "search", "sort", "filter", "scroll", "back", "reload", "wait", "url", "hover"):
        return "look"
    start = max((n for n in range(episode.done + 1) if tasks[n].act not in (*FORM_ACTS, "submit")), default=0)
    if tasks[start].act == "create" or act == "post":
        return "create"
    rest = [task.act for task in tasks[episode.done :]]
    is_gesture = act in FORM_ACTS and "submit" not in rest and not tasks[episode.done].manner.is_terse
    return "enter" if is_gesture else "change"


def _login_in_the_way(episode: Episode, task: Task) -> Question | None:
    """A value for another page must not land in a sign-in form's box for the name."""
    page = episode.view.page
    if (
        task.act not in FORM_ACTS
        or episode.situation.history
        or episode.situation.answers
        or not is_sign_in(page)
    ):
        return None
    is_here = not task.target or any(coverage(task.target, c.label) > 0.5 for c in episode.view.controls)
    return None if is_here or signs_in(task.text) else handover.for_login(page)


def _is_remark(episode: Episode, task: Task) -> bool:
    """The tagger was in doubt, the goal asks for something else, and the page has nothing of the kind."""
    if not task.may_be_remark or task.value or task.record or task.implied:
        return False
    has_others = sum(not other.implied for other in episode.plan.tasks) > 1
    return task.act in ("do", "set", *TOGGLE_ACTS) and has_others and pick(episode, task) is None


def _is_blank(page: Page) -> bool:
    """A single-page app shows nothing, or one word, until its script has run."""
    return not page.elements and not page.failed and len(page.text.split()) < 3


def _pauses_for(situation: Situation) -> Sequence[float]:
    """How long to wait, look by look, for a page that has not yet drawn what the last step should bring."""
    page, last = situation.page, situation.history[-1] if situation.history else None
    if last is None:
        return _LOADING_SECONDS if _is_blank(page) else ()
    is_old = labels_of(page) <= labels_of(last.page)
    if last.effect.navigated and page_name(last.page.url) != page_name(page.url):
        return _LOADING_SECONDS if _is_blank(page) or (is_old and page.text == last.page.text) else ()
    element = last.element if last.action.operation == "click" else None
    is_unread_menu = (
        element and element.expanded is False and all(e.opener != element.index for e in last.page.elements)
    )
    return _LOADING_SECONDS[:1] if is_unread_menu and is_old else ()


def _changed_site(taken: Taken) -> bool:
    return taken.effect.wrote and taken.consequential and taken.aim != "look"


def _opener(taken: Taken) -> Element | None:
    """The link, tab or menu that a step pressed, if it did no more than that."""
    element, effect = taken.element, taken.effect
    only_led = taken.action.operation == "click" and effect.changed and not _changed_site(taken)
    return element if only_led and element and element.checked is None and not element.submits else None


def _pursued(episode: Episode, task: Task, just_shown: Shown | None) -> Steps[int]:
    """The map learns where the task was done. A search that found nothing ends where it began."""
    start, before = episode.view.page, len(episode.situation.history)
    episode.atlas.withhold((task.record, task.value, task.place))
    try:
        left = yield from following.as_shown(episode, task, just_shown)
        is_all = left.act in TOGGLE_ACTS and (left.every or left.exceptions)
        count = yield from (lists.tick_all if is_all else _PURSUITS[left.act])(episode, left)
    except NotFound:
        if not (episode.unsaved or any(map(_changed_site, episode.situation.history[before:]))):
            yield from go_back(episode, start)
        raise
    if (own := episode.situation.history[before:]) and not (task.record or task.ordinal or task.implied):
        episode.atlas.found(own[-1].page, saying_of(task))
    return count or 1


def _unless_a_label(goal: str, plans: Sequence[Candidate], view: View) -> Sequence[Candidate]:
    """A goal that is word for word a control's label needs no reading."""
    if any(control.is_pressable and same(goal, control.label) for control in view.controls):
        return [Candidate(Plan((Task("do", goal, goal, goal),)), 0)]
    return plans


class BuiltinPolicy:
    def __init__(
        self, goal: str, model: Model, plans: Sequence[Candidate] = (), atlas: Atlas | None = None
    ) -> None:
        """Without `plans`, it reads the goal itself."""
        self._goal, self._model, self._atlas = goal, model, atlas or Atlas()
        self.episode: Episode | None = None
        self._plans = plans
        self._steps: Steps[int] | None = None
        self._proposal: Proceed | Consult | LookAgain | None = None
        self._has_shared = False
        self._just_shown: Shown | None = None
        self._pauses = Counter[int]()
        self._reread_at: int | None = None

    def choose(self, situation: Situation) -> Decision:
        waited = self._pauses[len(situation.history)]
        for pause in _pauses_for(situation)[waited : waited + 1]:
            self._pauses[len(situation.history)] += 1
            situation.stop.wait(pause)
            return LookAgain()
        episode = self._catch_up(situation)
        tasks = episode.plan.tasks
        if any(task.act == "write" for task in tasks):
            return GiveUp(_NEEDS_A_WRITER)
        if any(task.act not in _PURSUITS for task in tasks):
            return GiveUp("That is no single step: it takes reading the page's lists or values first.")
        if not tasks:
            return GiveUp("The goal says only what not to do.")
        self._reconsider(episode)
        while episode.done < len(tasks):
            if self._steps is None and self._reread_at != episode.done:
                episode.plan = fittest(self._plans, episode.plan, episode.done, episode.view)
            task = episode.plan.tasks[episode.done]
            if self._steps is None and _is_remark(episode, task):
                episode.done += 1
                continue
            if self._steps is None and (login := _login_in_the_way(episode, task)):
                return Consult(login)
            self._steps = self._steps or _pursued(episode, task, self._just_shown)
            self._just_shown = None
            try:
                self._proposal = next(self._steps)
                if isinstance(self._proposal, Proceed):
                    self._proposal = replace(self._proposal, aim=self._proposal.aim or _aim(episode))
                return self._proposal
            except StopIteration as finished:
                episode.done += finished.value
                self._steps = None
            except Lost as lost:
                self._steps = None
                return GiveUp(str(lost), sure=False, is_lost=isinstance(lost, NotFound))
        account = None if self._has_shared else episode.account()
        return ClaimDone(sure=episode.confidence >= 0.5 or bool(situation.history), account=account)

    def _reconsider(self, episode: Episode) -> None:
        """A page on the way may bear out another reading. Each task is begun anew once at most."""
        last = episode.taken[-1] if episode.taken and self._steps else None
        if not (last and last.effect.navigated) or episode.unsaved or self._reread_at == episode.done:
            return
        if any(taken.effect.wrote or taken.consequential for taken in episode.situation.history):
            return
        plan = fittest(self._plans, episode.plan, episode.done, episode.view)
        ours, theirs = (each.tasks[episode.done] for each in (episode.plan, plan))
        is_named_anew = theirs.act in FORM_ACTS or (theirs.record, theirs.place) != (ours.record, ours.place)
        if is_named_anew and fit_of(theirs, episode.view) > fit_of(ours, episode.view):
            episode.plan, self._steps, self._reread_at = plan, None, episode.done

    def _catch_up(self, situation: Situation) -> Episode:
        """Tell the waiting task what came of its step."""
        view, episode = View(situation.page), self.episode
        if episode is None:
            reader = self._model.reader(self._goal)
            if not weights.MULTILINGUAL.is_fetched() and not self._model.is_english(self._goal):
                situation.notify("The model for other languages is missing: the goal is read as English.")
            self._plans = _unless_a_label(self._goal, self._plans or plans_of(reader.parse(self._goal)), view)
            self.episode = Episode(self._plans[0].plan, reader, situation, view, self._atlas)
            self._atlas.saw(view.page)
            return self.episode
        new = situation.history[len(episode.situation.history) :]
        answers = situation.answers[len(episode.situation.answers) :]
        proposal, self._proposal = self._proposal, None
        proposed = [move.action for move in proposal.moves] if isinstance(proposal, Proceed) else []
        episode.taken = new if [taken.action for taken in new] == proposed[: len(new)] else ()
        episode.answer = next(
            (a for q, a in answers if isinstance(proposal, Consult) and q == proposal.question), None
        )
        episode.interrupted = any(question.kind == "hand_over" for question, _ in answers)
        showings = situation.shown[len(episode.situation.shown) :]
        episode.situation, episode.view = situation, view
        for showing in showings:
            self._learn(episode, showing)
        self._atlas.saw(view.page)
        if len(new) == 1 and (opener := _opener(new[0])):
            self._atlas.went(new[0].page, opener, view.page)
        if new and not episode.taken:
            self._credit(episode, new)
        return episode

    def _learn(self, episode: Episode, gestures: Sequence[Gesture]) -> None:
        """The task starts again where the user has left the tab, unless they have done it themselves."""
        if (task := episode.upcoming(0)) is None:
            return
        self._steps, self._just_shown = None, following.learn(episode, task, gestures)
        has_sent = following.has_sent(task, gestures)
        if (task.act == "open" and gestures[1:]) or has_sent:
            rest = episode.plan.tasks[episode.done + 1 :] if has_sent else ()
            episode.done += 1 + len(
                list(takewhile(lambda t: t.act in (*FORM_ACTS, "submit") and not t.record, rest))
            )
            episode.leave_form()
            episode.prove("you did it by hand, and the way is kept", 0.5)
            self._just_shown = None

    def _credit(self, episode: Episode, steps: Sequence[Taken]) -> None:
        """Another policy took these. One that plainly did the task counts, but proves nothing."""
        self._steps, self._has_shared = None, True
        for taken in steps:
            if (task := episode.upcoming(0)) is None:
                return
            gave_value = bool(task.value) and same(task.value, taken.action.value or "")
            toggled = (
                task.act in TOGGLE_ACTS and taken.element is not None and taken.element.checked is not None
            )
            commanded = task.act in ("do", "submit") and (taken.effect.wrote or taken.consequential)
            named = (
                task.act == "open" and taken.element is not None and same(task.subject, taken.element.name)
            )
            if taken.effect.outcome in ("done", "struck") and (gave_value or toggled or commanded or named):
                episode.done += 1
                episode.prove(None)
                if task.act in FORM_ACTS:
                    episode.unsaved.append(taken)
                else:
                    episode.leave_form()
