"""A stand-in for an OpenAI-compatible server, to script answers and inject faults."""

import json
import threading
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


def completion(content, finish_reason="stop"):
    text = content if isinstance(content, str) else json.dumps(content)
    return json.dumps({"choices": [{"message": {"content": text}, "finish_reason": finish_reason}]})


class FakeWriter:
    """`reply` is the body of each chat answer. With None it is never sent. `first` goes before it."""

    def __init__(self):
        self.url = ""
        self.models = ["tiny"]
        self.status, self.headers, self.reply = 200, {}, completion("Hello")
        self.owner, self.first = "someone", []
        self.chats = []
        self.asked, self.hung_up = threading.Event(), threading.Event()

    @property
    def seen(self):
        return json.dumps(self.chats, ensure_ascii=False)


@contextmanager
def fake_writer():
    fake = FakeWriter()

    class Handler(BaseHTTPRequestHandler):
        def answer(self, status, headers, body):
            self.send_response(status)
            for name, value in headers.items():
                self.send_header(name, value)
            self.end_headers()
            with suppress(OSError):
                self.wfile.write(body.encode())

        def do_GET(self):
            listing = json.dumps({"data": [{"id": name, "owned_by": fake.owner} for name in fake.models]})
            self.answer(200 if self.path == "/v1/models" else 404, {}, listing)

        def do_POST(self):
            fake.chats.append(json.loads(self.rfile.read(int(self.headers["Content-Length"]))))
            fake.asked.set()
            if fake.first:
                status, body = fake.first.pop(0)
                return self.answer(status, {}, body)
            if fake.reply is not None:
                return self.answer(fake.status, fake.headers, fake.reply)
            self.rfile.read(1)
            return fake.hung_up.set()

        def log_message(self, *args):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        fake.url = f"http://127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
        try:
            yield fake
        finally:
            server.shutdown()
