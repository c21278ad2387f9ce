"""The background tab that proves a change writes nothing, and leaves the user logged in."""

import pytest
from tabhand.protocol.proof import FreshPage, ReadBack

APP = """<h1>Notes</h1><p id=notes></p><script>
localStorage.token ??= "first";
fetch("%s", {method: "POST", body: %s})
  .then(() => fetch("/graphql", {method: "POST", body: '{"query": "{ notes { title } }"}'}))
  .then(() => { notes.textContent = "Buy milk" }, () => localStorage.setItem("token", ""));
</script>"""


def read_back(puppet, site, path, body):
    page = puppet.open(site.page(APP % (path, repr(body))))
    page.get_by_text("Buy milk").wait_for()
    site.requests.clear()
    with puppet.begin(page, cards=None) as run:
        fresh = run.call(ReadBack(method="read_back", run=run.run, table=run.observe().table), FreshPage)
    token = page.evaluate("localStorage.token")
    page.evaluate("localStorage.clear()")
    return fresh, token


@pytest.mark.parametrize(
    ("path", "body"),
    [
        ("/api/auth/refresh", "{}"),
        ("/connect", "grant_type=refresh_token&refresh_token=first"),
        ("/graphql", '{"query": "mutation { refreshToken { token } }"}'),
    ],
)
def test_a_page_that_renews_its_login_and_reads_by_post_is_read_back(puppet, site, path, body):
    fresh, token = read_back(puppet, site, path, body)
    assert token == "first"
    assert "Buy milk" in fresh.page.text


@pytest.mark.parametrize(
    ("path", "body"),
    [
        ("/api/hello", "{}"),
        ("/api/feeds/refresh", "{}"),
        ("/graphql", '{"query": "mutation { refreshToken { token } deleteNote { id } }"}'),
    ],
)
def test_any_other_write_is_neither_sent_nor_seen_to_fail(puppet, site, path, body):
    fresh, token = read_back(puppet, site, path, body)
    assert (fresh.page, site.writes, token) == (None, [], "first")
