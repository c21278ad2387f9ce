"""Every Python that the installers accept gets its dependencies as wheels, on each system."""

import runpy
import subprocess
import sys

import pytest
from support.site import ROOT

is_suitable = runpy.run_path(str(ROOT / "installers" / "suitable.py"))["is_suitable"]
SYSTEMS = {
    "x86_64-pc-windows-msvc": ("win32", "AMD64"),
    "aarch64-pc-windows-msvc": ("win32", "ARM64"),
    "x86_64-apple-darwin": ("darwin", "x86_64"),
    "aarch64-apple-darwin": ("darwin", "arm64"),
    "x86_64-manylinux_2_28": ("linux", "x86_64"),
    "aarch64-manylinux_2_28": ("linux", "aarch64"),
}


@pytest.mark.parametrize("target", SYSTEMS)
def test_the_dependencies_resolve_without_a_compiler(target):
    accepted = [minor for minor in range(8, 20) if is_suitable(*SYSTEMS[target], (3, minor), "")]
    assert 13 in accepted  # It is the one that uv supplies.
    for minor in accepted:
        options = f"--quiet --only-binary :all: --python-platform {target} --python-version 3.{minor}"
        command = [sys.executable, "-m", "uv", "pip", "compile", *options.split(), "pyproject.toml"]
        done = subprocess.run(command, cwd=ROOT, capture_output=True, text=True)
        assert "onnxruntime==" in done.stdout, done.stderr


def test_the_microsoft_stores_python_is_passed_over():
    assert not is_suitable(
        "win32", "AMD64", (3, 13), r"C:\Program Files\WindowsApps\PythonSoftwareFoundation"
    )
