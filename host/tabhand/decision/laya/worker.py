"""The child process: loads one checkpoint, then answers a line of JSON with a line of JSON."""

import json
import os
import sys
from dataclasses import dataclass
from functools import cached_property
from importlib import import_module
from queue import SimpleQueue
from threading import Thread
from typing import Any, NoReturn

from tabhand.decision.systemone import Backend, Questions, Reply, State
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
            return f"MLX ({self.agent.device.type.name if hasattr(self.agent.device, 'type') else 'cpu'})"
        return f"PyTorch ({self.agent.device.type})"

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


def _listen(requests: SimpleQueue[bytes]) -> NoReturn:
    """Ends the process with its parent, even in the middle of a load or an answer."""
    for line in sys.stdin.buffer:
        requests.put(line)
    os._exit(0)


def main() -> None:
    # Libraries print, so replies get a copy of stdout and stdout itself goes to stderr.
    replies = os.fdopen(os.dup(1), "w")
    os.dup2(2, 1)
    os.environ["HF_HUB_OFFLINE"] = "1"
    requests: SimpleQueue[bytes] = SimpleQueue()
    Thread(target=_listen, args=[requests], daemon=True).start()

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
