"""Verdicts on repeats: the interval decides, and rounds are compared in pairs."""

import json
import random

import pytest
from pytest import approx

from support import FIXTURES, compare, output, run, write

GATE = "--fail-on-regression"
DRIFT = [10, 13, 9, 14, 11, 8, 12, 15, 10.5, 9.5]


def saved(path, **runs):
    """Writes ovdiff's JSON. A run is a list of times, or a dictionary of times by round."""
    def measurements(times):
        if times is None:
            return [{"failed": True}]
        if isinstance(times, dict):
            return [{"wall_time_s": time, "round": name} for name, time in times.items()]
        return [{"wall_time_s": time} for time in times]

    entries = [{"name": name, "measurements": measurements(times)} for name, times in runs.items()]
    return write(path, json.dumps({"format": "ovdiff", "version": 1, "complete": True,
                                   "runs": entries, "functions": []}))


def rounds(times, factor=1, recording="a"):
    return {f"{recording}/{index}": time * factor for index, time in enumerate(times)}


def test_pairs_cancel_drift_also_after_saving(tmp_path):
    first = saved(tmp_path / "a.json", old=rounds(DRIFT), new=rounds(DRIFT, 1.03))
    for path in (first, write(tmp_path / "again.json", output(first, "--json"))):
        new = compare(path).run("new")
        assert (new["verdict"], new["paired_rounds"], new["delta_pct"]) == ("slower", 10, 3)


def test_rounds_of_different_recordings_are_not_paired(tmp_path):
    path = saved(tmp_path / "a.json", old=rounds(DRIFT), new=rounds(DRIFT, 1.03, "b"))
    new = compare(path).run("new")
    assert new["verdict"] == "unclear" and "paired_rounds" not in new


def test_a_build_that_sat_out_is_ranked_by_the_rounds_that_it_shared(tmp_path):
    times = [10, 10.1, 10.2, 10, 10.1, 10.2] + [14] * 10
    result = compare(saved(tmp_path / "a.json", old=rounds(times), new=rounds(times[:6], 1.2)))
    new = result.run("new")
    assert new["total"] < result.run("old")["total"] and "medians" in result.notes
    assert (new["verdict"], new["rank"], new["delta_pct"]) == ("slower", 2, 20)
    assert "20.0% more" in result["summary"]


@pytest.mark.parametrize("side", ["old", "new"])
@pytest.mark.parametrize("outlier", [0.5, 1.08, 3])
@pytest.mark.parametrize("factor, verdict", [(1, "tie"), (1.03, "slower")])
def test_one_outlier_neither_hides_nor_makes_a_change(tmp_path, side, outlier, factor, verdict):
    noisy = [time * (1 + index % 3 / 1000) for index, time in enumerate(DRIFT[:6])]
    runs = {"old": rounds(DRIFT[:6]), "new": rounds(noisy, factor)}
    runs[side]["a/2"] *= outlier
    assert compare(saved(tmp_path / "a.json", **runs)).run("new")["verdict"] == verdict


def test_two_slow_repeats_in_five_are_the_programs_behaviour():
    done = run(FIXTURES / "verdicts" / "bimodal.json", GATE, "--json")
    result = json.loads(done.stdout)
    assert (done.returncode, result["runs"][1]["verdict"]) == (2, "unclear")
    assert "10 or more repeats" in result["notes"][0]


def test_no_note_denies_an_overlap():
    result = compare(FIXTURES / "verdicts" / "hyperfine-overlap.json")
    assert result.run("new")["verdict"] == "slower"
    assert "outlier: repeat 1 of old" in result.notes and "overlap" not in result.notes


def test_a_tie_says_what_it_rules_out(tmp_path):
    result = compare(saved(tmp_path / "a.json", old=[100, 101, 102], new=[101, 102, 103]))
    new = result.run("new")
    assert [new["delta_pct_low"], new["delta_pct_high"]] == approx([-1.24, 3.27], abs=0.01)
    assert "new is no more than 3.3% slower or 1.3% faster." in result["summary"]


def test_a_change_that_could_be_chance_decides_nothing(tmp_path):
    old, new = [100, 101, 102, 103, 104], [103, 104, 105, 106, 107]
    assert run(saved(tmp_path / "two.json", old=old, new=new), GATE).returncode == 1
    others = {f"same{index}": old for index in range(8)}
    result = compare(saved(tmp_path / "ten.json", old=old, new=new, **others), GATE)
    assert (result.run("new")["verdict"], result.run("new")["probable"]) == ("slower", True)
    assert result["summary"].startswith("No build clearly") and "could be chance" in result.notes


