"""Making a routine and replaying it through the loop, on a small site of tables."""

from threading import Event
from types import SimpleNamespace

import pytest
from tabhand.agent.interfaces import Taken
from tabhand.execute.supervisor import supervised
from tabhand.execute.verifier import Verifier
from tabhand.protocol.actions import Action, ActResult, Answer, Effect
from tabhand.protocol.proof import FreshPage, Write, Writes
from tabhand.protocol.table import Element, Notice, Page, Row
from tabhand.routines.batch import state_after
from tabhand.routines.distilling import distil
from tabhand.routines.parsing import parse
from tabhand.routines.replay import Replay
from tabhand.routines.rewording import SYNONYM, Setting, closeness
from tabhand.routines.writing import as_yaml

SITE = "http://staff.test"
PEOPLE = ["Annabel", "Ann", "Ann Lee", "Bob", "Bobby"]


class Staff:
    """A list with a search box and three people a page, and a form for each person."""

    def __init__(self, path="/", save="Save", is_dead=False):
        self.trail, self.save, self.is_dead = [path], save, is_dead
        self.typed, self.notices, self.saved, self.asked, self.acts = {}, [], [], [], []
        self.pick, self.writes = None, []

    def observe(self, words=()):
        path, _, query = self.trail[-1].partition("?")
        controls, rows = [("link", "Help", "/help"), ("link", "People", "/")], []
        if path == "/":
            found = [name for name in PEOPLE if query[2:].lower() in name.lower() or query[:1] != "q"]
            shown = found[3:] if query == "page=2" else found[:3]
            controls += [("searchbox", "Search", ""), *[("link", "Next", "/?page=2")] * (found[3:] != shown)]
            for n, name in enumerate(shown, 1):
                rows.append(Row(id=n, group=1, position=n, count=len(shown), text=name, cells={"Name": name}))
                controls.append(("link", name, f"/people/{name}", n))
        elif path != "/help":
            controls += [("textbox", "Desk", ""), ("button", "Delete", ""), ("button", self.save, "")]
        elements = [self._element(n, *control) for n, control in enumerate(controls, 1)]
        url = SITE + self.trail[-1]
        self.page = Page(table="t", url=url, title=path, elements=elements, rows=rows, notices=self.notices)
        return self.page

    def _element(self, index, role, name, href, row=None):
        is_field = role.endswith("box")
        return Element(
            **{"index": index, "node": name, "role": role, "name": name, "href": href and SITE + href},
            **{"row": row, "column": "Name" if row else "", "form": None if href else 1},
            **{"operations": ["type" if is_field else "click"], "submits": role == "button"},
            value=self.typed.get(name, "") if is_field else None,
        )

    def act(self, table, actions):
        self.acts += actions
        effects = [self._perform(action, self.page.element(action.index)) for action in actions]
        return ActResult(verdict="acted", effects=effects, consequential=effects[-1].wrote)

    def _perform(self, action, element):
        self.notices, before = [], self.trail[-1]
        if action.operation == "back":
            self.trail.pop()
        elif action.operation == "open_url" or (element and element.href):
            self.trail.append((action.value or element.href).removeprefix(SITE))
        elif action.enter:
            self.trail.append(f"/?q={action.value}")
        elif action.operation == "type":
            self.typed[element.name] = action.value
        elif element and not self.is_dead:
            is_valid = self.typed["Desk"].isdecimal()
            self.saved += [(element.name, before.split("/")[-1], self.typed["Desk"])] * is_valid
            self.notices = [Notice(text="Saved") if is_valid else Notice(text="No such desk", kind="error")]
            self.writes.append(Write(address="POST /", status=200))
            return Effect(outcome="done", changed=True, wrote=True)
        return Effect(outcome="done", changed=element is not None, navigated=self.trail[-1] != before)

    def take_writes(self):
        ended, self.writes = self.writes, []
        return Writes(ended=ended)

    def read_back(self, table, words, link, rows):
        return FreshPage()

    def ask(self, question):
        self.asked.append([self.page.element(index).name for index in question.candidates])
        index = next((e.index for e in self.page.elements if e.name == self.pick), None)
        return Answer(verdict="answered" if index else "denied", index=index)


def made_of(*steps, goal=""):
    site, history = Staff(), []
    for step in steps:
        name, _, value = step.partition("=")
        element = next((e for e in site.observe().elements if e.name == name), None)
        operation = "type" if value else "click" if element else "back"
        index = element and element.index
        action = Action(operation=operation, index=index, value=value or None, enter=name == "Search")
        page, result = site.page, site.act("t", [action])
        history.append(Taken(action, element, page, result.effects[0], result.consequential, "test"))
    return parse(as_yaml(distil(history, site.observe(), goal)).encode(), "")


def no_model(text):
    raise AssertionError("the encoder was wanted")


def replay(routine, site, meaning_for=no_model, **given):
    policy, taken = Replay(routine, routine.values(given), meaning_for), []
    verifier = Verifier(site)
    listener = SimpleNamespace(step=lambda _: None, notice=lambda _: None)
    result = supervised("Routine", site, policy, policy, verifier, listener, Event(), taken=taken)
    return result, state_after(routine, result, taken, verifier.findings, False)


SEARCHED = ("Search=Bob", "Bob", "Desk=12", "Save")


