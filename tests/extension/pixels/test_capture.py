"""What the host is shown of a tab, and what it can do with it."""

import base64
import io
import json

import numpy as np
import pytest
from PIL import Image
from support.painting import MENU, canvas, clicked, picture
from tabhand.lab.puppet import in_background
from tabhand.protocol.actions import Action, ActResult
from tabhand.protocol.pixels import (
    AddTexts,
    CapturePictures,
    ClickText,
    FindPictures,
    PaintedText,
    Pictures,
    Shot,
    TextsAdded,
)

START = PaintedText(text="Start game", box=(38, 32, 100, 24))
RED = "background:red;color:red;border:0;position:absolute;width:80px;height:20px;padding:0"


def capture(run):
    run.observe()
    return run.call(CapturePictures(method="capture_pictures", run=run.run), Shot)


def offer(run, *texts):
    capture(run)
    return run.call(AddTexts(method="add_texts", run=run.run, texts=list(texts)), TextsAdded).page


def click(run, page):
    action = Action(operation="click", index=page.elements[-1].index)
    return run.call(ClickText(method="click_text", run=run.run, table=page.table, action=action), ActResult)


def colours(shot):
    pixels = np.asarray(Image.open(io.BytesIO(base64.b64decode(shot.png))).convert("RGB")).astype(int)
    red, green, blue = pixels.transpose(2, 0, 1)
    return {"red": (red - green > 30).sum(), "green": (green - blue > 30).sum()}


def test_fields_and_text_are_masked_in_every_frame_and_shadow_root(puppet, site):
    private = f"""<input type=password style="{RED};left:20px;top:20px">
        <div contenteditable style="{RED};left:120px;top:20px"></div>
        <p style="color:red;position:absolute;left:20px;top:40px">4111 1111 1111 1111</p><div id=host></div>
        <script>host.attachShadow({{mode: 'closed'}}).innerHTML =
          '<textarea style="{RED};left:20px;top:90px"></textarea>'</script>"""
    green = (
        "<script>Object.assign(c.getContext('2d'), {fillStyle: 'lime'}).fillRect(240, 10, 10, 10)</script>"
    )
    site.page(
        f"<body style=background:red>{canvas([], size='width=280 height=130')}{private}{green}", "inner"
    )
    frame = f"<iframe src={site.other_url('inner')} style='position:absolute;left:280px;top:130px'></iframe>"
    over_frame = f'<input style="{RED};left:430px;top:230px">'
    page = puppet.open(site.page(f"<body style=background:red>{canvas(MENU)}{private}{frame}{over_frame}"))
    page.set_viewport_size({"width": 1280, "height": 1000})  # Taller than the window, so the shot is cut.
    assert colours(Shot(png=base64.b64encode(page.screenshot()).decode()))["red"] > 10_000
    with puppet.begin(page) as run:
        assert colours(capture(run)) == {"red": 0, "green": 100}


@pytest.mark.parametrize(
    "html",
    [
        "<img><a href=/><img></a><a href=/cup><img></a><a href=/cup>Cup</a><a href=/mug><img alt=Mug></a>"
        + picture(MENU),
        canvas(MENU) + "<script>c.onpointerdown = null</script>",
        f"<div class=captcha>{canvas(MENU)}</div>",
    ],
    ids=["logo and photos", "a canvas that hears nothing", "human check"],
)
def test_what_is_never_captured(puppet, site, html):
    with puppet.begin(puppet.open(site.page(html))) as run:
        assert capture(run).png == ""
        assert run.call(FindPictures(method="find_pictures", run=run.run), Pictures).count == 0


def test_the_extension_vets_what_the_host_read(puppet, site):
    page = puppet.open(site.page(f"<input type=password value=canary-7731>{canvas(MENU)}"))
    with puppet.begin(page) as run:
        outside = PaintedText(text="Elsewhere", box=(900, 10, 50, 20))
        table = offer(run, outside, PaintedText(text="key canary-7731", box=START.box))
        assert table.elements[-1].name == "key [redacted]"
        assert "Elsewhere" not in table.text
        plain = run.act(table.table, [Action(operation="click", index=table.elements[-1].index)])
    assert (plain.verdict, run.cards, site.writes) == ("refused", [], [])


def test_a_click_lapses_if_the_pixels_there_have_changed(puppet, site):
    page = puppet.open(site.page(canvas(MENU)))
    with puppet.begin(page, cards=None) as run:
        for labels, verdict in (
            ([["Start gane", 40, 50]], "stale"),
            ([["Start gane", 40, 50], *MENU[1:]], "acted"),
        ):
            clicking = in_background(click, run, offer(run, START))
            puppet.cards.wait()
            page.evaluate(f"paint(c, {json.dumps(labels)})")
            puppet.cards.press("Approve")
            assert clicking.result(60).verdict == verdict
        run.understood("Read the menu", read_only=True)
        assert "only reads" in click(run, offer(run, START)).detail
    assert [(request.body, request.query["trusted"]) for request in site.writes] == [("Start gane", "true")]


def test_a_canvas_in_a_frame_of_a_background_tab(puppet, site):
    site.page(canvas(MENU), "game")
    page = puppet.open(
        site.page(f"<h1>Game</h1><iframe src={site.other_url('game')} width=640 height=340></iframe>")
    )
    with puppet.begin(page) as run:
        puppet.open(site.page("Something else")).bring_to_front()
        assert click(run, offer(run, START)).verdict == "acted"
    assert clicked(site) == ["Start game"]
    assert run.cards[0].in_window
    assert "localhost" in run.cards[0].text
