"""The list walker in the real extension, judged by the server's rows."""

import time
from contextlib import contextmanager

import pytest
from support.consent import store
from tabhand.lab.lists.ledger import invoices, serving_ledger
from tabhand.page.states import states_of
from tabhand.page.walker import Walker, read_list
from tabhand.protocol.actions import Action
from tabhand.protocol.answers import Content, ReadContent
from tabhand.scratch.cards import deny


@pytest.fixture(scope="module")
def shared_ledger():
    with serving_ledger() as ledger:
        yield ledger


@pytest.fixture
def ledger(shared_ledger, puppet):
    """Its harmless steps need no card, which saves each test the time that a card takes to arm."""
    shared_ledger.reset(23)
    store(puppet, sites={shared_ledger.url: "allow"})
    yield shared_ledger
    store(puppet, sites={})


@contextmanager
def listing(puppet, url, **options):
    page = puppet.open(url)
    page.wait_for_selector("td, .card, li")
    with puppet.begin(page, **options) as run:
        yield page, run


def sheets(run):
    return run.call(ReadContent(method="read_content", run=run.run), Content).sheets


def walked(run):
    return read_list(run, run, max(sheets(run), key=lambda sheet: len(sheet.rows)))


def texts(rows):
    return [list(row.cells.values()) for row in rows]


@pytest.mark.parametrize("mode", ["links", "numbers", "select", "post"])
def test_pages_are_read_from_the_first_and_the_users_own_is_put_back(puppet, ledger, mode):
    with listing(puppet, ledger.address("server", mode, page=2)) as (page, run):
        walk = walked(run)
    assert (walk.sheet.rows, walk.gap, walk.pages) == (texts(ledger.rows), "", 3)
    assert page.inner_text("td") == "INV-1011"
    assert [bool(node) for node in walk.sheet.nodes] == [10 <= at < 20 for at in range(23)]
    assert ["sends a form" in card.text for card in run.cards] == [True] * (mode == "post")


@pytest.mark.parametrize("mode", ["buttons", "more", "feed", "virtual", "pinned"])
def test_a_list_that_a_script_draws_is_read_whole(puppet, ledger, mode):
    with listing(puppet, ledger.address("script", mode)) as (page, run):
        walk = walked(run)
    assert (walk.sheet.rows, walk.gap) == (texts(ledger.rows), "")
    assert page.get_by_text("INV-1001").bounding_box()["y"] > 0


def test_one_card_covers_the_walk_and_nothing_turns_without_it(puppet, ledger):
    store(puppet, sites={})
    asked = []
    with listing(puppet, ledger.address("script", "arrows"), cards=deny) as (_, run):
        ledger.before_rows = asked.append
        assert (walked(run).status, asked) == ("denied", [])
    with listing(puppet, ledger.address("script", "arrows")) as (_, run):
        assert (walked(run).sheet.rows, len(run.cards)) == (texts(ledger.rows), 1)


@pytest.mark.parametrize(
    ("shape", "status", "why"),
    [
        ("server links", 502, "page 2 did not load, since the site answered with status 502"),
        ("server links", 302, "page 2 did not load, since the site asks you to log in again"),
        ("script buttons", 502, "page 2 did not load, since the site answered with status 502"),
        ("script feed", 302, "the rest did not load, since the site asks you to log in again"),
        ("script feed", 500, "the rest did not load, since the site answered with status 500"),
    ],
)
def test_a_page_that_fails_makes_the_list_partial(puppet, ledger, shape, status, why):
    ledger.before_rows = lambda offset: status if offset else None
    with listing(puppet, ledger.address(*shape.split(), size=12)) as (page, run):
        walk = walked(run)
    assert (walk.sheet.rows, walk.status, walk.gap) == (texts(ledger.rows[:12]), "unverified", why)
    assert page.get_by_text("INV-1001").is_visible()


def test_a_slow_page_is_waited_for_and_a_row_that_shifts_is_one(puppet, ledger):
    def meanwhile(offset):
        if offset and len(ledger.rows) == 23:
            time.sleep(4)
            ledger.rows.insert(0, invoices(99)[-1])

    ledger.before_rows = meanwhile
    with listing(puppet, ledger.address("script", "buttons")) as (_, run):
        walk = walked(run)
    assert (walk.sheet.rows, walk.gap) == (texts(ledger.rows), "")


