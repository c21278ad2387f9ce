"""The real text reader, and what a goal is taken to name."""

import io
import shutil
import subprocess
import sys

import pytest
from PIL import Image, ImageDraw, ImageFont
from tabhand.agent.interfaces import GiveUp, LookAgain, Move, Proceed, Situation
from tabhand.decision.builtin.grounding import plans_of
from tabhand.pixels import ocr
from tabhand.pixels.naming import Naming
from tabhand.pixels.policy import Looking
from tabhand.protocol.actions import Action
from tabhand.protocol.base import TabhandError
from tabhand.protocol.pixels import Pictures
from tabhand.protocol.table import Element, Page


def png_of(text, size=(400, 40)):
    image, png = Image.new("RGB", size, "navy"), io.BytesIO()
    ImageDraw.Draw(image).text((10, 10), text, "white", ImageFont.load_default(16))
    image.save(png, "png")
    return png.getvalue()


def test_a_menu_bar_is_cut_into_its_items():
    found = ocr.read(png_of("File      Page setup      View"))
    assert [each.text for each in found] == ["File", "Page setup", "View"]
    assert found[0].box[0] <= 10 < found[0].box[0] + found[0].box[2] < found[1].box[0]


def test_blank_and_broken_images():
    assert ocr.read(png_of("", (40, 14))) == []
    with pytest.raises(TabhandError, match="text reader failed"):
        ocr.read(b"not a picture")


@pytest.mark.skipif(not shutil.which("strace"), reason="needs strace")
def test_the_reader_opens_no_connection_and_writes_no_file(tmp_path):
    code = "from tabhand.pixels import ocr; print(ocr.read(ocr.specimen('Save'))[0].text)"
    trace = [
        "strace",
        "-f",
        "--seccomp-bpf",
        "-qq",
        "-e",
        "trace=connect,sendto,openat",
        "-o",
        tmp_path / "log",
    ]
    assert subprocess.check_output([*trace, sys.executable, "-B", "-c", code], text=True) == "Save\n"
    calls = (tmp_path / "log").read_text().splitlines()
    assert [call for call in calls if "AF_INET" in call or "O_CREAT" in call] == []
    assert any("_rec_" in call and ".onnx" in call for call in calls)


def naming_of(goal, builtin):
    return Naming(goal, plans_of(builtin.english.parse(goal))[0].plan.tasks, builtin.english.meaning)


@pytest.mark.parametrize(
    ("goal", "label", "named"),
    [
        ("click the Start game button", "START GAME", True),
        ("open the high scores", "High scores", True),
        ("click Import", "lmport", True),
        ("sign out", "Log out", True),
        ("select Hard", "Hard", True),
        ("export", "Import", False),
        ("export", "Export volume by month", False),
        ("click Level 12", "Level 13", False),
        ("delete", "Delete all", False),
        ("put 42 in B2", "B2", False),
    ],
)
def test_what_a_goal_names(builtin, goal, label, named):
    naming = naming_of(goal, builtin)
    assert any(naming.names(task, label) for task in naming.clicks) == named


class Blind:
    """Stands in for the eyes and for the run's policy."""

    open = human_check = False
    problem = ""

    def __init__(self, pictures, decision):
        self.pictures, self.choose = lambda: pictures, lambda _: decision


WANDER = Proceed([Move(Action(operation="click", index=1))], "builtin", sure=False)
LOST = GiveUp("Found nothing.")


@pytest.mark.parametrize(
    ("pictures", "decision", "installed", "outcome"),
    [
        (Pictures(), LOST, False, LOST),
        (Pictures(count=1, share=0.5), WANDER, True, LookAgain()),
        (Pictures(count=1, share=0.5), WANDER, False, WANDER),
        (Pictures(count=1, share=0.05), WANDER, True, WANDER),
        (Pictures(count=1), LOST, True, LookAgain()),
        (Pictures(count=1), LOST, False, "tabhand[ocr]"),
    ],
)
def test_when_pictures_are_read(builtin, monkeypatch, pictures, decision, installed, outcome):
    monkeypatch.setattr(ocr, "is_installed", lambda: installed)
    links = [
        Element(index=n, role="link", name=f"Page {n}", href=f"/{n}", operations=["click"])
        for n in range(1, 20)
    ]
    goal, blind = "open the high scores", Blind(pictures, decision)
    chosen = Looking(blind, blind, naming_of(goal, builtin)).choose(
        Situation(goal, Page(table="t", url="", elements=links))
    )
    assert outcome in chosen.reason if isinstance(outcome, str) else chosen == outcome
