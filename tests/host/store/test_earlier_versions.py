"""What an earlier version stored opens whole, and what a later one stored is refused and left alone."""

import json
import re
import shutil
import time
from pathlib import Path

import pytest
from support.commands import tabhand
from tabhand import settings
from tabhand.decision.laya.endpoint import Endpoint
from tabhand.install import registration
from tabhand.install.browsers import System
from tabhand.memory import corrections, details, history
from tabhand.protocol.base import TabhandError
from tabhand.protocol.settings import Settings
from tabhand.routines.journal import Journal
from tabhand.routines.store import Store

STORED = Path(__file__).parents[3] / "fixtures" / "stored" / "0.1.0"
EVERY_STEP = "People: edit/ändern"
WRITTEN_AT = 1_798_500_300


@pytest.fixture(autouse=True)
def home(tabhand_home):
    return shutil.copytree(STORED / "home", tabhand_home)


def set_clock(monkeypatch, days_later):
    """The history expires by age."""
    monkeypatch.setattr(time, "time_ns", lambda: (WRITTEN_AT + days_later * 86_400) * 10**9)


def stored(name):
    return json.loads((STORED / "home" / name).read_text("utf-8"))


def assert_holds(found, wanted):
    """Later versions may add fields, and must keep every one that was stored."""
    if isinstance(wanted, dict):
        for key in wanted.keys() - {"version"}:
            assert_holds(found[key], wanted[key])
    elif isinstance(wanted, list):
        for one, other in zip(found, wanted, strict=True):
            assert_holds(one, other)
    else:
        assert found == wanted


def test_settings():
    found = settings.load()
    assert (found.decider, found.model, found.int8) == ("laya", "https://models.example/v1", False)
    assert_holds(found.model_dump(), stored("settings.json"))
    assert settings.problem() is None


def test_details():
    found = details.load()
    assert (len(found.details), found.details[8].value, found.problem) == (15, "01067", "")
    assert_holds(found.model_dump(), stored("details.json"))


def test_corrections():
    found = corrections.load()
    assert [lesson.right.name for lesson in found.lessons] == ["Retire", "Entwürfe"]
    assert_holds(found.model_dump(), stored("corrections.json"))


def test_history(monkeypatch):
    set_clock(monkeypatch, days_later=1)
    page = history.Store().page()
    assert ([run.status for run in page.runs], page.unreadable) == (["needs_user", "unverified", "done"], 0)
    for run in page.runs:
        assert_holds(run.model_dump(), stored(f"history/{run.id}.json")["run"])


def test_routines_and_the_last_run():
    store = Store()
    listed = [(info.name, info.problem) for info in store.listing().routines]
    assert listed == [("Add stock", ""), (EVERY_STEP, "")]
    store.save_last_run("again")
    for name in (EVERY_STEP, "again"):
        routine = store.load(name)
        assert (len(routine.steps), routine.parameters["Code"]) == (24, "010")
        assert_holds(routine.model_dump(mode="json"), stored("routines/.last-run.json")["routine"])


def test_the_journal_of_rows(home):
    arguments = ("routine", "run", "Add stock", "--csv", STORED / "stock.csv", "--dry-run", "--json")
    rows = json.loads(tabhand(*arguments, TABHAND_HOME=home).stdout)["rows"]
    # The fourth row had failed, and is due again.
    assert [row["state"] for row in rows] == ["done", "unverified", "done", "pending", "unknown", "pending"]


def test_profiles():
    assert registration.profiles() == [Path("/srv/browsers/Büro 2"), Path("/srv/browsers/work")]


def endpoint(url="https://models.example/v1"):
    return Endpoint(url, key=None, allow_remote=True)


def test_the_endpoint_key_serves_its_origin_alone():
    assert (endpoint()._key, endpoint("https://other.example")._key) == ("invented-key-0042", None)


def from_a_later_version(path):
    """Its number is raised, and it gains something that this version does not know."""
    text = re.sub(r'(version"?: ?|tabhand rows )1', r"\g<1>99", path.read_text("utf-8"), count=1)
    text = text.replace("{", '{"novelty": 1,', 1) if path.suffix == ".json" else f"{text}\nnovelty: 1\n"
    path.write_text(text, "utf-8")
    return path.read_bytes()


USES = {
    "settings.json": [settings.load, lambda: settings.save(Settings())],
    "details.json": [details.load, lambda: details.save([])],
    "corrections.json": [corrections.load, lambda: corrections.forget(["a1"])],
    "routines/Add stock.yaml": [
        lambda: Store().load("Add stock"),
        lambda: Store().save_last_run("Add stock"),
    ],
    "routines/.last-run.json": [lambda: Store().save_last_run("x"), lambda: Store().keep_last_run(None)],
    "routines/progress/Add stock.log": [lambda: Journal(Store().progress_path("Add stock"))],
    "profiles.json": [
        registration.profiles,
        lambda: registration.unregister(System(user=STORED, environ={})),
    ],
    "endpoint-key.json": [
        endpoint,
        lambda: Endpoint("http://127.0.0.1:1", key="another").remember_key("another"),
    ],
}


@pytest.mark.parametrize("name", USES)
def test_a_newer_file_is_refused_and_left_alone(home, name):
    content, files = from_a_later_version(home / name), set(home.rglob("*"))
    for use in USES[name]:
        with pytest.raises(TabhandError, match="written by a newer Tabhand"):
            use()
    assert ((home / name).read_bytes(), set(home.rglob("*"))) == (content, files)


@pytest.mark.parametrize("name", ["settings.json", "details.json", "corrections.json"])
def test_a_field_that_was_added_without_a_new_version_costs_nothing(home, name):
    data = stored(name)
    next((value[0] for value in data.values() if isinstance(value, list)), data)["novelty"] = 1
    (home / name).write_text(content := json.dumps(data))
    for use in USES[name]:
        with pytest.raises(TabhandError, match="unknown field 'novelty'"):
            use()
    assert (home / name).read_text() == content


def test_a_newer_run_is_counted_and_never_pruned(home, monkeypatch):
    newer = min((home / "history").iterdir())
    content = from_a_later_version(newer)
    set_clock(monkeypatch, days_later=1)
    page = history.Store().page()
    assert (len(page.runs), page.unreadable) == (2, 1)
    set_clock(monkeypatch, days_later=history.MAX_DAYS + 1)
    history.Store().add(latest := page.runs[0].model_copy(update={"id": history.new_id()}))
    assert {path.stem for path in (home / "history").iterdir()} == {newer.stem, latest.id}
    assert newer.read_bytes() == content
