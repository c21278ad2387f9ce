"""Tunes the top layers of an encoder (LoRA), so that a goal lies near its control's label and its way's."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby
from random import Random
from typing import Any

import torch
from torch import Tensor, nn
from torch.nn import functional
from torch.nn.utils import parametrize
from transformers import AutoModel

from tabhand.lab.training.adapter import Perceptron
from tabhand.lab.training.storage import arrays
from tabhand.models.bert import WIDTH
from tabhand.models.encoder import Encoder
from tabhand.models.meaning import key_of

_LAYERS, _RANK, _SHARPNESS = 4, 24, 16
_GROUPS, _PAIRS, _STRANGERS = 5, 36, 10


@dataclass(frozen=True)
class Pair:
    sayings: Sequence[str]
    labels: Sequence[str]
    """Any of these is right."""
    ways: Sequence[str] = ()


@dataclass(frozen=True)
class Group:
    """Pairs that are each other's wrong answers, as the controls of one app are."""

    pairs: Sequence[Pair]
    labels: Sequence[str] = ()
    """Further wrong answers."""


class _LowRank(nn.Module):  # type: ignore[misc]
    def __init__(self, layer: nn.Linear) -> None:
        super().__init__()
        self.up = nn.Parameter(torch.zeros(layer.out_features, _RANK))
        self.down = nn.Parameter(torch.randn(_RANK, layer.in_features) / layer.in_features**0.5)

    def forward(self, weight: Tensor) -> Tensor:
        return weight + self.up @ self.down


class Tuner:
    def __init__(self, encoder: Encoder) -> None:
        torch.manual_seed(0)
        model, self._encoder, self._random = encoder.model, encoder, Random(0)
        self._bert = AutoModel.from_pretrained(
            model.repo, revision=model.revision, attn_implementation="eager"
        )
        self._bert.eval().requires_grad_(False)
        self._changes: dict[str, _LowRank] = {}
        for name, layer in list(self._bert.named_modules()):
            is_top = name.startswith("encoder.") and isinstance(layer, nn.Linear)
            if is_top and int(name.split(".")[2]) >= model.layers - _LAYERS:
                self._changes[f"{name}.weight"] = _LowRank(layer)
                parametrize.register_parametrization(layer, "weight", self._changes[f"{name}.weight"])
        self._tuned, self._way = (Perceptron(WIDTH, WIDTH, WIDTH, 0.1) for _ in range(2))
        self._lower: dict[str, Tensor] = {}

    def _through(self, layers: Sequence[nn.Module], x: Tensor, mask: Tensor | None = None) -> Tensor:
        for layer in layers:
            x = out[0] if isinstance(out := layer(x, mask), tuple) else out
        return x

    def _remember(self, keys: Sequence[str]) -> None:
        """The frozen layers' states, worked out once for each text."""
        tokens = {key: self._encoder.tokens(key) for key in keys if key not in self._lower}
        for _, alike in groupby(
            sorted(tokens, key=lambda key: len(tokens[key])), lambda key: len(tokens[key])
        ):
            batch = list(alike)
            with torch.no_grad():
                x = self._bert.embeddings(torch.tensor([tokens[key] for key in batch]))
                states = self._through(self._bert.encoder.layer[:-_LAYERS], x).bfloat16()
            self._lower |= zip(batch, states, strict=True)

    def _embed(self, keys: Sequence[str]) -> Tensor:
        """`keys` come by length, so that each slice needs little padding."""
        vectors = []
        for start in range(0, len(keys), 96):
            states = [self._lower[key] for key in keys[start : start + 96]]
            x = functional.dropout(nn.utils.rnn.pad_sequence(states, batch_first=True).float(), 0.1)
            kept = torch.arange(x.shape[1]) < torch.tensor([len(each) for each in states])[:, None]
            x = self._through(self._bert.encoder.layer[-_LAYERS:], x, ~kept[:, None, None] * -1e4)
            vectors.append((x * kept[..., None]).sum(1))
        return functional.normalize(torch.cat(vectors).float())

    def _draw(self, group: Group) -> tuple[list[Pair], list[str], list[str]]:
        random = self._random
        pairs = random.sample(group.pairs, min(_PAIRS, len(group.pairs)))
        labels = [random.choice(each) for pair in pairs for each in (pair.labels, pair.ways) if each]
        labels += random.sample(group.labels, min(_STRANGERS, len(group.labels)))
        return (
            pairs,
            [key_of(random.choice(p.sayings)) for p in pairs],
            list(dict.fromkeys(map(key_of, labels))),
        )

    def _loss(self, drawn: Sequence[tuple[list[Pair], list[str], list[str]]]) -> Tensor:
        keys = sorted({key for _, said, labels in drawn for key in (*said, *labels)})
        keys.sort(key=lambda key: len(self._lower[key]))
        place, plain = {key: number for number, key in enumerate(keys)}, self._embed(keys)
        tuned = functional.normalize(plain + self._tuned(plain))
        way = functional.normalize(tuned + self._way(plain))
        total = torch.zeros(())
        for pairs, said, labels in drawn:
            rows, columns = [place[key] for key in said], tuned[[place[key] for key in labels]].T
            is_label, is_way = (
                torch.tensor([[key in keys for key in labels] for keys in ({*map(key_of, t)} for t in texts)])
                for texts in ([pair.labels for pair in pairs], [pair.ways for pair in pairs])
            )
            total = total + _miss(tuned[rows] @ columns, is_label, is_label)
            # The thing's own label is no wrong way to it.
            total = total + 0.7 * _miss(way[rows] @ columns, is_way, is_way | is_label)
        return total / len(drawn)

    def train(self, groups: Sequence[Group], steps: int, rate: float) -> dict[str, Any]:
        """Goes on from where it stands. Returns the weights so far."""
        modules = nn.ModuleList([*self._changes.values(), self._tuned, self._way]).train()
        optimizer = torch.optim.AdamW(modules.parameters(), weight_decay=0.05, fused=True)
        schedule = torch.optim.lr_scheduler.OneCycleLR(
            optimizer, rate, steps, pct_start=0.1, anneal_strategy="linear"
        )
        sizes = [len(group.pairs) for group in groups]
        batches = [
            [self._draw(g) for g in self._random.choices(groups, sizes, k=_GROUPS)] for _ in range(steps)
        ]
        is_quick = torch.cpu._is_avx512_bf16_supported()
        with torch.autocast("cpu", enabled=is_quick):
            keys = sorted({key for batch in batches for _, said, labels in batch for key in (*said, *labels)})
            for start in range(0, len(keys), 2000):
                self._remember(keys[start : start + 2000])
        for batch in batches:
            optimizer.zero_grad()
            with torch.autocast("cpu", enabled=is_quick), parametrize.cached():
                loss = self._loss(batch)
            loss.backward()
            nn.utils.clip_grad_norm_(modules.parameters(), 2.0)
            optimizer.step()
            schedule.step()
        parts = {**self._changes, "tuned": self._tuned, "way": self._way}
        return {key: a.copy() for name, part in parts.items() for key, a in arrays(part, f"{name}.").items()}


def _miss(scores: Tensor, right: Tensor, not_wrong: Tensor) -> Tensor:
    """Each right answer against the wrong ones."""
    scores = _SHARPNESS * scores.float()
    wrong = scores.masked_fill(not_wrong, -1e4).logsumexp(1, keepdim=True)
    each = functional.softplus(wrong - scores) * right / right.sum(1, keepdim=True).clamp(min=1)
    return each.sum() / len(scores)
