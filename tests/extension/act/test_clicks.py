import pytest
from tabhand.lab.puppet import in_background


def test_a_styled_checkbox_is_ticked_once_and_its_link_left_alone(visit, both_inputs):
    user = visit("act/clicks.html")
    first = user.do("click", "I agree to the terms of use", checked=True)
    second = user.do("click", "I agree to the terms of use", checked=True)
    assert user.sees("terms.checked")
    assert user.page.url.endswith("clicks.html")
    assert (first.changed, second.changed) == (True, False)


def test_a_box_that_refuses_is_a_failure(visit):
    effect = visit("act/clicks.html").attempt("click", "Locked", checked=True)
    assert (effect.outcome, effect.detail) == ("failed", "It stayed off.")


def test_a_handler_that_wants_a_real_click_works_or_shows_no_effect(visit, both_inputs, trusted):
    user = visit("act/clicks.html")
    assert user.do("click", "Continue").changed == trusted
    assert user.sees("did") == (["trusted"] if trusted else [])


def test_hover_and_focus_styling_is_no_change(visit):
    effect = visit("act/clicks.html").do("click", "Dead")
    assert not (effect.changed or effect.wrote or effect.navigated)


def test_what_only_hover_shows_is_reached(visit, both_inputs):
    user = visit("act/clicks.html")
    user.do("click", "Options", row="Trip")
    user.do("click", "Kettles")
    assert user.sees("did") == ["trip", "kettles"]


def test_a_chain_of_openers_is_opened(visit):
    user = visit("act/clicks.html")
    user.do("click", "Flush")
    assert user.sees("did") == ["true flush"]


def test_far_and_under_a_sticky_header_get_real_clicks(visit):
    user = visit("act/clicks.html")
    user.do("click", "Far")
    user.sees("scrollTo(0, 150)")
    user.do("click", "Continue")
    assert user.sees("did") == ["true far", "trusted"]


def test_double_click(visit, both_inputs):
    user = visit("<p role=button tabindex=0 ondblclick='this.textContent = event.detail'>Rename</p>")
    user.do("double_click", "Rename")
    assert user.page.inner_text("p") == "2"


def test_a_menu_that_closed_meanwhile_is_opened_again(visit):
    user = visit("act/clicks.html")
    user.do("click", "More")
    user.look()
    user.sees("menu.remove()")
    assert user.act(user.action("click", "Mute")).verdict == "acted"
    assert user.sees("did") == ["mute"]


def test_a_button_is_not_pressed_again_to_bring_its_toast_back(visit):
    user = visit("""<script>adds = 0</script><p id=toast></p>
        <button onclick="adds++; toast.innerHTML = '<button>Undo</button>'">Add</button>""")
    user.do("click", "Add")
    user.look()
    user.sees("toast.innerHTML = ''")
    assert user.act(user.action("click", "Undo")).verdict == "stale"
    assert user.sees("adds") == 1


@pytest.mark.parametrize(
    "meanwhile",
    [
        "[a.textContent, b.textContent] = [b.textContent, a.textContent]",
        "document.querySelector('button').disabled = true",
        "document.querySelector('li').hidden = true",
        "wall.hidden = false",
    ],
    ids=["rows reused", "disabled", "hidden", "covered"],
)
def test_a_target_that_changed_during_approval_is_stale(visit, puppet, meanwhile):
    user = visit(
        """<script>gone = []</script><ul onclick="gone.push(event.target.previousSibling.textContent)">
        <li><span id=a>Invoice 1042</span><button>Delete</button>
        <li><span id=b>Invoice 1043</span><button>Delete</button></ul>
        <div id=wall hidden style="position: fixed; inset: 0; background: #0008"></div>""",
        cards=None,
    )
    user.look()
    result = in_background(user.act, user.action("click", "Delete", row="1042"))
    puppet.cards.wait()
    user.sees(meanwhile)
    puppet.cards.press("Approve")
    assert result.result(30).verdict == "stale"
    assert user.sees("gone") == []


def test_a_button_in_the_pages_own_modal(visit):
    user = visit("""<dialog id=order><form method=dialog><button value=yes>Confirm</button></form></dialog>
        <script>order.showModal()</script>""")
    assert user.do("click", "Confirm").changed
    assert user.sees("order.returnValue") == "yes"


def test_a_form_in_a_frame_of_another_site(visit, site, both_inputs, trusted):
    site.page(
        """<div style="height: 400px"></div><form method=post action=/framed>
        <label>Postcode <input name=code></label>
        <input type=hidden name=real><button onclick="real.value = event.isTrusted">Send</button></form>""",
        "inner.html",
    )
    user = visit(f"<div style='height: 1500px'></div><iframe src='{site.other_url('inner.html')}'></iframe>")
    assert user.do("type", "Postcode", "10115").value == "10115"
    assert user.do("click", "Send").wrote
    assert [request.body for request in site.writes] == [f"code=10115&real={str(trusted).lower()}"]


def test_what_lies_over_a_frame_never_gets_its_click(visit, site):
    site.page("<button onclick=\"fetch('/inner', {method: 'POST'})\">Send</button>", "under.html")
    user = visit(f"""<iframe src="{site.other_url("under.html")}"></iframe>
        <div id=cover hidden onclick="fetch('/cover', {{method: 'POST'}})"
          style="position: fixed; left: 0; top: 0; width: 400px; height: 200px"></div>""")
    user.look()
    user.sees("cover.hidden = false")
    user.act(user.action("click", "Send"))
    assert [request.path for request in site.writes] == ["/inner"]


def test_keys(visit, both_inputs):
    user = visit("""<input aria-label=Note><script>keys = []
        onkeydown = (event) => { keys.push([event.key, event.ctrlKey, event.target.localName]); return false }
        </script>""")
    user.do("press", None, "Escape")
    user.do("press", "Note", "Control+s")
    assert user.sees("keys") == [["Escape", False, "body"], ["s", True, "input"]]


def test_a_click_that_would_land_on_something_else_is_swallowed(visit):
    # The rows shift as the button goes down, after the aim was last checked.
    user = visit("""<script>did = []; addEventListener("pointerdown", () => ad.hidden = false, true)</script>
        <button id=ad hidden onclick="did.push('ad')">Offer</button>
        <button onclick="did.push('keep')">Keep</button>""")
    user.do("click", "Keep")
    assert user.sees("did") == ["keep"]


def test_a_dismissed_dialog_is_not_brought_back(visit):
    user = visit("""<button aria-haspopup=dialog onclick="ask.show()">Remove</button>
        <dialog id=ask><button onclick="window.removed = true">Yes</button></dialog>""")
    user.do("click", "Remove")
    user.look()
    user.sees("ask.close()")
    assert user.act(user.action("click", "Yes")).verdict == "stale"
    assert not user.sees("ask.open || window.removed")
