"""System One over HTTP. It reaches a model only: nothing here knows of the browser."""

import re
import secrets
import sys
from collections.abc import Awaitable, Callable
from typing import Any

from pydantic import BaseModel, ValidationError
from starlette.applications import Starlette
from starlette.concurrency import run_in_threadpool
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import JSONResponse, Response
from starlette.routing import Route

from tabhand.decision.api import Model
from tabhand.decision.requests import MAX_BYTES, DecideRequest, SystemOneRequest, TableRequest
from tabhand.protocol.base import TabhandError

if sys.version_info >= (3, 14):
    from compression import zstd
else:
    from backports import zstd

_LOOPBACK_HOST = re.compile(r"(localhost|127\.0\.0\.1|\[::1\])(:\d+)?", re.IGNORECASE)
_MAX_WAITING = 16
_TOO_LARGE = f"The request is larger than {MAX_BYTES // 2**20} MiB."

Handler = Callable[[Request], Awaitable[Response]]


def create_app(model: Model, key: str | None = None) -> Starlette:
    waiting = 0

    def system_one(body: bytes) -> BaseModel:
        request = SystemOneRequest.model_validate_json(body)
        return model.decide(request.state, request.questions)

    def decide(body: bytes) -> BaseModel:
        return model.fulfil(DecideRequest.model_validate_json(body))

    def table(body: bytes) -> BaseModel:
        request = TableRequest.model_validate_json(body)
        return model.next_step(request.goal, request.page, [entry.model_dump() for entry in request.history])

    def posted(answer: Callable[[bytes], BaseModel]) -> Handler:
        async def handle(request: Request) -> Response:
            nonlocal waiting
            _admit(request, key)
            body = await _body(request)
            if waiting >= _MAX_WAITING:
                raise HTTPException(429, "The model is busy.", {"Retry-After": "1"})
            waiting += 1
            try:
                return JSONResponse((await run_in_threadpool(answer, body)).model_dump(mode="json"))
            finally:
                waiting -= 1

        return handle

    async def models(request: Request) -> Response:
        _admit(request, key)
        description = "The loaded model. Any name in a request means this one."
        # The field is required, and a checkpoint does not record its date.
        return JSONResponse(
            {"models": [{"name": model.name, "description": description, "release_date": ""}]}
        )

    async def health(request: Request) -> Response:
        _admit(request, None)
        return JSONResponse({"status": "ok"})

    routes = [
        Route("/v1/systemone", posted(system_one), methods=["POST"]),
        Route("/v1/decide", posted(decide), methods=["POST"]),
        Route("/v1/table", posted(table), methods=["POST"]),
        Route("/v1/models", models),
        Route("/healthz", health),
    ]
    handled = (HTTPException, ValidationError, TabhandError, Exception)
    return Starlette(routes=routes, exception_handlers=dict.fromkeys(handled, _error_response))


def _admit(request: Request, key: str | None) -> None:
    headers = request.headers
    # A page can point its own name at loopback, but it cannot change these headers.
    if not _LOOPBACK_HOST.fullmatch(headers.get("host", "")):
        raise HTTPException(403, "The Host header must be localhost or 127.0.0.1.")
    if "origin" in headers or headers.get("sec-fetch-site", "none") != "none":
        raise HTTPException(403, "Web pages may not use this server.")
    scheme, _, given = headers.get("authorization", "").partition(" ")
    if key and not (scheme.lower() == "bearer" and secrets.compare_digest(given.encode(), key.encode())):
        raise HTTPException(401, "The bearer key is missing or wrong.", {"WWW-Authenticate": "Bearer"})


async def _body(request: Request) -> bytes:
    body = bytearray()
    async for chunk in request.stream():
        body += chunk
        if len(body) > MAX_BYTES:
            raise HTTPException(413, _TOO_LARGE)
    encoding = request.headers.get("content-encoding", "identity").lower()
    if encoding == "identity":
        return bytes(body)
    if encoding != "zstd":  # Which the official client sends wherever it can.
        raise HTTPException(415, "The body must be uncompressed or zstd.")
    try:
        plain: bytes = zstd.ZstdDecompressor().decompress(body, MAX_BYTES + 1)
    except zstd.ZstdError:
        raise HTTPException(400, "The body is not valid zstd.") from None
    if len(plain) > MAX_BYTES:
        raise HTTPException(413, _TOO_LARGE)
    return plain


def _error_response(_: Request, error: Exception) -> Response:
    def invalid(*details: tuple[list[Any], str, str]) -> Response:
        entries = [{"loc": ["body", *place], "msg": text, "type": kind} for place, text, kind in details]
        return JSONResponse({"detail": entries}, 422)

    match error:
        case HTTPException():
            return JSONResponse({"detail": error.detail}, error.status_code, error.headers)
        case ValidationError():
            return invalid(*((list(e["loc"]), e["msg"], e["type"]) for e in error.errors()[:20]))
        case TabhandError(code="bad_request"):
            return invalid((["questions"], error.message, "unanswerable"))
        case TabhandError():
            return JSONResponse({"detail": error.message}, 503)
    return JSONResponse({"detail": f"Tabhand hit a fault of its own ({type(error).__name__})."}, 500)
