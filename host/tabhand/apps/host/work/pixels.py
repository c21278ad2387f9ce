"""Lets a run reach controls that are only pixels."""

from tabhand.agent.interfaces import Browser, Policy
from tabhand.apps.host.job import Job
from tabhand.protocol.base import TabhandError


def seeing(job: Job, goal: str, policy: Policy, browser: Browser) -> tuple[Policy, Browser]:
    from tabhand.decision.builtin import model
    from tabhand.goals.plan import plan_of
    from tabhand.pixels.eyes import Eyes
    from tabhand.pixels.naming import Naming
    from tabhand.pixels.policy import Looking

    try:
        reader = model.load().reader(goal)
    except TabhandError:  # Laya can run without the built-in model, which reads what the goal names.
        return policy, browser
    naming = Naming(goal, plan_of(reader.read(goal)).tasks, reader.meaning)
    eyes = Eyes(browser, job.browser, lambda label: any(naming.names(task, label) for task in naming.clicks))
    return Looking(policy, eyes, naming), eyes
