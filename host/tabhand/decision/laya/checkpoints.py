"""Finds a checkpoint by name, repo or folder. Only `pull` touches the network."""

import json
import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from tabhand.decision.laya import wording
from tabhand.decision.laya.formats import FORMATS, Format
from tabhand.protocol.base import TabhandError

Progress = Callable[[int, int], None]
"""Takes the bytes done and the bytes in all."""

CONFIG = "rl_agent_config.json"
WEIGHTS = "model.safetensors"
_REQUIRED = (
    CONFIG,
    WEIGHTS,
    "encoder/config.json",
    "tokenizer/tokenizer.json",
    "tokenizer/tokenizer_config.json",
)
_REPO = re.compile(r"(\w[\w.-]*/\w[\w.-]*)((?:/\w[\w.-]*)*)(?:@([\w.-]+))?")
_TUNED_HEAD_TOKENS = 768


@dataclass(frozen=True)
class Source:
    repo: str
    subfolder: str = ""
    revision: str | None = None
    format: str | None = None
    description: str = ""


NAMED = {
    "v19s": Source(
        "cklxx/laya-browser",
        revision="645cf366a2ae35f1086e8c20eff48f909bb49206",
        format="v5",
        description="Laya's default browser checkpoint (322M parameters)",
    ),
    "v10s": Source(
        "cklxx/laya-browser",
        "v10s",
        "adf912be85ff9221ee171551778456b133c1af75",
        "v3",
        "An earlier browser checkpoint (322M parameters)",
    ),
    "v32b": Source(
        "ichenney/laya-browser-v32b",
        "v32b",
        "161d54d6000913ff279b0afd1ac77faef8685a9b",
        "v32b",
        "A browser checkpoint from another publisher (322M parameters)",
    ),
}
GENERAL = "general"
"""The checkpoint that the presets are meant for. It cannot drive a browser, so it is not listed."""
_GENERAL = Source("convaiinnovations/laya", revision="55cf4c4ebb4ebe31b2550e8bdf3bd21b99753851")


@dataclass(frozen=True)
class Checkpoint:
    folder: Path
    config: Mapping[str, Any]
    format: Format
    root: Path
    """The top of its repo, where the tuned texts are."""

    @property
    def max_tokens(self) -> int:
        return int(self.config.get("max_len", 512))

    @property
    def head_tokens(self) -> int:
        """What a browser step's question may take. The runtimes' default is less than it was tuned with."""
        return min(int(self.config.get("head_max_len_train") or _TUNED_HEAD_TOKENS), self.max_tokens - 16)

    def wording(self) -> wording.Wording:
        return wording.find(self.folder, self.root)


def locate(model: str) -> Checkpoint:
    """Raises TabhandError, with the fix, if it is not on this machine or is incomplete."""
    source = source_of(model)
    if source is None:
        folder = Path(model).expanduser().absolute()
        return _open(folder, folder.parent, None, "")
    fix = f"; run `tabhand model pull {model}`"
    root = _snapshot(source)
    if root is None:
        raise TabhandError("model_unavailable", f"The checkpoint {model} is not downloaded{fix}.")
    return _open(root / source.subfolder, root, source.format, fix)


def source_of(model: str) -> Source | None:
    """Null for a folder."""
    if model in (*NAMED, GENERAL):
        return NAMED.get(model, _GENERAL)
    try:
        if model and Path(model).expanduser().is_dir():
            return None
    except (OSError, RuntimeError, ValueError):
        pass  # Too long for a path, or an unknown ~user.
    if match := _REPO.fullmatch(model):
        repo, subfolder = match[1], match[2].lstrip("/")
        known = (s.format for s in NAMED.values() if subfolder and (s.repo, s.subfolder) == (repo, subfolder))
        return Source(repo, subfolder, match[3], next(known, None))
    raise TabhandError(
        "model_unavailable",
        f"{model[:200]!r} is not a checkpoint name ({', '.join(NAMED)}), a folder or a repo (owner/name).",
    )


def pull(model: str, progress: Progress) -> Checkpoint:
    if source := source_of(model):
        from tabhand.models.download import download, sizes_of

        prefix = f"{source.subfolder}/" if source.subfolder else ""
        names = [prefix + name for name in (CONFIG, WEIGHTS, "encoder/*", "tokenizer/*", *wording.SOURCES)]
        sizes = sizes_of(source.repo, source.revision, [*names, *wording.SOURCES])
        download(source.repo, source.revision, sizes, progress)
    return locate(model)


def _snapshot(source: Source) -> Path | None:
    from huggingface_hub import try_to_load_from_cache

    name = Path(source.subfolder, CONFIG)
    cached = try_to_load_from_cache(source.repo, name.as_posix(), revision=source.revision)
    return Path(cached).parents[len(name.parts) - 1] if isinstance(cached, str) else None


def _open(folder: Path, root: Path, known_format: str | None, fix: str) -> Checkpoint:
    for name in _REQUIRED:
        if not (folder / name).is_file():
            raise TabhandError(
                "model_unavailable", f"{folder} is not a Laya checkpoint: it lacks {name}{fix}."
            )
    try:
        config = dict(json.loads((folder / CONFIG).read_bytes()))
    except (OSError, ValueError, TypeError) as error:
        raise TabhandError("model_unavailable", f"{folder / CONFIG} is damaged ({error}).") from error
    name = known_format or str(config.get("laya_fmt") or "v5")
    if name not in FORMATS:
        raise TabhandError("model_unavailable", f"{folder} needs format {name}; Tabhand writes v3 and v5.")
    return Checkpoint(folder, config, FORMATS[name], root)
