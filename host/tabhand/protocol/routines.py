"""Routines: listing, saving and running them, consent for many rows, and recording by hand."""

from typing import Literal

from tabhand.protocol.actions import Gesture
from tabhand.protocol.base import Wire
from tabhand.protocol.runs import RunResult

RowState = Literal["done", "unverified", "failed", "unknown", "pending"]
"""`failed` changed nothing and is tried again. `unknown` may have been saved, so it is not."""


class Parameter(Wire):
    name: str
    default: str | None
    """Null if the user is asked for it, or if it follows another."""
    follows: str = ""


class RoutineInfo(Wire):
    name: str
    start: str = ""
    parameters: list[Parameter] = []
    steps: list[str] = []
    """In plain words."""
    path: str = ""
    problem: str = ""
    """Why its file can't be read, with the line."""


class RoutineList(Wire):
    routines: list[RoutineInfo] = []


class RoutineText(Wire):
    text: str


class RowResult(Wire):
    line: int
    """Where the row starts in its file."""
    label: str
    state: RowState
    reason: str = ""
    earlier: bool = False
    """It is the outcome of an earlier run, and the row was not run now."""


class RoutineResult(RunResult):
    rows: list[RowResult] = []


class RowList(Wire):
    rows: list[RowResult] = []
    notices: list[str] = []
    sheets: list[str] = []
    """In place of rows, where several sheets of a workbook could be meant."""


class ListRoutines(Wire):
    """Answered with a RoutineList."""

    method: Literal["list_routines"]


class SaveRoutine(Wire):
    """Saves the last run. Answered with a RoutineInfo."""

    method: Literal["save_routine"]
    name: str


class RenameRoutine(Wire):
    method: Literal["rename_routine"]
    name: str
    to: str


class DeleteRoutine(Wire):
    method: Literal["delete_routine"]
    name: str


class ExportRoutine(Wire):
    """Answered with RoutineText."""

    method: Literal["export_routine"]
    name: str


class ImportRoutine(Wire):
    """Answered with a RoutineInfo."""

    method: Literal["import_routine"]
    name: str
    file: str
    """The file's bytes, in base64."""


class RunRoutine(Wire):
    """Answered with a RoutineResult when the run ends."""

    method: Literal["run_routine"]
    name: str
    values: dict[str, str] = {}
    """By the field's label, in any case."""
    tab_id: int | None = None
    tab_text: str | None = None
    csv: str | None = None
    """A CSV file's or a workbook's bytes, in base64. The routine runs once for each row."""
    sheet: str = ""
    only: list[int] = []
    """The lines of the rows to run, if not all."""
    redo: list[int] | Literal["all"] = []
    """The lines of rows to run although they were, or may have been, done before."""


class RetryRow(Wire):
    """Runs one row of the file that was last run in this tab. Answered with a RoutineResult."""

    method: Literal["retry_row"]
    tab_id: int
    line: int
    redo: bool = False
    """Although it may have been saved."""


class PreviewRows(Wire):
    """Reads a file without running anything. Answered with a RowList."""

    method: Literal["preview_rows"]
    name: str
    csv: str
    sheet: str = ""


class AskChoice(Wire):
    """A card with these answers. Answered with an Answer, whose `index` counts them from 0."""

    method: Literal["ask_choice"]
    run: str
    text: str
    options: list[str]


class ReportRows(Wire):
    """Tells the popup of the rows that have ended since the last report."""

    method: Literal["report_rows"]
    run: str
    total: int
    ended: list[RowResult]


class SaveRecording(Wire):
    """Answered with a RoutineInfo."""

    method: Literal["save_recording"]
    name: str
    gestures: list[Gesture]


class RecordRoutine(Wire):
    """From a client, through the host, to a card. Answered with a RoutineInfo once it is saved."""

    method: Literal["record_routine"]
    name: str
    tab_text: str | None = None


class EndRecording(Wire):
    """Ends a recording that a client began."""

    method: Literal["end_recording"]
    name: str
    keep: bool = True
