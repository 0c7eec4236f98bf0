"""Repeats, the gates, saved results and sums of parts."""

import json
import os
import random
import shutil
import subprocess

import pytest

from support import (FIXTURES, OVDIFF, TEALEAF, compare, error, experiment, need, output,
                     peak_kilobytes, prose, run, script, table, write)


def repeats(directory, name, count, solve=8, extra=()):
    rng = random.Random(name)
    for index in range(count):
        rows = [("solve", solve * rng.uniform(0.995, 1.005)), ("halo", rng.uniform(1.98, 2.02)),
                *extra[index:index + 1]]
        experiment(directory / f"{name}{index}", rows, wall=sum(row[1] for row in rows))
    return f"{name}={directory}/{name}*"


def test_repeats_find_a_change_under_the_threshold(tmp_path):
    inputs = repeats(tmp_path, "old", 5), repeats(tmp_path, "new", 5, solve=8.2)
    result = compare(*inputs)
    new = result.run("new")
    assert (new["verdict"], new["decided_by"], new["repeats"]) == ("slower", "interval", 5)
    assert new["p_value"] < 0.001 and 1 < new["delta_pct_low"] < 2 < new["delta_pct_high"] < 3
    assert new["min_total"] < new["total"] < new["max_total"]
    marks = {row["name"]: row["runs"]["new"]["significant"] for row in result["functions"]}
    assert marks == {"solve": True, "halo": False}
    assert "Range Repeats" in prose(*inputs)
    assert compare(*inputs, "--threshold", "5").run("new")["verdict"] == "tie"


def test_a_lead_within_the_spread_of_the_repeats_is_not_clear(tmp_path):
    for name, solve, halos in (("old", 8, (1, 3, 2, 1.5, 2.5)), ("new", 9, (2.8, 1.8, 1, 3, 1.2))):
        for index, halo in enumerate(halos):
            rows = [("solve", solve + index / 100), ("halo", halo)]
            experiment(tmp_path / f"{name}{index}", rows, wall=solve + halo + 0.1)
    result = compare(f"old={tmp_path}/old*", f"new={tmp_path}/new*")
    leads = {row["name"]: (row["fastest"], row["fastest_is_clear"]) for row in result["functions"]}
    assert leads == {"solve": ("old", True), "halo": ("new", False)}


def test_too_few_repeats_say_how_many_it_takes(tmp_path):
    result = compare(repeats(tmp_path, "old", 2), repeats(tmp_path, "new", 2, solve=8.2))
    assert result.run("new")["verdict"] == "tie" and "6 repeats" in result.notes


def test_more_runs_make_the_test_stricter(tmp_path):
    entry = compare(*[repeats(tmp_path, name, 5, 8 + i) for i, name in enumerate("abcd")]).run("b")
    assert entry["adjusted_p_value"] / entry["p_value"] == pytest.approx(3, rel=1e-5)


def test_a_function_missing_from_a_repeat_drew_no_samples(tmp_path):
    result = compare(repeats(tmp_path, "old", 5, extra=[("rare", 1)] * 2))
    assert result.function("rare")["runs"]["old"]["time_s"] == 0


def test_repeats_must_count_the_same_thing():
    assert "other repeats" in error(f"a={FIXTURES}/script.txt", f"a={FIXTURES}/lprof_functions.csv")
    assert "none matches" in error(f"a={FIXTURES}/nothing*")


def times(*rows):
    return table(["old", "new"], [(name, "binary", *pair) for name, *pair in rows])


@pytest.mark.parametrize("options, text, status, reason", [
    ("--fail-on-regression", times(("f", 100, 120)), 1, "new is slower"),
    ("--fail-on-regression", times(("f", 100, 103)), 0, ""),
    ("--fail-on-regression", times(("f", 100, 50)), 0, ""),
    ("--fail-on-regression", (FIXTURES / "qaas_compilers.csv").read_text(), 1, "icx_1 failed"),
    ("--fail-on-regression -r old", times(("f", 1, 1)), 2, "only one build"),
    ("--fail-on-regression", "Name\tCoverage (%)\n\ta\tb\nf\t90\t80\n", 2, "cannot be ranked"),
    ("--fail-on-function 20", times(("f", 90, 87), ("g", 10, 13)), 1, "g grew by 30.0% in new"),
    ("--fail-on-function 20", times(("f", 99, 99), ("g", 0.2, 0.6)), 0, ""),
    ("--fail-on-function 20 --function-floor 0.5", times(("f", 99, 99), ("g", 0.2, 0.6)), 1, "g "),
    ("--fail-on-function 20", times(("f", 10, 60), ("inlined", 50, None)), 0, ""),
    ("--fail-on-function 20 --filter f", times(("f", 90, 87), ("g", 10, 13)), 1, "g grew"),
], ids=range(11))
def test_gates(options, text, status, reason):
    done = run("-", "--json", *options.split(), stdin=text)
    assert (done.returncode, bool(done.stderr)) == (status, bool(reason)) and reason in done.stderr
    assert json.loads(done.stdout)["runs"]


