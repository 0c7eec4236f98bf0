"""VTune, uProf, gprof, callgrind, TAU, nsys, rocprof, hyperfine and perf stat."""

import json
import os
import re
import subprocess
from collections import Counter
from pathlib import Path

import pytest
from pytest import approx

from support import FIXTURES, compare, error, need, output, prose, run, write

OTHERS = FIXTURES / "others"
HYPERFINE = OTHERS / "hyperfine-pair.json"
CALLGRIND = OTHERS / "callgrind-calls.out"


def text(name):
    return (OTHERS / name).read_text()


def cells(result, key):
    """A figure of each function of the first run."""
    name = result["runs"][0]["name"]
    return {row["name"]: row["runs"][name].get(key) for row in result["functions"]}


def symbol_costs(result):
    """The cost of each symbol of the first run, as the tool spells it."""
    found = Counter()
    for symbol in result.symbols(result["runs"][0]["name"]):
        found[symbol["name"]] += symbol.get("time_s", symbol.get("events"))
    return found


def measurement(*arguments, **options):
    return compare(*arguments, **options)["runs"][0]["measurements"][0]


def lines(*arguments, **options):
    """The cost of each source line of the first run."""
    result = compare(*arguments, **options)
    name = result["runs"][0]["name"]
    return {place["source"]: place.get("time_s", place.get("events"))
            for row in result["functions"] for place in row["runs"][name].get("places", [])
            if "source" in place}


@pytest.mark.parametrize("name, key, total, wall, expected", [
    ("vtune-hotspots.csv", "cpu_time_s", 10, None, {"grind": 6.25, "poll_queue": 0.5}),
    ("vtune-summary.txt", "cpu_time_s", 10, 5.25, {"grind": 6.25, "sift": 2.125}),
    ("vtune-top-down.csv", "cpu_time_s", 10, None, {"grind": 6, "sift": 3.5, "main": 0.5}),
    ("uprof-report.csv", "cpu_time_s", 10, 5.25, {"grind": 6.25, "sift": 2.125}),
    ("gprof-flat.txt", "profiled_time_s", 10, None, {"grind": 6.25, "sift": 2.25, "main": 1.5}),
    ("callgrind-calls.out", "events", 1000, None, {"grind": 900, "main": 100}),
    ("callgrind-cache.out", "events", 1000, None, {"grind": 900, "main": 100}),
    ("tau-timers.txt", "profiled_time_s", 10, 10, {"grind": 6.25, "sift": 2}),
    ("tau-samples.txt", "profiled_time_s", 10, 10.1, {"grind": 7.5, "sift": 2.5}),
    ("nsys-stats.csv", "profiled_time_s", 0.01, None, {"grind": 0.00975, "sift": 0.00025}),
    ("nsys-stats.txt", "profiled_time_s", 0.01, None, {"grind": 0.00975, "sift": 0.00025}),
    ("rocprof-kernels.csv", "profiled_time_s", 0.01, None, {"grind": 0.00975, "sift": 0.00025}),
])
def test_totals_and_functions(name, key, total, wall, expected):
    result = compare(OTHERS / name)
    assert (result["runs"][0][key], result["runs"][0].get("wall_time_s")) == (total, wall)
    found = cells(result, "events" if key == "events" else "time_s")
    assert {function: found.get(function) for function in expected} == expected
    again = compare("-", stdin=output("--json", OTHERS / name))
    assert (again["runs"], again["functions"]) == (result["runs"], result["functions"])


@pytest.mark.parametrize("name, caveat", [
    ("gprof-flat.txt", "leaves out shared libraries"),
    ("callgrind-calls.out", "Instructions are not time"),
    ("nsys-stats.csv", "not wall time"),
    ("rocprof-kernels.csv", "not wall time"),
])
def test_the_report_says_what_the_total_is_not(name, caveat):
    assert caveat in prose(f"a={OTHERS / name}", "b=-", stdin=text(name))


