"""What a page offers, as the scorer sees it: each element, and each option of a select."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property
from urllib.parse import unquote, urlsplit

from tabhand.agent.validation import is_reachable
from tabhand.protocol.table import Element, Page, Row
from tabhand.text.lexicon import MAKES
from tabhand.text.words import fold, same, words

# "+ Invoice" is read as "Add Invoice".
_PLUS = re.compile(r"[+＋]\s*(?=[^\W\d])")
# A switch that shows only its state is called by what stands over it.
_STATES = ("on", "off", "yes", "no", "true", "false")


@dataclass(frozen=True, eq=False)
class Control:
    element: Element
    label: str
    owner: str = ""
    """The select, group or menu that it is a choice of."""
    context: str = ""
    hint: str = ""
    option: int | None = None
    row: Row | None = None
    twins: list["Control"] = field(default_factory=list)
    """Other controls that read the same, such as each row's Delete."""

    @property
    def key(self) -> str:
        part = 0 if self.is_in_place else None if self.option is None else self.option + 1
        return str(self.element.index) if part is None else f"{self.element.index}:{part}"

    @property
    def is_in_place(self) -> bool:
        return self.element.input_type == "in_place"

    @property
    def full_name(self) -> str:
        return f"{self.owner} {self.label}".strip()

    @property
    def is_field(self) -> bool:
        return self.option is None and ("type" in self.element.operations or self.element.secret)

    @property
    def is_select(self) -> bool:
        return self.option is None and "select" in self.element.operations

    @property
    def is_toggle(self) -> bool:
        return self.option is None and self.element.checked is not None

    @property
    def is_pressable(self) -> bool:
        """A link, button, tab or the like: a click does something rather than hold something."""
        holds = self.option is not None or self.is_field or self.is_select or self.is_toggle
        return not holds and "click" in self.element.operations

    @property
    def selects_row(self) -> bool:
        """A row's tick box for bulk actions, which is no setting of the record."""
        if not (self.is_toggle and self.row) or self.element.role != "checkbox" or self.element.is_switch:
            return False
        said = f"{self.label} {self.element.hint}".casefold()
        return not self.element.name or bool(re.search(r"\b(sel|select\w*|check|mark|cb)\b", said))

    @property
    def is_chosen(self) -> bool:
        if self.option is not None:
            return self.element.options[self.option].selected
        return bool(self.element.checked if self.is_toggle else self.element.selected)


def url_words(url: str) -> str:
    parts = urlsplit(url)
    return " ".join(re.findall(r"[^\W\d_]{3,}", unquote(f"{parts.path} {parts.query} {parts.fragment}"))[-5:])


def _without_record(name: str, row: Row) -> str:
    """For a screen reader, a row's icon is called "Delete Ann Lee". What it does is "Delete"."""
    verb, _, rest = name.partition(" ")
    is_command = verb.isalpha() and fold(verb) not in words(row.text)
    return verb if is_command and len(rest) > 2 and row.count > 1 and rest in row.text else name


class View:
    """One reading of a page, indexed."""

    def __init__(self, page: Page) -> None:
        self.page = page
        self.rows = {row.id: row for row in page.rows}
        self._elements = {element.index: element for element in page.elements}
        self.controls = [control for element in page.elements for control in self._controls_of(element)]

    def _controls_of(self, element: Element) -> Iterable[Control]:
        if not (element.operations or element.secret) or element.role == "scroller":
            return
        if not is_reachable(self.page, element):
            return
        row = self.rows.get(element.row) if element.row is not None else None
        if row and row.count < 4 and element.role == "button" and same(row.text, element.name):
            row = None  # A few buttons side by side are a toolbar.
        opener = self._elements.get(element.opener or 0)
        name = element.name or element.placeholder or element.column or element.hint
        if not name and element.input_type == "text" and element.value and element.focused:
            name = "Title"  # An editor opens with the caret in the record's name, which often has no label.
        if plus := _PLUS.match(name):
            name = (
                name[plus.end() :] if MAKES.match(fold(name[plus.end() :])) else f"Add {name[plus.end() :]}"
            )
        elif row and element.role in ("button", "link", "menuitem") and element.checked is None:
            name = _without_record(name, row)
        owner = element.group or (opener.name if opener else "")
        if element.checked is not None and element.role != "radio" and fold(name) in _STATES and not row:
            name = owner or element.section or name
        context = " ".join(
            filter(None, (element.section, element.dialog, element.column, row.text[:80] if row else ""))
        )
        address = url_words(element.href) if element.href else ""
        hint = " ".join(filter(None, (element.hint, element.placeholder, element.description[:120], address)))
        if element.input_type == "in_place":
            # It is text to press as well as a field, which goes by its column or by what a title is.
            text = element.model_copy(
                update={
                    "input_type": "",
                    "value": None,
                    "operations": [o for o in element.operations if o != "type"],
                }
            )
            yield Control(text, element.value or name, owner, context, hint, None, row)
            name = element.column or ("Name" if name == element.value else name)
        yield Control(element, name, "" if owner == name else owner, context, hint, None, row)
        if "select" in element.operations:
            for number, option in enumerate(element.options):
                if words(option.label):
                    yield Control(element, option.label, name or owner, context, hint, number, row)

    @cached_property
    def vocabulary(self) -> frozenset[str]:
        texts = [self.page.title, *(c.label for c in self.controls), *(row.text for row in self.page.rows)]
        return frozenset(word for text in texts for word in words(text))

    @cached_property
    def heading(self) -> str:
        """What the page says it is about. An open dialog speaks for it."""
        return self.dialog or " ".join([self.page.title[:70], *(h[:50] for h in self.page.headings[:2])])

    @cached_property
    def dialog(self) -> str | None:
        return next((c.element.dialog for c in self.controls if c.element.dialog is not None), None)

    @cached_property
    def first_fields(self) -> frozenset[int]:
        """Each form's first, which is most often the record's name."""
        fields = (c.element for c in reversed(self.controls) if c.is_field)
        return frozenset({element.form: element.index for element in fields}.values())

    def is_apart(self, button: Element, field: Element) -> bool:
        """Whether the button belongs to another form. A bar's Save has none, though it stands by a search."""
        if button.form in (None, field.form):
            return False
        fields = (c.element for c in self.in_form(button.form) if c.is_field or c.is_select or c.is_toggle)
        return bool(button.form_method) or not all(e.is_search for e in fields)

    def in_form(self, form: int | None) -> list[Control]:
        return [c for c in self.controls if c.element.form == form and c.option is None]
