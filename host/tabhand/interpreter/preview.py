"""What a goal would do on a page that has been read once. It has no browser, so it can't act."""

from collections.abc import Sequence

from tabhand.agent.interfaces import NO_WAITING, Consult, Proceed, Situation
from tabhand.agent.narration import label_of
from tabhand.answers import sheets as sheet_tools
from tabhand.answers.terms import terms_of
from tabhand.decision.builtin import model
from tabhand.decision.builtin.grounding import plans_of
from tabhand.decision.builtin.policy import BuiltinPolicy
from tabhand.intent.records import Records
from tabhand.intent.tree import ForEach, Step, parts
from tabhand.intent.wording import reading_of, records_in_words
from tabhand.interpreter.steps import is_plain
from tabhand.language.conditions import grounded
from tabhand.page import query
from tabhand.page.names import Names
from tabhand.page.table import Table
from tabhand.protocol.answers import Sheet
from tabhand.protocol.preview import Foresight
from tabhand.protocol.table import Page
from tabhand.sitemap.atlas import Atlas

_OTHERS = 2
_WORTH_OFFERING = 0.02
# The start of an English word may look foreign, and the other encoder takes seconds to load.
_WORDS_TO_TELL_LANGUAGE = 3


def foresee(goal: str, page: Page, sheets: Sequence[Sheet] | None, atlas: Atlas) -> Foresight:
    builtin = model.load()
    if goal.isascii() and len(goal.split()) < _WORDS_TO_TELL_LANGUAGE and not builtin.is_english(goal):
        return Foresight()
    reader = builtin.reader(goal)
    parse = reader.parse(goal)
    read = Foresight(
        reading=reading_of(parse.goal),
        rivals=[reading_of(rival.goal) for rival in parse.rivals],
        loose=list(dict.fromkeys(parse.loose)),
    )
    first = next(iter(parts(parse.goal.root)), None)
    if first and all(map(is_plain, parts(parse.goal.root))):
        policy = BuiltinPolicy(goal, builtin, plans_of(parse), atlas)
        return read.model_copy(update=_first_step(policy, Situation(goal, page, stop=NO_WAITING)))
    if not (isinstance(first, ForEach | Step) and first.records) or is_plain(first):
        return read
    if sheets is None:
        return read.model_copy(update={"needs": "sheets"})
    return read.model_copy(update=_matching_rows(first.records, page, sheets, reader))


def _first_step(policy: BuiltinPolicy, situation: Situation) -> dict[str, object]:
    decision, page = policy.choose(situation), situation.page
    if isinstance(decision, Consult) and decision.question.kind == "choose":
        return {"others": decision.question.candidates[: _OTHERS + 1]}
    if not isinstance(decision, Proceed):
        return {}
    move = decision.moves[0]
    chances = move.choices[-1].probabilities if move.choices and len(decision.moves) == 1 else {}
    keys = sorted((key for key in chances if chances[key] > _WORTH_OFFERING), key=lambda key: -chances[key])
    indices = (int(key) for key in keys if key.isdecimal() and int(key) != move.action.index)
    others = [index for index in indices if label_of(page.element(index))]
    return {"actions": [each.action for each in decision.moves], "others": others[:_OTHERS]}


def _matching_rows(
    records: Records, page: Page, sheets: Sequence[Sheet], reader: model.Reader
) -> dict[str, object]:
    lists = [sheet_tools.tidied(sheet, page.language) for sheet in sheets if sheet.rows and not sheet.aside]
    if not lists:
        return {}
    sheet = sheet_tools.ranked(lists, terms_of(records_in_words(records)))[0]
    names = Names(Table(sheet, page.language))
    own = grounded(records, names, reader.meaning, about=[sheet.title, page.title, *page.headings[:2]])
    found = query.select(own, names.table, names)
    if found.doubts:
        return {"loose": [doubt.words for doubt in found.doubts if doubt.kind == "unmatched"]}
    return {"rows": [sheet.nodes[row] for row in found.rows], "row_count": len(sheet.rows)}