def test_twins_are_two_and_each_row_is_found_again_after_others_have_gone(puppet, ledger):
    first, twin = ledger.rows[9], ledger.rows[10]
    twin.customer, twin.status, twin.amount = first.customer, first.status, first.amount
    store(puppet, sites={ledger.url: "allow"})
    with listing(puppet, ledger.address("script", "buttons", twins=1)) as (_, run):
        walker = Walker.open(run, run)
        keys = [detail.key for detail in walker.walk().sheet.details]
        assert len(set(keys)) == 23
        del ledger.rows[:3]
        shown = walker.show(keys[10])
        delete = next(control for control in shown.controls if control.name == "Delete")
        run.act(shown.page.table, [Action(operation="click", index=delete.index)])
        assert ledger.commands == [("delete", twin.id)]
        assert walker.show(keys[20]).texts == list(invoices(23)[20].cells.values())[1:]
        assert walker.show(keys[1]) is None


ROWS = "<h1>Basket</h1><table><tr><th>Item<th>Price" + "".join(
    f"<tr><td>Lamp {n}<td>${n}" for n in range(1, 7)
)
ORDER = "fetch('/order', {method: 'POST'})"
NO_PAGERS = {
    "<form method=post action=/order><button>Next</button></form>": False,
    "<form method=post action=/step>Page 1 of 3 <input name=street><button>Next</button></form>": False,
    f'<p>Step 2 of 3</p><button>Back</button> <button onclick="{ORDER}">Next</button>': True,
    "<nav class=pagination>Page 1 of 2 <a href='/account/delete?page=2'>Next</a></nav>": False,
    f'<nav class=pagination><button aria-label="Next page" onclick="{ORDER}">Buy now</button></nav>': True,
    f'<div class=carousel><button class=next onclick="{ORDER}">›</button></div>': True,
    "<a href=/another-article>Next »</a>": True,
}


def test_a_next_that_is_no_pager_is_not_pressed(puppet, site):
    page = puppet.open("about:blank")
    for control, is_whole in NO_PAGERS.items():
        page.goto(site.page(f"{ROWS}</table>{control}"))
        site.requests.clear()
        with puppet.begin(page) as run:
            walk = walked(run)
        sent = [request for request in site.requests if request.path != "/favicon.ico"]
        assert (sent, run.cards, walk.whole) == ([], [], is_whole), control


def test_a_pager_that_turns_into_something_else_needs_another_card(puppet, site):
    bar = "</table><nav class=pagination>Page {} of 3 {}</nav>"
    posting = "<form method=post action=/orders><button name=page value=3>Next</button></form>"
    site.page(ROWS.replace("Lamp", "Rug") + bar.format(2, posting), "turncoat/2.html")
    first = site.page(ROWS + bar.format(1, "<a href=2.html>Next</a>"), "turncoat/1.html")
    with listing(puppet, first, cards=lambda card: "Deny" if "sends a form" in card.text else "Approve") as (
        page,
        run,
    ):
        assert (walked(run).status, len(run.cards), site.writes) == ("denied", 2, [])
    page.wait_for_url(first)


def test_a_last_page_with_one_card_is_still_the_list(puppet, site, ledger):
    def cards(numbers, pager):
        items = "".join(f"<div class=card><h3>Lamp {n}</h3><p>Price: ${n}</p></div>" for n in numbers)
        return f"<h1>Lamps</h1><div>{items}</div><div class=pagination>{pager}</div>"

    store(puppet, sites={site.url().rstrip("/"): "allow"})
    site.page(cards([4], "<a href=1.html>Newer lamps</a>"), "lamps/2.html")
    with listing(puppet, site.page(cards([1, 2, 3], "<a href=2.html>Older lamps</a>"), "lamps/1.html")) as (
        _,
        run,
    ):
        walk = walked(run)
    assert (walk.sheet.rows, walk.gap) == ([[f"Lamp {n}", f"${n}"] for n in range(1, 5)], "")


def test_rows_that_the_page_itself_scrolls_in_and_out_after_a_pause(puppet, site, ledger):
    html = """<div id=room style="position:relative"></div><script>
    let count = 40, timer;
    function draw() {
      const first = Math.floor(scrollY / 40);
      room.style.height = `${count * 40}px`;
      room.innerHTML = [...Array(count).keys()].slice(first, first + 25).map((n) =>
        `<div class=card style="position:absolute;height:40px;top:${n * 40}px">
         <b>Parcel</b> <i>${n}</i></div>`
      ).join("");
      if (first + 25 >= 40) timer ??= setTimeout(() => { count = 50; draw() }, 700);
    }
    (onscroll = draw)()</script>"""
    store(puppet, sites={site.url().rstrip("/"): "allow"})
    with listing(puppet, site.page(html)) as (_, run):
        walk = walked(run)
    assert ([row[-1] for row in walk.sheet.rows], walk.gap) == ([str(n) for n in range(50)], "")


