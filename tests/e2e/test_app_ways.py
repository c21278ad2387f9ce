"""The way to a record or a field in single-page apps, judged by what the server was sent."""

import pytest
from support.apps import PEOPLE, SEND, app, bin_button, table
from support.club import sent

SHOW = """<script>
const show = (id) => document.querySelectorAll("section").forEach((each) => (each.hidden = each.id !== id));
</script>"""


def views(**bodies):
    sections = (
        f"<section id={name} {'hidden' * bool(number)}><h2>{name}</h2>{body}</section>"
        for number, (name, body) in enumerate(bodies.items())
    )
    return SHOW + "".join(sections)


def ways(*names, marked=""):
    return "".join(
        f"""<button class="w-full {"active" * (name == marked)}" onclick="show('{name}')">{name}</button>"""
        for name in names
    )


RAIL = f"""<html lang=en><title>Console</title>{SEND}<style>.w-full {{ display: block }}</style>
<div class=flex><div class=h-full style="position: fixed; inset: 0 auto 0 0; width: 160px">
{ways("Overview", "Billing", "Members", "Reports")}</div>
<div class=grow style="margin-left: 200px">
{views(Overview="All is well.", Members=table(bin_button))}</div></div>"""
TABS = app(
    "Workspace",
    f"<div>{ways('Summary', 'Limits', 'Logs', marked='Summary')}</div>"
    + views(
        Summary="All is well.",
        Limits="""<label>Storage limit <input id=most value=5></label>
        <button onclick="send({limit: most.value})">Save</button>""",
    ),
)
FOLDED_GROUP = app(
    "Shop",
    views(Start="Welcome.", Suppliers=table(bin_button)),
    """<div><span style="cursor: pointer" onclick="1">Settings</span>
    <button aria-label="Show entries" onclick="inner.hidden = false">▾</button></div>
    <div id=inner hidden><button onclick="show('Suppliers')">Suppliers</button></div>""",
)
SELECTION = app(
    "People",
    """<p id=bar hidden><button onclick="list.hidden = false">With selected…</button>
    <button onclick="send({wrong: 1})">Clear selection</button></p>
    <div id=list role=menu hidden><button role=menuitem onclick="send({gone: ticked()})">Delete</button></div>
    <table><thead><tr><th><th>Name</thead><tbody>"""
    + "".join(
        f"<tr><td><input type=checkbox aria-label='Select row' value='{name}' onchange='bar.hidden = false'>"
        f"<td>{name}"
        for name, _ in PEOPLE
    )
    + """</table><script>
    const ticked = () => [...document.querySelectorAll(":checked")].map((box) => box.value)</script>""",
)
BY_BUTTON = app(
    "Ben Castro",
    """<p>Joined in May.</p><button onclick="sheet.showModal()">Assign team</button>
    <dialog id=sheet aria-label="Assign team"><select id=team><option><option>Sales<option>Support</select>
    <button onclick="send({team: team.value}); sheet.close()">Save</button></dialog>""",
)
ADD_THEN_SAVE = app(
    "Security",
    """<p><button onclick="send({hosts: listed.textContent})">Save</button></p>
    <div><label>Blocked host <input id=host></label>
    <button onclick="listed.append(host.value); host.value = ''">Add</button></div><p id=listed></p>""",
)
THEME = app("Start", """<button onclick="send({theme: 'dark'})">Toggle dark mode</button>""")
STATUS = app(
    "Ben Castro",
    """<label><input type=checkbox role=switch checked onchange="send({on: checked})"> Enabled</label>""",
)
GUARDED = app(
    "Settings",
    """<label><input type=checkbox role=switch onclick="sure.showModal(); return false" id=live>
    Live mode</label>
    <dialog id=sure aria-label="Go live"><p>Are you sure?</p><button onclick="sure.close()">Cancel</button>
    <button onclick="live.checked = true; send({live: 1}); sure.close()">Yes</button></dialog>""",
)
SHEET = app(
    "People",
    table(lambda name, role: role)
    + """<script>
    document.querySelector("table").addEventListener("mousedown", ({target, detail}) => {
      if (detail < 2 || target.localName !== "td") return;
      target.innerHTML = "<input>";
      target.firstChild.onchange = ({target: {value}}) => {
        send({name: target.parentNode.cells[0].textContent, role: value});
        setTimeout(() => (target.textContent = value));
      };
    })</script>""",
)
CONTEXT_MENU = app(
    "Files",
    """<p style="cursor: pointer" onclick="send({wrong: 1})"
    oncontextmenu="list.hidden = false; return false">
    budget</p>
    <div id=list role=menu hidden><button role=menuitem onclick="sheet.showModal()">Rename</button></div>
    <dialog id=sheet aria-label=Rename><input id=called value=budget autofocus> <input id=folder>
    <button onclick="send({name: called.value}); sheet.close()">OK</button></dialog>""",
)
TYPED_OUT = app(
    "People",
    table(
        lambda name, role: (
            f"""<button onclick="who.textContent = '{name}'; sure.showModal()">Delete</button>"""
        )
    )
    + """<dialog id=sure aria-label="Delete user"><p>Type <b id=who></b> to confirm.</p>
    <input aria-label=Name oninput="yes.disabled = value !== who.textContent">
    <button id=yes disabled onclick="send({gone: who.textContent}); sure.close()">Delete</button></dialog>""",
)


