"""From the steps that were taken, by a run or by hand, to a routine."""

import re
from collections.abc import Sequence
from dataclasses import asdict, replace

from tabhand.agent import handover
from tabhand.agent.interfaces import Taken
from tabhand.agent.narration import label_of
from tabhand.agent.validation import is_fill
from tabhand.protocol.base import TabhandError
from tabhand.protocol.secrecy import MASK
from tabhand.protocol.table import Element, Page
from tabhand.routines import controls, evidence, records, templates
from tabhand.routines.controls import name_of
from tabhand.routines.describing import describe
from tabhand.routines.model import MAX_STEPS, Routine, Step, Target
from tabhand.routines.records import Key
from tabhand.routines.trimming import essentials
from tabhand.text.words import coverage, fold

_MAX_LABEL = 60
_PAGE_NUMBER = re.compile(r"[?&/](p|page|offset|start)[=/]\d", re.IGNORECASE)


def distil(history: Sequence[Taken], end: Page, goal: str = "") -> Routine:
    """The goal only helps to say which record was meant. It may hold a password, so it is not kept."""
    kept = essentials(history, end)
    if not kept:
        raise TabhandError("bad_request", "No step was taken on the page, so there is nothing to save.")
    maker = _Maker(goal)
    for taken in kept:
        maker.add(taken)
    if len(maker.steps) > MAX_STEPS:
        raise TabhandError("bad_request", f"A routine has at most {MAX_STEPS} steps, and this took more.")
    steps, first = _with_optional(maker.steps, maker.sources), kept[0].page
    picked = [step.target.like for step in steps if step.target and step.target.like]
    had_secret = any(step.verb == "pause" for step in steps)
    return Routine(
        start=first.url,
        title=first.title,
        parameters=maker.defaults,
        steps=steps,
        proof=evidence.proof_of(kept[-1], end, maker.values, picked, may_quote=not had_secret),
    )


def _with_optional(steps: Sequence[Step], sources: Sequence[Taken]) -> tuple[Step, ...]:
    """Marks the steps that only brought the next one's target within reach."""

    def prepares(step: Step, taken: Taken, following: Step, then: Taken) -> bool:
        element, later = taken.element, then.element
        if step.verb in ("scroll", "hover"):
            return step.verb == "scroll" or not (step.target and step.target.row)
        if (
            step.verb != "click"
            or not element
            or element.row is not None
            or not following.target
            or not later
        ):
            return False
        # Such as a cookie banner, which shows only once.
        was_in_the_way = element.dialog is not None and taken.page is sources[0].page and later.dialog is None
        if step.saves or element.submits:
            return False
        is_pager = bool(following.target.row and _PAGE_NUMBER.search(element.href))
        return was_in_the_way or is_pager or element.expanded is False

    pairs = zip(steps, sources, steps[1:], sources[1:], strict=False)
    return (*(s.model_copy(update={"optional": prepares(s, t, f, n)}) for s, t, f, n in pairs), steps[-1])


