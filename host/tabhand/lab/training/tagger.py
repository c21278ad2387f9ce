"""Fine-tunes part of an encoder to tag goals."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from random import Random
from typing import Any

import numpy as np
import torch
from safetensors import safe_open
from torch import Tensor, nn
from torch.nn import functional

from tabhand.decision.builtin.bert import WIDTH, layer_of, quantized
from tabhand.decision.builtin.decoding import SPAN_LABELS, count_grammar
from tabhand.decision.builtin.encoder import Encoder
from tabhand.decision.builtin.tagger import SHAPES, Tagger, encode, shapes
from tabhand.decision.builtin.weights import Pretrained
from tabhand.goals.clauses import ACTS, Clause, Tagged
from tabhand.lab.training.augment import Augmenter
from tabhand.lab.training.lists import Listing
from tabhand.lab.training.markup import Concept, parse, read_clauses
from tabhand.lab.training.storage import arrays

_BATCH, _HEADS, _IGNORED = 32, 12, -100
_TUNED_LAYERS, _HIDDEN = 4, 128


def tagger_depth(model: Pretrained) -> int:
    """A sentence encoder's top third has blurred the words together."""
    return model.layers * 2 // 3


class _Network(nn.Module):  # type: ignore[misc]
    def __init__(self, encoder: Encoder) -> None:
        super().__init__()
        file = safe_open(str(encoder.model.paths()[0]), "pt")
        self.depth = tagger_depth(encoder.model)
        self.layers = {name: file.get_tensor(name) for name in file.keys() if name.startswith("encoder.")}  # noqa: SIM118
        self.tuned = {n: t for n, t in self.layers.items() if 0 < self.depth - layer_of(n) <= _TUNED_LAYERS}
        for tensor in self.tuned.values():
            tensor.requires_grad_()
        self.shape = nn.Linear(SHAPES, WIDTH)
        self.lstm = nn.LSTM(WIDTH, _HIDDEN, batch_first=True, bidirectional=True)
        self.acts, self.spans, self.opens = (
            nn.Linear(WIDTH + 2 * _HIDDEN, n) for n in (len(ACTS), len(SPAN_LABELS), 1)
        )

    def _layer(self, x: Tensor, name: str) -> Tensor:
        def dense(y: Tensor, part: str) -> Tensor:
            return functional.linear(
                y, self.layers[f"{name}.{part}.weight"], self.layers[f"{name}.{part}.bias"]
            )

        def norm(y: Tensor, part: str) -> Tensor:
            gain, bias = (self.layers[f"{name}.{part}.LayerNorm.{which}"] for which in ("weight", "bias"))
            return functional.layer_norm(y, (WIDTH,), gain, bias, 1e-12)

        q, k, v = (
            dense(x, f"attention.self.{part}").unflatten(-1, (_HEADS, -1)).transpose(1, 2).float()
            for part in ("query", "key", "value")
        )
        with torch.autocast("cpu", enabled=False):
            mixed = ((q @ k.mT / (WIDTH / _HEADS) ** 0.5).softmax(-1) @ v).transpose(1, 2).flatten(2)
        x = norm(x + dense(mixed, "attention.output.dense"), "attention.output")
        return norm(x + dense(functional.gelu(dense(x, "intermediate.dense")), "output.dense"), "output")

    def loss(self, embeddings: Tensor, forms: Tensor, labels: Tensor) -> Tensor:
        x = functional.dropout(embeddings, 0.1)
        for number in range(self.depth):
            x = self._layer(x, f"encoder.layer.{number}")
        labelled = labels[..., 0] != _IGNORED
        x = functional.dropout(x, 0.1) + self.shape(forms) * labelled[..., None]
        x = torch.cat([x, self.lstm(x)[0]], -1)
        x, (acts, spans, opens) = functional.dropout(x[labelled], 0.1), labels[labelled].unbind(-1)
        return (
            functional.cross_entropy(self.acts(x), acts, label_smoothing=0.03)
            + 1.5 * functional.cross_entropy(self.spans(x), spans, label_smoothing=0.03)
            + 3 * functional.binary_cross_entropy_with_logits(self.opens(x)[:, 0], opens.float())
        )


def train_tagger(
    encoder: Encoder,
    goals: dict[str, list[str]],
    concepts: Sequence[Concept],
    count: int,
    listings: Sequence[Listing] = (),
) -> dict[str, Any]:
    """Trains on `count` goals, nearly all of them fresh variants of the written ones."""
    random = Random(0)
    torch.manual_seed(0)
    augmenter = Augmenter(goals, concepts, random, listings)
    # The root lifts the languages that have few goals.
    languages = random.choices(list(goals), [len(lines) ** 0.25 for lines in goals.values()], k=count)
    lines = [
        augmenter.variant(lang) if random.random() < 0.7 else random.choice(goals[lang]) for lang in languages
    ]
    batches = list(_batches(encoder, [parse(line)[1] for line in lines]))
    random.shuffle(batches)
    network = _Network(encoder)
    groups = [{"params": list(network.tuned.values())}, {"params": list(network.parameters())}]
    optimizer = torch.optim.AdamW(groups, weight_decay=0.01, betas=(0.9, 0.98), fused=True)
    schedule = torch.optim.lr_scheduler.OneCycleLR(
        optimizer, [5e-4, 3e-3], len(batches), pct_start=0.08, anneal_strategy="linear", cycle_momentum=False
    )
    for ids, forms, labels in batches:
        optimizer.zero_grad()
        with torch.autocast("cpu", enabled=torch.cpu._is_avx512_bf16_supported()):
            loss = network.loss(torch.tensor(encoder.bert.embeddings(ids)), forms, labels)
        (loss * len(ids) / _BATCH).backward()
        optimizer.step()
        schedule.step()
    weights = arrays(network) | count_grammar(parse(line)[1] for own in goals.values() for line in own)
    for name, tensor in network.tuned.items():
        weights |= quantized(name, tensor.detach().numpy())
    return weights


def _batches(encoder: Encoder, sentences: list[list[Tagged]]) -> Iterator[tuple[Any, Tensor, Tensor]]:
    """Each batch holds sentences of one length, so nothing needs padding."""
    by_length = defaultdict(list)
    for words in sentences:
        tokens = [word.token for word in words]
        ids, firsts = encode(tokens, encoder.pieces)
        forms, labels = np.zeros((len(ids), SHAPES), np.float32), np.full((len(ids), 3), _IGNORED)
        forms[firsts] = shapes(tokens)
        labels[firsts] = [
            (ACTS.index(w.act), SPAN_LABELS.index((w.span, w.opens_span)), w.opens_clause) for w in words
        ]
        by_length[len(ids)].append((ids, forms, labels))
    for group in by_length.values():
        for start in range(0, len(group), _BATCH):
            all_ids, all_forms, all_labels = map(np.array, zip(*group[start : start + _BATCH], strict=True))
            yield all_ids, torch.tensor(all_forms), torch.tensor(all_labels)


def evaluate_tagger(tagger: Tagger, lines: Sequence[str]) -> dict[str, float]:
    """The share of goals read wholly right: their acts, and their acts with every value and record."""

    def essence(clauses: Sequence[Clause], tags: str) -> list[object]:
        return [(c.act, [c.all(tag) for tag in tags]) for c in clauses if c.act != "info"]

    pairs = [(tagger.read(parse(line)[0]), read_clauses(line)) for line in lines]
    return {
        name: sum(essence(read, tags) == essence(right, tags) for read, right in pairs) / len(pairs)
        for name, tags in (("acts", ""), ("acts, values and records", "VR"))
    }
