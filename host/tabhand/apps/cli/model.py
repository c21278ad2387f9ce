"""`tabhand model list | pull | use | compare | writer`."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated, Any

import typer

from tabhand.apps.terminal import say
from tabhand.protocol.base import TabhandError

commands = typer.Typer(no_args_is_help=True, help="List, download and choose the models that decide.")


class Decider(StrEnum):
    auto = "auto"
    builtin = "builtin"
    laya = "laya"


@commands.command("list")
def list_() -> None:
    """Show the models, which are downloaded, and which is in use."""
    from tabhand import settings
    from tabhand.decision import catalog
    from tabhand.models import weights

    current, listing = settings.load(), catalog.list_models()
    rows = [(catalog.BUILTIN, weights.is_fetched(), "Small and quick on any CPU", current.decider != "laya")]
    for model in listing.models:
        in_use = model.name == current.model and current.decider != "builtin"
        rows.append((model.name, model.downloaded, model.description, in_use))
    for name, here, description, in_use in rows:
        status = "available" if here else "not downloaded"
        say(f"{'*' if in_use else ' '} {name:<8} {status:<15} {description}")
    say("")
    say(f"Decider: {current.decider}. Laya's runtime: {listing.runtime or 'not installed'}.")


@commands.command()
def pull(
    name: Annotated[str, typer.Argument(help="builtin, v19s, v10s, v32b, general or a repo.")] = "v19s",
) -> None:
    """Download a model into the Hugging Face cache."""
    from tabhand.decision import catalog
    from tabhand.models.download import progress_bar

    with progress_bar() as report:
        catalog.pull_model(name, report)
    say(f"{name} is downloaded.")


@commands.command()
def use(
    name: Annotated[
        str,
        typer.Argument(help="builtin, a checkpoint's name, repo or folder, or a System One endpoint's URL."),
    ],
    decider: Annotated[
        Decider | None, typer.Option(help="auto: Laya takes the steps that the built-in model is unsure of.")
    ] = None,
    allow_remote: Annotated[
        bool, typer.Option("--allow-remote", help="Let page text leave this machine, for this endpoint.")
    ] = False,
    key: Annotated[
        bool, typer.Option("--key", help="Ask for the endpoint's bearer key and store it.")
    ] = False,
) -> None:
    """Choose the model for later runs."""
    from tabhand import settings
    from tabhand.decision import catalog
    from tabhand.decision.laya import checkpoints, loading
    from tabhand.decision.laya.endpoint import Endpoint, is_endpoint

    current = settings.load()
    if name == catalog.BUILTIN:
        settings.save(current.model_copy(update={"decider": "builtin"}))
        say("The built-in model takes every step.")
        return
    change: dict[str, Any] = {"model": name, "allow_remote_endpoint": False}
    change["decider"] = (
        decider.value if decider else "auto" if current.decider == "builtin" else current.decider
    )
    if is_endpoint(name):
        endpoint = Endpoint(name, allow_remote=allow_remote)
        change["allow_remote_endpoint"] = endpoint.remote
        if key:
            endpoint.remember_key(typer.prompt("Bearer key", hide_input=True).strip())
        if endpoint.remote:
            say(f"Page text will leave this machine, for {endpoint.origin}.")
    elif checkpoints.source_of(name) is None:
        # The host does not run in this working directory.
        change["model"] = str(checkpoints.locate(str(Path(name).expanduser().resolve())).folder)
    chosen = current.model_copy(update=change)
    settings.save(chosen)
    say(f"Using {chosen.model}, with the decider {chosen.decider}.")
    try:
        loading.prepare(chosen)
    except TabhandError as error:
        say(error.message)


@commands.command()
def compare(
    apply: Annotated[bool, typer.Option("--apply", help="Turn Laya on if it helps, and off if not.")] = False,
) -> None:
    """Compare the chosen Laya, its int8 copy and the built-in model on recorded pages, on this machine."""
    from tabhand import settings
    from tabhand.decision.laya import comparison
    from tabhand.models import weights

    current, count, scores = settings.load(), len(comparison.cases()), list[comparison.Score]()
    weights.fetch()
    for score in comparison.scores(current):
        together = "" if score.right_under_auto is None else f"; {score.right_under_auto} under auto"
        say(f"{score.name}: {score.right} of {count} right{together}; {score.seconds * 1000:.0f} ms a step")
        scores.append(score)
    best = comparison.helpful(scores[0], scores[1:])
    say(f"{best.name} helps on this machine." if best else "Laya does not help on this machine.")
    if apply:
        chosen = best.settings if best and best.settings else current
        settings.save(chosen.model_copy(update={"decider": "auto" if best else "builtin"}))
        say("It now takes the unsure steps." if best else "The built-in model takes every step.")


@commands.command()
def writer(
    url: Annotated[str, typer.Argument(help="An OpenAI-compatible server on this machine, or off.")],
    model: Annotated[str | None, typer.Option(help="Which of its models, if it has several.")] = None,
) -> None:
    """Choose the language model that plans, drafts and summarises."""
    from tabhand import settings
    from tabhand.writer.discovery import describe

    if url == "off":
        settings.save(settings.load().model_copy(update={"writer_url": "", "writer_model": ""}))
        say("Writing is off.")
        return
    server = describe(url)
    if model is None and len(server.models) == 1:
        model = server.models[0]
    elif f"{model}:latest" in server.models:  # Ollama's default tag, which its own commands leave out.
        model = f"{model}:latest"
    if model not in server.models:
        offered = ", ".join(server.models) or "none is loaded"
        raise TabhandError("bad_request", f"Name one of the models at {server.url} with --model: {offered}.")
    settings.save(settings.load().model_copy(update={"writer_url": server.url, "writer_model": model}))
    say(f"{model} at {server.url} plans, drafts and summarises.")


def register(app: typer.Typer) -> None:
    app.add_typer(commands, name="model")
