"""The parent's side of the child process. tests/laya does the same to the real runtimes."""

import sys
import threading

import psutil
import pytest
from support.deciding import one_step, page_of
from tabhand.decision.api import Model
from tabhand.decision.laya.asking import Laya
from tabhand.decision.laya.formats import V5
from tabhand.decision.laya.policy import LayaPolicy
from tabhand.decision.laya.process import LayaProcess
from tabhand.decision.laya.tokens import Budget, estimate
from tabhand.decision.laya.wording import OWN
from tabhand.decision.teamwork import Team
from tabhand.scratch.cdp import wait_for

READY = 'import sys, time; print(\'{"engine": "fake"}\', flush=True); '
HANGS = READY + "time.sleep(600)"


def child(code, **options):
    return LayaProcess([sys.executable, "-c", code], **options)


def run(process, stop=None):
    laya = LayaPolicy(Laya(process.answer_step, V5, OWN, Budget(estimate)))
    team = Team(lambda: Model("builtin").policy("click Book"), lambda: laya, builtin_first=False)
    return one_step("click Book", page_of("Cancel", "Book"), team, stop)


@pytest.mark.parametrize(
    ("code", "seconds", "cause"),
    [
        (HANGS, 0.1, "no answer within 0.1 s"),
        ("", 60, "ended unexpectedly"),
        (READY + "input(); print('{\"answers\"', end='')", 60, "ended unexpectedly"),
        ('print(\'{"failure": "out of memory"}\')', 60, "out of memory"),
    ],
)
def test_after_a_hang_or_crash_laya_takes_no_step_and_the_user_is_told(code, seconds, cause):
    process = child(code, answer_seconds=seconds)
    result, actions = run(process)
    assert [action.index for action in actions] == [2]
    assert result.steps[0].decided_by != "laya"
    assert cause in result.notices[0]
    assert process.pid is None


def test_stop_ends_the_child_in_the_middle_of_an_answer():
    process, stop = child(HANGS, answer_seconds=600), threading.Event()
    process.engine()
    running = psutil.Process(process.pid)
    threading.Timer(0.2, stop.set).start()
    result, actions = run(process, stop)
    assert (result.status, actions, result.notices) == ("stopped", [], [])
    wait_for(lambda: not running.is_running(), "the child's end")


def test_a_child_that_died_between_runs_is_replaced():
    process = child(HANGS)
    process.engine()
    psutil.Process(process.pid).kill()
    wait_for(lambda: process.pid is None, "the child's end")
    process.warm()
    assert process.pid
    process.close()


def test_an_idle_child_ends_and_the_next_question_starts_another():
    process = child(HANGS, idle_seconds=0.05)
    process.engine()
    wait_for(lambda: process.pid is None, "the child's end")
    process.idle_seconds = 600
    assert (process.engine(), bool(process.pid)) == ("fake", True)
    process.close()
