"""Routine files and their folder."""

import stat

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support.commands import complaint, succeeded, tabhand
from tabhand.protocol.base import TabhandError
from tabhand.routines import templates
from tabhand.routines.model import Routine, Step, Target
from tabhand.routines.parsing import parse
from tabhand.routines.store import Store
from tabhand.routines.writing import as_yaml

SEEDED = settings(max_examples=150, derandomize=True, deadline=None, database=None)
SAMPLE = """# Mine
version: 1
start: http://shop.test/new
parameters:
  Country: NO
  Café: 010
  Release: 1.10
  Due: 2027-03-01
  Asked:
steps:
  - type: Country
    value: {country}
  - Click: Save
    saves: yes
  - back
"""


def problem(text):
    with pytest.raises(TabhandError) as raised:
        parse(text.encode(), "a.yaml")
    return raised.value.message


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be", "cp1252"])
def test_values_stay_as_written(encoding):
    routine = parse(SAMPLE.replace("\n", "\r\n").encode(encoding), "a.yaml")
    assert list(routine.parameters.values()) == ["NO", "010", "1.10", "2027-03-01", None]
    assert routine.values({"cafe": "x"})["Café"] == "x"
    assert [(step.verb, step.value, step.saves) for step in routine.steps] == [
        ("type", "{Country}", False),
        ("click", "", True),
        ("back", "", False),
    ]


@pytest.mark.parametrize(
    ("old", "new", "line", "words"),
    [
        ("version: 1", "version: one", 2, "version"),
        ("http://shop.test/new", "javascript:alert(1)", 3, "not an address"),
        ("  Due:", "  country:", 8, "twice"),
        ("  Due:", "\tDue:", 8, "tab"),
        ("NO", '"NO', 5, "not closed"),
        ("{country}", "{county}", 12, "not among the parameters"),
        ("    value: {country}\n", "", 11, "needs a `value`"),
        ("Click:", "clik:", 13, "did you mean `click`"),
        ("saves: yes", "saves: perhaps", 14, "neither true nor false"),
        ("  - back", "  - back\n---\nversion: 1", 17, "second document"),
    ],
)
def test_a_mistake_is_named_with_its_line(old, new, line, words):
    message = problem(SAMPLE.replace(old, new))
    assert f"a.yaml, line {line}:" in message
    assert words in message


def test_merges_are_bounded():
    assert "too many merges" in problem("version: 1\nsteps:\n  - &a {<<: *a}")


@SEEDED
@given(st.text() | st.sampled_from(["NO", "010", "1.10", "~", "null", "2027-03-01", "1e3", "<<", "a: b #c"]))
def test_any_text_is_read_back_as_written(text):
    step = Step(verb="type", target=Target(name="A", beside=(text,)), value=templates.literal(text))
    routine = Routine(parameters={"B": text}, steps=(step,))
    assert parse(as_yaml(routine).encode(), "a.yaml") == routine
    assert step.bound({}).value == text


@SEEDED
@given(st.integers(0, len(SAMPLE)), st.integers(0, 12), st.text("\n\t :-#{}[]&*!|>'\"%?,\\x0", max_size=8))
def test_a_damaged_file_is_read_or_refused_with_a_line(at, lost, noise):
    try:
        assert parse((SAMPLE[:at] + noise + SAMPLE[at + lost :]).encode(), "a.yaml").steps
    except TabhandError as error:
        assert ", line " in error.message


@pytest.mark.parametrize("name", ["../../out", "a/b\\c", "CON", ".hidden", "50% off?", "%41", "x.", "請求書"])
def test_any_name_is_one_private_file_in_the_folder(name, tabhand_home):
    Store().add(name, SAMPLE.encode(), "")
    (file,) = (path for path in tabhand_home.parent.rglob("*") if path.is_file())
    assert (file.parent, stat.S_IMODE(file.stat().st_mode)) == (tabhand_home / "routines", 0o600)
    assert [info.name for info in Store().listing().routines] == [name]


def test_the_commands_lose_nothing_and_a_broken_file_leaves_the_rest_working(tmp_path, tabhand_home):
    (file := tmp_path / "Orders.yaml").write_text(SAMPLE, "utf-8")
    succeeded(tabhand("routine", "import", file))
    assert "already a routine" in complaint(tabhand("routine", "import", file))
    (tabhand_home / "routines" / "Torn.yaml").write_text(SAMPLE.replace("steps:", "steps"), "utf-8")
    orders, torn = succeeded(tabhand("routine", "list")).splitlines()
    assert "3 steps" in orders
    assert "Torn.yaml, line 10" in torn
    assert "already a routine" in complaint(tabhand("routine", "rename", "orders", "torn"))
    assert "its fields are “Country”" in complaint(tabhand("routine", "run", "orders", "--set", "Land=SE"))
    assert succeeded(tabhand("routine", "export", "ORDERS")) == SAMPLE

    Store().save("Orders", Routine(steps=(Step(verb="back"),)))
    assert (tabhand_home / "routines" / "Orders.yaml.bak").read_text("utf-8") == SAMPLE
