"""`tabhand model compare`. The laya lane runs it on a real checkpoint."""

import pytest
from support.commands import succeeded, tabhand
from support.systemone import Scripted, endpoint
from tabhand import settings
from tabhand.decision.laya.comparison import Score, helpful


def test_a_model_that_only_guesses_is_turned_off():
    guesser = Scripted("CLICK")
    with endpoint(lambda request: guesser.answer(request["state"], request["questions"])) as (url, _):
        succeeded(tabhand("model", "use", url))
        said = succeeded(tabhand("model", "compare", "--apply"))
    own, other = (int(line.split(": ")[1].split()[0]) for line in said.splitlines()[:2])
    assert own > 3 * other
    assert ("does not help" in said, settings.load().decider) == (True, "builtin")


@pytest.mark.parametrize(
    ("full", "int8", "chosen"),
    [
        ((24, 1.5), (24, 0.3), "int8"),
        ((26, 1.5), (24, 0.3), "full"),
        ((30, 9.0), (24, 1.9), "int8"),
        ((30, 9.0), (22, 0.3), None),
    ],
)
def test_laya_helps_only_where_auto_gains_clearly_and_quickly(full, int8, chosen):
    others = [Score(name, 0, seconds, right) for name, (right, seconds) in (("full", full), ("int8", int8))]
    assert getattr(helpful(Score("built-in", 20, 0.02), others), "name", None) == chosen
