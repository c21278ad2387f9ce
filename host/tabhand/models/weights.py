"""The pretrained encoders' files: pinned, downloaded once, and from then on found without the network."""

import os
from dataclasses import dataclass
from pathlib import Path

from tabhand.protocol.base import TabhandError

TRAINED = Path(__file__).with_name("trained")
"""Our own weights, which ship in the package."""


@dataclass(frozen=True)
class Pretrained:
    name: str
    """The start of the names of the files that we trained for it."""
    repo: str
    revision: str
    files: tuple[str, ...]
    layers: int

    def paths(self) -> list[Path]:
        """Where the Hugging Face cache keeps the files. Asking its client would slow every start."""
        home = os.environ.get("HF_HOME") or Path(os.environ.get("XDG_CACHE_HOME", "~/.cache"), "huggingface")
        cache = os.environ.get("HF_HUB_CACHE") or os.environ.get("HUGGINGFACE_HUB_CACHE") or Path(home, "hub")
        folder = (
            Path(cache).expanduser() / f"models--{self.repo.replace('/', '--')}" / "snapshots" / self.revision
        )
        return [folder / name for name in self.files]

    def is_fetched(self) -> bool:
        return all(path.is_file() for path in self.paths())


ENGLISH = Pretrained(
    "english",
    "sentence-transformers/all-MiniLM-L6-v2",
    "1110a243fdf4706b3f48f1d95db1a4f5529b4d41",
    ("model.safetensors", "tokenizer.json"),
    6,
)
MULTILINGUAL = Pretrained(
    "multilingual",
    "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2",
    "e8f8c211226b894fcb81acc59f3b34ba3efd5f42",
    ("model.safetensors", "sentencepiece.bpe.model"),
    12,
)


def is_fetched() -> bool:
    return ENGLISH.is_fetched()


def problem() -> str | None:
    return (
        None
        if is_fetched()
        else "The built-in model is not downloaded yet: run `tabhand install` while online."
    )


def fetch(progress: bool = True, other_languages: bool = False) -> None:
    """Download what is missing, and again what is damaged."""
    for model in (ENGLISH, MULTILINGUAL) if other_languages else (ENGLISH,):
        for name, path in zip(model.files, model.paths(), strict=True):
            if not _is_whole(path):
                _download(model, name, progress, again=path.exists())


def _is_whole(path: Path) -> bool:
    """The cache names each blob by its hash: SHA-256 for large files, git's SHA-1 for small ones."""
    import hashlib

    if not path.is_file():
        return False
    name = path.resolve().name
    if not path.is_symlink() or len(name) not in (40, 64):
        return path.stat().st_size > 0
    start = hashlib.sha256() if len(name) == 64 else hashlib.sha1(b"blob %d\0" % path.stat().st_size)
    with path.open("rb") as file:
        return hashlib.file_digest(file, lambda: start).hexdigest() == name


def _download(model: Pretrained, name: str, progress: bool, again: bool) -> None:
    from huggingface_hub import get_hf_file_metadata, hf_hub_download, hf_hub_url
    from huggingface_hub.utils.tqdm import disable_progress_bars

    if not progress:
        disable_progress_bars()
    try:
        # The download retries in silence for a long while; this fails at once without a network.
        get_hf_file_metadata(hf_hub_url(model.repo, name, revision=model.revision), timeout=30)
        hf_hub_download(model.repo, name, revision=model.revision, force_download=again)
    except Exception as error:  # the client raises many kinds, from its own and its HTTP library's
        cause = (
            error.strerror
            if isinstance(error, OSError) and error.strerror
            else "huggingface.co did not answer"
        )
        raise TabhandError(
            "model_unavailable",
            f"Could not download the model {model.repo} ({cause}): "
            "check the network and run `tabhand install` again.",
        ) from error
