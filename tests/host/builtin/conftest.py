import pytest
from tabhand.decision.builtin import model, weights


@pytest.fixture(scope="session")
def builtin():
    weights.fetch(progress=False, other_languages=True)
    return model.load()
