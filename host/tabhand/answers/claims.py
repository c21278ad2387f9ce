"""All that a page states as a value with a label: facts, fields, cells and totals."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace

from tabhand.answers import grammar, shapes
from tabhand.answers.sheets import identifies, key_column
from tabhand.answers.terms import Terms, found_in, is_cjk
from tabhand.language.wordlists import STATES
from tabhand.page.states import STATUS
from tabhand.page.table import Table
from tabhand.protocol.answers import Content, Passage, Sheet
from tabhand.protocol.table import Element, Page
from tabhand.text.lexicon import position_of
from tabhand.text.words import fold, stem

_ROWS_KEPT = 40
# From here on, a claim's label is ours and not the page's.
_SURE_LABEL = 0.08
_LONGEST_VALUE = 60
_NONE_OF = re.compile(r"(?:there are )?(?:no|keine|sin|aucune?) ([^\W\d]+)(?: yet| so far| found)?\W*")
_LABELLED = re.compile(r"([^\W\d][^:：.!?]{0,40}?) ?(?::\s|：)\s*(.+)")
_BY = re.compile(
    r"(?:^|([^\W\d]+(?:ed|en)) (?:.{0,30}? )?)[Bb]y ([A-Z]\w+(?: [A-Z]\w+){0,2}|\w+(?=$|[,.·]| on ))"
)
_WRITES = re.compile(r"written|posted|published|created|opened|", re.IGNORECASE)
_BESIDE = re.compile(
    r"([^\W\d][^\d:：.!?(]{1,30}?) (?:\((\d+)\)|(#?[A-Z$€£-]*\d[\w.,/-]*%?))"
    r"|(\d[\d.,]*k?) ([^\W\d][^\d.!?]{2,30})"
)


@dataclass(frozen=True)
class Claim:
    label: str
    value: str
    node: str
    section: str = ""
    row: str = ""
    """The rest of its row, or the line that it stands in."""
    title: str = ""
    """What its row is called."""
    kind: str = ""
    """Words that say what its row is: the headers of its table."""
    rivals: int = 1
    """The number of rows that have such a value."""
    order: str = ""
    """The question's words for its row's position."""
    doubt: float = 0
    """The label is ours, and not the page's."""
    secret: bool = False
    across: bool = False
    """Its label is its row's first cell, and its column's header says whose it is."""
    identifies: bool = False
    """Its number names the row, and measures nothing."""


def claims_in(content: Content, terms: Terms, text: str) -> Iterator[Claim]:
    yield from _fields(content.page)
    yield from (Claim(fact.label, fact.value, fact.node, fact.section) for fact in content.facts)
    for sheet in content.sheets:
        yield from _totals(sheet)
        yield from _cells(sheet, terms, text)
    for passage in content.passages:
        yield from _in_line(passage)
    heading = next((p for p in content.passages if p.kind == "heading" and not p.aside), None)
    if heading:
        yield from (
            Claim(label, heading.text, heading.node, doubt=0.15) for label in ("Title", "Subject", "Heading")
        )
    for notice in content.page.notices:
        node = next((p.node for p in content.passages if p.text and p.text in notice.text), "")
        labels = (
            ("Error message", "Warning")
            if notice.kind == "error"
            else ("Message", "Notice", "Banner", "Alert")
        )
        yield from (Claim(label, notice.text, node, doubt=0.05) for label in labels)


def _fields(page: Page) -> Iterator[Claim]:
    for element in page.elements:
        if element.state == "collapsed" or element.column:
            continue
        row = page.row_of(element)
        around = " › ".join(filter(None, (element.dialog, element.section, element.group)))
        claim = Claim(
            element.name or element.placeholder,
            element.value or "",
            element.node,
            around,
            row.text if row else "",
        )
        if element.secret:
            yield replace(claim, secret=True, value="secret")
        elif element.role == "radio":
            if element.checked:
                yield replace(claim, label=element.group or element.section, value=element.name)
        elif element.checked is not None:
            yield replace(claim, value="On" if element.checked else "Off")
        elif _holds_data(element):
            yield claim if claim.value else replace(claim, value="(empty)", doubt=0.1)


