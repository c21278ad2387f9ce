"""Run this folder's tests once on each of Laya's runtimes: `python tests/laya/run.py`, with uv installed.

The two need different versions of huggingface-hub, so each gets an environment of its own.
"""

import os
import platform
import subprocess
import sys
import tempfile
from pathlib import Path

HERE = Path(__file__).resolve().parent
ROOT = HERE.parent.parent
UV = (sys.executable, "-m", "uv", "--quiet")
TEST_TOOLS = ("playwright", "psutil", "pytest", "pytest-timeout", "typesafe-sdk")
MLX_RUNS_HERE = sys.platform == "linux" or (sys.platform, platform.machine()) == ("darwin", "arm64")


def run(*command, check=True, **variables):
    # Compiling PyTorch's sources anew in every child process would triple the time.
    env = {name: value for name, value in os.environ.items() if name != "PYTHONDONTWRITEBYTECODE"}
    return subprocess.run([*map(str, command)], cwd=ROOT, env=env | variables, check=check).returncode


def environment(runtime):
    folder = ROOT / f".venv-{runtime}"
    python = folder / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
    if not python.exists():
        run(*UV, "venv", "--python", sys.executable, folder)
    if runtime == "torch":
        # Through pip, which honours a configured source of the CPU build; uv would fetch CUDA.
        run(
            sys.executable, "-m", "pip", "--python", python, "install", "-qq", "--no-compile", "torch==2.13.0"
        )
    run(*UV, "pip", "install", "--python", python, "-e", f".[{runtime}]", *TEST_TOOLS)
    return python


def main():
    pythons = {runtime: environment(runtime) for runtime in ["torch", "mlx"][: 1 + MLX_RUNS_HERE]}
    if not MLX_RUNS_HERE:
        print("MLX has no build for this system, so only PyTorch is tested.")
    with tempfile.TemporaryDirectory() as checkpoint:
        run(pythons["torch"], HERE / "reference.py", checkpoint)
        pytest = ("-m", "pytest", "-q", "-o", "addopts=--import-mode=importlib", HERE, *sys.argv[1:])
        statuses = [
            run(python, *pytest, check=False, LAYA_TEST_CHECKPOINT=checkpoint, LAYA_TEST_RUNTIME=runtime)
            for runtime, python in pythons.items()
        ]
    sys.exit(int(any(statuses)))


if __name__ == "__main__":
    main()
