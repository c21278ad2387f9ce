"""Forms whose fields or buttons stand where real apps put them, judged by what the server was sent."""

import pytest
from support.club import sent

DIALOG = """<div role=dialog aria-label="Berth settings">
<form id=berth method=post><label>Berth name <input name=berth value=North></label></form>
<footer><button type=button onclick="document.forms[0].submit()">Save</button>
<button type=button>Close</button></footer></div>"""

TABS = """<h1>Preferences</h1><form method=post>
<div role=tablist><a role=tab href=#general aria-selected=true aria-controls=general>General</a>
<a role=tab href=#alerts aria-selected=false aria-controls=alerts
onclick="alerts.hidden = false">Alerts</a></div>
<div role=tabpanel id=general><label>Club name <input name=club value=Tern></label></div>
<div role=tabpanel id=alerts hidden><label><input type=checkbox name=storm> Storm warnings</label></div>
<button>Save</button></form>"""

DRAFT = """<h1>Edit notice</h1><form method=post><label>Title <input name=title value=Regatta></label>
<button name=do value=save>Save</button> <button name=do value=publish>Publish</button></form>"""

MENU = """<h1>Edit notice</h1><form method=post><label>Title <input name=title></label>
<button name=do value=save>Save draft</button>
<details><summary>More actions</summary><button name=do value=publish>Publish</button></details></form>"""

PANEL = """<h1>Chart settings</h1><label><input type=checkbox id=grid checked> Show grid</label>
<button class=primary onclick="fetch('', {method: 'POST', body: 'grid=' + grid.checked})">Close</button>"""

GRID = "".join(
    f"""<table><tr><th>Column<th>Type<th>Value
    <tr><td>hull<td>text<td><input name=hull{n}><tr><td>mast<td>text<td><input name=mast{n}></table>"""
    for n in (1, 2)
)


@pytest.mark.parametrize(
    ("html", "goal", "write"),
    [
        (DIALOG, "change the berth name to South", {"berth": "South"}),
        (TABS, "turn on storm warnings", {"club": "Tern", "storm": "on"}),
        (DRAFT, "change the title to Quiz, don't publish", {"title": "Quiz", "do": "save"}),
        (MENU, 'escribe "Quiz" en el título y publica', {"title": "Quiz", "do": "publish"}),
        (PANEL, "turn off the grid", {"grid": "false"}),
        (
            f"<form method=post>{GRID}<button>Save</button></form>",
            "set mast to oak and save",
            {"mast1": "oak"},
        ),
    ],
    ids=[
        "button in a footer",
        "field behind a tab",
        "a draft",
        "button in a menu",
        "a panel",
        "rows that repeat",
    ],
)
def test_the_value_is_saved(browser, site, builtin, html, goal, write):
    ran = browser.run(goal, browser.open(site.page(html)))
    assert sent(site) == [write], ran.result
