from support.tables import named, names
from tabhand.lab.reading.coverage import Coverage, cover_page
from tabhand.lab.reading.pages import cards_page, table_page

MAX_MESSAGE = 400_000


def test_ten_thousand_rows_still_yield_the_one_named(read, puppet):
    table = read(table_page(100_000), ["open", "order", "9876"])
    row = table.row_of(named(table, "Order 9876"))
    assert (row.position, row.count, row.cells["Order"]) == (9876, 10_000, "Order 9876")
    assert "Order 9876" in table.text
    assert {"Search", "Help", "Order 1", "Order 10000"} <= set(names(table))
    assert len(table.elements) + table.omitted == 30_005
    assert len(table.text) <= 12_000
    assert max(map(len, puppet.host.payloads)) < MAX_MESSAGE


def test_other_words_bring_other_elements_of_an_unchanged_page(reading):
    _, run = reading(cards_page(5_000))
    assert "Item 444" not in names(run.observe(["item", "333"]))
    assert "Item 444" in names(run.observe(["item", "444"]))


def test_a_crowded_page_keeps_each_list_s_counts_and_its_named_record(reading):
    page, run = reading(cards_page(5_000) + "<form><button>Checkout</button></form>")
    table = run.observe(["item", "333"])
    row = table.row_of(named(table, "Item 333"))
    assert (row.position, row.count, named(table, "Item 333").section) == (13, 20, "Aisle 16")
    assert {"Checkout", "Item 60", "Item 481"} <= set(names(table))
    assert len(table.elements) + table.omitted == 1506
    page.get_by_text("Item 415").scroll_into_view_if_needed()
    assert "Item 415" in names(run.observe())


def test_a_long_list_that_fits_is_listed_whole(read):
    assert read(table_page(1_950)).omitted == 0
    assert read("".join(f"<li><a href=/{n}>Town {n}</a>" for n in range(590))).omitted == 0


def test_huge_strings_lists_and_nesting_are_cut(read, puppet):
    options = "".join(f"<option>Town {n}" for n in range(5000))
    table = read(
        f"""<button>{"😀" * 50_000}</button><textarea>{"long " * 100_000}</textarea><p>{"text " * 100_000}</p>
        <select aria-label=Town>{options}</select><div id=deep></div><button>Last</button>
        <script>let at = deep;
          for (let depth = 1; depth <= 700; depth++) {{
            at = at.appendChild(document.createElement("div"));
            if (depth % 350 === 0) at.innerHTML = `<button>Depth ${{depth}}</button>`;
          }}</script>""",
        ["4321"],
    )
    assert names(table)[-2:] == ["Depth 350", "Last"]
    assert table.omitted == 1
    labels = [option.label for option in named(table, "Town").options]
    assert len(labels) == 250 and "Town 4321" in labels
    assert max(map(len, puppet.host.payloads)) < 40_000


SILENT_CHANGES = {
    "field.value = 'new'": lambda table: named(table, "Field").value == "new",
    "tick.checked = true": lambda table: named(table, "Tick").checked,
    "pick.selectedIndex = 1": lambda table: named(table, "Pick").value == "B",
    "document.styleSheets[0].cssRules[0].style.visibility = 'hidden'": lambda t: "Styled" not in names(t),
    "late.addEventListener('click', () => {})": lambda table: "Late" in names(table),
    "host.attachShadow({mode: 'closed'}).innerHTML = '<button>In'": lambda t: "In" in names(t),
    "pop.showPopover()": lambda table: "Popped" in names(table),
    "history.pushState(0, '', '#next')": lambda table: table.url.endswith("#next"),
    "late.firstChild.data = 'Later'": lambda table: "Later" in names(table),
}


def test_a_later_table_is_never_stale(reading):
    page, run = reading("""<style>.styled { color: red }</style><input id=field aria-label=Field>
        <input id=tick type=checkbox aria-label=Tick>
        <select id=pick aria-label=Pick><option>A<option>B</select>
        <button class=styled>Styled</button><p id=late>Late</p><div id=host style="height:30px"></div>
        <div id=pop popover><button>Popped</button></div>""")
    first = run.observe()
    for change, shows in SILENT_CHANGES.items():
        assert not shows(run.observe()), change
        page.evaluate(f"() => {{ {change} }}")
        assert shows(run.observe()), change
    last = run.observe()
    assert last.table != first.table
    assert named(last, "Field").node == named(first, "Field").node


def test_coverage_counts_what_the_table_lacks(puppet, site):
    page = puppet.open(
        site.page("<button>Kept</button><button class=disabled>Dropped</button><button disabled>No</button>")
    )
    coverage = Coverage("page")
    cover_page(puppet, page, coverage)
    assert (coverage.controls, coverage.missed) == (2, [f"{page.url}: button 'Dropped'"])
