"""Which records have the very name, for single goals, routines and queries alike."""

import pytest
from tabhand.page.names import bearers, is_lookalike


@pytest.mark.parametrize(
    ("name", "records", "expected"),
    [
        ("acme", "Acme Labs|Acme|ACME", [1, 2]),
        ("Acme Inc", "Acme, Inc.|Acme Inc", [1]),
        ("Acme Inc", "Acme, Inc.|Acme", [0]),
        ("Ann Lee", "Ann Leeds|Ann Lee\n1 High St", [1]),
        ("12", "#12|120", [0]),
        ("C++", "C#|C", []),
        ("1-23", "12-3|123", []),
    ],
)
def test_the_closest_spelling_wins(name, records, expected):
    assert bearers(name, [[text] for text in records.split("|")]) == expected


def test_a_lookalike_is_most_of_a_text_or_a_letter_away():
    texts = ["Acme Labs", "Acmee", "Acme", "A long note that mentions Acme once"]
    assert [is_lookalike("Acme", [text]) for text in texts] == [True, True, False, False]
