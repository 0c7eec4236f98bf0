"""A report says what changes its reader's mind, once, and its tables add up."""

import csv
import io
import json
import os
import pty
import random
import re
import subprocess

import pytest

from support import OVDIFF, TEALEAF, compare, experiment, output, prose, run, table, write

GATE = "--fail-on-regression"


def timings(path, **commands):
    return write(path, json.dumps({"results": [
        {"command": name, "times": times, "mean": sum(times) / len(times),
         "exit_codes": [0] * len(times)} for name, times in commands.items()]}))


def one_function(**times):
    return table(list(times), [("f", "binary", *times.values())])


@pytest.mark.parametrize("times, summary", [
    (dict(O2=29, O3=12.2, fast=10, Os=20), "fast is fastest: 18.0% less profiled time than O3, "
                                           "and 2.9 times as fast as O2."),
    (dict(O2=10, O3=8, Os=12), "O3 is fastest: 20.0% less profiled time than O2. "
                               "Os is slower than O2: 20.0% more profiled time."),
    (dict(O2=10, O3=8, fast=8.1), "O3 and fast are too close to call for first place. "
                                  "O3 is faster than O2: 20.0% less profiled time."),
    (dict(O2=10, O1=12, Os=15), "O2 is fastest. Os (+50.00%) and O1 (+20.00%) are slower than O2 "
                                "in profiled time."),
])
def test_the_verdict_gives_the_lead_over_the_runner_up(times, summary):
    assert compare("-", stdin=one_function(**times))["summary"] == summary


def test_a_clean_comparison_fits_24_lines(tmp_path):
    generator = random.Random(1)
    for name, factor in (("old", 1), ("new", 1.2)):
        for repeat in range(8):
            rows = [(f"f{i}", factor * (10 - i / 4) * generator.uniform(0.99, 1.01))
                    for i in range(30)]
            experiment(tmp_path / f"{name}{repeat}", rows, wall=1.05 * sum(row[1] for row in rows),
                       flags=f"-O2 -D{name}")
    inputs = [f"{name}={tmp_path}/{name}*" for name in ("old", "new")]
    text = output(*inputs)
    assert len(text.splitlines()) <= 24 and "Fastest" not in text
    assert compare(*inputs)["notes"] == []


@pytest.mark.parametrize("content, result, opening", [
    (one_function(old=10, new=15), "failed", "### The gate failed: new is slower.\n\nnew is"),
    (one_function(old=0.02, new=0.03), "unclear", "### The gate cannot decide: it is unclear"),
    (one_function(old=10, new=10), "passed", "**The gate passed.** new and old are"),
])
def test_the_gate_comes_first(content, result, opening):
    comment = run("-", GATE, "-f", "markdown", stdin=content).stdout
    gate = json.loads(run("-", GATE, "--json", stdin=content).stdout)["gate"]
    assert comment.startswith(opening) and gate["result"] == result
    assert bool(gate["reasons"]) == (result != "passed")
    unfolded = re.sub(r"(?s)<details>.*</details>", "", comment).strip()
    assert (len(unfolded.splitlines()) == 1) == (result == "passed")
    assert "gate" not in compare("-", stdin=content)


def test_a_failed_function_gate_comes_before_a_tie():
    content = table(["old", "new"], [("f", "binary", 10, 14), ("g", "binary", 90, 86)])
    comment = run("-", "--fail-on-function", 20, "-f", "markdown", stdin=content).stdout
    assert comment.startswith("### The gate failed: f grew by 40.0% in new.")


def test_the_kernel_is_one_row_unless_it_is_the_subject():
    kernel = [(f"clear_page_{i}", "[kernel.kallsyms]", 1, 2) for i in range(5)]
    content = table(["old", "new"], [("f", "binary", 20, 20), *kernel])
    text = prose("-", stdin=content)
    assert "kernel 5.00 +5.00" in text and "loses most in the OS kernel (+5.00 s)" in text
    assert "clear_page" not in text and "\n  clear_page_4" in output("-", "--all", stdin=content)
    assert "clear_page_4" in output("-", stdin=table(["old", "new"], kernel))


