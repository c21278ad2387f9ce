"""Fine-tunes the lower layers of a pretrained encoder to label goals, and exports the result to ONNX."""

import tempfile
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from random import Random
from typing import Any

import numpy as np
import torch
from onnxruntime.quantization import quantize_dynamic
from torch import Tensor, nn
from torch.nn import functional
from transformers import AutoModel

from tabhand.lab.markup import parse
from tabhand.language.clauses import ACTS, LINKS, Tagged
from tabhand.language.decoding import SPAN_LABELS, count_grammar
from tabhand.language.tagger import OUTPUTS, SHAPES, encode
from tabhand.models.pieces import pieces_of
from tabhand.models.runtime import WordTable
from tabhand.models.weights import Pretrained
from tabhand.text.words import fold

_HIDDEN, _CLIP = 128, 5.0
_BATCH_PIECES, _IGNORED = 640, -100
_SIZES = (len(ACTS), len(SPAN_LABELS), len(LINKS), 1, 1)


@dataclass(frozen=True)
class Recipe:
    """Any BERT-like model will do whose word vectors are close to those of the encoder that feeds it."""

    repo: str
    revision: str
    depth: int
    """How many of its layers are kept and tuned."""
    rate: float


class _Network(nn.Module):  # type: ignore[misc]
    def __init__(self, recipe: Recipe) -> None:
        super().__init__()
        pretrained = AutoModel.from_pretrained(
            recipe.repo,
            revision=recipe.revision,
            num_hidden_layers=recipe.depth,
            # Drawing a mask inside every layer takes a CPU a fifth of the time, so only the ends drop out.
            hidden_dropout_prob=0.0,
            attention_probs_dropout_prob=0.0,
            attn_implementation="eager",
        )
        self.embeddings, self.encoder = pretrained.embeddings, pretrained.encoder
        del self.embeddings.word_embeddings
        self.embeddings.requires_grad_(False)
        width = pretrained.config.hidden_size
        self.shape = nn.Linear(SHAPES, width, bias=False)
        self.lstm = nn.LSTM(width, _HIDDEN, batch_first=True, bidirectional=True)
        self.labels = nn.Linear(width + 2 * _HIDDEN, sum(_SIZES))

    def logits(self, words: Tensor, shapes: Tensor) -> Sequence[Tensor]:
        x = functional.dropout(self.embeddings(inputs_embeds=words), 0.1, self.training)
        x = self.encoder(x)[0] + self.shape(shapes)
        x = functional.dropout(torch.cat([x, self.lstm(x)[0]], -1), 0.1, self.training)
        parts: Sequence[Tensor] = self.labels(x).split(_SIZES, -1)
        return parts

    def forward(self, words: Tensor, shapes: Tensor) -> tuple[Tensor, ...]:
        acts, spans, links, opens, many = self.logits(words, shapes)
        return *(x.softmax(-1) for x in (acts, spans, links)), opens[..., 0].sigmoid(), many[..., 0].sigmoid()

    def loss(self, words: Tensor, shapes: Tensor, labels: Tensor) -> Tensor:
        labelled = labels[..., 0] != _IGNORED
        acts, spans, links, opens, many = (x[labelled].float() for x in self.logits(words, shapes))
        right = labels[labelled].unbind(-1)
        return (
            functional.cross_entropy(acts, right[0], label_smoothing=0.02)
            + 1.5 * functional.cross_entropy(spans, right[1], label_smoothing=0.02)
            + functional.cross_entropy(links, right[2], label_smoothing=0.005)
            + 3 * functional.binary_cross_entropy_with_logits(opens[:, 0], right[3].float())
            + functional.binary_cross_entropy_with_logits(many[:, 0], right[4].float())
        )


def train_parser(
    encoder: Pretrained, recipe: Recipe, written: Sequence[str], generated: Sequence[str], out: Path
) -> None:
    """One pass over `generated`. The grammar and the idle words are counted from the `written` goals."""
    torch.manual_seed(0)
    batches = list(_batches(encoder, [parse(line)[1] for line in generated]))
    Random(0).shuffle(batches)
    network, table = _Network(recipe).train(), WordTable(encoder)
    own = [*network.shape.parameters(), *network.lstm.parameters(), *network.labels.parameters()]
    groups = [{"params": [p for p in network.encoder.parameters() if p.requires_grad]}, {"params": own}]
    optimizer = torch.optim.AdamW(groups, weight_decay=0.01, betas=(0.9, 0.98), fused=True)
    schedule = torch.optim.lr_scheduler.OneCycleLR(
        optimizer,
        [recipe.rate, 3e-3],
        len(batches),
        pct_start=0.06,
        anneal_strategy="linear",
        cycle_momentum=False,
    )
    for ids, shapes, labels in batches:
        optimizer.zero_grad()
        with torch.autocast("cpu", enabled=torch.cpu._is_avx512_bf16_supported()):
            loss = network.loss(torch.tensor(table.rows(ids)), shapes, labels)
        (loss * ids.size / _BATCH_PIECES).backward()
        nn.utils.clip_grad_norm_(network.parameters(), _CLIP)
        optimizer.step()
        schedule.step()
    _export(network.eval(), out / f"{encoder.name}-parser.onnx")
    sentences = [parse(line)[1] for line in written]
    counted: dict[str, Any] = {**count_grammar(sentences), "idle_words": np.array(_idle_words(sentences))}
    np.savez_compressed(out / f"{encoder.name}-parser.npz", **counted)


def _export(network: _Network, path: Path) -> None:
    example = torch.zeros(1, 8, network.shape.out_features), torch.zeros(1, 8, SHAPES)
    inputs = ["words", "shapes"]
    with tempfile.TemporaryDirectory() as folder:
        torch.onnx.export(
            network,
            example,
            floats := Path(folder, "parser.onnx"),
            input_names=inputs,
            output_names=list(OUTPUTS),
            dynamic_axes={name: {1: "pieces"} for name in (*inputs, *OUTPUTS)},
            dynamo=False,
        )
        # Seven bits, because eight overflow in the matrix product on processors without VNNI.
        quantize_dynamic(floats, path, ["MatMul", "LSTM"], per_channel=True, reduce_range=True)


def _idle_words(sentences: Sequence[Sequence[Tagged]]) -> list[str]:
    """Those that stand outside every span of a command, and more than once."""
    unmarked = (w for words in sentences for w in words if not w.span and w.head.act not in ("info", "write"))
    counts = Counter(fold(word.token.text) for word in unmarked)
    return sorted(word for word, count in counts.items() if count > 1)


def _batches(encoder: Pretrained, sentences: list[list[Tagged]]) -> Iterator[tuple[Any, Tensor, Tensor]]:
    """Each batch holds sentences of one length, so nothing needs padding."""
    by_length = defaultdict(list)
    for words in sentences:
        ids, shapes, firsts = encode([word.token for word in words], pieces_of(encoder))
        labels = np.full((len(ids), len(_SIZES)), _IGNORED)
        labels[firsts] = [
            (
                ACTS.index(word.head.act),
                SPAN_LABELS.index((word.span, word.opens_span)),
                LINKS.index(word.head.link),
                word.opens_clause,
                word.head.many,
            )
            for word in words
        ]
        by_length[len(ids)].append((ids, shapes, labels))
    for length, group in by_length.items():
        size = max(1, _BATCH_PIECES // length)
        for start in range(0, len(group), size):
            all_ids, all_shapes, all_labels = map(np.array, zip(*group[start : start + size], strict=True))
            yield all_ids, torch.tensor(all_shapes), torch.tensor(all_labels)
