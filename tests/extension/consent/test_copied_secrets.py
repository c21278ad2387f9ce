"""A password's copy in another frame or on the next page does not reach the host."""

from tabhand.protocol.answers import Content, ReadContent

SECRET = "marigoldpond"


def all_read(run):
    content = run.call(ReadContent(method="read_content", run=run.run), Content)
    return run.observe().model_dump_json() + content.model_dump_json()


def test_a_copy_in_another_frame_is_masked(puppet, site):
    site.page(f"<p>Hello {SECRET}</p><button>Use {SECRET}</button>", "echo.html")
    frame = f"<iframe src={site.other_url('echo.html')}></iframe>"
    page = puppet.open(site.page(f"<input type=password aria-label=Key value={SECRET}>{frame}"))
    with puppet.begin(page, cards=None) as run:
        read = all_read(run)
    assert "Hello [redacted]" in read
    assert SECRET not in read


def logged_in(puppet, site, password):
    site.page(f"<h1>Welcome</h1><p>You gave {password} just now</p>", "welcome.html")
    form = "<form method=post action=/welcome.html><input type=password name=p aria-label=Key></form>"
    page = puppet.open(site.page(form))
    with puppet.begin(page, cards=None) as run:
        run.observe()
        page.get_by_label("Key").press_sequentially(password)
        page.keyboard.press("Enter")
        page.get_by_text("Welcome").wait_for()
        return all_read(run)


def test_a_copy_on_the_next_page_is_masked(puppet, site):
    read = logged_in(puppet, site, SECRET)
    assert "You gave [redacted] just now" in read
    assert SECRET not in read


def test_a_password_that_is_a_short_word_does_not_blank_that_word_on_later_pages(puppet, site):
    assert "You gave admin just now" in logged_in(puppet, site, "admin")