@pytest.mark.parametrize(
    ("html", "goal", "write"),
    [
        (RAIL, "delete the member Ada Brandt", {"gone": "Ada Brandt"}),
        (TABS, "set the storage limit to 9", {"limit": "9"}),
        (FOLDED_GROUP, "delete the supplier Cleo Dunn", {"gone": "Cleo Dunn"}),
        (SELECTION, "get rid of Ben Castro", {"gone": "Ben Castro"}),
        (SELECTION, "tick Ada Brandt and Cleo Dunn, then delete", {"gone": "Ada Brandt,Cleo Dunn"}),
        (BY_BUTTON, "set the team of Ben Castro to Support", {"team": "Support"}),
        (ADD_THEN_SAVE, "enter spam.example as the blocked host, then save", {"hosts": "spam.example"}),
        (THEME, "too bright, go to dark mode", {"theme": "dark"}),
        (STATUS, "deactivate this account", {"on": "false"}),
        (GUARDED, "turn on live mode", {"live": "1"}),
        (SHEET, "set the role of Ben Castro to Editor", {"name": "Ben Castro", "role": "Editor"}),
        (CONTEXT_MENU, "right-click budget, choose Rename, type costs and confirm", {"name": "costs"}),
        (TYPED_OUT, "delete Cleo Dunn", {"gone": "Cleo Dunn"}),
    ],
    ids=[
        "rail",
        "tabs",
        "folded group",
        "one ticked",
        "two ticked",
        "field's button",
        "add",
        "theme",
        "switch",
        "guarded switch",
        "sheet",
        "right click",
        "name typed out",
    ],
)
def test_that_and_nothing_else_is_sent(browser, site, html, goal, write):
    ran = browser.run(goal, browser.open(site.page(html)))
    assert sent(site) == [write], ran.result


def test_a_form_is_not_left_by_a_route_in_the_fragment(browser, site):
    form = (
        """<label>Title <input id=title></label> <button onclick="send({title: title.value})">Save</button>"""
    )
    nav = "<a href=#/settings>Settings</a> <a href=#/warehouses>Warehouses</a>"
    page = browser.open(site.page(app("New order", form, nav)) + "#/orders/new")
    ran = browser.run("type Spring into the title and North into the warehouse", page)
    assert (ran.result.status, page.url.rpartition("#")[2]) == ("blocked", "/orders/new"), ran.result
    assert [step.label for step in ran.result.steps] == ["Title"]


def test_a_path_is_followed_folder_by_folder(browser, site):
    def folder(title, names, path):
        rows = "".join(
            f"<tr><td><a href=/f/{name}>{name}</a>"
            f"""<td><button onclick="send({{gone: '{title}/{name}'}})">Delete</button>"""
            for name in names
        )
        return site.page(app(title, f"<table><thead><tr><th>Name<th></thead><tbody>{rows}</table>"), path)

    folder("drafts", ["plan.txt", "notes.txt", "todo.txt"], "f/drafts")
    page = browser.open(folder("Files", ["archive", "drafts", "photos"], "f/"))
    ran = browser.run("delete drafts/notes.txt", page)
    assert sent(site) == [{"gone": "drafts/notes.txt"}], ran.result


def test_a_label_is_not_deleted_with_what_bears_it(browser, site):
    html = app(
        "Savings", """<a href=#>Groceries</a> <button onclick="send({wrong: 1})">Delete wallet</button>"""
    )
    ran = browser.run("get rid of the Groceries label", browser.open(site.page(html)))
    assert (sent(site), ran.result.status) == ([], "blocked"), ran.result


def test_a_place_may_be_the_column_of_a_switch(browser, site):
    def switches(name):
        return "".join(
            f"""<td><input type=checkbox role=switch onchange="send({{name: '{name}', at: '{at}'}})">"""
            for at in ("staging", "live")
        )

    rows = "".join(f"<tr><td>{name}{switches(name)}" for name in ("fast-login", "new-menu", "old-menu"))
    head = "".join(f"<th><button>{name}</button>" for name in ("Name", "staging", "live"))
    html = app("Flags", f"<table><thead><tr>{head}</thead><tbody>{rows}</table>")
    ran = browser.run("switch new-menu on in staging", browser.open(site.page(html)))
    assert sent(site) == [{"name": "new-menu", "at": "staging"}], ran.result


def test_the_command_palette_finds_what_no_link_leads_to(browser, site):
    nav = "".join(
        f"<a href=/c/{name.lower()}>{name}</a> " for name in ("Settings", "Account", "Admin", "More")
    )
    nav += """<input aria-label="Jump to" oninput="hit.hidden = !/^hook/i.test(value)">
    <a id=hit hidden href=/c/x7>Hooks</a>"""
    for name in ("settings", "account", "admin", "more"):
        site.page(app(name, "Nothing yet.", nav), f"c/{name}")
    site.page(app("Hooks", table(bin_button), nav), "c/x7")
    ran = browser.run("delete the hook Ada Brandt", browser.open(site.page(app("Start", "Hi", nav), "c/")))
    assert sent(site) == [{"gone": "Ada Brandt"}], ran.result


def test_opening_never_deletes(browser, site):
    html = app("Savings", """<button onclick="send({wrong: 1})">Delete wallet</button>""")
    ran = browser.run("switch over to the travel wallet", browser.open(site.page(html)))
    assert (sent(site), ran.result.status) == ([], "blocked"), ran.result


def test_a_columns_own_box_is_no_filter(browser, site):
    html = f"""<label><input type=checkbox checked> Role text</label>
    <input type=search aria-label=Search id=query>{table(lambda name, role: role)}"""
    page = browser.open(site.page(app("People", html)))
    ran = browser.run("only the ones whose role is Guest", page)
    assert page.input_value("#query") == "Guest", ran.result
