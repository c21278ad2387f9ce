"""What "the other one" may be: the elements that could have been taken for the one that a run picked."""

import re
from collections.abc import Sequence

from tabhand.agent.narration import label_of
from tabhand.agent.validation import is_reachable
from tabhand.memory.recent import Pick
from tabhand.models.meaning import Meaning
from tabhand.protocol.table import Element, Page
from tabhand.text.lexicon import FILLERS, position_of, roles_of
from tabhand.text.tokens import CJK
from tabhand.text.words import content, coverage, fold, presence, same, words

_ALIKE = 0.6
_PLACES = {"aside": "sidebar side", "navigation": "menu nav", "header": "top", "footer": "bottom"}
# The axis of a box, and which end of it.
_SIDES = {
    r"\b(above|upper|oben|obere\w*|arriba|haut|dessus)\b|上": (1, min),
    r"\b(below|lower|under\w*|unten|untere\w*|abajo|bas|dessous)\b|下(?!载)": (1, max),
    r"\b(left|linke\w*|izquierd\w+|gauche)\b|左": (0, min),
    r"\b(right|rechts|rechte\w*|derech\w+|droite?)\b|右": (0, max),
}


def _telling(description: str) -> list[str]:
    """Its words, less those that could be said of any element."""
    text = re.sub(r"按钮|链接|[那这一]?个|面|边", " ", description)
    return [word for word in words(text) if word not in FILLERS and not roles_of(word)]


def _surroundings(page: Page, element: Element) -> str:
    row = page.row_of(element)
    places = (element.landmark, _PLACES.get(element.landmark, ""), element.dialog or "", element.href)
    near = (element.hint, element.group, element.section, element.description, row.text if row else "")
    return " ".join((label_of(element), *near, *places))


def is_pick(page: Page, element: Element, pick: Pick) -> bool:
    """By its node, or after a reload by everything that tells it from its twins."""
    was = pick.element
    if any(other.node == was.node for other in page.elements):
        return element.node == was.node

    def traits(e: Element) -> tuple[object, ...]:
        return e.role, e.name, e.href, e.section, e.group, e.landmark

    def fits(e: Element) -> bool:
        return traits(e) == traits(was) and (row.text if (row := page.row_of(e)) else "") == pick.row

    return element is min(filter(fits, page.elements), key=lambda e: abs(e.index - was.index), default=None)


def disputed(picks: Sequence[Pick], description: str) -> Pick | None:
    """The step that the user describes, else the choice of a record, else the last."""
    named = [p for p in picks if describes(description, p)]
    # The page's own "Are you sure?" follows a pick, and is none.
    outside = [p for p in picks if p.element.dialog is None and not (p.element.submits and len(picks) > 1)]
    records = [p for p in named or outside if p.row]
    return next(reversed(records[:1] or named or outside or picks), None)


def describes(description: str, pick: Pick) -> bool:
    return any(presence(word, f"{label_of(pick.element)} {pick.row}") for word in _telling(description))


def rivals_of(
    page: Page, pick: Pick, rejected: Sequence[Pick], description: str, goal: str, meaning: Meaning
) -> list[Element]:
    """The best candidates, in the page's order. More than one means that the user must choose."""
    was, operation = pick.element, pick.action.operation
    usable = [
        e
        for e in page.elements
        if operation in e.operations
        and is_reachable(page, e)
        and (e.checked is None) == (was.checked is None)
        and not e.secret
    ]
    refused = [e for e in usable if any(is_pick(page, e, wrong) for wrong in (pick, *rejected))]
    # A row's picture and its title are two links to one thing.
    others = [
        e
        for e in usable
        if e not in refused and not (e.href and e.href == was.href and was.row and e.row == was.row)
    ]
    family = _family(page, others, pick, goal, meaning)
    wanted = [word for word in _telling(description) if not presence(word, label_of(was))]
    if not wanted:
        return family
    for pool in (family, others):
        if found := [e for e in pool if all(presence(word, _surroundings(page, e)) for word in wanted)]:
            return [e for e in found if coverage(" ".join(wanted), label_of(e)) == 1] or found
        if pool is family and (placed := _by_place(description, family, refused)):
            return [placed]
    meaning.learn(map(label_of, family))
    said = re.sub(rf"(?<=[{CJK}]) ", "", " ".join(_telling(description)))
    return [e for e in family if meaning.alike(said, label_of(e)) > _ALIKE]


def _family(page: Page, others: list[Element], pick: Pick, goal: str, meaning: Meaning) -> list[Element]:
    was, label = pick.element, label_of(pick.element)
    # The goal's words that led to the pick lead to its rivals too.
    cues = [word for word in content(goal) if presence(word, f"{label} {pick.row}")]

    def shares(element: Element) -> int:
        row = page.row_of(element)
        return sum(presence(word, f"{label_of(element)} {row.text if row else ''}") > 0 for word in cues)

    if twins := [e for e in others if same(label_of(e), label)]:
        return [e for e in twins if shares(e) == max(map(shares, twins))]
    named = [e for e in others if any(presence(word, label_of(e)) for word in cues)]
    if named:
        return [e for e in named if shares(e) == max(map(shares, named))]
    kin = [e for e in others if e.role == was.role][:200]
    meaning.learn([label, *map(label_of, kin)])
    if alike := [e for e in kin if meaning.alike(label, label_of(e)) > _ALIKE]:
        return alike
    if was.row is not None:
        return [e for e in kin if e.row is not None and e.column == was.column]
    return [e for e in kin if was.group and e.group == was.group]


def _by_place(description: str, family: list[Element], refused: list[Element]) -> Element | None:
    lineup = sorted([*family, *refused], key=lambda element: element.index)
    said = fold(description)
    if (position := position_of(re.sub(r"\bone\b", "", said))) and abs(position) <= len(lineup):
        chosen = lineup[position - (position > 0)]
        return chosen if chosen in family else None
    if refused and re.search(r"\b(next|below|nachste\w*|siguiente|suivante?)\b|下一", said):
        return next((e for e in family if e.index > refused[-1].index), None)
    if refused and re.search(r"\b(previous|above|vorherige\w*|anterior|precedente?)\b|上一", said):
        return next((e for e in reversed(family) if e.index < refused[0].index), None)
    boxed = [(e.box, e) for e in family if e.box]
    for words_for, (axis, end) in _SIDES.items():
        if boxed and re.search(words_for, said):
            return end(boxed, key=lambda pair: pair[0][axis])[1]
    return None
