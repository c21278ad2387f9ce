"""`tabhand bench crawl`, `play`, `graphs` and `rules`: record page graphs, and replay errands over them."""

from collections import Counter
from typing import Annotated

import typer

from tabhand.apps.terminal import say
from tabhand.lab.commands.bench import Apps, Ids, bench, split


@bench.command()
def crawl(apps: Apps = None, steps: Annotated[int, typer.Option(min=4, help="For each app.")] = 60) -> None:
    """Walk the open apps by their harmless links, and keep the pages as graphs."""
    from tabhand.lab.bench.errands import select
    from tabhand.lab.graphs import crawling

    for name in dict.fromkeys(spec.name for spec, _ in select(split(apps), held_out=False)):
        graph = crawling.crawl(name, steps)
        say(f"{name}: {len(graph.pages)} states, {len(graph.edges)} steps")


@bench.command()
def play(apps: Apps = None, rounds: Annotated[int, typer.Option(min=1, help="For each app.")] = 20) -> None:
    """Change fields of the open apps at random, and add the changes that they stored to their graphs."""
    from tabhand.lab.bench.errands import select
    from tabhand.lab.graphs import playing

    for name in dict.fromkeys(spec.name for spec, _ in select(split(apps), held_out=False)):
        say(f"{name}: {len(playing.play(name, rounds).plays)} stored changes")


@bench.command()
def graphs(
    apps: Apps = None,
    ids: Ids = None,
    gold_parse: Annotated[bool, typer.Option(help="Take each goal's reading from its task file.")] = False,
) -> None:
    """Replay the errands that `bench errands --record` has played, without a browser."""
    from tabhand.lab.bench.errands import select
    from tabhand.lab.graphs.graph import Graph
    from tabhand.lab.graphs.replay import replay

    selection, outcomes = select(split(apps), (), split(ids), False), Counter[str]()
    known = {name: Graph.of(name) for name in {spec.name for spec, _ in selection}}
    for spec, task in selection:
        if task.id in (graph := known[spec.name]).runs:
            outcome, result = replay(graph, task, gold_parse)
            outcomes[outcome] += 1
            say(f"{outcome:<8}{spec.name}/{task.id}  {result.status}: {result.reason}")
    say(", ".join(f"{count} {name}" for name, count in outcomes.items()) or "No errand has been recorded.")


@bench.command()
def rules(apps: Apps = None) -> None:
    """Replay the recorded errands without each of the policy's hand-written rules in turn."""
    from tabhand.lab.bench.errands import select
    from tabhand.lab.graphs.graph import Graph
    from tabhand.lab.graphs.replay import replay
    from tabhand.lab.graphs.rules import costs

    selection = select(split(apps), held_out=False)
    known = {name: Graph.of(name) for name in {spec.name for spec, _ in selection}}
    errands = {
        f"{spec.name}/{task.id}": lambda graph=known[spec.name], task=task: replay(graph, task)[0]
        for spec, task in selection
        if task.id in known[spec.name].runs
    }
    for cost in costs(errands):
        examples = " ".join(cost.lost[:2])
        say(f"{cost.rule:<36}spoke in {cost.spoke:>3}, needed by {len(cost.lost):>3}  {examples}")
