"""`tabhand bench` and `tabhand train`. Each `bench_` module adds its commands to the first.

All are imported on every call, so heavy imports belong inside the commands.
"""

import importlib
import pkgutil

import typer


def build_app() -> typer.Typer:
    app = typer.Typer(add_completion=False, pretty_exceptions_enable=False)
    for module in pkgutil.iter_modules(__path__):
        if register := getattr(importlib.import_module(f"{__name__}.{module.name}"), "register", None):
            register(app)
    return app
