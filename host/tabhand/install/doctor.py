"""Checks each link from the extension to the model by using it, and names the fix for a broken one."""

import io
import subprocess
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from typing import NamedTuple

from tabhand import __version__
from tabhand.bridge.client import hosts
from tabhand.bridge.framing import decode, encode, read_frames, write_frame
from tabhand.bridge.peer import from_wire, result_of, to_wire
from tabhand.home import folder, home, write_private
from tabhand.install import extension, registration
from tabhand.install.browsers import System, sandbox_advice
from tabhand.install.launcher import launcher_path
from tabhand.install.obstacles import obstacles
from tabhand.protocol.base import PROTOCOL_VERSION, TabhandError
from tabhand.protocol.messages import Hello, HostRequest, HostState

_HOST_SECONDS = 30
_BROWSER_SECONDS = 3


class Check(NamedTuple):
    name: str
    ok: bool
    detail: str


def _broken(problem: str, fix: str = "run `tabhand install`") -> TabhandError:
    return TabhandError("internal", f"{problem}; {fix}.")


def attempt(name: str, check: Callable[[], str]) -> Check:
    try:
        return Check(name, True, check())
    except TabhandError as error:
        return Check(name, False, error.message)
    except OSError as error:
        return Check(name, False, f"{error.strerror}: {error.filename or home()}.")


def examine(system: System) -> Iterator[Check]:
    yield attempt("Folder", _folder)
    yield attempt("Extension", _extension)
    yield from _registrations(system)
    yield attempt("Host", _host)
    yield attempt("Model", _model)
    yield attempt("Browser", partial(_browser, system))


def _folder() -> str:
    probe = folder() / ".probe"
    write_private(probe, "probe")
    probe.unlink()
    return f"{home()} is writable."


def _extension() -> str:
    if not extension.copy_path().is_dir():
        raise _broken("The extension's folder is missing")
    if not extension.copy_is_current():
        raise _broken("The extension's folder is out of date", "run `tabhand install`, then reload it")
    return f"{extension.copy_path()} is up to date."


def _registrations(system: System) -> Iterator[Check]:
    places = [p for profile in registration.profiles() for p in registration.profile_places(system, profile)]
    others = registration.browser_places(system, system.browsers())
    # Someone who installed with --profile has left their other browsers out on purpose.
    places += [place for place in others if not places or place.is_ours(system)]
    for name in dict.fromkeys(place.browser for place in places):
        yield attempt(name, partial(_registered, system, [p for p in places if p.browser == name]))
    for name in system.sandboxed():
        yield Check(name, bool(places), sandbox_advice(name))
    if not places:
        yield Check("Registration", False, "No browser is registered; install one, then `tabhand install`.")


def _registered(system: System, places: list[registration.Place]) -> str:
    origin = f"chrome-extension://{extension.extension_id(extension.built_extension())}/"
    for place in places:
        fix = "run `tabhand install`"
        if place.browser in map(str, registration.profiles()):
            fix = f"run `tabhand install --profile {place.browser}`"
        if not place.read():
            raise _broken(f"The host is not registered at {place.key or place.manifest}", fix)
        if not place.is_ours(system) or origin not in str(place.read().get("allowed_origins")):
            raise _broken(f"{place.manifest} names another host or extension", fix)
    return "The host is registered."


def _host() -> str:
    """Start the launcher as the browser does, and say hello."""
    hello = io.BytesIO()
    call = Hello(method="hello", protocol=PROTOCOL_VERSION)
    write_frame(hello, encode(to_wire(HostRequest(id=1, call=call))))
    started = time.perf_counter()
    try:
        host = subprocess.Popen(
            [launcher_path(home()), "--no-control"],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
        )
    except OSError as error:
        raise _broken(f"The launcher can't be started ({error.strerror})") from None
    assert host.stdin and host.stdout
    watchdog = threading.Timer(_HOST_SECONDS, host.kill)
    watchdog.start()
    reply = None
    with suppress(BrokenPipeError), host:
        host.stdin.write(hello.getvalue())
        host.stdin.flush()
        reply = next(read_frames(host.stdout), None)
    watchdog.cancel()
    if not reply:
        raise _broken("The host did not answer")
    state = from_wire(HostState, result_of(decode(reply)))
    if state.version != __version__:
        raise _broken(f"The launcher starts version {state.version}, not {__version__}")
    return f"Started and answered in {(time.perf_counter() - started) * 1000:.0f} ms."


def _model() -> str:
    from tabhand.decision.builtin import model
    from tabhand.models import weights

    try:
        near, far = model.load().rank("sign out", ["Log out", "Weather"])
    except TabhandError:
        raise
    except Exception as error:  # Each runtime has its own errors for a damaged file.
        raise _broken(f"The built-in model does not load ({type(error).__name__})") from None
    if not near > far:
        raise _broken("The built-in model gives wrong answers")
    if weights.MULTILINGUAL.is_fetched():
        return "The built-in model loads and answers."
    return "The built-in model loads and answers; the one for other languages is offered when needed."


def _browser(system: System) -> str:
    try:
        with hosts(wait=_BROWSER_SECONDS) as found:
            if any(host.state.version != __version__ for host in found):
                raise _broken("The browser still runs an older host", "reload the extension")
            return f"The extension answered through its host, in {len(found)} profile(s)."
    except TabhandError as error:
        if error.code != "disconnected":
            raise
    if found_in_the_way := " ".join(obstacles(system)):
        raise TabhandError("internal", found_in_the_way)
    raise _broken(
        "No running browser has the extension",
        f"open yours and, on chrome://extensions, use Load unpacked on {extension.copy_path()}",
    )
