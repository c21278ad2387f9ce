"""Markup in the manner of widespread UI kits: what the table says of it, and that it can be worked."""

from support.tables import named


def test_what_the_table_says(visit):
    table = visit("see/kits.html").look()
    assert [(e.name, e.checked) for e in table.elements if e.role in ("switch", "checkbox")] == [
        ("Marketing emails", True),
        ("Dark mode", False),
        ("Public", False),
    ]
    assert [(e.group, e.name, e.selected) for e in table.elements if " star" in e.name] == [
        ("Food", "1 star", False),
        ("Food", "2 stars", True),
        ("Food", "3 stars", False),
        ("Price", "3 stars", None),
        ("Price", "2 stars", None),
        ("Price", "1 star", None),
    ]
    assert [
        (named(table, name).role, named(table, name).value) for name in ("Labels", "Volume", "Start")
    ] == [
        ("textbox", "bug"),
        ("slider", "30"),
        ("textbox", ""),
    ]
    assert {"notifications", "Remove bug", "Import"} <= {element.name for element in table.elements}
    assert [table.row_of(e).text for e in table.elements if e.name == "Archive"] == ["Ann Rent", "Bob Lunch"]
    assert [(notice.kind, notice.text) for notice in table.notices] == [("error", "Could not sync")]


def test_working_it(visit):
    user = visit("see/kits.html")
    user.do("click", "Dark mode", checked=True)
    user.do("type", "Labels", "ui")
    user.do("type", "Volume", "63")
    user.do("type", "Start", "2027-03-04", value_kind="date")
    user.do("select", "City", "Porto")
    assert user.sees("[volume.value, start.value, chosen.textContent]") == ["63", "2027-03-04", "Porto"]
    assert (named(user.look(), "Labels").value, named(user.table, "Dark mode").checked) == ("bug, ui", True)


def test_a_download_is_an_effect_also_from_a_link_that_hides_unless_hovered(visit):
    user = visit("""<style>.row:not(:hover) .get { display: none }</style>
        <p class=row>Invoice 7 <a class=get href=/act/clicks.html download>Download</a></p>""")
    effect = user.do("click", "Download")
    assert (effect.changed, effect.detail) == (True, "A download began.")