KINDS = ["vtune-hotspots.csv", "gprof-flat.txt", "callgrind-calls.out", "tau-timers.txt",
         "nsys-stats.csv"]


@pytest.mark.parametrize("first", KINDS)
def test_totals_of_different_kinds_do_not_rank(first):
    for second in [*KINDS[KINDS.index(first) + 1:], "../table.txt"]:
        result = compare(OTHERS / first, OTHERS / second)
        assert result["basis"] == "share", second


@pytest.mark.parametrize("first, second", [
    ("vtune-hotspots.csv", "uprof-report.csv"), ("nsys-stats.csv", "rocprof-kernels.csv"),
    ("callgrind-calls.out", "callgrind-cache.out")])
def test_two_tools_that_count_the_same_rank_and_share_functions(first, second):
    result = compare(OTHERS / first, OTHERS / second)
    assert result.values("delta") == [0, 0] and len(result.function("grind")["runs"]) == 2


@pytest.mark.parametrize("name", ["vtune-summary.txt", "uprof-report.csv"])
def test_a_short_list_is_cut_at_its_last_row(name):
    figures = measurement(OTHERS / name)
    assert (figures["cut"], figures["cut_below_pct"]) == (True, 21.25)


@pytest.mark.parametrize("name, rows, total", [("rocprof-kernels.csv", 2, 0.01),
                                               ("gprof-flat.txt", 6, 10)])
def test_the_head_of_a_list_has_an_estimated_total(name, rows, total):
    figures = measurement("-", stdin="".join(text(name).splitlines(True)[:rows]))
    assert (figures["cut"], figures["estimated"], figures["profiled_time_s"]) == (True, True, total)


@pytest.mark.parametrize("name, change", [
    ("vtune-hotspots.csv", lambda t: re.sub(r",(?! )", "\t", t).replace('"', "")),
    ("vtune-hotspots.csv", lambda t: re.sub(r"(\d)\.(\d+;)", r"\1,\2", re.sub(r",(?! )", ";", t))),
    ("vtune-hotspots.csv", lambda t: t + "vtune: Executing actions 100 % done\n"),
    ("vtune-hotspots.csv", lambda t: "Elapsed Time: 3s\n" + t),
    ("rocprof-kernels.csv", lambda t: "```\n" + t.replace("\n", "\n,,\n") + "```\n"),
    ("rocprof-kernels.csv", lambda t: t + "Total,3,10000000,,100,,,\n"),
    ("nsys-stats.csv", lambda t: t.replace("Total Time (ns)", "Total Time (ms)")
     .replace(",9750000,", ",9.750,").replace(",250000,", ",0.250,")),
    ("uprof-report.csv", lambda t: t.replace('seconds"\n', 'seconds",note\n', 1)),
    ("gprof-flat.txt", lambda t: t.replace("Each sample counts as 0.01 seconds.",
                                           "Jedes Muster zählt als 0.01 Sekunden.")
     .replace("ms/call", "ms/Aufru").replace("sift()", "sift() [4]")),
])
def test_other_ways_to_write_a_file_give_the_same(name, change):
    assert compare("-", stdin=change(text(name))) == compare("-", stdin=text(name))


