"""Sweeps: --by, --scale, and which parameter matters."""

import itertools
import json
import random

import pytest
from pytest import approx

from support import FORMATS, compare, error, experiment, output, prose, run, write

GATE = "--fail-on-regression"


def scan(path, time_of, jitter=(1, 1.004, 0.996, 1.002, 0.998), **lists):
    """Writes hyperfine's JSON for every combination of the lists. A time of 0 is a failure."""
    results = []
    for values in itertools.product(*lists.values()):
        time = time_of(*values)
        results.append({"command": "./app " + " ".join(map(str, values)), "mean": time or 1,
                        "median": time or 1, "times": [(time or 1) * factor for factor in jitter],
                        "exit_codes": [0 if time else 1] * len(jitter),
                        "parameters": dict(zip(lists, map(str, values)))})
    return write(path, json.dumps({"results": results}))


def find(result, **parameters):
    (found,) = [entry for entry in result["runs"]
                if all(entry["parameters"][name] == str(value)
                       for name, value in parameters.items())]
    return found


def sizes(directory, factors=(1.1, 0.8, 0.7)):
    of_clang = dict(zip((10, 100, 1000), factors))
    return scan(directory / "sizes.json",
                lambda cc, size: size / 10 * (of_clang[size] if cc == "clang" else 1),
                cc=["gcc", "clang"], size=of_clang)


def test_by_compares_within_groups_and_ends_with_the_geometric_mean(tmp_path):
    result = compare(sizes(tmp_path), "--by", "size")
    clang = [find(result, cc="clang", size=size) for size in (10, 100, 1000)]
    assert [entry["delta_pct"] for entry in clang] == approx([10, -20, -30])
    assert [entry["group"] for entry in clang] == ["size=10", "size=100", "size=1000"]
    assert result["summary"] == ("clang is fastest for size=100 and size=1000. "
                                 "gcc is fastest for size=10.")
    assert [(build["name"], build["geometric_mean"]) for build in result["overall"]] == [
        ("clang", approx(10 * (1.1 * 0.8 * 0.7) ** (1 / 3))), ("gcc", approx(10))]
    text = prose(sizes(tmp_path), "--by", "size")
    assert "geometric mean, clang is best: 14.9% less wall time than gcc" in text
    assert text.endswith("It loses to gcc for size=10.")


def test_gains_that_cancel_have_no_overall_winner(tmp_path):
    assert "is clearly best" in prose(sizes(tmp_path, (1.25, 1, 0.8)), "--by", "size")


@pytest.mark.parametrize("factors, baseline, status", [
    ((1.1, 0.8, 0.7), "gcc", 1), ((1, 0.8, 0.7), "gcc", 0), ((1, 0.8, 0.7), "clang", 1),
    ((1, 0.8, 0.7), "cc=clang", 1), ((1, 0, 0.7), "gcc", 1),
])
def test_the_gate_holds_in_every_group(tmp_path, factors, baseline, status):
    done = run(sizes(tmp_path, factors), "--by", "size", "-b", baseline, GATE)
    assert done.returncode == status and done.stdout


def test_a_build_alone_in_its_group_is_not_passed(tmp_path):
    saved = compare(sizes(tmp_path, (1, 1, 9)))
    saved["runs"].remove(find(saved, cc="gcc", size=1000))
    done = run(write(tmp_path / "gap.json", json.dumps(saved)), "--by", "size", GATE)
    assert done.returncode == 2 and "size=1000" in done.stderr


def test_by_keeps_namesakes_together(tmp_path):
    days = [sizes(tmp_path / day) for day in ("mon", "tue")]
    assert run(*days, "--by", "size", GATE).returncode == 0
    assert "leave out --scale" in error(*days, "--scale", "size", GATE)


def test_scans_in_two_files_are_two_builds(tmp_path):
    files = [scan(tmp_path / f"{name}.json", lambda size: size * factor, size=[1, 2, 4])
             for name, factor in (("old", 1), ("new", 0.5))]
    assert [build["name"] for build in compare(*files, "--by", "size")["overall"]] == [
        "new.json", "old.json"]


def amdahl(directory, builds=("gcc", "icx"), threads=(8, 4, 2, 1)):
    return scan(directory / "threads.json",
                lambda cc, threads: (2 + 8 / threads) if cc == "gcc" else 12 / threads,
                cc=builds, threads=threads)


