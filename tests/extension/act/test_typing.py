import pytest


def test_a_query_replaces_the_last_and_enter_sends_it(visit, site, both_inputs):
    site.page("<h1>Found</h1>", "found.html")
    user = visit("act/fields.html")
    effect = user.do("type", "Search", "dogs", enter=True)
    assert [request.query for request in site.requests if request.path == "/found.html"] == [{"q": "dogs"}]
    assert (effect.value, effect.navigated, effect.wrote) == ("dogs", True, False)


def test_fields_that_reformat_filter_and_mask(visit, both_inputs):
    user = visit("act/fields.html")
    assert user.do("type", "Amount", "1").value == "1.00"
    user.do("type", "Filter", "naïve 日本+")
    assert user.do("type", "Code", "123456").value == "12-34-56"
    assert user.sees("[changes, filtered, code.value]") == [["1"], "naïve 日本+", "12-34-56"]


def test_append_and_clear(visit, both_inputs):
    user = visit("act/fields.html")
    user.do("type", "Story", " upon\na time", append=True)
    user.do("type", "Email", ".test", append=True)
    user.do("type", "Search", "")
    assert user.sees("[story.value, email.value, document.forms[0].q.value]") == [
        "Once upon\na time",
        "sam@example.test",
        "",
    ]


def test_text_that_did_not_fit_is_a_failure(visit):
    effect = visit("act/fields.html").attempt("type", "Short", "abcdef")
    assert (effect.outcome, effect.value) == ("failed", "abc")


def test_a_late_suggestion_is_taken(visit, both_inputs):
    user = visit("act/fields.html")
    assert user.do("type", "Customer", "5521").value == "5521 Cedar"
    assert user.sees("customerId.value") == "5521"


@pytest.mark.parametrize(("text", "suggestion"), [("Dune", True), ("5521", False)])
def test_a_suggestion_is_left_when_in_doubt_or_unwanted(visit, text, suggestion):
    user = visit("act/fields.html")
    user.do("type", "Customer", text, suggestion=suggestion)
    assert user.sees("[customer.value, customerId.value, hits.children.length]") == [text, "", 2]


def test_filtered_results_are_not_suggestions(visit):
    user = visit("""<input aria-label=Find
        oninput="setTimeout(() => rows.innerHTML = '<li><a href=/k>kettle</a>', 300)">
        <ul id=rows></ul>""")
    user.do("type", "Find", "kettle")
    assert user.sees("rows.textContent") == "kettle"


def test_a_tag_becomes_a_chip(visit, site, both_inputs):
    user = visit("act/fields.html")
    user.do("type", "Tags", "urgent")
    assert user.page.locator(".chip").all_inner_texts() == ["urgent"]
    assert not site.writes


def test_fields_that_are_redrawn_or_vanish(visit):
    user = visit("act/fields.html")
    assert user.do("type", "Redrawn", "hello").value == "hello"
    user.look()
    result = user.act(user.action("type", "Shy", "hello"))
    assert result.verdict == "stale" or result.effects[0].outcome == "failed"
    assert user.sees("[...document.querySelectorAll('input')].filter((i) => i.value === 'hello').length") == 1


def test_text_never_follows_the_focus_into_a_password(visit):
    user = visit(
        "<input aria-label=Name onkeydown='pw.focus()'><input id=pw type=password aria-label=Password>"
    )
    user.attempt("type", "Name", "Sam")
    assert user.sees("pw.value") == ""


@pytest.mark.parametrize(
    ("name", "kind", "value", "held"),
    [
        ("Day", "date", "2027-03-04", "2027-03-04"),
        ("Hour", "time", "14:30", "14:30"),
        ("Moment", "date", "2027-03-04", "2027-03-04T08:15"),
        ("Hinted", "date", "2027-03-04", "04.03.2027"),
        ("Filled", "date", "2027-03-04", "Mar 4, 2027"),
        ("Livraison", "date", "2027-03-04", "04/03/2027"),
        ("Stamp", "date", "2027-03-04", "2027-03-04 06:15:00"),
        ("Alarm", "time", "14:30", "2:30 PM"),
        ("Level", "text", "37", "37"),
    ],
)
def test_a_value_is_written_as_its_field_wants(visit, name, kind, value, held):
    user = visit("act/fields.html")
    effect = user.do("type", name, value, value_kind=kind)
    assert effect.value == user.page.get_by_label(name).input_value() == held


def test_a_slider_goes_by_keys_and_keeps_to_its_range(visit, both_inputs):
    user = visit("act/fields.html")
    user.do("type", "Heat", "6.5")
    assert user.attempt("type", "Heat", "11").detail == "It goes from 0 to 10."
    assert user.sees("heat.ariaValueNow") == "6.5"


def test_an_editor_that_is_a_frames_body(visit, both_inputs):
    user = visit("<iframe srcdoc='<body contenteditable aria-label=Message>Old'></iframe>")
    user.do("type", "Message", "New text")
    assert user.sees("frames[0].document.body.innerText") == "New text"
