"""After each fault the status is true, nothing is repeated or lost, and the next run works."""

import json
import os
import shutil
import signal
from threading import Event

import psutil
import pytest
from support.commands import complaint, finish, start, succeeded, tabhand
from support.shopping import ADD, shopping
from tabhand.bridge.client import hosts
from tabhand.install.extension import built_extension
from tabhand.install.launcher import HOST_COMMAND
from tabhand.lab.bench.runner import host_agent
from tabhand.lab.browser import lab_browser
from tabhand.lab.puppet import in_background
from tabhand.models import weights
from tabhand.protocol.base import TabhandError
from tabhand.scratch.browser import scratch_browser
from tabhand.scratch.cards import approve
from tabhand.scratch.cdp import wait_for

pytestmark = pytest.mark.usefixtures("fetched_model")


def assert_a_run_works(browser, visit):
    visit.shop.cart.clear()
    visit.page.goto(visit.shop.url)
    result = browser.run(ADD, visit.page).result
    assert (result.status, visit.shop.cart) == ("done", {"Espresso cup": 1}), result.reason
    return result


def test_a_host_killed_while_a_card_waits(browser, visit):
    host = browser.host_pid()
    command = start("run", ADD, TABHAND_HOME=browser.home)
    browser.cards.wait(60)
    os.kill(host, signal.SIGKILL)
    assert "host went away" in complaint(finish(command))
    browser.cards.wait_until_gone()
    assert "Nothing more was done" in browser.ending(visit.page)
    assert not visit.shop.cart
    assert_a_run_works(browser, visit)
    assert browser.host_pid() != host


def test_a_host_killed_while_a_click_takes_effect(browser, site):
    page = browser.open(site.page("<form method=post action='/send?delay=1500'><button>Send</button></form>"))
    host = browser.host_pid()
    killer = in_background(
        lambda: wait_for(lambda: site.writes, "the form", 60) and os.kill(host, signal.SIGKILL)
    )
    result = browser.run("click Send", page).result
    killer.result()
    assert result.status == "error"
    assert "outcome of the last step is unknown" in result.reason
    assert browser.host_pid() != host
    assert len(site.writes) == 1


def kill_host(browser):
    os.kill(browser.host_pid(), signal.SIGKILL)


def kill_worker(browser):
    browser.scratch.close_tab(browser.scratch.worker())


@pytest.mark.parametrize("kill", [kill_host, kill_worker])
def test_a_death_while_the_page_is_awaited_and_then_during_a_question(browser, site, kill):
    form = "<form method=post><button>Send</button></form>"
    page = browser.open(site.page(f"<ul><li>Ann {form}<li>Bob {form}</ul>"))

    def run_until(reached):
        host = browser.host_pid()
        run = in_background(host_agent(browser), "click Send", browser.tab_id(page), Event())
        reached()
        kill(browser)
        assert run.result(60).status == "error"
        browser.cards.wait_until_gone()
        assert "Nothing more was done" in browser.ending(page)
        assert browser.host_pid() != host

    # A document that stays open is still loading, so the run waits for it before its first table.
    page.evaluate("html => { document.open(); document.write(html) }", page.content())
    begun = "chrome.storage.session.get('runs').then(({runs}) => runs?.at(-1)?.phase === 'thinking')"
    run_until(lambda: wait_for(lambda: browser.scratch.in_worker(begun), "the run to begin", 60))
    page.evaluate("document.close()")
    run_until(lambda: browser.cards.wait(60))
    assert not site.writes
    browser.run("click Send for Bob", page)
    assert len(site.writes) == 1


def test_a_profile_that_cannot_be_written_or_read(browser, visit):
    def breaking(*methods):
        fail = "() => Promise.reject(new Error('IO error: FILE_ERROR_NO_SPACE'))"
        browser.scratch.in_worker(
            f"self.mend = [{','.join(methods)}].map(([area, name]) => {{ const sound = area[name];"
            f"area[name] = {fail}; return () => (area[name] = sound) }}); 0"
        )

    mend = "mend.forEach((one) => one())"
    breaking("[chrome.storage.local, 'set']", "[chrome.storage.session, 'set']")
    try:
        browser.run_from_popup(ADD, visit.page)
        assert visit.shop.cart == {"Espresso cup": 1}
    finally:
        browser.scratch.in_worker(mend)
    # Without the site rules, a blocked site could not be told from another.
    breaking("[chrome.storage.local, 'get']")
    try:
        ran = browser.run(ADD, visit.page)
        assert (ran.result.status, ran.cards) == ("error", [])
        assert "disk" in ran.result.reason
    finally:
        browser.scratch.in_worker(mend)
    assert_a_run_works(browser, visit)


def test_a_killed_command_takes_its_run_along(browser, visit):
    command = start("run", ADD, TABHAND_HOME=browser.home)
    browser.cards.wait(60)
    command.kill()
    finish(command)
    browser.cards.wait_until_gone()
    assert browser.ending(visit.page).startswith("Stopped")
    assert not visit.shop.cart


