"""The cache of vectors."""

import pytest
from tabhand.models.meaning import Meaning


@pytest.fixture
def meaning(builtin):
    return Meaning(builtin._encoder, builtin._heads, capacity=10)


def test_a_label_on_every_page_outlasts_the_records_that_come_and_go(meaning):
    records = [f"Record {number}" for number in range(30)]
    for record in records:
        meaning.learn(["Save", record])
    assert meaning.knows("Save")
    assert list(filter(meaning.knows, records)) == records[-9:]


def test_a_batch_larger_than_the_cache_is_answered_whole_and_then_let_go(meaning):
    records = [f"Record {number}" for number in range(30)]
    assert len(meaning.plain_vectors(records)) == 30
    meaning.learn(["Save"])
    assert sum(map(meaning.knows, records)) == 9
