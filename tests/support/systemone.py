"""Stand-ins for a model, to inject faults, and the real `tabhand serve`."""

import json
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from support.commands import start


def pick(question, key):
    others = len(question["criteria"]) - 1
    probabilities = {k: (0.9 if others else 1) if k == key else 0.1 / others for k in question["criteria"]}
    return {"type": "choice", "choice": key, "confidence": 0.5, "probabilities": probabilities}


class Scripted:
    """Picks the first option that has one of these texts in its key or description."""

    def __init__(self, *wanted, spoil=lambda name, answer: answer):
        self.wanted, self.spoil, self.asked = wanted, spoil, []

    def answer(self, state, questions):
        self.asked.append((state, questions))
        return {"answers": {name: self.spoil(name, pick(q, self._key(q))) for name, q in questions.items()}}

    def _key(self, question):
        criteria = question["criteria"]
        matches = (k for text in self.wanted for k in criteria if text == k or text in str(criteria[k]))
        return next(matches, next(iter(criteria)))


@contextmanager
def endpoint(respond):
    """`respond(request)` gives a reply, or (status, headers, bytes). Yields the URL and the requests."""
    seen = []

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
            seen.append({**request, "path": self.path, "key": self.headers["Authorization"]})
            reply = respond(request)
            status, headers, body = (
                reply if isinstance(reply, tuple) else (200, {}, json.dumps(reply).encode())
            )
            self.send_response(status)
            for name, value in {"Content-Length": str(len(body)), **headers}.items():
                self.send_header(name, value)
            self.end_headers()
            self.wfile.write(body)

        def log_message(self, *args):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}", seen
        finally:
            server.shutdown()


def behind_http(backend):
    return endpoint(lambda request: backend.answer(request["state"], request["questions"]))


@contextmanager
def served(model, **variables):
    process = start("serve", "--port", 0, "--model", model, **variables)
    try:
        line = process.stdout.readline()
        assert line, process.stderr.read()
        yield line.split()[-1]
    finally:
        process.terminate()
        process.communicate(timeout=60)


def jev_step(goal, city="", history=()):
    """A step as jev-ultrafast sends it: the elements in the state, and objects as criteria."""
    elements = [
        {
            "role": "textbox",
            "value": city,
            "index": "1",
            "label": "City",
            "operations": ["TYPE_TEXT", "CLICK"],
        },
        {"role": "combobox", "value": "Small", "index": "2", "label": "Room", "operations": ["SELECT"]},
        {"role": "checkbox", "checked": "false", "index": "3", "label": "Pets", "operations": ["CLICK"]},
        {"role": "button", "value": "", "index": "4", "label": "Book", "operations": ["CLICK"]},
    ]
    targets = {
        "TYPE_TEXT": {"1": {"element": "[1] City", "current_value": city, "role": "textbox"}},
        "CLICK": {
            "1": {"element": "[1] Open City", "current_value": city, "role": "textbox"},
            "3": {"element": "[3] Pets", "current_value": "on", "role": "checkbox", "checked": "false"},
            "4": {"element": "[4] Book", "current_value": "", "role": "button"},
        },
        "SELECT": {
            f"2:{n}": {"element": f"[2:{n}] Room → {size}", "current_value": "Small", "role": "combobox"}
            for n, size in enumerate(["Medium", "Large"], 1)
        },
    }
    operations = {name: name.capitalize() for name in [*targets, "WAIT", "DONE", "BLOCKED"]}
    questions = {
        "operation": {"type": "choice", "criteria": operations, "instructions": {"goal": goal, "rules": "A"}}
    }
    for operation, criteria in targets.items():
        instructions = {"goal": goal, "operation": operation, "rules": ["A", "B"]}
        question = {"type": "choice", "criteria": criteria, "instructions": instructions}
        questions[f"{operation.lower()}_target"] = question
    page = {"url": "http://127.0.0.1:8000/", "title": "Harbour Hotel", "text": "Harbour Hotel"}
    return {"page": page, "elements": elements, "recent_actions": list(history)}, questions