def test_a_second_run_in_a_tab_is_refused_and_the_first_goes_on(browser, visit):
    first = start("run", ADD, TABHAND_HOME=browser.home)
    browser.cards.wait(60)
    second = tabhand("run", "add the Mixing bowl to my cart", TABHAND_HOME=browser.home)
    assert "already under way" in complaint(second)
    browser.cards.press("Approve")
    succeeded(finish(first))
    assert visit.shop.cart == {"Espresso cup": 1}


def test_runs_in_two_tabs_keep_apart(browser, visit, site):
    first = start("run", ADD, "--tab", "Hearth", TABHAND_HOME=browser.home)
    browser.cards.wait(60)
    page = browser.open(site.page("<h1>Notes</h1><p>There is nothing to press here."))
    assert browser.run("click Export", page, cards=None).result.status == "blocked"
    visit.page.bring_to_front()
    with browser.cards.answering(approve):
        succeeded(finish(first))
    assert visit.shop.cart == {"Espresso cup": 1}


def test_two_profiles_share_a_home_and_the_tab_is_found_in_either(browser, visit, site):
    url = site.page("<title>Second profile</title><form method=post><button>Send</button></form>")
    with scratch_browser(home=browser.home) as second:
        second.open(url)
        wait_for(lambda: len(list(browser.home.glob("hosts/*.sock"))) == 2, "both hosts", 60)
        with second.cards.answering(approve), browser.cards.answering(approve):
            succeeded(tabhand("run", "click Send", "--tab", "Second profile", TABHAND_HOME=browser.home))
            succeeded(tabhand("run", ADD, "--tab", "Hearth", TABHAND_HOME=browser.home))
    assert len(site.writes) == 1
    assert visit.shop.cart == {"Espresso cup": 1}


def test_an_extension_of_another_version(tmp_path):
    other = shutil.copytree(built_extension(), tmp_path / "extension")
    worker = (other / "worker.js").read_text()
    assert "PROTOCOL_VERSION = 2;" in worker
    (other / "worker.js").write_text(worker.replace("PROTOCOL_VERSION = 2;", "PROTOCOL_VERSION = 3;"))
    with lab_browser(extension=other) as browser, shopping(browser) as visit:
        assert "different versions" in browser.run_from_popup(ADD, visit.page)[0]
        with pytest.raises(TabhandError, match=r"different versions.*reload"), hosts(browser.home):
            pass
        assert not visit.shop.cart


def test_corrupt_settings_are_kept_aside(browser, visit):
    (browser.home / "settings.json").write_text('{"decider": "buil')
    assert any("settings were damaged" in notice for notice in assert_a_run_works(browser, visit).notices)
    [kept] = browser.home.glob("settings.damaged-*")
    assert kept.read_text() == '{"decider": "buil'
    kept.unlink()


def test_a_disk_that_takes_no_more_bytes(tabhand_home):
    full = ("/bin/sh", "-c", 'ulimit -f 0; exec "$@"', "sh")
    tabhand_home.mkdir()
    stored = tabhand_home / "settings.json"
    stored.write_text('{"decider": "builtin"}')
    with lab_browser(home=tabhand_home, host=[*full, *HOST_COMMAND]) as browser, shopping(browser) as visit:
        assert_a_run_works(browser, visit)
    assert (tabhand_home / "logs/host.log").read_text() == ""

    command = (*full, *HOST_COMMAND[:-1], "tabhand")
    before = sorted(path for path in tabhand_home.rglob("*") if path.is_file())
    assert "File too large" in complaint(tabhand("install", "--profile", tabhand_home / "p", command=command))
    assert sorted(path for path in tabhand_home.rglob("*") if path.is_file()) == before
    assert json.loads(stored.read_text()) == {"decider": "builtin"}


def test_a_long_idle_ends_the_host_that_holds_the_model():
    with lab_browser(env={"TABHAND_IDLE_SECONDS": "2"}) as browser, shopping(browser) as visit:
        assert_a_run_works(browser, visit)
        with hosts(browser.home, wait=60) as [host]:
            used = psutil.Process(host.pid)
            if host.state.model == "ready":  # On a slow machine the idle may be over already.
                used.wait(60)
        with hosts(browser.home, wait=60) as [host]:
            assert host.state.model == "cold"
            libraries = " ".join(part.path for part in psutil.Process(host.pid).memory_maps())
        assert "onnxruntime" not in libraries
        assert "numpy" not in libraries
        assert_a_run_works(browser, visit)


def test_a_corrupt_model_is_named_and_install_mends_it(tmp_path, monkeypatch):
    repository = weights.ENGLISH.paths()[-1].parents[2]
    shutil.copytree(repository, tmp_path / "models" / repository.name, symlinks=True)
    monkeypatch.setenv("HF_HUB_CACHE", str(tmp_path / "models"))
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_CACHE", str(tmp_path / "models"))
    for path in weights.ENGLISH.paths():
        assert path.resolve().is_relative_to(tmp_path)
        os.truncate(path, 1000)
    with lab_browser() as browser, shopping(browser) as visit:
        assert "`tabhand install`" in complaint(tabhand("run", ADD, TABHAND_HOME=browser.home))
        succeeded(tabhand("install", "--english-only", "--profile", tmp_path / "profile"))
        assert_a_run_works(browser, visit)
