"""The lines below a header that are no records: units, totals, the headings of groups, and footers."""

import re
from collections.abc import Sequence
from decimal import Decimal

from tabhand.goals.words import fold
from tabhand.page.amounts import amounts_of

Line = tuple[int, list[str]]

_TOTAL = (
    r"totals?|sum|summe|gesamt|insgesamt|ergebnis|totale|totaal|suma|soma|somme|summa|razem|итого|всего|"
    r"average|mean|count|durchschnitt|mittelwert|anzahl|moyenne|promedio"
)
# Nobody is called this, unlike "Total" or "Colgate Total".
_SURELY_TOTAL = re.compile(
    r"(sub|sous|grand)[ -]?total(s|e)?\b.*|(zwischen|gesamt|end)summe\b.*|(teil|gesamt)ergebnis\b.*|"
    rf"total general|[小合总總][计計].*|({_TOTAL}) ?(:.*|\(.*\d.*\)|(for|of|fur) .+)"
)
_UNIT = re.compile(r"[$€£¥%#]|\(.{1,12}\)|\[.{1,12}\]|kg|cm|mm|km|hrs|pcs|EUR|USD|GBP")
_FOOTER = re.compile(
    r"\W*((report |data )?(generated|exported|printed|created|prepared|downloaded|updated|erstellt|"
    r"exportiert|gedruckt|genere|exporte|imprime|generado|exportado)"
    r"( (on|by|at|from|with|am|von|le|par|el|por)\b|:| \d)|"
    r"(page|seite|pagina) \d+( ?(of|von|sur|de|/) ?\d+)?\W*$|(source|notes?|quelle|stand|hinweis|fuente) ?:|"
    r"\d+ (rows?|records?|entries|results|zeilen|datensatze|lignes|filas|registros)\b|"
    r"end of (the )?(report|list|file|data)|confidential\W*$|copyright \W*\d)|©|[-=_*]{3,}$"
)
# A footer in other words is a sentence, and far longer than the values above it.
_SENTENCE_WORDS = 4


def margins(lines: Sequence[Line]) -> dict[int, str]:
    """What each such line is, by its number."""
    found: dict[int, str] = {}
    if len(lines) > 1 and len(lines[0][1]) > 1 and all(map(_UNIT.fullmatch, _filled(lines[0]))):
        found[lines[0][0]] = "units"
    body = [line for line in lines if line[0] not in found]
    while len(body) > 1 and _is_footer(body[-1], body[:-1]):
        found[body.pop()[0]] = "a footer"
    for line in body:
        if len(_filled(line)) == 1 < len(line[1]) and _FOOTER.match(fold(_filled(line)[0])):
            found[line[0]] = "a footer"
    body = [line for line in body if line[0] not in found]
    totals = _totals(body)
    found |= dict.fromkeys(totals, "a total")
    # Between subtotals, a line of one cell is a heading if the records have several.
    starts = [
        line for before, line in zip([None, *body], body, strict=False) if not before or before[0] in totals
    ]
    lone = [line for line in body if len(_filled(line)) == 1 < len(line[1]) and line[0] not in totals]
    if totals and len(lone) + len(totals) < len(body) and all(line in starts for line in lone):
        is_grouped = len(totals) > 1
        found |= {
            n: "a footer" if n > max(totals) else "a heading"
            for n, _ in lone
            if is_grouped or n > max(totals)
        }
    return dict(sorted(found.items()))


def _filled(line: Line) -> list[str]:
    return [cell for cell in line[1] if cell]


def _is_footer(line: Line, above: Sequence[Line]) -> bool:
    first, *rest = _filled(line)
    column = line[1].index(first)
    usual = sorted(len(_filled(other)) for other in above)[len(above) // 2]
    if _FOOTER.match(fold(first)):
        return not rest or len(rest) + 1 < usual or (len(rest) == 1 and first.endswith(":"))
    if rest or usual == 1 or len(first.split()) < _SENTENCE_WORDS:
        return False
    values = [cells[column] for _, cells in above if len(cells) > column and sum(map(bool, cells)) > 1]
    stands_apart = line[0] > above[-1][0] + 1 and not any("\n" in cell for cell in above[-1][1])
    return stands_apart or all(2 * len(value.split()) <= len(first.split()) for value in values)


def _totals(lines: Sequence[Line]) -> list[int]:
    """A total is known by its label, by adding up, and by lacking the texts that records have."""
    width = max((len(cells) for _, cells in lines), default=0)
    grid = [[*cells, *[""] * (width - len(cells))] for _, cells in lines]
    columns = [
        [amount.value if amount else None for amount in amounts_of(column)]
        for column in zip(*grid, strict=True)
    ]
    totals: list[int] = []
    group: list[int] = []
    records: list[int] = []
    for at, cells in enumerate(grid):
        texts = [
            fold(cell) for cell, column in zip(cells, columns, strict=True) if cell and column[at] is None
        ]
        label = next((text for text in texts if re.search(rf"\b({_TOTAL})\b", text)), "".join(texts[:1]))
        is_named = bool(re.search(rf"^({_TOTAL})\b|\b({_TOTAL}):?$", label))
        is_total = False
        if records and len(texts) <= 2 and _SURELY_TOTAL.fullmatch(label):
            is_total = len(texts) == 1 or _gaps(cells, [grid[n] for n in records]) > 0 or width <= 3
        elif records and width > 1 and (is_named or not texts):
            gaps = _gaps(cells, [grid[n] for n in records])
            summed = max(_summed(columns, at, rows) for rows in (group, records))
            if not texts:
                is_total = gaps > 0 and summed > 1
            elif re.fullmatch(_TOTAL, label):
                is_last = at == len(grid) - 1 or not group
                is_total = summed > 0 or gaps > 0 or is_last if len(texts) == 1 else summed > 0 and gaps > 0
            else:
                is_total = len(texts) == 1 and summed + 2 * bool(gaps) > 1 and (summed > 0 or not group)
        if is_total:
            totals.append(lines[at][0])
            group = []
        else:
            group.append(at)
            records.append(at)
    return totals


def _gaps(cells: Sequence[str], records: Sequence[Sequence[str]]) -> int:
    """How many cells it leaves empty that most records fill."""
    return sum(
        not cell and 2 * sum(bool(r[n]) for r in records) >= len(records) for n, cell in enumerate(cells)
    )


def _summed(columns: Sequence[Sequence[Decimal | None]], at: int, rows: Sequence[int]) -> int:
    """Of how many of these rows the line holds a sum."""
    sums = (
        len(parts)
        for column in columns
        if column[at] and sum(parts := [part for n in rows if (part := column[n]) is not None]) == column[at]
    )
    return max(sums, default=0)
