"""Rebuilds every shipped weight file, and measures each head on data that it did not see."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass, field, replace
from multiprocessing import get_context
from pathlib import Path
from random import Random
from typing import Any

import numpy as np
import torch

from tabhand.decision.builtin import record_features
from tabhand.decision.builtin.controls import View
from tabhand.lab import markup
from tabhand.lab.training import crawl, examples, lists, ranking
from tabhand.lab.training.adapter import Remembering, train_adapter, train_language_probe
from tabhand.lab.training.generator import Generator
from tabhand.lab.training.graph import write_graph
from tabhand.lab.training.outlines import read_outlines
from tabhand.lab.training.parser import Recipe, train_parser
from tabhand.lab.training.ranking import Report
from tabhand.lab.training.scorers import Case, train_scorer
from tabhand.lab.training.storage import write_weights
from tabhand.models import weights as pretrained
from tabhand.models.encoder import Encoder
from tabhand.models.meaning import Meaning
from tabhand.protocol.base import TabhandError
from tabhand.protocol.table import Page
from tabhand.text.words import coverage, words

DATA = Path(__file__).parents[4] / "fixtures" / "training"
_ENCODERS = {"english": pretrained.ENGLISH, "multilingual": pretrained.MULTILINGUAL}
RECIPES = {name: Recipe(model.repo, model.revision, depth=6, rate=3e-4) for name, model in _ENCODERS.items()}
PARTS = [f"{name}-{kind}" for kind in ("heads", "parser", "ranker") for name in _ENCODERS]


@dataclass(frozen=True)
class Effort:
    goals: int = 150_000
    adapter_steps: int = 900
    ranker: ranking.Effort = field(default_factory=ranking.Effort)


def build(parts: Sequence[str], out: Path, report: Report, effort: Effort | None = None) -> None:
    """`report` is called in other processes, so it must be a module's own function."""
    if not DATA.is_dir():
        raise TabhandError("bad_request", "Training needs a checkout: its data is in fixtures/training.")
    if unknown := [part for part in parts if part not in PARTS]:
        raise TabhandError("bad_request", f"There is no part {unknown[0]}. The parts are {', '.join(PARTS)}.")
    pretrained.fetch(other_languages=any("multilingual" in part for part in parts))
    out.mkdir(parents=True, exist_ok=True)
    if any(part.endswith("ranker") for part in parts):
        crawl.tables(crawl.read_sheets(DATA))  # once, before two processes want them
    # Batches this small gain more from a process each than from shared threads.
    workers = min(len(parts), torch.get_num_threads())
    with ProcessPoolExecutor(workers, get_context("spawn")) as pool:
        for built in [pool.submit(_build, part, workers, out, effort or Effort(), report) for part in parts]:
            built.result()


