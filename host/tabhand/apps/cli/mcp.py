"""`tabhand mcp`."""

import json
import sys
from typing import Annotated

import typer


def mcp(
    config: Annotated[
        bool,
        typer.Option("--config", help="Print the JSON that starts this server, for a client's settings."),
    ] = False,
    skill: Annotated[bool, typer.Option("--skill", help="Print SKILL.md, the guide for an agent.")] = False,
) -> None:
    """Let another agent use your browser, over MCP on stdio. You grant each site and confirm each step."""
    from tabhand.apps.mcp.server import SKILL, serve
    from tabhand.apps.terminal import complain
    from tabhand.home import home

    if config:
        # A desktop client starts it without the shell's PATH or variables.
        entry = {"command": sys.executable, "args": ["-P", "-m", "tabhand", "mcp"]}
        print(
            json.dumps({"mcpServers": {"tabhand": entry | {"env": {"TABHAND_HOME": str(home())}}}}, indent=2)
        )
    elif skill:
        print(SKILL.read_text(encoding="utf-8"), end="")
    else:
        if sys.stdin.isatty():
            complain("This is for an MCP client to start; `tabhand mcp --config` prints its settings.")
        serve()


def register(app: typer.Typer) -> None:
    app.command()(mcp)
