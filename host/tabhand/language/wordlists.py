"""The closed classes of wordlists.toml."""

import tomllib
from itertools import permutations, product
from pathlib import Path

_LISTS = tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))
NUMBERS: dict[str, int] = {
    word: number for said in _LISTS.pop("numbers").values() for number, word in enumerate(said.split(), 1)
}
OPPOSITES: frozenset[tuple[str, str]] = frozenset(
    pair
    for sides in _LISTS.pop("opposites")
    for one, other in permutations(sides)
    for pair in product(one.split(), other.split())
)
MANNERS, DIRECTIONS = (
    {name: tuple(said.split(", ")) for name, said in _LISTS.pop(table).items()}
    for table in ("manners", "directions")
)
STATES = frozenset(one for one, _ in OPPOSITES)
WORDS: dict[str, frozenset[str]] = {name: frozenset(said.split()) for name, said in _LISTS.items()}
