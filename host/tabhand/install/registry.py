"""Default values of keys under HKEY_CURRENT_USER, where Windows browsers find a host's manifest."""

import importlib
from contextlib import suppress
from typing import Any


def _winreg() -> Any:
    return importlib.import_module("winreg")


def read(key: str) -> str | None:
    winreg = _winreg()
    try:
        with winreg.OpenKey(winreg.HKEY_CURRENT_USER, key) as handle:
            return str(winreg.QueryValueEx(handle, "")[0])
    except FileNotFoundError:
        return None


def write(key: str, value: str) -> None:
    winreg = _winreg()
    with winreg.CreateKey(winreg.HKEY_CURRENT_USER, key) as handle:
        winreg.SetValueEx(handle, "", 0, winreg.REG_SZ, value)


def delete(key: str) -> None:
    winreg = _winreg()
    with suppress(FileNotFoundError):
        winreg.DeleteKey(winreg.HKEY_CURRENT_USER, key)
