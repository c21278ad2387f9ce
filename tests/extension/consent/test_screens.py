"""The popup, the options page and the welcome page, as a user works them."""

import json
from threading import Event

import pytest
from playwright.sync_api import expect
from support.consent import PATIENCE, card_frame, index_of, propose, screen, store, until
from support.screens import assert_accessible
from tabhand.lab.puppet import in_background
from tabhand.protocol.actions import Action, Question
from tabhand.protocol.base import TabhandError
from tabhand.protocol.history import Recent
from tabhand.protocol.runs import RunResult, Step, Timings
from tabhand.protocol.settings import ModelInfo, ModelList, Settings

expect.set_options(timeout=PATIENCE * 1000)


class Host:
    """Keeps settings, and finds every goal blocked."""

    def __init__(self, puppet):
        self.settings = Settings()
        self.downloaded = False
        self.starts = []
        puppet.host.handlers.update(
            read_settings=lambda call: self.settings,
            write_settings=self.write,
            list_models=self.models,
            start=self.start,
            read_recent=lambda call: Recent(goals=[start["goal"] for start in self.starts]),
        )

    def write(self, call):
        self.settings = Settings(**call["settings"])
        return self.settings

    def models(self, call):
        models = [
            ModelInfo(name=n, description="A checkpoint", downloaded=self.downloaded)
            for n in ("v19s", "v32b")
        ]
        return ModelList(models=models, runtime="torch")

    def start(self, call):
        self.starts.append(call)
        return RunResult(status="blocked", reason=f"Nothing here fits, try {len(self.starts)}.")


@pytest.fixture
def host(puppet):
    return Host(puppet)


def a_step(summary):
    timings = Timings(observe=1, decide=1, act=1, settle=1)
    return Step(operation="click", label="", summary=summary, decided_by="rule", probability=None, ms=timings)


def stored(puppet):
    return puppet.browser.scratch.in_worker("chrome.storage.local.get(null)")


def enter(popup, goal):
    popup.get_by_label("Goal", exact=True).fill(goal)
    popup.keyboard.press("Enter")


def test_enter_starts_a_run_in_the_tab_under_the_real_popup(puppet, host, shop):
    with puppet.browser.popup(shop) as popup:
        expect(popup.get_by_text("Ready", exact=True)).to_be_visible()
        enter(popup, "open my orders")
        expect(popup.get_by_role("status")).to_contain_text("Nothing here fits")
        expect(popup.get_by_label("Recent")).to_contain_text("open my orders")
        popup.keyboard.press("ArrowUp")
        expect(popup.get_by_label("Goal", exact=True)).to_have_value("open my orders")
        assert_accessible(popup)
    assert host.starts == [
        {"method": "start", "goal": "open my orders", "tab_id": puppet.browser.tab_id(shop), "may_show": True}
    ]
    assert any(call.get("warm") for call in puppet.host.received)


def test_bad_goals_and_bad_tabs_get_one_sentence(puppet, host, shop):
    popup = screen(puppet, "popup")
    for goal, sentence in [("  ", "The goal is empty"), ("x" * 4001, "longer than 4,000 characters")]:
        enter(popup, goal)
        expect(popup.get_by_role("alert")).to_contain_text(sentence)
    assert popup.get_by_label("Goal", exact=True).input_value() == "x" * 4001
    with puppet.browser.popup(puppet.open("chrome://version")) as popup:
        enter(popup, "open my orders")
        expect(popup.get_by_role("alert")).to_contain_text("ordinary web pages")
    assert not host.starts


def test_the_profile_keeps_no_word_of_a_goal(puppet, host, shop):
    popup = screen(puppet, "popup")
    enter(popup, "open my orders")
    expect(popup.get_by_role("status")).to_contain_text("try 1.")
    everything = "Promise.all([chrome.storage.local.get(null), chrome.storage.session.get(null)])"
    assert "orders" not in json.dumps(popup.evaluate(everything))


def test_recent_goals_of_an_earlier_version_lose_their_secrets_and_go_when_cleared(puppet, host):
    store(puppet, recentGoals=["enter 482913 and verify", "pin this thread"])
    scratch, before = puppet.browser.scratch, puppet.host.peer
    scratch.close_tab(scratch.worker())
    assert before.closed.wait(PATIENCE)
    popup = screen(puppet, "popup")
    expect(popup.get_by_label("Recent")).to_contain_text("enter [redacted] and verify")
    assert stored(puppet)["recentGoals"] == ["enter [redacted] and verify", "pin this thread"]
    puppet.call({"method": "forget_runs"})
    assert stored(puppet)["recentGoals"] == []


def test_the_popup_follows_a_run_and_stop_works_without_the_hosts_help(puppet, host, site, shop):
    host.settings = Settings(model="https://decide.example/v1", allow_remote_endpoint=True)
    puppet.host.handlers["stop"] = lambda call: None
    with puppet.begin(shop, "buy a kettle", cards=None) as run:
        run.step(a_step("Clicked <i>Kettles</i>"))
        run.notice("Laya is not answering.")
        pending = propose(run, "Add to cart")
        puppet.cards.wait()
        with puppet.browser.popup(shop) as popup:
            for text in ("buy a kettle", "Clicked <i>Kettles</i>", "Laya is not", "Click “Add to cart”"):
                expect(popup.get_by_label("This run")).to_contain_text(text)
            expect(popup.get_by_role("alert")).to_contain_text("sent to decide.example")
            assert_accessible(popup)
            popup.get_by_role("button", name="Stop").click()
            expect(popup.get_by_role("status")).to_contain_text("You stopped the run")
        with pytest.raises(TabhandError, match="You stopped"):
            pending.result(PATIENCE)
        with pytest.raises(TabhandError, match="You stopped"):
            run.observe()
        puppet.cards.wait_until_gone()
        assert {"method": "stop", "run": run.run} in puppet.host.received
    assert not site.writes