def _holds_data(element: Element) -> bool:
    return element.value is not None and (
        bool(element.value) or (element.role != "searchbox" and element.landmark in ("", "main"))
    )


def _totals(sheet: Sheet) -> Iterator[Claim]:
    for row, node in zip(sheet.footer, sheet.footer_nodes, strict=True):
        filled = [(name, cell) for name, cell in zip(sheet.columns, row, strict=True) if cell]
        label = next(
            (cell for _, cell in filled if not shapes.kind_of(cell) and not cell[0].isdigit()), "Total"
        )
        values = [(name, cell) for name, cell in filled if cell != label]
        for at, (name, cell) in enumerate(values):
            doubt = 0.03 * (at < len(values) - 1)
            yield Claim(label.rstrip(" :"), cell, node, sheet.title, name, doubt=doubt)
        if not values:
            yield from _in_line(Passage(text=label, node=node, section=sheet.title))


def _rows_meant(sheet: Sheet, terms: Terms) -> list[int]:
    """Of a long list, the rows that hold the most of the question's words."""
    if len(sheet.rows) <= _ROWS_KEPT:
        return list(range(len(sheet.rows)))
    roots = [term if is_cjk(term) or term[0].isdigit() else stem(term)[:5] for term in terms]
    texts = [fold("\t".join(row)) for row in sheet.rows]
    rough = sorted(range(len(texts)), key=lambda at: -sum(root in texts[at] for root in roots))[:1500]
    return sorted(rough, key=lambda at: -len(found_in(terms, texts[at])))[:_ROWS_KEPT]


def _cells(sheet: Sheet, terms: Terms, text: str) -> Iterator[Claim]:
    size, key = len(sheet.rows), key_column(sheet)
    orders: dict[int, str] = {}
    for match in grammar.ORDINAL.finditer(text):
        if (position := position_of(match[0])) and abs(position) <= size:
            # "The first email" says what the rows are, too.
            noun = (
                re.fullmatch(r" \w+", text[match.end() :])
                if text[: match.start()].endswith("of the ")
                else None
            )
            orders[position - 1 if position > 0 else size + position] = match[0] + (noun[0] if noun else "")
    kind = f"{' '.join(sheet.columns)} {sheet.marks} row item entry"
    for at in dict.fromkeys([*_rows_meant(sheet, terms), *orders]):
        row, node = sheet.rows[at], sheet.nodes[at]
        base = Claim(
            "",
            "",
            node,
            sheet.title,
            title=row[key] if row else "",
            kind=kind,
            rivals=size,
            order=orders.get(at, ""),
        )
        for place, (name, cell) in enumerate(zip(sheet.columns, row, strict=True)):
            others = "\t".join(other[:300] for other in (*row[:place], *row[place + 1 :]))
            if cell and name:
                name = shapes.as_label(name)
                yield replace(
                    base,
                    label=name,
                    value=cell,
                    row=others,
                    identifies=place == key or identifies(name, place),
                )
            for by in _BY.finditer("" if name else cell[:160]):
                yield replace(base, label=by[1] or "Author", value=by[2], row=others, doubt=0.05)
            if cell and place == key and size > 1:
                yield from (
                    replace(base, label=label, value=cell, row=others, doubt=0.12)
                    for label in ("Name", "Title")
                )
            elif cell and not name and (parts := _BESIDE.fullmatch(cell)):
                yield replace(
                    base,
                    label=parts[1] or parts[5],
                    value=parts[2] or parts[3] or parts[4],
                    row=others,
                    doubt=0.04,
                )
            elif cell and not name and len(cell) < 20 and not re.search(r"\d", cell):
                yield replace(base, label="Status", value=cell, row=others, doubt=0.1)
            # A table may run the other way, with the labels down its first column.
            if cell and place and row[0] and sheet.kind == "table" and size <= _ROWS_KEPT:
                across = len(row) - 1
                yield Claim(
                    row[0],
                    cell,
                    node,
                    sheet.title,
                    name,
                    name,
                    f"{sheet.columns[0]} {sheet.marks}",
                    across,
                    doubt=0.02,
                    across=True,
                )


