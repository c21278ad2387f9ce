import runpy
from types import SimpleNamespace

import pytest
from platformdirs.macos import MacOS
from platformdirs.unix import Unix
from support.site import ROOT

bootstrap = SimpleNamespace(**runpy.run_path(str(ROOT / "installers" / "bootstrap.py")))


@pytest.mark.parametrize(("system", "folders"), [("linux", Unix), ("darwin", MacOS)])
def test_the_environment_is_in_tabhands_own_folder(system, folders, tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.delenv("XDG_DATA_HOME", raising=False)
    assert bootstrap.layout(system, tmp_path, {}).environment.parent == folders("tabhand").user_data_path


def test_the_windows_command_is_pips_launcher_and_replaces_the_old_script(tmp_path):
    where = bootstrap.layout("win32", tmp_path, {"LOCALAPPDATA": str(tmp_path / "100% Zoë")})
    assert where.command == tmp_path / "100% Zoë/Microsoft/WindowsApps/tabhand.exe"
    for folder in (where.python.parent, where.command.parent):
        folder.mkdir(parents=True)
    where.python.with_name("tabhand.exe").write_bytes(launcher := f'MZ#!"{where.python}"\nPK'.encode())
    where.command.with_suffix(".cmd").write_text(f'@"{where.python}" -P -m tabhand'.replace("%", "%%"))
    bootstrap.add_command(where)
    assert [(p.name, p.read_bytes()) for p in where.command.parent.iterdir()] == [("tabhand.exe", launcher)]
    bootstrap.uninstall(where, [])
    assert not where.command.exists()


def test_an_environment_in_use_is_not_half_deleted(tmp_path, monkeypatch):
    def in_use(*_):
        raise PermissionError

    where = bootstrap.layout("linux", tmp_path, {})
    where.environment.mkdir(parents=True)
    (where.environment / "pyvenv.cfg").touch()
    bootstrap.add_command(where)
    monkeypatch.setattr("pathlib.Path.rename", in_use)
    monkeypatch.setattr("time.sleep", lambda _: None)
    with pytest.raises(SystemExit, match="close your browsers"):
        bootstrap.uninstall(where, [])
    assert (where.command.exists(), (where.environment / "pyvenv.cfg").exists()) == (True, True)


def test_another_programs_command_is_left_alone(tmp_path):
    where = bootstrap.layout("linux", tmp_path, {})
    where.command.parent.mkdir(parents=True)
    where.command.write_text("theirs")
    bootstrap.add_command(where)
    bootstrap.uninstall(where, [])
    assert where.command.read_text() == "theirs"


def test_a_folder_in_the_way_is_not_cleared(tmp_path):
    where = bootstrap.layout("linux", tmp_path, {"TABHAND_HOME": str(tmp_path)})
    where.environment.mkdir()
    (where.environment / "thesis.py").write_text("mine")
    with pytest.raises(SystemExit, match="is in the way"):
        bootstrap.install(where, str(ROOT), False, [])
    bootstrap.uninstall(where, [])
    assert (where.environment / "thesis.py").read_text() == "mine"
