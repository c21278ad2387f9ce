import pytest
from playwright.sync_api import expect
from support.consent import PATIENCE
from tabhand.memory.history import Store

expect.set_options(timeout=PATIENCE * 1000)


@pytest.fixture
def history(browser):
    store = Store(browser.home)
    store.clear()
    yield store
    store.switch(True)
