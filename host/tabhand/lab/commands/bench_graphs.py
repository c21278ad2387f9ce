"""`tabhand bench crawl` and `bench graphs`: record page graphs, and replay errands over them."""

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
