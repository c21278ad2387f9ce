"""How a command is given for a list's rows: in each row, its menu or its page, or for ticked rows."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Literal
from urllib.parse import urlsplit

from tabhand.bulk.commands import GOOD, Commands, is_reversed
from tabhand.bulk.items import Item
from tabhand.bulk.requests import Order
from tabhand.decision.builtin.controls import Control, View
from tabhand.sitemap.places import SIDES
from tabhand.text import lexicon
from tabhand.text.words import coverage, fold, words

Kind = Literal["control", "select", "menu", "page", "boxes", "tick", "untick"]
_MENU = re.compile(r"\b(more|actions?|options|menu|mehr|aktionen|mas|acciones|plus)\b|更多|操作|^[⋮⋯….•·]+$")
_ACTION_SELECT = re.compile(r"action|aktion|accion|bulk|select|mark|move|with|操作")
_GESTURE = re.compile(r"click|press|tap|hit|choose|pick|turn|switch|toggle")
_FILE = re.compile(r"\b(pdf|csv|zip|xlsx?|docx?)\b")


@dataclass(frozen=True)
class Way:
    kind: Kind
    order: Order
    command: str
    """The command's label. For one that is not showing yet, the goal's own word."""
    fit: float = 0
    opener: str = ""
    column: int = 0
    """Which of a row's links opens its own page, counted from 0."""

    def control_in(self, item: Item) -> Control | None:
        """What is used in this row. None where the row has no need of the command, or doesn't offer it."""
        if self.kind == "boxes":
            return item.box
        if self.kind == "page":
            return _own_link(item, self.column)
        for control in item.controls:
            if self.kind == "menu":
                if is_menu(control) and item.label_of(control).split()[:1] == self.opener.split()[:1]:
                    return control
            elif self.kind == "select":
                if control.option is not None and control.label == self.command:
                    return None if control.is_chosen else control
            elif control.option is None and self._is_named(item, control):
                if self.kind == "control":
                    # Some stars show their state by their shape alone.
                    is_starred = "★" in item.written and fold(self.command) in (
                        "star",
                        "favorite",
                        "favourite",
                    )
                    return None if is_starred else control
                return None if control.is_chosen == (self.kind == "tick") else control
        return None

    def is_met_by(self, item: Item) -> bool:
        """For a row with no control to use: whether that is because it is already as asked."""
        if self.kind in ("select", "tick", "untick"):
            return any(c.option is not None or c.is_toggle for c in item.controls)
        return is_undone_by(self.order, item) or "★" in item.written

    def _is_named(self, item: Item, control: Control) -> bool:
        if self.kind == "control":
            return control.is_pressable and fold(self.command) in map(
                fold, (item.label_of(control), control.label)
            )
        names = (item.label_of(control), control.element.column)
        return control.is_toggle and (
            self.command in names if self.command else control.element.role == "checkbox"
        )


def _own_link(item: Item, column: int) -> Control | None:
    links = [c for c in item.controls if c.is_pressable and c.element.href]
    return links[column] if column < len(links) else None


def is_menu(control: Control) -> bool:
    element = control.element
    opens = element.expanded is not None or _MENU.search(fold(control.label))
    leaves = element.href and "#" not in element.href
    return bool(opens and control.is_pressable and element.state == "ready" and not leaves)


def list_commands(view: View) -> Iterator[Control]:
    """What could act on the ticked rows. A link to the Archive folder can't, nor can "Delete all"."""
    box_forms = {c.element.form for c in view.controls if c.row and c.element.role == "checkbox"}
    for control in view.controls:
        element = control.element
        if control.row and len(control.row.text) > len(control.label) + 40:
            continue
        if lexicon.EVERY & set(words(control.label)) or element.role == "tab":
            continue
        if control.option is not None:
            if element.form in box_forms - {None} or _ACTION_SELECT.search(
                fold(f"{control.owner} {element.hint}")
            ):
                yield control
        elif control.is_pressable and not control.row and element.landmark != "aside":
            _, is_hook, route = element.href.partition("#")
            if not element.href or (is_hook and not route.startswith("/")):
                yield control


def best_of(order: Order, controls: Sequence[Control], commands: Commands) -> tuple[Control, float] | None:
    commands.meaning.learn(control.label for control in controls)
    fits = [(control, commands.fit(order, control.label)) for control in controls]
    best = max(fits, key=lambda pair: (pair[1], pair[0].element.state == "ready"), default=None)
    return best if best and best[1] >= GOOD else None


