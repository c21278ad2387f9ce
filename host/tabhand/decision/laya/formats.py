"""How each family of checkpoints expects a page to be written down. Key order is part of the format."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

ARROW = " → "
TARGET_QUESTIONS = {"CLICK": "click_target", "TYPE_TEXT": "type_text_target", "SELECT": "select_target"}
TOGGLES = ("checkbox", "radio", "switch")
HISTORY_KEYS = ("action", "kind", "text", "page_changed")
HISTORY_LENGTH = 10

_TEXT_CHARS = 1200
_FIELDS = 14
_FIELD_LABEL_CHARS = 40
_VALUE_CHARS = 30


@dataclass(frozen=True)
class Control:
    """An element, or one option of a select, as a checkpoint reads it."""

    label: str
    role: str = ""
    value: str = ""
    checked: bool | None = None
    selected: bool | None = None
    expanded: bool | None = None


@dataclass(frozen=True)
class Scene:
    """What goes into the state."""

    url: str
    title: str
    text: str
    fields: Sequence[Control]
    history: Sequence[Mapping[str, Any]]


@dataclass(frozen=True)
class Format:
    name: str
    width: int
    """The most options in one question."""

    def state(self, scene: Scene) -> dict[str, Any]:
        fields = {"fields": "; ".join(map(_field, scene.fields[:_FIELDS]))} if self.name == "v5" else {}
        return {
            **fields,
            "page": {"url": scene.url, "title": scene.title, "text": scene.text[:_TEXT_CHARS]},
            "recent_actions": [
                {key: entry.get(key) for key in HISTORY_KEYS} for entry in scene.history[-HISTORY_LENGTH:]
            ],
        }

    def option(self, key: str, control: Control) -> str:
        is_select_option = ":" in key
        if self.name == "v32b":
            label = f"[{key}] {control.label[:60]}"
        elif self.name == "v3":
            label = _cut(f"[{key}] {control.label}", is_select_option)
        else:
            label = _cut(control.label, is_select_option)
        if is_select_option and self.name != "v3":
            return label
        parts = [label]
        if control.role:
            parts.append(f"({control.role})")
        if control.value:
            parts.append(f"= {control.value[:_VALUE_CHARS]!r}")
        flags = {"checked": control.checked, "selected": control.selected, "expanded": control.expanded}
        parts += [f"{name}={str(flag).lower()}" for name, flag in flags.items() if flag is not None]
        return " ".join(parts)


V3 = Format("v3", width=60)
V5 = Format("v5", width=60)
V32B = Format("v32b", width=20)
FORMATS = {format.name: format for format in (V3, V5, V32B)}


def _cut(label: str, is_select_option: bool, limit: int = 50) -> str:
    """A long field name gives way first, or all of a select's options would read the same."""
    field, arrow, option = label.rpartition(ARROW)
    if len(label) <= limit or not (is_select_option and arrow):
        return label[:limit]
    option = option[:40]
    return field[: max(12, limit - len(option) - len(arrow))] + arrow + option


def _field(control: Control) -> str:
    label = control.label[:_FIELD_LABEL_CHARS]
    if control.role in TOGGLES:
        return f"{label}: checked={str(bool(control.checked)).lower()}"
    value = control.value.strip()[:_VALUE_CHARS]
    return f"{label} = {value!r}" if value else f"{label} = (empty)"
