"""What a bench changes about the runs that it measures: an ablation, the site's map, and recording."""

import json
import shutil
import sys
from dataclasses import dataclass
from enum import StrEnum
from pathlib import Path

from tabhand.install.launcher import HOST_COMMAND
from tabhand.lab.bench.episodes import Record
from tabhand.lab.bench.errands import Selection
from tabhand.lab.bench.runner import Sequel
from tabhand.lab.graphs import tap
from tabhand.lab.graphs.graph import Graph, Moment
from tabhand.sitemap import storage


class Ablation(StrEnum):
    GOLD_PARSE = "gold-parse"
    RIGHT_PAGE = "right-page"


@dataclass(frozen=True)
class Conditions:
    selection: Selection = ()
    ablation: Ablation | None = None
    mapped: bool = False
    """The site's map is kept from one errand to the next. Otherwise each is a first visit."""
    records: bool = False
    sequel: Sequel | None = None

    @property
    def tasks(self) -> Selection:
        """Only those that the ablation can be applied to."""
        if self.ablation is Ablation.RIGHT_PAGE:
            return [(spec, t.model_copy(update={"start": t.there})) for spec, t in self.selection if t.there]
        return [(spec, task) for spec, task in self.selection if task.reading or not self.ablation]

    @property
    def host(self) -> list[str]:
        is_tapped = self.records or self.ablation is Ablation.GOLD_PARSE
        return [sys.executable, "-m", tap.__name__] if is_tapped else list(HOST_COMMAND)

    def prepare(self, home: Path) -> None:
        if self.ablation is Ablation.GOLD_PARSE:
            (home / tap.READINGS).write_text(json.dumps({t.goal: t.reading for _, t in self.tasks}), "utf-8")

    def after(self, home: Path, record: Record) -> None:
        if not self.mapped:
            shutil.rmtree(home / storage.FOLDER, ignore_errors=True)
        path, labels = home / tap.MOMENTS, record.labels
        if self.records and path.exists() and not labels.held_out:
            graph = Graph.of(labels.app)
            run = graph.add([Moment.model_validate_json(line) for line in path.read_bytes().splitlines()])
            if self.ablation is not Ablation.RIGHT_PAGE:
                graph.runs.setdefault(labels.task, []).append(
                    run.model_copy(update={"passed": record.passed})
                )
            graph.save(labels.app)
        path.unlink(missing_ok=True)
