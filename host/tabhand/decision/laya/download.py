"""Downloads part of a repo into the Hugging Face cache, reporting bytes."""

import io
from collections.abc import Callable, Sequence
from fnmatch import fnmatchcase
from typing import Any

from huggingface_hub import HfApi, hf_hub_download
from huggingface_hub.errors import HfHubHTTPError
from huggingface_hub.utils import tqdm  # type: ignore[attr-defined]

from tabhand.protocol.base import TabhandError


def download(
    repo: str, revision: str | None, patterns: Sequence[str], progress: Callable[[int, int], None]
) -> None:
    try:
        listing = HfApi().model_info(repo, revision=revision, files_metadata=True, timeout=30).siblings or []
        sizes = {
            file.rfilename: file.size or 0
            for file in listing
            if any(fnmatchcase(file.rfilename, pattern) for pattern in patterns)
        }
        total, done = sum(sizes.values()), 0
        progress(done, total)
        for name, size in sizes.items():
            hf_hub_download(repo, name, revision=revision, tqdm_class=_reporter(progress, done, size, total))
            done += size
            progress(done, total)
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
