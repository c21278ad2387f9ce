"""The Windows registry, where browsers find a host's manifest. Only HKEY_CURRENT_USER is written."""

import importlib
from contextlib import suppress
from typing import Any


def _winreg() -> Any:
    return importlib.import_module("winreg")


def host_key(browser: str, host: str) -> str:
    return rf"Software\{browser}\NativeMessagingHosts\{host}"


def value(hive: str, key: str, name: str = "") -> object:
    winreg = _winreg()
    try:
        with winreg.OpenKey(getattr(winreg, hive), key) as handle:
            return winreg.QueryValueEx(handle, name)[0]
    except FileNotFoundError:
        return None


def write(key: str, text: str) -> None:
    winreg = _winreg()
    with winreg.CreateKey(winreg.HKEY_CURRENT_USER, key) as handle:
        winreg.SetValueEx(handle, "", 0, winreg.REG_SZ, text)


def delete(key: str) -> None:
    winreg = _winreg()
    with suppress(FileNotFoundError):
        winreg.DeleteKey(winreg.HKEY_CURRENT_USER, key)
