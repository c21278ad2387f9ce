from tabhand.agent.interfaces import Policy
from tabhand.apps.host.job import Job


def remembering(job: Job, goal: str, policy: Policy) -> Policy:
    return policy
