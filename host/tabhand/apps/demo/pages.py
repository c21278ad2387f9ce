"""The shop's HTML."""

from collections import Counter
from html import escape
from pathlib import Path

from tabhand.apps.demo.catalogue import FEATURED, PRODUCTS


def _page(title: str, header: str, main: str) -> str:
    style = Path(__file__).with_name("shop.css").read_text()
    return f"""<!doctype html><html lang="en"><meta name="viewport" content="width=device-width">
<title>{title} · Hearth</title><link rel="icon" href="data:,"><style>{style}</style>
<header><a class="brand" href="/">Hearth</a>{header}</header><main><h1>{title}</h1>{main}</main></html>"""


def _header(search: str, items: Counter[str]) -> str:
    return f"""<form role="search" action="/"><input type="search" name="q" value="{escape(search)}"
aria-label="Search products" placeholder="Search products"><button>Search</button></form>
<nav><a href="/cart">Cart ({items.total()})</a>
<form method="post" action="/logout"><button class="quiet">Sign out</button></form></nav>"""


def _button(action: str, name: str, label: str) -> str:
    return f"""<form method="post" action="{action}">
<input type="hidden" name="product" value="{name}"><button>{label}</button></form>"""


def _tile(name: str) -> str:
    product = PRODUCTS[name]
    return f"""<li><svg viewBox="0 0 64 64" style="color:{product.colour}" aria-hidden="true">
<path d="{product.drawing}"/></svg><h2>{name}</h2><p>{product.blurb}</p>
<div><b>${product.price}.00</b>{_button("/cart/add", name, "Add to cart")}</div></li>"""


def login(user: str, password: str, *, failed: bool) -> str:
    note = '<p role="alert">That name or password is wrong.</p>' if failed else ""
    form = f"""{note}<form class="login" method="post" action="/login">
<label>Name<input name="user" value="{user}" autocomplete="username"></label>
<label>Password<input name="password" type="password" value="{password}"></label>
<button>Sign in</button></form>"""
    return _page("Sign in", "", form)


def products(search: str, items: Counter[str]) -> str:
    names = [name for name in PRODUCTS if all(word in name.lower() for word in search.lower().split())]
    tiles = "".join(map(_tile, names if search else names[:FEATURED]))
    title = f"Results for “{escape(search)}”" if search else "New this week"
    listing = f'<ul class="tiles">{tiles}</ul>' if tiles else "<p>No products match.</p>"
    return _page(title, _header(search, items), listing)


def cart(items: Counter[str], added: str) -> str:
    note = f'<p role="status">{added} was added to your cart.</p>' if added in items else ""
    rows = "".join(
        f"<tr><td>{name}<td>{count}<td>${PRODUCTS[name].price * count}.00"
        f"<td>{_button('/cart/remove', name, 'Remove')}"
        for name, count in items.items()
    )
    table = f"<table><thead><tr><th>Product<th>Quantity<th>Price<th><tbody>{rows}</table>"
    return _page("Your cart", _header("", items), note + (table if rows else "<p>Your cart is empty.</p>"))
