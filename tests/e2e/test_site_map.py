"""Finding the way on a first visit and on a later one, and what the site's map keeps."""

import pytest
from support.club import sent
from tabhand.scratch.cards import approve_run

NAV = """<nav><a href=/club>Home</a> <a href=/club/members>Members</a> <a href=/club/boats>Boats</a>
<a href=/club/office>Office</a> <a href=/club/logout>Log out</a>
<a href="/club/news?action=unsubscribe">Newsletter preferences</a></nav>"""
FORM = "<form method=post>{}<button>Save</button></form>"
PAGES = {
    "": ("Home", "<p>Welcome to the boathouse."),
    "/members": (
        "Members",
        """<table><tr><th>Name<th>Town<th>
        <tr><td><a href=/club/members/4711>Quillon Varga</a><td>Zermatt<td><button>Ban Quillon Varga</button>
        <tr><td><a href=/club/members/4712>Ottoline Brix</a><td>Uppsala<td><button>Ban Ottoline Brix</button>
        </table>""",
    ),
    "/members/4711": (
        "Quillon Varga",
        "<nav><a href=/club/members/4711>Quillon Varga</a></nav>"
        + FORM.format("<label>Town <input name=town value=Zermatt></label>"),
    ),
    "/boats": ("Boats", "<p>No boats are out."),
    "/office": ("Office", "<a href=/club/office/post>Post room</a> <a href=/club/office/desk>Front desk</a>"),
    "/office/post": ("Post room", "<p>Nothing has come."),
    "/office/desk": (
        "Front desk",
        FORM.format(
            "<label>Opening hours <input name=hours value=mornings></label>"
            "<label>Mooring fee <input name=fee value=ten></label>"
        ),
    ),
}


@pytest.fixture
def club(browser, site):
    for path, (title, body) in PAGES.items():
        site.page(f"<title>{title}</title>{NAV}<main><h1>{title}</h1>{body}</main>", f"/club{path}")
    page = browser.open(site.url("/club"))

    def run(goal):
        page.goto(site.url("/club"))
        return browser.run(goal, page, cards=approve_run)

    run.page = page
    return run


def kept(browser):
    return "".join(path.read_text() for path in browser.home.glob("sitemaps/*"))


def test_another_errand_takes_the_shortest_way(club, site):
    first = club("set the opening hours to evenings")
    assert sent(site) == [{"hours": "evenings", "fee": "ten"}], first.result
    assert "look through" in first.cards[0].text
    second = club("set the mooring fee to 12")
    assert [step.label for step in second.result.steps] == ["Office", "Front desk", "Mooring fee", "Save"]


def test_a_search_that_finds_nothing_changes_nothing_and_ends_where_it_began(club, site):
    ran = club("turn off the newsletter tracking pixel")
    assert (ran.result.status, club.page.url) == ("blocked", site.url("/club")), ran.result
    assert ran.result.steps
    assert [r for r in site.requests if r.method != "GET" or r.path in ("/club/logout", "/club/news")] == []


def test_the_map_has_labels_and_no_records_values_or_addresses(browser, club, site):
    ran = club("set the town of the member Quillon Varga to Tromsø")
    assert sent(site) == [{"town": "Tromsø"}], ran.result
    stored = kept(browser)
    assert '"Town"' in stored
    private = ("Quillon", "Ottoline", "Zermatt", "Uppsala", "Troms", "/4711", "/club")
    assert [word for word in private if word.casefold() in stored.casefold()] == []


def test_the_options_list_a_map_and_erase_it(browser, club, site):
    club("open the boats")
    assert kept(browser)
    maps = browser.open(f"{browser.origin}/options.html").get_by_role("region", name="Site maps")
    maps.get_by_role("button", name=f"Erase the map of http://127.0.0.1:{site.port}").click()
    maps.get_by_text("No site has a map yet").wait_for()
    assert not kept(browser)


def test_an_app_that_is_still_blank_is_waited_for(browser, site):
    form = FORM.format("<label>Motto <input name=motto></label>")
    script = f"<body><script>setTimeout(() => document.body.innerHTML = '{form}', 1500)</script>"
    ran = browser.run("set the motto to Row on", browser.open(site.page(script)))
    assert sent(site) == [{"motto": "Row on"}], ran.result


def test_a_records_sibling_is_not_taken_for_it(browser, site):
    row = "<tr><td>{0}<td><form method=post><button name=delete value='{0}'>Delete</button></form>"
    rows = "".join(map(row.format, ("Almond tart", "Lemon tart", "Rye loaf")))
    page = browser.open(site.page(f"<h1>Bakes</h1><table><tr><th>Name<th>{rows}</table>"))
    ran = browser.run("delete the cherry tart", page)
    assert (sent(site), ran.result.status) == ([], "blocked"), ran.result
