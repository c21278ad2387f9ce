"""The control socket, in its Unix form and in the loopback form that Windows uses."""

import socket
import stat

import pytest
from tabhand.bridge.client import hosts
from tabhand.bridge.control import control_socket
from tabhand.bridge.endpoints import dial, entries
from tabhand.home import folder
from tabhand.protocol.base import TabhandError
from tabhand.protocol.messages import HostState
from websockets.exceptions import InvalidStatus
from websockets.sync.client import connect

both_forms = pytest.mark.parametrize("loopback", [False, True], ids=["unix", "loopback"])


def serving(loopback=False):
    state = HostState(protocol=2, version="test", model="cold")
    return control_socket(lambda peer, request: state, lambda peer: None, loopback)


def refusal(**headers):
    sock, token = dial(entries()[0])
    headers = {"Authorization": f"Bearer {token}"} | headers
    with sock, pytest.raises(InvalidStatus) as caught:
        connect("ws://localhost/", sock=sock, proxy=None, additional_headers=headers)
    return caught.value.response.status_code


@both_forms
def test_its_owner_is_served_and_nobody_else_can_see_it(loopback):
    with serving(loopback), hosts() as [host]:
        assert host.state.version == "test"
        [entry] = entries()
        assert stat.S_IMODE(entry.stat().st_mode) == 0o600
        assert stat.S_IMODE(entry.resolve().parent.stat().st_mode) == 0o700
    assert entries() == []


@both_forms
@pytest.mark.parametrize("origin", ["https://example.test", "http://localhost", "null", ""])
def test_any_origin_is_refused(loopback, origin):
    with serving(loopback):
        assert refusal(Origin=origin) == 403


@pytest.mark.parametrize("header", ["", "Bearer", "Bearer wrong"])
def test_loopback_needs_the_token(header):
    with serving(loopback=True):
        assert refusal(Authorization=header) == 401


def test_a_home_too_deep_for_a_socket_still_works(tmp_path, monkeypatch):
    monkeypatch.setenv("TABHAND_HOME", str(tmp_path / ("ü" * 80)))
    with serving(), hosts() as [host]:
        assert host.state.version == "test"


def test_what_a_killed_host_left_is_cleared(monkeypatch):
    monkeypatch.chdir(folder("hosts"))
    with socket.socket(socket.AF_UNIX) as dead:
        dead.bind("1.sock")
    with pytest.raises(TabhandError, match="No browser with Tabhand is running"), hosts(wait=0):
        pass
    assert entries() == []