@pytest.mark.parametrize("name, change, message", [
    ("vtune-hotspots.csv", lambda t: t.replace("2.125000", "x", 1), ":4: expected a time"),
    ("vtune-hotspots.csv", lambda t: t.replace("\nsift,2.125000", "\n\nsift,x"), ":5: expected"),
    ("vtune-top-down.csv", lambda t: t.replace("Module", "Function"), "callstacks report"),
    ("nsys-stats.csv", lambda t: t.split("cuda_gpu_kern_sum")[0], "no kernel table"),
    ("nsys-stats.txt", lambda t: t.replace("      2.5 ", "2.5"), "does not line up"),
    ("rocprof-kernels.csv", lambda t: re.sub('"(grind|sift).*"', r'"hipMemcpy"', t), "not kernels"),
    ("uprof-report.csv", lambda t: t.split('"2 HOTTEST PROC')[0], "cut short"),
    ("gprof-flat.txt", lambda t: re.sub(" 22.50.*\n", "", t), ":7: the cumulative time"),
    ("gprof-flat.txt", lambda t: re.sub(r"\d+\.\d\d ", "0.00 ", t), "longer run"),
    ("hyperfine-pair.json", lambda t: t.replace("]\n}", "],\n}"), "a comma comes before '}'"),
    ("callgrind-calls.out", lambda t: t.split("fn=(3)\n")[0], "cut short"),
    ("callgrind-calls.out", lambda t: t.replace("400 40", "40 40"), "add up to 640"),
    ("callgrind-calls.out", lambda t: t.replace("fl=(2)", "fl=(9)"), "before it is given"),
    ("callgrind-cache.out", lambda t: t.split("summary")[0], "cut short"),
    ("tau-timers.txt", lambda t: t.split('"sift"')[0], "cut short"),
    ("hyperfine-pair.json", lambda t: t.replace("2.01", "-1"), "not a number of seconds"),
    ("perf-stat-blocks.txt", lambda t: t.split("2,504")[0], "ends before"),
])
def test_a_damaged_or_wrong_file_is_refused(name, change, message):
    assert message in error("-", stdin=change(text(name)))


@pytest.mark.parametrize("name", ["vtune-summary.txt", "nsys-stats.csv", "uprof-report.csv",
                                  "gprof-flat.txt", "tau-timers.txt"])
def test_two_reports_in_one_file_are_refused(name):
    assert "second report" in error("-", stdin=2 * text(name))


def test_source_lines():
    assert lines(CALLGRIND) == lines(OTHERS / "callgrind-cache.out") == {
        "grind.c:10": 50, "grind.c:12": 700, "util.h:3": 150, "main.c:30": 100}
    assert lines(OTHERS / "tau-samples.txt") == {
        "grind.c:12": 6, "grind.c:14": 1.5, "sift.c:5": 2.5}
    by_line = "Function,Source File,Source Line,CPU Time\nf,a.c,3,1.5\nf,a.c,4,2\nf,a.c,3,1\n"
    assert lines("-", stdin=by_line) == {"a.c:3": 2.5, "a.c:4": 2}


@pytest.mark.parametrize("name, expected", [
    ("callgrind-calls.out", {"main": 100, "grind": 90}),
    ("vtune-top-down.csv", {"main": 100, "grind": 75, "sift": 35}),
    ("tau-timers.txt", {".TAU application": 100, "grind": 97.5, "sift": 20, "MPI_Barrier": 15}),
])
def test_inclusive_shares(name, expected):
    assert cells(compare("--inclusive", OTHERS / name), "inclusive_pct") == expected


def callers(function, *arguments, **options):
    result = compare("--inclusive", *arguments, **options)
    cell = result.function(function)["runs"][result["runs"][0]["name"]]
    return {caller["name"]: caller["cost"] for caller in cell.get("callers", [])}


def test_callers_come_only_from_whole_stacks(tmp_path):
    assert callers("sift", OTHERS / "vtune-top-down.csv") == {"main": 2, "grind": 1.5}
    assert callers("grind", OTHERS / "tau-timers.txt") == {".TAU application": 9.75}
    for rank in "01":
        write(tmp_path / f"profile.{rank}.0.0", text("tau-timers.txt"))
    assert callers("sift", tmp_path) == {"grind": 2}
    shallow = re.sub(r"\.TAU application => (.* => )", r"\1", text("tau-timers.txt"))
    assert callers("sift", "-", stdin=shallow) == {}
    contexts = ("events: Ir\nfn=main\n1 5\ncalls=1 1\n1 95\nfn=grind'main\n1 20\ncalls=1 1\n1 75\n"
                "fn=sift'grind{}\n1 75\n")
    assert callers("grind", "-", stdin=contexts.format("'main")) == {"main": 95}
    assert callers("grind", "-", stdin=contexts.format("")) == {}


