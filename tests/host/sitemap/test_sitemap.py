"""The map's names, bounds and file, and the frontier's order."""

import json
from types import SimpleNamespace

import pytest
from tabhand.apps.host.calls import sitemaps
from tabhand.memory.history import Store
from tabhand.protocol.base import TabhandError
from tabhand.protocol.runs import RunResult
from tabhand.protocol.table import Page
from tabhand.sitemap import storage
from tabhand.sitemap.atlas import MAX_PLACES, Atlas, SiteMap
from tabhand.sitemap.frontier import Frontier
from tabhand.sitemap.places import Place, page_name

ORIGIN = "https://club.test"


@pytest.fixture(autouse=True)
def own_home(tmp_path, monkeypatch):
    monkeypatch.setenv("TABHAND_HOME", str(tmp_path))


@pytest.mark.parametrize(
    ("one", "other", "is_same"),
    [
        ("/boats/12", "/boats/13/", True),
        ("/#/boats/a1b2?page=2", "/#/boats/c3d4", True),
        ("/boats/12", "/boats/12/edit", False),
        ("/admin?tab=mail", "/admin?tab=users", False),
    ],
)
def test_pages_of_one_template_share_a_name(one, other, is_same):
    assert (page_name(ORIGIN + one) == page_name(ORIGIN + other)) is is_same


def test_a_route_is_the_shortest():
    exits = {"a": ["b", "c"], "b": ["d"], "c": [], "d": ["c", "a"]}
    site = SiteMap({name: Place(exits=onward) for name, onward in exits.items()})
    assert site.routes(["b", "a"]) == {"b": ("b",), "a": ("a",), "d": ("b", "d"), "c": ("a", "c")}


def test_the_least_recent_place_and_site_drop_out(monkeypatch):
    site = SiteMap()
    for name in (*range(MAX_PLACES), 0, MAX_PLACES):
        site.put(str(name), Place())
    assert (len(site.places), "0" in site.places, "1" in site.places) == (MAX_PLACES, True, False)
    monkeypatch.setattr(storage, "MAX_SITES", 2)
    for port in range(3):
        storage.save(f"{ORIGIN}:{port}", site)
    assert len(storage.listed().sites) == 2


def test_a_newer_map_is_left_untouched_and_a_damaged_one_is_begun_anew(tmp_path):
    site = SiteMap({"a": Place(exits=["b"])})
    storage.save(ORIGIN, site)
    (path,) = tmp_path.glob("sitemaps/*")
    path.write_text(newer := json.dumps({"version": 2}))
    with pytest.raises(TabhandError, match="newer Tabhand"):
        storage.save(ORIGIN, site)
    assert path.read_text() == newer
    path.write_text("{")
    assert storage.load(ORIGIN).places == {}
    storage.save(ORIGIN, site)
    assert storage.load(ORIGIN).places == site.places


def test_a_likely_way_on_an_earlier_page_beats_a_long_shot_on_this_one():
    frontier = Frontier()
    frontier.see({"a": 0.5, "b": 0.4}, ["a", "b"], depth=0)
    frontier.here = frontier.leads["a"]
    frontier.see({"c": 0.1}, ["c"], depth=1)
    assert frontier.best(["c"], ["a"], depth=1)[0].route == ("b",)
    assert frontier.best(["c"], ["a", "b"], depth=1)[0].route == ("a", "c")


@pytest.mark.parametrize(
    ("incognito", "is_on", "count"), [(True, True, 0), (False, False, 0), (False, True, 1)]
)
def test_no_map_is_kept_of_an_incognito_tab_or_while_the_history_is_off(incognito, is_on, count):
    Store().switch(is_on)
    atlas = Atlas()
    atlas.of(Page(table="", url=ORIGIN)).put("a", Place(exits=["b"]))
    extension = SimpleNamespace(request=lambda *_: {"texts": []})
    job = SimpleNamespace(
        tab=SimpleNamespace(incognito=incognito),
        atlas=atlas,
        taken=[],
        browser=SimpleNamespace(peer=extension, run=""),
    )
    sitemaps._keep(job, RunResult(status="done", reason=""))
    assert len(storage.listed().sites) == count
