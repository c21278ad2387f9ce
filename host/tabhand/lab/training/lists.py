"""Lists of records with phrases that pick one, or none: the written ones, and simple ones made from them."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from random import Random

from tabhand.lab.markup import entries, lines
from tabhand.text.words import content, coverage


@dataclass(frozen=True)
class Entry:
    text: str

    @property
    def title(self) -> str:
        return self.text.split(" | ")[0]


@dataclass(frozen=True)
class Listing:
    ways: tuple[str, ...]
    """What apps call the page that holds such a list."""
    records: list[Entry] = field(default_factory=list)
    picks: list[tuple[str, int | None]] = field(default_factory=list)


def read_listings(folder: Path) -> list[Listing]:
    listings: list[Listing] = []
    for path in sorted((folder / "records").glob("*.txt")):
        for line in lines(path):
            if line.startswith("@ "):
                listings.append(Listing(entries(line[2:])))
            elif line.startswith("none ::"):
                listings[-1].picks.extend((phrase, None) for phrase in entries(line[7:]))
            else:
                record, _, phrases = line.partition("::")
                listings[-1].picks.extend((phrase, len(listings[-1].records)) for phrase in entries(phrases))
                listings[-1].records.append(Entry(record.strip()))
    return listings


def cases(listing: Listing, random: Random) -> Iterator[tuple[str, Sequence[Entry], Entry | None, bool]]:
    """Phrase, records, the right one, and whether the case was written as it stands."""
    records = listing.records
    picks = [(phrase, None if number is None else records[number], True) for phrase, number in listing.picks]
    for record in records:
        own = content(random.choice([record.title, *record.text.split(" | ")]))
        phrase = " ".join(random.sample(own, random.randint(1, min(3, len(own))))) if own else ""
        if sum(coverage(phrase, other.text) == 1 for other in records) == 1:
            picks.append((phrase, record, False))
    for phrase, right, as_written in picks:
        yield phrase, records, right, as_written
        others = [record for record in records if record is not right]
        # A record's own page offers one candidate, and a search's results a few.
        few = random.sample(others, min(len(others), random.choice((0, 1, 2))))
        if right and random.random() < 0.4:
            yield phrase, [right, *few], right, False
        if others and random.random() < 0.5:
            yield phrase, few or others, None, False
