"""The lines below a header that are no records: units, totals, the headings of groups, and footers."""

import re
from collections.abc import Sequence

from tabhand.page.amounts import amount_of
from tabhand.page.table import Table
from tabhand.page.totals import total_rows
from tabhand.protocol.answers import Sheet
from tabhand.text.words import fold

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
_MENTION = re.compile(rf"\b({_TOTAL})\b|total|summe|ergebnis|[小合总總][计計]")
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


def margins(titles: Sequence[str], lines: Sequence[Line]) -> dict[int, str]:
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
    totals = _totals(titles, body)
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


def _totals(titles: Sequence[str], lines: Sequence[Line]) -> list[int]:
    """A record must not be left out, so a total needs a label or an empty cell besides adding up."""
    grid = [cells[: len(titles)] + [""] * (len(titles) - len(cells)) for _, cells in lines]
    sums = total_rows(Table(Sheet(columns=list(titles), rows=grid)))
    usual = [2 * sum(map(bool, column)) >= len(grid) for column in zip(*grid, strict=True)]
    mentions = [_MENTION.search(fold(" ".join(cells))) for cells in grid]
    totals: list[int] = []
    for at, cells in enumerate(grid):
        has_gaps = any(is_usual and not cell for is_usual, cell in zip(usual, cells, strict=True))
        if at not in sums and not (at and mentions[at]):
            continue
        texts = [fold(cell) for cell in cells if cell and not amount_of(cell)]
        label = next(filter(_MENTION.search, texts), "")
        follows_total = at - 1 in totals
        if _SURELY_TOTAL.fullmatch(label):
            is_total = len(texts) == 1 or (len(texts) == 2 and has_gaps) or at in sums
        elif len(titles) == 1:
            is_total = False
        elif re.fullmatch(_TOTAL, label) and len(texts) == 1:
            is_total = at in sums or has_gaps or follows_total or all(mentions[at:])
        elif label and len(texts) == 1 and has_gaps:
            is_total = at in sums or follows_total or any(_ends_alike(label, grid[n]) for n in totals)
        else:
            # The sum of two rows may be chance.
            is_total = at in sums and bool(label or (has_gaps and (not texts or at > 2)))
        totals += [at] * is_total
    return [lines[at][0] for at in totals]


def _ends_alike(label: str, total: Sequence[str]) -> bool:
    """A spreadsheet labels its subtotals "Sales Total" and "Ops Total"."""
    return any(fold(cell).endswith(f" {label.split()[-1]}") for cell in total)
