"""Runs a blocking call of the API as an MCP request, with progress and cancellation."""

from collections.abc import Callable
from contextlib import suppress
from itertools import count
from threading import Event
from typing import Any, TypeVar

import anyio.from_thread
import anyio.to_thread
from mcp.server.mcpserver import Context
from mcp.server.mcpserver.exceptions import ToolError
from mcp.types import CallToolResult, TextContent
from pydantic import BaseModel, ValidationError

from tabhand.api import Progress, TabhandError

Result = TypeVar("Result")
Report = Callable[[Progress], None]


async def in_thread(context: Context[Any, Any], work: Callable[[Report, Event], Result]) -> Result:
    """A cancelled request, or a client that goes away, stops the run and takes its card down."""
    stop, number = Event(), count(1)

    def report(progress: Progress) -> None:
        message = progress.step.summary if progress.step else progress.notice
        with suppress(Exception):  # The request may be over, and the run must still be stopped in order.
            if not stop.is_set():
                anyio.from_thread.run(context.report_progress, next(number), None, message)

    try:
        return await anyio.to_thread.run_sync(work, report, stop, abandon_on_cancel=True)
    except TabhandError as error:
        raise ToolError(error.message) from error
    except ValidationError as error:
        first = error.errors()[0]
        raise ToolError(f"Cannot use {'.'.join(map(str, first['loc']))}: {first['msg']}.") from error
    finally:
        stop.set()


def reply(result: BaseModel, *, compact: bool = False) -> CallToolResult:
    """The same JSON as structure and as text, for clients that read only one."""
    return CallToolResult(
        content=[TextContent(type="text", text=result.model_dump_json(exclude_defaults=compact))],
        structured_content=result.model_dump(mode="json", exclude_defaults=compact),
        is_error=getattr(result, "status", None) == "error",
    )
