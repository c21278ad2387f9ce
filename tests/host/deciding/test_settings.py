import os
import sys

import pytest
from support.deciding import one_step, page_of
from tabhand import settings
from tabhand.decision.deciders import Deciders
from tabhand.protocol.base import TabhandError
from tabhand.protocol.settings import Settings


def test_settings_come_back_as_saved_from_an_owner_only_file():
    assert settings.load() == Settings()
    settings.save(Settings(decider="laya", model="模型"))
    assert settings.load() == Settings(decider="laya", model="模型")
    assert sys.platform == "win32" or settings.path().stat().st_mode & 0o777 == 0o600


@pytest.mark.parametrize(
    "damage", [b"", b'{"decider": "la', b"\xff\x00", b"[]", b'{"decider": 1}', b"[" * 2000]
)
def test_a_damaged_file_is_kept_and_reported_until_the_next_save(tabhand_home, damage):
    settings.save(Settings())
    settings.path().write_bytes(damage)
    assert settings.load() == Settings()
    [kept] = tabhand_home.iterdir()
    assert str(kept) in settings.problem()
    settings.save(Settings())
    assert (kept.read_bytes(), settings.problem()) == (damage, None)


def test_a_run_says_that_the_settings_were_damaged():
    settings.save(Settings())
    settings.path().write_text("?")
    result, _ = one_step("click Book", page_of("Book"), Deciders().policy("click Book", settings.load()))
    assert "settings were damaged" in result.notices[0]


def test_a_newer_file_is_neither_read_nor_overwritten():
    settings.save(Settings())
    settings.path().write_text('{"version": 2}')
    for attempt in (settings.load, lambda: settings.save(Settings())):
        with pytest.raises(TabhandError, match="newer Tabhand"):
            attempt()
    assert settings.path().read_text() == '{"version": 2}'


def test_a_full_disk_leaves_the_old_settings(monkeypatch):
    def full(descriptor):
        raise OSError(28, "No space left on device")

    settings.save(Settings(decider="builtin"))
    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(TabhandError, match="No space left"):
        settings.save(Settings(decider="laya"))
    assert settings.load().decider == "builtin"
