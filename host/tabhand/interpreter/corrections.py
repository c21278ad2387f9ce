"""Gives a policy what the user's corrections have taught, and notes new ones."""

from tabhand.agent.interfaces import Policy
from tabhand.decision.builtin import model
from tabhand.interpreter.job import Job
from tabhand.memory import corrections
from tabhand.memory.lessons import Remembering
from tabhand.protocol.base import TabhandError
from tabhand.protocol.corrections import Lesson


def similarity(one: str, other: str) -> float:
    builtin = model.load()
    meaning = builtin.reader(other if builtin.is_english(one) else one).meaning
    return max(meaning.plain(one, other), meaning.alike(one, other))


def remembering(job: Job, goal: str, policy: Policy) -> Policy:
    def keep(lesson: Lesson | None, overruled: list[str]) -> None:
        if not job.tab.incognito:
            job.notes.lessons.append((lesson, overruled))

    try:
        lessons = corrections.load().lessons
    except TabhandError as error:
        job.listener.notice(error.message)
        lessons = []
    return Remembering(policy, goal, lessons, similarity, keep)
