"""The shop's state and its server."""

import secrets
import threading
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import partial
from http import HTTPStatus
from http.cookies import SimpleCookie
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any
from urllib.parse import parse_qsl, urlsplit

from tabhand.apps.demo import pages
from tabhand.apps.demo.catalogue import PRODUCTS

_MAX_FORM_BYTES = 10_000


@dataclass
class Shop:
    url: str = ""
    user: str = "demo"
    password: str = field(default_factory=lambda: secrets.token_urlsafe(12))
    session: str = field(default_factory=lambda: secrets.token_hex(16))
    cart: Counter[str] = field(default_factory=Counter)
    searches: list[str] = field(default_factory=list)


class _Handler(BaseHTTPRequestHandler):
    def __init__(self, shop: Shop, *args: Any) -> None:
        self.shop = shop
        super().__init__(*args)

    def do_GET(self) -> None:
        shop, url = self.shop, urlsplit(self.path)
        query = dict(parse_qsl(url.query))
        if url.path == "/login":
            self._show(pages.login(shop.user, shop.password, failed="failed" in query))
        elif not self._signed_in():
            self._go("/login")
        elif url.path == "/":
            if search := query.get("q", "").strip():
                shop.searches.append(search)
            self._show(pages.products(search, shop.cart))
        elif url.path == "/cart":
            self._show(pages.cart(shop.cart, query.get("added", "")))
        else:
            self.send_error(HTTPStatus.NOT_FOUND)

    def do_POST(self) -> None:
        shop, length = self.shop, self.headers.get("Content-Length", "")
        body = self.rfile.read(min(int(length), _MAX_FORM_BYTES)) if length.isdecimal() else b""
        form = dict(parse_qsl(body.decode(errors="replace")))
        product = form.get("product", "")
        if self.path == "/login":
            if (form.get("user"), form.get("password")) == (shop.user, shop.password):
                self._go("/", shop.session)
            else:
                self._go("/login?failed=1")
        elif not self._signed_in() or self.path == "/logout":
            self._go("/login", "")
        elif self.path == "/cart/add" and product in PRODUCTS:
            shop.cart[product] += 1
            self._go(f"/cart?added={product.replace(' ', '+')}")
        elif self.path == "/cart/remove":
            shop.cart.pop(product, None)
            self._go("/cart")
        else:
            self.send_error(HTTPStatus.NOT_FOUND)

    def log_message(self, format: str, *args: Any) -> None:
        """The terminal is for the run."""

    def _signed_in(self) -> bool:
        cookie = SimpleCookie(self.headers.get("Cookie", "")).get("shop_session")
        return cookie is not None and cookie.value == self.shop.session

    def _show(self, html: str) -> None:
        self.send_response(HTTPStatus.OK)
        self.send_header("Content-Type", "text/html; charset=utf-8")
        self.send_header("Cache-Control", "no-store")
        self.end_headers()
        self.wfile.write(html.encode())

    def _go(self, path: str, session: str | None = None) -> None:
        self.send_response(HTTPStatus.SEE_OTHER)
        self.send_header("Location", path)
        if session is not None:
            self.send_header("Set-Cookie", f"shop_session={session}; Path=/; HttpOnly; SameSite=Strict")
        self.end_headers()


class _Server(ThreadingHTTPServer):
    def handle_error(self, request: Any, client_address: Any) -> None:
        """A tab that closes in the middle of a request is no error."""


@contextmanager
def open_shop() -> Iterator[Shop]:
    shop = Shop()
    with _Server(("127.0.0.1", 0), partial(_Handler, shop)) as server:
        shop.url = f"http://localhost:{server.server_port}"
        threading.Thread(target=server.serve_forever, args=(0.1,), daemon=True).start()
        try:
            yield shop
        finally:
            server.shutdown()
