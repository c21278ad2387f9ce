"""Nodes about other open tabs: switch to one, work or read there, close or list them."""

from dataclasses import replace
from typing import Literal

from tabhand.agent.interfaces import Verdict
from tabhand.agent.narration import quoted
from tabhand.answers import tab_choice
from tabhand.answers.asking import asked_in
from tabhand.decision.builtin import model
from tabhand.intent.tree import Ask, CloseTabs, InTab, ListTabs
from tabhand.interpreter import answers
from tabhand.interpreter.context import Context
from tabhand.interpreter.job import Job
from tabhand.interpreter.results import blocked
from tabhand.models.meaning import Meaning
from tabhand.page.cursor import Refused
from tabhand.protocol import tabs as calls
from tabhand.protocol.messages import Tab
from tabhand.protocol.runs import RunResult
from tabhand.protocol.tabs import OpenTab, OpenTabs, TabsOutcome, UseTab


class Tabs:
    """A card that is not approved, and words that fit no tab, raise Refused."""

    def __init__(self, job: Job) -> None:
        self.job = job
        self.open = job.browser.call(calls.ListTabs(method="list_tabs", run=job.browser.run), OpenTabs).tabs

    def meaning(self) -> Meaning:
        return model.load().reader(self.job.goal).meaning

    def settled(self, call: UseTab | calls.CloseTabs) -> list[OpenTab]:
        outcome = self.job.browser.call(call, TabsOutcome)
        if outcome.verdict == "denied":
            raise Refused(Verdict("denied", "You denied the card, so nothing more was done."))
        if outcome.verdict == "unanswered":
            raise Refused(Verdict("needs_user", "The card was not answered, so nothing more was done."))
        return [tab for tab in self.open if tab.id in outcome.tab_ids]

    def checked(self, description: str, found: list[OpenTab] | None, insist: bool) -> list[OpenTab]:
        """Empty where the page's own tab is meant. It may have one under another name."""
        is_outside = tab_choice.is_outside(description)
        if not (found or insist or is_outside):
            return []
        page = self.job.browser.observe(tab_choice.terms_for(description))
        has_tabs = any(element.role == "tab" for element in page.elements)
        is_own = tab_choice.page_has(description, page, links=not (found and is_outside))
        if is_own or (has_tabs and not found and not is_outside):
            return []
        if found is None:
            raise Refused(Verdict("blocked", "No open tab fits the exception, so none was closed."))
        if not found:
            why = f"No open tab fits {quoted(description)}. Tabs of blocked sites are never looked at."
            raise Refused(Verdict("blocked", why))
        return found

    def fitting(self, description: str, insist: bool = False) -> list[OpenTab]:
        # Without a word for a tab, only a site's name will do.
        by_site = not (insist or tab_choice.MENTIONS.search(description))
        meaning = None if by_site else self.meaning
        found = tab_choice.candidates(description, self.open, self.job.tab.id, meaning)
        return self.checked(description, found, insist) if found or not by_site else []

    def use(self, tabs: list[OpenTab], purpose: Literal["show", "work", "read"]) -> OpenTab:
        call = UseTab(
            method="use_tab", run=self.job.browser.run, purpose=purpose, tab_ids=[tab.id for tab in tabs]
        )
        (tab,) = self.settled(call)
        if purpose == "work":
            self.job.tab = Tab(id=tab.id, title=tab.title, url=tab.url, incognito=self.job.tab.incognito)
        return tab


def in_tab(context: Context, node: InTab) -> RunResult:
    tabs, name = Tabs(context.job), node.tab
    found = tabs.fitting(name)
    is_this = [tab.id for tab in found] == [context.job.tab.id]
    # A page's title often names the tab of its own that the goal means.
    if not found or (is_this and not (tab_choice.is_outside(name) or tab_choice.is_this(name))):
        return context.run(node.on_page)
    if node.body is None:
        if is_this and found[0].active:
            return RunResult(status="done", reason=f"You are already in {quoted(found[0].title)}.")
        return RunResult(
            status="done", reason=f"The tab {quoted(tabs.use(found, 'show').title)} is now in front."
        )
    if isinstance(node.body, Ask) and not is_this:
        tab = tabs.use(found, "read")
        told = answers.ask(context, node.body, tab.id)
        return told.model_copy(update={"reason": f"{told.reason} Read in the tab {quoted(tab.title)}."})
    origin = context.job.tab.id
    tabs.use(found, "work")
    return replace(context, origin=origin, row=None).run(node.body)


def close(context: Context, node: CloseTabs) -> RunResult:
    tabs, name, job = Tabs(context.job), node.tabs, context.job
    if tab_choice.means_several(name):
        doomed = tabs.checked(name, tab_choice.doomed(name, tabs.open, job.tab.id), True)
    else:
        is_bare = not tab_choice.terms_for(name) and not tab_choice.is_outside(name)
        found = tabs.fitting("this tab" if is_bare else name, insist=True)
        doomed = [tabs.use(found, "read")] if found else []
    if not doomed:
        return context.run(node.on_page)
    ids = [tab.id for tab in doomed]
    closed = tabs.settled(calls.CloseTabs(method="close_tabs", run=job.browser.run, tab_ids=ids))
    if len(closed) < len(doomed):
        return blocked(
            f"Closed {len(closed)} of {len(doomed)} tabs. The rest have changed, or ask before they close."
        )
    titles = ", ".join(quoted(tab.title, 40) for tab in closed[:5]) + ", …" * (len(closed) > 5)
    return RunResult(status="done", reason=f"Closed {len(closed)} tab{'s' * (len(closed) > 1)}: {titles}.")


def list_open(context: Context, node: ListTabs) -> RunResult:
    tabs = Tabs(context.job).open
    if tab_choice.terms_for(node.tabs):
        tabs = tab_choice.doomed(node.tabs, tabs, context.job.tab.id) or []
    lines = [str(len(tabs))] * (asked_in(node.question).tally == "count") + [tab.title for tab in tabs]
    reason = "These are the open web pages, without those of blocked sites."
    return RunResult(status="done", reason=reason, answer="\n".join(lines) or "None")
