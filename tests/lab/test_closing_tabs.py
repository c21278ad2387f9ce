"""Closing a tab ends, whatever its page is doing."""


def test_tabs_close_while_their_navigation_commits(puppet, site):
    browser, url = puppet.browser, site.page("<p>Again")
    for _ in range(10):
        page = browser.open(url)
        page.evaluate("setTimeout(() => location.reload())")
        browser.close_tabs()
        assert page.is_closed()
    assert [page.url for page in browser.context.pages] == ["about:blank"]


def test_a_tab_closes_while_its_script_never_yields(puppet, site):
    page = puppet.browser.open(site.page("<script>onpagehide = () => { for (;;); }</script>"))
    puppet.browser.close_tabs()
    assert page.is_closed()
