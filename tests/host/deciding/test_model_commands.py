"""`tabhand model` and `tabhand decide`. Downloads come from a hub that the test serves."""

import hashlib
import json
import sys
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
from support.commands import complaint, finish, start, succeeded, tabhand
from support.systemone import Scripted, behind_http
from tabhand import settings
from tabhand.decision.laya import checkpoints
from tabhand.protocol.base import TabhandError

V10S = checkpoints.NAMED["v10s"]
FILES = {
    "rl_agent_config.json": b"{}",
    "model.safetensors": b"w" * 3_000_000,
    "encoder/config.json": b"{ }",
    "tokenizer/tokenizer.json": b"{  }",
    "tokenizer/tokenizer_config.json": b"{   }",
}
REPO = {f"v10s/{name}": body for name, body in FILES.items()} | {
    "code/sample_request.json": b"[]",
    "model.safetensors": b"another checkpoint",
}


class Hub(BaseHTTPRequestHandler):
    def do_GET(self):
        path = self.path.partition("?")[0]
        body = REPO.get(path.removeprefix(f"/{V10S.repo}/resolve/{V10S.revision}/"))
        if path == f"/api/models/{V10S.repo}/revision/{V10S.revision}":
            listing = [{"rfilename": name, "size": len(body)} for name, body in REPO.items()]
            body = json.dumps({"id": V10S.repo, "siblings": listing}).encode()
        self.send_response(403 if body is None else 200)
        self.send_header("X-Repo-Commit", V10S.revision)
        self.send_header("ETag", hashlib.sha256(body or b"").hexdigest())
        self.send_header("Content-Length", str(len(body or b"")))
        self.end_headers()
        self.wfile.write(body if body and self.command == "GET" else b"")

    do_HEAD = do_GET

    def log_message(self, *args):
        pass


@pytest.fixture
def hub(tmp_path):
    with ThreadingHTTPServer(("127.0.0.1", 0), Hub) as server:
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield {"HF_ENDPOINT": f"http://127.0.0.1:{server.server_port}", "HF_HUB_CACHE": tmp_path / "cache"}
        server.shutdown()


def folder_with(path, config):
    for name, body in {**FILES, "rl_agent_config.json": config.encode()}.items():
        (path / name).parent.mkdir(parents=True, exist_ok=True)
        (path / name).write_bytes(body)
    return str(path)


def test_pull_fetches_the_pinned_checkpoint_alone_and_list_shows_it(hub):
    assert "v10s     not downloaded" in succeeded(tabhand("model", "list", **hub))
    succeeded(tabhand("model", "pull", "v10s", **hub))
    listed = succeeded(tabhand("model", "list", **hub))
    assert "v10s     available" in listed
    assert "* v19s     not downloaded" in listed
    [snapshot] = hub["HF_HUB_CACHE"].glob("*/snapshots/*")
    assert sorted(path.name for path in snapshot.iterdir()) == ["code", "v10s"]


def test_pull_reports_bytes(hub):
    code = "from tabhand.decision.catalog import pull_model; pull_model('v10s', print)"
    lines = succeeded(finish(start(code, command=(sys.executable, "-c"), **hub))).splitlines()
    done, totals = zip(*(map(int, line.split()) for line in lines), strict=True)
    assert (done[0], list(done), set(totals)) == (0, sorted(done), {done[-1]})
    assert done[-1] == sum(map(len, FILES.values())) + 2


def test_a_refused_download_is_one_sentence(hub):
    assert "HTTP 403" in complaint(tabhand("model", "pull", "v32b", **hub))


def test_use_stores_a_folder_by_its_full_path_and_refuses_nonsense(tmp_path):
    folder = folder_with(tmp_path / "mine", "{}")
    succeeded(tabhand("model", "use", "mine", "--decider", "laya", cwd=tmp_path))
    assert "lacks rl_agent_config.json" in complaint(tabhand("model", "use", tmp_path))
    assert "not a checkpoint name" in complaint(tabhand("model", "use", "v99"))
    assert (settings.load().model, settings.load().decider) == (folder, "laya")


@pytest.mark.parametrize(("config", "format"), [("{}", "v5"), ('{"laya_fmt": "v3"}', "v3")])
def test_the_format_comes_from_the_checkpoint(tmp_path, config, format):
    assert checkpoints.locate(folder_with(tmp_path, config)).format.name == format


@pytest.mark.parametrize(("config", "cause"), [('{"laya_fmt": "v1"}', "needs format v1"), ("[1", "damaged")])
def test_an_unusable_checkpoint_is_named(tmp_path, config, cause):
    with pytest.raises(TabhandError, match=cause):
        checkpoints.locate(folder_with(tmp_path, config))


def test_decide_takes_json_and_gives_json(tmp_path):
    request = tmp_path / "request.json"
    questions = {"team": {"type": "choice", "criteria": {"sales": None, "billing": None}}}
    request.write_text(json.dumps({"state": "Charged twice", "questions": questions}))
    with behind_http(Scripted("billing")) as (url, _):
        reply = json.loads(succeeded(tabhand("decide", request, "--model", url)))
    assert reply["answers"]["team"]["choice"] == "billing"
    request.write_text('{"state": "x", "questions": {"q": {"type": "score"}}}')
    assert "questions.q.score.criteria" in complaint(tabhand("decide", request))
    assert "empty" in complaint(tabhand("decide"))
