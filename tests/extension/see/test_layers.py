import pytest
from support.tables import named

BEHIND = "<button>Behind</button><button style='display:block;margin-top:2000px'>Far behind</button>"
INSIDE = "<h2>Rename</h2><label>Title <input></label><button>Save</button>"
BACKDROP = "position:fixed;inset:0;background:#0008"
PANEL = "position:fixed;left:30%;top:30%;background:white"


@pytest.mark.parametrize(
    "dialog",
    [
        f"<dialog id=d>{INSIDE}</dialog><script>d.showModal()</script>",
        f"<div style='{BACKDROP}'></div><div style='{PANEL}'>{INSIDE}</div>",
        f"<div style='{BACKDROP}'><div style='margin:20%;background:white'>{INSIDE}</div></div>",
        f"<div role=dialog aria-modal=true style='{PANEL}'>{INSIDE}</div>",
    ],
    ids=["native", "beside a backdrop", "inside a backdrop", "aria-modal"],
)
def test_a_modal_puts_the_rest_behind_it(read, dialog):
    table = read(BEHIND + dialog)
    assert [(e.name, e.state, e.dialog, bool(e.operations)) for e in table.elements] == [
        ("Behind", "behind_modal", None, False),
        ("Far behind", "behind_modal", None, False),
        ("Title", "ready", "Rename", True),
        ("Save", "ready", "Rename", True),
    ]
    assert named(table, "Title").form == named(table, "Save").form is not None


def test_a_menu_hangs_from_a_portal_of_no_height(read):
    table = read("""<button>More</button><div style="position:absolute;top:0;left:0;width:100%"><div>
        <ul role=menu style="position:absolute;top:40px"><li role=menuitem>Rename</li></ul></div></div>
        <div style="position:absolute;top:-900px;left:0"><button>Parked</button></div>""")
    assert [e.name for e in table.elements if e.state == "ready"] == ["More", "Rename"]


def test_a_full_screen_app_is_no_modal(read):
    table = read("""<div style="position:fixed;inset:0;background:#eee"></div>
        <div style="position:absolute;inset:0"><button>Work</button></div>""")
    assert (named(table, "Work").state, named(table, "Work").dialog) == ("ready", None)


@pytest.mark.parametrize(("height", "state"), [(0, "covered"), (3000, "ready")])
def test_a_banner_covers_only_what_cannot_be_scrolled_clear(read, height, state):
    table = read(f"""<div style="height:{height}px"></div>
        <button style="position:absolute;top:calc(100vh - 50px)">Under</button>
        <div style="position:fixed;inset:auto 0 0;height:90px"><button>Accept</button></div>""")
    assert (named(table, "Under").state, named(table, "Accept").state) == (state, "ready")


def test_notices_are_found_by_role_or_class(read):
    table = read("""<div class="alert alert-success">Saved <button>×</button></div>
        <ul class=errorlist><li>Enter a date.</li></ul><div role=status>3 results</div>
        <div class="alert" hidden>Unseen</div><button class="btn-success">Go</button>
        <span class="badge badge-warning">Late</span><div class=message>Hi Ann</div>""")
    assert [(n.text, n.kind) for n in table.notices] == [
        ("Saved", "success"),
        ("Enter a date.", "error"),
        ("3 results", "info"),
    ]


def test_a_toast_that_came_and_went_is_told_once(reading):
    page, run = reading("<p>Page")
    assert run.observe().notices == []
    page.evaluate("""async () => {
        document.body.insertAdjacentHTML("beforeend", "<div class='toast toast-error'>Not sent</div>");
        await new Promise((done) => setTimeout(done));
        document.querySelector(".toast").remove();
    }""")
    assert [(n.text, n.kind) for n in run.observe().notices] == [("Not sent", "error")]
    assert run.observe().notices == []


def test_native_validation_is_a_notice_until_the_field_is_mended(reading):
    page, run = reading("<form><label>Email <input required></label><button>Send</button></form>")
    assert not named(run.observe(), "Email").invalid
    page.click("button")
    table = run.observe()
    assert named(table, "Email").invalid
    assert [n.text for n in table.notices] == [
        f"Email: {page.evaluate('document.forms[0][0].validationMessage')}"
    ]
    page.fill("input", "a")
    assert run.observe().notices == []


def test_a_web_component_that_repeats_its_fields_invalid_event_is_still_read(reading):
    page, run = reading("""<text-field></text-field><button>Send</button><script>
        customElements.define("text-field", class extends HTMLElement {
          connectedCallback() {
            this.attachShadow({mode: "open"}).innerHTML = "<label>Email <input required></label>";
            const field = this.shadowRoot.querySelector("input");
            field.oninvalid = (event) => this.dispatchEvent(new Event(event.type, event));
            document.querySelector("button").onclick = () => field.reportValidity();
          }
        })</script>""")
    run.observe()
    page.click("button")
    assert [element.name for element in run.observe().elements] == ["Email", "Send"]


def test_a_human_check_is_an_obstacle_until_solved_and_is_never_offered(reading):
    page, run = reading(
        "<label><input type=checkbox> I'm not a robot</label><label><input type=checkbox> Enable CAPTCHA"
    )
    table = run.observe()
    assert table.obstacle.kind == "human_check"
    assert [element.operations for element in table.elements] == [[], ["click"]]
    page.check("input >> nth=0")
    assert run.observe().obstacle is None


def test_a_toast_is_not_told_again_for_fading_out(reading):
    page, run = reading("<div class=toast id=toast>Saved</div>")
    assert [notice.text for notice in run.observe().notices] == ["Saved"]
    page.evaluate("toast.classList.add('leaving')")
    page.evaluate("toast.remove()")
    assert run.observe().notices == []


def test_talk_of_captchas_is_no_human_check(read):
    table = read("""<div id=captcha-tab><button>Captcha</button></div>
        <p><input type=checkbox aria-label="Select: fix the captcha bug"></p>""")
    assert table.obstacle is None
    assert all(element.operations for element in table.elements)


def test_a_toast_above_a_dialog_is_not_taken_for_it(read):
    table = read("""<button>Page</button>
        <div style="position: fixed; inset: 0; display: grid; place-items: center">
          <div class=backdrop style="position: fixed; inset: 0; z-index: -1"></div>
          <div role=dialog aria-label=Remove><button>Cancel</button></div></div>
        <div style="position: fixed; bottom: 0">Saved <button>Undo</button></div>""")
    assert [(e.name, e.state, e.dialog) for e in table.elements] == [
        ("Page", "behind_modal", None),
        ("Cancel", "ready", "Remove"),
        ("Undo", "ready", None),
    ]
