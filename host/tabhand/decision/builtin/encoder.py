"""Frozen sentence encoders on onnxruntime: a vector for a text, and one for each of a goal's words."""

import os
from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
import onnxruntime
from numpy.typing import NDArray
from tokenizers import Tokenizer

from tabhand.decision.builtin.weights import ENGLISH

Floats = NDArray[np.float32]
Ids = NDArray[np.int64]
WIDTH = 384
_MAX_TEXT_TOKENS = 30
_MAX_GOAL_TOKENS = 500
_MAX_WORD_TOKENS = 6
_BATCH_TOKENS = 512


def unit(vectors: Floats) -> Floats:
    scaled: Floats = vectors / np.maximum(np.linalg.norm(vectors, axis=-1, keepdims=True), 1e-9)
    return scaled


def session_options() -> Any:
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = min(4, os.cpu_count() or 1)
    # Spinning threads would take the cores that the browser needs to carry out our step.
    options.add_session_config_entry("session.intra_op.allow_spinning", "0")
    options.enable_cpu_mem_arena = False
    options.log_severity_level = 3
    return options


class Encoder(ABC):
    start: int
    end: int

    @abstractmethod
    def tokenize(self, text: str) -> list[int]: ...

    @abstractmethod
    def states(self, ids: Ids, mask: Ids) -> Floats:
        """The last layer, shaped (texts, tokens, WIDTH)."""

    def embed(self, texts: Sequence[str]) -> Floats:
        vectors = np.zeros((len(texts), WIDTH), np.float32)
        for position, states in self._run([self.tokenize(text[:200])[:_MAX_TEXT_TOKENS] for text in texts]):
            vectors[position] = states.mean(axis=0)
        return unit(vectors)

    def embed_words(self, sentences: Sequence[Sequence[str]]) -> list[Floats]:
        """Each word in its sentence's context. Words past the encoder's window get zeros."""
        pieces = [[self.tokenize(word)[:_MAX_WORD_TOKENS] for word in words] for words in sentences]
        result = [np.zeros((len(words), WIDTH), np.float32) for words in sentences]
        flat = [[token for word in words for token in word][:_MAX_GOAL_TOKENS] for words in pieces]
        for position, states in self._run(flat):
            offset = 1
            for number, word in enumerate(pieces[position]):
                if word and offset + len(word) < len(states):
                    result[position][number] = states[offset : offset + len(word)].mean(axis=0)
                offset += len(word)
        return result

    def _run(self, texts: Sequence[list[int]]) -> Iterator[tuple[int, Floats]]:
        """Batches texts of like length, since padding costs as much as words."""
        waiting = sorted(range(len(texts)), key=lambda position: len(texts[position]))
        while waiting:
            width = len(texts[waiting[-1]]) + 2
            batch = [waiting.pop()]
            while (
                waiting
                and (len(batch) + 1) * width <= _BATCH_TOKENS
                and len(texts[waiting[-1]]) + 2 >= 0.75 * width
            ):
                batch.append(waiting.pop())
            ids, mask = np.zeros((2, len(batch), width), np.int64)
            for row, position in enumerate(batch):
                tokens = [self.start, *texts[position], self.end]
                ids[row, : len(tokens)], mask[row, : len(tokens)] = tokens, 1
            for position, states in zip(batch, self.states(ids, mask), strict=True):
                yield position, states[: len(texts[position]) + 2]


class EnglishEncoder(Encoder):
    start, end = 101, 102

    def __init__(self) -> None:
        graph, vocabulary = ENGLISH.paths()
        self._tokenizer = Tokenizer.from_file(str(vocabulary))
        self._tokenizer.no_padding()
        self._session = onnxruntime.InferenceSession(str(graph), session_options(), ["CPUExecutionProvider"])

    def tokenize(self, text: str) -> list[int]:
        return list(self._tokenizer.encode(text, add_special_tokens=False).ids)

    def states(self, ids: Ids, mask: Ids) -> Floats:
        feed = {"input_ids": ids, "attention_mask": mask, "token_type_ids": np.zeros_like(ids)}
        states: Floats = self._session.run(None, feed)[0]
        return states
