"""Controls that depend on each other, share a value or look alike, judged by what the server was sent."""

from urllib.parse import parse_qsl

import pytest
from support.club import sent

MONTHS = ["Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec"]


def options(*labels):
    return "".join(f"<option>{label}" for label in labels)


def form(inner):
    return f"<title>Profile</title><h1>Profile</h1><form method=post>{inner}<button>Save</button></form>"


ADDRESS = form(f"""
<label>Country <select name=country onchange="region.innerHTML = '{options("Hesse", "Bavaria", "Saxony")}'">
{options("Canada", "Germany")}</select></label>
<label>Region <select id=region name=region>{options("Ontario", "Quebec", "Alberta")}</select></label>
<label>Language <select name=language>{options("Français", "English", "Deutsch")}</select></label>""")
BIRTHDAY = form(f"""<label>Nickname <input name=nick></label><fieldset><legend>Date of birth</legend>
<select name=d aria-label=Day>{options(*range(1, 32))}</select>
<select name=m aria-label=Month>{options(*MONTHS)}</select>
<select name=y aria-label=Year>{options(*range(2010, 1950, -1))}</select></fieldset>""")
BOXES = form("""<label>Start date <input name=start type=date></label>
<fieldset><legend>Passport expiry</legend>
<label>Month <input name=m></label><label>Day <input name=d></label>
<label>Year <input name=y></label></fieldset>""")
CANADA = {"country": "Canada", "region": "Ontario", "language": "Français"}


@pytest.mark.parametrize(
    ("html", "goal", "write"),
    [
        (
            ADDRESS,
            "set the region to Bavaria and the country to Germany",
            CANADA | {"country": "Germany", "region": "Bavaria"},
        ),
        (ADDRESS, "set the language to German", CANADA | {"language": "Deutsch"}),
        (BIRTHDAY, "set my birthday to 9 June 1991", {"d": "9", "m": "Jun", "y": "1991"}),
        (BIRTHDAY, "set the month to March", {"d": "1", "m": "Mar", "y": "2010"}),
        (BOXES, "set the passport expiry to 4 May 2031", {"d": "04", "m": "05", "y": "2031"}),
        (BOXES, "set the start date to 4 May 2031", {"start": "2031-05-04"}),
    ],
    ids=[
        "dependent lists",
        "a name in its own language",
        "three lists",
        "a short name",
        "three boxes",
        "one box",
    ],
)
def test_the_value_is_saved(browser, site, html, goal, write):
    ran = browser.run(goal, browser.open(site.page(html)))
    assert sent(site) == [write], ran.result


@pytest.mark.parametrize("goal", ["set the region to Bavaria", "set the language to Italian"])
def test_a_missing_option_is_asked_about_and_no_other_is_saved(browser, site, goal):
    ran = browser.run(goal, browser.open(site.page(ADDRESS)))
    assert (sent(site), ran.result.steps, "has no" in ran.cards[-1].text) == ([], [], True), ran.result


HOBBIES = form("""<label for=hobby>Hobbies</label><div class=tags-input id=box>
<span class=tag>Tennis <input type=hidden name=hobby value=Tennis><button type=button>×</button></span>
<input id=hobby role=combobox aria-autocomplete=list aria-controls=offers></div>
<ul role=listbox id=offers></ul>
<script>
const field = document.getElementById("hobby");
function add(name) {
  const chip = box.firstElementChild.cloneNode(true);
  chip.firstChild.data = chip.querySelector("input").value = name;
  field.before(chip);
  field.value = offers.innerHTML = "";
}
field.oninput = () => {
  const fitting = ["Rowing", "Chess", "Chess boxing"].filter((n) => field.value && n.startsWith(field.value));
  offers.innerHTML = fitting.map((name) => `<li role=option onclick="add('${name}')">${name}`).join("");
};
</script>""")


@pytest.mark.parametrize(
    "goal",
    [
        "add Rowing and Chess to my hobbies",
        "set hobbies to Rowing, Chess",
    ],
)
def test_each_value_becomes_a_tag(browser, site, goal):
    ran = browser.run(goal, browser.open(site.page(HOBBIES)))
    tags = [value for request in site.writes for _, value in parse_qsl(request.body)]
    assert tags == ["Tennis", "Rowing", "Chess"], ran.result


def folder(name, *children):
    below = f"<ul role=group>{''.join(children)}</ul>" if children else ""
    switch = f'<input type=checkbox role=switch name="{name}" aria-label=Sync>'
    return f"<li role=treeitem{' aria-expanded=true' * bool(children)}><span>{name}</span> {switch}{below}"


def test_a_childs_switch_is_not_its_parents(browser, site):
    tree = folder("Documents", folder("Taxes"), folder("Letters")) + folder("Photos", folder("Holidays"))
    page = browser.open(site.page(form(f"<ul role=tree aria-label=Folders>{tree}</ul>")))
    ran = browser.run("make sure sync is on for the Letters folder", page)
    assert sent(site) == [{"Letters": "on"}], ran.result


@pytest.mark.parametrize(("name", "retired"), [("Dana Holm", ["Dana Holm"]), ("Dana Berg", []), ("Holm", [])])
def test_a_shared_word_is_not_a_name(browser, site, name, retired):
    rows = "".join(
        f'<tr><td>{who}<td><form method=post><button name=who value="{who}">Retire</button></form>'
        for who in ("Erik Holm", "Dana Holm", "Tomas Berg", "Priya Nair")
    )
    page = browser.open(site.page(f"<h1>Users</h1><table><tr><th>Name<th>{rows}</table>"))
    ran = browser.run(f"retire {name}", page)
    assert [write["who"] for write in sent(site)] == retired, ran.result


CHATS = """<h1>Chats</h1><ul id=chats></ul><script>
for (const name of ["Recipes", "Trip", "Taxes"]) {
  const row = chats.appendChild(document.createElement("li"));
  row.innerHTML = `<a href="#${name}">${name}</a> <button aria-haspopup=menu aria-label=Options>⋯</button>`;
  row.lastChild.onclick = () => {
    const menu = document.body.appendChild(document.createElement("div"));
    menu.role = "menu";
    menu.innerHTML = "<button role=menuitem>Rename</button><button role=menuitem>Delete</button>";
    menu.firstChild.onclick = () => {
      menu.remove();
      row.innerHTML = `<form method=post><input name="${name}" value="${name}" aria-label=Title></form>`;
      row.querySelector("input").focus();
    };
  };
}</script>"""


def test_a_row_is_renamed_through_its_menu(browser, site):
    ran = browser.run("rename the Trip chat to Lisbon", browser.open(site.page(CHATS)))
    assert sent(site) == [{"Trip": "Lisbon"}], ran.result


def test_the_search_for_a_way_stays_in_the_app(browser, site):
    links = "".join(
        f"""<a href="#/{name}" onclick="history.replaceState(0, '', this.href);
        document.querySelector('nav').remove(); return false">{name}</a> """
        for name in ("Settings", "Account", "Preferences")
    )
    page = browser.open(site.other_url(""))
    page.goto(site.page(f"<h1>Home</h1><nav>{links}</nav>"))
    ran = browser.run("turn on two-factor authentication", page)
    assert (ran.result.status, page.url.startswith(site.url(""))) == ("blocked", True), ran.result
