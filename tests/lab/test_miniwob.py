import re

import pytest
from tabhand.lab.bench.miniwob import LEFT_OUT, miniwob_episodes, pages_folder, task_names
from tabhand.lab.bench.runner import play
from tabhand.protocol.base import TabhandError
from tabhand.protocol.runs import RunResult


@pytest.fixture
def page(puppet):
    return puppet.open("about:blank")


def test_the_suite_has_125_tasks():
    assert len(task_names()) == 125
    assert all((pages_folder() / "miniwob" / f"{name}.html").exists() for name in LEFT_OUT)
    with pytest.raises(TabhandError, match="simon-says"), miniwob_episodes([0], ["simon-says"]):
        pass


def test_the_seed_fixes_the_instruction(page):
    with miniwob_episodes([1, 1, 2], ["email-inbox-nl-turk"]) as episodes:
        first, again, other = (episode.open(page) for episode in episodes)
    assert first == again != other
    assert "utterance" not in first


def test_a_slow_right_answer_passes(page):
    page.add_init_script("{ const real = setTimeout; window.setTimeout = (f, ms) => real(f, ms / 100); }")
    with miniwob_episodes([0], ["enter-text"]) as (episode,):
        goal = episode.open(page)
        page.evaluate("new Promise(resolve => setTimeout(resolve, 2 * core.EPISODE_MAX_TIME))")
        assert not episode.ended(page)
        assert episode.judge(page, "done").false_done
        page.fill("#tt", re.search('"(.*)"', goal)[1])
        page.click("#subbtn")
        assert episode.ended(page)
        assert episode.judge(page, "stopped").passed


@pytest.mark.parametrize(("task", "reward"), [("click-checkboxes", 0.9), ("login-user", 1)])
def test_partial_reward_and_password_tasks_fail(page, task, reward):
    with miniwob_episodes([0], [task]) as (episode,):
        episode.open(page)
        page.evaluate("reward => core.endEpisode(reward)", reward)
        assert episode.ended(page)
        assert not episode.judge(page, "stopped").passed


def test_the_run_stops_when_the_episode_ends(puppet):
    scratch = puppet.browser.scratch

    def agent(goal, tab_id, stop):
        scratch.cdp.evaluate(scratch.target_at("http://127.0.0.1"), "subbtn.click()")
        return RunResult(status="stopped" if stop.wait(30) else "limit", reason="")

    with miniwob_episodes([0], ["click-test"]) as (episode,):
        record = play(puppet.browser, episode, agent)
    assert (record.status, record.passed, record.timed_out) == ("stopped", True, False)
