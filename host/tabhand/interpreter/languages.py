"""The encoder for other languages is large, so it is fetched when a goal first needs it."""

from tabhand.decision.builtin import model
from tabhand.interpreter.asking import choose
from tabhand.interpreter.job import Job
from tabhand.models import weights
from tabhand.protocol.base import TabhandError


def offer_encoder(job: Job, text: str) -> None:
    encoder = weights.MULTILINGUAL
    if encoder.is_fetched() or model.load().is_english(text):
        return
    question = (
        "This goal does not look like English. Download the model for other languages? It is "
        f"{encoder.megabytes} MB from Hugging Face, once, and nothing of yours is sent."
    )
    if choose(job, question, ["Download it", "Go on without it"]):
        return
    told = -1

    def progress(done: int, total: int) -> None:
        nonlocal told
        if job.browser.stop.is_set():
            raise TabhandError("stopped", "You stopped the run.")
        if (tenths := 10 * done // total) > told:
            told = tenths
            job.listener.notice(f"Downloading the model for other languages: {10 * tenths}%")

    encoder.fetch(progress)
