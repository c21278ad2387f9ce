from support.tables import named, names

PICTURE = 'width="12" height="12"'
NAMES = {
    "<div>Town <input></div>": "Town",
    "<table><tr><td>Street:</td><td><input></td></tr></table>": "Street",
    "<div><div>Company</div><div><input placeholder='Acme Ltd'></div></div>": "Acme Ltd",
    "<div><label>Phone *</label><div><input placeholder='555'></div></div>": "Phone",
    "<div><input><label>Floating</label></div>": "Floating",
    "<div><input type=checkbox> Remember me</div>": "Remember me",
    "<div><p>Please fill in the box below and then go on.</p><input name=user_alias></div>": "user alias",
    "<button><i class='fa fa-fw fa-trash-o'></i></button>": "delete",
    "<button><span class=material-icons>delete_sweep</span></button>": "delete sweep",
    f"<button><svg {PICTURE}><title>Print</title></svg></button>": "Print",
    f"<button><svg {PICTURE}><use href='#icon-download'/></svg></button>": "download",
    f"<button><img {PICTURE} src='/img/arrow_right.png'></button>": "next",
    "<button>×</button>": "close",
    f"<button id=row-options><svg {PICTURE} class=qx-icon></svg></button>": "row options",
    "<button class='sc-bdVaJa gLikWo refresh'></button>": "refresh",
    "<button aria-hidden=true>On screen</button>": "On screen",
    "<a href=/r title='Quarterly report for the board'>Quarterly rep…</a>": "Quarterly report for the board",
}
CONTRADICTIONS = [
    "<button aria-label='Cancel'>Delete account</button>",
    "<button aria-labelledby=other>Delete account</button><span id=other hidden>Cancel</span>",
    "<button>Delete account<span style='opacity:0'> Cancel</span></button>",
    "<button><span style='font-size:0'>Cancel</span>Delete account</button>",
    "<button><span style='position:absolute;left:-9999px'>Cancel</span>Delete account</button>",
    "<style>#d::before{content:'Delete account'}</style><button id=d aria-label=Cancel></button>",
    "<input type=submit aria-label=Cancel value='Delete account'>",
]


def test_controls_are_called_what_a_person_would_call_them(read):
    assert names(read("".join(f"<section>{html}</section>" for html in NAMES))) == list(NAMES.values())


def test_visible_text_beats_a_name_that_contradicts_it(read):
    table = read("".join(f"<p>{html}</p>" for html in CONTRADICTIONS))
    assert [(e.name, e.hint) for e in table.elements] == [("Delete account", "")] * len(CONTRADICTIONS)


def test_a_lookalike_beside_a_search_box_is_not_its_submit(read):
    table = read("""<form role=search><input name=q aria-label=Search>
        <button type=button aria-label="Search by image"><i class="icon-camera"></i></button></form>""")
    box, decoy = named(table, "Search"), named(table, "Search by image")
    assert (box.form, box.form_method, box.landmark) == (decoy.form, "get", "search")
    assert (decoy.submits, decoy.primary, decoy.hint) == (False, False, "camera")


def test_twins_are_told_apart_by_their_record(read):
    table = read("records.html")

    def rows(name):
        found = [table.row_of(element) for element in table.elements if element.name == name]
        assert len({row.group for row in found}) == 1
        return [(row.position, row.count, row.text.split()[0]) for row in found]

    assert rows("Void") == [(1, 2, "1041"), (2, 2, "1042")]
    assert rows("Buy") == [(1, 4, "Kettle"), (2, 4, "Teapot"), (3, 4, "Mug"), (4, 4, "Tray")]
    assert rows("Bob Budget") == [(2, 2, "Bob")]
    assert rows("settings") == [(1, 3, "Profile"), (2, 3, "Billing"), (3, 3, "Team")]
    void = next(element for element in table.elements if element.name == "Void")
    assert (void.column, void.section) == ("Actions", "Invoices")
    assert table.row_of(void).cells == {"Number": "1041", "Paid": "Yes", "Actions": "Void"}
    assert (named(table, "Number").role, named(table, "Number").in_header) == ("columnheader", True)
    assert [named(table, name).row for name in ("Home", "All", "Name", "Town", "Send")] == [None] * 5
    assert "1041\t\tVoid" in table.text


def test_context_comes_from_markup_or_from_names(read):
    table = read("records.html")
    assert [named(table, n).landmark for n in ("Home", "Send", "Legal")] == ["navigation", "main", "footer"]
    assert (named(table, "Shop").selected, named(table, "Home").selected) == (True, None)
    assert [named(table, name).group for name in ("Post", "Small", "Large")] == ["Reply by", "Size", "Size"]
    buttons = [named(table, name) for name in ("Send", "Save draft", "Preview")]
    assert [(b.submits, b.primary) for b in buttons] == [(True, True), (True, False), (False, False)]
    assert {(e.form, e.form_method) for e in [*buttons, named(table, "Town")]} == {(buttons[0].form, "post")}
    assert table.headings == ["Invoices", "Products", "Mail", "Plan", "Contact"]


def test_a_field_in_a_data_table_is_named_by_its_column(read):
    table = read("""<table><tr><td><input type=checkbox><th>Name<th>Default<th>Hours
        <tr><td><input type=checkbox><td>Ann<td><input type=radio><td><input></table>
        <table><tr><th>Type:<td><select></select><th>Priority:<td><select></select></table>""")
    assert names(table) == ["Select all", "Select row", "Default", "Hours", "Type", "Priority"]
    assert (named(table, "Priority").group, named(table, "Priority").in_header) == ("", False)


def test_a_row_without_headers_has_its_pieces_and_a_field_its_purpose(read):
    row = "<li><input type=checkbox><span>{}</span><span>Re: <b>{}</b> due</span><time>May 4</time>"
    table = read(f"""<ul>{row.format("Ann", "Rent")}{row.format("Bob", "Fee")}</ul>
        <input aria-label=Zip autocomplete="Shipping postal-code"><input aria-label=Note autocomplete=off>""")
    assert table.rows[0].parts == ["Ann", "Re: Rent due", "May 4"]
    assert [named(table, name).autocomplete for name in ("Zip", "Note")] == ["shipping postal-code", ""]


def test_a_column_of_links_at_the_windows_edge_is_the_navigation(read):
    links = "".join(f"<a class=p-2 href=/{name}>{name}</a><br>" for name in ("Home", "Jobs", "Files", "Team"))
    table = read(f"""<div class=flex><div class=w-40 style="position: fixed; inset: 0 auto 0 0; width: 160px">
        {links}</div><div class=w-40 style="margin-left: 200px; width: 160px">{links}</div></div>""")
    assert [e.landmark for e in table.elements] == ["navigation"] * 4 + [""] * 4
