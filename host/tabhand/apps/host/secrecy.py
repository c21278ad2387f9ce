"""Has the extension take the secrets out of what is about to be stored.

Each function raises TabhandError if the extension is gone. Then nothing may be stored.
"""

from collections.abc import Callable, Collection, Iterable, Mapping
from dataclasses import dataclass
from typing import Any, TypeVar

from pydantic import BaseModel

from tabhand.bridge.peer import Peer, from_wire
from tabhand.protocol.secrecy import Screened, ScreenTexts, StoredText

Model = TypeVar("Model", bound=BaseModel)

_SECONDS = 15
_CALL_BYTES = 800_000  # A message to the extension holds 1 MiB.


@dataclass(frozen=True)
class Screen:
    extension: Peer
    run: str = ""
    ended: bool = True

    def texts(self, texts: Iterable[str], values: Iterable[tuple[str, str]] = ()) -> dict[str, str]:
        """What each text and value becomes. A value comes after the name of its field."""
        fields = [StoredText(text=value, field=name) for name, value in values]
        named = {each.text for each in fields}
        batches: list[list[StoredText]] = [[]]
        size = 0
        for each in [*fields, *(StoredText(text=text) for text in dict.fromkeys(texts) if text not in named)]:
            size += (own := len(each.model_dump_json().encode("ascii", "backslashreplace")))
            if size > _CALL_BYTES:
                batches.append([])
                size = own
            batches[-1].append(each)
        safe: dict[str, str] = {}
        for batch in batches:
            call = ScreenTexts(method="screen_texts", texts=batch, run=self.run, ended=self.ended)
            answer = from_wire(Screened, self.extension.request(call, _SECONDS))
            safe |= zip((each.text for each in batch), answer.texts, strict=True)
        return safe

    def model(self, model: Model, fixed: Collection[str], values: Iterable[tuple[str, str]] = ()) -> Model:
        """Screens every text in it, however deep, but for the `fixed` fields: Tabhand's own words."""
        found: list[str] = []

        def note(text: str) -> str:
            found.append(text)
            return text

        _rewritten(model, note, fixed)
        screened: Model = _rewritten(model, self.texts(found, values).__getitem__, fixed)
        return screened


def _rewritten(value: Any, change: Callable[[str], str], fixed: Collection[str]) -> Any:
    if isinstance(value, str):
        return value and change(value)
    if isinstance(value, BaseModel):
        parts = {name: _rewritten(part, change, fixed) for name, part in value if name not in fixed}
        return value.model_copy(update=parts)
    if isinstance(value, Mapping):
        return {
            _rewritten(key, change, fixed): _rewritten(part, change, fixed) for key, part in value.items()
        }
    if isinstance(value, list | tuple):
        return type(value)(_rewritten(part, change, fixed) for part in value)
    return value
