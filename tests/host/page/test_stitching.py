"""How the views of a list become its rows."""

from hypothesis import given, settings
from hypothesis import strategies as st
from tabhand.page.stitching import Pile
from tabhand.protocol.answers import RowDetail, Sheet
from tabhand.protocol.lists import ListView, Pager


def view(rows, start=0, total=0, columns="Name", partial=False):
    """A row is its cells with bars between, then `#` and its id if it has one."""
    parts = [row.partition("#") for row in rows]
    sheet = Sheet(
        columns=columns.split("|"),
        rows=[text.split("|") for text, _, _ in parts],
        nodes=[f"{start}-{at}" for at in range(len(rows))],
        details=[RowDetail(ref=ref, offset=30 * at) for at, (_, _, ref) in enumerate(parts, start)],
        partial=partial,
    )
    return ListView(sheet=sheet, pager=Pager(total=total))


def piled(*pages):
    pile = Pile(Sheet())
    for views in pages:
        pile.turn_page()
        for each in views:
            pile.add(each)
    return pile


def names(*pages, total=0):
    pile = piled(*([view(page.split(), total=total)] for page in pages))
    return "".join(row.reads[0] for row in pile.rows())


@settings(derandomize=True, max_examples=200, deadline=None)
@given(
    st.lists(st.sampled_from("aab"), min_size=1, max_size=60),
    st.lists(st.integers(1, 8), min_size=60, max_size=60),
)
def test_a_virtual_list_of_twins_comes_out_as_it_is_however_it_is_scrolled(rows, strides):
    starts = [0]
    while starts[-1] + 8 < len(rows):
        starts.append(starts[-1] + min(strides[len(starts)], 7))
    pile = piled([view(rows[start : start + 8], start, partial=True) for start in starts])
    sheet = pile.sheet(pile.rows())
    assert (sheet.rows, pile.gap) == ([[row] for row in rows], "")
    assert len({detail.key for detail in sheet.details}) == len(rows)


def test_rows_that_a_scroll_leapt_over_are_missed():
    assert piled([view("abc", partial=True), view("fgh", 5, partial=True)]).gap


def test_twins_at_the_edge_of_a_page_are_two():
    assert names("a b", "b c") == "abbc"
    assert names("a#1 b#2", "b#3 c#4") == "abbc"
    assert names("a#1 b#2", "b#2 c#3", total=4) == "abbc"


def test_a_row_that_is_shown_twice_is_one():
    assert names("a#1 b#2", "b#2 c#3") == "abc"
    assert names("a b", "b c", total=3) == "abc"
    assert names("p#9 a#1", "p#9 b#2", "p#9 c#3") == "pabc"


def test_a_count_that_changes_calls_for_another_pass():
    assert piled([view("ab", total=5)], [view("de", total=4)]).may_have_shifted
    assert not piled([view("ab", total=4)], [view("bd", total=4)]).may_have_shifted


def test_pages_whose_cards_have_other_parts_line_up():
    pile = piled([view(["Mug|$4"], columns="Title|Price")], [view(["Pot|New|$9"], columns="Title|Tag|Price")])
    sheet = pile.sheet(pile.rows())
    assert (sheet.columns, sheet.rows) == (
        ["Title", "Tag", "Price"],
        [["Mug", "", "$4"], ["Pot", "New", "$9"]],
    )
