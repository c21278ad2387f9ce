"""Finds a target on the page: by its name, then by what else is known of it, and last by meaning."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from tabhand.agent.narration import label_of, quoted
from tabhand.protocol.table import Element, Page
from tabhand.routines import controls, records, rewording
from tabhand.routines.controls import name_of, place_of, reads_as
from tabhand.routines.model import Target
from tabhand.routines.rewording import DOUBTFUL, SAME_THING, SYNONYM, MeaningFor, Setting
from tabhand.routines.templates import holds
from tabhand.text.words import coverage, same, words

_MARGIN = 0.08
_WORTH_ASKING = 0.3
_MAX_COMPARED = 60
_CODE_WORDS = ("id", "input", "field", "txt", "btn")
_PLAIN_KINDS = ("", "text", "search", "select", "textarea", "rich", "code")


@dataclass(frozen=True)
class Match:
    element: Element | None = None
    change: str = ""
    """How the page differs, where it does."""
    doubts: Sequence[Element] = ()
    """What the user may choose from, where no element is sure."""
    is_loose: bool = False
    """Only a loose likeness of meaning speaks for it, so it may be a new control."""


@dataclass(frozen=True)
class Search:
    page: Page
    target: Target
    verb: str
    meaning_for: MeaningFor | None = None
    """Without it, only what reads as it did is found."""
    is_given: bool = False
    """The name is a value of the user's, so other words are another thing."""
    form: int | None = None
    """The form that the routine has been filling in."""

    def match(self) -> Match:
        target = self.target
        pool = controls.able(self.page, self.verb, target.role)
        if not (target.row or target.position):
            return self._among(pool)
        found, is_sure = records.matching(self.page, target)
        matches = [self._among([e for e in pool if e in record.elements], record) for record in found[:12]]
        sure = controls.distinct([match.element for match in matches if match.element])
        if is_sure and len(sure) == 1:
            return next(match for match in matches if match.element is sure[0])
        return Match(doubts=sure or [doubt for match in matches for doubt in match.doubts])

    def _among(self, pool: Sequence[Element], record: records.Record | None = None) -> Match:
        target = self.target
        named = [element for element in pool if self._is_named(element, record)]
        if not named and self.is_given:
            named = [element for element in pool if holds(name_of(element), target.name)]
            if record is None and target.role != "radio":
                return Match(doubts=named)
        # Of those in another place, the ones that were there before are not the target.
        own = [e for e in named if place_of(e) == place_of(target) or place_of(e) not in target.twins]
        match = self._tell_apart(controls.distinct(own), record is not None) if own else Match()
        # A twin whose heading was reworded passes for the target until the target's new name is found.
        is_settled = match.element or (own and not target.twins)
        if is_settled or self.is_given or not self.meaning_for or (record and record.is_bare):
            return match
        reworded = self._reworded([element for element in pool if element not in named], record is not None)
        return reworded if reworded.element else Match(doubts=[*match.doubts, *reworded.doubts])

    def _is_named(self, element: Element, record: records.Record | None) -> bool:
        target = self.target
        if target.name:
            return reads_as(name_of(element), target.name)
        if target.role and element.role != target.role:
            return False
        if record is None:
            return not name_of(element) and same(element.hint or "-", target.hint or "-")
        # In a record, a control with no name in the routine is named after the record, or not at all.
        is_title = not name_of(element) or record.row is not None or holds(name_of(element), target.row)
        is_known = any(reads_as(name_of(element), name) for name in target.beside)
        fits = target.column in ("", element.column)
        return is_title and fits and not is_known and (not target.hint or element.hint == target.hint)

    def _tell_apart(self, named: list[Element], in_record: bool) -> Match:
        target = self.target
        at_home = [element for element in named if place_of(element) == place_of(target)]
        known = [element for element in named if self._has_marks(element)]
        if len(known) == 1 and (len(at_home) != 1 or at_home == known):
            return Match(known[0])
        if target.of:
            alike = at_home or named
            return (
                Match(alike[target.nth - 1])
                if len(alike) == target.of >= target.nth > 0
                else Match(doubts=alike)
            )
        if target.twins and not at_home:
            return self._by_place(named)
        best = at_home or named
        for fits in (
            lambda e: (e.dialog is None) == (target.dialog is None),
            lambda e: not target.section or same(e.section, target.section),
            lambda e: not target.group or same(e.group, target.group),
            lambda e: self.form is None or e.form == self.form,
            lambda e: not target.role or e.role == target.role,
            lambda e: e.state == "ready",
        ):
            best = [element for element in best if fits(element)] or best
        if len(best) == 1 and (at_home or in_record or not self._is_astray(best[0])):
            return Match(best[0])
        return Match(doubts=best)

    def _has_marks(self, element: Element) -> bool:
        """The same address or the same name in the page's code, which outlast a rewording."""
        target = self.target
        if target.href and element.href:
            return controls.path_of(element.href) == target.href
        return bool(target.hint) and same(element.hint, target.hint)

    def _is_astray(self, element: Element) -> bool:
        """Its place is still on the page, and this namesake stands in another."""
        target, page = self.target, self.page
        if element.form is not None and element.form == self.form and element.submits:
            return False
        if target.dialog is not None and element.dialog is None:
            return True
        if target.role and element.row is not None and not controls.is_field(element):
            others = records.fellows(page, element)[1]
            if any(other.cells for other in others) and not target.column:
                return True
        moved = target.section and element.section not in ("", target.section, *page.headings[:1])
        regrouped = target.group and element.group and not same(element.group, target.group)
        return bool(
            (moved and target.section in page.headings[1:])
            or (regrouped and any(other.group == target.group for other in page.elements))
        )

    def _by_place(self, named: Sequence[Element]) -> Match:
        fits = sorted(((self._belonging(element), element) for element in named), key=lambda fit: -fit[0])
        if fits[0][0] < SYNONYM or (len(fits) > 1 and fits[0][0] - fits[1][0] < _MARGIN):
            return Match(doubts=named)
        element = fits[0][1]
        return Match(element, f"{quoted(label_of(element))} is now under {quoted(place_of(element))}")

    def _belonging(self, element: Element) -> float:
        """How surely its place is the target's and not a twin's."""
        own, place = place_of(self.target).split(" / "), place_of(element).split(" / ")
        twins = [twin.split(" / ") for twin in self.target.twins]
        telling = [part for part in own if not any(part in twin for twin in twins)]
        theirs = [part for twin in twins for part in twin if part not in own]
        if place == own or any(part in place for part in telling):
            return 1
        if not self.meaning_for or any(part in place for part in theirs):
            return 0

        def nearest(parts: Sequence[str]) -> float:
            meaning_for = self.meaning_for
            assert meaning_for
            pairs = ((old, new) for old in parts for new in place)
            return max(
                (rewording.closeness(a, b, meaning_for, Setting(is_field=True)) for a, b in pairs), default=0
            )

        return near if (near := nearest(telling)) > nearest(theirs) + _MARGIN else 0

    def _reworded(self, pool: Sequence[Element], in_record: bool) -> Match:
        target = self.target
        names = {name_of(element) for element in pool}
        gone = [name for name in target.beside if not any(reads_as(name, other) for other in names)]
        new = [
            element
            for element in controls.distinct(pool)
            if not any(reads_as(name_of(element), name) for name in target.beside)
            and (element.dialog is None) == (target.dialog is None)
            and (place_of(element) == place_of(target) or place_of(element) not in target.twins)
        ]
        new.sort(
            key=lambda e: (not self._has_marks(e), place_of(e) != place_of(target), e.role != target.role)
        )
        fits = sorted(((self._fit(e, gone), e) for e in new[:_MAX_COMPARED]), key=lambda fit: -fit[0])
        sure = [
            (fit, element)
            for fit, element in fits
            if fit >= SYNONYM and (in_record or self._has_marks(element) or self._is_in_place(element))
        ]
        if sure and not target.of and (len(sure) == 1 or sure[0][0] - sure[1][0] >= _MARGIN):
            fit, element = sure[0]
            is_loose = fit < SAME_THING and not (self._has_marks(element) or _is_coded_alike(target, element))
            is_command = element.risk == "consequential" and not controls.is_field(element)
            if not (is_loose and is_command):
                change = f"{quoted(target.name or target.hint)} is now {quoted(label_of(element))}"
                return Match(element, change, is_loose=is_loose)
        return Match(doubts=[element for fit, element in fits if fit >= _WORTH_ASKING])

    def _is_in_place(self, element: Element) -> bool:
        target = self.target
        if target.twins:
            return self._belonging(element) >= SYNONYM
        menus = ("navigation", "header", "footer", "aside", "search")
        same_part = (element.landmark in menus) == (target.landmark in menus)
        same_form = self.form is None or element.form == self.form or place_of(element) == place_of(target)
        return same_part and same_form and not self._is_astray(element)

    def _fit(self, element: Element, gone: Sequence[str]) -> float:
        target, name, meaning_for, page = self.target, name_of(element), self.meaning_for, self.page
        assert meaning_for
        is_field = self.verb in ("type", "select", "drop")
        kinds = {kind for kind in (target.kind, element.input_type) if kind not in _PLAIN_KINDS}
        if rewording.conflicts(target.name, name) or (is_field and len(kinds) > 1):
            return 0
        coded = self._has_marks(element) or _is_coded_alike(target, element)
        holds_value = is_field or element.checked is not None
        if coded and (holds_value or element.href or not target.name or not name):
            return 1
        of_kind = [e for e in page.elements if e.form == element.form and e.input_type == target.kind]
        setting = Setting(
            topic=" ".join([page.title, *page.headings[:1], element.section, element.dialog or ""]),
            is_field=is_field,
            commits=element.submits and element.form == self.form,
            is_only_of_kind=is_field and of_kind == [element],
        )
        fit = rewording.closeness(target.name or target.hint, name, meaning_for, setting)
        if coded and fit >= _WORTH_ASKING and coverage(target.name, name) < 1:
            fit = max(fit, SYNONYM)
        as_neighbour = replace(setting, is_only_of_kind=False)
        rivals = (rewording.closeness(other, name, meaning_for, as_neighbour) for other in gone)
        # It may as well be a neighbour under a new name.
        return DOUBTFUL if fit >= SYNONYM and any(rival > fit - _MARGIN for rival in rivals) else fit


def _is_coded_alike(target: Target, element: Element) -> bool:
    """The page's code names a control once, whatever its label says. A hint is only what adds to a label."""

    def code(hint: str) -> str:
        return " ".join(word for word in words(hint) if word.isalpha() and word not in _CODE_WORDS)

    then, now = code(target.hint), code(element.hint)
    return any(a and b and same(a, b) for a, b in ((now, target.name), (then, name_of(element))))
