"""`tabhand bench` and `tabhand train`, which `tabhand.lab` carries out. Only a checkout has that package."""

import importlib

import typer

from tabhand.protocol.base import TabhandError

_COMMANDS = {
    "bench": "Measure Tabhand in a scratch browser. Needs a checkout.",
    "train": "Rebuild the built-in model's weights. Needs a checkout.",
}


def register(app: typer.Typer) -> None:
    all_arguments = {"allow_extra_args": True, "ignore_unknown_options": True}
    for name, purpose in _COMMANDS.items():
        app.command(name, help=purpose, context_settings=all_arguments, add_help_option=False)(_hand_over)


def _hand_over(context: typer.Context) -> None:
    try:
        commands = importlib.import_module("tabhand.lab.commands")
    except ModuleNotFoundError as error:
        if error.name not in ("tabhand.lab", "tabhand.lab.commands"):
            raise
        raise TabhandError(
            "bad_request",
            f"`tabhand {context.info_name}` is not part of the installed package; run it in a checkout of "
            "Tabhand's source, after pip install -e '.[lab]' there.",
        ) from None
    commands.build_app()([context.info_name, *context.args], prog_name="tabhand")
