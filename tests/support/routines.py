"""Running routines and recording them, as a user does."""

import json
from urllib.parse import parse_qsl

from tabhand.scratch.cards import approve

from support.commands import tabhand


def routine(browser, *arguments, cards=approve):
    """`tabhand routine run … --json`, as its result and the cards that were pressed."""
    with browser.cards.answering(cards) as pressed:
        done = tabhand("routine", "run", *arguments, "--json", TABHAND_HOME=browser.home)
    assert done.stdout, done.stderr
    result = json.loads(done.stdout)
    assert done.returncode == (result["status"] not in ("done", "unverified"))
    return result, pressed


def posted(site):
    return [dict(parse_qsl(request.body)) for request in site.writes]