def test_stop_before_the_host_has_begun_still_stops_it(puppet, host, shop):
    stopped = Event()
    puppet.host.handlers["start"] = lambda call: stopped.wait(PATIENCE) and host.start(call)
    popup = screen(puppet, "popup")
    enter(popup, "open my orders")
    popup.get_by_role("button", name="Stop").click()
    expect(popup.get_by_role("status")).to_contain_text("You stopped the run")
    with pytest.raises(TabhandError, match="You stopped"), puppet.begin(shop, "open my orders"):
        pass
    stopped.set()


def test_a_site_is_marked_in_the_popup(puppet, host, site, shop):
    screen(puppet, "popup").get_by_label("Skip cards for harmless steps").click()
    assert until(shop, lambda: stored(puppet).get("sites")) == {site.url().rstrip("/"): "allow"}


def test_site_rules_and_input_are_set_in_the_options(puppet, host):
    options = screen(puppet, "options")
    typed = [
        ("Bank.Example.", "Block"),
        ("shop.example/cart", "Allow"),
        ("http://a@bücher.example:80/", "Always ask"),
    ]
    for count, (text, rule) in enumerate(typed, 1):
        options.get_by_label("Site", exact=True).fill(text)
        options.get_by_label("Rule", exact=True).select_option(label=rule)
        options.get_by_role("button", name="Add").click()
        expect(options.get_by_role("listitem")).to_have_count(count)
    rules = {
        "*.bank.example": "block",
        "https://shop.example": "allow",
        "http://xn--bcher-kva.example": "ask",
    }
    assert stored(puppet)["sites"] == rules
    options.get_by_label("Site", exact=True).fill("my bank")
    options.keyboard.press("Enter")
    expect(options.get_by_text("That is not a site")).to_be_visible()
    options.get_by_label("Remove https://shop.example").click()
    expect(options.get_by_role("listitem")).to_have_count(2)
    options.get_by_label("Use real mouse").click()
    until(options, lambda: stored(puppet).get("trustedInput") is False)
    assert_accessible(options)


def test_without_trusted_input_the_debugger_is_not_used(puppet, site):
    store(puppet, trustedInput=False)
    page = puppet.open(site.page("<button onclick='document.title = event.isTrusted'>Go</button>"))
    with puppet.begin(page) as run:
        propose(run, "Go").result(PATIENCE)
    assert page.title() == "false"


def test_the_decider_and_the_model_are_chosen_in_the_options(puppet, host):
    host.settings = Settings(int8=not Settings().int8)
    options = screen(puppet, "options")
    options.get_by_label("Laya only").check()
    options.get_by_role("radio", name="v32b").check()
    until(options, lambda: host.settings == Settings(int8=not Settings().int8, decider="laya", model="v32b"))

    def refuse(call):
        raise TabhandError("bad_request", "That endpoint is not on this machine.")

    puppet.host.handlers["write_settings"] = refuse
    options.get_by_label("Another model").fill("https://decide.example")
    options.keyboard.press("Enter")
    expect(options.get_by_text("That endpoint is not on this machine.")).to_be_visible()
    expect(options.get_by_role("radio", name="v32b")).to_be_checked()


def test_a_download_shows_its_progress(puppet, host):
    finished = Event()

    def pull(call):
        puppet.call({"method": "pull_progress", "name": call["name"], "done_bytes": 2e8, "total_bytes": 6e8})
        host.downloaded = finished.wait(PATIENCE)
        return host.models(call)

    puppet.host.handlers["pull_model"] = pull
    options = screen(puppet, "options")
    options.get_by_label("Download v32b").click()
    expect(options.get_by_text("200 of 600 MB")).to_be_visible()
    finished.set()
    expect(options.get_by_text("Downloaded")).to_have_count(2)


def test_the_welcome_page_offers_a_first_goal(puppet, host, shop):
    welcome = screen(puppet, "welcome")
    expect(welcome.get_by_text("The model is on this computer")).to_be_visible()
    assert_accessible(welcome)
    welcome.get_by_role("button", name="Try it").click()
    assert until(shop, lambda: host.starts)[0]["tab_id"] == puppet.browser.tab_id(shop)


@pytest.mark.parametrize("kind", ["approve", "choose", "value", "hand_over"])
def test_cards_are_accessible(puppet, shop, kind):
    with puppet.begin(shop, cards=None) as run:
        table = run.observe()
        fields = [index_of(table, name) for name in ("Name", "City")]
        if kind == "approve":
            in_background(
                run.act, table.table, [Action(operation="type", index=i, value="a") for i in fields]
            )
        else:
            in_background(run.ask, Question(kind=kind, text="Which?", table=table.table, candidates=fields))
        assert_accessible(shop, card_frame(shop))
