from tabhand.agent.interfaces import Browser, Policy
from tabhand.apps.host.job import Job


def seeing(job: Job, goal: str, policy: Policy, browser: Browser) -> tuple[Policy, Browser]:
    return policy, browser
