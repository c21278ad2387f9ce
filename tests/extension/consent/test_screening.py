"""The rule that takes secrets out of what is stored. Brackets mark what it must mask."""

import re

import pytest
from tabhand.apps.host.secrecy import Screen
from tabhand.protocol.actions import Action

PLAIN = """<title>Desk</title><h1>Order Qz81LmP4</h1><p>Ticket 1042</p>
  <button>Pin</button><button>Save</button>
  <label>Title <input></label><label>Zip code <input></label><label>PIN code <input></label>
  <label>Project key <input></label><label>Discount code <input></label>"""
WITH_SECRET_FIELDS = """<title>Router</title><label>User <input></label><label>Network name <input></label>
  <label>Line one <input type=password></label><label>Zip code <input></label>
  <button>Save</button><button>Verify</button><a href=/help>Help</a>"""

ANYWHERE = [
    "log in as ada with password [canary-1]",
    "sign in as sam / [hunter2]",
    "log in as pat [bluehorse] and open the orders",
    "set the network key to [bluehorsebattery] and save",
    "change my password to [correct horse battery staple], then save",
    "change the password from [oldhorse to newhorse]",
    'set the password for dana to "[blue and green]"',
    "type [bluehorse] into the password field",
    "use [tulip-77] as the API key",
    "[hunter2] is my password",
    "password: [tulip]",
    "my pin is [4821]",
    "cvv [123] and pay",
    "enter [482913] and verify",
    "user pat, [Xk29mmQ7]",
    "Passwort ist [hunter2]",
    "把密码改为[hunter2]并保存",
    "pay with [4111 1111 1111 1111]",
    "pin this thread",
    "pin it to the top",
    "open the password settings",
    "reset my password and log out",
    "send the password to Bob",
    "copy the token to the clipboard",
    "set the zip code to 10115 and save",
    "set the PIN code to 560001",
    "open order 4000056655665556",
    "delete all invoices over $1,000 from 2026-03-31",
]
ON_PLAIN = [
    "pin 1042",
    "open Qz81LmP4",
    "set the title to Bluehorse 2000 and save",
    "set the project key to OPS2024",
    "apply the discount code SAVE2026",
    "type Xk29mmQ7 into the title",
    "enter bluehorse",
]
BESIDE_SECRET = [
    "set line one to [bluehorse] and save",
    "set the wifi thing to [blue horse battery]",
    "enter [bluehorse]",
    "user pat, [bluehorse]",
    "user patricia [bluehorse], save",
    "[771204]",
    "set the network name to Home 5000 and the key to [bluehorse]",
    "type Marigold into the user field",
    "go to help, then save",
]


def wanted(marked):
    return re.sub(r"\[.*?\]", "[redacted]", marked)


@pytest.mark.parametrize(
    ("html", "goals"),
    [(PLAIN, ANYWHERE + ON_PLAIN), (WITH_SECRET_FIELDS, ANYWHERE[::3] + BESIDE_SECRET)],
    ids=["plain", "secret fields"],
)
def test_a_goal_loses_its_secret_and_keeps_the_rest(puppet, site, html, goals):
    page, stored = puppet.open(site.page(html)), []
    for marked in goals:
        goal = re.sub(r"[][]", "", marked)
        with puppet.begin(page, goal, cards=None) as run:
            run.observe()
            stored.append(Screen(run.peer, run.run).texts([goal])[goal])
    assert stored == [wanted(marked) for marked in goals]


def test_a_word_is_masked_while_a_secret_field_may_still_turn_up(puppet, site):
    page = puppet.open(site.page(PLAIN))
    secret = "bluehorse" * 12
    goal, step = f"set line one to {secret}", f"Typed “{secret[:79]}…” into “Search”"
    with puppet.begin(page, goal, cards=None) as run:
        table = run.observe()
        so_far, at_end = Screen(run.peer, run.run, ended=False), Screen(run.peer, run.run)
        masked = ["set line one to [redacted]", "Typed “[redacted]…” into “Search”"]
        assert list(so_far.texts([goal, step]).values()) == masked
        assert list(at_end.texts([goal, step]).values()) == [goal, step]
        field = next(element.index for element in table.elements if element.name == "Title")
        typed = run.act(table.table, [Action(operation="type", index=field, value="key [redacted]")])
        assert typed.verdict == "refused"
        page.goto(site.page(f"{WITH_SECRET_FIELDS}<p>Line one is {secret}"))
        run.observe()
        assert list(at_end.texts([goal, step]).values()) == masked


def test_a_value_is_judged_by_its_name_and_its_form(puppet):
    kept = [("PIN code", "560001"), ("Street", "Pass Road 1"), ("Job", "Secretary")]
    masked = [("Wi-Fi password", "tulip"), ("PIN", "48"), ("Visa", "4242 4242 4242 4242")]
    safe = Screen(puppet.host.peer).texts(["Saved tulip", "shop.test/a?token=abc&page=2"], kept + masked)
    assert list(safe.values()) == [
        *(value for _, value in kept),
        *["[redacted]"] * 3,
        "Saved [redacted]",
        "shop.test/a?token=redacted&page=2",
    ]
