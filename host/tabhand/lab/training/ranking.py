"""Builds the ranker: tunes its encoder, then trains its network on apps that the encoder has not met."""

import gettext
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from random import Random
from typing import Any

from tabhand.decision.builtin import eligibility
from tabhand.decision.builtin.controls import Control, View
from tabhand.decision.builtin.features import MATCHES, Question
from tabhand.decision.builtin.tasks import Task
from tabhand.lab import markup
from tabhand.lab.errands import APPS_HOME, task_files
from tabhand.lab.graphs.graph import Graph
from tabhand.lab.training import crawl, examples, trajectories
from tabhand.lab.training.adapter import Remembering
from tabhand.lab.training.examples import Example, task_of
from tabhand.lab.training.layouts import is_state
from tabhand.lab.training.outlines import Node, read_outlines
from tabhand.lab.training.scorers import Case, train_scorer
from tabhand.lab.training.tuning import Group, Heads, Pair, tune
from tabhand.models.encoder import Encoder
from tabhand.models.meaning import Meaning
from tabhand.models.weights import ENGLISH, Pretrained
from tabhand.protocol.table import Page
from tabhand.text.words import coverage

Report = Callable[[str, dict[str, float]], None]
_LOCALES = ("de", "es", "fr", "zh_Hans", "zh_CN")


@dataclass(frozen=True)
class Effort:
    steps: int = 700
    head_steps: int = 900
    outlined: int = 3000
    """Goals from the outlines that the encoder has not met."""
    generated: int = 5000
    crawled: int = 200
    """For each app with a graph."""


def _sayings(task: Task) -> list[str]:
    named = f"new {task.kind}" if task.act == "create" else task.target or task.kind
    return [text for text in (named, f"{task.target} {task.kind}".strip(), task.gist) if text]


def _goals(app: Node, is_english: bool) -> list[tuple[Node, str, str]]:
    goals = [(node, goal, option) for node in app.walk() for goal, option in node.goals]
    return [goal for goal in goals if not is_english or goal[1].isascii()]


def _outlined(app: Node, is_english: bool) -> Group:
    pairs = []
    for node, goal, option in _goals(app, is_english):
        task, ways = task_of(goal), [part.label for part in node.path[1:-1] if is_state(part) and part.label]
        around = next((part.label for part in reversed(node.path[1:-1]) if part.label), "")
        labels = [node.label, f"{around}: {node.label}" if around else node.label, *filter(None, [node.help])]
        if node.label and node is not app:
            pairs.append(Pair(_sayings(task), labels, ways if node.role != "link" else [*ways, node.label]))
        if option and task.value:
            pairs.append(Pair([task.value], [option], [node.label]))
        rows = next((n for n, part in enumerate(node.path) if part.role == "rows"), 0)
        if (to_list := [p.label for p in node.path[1:rows] if p.label]) and (task.kind or task.record):
            pairs.append(Pair([text for text in (task.kind, task.record) if text], [], to_list))
    return Group(
        pairs, [node.label for node in app.walk() if node.label and node.role not in ("app", "rows")]
    )


def _on_real_pages(data: Path) -> Iterator[Group]:
    by_app: dict[str, list[Pair]] = {}
    for sheet in crawl.read_sheets(data):
        for example in examples.written(sheet, View(Page(table="", url=""))):
            labels = [answer.rpartition(" -> ")[2] for answer in example.answers]
            is_option = bool(example.task.value) and any(" -> " in answer for answer in example.answers)
            if labels and (said := [example.task.value] if is_option else _sayings(example.task)):
                pair = Pair(said, [], labels) if example.role == "way" else Pair(said, labels)
                by_app.setdefault(sheet.app, []).append(pair)
    return map(Group, by_app.values())


def _translations(apps: Sequence[str]) -> list[Pair]:
    """The short strings of the open apps' own interfaces, as installed. They are in no file of ours."""
    said: dict[str, set[str]] = {}
    for app in apps:
        for path in sorted((APPS_HOME / "opt" / app).rglob("*.mo")):
            if path.parent.parent.name in _LOCALES:
                with path.open("rb") as file:
                    catalogue = vars(gettext.GNUTranslations(file))["_catalog"]
                for label, text in catalogue.items():
                    if isinstance(label, str) and label.replace(" ", "").isalpha() and label.count(" ") < 3:
                        said.setdefault(label, set()).add(text)
    return [Pair(sorted(texts), [label]) for label, texts in said.items() if all(texts)]


