"""The demo shop as a test's site."""

from collections import namedtuple
from contextlib import contextmanager

from tabhand.apps.demo.shop import open_shop

Visit = namedtuple("Visit", "shop page")
ADD = "add the Espresso cup to my cart"


@contextmanager
def shopping(browser):
    with open_shop() as shop:
        page = browser.open(f"{shop.url}/login")
        page.get_by_role("button", name="Sign in").click()
        page.wait_for_url(f"{shop.url}/")
        yield Visit(shop, page)
