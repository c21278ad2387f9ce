import math

from hypothesis import given, settings
from hypothesis import strategies as st
from tabhand.agent.interfaces import Choice
from tabhand.agent.validation import check_choice

seeded = settings(derandomize=True, deadline=None, max_examples=150)
KEYS = st.sampled_from("abcd")


@seeded
@given(st.dictionaries(KEYS, st.floats(1e-6, 1), min_size=1))
def test_the_argmax_of_any_distribution_passes(weights):
    chances = {key: weight / sum(weights.values()) for key, weight in weights.items()}
    assert check_choice(Choice(max(chances, key=chances.get), list(chances), chances)) is None


@seeded
@given(
    KEYS, st.lists(KEYS), st.dictionaries(KEYS, st.floats() | st.sampled_from([0.5, 1, 0, True, "1", None]))
)
def test_whatever_passes_is_an_offered_argmax_of_a_distribution(key, offered, chances):
    for candidate in (offered, list(chances)):
        if check_choice(Choice(key, candidate, chances)) is None:
            assert key in candidate
            assert math.isclose(sum(chances.values()), 1, abs_tol=0.021)
            assert chances[key] == max(chances.values())
