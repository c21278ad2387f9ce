"""Sheets from lines of text."""

from tabhand.protocol.answers import Cell, RowDetail, Sheet


def sheet_of(header: str, *lines: str, title: str = "") -> Sheet:
    """Cells are split by `|`. A cell `^` is spanned by the one above, and a line after `*` is bold."""
    rows, details = [], []
    for line in lines:
        cells = line.removeprefix("*").split("|")
        spanned = {at: Cell(spanned=True) for at, cell in enumerate(cells) if cell == "^"}
        rows.append([rows[-1][at] if at in spanned else cell for at, cell in enumerate(cells)])
        details.append(RowDetail(cells=spanned, emphasized=line.startswith("*")))
    nodes = [f"n{at}" for at in range(len(rows))]
    return Sheet(title=title, columns=header.split("|"), rows=rows, nodes=nodes, details=details)
