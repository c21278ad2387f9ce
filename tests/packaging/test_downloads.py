"""What is downloaded, and when. The hub is the test's own, and serves the real encoders' files."""

import os
import shutil
import threading
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from types import SimpleNamespace

import pytest
from support.commands import complaint, succeeded, tabhand
from tabhand.lab.browser import lab_browser
from tabhand.models.weights import ENGLISH, MULTILINGUAL
from tabhand.scratch.cards import approve


@pytest.fixture
def hub(tmp_path, fetched_model):
    files = {
        f"/{model.repo}/resolve/{model.revision}/{file.name}": (model, file, path)
        for model in (ENGLISH, MULTILINGUAL)
        for file, path in zip(model.files, model.paths(), strict=True)
    }
    hub = SimpleNamespace(asked=[], sent=0, status=200, cache=tmp_path / "cache")

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            hub.asked.append(self.path)
            if self.path not in files or hub.status != 200:
                return self.send_error(403)
            model, file, path = files[self.path]
            self.send_response(200)
            self.send_header("X-Repo-Commit", model.revision)
            self.send_header("ETag", file.sha256)
            self.send_header("Content-Length", str(path.stat().st_size))
            self.end_headers()
            if self.command == "GET":
                hub.sent += path.stat().st_size
                with path.open("rb") as content, suppress(OSError):
                    shutil.copyfileobj(content, self.wfile)
            return None

        do_HEAD = do_GET

        def log_message(self, *args):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        hub.env = {"HF_ENDPOINT": f"http://127.0.0.1:{server.server_port}", "HF_HUB_CACHE": str(hub.cache)}
        hub.install = lambda: tabhand("install", "--profile", tmp_path / "profile", **hub.env)
        yield hub
        server.shutdown()
    shutil.rmtree(hub.cache, ignore_errors=True)


def test_an_install_fetches_under_120_mb_and_a_second_one_asks_for_nothing(hub):
    hub.status = 403
    assert "HTTP 403" in complaint(hub.install())
    hub.status = 200
    succeeded(hub.install())
    assert 0 < hub.sent < 120e6

    # As the hub's client stores what came through Xet: under another hash, and shared between repos.
    blob = next(hub.cache.glob("*/snapshots/*/model.safetensors")).resolve()
    (shared := hub.cache / "blobs" / "ab" / ("ab" * 32)).parent.mkdir(parents=True)
    blob.symlink_to(blob.rename(shared))
    hub.asked.clear()
    succeeded(hub.install())
    assert hub.asked == []

    with shared.open("r+b") as content:
        content.seek(-4, os.SEEK_END)
        content.write(b"worn")
    hub.sent = 0
    succeeded(hub.install())
    assert hub.sent == ENGLISH.files[0].size


def test_the_other_languages_are_fetched_when_a_goal_first_needs_them(hub, site):
    succeeded(hub.install())
    hub.asked.clear()
    button = "<button onclick='this.remove()'>{}</button>"
    german = "lösche den Entwurf"

    def run(goal, label, answer):
        page = browser.open(site.page(button.format(label)))

        def choose(card):
            return next((name for name in card.buttons if answer in name), approve(card))

        with browser.cards.answering(choose) as cards:
            done = tabhand("run", goal, TABHAND_HOME=browser.home)
        questions = [card.text for card in cards if "other languages" in card.text]
        return questions, done.stdout + done.stderr, not page.locator("button").count()

    with lab_browser(env=hub.env) as browser:
        questions, printed, is_pressed = run("click Refresh", "Refresh", "Download it")
        assert (questions, is_pressed) == ([], True), printed
        [question], printed, _ = run(german, "Entwurf löschen", "Go on without it")
        assert "other languages?" not in printed  # The run went on past the question.
        assert ("476 MB" in question, hub.asked) == (True, [])
        _, printed, is_pressed = run(german, "Entwurf löschen", "Download it")
        assert (is_pressed, "50%" in printed, "100%" in printed) == (True, True, True), printed
        assert run(german, "Entwurf löschen", "Download it")[::2] == ([], True)
