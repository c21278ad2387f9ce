"""A generated three-step flow with known answers: type a city, pick a room, book."""

from collections.abc import Iterator
from dataclasses import dataclass
from random import Random
from typing import Any

from tabhand.agent.interfaces import Situation, Taken
from tabhand.protocol.actions import Action, Effect
from tabhand.protocol.table import Element, Option, Page

_CITIES = ("Oslo", "Lisbon", "Kyoto", "Quito", "Nairobi", "Tallinn", "Hobart", "Leeds")
_ROOMS = ("Small", "Medium", "Large", "Suite")
_TOPICS = (
    "Offers", "Careers", "Press", "Help", "Gift cards", "Reviews", "Parking", "Events", "Dining", "Spa",
    "Contact", "Privacy", "Terms", "Rewards", "Groups", "Gallery", "Weather", "Transfers", "Tours", "News",
)  # fmt: skip
SENTENCES = (
    "Every stay includes a map of the old town.",
    "Guests may arrive from three in the afternoon.",
    "The terrace is open until late in summer.",
    "Prices include local taxes and fees.",
    "Bicycles can be borrowed at the front desk.",
    "Changes are free until the day before arrival.",
)
MILESTONES = ("City = (empty)", "Room = 'Small'", "Room = 'Large'", "Your room is booked.")
"""What tells the steps apart in a v5 state."""


@dataclass(frozen=True)
class Example:
    situation: Situation
    right: Action | None
    """Null where the goal is met."""


def goal_for(city: str) -> str:
    return f'Set City to "{city}", choose the Large room and press Book'


def flow(random: Random, elements: int = 45, sentences: int = 30) -> Iterator[Example]:
    """The four situations of one run, on a page of `elements` elements."""
    city = random.choice(_CITIES)
    names = random.sample([*_TOPICS, *(f"More {t.lower()}" for t in _TOPICS)], max(0, elements - 7))
    links: list[dict[str, Any]] = [{"role": "link", "name": name, "operations": ["click"]} for name in names]
    before = random.randint(0, len(links))
    prose = " ".join(random.choices(SENTENCES, k=sentences))
    url = f"http://127.0.0.1:{random.randint(1024, 65535)}/laya/booking.html"
    actions = [
        Action(operation="type", index=before + 1, value=city),
        Action(operation="select", index=before + 3, value="Large"),
        Action(operation="click", index=before + 6),
        None,
    ]
    history: list[Taken] = []
    for done, action in enumerate(actions):
        controls = [*links[:before], *_form(city, done, done > 0 and random.random() < 0.5), *links[before:]]
        labels = [control["name"] for control in controls[:12] if random.random() < 0.7]
        page = Page(
            table=str(done),
            url=url,
            title="Harbour Hotel",
            text="\n".join(["Harbour Hotel", *labels, prose if action else f"Your room is booked.\n{prose}"]),
            elements=[Element(index=index, **control) for index, control in enumerate(controls, 1)],
            can_scroll_down=random.random() < 0.5,
        )
        yield Example(Situation(goal_for(city), page, tuple(history)), action)
        if action:
            effect = Effect(outcome="done", changed=random.random() < 0.8)
            history.append(Taken(action, page.element(action.index), page, effect, False, "laya"))


def _form(city: str, done: int, focused: bool) -> list[dict[str, Any]]:
    text = {"role": "textbox", "input_type": "text", "operations": ["click", "type", "press"], "form": 1}
    box = {"role": "checkbox", "input_type": "checkbox", "operations": ["click"], "form": 1}
    button = {"role": "button", "operations": ["click"], "form": 1}
    room = "Large" if done > 1 else "Small"
    options = [Option(label=label, selected=label == room) for label in _ROOMS]
    return [
        {**text, "name": "City", "value": city if done else "", "focused": focused},
        {**text, "name": "Voucher", "value": ""},
        {"role": "combobox", "name": "Room", "operations": ["select"], "options": options, "form": 1},
        {**box, "name": "Breakfast", "checked": False},
        {**box, "name": "Pets", "checked": False},
        {**button, "name": "Book", "submits": True},
        {**button, "name": "Clear"},
    ]
