import pytest
from support.tables import named, names


def test_each_kind_of_control_is_listed_once_and_nothing_else_is(read):
    table = read("finding.html")
    assert [(element.role, element.name) for element in table.elements] == [
        ("clickable", "Show more"),
        ("clickable", "Show less"),
        ("button", "Inside"),
        ("clickable", "Apple"),
        ("clickable", "Pear"),
        ("clickable", "Old name"),
        ("clickable", "Card one"),
        ("clickable", "red circle"),
        ("link", "FAQ open"),
        ("link", "FAQ closed"),
        ("link", "yesterday"),
        ("tab", "General"),
        ("checkbox", "I agree to the terms"),
        ("link", "terms"),
        ("button", "Rename"),
        ("button", "Rename"),
        ("scroller", "Sidebar"),
        ("button", "Far below"),
    ]
    assert {element.state for element in table.elements} == {"ready"}
    assert "double_click" in named(table, "Old name").operations
    assert "drag" in named(table, "Card one").operations
    assert named(table, "I agree to the terms").checked is True
    assert named(table, "General").selected is True
    assert named(table, "Sidebar").can_scroll_down
    assert [table.row_of(e).text for e in table.elements if e.name == "Rename"] == ["Trip", "Work"]
    assert table.can_scroll_down and not table.can_scroll_up


def test_a_row_reads_the_same_under_the_pointer(reading):
    page, run = reading("finding.html")
    page.hover(".chat")
    table = run.observe()
    assert [table.row_of(e).text for e in table.elements if e.name == "Rename"] == ["Trip", "Work"]


def test_collapsed_controls_name_their_opener(read):
    table = read("collapsed.html")
    hidden = {e.name: table.element(e.opener).name for e in table.elements if e.state == "collapsed"}
    assert hidden == {
        "Archive": "Old mail",
        "Older": "Old mail",
        "2019": "Older",
        "Sign out": "Account",
        "Port": "Advanced",
        "Export": "Second tab",
        "Kettles": "Products",
    }
    assert [e.state for e in table.elements if e.name == "Archive"] == ["collapsed", "ready"]
    assert "type" in named(table, "Port").operations
    assert "hover" in named(table, "Products").operations
    assert named(table, "Account").expanded is False
    assert "Sign out" not in table.text


def test_frames_are_read_in_place_and_hidden_ones_are_not(read, site):
    site.page("<!doctype html><body style='margin:0'><input aria-label=Postcode><p>Pay here", "pay.html")
    site.page("<button>Unseen</button>", "unseen.html")
    table = read(f"""<body style="margin:0"><h1>Checkout</h1><button>Before</button>
        <iframe src="{site.other_url("pay.html")}"
          style="position:absolute;left:200px;top:150px;border:5px solid">
        </iframe><iframe src="unseen.html" hidden></iframe><div id=host></div><button>After</button>
        <script>host.attachShadow({{mode: "closed"}}).innerHTML =
            "<iframe width=120 srcdoc='<a href=/x>Shadowed</a>'></iframe>"</script>""")
    assert names(table) == ["Before", "Postcode", "Shadowed", "After"]
    postcode = named(table, "Postcode")
    assert postcode.frame_origin == site.other_url().rstrip("/")
    assert (postcode.box[:2], postcode.section) == ((205, 155), "Checkout")
    assert named(table, "Shadowed").frame_origin == ""
    assert table.text.index("Before") < table.text.index("Pay here") < table.text.index("After")


def test_custom_selects_and_editors_appear_once(read):
    table = read("""
        <label for=c>Country</label>
        <select id=c hidden><option>Chile<option selected>Peru</select>
        <span class="fancy-select" tabindex=0><span style="cursor:pointer">Peru</span> <b>▾</b></span>
        <div><label>Plan</label><div class="ui selection dropdown"><input type=hidden name=plan>
          <div class="default text">Pick one</div>
          <div class=menu hidden><div class=item>Free</div><div class=item>Paid</div></div></div></div>
        <div><label for=b>Body</label><textarea id=b hidden></textarea>
          <div contenteditable><p>Hello</p><p><a href=/x>team</a></p></div></div>
        <div><label>Script</label><div class=CodeMirror><textarea></textarea>
          <pre class=CodeMirror-line>a = 1</pre><pre class=CodeMirror-line>b = 2</pre></div></div>
        <div><label>Due <input readonly class=datepicker></label><label>Id <input readonly></label></div>
        <label>Volume <input type=range max=11 value=3></label>""")
    assert [(e.name, e.input_type, e.value, e.operations[0]) for e in table.elements] == [
        ("Country", "select", "Peru", "select"),
        ("Plan", "select", "", "select"),
        ("Body", "rich", "Hello\nteam", "type"),
        ("Script", "code", "a = 1\nb = 2", "type"),
        ("Due", "text", "", "type"),
        ("Id", "text", "", "click"),
        ("Volume", "range", "3", "type"),
    ]
    assert [option.label for option in named(table, "Country").options] == ["Chile", "Peru"]
    assert [option.label for option in named(table, "Plan").options] == ["Free", "Paid"]
    assert (named(table, "Volume").minimum, named(table, "Volume").maximum) == ("0", "11")


def test_menus_that_share_an_id_keep_their_own_openers(read):
    menu = "<div><button id=m>{0}</button><div aria-labelledby=m hidden><a href=/x>In {0}</a></div></div>"
    table = read(menu.format("File") + menu.format("Edit"))
    assert [table.element(named(table, f"In {name}").opener).name for name in ("File", "Edit")] == [
        "File",
        "Edit",
    ]


def test_a_drawn_switch_and_its_hidden_input_are_one_control(read):
    table = read("""<p>Alerts <input type=checkbox hidden checked>
        <span class=switch style="cursor:pointer;display:inline-block;width:30px;height:16px"></span></p>""")
    assert [(e.role, e.name, e.checked) for e in table.elements] == [("checkbox", "Alerts", True)]


def test_hover_rules_are_found_in_nested_css(read):
    table = read("""<style>.on-hover { display: none }
        .on-hover { &:is(.group:hover *) { @media (min-width: 1px) { display: inline } } }</style>
        <p class=group>Trip <button class=on-hover>Rename</button></p>""")
    assert named(table, "Rename").state == "ready"


@pytest.mark.parametrize(("on_box", "on_label"), [("id=m", "for=m"), ("aria-labelledby=m", "id=m")])
def test_a_menu_opened_by_a_checkbox_has_it_as_opener(read, on_box, on_label):
    table = read(f"""<style>:not(:checked) ~ .menu {{ display: none }}</style><nav style="position:relative">
        <input type=checkbox {on_box} role=button aria-haspopup=true
          style="position:absolute;inset:0;width:100%;height:100%;opacity:0">
        <label {on_label}>More</label><div class=menu><a href=/move>Move</a></div></nav>""")
    assert [(e.name, e.state, e.opener) for e in table.elements] == [
        ("More", "ready", None),
        ("Move", "collapsed", 1),
    ]


def test_targets_with_only_a_listener_are_found_in_frames_of_any_process(reading, site):
    def frame(name, server, inner=""):
        listen = "<script>target.addEventListener('click', () => {})</script>"
        site.page(f"<p id=target>{name}</p><p>Plain</p>{listen}{inner}", f"listening/{name}")
        return f"<iframe height=300 src={server(f'listening/{name}')}></iframe>"

    _, run = reading(frame("Near", site.url) + frame("Far", site.other_url, frame("Nested", site.url)))
    assert [names(run.observe()) for _ in range(2)] == [["Near", "Far", "Nested"]] * 2