def _of_concepts(concepts: Sequence[markup.Concept]) -> Group:
    pairs = [
        Pair([*c.sayings, *c.labels], c.labels, c.labels if c.kind == "place" else c.ways) for c in concepts
    ]
    return Group([pair for pair in pairs for _ in range(min(len(pair.sayings) // 4, 8))])


def case_of(example: Example, meaning: Meaning) -> Case | None:
    task, view = example.task, example.view
    among: list[Control] = {
        "control": lambda: eligibility.serving(task, view),
        "way": lambda: eligibility.leading(view),
        "save": lambda: eligibility.sending(task, view, example.after),
        "confirm": lambda: [c for c in view.controls if c.is_pressable and c.element.state == "ready"],
    }[example.role]()
    among = [c for c in among if example.scope is None or c.element.index in example.scope]
    is_none = not (example.answers or example.indices)
    question = Question(task, view, meaning, example.role, example.after)
    if not (is_none or any(map(example.is_right, among))) or not (controls := question.shortlist(among)):
        return None
    right = [any(map(example.is_right, (control, *control.twins))) for control in controls]
    query = f"{task.target or task.kind} {task.value}".strip() or task.gist
    names = [control.full_name if task.value else control.label for control in controls]
    overlap = [(2 * coverage(query, name) + coverage(name, query)) / 3 for name in names]
    kind = (
        f"{example.role}, {'outlines' if example.view.page.url.startswith('https://app.') else 'real pages'}"
    )
    return Case(
        question.table(controls),
        [*right, is_none],
        example.app,
        kind if example.written else "",
        {"word overlap": overlap},
        question.label_vectors(controls).astype("float16"),
    )


def with_small_pages(cases: Sequence[Case]) -> list[Case]:
    """Among a few controls one is always the least unlike, and that is no reason to press it."""
    random, small = Random(0), []
    for case in cases:
        wrong = [row for row, is_right in enumerate(case.right[:-1]) if not is_right]
        if not (case.kind.startswith("control") and wrong and any(case.right)):
            continue
        rows = random.sample(wrong, min(len(wrong), random.randint(1, 4)))
        if not case.right[-1] and random.random() < 0.55:
            rows = [*rows[1:], list(case.right).index(True)]
        table, right = case.table[[*rows, -1]], [case.right[row] for row in rows]
        matches = table[:-1, :MATCHES]
        table[:-1, MATCHES : 2 * MATCHES] = matches - matches.max(axis=0)
        small.append(Case(table, [*right, not any(right)], case.group, "", {}, case.labels[[*rows, -1]]))
    return [*cases, *small]


def _examples(
    data: Path, generator: examples.Generator, outlines: Sequence[Node], is_english: bool, effort: Effort
) -> Iterator[Example]:
    random, sheets = Random(0), crawl.read_sheets(data)
    pages = [(sheet.app, View(page)) for sheet, page in zip(sheets, crawl.tables(sheets), strict=True)]
    for sheet, (_, view) in zip(sheets, pages, strict=True):
        yield from examples.written(sheet, view)
    for app in outlines:
        goals = _goals(app, is_english)
        share = random.sample(goals, min(len(goals), effort.outlined // len(outlines)))
        yield from trajectories.Outlined(app, random).examples(share)
    for name in _open_apps():
        graph = Graph.of(name)
        yield from trajectories.crawled(name, graph, generator, random, effort.crawled)
        yield from trajectories.played(name, graph, generator)
        yield from trajectories.solved(name, graph)
        states = random.sample(sorted(graph.pages), min(25, len(graph.pages)))
        pages += [(name, View(graph.pages[state])) for state in states]
    makers = (
        generator.named,
        generator.paraphrased,
        generator.on_the_way,
        generator.made,
        generator.absent,
        generator.saved,
    )
    for make in random.choices(makers, (14, 7, 4, 1, 1, 3), k=effort.generated):
        if example := make(*random.choice(pages)):
            yield example


def _open_apps() -> list[str]:
    return [name for name, spec in task_files().items() if not spec.held_out]


def build_ranker(
    model: Pretrained, data: Path, common_words: Any, report: Report, effort: Effort
) -> dict[str, Any]:
    is_english, outlines, concepts = model is ENGLISH, read_outlines(data), markup.read_concepts(data)
    if is_english:
        concepts = [replace(c, sayings=tuple(filter(str.isascii, c.sayings))) for c in concepts]
    # The network learns how far to trust the encoder, so it must meet it on apps and sayings new to it.
    seen, unseen = markup.split_concepts(concepts)
    withheld = outlines[::4]
    groups = [_outlined(app, is_english) for app in outlines if app not in withheld]
    groups += [] if is_english else [Group(_translations(_open_apps()))]
    # The larger encoder would take three times as long to tune, and a second copy of it in memory.
    changes = tune(Encoder(model), [*groups, _of_concepts(seen)], effort.steps) if is_english else {}
    encoder, heads = Remembering(model, changes), Heads(768)
    blind = heads.learn(encoder, [*groups, *[_of_concepts(seen)] * 2], effort.head_steps, 3e-3)
    meaning = Meaning(encoder, {**blind, "common_words": common_words}, 10**6)
    clauses = [c for line in markup.read_goals(data / "goals")["en"][::5] for c in markup.read_clauses(line)]
    values = [value for clause in clauses if clause.act == "fill" for value in clause.all("V")]
    kinds = sorted({c.all("K")[0].lower() for c in clauses if c.act == "create" and c.all("K")})
    generator = examples.Generator(unseen, values, kinds, meaning)
    cases = [case_of(each, meaning) for each in _examples(data, generator, withheld, is_english, effort)]
    network, figures = train_scorer("rank", with_small_pages(list(filter(None, cases))))
    for kind, its_figures in figures.items():
        report(f"{model.name} ranker, {kind}", its_figures)
    # What was withheld is learnt last, among the rest, and gently, so that the network still fits.
    new = [*(_outlined(app, is_english) for app in withheld), *_on_real_pages(data)]
    everything = [*groups, *new, *new, *[_of_concepts(concepts)] * 3]
    return network | changes | heads.learn(encoder, everything, effort.head_steps // 2, 1.5e-3)
