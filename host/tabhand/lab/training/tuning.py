"""Tunes an encoder (LoRA) and two heads, so that a goal lies near its control's label and its way's."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import groupby
from random import Random
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional
from torch.nn.utils import parametrize
from transformers import AutoModel

from tabhand.lab.training.adapter import Perceptron, fit
from tabhand.lab.training.storage import arrays
from tabhand.models.bert import WIDTH
from tabhand.models.encoder import Encoder
from tabhand.models.meaning import key_of

_LAYERS, _RANK, _SHARPNESS = 4, 24, 16
_GROUPS, _PAIRS, _STRANGERS = 5, 36, 10
# The heads alone are cheap enough for this many wrong answers at once.
_HEAD_PAIRS = 200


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


@dataclass(frozen=True)
class _Drawn:
    pairs: list[Pair]
    said: list[str]
    labels: list[str]

    def right(self, answers: Callable[[Pair], Sequence[str]]) -> Tensor:
        columns, mask = (
            {key: n for n, key in enumerate(self.labels)},
            np.zeros((len(self.said), len(self.labels)), bool),
        )
        for row, pair in enumerate(self.pairs):
            mask[row, [columns[key] for key in map(key_of, answers(pair)) if key in columns]] = True
        return torch.from_numpy(mask)


def _batches(groups: Sequence[Group], steps: int, size: int) -> list[list[_Drawn]]:
    random = Random(0)

    def draw(group: Group) -> _Drawn:
        pairs = random.sample(group.pairs, min(size, len(group.pairs)))
        labels = [random.choice(each) for pair in pairs for each in (pair.labels, pair.ways) if each]
        labels += random.sample(group.labels, min(_STRANGERS, len(group.labels)))
        said = [key_of(random.choice(pair.sayings)) for pair in pairs]
        return _Drawn(pairs, said, list(dict.fromkeys(map(key_of, labels))))

    sizes = [len(group.pairs) for group in groups]
    return [list(map(draw, random.choices(groups, sizes, k=_GROUPS))) for _ in range(steps)]


def _keys(*batches: Sequence[_Drawn]) -> list[str]:
    return sorted({key for batch in batches for drawn in batch for key in (*drawn.said, *drawn.labels)})


def _miss(scores: Tensor, right: Tensor, not_wrong: Tensor) -> Tensor:
    """Each right answer against the wrong ones."""
    scores = _SHARPNESS * scores.float()
    wrong = scores.masked_fill(not_wrong, -1e4).logsumexp(1, keepdim=True)
    each = functional.softplus(wrong - scores) * right / right.sum(1, keepdim=True).clamp(min=1)
    return each.sum() / len(scores)


class Heads(nn.Module):  # type: ignore[misc]
    def __init__(self, width: int) -> None:
        super().__init__()
        self.tuned, self.way = (Perceptron(WIDTH, width, WIDTH, 0.15) for _ in range(2))

    def loss(self, batch: Sequence[_Drawn], keys: Sequence[str], plain: Tensor) -> Tensor:
        place = {key: number for number, key in enumerate(keys)}
        tuned = functional.normalize(plain + self.tuned(plain))
        total = torch.zeros(())
        for drawn in batch:
            rows, columns = [place[key] for key in drawn.said], tuned[[place[key] for key in drawn.labels]].T
            way = functional.normalize(tuned[rows] + self.way(plain[rows]))
            is_label, is_way = drawn.right(lambda pair: pair.labels), drawn.right(lambda pair: pair.ways)
            total = total + _miss(tuned[rows] @ columns, is_label, is_label)
            # The thing's own label is no wrong way to it.
            total = total + 0.7 * _miss(way @ columns, is_way, is_way | is_label)
        return total / len(batch)

    def learn(self, encoder: Encoder, groups: Sequence[Group], steps: int, rate: float) -> dict[str, Any]:
        """Goes on from where it stands, over a frozen encoder. Returns the weights so far."""
        batches = _batches(groups, steps, _HEAD_PAIRS)
        encoder.embed(_keys(*batches))
        waiting = iter(batches)

        def loss() -> Tensor:
            keys = _keys(batch := next(waiting))
            plain = torch.tensor(encoder.embed(keys))
            with torch.autocast("cpu", enabled=torch.cpu._is_avx512_bf16_supported()):
                return self.loss(batch, keys, plain + 0.02 * torch.randn(plain.shape))

        fit(self.train(), loss, steps, rate)
        return {name: array.copy() for name, array in arrays(self).items()}


class _LowRank(nn.Module):  # type: ignore[misc]
    def __init__(self, layer: nn.Linear) -> None:
        super().__init__()
        self.up = nn.Parameter(torch.zeros(layer.out_features, _RANK))
        self.down = nn.Parameter(torch.randn(_RANK, layer.in_features) / layer.in_features**0.5)

    def forward(self, weight: Tensor) -> Tensor:
        return weight + self.up @ self.down


def _through(layers: Sequence[nn.Module], x: Tensor, mask: Tensor | None = None) -> Tensor:
    for layer in layers:
        x = out[0] if isinstance(out := layer(x, mask), tuple) else out
    return x


def _lower_states(bert: nn.Module, tokens: dict[str, list[int]]) -> dict[str, Tensor]:
    """What the frozen layers make of each text, worked out once."""
    states: dict[str, Tensor] = {}
    for _, alike in groupby(sorted(tokens, key=lambda key: len(tokens[key])), lambda key: len(tokens[key])):
        keys = list(alike)
        for batch in (keys[start : start + 500] for start in range(0, len(keys), 500)):
            with torch.no_grad():
                x = bert.embeddings(torch.tensor([tokens[key] for key in batch]))
                states |= zip(batch, _through(bert.encoder.layer[:-_LAYERS], x).bfloat16(), strict=True)
    return states


def _embedded(bert: nn.Module, states: Sequence[Tensor]) -> Tensor:
    """`states` come by length, so that each slice needs little padding."""
    vectors = []
    for part in (states[start : start + 96] for start in range(0, len(states), 96)):
        x = functional.dropout(nn.utils.rnn.pad_sequence(list(part), batch_first=True).float(), 0.1)
        kept = torch.arange(x.shape[1]) < torch.tensor([len(each) for each in part])[:, None]
        x = _through(bert.encoder.layer[-_LAYERS:], x, ~kept[:, None, None] * -1e4)
        vectors.append((x * kept[..., None]).sum(1))
    return functional.normalize(torch.cat(vectors).float())


def tune(encoder: Encoder, groups: Sequence[Group], steps: int) -> dict[str, Any]:
    """The low-rank changes to the encoder's top layers."""
    torch.manual_seed(0)
    model, changes = encoder.model, dict[str, _LowRank]()
    bert = AutoModel.from_pretrained(model.repo, revision=model.revision, attn_implementation="eager")
    for name, layer in list(bert.eval().requires_grad_(False).named_modules()):
        is_matrix = name.startswith("encoder.") and isinstance(layer, nn.Linear)
        if is_matrix and int(name.split(".")[2]) >= model.layers - _LAYERS:
            changes[f"{name}.weight"] = _LowRank(layer)
            parametrize.register_parametrization(layer, "weight", changes[f"{name}.weight"])
    heads, batches = Heads(WIDTH), _batches(groups, steps, _PAIRS)
    is_quick, waiting = torch.cpu._is_avx512_bf16_supported(), iter(batches)
    with torch.autocast("cpu", enabled=is_quick):
        lower = _lower_states(bert, {key: encoder.tokens(key) for key in _keys(*batches)})

    def loss() -> Tensor:
        keys = sorted(_keys(batch := next(waiting)), key=lambda key: len(lower[key]))
        with torch.autocast("cpu", enabled=is_quick), parametrize.cached():
            return heads.loss(batch, keys, _embedded(bert, [lower[key] for key in keys]))

    fit(nn.ModuleList([*changes.values(), heads]), loss, steps, 2e-3)
    return {key: a for name, change in changes.items() for key, a in arrays(change, f"{name}.").items()}
