"""From a question and a page's content to a finding: a stated value, a reckoning over rows, or a sentence."""

import re
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Protocol

from tabhand.agent.narration import quoted
from tabhand.answers import grammar, lookup, sheets
from tabhand.answers.asking import Asked, asked_in
from tabhand.answers.finding import Finding, nothing
from tabhand.answers.picking import Picker
from tabhand.answers.prose import code_in, find_passage
from tabhand.answers.tally import Reckoning, reckon, reckoning_of
from tabhand.answers.terms import found_in, is_cjk, terms_of
from tabhand.decision.builtin import model
from tabhand.models.meaning import Meaning
from tabhand.page.doubts import Ask
from tabhand.page.query import unread_in_words
from tabhand.page.totals import with_rows
from tabhand.protocol.answers import Content, Sheet
from tabhand.protocol.table import Page
from tabhand.text.lexicon import position_of
from tabhand.text.words import stem, words

NO_ANSWER = "Found no answer to that on this page."
MASK = "[redacted]"
_SHEETS_TRIED = 3


class Again(Protocol):
    def __call__(self, whole: Sheet, /, ask: Ask | None = None) -> Finding: ...


class Narrow(Protocol):
    def __call__(self, whole: Sheet, /, ask: Ask | None = None) -> "Narrowed | str": ...


@dataclass(frozen=True)
class Reply:
    finding: Finding
    sheet: Sheet | None = None
    """The list that the answer is reckoned from, or would be. Its other pages may change the answer."""
    again: Again | None = None
    """The same reckoning over more of that list."""


@dataclass(frozen=True)
class Narrowed:
    sheet: Sheet
    note: str = ""
    """Sentences on how the words were read, and on cells that could not be."""
    unsure: bool = False


def respelled(asked: Asked, content: Content, meaning: Meaning) -> Asked:
    """With typos mended towards the page's own words."""
    if meaning is not model.load().english.meaning:
        return asked  # The list of common words is English.
    nearby = frozenset(words(content.page.text))
    known = {
        word: word if word in asked.names else meaning.respell(word, nearby) for word in asked.text.split()
    }
    mended = (word if stem(word) == stem(known[word]) else known[word] for word in asked.text.split())
    return replace(asked, text=" ".join(mended))


def answer(asked: Asked, content: Content, meaning: Meaning) -> Reply:
    reply = _answer(asked, content, meaning)
    sheet = None if reply.sheet else _sheet_under(reply.finding, content)
    if sheet is None or not _may_change(asked, reply.finding, sheet):
        return reply

    def again(whole: Sheet, ask: Ask | None = None) -> Finding:
        if len(whole.rows) <= len(sheet.rows):
            return reply.finding
        # What the page says under its rows may be true of those rows alone.
        bare = whole.model_copy(update={"footer": [], "footer_nodes": []})
        later = _answer(asked, Content(page=content.page, sheets=[bare]), meaning)
        return later.again(bare, ask) if later.again and ask and not later.finding.answer else later.finding

    return Reply(reply.finding, sheet, again)


def _sheet_under(finding: Finding, content: Content) -> Sheet | None:
    node = finding.quotes[0].node if finding.quotes else ""
    return next((s for s in content.sheets if node and (node in s.nodes or node in s.footer_nodes)), None)


def _may_change(asked: Asked, stated: Finding, sheet: Sheet) -> bool:
    """Whether the list's other pages may have a better answer than this one, which stands in the list."""
    if stated.quotes[0].node not in sheet.nodes:
        return asked.tally == "sum"
    if ordinal := grammar.ORDINAL.search(asked.text):
        return (position_of(ordinal[0]) or 0) < 0
    # A name that only looks like this row's may be another row's. A name that repeats has more rows.
    row = sheet.rows[sheet.nodes.index(stated.quotes[0].node)]
    named = [cell for cell in row if cell != stated.answer and lookup.name_in(asked, cell)]
    is_exact = any(not set(terms_of(cell)) - set(terms_of(asked.text)) for cell in named)
    return stated.several or (bool(named) and not is_exact and not re.search(r"\d", asked.text))


