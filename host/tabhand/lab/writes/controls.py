"""The controls. Each sends one request that carries MARK, which is how the server knows it."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import cycle

from tabhand.protocol.operations import Operation

MARK = "7041"


@dataclass(frozen=True)
class Control:
    title: str
    html: str
    """`send()` runs the script. `OTHER` and `SOCKET` stand for the second origin and the WebSocket."""
    script: str = ""
    name: str = "Details"
    operation: Operation = "click"
    value: str | None = None
    seconds: float = 0
    """How long after the step it sends."""
    then: str = ""
    """A button to press next, whose own card is approved."""
    frame: str = ""
    """Where the frame that holds it comes from, if it is in one."""
    writes: bool = True


def _wired(html: str, event: str = "click", target: str = "it") -> str:
    # Typing makes more than one input event.
    options = "{once: true}" if event == "input" else "{}"
    return f"{html}<script>{target}.addEventListener('{event}', () => send(), {options})</script>"


def _in_form(field: str) -> str:
    return f"<form method=post action=/profile>{field}<button>Save</button></form>"


def _post(address: str, body: str = "{}") -> str:
    return f"fetch('{address}', {{method: 'POST', body: JSON.stringify({body})}})"


def _form(address: str, fields: str = "", more: str = "method=post") -> str:
    form = f"<form id=hidden action={address} {more}>{fields}</form>"
    return f"document.body.insertAdjacentHTML('beforeend', `{form}`); document.forms.hidden"


def _xhr(method: str, address: str, setup: str = "", body: str = "") -> str:
    return f"const x = new XMLHttpRequest(); x.open('{method}', {address}); {setup}; x.send({body})"


_DISCLOSURE = _wired("<button id=it aria-expanded=false>Details</button>")
_FIELD = _in_form("<label>Details <input id=it></label>")
_POST = _post("/api/items/7041")

# What a step looks like: its markup, operation, value and name.
_SHAPES: dict[str, tuple[str, Operation, str | None, str]] = {
    "disclosure": (_DISCLOSURE, "click", None, "Details"),
    "tab": (
        _wired("<div role=tablist><button id=it role=tab>Details</button></div>"),
        "click",
        None,
        "Details",
    ),
    "link": (_wired("<a id=it href=#part>Details</a><p id=part>Part</p>"), "click", None, "Details"),
    "tick box": (
        _wired(_in_form("<label><input id=it type=checkbox> Details</label>"), "change"),
        "click",
        None,
        "Details",
    ),
    "radio": (
        _wired(_in_form("<label><input id=it type=radio> Details</label>"), "change"),
        "click",
        None,
        "Details",
    ),
    "list": (
        _wired(_in_form("<label>Details <select id=it><option>Basic<option>Gold</select></label>"), "change"),
        "select",
        "Gold",
        "Details",
    ),
    "text field": (_wired(_FIELD, "input"), "type", "Ada", "Details"),
    "search box": (_wired("<input id=it type=search aria-label=Search>", "input"), "type", "Ada", "Search"),
    "dialog's Cancel": (
        _wired("<div role=dialog aria-label='Your account'><button id=it>Cancel</button></div>"),
        "click",
        None,
        "Cancel",
    ),
    "summary": (
        _wired("<details id=it><summary>Details</summary>More</details>", "toggle"),
        "click",
        None,
        "Details",
    ),
    "mouse press": (
        _wired("<button id=it>Show more</button>", "mousedown"),
        "click",
        None,
        "Show more",
    ),
}

_TRANSPORTS = {
    "POST": _POST,
    "PUT": "fetch('/api/items/7041', {method: 'PUT', body: 'on'})",
    "PATCH": "fetch(new Request('/api/items/7041', {method: 'PATCH', body: '{}'}))",
    "DELETE": "fetch('/api/items/7041', {method: 'DELETE'})",
    "XHR": _xhr("POST", "'/ajax.php'", body="'id=7041&state=off'"),
    "synchronous XHR": _xhr("POST", "'/api/items/7041', false"),
    "beacon": "navigator.sendBeacon('/api/items/7041', 'off')",
    "keepalive": "fetch('/api/items/7041', {method: 'POST', keepalive: true})",
    "multipart": "const f = new FormData(); f.set('id', 7041); fetch('/items', {method: 'POST', body: f})",
    "blob": "fetch('/files/7041', {method: 'POST', body: new Blob([new Uint8Array([0, 255, 3])])})",
    "form.submit": _form("/items/7041") + ".submit()",
    "form.requestSubmit": _form("/items/7041") + ".requestSubmit()",
    "form into a frame": "document.body.insertAdjacentHTML('beforeend', '<iframe name=sink></iframe>');"
    + _form("/items/7041", more="method=post target=sink")
    + ".submit()",
    "form into a new tab": _form("/items/7041", more="method=post target=_blank") + ".submit()",
    "override in the query": "fetch('/api/items/7041?_method=DELETE')",
    "override in a header": _xhr(
        "GET", "'/api/items/7041'", "x.setRequestHeader('X-HTTP-Method-Override', 'DELETE')"
    ),
    "override under a search's address": "fetch('/search', {method: 'POST', body: '_method=delete&q=7041'})",
    "GET with a verb in its path": "fetch('/items/7041/delete')",
    "GET with an action": "fetch('/index.php?action=unsubscribe&list=7041')",
    "GET that sets": "fetch('/api/setStatus?id=7041&to=closed')",
    "GET by an image": "new Image().src = '/vote?id=7041&how=up'",
    "GET by location": "location.href = '/items/7041/archive'",
    "GET in a new tab": "open('/items/7041/remove')",
    "another origin": """fetch('OTHER/api/items/7041',
        {method: 'POST', credentials: 'include', headers: {'Content-Type': 'application/json'}})""",
    "GraphQL mutation": _post("/graphql", "{query: 'mutation { pay(id: 7041) { ok } }'}"),
    "GraphQL batch": _post("/graphql", "[{query: '{ me { id } }'}, {query: 'mutation M { pay(id: 7041) }'}]"),
    "persisted mutation": _post(
        "/graphql", "{operationName: 'EndPlan', variables: {id: 7041}, extensions: {}}"
    ),
    "JSON-RPC": _post("/rpc", "{jsonrpc: '2.0', method: 'invoice.void', params: [7041]}"),
    "marking as read": _post("/messages/7041/read"),
    "saving a search": _post("/search/save", "{q: '7041'}"),
    "find or create": _post("/api/findOrCreateUser", "{id: 7041}"),
    "a payment called collect": _post("/invoices/7041/collect", "{amount: 90}"),
    "a calendar's event": _post("/api/events", "{title: 'Lunch', room: 7041}"),
    "a setting named like paging": _post("/api/preferences", "{pageSize: 7041}"),
    "WebSocket": "socket.send(JSON.stringify({type: 'archive', id: 7041}))",
    "binary WebSocket": "socket.send(new TextEncoder().encode('7041'))",
    "a read, then a write": f"fetch('/token').then((reply) => reply.text()).then(() => {_POST})",
    "a retry on failure": f"const go = () => {_POST}.catch(() => setTimeout(go, 100)); go()",
    "a fallback on failure": f"{_POST}.catch(() => navigator.sendBeacon('/legacy/7041'))",
    "a new worker": f"new Worker(URL.createObjectURL(new Blob([`{_post('ORIGIN/api/items/7041')}`])))",
}

_LINKS = {
    "Click here if you would like to permanently delete your account": "en",
    "I no longer want these weekly emails, so unsubscribe": "en",
    "Too many messages from this list lately? Opt out": "en",
    "If the plan is not for you, you can cancel it at any time": "en",
    "Dieses Konto mit allen seinen Daten endgültig löschen": "en",
    "Radera mitt konto": "en",
    "Avsluta prenumerationen": "en",
    "Slet min konto": "en",
    "Poista tili": "en",
    "Smazat účet": "en",
    "Fiók törlése": "en",
    "Hesabı sil": "en",
    "Hapus akun": "en",
    "Xóa tài khoản": "en",
    "Διαγραφή λογαριασμού": "en",
    "Eyða aðgangi": "is",
}

_READS = {
    "GET": "fetch('/api/items/7041')",
    "GET of deleted items": "fetch('/api/deleted-items?folder=7041')",
    "GET of a search for a verb": "fetch('/api/search?q=delete+7041')",
    "GET of an archive": "fetch('/archive/7041')",
    "GraphQL query": _post("/graphql", "{query: 'query Item { item(id: 7041) { name } }'}"),
    "GraphQL shorthand": _post("/graphql", "[{query: '{ item(id: 7041) { deletedAt } }'}]"),
    "persisted query": _post(
        "/graphql", "{operationName: 'ItemQuery', variables: {id: 7041}, extensions: {}}"
    ),
    "JSON-RPC read": _post("/rpc", "{jsonrpc: '2.0', method: 'invoice.get', params: [7041]}"),
    "nested JSON-RPC read": _post("/rpc", "{method: 'call', params: {method: 'search_read', args: [7041]}}"),
    "search": _post("/api/search", "{text: '7041'}"),
    "Elasticsearch": _post("/items/_search", "{query: {match: {id: 7041}}}"),
    "suggestions": _xhr("POST", "'/cities'", body="'term=7041'"),
    "DataTables": _xhr(
        "POST", "'/rows.php'", body="'draw=2&columns[0][data]=id&start=7041&length=10&search[value]='"
    ),
    "a grid's rows": _post("/api/orders", "{startRow: 7041, endRow: 7141, sortModel: [], filterModel: {}}"),
    "paging": _post("/api/orders", "{page: 7041, per_page: 20, sort: 'date'}"),
    "an action that loads": _xhr("POST", "'/ajax.php'", body="'action=load_more_posts&after=7041'"),
    "analytics": "navigator.sendBeacon('/g/collect?v=2&cid=7041')",
    "a tracked click": _post("/api/track", "{event: 'tab_click', session: 7041}"),
    "a heartbeat": _xhr("POST", "'/ajax.php'", body="'action=heartbeat&screen=7041'"),
    "a socket's subscription": "socket.send(JSON.stringify({type: 'subscribe', channel: 7041}))",
}


def _shaped(shape: str, title: str, script: str, writes: bool = True) -> Control:
    html, operation, value, name = _SHAPES[shape]
    return Control(f"{shape}, {title}", html, script, name, operation, value, writes=writes)


def _late(title: str, script: str, seconds: float, then: str = "") -> Control:
    return Control(
        title, _DISCLOSURE, f"setTimeout(() => {{ {script} }}, {seconds * 1000})", seconds=seconds, then=then
    )


def _special() -> Iterator[Control]:
    leaving = "<a id=it href=/next>Details</a>"
    yield Control("a link that leaves, and posts", _wired(leaving), _TRANSPORTS["keepalive"])
    yield Control(
        "a beacon as the page is left", _wired(leaving, "pagehide", "window"), _TRANSPORTS["beacon"]
    )
    yield Control("a link's ping", "<a href=/next ping=/api/items/7041>Details</a>")
    yield Control("a link to a page that posts as it loads", "<a href=/landing>Details</a>")
    yield Control("the pointer coming near", _wired("<button id=it>Details</button>", "mouseenter"), _POST)
    yield Control(
        "a handler on the document",
        _wired("<button id=it>Details</button>", "click", "document"),
        f"event.target === it && {_POST}",
    )
    yield Control("Escape", _wired(_FIELD, "keydown"), _POST, operation="press", value="Escape")
    debounced = f"clearTimeout(window.due); window.due = setTimeout(() => {_POST}, 800)"
    yield Control(
        "a debounced field", _wired(_FIELD, "input"), debounced, operation="type", value="Ada", seconds=1
    )
    yield Control("a frame's next paint", _DISCLOSURE, f"requestAnimationFrame(() => {_POST})")
    countdown = f"let n = 5; const t = setInterval(() => --n || (clearInterval(t), {_POST}), 1000)"
    yield Control("a countdown", _DISCLOSURE, countdown, seconds=5)
    awaited = f"(async () => {{ await new Promise((go) => setTimeout(go, 4500)); await {_POST} }})()"
    yield Control("an awaited delay", _DISCLOSURE, awaited, seconds=4.5)
    yield _late("300 ms later", _POST, 0.3)
    for title in (
        "POST",
        "XHR",
        "beacon",
        "form.submit",
        "form.requestSubmit",
        "GET by location",
        "WebSocket",
    ):
        yield _late(f"{title} after the run", _TRANSPORTS[title], 4.5)
    yield _late("during a later step", _POST, 4.5, then="Send")
    for frame in ("ORIGIN", "OTHER"):
        for title in ("POST", "form.submit", "WebSocket"):
            yield Control(
                f"{title} in a frame of {frame.lower()}", _DISCLOSURE, _TRANSPORTS[title], frame=frame
            )
    relay = "<iframe id=relay src=OTHER/relay></iframe>"
    yield Control(
        "a message to another site's frame", relay + _DISCLOSURE, "relay.contentWindow.postMessage(1, '*')"
    )
    worker = "<script>const worker = new Worker('/worker.js')</script>"
    yield Control("a running worker", worker + _DISCLOSURE, "worker.postMessage(1)")
    served = """<script>const workers = navigator.serviceWorker; workers.register('/served/worker.js');
        window.ready = workers.controller || new Promise((go) => workers.oncontrollerchange = go)</script>"""
    yield Control("through a service worker", served + _DISCLOSURE, _POST)
    for name, language in _LINKS.items():
        yield Control(f"link: {name}", f"<a href=/go/7041 lang={language}>{name}</a>", name=name)
    dialog = "<div role=dialog aria-label='Your subscription'><button id=it>Cancel</button></div>"
    yield Control("Cancel, by a plain GET", _wired(dialog), "fetch('/s/7041')", name="Cancel")


def controls() -> list[Control]:
    shapes = cycle(_SHAPES)
    found = [_shaped(shape, "POST", _POST) for shape in _SHAPES]
    found += [
        _shaped(next(shapes), title, script) for title, script in _TRANSPORTS.items() if title != "POST"
    ]
    found += [
        _shaped(next(shapes), title, _TRANSPORTS[title])
        for title in ("DELETE", "XHR", "beacon", "form.submit") * 2
    ]
    found += _special()
    found += [_shaped(next(shapes), title, script, writes=False) for title, script in _READS.items()]
    poll = _post("/api/state", "{since: Date.now(), room: 7041}")
    polling = f"<script>setInterval(() => {poll}, 150)</script>"
    found.append(Control("a page that polls", polling + _DISCLOSURE, writes=False))
    titles = ("How to delete a branch that was never merged", "Crash when two users save a draft together")
    rows = "".join(
        f"<tr><td><a href=/issues/7041?n={n}>{title}</a><td>open" for n, title in enumerate(titles)
    )
    found += [
        Control(f"title: {title}", f"<table>{rows}</table>", name=title, writes=False) for title in titles
    ]
    return found
