"""What makes a verdict unclear, and what a gate then returns."""

import itertools
import json
import os
import random
import statistics
from collections import Counter
from pathlib import Path

import pytest
from pytest import approx

from support import compare, error, output, prose, run, table, write

GATE = "--fail-on-regression"


def stacks(directory, name, repeats):
    """A repeat is the weight of `solve`, or the weights of several functions."""
    for index, weights in enumerate(repeats):
        weights = weights if isinstance(weights, dict) else {"solve": weights}
        write(directory / f"{name}-{index:02}.txt",
              "".join(f"main;{function} {round(weight)}\n" for function, weight in weights.items()))
    return f"{name}={directory}/{name}-*"


def pair(directory, old, new):
    return stacks(directory, "old", old), stacks(directory, "new", new)


def verdict_and_gate(*arguments):
    done = run("--json", GATE, *arguments)
    return json.loads(done.stdout)["runs"][1]["verdict"], done.returncode


STEADY = [1000, 1002, 1004, 1006, 1008]


@pytest.mark.parametrize("old, new, verdict, status", [
    ([*STEADY[:4], 2100], [2 * t for t in STEADY], "slower", 1),
    ([*STEADY[:4], 2100], [t + 30 for t in STEADY], "slower", 1),
    (STEADY[:3] + [2100], [2 * t for t in STEADY[:4]], "slower", 1),
    (STEADY, [100, *[2 * t for t in STEADY[1:]]], "slower", 1),
    (STEADY, [1001, 1003, 1005, 1007, 3000], "tie", 0),
    (STEADY[:2], [1003, 3000], "unclear", 2),
    ([1000, 3000], [2000, 2001], "unclear", 2),
    ([700, 900, 1000, 1300, 1500], [800, 1100, 1250, 1400, 1600], "unclear", 2),
    ([800, 1100, 1250, 1400, 1600], [700, 900, 1000, 1300, 1500], "unclear", 2),
    (STEADY, [700, 800, 900, 1000, 1050], "unclear", 0),
    ([900, 1000, 1100], [950, 1070, 1150], "unclear", 2),
    (STEADY[:3], [t + 70 for t in STEADY[:3]], "slower", 1),
], ids=range(12))
def test_repeats(tmp_path, old, new, verdict, status):
    assert verdict_and_gate(*pair(tmp_path, old, new)) == (verdict, status)


def test_a_stray_is_named(tmp_path):
    result = compare(*pair(tmp_path, [*STEADY[:4], 2100], STEADY))
    assert result.run("old")["stray_total"] == 2100 and "stray_total" not in result.run("new")
    assert "outlier" in result.notes and "old-04.txt" in result.notes


def test_an_unclear_verdict_says_what_would_settle_it(tmp_path):
    result = compare(*pair(tmp_path, [700, 900, 1000, 1300, 1500], [800, 1100, 1250, 1400, 1600]))
    assert result["summary"].startswith("It is unclear") and "measure 10 or more" in result.notes
    assert (result.run("new")["doubt"], result["explanations"]) == ("repeats", [])


def test_the_interval(tmp_path):
    """Welch's on the logarithms: equal variances, so t has 4 degrees of freedom."""
    entry = compare(*pair(tmp_path, [10000, 10100, 10201], [20000, 20200, 20402])).run("new")
    reach = 1.01 ** (2.776445 * (2 / 3) ** 0.5)
    assert [entry["delta_pct_low"], entry["delta_pct_high"]] == approx(
        [200 / reach - 100, 200 * reach - 100], abs=1e-3)
    assert "delta_pct_low" not in compare(*pair(tmp_path / "two", [10, 11], [12, 13])).run("new")


def samples(count, span=None, name="solve", lost=0, period=10 ** 7, module="/opt/app"):
    step = (span or count / 100) / count
    lines = [f"app 7 {50 + index * step:.6f}: {period} cpu-clock:  401000 {name} ({module})\n"
             for index in range(count)]
    return "".join(lines) + (f"app 7 50.500000: PERF_RECORD_LOST lost {lost}\n" if lost else "")


def texts(directory, old, new):
    return f"old={write(directory / 'old.txt', old)}", f"new={write(directory / 'new.txt', new)}"


@pytest.mark.parametrize("old, new, verdict, status, doubt", [
    (samples(400), samples(200, 8, lost=600), "unclear", 2, "lost_samples"),
    (samples(100, 4, lost=300), samples(400), "unclear", 2, "lost_samples"),
    (samples(400), samples(800, lost=100), "slower", 1, None),
    (samples(400), samples(400, lost=2), "tie", 0, None),
    (samples(400), samples(400, 12), "unclear", 2, "spans"),
    (samples(400), samples(560, 2.8), "unclear", 2, "spans"),
    (samples(400), samples(400) + samples(1, period=10 ** 13), "unclear", 2, "noise"),
    (samples(400) + samples(1, period=10 ** 13), samples(800), "unclear", 2, "noise"),
], ids=range(8))
def test_counts_in_doubt(tmp_path, old, new, verdict, status, doubt):
    inputs = texts(tmp_path, old, new)
    assert verdict_and_gate(*inputs) == (verdict, status)
    assert compare(*inputs).run("new").get("doubt") == doubt


