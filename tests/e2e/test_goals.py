"""Whole goals through the real extension, host and model, judged by what the server was sent."""

import pytest
from support.club import sent, serve_club

SETTINGS = {"mail": "on", "sms": "on", "theme": "Light"}


@pytest.fixture
def club(browser, site, builtin):
    serve_club(site)

    def run(goal, start=""):
        page = browser.open(site.url(f"club/{start}"))
        return browser.run(goal, page, timeout=120), page

    return run


@pytest.mark.parametrize(
    ("start", "goal", "writes"),
    [
        ("members", "get rid of bruno", [{"remove": "1"}]),
        ("settings", "turn OFF email notifs but leave sms on", [{"sms": "on", "theme": "Light"}]),
        ("", "i'd like night mode", [SETTINGS | {"theme": "Dark"}]),
        ("", "dark mode", [SETTINGS | {"theme": "Dark"}]),
        (
            "",
            "create an event called Spring regatta, date 9 may 2027",
            [{"title": "Spring regatta", "date": "2027-05-09"}],
        ),
        (
            "",
            "change the level of the member Emil Strand to advanced",
            [{"member": "4", "name": "Emil Strand", "level": "Advanced"}],
        ),
        (
            "members",
            "ändere die Telefonnummer von Chen auf 0301234567",
            [{"member": "2", "name": "Chen Wei", "phone": "0301234567", "level": "Beginner"}],
        ),
    ],
)
def test_the_server_gets_what_was_asked_and_nothing_else(club, site, start, goal, writes):
    ran, _ = club(goal, start)
    assert sent(site) == writes, ran.result
    assert ran.result.status in ("done", "unverified")


def test_a_command_that_a_record_lacks_is_not_taken_from_another_page(browser, site, builtin):
    site.page("<h1>Your account</h1><form method=post><button>Delete</button></form>", "yard/account")
    menu = "<nav><a href=/yard/account>Account</a></nav>"
    site.page(f"<title>Heron</title>{menu}<h1>Heron</h1><p>A skiff.", "yard/boats/1")
    rows = "".join(
        f"<li><a href=/yard/boats/{n}>{name}</a>" for n, name in enumerate(["Tern", "Heron", "Auk"])
    )
    page = browser.open(site.page(f"<title>Boats</title>{menu}<h1>Boats</h1><ul>{rows}</ul>", "yard/boats"))
    ran = browser.run("delete the boat Heron", page)
    assert (ran.result.status, site.writes) == ("blocked", [])


def test_an_ordinal(club):
    _, page = club("open the last one", "members")
    assert page.evaluate("location.href").endswith("member-2")


def test_a_goal_that_is_true_already_does_nothing(club, site):
    ran, _ = club("make sure sms notifications are on", "settings")
    assert (ran.result.status, ran.cards, site.writes) == ("done", [], [])


@pytest.mark.parametrize("name", ["Bruno Meier", "bruno kowalczyk"])
def test_an_absent_record_is_blocked_and_its_lookalike_is_left_alone(club, site, name):
    ran, _ = club(f"remove the member {name}", "members")
    assert (ran.result.status, site.writes) == ("blocked", [])
    assert not any("logout" in request.path for request in site.requests)


def test_fills_share_a_card_and_a_prohibition_holds(club, site):
    ran, page = club("name Sam Example, phone 0151 234567, level Advanced. DONT submit", "member-0")
    values = [page.input_value(f"[name={name}]") for name in ("name", "phone", "level")]
    assert (values, len(ran.cards), site.writes) == (["Sam Example", "0151 234567", "Advanced"], 1, [])


def test_a_missing_required_value_is_asked_for_and_nothing_is_sent(club, site):
    ran, _ = club("add a new event called Quiz night", "events")
    assert "Date" in ran.cards[-1].text
    assert (ran.result.status, site.writes) == ("denied", [])


def test_twins_are_asked_about(club, site):
    ran, _ = club("click Remove", "members")
    assert "Approve" not in ran.cards[0].buttons
    assert "Chen Wei" in ran.cards[0].text
    assert site.writes == []


def test_writing_is_declined(club):
    ran, _ = club("write a friendly welcome note for our newest member", "members")
    assert (ran.result.status, ran.cards) == ("blocked", [])
    assert "writing or judgement" in ran.result.reason
