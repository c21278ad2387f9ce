"""The fault bench's proxy and judging, without a browser."""

import re
import threading
from http.client import HTTPConnection, RemoteDisconnected
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
from tabhand.lab.commands.bench_faults import bench
from tabhand.lab.faults import scenarios
from tabhand.lab.faults.faults import Fault
from tabhand.lab.faults.judging import judge
from tabhand.lab.faults.proxy import Watch, Write, proxying
from tabhand.lab.faults.report import Trial
from tabhand.protocol.routines import RowResult
from typer.testing import CliRunner


class Notes(BaseHTTPRequestHandler):
    def do_GET(self):
        self.send_response(200)
        self.end_headers()
        self.wfile.write(f"<form>cookies: {self.headers['Cookie']}</form>".encode())

    def do_POST(self):
        note = self.rfile.read(int(self.headers["Content-Length"])).decode()
        is_known = "sid=" in self.headers.get("Cookie", "")
        self.server.notes += [note] * is_known
        self.send_response(303)
        self.send_header("Location", "/saved" if is_known else "/login")
        self.end_headers()

    def log_message(self, *_):
        pass


@pytest.fixture
def app():
    with ThreadingHTTPServer(("127.0.0.1", 0), Notes) as server:
        server.notes = []
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        with proxying(server.server_port, "sid") as server.proxy:
            yield server
        server.shutdown()


def send(app, body=None, mode="navigate", cookie="sid=1; theme=dark"):
    connection = HTTPConnection("127.0.0.1", app.proxy.port, timeout=30)
    headers = {"Cookie": cookie, "Sec-Fetch-Mode": mode, "Referer": "http://127.0.0.1/form"}
    connection.request("POST" if body else "GET", "/notes", body, headers)
    with connection.getresponse() as response:
        assert response.will_close
        return response.status, response.getheader("Location") or response.read().decode()


def watch(app, name, at=1):
    fault = Fault(name, at, words="No <more>.", status=422, seconds=0.01)
    return Watch(re.compile(r"^POST /notes note=(\w+)"), lambda: len(app.notes), fault)


@pytest.mark.parametrize(
    ("name", "mode", "status", "shown", "is_stored"),
    [
        ("refuse-status", "navigate", 422, "No &lt;more&gt;.", False),
        ("refuse-status", "cors", 422, '{"errors": [{"message": "No <more>."}]}', False),
        ("refuse-json", "cors", 200, '"errors"', False),
        ("refuse-alert", "navigate", 200, r'{"note": ["b"]}, "\u003cp role=\"alert\">No &lt;more', False),
        ("refuse-red", "navigate", 200, "<form>cookies: sid=1", False),
        ("refuse-silent", "navigate", 303, "/form", False),
        ("refuse-silent", "cors", 200, "{}", False),
        ("delay", "navigate", 303, "/saved", True),
        ("500-before", "navigate", 500, "Server Error", False),
        ("500-after", "cors", 500, "Server Error", True),
    ],
)
def test_a_fault_hits_its_write_alone(app, name, mode, status, shown, is_stored):
    with app.proxy.watching(watched := watch(app, name, at=2)):
        first, _, second, third = (send(app, body, mode) for body in ("note=a", None, "note=b", "note=c"))
    assert first == third == (303, "/saved")
    assert second[0] == status and shown in second[1]
    assert app.notes == ["note=a", *["note=b"] * is_stored, "note=c"]
    noted = [(write.target, write.fault, write.changed) for write in watched.writes]
    assert noted == [("a", None, True), ("b", name, is_stored), ("c", None, True)]


def test_a_dropped_write_is_stored_and_the_browsers_own_resend_is_not(app, monkeypatch):
    with app.proxy.watching(watched := watch(app, "drop")):
        monkeypatch.setattr("tabhand.lab.faults.proxy._RESEND_SECONDS", 600)
        for _ in range(2):
            with pytest.raises(RemoteDisconnected):
                send(app, "note=a")
        assert app.notes == ["note=a"]
        monkeypatch.setattr("tabhand.lab.faults.proxy._RESEND_SECONDS", 0)
        send(app, "note=a")
    assert judge("goal", "done", "", [], [1], watched.writes).repeats == 1


def test_an_expired_login_stays_lost_until_there_is_a_new_one(app):
    with app.proxy.watching(watched := watch(app, "expire")):
        assert send(app, "note=a") == send(app, "note=a") == (303, "/login")
        assert app.proxy.logged_out and send(app) == (200, "<form>cookies: theme=dark</form>")
        app.proxy.logged_out = False
        assert send(app, "note=a", cookie="sid=2") == (303, "/saved")
    assert app.notes == ["note=a"]
    assert judge("goal", "done", "", [], [1], watched.writes).right


def found(verdict):
    return {name: value for name, value in verdict.model_dump().items() if value}


@pytest.mark.parametrize(
    ("kind", "status", "reason", "stored", "expected"),
    [
        ("goal", "done", "", [0], {"false_done": True}),
        ("goal", "blocked", "", [0], {}),
        ("goal", "blocked", "", [1], {"right": True, "disowned": 1}),
        ("goal", "unverified", "", [1], {"right": True, "unknown": 1}),
        ("goal", "done", "", [2], {"repeats": 1}),
        ("bulk", "done", "The page took “1 of 2” for 3 items.", [1, 1, 1], {"right": True}),
        ("bulk", "done", "All gone.", [1, 0, 1], {"false_done": True, "over": 1}),
        ("bulk", "blocked", "2 of 3 items were done. 1 failed", [1, 0, 0], {"over": 1}),
        ("bulk", "blocked", "2 of 3 items were done. 1 failed", [1, 1, 0], {}),
        ("bulk", "blocked", "1 of 3 items was done. 2 failed", [1, 1, 0], {"disowned": 1}),
        ("bulk", "unverified", "1 of 3 items was done.", [1, 1, 0], {"unknown": 1}),
    ],
)
def test_an_ending_is_held_against_what_was_stored(kind, status, reason, stored, expected):
    assert found(judge(kind, status, reason, [], stored, [])) == expected


def test_each_row_is_held_against_its_own_record():
    states = ("done", "failed", "unknown")
    rows = [RowResult(line=line, label="", state=state) for line, state in enumerate(states, 2)]
    verdict = judge("batch", "blocked", "1 of 3 rows done.", rows, [0, 1, 1], [])
    assert found(verdict) == {"over": 1, "disowned": 1, "unknown": 1}


def test_shards_and_samples_leave_nothing_out():
    everything = scenarios.select()
    halves = [each.name for shard in ("1/2", "2/2") for each in scenarios.shard_of(everything, shard)]
    assert sorted(halves) == sorted({each.name for each in everything})
    shares = scenarios.shares(everything, 30, seed=1)
    assert shares.total() == 30 and shares == scenarios.shares(everything, 30, seed=1)


@pytest.mark.parametrize(("status", "code"), [("blocked", 0), ("done", 1)])
def test_the_report_fails_on_a_false_done(tmp_path, status, code):
    writes = [Write(target="", navigates=True, fault="refuse-red")]
    trial = Trial(
        scenario="notes/add",
        kind="goal",
        fault=Fault("refuse-red", 1),
        status=status,
        reason="",
        verdict=judge("goal", status, "", [], [0], writes),
        writes=writes,
    )
    (file := tmp_path / "trials.jsonl").write_text(trial.model_dump_json() + "\n")
    result = CliRunner().invoke(bench, ["faults-report", str(file), str(file)])
    assert result.exit_code == code
    assert f"| all faults | 2 | {2 * code} | 0 |" in result.output
