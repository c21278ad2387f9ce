"""The pretrained encoders' files: pinned, downloaded once, and from then on found without the network."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from tabhand.protocol.base import TabhandError

TRAINED = Path(__file__).with_name("trained")
"""Our own weights, which ship in the package."""


class File(NamedTuple):
    name: str
    size: int
    sha256: str


@dataclass(frozen=True)
class Pretrained:
    name: str
    """The start of the names of the files that we trained for it."""
    repo: str
    revision: str
    files: tuple[File, ...]
    layers: int

    @property
    def megabytes(self) -> int:
        return round(sum(file.size for file in self.files) / 1e6)

    def paths(self) -> list[Path]:
        """By the cache's documented layout: the hub's look-up loads an HTTP client, which slows a start."""
        from huggingface_hub.constants import HF_HUB_CACHE

        folder = Path(HF_HUB_CACHE, f"models--{self.repo.replace('/', '--')}", "snapshots", self.revision)
        return [folder / file.name for file in self.files]

    def is_fetched(self) -> bool:
        return all(path.is_file() for path in self.paths())

    def fetch(self, progress: Callable[[int, int], None]) -> None:
        """Downloads what is missing or damaged. If nothing is, it opens no connection."""
        from tabhand.models.download import download

        if sizes := self._lacking():
            download(self.repo, self.revision, sizes, progress, again=True)
            if self._lacking():
                raise TabhandError("model_unavailable", f"{self.repo} arrived damaged; download it again.")

    def _lacking(self) -> dict[str, int]:
        import hashlib

        from huggingface_hub import try_to_load_from_cache

        def is_whole(file: File) -> bool:
            cached = try_to_load_from_cache(self.repo, file.name, revision=self.revision)
            if not isinstance(cached, str):
                return False
            with Path(cached).open("rb") as content:
                return hashlib.file_digest(content, "sha256").hexdigest() == file.sha256

        return {file.name: file.size for file in self.files if not is_whole(file)}


# fmt: off
ENGLISH = Pretrained(
    "english",
    "sentence-transformers/all-MiniLM-L6-v2",
    "1110a243fdf4706b3f48f1d95db1a4f5529b4d41",
    (
        File("model.safetensors", 90_868_376,
             "53aa51172d142c89d9012cce15ae4d6cc0ca6895895114379cacb4fab128d9db"),
        File("tokenizer.json", 466_247,
             "be50c3628f2bf5bb5e3a7f17b1f74611b2561a3a27eeab05e5aa30f411572037"),
    ),
    6,
)
MULTILINGUAL = Pretrained(
    "multilingual",
    "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2",
    "e8f8c211226b894fcb81acc59f3b34ba3efd5f42",
    (
        File("model.safetensors", 470_641_600,
             "eaa086f0ffee582aeb45b36e34cdd1fe2d6de2bef61f8a559a1bbc9bd955917b"),
        File("sentencepiece.bpe.model", 5_069_051,
             "cfc8146abe2a0488e9e2a0c56de7952f7c11ab059eca145a0a727afce0db2865"),
    ),
    12,
)
# fmt: on


def is_fetched() -> bool:
    return ENGLISH.is_fetched()


def problem() -> str | None:
    return (
        None
        if is_fetched()
        else "The built-in model is not downloaded yet: run `tabhand install` while online."
    )


def fetch(progress: bool = True, other_languages: bool = False) -> None:
    """With `progress`, a terminal shows a bar."""
    from tabhand.models.download import progress_bar

    for model in (ENGLISH, MULTILINGUAL) if other_languages else (ENGLISH,):
        with progress_bar(progress) as report:
            model.fetch(report)