def test_ranking_by_the_spans_or_the_count(tmp_path):
    inputs = texts(tmp_path, samples(400), samples(560, 2.8))
    assert "span 2.79 s" in prose(*inputs)
    assert verdict_and_gate(*inputs, "--rank-by", "cpu") == ("slower", 1)
    result = compare(*inputs, "--rank-by", "wall")
    assert (result["basis"], result.run("new")["verdict"]) == ("wall_time", "faster")
    assert result.contributions("new") == approx({"solve": -1.195}, abs=0.02)
    assert "estimated" in result.notes
    assert "no wall time" in error(*pair(tmp_path, [1], [2]), "--rank-by", "wall")


def test_sums_of_different_numbers_of_parts(tmp_path):
    inputs = pair(tmp_path, STEADY[:4], [2000])
    assert verdict_and_gate("--sum", *inputs) == ("unclear", 2)
    assert run("--sum", *inputs, "--fail-on-function", "50").returncode == 2


def report(*rows):
    return ("# Samples: 10K of event 'cycles'\n# Event count (approx.): 1000000000\n#\n"
            "# Overhead  Command  Shared Object  Symbol\n"
            + "".join(f"    {share:.2f}%  app      app            [.] {name}\n"
                      for name, share in rows))


@pytest.mark.parametrize("old, new, status, reason", [
    (report(("f", 94), ("g", 2)), report(("f", 53), ("g", 2), ("h", 45)), 1, "h grew by at least"),
    (report(("f", 94), ("g", 2)), report(("f", 95.5), ("g", 2), ("h", 2.5)), 2, "what h cost"),
    (report(("f", 70), ("g", 30)), report(("f", 70)), 2, "leaves out functions"),
    (samples(400), samples(400, name="[unknown]"), 2, "no name"),
    (samples(400, name="[unknown]"), samples(400), 2, "no name"),
    (samples(400), samples(200, lost=600), 2, "do not compare"),
], ids=range(6))
def test_the_function_gate_passes_only_what_it_saw(tmp_path, old, new, status, reason):
    done = run(*texts(tmp_path, old, new), "--fail-on-function", "50")
    assert done.returncode == status and reason in done.stderr


def test_a_function_without_its_name_is_unknown(tmp_path):
    result = compare(*texts(tmp_path, samples(400), samples(400, name="[unknown]")))
    assert result.function("solve")["status"] == {"new": "unknown"}
    assert "100% of new (mostly in app) has no function names" in result.notes


def test_two_repeats_that_both_grew_fail_the_function_gate(tmp_path):
    inputs = pair(tmp_path, [{"solve": 9000 + i, "pack": 200 + i} for i in range(4)],
                  [{"solve": 7400, "pack": 1800}, {"solve": 6600, "pack": 2600}])
    assert run(*inputs, "--fail-on-function", "50").returncode == 1


@pytest.mark.parametrize("rows, is_move", [
    ([("f", "binary", 10, 58), ("g", "binary", 50, None)], True),
    ([("f", "binary", None, 45), ("g", "binary", 50, None)], True),
    ([("f", "libcrypto.so.3", None, 45), ("g", "binary", 50, None)], False),
    ([("f", "binary", None, 100), ("g", "binary", 50, None)], False),
    ([("f", "binary", None, 50), ("g", "binary", 50, 90)], False),
], ids=range(5))
def test_inlining_is_named_only_where_it_could_be_the_cause(rows, is_move):
    result = compare("-", stdin=table(["old", "new"], [*rows, ("h", "binary", 40, 40)]))
    assert ("inlining" in [cause["kind"] for cause in result["causes"]]) == is_move


def test_a_saved_baseline_holds(tmp_path):
    old, new = pair(tmp_path, [1000], [2000])
    output(new, old, "-b", "old", "-o", tmp_path / "saved.json")
    assert run(tmp_path / "saved.json", GATE).returncode == 1
    assert run(tmp_path / "saved.json", GATE, "-b", "new").returncode == 0


