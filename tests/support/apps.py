"""Small pages in the shape of single-page apps, whose `send` posts what they would store."""

SEND = """<script>
const send = (fields) => fetch("/api", {method: "POST", body: new URLSearchParams(fields)});
</script>"""
PEOPLE = [("Ada Brandt", "Owner"), ("Ben Castro", "Guest"), ("Cleo Dunn", "Guest")]


def app(title, body, nav=""):
    return f"<html lang=en><title>{title}</title>{SEND}<nav>{nav}</nav><main><h1>{title}</h1>{body}</main>"


def table(cell):
    rows = "".join(f"<tr><td>{name}<td>{cell(name, role)}" for name, role in PEOPLE)
    return f"<table><thead><tr><th>Name<th>Role</thead><tbody>{rows}</table>"


def bin_button(name, role):
    return f"""{role} <button aria-label="Delete {name}" onclick="send({{gone: '{name}'}})">🗑</button>"""
