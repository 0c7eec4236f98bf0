"""Ordinary files of other profilers that are easy to misread."""

import subprocess

import pytest
from pytest import approx

from support import FIXTURES, compare, error, need, write

TRAPS = FIXTURES / "traps"


def column(result, key):
    name = result["runs"][0]["name"]
    return {row["name"]: row["runs"][name].get(key) for row in result["functions"]}


def test_a_function_that_only_waited_has_no_cpu_time():
    result = compare(TRAPS / "vtune-wait-only-row.csv")
    assert result.values("total") == [10] and column(result, "coverage_pct")["relax"] == 80
    assert "no cost" in error("-", stdin="Function,Module,CPU Time\nf,app,1.0\ng,app,\n")


@pytest.mark.parametrize("callers", ["", "  main\t2.000s\tapp\tmain\tm.c\t0x10\n"])
def test_vtune_bottom_up_view_counts_no_caller(callers):
    result = compare("-", stdin=(TRAPS / "vtune-gui-bottom-up.tsv").read_text() + callers)
    assert result.values("total") == [8] and column(result, "coverage_pct")["solve"] == 75


def test_a_vtune_tree_must_be_expanded():
    collapsed = (TRAPS / "vtune-gui-collapsed-tree.tsv").read_text()
    assert "collapsed" in error("-", stdin=collapsed)
    callee = "      axpy\t65.0%\t6.500s\tapp\taxpy\ts.c\t0\n"
    result = compare("-", stdin=collapsed.replace("    load", callee + "    load"))
    assert result.values("total") == [10] and column(result, "inclusive_pct")["solve"] == 75


@pytest.mark.parametrize("name, cause", [
    ("vtune-top-hotspots-excerpt.txt", "the total is unknown"),
    ("vtune-source-view.txt", "VTune's view of source code"),
    ("nsys-mpi.csv", "no kernel table"),
])
def test_what_is_no_profile_is_refused_by_name(name, cause):
    assert cause in error(TRAPS / name)


def test_a_barrier_is_no_kernel():
    result = compare(TRAPS / "rocprof-barrier.stats.csv", TRAPS / "rocprof-plain.stats.csv")
    assert result.values("total") == [4, 5] and result["runs"][1]["delta_pct"] == 25
    assert not result["runs"][0]["measurements"][0].get("cut")


@pytest.mark.parametrize("share", ["", "nan", "-nan"])
def test_a_missing_percentage_does_not_change_the_total(share):
    result = compare("-", stdin="Name,Calls,TotalDurationNs,AverageNs,Percentage\n"
                     f"big,1,999000000,1,{share}\nsmall,1,1000000,1,0.1\n")
    assert result.values("total") == [1] and column(result, "coverage_pct")["big"] == 99.9


def test_nsys_reads_the_kernels_and_not_mpi():
    assert column(compare(TRAPS / "nsys-both.csv"), "time_s") == {"stencil": 2}


def test_tau_parameter_rows_repeat_their_timer():
    times = column(compare(TRAPS / "tau-param.txt"), "time_s")
    assert (times["solve"], times["MPI_Allreduce"], sum(times.values())) == (6, 4, 10)


@pytest.mark.parametrize("clock", ["TAUGPU_TIME", "CLOCK_GET_TIME", "PAPI_TIME", "CRAY_TIMERS"])
def test_every_wall_clock_of_tau_gives_wall_time(clock, tmp_path):
    for path in TRAPS.glob("tau-gpu-*/profile.*"):
        write(tmp_path / path.parent.name / f"MULTI__{clock}" / path.name,
              path.read_text().replace("TAUGPU_TIME", clock))
    result = compare(tmp_path / "tau-gpu-2", tmp_path / "tau-gpu-4")
    assert result["basis"] == "wall_time"
    assert result["runs"][1]["delta_pct"] == approx(-40, abs=0.01)


@pytest.mark.parametrize("names, piece", [
    (["threads.out-01", "threads.out-02"], "thread 2"), (["last-dump.out", "serial.out"], "part 4"),
    (["serial.out", "threads.out-01"], "thread 1"),
])
def test_a_piece_of_a_callgrind_run_is_no_build(names, piece):
    message = error(*names, cwd=TRAPS)
    assert f"only {piece} of a run" in message and "--sum" in message


def test_the_threads_of_one_process_add_up_to_it():
    result = compare("--sum", "t=threads.out*", "s=serial.out", cwd=TRAPS)
    assert result.values("total") == [18000, 18000] and result.run("s")["verdict"] == "tie"


RECURSIVE = """
volatile long sink;
void spin(long n) { while (n--) sink++; }
void odd(int depth);
void even(int depth) { spin(20000); if (depth) odd(depth - 1); }
void odd(int depth) { spin(20000); if (depth) even(depth - 1); }
void down(int depth) { spin(20000); if (depth) down(depth - 1); }
int main(void) { spin(400000); even(9); down(9); return 0; }
"""


@pytest.fixture(scope="module")
def recursive(tmp_path_factory):
    need("cc")
    source = write(tmp_path_factory.mktemp("recursive") / "a.c", RECURSIVE)
    subprocess.run(["cc", "-pg", "-gdwarf-4", source, "-o", source.with_name("pg")], check=True)
    subprocess.run(["cc", "-gdwarf-4", source, "-o", source.with_name("app")], check=True)
    return source.parent


@pytest.mark.parametrize("options", [
    ["--separate-recs=1"], ["--separate-callers=3", "--compress-mangled=yes"]])
def test_callgrind_counts_a_recursion_once(recursive, options):
    need("valgrind")
    subprocess.run(["valgrind", "-q", "--tool=callgrind", "--callgrind-out-file=out", *options,
                    "./app"], check=True, cwd=recursive)
    shares = column(compare("--all", recursive / "out"), "inclusive_pct")
    assert [shares["even"], shares["down"]] == approx([shares["main"] / 4] * 2, rel=0.01)
    assert not [name for name in shares if name[1:2].isdigit() and name.startswith("(")]


def test_a_form_feed_ends_a_flat_profile():
    path = FIXTURES / "others" / "gprof-flat.txt"
    text = path.read_text().rstrip("\n").split("\n\n %")[0]
    bsd = compare("-", stdin=text + "\n\f\nIndex by function name\n\n   [1] grind\n")
    assert bsd.values("total") == compare(path).values("total")


def test_the_legend_of_bsd_gprof_is_no_sampling_period():
    text = (FIXTURES / "others" / "gprof-flat.txt").read_text()
    bsd = text.replace("Each sample counts as 0.01 seconds.", "time and calls are 0.\n\nflat:")
    first, second = (compare("-", stdin=each)["runs"][0]["measurements"] for each in (text, bsd))
    assert bsd != text and second == first and first[0]["sampling_error_pct"] > 0


def test_folded_stacks_of_one_frame():
    shares = column(compare(TRAPS / "one-frame.folded"), "coverage_pct")
    assert sorted(shares.values()) == [30, 70]


def test_a_spreadsheets_sum_may_count_the_barrier():
    text = (TRAPS / "rocprof-barrier.stats.csv").read_text() + "Total,200,10000000000,1,100\n"
    assert compare("-", stdin=text).values("total") == [4]


def test_a_duration_that_cannot_be_read_is_not_dropped():
    text = (FIXTURES / "others" / "uprof-report.csv").read_text()
    assert "expected a duration" in error("-", stdin=text.replace("5.250 seconds", "5,25 s x"))