def test_the_event_option_picks_a_tools_own_event():
    assert cells(compare("--event", "Dr", CALLGRIND), "events") == {"grind": 60, "main": 10}
    assert "only 'Ir Dr'" in error("--event", "cycles", CALLGRIND)
    assert "only TIME" in error("--event", "PAPI_TOT_CYC", OTHERS / "tau-timers.txt")
    figures = measurement("--event", "RETIRED_INST", OTHERS / "uprof-report.csv")
    assert (figures["events"], figures.get("cut_below_pct")) == (9900, None)


def test_uprof_has_a_lower_bound_where_its_processes_are_cut():
    report = text("uprof-report.csv").replace('"2 HOTTEST PROC', '"1 HOTTEST PROC')
    assert measurement("-", stdin=report)["undercounted"]


def test_the_duration_of_a_system_wide_profile_is_no_wall_time():
    report = text("uprof-report.csv").replace("DETAILS", 'DETAILS\nProfile Scope:,"System Wide"')
    assert "wall_time_s" not in measurement("-", stdin=report)


def test_a_uprof_session_is_read_by_its_report(tmp_path):
    write(tmp_path / "report.csv", text("uprof-report.csv"))
    assert measurement(tmp_path)["cpu_time_s"] == 10


@pytest.mark.parametrize("folder", ["", "MULTI__TIME"])
def test_a_tau_directory_is_one_run_as_long_as_its_longest_thread(tmp_path, folder):
    write(tmp_path / folder / "profile.0.0.0", text("tau-timers.txt"))
    write(tmp_path / folder / "profile.1.0.0", '1 templated_functions_MULTI_TIME\n# Name\n'
          '"sift" 1 0 6000000 6000000 0 GROUP="TAU_USER"\n0 aggregates\n')
    result = compare(tmp_path)
    assert (result.values("wall_time_s"), result.values("threads")) == ([10], [2])
    assert cells(result, "coverage_pct")["sift"] == 50


def test_hyperfine_ranks_commands_by_their_repeats():
    result = compare(HYPERFINE)
    assert result.values("total") == [2.02, 2.52] and result.values("repeats") == [5, 5]
    assert run(HYPERFINE, "--fail-on-regression").returncode == 1


@pytest.mark.parametrize("code", ["1", "null"])
def test_a_command_that_failed_never_wins(code):
    timings = text("hyperfine-pair.json").replace("0]}\n", code + "]}\n").replace("2.5", "0.5")
    assert compare("-", stdin=timings).run("new")["verdict"] == "failed"


def stat(command, *seconds):
    return "".join(f" Performance counter stats for '{command}':\n\n {time} seconds time elapsed\n"
                   for time in seconds)


def test_perf_stat_has_a_run_per_command_and_the_error_of_a_mean():
    result = compare(OTHERS / "perf-stat-blocks.txt")
    assert result.values("name") == ["./old in/mesh", "./new in/mesh"]
    assert result.values("total") == [2.003, 2.504]
    assert result["runs"][0]["measurements"][0]["wall_rounding_s"] == approx(0.00555289)
    assert compare("-", stdin=stat("./app", 1, 3, 2)).values("repeats") == [3]


def test_timings_of_one_command_go_by_their_files_or_names(tmp_path):
    old, new = (write(tmp_path / name, stat("./a.out", 1)) for name in ("old.txt", "new.txt"))
    assert compare(old, new).values("name") == ["old.txt", "new.txt"]
    assert compare(f"a={old}", f"b={new}").values("name") == ["a", "b"]


@pytest.fixture
def profiles(tmp_path):
    return [write(tmp_path / f"{name}.txt", text("gprof-flat.txt")) for name in ("old", "new")]