def _build(part: str, workers: int, out: Path, effort: Effort, report: Report) -> None:
    torch.set_num_threads(max(1, torch.get_num_threads() // workers))
    name, kind = part.split("-")
    if kind == "parser":
        build_parser(_ENCODERS[name], out, effort, report)
    elif kind == "ranker":
        trained = ranking.build_ranker(_ENCODERS[name], DATA, _common_words(), report, effort.ranker)
        write_weights(out / f"{name}-ranker.npz", trained)
    else:
        write_graph(out / f"bert-{_ENCODERS[name].layers}.onnx", _ENCODERS[name].layers)
        build_heads(name, Remembering(_ENCODERS[name]), out, effort, report)


def build_parser(encoder: pretrained.Pretrained, out: Path, effort: Effort, report: Report) -> None:
    goals, is_english = markup.read_goals(DATA / "goals"), encoder is pretrained.ENGLISH
    kept = {
        language: [line for line in lines if not markup.is_for_tuning(line)]
        for language, lines in goals.items()
        if language == "en" or not is_english
    }
    on_pages = [line.rpartition(" => ")[0] for sheet in crawl.read_sheets(DATA) for line in sheet.goals]
    outlined = (goal for app in read_outlines(DATA) for node in app.walk() for goal, _ in node.goals)
    on_pages += [goal for goal in outlined if re.search(r"\[[RKV]", goal)]
    # Those mark one clause for the control scorers, and say nothing of tabs or of many records.
    kept["en"] += [goal for goal in on_pages if goal.isascii() and not re.search(r"\[[QX]|\btab\b", goal)][
        ::2
    ]
    generator = Generator(kept, markup.read_concepts(DATA), lists.read_listings(DATA))
    generated = generator.goals(effort.goals if is_english else effort.goals * 2 // 3)
    train_parser(
        encoder, RECIPES[encoder.name], [line for lines in kept.values() for line in lines], generated, out
    )
    from tabhand.lab.training.parsing import measure
    from tabhand.language.parser import Parser

    unseen = [
        line
        for language, lines in goals.items()
        if (language == "en") == is_english
        for line in filter(markup.is_for_tuning, lines)
    ]
    report(f"{encoder.name} parser", measure(Parser(encoder, out).parse, unseen).shares())


def build_heads(name: str, encoder: Encoder, out: Path, effort: Effort, report: Report) -> None:
    goals, concepts, listings = (
        markup.read_goals(DATA / "goals"),
        markup.read_concepts(DATA),
        lists.read_listings(DATA),
    )
    plain = {language: [markup.parse(line)[0] for line in lines] for language, lines in goals.items()}
    weights = {"common_words": _common_words()}
    if name == "english":
        foreign = [goal for language, lines in plain.items() if language != "en" for goal in lines]
        weights |= train_language_probe(encoder, [*plain["en"], *(c.labels[0] for c in concepts)], foreign)
        concepts = [replace(c, sayings=tuple(filter(str.isascii, c.sayings))) for c in concepts]
    # The scorer learns how far to trust the adapter, so it must meet it on sayings that it never saw.
    seen, _ = markup.split_concepts(concepts)
    blind = Meaning(encoder, weights | train_adapter(encoder, seen, effort.adapter_steps), 10**6)
    scorer, figures = train_scorer("record", list(_record_cases(listings, blind)))
    report(f"{name} record scorer", figures["records"])
    write_weights(out / f"{name}-heads.npz", weights | scorer | full_adapter(encoder, concepts, effort))


def full_adapter(encoder: Encoder, concepts: Sequence[markup.Concept], effort: Effort) -> dict[str, Any]:
    """The shipped adapter also learns the pages' wordings, which the measured one never saw."""
    said: dict[tuple[str, ...], list[str]] = {}
    for sheet in crawl.read_sheets(DATA):
        for example in examples.written(sheet, View(Page(table="", url=""))):
            task, labels = example.task, tuple(answer.rpartition(" -> ")[2] for answer in example.answers)
            if (
                example.role == "control"
                and labels
                and task.target
                and not (task.value and " -> " in example.answers[0])
            ):
                said.setdefault(labels, []).append(task.target)
    learnt = [markup.Concept("", labels, tuple(sayings), ()) for labels, sayings in said.items()]
    if encoder.model is pretrained.ENGLISH:
        return train_adapter(encoder, [*concepts, *learnt], effort.adapter_steps * 3 // 2)
    # The commonest commands have a hundred sayings in five languages, and each must be met often.
    return train_adapter(encoder, [*concepts, *learnt], effort.adapter_steps * 4, most_weight=200)


def _common_words() -> Any:
    texts = [markup.parse(line)[0] for line in markup.read_goals(DATA / "goals")["en"]]
    texts += [text for concept in markup.read_concepts(DATA) for text in concept.labels + concept.sayings]
    counts = Counter(word for text in texts for word in words(text) if word.isalpha() and word.isascii())
    return np.array([word for word, count in counts.most_common() if count >= 3])


def _baselines(query: str, names: Sequence[str], meaning: Meaning) -> dict[str, list[float]]:
    return {
        "word overlap": [(2 * coverage(query, name) + coverage(name, query)) / 3 for name in names],
        "untrained encoder": [meaning.plain(query, name) for name in names],
    }


def _record_cases(listings: Sequence[lists.Listing], meaning: Meaning) -> Iterator[Case]:
    random = Random(0)
    for number, listing in enumerate(listings):
        for phrase, records, right, as_written in lists.cases(listing, random):
            kept = [records[position] for position in record_features.shortlist(phrase, records, meaning)]
            answers = [*(record is right for record in kept), right is None]
            baselines = _baselines(phrase, [record.text for record in kept], meaning)
            yield Case(
                record_features.table(phrase, kept, meaning),
                answers,
                str(number % 5),
                "records" * as_written,
                baselines,
            )
