import json
import queue
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest
from tabhand.bridge.peer import Peer, from_wire
from tabhand.protocol.base import TabhandError
from tabhand.protocol.table import Page


@pytest.fixture
def sent():
    return queue.Queue()


def peer_for(sent, handle=lambda request: None):
    return Peer(lambda payload: sent.put(json.loads(payload)), handle)


def failure_of(function, *arguments):
    with pytest.raises(TabhandError) as caught:
        function(*arguments)
    return caught.value


def test_answers_find_their_requests_in_any_order(sent):
    peer = peer_for(sent)
    with ThreadPoolExecutor(5) as pool:
        results = pool.map(lambda n: peer.request({"n": n}, 30), range(5))
        for request in reversed([sent.get(timeout=30) for _ in range(5)]):
            reply = json.dumps({"reply_to": request["id"], "result": request["call"]["n"]}).encode()
            peer.receive(reply)
            peer.receive(reply)
        assert list(results) == [0, 1, 2, 3, 4]


def test_silence_times_out(sent):
    assert failure_of(peer_for(sent).request, {}, 0.01).code == "timeout"


def test_a_lost_connection_fails_waiting_and_later_requests(sent):
    peer = peer_for(sent)
    with ThreadPoolExecutor(1) as pool:
        waiting = pool.submit(peer.request, {}, 30)
        sent.get(timeout=30)
        peer.close()
        assert failure_of(waiting.result).code == "disconnected"
    assert failure_of(peer.request, {}, 30).code == "disconnected"


def test_nothing_is_sent_for_a_stopped_run(sent):
    stop = threading.Event()
    stop.set()
    assert failure_of(peer_for(sent).request, {}, 30, stop).code == "stopped"
    assert sent.empty()


def test_a_crash_is_answered_without_its_text(sent):
    peer = peer_for(sent, lambda request: {}["page text"])
    for junk in (b"{", b"[]", b'{"reply_to": 7}', b'{"id": []}'):
        peer.receive(junk)
    peer.receive(b'{"id": 3, "call": {}}')
    reply = sent.get(timeout=30)
    assert (reply["reply_to"], reply["error"]["code"]) == (3, "internal")
    assert "page text" not in reply["error"]["message"]


def test_a_malformed_message_is_named_by_field_and_not_quoted():
    page = {"table": "t", "url": "u", "elements": [{"index": "private words", "role": "link"}]}
    message = failure_of(from_wire, Page, page).message
    assert "elements.0.index" in message
    assert "private" not in message
