"""Lets a run reach controls that are only pixels."""

from tabhand.agent.interfaces import Browser, Policy
from tabhand.decision.builtin import model
from tabhand.decision.builtin.plan import Plan
from tabhand.interpreter.job import Job
from tabhand.pixels.eyes import Eyes
from tabhand.pixels.naming import Naming
from tabhand.pixels.policy import Looking
from tabhand.protocol.base import TabhandError


def seeing(job: Job, goal: str, plan: Plan, policy: Policy) -> tuple[Policy, Browser]:
    try:
        reader = model.load().reader(goal)
    except TabhandError:  # Laya can run without the built-in model, which compares the names.
        return policy, job.browser
    naming = Naming(goal, plan.tasks, reader.meaning)
    eyes = Eyes(
        job.browser, job.browser, lambda label: any(naming.names(task, label) for task in naming.clicks)
    )
    return Looking(policy, eyes, naming), eyes
