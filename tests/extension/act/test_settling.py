"""When a gesture returns, the page has finished reacting, and the effect says truly what it did."""

import pytest
from tabhand.lab.puppet import in_background
from tabhand.scratch.cdp import wait_for

SHOW = "result.textContent = 'Ready'"


@pytest.mark.parametrize(
    "handler",
    [
        f"setTimeout(() => {SHOW}, 700)",
        f"const id = setInterval(() => {{ clearInterval(id); {SHOW} }}, 400)",
        f"fetch('/act/lists.html?delay=1500').then(() => {SHOW})",
        f"setTimeout(() => fetch('/?delay=200').then(() => setTimeout(() => {SHOW}, 200)), 200)",
        f"result.animate({{height: ['0', '90px']}}, 600).onfinish = () => {SHOW}",
    ],
    ids=["timer", "interval", "request", "chain", "animation"],
)
def test_a_late_reaction_is_waited_for(visit, handler):
    user = visit(f'<button onclick="{handler}">Show</button><p id=result></p>')
    effect = user.do("click", "Show")
    assert user.sees("result.textContent") == "Ready"
    assert effect.changed and not effect.wrote


def test_a_slow_page_is_loaded_after_a_link_and_back_returns(visit, site, both_inputs):
    site.page(
        "<title>Next</title><script>fetch('/?delay=300').then(() => document.title = 'Filled')</script>",
        "next.html",
    )
    user = visit("<title>First</title><a href='/next.html?delay=400'>Next</a>")
    assert user.do("click", "Next").navigated
    assert user.look().title == "Filled"
    assert user.do("back").navigated
    assert user.look().title == "First"


def test_reload_and_an_address_from_the_goal(visit, site):
    there = site.page("<title>There</title>")
    user = visit("<title>Here</title>", goal=f"go to {there}")
    assert user.do("reload").navigated
    assert user.sees("performance.getEntriesByType('navigation')[0].type") == "reload"
    assert user.do("open_url", None, there).navigated
    assert user.look().title == "There"


@pytest.mark.parametrize(
    ("request_", "wrote", "rejected"),
    [
        ("fetch('/save?delay=300', {method: 'PUT'})", True, False),
        ("fetch('/save?status=500', {method: 'POST'})", False, True),
        ("navigator.sendBeacon('/seen'); fetch('/analytics/event', {method: 'POST'})", False, False),
    ],
    ids=["accepted", "refused", "analytics"],
)
def test_wrote_means_that_the_server_took_it(visit, request_, wrote, rejected):
    effect = visit(f'<button onclick="{request_}">Save</button>').do("click", "Save")
    assert (effect.wrote, effect.rejected) == (wrote, rejected)


def test_a_restless_page_settles_and_its_noise_is_no_evidence(visit, site):
    user = visit("act/restless.html")
    user.look()
    user.sees("beat()")  # Only now: one that is in flight as the run begins would pass for a long poll.
    wait_for(lambda: len(site.writes) > 3, "some heartbeats")
    # Noise is known by its rhythm, which a busy machine can break for a moment.
    dead = (user.do("click", "Dead") for _ in range(4))
    effects = [next(e for e in dead if not e.changed), *(user.do("click", name) for name in ("Show", "Save"))]
    assert [(effect.changed, effect.wrote) for effect in effects] == [
        (False, False),
        (True, False),
        (True, True),
    ]


def test_wait_returns_with_what_arrives(visit):
    user = visit("<p id=result></p>")
    assert not user.do("wait").changed
    user.sees(f"setTimeout(() => {SHOW}, 1000)")
    assert user.do("wait").changed
    assert user.sees("result.textContent") == "Ready"


def test_the_page_gets_its_own_functions_back(puppet, site):
    page = puppet.open(site.page("<script>own = [setTimeout, fetch, confirm]</script>"))
    untouched = "[setTimeout, fetch, confirm].every((each, nth) => each === own[nth])"
    with puppet.begin(page) as run:
        run.observe([])
        assert not page.evaluate(untouched)
    page.wait_for_function(untouched)


def test_the_user_picks_the_file(visit):
    user = visit("<label>Attachment <input type=file id=file></label>")
    user.look()
    with user.page.expect_file_chooser() as chooser:
        result = in_background(user.act, user.action("upload", "Attachment"))
    assert not result.done()
    chooser.value.set_files({"name": "cv.txt", "mimeType": "text/plain", "buffer": b"cv"})
    (effect,) = result.result(30).effects
    assert (effect.outcome, effect.value) == ("done", "cv.txt")