def _in_rows(order: Order, items: Sequence[Item], commands: Commands) -> Iterator[Way]:
    offered: Counter[tuple[str, str]] = Counter()
    hints, cells = {}, set()
    for item in items:
        own = set()
        for control in item.controls:
            label = control.label if control.option is not None else item.label_of(control)
            if control.option is not None:
                own.add(("select", label))
            elif control.is_toggle and control is not item.box:
                own |= {("toggle", label), ("toggle", control.element.column)}
            elif control.is_toggle and not control.selects_row:
                own.add(("toggle", label))
            elif control.is_pressable:
                kind = "link" if control.element.href and label in item.text else "control"
                own.add((kind, label))
                hints[label] = control.element.hint
                if control.element.role == "clickable" and label in item.text:
                    cells.add(label)
        offered.update(own)
    # A title that starts with the verb stands in one row only, and is part of what that row says.
    usable = [(k, label) for (k, label), count in offered.items() if label and (k != "link" or count > 1)]
    commands.meaning.learn(label for _, label in usable)
    for kind, label in usable:
        fit = commands.fit(order, label)
        if kind == "select" and order.outcome:
            yield Way("select", order, label, fit - 0.01)
        elif kind == "toggle":
            opposite = Order(re.sub(r"\bun", "", order.verb), re.sub(r"^un", "", order.outcome))
            is_undoing = is_reversed(order.verb) and not is_reversed(label)
            yield (
                Way("untick", order, label, commands.fit(opposite, label))
                if is_undoing
                else Way("tick", order, label, fit)
            )
        elif kind != "select":
            if not words(label) and hints[label]:
                fit = max(fit, commands.fit(order, hints[label]))
            if fit < GOOD and _FILE.search(fold(label)) and commands.in_english(order.verb) == "download":
                fit = GOOD
            # A grid lets every cell be clicked, and a status such as "Paid" then reads like the command.
            fit -= 0.1 * (label in cells)
            yield Way("control", order, label, fit + min(offered[kind, label], 9) / 1000)


def _unseen(order: Order, view: View, items: Sequence[Item], commands: Commands) -> Way | None:
    """A command that shows only once a menu is open, or once rows are ticked."""
    known = order.verb if order.outcome else commands.in_english(order.verb)
    is_mentioned = coverage(order.verb, view.page.text) == 1
    if not known and (not is_mentioned or _GESTURE.match(order.verb)):
        return None
    word = order.verb if is_mentioned or not known else known
    menus = Counter(
        item.label_of(control).split()[0]
        for item in items
        for control in item.controls
        if is_menu(control) and control.label.strip()
        if not any(other.element.opener == control.element.index for other in item.controls)
    )
    # A box with its label and nothing else is a setting.
    selecting = (i for i in items if i.box and (i.box.selects_row or len(i.cells or i.parts) > 2))
    # The page's menus are rows too, so each list is judged by itself.
    sizes = Counter(item.row and item.row.group for item in items)
    boxed = Counter(item.row and item.row.group for item in selecting)
    has_boxes = any(2 * count > sizes[group] for group, count in boxed.items())
    if menus and not (has_boxes and is_mentioned):
        return Way("menu", order, word, opener=menus.most_common(1)[0][0])
    return Way("boxes", order, word) if has_boxes else None


def way_for(orders: Sequence[Order], view: View, items: Sequence[Item], commands: Commands) -> Way | None:
    orders = [order for order in orders if not commands.only_looks(order.verb)]
    ways = [way for order in orders for way in _in_rows(order, items, commands)]
    if any(item.box for item in items):
        for order in orders:
            if best := best_of(order, list(list_commands(view)), commands):
                # A row's own control can't touch another row, so it wins a tie.
                ways.append(Way("boxes", order, best[0].label, best[1] - 0.05))
    best_way = max(ways, key=lambda way: way.fit, default=None)
    if best_way and best_way.fit >= GOOD - 0.05 * (best_way.kind == "boxes"):
        return best_way
    return next(filter(None, (_unseen(order, view, items, commands) for order in orders)), None)


def own_page_way(
    orders: Sequence[Order], view: View, items: Sequence[Item], commands: Commands
) -> Way | None:
    """For a list that offers the command nowhere, and whose rows each link to a page of their own."""
    order = next((o for o in orders if o.outcome or commands.in_english(o.verb)), None)
    others = [c for c in view.controls if c.is_pressable and not c.row and not c.element.href]
    if order is None or commands.only_looks(order.verb) or best_of(order, others, commands):
        return None
    content = [item for item in items if item.controls[0].element.landmark not in SIDES]
    groups = Counter(item.row.group for item in content if item.row)
    rows = [item for item in content if item.row and item.row.group == groups.most_common(1)[0][0]]
    site = urlsplit(view.page.url).netloc
    # A row's first link may be its author's or its tag's, which other rows have too.
    for column in range(3):
        links = [link.element for item in rows if (link := _own_link(item, column))]
        is_own = len({link.href for link in links}) == len(rows) > 1
        # A title may sound like a command, but most don't.
        only_opens = 2 * sum(link.risk == "harmless" for link in links) > len(links)
        if is_own and only_opens and all(urlsplit(link.href).netloc == site for link in links):
            command = order.verb if order.outcome else commands.in_english(order.verb)
            is_own_word = commands.is_english or not view.page.language.startswith("en")
            return Way("page", order, order.verb if is_own_word else command or order.verb, column=column)
    return None


def is_undone_by(order: Order, item: Item) -> bool:
    """ "Unstar" in a row means that it is starred."""
    verb = "".join(words(order.outcome or order.verb))
    endings = ((*words(item.label_of(c))[:3],) for c in item.controls if c.is_pressable)
    return any(word in (f"un{verb}", verb.removeprefix("un")) and word != verb for e in endings for word in e)
