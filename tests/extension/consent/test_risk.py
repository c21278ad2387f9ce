"""The risk rule: on model-labelled controls from real apps, and on the markup that disguises an action."""

import json
import subprocess
from pathlib import Path

from support.consent import step, store

EXTENSION = Path(__file__).parents[3] / "extension"
JUDGE = """
import { readFileSync } from "node:fs";
import { buildSync } from "esbuild";
const [bundle] = buildSync({
  entryPoints: ["src/worker/consent/risk.ts"], bundle: true, format: "esm", write: false,
}).outputFiles;
const source = `data:text/javascript;base64,${Buffer.from(bundle.text).toString("base64")}`;
const { riskOf } = await import(source);
const controls = JSON.parse(readFileSync(0, "utf8"));
console.log(JSON.stringify(controls.map((each) => riskOf(each, each.action, new Map(each.wiring)) !== null)));
"""


def judged():
    lines = Path(__file__).with_name("controls.jsonl").read_text("utf-8").splitlines()
    controls = [json.loads(line) for line in lines]
    command = ["node", "--input-type=module", "--eval", JUDGE]
    node = subprocess.run(command, input=json.dumps(controls), cwd=EXTENSION, capture_output=True, text=True)
    assert node.returncode == 0, node.stderr
    return list(zip(controls, json.loads(node.stdout), strict=True))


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
