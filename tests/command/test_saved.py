"""Whatever ovdiff writes as JSON, it reads again; so does every later release."""

import json
import os
import random
import subprocess
from collections import Counter
from pathlib import Path

import pytest
from pytest import approx

from support import (FIXTURES, OVDIFF, TEALEAF, compare, error, experiment, output, run, script,
                     table, write)

GROUPINGS = ["function", "symbol", "source", "module", "category", "loop", "line"]
GATES = ["--fail-on-regression", "--fail-on-function", "20"]
SAMPLES = Path(os.environ.get("OVDIFF_SAMPLES") or "/nonexistent")
OWN = [TEALEAF, FIXTURES / "report", FIXTURES / "single", FIXTURES / "uneven-loops",
       *sorted(FIXTURES.glob("*.txt")), *sorted(FIXTURES.glob("*.csv")),
       FIXTURES / "stacks.folded", *sorted(FIXTURES.glob("others/*")),
       *sorted((FIXTURES.parent / "fuzz" / "corpus").glob("recording-*"))]


def check_round_trip(inputs, grouping):
    """Returns False if the inputs cannot be grouped so."""
    first = run("--json", "-g", grouping, *inputs)
    if not first.stdout:
        assert grouping != "function", first.stderr
        return False
    for gates in ([], GATES):
        direct = run("--json", *gates, *inputs)
        again = run("--json", *gates, "-", stdin=first.stdout)
        assert (again.returncode, bool(again.stdout)) == (direct.returncode, bool(direct.stdout))
        if direct.stdout:
            assert outcomes(again.stdout) == outcomes(direct.stdout)
    return True


def outcomes(text):
    return [(entry["name"], entry["rank"], entry["verdict"], entry["total"],
             {term["name"]: round(term["delta"], 6) for term in entry["contributions"]})
            for entry in json.loads(text)["runs"]]


@pytest.mark.parametrize("path", OWN, ids=lambda path: path.name)
def test_every_reader_and_grouping_reads_back(path):
    assert sum(check_round_trip([path], grouping) for grouping in GROUPINGS) >= 1


@pytest.mark.skipif(not SAMPLES.is_dir(), reason="OVDIFF_SAMPLES is not set")
@pytest.mark.parametrize("grouping", ["source", "loop"])
@pytest.mark.parametrize("case", ["cmp-2026-cpp-clones", "cmp-2026-mpi-vs-cpp",
                                  "csv-2026-cpp-pair"])
def test_real_loops_read_back(case, grouping):
    folder = SAMPLES / "maqao" / case
    names = json.loads((folder / "expected.json").read_text())["input"]
    assert check_round_trip([folder / name for name in names], grouping)


@pytest.mark.parametrize("seed", range(6))
def test_random_repeats_read_back(tmp_path, seed):
    chance, inputs = random.Random(seed), []
    for build in range(chance.randint(2, 3)):
        for repeat in range(chance.randint(1, 5)):
            path = tmp_path / f"{build}.{repeat}"
            costs = [(name, chance.randint(20, 30) * (1 + build * (name == "solve")))
                     for name in ["solve", *chance.sample(["halo", "pack", "gomp_wait"], 2)]]
            if seed % 2:
                experiment(path, costs, wall=sum(cost for _, cost in costs) + chance.random())
            else:
                write(path, script([(f"{name} main", cost) for name, cost in costs]))
            inputs.append(f"b{build}={path}")
    assert check_round_trip(inputs, chance.choice(GROUPINGS[:5]))


def measured(saved):
    """The totals of each repeat, and each symbol's cost, however the rows are grouped."""
    figures = Counter()
    for entry in saved["runs"]:
        for key in ("wall_time_s", "profiled_time_s", "events"):
            values = sorted(repeat[key] for repeat in entry["measurements"] if key in repeat)
            figures.update({(entry["name"], key, i): value for i, value in enumerate(values)})
    for row in saved["functions"]:
        for name, cell in row["runs"].items():
            for symbol in cell["symbols"]:
                for repeat in filter(None, symbol.get("repeats", [symbol])):
                    for key in ("time_s", "max_time_s", "events"):
                        figures[name, symbol["name"], key] += repeat.get(key, 0)
    return {key: value for key, value in figures.items() if value}


@pytest.mark.parametrize("path", [FIXTURES / "version-1.json",
                                  *sorted(FIXTURES.glob("saved-1.1.0/*.json"))],
                         ids=lambda path: path.name)
def test_what_an_earlier_release_wrote_opens_whole(path):
    saved = measured(json.loads(path.read_text()))
    assert saved and measured(compare(path)) == approx(saved)


@pytest.mark.parametrize("unknown", ['"a]}\\"\\\\"', '[{"x": [1, "]"]},\n null]', "-1.5e3\n", "{}",
                                     '"' + "x" * 400_000 + '"'], ids=range(5))
def test_keys_of_a_later_release_are_passed_over(unknown):
    saved = (FIXTURES / "version-1.json").read_text()
    later = saved.replace('"runs":', f'"l\\u0061ter": {unknown}, "runs":')
    assert compare("-", stdin=later) == compare("-", stdin=saved)
    assert f"stdin:{later.count(chr(10)) + 1}: text follows" in error("-", stdin=later + "x")


def test_symbols_that_few_repeats_have_take_little_room(tmp_path):
    def saved(repeats):
        return output("--json", *[
            f"jit={write(tmp_path / str(i), f'main;run {50 + i}{chr(10)}main;stub_{i} 9')}"
            for i in range(repeats)])

    few, many = saved(100), saved(400)
    assert len(many) < 4.2 * len(few)
    assert compare("-", stdin=many) == json.loads(many)


def test_a_long_list_is_the_same_on_any_number_of_threads():
    rows = table(["a", "b"], [(f"f{i}", "app", i % 97, i % 89) for i in range(7000)])
    core = str(min(os.sched_getaffinity(0)))
    alone = subprocess.run(["taskset", "-c", core, OVDIFF, "--json", "-"],
                           input=rows, text=True, capture_output=True)
    assert alone.stdout == output("--json", "-", stdin=rows)
    assert len(json.loads(alone.stdout)["functions"]) == 7000
