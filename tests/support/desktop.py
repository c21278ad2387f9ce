"""A screen of its own, with a real pointer and keyboard."""

import os
import shutil
import subprocess
from contextlib import contextmanager
from dataclasses import dataclass

import pytest


@dataclass(frozen=True)
class Desktop:
    env: dict[str, str]

    def xdotool(self, *arguments, check=True):
        command = ["xdotool", *map(str, arguments)]
        return subprocess.run(
            command, env=os.environ | self.env, check=check, capture_output=True, text=True
        ).stdout


@contextmanager
def x_server():
    if not shutil.which("Xvfb") or not shutil.which("xdotool"):
        pytest.skip("needs X11 tools")
    with subprocess.Popen(
        ["Xvfb", "-displayfd", "1", "-screen", "0", "1280x900x24"], stdout=subprocess.PIPE
    ) as x:
        try:
            yield Desktop({"DISPLAY": f":{int(x.stdout.readline())}"})
        finally:
            x.terminate()
