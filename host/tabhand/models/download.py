"""Downloads files of a repo into the Hugging Face cache, reporting bytes."""

import io
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from fnmatch import fnmatchcase
from typing import Any

from huggingface_hub import HfApi, get_hf_file_metadata, hf_hub_download, hf_hub_url
from huggingface_hub.errors import HfHubHTTPError
from huggingface_hub.utils import tqdm  # type: ignore[attr-defined]

from tabhand.protocol.base import TabhandError

_SECONDS = 30


def sizes_of(repo: str, revision: str | None, patterns: Sequence[str]) -> dict[str, int]:
    with _explained(repo):
        info = HfApi().model_info(repo, revision=revision, files_metadata=True, timeout=_SECONDS)
    return {
        file.rfilename: file.size or 0
        for file in info.siblings or []
        if any(fnmatchcase(file.rfilename, pattern) for pattern in patterns)
    }


def download(
    repo: str,
    revision: str | None,
    sizes: Mapping[str, int],
    progress: Callable[[int, int], None],
    again: bool = False,
) -> None:
    """With `again`, what the cache holds is not trusted."""
    total, done = sum(sizes.values()), 0
    progress(done, total)
    for name, size in sizes.items():
        with _explained(repo):
            # The download retries in silence for a long while; this fails at once without a network.
            get_hf_file_metadata(hf_hub_url(repo, name, revision=revision), timeout=_SECONDS)
            reporter = _reporter(progress, done, size, total)
            hf_hub_download(repo, name, revision=revision, force_download=again, tqdm_class=reporter)
        done += size
        progress(done, total)


@contextmanager
def progress_bar(is_shown: bool = True) -> Iterator[Callable[[int, int], None]]:
    from rich.console import Console
    from rich.progress import BarColumn, DownloadColumn, Progress, TimeRemainingColumn

    columns, console = (BarColumn(), DownloadColumn(), TimeRemainingColumn()), Console(stderr=True)
    with Progress(
        *columns, console=console, transient=True, disable=not (is_shown and console.is_terminal)
    ) as bar:
        task = bar.add_task("", total=None)
        yield lambda done, total: bar.update(task, completed=done, total=total)


@contextmanager
def _explained(repo: str) -> Iterator[None]:
    try:
        yield
    except TabhandError:
        raise
    except HfHubHTTPError as error:
        raise TabhandError(
            "model_unavailable",
            f"Hugging Face refused {repo} (HTTP {error.response.status_code}); check the name and access.",
        ) from error
    except Exception as error:  # The hub's network errors share no base class across its versions.
        cause = error.strerror if isinstance(error, OSError) and error.strerror else type(error).__name__
        raise TabhandError(
            "model_unavailable", f"Could not download {repo} ({cause}); check the network and disk space."
        ) from error


def _reporter(progress: Callable[[int, int], None], before: int, size: int, total: int) -> type[tqdm]:
    class Reporter(tqdm):
        def __init__(self, *args: Any, **options: Any) -> None:
            super().__init__(*args, **{**options, "file": io.StringIO()})  # type: ignore[no-untyped-call]
            self._received = options.get("initial", 0)

        def update(self, n: float | None = 1) -> None:
            self._received += int(n or 0)
            progress(before + min(self._received, size), total)

    return Reporter