class _Maker:
    def __init__(self, goal: str) -> None:
        self._goal = goal
        self.steps: list[Step] = []
        self.sources: list[Taken] = []
        self.defaults: dict[str, str | None] = {}
        self.values: dict[str, str] = {}
        """The parameters whose values a later page may show."""
        self._origins: dict[str, Taken] = {}
        self._paused: set[str] = set()

    def add(self, taken: Taken) -> None:
        element = taken.element
        for field in taken.page.elements:
            # The user filled it in when the run handed over, which left no step.
            if (
                field.secret
                and field.filled
                and element
                and field.form == element.form
                and not self._fills(taken)
            ):
                self._pause(taken, field)
        if element and (element.secret or MASK in (taken.action.value or "")) and self._fills(taken):
            self._pause(taken, element)
        else:
            self.steps.append(self._step(taken))
            self.sources.append(taken)

    @staticmethod
    def _fills(taken: Taken) -> bool:
        return taken.element is not None and is_fill(taken.action, taken.element)

    def _pause(self, taken: Taken, field: Element) -> None:
        if field.node not in self._paused:
            self._paused.add(field.node)
            target = describe(taken.page, field, "pause").rewritten(templates.literal)
            text = templates.literal(handover.for_secret(taken.page, field).text)
            self.steps.append(Step(verb="pause", value=text, target=target))
            self.sources.append(taken)

    def _step(self, taken: Taken) -> Step:
        action, element = taken.action, taken.element
        verb: str = "open" if action.operation == "open_url" else action.operation
        value = templates.literal(action.value or "")
        if element and verb == "click" and element.checked is not None:
            wanted = not element.checked if action.checked is None else action.checked
            verb = "tick" if wanted or element.role == "radio" else "untick"
        target = element and self._target(taken, element, verb)
        if element and target and verb in ("type", "select"):
            if action.checked is False:
                verb = "drop"
            value = self._parameter(label_of(element), action.value or "", taken) if action.value else ""
        elif element and target and element.role == "radio" and not target.row:
            name = self._parameter(element.group or element.hint or "Choice", name_of(element), taken)
            target = target.model_copy(update={"name": name, "hint": "", "beside": ()})
        elif (
            element
            and target
            and element.role in ("checkbox", "switch")
            and not (target.row or target.position)
        ):
            value = self._parameter(label_of(element), "yes" if verb == "tick" else "no", None)
            verb = "tick"
        onto = taken.page.element(action.to_index)
        return Step.model_validate(
            {"verb": verb, "target": target, "value": value, "kind": action.value_kind}
            | action.model_dump(include={"enter", "append", "suggestion"})
            | {"onto": onto and self._target(taken, onto, "onto"), "saves": taken.effect.wrote}
        )

    def _parameter(self, label: str, value: str, source: Taken | None) -> str:
        """Adds one, and returns what stands for it. Without a source, no page is expected to show it."""
        label = " ".join(re.sub(r"[{}=]", " ", label)[:_MAX_LABEL].split()).strip(" :*…") or "Value"
        taken = set(map(fold, self.defaults))
        if source and (known := templates.named(label, self.values)) and self.values[known] == value:
            before = self._origins[known].element
            if before and source.element and controls.place_of(before) == controls.place_of(source.element):
                return f"{{{known}}}"
        places = [source.element.group, source.element.section] if source and source.element else []
        spellings = [
            label,
            *(f"{p} {label}" for p in places if p and p != label and not re.search("[{}=]", p)),
        ]
        name = next(
            name for name in (*spellings, *(f"{label} {n}" for n in range(2, 999))) if fold(name) not in taken
        )
        leader = next((other for other in self.values if self._repeats(other, label, value)), None)
        self.defaults[name] = f"{{{leader}}}" if leader else value
        if source and not leader:
            self.values[name], self._origins[name] = value, source
        return f"{{{name}}}"

    def _repeats(self, earlier: str, label: str, value: str) -> bool:
        """As "Confirm email" repeats "Email". Two values that merely happen to be equal stay apart."""
        if self.values[earlier] != value or fold(earlier) == fold(label):
            return False
        return coverage(earlier, label) == 1 or (self._is_search(earlier) and len(value) > 3)

    def _is_search(self, parameter: str) -> bool:
        source = self._origins[parameter]
        return bool(source.element and controls.is_search(source.element)) or source.action.enter

    def _target(self, taken: Taken, element: Element, verb: str) -> Target:
        page = taken.page
        own, others = records.fellows(page, element)
        key, field = self._key(taken, element, own, others)
        target = describe(page, element, verb, by_record=key is not None)
        name = name_of(element)
        if key is None:
            fresh = self._new_since(element)
            return target.rewritten(templates.literal).model_copy(
                update={
                    part: templates.with_fields(getattr(target, part), fresh)
                    for part in ("name", "section", "group")
                }
                | (
                    {"href": "", "hint": ""}
                    if templates.with_fields(name, fresh) != templates.literal(name)
                    else {}
                )
            )
        target = target.model_copy(update=asdict(key))
        values = {field: key.row} if field else {}
        shared = any(controls.reads_as(name_of(e), name) for other in others for e in other.elements)
        is_title = not shared and (
            (element.role == "link" and bool(others or name == own.titles[0]))
            or templates.holds(name, key.row)
        )
        as_template = templates.with_fields(name, values) if is_title else templates.literal(name)
        if is_title and (key.partly or key.position or (field and not templates.fields_in(as_template))):
            as_template = ""
        own_words = {
            part: "" for part in ("section", "group") if templates.holds(own.text, getattr(target, part))
        }
        titles = [t for t in own.titles if not any(other.is_titled(t) for other in others)] if others else []
        return target.rewritten(templates.literal).model_copy(
            update=own_words
            | {"name": as_template, "row": templates.with_fields(key.row, values)}
            | {
                "beside": tuple(
                    n for n in target.beside if n not in titles and not templates.holds(n, key.row)
                )
            }
            | ({"hint": ""} if is_title else {})
        )

    def _key(
        self, taken: Taken, element: Element, own: records.Record, others: Sequence[records.Record]
    ) -> tuple[Key | None, str | None]:
        """What picks the element's record, if one must be picked, and the parameter that it follows."""
        name = name_of(element)
        repeated = any(controls.reads_as(name_of(e), name) for other in others for e in other.elements)
        for field in reversed(self.values):
            source, value = self._origins[field], self.values[field]
            if own.row is None:
                just_searched = self._is_search(field) and source in self.sources[-2:]
                is_relevant = just_searched and not controls.is_field(element) and not element.submits
                is_relevant = (
                    is_relevant and element.landmark in ("", "main") and templates.holds(name, value)
                )
            else:
                is_relevant = not (controls.is_field(element) and not repeated)
            key = records.key_for(value, own, others) if is_relevant else None
            is_new = own.row and not any(templates.holds(row.text, value) for row in source.page.rows)
            if key and (self._is_search(field) or is_new or source.action.operation == "click"):
                return key, field
        if own.row is None:
            return None, None
        is_listed = bool(own.cells) and not controls.is_field(element)
        key = records.own_key(own, others, self._goal)
        if not (repeated or is_listed or (key.position and element.role == "link")):
            return None, None
        if key.position or not key.row:
            return key, None
        source = replace(taken, action=taken.action.model_copy(update={"operation": "click"}))
        return key, self._parameter(key.by or "Record", key.row, source)[1:-1]

    def _new_since(self, element: Element) -> dict[str, str]:
        """The values that this control's words may have come from: it was not there when they were given."""
        return {
            field: value
            for field, value in self.values.items()
            if len(value) > 2
            and not any(
                (e.role, e.name, e.section) == (element.role, element.name, element.section)
                for e in self._origins[field].page.elements
            )
            and not (
                (element.submits or controls.is_field(element)) and fold(value) == fold(name_of(element))
            )
        }
