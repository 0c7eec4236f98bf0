"""The text report and the options that shape it."""

import os
import pty
import re
import subprocess
import unicodedata

import pytest

from support import OVDIFF, TEALEAF, compare, error, output, prose, run, table, write

ORDER = ["icx_9", "orig_default", "gcc_2", "aocc_5", "gcc_default", "aocc_default"]


def width(line):
    return sum(2 if unicodedata.east_asian_width(c) in "WF" else 1 for c in line)


def test_tealeaf_figures():
    result = compare(TEALEAF, "--baseline", "orig_default")
    totals = [158.78, 158.84, 158.92, 161.01, 161.62, 168.33]
    assert [result.run(name)["total"] for name in ORDER] == pytest.approx(totals, abs=0.04)
    assert [result.run(name)["rank"] for name in ORDER] == [1, 2, 3, 4, 5, 6]
    assert [result.run(name)["verdict"] for name in ORDER] == [
        "tie", "baseline", "tie", "tie", "tie", "slower"]
    terms = result.contributions("aocc_default")
    assert (terms["cg_calc_w"], terms["OpenMP runtime"]) == (3.76, 2.84)
    assert result.function("cg_calc_w")["source"] == "cg.cpp:83"
    assert result.rows_of("_Z9cg_calc_wiiiPdPKdS_S1_S1__tree_reduce_54") == {1}
    assert len(result.function("cg_calc_ur")["runs"]) == 6


def test_tealeaf_fits_one_screen():
    lines = output(TEALEAF).splitlines()
    assert len(lines) <= 45 and max(map(width, lines)) <= 120
    assert "hmca_bcol" not in prose(TEALEAF), "waiting is never blamed for an imbalance"


@pytest.mark.parametrize("columns", [40, 60, 80, 100, 200])
@pytest.mark.parametrize("options", [[], ["--all"], ["--function", "cg_calc_w"], ["-g", "symbol"]])
def test_lines_fit_the_width(columns, options):
    text = output(TEALEAF, *options, env={"COLUMNS": str(columns)})
    assert max(map(width, text.splitlines())) <= columns
    assert "+3.76" in text or "symbol" in options


def test_forty_runs_and_long_names_stay_readable():
    runs = [f"gcc_{i}" for i in range(40)]
    name = "Mesh<" + "Layer<double, 3>, " * 16 + "int>::"
    rows = [(name + "relax", "binary", *[10 + i for i in range(40)]),
            (name + "smooth", "binary", *[5] * 40), ("行列の積", "binary", *[2] * 40)]
    text = output("-", stdin=table(runs, rows))
    assert max(map(width, text.splitlines())) <= 120
    assert all(re.search(rf"^ *\d+  {run} ", text, re.M) for run in runs)
    assert "::relax" in text and "::smooth" in text and "29 builds between" in text
    aligned = [line for line in text.splitlines() if "::smooth" in line or "行列" in line][:2]
    assert width(aligned[0]) == width(aligned[1])


def on_a_terminal(**variables):
    ours, theirs = pty.openpty()
    environment = {"TERM": "xterm", **variables}
    with subprocess.Popen([OVDIFF, TEALEAF], stdout=theirs, env=environment):
        os.close(theirs)
        with os.fdopen(ours, "rb") as terminal:
            return terminal.readline()


def test_colour_is_for_terminals():
    assert b"\033[" in on_a_terminal()
    assert b"\033" not in on_a_terminal(NO_COLOR="1") + on_a_terminal(TERM="dumb")
    plain, coloured = output(TEALEAF), output(TEALEAF, "--color", "always")
    assert "\033" not in plain and "\033[31mslower" in coloured
    assert re.sub("\033\\[\\d+m", "", coloured) == plain


def test_one_run_gives_its_profile():
    text = prose(TEALEAF, "--runs", "icx_9")
    assert text.startswith("icx_9: 158.78 s of profiled time.") and "Verdict" not in text
    assert "cg_calc_ur cg.cpp:105 71.42" in text


