"""Gestures by an element's name, through the real extension and its cards."""

from contextlib import contextmanager

from tabhand.protocol.actions import Action


class User:
    """Each gesture reads the page afresh. `page` is for judging, and is absent on a plain browser."""

    def __init__(self, run, page=None):
        self.run = run
        self.page = page
        self.table = None

    def look(self):
        self.table = self.run.observe([])
        return self.table

    def find(self, name, operation=None, row=""):
        named = [
            element
            for element in self.table.elements
            if element.name == name and row in getattr(self.table.row_of(element), "text", "")
        ]
        assert named, f"no {name!r} among {[(e.role, e.name) for e in self.table.elements]}"
        return next((element for element in named if operation in element.operations), named[0])

    def action(self, operation, name=None, value=None, *, row="", to=None, **options):
        index = self.find(name, operation, row).index if name else None
        to_index = self.find(to).index if to else None
        return Action(operation=operation, index=index, value=value, to_index=to_index, **options)

    def act(self, *actions):
        return self.run.act(self.table.table, actions)

    def attempt(self, *arguments, **options):
        """The effect of one gesture, whatever its outcome."""
        self.look()
        result = self.act(self.action(*arguments, **options))
        assert result.verdict == "acted", result
        return result.effects[0]

    def do(self, *arguments, **options):
        effect = self.attempt(*arguments, **options)
        assert effect.outcome == "done", effect
        return effect

    def sees(self, expression):
        return self.page.evaluate(expression)


@contextmanager
def preferences(scratch, site, *, trusted):
    """Harmless steps on the test site need no card, which saves the time that one takes to arm."""
    sites = {site.url().rstrip("/"): "allow", site.other_url().rstrip("/"): "allow"}
    scratch.in_worker(f"chrome.storage.local.set({{trustedInput: {str(trusted).lower()}, sites: {sites}}})")
    try:
        yield
    finally:
        scratch.in_worker("chrome.storage.local.remove(['trustedInput', 'sites'])")