def _in_line(passage: Passage) -> Iterator[Claim]:
    """ "Total: $5", "Cart (3)", "12 reviews", and addresses and prices that stand without a label."""
    if len(passage.text) > 400:
        return
    base = Claim("", "", passage.node, passage.section)
    for match in _BY.finditer(passage.text if len(passage.text) < 160 else ""):
        labels = {match[1] or "By", "Author"} if _WRITES.fullmatch(match[1] or "") else {match[1]}
        yield from (
            replace(base, label=label, value=match[2], row=passage.text, doubt=0.1) for label in labels
        )
    for part in re.findall(r"\((\d+ [^()]+)\)", passage.text) + re.split(
        r"\s[·|•–—]\s|[;；，]|(?<=[.,])\s(?=[^\W\d][^:.]{1,24}:\s)", passage.text
    ):
        part = part.strip(" ,.。")
        if (labelled := _LABELLED.fullmatch(part)) and len(labelled[1].split()) <= 5:
            yield replace(base, label=labelled[1], value=labelled[2], doubt=0.01)
        elif (beside := _BESIDE.fullmatch(part)) and len(part.split()) <= 4:
            yield replace(
                base, label=beside[1] or beside[5], value=beside[2] or beside[3] or beside[4], doubt=0.06
            )
        else:
            if shapes.kind_of(part) == "Price":
                yield replace(base, label="Price", value=part, doubt=0.08)
            for label, pattern in (("Email", shapes.EMAIL), ("Phone", shapes.PHONE)):
                for match in pattern.finditer(part):
                    if label == "Email" or not (
                        shapes.has_date(match[0]) or "fax" in part[: match.start()].lower()[-12:]
                    ):
                        yield replace(base, label=label, value=match[0], row=part, doubt=0.1)


def stated_table(content: Content) -> Table:
    """The page of one record as a table of one row, with a column for each label."""
    stated = [claim for claim in claims_in(content, (), "") if not claim.secret and claim.label]
    stated = [c for c in stated if (c.across and c.rivals == 1) or not (c.kind or (c.row and c.doubt < 0.1))]
    cells: dict[str, str] = {}
    for claim in sorted(stated, key=lambda claim: claim.doubt):
        if claim.doubt < _SURE_LABEL or claim.value == "(empty)":
            cells.setdefault(fold(claim.label).strip(" :"), "" if claim.value == "(empty)" else claim.value)
    lines = [p for p in content.passages if p.kind == "text" and not p.aside]
    for none in filter(None, (_NONE_OF.fullmatch(fold(line.text)) for line in lines)):
        cells.setdefault(none[1], "0")
    for sheet in content.sheets:
        if sheet.title and not sheet.aside and not sheet.partial:
            cells.setdefault(fold(sheet.title), str(len(sheet.rows)))
    controls = {fold(element.name) for element in content.page.elements}
    has_status = any(STATUS.search(label) for label in cells)
    badges = [p.text for p in lines if not has_status and re.fullmatch(r"[^\W\d]+( [^\W\d]+)?", p.text)]
    badges = [text for text in badges if fold(text) in STATES and fold(text) not in controls]
    if len(set(badges)) == 1:
        cells["status"] = badges[0]
    # Prose mentions states that the record is not in.
    short = {label: text if len(text) <= _LONGEST_VALUE else "(text)" for label, text in cells.items()}
    return Table(
        Sheet(columns=[label.capitalize() for label in short], rows=[list(short.values())]),
        content.page.language,
    )
