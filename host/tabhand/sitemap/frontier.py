"""The ways that a search has seen and not yet tried, on whichever page it saw them."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field

# What a way is worth for each step that it takes to get back to it.
_PER_STEP = 0.6
# A page that was a long shot may still show a clear sign, so its ways keep this much of their chance.
_LEAST_CREDIT = 0.4


@dataclass(frozen=True)
class Lead:
    route: tuple[str, ...]
    """The ways from where the search began, this one last."""
    chance: float
    depth: int
    """Where in the tab's history its page stands."""

    @property
    def way(self) -> str:
        return self.route[-1]


@dataclass
class Frontier:
    leads: dict[str, Lead] = field(default_factory=dict)
    here: Lead = field(default_factory=lambda: Lead((), 1, 0))
    """The lead that was followed to the page now showing."""

    def see(self, chances: Mapping[str, float], offered: Collection[str], depth: int) -> None:
        """`offered` names every way on the page, and `chances` the likely ones."""
        credit = max(_LEAST_CREDIT, self.here.chance**0.5)
        for way in offered:
            # A way that every page has owes nothing to this one.
            route = self.leads[way].route if way in self.leads else (*self.here.route, way)
            weight = credit if route[:-1] == self.here.route else 1 if len(route) == 1 else _LEAST_CREDIT
            self.leads[way] = Lead(route, chances.get(way, 0) * weight, depth)

    def best(self, offered: Collection[str], tried: Collection[str], depth: int) -> tuple[Lead, float] | None:
        """The lead with the most chance for the steps that it costs, and that worth."""

        def worth(lead: Lead) -> float:
            ahead = next((n for n, way in enumerate(reversed(lead.route)) if way in offered), None)
            steps = max(1, depth - lead.depth) if ahead is None else ahead
            return lead.chance * _PER_STEP**steps

        lead = max((lead for way, lead in self.leads.items() if way not in tried), key=worth, default=None)
        return (lead, worth(lead)) if lead else None
