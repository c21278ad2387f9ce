import pytest
from tabhand.models import weights


@pytest.fixture(scope="session", autouse=True)
def builtin_model():
    weights.fetch(progress=False)
