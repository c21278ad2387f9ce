"""Pages whose controls are only pixels."""

import json

PAINT = "<script src=/pixels/paint.js></script>"
MENU = [["Start game", 40, 50], ["High scores", 40, 100], ["Options", 40, 150]]


def canvas(labels, on_click="", size="width=600 height=300"):
    """`on_click` is a script that runs with the clicked label as `text`."""
    return (
        f"<canvas id=c {size} style=display:block></canvas>{PAINT}"
        f"<script>paint(c, {json.dumps(labels)}, (text) => {{ {on_click} }})</script>"
    )


def picture(labels):
    """A script that gives each image of the page these labels."""
    return (
        f"{PAINT}<script>const sheet = document.createElement('canvas'); paint(sheet, {json.dumps(labels)});"
        "for (const image of document.images) image.src = sheet.toDataURL()</script>"
    )


def clicked(site):
    return [request.body for request in site.writes]
