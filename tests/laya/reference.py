"""Trains the small checkpoint in FOLDER, and records beside it what plain `laya.predict` answers."""

import json
import sys
from pathlib import Path
from random import Random

import laya
from tabhand.decision.laya import wording
from tabhand.decision.laya.formats import V5
from tabhand.decision.laya.request import build
from tabhand.lab.laya.bookings import flow
from tabhand.lab.laya.checkpoint import train_small

GENERAL = {
    "state": {"message": "Guests may arrive late. 部屋はありますか"},
    "questions": {
        "topic": {"type": "choice", "instructions": "Topic?", "criteria": {"Book": None, "Help": {"a": 1}}},
        "urgency": {"type": "score", "instructions": "How urgent?", "criteria": ["Low", "Medium", "High"]},
        "polite": {"type": "noul", "instructions": "Is it polite?", "criteria": {"true": "Book"}},
    },
}


def record(folder):
    agent, random = laya.load(str(folder)), Random(7)
    examples = [*flow(random, 10, 2), *flow(random, 45, 30)]
    requests = [build(example.situation, V5, wording.find()) for example in examples]
    steps = [
        {"state": r.state, "questions": r.questions, **agent.predict(r.state, r.questions, head_max_len=768)}
        for r in requests
    ]
    reference = {"steps": steps, "general": {**GENERAL, **agent.predict(**GENERAL)}}
    (folder / "reference.json").write_text(json.dumps(reference))


if __name__ == "__main__":
    train_small(Path(sys.argv[1]))
    record(Path(sys.argv[1]))
