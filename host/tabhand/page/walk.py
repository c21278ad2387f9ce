"""What came of walking a list: its rows, and whether they are all of them."""

from dataclasses import dataclass

from tabhand.protocol.answers import Sheet
from tabhand.protocol.runs import Status, Step


@dataclass(frozen=True)
class Walk:
    sheet: Sheet
    """Every row that was seen, once, in the list's order."""
    gap: str = ""
    """Why rows may be missing, as a clause: "page 3 did not load". Empty if the list is whole."""
    evidence: str = ""
    """Why it is whole, as a clause: "the page counts 47". Empty if all of it was in sight."""
    filter: str = ""
    """The search or filter that was in force before the walk, in the page's words."""
    pages: int = 1
    status: Status = "done"
    """`unverified` for a partial list, unless the user or a lost login ended the walk."""
    steps: tuple[Step, ...] = ()

    @property
    def whole(self) -> bool:
        return not self.gap

    @property
    def coverage(self) -> str:
        """Sentences for the end of a result's reason. Empty for a whole list that was in sight."""
        if self.gap:
            extent = f"That covers only {len(self.sheet.rows):,} rows: {self.gap}."
        elif self.evidence:
            extent = f"That covers {f'all {self.pages:,} pages' if self.pages > 1 else 'the whole list'}."
        else:
            extent = ""
        return f"{extent} {f'The list is filtered: {self.filter}.' if self.filter else ''}".strip()