def test_rows_go_to_what_changed():
    steady = [(f"steady{i}", "binary", 5, 5) for i in range(12)]
    changed = [(f"changed{i}", "binary", 1, 3) for i in range(5)]
    tiny = ("tiny", "binary", None, 0)
    text = output("-", stdin=table(["old", "new"], [*steady, *changed, tiny]))
    assert text.count("\nchanged") == 5 and "tiny" not in text
    assert re.search(r"everything else +(49\.9|50\.0)\d +[+-]?0\.0\d", text)


def test_builds_are_told_by_what_sets_them_apart(tmp_path):
    flags = {"a": "-O2 -g -fopenmp", "b": "-O3 -fopenmp",
             "c": "-O3 -fopenmp -march=znver3 -mtune=znver3"}
    text = prose(*[experiment(tmp_path / name, [("f", 9)], wall=9, flags=own)
                   for name, own in flags.items()])
    assert "baseline -O2 1 b" in text and "tie -O3 1 c" in text
    assert "tie -O3 -march=znver3 Time" in text and "GNU" not in text


@pytest.mark.parametrize("options", [[], ["-g", "module"], ["-g", "category"]])
def test_csv_adds_up(tmp_path, options):
    waits = [experiment(tmp_path / "a", [("f", 8), ("gone", 1), ("gomp_wait", 2)], wall=12),
             experiment(tmp_path / "b", [("f", 5), ("new", 2)], wall=9)]
    for inputs in ([TEALEAF], waits):
        rows = list(csv.DictReader(io.StringIO(output(*inputs, "-f", "csv", *options))))
        for entry in compare(*inputs)["runs"]:
            own = [row for row in rows if row["run"] == entry["name"]]
            sums = [sum(float(row[key] or 0) for row in own) for key in ("cost", "delta_cost")]
            assert sums == pytest.approx([entry["total"], entry["delta"]], abs=1e-9)
        assert "OpenMP runtime" in {row["counted_as"] for row in rows}


def test_a_terminal_gets_the_verdict_of_a_report_in_a_file(tmp_path):
    ours, theirs = pty.openpty()
    with subprocess.Popen([OVDIFF, TEALEAF, "-o", tmp_path / "r.json"], stdout=theirs):
        os.close(theirs)
        with os.fdopen(ours, "rb") as terminal:
            line = terminal.readline().decode().strip()
    assert line == json.loads((tmp_path / "r.json").read_text())["summary"]


def test_a_baseline_of_zero_leaves_the_other_its_digits(tmp_path):
    assert "0.00200 s more" in prose(timings(tmp_path / "t.json", a=[0] * 6, b=[0.002] * 6))


def test_no_build_is_said_to_be_left_out_of_a_ranking_that_has_all(tmp_path):
    text = prose(timings(tmp_path / "t.json", **{f"c{i}": [1, 1.01, 1.02] for i in range(21)}))
    assert " c20 " in text and "leaves out" not in text


def test_a_function_that_one_side_may_have_is_not_shown_as_a_plain_change():
    content = table(["old", "new"], [("f", "binary", 5, 5), ("g", "binary", 5, None),
                                     ("[unknown]", "binary", None, 5)])
    assert re.search(r"(?m)^g +5\.00 +\?", output("-", stdin=content))


def test_a_gate_with_several_reasons_has_a_short_heading():
    content = table(["old", "new"], [(f"f{i}", "binary", 10, 20) for i in range(4)])
    lines = run("-", "--fail-on-function", 20, "-f", "markdown", stdin=content).stdout.splitlines()
    assert lines[0].endswith("in new (and 3 more reasons).")
    assert [line[:3] for line in lines[2:5]] == ["- f"] * 3
