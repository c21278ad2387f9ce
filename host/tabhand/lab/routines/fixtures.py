"""Pages for a task, as first seen and after a seeded change. Each control tells the page when it is used."""

import random
import zlib
from dataclasses import dataclass, field, replace
from html import escape
from pathlib import Path

TASKS = Path(__file__).parents[4] / "fixtures" / "routines" / "tasks.txt"
CHANGES = ("reordered", "restyled", "reworded", "all three", "removed")

_SCRIPT = """<script>
const used = {};
for (const type of ["input", "click"]) addEventListener(type, (event) => {
  const control = event.target.closest("[data-key]");
  const presses = control?.matches("a, button, [role=button], [type=submit]");
  if (!control || presses !== (type === "click")) return;
  used[control.dataset.key] = presses || control.type === "checkbox" ? "x" : control.value;
  if (!presses) return;
  event.preventDefault();
  fetch(location.href, {method: "POST"}).then(() => { outcome.textContent = "That worked."; });
});
</script>"""
_STYLES = (
    "label{display:block}",
    ".line{display:flex;gap:2em;margin:4px}body{font:15px serif;background:#223;color:#eee}a{color:#9cf}",
    "input,select,textarea{display:block;width:60%}[role=button]{border:1px solid;cursor:pointer;margin:4px}",
)


@dataclass(frozen=True)
class Control:
    key: str
    kind: str
    label: str
    value: str
    rewordings: list[str]
    lookalikes: list[str]
    code_name: str


@dataclass(frozen=True)
class Section:
    heading: str
    rewordings: list[str]
    controls: list[Control] = field(default_factory=list)
    records: list[str] = field(default_factory=list)


@dataclass(frozen=True)
class Task:
    title: str
    sections: list[Section] = field(default_factory=list)
    style: int = 0
    has_code_names: bool = True

    @property
    def steps(self) -> dict[str, Control]:
        """By the key under which the page notes their use."""
        return {
            control.key + next((f" {r[1:]}" for r in section.records if r[0] == ">"), ""): control
            for section in self.sections
            for control in section.controls
            if control.value
        }


def _listed(text: str) -> list[str]:
    return [part.strip() for part in text.split(";") if part.strip()]


def read_tasks(path: Path = TASKS) -> list[Task]:
    tasks: list[Task] = []
    for number, line in enumerate(path.read_text(encoding="utf-8").splitlines()):
        if line.startswith("# "):
            tasks.append(Task(line[2:]))
        elif line.startswith("## "):
            heading, _, others = line[3:].partition(" ~ ")
            tasks[-1].sections.append(Section(heading, _listed(others)))
        elif line.startswith("rows: "):
            tasks[-1].sections[-1].records.extend(_listed(line[6:]))
        elif line and not line.startswith("//"):
            kind, label, value, rewordings, lookalikes = (part.strip() for part in line.split("|"))
            control = Control(
                f"c{number}", kind, label, value, _listed(rewordings), _listed(lookalikes), label
            )
            tasks[-1].sections[-1].controls.append(control)
    return tasks


def changed(task: Task, change: str, seed: int) -> Task:
    """Half of the changed pages also lose the `name` attributes that would give their fields away."""
    chance = random.Random(f"{task.title} {change} {seed}")
    chosen = chance.choice(list(task.steps.values()))
    rewords, reorders = change in ("reworded", "all three"), change in ("reordered", "all three")

    def alter(control: Control) -> Control:
        if change == "removed" and control is chosen:
            label = chance.choice(control.lookalikes)
            return replace(control, key="lookalike", label=label, value="", code_name=label)
        is_reworded = rewords and (control is chosen or chance.random() < 0.3)
        return replace(control, label=chance.choice(control.rewordings)) if is_reworded else control

    def rearrange(section: Section) -> Section:
        controls, records = list(map(alter, section.controls)), list(section.records)
        if reorders:
            chance.shuffle(controls)
            chance.shuffle(records)
        heading = chance.choice(section.rewordings) if rewords and chance.random() < 0.3 else section.heading
        return Section(heading, section.rewordings, controls, records)

    sections = list(map(rearrange, task.sections))
    if reorders:
        chance.shuffle(sections)
    style = chance.choice((1, 2)) if change in ("restyled", "all three") else 0
    return Task(task.title, sections, style, has_code_names=chance.random() < 0.5)


def _control(control: Control, task: Task, record: str = "") -> str:
    kind, label, style = control.kind, escape(control.label), task.style
    key = f'data-key="{escape(f"{control.key} {record}".strip())}"'
    if kind in ("link", "button", "submit"):
        if kind == "submit":
            return (
                f'<input type=submit {key} value="{label}">' if style else f"<button {key}>{label}</button>"
            )
        if style == 2:
            return f"<span role=button tabindex=0 {key}>{label}</span>"
        is_link = (kind == "link") != (style == 1)
        return f'<a href="#" {key}>{label}</a>' if is_link else f"<button type=button {key}>{label}</button>"
    generated = f"f{zlib.crc32(f'{control.key} {task}'.encode()) % 10_000}"
    code = control.code_name.lower().replace(" ", "_") if task.has_code_names else generated
    own = f'{key} id={generated} name="{escape(code)}"'
    tag = {
        "textarea": f"<textarea {own}></textarea>",
        "select": f"<select {own}><option>Aurora<option>Borealis<option>Corona</select>",
    }.get(kind, f"<input type={kind} {own}>")
    if style == 1:
        return f"<div class=line><label for={generated}>{label}:</label>{tag}</div>"
    if style == 2 and kind not in ("select", "checkbox"):
        return tag.replace(own, f'{own} placeholder="{label}"')
    return f"<p><label>{label} {tag}</label></p>"


def _section(section: Section, task: Task) -> str:
    def controls(record: str = "") -> str:
        return " ".join(_control(control, task, record) for control in section.controls)

    records = [record.lstrip(">") for record in section.records]
    body = controls()
    if records and task.style:
        body = f"<ul>{''.join(f'<li><b>{escape(r)}</b> {controls(r)}</li>' for r in records)}</ul>"
    elif records:
        rows = "".join(f"<tr><td>{escape(record)}<td>{controls(record)}" for record in records)
        body = f"<table><thead><tr><th>Name<th>Actions<tbody>{rows}</table>"
    if task.style == 1:
        return f"<fieldset><legend>{escape(section.heading)}</legend>{body}</fieldset>"
    return f"<section><h2>{escape(section.heading)}</h2>{body}</section>"


def html(task: Task) -> str:
    sections = "".join(_section(section, task) for section in task.sections)
    menu = " ".join(f'<a href="#{name}" data-key={name}>{name}</a>' for name in ("Home", "Settings", "Help"))
    return (
        f"<!doctype html><html lang=en><meta charset=utf-8><title>{escape(task.title)}</title>"
        f"<style>{_STYLES[task.style]}</style><nav>{menu}</nav><main><h1>{escape(task.title)}</h1>"
        f"<p role=status id=outcome></p><form method=post>{sections}</form></main>{_SCRIPT}"
    )