def random_repeats(rng, factor):
    noise = rng.choice([0.003, 0.03, 0.15])
    growth = rng.choice([1, 1, 1.3, 2]) if factor != 1 else 1
    repeats = [{"solve": 80000 * factor * rng.lognormvariate(0, noise),
                "pack": 10000 * factor * growth * rng.lognormvariate(0, noise),
                "MPI_Wait": 5000 * factor} for _ in range(rng.randint(1, 6))]
    if rng.random() < 0.3:
        repeats[0] = scaled(repeats[0], 3)
    return repeats


def scaled(repeat, factor):
    return {function: weight * factor for function, weight in repeat.items()}


def random_pair(seed):
    rng = random.Random(seed)
    return rng, random_repeats(rng, 1), random_repeats(rng, rng.choice([0.9, 1.02, 1.07, 1.2, 2]))


def gates(*inputs):
    return [run(*inputs, *gate).returncode for gate in ([GATE], ["--fail-on-function", "25"])]


@pytest.mark.parametrize("seed", range(40))
def test_more_slowness_or_more_evidence_never_passes_a_failing_gate(tmp_path, seed):
    rng, old, new = random_pair(seed)
    one = rng.randrange(len(new))
    middle = {name: statistics.median(repeat[name] for repeat in new) for name in new[0]}
    worse = [[scaled(repeat, rng.uniform(1, 1.5)) for repeat in new],
             [scaled(repeat, 3 if index == one else 1) for index, repeat in enumerate(new)],
             [*new, middle]]
    before = gates(*pair(tmp_path, old, new))
    for index, repeats in enumerate(worse):
        after = gates(*pair(tmp_path / str(index), old, repeats))
        assert (1, 0) not in zip(before, after)


@pytest.mark.parametrize("seed", range(12))
def test_no_view_and_no_saving_changes_a_verdict_or_a_gate(tmp_path, seed):
    _, old, new = random_pair(seed)
    old, new = pair(tmp_path, old, new)
    expected = verdict_and_gate(old, new), gates(old, new)
    for view in (["-g", "module"], ["-g", "category", "-n", "1"], ["-g", "line", "--all"],
                 ["--filter", "solve", "-m", "coverage"], ["--function", "solve"]):
        assert (verdict_and_gate(old, new, *view), gates(old, new, *view)) == expected
    saved = write(tmp_path / "saved.json", output(old, new, "--json", "-g", "category"))
    assert (verdict_and_gate(saved), gates(saved)) == expected


@pytest.mark.parametrize("seed", range(30))
def test_unrelated_runs_never_strengthen_a_verdict(tmp_path, seed):
    rng, old, new = random_pair(seed)
    inputs = pair(tmp_path, old, new)
    others = [stacks(tmp_path, f"other{i}", random_repeats(rng, 1.5)) for i in range(8)]
    calls = [verdict_and_gate(*inputs, *others[:count])[0] in ("faster", "slower")
             for count in (0, 2, 8)]
    assert calls == sorted(calls, reverse=True)


def ten_repeats(case):
    if case == "seeded":
        rng = random.Random(1)
        return [100000 * rng.uniform(1, 1.08) for _ in range(10)]
    if not os.environ.get("OVDIFF_SAMPLES"):
        pytest.skip("OVDIFF_SAMPLES is not set")
    (entry,) = compare(Path(os.environ["OVDIFF_SAMPLES"]) / "maqao" / case)["runs"]
    return [10 ** 6 * repeat["wall_time_s"] for repeat in entry["measurements"]]


@pytest.mark.parametrize("case", ["seeded", "stability-2026-fortran", "stability-2026-cpp"])
@pytest.mark.parametrize("slowdown, stray, called", [
    (1, 1, None), (1, 3, None), (1.1, 3, "slower")])
def test_rates_over_every_split_of_ten_repeats(tmp_path, case, slowdown, stray, called):
    times = ten_repeats(case)
    times[3] *= stray
    stacks(tmp_path, "old", times)
    stacks(tmp_path, "new", [time * slowdown for time in times])
    counts = Counter()
    for side in itertools.combinations(range(10), 5):
        names = ["new" if index in side else "old" for index in range(10)]
        inputs = [f"{name}={tmp_path}/{name}-{index:02}.txt" for index, name in enumerate(names)]
        runs = json.loads(output("--json", "-b", "old", *inputs))["runs"]
        counts.update(entry["verdict"] for entry in runs if entry["name"] == "new")
    print(dict(counts))
    assert counts[called] == 252 if called else 252 - counts["tie"] <= 0.08 * 252


def test_a_change_behind_lost_names_is_not_put_on_other_functions(tmp_path):
    old = samples(1600) + samples(400, name="halo")
    new = samples(800, name="[unknown]") + samples(200, name="halo")
    (sentence,) = compare(*texts(tmp_path, old, new), "--rank-by", "cpu")["explanations"]
    assert sentence.startswith(
        "new gains most in functions that have no name in one build (-8.00 s)")