def test_hyperfine_beside_one_profile_each_keeps_its_repeats(profiles):
    for inputs in [profiles, [f"old={profiles[1]}", f"new={profiles[0]}"]]:
        result = compare(*inputs, HYPERFINE)
        assert (result["basis"], result.values("total")) == ("wall_time", [2.02, 2.52])
        assert result.values("repeats") == [5, 5] and result["runs"][1]["p_value"] < 0.01
        assert cells(result, "time_s")["grind"] == 6.25 and "was cut" not in result.notes


@pytest.mark.parametrize("row", ["12:00:01 5 1000", "0x40zz 3 10", "--- 3 10"])
def test_callgrind_checks_the_address_of_a_row(row):
    start = "events: Ir\npositions: instr line\nfn=f\n0x400 3 10\n"
    assert compare("-", stdin=f"{start}+4 * 5\n").values("total") == [15]
    assert "stdin:5: expected a whole number" in error("-", stdin=f"{start}{row}\n")


@pytest.mark.parametrize("name", ["callgrind-calls.out", "vtune-hotspots.csv"])
def test_a_timed_count_is_ranked_by_the_clock_also_once_saved(name, tmp_path):
    inputs = [write(tmp_path / run_name, text(name)) for run_name in ("old", "new")]
    result = compare(*inputs, HYPERFINE)
    assert (result["basis"], result.values("total")) == ("wall_time", [2.02, 2.52])
    assert result.contributions("new").get("outside the profile", 0) == approx(0, abs=1e-6)
    again = compare("-", stdin=output("--json", *inputs, HYPERFINE))
    assert (again["summary"], again["functions"]) == (result["summary"], result["functions"])


def test_perf_stat_joins_by_file_or_name(profiles, tmp_path):
    stats = [write(tmp_path / f"{name}.stat", stat("./a.out", time))
             for name, time in [("old", 11), ("new", 13)]]
    assert compare(*profiles, *stats).values("total") == [11, 13]
    named = [f"a={profiles[0]}", f"b={profiles[1]}", f"a={stats[1]}", f"b={stats[0]}"]
    assert compare(*named).values("total") == [13, 11]


def test_timings_for_some_runs_do_not_mix_with_a_profilers_wall_time(tmp_path):
    inputs = [write(tmp_path / name, text("vtune-summary.txt")) for name in ("old", "other")]
    result = compare(*inputs, HYPERFINE)
    assert result.values("wall_time_s") == [5.25, 5.25] and "are left out" in result.notes


def test_a_timing_that_fits_two_profiles_is_refused(profiles, tmp_path):
    twin = write(tmp_path / "twin" / "old.txt", text("gprof-flat.txt"))
    assert "unclear which timing" in error(*profiles, twin, HYPERFINE)


SPINNER = """
#include <stdlib.h>
volatile long sink;
__attribute__((noinline)) void sift(long n) { for (long i = 0; i < n; i++) sink += i; }
__attribute__((noinline)) void grind(long n) {
    for (long i = 0; i < FACTOR * n; i++) sink += i;
    sift(n);
    sink++;
}
int main(int count, char **words) { grind(atol(words[count - 1])); return 0; }
"""


def build(directory, name, factor, *flags):
    need("cc")
    source = write(directory / "spin.c", SPINNER)
    subprocess.run(["cc", "-O1", "-gdwarf-4", f"-DFACTOR={factor}", *flags, source, "-o",
                    directory / name], check=True)
    return directory / name


def grind(program, tool, *options):
    need("valgrind")
    out = program.with_suffix("." + tool)
    subprocess.run(["valgrind", "-q", f"--tool={tool}", f"--{tool}-out-file={out}", *options,
                    program, "200000"], check=True, capture_output=True)
    return out


@pytest.mark.parametrize("tool, options", [
    ("callgrind", ["--dump-instr=yes", "--collect-jumps=yes"]),
    ("callgrind", ["--separate-callers=30"]), ("cachegrind", [])])
