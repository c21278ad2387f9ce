"""One browser session, with everything recorded that reaches the host, the disk or the network."""

import json
import re
import shutil
import stat
from types import SimpleNamespace
from urllib.parse import urlsplit

import pytest
from support.shopping import shopping
from tabhand.apps.demo.catalogue import GOAL
from tabhand.install.launcher import HOST_COMMAND
from tabhand.lab.browser import lab_browser

SECRETS = {
    "password": "canary-Pw-83191",
    "shown": "canary-Shown-55217",
    "code": "739104",
    "card": "4242424242424242",
    "token": "c4n4ryT0k3n9f8e7d6c5b4a39281706f5e4d",
}
TYPED_IN_GOAL = "canary-Goal-60412"
ACCOUNT = """<title>Heliotrope account</title><h1>Heliotrope account</h1>
<form method=post action=/account>
  <label>Nickname <input name=nickname></label>
  <label>Password <input id=password type=password oninput="this.setAttribute('value', this.value)"></label>
  <label>New password <input id=shown name=new_password></label>
  <label><input type=checkbox> Trust code <input id=code autocomplete=one-time-code></label>
  <label>Card <input id=card autocomplete=cc-number></label>
  <p id=echo></p><a href="/export?access_token={token}">Export</a><button>Save</button>
</form>
<script>oninput = () => echo.textContent = `You typed ${{password.value}} and ${{code.value}}`</script>"""


@pytest.fixture(scope="module")
def session(tmp_path_factory, shared_site, fetched_model):
    folder = tmp_path_factory.mktemp("privacy")
    wire, calls, net_log = folder / "wire", folder / "calls", folder / "net.json"
    trace = ("strace", "-f", "--seccomp-bpf", "-qq", "-e", "trace=socket,connect", "-Ao", str(calls))
    host = [
        "/bin/sh",
        "-c",
        'tee -a "$0" | "$@"',
        str(wire),
        *trace * bool(shutil.which("strace")),
        *HOST_COMMAND,
    ]
    places = {"home": folder / "home", "profile": folder / "profile"}
    with lab_browser(host=host, flags=[f"--log-net-log={net_log}"], **places) as browser:
        with shopping(browser) as visit:
            browser.run_from_popup(GOAL, visit.page)
            assert visit.shop.cart == {"Steel kettle": 1}

        url = shared_site.page(ACCOUNT.format(token=SECRETS["token"]))
        page = browser.open(f"{url}?session_token={SECRETS['token']}")
        for field in ("password", "shown", "code", "card"):
            page.fill(f"#{field}", SECRETS[field])
        browser.run_from_popup("type Marigold into the nickname field", page)
        assert page.input_value("[name=nickname]") == "Marigold"

        page = browser.open(url)
        browser.run_from_popup(f"type {TYPED_IN_GOAL} into the password field", page)
        typed = page.evaluate("[...document.querySelectorAll('input')].map((input) => input.value)")
    return SimpleNamespace(wire=wire.read_bytes(), calls=calls, net_log=net_log, typed=typed, **places)


def stored_bytes(*folders):
    return b"".join(path.read_bytes() for folder in folders for path in folder.rglob("*") if path.is_file())


@pytest.mark.parametrize("name", SECRETS)
def test_no_secret_reaches_the_host_or_its_files(session, name):
    assert b"Heliotrope account" in session.wire
    assert b"You typed" in session.wire
    assert SECRETS[name].encode() not in session.wire + stored_bytes(session.home)


def test_a_password_in_a_goal_is_neither_used_nor_stored(session):
    assert TYPED_IN_GOAL not in "".join(session.typed)
    stored = stored_bytes(session.home, session.profile / "Default" / "Local Extension Settings")
    assert b"Marigold" in stored, "the recent goals should be among what was searched"
    assert TYPED_IN_GOAL.encode() not in stored


def test_the_log_has_counts_and_timings_and_no_words_of_page_or_goal(session):
    log = (session.home / "logs" / "host.log").read_text()
    assert len(re.findall(r"run \w+: \d+ steps in \d+ ms", log)) == 3
    assert not re.search("kettle|hearth|heliotrope|marigold|nickname|localhost|127.0.0.1", log, re.IGNORECASE)


def test_stored_files_are_owner_only(session):
    modes = {path: stat.S_IMODE(path.lstat().st_mode) for path in [session.home, *session.home.rglob("*")]}
    assert len(modes) > 4
    assert [path for path, mode in modes.items() if mode & 0o077 and not path.is_symlink()] == []


@pytest.mark.skipif(not shutil.which("strace"), reason="needs strace")
def test_the_host_opens_no_network_socket(session):
    calls = session.calls.read_text()
    assert "socket(AF_UNIX" in calls
    assert "AF_INET" not in calls


def test_the_extension_and_its_pages_request_nothing_off_the_machine(session):
    events = (event.get("params", {}) for event in json.loads(session.net_log.read_text())["events"])
    # The browser's own requests have no initiator.
    asked = {urlsplit(e["url"]).hostname for e in events if "://" in e.get("initiator", "") and "url" in e}
    assert asked
    assert asked <= {"localhost", "127.0.0.1"}
