import pytest
from support.consent import SHOP


@pytest.fixture(autouse=True)
def default_preferences(request):
    """The browser is shared, so no test may leave a site rule behind."""
    puppet = request.getfixturevalue("puppet") if "puppet" in request.fixturenames else None
    yield
    if puppet:
        puppet.browser.scratch.in_worker("chrome.storage.local.clear()")


@pytest.fixture
def shop(puppet, site):
    return puppet.open(site.url(SHOP))
