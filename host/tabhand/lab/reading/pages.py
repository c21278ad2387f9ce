"""Generated pages of a given size, in the shapes that large pages take."""

from collections.abc import Callable

_STYLE = """
body { font: 14px sans-serif } .cards { display: grid; grid-template-columns: repeat(4, 1fr); gap: 8px }
.card { border: 1px solid #ccc; padding: 8px } td { padding: 2px 8px }
"""
_TOP = """
<header><nav><a href="/">Home</a> <a href="/orders">Orders</a> <a href="/help">Help</a></nav>
<form role="search"><input name="q" aria-label="Search"><button>Search</button></form></header>
<p id="status">Ready</p>
"""
_ELEMENTS_PER_RECORD = 10
_CARDS_PER_SECTION = 20


def _page(title: str, body: str) -> str:
    return f"<!doctype html><title>{title}</title><style>{_STYLE}</style>{_TOP}<main>{body}</main>"


def table_page(elements: int) -> str:
    """One long table, which the reader thins."""
    rows = "".join(
        f'<tr><td><input type="checkbox" aria-label="Select"></td><td><a href="/orders/{n}">Order {n}</a>'
        f"</td><td>Customer {n % 97}</td><td><span>{n % 400}.50</span></td>"
        "<td><button>Refund</button></td></tr>"
        for n in range(1, elements // _ELEMENTS_PER_RECORD + 1)
    )
    head = "<tr><th></th><th>Order</th><th>Customer</th><th>Total</th><th>Actions</th></tr>"
    return _page("Orders", f"<h1>Orders</h1><table><thead>{head}</thead><tbody>{rows}</tbody></table>")


def cards_page(elements: int) -> str:
    """Many short sections of cards, with more controls than a table holds."""
    cards = [
        f'<div class="card"><h3><a href="/items/{n}">Item {n}</a></h3><p>Made of <b>steel</b> in '
        f'<i>batch {n % 31}</i></p><div><span>{n % 90}.99</span><input type="number" aria-label="Quantity" '
        'value="1"><button>Add</button></div></div>'
        for n in range(1, elements // _ELEMENTS_PER_RECORD + 1)
    ]
    sections = [
        f'<section><h2>Aisle {at // _CARDS_PER_SECTION}</h2><div class="cards">'
        f"{''.join(cards[at : at + _CARDS_PER_SECTION])}</div></section>"
        for at in range(0, len(cards), _CARDS_PER_SECTION)
    ]
    floors = "".join(f"<div>{''.join(sections[at : at + 25])}</div>" for at in range(0, len(sections), 25))
    return _page("Catalogue", f"<h1>Catalogue</h1>{floors}")


def article_page(elements: int) -> str:
    """Prose with a link in every third paragraph. Nothing in it can be thinned."""
    paragraphs = [
        f"<p>Clause {n} binds <b>the buyer</b>, <i>the seller</i> and <span>their <em>agents</em></span> to "
        f"<code>term {n % 53}</code><sup><small>{n % 9}</small></sup>.<br>See "
        + (f'<a href="/notes/{n}">note {n}</a>.</p>' if n % 3 == 0 else "<u>above</u>.</p>")
        for n in range(1, elements // _ELEMENTS_PER_RECORD + 1)
    ]
    chapters = "".join(
        f"<section><h2>Part {at // 50}</h2>{''.join(paragraphs[at : at + 50])}</section>"
        for at in range(0, len(paragraphs), 50)
    )
    return _page("Terms", f"<h1>Terms</h1>{chapters}")


SHAPES: dict[str, Callable[[int], str]] = {"table": table_page, "cards": cards_page, "article": article_page}
