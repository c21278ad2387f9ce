"""Tells the goals that only look like a question or an export, and mean the page's own controls."""

import re
from collections.abc import Iterator, Sequence

from tabhand.answers.asking import Asked
from tabhand.answers.export import Export
from tabhand.answers.finding import Finding
from tabhand.answers.lookup import CLEAR
from tabhand.answers.terms import found_in, phrase_of, terms_of
from tabhand.goals.clauses import Clause
from tabhand.goals.words import fold, same
from tabhand.protocol.table import Element, Page

_SURE = 0.6
_EXPORTING = re.compile(r"export|download|herunterladen|descargar|telecharger|导出|下载")
_SPREADSHEET = r"csv|excel|xlsx?|spreadsheet"
_FORMATS = {"csv": _SPREADSHEET, "xlsx": _SPREADSHEET, "json": "json", "tsv": r"copy|clipboard"}


def _pressable(page: Page) -> Iterator[Element]:
    for element in page.elements:
        if "click" in element.operations and element.value is None and not element.in_header:
            yield element


def is_label(goal: str, page: Page) -> bool:
    """ "What's new" and "Forgot your password?" are links."""
    return any(same(goal, element.name) and element.expanded is None for element in _pressable(page))


def _names_control(asked: Asked, page: Page) -> bool:
    terms = terms_of(asked.text)
    for element in _pressable(page):
        label = terms_of(element.name)
        is_within = label and len(found_in(label, phrase_of(terms))) == len(label)
        if is_within and len(label) * 2 >= len(terms) and not (element.selected or element.href == page.url):
            return element.expanded is None or not asked.how_to
    return False


def _fills_field(asked: Asked, page: Page) -> bool:
    """ "Number of guests 4" and "max price 100" give a field its value."""
    labels = (terms_of(element.name) for element in page.elements if element.value is not None)
    has_value = re.search(r"\d", asked.text)
    return bool(has_value) and any(
        label and len(found_in(label, asked.text)) == len(label) for label in labels
    )


def is_asked(clauses: Sequence[Clause]) -> bool:
    """Whether the tagger reads the goal as one question."""
    real = [clause for clause in clauses if clause.act != "info"]
    return len(real) == 1 and real[0].act == "ask" and real[0].chance >= _SURE


def is_command(asked: Asked, clauses: Sequence[Clause], page: Page, finding: Finding) -> bool:
    acts = [clause.act for clause in clauses if clause.act != "info" and clause.chance >= _SURE]
    if "write" in acts or (any(clause.act == "write" for clause in clauses) and not finding.answer):
        return not finding.answer or finding.score < CLEAR
    if len(acts) > 1 and acts[-1] != "ask" and (asked.certainty != "question" or not finding.answer):
        return True
    if asked.certainty != "question" and _fills_field(asked, page):
        return True
    if asked.certainty == "maybe":
        is_reckoned = bool(asked.tally) and finding.named and not asked.seeks
        return not (finding.answer and finding.named) or (_names_control(asked, page) and not is_reckoned)
    if asked.seeks and not is_asked(clauses):
        return not finding.answer or _names_control(asked, page)
    return (
        asked.certainty == "likely" and not finding.answer and not asked.tally and _names_control(asked, page)
    )


def site_exports(export: Export, page: Page) -> bool:
    """Whether the page has its own control for that export, and the goal does not point at what is shown."""
    if (export.points and (export.says_format or export.to_clipboard)) or export.pages:
        return False
    names = [
        fold(f"{element.name} {element.hint}")
        for element in _pressable(page)
        if element.row is None or export.to_clipboard
    ]
    names += [fold(option.label) for element in page.elements for option in element.options]
    if export.says_format or export.to_clipboard:
        return any(re.search(rf"\b(?:{_FORMATS[export.format]})\b", name) for name in names) or (
            not export.to_clipboard and any(re.match("export", name) for name in names)
        )
    return any(_EXPORTING.search(name) for name in names)
