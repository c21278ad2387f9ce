"""Which records a goal means, as data. `page.query` holds it against a list."""

from dataclasses import dataclass
from datetime import date


@dataclass(frozen=True)
class Period:
    """Both ends are included."""

    first: date = date.min
    last: date = date.max
    month: int | None = None
    """For a month that is named without its year."""

    def holds(self, day: date) -> bool:
        return day.month == self.month if self.month else self.first <= day <= self.last
