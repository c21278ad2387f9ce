"""The history's files, and the command that shows them."""

import time

from support.commands import complaint, succeeded, tabhand
from tabhand.memory import history
from tabhand.memory.history import Store, new_id
from tabhand.protocol.history import PastRun


def a_run(goal, id=None):
    return PastRun(
        id=id or new_id(), at=time.time(), goal=goal, tab_id=1, url="https://a.test/", status="done"
    )


def test_it_is_bounded_in_number_and_age(tabhand_home, monkeypatch):
    monkeypatch.setattr(history, "MAX_RUNS", 3)
    store = Store()
    store.add(a_run("ancient", f"{time.time_ns() - 91 * 86_400 * 10**9:020}"))
    assert not list((tabhand_home / "history").iterdir())
    for number in range(5):
        store.add(a_run(f"goal {number}"))
    assert [run.goal for run in store.runs()] == ["goal 4", "goal 3", "goal 2"]
    assert len(list((tabhand_home / "history").iterdir())) == 3


def test_pages_fit_in_a_message_and_miss_no_run():
    store, seen, before = Store(), [], None
    for number in range(40):
        store.add(a_run(f"{number} " + "汉" * 3900))
    while (page := store.page(before, limit=100)).runs:
        assert len(page.model_dump_json().encode("ascii", "backslashreplace")) < 2**19
        seen += [int(run.goal.split()[0]) for run in page.runs]
        assert page.more == (seen[-1] != 0)
        before = page.runs[-1].id
    assert seen == list(reversed(range(40)))
    assert len(store.page(search="39 A.TEST").runs) == 1


def test_a_damaged_or_newer_file_costs_only_itself(tabhand_home):
    store = Store()
    for goal in ("first", "cut short", "newer", "last"):
        store.add(a_run(goal))
    _, cut, newer, _ = sorted((tabhand_home / "history").iterdir())
    cut.write_bytes(cut.read_bytes()[:30])
    newer.write_text(newer.read_text().replace('"version":1', '"version":2'))
    page = store.page()
    assert ([run.goal for run in page.runs], page.unreadable) == (["last", "first"], 2)


def test_the_command_lists_switches_and_clears():
    Store().add(a_run("open \x1b[31mmy orders"))
    assert "open  [31mmy orders" in succeeded(tabhand("history"))
    assert "no run 2" in complaint(tabhand("history", "show", "2"))
    succeeded(tabhand("history", "off"))
    Store().add(a_run("unkept"))
    assert len(list(Store().runs())) == 1
    succeeded(tabhand("history", "clear"))
    assert not list(Store().runs()) and not Store().is_on
