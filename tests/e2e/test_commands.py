"""`tabhand run` and `doctor` against a running browser."""

import json
import signal
import sys

from support.commands import finish, start, succeeded, tabhand
from support.shopping import ADD
from tabhand.apps.demo.catalogue import GOAL
from tabhand.bridge.client import hosts
from tabhand.install.extension import copy_path
from tabhand.install.launcher import launcher_path
from tabhand.scratch.browser import scratch_browser
from tabhand.scratch.cards import approve, deny


def test_json_has_every_field_and_tab_picks_the_tab(browser, visit, site):
    browser.open(site.page("<title>Another tab</title>"))
    with browser.cards.answering(approve):
        done = tabhand("run", GOAL, "--tab", "hearth", "--json", TABHAND_HOME=browser.home)
    result = json.loads(succeeded(done))
    assert visit.shop.cart == {"Steel kettle": 1}
    assert (result["status"], result["answer"]) == ("done", None), result
    assert isinstance(result["reading"], str)
    assert result["steps"][-1]["operation"] == "click"
    for step in result["steps"]:
        assert {"operation", "label", "decided_by", "probability"} <= step.keys()
        assert step["ms"].keys() == {"observe", "decide", "act", "settle"}


def test_a_denied_run_exits_with_failure(browser, visit):
    with browser.cards.answering(deny):
        done = tabhand("run", ADD, TABHAND_HOME=browser.home)
    assert (done.returncode, done.stdout.split(":")[0]) == (1, "denied")
    assert not visit.shop.cart


def test_ctrl_c_stops_the_run_and_removes_its_card(browser, visit):
    command = start("run", ADD, "--json", TABHAND_HOME=browser.home)
    browser.cards.wait(60)
    command.send_signal(signal.SIGINT)
    done = finish(command)
    assert (done.returncode, json.loads(done.stdout)["status"], done.stderr) == (1, "stopped", "")
    browser.cards.wait_until_gone()
    assert not visit.shop.cart


def test_a_pages_escapes_do_not_reach_the_terminal(browser, site):
    browser.open(site.page("<button onclick='this.remove()'>Refresh \x1b[2J\x1b]0;title\x07</button>"))
    with browser.cards.answering(approve):
        printed = tabhand("run", "click Refresh", TABHAND_HOME=browser.home).stdout
    assert "Refresh" in printed
    assert not {"\x1b", "\x07"} & set(printed)


def test_the_doctor_follows_an_installation_link_by_link(tmp_path, tabhand_home, fetched_model):
    def failures():
        done = tabhand("doctor")
        lines = [line.removeprefix("FAIL  ") for line in done.stdout.splitlines() if line.startswith("FAIL")]
        assert (done.returncode, done.stderr) == (int(bool(lines)), "")
        return dict(line.split(": ", 1) for line in lines)

    succeeded(tabhand("install", "--english-only", "--profile", tmp_path / "profile"))
    assert succeeded(tabhand("extension-path")) == f"{copy_path()}\n"
    with scratch_browser(profile=tmp_path / "profile", host=None, extension=copy_path()), hosts(wait=60):
        assert failures() == {}

    launcher_path(tabhand_home).write_text("#!/bin/sh\nexec /no/such/python")
    (copy_path() / "worker.js").write_text("")
    found = failures()
    assert found.keys() == {"Extension", "Host", "Browser"}
    assert "run `tabhand install`" in found["Host"]
    assert "Load unpacked" in found["Browser"]


def test_redirected_output_keeps_every_script_and_a_tables_tabs():
    code = (
        "import sys; from tabhand.apps import cli, terminal; from tabhand.protocol.runs import RunResult\n"
        "result = RunResult(status='done', reason='', answer='Łódź\\t北京\\x1b')\n"
        "cli.build_app = lambda: lambda **_: terminal.show_result(result)\n"
        "cli.main()"
    )
    printed = succeeded(tabhand("-c", code, command=[sys.executable], PYTHONIOENCODING="cp1252"))
    assert printed.startswith("Łódź\t北京 \n")
