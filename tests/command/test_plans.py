"""Which run is compared with which: nothing is dropped, and a saved result keeps its plan."""

import json
import random

import pytest
from pytest import approx

from support import FIXTURES, compare, error, output, prose, run, write

GATE = "--fail-on-regression"
JITTER = [1, 1.01, 0.99, 1.005, 0.995]


def timings(path, times, jitter=JITTER):
    """Writes hyperfine's JSON. A time of 0 is a command that failed."""
    results = [{"command": name, "mean": time or 1, "median": time or 1,
                "times": [(time or 1) * factor for factor in jitter],
                "exit_codes": [0 if time else 1] * len(jitter)} for name, time in times.items()]
    return write(path, json.dumps({"results": results}))


def nights(directory, totals, name="n{:02}.json"):
    return [timings(directory / name.format(night + 1), {"gcc": total}, [1])
            for night, total in enumerate(totals)]


def result_of(*arguments):
    done = run("--json", GATE, *arguments)
    return json.loads(done.stdout) if done.stdout else None, done.returncode


@pytest.mark.parametrize("before, after, status", [
    ({"gcc": 10, "icx": 5}, {"icx": 9}, 1),
    ({"gcc": 5, "icx": 10}, {"gcc": 5}, 0),
    ({"gcc": 5, "icx": 10}, {"icx": 10}, 0),
    ({"icx": 5}, {"gcc": 4, "icx": 9}, 1),
    ({"gcc": 10, "icx": 5}, {"gcc-13": 10, "icx-25": 9}, 2),
    ({"gcc": 5, "icx": 10}, {"gcc-13": 5, "icx-25": 10}, 2),
    ({"gcc": 10, "icx": 5}, {"icx-25": 9}, 2),
])
def test_a_build_is_gated_against_its_namesake_or_not_at_all(tmp_path, before, after, status):
    inputs = timings(tmp_path / "mon.json", before), timings(tmp_path / "tue.json", after)
    assert result_of(*inputs)[1] == status


def test_a_named_baseline_stands_in_for_namesakes(tmp_path):
    inputs = (timings(tmp_path / "mon.json", {"gcc": 10, "icx": 5}),
              timings(tmp_path / "tue.json", {"gcc-13": 10, "icx-25": 9}))
    assert "--baseline" in run(*inputs, GATE).stderr
    assert [run(*inputs, GATE, "-b", name).returncode for name in ("gcc", "icx")] == [0, 1]


def test_files_of_one_run_form_a_campaign(tmp_path):
    def builds(day, gcc, icx):
        return [write(tmp_path / day / name, f"main;solve {count}\n")
                for name, count in (("gcc.txt", gcc), ("icx.txt", icx))]
    saved = write(tmp_path / "mon.json", output("--json", *builds("mon", 100000, 50000)))
    result, status = result_of(saved, *builds("tue", 100000, 90000))
    assert [entry["verdict"] for entry in result["runs"][2:]] == ["tie", "slower"] and status == 1


def test_numbered_points_are_put_in_order(tmp_path):
    files = nights(tmp_path, [100, 101, 99, 100, 101, 99, 100, 101, 100, 150], "n{}.json")
    result, status = result_of("--history", *sorted(files))
    assert result["history"]["points"] == [file.name for file in files] and status == 1
    assert "order of their numbers" in " ".join(result["notes"])


def test_dates_may_not_run_backwards(tmp_path):
    def dated(name, day):
        saved = compare(timings(tmp_path / "t.json", {"gcc": 5}))
        for measurement in saved["runs"][0]["measurements"]:
            measurement["date"] = f"2026-03-{day:02}T02:00:00Z"
        return write(tmp_path / name, json.dumps(saved))
    first, second = dated("f3a.json", 1), dated("b7c.json", 2)
    assert compare("--history", first, second)["history"]["dates"][1] == "2026-03-02T02:00:00Z"
    assert "f3a.json (2026-03-01" in error("--history", second, first)
    assert compare("--history", f"1={second}", f"2={first}")["history"]["points"] == ["1", "2"]


TWO_SPEEDS = [100.1, 110.2, 99.8, 100.3, 109.9, 100, 110.1, 99.9, 100.2, 109.8, 100.1]


@pytest.mark.parametrize("newest, verdict", [(110, "tie"), (100, "tie"), (105, "tie"),
                                             (116, "slower")])
def test_a_speed_that_recurs_is_no_regression(tmp_path, newest, verdict):
    result, status = result_of("--history", *nights(tmp_path, TWO_SPEEDS + [newest]))
    assert (result["runs"][1]["verdict"], status) == (verdict, verdict == "slower")
    assert result["history"]["series"][0]["noise_pct"] == approx(5.6, abs=0.3)
    assert ("4 of 11 earlier points" in " ".join(result["notes"])) == (newest in (105, 110))


def test_two_speeds_make_few_steps_and_no_alarm(tmp_path):
    rng = random.Random(5)
    with_steps = 0
    for _ in range(12):
        totals = [rng.choice([100, 100, 108]) * rng.gauss(1, 0.002) for _ in range(39)] + [108]
        result, status = result_of("--history", *nights(tmp_path, totals))
        assert status == 0
        with_steps += bool(result["history"]["series"][0]["steps"])
    assert with_steps <= 3


