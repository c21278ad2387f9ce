"""A question about a picture, put to the writer's model. Its answer is only ever shown."""

from tabhand.agent.narration import quoted
from tabhand.intent.tree import Ask, Compose, Open
from tabhand.interpreter.context import Context
from tabhand.interpreter.results import blocked
from tabhand.protocol.pixels import CaptureFigures, Shot
from tabhand.protocol.runs import RunResult
from tabhand.writer import kinds
from tabhand.writer.server import Server
from tabhand.writer.texts import Author


def described(context: Context) -> RunResult | None:
    """None for any other goal, and where no picture is in view: the page's text may still answer."""
    job = context.job
    if not (job.settings.writer_url and isinstance(context.goal.root, Ask | Compose | Open)):
        return None
    if not kinds.is_about_a_picture(context.text, context.meaning):
        return None
    job.browser.observe()
    shot = job.browser.call(CaptureFigures(method="capture_figures", run=job.browser.run), Shot)
    if not shot.png:
        return blocked(shot.problem) if shot.problem else None
    model = job.settings.writer_model
    author = Author(
        Server(job.settings.writer_url, job.browser.stop), model, context.text, job.listener.notice
    )
    reason = f"{quoted(model)} wrote this from the pictures in view, and nothing has checked it."
    return RunResult(status="unverified", reason=reason, answer=author.about_picture(shot.png))