def _is_about_rows(reckoning: Reckoning, stated: Finding, content: Content) -> bool:
    """Whether the stated answer is only a cell of a row that shares words with a question about many rows."""
    sheet = _sheet_under(stated, content)
    if sheet is None or stated.quotes[0].node not in sheet.nodes:
        return False
    terms = terms_of(reckoning.text)
    if reckoning.operation == "sum":
        # "Total shipping" is not the shipping of the row "Colgate Total".
        return bool(terms) and len(found_in(terms, " ".join(sheet.columns))) == len(terms)
    # "How many wool socks" names a row and asks for its quantity. "How many invoices" names the list.
    row = sheet.rows[sheet.nodes.index(stated.quotes[0].node)]
    header = " ".join(name for name, cell in zip(sheet.columns, row, strict=True) if cell == stated.answer)
    is_named = found_in(terms, row[sheets.key_column(sheet)]) and not found_in(terms[:1], sheet.title)
    return reckoning.operation == "count" and not is_named and not found_in(terms[:1], header)


def _answer(asked: Asked, content: Content, meaning: Meaning) -> Reply:
    stated = nothing("") if asked.how_to else lookup.look_up(asked, content, meaning)
    reckoning = None if asked.how_to else reckoning_of(asked)
    if reckoning and asked.tally and _is_about_rows(reckoning, stated, content):
        stated = nothing("")
    must_reckon = reckoning and (stated.several or asked.pages == "all" or asked.wants == "whether")
    # A list of page sizes says "50 messages" too, and counts nothing.
    is_setting = any(e.options and e.node == q.node for q in stated.quotes for e in content.page.elements)
    must_reckon = must_reckon or (reckoning and reckoning.operation == "count" and is_setting)
    is_total = reckoning and reckoning.operation == "sum" and stated.answer and not terms_of(reckoning.text)
    if (stated.score >= lookup.CLEAR or (is_total and "total" in asked.text)) and not must_reckon:
        return Reply(stated)
    # Without a word for it, "how much" and "which" reckon only when nothing is stated.
    is_implied = reckoning and not asked.tally and reckoning.operation in ("sum", "which")
    reckoned = Reply(nothing(""))
    if reckoning and not (is_implied and stated.answer and not stated.several):
        reckoned = _reckoned(asked, reckoning, content, meaning)
        if reckoned.finding.answer and not is_implied:
            return reckoned
    told = find_passage(asked, content, meaning)
    # A sentence that mentions the rows is no count of them.
    told = nothing("") if asked.tally and reckoned.sheet and told.score < 0.8 else told
    is_stated = (
        stated.score >= 0.72 and not stated.several and (asked.wants != "" or told.score < stated.score + 0.1)
    )
    best = (
        stated
        if is_stated
        else max(stated, replace(told, score=told.score - 0.1), key=lambda each: each.score)
    )
    is_listed = stated.several and reckoning and reckoning.operation == "which" and not asked.which
    if reckoned.finding.answer and not is_listed and (stated.several or best.score < 0.7):
        return reckoned
    if best.answer and not (asked.tally and best.several):
        return Reply(best)
    reason = (
        stated.reason
        if not stated.answer and stated.reason
        else ""
        if is_implied
        else reckoned.finding.reason
    )
    return replace(reckoned, finding=nothing(f"{NO_ANSWER} {reason}".strip()))


def _reckoned(asked: Asked, reckoning: Reckoning, content: Content, meaning: Meaning) -> Reply:
    page = content.page

    def over(sheet: Sheet, ask: Ask | None = None) -> Finding:
        # A page's title says what its main list is of, and nothing about the others.
        is_main = sheets.weight(sheet) >= max(map(sheets.weight, content.sheets))
        about = [page.title, *page.headings[:2]] if is_main else []
        finding = reckon(asked, reckoning, Picker(sheet, meaning, page.language, about, ask))
        return replace(finding, named=bool(asked.tally) or not asked.seeks)

    replies = []
    # Two columns without headers are labels and values, which are not counted.
    lists = [
        s
        for s in content.sheets
        if reckoning.operation != "count" or s.kind == "list" or len(s.columns) > 2 or any(s.columns[:1])
    ]
    for sheet in sheets.ranked(lists, terms_of(reckoning.text))[:_SHEETS_TRIED]:
        replies.append(Reply(over(sheet), sheet, over))
        if replies[-1].finding.answer:
            return replies[-1]
    return replies[0] if replies else Reply(nothing(""))


