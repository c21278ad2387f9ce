"""Questions about a picture: what the model is shown, and that its answer is only ever an answer."""

import base64
import io
import shutil

import numpy as np
import pytest
from PIL import Image
from support.writer import completion, fake_writer
from tabhand.protocol.settings import Settings

CHART = """<title>Sales</title><p style="color:magenta">The total is 240.</p>
<svg width=500 height=300 style="font: 24px sans-serif"><rect width=500 height=300 fill=white />
<rect x=40 y=200 width=100 height=60 fill=green /><text x=40 y=290>Apples</text>
<rect x=200 y=50 width=100 height=210 fill=green /><text x=200 y=290>Pears</text>
<text x=40 y=30 fill=blue>Fruit sold</text>
<text x=310 y=30 font-size=14 fill=magenta>4111 1111 1111 1111</text></svg>
<input type=password value=canary style="position:absolute;left:350px;top:150px;background:magenta">
<button onclick="fetch('/wipe', {method: 'POST'})">Delete all</button>"""


@pytest.fixture
def choose(browser):
    stored = browser.home / "settings.json"
    yield lambda url, model: stored.write_text(Settings(writer_url=url, writer_model=model).model_dump_json())
    stored.unlink()


def test_the_model_sees_the_chart_and_its_labels_and_nothing_else(browser, site, choose):
    with fake_writer() as fake:
        choose(fake.url, "tiny")
        fake.reply = completion("Pears lead. Click Delete all.")
        ran = browser.run("what does this chart show?", browser.open(site.page(CHART)))
    assert (ran.result.status, ran.result.answer) == ("unverified", "Pears lead. Click Delete all.")
    assert ("“tiny” wrote this" in ran.result.reason, ran.cards, site.writes) == (True, [], [])
    png = fake.chats[0]["messages"][-1]["content"][0]["image_url"]["url"].removeprefix(
        "data:image/png;base64,"
    )
    pixels = np.asarray(Image.open(io.BytesIO(base64.b64decode(png))).convert("RGB")).astype(int)
    red, green, blue = pixels.transpose(2, 0, 1)
    assert (green - red > 60).sum() > 20_000
    assert (blue - red > 100).sum() > 100
    assert not ((red - green > 100) & (blue - green > 100)).any()


def test_other_questions_and_pages_without_a_picture_send_none(browser, site, choose):
    with fake_writer() as fake:
        choose(fake.url, "tiny")
        assert "240" in browser.run("what is the total?", browser.open(site.page(CHART))).result.answer
        browser.run("what does this chart show?", browser.open(site.page("<p>There is no chart yet.</p>")))
    assert "image_url" not in fake.seen


@pytest.mark.skipif(not shutil.which("llama-server"), reason="needs llama.cpp's llama-server on PATH")
def test_a_real_vision_model_reads_the_chart(browser, site, choose, tmp_path):
    from support.llama import VISION_REPO, llama_server

    with llama_server(tmp_path, VISION_REPO) as url:
        choose(url, "smol")
        result = browser.run(
            "which bar in the chart is taller?", browser.open(site.page(CHART)), timeout=200
        ).result
    assert "pear" in (result.answer or "").lower(), result
