"""A versioned JSON file that holds one list. One that cannot be read is kept aside, never overwritten."""

import json
import time
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

from tabhand.home import home, write_private
from tabhand.protocol.base import TabhandError, Wire
from tabhand.store.versions import refuse_unknown_fields, too_new

Content = TypeVar("Content")


@dataclass(frozen=True)
class Shelf:
    name: str
    key: str
    version: int

    @property
    def path(self) -> Path:
        return home() / f"{self.name}.json"

    def read(self, validate: Callable[..., Content]) -> Content | None:
        """`validate` is given the list under its key. None if the file is missing or was damaged."""
        try:
            stored = json.loads(self.path.read_bytes())
            if stored["version"] > self.version:
                raise too_new(self.path)
            return validate(**{self.key: stored[self.key]})
        except FileNotFoundError:
            pass
        except OSError as error:
            raise TabhandError("internal", f"Cannot read {self.path}: {error.strerror}.") from error
        except (ValueError, LookupError, TypeError, RecursionError) as error:
            refuse_unknown_fields(self.path, error)
            self.path.rename(home() / f"{self.name}.damaged-{time.time_ns()}.json")
        return None

    def kept_aside(self) -> Path | None:
        return max(home().glob(f"{self.name}.damaged-*.json"), default=None)

    def write(self, entries: Iterable[Wire]) -> None:
        stored = [entry.model_dump(exclude_defaults=True) for entry in entries]
        content = json.dumps({"version": self.version, self.key: stored}, indent=2, ensure_ascii=False)
        try:
            write_private(self.path, content + "\n")
        except OSError as error:
            raise TabhandError("internal", f"Cannot save {self.path}: {error.strerror}.") from error
