"""The child process: loads one checkpoint, then answers a line of JSON with a line of JSON."""

import json
import os
import sys
from dataclasses import dataclass
from functools import cached_property, partial
from importlib import import_module
from queue import SimpleQueue
from threading import Thread
from typing import Any, BinaryIO, NoReturn

from tabhand.decision.laya.systemone import Backend, Questions, Reply, State
from tabhand.protocol.settings import Runtime


@dataclass
class Engine:
    folder: str
    runtime: Runtime
    head_tokens: int
    int8: bool
    quantised: Backend | None = None

    def start(self) -> str:
        """Loads what browser steps need, and names it."""
        if self.runtime == "mlx":
            return f"MLX ({'GPU' if self.agent.device == import_module('mlx.core').gpu else 'CPU'})"
        note = ""
        if self.int8 and not import_module("torch").accelerator.is_available():
            from tabhand.decision.laya import checkpoints, int8

            try:
                self.quantised = int8.load(checkpoints.locate(self.folder), partial(self.answer, step=True))
            except int8.NoInt8Error as reason:
                note = f"; no int8: {reason}"
            else:
                vars(self).pop("agent", None)  # It was loaded only to check the copy against.
                return "ONNX Runtime (CPU, int8)"
        return f"PyTorch ({self.agent.device.type.upper()}{note})"

    @cached_property
    def agent(self) -> Any:
        if self.runtime == "torch":
            return import_module("laya").load(self.folder)
        # Half precision is emulated on a CPU, which makes it slower as well as coarser.
        on_gpu = import_module("mlx.core").metal.is_available()
        return import_module("laya_mlx").load(self.folder, dtype="float16" if on_gpu else "float32")

    def answer(self, state: State, questions: Questions, step: bool = False) -> Reply:
        if step and self.quantised:
            return self.quantised.answer(state, questions)
        reply: Reply = self.agent.predict(state, questions, head_max_len=self.head_tokens if step else None)
        return reply


def _listen(pipe: BinaryIO, requests: SimpleQueue[bytes]) -> NoReturn:
    """Ends the process with its parent, even in the middle of a load or an answer."""
    for line in pipe:
        requests.put(line)
    os._exit(0)


def main() -> None:
    # The pipes move to private descriptors, out of the reach of libraries that print or probe stdin.
    pipe, replies = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "w")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    os.environ["HF_HUB_OFFLINE"] = "1"
    requests: SimpleQueue[bytes] = SimpleQueue()
    Thread(target=_listen, args=[pipe, requests], daemon=True).start()

    def send(message: Reply) -> None:
        print(json.dumps(message), file=replies, flush=True)

    try:
        engine = Engine(**json.loads(sys.argv[1]))
        send({"engine": engine.start()})
        while True:
            try:
                send(engine.answer(**json.loads(requests.get())))
            except ValueError as refusal:
                send({"refusal": str(refusal)})
    except Exception as error:
        send({"failure": f"{type(error).__name__}: {' '.join(str(error).split())[:300]}"})
        os._exit(1)


if __name__ == "__main__":
    main()
