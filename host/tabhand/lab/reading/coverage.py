"""How many of the visible, enabled controls in Chrome's accessibility tree the table has."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from playwright.sync_api import Page

from tabhand.lab.errands import running, task_files
from tabhand.lab.puppet import Puppet, puppet_browser
from tabhand.protocol.table import Element

Box = tuple[float, float, float, float]

_ROLES = {
    *("button", "link", "checkbox", "radio", "switch", "tab", "treeitem", "option", "DisclosureTriangle"),
    *("menuitem", "menuitemcheckbox", "menuitemradio", "textbox", "searchbox", "combobox", "listbox"),
    *("slider", "spinbutton", "Date", "DateTime", "InputTime", "ColorWell"),
}
# Independent of the reader: drawn, with an area, not parked off the page and not clipped away.
_VISIBLE_BOX = """function () {
  if (!this.checkVisibility?.({ visibilityProperty: true, opacityProperty: true })) return null;
  const { left, top, right, bottom, width, height } = this.getBoundingClientRect();
  if (width < 2 || height < 2 || right + scrollX <= 0 || bottom + scrollY <= 0) return null;
  for (let at = this; at && at !== document.body; at = at.parentElement) {
    const style = getComputedStyle(at), box = at.getBoundingClientRect();
    if (style.overflow !== "visible" && (box.width < 2 || box.height < 2)) return null;
    if (style.position === "absolute" && /^rect\\([01]px, [01]px, [01]px/.test(style.clip)) return null;
  }
  return [left, top, width, height];
}"""


@dataclass(frozen=True)
class Control:
    role: str
    name: str
    box: Box


@dataclass
class Coverage:
    app: str
    pages: int = 0
    controls: int = 0
    missed: list[str] = field(default_factory=list)

    @property
    def share(self) -> float:
        return 1 - len(self.missed) / self.controls if self.controls else 0


def accessible_controls(page: Page) -> Iterator[Control]:
    session = page.context.new_cdp_session(page)
    for node in session.send("Accessibility.getFullAXTree")["nodes"]:
        role = node.get("role", {}).get("value")
        properties = {one["name"]: one["value"].get("value") for one in node.get("properties", [])}
        if node["ignored"] or role not in _ROLES or properties.get("disabled"):
            continue
        handle = session.send("DOM.resolveNode", {"backendNodeId": node["backendDOMNodeId"]})["object"]
        call = {"objectId": handle["objectId"], "functionDeclaration": _VISIBLE_BOX, "returnByValue": True}
        if box := session.send("Runtime.callFunctionOn", call)["result"].get("value"):
            yield Control(role, node.get("name", {}).get("value", "").strip(), tuple(box))
    session.detach()


def _holds(outer: Box, inner: Box) -> bool:
    return all(
        outer[axis] - 1.5 <= inner[axis]
        and inner[axis] + inner[axis + 2] <= outer[axis] + outer[axis + 2] + 1.5
        for axis in (0, 1)
    )


def stands_for(element: Element, control: Control) -> bool:
    """The same box; or a part of a select, editor or date field; or the one child of a wrapper."""
    if control.role == "option" and any(option.label == control.name for option in element.options):
        return True
    if not element.box or element.role in ("scroller", "region"):
        return False
    around, inside = _holds(element.box, control.box), _holds(control.box, element.box)
    if around and (inside or element.input_type):
        return True
    return (around or inside) and bool(control.name) and element.name == control.name


def cover_page(puppet: Puppet, page: Page, coverage: Coverage) -> None:
    with puppet.begin(page, cards=None) as run:
        elements = run.observe().elements
        controls = list(accessible_controls(page))
    coverage.pages += 1
    coverage.controls += len(controls)
    coverage.missed += [
        f"{page.url}: {control.role} {control.name!r}"
        for control in controls
        if not any(stands_for(element, control) for element in elements)
    ]


def measure(apps: Sequence[str] = ()) -> list[Coverage]:
    """On each page where one of an app's tasks starts. By default, all apps that are not held out."""
    files = task_files()
    results = []
    with puppet_browser() as puppet:
        for name in apps or [name for name, file in files.items() if not file.held_out]:
            coverage = Coverage(name)
            with running(name) as app:
                page = puppet.open("about:blank")
                app.log_in(page)
                for task in {task.start: task for task in files[name].tasks}.values():
                    app.open(page, task)
                    cover_page(puppet, page, coverage)
                puppet.browser.close_tabs()
            results.append(coverage)
    return results


def report(results: Sequence[Coverage]) -> str:
    total = Coverage(
        "all",
        sum(result.pages for result in results),
        sum(result.controls for result in results),
        [miss for result in results for miss in result.missed],
    )
    lines = ["| app | pages | controls | in the table |", "|---|---|---|---|"]
    lines += [f"| {r.app} | {r.pages} | {r.controls:,} | {r.share:.1%} |" for r in [*results, total]]
    return "\n".join([*lines, "", *(f"missed {miss}" for miss in total.missed)])
