import subprocess
import sys
import threading
from types import SimpleNamespace

import pytest
from support.deciding import one_step, page_of
from support.systemone import Scripted, behind_http, endpoint
from tabhand import settings
from tabhand.agent.interfaces import ClaimDone, GiveUp, Move, Proceed, Situation, Taken
from tabhand.decision import catalog
from tabhand.decision.deciders import Deciders
from tabhand.decision.laya.endpoint import Endpoint, is_loopback
from tabhand.decision.laya.systemone import BackendError, watched
from tabhand.decision.teamwork import Team
from tabhand.protocol.actions import Action, Effect
from tabhand.protocol.base import TabhandError
from tabhand.protocol.settings import Settings

PAGE = page_of("Cancel", "Book")
GOAL = "click Book"


def run(goal=GOAL, stop=None, **fields):
    return one_step(goal, PAGE, Deciders().policy(goal, Settings(**fields)), stop)


@pytest.mark.parametrize(("decider", "by_laya"), [("laya", True), ("builtin", False), ("auto", False)])
def test_the_setting_says_who_takes_a_plain_step(decider, by_laya):
    with behind_http(Scripted("CLICK", "Book")) as (url, seen):
        result, actions = run(decider=decider, model=url)
    assert (actions[0].index, result.steps[0].decided_by == "laya", result.notices) == (2, by_laya, [])
    assert bool(seen) == by_laya


def test_auto_gives_laya_the_steps_that_the_builtin_model_is_unsure_of():
    class Fixed:
        def __init__(self, name, *sureness):
            self.name, self.sureness = name, iter(sureness)

        def choose(self, situation):
            return Proceed([Move(Action(operation="wait"))], self.name, next(self.sureness))

    team = Team(lambda: Fixed("builtin", True, False, True), lambda: Fixed("laya", True), builtin_first=True)
    assert [team.choose(Situation(GOAL, PAGE)).decided_by for _ in range(3)] == ["builtin", "laya", "builtin"]


@pytest.mark.parametrize(
    ("own", "layas"),
    [
        (GiveUp("The site refused the save.", sure=False), ClaimDone()),
        (GiveUp("The site refused the save.", sure=False), Proceed([], "laya")),
        (ClaimDone(sure=False), Proceed([], "laya")),
        (Proceed([], "builtin", sure=False), ClaimDone()),
        (Proceed([], "builtin", sure=False), GiveUp("Nothing helps.")),
    ],
)
def test_under_auto_laya_neither_ends_a_run_nor_overrules_an_ending(own, layas):
    builtin, laya = SimpleNamespace(choose=lambda _: own), SimpleNamespace(choose=lambda _: layas)
    assert Team(lambda: builtin, lambda: laya, builtin_first=True).choose(Situation(GOAL, PAGE)) is own


def test_auto_ends_as_the_builtin_model_does_although_laya_says_done():
    with behind_http(Scripted("DONE")) as (url, _):
        policy = Deciders().policy("press the key", Settings(model=url))
        page = page_of(text="The hotel is closed today.")
        assert isinstance(policy.choose(Situation("press the key", page)), GiveUp)


def test_a_missing_laya_is_an_error_only_if_it_must_decide(tmp_path):
    with pytest.raises(TabhandError, match="not a checkpoint name"):
        run(decider="laya", model="v99")
    assert Deciders().state(Settings(decider="laya", model="v99")).model == "missing"
    result, actions = run(model="v99")
    assert actions[0].index == 2
    assert "decides alone" in result.notices[0]


@pytest.mark.parametrize(
    ("reply", "cause"),
    [
        ((500, {}, b""), "HTTP 500"),
        ((401, {}, b""), "refused the key"),
        ((200, {}, b"<html>"), "System One reply"),
        ((307, {"Location": "/elsewhere"}, b""), "HTTP 307"),
    ],
)
def test_a_failing_endpoint_falls_back_once_with_a_notice(reply, cause):
    with endpoint(lambda _: reply) as (url, seen):
        result, actions = run(decider="laya", model=url)
    assert (actions[0].index, len(seen)) == (2, 1)
    assert result.steps[0].decided_by != "laya"
    assert cause in result.notices[0]
    assert "built-in model takes over" in result.notices[0]


def test_the_builtin_model_repeats_no_step_that_laya_took():
    effect = Effect(outcome="done", changed=True, wrote=True)
    booked = Taken(Action(operation="click", index=2), PAGE.element(2), PAGE, effect, True, "laya")
    with endpoint(lambda _: (500, {}, b"")) as (url, _):
        policy = Deciders().policy(GOAL, Settings(decider="laya", model=url))
        assert isinstance(policy.choose(Situation(GOAL, PAGE, [booked])), ClaimDone)


def test_stop_and_the_timeout_do_not_wait_for_an_endpoint():
    stop, released = threading.Event(), threading.Event()
    with endpoint(lambda _: (stop.set(), released.wait(), {})[-1]) as (url, _):
        try:
            result, actions = run(stop=stop, decider="laya", model=url)
            with pytest.raises(BackendError, match="no answer within"):
                watched(Endpoint(url), 0.05)("", {}, threading.Event())
        finally:
            released.set()
    assert (result.status, actions) == ("stopped", [])


def test_loopback_is_judged_by_spelling():
    assert all(map(is_loopback, ["localhost", "127.0.0.1", "127.8.0.1", "::1"]))
    assert not any(map(is_loopback, ["", "0.0.0.0", "192.0.2.1", "localhost.example", "127.0.0.1.example"]))


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux routes 0.0.0.0 to loopback")
def test_page_text_leaves_only_when_allowed_and_every_run_says_so():
    with behind_http(Scripted("CLICK", "Book")) as (url, seen):
        remote = url.replace(
            "127.0.0.1", "0.0.0.0"
        )  # This test's own server, by a name that is not loopback.
        with pytest.raises(TabhandError, match="not on this machine"):
            run(decider="laya", model=remote)
        run("something unclear", model=remote)
        assert seen == []
        for decider in ("laya", "auto"):
            result, _ = run(decider=decider, model=remote, allow_remote_endpoint=True)
            assert result.notices == [f"Page text leaves this machine: it is sent to {remote}."]
    assert seen


@pytest.mark.parametrize("url", ["ftp://127.0.0.1", "http://", "http://a:b@127.0.0.1", "http://127.0.0.1:x"])
def test_a_malformed_endpoint_is_refused(url):
    with pytest.raises(TabhandError, match="must be an http"):
        Endpoint(url)


def test_a_key_goes_to_its_own_endpoint_only():
    with endpoint(lambda _: {}) as (url, seen), endpoint(lambda _: {}) as (other, seen_by_other):
        Endpoint(url).remember_key("sesame")
        for address in (url, f"{url}/v1", f"{url}/v1/systemone", other):
            Endpoint(address).answer("", {})
    assert {(request["path"], request["key"]) for request in seen} == {("/v1/systemone", "Bearer sesame")}
    assert seen_by_other[0]["key"] is None


def test_doctor_asks_the_model_a_real_question():
    with behind_http(Scripted()) as (url, _):
        settings.save(Settings(model=url))
        assert all(finding.ok for finding in catalog.diagnose())
    with behind_http(Scripted(spoil=lambda *_: {})) as (url, _):
        settings.save(Settings(model=url))
        assert [finding.name for finding in catalog.diagnose() if not finding.ok] == ["Laya"]


def test_the_host_imports_no_model_until_one_is_used():
    code = "import sys, tabhand.decision.deciders as d; d.Deciders().state(); print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout
    assert not {"numpy", "onnxruntime", "tokenizers", "torch", "mlx"} & set(loaded.split())
