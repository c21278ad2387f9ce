import stat
import subprocess
import sys

from tabhand.lab.bench.report import read_records


def tabhand(*arguments):
    command = [
        sys.executable,
        "-c",
        "from tabhand.apps.cli import main; main()",
        "bench",
        *map(str, arguments),
    ]
    return subprocess.run(command, capture_output=True, text=True, timeout=600)


def test_a_bench_drives_the_real_extension_and_host(tmp_path):
    out = tmp_path / "results.jsonl"
    ran = tabhand("miniwob", "--task", "click-test-2", "--seeds", 2, "--decider", "builtin", "--out", out)
    assert ran.returncode == 0, ran.stderr
    cold, warm = read_records(out)
    assert (cold.cold, warm.cold) == (True, False)
    assert cold.passed and warm.passed, ran.stderr
    assert len(warm.cards) == 1
    assert warm.first_card_ms > 0
    assert "2/2" in ran.stdout
    assert stat.S_IMODE(out.stat().st_mode) == 0o600
    assert tabhand("report", out).stdout == ran.stdout


def test_a_mistyped_filter_leaves_earlier_results_alone(tmp_path):
    out = tmp_path / "results.jsonl"
    out.write_text("earlier")
    ran = tabhand("errands", "--app", "trak", "--out", out)
    assert ran.returncode == 1
    assert ran.stderr.startswith("There is no app named trak.")
    assert out.read_text() == "earlier"


def test_no_other_command_loads_the_lab():
    script = "import sys, tabhand.apps.cli as cli; cli.build_app(); print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    assert "tabhand.apps.cli.demo" in loaded and "tabhand.lab" not in loaded
