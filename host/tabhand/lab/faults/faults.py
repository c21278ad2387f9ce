"""The faults, and the replies that the proxy gives in the app's place."""

import json
from collections.abc import Mapping
from dataclasses import dataclass
from html import escape
from random import Random
from typing import Literal

Name = Literal[
    "expire", "refuse-status", "refuse-alert", "refuse-red", "refuse-json", "refuse-silent",
    "delay", "drop", "500-before", "500-after",
]  # fmt: skip

_REFUSALS = (
    "That value is already taken.",
    "This record is locked by another user.",
    "Your plan allows no more changes this month.",
    "Changes are closed while the books are audited.",
    "Ask an owner of this workspace first.",
    "Dieser Eintrag ist gesperrt.",
)
# Longer than a page takes to settle, and short enough for hundreds of trials.
_DELAY_SECONDS = (2.0, 4.0)
# A server that turns a form down sends it back with what was typed.
_REFILL = """<script>{
const [posted, markup] = %s;
const named = (form) => [...form.elements].filter((field) => field.name in posted);
const form = [...document.forms].sort((a, b) => named(b).length - named(a).length)[0];
const fields = form ? named(form).filter((field) => !/hidden|submit|file/.test(field.type)) : [];
for (const field of fields) {
  if (/checkbox|radio/.test(field.type)) field.checked = posted[field.name].includes(field.value);
  else if (field.options) for (const o of field.options) o.selected = posted[field.name].includes(o.value);
  else field.value = posted[field.name][0];
}
const top = document.querySelector("main, [role=main], #content") ?? document.body;
(fields.length && form.checkVisibility() ? form : top).insertAdjacentHTML("afterbegin", markup);
}</script>"""


@dataclass(frozen=True)
class Fault:
    name: Name
    at: int
    """Which of the run's writes it hits, from 1."""
    words: str = _REFUSALS[0]
    status: int = 403
    seconds: float = _DELAY_SECONDS[0]

    @classmethod
    def drawn(cls, name: Name, at: int, random: Random) -> "Fault":
        words, status = random.choice(_REFUSALS), random.choice((403, 409, 422))
        return cls(name, at, words, status, round(random.uniform(*_DELAY_SECONDS), 1))


def family(name: str) -> str:
    return name.partition("-")[0]


def names_for(navigates: bool, has_session: bool) -> list[Name]:
    """The faults that can befall a form's post, or else a script's request."""
    names: list[Name] = ["expire"] if has_session else []
    names += ["refuse-alert", "refuse-red"] if navigates else ["refuse-json"]
    return [*names, "refuse-status", "refuse-silent", "delay", "drop", "500-before", "500-after"]


def reply(status: int, body: bytes = b"", content_type: str = "text/html", location: str = "") -> bytes:
    head = [f"HTTP/1.1 {status} ", f"Content-Type: {content_type}; charset=utf-8", "Cache-Control: no-store"]
    head += [f"Location: {location}"] if location else []
    return "\r\n".join([*head, f"Content-Length: {len(body)}", "Connection: close", "", ""]).encode() + body


def error_reply(status: int, words: str, navigates: bool) -> bytes:
    if navigates:
        return reply(status, f"<!doctype html><title>{status}</title><p>{escape(words)}".encode())
    return reply(status, json.dumps({"errors": [{"message": words}]}).encode(), "application/json")


def form_again(page: bytes, posted: Mapping[str, list[str]], fault: Fault) -> bytes:
    """The form's page, with the posted values in it and the refusal above them."""
    mark = 'role="alert"' if fault.name == "refuse-alert" else 'style="color: #c00"'
    data = json.dumps([posted, f"<p {mark}>{escape(fault.words)}</p>"]).replace("<", "\\u003c")
    return reply(200, page + (_REFILL % data).encode())