def test_a_focused_row_that_stays_drawn_far_away_is_read_once(puppet, site):
    html = """<div id=pane role=grid aria-rowcount=90 style="height:300px;overflow:auto">
    <div id=room role=rowgroup style="position:relative;height:2700px"></div></div><script>
    function draw() {
      const first = Math.floor(pane.scrollTop / 30);
      const drawn = [...Array(90).keys()].filter((n) => n === 45 || (n >= first && n < first + 14));
      room.innerHTML = drawn.map((n) =>
        `<div role=row class=card aria-rowindex=${n + 1}
         style="position:absolute;height:30px;top:${n * 30}px">
         <span role=gridcell>Parcel</span> <span role=gridcell>${n}</span></div>`
      ).join("");
    }
    (pane.onscroll = draw)()</script>"""
    store(puppet, sites={site.url().rstrip("/"): "allow"})
    with listing(puppet, site.page(html)) as (_, run):
        walk = walked(run)
    assert ([row[-1] for row in walk.sheet.rows], walk.gap) == ([str(n) for n in range(90)], "")


def test_a_header_that_is_drawn_apart_names_its_rows(puppet, site):
    html = """<div><div><table><thead><tr><th>Item<th>Price</table></div>
    <div><div style="display:inline-block"><table><tr><td>Mug<td>$4<tr><td>Pot<td>$9</table></div></div></div>
    <div role=table><div role=row><div role=cell>Ann</div><div role=cell>Leeds</div></div>
    <div role=row><div role=columnheader>Name</div><div role=columnheader>Town</div></div></div>"""
    with listing(puppet, site.page(html)) as (_, run):
        assert [(sheet.columns, sheet.rows) for sheet in sheets(run)] == [
            (["Item", "Price"], [["Mug", "$4"], ["Pot", "$9"]]),
            (["Name", "Town"], [["Ann", "Leeds"]]),
        ]


def test_a_cell_keeps_its_lines_links_times_and_states(puppet, site):
    html = """<label>Search <input type=search value=lamp></label>
    <table><thead><tr><th><input type=checkbox aria-label="Select all">
    <th>Order<th>Ship to<th>When<th>Paid<th>Price
    <th>Actions<tbody>
    <tr><td><input type=checkbox><td rowspan=2><a href=/orders/7>007</a><td>Ann Lee<br>1 High
      St<td><time datetime=2026-03-01>March</time><td><img alt=Yes>
      <td><s>$59.00</s> $27.00<td><button>Edit</button>
    <tr><td><input type=checkbox><td><p>Bo</p><p>Leeds</p><td title="2 Apr 2026">April
      <td><span class=badge>No</span>
      <td><span style="text-decoration:line-through">$9</span> $8<td><button>Pay</button>
    <tr><td><td colspan=4><b>Both</b><td><b>$35.00</b><td></table>"""
    with listing(puppet, site.page(html)) as (_, run):
        walk = walked(run)
    assert walk.sheet.columns == ["Order", "Ship to", "When", "Paid", "Price"]
    assert walk.sheet.rows == [
        ["007", "Ann Lee\n1 High St", "March", "Yes", "$27.00"],
        ["007", "Bo\nLeeds", "April", "No", "$8"],
        ["Both", "", "", "", "$35.00"],
    ]
    first, second, total = walk.sheet.details
    assert (first.cells[0].link, first.cells[2].datetime) == (site.url("orders/7"), "2026-03-01")
    assert (second.cells[0].spanned, second.cells[2].title, second.cells[3].state) == (
        True,
        "2 Apr 2026",
        "No",
    )
    assert (total.emphasized, total.merged, first.emphasized) == (True, True, False)
    assert walk.coverage == "The list is filtered: Search “lamp”."


def test_a_trees_branches_are_opened_and_closed_again(puppet, site):
    def item(name, *inner):
        branch = f"<ul role=group>{''.join(inner)}</ul>" * bool(inner)
        return f"<li role=treeitem {'aria-expanded=false' * bool(inner)}><span>{name}</span>{branch}</li>"

    tree = item("docs", item("old", item("a.txt")), item("b.txt")) + item("c.txt")
    html = f"""<style>[aria-expanded=false] > ul {{ display: none }}</style><ul role=tree>{tree}</ul><script>
    onclick = ({{target: {{parentNode: item}}}}) =>
      item.ariaExpanded &&= String(item.ariaExpanded == "false")</script>"""
    with listing(puppet, site.page(html)) as (page, run):
        sheet = walked(run).sheet
    assert [(row[0], detail.level) for row, detail in zip(sheet.rows, sheet.details, strict=True)] == [
        ("docs", 1),
        ("old", 2),
        ("a.txt", 3),
        ("b.txt", 2),
        ("c.txt", 1),
    ]
    assert page.locator("[aria-expanded=true]").count() == 0


