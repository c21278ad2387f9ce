import runpy
from types import SimpleNamespace

import pytest
from platformdirs.macos import MacOS
from platformdirs.unix import Unix
from support.site import ROOT

bootstrap = SimpleNamespace(**runpy.run_path(str(ROOT / "installers" / "bootstrap.py")))


@pytest.mark.parametrize(
    ("system", "machine", "nvidia", "wanted", "extra"),
    [
        ("darwin", "arm64", False, None, "mlx"),
        ("darwin", "arm64", False, False, None),
        ("darwin", "x86_64", False, None, None),
        ("linux", "x86_64", True, None, "torch"),
        ("linux", "x86_64", True, False, None),
        ("linux", "aarch64", False, None, None),
        ("linux", "x86_64", False, True, "torch"),
        ("win32", "AMD64", True, None, "torch"),
        ("win32", "ARM64", False, None, None),
    ],
)
def test_laya_comes_unasked_only_where_it_is_quick(system, machine, nvidia, wanted, extra):
    assert bootstrap.laya_extra(system, machine, nvidia, wanted) == extra


@pytest.mark.parametrize(("system", "folders"), [("linux", Unix), ("darwin", MacOS)])
def test_the_environment_is_in_tabhands_own_folder(system, folders, tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.delenv("XDG_DATA_HOME", raising=False)
    assert bootstrap.layout(system, tmp_path, {}).environment.parent == folders("tabhand").user_data_path


def test_the_windows_command_quotes_its_interpreter(tmp_path):
    where = bootstrap.layout("win32", tmp_path, {"LOCALAPPDATA": str(tmp_path / "100% Zoë")})
    assert where.command == tmp_path / "100% Zoë/Microsoft/WindowsApps/tabhand.cmd"
    assert f'@"{tmp_path}/100%% Zoë/tabhand/python/Scripts/python.exe" -P -m tabhand %*' in where.script


def test_another_programs_command_is_left_alone(tmp_path):
    where = bootstrap.layout("linux", tmp_path, {})
    where.command.parent.mkdir(parents=True)
    where.command.write_text("theirs")
    bootstrap.add_command(where)
    bootstrap.uninstall(where)
    assert where.command.read_text() == "theirs"


def test_a_folder_in_the_way_is_not_cleared(tmp_path):
    where = bootstrap.layout("linux", tmp_path, {"TABHAND_HOME": str(tmp_path)})
    where.environment.mkdir()
    (where.environment / "thesis.py").write_text("mine")
    with pytest.raises(SystemExit, match="is in the way"):
        bootstrap.install(where, str(ROOT), None, [])
    bootstrap.uninstall(where)
    assert (where.environment / "thesis.py").read_text() == "mine"
