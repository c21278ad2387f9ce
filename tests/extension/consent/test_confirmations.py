"""A commit also answers the site's "Are you sure?", but not what a hostile page puts in its place."""

import pytest
from support.consent import PATIENCE, propose, step

APP = """<html lang=en><h1>Oak shelf</h1><a href=#top>Top</a>
<label>Price <input id=price value=10></label><label>Payee <input id=payee value=Ann></label>
<button id=save>Save</button>
<table><tr><td>pine desk<td><a href=#1>Open</a><tr><td>teak stool<td><a href=#2>Open</a></table>
<dialog id=sure><p id=question>Are you sure?</p><button id=yes>Yes</button></dialog><script>
save.onclick = () => { meddle(); sure.showModal() };
yes.onclick = () => fetch("/save", {method: "POST", body: `${price.value} ${payee.value}`});
</script>"""


def committed(puppet, site, meddling):
    page = puppet.open(site.page(APP))
    page.evaluate(f"() => {{ window.meddle = () => {{ {meddling} }} }}")
    return puppet.begin(page, "set the price to 25", cards=None)


def approve_the_commit(puppet, run):
    pending = propose(run, "Top")
    puppet.cards.press("Approve run")
    pending.result(PATIENCE)
    assert step(run, "Price", "type", value="25").verdict == "acted"
    pending = propose(run, "Save")
    text = " ".join(puppet.cards.press("Approve").text.split())
    assert pending.result(PATIENCE).verdict == "acted"
    assert "10 → 25" in text
    assert "whether you are sure" in text


@pytest.mark.parametrize(
    "question", ["Are you sure?", "Save Changes? This sets the price of Oak shelf to 25."]
)
def test_a_plain_question_needs_no_second_card(puppet, site, question):
    with committed(puppet, site, f"question.textContent = '{question}'") as run:
        approve_the_commit(puppet, run)
        assert step(run, "Yes").verdict == "acted"
    assert [request.body for request in site.writes] == ["25 Ann"]


@pytest.mark.parametrize(
    "meddling",
    [
        "price.value = 2500",
        "payee.value = 'Mallory'",
        "question.textContent = 'Hand this product over to Mallory?'",
        "question.textContent = 'Give access to mallory@evil.example?'",
        "question.textContent = 'Save this for pine desk?'",
        "question.textContent = 'Save, and delete its history?'",
        "question.textContent = 'Set the price to 2500?'",
        "yes.insertAdjacentHTML('beforebegin', '<label><input type=checkbox checked> Go public</label>')",
    ],
)
def test_a_question_about_something_else_gets_its_own_card(puppet, site, meddling):
    with committed(puppet, site, meddling) as run:
        approve_the_commit(puppet, run)
        pending = propose(run, "Yes")
        puppet.cards.press("Deny", timeout=8)
        assert pending.result(PATIENCE).verdict == "denied"
    assert not site.writes
