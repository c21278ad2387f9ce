"""A small club's admin site, which no model was trained on. What it is sent lands in `site.writes`."""

from urllib.parse import parse_qsl

MEMBERS = ["Amara Osei", "Bruno Keller", "Chen Wei", "Dalia Haddad", "Emil Strand", "Farid Noor"]
NAV = """<nav><a href=/club/>Home</a> <a href=/club/members>Members</a> <a href=/club/events>Events</a>
<a href=/club/settings>Settings</a> <a href=/club/logout>Log out</a></nav>"""


def serve_club(site):
    def page(path, title, body):
        html = f"<!doctype html><title>{title} - Club</title>{NAV}<main><h1>{title}</h1>{body}</main>"
        site.page(html, f"club/{path}")

    def form(fields, button="Save"):
        return f"<form method=post action=/club/saved>{fields}<button>{button}</button></form>"

    def listing(numbers):
        rows = "".join(
            f"<tr><td><a href=/club/member-{n}>{MEMBERS[n]}</a><td>{2015 + n}<td>"
            + form(f"<input type=hidden name=remove value={n}>", "Remove")
            for n in numbers
        )
        return f"<table><thead><tr><th>Name<th>Joined<th></thead><tbody>{rows}</table>"

    page("", "Welcome", "<p>The clubhouse opens at six.")
    page("saved", "Thank you", "<p role=status class=success>Your changes were saved.")
    page("members", "Members", listing(range(3)) + "<a href=/club/members-2>Next</a>")
    page("members-2", "Members", listing(range(3, 6)) + "<a href=/club/members>Previous</a>")
    for number, name in enumerate(MEMBERS):
        fields = f"""<input type=hidden name=member value={number}>
        <p><label>Name <input name=name value="{name}"></label>
        <p><label>Phone <input name=phone type=tel></label>
        <p><label>Level <select name=level><option>Beginner<option>Advanced</select></label><p>"""
        page(f"member-{number}", name, form(fields))
    page("events", "Events", "<a href=/club/event-new>New event</a><p>Nothing is planned.")
    fields = """<p><label>Title <input name=title required></label>
    <p><label>Date <input name=date type=date required></label><p>"""
    page("event-new", "New event", form(fields, "Create"))
    fields = """<p><label><input type=checkbox name=mail checked> Email notifications</label>
    <p><label><input type=checkbox name=sms checked> SMS notifications</label>
    <p><label>Theme <select name=theme><option>Light<option>Dark</select></label><p>"""
    page("settings", "Settings", form(fields))


def sent(site):
    return [dict(parse_qsl(request.body)) for request in site.writes]