def test_fresh_valgrind_recordings(tmp_path, tool, options):
    files = [grind(build(tmp_path, name, factor), tool, *options)
             for name, factor in [("old", 1), ("new", 3)]]
    result = compare(*files)
    totals = [int(re.search(r"summary: (\d+)", file.read_text())[1]) for file in files]
    assert result.values("total") == totals and result.values("verdict")[1] == "slower"
    change = result.contributions(files[1].name)
    assert change["grind"] == approx(totals[1] - totals[0], rel=0.001) and not change.get("sift")
    assert lines(files[0])["spin.c:4"] == approx(symbol_costs(result)["sift"], rel=0.001)
    if tool == "callgrind":
        shares, inclusive = cells(result, "coverage_pct"), cells(result, "inclusive_pct")
        assert inclusive["grind"] == approx(shares["grind"] + shares["sift"], rel=0.001)
    if "--separate-callers=30" in options:
        assert callers("sift", files[0]) == {"grind": approx(symbol_costs(result)["sift"])}


def test_a_fresh_gprof_profile(tmp_path):
    need("gprof")
    program = build(tmp_path, "spin", 4, "-pg")
    subprocess.run([program, "60000000"], cwd=tmp_path, check=True)
    report = subprocess.run(["gprof", program], cwd=tmp_path, check=True, text=True,
                            capture_output=True).stdout
    rows = re.findall(r"^ *[\d.]+ +([\d.]+) +([\d.]+) +1 +[\d.]+ +[\d.]+ +(\w+)$", report, re.M)
    result = compare("-", stdin=report)
    assert {name for _, _, name in rows} == {"grind", "sift"}
    assert all(symbol_costs(result)[name] == float(own) for _, own, name in rows)
    assert result.values("total")[0] >= float(rows[-1][0]) > 0


def test_fresh_hyperfine_timings(tmp_path):
    need("hyperfine")
    path = tmp_path / "times.json"
    subprocess.run(["hyperfine", "-N", "-i", "-r", "3", "--export-json", path, "true", "false"],
                   check=True, capture_output=True)
    result = compare(path)
    assert result.values("verdict") == ["baseline", "failed"]
    assert result.values("total")[0] == approx(json.loads(path.read_text())["results"][0]["median"])


SAMPLES = Path(os.environ.get("OVDIFF_SAMPLES", "/nonexistent")) / "others"


@pytest.mark.parametrize("values", [pytest.param(path, id=str(path.relative_to(SAMPLES)))
                                    for path in sorted(SAMPLES.rglob("*.values.json"))])
def test_real_file(values):
    expected = json.loads(values.read_text())
    path = values.with_name(values.name.removesuffix(".values.json"))
    if "api_stats" in path.name:
        assert "not kernels" in error(path) and "not kernels" in error("-", stdin=path.read_text())
        return
    result = compare("--all", path)
    first, scale = result["runs"][0], {"ns": 1e-9, "us": 1e-6}.get(expected["unit"], 1)
    assert first["wall_time_s"] == approx(expected["wall_time_s"])
    if "runs" in expected:
        assert result.values("name") == [entry["name"] for entry in expected["runs"]]
        for found, entry in zip(result["runs"], expected["runs"]):
            assert (found["verdict"] == "failed") == entry.get("failed", False)
            assert found["wall_time_s"] == approx(entry["wall_time_s"])
        return
    total = first.get("profiled_time_s") or first.get("cpu_time_s") or first["events"]
    assert total == approx(scale * expected["total"], rel=1e-9)
    costs = symbol_costs(result)
    for entry in expected["top_self"]:
        name = re.sub(r" C \[\{.*", "", entry["name"])
        if "[OpenMP" in name:
            # The timers of one construct are added up.
            symbol = "OpenMP barrier" if "barrier" in name else ".omp_outlined."
            assert 1 <= costs[symbol] / (scale * entry["value"]) < 1.3
        elif name.endswith("…"):
            assert costs[name] > scale * entry["value"] * 0.999
        else:
            assert costs[name] == approx(scale * entry["value"], rel=1e-9), name
