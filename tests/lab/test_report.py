import pytest
from rich.console import Console
from tabhand.lab.bench.episodes import Labels, Record
from tabhand.lab.bench.report import figures, percentile, print_report, read_records, wilson_interval
from tabhand.protocol.base import TabhandError
from tabhand.protocol.runs import Step, Timings


def record(tier="direct", app="shop", held_out=False, lang="en", status="done", observe=10, **rest):
    ms = Timings(observe=observe, decide=5, act=100, settle=1000)
    step = Step(operation="click", label="Go", summary="Click Go", decided_by="rule", probability=None, ms=ms)
    labels = Labels(app=app, task="t", tier=tier, lang=lang, held_out=held_out)
    return Record(labels=labels, status=status, reason="", steps=[step], **rest)


def test_statistics_match_known_values():
    assert [percentile(range(100, 0, -1), percent) for percent in (50, 95)] == [50, 95]
    assert percentile([7], 95) == 7
    assert wilson_interval(8, 10) == pytest.approx((0.4902, 0.9433), abs=1e-4)


def test_a_cold_start_stays_out_of_the_warm_figures():
    shown = figures([record(cold=True, observe=900, first_card_ms=1500), record(first_card_ms=200), record()])
    assert shown["observe + decide, warm"] == "p50 15 ms, p95 15 ms (n=2)"
    assert shown["start to first card, warm"] == "p50 200 ms, p95 200 ms (n=1)"
    assert shown["start to first card, cold"] == "p50 1500 ms, p95 1500 ms (n=1)"
    assert shown["host memory, peak"] == "not measured"


def test_the_report_splits_the_sets_and_leaves_out_what_did_not_run():
    console = Console(record=True, width=100)
    records = [
        record(passed=True, cards=["a", "b", "c"]),
        record(false_done=True, lang="de"),
        record("steps", "[/mail]", held_out=True, passed=True),
        record(status="not_run"),
    ]
    print_report(records, console)
    lines = [" ".join(line.split()) for line in console.export_text().splitlines()]
    assert "open apps 1/2 50% 9-91% 1 1.5" in lines
    for start in (
        "held-out apps 1/1",
        "[/mail] (held out) 1/1",
        "language de 0/1",
        "all 2/3",
        "1 of 4 episodes",
    ):
        assert any(line.startswith(start) for line in lines), start


def test_a_damaged_results_file_names_the_line(tmp_path):
    path = tmp_path / "results.jsonl"
    path.write_text(record().model_dump_json() + "\n{")
    with pytest.raises(TabhandError, match="Line 2"):
        read_records(path)
