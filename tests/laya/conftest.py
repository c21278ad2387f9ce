"""These tests fail, and are never skipped, without what run.py prepares."""

import json
import os
from pathlib import Path

import pytest


@pytest.fixture(scope="session")
def checkpoint():
    assert "LAYA_TEST_CHECKPOINT" in os.environ, "Run these tests with `python tests/laya/run.py`."
    return os.environ["LAYA_TEST_CHECKPOINT"]


@pytest.fixture(scope="session")
def runtime():
    return os.environ["LAYA_TEST_RUNTIME"]


@pytest.fixture(scope="session")
def reference(checkpoint):
    return json.loads(Path(checkpoint, "reference.json").read_text())
