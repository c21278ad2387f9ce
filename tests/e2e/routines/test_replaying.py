"""A run saved and replayed from the command line, judged by the server."""

import psutil
from support.commands import complaint, succeeded, tabhand
from support.routines import routine
from tabhand.apps.demo.catalogue import GOAL
from tabhand.scratch.cards import deny


def test_a_saved_run_is_replayed_with_another_value(browser, visit):
    browser.run(GOAL, visit.page)
    assert visit.shop.cart == {"Steel kettle": 1}
    host = psutil.Process(browser.host_pid())
    host.kill()
    host.wait(30)
    succeeded(tabhand("routine", "save", "buy", TABHAND_HOME=browser.home))

    result, cards = routine(browser, "buy", "--set", "SEARCH=toaster")
    assert visit.shop.cart == {"Steel kettle": 1, "Two-slot toaster": 1}, result
    assert result["status"] == "done", result
    assert {step["decided_by"] for step in result["steps"]} == {"routine"}
    assert len(cards) == len(result["steps"])

    result, cards = routine(browser, "buy", cards=deny)
    assert (result["status"], len(cards)) == ("denied", 1)
    assert "denied" in complaint(tabhand("routine", "save", "other", TABHAND_HOME=browser.home))
