"""The models that a user can choose: listing, downloading and checking them."""

from threading import Event
from typing import NamedTuple

from tabhand import settings as stored
from tabhand.agent.validation import check_choice
from tabhand.decision.laya import checkpoints, runtimes
from tabhand.decision.laya.endpoint import is_endpoint
from tabhand.decision.laya.loading import Foreign, prepare
from tabhand.decision.laya.systemone import read_choice
from tabhand.protocol.base import TabhandError
from tabhand.protocol.settings import ModelInfo, ModelList, Settings

BUILTIN = "builtin"


class Finding(NamedTuple):
    name: str
    ok: bool
    detail: str
    """What was found, or what is wrong and the fix."""


def list_models() -> ModelList:
    """The named checkpoints, and the user's own choice if it is another."""
    settings = stored.load()
    described = {name: source.description for name, source in checkpoints.NAMED.items()}
    own = "A System One endpoint" if is_endpoint(settings.model) else "Your own checkpoint"
    described.setdefault(settings.model, own)
    models = [
        ModelInfo(name=name, description=text, downloaded=is_here(name)) for name, text in described.items()
    ]
    return ModelList(models=models, runtime=runtimes.find(settings.runtime))


def pull_model(name: str, progress: checkpoints.Progress) -> ModelList:
    if name == BUILTIN:
        from tabhand.models import weights

        weights.ENGLISH.fetch(progress)
    elif is_endpoint(name):
        raise TabhandError("bad_request", "An endpoint has nothing to download.")
    else:
        checkpoints.pull(name, progress)
    return list_models()


def is_here(model: str) -> bool:
    try:
        return is_endpoint(model) or bool(checkpoints.locate(model))
    except TabhandError:
        return False


def diagnose() -> list[Finding]:
    """For `doctor`: the settings, and Laya with a real question if the settings use it."""
    try:
        settings = stored.load()
    except TabhandError as error:
        return [Finding("Settings", False, error.message)]
    damage = stored.problem()
    findings = [Finding("Settings", not damage, damage or f"The decider is {settings.decider}.")]
    if settings.decider == "builtin":
        return findings
    try:
        return findings + _try_laya(settings)
    except TabhandError as error:
        optional = (
            settings.decider == "auto" and settings.model == Settings().model and not is_here(settings.model)
        )
        return [*findings, Finding("Laya", optional, ("Optional. " if optional else "") + error.message)]


def _try_laya(settings: Settings) -> list[Finding]:
    model = prepare(settings)
    try:
        where = "an endpoint" if isinstance(model, Foreign) else model.backend.engine()
        criteria = {"WAIT": "Wait.", "DONE": "Stop."}
        question = {"type": "choice", "instructions": {"goal": "Wait."}, "criteria": criteria}
        state = {"page": {"url": "", "title": "", "text": ""}, "recent_actions": []}
        reply = model.laya.ask(state, {"operation": question}, Event())
    finally:
        model.close()
    fault = check_choice(read_choice(reply, "operation", list(criteria)))
    answers = f"{settings.model} answers on {where}, in format {model.laya.format.name}."
    tuned = model.laya.wording.tuned
    untuned = (
        "Not all found, so Laya gets some of Tabhand's own, and follows less well; install jev-browse 0.3.0."
    )
    return [
        Finding("Laya", not fault, fault or answers),
        Finding("Laya's rule texts", tuned or isinstance(model, Foreign), "Verified." if tuned else untuned),
    ]
