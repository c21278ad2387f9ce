"""The options page's saved details. No other program may read or change them."""

from tabhand.apps.host.routes import Caller, Routes
from tabhand.apps.host.secrecy import Screen
from tabhand.memory import details
from tabhand.protocol.base import TabhandError
from tabhand.protocol.details import Details, ReadDetails, WriteDetails


def _write(call: WriteDetails, caller: Caller) -> Details:
    given = [
        detail.model_copy(update={"label": detail.label.strip(), "value": detail.value.strip()})
        for detail in call.details
        if detail.value.strip()
    ]
    if not all(detail.label for detail in given):
        raise TabhandError("bad_request", "Each detail needs a name, so that a goal can ask for it.")
    for detail in given:
        if Screen(caller.extension).texts([], [(detail.label, detail.value)])[detail.value] != detail.value:
            raise TabhandError(
                "bad_request",
                f"“{detail.label}” looks like a password, a key or a card number, which Tabhand never keeps.",
            )
    details.save(given)
    return details.load()


def register(routes: Routes) -> None:
    routes.add(ReadDetails, lambda *_: details.load(), "extension")
    routes.add(WriteDetails, _write, "extension")
