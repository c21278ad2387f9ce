"""The real host, for a bench: it writes down what its policy sees, and takes gold readings if given any."""

import json
import runpy
from pathlib import Path

from tabhand.home import home

MOMENTS, READINGS = "moments.jsonl", "readings.json"


def _tap() -> None:
    from tabhand.agent.interfaces import Decision, Situation
    from tabhand.decision.builtin.policy import BuiltinPolicy
    from tabhand.lab.markup import read_clauses
    from tabhand.language.parser import Parse, Parser, Reading
    from tabhand.language.trees import goal_of

    choose, parse = BuiltinPolicy.choose, Parser._parse

    def recording(self: BuiltinPolicy, situation: Situation) -> Decision:
        new = situation.history[len(self.episode.situation.history) :] if self.episode else ()
        moment = {
            "page": situation.page.model_dump(mode="json", exclude_defaults=True),
            "actions": [taken.action.model_dump(exclude_defaults=True) for taken in new],
            "effects": [taken.effect.model_dump(exclude_defaults=True) for taken in new],
            "consequential": any(taken.consequential for taken in new),
        }
        with Path(home(), MOMENTS).open("a", encoding="utf-8") as file:
            file.write(json.dumps(moment) + "\n")
        return choose(self, situation)

    def given(self: Parser, text: str) -> Parse:
        path = home() / READINGS
        line = json.loads(path.read_bytes()).get(text) if path.exists() else None
        return Parse([Reading(goal_of(read_clauses(line)).goal, 0)]) if line else parse(self, text)

    BuiltinPolicy.choose, Parser._parse = recording, given  # type: ignore[method-assign]


if __name__ == "__main__":
    _tap()
    runpy.run_module("tabhand.apps.host", run_name="__main__")