def test_a_footers_render_time_is_no_page_number(puppet, site):
    rows = "".join(f"<tr><td>Item {number}<td>{number}" for number in range(4))
    footer = "<footer class=page-footer>Page: <strong>12ms</strong> Template: <strong>3ms</strong></footer>"
    with listing(puppet, site.page(f"<table><tr><th>Name<th>Size{rows}</table>{footer}")) as (_, run):
        walk = walked(run)
    assert (len(walk.sheet.rows), walk.gap) == (4, "")


def test_a_menu_of_page_sizes_is_used_and_put_back(puppet, site, ledger):
    html = """<table><thead><tr><th>Parcel<th>Weight<tbody id=rows></table>
    <div>Rows per page <div role=combobox tabindex=0 id=menu onmousedown="sizes.hidden = false"></div>
    <span id=range></span><button id=back onclick="draw(at - size)">Previous</button>
    <button id=on onclick="draw(at + size)">Next</button></div>
    <ul role=listbox id=sizes hidden><li role=option>10<li role=option>50<li role=option>All</ul><script>
    let at, size = 10, draws = 0;
    function draw(first) {
      const shown = [...Array(97).keys()].slice((at = first), at + size);
      rows.innerHTML = shown.map((n) => `<tr><td>P${n}<td>${n} kg`).join("");
      [menu.textContent, range.textContent] = [size, `${at + 1}–${at + shown.length} of 97`];
      [back.disabled, on.disabled, sizes.hidden] = [!at, at + size >= 97, true];
    }
    sizes.onclick = ({ target }) => { size = Number(target.textContent); draw(0) };
    draw(10)</script>"""
    store(puppet, sites={site.url().rstrip("/"): "allow"})
    with listing(puppet, site.page(html)) as (page, run):
        run.understood("Count the parcels", read_only=True)
        walk = walked(run)
    assert ([row[0] for row in walk.sheet.rows], walk.gap) == ([f"P{n}" for n in range(97)], "")
    assert (walk.pages, page.inner_text("#range")) == (2, "11–20 of 97")


def test_the_buttons_that_show_a_rows_state_are_read(puppet, site):
    html = """<table><tr><th>From<th>Subject<th>
    <tr><td>Ann<td>Lunch<td><button aria-pressed=true aria-label=Star>*</button><button>Mark as read</button>
      <button hidden>Mark as unread</button><button>Delete</button>
    <tr><td>Bo<td>Rent<td><button aria-pressed=false aria-label=Star>*</button>
      <span style="display:none"><button>Mark as unread</button></span></table>"""
    with listing(puppet, site.page(html)) as (_, run):
        assert states_of(walked(run).sheet) == {"star": [True, False], "read": [False, True]}


def test_a_grid_with_a_count_of_entries_and_two_pairs_of_arrows(puppet, site, ledger):
    html = """<label><select><option>10<option>25</select> entries per page</label>
    <table><thead><tr><th>Invoice<th>Total<tbody id=rows></table><div id=range role=status></div>
    <nav id=bar aria-label=pagination></nav><script>
    function draw(page) {
      const shown = [...Array(47).keys()].slice(page * 10, page * 10 + 10);
      rows.innerHTML = shown.map((n) => `<tr><td>INV-${n}<td>$${n}.00`).join("");
      range.textContent = `Showing ${shown[0] + 1} to ${shown.at(-1) + 1} of 47 entries`;
      const button = (text, to, label = "") => `<button onclick="draw(${to})" aria-label="${label}"
        class="${to == page && !label ? "current" : to == page || to < 0 || to > 4 ? "disabled" : ""}"
        >${text}`;
      bar.innerHTML = [button("«", 0, "First"), button("‹", page - 1, "Previous"),
        ...[0, 1, 2, 3, 4].map((to) => button(to + 1, to)),
        button("›", page + 1, "Next"), button("»", 4, "Last")].join("</button>");
    }
    draw(0)</script>"""
    store(puppet, sites={site.url().rstrip("/"): "allow"})
    with listing(puppet, site.page(html)) as (_, run):
        walk = walked(run)
    assert walk.sheet.rows == [[f"INV-{n}", f"${n}.00"] for n in range(47)]
    assert (walk.status, walk.evidence) == ("done", "the page counts 47")
