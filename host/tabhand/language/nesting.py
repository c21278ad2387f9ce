"""Puts each clause under the test or the loop that governs it."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from tabhand.language.clauses import Clause

TESTS = ("if", "unless")
_CONTROLS = (*TESTS, "else", "each")


@dataclass(eq=False)
class Branch:
    clause: Clause
    parent: "Branch | None" = None
    children: list["Branch"] = field(default_factory=list)
    otherwise: list["Branch"] = field(default_factory=list)

    @property
    def is_control(self) -> bool:
        return self.clause.act in _CONTROLS

    def is_under(self, other: "Branch") -> bool:
        return self is other or bool(self.parent and self.parent.is_under(other))


def nested(clauses: Sequence[Clause]) -> tuple[list[Branch], int]:
    """The top level, and how many links had to be supplied or ignored."""
    branches = [Branch(clause) for clause in clauses]
    repairs = 0
    for number, branch in enumerate(branches):
        earlier, act, link = branches[:number][::-1], branch.clause.act, branch.clause.link
        if act == "else":
            heads = (b for b in earlier if b.clause.act in TESTS)
        elif link == "<":
            heads = (b for b in earlier if (b.is_control or b.clause.many) and not b.is_under(branch))
        elif link == ">":
            heads = (b for b in branches[number + 1 :] if b.is_control and b.clause.act != "else")
        else:
            continue
        branch.parent = next(heads, None)
        repairs += branch.parent is None
    for number, control in enumerate(branches):
        if control.is_control and not any(b.parent is control for b in branches):
            # A test that governed nothing would be dropped, and its deed done whatever it says.
            beside = [*branches[number + 1 : number + 2], *branches[:number][-1:]]
            free = (b for b in beside if b.clause.act != "else" and not control.is_under(b))
            if adopted := next((b for b in free if b.parent in (None, control.parent)), None):
                adopted.parent = control
            repairs += 1
    top = []
    for branch in branches:
        if branch.clause.act == "else":
            (branch.parent.otherwise if branch.parent else []).append(branch)
            top += [] if branch.parent else [branch]
        else:
            (branch.parent.children if branch.parent else top).append(branch)
    return top, repairs