def test_outliers_are_named_and_hide_no_regression(tmp_path):
    totals = [100 + night % 3 / 2 for night in range(20)] + [106]
    totals[7] = 180
    result, status = result_of("--history", *nights(tmp_path, totals))
    assert result["history"]["series"][0]["outliers"] == [7] and status == 1
    assert "n08.json" in " ".join(result["notes"])


def test_a_drift_is_told_once_as_a_whole(tmp_path):
    files = nights(tmp_path, [100 * 1.005 ** night for night in range(60)])
    (series,) = compare("--history", *files)["history"]["series"]
    assert series["since_first_pct"] == approx(34.2, abs=0.1)
    text = prose("--history", *files)
    assert "gcc has drifted by +34.2" in text and "became slower" not in text


@pytest.mark.parametrize("factor_at, drifts", [
    (lambda night: 1.005 ** night, True), (lambda night: 1.07 ** (night // 12), False)])
def test_a_staircase_is_told_from_a_drift(tmp_path, factor_at, drifts):
    rng = random.Random(3)
    for noise in (0.002, 0.005, 0.01, 0.01):
        files = nights(tmp_path, [100 * factor_at(night) * rng.gauss(1, noise)
                                  for night in range(60)])
        (series,) = compare("--history", *files)["history"]["series"]
        assert series.get("drifts", False) == drifts


def test_a_year_of_thirty_builds(tmp_path):
    files = [timings(tmp_path / f"n{night}.json",
                     {f"b{n}": 10 + n + (n == 7 and night > 200) for n in range(30)},
                     [1]) for night in range(365)]
    assert "At n201.json, b7 (+5.88%) became slower." in prose("--history", *files, GATE)


def test_a_history_saved_by_1_1_keeps_its_verdicts():
    result, status = result_of(FIXTURES / "saved-1.1.0" / "trend.json")
    assert [entry["verdict"] for entry in result["runs"][1::2]] == ["slower", "tie"] and status == 1


def random_inputs(directory, rng, count):
    """Builds come, go, fail and slow down, and an input may hold one of them alone."""
    usual = {"gcc": 10, "icx": 5, "aocc": 20, "nvc": 8}
    jitter = rng.choice([[1], JITTER])
    inputs = []
    for index in range(count):
        names = rng.sample(list(usual), rng.choice([1, 2, 3, 4, 4, 4]))
        factors = [1] * 9 + [0, 1.03, 1.8, 0.7]
        inputs.append({name: usual[name] * rng.choice(factors) * rng.gauss(1, 0.003)
                       for name in names})
    return inputs, [timings(directory / f"day{index}.json", times, jitter)
                    for index, times in enumerate(inputs)]


def check_reload(directory, result, status):
    saved = write(directory / "saved.json", json.dumps(result))
    for _ in range(2):
        again, status_again = result_of(saved)
        assert status_again == status
        assert [(entry["name"], entry["verdict"], entry.get("baseline")) for entry in again["runs"]
                ] == [(entry["name"], entry["verdict"], entry.get("baseline"))
                      for entry in result["runs"]]
        saved.write_text(json.dumps(again))


def check_gate(result, status):
    """A gate that passes has judged every build but its baselines."""
    runs = {entry["name"]: entry for entry in result["runs"]}
    for entry in runs.values() if status == 0 else []:
        before = [other for other in runs.values()
                  if other is not entry and other.get("build") == entry.get("build")]
        assert entry["verdict"] in ("baseline", "tie", "faster") or "failed" in [
            other["verdict"] for other in before + [entry]] or entry["delta"] < 0


@pytest.mark.parametrize("seed", range(40))
def test_campaigns_drop_nothing_and_read_back(tmp_path, seed):
    rng = random.Random(seed)
    inputs, files = random_inputs(tmp_path, rng, rng.choice([2, 2, 3]))
    result, status = result_of(*files)
    if result is None:
        assert status == 2 and not any(inputs[0].values())
        return
    assert sorted(entry["total"] or 0 for entry in result["runs"]) == approx(
        sorted(time for times in inputs for time in times.values()))
    if any(time > 1.5 * inputs[0].get(name, 0) > 0
           for times in inputs[1:] for name, time in times.items()):
        assert status != 0
    check_gate(result, status)
    check_reload(tmp_path, result, status)


@pytest.mark.parametrize("seed", range(40))
def test_histories_drop_nothing_and_read_back(tmp_path, seed):
    rng = random.Random(seed)
    inputs, files = random_inputs(tmp_path, rng, rng.choice([2, 3, 6, 12]))
    result, status = result_of("--history", *sorted(files))
    for point, times in enumerate(inputs):
        totals = [series["totals"][point] for series in result["history"]["series"]]
        assert sorted(filter(None, totals)) == approx(sorted(filter(None, times.values())))
    newest = [entry for entry in result["runs"] if not entry["name"].endswith(" before")]
    assert len(newest) == len(inputs[-1])
    check_gate(result, status)
    check_reload(tmp_path, result, status)