@pytest.mark.parametrize("new", [[2.1, 3.4, 5.6], [0.18, 0.3, 0.48]])
def test_a_large_change_that_could_be_chance_is_not_told_as_a_tie(tmp_path, new):
    old = [1, 1.1, 0.9]
    summary = compare(saved(tmp_path / "a.json", old=old, new=new, same=old))["summary"]
    assert "It is unclear how" in summary and "no more than" not in summary


def test_the_headline_says_that_a_large_change_could_be_chance(tmp_path):
    old = [1, 1.001, 0.999]
    path = saved(tmp_path / "a.json", old=old, new=[2, 3.3, 5], same=old, also=old)
    summary = compare(path)["summary"]
    assert "It is unclear how new compares" in summary and "but that could be chance" in summary


@pytest.mark.parametrize("seed", range(12))
def test_interval_p_value_and_verdict_agree(tmp_path, seed):
    rng = random.Random(seed)
    threshold = rng.choice([None, 3, 15])

    def draw(factor, recording):
        noise = rng.choice([0.003, 0.02, 0.1])
        times = [factor * rng.lognormvariate(0, noise) for _ in range(rng.randint(3, 9))]
        times[0] *= rng.choice([1, 1, 3])
        return rounds(times, recording=recording)

    runs = {f"r{index}": draw(rng.uniform(0.85, 1.15), rng.choice("ab")) for index in range(30)}
    options = ["--threshold", threshold] if threshold else []
    result = compare(saved(tmp_path / "a.json", old=draw(1, "a"), **runs), *options)
    for entry in result["runs"][1:]:
        low, change, high = (entry["delta_pct" + end] for end in ("_low", "", "_high"))
        assert low <= change <= high and (low > 0 or high < 0) == (entry["p_value"] < 0.05)
        if entry["p_value"] < 0.05 and abs(change) >= (threshold or 1):
            assert entry["verdict"] == ("slower" if low > 0 else "faster")
        else:
            is_narrow = max(high, -low) <= max(10, threshold or 0)
            assert entry["verdict"] == ("tie" if is_narrow else "unclear")


@pytest.mark.parametrize("runs, options, status", [
    ({"main": None, "pr": [1]}, [], 0),
    ({"main": None, "pr": [1]}, ["--fail-on-function", "50"], 0),
    ({"main": None, "pr": [1]}, ["--baseline", "pr"], 1),
    ({"main": [1], "pr": None}, [], 1),
    ({"main": None, "a": [1], "b": None}, [], 1),
    ({"main": None, "a": [1], "b": [2]}, [], 1),
], ids=range(6))
def test_mending_a_failed_baseline_passes_also_after_saving(tmp_path, runs, options, status):
    done = run(saved(tmp_path / "a.json", **runs), GATE, "--json", *options)
    assert (done.returncode, "pr works where main failed" in done.stdout) == (status, not status)
    assert run("-", GATE, stdin=done.stdout).returncode == status


def test_the_function_gate_does_not_pass_a_run_without_functions(tmp_path):
    profile = compare(f"old={FIXTURES}/verdicts/unlisted-old.csv")
    profile["runs"].append(profile["runs"][0] | {"name": "new"})
    done = run("-", "--fail-on-function", "50", stdin=json.dumps(profile))
    assert done.returncode == 2 and "new or its baseline lists no functions" in done.stderr


def sampled(directory, name, repeats):
    """Writes perf reports. A repeat has each function's number of samples."""
    for index, counts in enumerate(repeats):
        total = sum(counts)
        write(directory / f"{name}-{index:02}.txt",
              f"# Samples: {total} of event 'cycles'\n# Event count (approx.): {total * 1000}\n#\n"
              "# Overhead  Command  Shared Object  Symbol\n" + "".join(
                  f"    {100 * count / total:5.2f}%  app      app            [.] f{function}\n"
                  for function, count in enumerate(counts)))
    return f"{name}={directory}/{name}-*"


@pytest.mark.parametrize("old, new, status, reason", [
    ([8, 7, 9, 8, 8], [13, 12, 14, 13, 13], 0, ""),
    ([40, 38, 42, 41, 39], [80, 77, 84, 79, 80], 1, "f0 grew by 100.0% in new"),
    ([40, 38, 42, 41, 39], [30, 120, 45, 110, 70], 2, "not confirmed"),
    ([40, 38, 42, 41, 39], [20, 90, 30, 85, 45], 2, "noise could hide growth of f0"),
], ids=["too small to matter", "doubled", "erratic", "erratic and seemingly fine"])
def test_doubt_about_a_function_stops_a_gate_only_if_it_matters(tmp_path, old, new, status, reason):
    inputs = [sampled(tmp_path, name, [[count] + [10] * 79 for count in counts])
              for name, counts in (("old", old), ("new", new))]
    done = run(*inputs, "--fail-on-function", "50")
    assert done.stdout and done.returncode == status and reason in done.stderr
