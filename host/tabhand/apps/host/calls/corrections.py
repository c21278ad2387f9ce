"""The options page lists and forgets what was learned. No other program may."""

from tabhand.apps.host.routes import Routes
from tabhand.memory import corrections
from tabhand.protocol.corrections import ForgetLessons, ListLessons


def register(routes: Routes) -> None:
    routes.add(ListLessons, lambda *_: corrections.load(), "extension")
    routes.add(ForgetLessons, lambda call, _: corrections.forget(call.ids), "extension")
