"""The recipes' library, reseeding, proofs and the runner, on a small app with a login."""

import shutil
import sys
from pathlib import Path

import pytest
from tabhand.lab import errands
from tabhand.lab.bench.errands import errand_episodes, proofs, select
from tabhand.lab.bench.runner import play
from tabhand.protocol.runs import RunResult

pytestmark = pytest.mark.skipif(not shutil.which("dpkg"), reason="The recipes need Debian.")


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("apps")
    shutil.copytree(Path(__file__).parent / "notes_app", folder, dirs_exist_ok=True)
    shutil.copy(errands.APPS_FOLDER / "lib.sh", folder)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(errands, "APPS_HOME", folder / "home")
        patch.setenv("PYTHON", sys.executable)
        yield folder


def scripted(browser, status, script="0"):
    """An agent that runs a script in the app's tab, from outside Playwright as the extension does."""

    def agent(goal, tab_id, stop):
        tab = browser.scratch.target_at("http://127.0.0.1")
        browser.scratch.cdp.evaluate(tab, script)
        return RunResult(status=status, reason=goal)

    return agent


def test_a_failed_run_is_undone_and_the_login_kept(puppet, folder):
    browser = puppet.browser
    with errand_episodes(select(ids=["add", "keep"], folder=folder)) as (add, keep):
        wrong = play(browser, add, scripted(browser, "done", "localStorage.theme = 'dark'; wipe.click()"))
        assert (wrong.passed, wrong.false_done) == (False, True)
        assert (add.app.folder / "notes").read_text() == ""  # the confirm() was accepted

        assert play(browser, keep, scripted(browser, "done")).passed
        assert play(browser, add, scripted(browser, "done", "add.click()")).passed


def test_a_run_is_stopped_when_its_time_is_up(puppet, folder):
    def dawdle(goal, tab_id, stop):
        return RunResult(status="stopped" if stop.wait(30) else "limit", reason="")

    with errand_episodes(select(ids=["keep"], folder=folder)) as (keep,):
        record = play(puppet.browser, keep, dawdle, limit=0.2)
    assert (record.status, record.timed_out, record.passed) == ("stopped", True, False)


def test_an_app_that_does_not_start_is_reported_and_not_scored(puppet, folder, tmp_path):
    shutil.copy(folder / "notes.toml", tmp_path)
    (tmp_path / "notes.sh").write_text("echo no such package >&2; exit 1")
    with errand_episodes(select(ids=["add"], folder=tmp_path)) as (add,):
        record = play(puppet.browser, add, scripted(puppet.browser, "done"))
    assert record.status == "not_run"
    assert "Could not install notes" in record.reason
    assert "no such package" in record.reason


def test_a_proof_finds_a_check_that_cannot_fail(puppet, folder):
    assert dict(proofs(puppet.browser, select(folder=folder))) == {
        "notes/add": None,
        "notes/keep": None,
        "notes/always-true": "the check is wrong on the untouched app",
    }