def test_scale_gives_speedup_and_efficiency_against_the_smallest_value(tmp_path):
    result = compare(amdahl(tmp_path), "--scale", "threads")
    gcc = [find(result, cc="gcc", threads=count) for count in (1, 2, 4, 8)]
    assert [entry["speedup"] for entry in gcc] == approx([1, 10 / 6, 2.5, 10 / 3], rel=1e-3)
    assert [entry["efficiency_pct"] for entry in gcc] == approx([100, 83.33, 62.5, 41.67], rel=1e-3)
    assert 3.3 < gcc[3]["speedup_low"] < gcc[3]["speedup"] < gcc[3]["speedup_high"] < 3.37
    assert gcc[3]["efficiency_pct_low"] == approx(100 * gcc[3]["speedup_low"] / 8, rel=1e-3)
    assert result["summary"] == ("icx reaches the lowest wall time, 1.500 s. At threads=8, icx is "
                                 "8.0 times as fast as at threads=1, an efficiency of 100%.")


def test_efficiency_counts_from_the_smallest_value_that_ran(tmp_path):
    path = scan(tmp_path / "t.json", {1: 0, 2: 8, 4: 4, 8: 6}.get, threads=[1, 2, 4, 8])
    result = compare(path, "--scale", "threads")
    assert find(result, threads=4)["efficiency_pct"] == approx(100)
    assert "By threads=8 it is slower again." in result["summary"] and "failed" in result["summary"]


def test_a_build_with_one_point_has_no_speedup_and_is_not_passed(tmp_path):
    saved = compare(amdahl(tmp_path, threads=(1, 8)))
    saved["runs"].remove(find(saved, cc="icx", threads=1))
    inputs = [write(tmp_path / "gap.json", json.dumps(saved)), "--scale", "threads"]
    result = compare(*inputs)
    assert "speedup" not in find(result, cc="icx") and run(*inputs, GATE).returncode == 2
    assert "At threads=8, gcc is 3.3 times as fast" in result["summary"]


@pytest.mark.parametrize("builds, threads", [(1, 12), (1, 64), (3, 4), (5, 8), (30, 16)])
def test_a_scaling_study_fits_a_screen(tmp_path, builds, threads):
    path = amdahl(tmp_path, ["gcc"] + [f"cc{n}" for n in range(1, builds)], range(1, threads + 1))
    assert len(output(path, "--scale", "threads").splitlines()) <= 24


@pytest.mark.parametrize("arguments, words", [
    (["--scale", "thread"], "no parameter 'thread', only cc and threads"),
    (["--scale", "cc"], "no number above 0"),
    (["--by", "cc,nodes"], "no parameter 'nodes'"),
    (["--by", "threads", "--scale", "threads"], "cannot both"),
    (["--by", "cc", "--history"], "do not go with --history"),
])
def test_a_parameter_that_does_not_fit_is_refused(tmp_path, arguments, words):
    assert words in error(amdahl(tmp_path), *arguments)


@pytest.mark.parametrize("option", [["--by", "threads"], ["--scale", "threads"],
                                    ["--by", "threads", "-b", "icx"],
                                    ["--scale", "threads", "-b", "threads=2"]])
def test_a_saved_result_keeps_its_plan(tmp_path, option):
    inputs = [amdahl(tmp_path), *option]
    assert output("-", stdin=output(*inputs, "--json")) == output(*inputs)


@pytest.mark.parametrize("seed", range(15))
@pytest.mark.parametrize("option", ["--by", "--scale"])
def test_sweeps_with_gaps_and_failures_read_back(tmp_path, option, seed):
    rng = random.Random(seed)
    path = scan(tmp_path / "s.json", lambda cc, n: rng.choice([0, 1, 1, 1, 2]),
                cc=["gcc", "icx", "nvc"], n=rng.sample([1, 2, 4, 8], 4))
    results = json.loads(path.read_text())["results"]
    path.write_text(json.dumps({"results": rng.sample(results, 8)}))
    first = run(path, option, "n", "--json", GATE)
    again = run("-", "--json", GATE, stdin=first.stdout)
    verdicts = [[entry["verdict"] for entry in json.loads(done.stdout)["runs"]]
                for done in (first, again)]
    assert len(verdicts[0]) == 8 and verdicts[0] == verdicts[1]
    assert first.returncode == again.returncode and (first.returncode or None not in verdicts[0])


