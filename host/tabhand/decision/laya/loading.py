"""From settings to a Laya that can be asked: a checkpoint in a child process, or an endpoint."""

from dataclasses import dataclass
from functools import cached_property

from tabhand.decision.laya import checkpoints, runtimes, wording
from tabhand.decision.laya.asking import Laya
from tabhand.decision.laya.endpoint import Endpoint, is_endpoint
from tabhand.decision.laya.formats import FORMATS, V5, Format
from tabhand.decision.laya.process import LayaProcess, worker_command
from tabhand.decision.laya.systemone import Backend, BackendError, watched
from tabhand.decision.laya.tokens import Budget, Vocabulary, estimate
from tabhand.protocol.settings import Settings


@dataclass
class Local:
    checkpoint: checkpoints.Checkpoint
    backend: LayaProcess

    @cached_property
    def laya(self) -> Laya:
        checkpoint = self.checkpoint
        try:
            budget = Budget(
                Vocabulary(checkpoint.folder).count, checkpoint.max_tokens, checkpoint.head_tokens
            )
        except Exception as error:  # The tokenizer library raises nothing narrower.
            raise BackendError(f"The tokenizer in {checkpoint.folder} is damaged ({error}).") from error
        return Laya(self.backend.answer_step, checkpoint.format, checkpoint.wording(), budget)

    def close(self) -> None:
        self.backend.close()


@dataclass
class Foreign:
    """An endpoint, or a backend that the user wrote."""

    backend: Backend
    format: Format = V5

    @cached_property
    def laya(self) -> Laya:
        return Laya(watched(self.backend), self.format, wording.find(), Budget(estimate), ask_ahead=True)

    def close(self) -> None:
        """It holds nothing of ours."""


def prepare(settings: Settings) -> Local | Foreign:
    """Starts and loads nothing. Raises TabhandError, with the fix, if the model cannot be used."""
    if is_endpoint(settings.model):
        endpoint = Endpoint(
            settings.model, model=settings.endpoint_model, allow_remote=settings.allow_remote_endpoint
        )
        return Foreign(endpoint, FORMATS[settings.endpoint_format])
    checkpoints.source_of(settings.model)  # A mistyped name is the likelier fault, so it is named first.
    runtime = runtimes.require(settings.runtime)
    checkpoint = checkpoints.locate(settings.model)
    command = worker_command(
        folder=str(checkpoint.folder), runtime=runtime, head_tokens=checkpoint.head_tokens, int8=settings.int8
    )
    return Local(checkpoint, LayaProcess(command))
