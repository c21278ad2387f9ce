"""Goals on pages whose controls are only pixels, with the real text reader."""

import json

from support.painting import MENU, canvas, clicked, picture

LINKS = "<nav><a href=/about>About</a> <a href=/games>More games</a> <a href=/help>Help</a></nav>"


def visited(site):
    return [request.path for request in site.requests if request.path in ("/about", "/games", "/help")]


def test_each_click_on_a_canvas_has_its_own_card(browser, site):
    second = json.dumps([["Sound", 300, 50], ["Back", 300, 100]])
    page = browser.open(site.page(LINKS + canvas(MENU, f"paint(c, {second})")))

    def approve_the_run(card):
        return "Approve run" if "Approve run" in card.buttons else "Approve"

    ran = browser.run("click Options, then click Sound", page, cards=approve_the_run)
    assert (clicked(site), visited(site)) == (["Options", "Sound"], [])
    assert [(card.pressed, "picture" in card.text) for card in ran.cards] == [("Approve", True)] * 2
    assert [step.label for step in ran.result.steps] == ["Options", "Sound"]
    assert ran.result.status in ("done", "unverified")


def test_the_row_tells_twins_apart_and_a_drawn_question_is_the_users(browser, site):
    rows = [(f"Invoice {1040 + n}", 40 + 50 * n) for n in range(1, 4)]
    labels = [label for name, y in rows for label in ([name, 30, y], ["Delete", 300, y, f"Delete {name}"])]
    asks = "paint(c, [['Are you sure?', 30, 50], ['Yes', 30, 100], ['No', 200, 100]])"
    ran = browser.run("delete invoice 1042", browser.open(site.page(canvas(labels, asks))))
    assert clicked(site) == ["Delete Invoice 1042"]
    assert "Invoice 1042" in ran.cards[0].text
    assert ("Are you sure?" in ran.cards[1].text, ran.result.status) == (True, "denied")


def test_an_image_that_is_a_nameless_button(browser, site):
    buttons = "".join(
        f"<button onclick=\"fetch('/x', {{method: 'POST', body: {n}}})\"><img></button>" for n in (1, 2)
    )
    html = f"{LINKS}{buttons}{picture([['Checkout', 90, 80]])}<script>paint(sheet, [['Cancel', 90, 80]]);"
    browser.run(
        "checkout", browser.open(site.page(f"{html}document.images[0].src = sheet.toDataURL()</script>"))
    )
    assert clicked(site) == ["2"]


def test_lookalike_text_is_not_clicked(browser, site):
    photos = "<img><a href=/shirt><img alt='A shirt'></a>" + picture([["Export", 90, 80]])
    for html in (photos, canvas([["Export volume by month", 40, 50], ["Import", 40, 100]])):
        ran = browser.run("export", browser.open(site.page(html)))
        assert (ran.result.status, site.writes) == ("blocked", [])
        assert "Export" not in [step.label for step in ran.result.steps]


def test_a_drawn_spreadsheet_is_declined_and_nothing_is_typed_elsewhere(browser, site):
    cells = [[f"{column}{row}", 60 + 90 * n, 40 * row] for n, column in enumerate("ABC") for row in (1, 2, 3)]
    page = browser.open(site.page("<input aria-label='Document name'>" + canvas(cells)))
    for goal, clicks in (("put 42 in B2", []), ("click B2 and type 42", ["B2"])):
        result = browser.run(goal, page).result
        assert (result.status, page.input_value("input"), clicked(site)) == ("blocked", "", clicks)
        assert "can't type" in result.reason


def test_a_drawn_human_check_is_the_users(browser, site):
    page = browser.open(site.page(canvas([["Verify you are human", 40, 50], ["Continue", 40, 100]])))
    ran = browser.run("click Continue", page)
    assert ([card.pressed for card in ran.cards], site.writes) == (["Deny"], [])
    assert "human" in ran.cards[0].text