def test_choosing_runs():
    assert compare(TEALEAF, "-r", "gcc*").values("name") == ["gcc_default", "gcc_2"]
    result = compare(TEALEAF, "-r", "icx_9,gcc_2", "-b", "aocc_5")
    assert (result["baseline"], len(result["runs"])) == ("aocc_5", 3)
    assert all(name in error(TEALEAF, "-b", "clang") for name in ORDER)


def test_metric_filter_and_detail():
    assert "cg_calc_w cg.cpp:83 657.28 -0.85" in prose(TEALEAF, "-m", "gflops")
    filtered = compare(TEALEAF, "--filter", "^cg_calc_[wp]")
    assert [row["name"] for row in filtered["functions"]] == ["cg_calc_w", "cg_calc_p"]
    detail = prose(TEALEAF, "--function", "cg_calc_w")
    assert "Deviation of time (s) 1.39 2.08" in detail and "_tree_reduce_54" in detail
    assert "cg_calc_w" in error(TEALEAF, "--function", "calc_w")


@pytest.mark.parametrize("grouping, name", [
    ("category", "openmp"), ("category", "mpi"), ("module", "binary"), ("source", "cg.cpp:83")])
def test_groupings(grouping, name):
    result = compare(TEALEAF, "-g", grouping)
    assert len(result.function(name)["runs"]) == 6
    assert result.values("total") == compare(TEALEAF).values("total")


@pytest.mark.parametrize("time, options, verdict, words", [
    (104.9, [], "tie", "too close to call"),
    (107, [], "slower", "probably slower"),
    (111, [], "slower", "new is slower"),
    (80, [], "faster", "new is faster"),
    (102, ["--threshold", "1%"], "slower", "probably slower"),
    (111, ["--threshold", "12,5"], "tie", "too close to call"),
])
def test_verdict_of_one_run_each(time, options, verdict, words):
    result = compare("-", *options, stdin=table(["old", "new"], [("f", "binary", 100, time)]))
    assert result.run("new")["verdict"] == verdict and words in result["summary"]


def test_a_large_change_within_rounding_is_unclear():
    result = compare("-", stdin=table(["old", "new"], [("f", "binary", 0.02, 0.03)]))
    assert result.run("new")["verdict"] == "unclear" and "Rounding or sampling" in result.notes


def test_absent_is_not_zero():
    rows = [("both", "binary", 9, 9), ("gone", "binary", 1, None), ("idle", "binary", 0, 0)]
    result = compare("-", stdin=table(["old", "new"], rows))
    assert list(result.function("gone")["runs"]) == ["old"]
    assert result.function("gone")["status"] == {"new": "gone"}
    assert "gflops" not in result.function("idle")["runs"]["new"]
    assert result.function("idle")["runs"]["new"]["time_s"] == 0


def test_runs_of_several_inputs_are_told_apart(tmp_path):
    content = table(["gcc", "icx"], [("f", "binary", 1, 2)])
    files = [write(tmp_path / day / "t.txt", content) for day in ("mon", "tue")]
    assert compare(*files).values("name") == ["mon/gcc", "mon/icx", "tue/gcc", "tue/icx"]
    assert compare(f"old={files[0]}", files[1]).values("name") == [
        "old/gcc", "old/icx", "gcc", "icx"]
    assert compare(write(tmp_path / "n=4.txt", content)).values("name") == ["gcc", "icx"]


@pytest.mark.parametrize("options, cause", [
    (["--top", "0"], "whole number"), (["--threshold", "nan"], "percentage"),
    (["-g", "file"], "module"), (["-f", "xml"], "prometheus"), (["-m", "samples"], "it has time"),
    (["--filter", "("], "regular expression"), (["--alias", "x"], "REGEX=NAME"),
    (["--color", "blue"], "always"), (["--rules", "/none"], "No such file"),
])
def test_wrong_options_are_named(options, cause):
    assert cause in error(TEALEAF, *options)


def test_usage():
    lines = output("--help").splitlines()
    assert len(lines) <= 40 and max(map(len, lines)) <= 80
    assert re.fullmatch(r"ovdiff \d+\.\d+\.\d+\n", output("--version"))
    for done in (run(), run("--nonsense", TEALEAF)):
        assert (done.returncode, done.stdout) == (2, "") and "--help" in done.stderr
