"""Answers the popup while a goal is typed. The page is held in memory until the popup closes."""

from tabhand.apps.host.routes import Caller, Routes
from tabhand.protocol.base import MAX_GOAL_LENGTH
from tabhand.protocol.preview import EndPreview, Foresight, Preview
from tabhand.sitemap import storage
from tabhand.sitemap.atlas import Atlas


class _Previews:
    def __init__(self) -> None:
        self._held: Preview | None = None

    def preview(self, call: Preview, caller: Caller) -> Foresight:
        from tabhand.interpreter.completion import completions, ideas

        held = self._held if self._held and self._held.glance == call.glance else call
        held = self._held = held.model_copy(
            update={"sheets": held.sheets if call.sheets is None else call.sheets}
        )
        page, goal = held.page, call.goal.strip()
        if page is None:
            self._held = None
            return Foresight(needs="page")
        if not goal or len(goal) > MAX_GOAL_LENGTH:
            return Foresight(completions=[] if goal else ideas(page))
        from tabhand.interpreter.preview import foresee

        atlas = Atlas() if call.incognito else Atlas(storage.load)
        foresight = foresee(goal, page, held.sheets, atlas)
        return foresight.model_copy(update={"completions": completions(call.goal, page, atlas.of(page))})

    def end(self, call: EndPreview, caller: Caller) -> None:
        if self._held and self._held.glance == call.glance:
            self._held = None


def register(routes: Routes) -> None:
    previews = _Previews()
    routes.add(Preview, previews.preview, "extension")
    routes.add(EndPreview, previews.end, "extension")
