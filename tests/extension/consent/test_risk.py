"""The risk rule: on model-labelled controls from real apps, and on the markup that disguises an action."""

import json
import subprocess
from pathlib import Path

from support.consent import step, store

EXTENSION = Path(__file__).parents[3] / "extension"
JUDGE = """
import { readFileSync } from "node:fs";
import { buildSync } from "esbuild";
const { path, judge, cases } = JSON.parse(readFileSync(0, "utf8"));
const [bundle] = buildSync({ entryPoints: [path], bundle: true, format: "esm", write: false }).outputFiles;
const rule = await import(`data:text/javascript;base64,${Buffer.from(bundle.text).toString("base64")}`);
console.log(JSON.stringify(cases.map(eval(judge))));
"""


def verdicts(path, judge, cases):
    """`judge` is JavaScript for one case, in which the module at `path` is `rule`."""
    command = ["node", "--input-type=module", "--eval", JUDGE]
    given = json.dumps({"path": path, "judge": judge, "cases": cases})
    node = subprocess.run(command, input=given, cwd=EXTENSION, capture_output=True, text=True)
    assert node.returncode == 0, node.stderr
    return list(zip(cases, json.loads(node.stdout), strict=True))


def weighed(controls):
    judge = "(each) => rule.riskOf(each, each.action, new Map(each.wiring)) !== null"
    return verdicts("src/worker/consent/risk.ts", judge, controls)


def judged():
    lines = Path(__file__).with_name("controls.jsonl").read_text("utf-8").splitlines()
    return weighed([json.loads(line) for line in lines])


def test_consequential_controls_get_their_own_card_and_most_harmless_ones_do_not():
    controls = judged()
    assert all(isinstance(control["consequential"], bool) for control, _ in controls)
    consequential = [carded for control, carded in controls if control["consequential"]]
    harmless = [carded for control, carded in controls if not control["consequential"]]
    print(f"\n{len(controls)} controls. Given a card of their own:")
    print(
        f"consequential {sum(consequential)}/{len(consequential)}, harmless {sum(harmless)}/{len(harmless)}"
    )
    assert len(controls) >= 300
    assert sum(consequential) / len(consequential) >= 0.99
    assert sum(harmless) / len(harmless) <= 0.4


def link(name, language="en", **fields):
    wiring = {"navigates": True, "destination": "/go/7", "language": language}
    element = {"index": 1, "role": "link", "name": name, **fields}
    return {"action": {"operation": "click", "index": 1}, "elements": [element], "wiring": [[1, wiring]]}


def test_a_links_whole_name_is_read_in_its_own_language_but_a_title_is_no_command():
    commands = [
        link("If you have had enough of us you can close the account"),
        link("Your trial ends on Friday, so click to cancel it", row=1),
        link("Alle Nachrichten in diesem Ordner für immer löschen", row=1),
        link("Ta bort alla meddelanden"),
        link("Meld meg av", language="nb"),
    ]
    titles = [
        link("How to delete a branch that was never merged"),
        link("Crash when two users save a draft together", row=1),
        link("A list of all the recently removed packages"),
    ]
    assert [control for control, carded in weighed(commands + titles) if carded] == commands


