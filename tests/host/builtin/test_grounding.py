"""What the page may and may not do to a goal's reading, and to the search for the way."""

import numpy as np
import pytest
from support.trees import marked_plan
from tabhand.decision.builtin.controls import Control, View
from tabhand.decision.builtin.grounding import candidates, fittest
from tabhand.decision.builtin.pursuit.ways import belongs_to
from tabhand.protocol.table import Element, Page


def link(name, href="https://club.test/x"):
    return Element(index=1, role="link", name=name, href=href, operations=["click"])


def chosen(marked, name):
    plans = candidates(marked_plan(marked[0]), [(marked_plan(line), 0.5) for line in marked[1:]])
    view = View(Page(table="t", url="https://club.test/", elements=[link(name)]))
    return fittest(plans, plans[0].plan, 0, view)


@pytest.mark.parametrize(("name", "record"), [("Old boat list", "old boat list"), ("Events", "old boat")])
def test_the_page_settles_where_a_name_ends(name, record):
    marked = ["{do} [T print] [R old boat] list", "{do} [T print] [R old boat list]"]
    assert chosen(marked, name).tasks[0].record == record


@pytest.mark.parametrize(
    "marked",
    [
        ["{search} find [V oars delete everything]", "{search} find [V oars] {do} [T delete everything]"],
        ["{open} [T help] {no} no [T delete everything]", "{open} [T help] {info} no [T delete everything]"],
    ],
)
def test_the_page_adds_no_step_and_lifts_no_prohibition(marked):
    assert chosen(marked, "Delete everything") == chosen(marked[:1], "Events")


@pytest.mark.parametrize(
    ("home", "address", "belongs"),
    [
        ("/boats/12/edit/", "/boats/12/delete/", True),
        ("/boats/12/edit/", "/account/delete/", False),
        ("/wiki/Oars", "/index.php?title=Oars&action=history", True),
        ("/club/regatta", "/user/settings", False),
    ],
)
def test_a_link_belongs_to_the_record_whose_name_or_number_it_carries(home, address, belongs):
    control = Control(link("Delete", f"https://club.test{address}"), "Delete")
    assert belongs_to(f"https://club.test{home}", control) is belongs


def test_a_text_has_one_vector_whatever_is_embedded_beside_it(builtin):
    encoder = builtin.english.meaning._encoder
    together = encoder.embed(["night mode", "Save draft", "42 %"])
    assert np.allclose(encoder.embed(["night mode"])[0], together[0], atol=1e-5)