@pytest.mark.parametrize("saved_with", [[], ["-g", "category", "-b", "gcc_2"]])
@pytest.mark.parametrize("options", [[], ["-b", "icx_9"], ["-g", "symbol"], ["-g", "source"]])
def test_saved_json_gives_the_same_report(saved_with, options):
    saved = output(TEALEAF, "--json", *saved_with)
    assert output("-", *options, stdin=saved) == output(TEALEAF, *saved_with[2:], *options)


def test_saved_repeats_survive_a_tool_that_sorts_keys(tmp_path):
    inputs = repeats(tmp_path, "old", 5, extra=[("rare", 1)]), repeats(tmp_path, "new", 4, 9)
    saved = json.dumps(compare(*inputs), sort_keys=True, indent=2)
    assert output("-", "--json", stdin=saved) == output(*inputs, "--json")


def test_last_nights_json_is_a_baseline(tmp_path):
    output(repeats(tmp_path, "old", 5), "-o", tmp_path / "last.json")
    result = compare(f"last={tmp_path}/last.json", repeats(tmp_path, "new", 5, 9))
    assert (result["baseline"], result.run("new")["decided_by"]) == ("last", "interval")


@pytest.mark.parametrize("cut", [["--top", "2"], ["--filter", "calc_[uw]"]])
def test_cut_json_does_not_pass_for_whole(tmp_path, cut):
    output(TEALEAF, "-r", "icx_9", *cut, "-o", tmp_path / "cut.json")
    output(TEALEAF, "-r", "icx_9", "-o", tmp_path / "all.json")
    result = compare(f"cut={tmp_path}/cut.json", f"all={tmp_path}/all.json")
    assert result.function("cg_calc_p")["runs"]["all"]["status"] == "unknown"
    assert "is cut short" in result.notes and result.contributions("all") == {}


def test_version_1_opens_and_a_newer_one_is_named():
    saved = (FIXTURES / "version-1.json").read_text()
    result = compare("-", stdin=saved)
    assert result.contributions("new") == {"OpenMP runtime": 1.05, "stencil": 1, "halo": -0.05}
    for name in ("old", "new"):
        assert result.symbols(name) == type(result)(json.loads(saved)).symbols(name)
    assert "format version 2" in error("-", stdin=saved.replace('"version":1', '"version":2'))
    assert "not ovdiff's" in error("-", stdin='{"name": "other"}')


def part(rank):
    return script([("solve main", 100 * (rank + 1)), ("MPI_Wait main", 100 * (3 - rank))],
                  "cpu-clock", 10 ** 6)


def check_sum_is_whole(directory):
    summed = compare("--sum", f"job={directory}/*.json")
    whole = compare("job=-", stdin="".join(map(part, range(3))))
    assert summed.values("total") == whole.values("total") == [1.2]
    for ours, theirs in zip(summed.symbols("job"), whole.symbols("job"), strict=True):
        assert {key: ours[key] for key in theirs} == pytest.approx(theirs)
    assert summed.run("job")["parts"] == 3


def test_the_sum_of_the_parts_is_the_whole(tmp_path):
    for rank in range(3):
        output("-", "-o", tmp_path / f"{rank}.json", stdin=part(rank))
    check_sum_is_whole(tmp_path)


def test_parts_reduced_under_mpirun(tmp_path):
    need("mpirun")
    for rank in range(3):
        write(tmp_path / f"{rank}.txt", part(rank))
    as_root = ["--allow-run-as-root"] if os.geteuid() == 0 else []
    subprocess.run(["mpirun", *as_root, "--oversubscribe", "--mca", "plm", "isolated", "-n", "3",
                    "sh", "-c", '"$0" $OMPI_COMM_WORLD_RANK.txt -o $OMPI_COMM_WORLD_RANK.json',
                    OVDIFF], cwd=tmp_path, check=True, timeout=120)
    check_sum_is_whole(tmp_path)


def test_times_of_parts_do_not_add(tmp_path):
    for rank, time in enumerate([10, 6]):
        experiment(tmp_path / f"rank{rank}", [("solve", time)], wall=time)
    job = compare("--sum", f"job={tmp_path}/rank*").run("job")
    assert (job["total"], job["threads"], job["imbalance_pct"]) == (10, 2, 25)


def test_parts_must_be_named_and_alike():
    assert "same name" in error("--sum", FIXTURES / "script.txt", FIXTURES / "report.txt")
    assert "parts before it" in error("--sum", f"a={FIXTURES}/script.txt",
                                      f"a={FIXTURES}/stacks.folded")


def test_ten_thousand_parts_are_not_held(tmp_path):
    need("time")
    stacks = write(tmp_path / "part", "".join(f"main;f{i} {i + 1}\n" for i in range(200)))
    for index in range(10000):
        shutil.copy(stacks, tmp_path / f"{index:04}.txt")
    assert compare("--sum", f"a={tmp_path}/*.txt").values("total") == [20100 * 10000]
    few, many = (peak_kilobytes("--sum", f"a={tmp_path}/{start}*.txt") for start in ("00", ""))
    assert many - few < 10000