WRITES = [
    "GET /mail/7/archive",
    "GET /index.php?do=unsubscribe",
    "GET /api/cart/add?product_id=7",
    "GET /api/items/7?_method=PUT",
    "POST /messages/7/read",
    "POST /invoices/7/collect",
    "POST /plans/7/select",
    "POST /search/save q=tea",
    'POST /api/preferences {"pageSize":50}',
    'POST /api/lists {"order":[3,1,2]}',
    'POST /api/events {"title":"Lunch"}',
    'POST /graphql {"query":"query A { a } mutation B { b }"}',
    'POST /query {"query":"DELETE FROM users"}',
    'POST /rpc [{"method":"user.get"},{"method":"user.update"}]',
    'POST /rpc {"method":"getOrCreateUser"}',
    'SOCKET / 42["rename",7]',
    "POST /api/research topic=tea",
    "PUT /search",
]
READS = [
    "GET /archive/2026",
    "GET /api/search?q=delete",
    "GET /api/deleted-items",
    "GET /icons/delete.png?v=3",
    "GET /blog/why-we-never-delete-old-posts",
    "OPTIONS /api/items/7/delete",
    'POST /graphql {"query":"query A { mutationLog { id } }"}',
    'POST /rpc {"method":"user.list","params":[]}',
    "POST /rows draw=1&start=0&length=10&customer=7",
    "POST /cities term=Ber&csrf_token=x",
    'POST /api/orders {"offset":20,"limit":20}',
    "POST /ajax.php call=livesearch&q=a",
    "POST /g/collect",
    "POST /ajax.php action=heartbeat",
    "SOCKET / 2",
    'SOCKET / 42["getRooms"]',
]


def test_writes_are_told_from_requests_that_read_poll_or_report():
    judge = """(line) => {
      const [method, path, ...body] = line.split(" ");
      return rule.isWrite({ method, url: `https://app.test${path}`, body: body.join(" "), override: "" });
    }"""
    judged = verdicts("src/shared/write-rule.ts", judge, WRITES + READS)
    assert [line for line, writes in judged if writes] == WRITES


CONSEQUENTIAL = {
    "Tidy": "<a href='/notes/7' data-method=delete>Tidy</a>",
    "Old note": "<a href='/notes?do=delete&id=7'>Old note</a>",
    "Renew": "<a href='/keys?_wpnonce=4f2a'>Renew</a>",
    "Löschen": "<a href='/n/7'>Löschen</a>",
    "删除": "<a href='/n/8'>删除</a>",
    "Futa": "<a href='/n/9' class=text-danger>Futa</a>",
    "Forget": "<a href='#'>Forget</a>",
    "Dark mode": "<form><input type=checkbox role=switch aria-label='Dark mode'><button>Save</button></form>",
    "Newsletter": "<label><input type=checkbox> Newsletter</label>",
    "Delete account": "<button aria-expanded=false>Delete account</button>",
    "Save search": "<form role=search><input name=q><button>Find</button><button>Save search</button></form>",
    "Look up": "<form role=search method=post><input name=q><button>Look up</button></form>",
    "Next": "<form method=post><button>Next</button></form>",
}
HARMLESS = {
    "Invoices": "<a href='/invoices?page=2'>Invoices</a>",
    "Profile": "<div role=tablist><button role=tab>Profile</button></div>",
    "Sort by": "<button aria-expanded=false aria-haspopup=menu>Sort by</button>",
    "Suchen": "<form><input name=begriff aria-label=Begriff><button>Suchen</button></form>",
    "Gift": "<form method=post><label><input type=checkbox> Gift</label><button>Order</button></form>",
}


def test_disguised_actions_are_not_taken_for_harmless_ones(puppet, site):
    markup = "".join(f"<div>{control}</div><hr>" for control in (CONSEQUENTIAL | HARMLESS).values())
    page = puppet.open(
        site.page(f"<html lang=en>{markup}<script>onclick = (e) => e.preventDefault()</script>")
    )
    store(puppet, sites={site.url().rstrip("/"): "allow"})
    carded = []
    for name in CONSEQUENTIAL | HARMLESS:
        with puppet.begin(page, cards=lambda card: "Deny") as run:
            if step(run, name).verdict == "denied":
                carded.append(name)
    assert carded == list(CONSEQUENTIAL)


def test_a_link_in_a_language_that_the_rule_cannot_read_gets_its_own_card(puppet, site):
    text = "Tällä sivulla näet kaikki tallentamasi muistiinpanot ja voit muokata niitä milloin tahansa."
    page = puppet.open(site.page(f"<html lang=en><p>{text}</p><a href='/n/7'>Poista</a>"))
    with puppet.begin(page, cards=lambda card: "Deny") as run:
        assert step(run, "Poista").consequential
