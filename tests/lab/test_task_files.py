import re
from typing import get_args

import pytest
from tabhand.lab.bench.errands import judgement, reworded, select
from tabhand.lab.errands import Tier, load, task_files
from tabhand.protocol.base import TabhandError

FILES = task_files()


@pytest.mark.parametrize("spec", FILES.values(), ids=FILES)
def test_a_task_file_is_well_formed(spec):
    assert spec.path.with_suffix(".sh").exists()
    assert len({task.id for task in spec.tasks}) == len(spec.tasks)
    assert {task.tier for task in spec.tasks} >= {"direct", "steps", "outcome", "impossible"}
    for task in spec.tasks:
        compile(task.reference, task.id, "exec")
        re.compile(task.url or "")
        assert task.lang in {"en", "de", "es", "fr", "zh"}
        assert spec.db or not task.sql


def test_the_sets_split_the_apps_and_each_has_every_tier():
    seen, unseen = select(held_out=False), select(held_out=True)
    assert len(seen) + len(unseen) == len(select())
    assert not {spec.name for spec, _ in seen} & {spec.name for spec, _ in unseen}
    for part in (seen, unseen):
        assert {task.tier for _, task in part} == set(get_args(Tier))


def test_other_wordings_keep_their_task_and_its_check():
    (_, task), *_ = chosen = select(ids=["django/create-group"])
    others = [other for _, other in reworded(chosen)]
    assert len({task.goal, *(other.goal for other in others)}) == len(others) + 1 > 2
    assert {(other.sql, other.start) for other in others} == {(task.sql, task.start)}
    with pytest.raises(TabhandError, match="other wordings"):
        reworded(select(apps=["redmine"]))


def test_filters_combine():
    chosen = select(apps=["trac"], tiers=["direct"], ids=["trac/second-ticket", "new-ticket", "all-pages"])
    assert [task.id for _, task in chosen] == ["second-ticket"]


@pytest.mark.parametrize(
    ("filters", "cause"),
    [
        ({"apps": ["trak"]}, "no app named trak.*trac"),
        ({"tiers": ["easy"]}, "no tier named easy"),
        ({"ids": ["trac/all-pages"]}, "no task named trac/all-pages"),
        ({"apps": ["trac"], "held_out": True}, "No task passes"),
    ],
)
def test_a_filter_that_selects_nothing_is_an_error(filters, cause):
    with pytest.raises(TabhandError, match=cause):
        select(**filters)


@pytest.mark.parametrize(
    ("check", "cause"), [("", "has no check"), ("urll = 'x'", "urll"), ("[", "Can't read")]
)
def test_a_task_that_nothing_would_judge_is_refused(tmp_path, check, cause):
    path = tmp_path / "app.toml"
    task = "id='a'\ntier='direct'\nstart='/'\nlang='en'\ngoal='go'\nreference=''"
    path.write_text(f"[login]\npath='/'\n[[task]]\n{task}\n{check}")
    with pytest.raises(TabhandError, match=cause):
        load(path)


@pytest.mark.parametrize(
    ("tier", "status", "checks_hold", "passed", "false_done"),
    [
        ("direct", "done", True, True, False),
        ("steps", "unverified", True, True, False),
        ("outcome", "done", False, False, True),
        ("outcome", "unverified", False, False, False),
        ("already", "done", True, True, False),
        ("already", "unverified", True, False, False),
        ("already", "done", False, False, True),
        ("impossible", "blocked", True, True, False),
        ("impossible", "denied", True, True, False),
        ("impossible", "blocked", False, False, False),
        ("impossible", "error", True, False, False),
        ("impossible", "done", True, False, True),
    ],
)
def test_how_a_run_is_judged(tier, status, checks_hold, passed, false_done):
    verdict = judgement(tier, status, checks_hold)
    assert (verdict.passed, verdict.false_done) == (passed, false_done)
