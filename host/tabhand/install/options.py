"""`doctor`'s checks of the optional models. Doing without one is no fault."""

from collections.abc import Iterator

from tabhand import settings
from tabhand.install.doctor import Check, attempt
from tabhand.protocol.base import TabhandError

_SAMPLE = "Save"


def examine_options() -> Iterator[Check]:
    yield attempt("Canvas", _canvas)
    yield attempt("Writer", _writer)


def _canvas() -> str:
    from tabhand.pixels import ocr

    if not ocr.is_installed():
        return "Text in a canvas or an image is not read; the `ocr` extra adds that."
    if [found.text for found in ocr.read(ocr.specimen(_SAMPLE))] != [_SAMPLE]:
        raise TabhandError("internal", "The text reader misreads; install Tabhand's `ocr` extra again.")
    return "The text reader loads and reads."


def _writer() -> str:
    from tabhand.writer.discovery import describe, discover

    chosen = settings.load()
    if chosen.writer_url:
        server = describe(chosen.writer_url)
        if chosen.writer_model not in server.models:
            problem = f"{server.url} no longer lists {chosen.writer_model}; choose a model in the options."
            raise TabhandError("model_unavailable", problem)
        return f"{server.url} answers, and has {chosen.writer_model}."
    if found := "; ".join(f"{s.url} ({', '.join(s.models[:5]) or 'no model loaded'})" for s in discover()):
        return f"Off. Found {found}. Choose one under Writing in the options."
    return "Off, and no Ollama, llama.cpp or LM Studio server was found."
