def test_a_native_select_takes_the_closest_label_or_names_its_options(visit):
    user = visit("act/lists.html")
    assert user.do("select", "Size", "medium").value == "Medium"
    assert user.do("select", "Size", "cafe").value == "Café"
    assert user.attempt("select", "Size", "Med").detail == "Several options match “Med”: Medium, Medium tall."
    assert "Small, Medium, Medium tall, Café" in user.attempt("select", "Size", "Huge").detail
    assert user.sees("size.value") == "Café"


def test_a_native_multi_select_adds_and_drops(visit):
    user = visit("act/lists.html")
    assert user.do("select", "Days", "Friday").value == "Monday, Friday"
    user.do("select", "Days", "Monday", checked=False)
    assert user.sees("[...days.selectedOptions].map((option) => option.label)") == ["Friday"]


def test_an_option_far_down_a_virtualised_list(visit, both_inputs):
    user = visit("act/lists.html")
    assert user.do("select", "Country", "Uruguay").value == "Uruguay"
    assert user.sees("country.textContent") == "Uruguay"


def test_a_menu_that_commits_on_closing_is_left_closed(visit, site, both_inputs):
    user = visit("act/lists.html")
    assert user.do("select", "Labels", "urgent").wrote
    user.do("select", "Labels", "bug", checked=False)
    assert [request.body for request in site.writes] == ["bug,urgent", "urgent"]


def test_a_list_box_keeps_what_is_picked(visit):
    user = visit("act/lists.html")
    user.do("click", "Red", checked=True)
    user.do("click", "Green", checked=True)
    assert user.page.locator("[aria-selected=true]").count() == 2


def test_a_pane_scrolls_and_loads_while_the_page_stays(visit, both_inputs):
    user = visit("act/lists.html")
    assert user.do("scroll", "Sidebar", "down").changed
    assert user.sees("[scrollY, sidebar.lastChild.textContent]") == [0, "Webhooks"]


def test_the_page_scrolls_until_its_end(visit):
    user = visit("act/lists.html")
    assert user.do("scroll", None, "bottom").changed
    assert not user.do("scroll", None, "down").changed
    assert user.sees("scrollY") > 2000


def test_html_drag_and_drop(visit, both_inputs):
    user = visit("act/lists.html")
    user.do("drag", "Card", to="Finished")
    assert user.sees("window.dropped") == "card 7"


def test_a_failed_select_leaves_the_field_that_had_the_focus_alone(visit):
    user = visit("""<input id=who role=combobox aria-label=Who value=Alice autofocus>
        <div role=combobox aria-label=Space onmousedown="return false" onclick="list.hidden = false">All</div>
        <ul id=list role=listbox hidden><li role=option>Main</ul>""")
    assert "The options are: Main" in user.attempt("select", "Space", "Talk").detail
    assert user.sees("who.value") == "Alice"
