"""A run's parameters: where they come from, how they name runs, and where they are written."""

import csv
import io
import json

import pytest

from support import TEALEAF, compare, experiment, need_module, output, write


def test_parameters_survive_json(tmp_path):
    saved = compare(TEALEAF)
    parameters = {"opt": "-O2", "cc": "gcc", "extra": "", "size": "010"}
    saved["runs"][1]["parameters"] = parameters
    again = compare(write(tmp_path / "saved.json", json.dumps(saved)))
    assert list(again["runs"][1]["parameters"].items()) == list(parameters.items())
    assert "parameters" not in again["runs"][0]


def scan(points):
    """hyperfine's JSON. A point is a command, its parameters and its time."""
    return json.dumps({"results": [{"command": command, "times": [time], "parameters": parameters}
                                   for command, parameters, time in points]})


def test_a_scan_is_named_by_the_values_that_differ():
    result = compare("-", "-b", "./app_icx 1 big", stdin=scan(
        (f"./app_{cc} {n} big", {"cc": cc, "n": str(n), "size": "big"}, 8 / n)
        for cc in ("gcc", "icx") for n in (1, 2)))
    assert result.values("name") == ["gcc n=1", "gcc n=2", "icx n=1", "icx n=2"]
    assert result["baseline"] == "icx n=1"
    assert result.run("icx n=2")["parameters"] == {"cc": "icx", "n": "2", "size": "big"}


def test_the_commands_of_a_scan_are_told_apart():
    points = [(f"./{app}1 -t {n}", {"n": str(n)}, time / n)
              for n in (1, 2, 4) for app, time in [("old", 8), ("new", 4)]]
    result = compare("--scale", "n", "-", stdin=scan(points))
    assert result.values("name")[:3] == ["old1 n=1", "new1 n=1", "old1 n=2"]
    assert result.run("new1 n=4")["parameters"] == {"command": "new1", "n": "4"}
    assert result.values("speedup") == [1, 1, 2, 2, 4, 4]


MULTICORE = "app_name,compiler,option #,#MPI,#OMP,affinity,time(s)\n" + "".join(
    f"a,icx,3,{row}\n" for row in [
        "1,1,ref.,16", "2,1,scatter,8", "4,1,scatter,4", "2,1,compact,10", "1,2,scatter,8",
        "1,4,scatter,5", "2,2,scatter,3.2"])


def test_every_curve_of_qaas_starts_at_its_run_on_one_core():
    plain = compare("-", stdin=MULTICORE)
    assert len(plain["runs"]) == 7 and plain.run("icx_3_2x2_scatter")["parameters"] == {
        "application": "a", "build": "icx_3", "mode": "2 ranks", "affinity": "scatter",
        "threads": "4"}
    result = compare("--scale", "threads", "-", stdin=MULTICORE)
    speedups = {run["name"]: run["speedup"] for run in result["runs"] if "1x1" not in run["name"]}
    assert speedups == {
        "icx_3_2x1_scatter": 2, "icx_3_4x1_scatter": 4, "icx_3_2x1_compact": 1.6,
        "icx_3_1x2_scatter": 2, "icx_3_1x4_scatter": 3.2, "icx_3_2x2_scatter": 5}


@pytest.mark.parametrize("builds, name", [
    (["gcc"], "threads=4"), (["gcc", "icx"], "icx threads=4")])
def test_a_scalability_study_of_maqao(tmp_path, builds, name):
    for build in builds:
        for number, threads in enumerate([1, 2, 4]):
            experiment(tmp_path / build, [("f", 8 / threads)], 8 / threads, number, threads)
    result = compare("--scale", "threads", tmp_path)
    assert result.values("speedup") == [1, 2, 4] * len(builds)
    assert result.run(name)["parameters"]["threads"] == "4"


@pytest.mark.parametrize("scale", ["threads", "processes"])
def test_ranks_and_threads_that_grow_together_are_one_curve(tmp_path, scale):
    for number, ranks in enumerate([1, 2, 4]):
        experiment(tmp_path, [("f", 8 / ranks)], 8 / ranks, number, ranks)
        with open(tmp_path / f"shared/run_{number}/global_metrics.csv", "a") as metrics:
            metrics.write(f"number_processes;;{ranks};\n")
    assert compare("--scale", scale, tmp_path).values("speedup") == [1, 2, 4]


HOSTILE = scan([("a", {"c-c": "=1+1", "c c": "x", "token": "hunter2"}, 1),
                ("b", {"c-c": 'say "a,b" \\\n', "c c": "y", "token": "hunter3"}, 2)])


def test_parameters_are_the_last_columns_of_csv_and_stay_text():
    header, first, _ = csv.reader(io.StringIO(output("-f", "csv", "-", stdin=HOSTILE)))
    assert header[-3:] == ["parameter_c_c", "parameter_c_c_2", "parameter_token"]
    assert first[-3:] == ["'=1+1", "x", "***"]


def test_parameters_are_labels_for_prometheus():
    parser = need_module("prometheus_client.parser")
    text = output("-f", "prometheus", "-", stdin=HOSTILE)
    first, second = next(parser.text_string_to_metric_families(text)).samples
    assert first.labels["parameter_c_c"] == "=1+1" and "hunter" not in text
    assert second.labels["parameter_c_c"].startswith('say "a,b" \\')
