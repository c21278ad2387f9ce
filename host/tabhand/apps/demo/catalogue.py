"""What the shop sells, and the errand that the demo runs on it."""

from typing import NamedTuple

GOAL = "search for kettle and add the Steel kettle to my cart"
WANTED = "Steel kettle"


class Product(NamedTuple):
    price: int
    blurb: str
    colour: str
    drawing: str
    """An SVG path in a 64 by 64 box."""


_KETTLE = "M17 52q-2-24 15-26q17 2 15 26zM22 30q-2-17 10-17t10 17M17 42 7 31h5l7 5M32 26v-3"
_MUG = "M16 20h27v24q0 8-8 8H24q-8 0-8-8zM43 26h4q6 0 6 7t-6 7h-4M24 9v5M34 9v5"
_PAN = "M6 32h34l-3 10q-1 3-5 3H14q-4 0-5-3zM40 34l19-6M17 19v6M28 19v6"
_BOWL = "M8 28h48q-1 16-16 20v4H24v-4Q9 44 8 28zM38 28l12-16"
_TOASTER = "M10 50V34q0-8 8-8h28q8 0 8 8v16zM20 26V15h24v11M54 36h5M40 41h6"
_BOARD = "M10 20h34v8h10q4 4 0 8H44v8H10zM18 28h16M18 36h10"

PRODUCTS = {
    "Stoneware mug": Product(14, "350 ml, glazed by hand", "#7a9e7e", _MUG),
    "Cast iron pan": Product(48, "26 cm, ready seasoned", "#55565c", _PAN),
    "Mixing bowl": Product(22, "3 litres, with a lip", "#c9a14a", _BOWL),
    "Two-slot toaster": Product(59, "Seven settings", "#c0604a", _TOASTER),
    "Oak chopping board": Product(31, "Oiled end grain", "#a57a4a", _BOARD),
    "Espresso cup": Product(9, "90 ml, porcelain", "#5f84a8", _MUG),
    "Copper kettle": Product(89, "1.4 litres, for the hob", "#b8703f", _KETTLE),
    "Steel kettle": Product(39, "1.7 litres, with a whistle", "#6d7b88", _KETTLE),
    "Glass kettle": Product(45, "1.5 litres, electric", "#4f9aa8", _KETTLE),
    "Steel saucepan": Product(36, "18 cm, three layers", "#6d7b88", _PAN),
}
FEATURED = 6
