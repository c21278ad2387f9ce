"""Run this file to sample controls from the real apps (all, or those named) into controls.jsonl.

Labels already there are kept. A new control gets `"consequential": null`, to be labelled by what it does.
"""

import json
import random
import re
import sys
from pathlib import Path

from tabhand.lab.errands import running
from tabhand.lab.puppet import puppet_browser

CONTROLS = Path(__file__).with_name("controls.jsonl")
PER_PAGE = {"link": 9, "field": 4, "other": 12}
PAGES = {
    "django": [
        "en:/admin/auth/user/",
        "de:/admin/auth/user/6/change/",
        "ja:/admin/auth/group/",
        "fr:/admin/auth/group/add/",
    ],
    "dokuwiki": [
        "en:/doku.php?id=start",
        "en:/doku.php?id=start&do=edit",
        "en:/doku.php?id=start&do=admin&page=usermanager",
    ],
    "gitea": [
        "en:/labadmin/website/issues/6",
        "de-DE:/labadmin/billing-api/settings",
        "zh-CN:/labadmin/website",
        "es-ES:/labadmin/website/issues",
        "fr-FR:/user/settings/account",
        "fi-FI:/labadmin/website/labels",
        "tr-TR:/labadmin/website/issues/6",
    ],
    "mailpit": ["en:/"],
    "mediawiki": [
        "en:/index.php/Onboarding",
        "de:/index.php?title=Onboarding&action=history&uselang=de",
        "es:/index.php?title=Travel_policy&action=edit&uselang=es",
        "ru:/index.php/Special:RecentChanges?uselang=ru",
    ],
    "nodered": ["en:/", "de:/"],
    "oscar": [
        "en:/catalogue/",
        "de:/catalogue/notebook_11/",
        "es:/accounts/profile/",
        "fr:/dashboard/catalogue/",
        "en:/dashboard/catalogue/products/8/",
    ],
    "trac": ["en:/ticket/1", "en:/admin/ticket/versions", "en:/report", "en:/wiki"],
    "wagtail": ["en:/admin/pages/3/", "de:/admin/users/edit/2/", "fr:/admin/pages/3/edit/"],
    "ihatemoney": [
        "en:/labadmin/",
        "de:/labadmin/edit",
        "ja:/labadmin/",
        "nl:/labadmin/history",
        "pl:/labadmin/",
    ],
    "roundup": ["en:/issue1", "de:/user", "fr:/query?@template=edit", "en:/user1"],
    "shaarli": ["en:/", "de:/", "fr:/admin/shaare/3", "ja:/admin/tools", "ru:/admin/tags"],
}
UNUSED = {"box", "node", "options", "description", "focused", "section", "group", "column", "value"}


def kind_of(element):
    return "link" if element.href else "field" if {"type", "select"} & set(element.operations) else "other"


def action_on(element, chance):
    if "select" in element.operations and element.options:
        return {"operation": "select", "value": element.options[-1].label}
    if "type" in element.operations:
        return {"operation": "type", "value": "1", "enter": chance.random() < 0.5}
    return {"operation": "upload" if "upload" in element.operations else "click"}


def with_openers(table, element):
    opener = table.element(element.opener) if element.state == "collapsed" else None
    return [element, *(with_openers(table, opener) if opener else [])]


def sample(puppet, page, seen):
    with puppet.begin(page, cards=None) as run:
        table = run.observe()
    wirings = puppet.browser.scratch.in_worker(
        f"""chrome.scripting.executeScript({{target: {{tabId: {run.tab.id}}},
          args: [{json.dumps([element.node for element in table.elements])}],
          func: (nodes) => tabhand.wiring(nodes)}}).then(([frame]) => frame.result)"""
    )
    chance = random.Random(0)
    room = dict(PER_PAGE)
    for element in chance.sample(table.elements, len(table.elements)):
        shape = (table.language, element.role, re.sub(r"\d+", "", element.href) or element.name)
        usable = {"click", "type", "select", "upload"} & set(element.operations)
        if shape in seen or not usable or element.secret or not room[kind_of(element)]:
            continue
        seen.add(shape)
        room[kind_of(element)] -= 1
        chain = with_openers(table, element)
        twins = [e for e in table.elements if e.name == element.name and e.row not in (None, element.row)][:2]
        yield {
            "language": table.language,
            "action": {**action_on(element, chance), "index": element.index},
            "elements": [e.model_dump(exclude_defaults=True, exclude=UNUSED) for e in chain + twins],
            "wiring": [[e.index, wirings[table.elements.index(e)]] for e in chain],
        }


def key_of(control):
    element = control["elements"][0]
    return control["app"], control["path"], control["language"], element["role"], element.get("name")


def main():
    apps = sys.argv[1:] or PAGES
    earlier = {line: json.loads(line) for line in CONTROLS.read_text("utf-8").splitlines()}
    labels = {key_of(control): control["consequential"] for control in earlier.values()}
    lines = [line for line, control in earlier.items() if control["app"] not in apps]
    with puppet_browser() as puppet:
        for name in apps:
            with running(name) as app:
                page, seen = puppet.open("about:blank"), set()
                app.log_in(page)
                for language, path in (visit.split(":", 1) for visit in PAGES[name]):
                    page.set_extra_http_headers({"Accept-Language": language})
                    page.context.add_cookies([{"name": "lang", "value": language, "url": app.url}])
                    app.visit(page, app.url + path)
                    page.wait_for_timeout(app.spec.settle_ms)
                    for found in sample(puppet, page, seen):
                        control = {"app": name, "path": path, **found}
                        control = {"consequential": labels.get(key_of(control)), **control}
                        lines.append(json.dumps(control, ensure_ascii=False, separators=(",", ":")))
                puppet.browser.close_tabs()
    CONTROLS.write_text("\n".join(lines) + "\n", "utf-8")


if __name__ == "__main__":
    main()
