"""Running the `tabhand` command as a user does."""

import os
import subprocess
import sys
from pathlib import Path

TABHAND = (sys.executable, "-P", "-m", "tabhand")
# Read at import, so that a test with another HOME still finds the downloaded models.
MODEL_CACHE = {
    "HF_HOME": os.environ.get("HF_HOME")
    or str(Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache", "huggingface"))
}


def start(*arguments, command=TABHAND, cwd=None, **variables):
    env = {**os.environ, **{name: str(value) for name, value in variables.items()}}
    return subprocess.Popen(
        [*command, *map(str, arguments)],
        env=env,
        cwd=cwd,
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
    )


def finish(process, timeout=600):
    try:
        out, err = process.communicate(timeout=timeout)
    finally:
        process.kill()
    return subprocess.CompletedProcess(process.args, process.returncode, out, err)


def tabhand(*arguments, **options):
    return finish(start(*arguments, **options))


def succeeded(done):
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def complaint(done):
    """The one line on stderr with which a command failed."""
    assert done.returncode == 1, done.stdout + done.stderr
    lines = done.stderr.strip().splitlines()
    assert len(lines) == 1, done.stderr
    return lines[0]
