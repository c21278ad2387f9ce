"""Makes real Laya checkpoints where the published ones are not at hand.

`python -m tabhand.lab.laya.checkpoint FOLDER` trains the small one that the tests use.
"""

import sys
from collections.abc import Iterator
from pathlib import Path
from random import Random
from typing import Any

import torch
from laya.common import DecisionModel
from laya.train import save_checkpoint
from tokenizers import ByteLevelBPETokenizer, Tokenizer
from transformers import AutoModel, AutoTokenizer, ModernBertConfig, ModernBertModel, PreTrainedTokenizerFast

from tabhand.decision.laya import wording
from tabhand.decision.laya.formats import TARGET_QUESTIONS, V5
from tabhand.decision.laya.request import OPERATIONS, build
from tabhand.decision.laya.tokens import Vocabulary, serialise
from tabhand.lab.laya.bookings import MILESTONES, SENTENCES, flow

BASE = "answerdotai/ModernBERT-base"
_BASE_REVISION = "8949b909ec900327062f0ebf497f51aef5e6f0c8"
_CONFIG = {
    "max_len": 1024,
    "head_max_len": 256,
    "head_max_len_train": 768,
    "laya_fmt": "v5",
    "act_costs": {"ask": 1},
}
_SPECIAL = {f"{name}_token": f"[{name.upper()}]" for name in ("pad", "cls", "sep", "mask", "unk")}
_ROUNDS = 4
_UPDATES = 180

Lesson = tuple[dict[str, Any], dict[str, Any], str]
"""A state, a question and the right key."""


def make_base_sized(folder: Path) -> None:
    """The published encoders' depth and width, with pretrained activations and an untrained head."""
    torch.manual_seed(0)
    encoder = AutoModel.from_pretrained(BASE, revision=_BASE_REVISION, attn_implementation="sdpa")
    tokenizer = AutoTokenizer.from_pretrained(BASE, revision=_BASE_REVISION)
    config = {**_CONFIG, "encoder": BASE, "head_layers": 2}
    save_checkpoint(DecisionModel(encoder, head_layers=2), tokenizer, config, str(folder))


def train_small(folder: Path) -> None:
    """Two layers that learn the booking flow, and nothing else."""
    torch.manual_seed(0)
    torch.set_num_threads(1)
    torch.set_flush_denormal(True)
    random, texts = Random(0), wording.find()
    tokenizer = _tokenizer(random, texts)
    ids = {f"{name}_token_id": getattr(tokenizer, f"{name}_token_id") for name in ("pad", "cls", "sep")}
    shape = ModernBertConfig(
        vocab_size=len(tokenizer),
        hidden_size=64,
        intermediate_size=96,
        num_hidden_layers=2,
        num_attention_heads=2,
        local_attention=32,
        bos_token_id=None,
        eos_token_id=None,
        initializer_range=0.08,
        attn_implementation="sdpa",
        **ids,
    )
    model = DecisionModel(ModernBertModel(shape), head_layers=1, dropout=0)
    tokenizer.save_pretrained(folder / "tokenizer")
    vocabulary = Vocabulary(folder)
    optimiser = torch.optim.AdamW(model.parameters())
    # So short a training turns on rounding, which differs between processors, so it goes on until it holds.
    for _ in range(_ROUNDS):
        schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, 3e-3, total_steps=_UPDATES, pct_start=0.15)
        for update in range(_UPDATES):
            # Small pages are quick and teach the rule; large ones come later.
            length = random.random() * (update / _UPDATES) ** 2
            for lesson in _lessons(random, texts, length):
                _loss(model, vocabulary, lesson, random).backward()
            torch.nn.utils.clip_grad_norm_(model.parameters(), 1.0)
            optimiser.step()
            schedule.step()
            optimiser.zero_grad()
        with torch.no_grad():
            exam = (
                lesson for length in (0, 0, 0.1, 0.1, 0.3, 1) for lesson in _lessons(random, texts, length)
            )
            if max(float(_loss(model, vocabulary, lesson, random)) for lesson in exam) < 0.3:
                break
    save_checkpoint(model, tokenizer, {**_CONFIG, "encoder": "booking", "head_layers": 1}, str(folder))


def _lessons(random: Random, texts: wording.Wording, length: float) -> Iterator[Lesson]:
    elements, sentences = 7 + random.randint(0, 4 + int(34 * length)), random.randint(0, 2 + int(28 * length))
    for example in flow(random, elements, sentences):
        request = build(example.situation, V5, texts)
        right = example.right
        operation = OPERATIONS[right.operation] if right else "DONE"
        yield request.state, request.questions["operation"], operation
        if right:
            name = TARGET_QUESTIONS[operation]
            wanted = (right.index, None if right.operation == "type" else right.value)
            key = next(
                k for (n, k), a in request.actions.items() if n == name and (a.index, a.value) == wanted
            )
            yield request.state, request.questions[name], key


def _loss(model: Any, vocabulary: Vocabulary, lesson: Lesson, random: Random) -> Any:
    state, question, right = lesson
    # Shuffled, or it would learn where an option stands instead of what it says.
    options = list(question["criteria"].items())
    question = {**question, "criteria": dict(random.sample(options, len(options)))}
    tokens, markers = (torch.tensor([row]) for row in vocabulary.sequence(state, question, 1024, 768))
    logits, _ = model(tokens, torch.ones_like(tokens), markers, markers > 0, torch.tensor([0]))
    return torch.nn.functional.cross_entropy(logits, torch.tensor([list(question["criteria"]).index(right)]))


def _tokenizer(random: Random, texts: wording.Wording) -> Any:
    trained = ByteLevelBPETokenizer()
    samples = [serialise(lesson) for _ in range(20) for lesson in _lessons(random, texts, 1)]
    trained.train_from_iterator(samples, 1500, special_tokens=list(_SPECIAL.values()), show_progress=False)
    # A token for each line of boilerplate and each milestone lets training take seconds.
    rules = f"{texts.next_action}\n{texts.target}".splitlines()
    trained.add_tokens([*rules, *texts.operations.values(), *SENTENCES, *MILESTONES])
    return PreTrainedTokenizerFast(tokenizer_object=Tokenizer.from_str(trained.to_str()), **_SPECIAL)


if __name__ == "__main__":
    train_small(Path(sys.argv[1]))