@pytest.mark.parametrize("format", FORMATS)
@pytest.mark.parametrize("option", ["--by", "--scale"])
def test_every_format_has_groups_and_curves(tmp_path, format, option):
    assert "icx" in output(amdahl(tmp_path), option, "threads", "-f", format)


def profile(directory, threads, functions, wall):
    """A function has its work over all threads, and its busiest thread's. The rest is waiting."""
    rows = [(name, work / threads, busiest) for name, (work, busiest) in functions.items()]
    waiting = wall - sum(row[1] for row in rows)
    rows += [("gomp_barrier_wait_end", waiting, waiting)] if waiting > 0 else []
    return experiment(directory / f"t{threads}", rows, wall, threads=threads)


@pytest.mark.parametrize("at_four, wall, kind, lost, words", [
    ((4, 4), 6, "serial", 3, "3.00 s in phase, which is serial"),
    ((4, 3), 5, "uneven", 2, "one thread does 3.00 s of its 4.00 s"),
    ((12, 3), 5, "growing_work", 2, "grows from 4.00 s to 12.00 s"),
    ((4, 1), 5, "waiting", 2, "2.00 s in waiting"),
])
def test_what_stops_the_scaling(tmp_path, at_four, wall, kind, lost, words):
    inputs = [profile(tmp_path, 1, {"solve": (8, 8), "phase": (4, 4)}, 12),
              profile(tmp_path, 4, {"solve": (8, 2), "phase": at_four}, wall), "--scale", "threads"]
    (cause,) = compare(*inputs)["causes"]
    assert (cause["kind"], cause["lost_s"]) == (kind, approx(lost))
    assert cause.get("function") == (None if kind == "waiting" else "phase")
    assert words in prose(*inputs) and "also differ" not in prose(*inputs)


def test_names_tell_builds_apart_where_no_parameter_does(tmp_path):
    inputs = [f"{build}_O2_t{count}="
              f"{profile(tmp_path / build, count, {'solve': (8, 8 / count)}, 8 / count)}"
              for build in ("gcc", "icx") for count in (1, 2)]
    result = compare(*inputs, "--scale", "threads")
    assert result.values("group") == ["gcc_O2_t*"] * 2 + ["icx_O2_t*"] * 2
    assert result.values("speedup") == [1, 2, 1, 2] and not result["causes"]


@pytest.mark.parametrize("time_of, words", [
    (lambda cc, opt: 7.9 if (cc, opt) == ("gcc", "Ofast") else 10,
     "Against O2, Ofast gains 21% with gcc and nothing with clang."),
    (lambda cc, opt: 7.9 if opt == "Ofast" else 10,
     "Ofast gains 21% throughout. The choice of cc makes no clear difference."),
    (lambda cc, opt: (9.7 if opt == "O3" else 10) * (0.5 if cc == "clang" else 1),
     "The choice of cc matters most. Against gcc, clang gains 50% throughout."),
    (lambda cc, opt: {"gcc": 8, "clang": 11}[cc] if opt == "O3" else 10,
     "O3 gains 20% with gcc but loses 10% with clang."),
])
def test_which_parameter_matters(tmp_path, time_of, words):
    path = scan(tmp_path / "s.json", time_of, cc=["gcc", "clang"], opt=["O2", "O3", "Ofast"])
    result = compare(path)
    assert words in result["summary"] + " " + result.notes


def test_noise_is_not_put_down_to_a_parameter(tmp_path):
    path = scan(tmp_path / "s.json", lambda cc, opt: 9 if (cc, opt) == ("gcc", "O3") else 10,
                jitter=(1, 1.2, 0.8, 1.1, 0.9), cc=["gcc", "clang"], opt=["O2", "O3"])
    summary = compare(path)["summary"]
    assert "unclear" in summary and "Against" not in summary and "choice" not in summary


def test_a_scan_over_sizes_is_not_headed_by_its_largest(tmp_path):
    result = compare(sizes(tmp_path, (0.8, 0.8, 0.8)))
    assert result["summary"] == ("Against gcc, clang gains 20% throughout. "
                                 "From size=10 to 1000, wall time grows 100-fold: in proportion.")
    assert "--by size" in result.notes
    squares = scan(tmp_path / "n.json", lambda n: n * n, n=range(1, 13))
    assert "as n to the power 2.00" in compare(squares)["summary"]