@pytest.mark.parametrize(
    "detour", [("Help", "back"), ("Ann", "back"), ("Help", "People"), ("Ann", "Help", "back", "back")]
)
def test_dead_ends_are_left_out(detour):
    assert made_of(*detour, *SEARCHED) == made_of(*SEARCHED)


def test_a_record_follows_the_typed_value_without_a_model():
    result, _ = replay(made_of(*SEARCHED), site := Staff(), search="ann", desk="7")
    assert site.saved == [("Save", "Ann", "7")]
    assert (result.status, result.reason) == ("done", "The page says “Saved”.")


def test_a_near_namesake_is_not_taken_for_a_missing_record():
    result, _ = replay(made_of(*SEARCHED), site := Staff(), search="Lee")
    assert (result.status, site.saved, site.asked) == ("denied", [], [["Ann Lee"]])
    result, state = replay(made_of(*SEARCHED), site := Staff(), search="Anna")
    assert (result.status, state, site.saved) == ("blocked", "failed", [])


@pytest.mark.parametrize("name", ["Ann", "Bobby"])
def test_a_record_that_was_clicked_is_a_field_and_is_looked_for_on_each_page(name):
    replay(made_of("Next", "Bob", "Desk=12", "Save"), site := Staff(), name=name)
    assert site.saved == [("Save", name, "12")]


def test_a_record_that_the_goal_picked_by_its_place_keeps_the_place():
    routine = made_of("Ann", "Desk=12", "Save", goal="give the second person desk 12")
    replay(routine, site := Staff("/?q=bob"))
    assert site.saved == [("Save", "Bobby", "12")]


def test_from_another_page_it_goes_to_its_start_first():
    replay(made_of(*SEARCHED), site := Staff("/people/Ann"))
    assert (site.acts[0].operation, site.saved) == ("open_url", [("Save", "Bob", "12")])


def test_a_form_that_is_turned_down_fails_and_may_be_tried_again():
    result, state = replay(made_of(*SEARCHED), Staff(), desk="by the window")
    assert (result.status, state) == ("blocked", "failed")
    assert "No such desk" in result.reason


def test_a_dead_button_is_not_done():
    assert replay(made_of(*SEARCHED), Staff(is_dead=True))[0].status == "unverified"


@pytest.mark.parametrize(
    ("label", "found"), [("Update", True), ("Save changes", True), ("Save a copy", False)]
)
def test_a_reworded_button_is_found_and_reported_and_a_lookalike_is_not(builtin, label, found):
    result, _ = replay(made_of(*SEARCHED), site := Staff(save=label), lambda _: builtin.english.meaning)
    assert site.saved == [(label, "Bob", "12")] * found
    assert result.notices == [f"The page has changed: “Save” is now “{label}”."] * found


def test_the_user_settles_a_doubt(builtin):
    site = Staff(save="Save and notify")
    site.pick = site.save
    replay(made_of(*SEARCHED), site, lambda _: builtin.english.meaning)
    assert (site.asked, site.saved) == ([[site.save]], [(site.save, "Bob", "12")])


def test_a_failed_check_stops_the_steps_after_it():
    steps = "[click: Ann, check: {url: /people/*, element: Badge}, {type: Desk, value: 1}, click: Save]"
    result, _ = replay(parse(f"version: 1\nsteps: {steps}".encode(), ""), site := Staff())
    assert (result.status, site.typed) == ("blocked", {})
    assert "Step 2" in result.reason


@pytest.mark.parametrize(
    ("old", "new", "is_same"),
    [
        ("Email", "Your e-mail address", True),
        ("Order number", "Order no.", True),
        ("Last name", "Surname", True),
        ("Account name", "Account number", False),
        ("Category", "Subcategory", False),
        ("Email", "Backup email", False),
        ("Street", "Street 2", False),
        ("Sender", "Recipient", False),
        ("Show totals", "Hide totals", False),
        ("Export", "Export settings", False),
    ],
)
def test_a_rewording_is_told_from_a_near_miss(builtin, old, new, is_same):
    assert (
        closeness(old, new, lambda _: builtin.english.meaning, Setting(is_field=True)) >= SYNONYM
    ) == is_same


class Likeness:
    """Finds every two wordings this much alike."""

    def __init__(self, score):
        self.score = score

    def alike(self, one, other):
        return self.score


class Reworded(Staff):
    """Its Desk is now called Seat, and its buttons are known to send something."""

    def _element(self, index, role, name, href, row=None):
        element = super()._element(index, role, name, href, row)
        return element.model_copy(update={"risk": "consequential"} if role == "button" else {})

    def observe(self, words=()):
        page = super().observe(words)
        seat = [e.model_copy(update={"name": e.name.replace("Desk", "Seat")}) for e in page.elements]
        return page.model_copy(update={"elements": seat})


@pytest.mark.parametrize(("score", "status"), [(0.9, "done"), (0.7, "unverified")])
def test_a_field_that_is_only_loosely_like_the_old_one_leaves_the_run_unverified(score, status):
    result, _ = replay(made_of(*SEARCHED), site := Reworded(), lambda _: Likeness(score))
    assert (result.status, len(site.saved)) == (status, 1), result.reason


def test_a_command_that_is_only_loosely_like_the_old_one_is_asked_about():
    replay(made_of(*SEARCHED), site := Reworded(save="Publish"), lambda _: Likeness(0.7))
    assert (site.asked, site.saved) == ([["Publish"]], [])
