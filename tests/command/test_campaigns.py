"""Campaigns, in which each build is compared with its namesake, and histories of them."""

import csv
import io
import random

import pytest
from pytest import approx

from support import FORMATS, TEALEAF, compare, error, output, prose, run, table, write

GATE = "--fail-on-regression"
BUILDS = {"gcc": 100, "icx": 90, "aocc": 130}


def campaign(path, solve=BUILDS, halo=20):
    rows = [("solve", "binary", *solve.values()), ("halo", "binary", *[halo] * len(solve))]
    return write(path, table(list(solve), rows))


def nights(directory, today):
    return campaign(directory / "mon.txt"), campaign(directory / "tue.txt", today)


def test_equal_campaigns_pass(tmp_path):
    for name in ("mon", "tue"):
        output(TEALEAF, "-o", tmp_path / f"{name}.json")
    text = prose(tmp_path / "mon.json", tmp_path / "tue.json", GATE, "--fail-on-function", "5")
    assert "No build has clearly changed. icx_9 still comes first." in text


def test_one_slower_build_fails_though_it_still_beats_the_others(tmp_path):
    inputs = nights(tmp_path, BUILDS | {"icx": 99})
    result = compare(*inputs)
    assert result.values("verdict") == ["baseline"] * 3 + ["tie", "slower", "tie"]
    assert result.values("rank") == [2, 1, 3] * 2
    assert result.run("tue.txt/icx")["baseline"] == "mon.txt/icx"
    assert result.contributions("tue.txt/icx")["solve"] == 9
    assert result["explanations"] == ["tue.txt/icx loses most in solve (+9.00 s)."]
    assert [run(*inputs, *gate).returncode
            for gate in ([GATE], ["--fail-on-function", "5"], [GATE, "-r", "gcc"])] == [1, 1, 0]


@pytest.mark.parametrize("today, words", [
    (BUILDS | {"icx": 120}, "The winner has changed: gcc comes first, where icx did."),
    (BUILDS | {"icx": 101}, "gcc now comes first, but is too close to icx to call."),
    ({name: 1.2 * time for name, time in BUILDS.items()}, "points to the source or the machine"),
    ({"gcc": 100, "icx": 90, "nvc": 95}, "nvc is new. aocc is gone."),
])
def test_the_summary(tmp_path, today, words):
    assert words in compare(*nights(tmp_path, today))["summary"]


def test_unlike_changes_do_not_point_to_the_machine(tmp_path):
    result = compare(*nights(tmp_path, {"gcc": 112, "icx": 180, "aocc": 150}))
    assert "machine" not in result["summary"] and "are slower" in result["summary"]


def test_only_the_largest_of_many_changes_are_explained(tmp_path):
    today = {"a": 110, "b": 150, "c": 60, "d": 120, "e": 130}
    inputs = (campaign(tmp_path / "mon.txt", dict.fromkeys(today, 100)),
              campaign(tmp_path / "tue.txt", today))
    assert [text.split()[0] for text in compare(*inputs)["explanations"]] == [
        "tue.txt/b", "tue.txt/c", "tue.txt/e"]
    assert len(compare(*inputs, "--all")["explanations"]) == 5


def test_new_and_gone_builds_have_no_change(tmp_path):
    inputs = nights(tmp_path, {"gcc": 100, "icx": 90, "nvc": 500})
    done = run(*inputs, GATE)
    assert done.returncode == 2 and "nvc is new, and has no baseline" in done.stderr
    assert run(*inputs, GATE, "--runs", "gcc,icx").returncode == 0
    result = compare(*inputs)
    assert [result.run("nvc")[key] for key in ("status", "verdict", "delta")] == ["new", None, None]
    assert result.run("aocc")["status"] == "gone"


def flag_sets(path, times):
    head = "timestamp,app_name,compiler,option #,flags,#MPI,#OMP,time(s),GFlops/s,FOM\n"
    return write(path, head + "".join(f"1,app,gcc,{index + 1},-O{index},1,1,{time},1,1\n"
                                      for index, time in enumerate(times)))


@pytest.mark.parametrize("before, after, status, words", [
    ([10, 12], [10, 0], 1, "gcc_2 has newly failed"),
    ([10, 0], [10, 0], 0, "No build has clearly changed"),
    ([10, 0], [10, 12], 0, "gcc_2 works again"),
])
def test_only_a_new_failure_fails(tmp_path, before, after, status, words):
    done = run(flag_sets(tmp_path / "a.csv", before), flag_sets(tmp_path / "b.csv", after), GATE,
               "--width", "300")
    assert done.returncode == status and words in done.stdout


