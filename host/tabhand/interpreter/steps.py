"""Gives a run of plain steps to the chosen decider, as one pass of the loop."""

from collections.abc import Sequence
from dataclasses import replace

from tabhand.agent.interfaces import Decision, Policy, Situation
from tabhand.decision.builtin.grounding import Candidate, candidates
from tabhand.decision.builtin.judge import GoalJudge
from tabhand.decision.builtin.plan import plan_of
from tabhand.intent.records import All, And, First, Records, Text
from tabhand.intent.tree import Detail, ForEach, Intent, Open, Read, Set, Source, Step, parts
from tabhand.interpreter import corrections, pixels
from tabhand.interpreter.context import Context, Row
from tabhand.protocol.runs import RunResult
from tabhand.protocol.table import Page
from tabhand.text.words import coverage


def needs_list(records: Records | None) -> bool:
    """A rank or a condition can be met only by reading the list. A name or a position the policy finds."""
    if records is None:
        return False
    is_named = isinstance(records.where, Text) or records.where == And()
    return bool(records.order) or not is_named or isinstance(records.take, First | All)


def is_plain(node: Intent) -> bool:
    if not isinstance(node, Step) or any(isinstance(value, Read | Detail) for value in node.values):
        return False
    return not (node.acts_on_records and needs_list(node.records))


def go_to(context: Context, name: str) -> RunResult:
    return pursue(context.on(None), [Open(name, source=Source(name, name))])


def pursue(context: Context, nodes: Sequence[Intent]) -> RunResult:
    job, goal, row = context.job, context.goal, context.row
    is_whole = tuple(nodes) == parts(goal.root) and not row
    nodes = _bound(nodes, row) if row else nodes
    rivals = [(rival, doubt) for rival, doubt in context.rivals if all(map(is_plain, parts(rival.root)))]
    plans: Sequence[Candidate] = candidates(
        plan_of(nodes, goal.forbidden),
        [(plan_of(parts(rival.root), rival.forbidden), doubt) for rival, doubt in rivals if is_whole],
    )
    said = [node.source.text for node in nodes if isinstance(node, Step | ForEach)]
    bans = [f"do not {words}" for words in goal.forbidden]
    text = (
        context.text if is_whole else ", ".join(dict.fromkeys([*said, *([row.name] if row else []), *bans]))
    )
    policy = corrections.remembering(job, text, job.policy_for(text, plans))
    policy, browser = pixels.seeing(job, text, plans[0].plan, _OnRow(policy, row) if row else policy)
    return job.pursue(text, policy, GoalJudge(text, plans), browser)


def _bound(nodes: Sequence[Intent], row: Row) -> list[Intent]:
    """The row is the record of each step that names none, until one has opened a page or begun a form."""
    bound: list[Intent] = []
    for number, node in enumerate(nodes):
        is_entry = isinstance(node, Set) and node.how == "fill"
        if not (isinstance(node, Step) and node.acts_on_records) or (number and is_entry):
            return [*bound, *nodes[number:]]
        is_elsewhere = isinstance(node, Open) and node.target and not node.records
        if is_elsewhere or (node.records and not needs_list(node.records) and node.records.where != And()):
            return [*bound, *nodes[number:]]
        source = replace(node.source, rank="")
        bound.append(replace(node, records=Records(where=Text(row.name)), source=source))
        if isinstance(node, Open) or is_entry:
            break
    return [*bound, *nodes[len(bound) :]]


class _OnRow:
    """Hides the list's other rows from a policy, so that no twin or lookalike is taken for this one."""

    def __init__(self, policy: Policy, row: Row) -> None:
        self._policy, self._row = policy, row

    def choose(self, situation: Situation) -> Decision:
        return self._policy.choose(replace(situation, page=self._narrowed(situation.page)))

    def _narrowed(self, page: Page) -> Page:
        own = {element.row for element in page.elements if element.node in self._row.nodes} - {None}
        groups = {row.group for row in page.rows if row.id in own}
        others = {row.id for row in page.rows if row.group in groups and row.id not in own}
        if not any(coverage(self._row.name, row.text) == 1 for row in page.rows if row.id in own):
            return page  # The list has reused those nodes.
        # A row that is ticked would share in a toolbar's command, so it stays in sight.
        others -= {e.row for e in page.elements if e.checked and e.role == "checkbox"}
        return page.model_copy(
            update={
                "elements": [element for element in page.elements if element.row not in others],
                "rows": [row for row in page.rows if row.id not in others],
            }
        )
