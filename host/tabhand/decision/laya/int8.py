"""Browser steps on a CPU, through an int8 copy of the checkpoint that has been checked against it."""

import hashlib
import json
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

import numpy as np
import onnxruntime

from tabhand.decision.laya.checkpoints import CONFIG, WEIGHTS, Checkpoint
from tabhand.decision.laya.systemone import Questions, Reply, State, choice_answer
from tabhand.decision.laya.tokens import Vocabulary
from tabhand.decision.laya.wording import OWN
from tabhand.home import folder, write_private

_VERSION = 3
_TOLERANCE = 0.1
"""The most that any probability of a probe may move."""
_LINKS = ("Catalogue", "Opening hours", "Renew a loan", "Events", "Contact", "Sign in", "Fines", "Branches")
_GOALS = ("Find out when the library opens", "Pay what I owe", "Reserve the third book")


class NoInt8Error(Exception):
    """Its message says why the checkpoint runs at full precision."""


class Int8Model:
    """A backend for choice questions that have been fitted to the window."""

    def __init__(self, checkpoint: Checkpoint, graph: bytes | Path) -> None:
        options = onnxruntime.SessionOptions()
        # Spinning threads would take the cores from the browser between operators.
        options.add_session_config_entry("session.intra_op.allow_spinning", "0")
        self._session = onnxruntime.InferenceSession(graph, options, providers=["CPUExecutionProvider"])
        self._reach = next(i.shape[1] for i in self._session.get_inputs() if i.name == "block_queries")
        self._checkpoint = checkpoint
        self._vocabulary = Vocabulary(checkpoint.folder)

    def answer(self, state: State, questions: Questions) -> Reply:
        answers, used = {}, 0
        for name, question in questions.items():
            tokens, markers = self._vocabulary.sequence(
                state, question, self._checkpoint.max_tokens, self._checkpoint.head_tokens
            )
            inputs = {"tokens": np.array([tokens], np.int64), "markers": np.array(markers, np.int64)}
            [logits] = self._session.run(None, inputs | _blocks(len(tokens), self._reach))
            odds = np.exp(
                (logits - logits.max()).astype(float) / _temperature(self._checkpoint.config, len(logits))
            )
            answers[name] = choice_answer(
                dict(zip(question["criteria"], (odds / odds.sum()).tolist(), strict=True))
            )
            used += len(tokens)
        return {"answers": answers, "usage": {"input_tokens": used, "output_tokens": 0}}


def load(checkpoint: Checkpoint, exact: Callable[[State, Questions], Reply]) -> Int8Model:
    """The stored copy, or a new one if it answers the probes as `exact` does. Else raises NoInt8Error."""
    stored = folder("int8") / f"{_fingerprint(checkpoint)}.onnx"
    refusal = stored.with_suffix(".refused")
    if refusal.exists():
        raise NoInt8Error(refusal.read_text())
    with suppress(Exception):  # Missing or damaged, so it is made again.
        return Int8Model(checkpoint, stored)
    expected = _probabilities(exact)
    try:
        from tabhand.decision.laya.graph import write

        graph = write(checkpoint)
        model = Int8Model(checkpoint, graph)
        drift = np.abs(_probabilities(model.answer) - expected).max()
    except Exception as error:  # Whatever the cause, the checkpoint itself still works.
        raise NoInt8Error(" ".join(str(error).split())[:200]) from error
    with suppress(OSError):  # On a full disk it is made again next time.
        if drift <= _TOLERANCE:
            _keep_newest(stored.parent)
            write_private(stored, graph)
        else:
            write_private(refusal, "its int8 copy answers differently")
    if not drift <= _TOLERANCE:
        raise NoInt8Error("its int8 copy answers differently")
    return model


def _probes() -> Iterator[tuple[State, Questions]]:
    """Both kinds of question, on short and long pages, with few and many options."""
    labels = [f"{name} (link)" for name in _LINKS] + [f"Reserve book {n} (button)" for n in range(1, 25)]
    for goal, width in zip(_GOALS, (3, 8, 32), strict=True):
        page = {"url": "https://library.example/", "title": "Library", "text": "Borrow and renew. " * width}
        targets = {str(index): label for index, label in enumerate(labels[:width], 1)}
        for name, criteria, asked in (
            ("operation", dict(OWN.operations), {"goal": goal}),
            ("click_target", targets, {"goal": goal, "operation": "CLICK"}),
        ):
            question = {"type": "choice", "instructions": asked, "criteria": criteria}
            yield {"page": page, "recent_actions": []}, {name: question}


def _probabilities(answer: Callable[[State, Questions], Reply]) -> Any:
    answers = (each for probe in _probes() for each in answer(*probe)["answers"].values())
    return np.array([chance for each in answers for chance in each["probabilities"].values()])


def _keep_newest(copies: Path) -> None:
    """A copy takes half a gigabyte, so only one is kept beside the new one."""
    for old in sorted(copies.glob("*.onnx"), key=lambda path: path.stat().st_mtime)[:-1]:
        old.unlink()


def _fingerprint(checkpoint: Checkpoint) -> str:
    files = [(checkpoint.folder / name).resolve() for name in (WEIGHTS, CONFIG, "encoder/config.json")]
    facts = [(str(file), file.stat().st_size, file.stat().st_mtime_ns) for file in files]
    return hashlib.sha256(json.dumps([_VERSION, onnxruntime.__version__, facts]).encode()).hexdigest()[:24]


def _blocks(length: int, reach: int) -> dict[str, Any]:
    """Which tokens each block of a sliding-window layer holds and sees."""
    starts = np.arange(0, length, reach, dtype=np.int64)[:, None]
    queries, keys = starts + np.arange(reach), starts + np.arange(-reach, 2 * reach)
    near = np.abs(queries[:, :, None] - keys[:, None, :]) <= reach
    seen = near & ((keys >= 0) & (keys < length))[:, None, :]
    return {
        "positions": np.arange(length, dtype=np.int64),
        "block_queries": queries.clip(0, length - 1),
        "block_keys": keys.clip(0, length - 1),
        "block_bias": np.where(seen, 0, -1e30).astype(np.float32)[:, None],
    }


def _temperature(config: Mapping[str, Any], options: int) -> float:
    """The checkpoint's calibration, within the bounds that the runtimes apply."""
    size = "2" if options <= 2 else "3-5" if options <= 5 else "6-10" if options <= 10 else "11+"
    general = config.get("temperature", [1.0])[0]
    return min(5.0, max(0.5, float(config.get("temperature_by_options", {}).get(f"choice:{size}", general))))
