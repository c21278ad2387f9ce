"""The routines folder: a YAML file for each, named after it."""

import re
import unicodedata
from pathlib import Path
from urllib.parse import unquote

from pydantic import BaseModel, ValidationError

from tabhand.agent.narration import quoted
from tabhand.home import folder, home, write_private
from tabhand.protocol.base import TabhandError
from tabhand.protocol.routines import Parameter, RoutineInfo, RoutineList
from tabhand.routines.journal import Journal
from tabhand.routines.model import VERSION, Routine
from tabhand.store.versions import refuse_newer

_MAX_NAME = 80
_MAX_STEM_BYTES = 200
# What some file system refuses or reads as more than a name, and the escape itself.
_UNSAFE = re.compile(r'[/\\:*?"<>|%]|^[.~]|\.$|^(?=(con|prn|aux|nul|com\d|lpt\d) *(\.|$)).', re.IGNORECASE)


class _LastRun(BaseModel):
    version: int = VERSION
    routine: Routine | None = None
    objection: str = ""


def tidy_name(name: str) -> str:
    name = " ".join(unicodedata.normalize("NFC", name).split())
    if not name:
        raise TabhandError("bad_request", "A routine needs a name.")
    if any(unicodedata.category(mark) in ("Cc", "Cs") or "\u202a" <= mark <= "\u202e" for mark in name):
        raise TabhandError("bad_request", "A routine's name can't hold control characters.")
    if len(name) > _MAX_NAME or len(_stem(name).encode()) > _MAX_STEM_BYTES:
        raise TabhandError("bad_request", f"That name is too long: keep it under {_MAX_NAME} letters.")
    return name


def _stem(name: str) -> str:
    return _UNSAFE.sub(lambda mark: f"%{ord(mark[0]):02X}", name)


def name_of(path: Path) -> str:
    return unicodedata.normalize("NFC", unquote(path.stem.encode(errors="replace").decode()))


class Store:
    def __init__(self, root: Path | None = None) -> None:
        self._root = root
        self._folder = (root or home()) / "routines"

    def _files(self) -> list[Path]:
        files = (path for path in self._folder.glob("[!.]*") if path.suffix.lower() in (".yaml", ".yml"))
        return sorted(files, key=lambda path: name_of(path).casefold())

    def find(self, name: str) -> Path | None:
        """Case is ignored, as some file systems ignore it."""
        wanted = tidy_name(name)
        alike = [path for path in self._files() if name_of(path).casefold() == wanted.casefold()]
        return min(alike, key=lambda path: name_of(path) != wanted, default=None)

    def path(self, name: str) -> Path:
        if path := self.find(name):
            return path
        raise TabhandError(
            "bad_request", f"There is no routine named {quoted(name)}; `tabhand routine list` shows them."
        )

    def progress_path(self, name: str) -> Path:
        return self._journal_of(self.path(name))

    def _journal_of(self, routine: Path) -> Path:
        return self._folder / "progress" / f"{_stem(name_of(routine))}.log"

    def load(self, name: str) -> Routine:
        return _read(self.path(name))

    def text(self, name: str) -> str:
        from tabhand.routines.decoding import decode

        path = self.path(name)
        return decode(path.read_bytes(), path.name)[0]

    def listing(self) -> RoutineList:
        return RoutineList(routines=[_describe(path) for path in self._files()])

    def info(self, name: str) -> RoutineInfo:
        return _describe(self.path(name))

    def save(self, name: str, routine: Routine) -> RoutineInfo:
        from tabhand.routines.writing import as_yaml

        return self.add(name, as_yaml(routine).encode(), "The routine", replace=True)

    def add(self, name: str, data: bytes, what: str, replace: bool = False) -> RoutineInfo:
        """Stores a file as it is, comments and all. One that it replaces is kept as `.bak`."""
        from tabhand.routines.decoding import decode
        from tabhand.routines.parsing import parse

        parse(data, what)
        folder("routines", self._root)
        if earlier := self.find(name):
            if not replace:
                raise _taken(name)
            _refuse_newer_routine(earlier)
            write_private(earlier.with_name(f"{earlier.name}.bak"), earlier.read_bytes())
        path = earlier or self._folder / f"{_stem(tidy_name(name))}.yaml"
        text = decode(data, what)[0].encode()
        if not earlier or earlier.read_bytes() != text:
            Journal(self._journal_of(path)).disown()
        write_private(path, text)
        return _describe(path)

    def rename(self, name: str, to: str) -> None:
        path, progress = self.path(name), self.progress_path(name)
        if self.find(to) not in (None, path):
            raise _taken(to)
        path.rename(path.with_name(f"{_stem(tidy_name(to))}.yaml"))
        if progress.exists():
            progress.replace(self.progress_path(to))

    def delete(self, name: str) -> None:
        path, progress = self.path(name), self.progress_path(name)
        for file in (path, path.with_name(f"{path.name}.bak"), progress):
            file.unlink(missing_ok=True)

    def keep_last_run(self, routine: Routine | None, objection: str = "") -> None:
        path = folder("routines", self._root) / ".last-run.json"
        refuse_newer(path, VERSION)
        try:
            write_private(path, _LastRun(routine=routine, objection=objection).model_dump_json())
        except OSError:
            path.unlink(missing_ok=True)  # An older run must not be saved in its place.
            raise

    def forget_last_run(self) -> None:
        for path in self._folder.glob(".*last-run.json*"):  # With any draft that a killed host left.
            path.unlink(missing_ok=True)

    def save_last_run(self, name: str) -> RoutineInfo:
        tidy_name(name)
        refuse_newer(path := self._folder / ".last-run.json", VERSION)
        try:
            last = _LastRun.model_validate_json(path.read_bytes())
        except (FileNotFoundError, ValidationError):
            last = _LastRun(objection="There is no run to save: run a goal first.")
        if last.routine is None:
            raise TabhandError("bad_request", last.objection)
        return self.save(name, last.routine)


def _taken(name: str) -> TabhandError:
    return TabhandError(
        "bad_request", f"There is already a routine named {quoted(name)}: choose another name."
    )


def _refuse_newer_routine(path: Path) -> None:
    try:
        _read(path)
    except TabhandError as error:
        if error.code == "version_mismatch":
            raise


def _read(path: Path) -> Routine:
    from tabhand.routines.parsing import MAX_BYTES, parse

    what = path.name.encode(errors="replace").decode()
    try:
        with path.open("rb") as file:
            return parse(file.read(MAX_BYTES + 1), what)
    except OSError as error:
        raise TabhandError("bad_request", f"{what} can't be read: {error.strerror}.") from None


def _describe(path: Path) -> RoutineInfo:
    info = RoutineInfo(name=name_of(path), path=str(path).encode(errors="replace").decode())
    try:
        routine = _read(path)
    except TabhandError as error:
        return info.model_copy(update={"problem": error.message})
    parameters = [
        Parameter(
            name=name, default=None if (leader := routine.leader(name)) else default, follows=leader or ""
        )
        for name, default in routine.parameters.items()
    ]
    steps = [step.in_words() for step in routine.steps]
    return info.model_copy(update={"start": routine.start, "parameters": parameters, "steps": steps})
