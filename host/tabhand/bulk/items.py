"""A page's rows as a job sees them: what each says apart from its buttons, and how to know it again."""

import re
from collections import Counter, defaultdict
from dataclasses import dataclass
from urllib.parse import urlsplit

from tabhand.bulk.commands import Commands
from tabhand.decision.builtin.controls import Control, View, url_words
from tabhand.execute.identity import timeless
from tabhand.protocol.table import Row
from tabhand.text import lexicon
from tabhand.text.words import fold, words


@dataclass(frozen=True, eq=False)
class Item:
    written: str
    """Its text as the table has it, by which the extension knows it."""
    text: str
    cells: dict[str, str]
    parts: list[str]
    key: str
    """The same on every reading while the row says the same."""
    controls: list[Control]
    row: Row | None = None

    @property
    def box(self) -> Control | None:
        """What selects it for the list's own commands."""
        first = next((c for c in self.controls if c.element.role == "checkbox"), None)
        is_setting = first and words(first.element.column) and not first.selects_row
        return None if is_setting else first

    @property
    def buttons(self) -> dict[str, bool | None]:
        """See `RowDetail.buttons`."""
        own = (c for c in self.controls if (c.is_toggle and not c.selects_row) or c.is_pressable)
        return {c.label: c.is_chosen if c.is_toggle else None for c in own}

    def label_of(self, control: Control) -> str:
        """Without the words that only say which row it is in: "Archive" for "Archive mail from Bob"."""
        own = set(words(self.text.replace(control.label, " ")))
        first, *rest = control.label.split() or [""]
        kept = [w for w in rest if not re.search(r"[\d@]", w) and not own.issuperset(words(w) or ["-"])]
        while kept and fold(kept[-1]) in lexicon.FILLERS:
            kept.pop()
        return " ".join([first.rstrip(":"), *kept])


def _ids(controls: list[Control]) -> list[str]:
    """The numbers in its links, which tell apart two rows that read the same."""
    addresses = [urlsplit(control.element.href) for control in controls if control.element.href]
    places = (f"{a.path} {' '.join(re.findall(r'(?:^|&)[a-z_]*id=([0-9]+)', a.query))}" for a in addresses)
    return sorted({number for place in places for number in re.findall(r"\b\d{1,12}\b", place)})


def items_of(view: View, commands: Commands) -> list[Item]:
    by_row: dict[int, list[Control]] = defaultdict(list)
    for control in view.controls:
        if control.row and not control.element.in_header:
            by_row[control.row.id].append(control)
    rows_with = Counter(
        label for own in by_row.values() for label in {c.label for c in own if c.is_pressable}
    )
    commands.meaning.learn(label for label, count in rows_with.items() if count > 1 or len(by_row) < 3)
    buttons = {
        label
        for label, count in rows_with.items()
        if (count > 1 or len(by_row) < 3 or not words(label) or fold(label)[:2] == "un")
        and (not words(label) or commands.is_command(label))
    }
    sections = {own[0].element.section for own in by_row.values()}
    items = []
    for number, controls in by_row.items():
        row = view.rows[number]
        labels = {c.label for c in controls if c.label in buttons or (c.is_toggle and len(c.label) < 3)}
        labels |= {c.label for c in controls if c.element.role == "button" and commands.is_command(c.label)}

        def bare(text: str, labels: set[str] = labels) -> str:
            for label in sorted(filter(None, labels), key=len, reverse=True):
                before, found, after = f" {text} ".rpartition(f" {label} ")
                text = f"{before} {after}" if found else text
            return " ".join(text.split())

        # A cell that only holds the word "Archive" among others is a subject; one of buttons is nothing.
        columns = {c.element.column for c in controls if c.label in labels}
        cells = {name: bare(text) if name in columns else text for name, text in row.cells.items()}
        chosen = (c for c in controls if c.option is not None and c.is_chosen)
        cells |= {c.element.column or c.element.name or "choice": c.label for c in chosen}
        if len(sections) > 1:
            cells["section"] = controls[0].element.section
        text = bare(row.text)
        key = " ".join([timeless(text), *_ids(controls)])
        parts = [part for part in row.parts if part not in labels]
        items.append(Item(row.text, text, {n: t for n, t in cells.items() if t}, parts, key, controls, row))
    return items


def loose_boxes(view: View) -> list[Item]:
    """Boxes that stand in no row, each as an item of its own."""
    return [
        Item(c.element.name, c.label, {}, [], f"{c.owner} {c.label}", [c])
        for c in view.controls
        if c.row is None
        and c.element.role == "checkbox"
        and c.element.state == "ready"
        and not c.element.in_header
        and not lexicon.EVERY & set(words(c.label))
    ]


def titles_of(view: View, items: list[Item]) -> list[str]:
    """What the page says that its list is of."""
    page = view.page
    sections = {item.controls[0].element.section for item in items}
    headings = [] if len(sections) > 1 else [*sections, *page.headings[:1]]
    current = [c.label for c in view.controls if c.is_pressable and c.is_chosen and c.row is None]
    titles = [*re.split(r" [-–|·] ", page.title)[:2], *headings, url_words(page.url), *current[:3]]
    return [title for title in titles if title]