def test_the_baseline_may_be_an_input_or_a_run(tmp_path):
    inputs = nights(tmp_path, BUILDS | {"icx": 120})
    for name in ("tue", "tue.txt", inputs[1]):
        assert compare(*inputs, "-b", name).run("mon.txt/icx")["verdict"] == "faster"
    runs = compare(*inputs, "-b", "mon.txt/gcc")["runs"]
    assert {entry["baseline"] for entry in runs[1:]} == {"mon.txt/gcc"}


@pytest.mark.parametrize("baseline", [[], ["-b", "tue"], ["-b", "tue.txt/gcc"]])
def test_saved_campaigns_give_the_same_report(tmp_path, baseline):
    inputs = nights(tmp_path, {"gcc": 100, "icx": 120, "nvc": 95})
    assert output("-", stdin=output(*inputs, *baseline, "--json")) == output(*inputs, *baseline)


def test_tables_and_feeds_name_each_runs_own_baseline(tmp_path):
    inputs = nights(tmp_path, BUILDS | {"icx": 120})
    rows = csv.DictReader(io.StringIO(output(*inputs, "-f", "csv")))
    assert {row["baseline"] for row in rows if row["run"] == "tue.txt/icx"} == {"mon.txt/icx"}
    assert '{run="tue.txt/icx",baseline="mon.txt/icx"} 27.' in output(*inputs, "-f", "prometheus")


def history(directory, factors, noise=0.01):
    """A night's factors scale `solve` in the builds that they name."""
    rng = random.Random(len(factors))
    return [campaign(directory / f"n{night:02}.txt",
                     {name: time * scale.get(name, 1) * rng.gauss(1, noise)
                      for name, time in BUILDS.items() if scale.get(name, 1)})
            for night, scale in enumerate(factors)]


def test_a_step_is_placed_and_explained(tmp_path):
    files = history(tmp_path, [{}] * 5 + [{"gcc": 3}] + [{}] * 6 + [{"icx": 1.1}] * 12)
    result = compare("--history", *files, GATE)
    assert result["history"]["points"] == [file.name for file in files]
    gcc, icx, aocc = result["history"]["series"]
    (step,) = icx["steps"]
    assert (gcc["steps"], aocc["steps"], step["at"], len(icx["totals"])) == ([], [], "n12.txt", 24)
    assert step["delta_pct"] == approx(8.2, abs=1) and step["contributions"][0]["name"] == "solve"
    assert sum(term["delta"] for term in step["contributions"]) == approx(step["delta"])
    text = prose("--history", *files)
    assert "At n12.txt, icx (+" in text and "icx loses most in solve" in text and "▁" in text


def test_the_order_given_is_kept(tmp_path):
    files = history(tmp_path, [{}] * 8 + [{"icx": 1.2}] * 8)[::-1]
    (step,) = compare("--history", *files)["history"]["series"][1]["steps"]
    assert step["at"] == "n07.txt" and step["delta"] < 0


@pytest.mark.parametrize("noise, newest, status", [
    (0.005, 1.04, 1), (0.005, 1, 0), (0.005, 0.8, 0), (0.04, 1.04, 0), (0.04, 1.5, 1),
    (0.15, 1.3, 2),
])
def test_the_gate_judges_the_newest_point_by_the_noise(tmp_path, noise, newest, status):
    files = history(tmp_path, [{}] * 25, noise)
    last = campaign(tmp_path / "last.txt", BUILDS | {"gcc": 100 * newest})
    assert run("--history", *files, last, GATE).returncode == status


def test_builds_may_come_and_go(tmp_path):
    files = history(tmp_path, [{"icx": 0}] * 3 + [{}] * 6 + [{"aocc": 0}])
    series = {entry["name"]: entry for entry in compare("--history", *files)["history"]["series"]}
    assert series["icx"]["totals"][:3] == [None] * 3 and series["aocc"]["totals"][-1] is None
    assert "aocc is gone" in prose("--history", *files)


def test_inputs_of_one_run_are_one_series(tmp_path):
    files = [write(tmp_path / f"{night:02}", f"main;solve {1000 + night % 3 + 200 * (night > 6)}\n")
             for night in range(12)]
    (series,) = compare("--history", *files)["history"]["series"]
    assert [step["at"] for step in series["steps"]] == ["07"]
    assert run("--history", files[0], GATE).returncode == 2
    assert "--baseline" in error("--history", *files, "-b", "03")
    assert "no total in common" in error("--history", files[0], TEALEAF)


@pytest.mark.parametrize("format", FORMATS)
def test_every_format_has_campaigns_and_histories(tmp_path, format):
    files = history(tmp_path, [{}] * 6 + [{"icx": 1.3, "aocc": 0}] * 4)
    for inputs in (["--history", *files], [files[0], files[-1]], ["--history", files[0]]):
        assert "icx" in output(*inputs, "-f", format)
