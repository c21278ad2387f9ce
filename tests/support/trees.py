"""Trees from marked-up goals, for tests that must not depend on the trained parser."""

from tabhand.decision.builtin.plan import plan_of
from tabhand.intent.tree import parts
from tabhand.lab.markup import read_clauses
from tabhand.language.trees import goal_of


def marked_goal(marked):
    return goal_of(read_clauses(marked)).goal


def marked_plan(marked):
    goal = marked_goal(marked)
    return plan_of(parts(goal.root), goal.forbidden)
