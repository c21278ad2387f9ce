"""A page as the extension reads it. Every string has been redacted in the content script."""

from typing import Literal

from tabhand.protocol.base import Wire
from tabhand.protocol.operations import ElementOperation

Landmark = Literal["", "main", "navigation", "header", "footer", "aside", "search", "toolbar", "menu"]


class Option(Wire):
    label: str
    selected: bool = False


class Row(Wire):
    """One of several like records: a table row, a card, a list item, a message."""

    id: int
    group: int
    """Shared by the rows of one table or list."""
    position: int
    """From 1, in reading order, not counting header rows."""
    count: int
    """The rows in the group, including those left out of this table."""
    text: str
    cells: dict[str, str] = {}
    """Column header to cell text, where the group has headers."""
    parts: list[str] = []
    """Where it has no cells: its pieces of text, such as sender, subject and date."""


class Element(Wire):
    index: int
    """From 1, in reading order. Valid for this table only."""
    node: str = ""
    """The same for one DOM node in every table of its document, which the part before `-` names."""
    role: str
    """An ARIA role. Also `clickable` for a target with no semantics, and `scroller` for an inner pane.

    A `region` is a drop zone, and a `columnheader` one that sorts.
    """
    name: str = ""
    """What a person would call it: its label, its visible text, or the meaning of its icon."""
    hint: str = ""
    """Weaker words for it, if they add to the name: title, icon, the words of its `name` or `id`."""
    description: str = ""
    """Help text that belongs to it."""
    placeholder: str = ""
    operations: list[ElementOperation] = []
    state: Literal["ready", "collapsed", "covered", "behind_modal"] = "ready"
    """Off-screen and hover-only controls are ready. Covered or behind a modal, they have no operations."""
    opener: int | None = None
    """The menu button, disclosure or tab that shows it. Acting on a collapsed element opens that first."""
    value: str | None = None
    input_type: str = ""
    """An input's `type`, or `textarea`, `rich`, `code`, `select`.

    `in_place` is a cell or a title that turns into a field. It is in no form: `type` saves it at once.
    """
    autocomplete: str = ""
    """The field's `autocomplete` tokens, such as `shipping postal-code`."""
    options: list[Option] = []
    """For a select, native or custom, the options that are in the DOM, shown or not."""
    minimum: str = ""
    maximum: str = ""
    href: str = ""
    checked: bool | None = None
    """Also `aria-pressed`."""
    selected: bool | None = None
    """Also `aria-current`, and a tab or menu item that is styled as the active one."""
    expanded: bool | None = None
    """Not null for whatever hides more: menus, disclosures, tree nodes, comboboxes."""
    multiple: bool = False
    required: bool = False
    invalid: bool = False
    read_only: bool = False
    focused: bool = False
    secret: bool = False
    """Its value is never read, and it is never typed into."""
    filled: bool = False
    """Whether a secret field holds anything."""
    risk: Literal["", "harmless", "unknown", "consequential"] = ""
    """The verdict on clicking it. Only `harmless` needs no card; `consequential` shows signs of a change."""
    submits: bool = False
    primary: bool = False
    """Its form's default button, or styled as the main one."""
    onward: bool = False
    """It shows the next page, or more of this one."""
    form: int | None = None
    """Shared by the controls of one form."""
    form_method: Literal["", "get", "post"] = ""
    row: int | None = None
    column: str = ""
    """The header above its cell. For a control in a header cell, see `in_header`."""
    in_header: bool = False
    group: str = ""
    """The label of its closest group: legend, radio group, menu, or the text that leads its line."""
    section: str = ""
    """The heading it sits under."""
    dialog: str | None = None
    """The title of the dialog it is in; empty for an untitled one."""
    landmark: Landmark = ""
    frame_origin: str = ""
    """Set where it differs from the page's."""
    box: tuple[int, int, int, int] | None = None
    """Left, top, width and height in CSS pixels, relative to the top frame's viewport."""
    can_scroll_up: bool = False
    can_scroll_down: bool = False

    @property
    def is_marked_search(self) -> bool:
        return self.role == "searchbox" or "search" in (self.landmark, self.input_type)

    @property
    def is_search(self) -> bool:
        return self.is_marked_search or (
            "type" in self.operations and "search" in self.name.casefold().split()
        )

    @property
    def is_switch(self) -> bool:
        """Also a tick box that is drawn as one. In a row, it is a setting and selects nothing."""
        return "switch" in (self.role, self.name.casefold(), *self.hint.split("; "))


class Notice(Wire):
    """An alert, toast or validation message."""

    text: str
    kind: Literal["info", "success", "error"] = "info"


class Obstacle(Wire):
    """Something that only the user may deal with."""

    kind: Literal["human_check", "dialog"]
    text: str = ""


class Page(Wire):
    table: str
    """Names this reading. An action must cite the latest one."""
    url: str
    title: str = ""
    language: str = ""
    elements: list[Element] = []
    rows: list[Row] = []
    headings: list[str] = []
    text: str = ""
    """Visible text in reading order, a line per block, with tabs between a table row's cells. Bounded."""
    notices: list[Notice] = []
    obstacle: Obstacle | None = None
    posted: bool = False
    """It is a form's direct answer, with no redirect, so its fields may only echo what was sent."""
    failed: bool = False
    """The tab shows the browser's own error page."""
    omitted: int = 0
    """Elements left out to bound the message. Those that match the request's words are kept first."""
    can_scroll_up: bool = False
    can_scroll_down: bool = False
    can_go_back: bool = False
    history_index: int = 0
    """How many of the tab's earlier pages, in a row, are of this origin."""

    def element(self, index: int | None) -> Element | None:
        return next((element for element in self.elements if element.index == index), None)

    @property
    def next_page(self) -> Element | None:
        return next((element for element in self.elements if element.onward), None)

    def row_of(self, element: Element) -> Row | None:
        return next((row for row in self.rows if row.id == element.row), None)