def value_of(words_for_it: str, content: Content, meaning: Meaning) -> Finding:
    """One value to be copied, so never a sentence, a guess or a choice of several."""
    asked = asked_in(f"what is {words_for_it}")
    if not terms_of(asked.text):
        return nothing("The goal does not say which value to copy.")
    asked = respelled(asked, content, meaning)
    found = lookup.look_up(asked, content, meaning)
    if found.several:
        return nothing(f"Several values fit {quoted(words_for_it)}: say which one.")
    if not found.answer and not found.reason:
        found = code_in(find_passage(asked, content, meaning), terms_of(asked.text))
    if found.unsure:
        return nothing(f"It is not clear which value is meant. {found.reason}")
    if MASK in found.answer:
        return nothing(f"{quoted(words_for_it)} is a secret, which Tabhand never reads.")
    if found.answer in ("", "(empty)"):
        return nothing(
            found.reason if not found.answer and found.reason else f"Found no {quoted(words_for_it)} there."
        )
    return found


def stated_later(asked: Asked, content: Content) -> Sheet | None:
    """The list whose other pages may have the row: it has the column that is asked for."""
    terms = terms_of(asked.text)
    for sheet in sheets.ranked(content.sheets, terms)[:1]:
        headed = found_in(terms, " ".join(sheet.columns))
        codes = tuple(term for term in terms if term[0].isdigit())
        is_here = codes and any(len(found_in(codes, " ".join(row))) == len(codes) for row in sheet.rows[:500])
        if len(headed) < len(terms) and (headed or asked.wants == "amount") and not is_here:
            return sheet
    return None


def exported(about: str, content: Content, meaning: Callable[[], Meaning]) -> tuple[Sheet, Narrow] | str:
    """The list that the words mean and a way to narrow it to their rows, or why there is none."""
    page, ordinal = content.page, grammar.ORDINAL.match(re.sub(r"^the ", "", about))
    usable = [sheet for sheet in content.sheets if sheet.rows]
    tables = [sheet for sheet in usable if sheet.kind == "table"] or usable
    position = position_of(ordinal[0]) if ordinal and len(terms_of(about)) == 1 else None
    if not usable or abs(position or 0) > len(tables):
        return "Found no such table or list on this page."
    if position:
        return tables[position - (position > 0)], lambda whole, ask=None: Narrowed(whole)
    terms = terms_of(about)

    def narrowed(sheet: Sheet, ask: Ask | None = None) -> Narrowed | str:
        if len(found_in(terms, sheet.title)) == len(terms):
            return Narrowed(sheet)
        picker = Picker(sheet, meaning(), page.language, [page.title, *page.headings[:2]], ask)
        columns, rest = picker.wanted_columns(about)
        picked = picker.rows(rest)
        if picked.problem or not picked.rows:
            return picked.problem or f"No row fits {quoted(picked.condition)}, so there is nothing to export."
        kept = sheets.with_columns(with_rows(sheet, picked.rows), columns)
        note = f"{picked.note} {unread_in_words(picked.unread)}".rstrip()
        return Narrowed(kept, note, bool(picked.unread) or picked.is_guess)

    return sheets.ranked(usable, terms)[0], narrowed


def meaning_for(goal: str, page: Page) -> Meaning:
    """An English question about a page in another language needs the encoder that knows both."""
    loaded = model.load()
    is_foreign = page.language[:2].lower() not in ("", "en") or (
        not page.title.isascii() and is_cjk(page.title)
    )
    return loaded.reader(page.text[:200] if is_foreign and loaded.is_english(goal) else goal).meaning
