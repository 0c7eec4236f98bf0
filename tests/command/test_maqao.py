"""MAQAO's pages and directories, QaaS's CSV, and users' rules for names."""

import gzip
import re
import shutil

import pytest

from support import FIXTURES, compare, error, experiment, output, prose, table, write

REPORT = FIXTURES / "report"
QAAS = FIXTURES / "qaas_compilers.csv"


def test_a_report_by_any_of_its_paths(tmp_path):
    shutil.copytree(REPORT, tmp_path / "RESULTS" / "compare")
    paths = [REPORT, REPORT / "index.html", REPORT / "functions.html", tmp_path]
    assert len({output("--json", path) for path in paths}) == 1
    shutil.copytree(REPORT, tmp_path / "RESULTS" / "older")
    assert "RESULTS/compare and " in error(tmp_path) and "RESULTS/older" in error(tmp_path)


def test_wall_time_ranks_and_the_rest_is_shown():
    result = compare(REPORT)
    assert (result["basis"], result.values("total")) == ("wall_time", [20.5, 25])
    assert result.contributions("icx")["outside the profile"] == 14.5
    assert "less profiled time than gcc (10.00 s against 20.00 s) but is the slower" in result.notes
    assert "8 for gcc, but 16 for icx" in result.notes
    icx = result.run("icx")
    assert (icx["flags_added"], icx["flags_removed"]) == (["-O3", "-xHost"], ["-O2"])
    assert result.function("stencil")["fastest"] == "icx"
    assert any(symbol["name"].endswith("int>::relax(int)") for symbol in result.symbols("gcc"))


def test_a_page_alone_ranks_by_profiled_time_and_says_so():
    result = compare("-", stdin=gzip.compress((REPORT / "functions.html").read_bytes()))
    assert result.values("total") == [20, 10] and "profiled time" in result["summary"]


def test_an_index_of_another_report_is_refused(tmp_path):
    shutil.copy(REPORT / "functions.html", tmp_path)
    write(tmp_path / "index.html", (REPORT / "index.html").read_text().replace("icx", "aocc"))
    assert "different reports" in error(tmp_path)


def test_single_page_counts_no_loop():
    result = compare(FIXTURES / "single")
    assert [(row["name"], row["time_s"]) for row in result.symbols("run_0")] == [
        ("operator+", 9), ("main", 0.7)]
    assert "97% of run_0" in result.notes


def test_a_function_with_no_name_is_an_error():
    page = (FIXTURES / "single" / "fcts_and_loops.html").read_text()
    assert "stdin:8: a function has no name" in error("-", stdin=page.replace("main", ""))


def test_experiments(tmp_path):
    old = experiment(tmp_path / "xp_gcc", [("solve._omp_fn.0", 8), ("halo", 2)], wall=10.5)
    new = experiment(tmp_path / "xp_icx", [("solve.extracted", 5), ("halo", 2)], wall=7.5,
                     host="node02", flags="-O3")
    result = compare(f"{old}/", new / "shared" / "lprof_run_0" / "lprof_functions.csv")
    assert result.values("name") == ["xp_gcc", "xp_icx"] and result.values("total") == [10.5, 7.5]
    assert result.contributions("xp_icx") == {"solve": -3}
    assert "node01 for xp_gcc, but node02 for xp_icx" in result.notes
    assert "faster -O3" in prose(old, new)


@pytest.mark.parametrize("kind, names, repeats", [
    ("scal", ["run_0", "run_1", "run_2"], [1, 1, 1]), ("stability_one", ["xp"], [3])])
def test_several_runs_of_one_experiment(tmp_path, kind, names, repeats):
    for number in range(3):
        experiment(tmp_path / "xp", [("f", 8 - number)], 8 - number, number, kind=kind)
    result = compare(tmp_path / "xp")
    assert (result.values("name"), result.values("repeats")) == (names, repeats)


@pytest.mark.parametrize("seconds", ["9.5", "9,5"])
def test_a_summary_may_have_one_column(tmp_path, seconds):
    shared = tmp_path / "shared"
    for name in ("run_0", "lprof_run_0"):
        (shared / name).mkdir(parents=True)
    shutil.copy(FIXTURES / "lprof_functions.csv", shared / "lprof_run_0")
    write(shared / "run_0" / "expert_run.csv", f"time\n{seconds}\n")
    result = compare(tmp_path)
    assert (result["basis"], result.values("total")) == ("wall_time", [9.5])


def test_sleeping_threads_are_explained_by_the_slowest(tmp_path):
    old = experiment(tmp_path / "old", [("parallel", 9.9, 8), ("serial", 0.1, 2)], 10, threads=64)
    new = experiment(tmp_path / "new", [("parallel", 14.7, 8), ("serial", 0.3, 7)], 15, threads=64)
    result = compare(old, new)
    assert (result["explained_by"], result.contributions("new")) == ("max_time_s", {"serial": 5})


def test_static_functions_of_one_name_stay_apart(tmp_path):
    rows = [("init", 3, 3, "a.c:1-9"), ("init", 1, 1, "b.c:5-7")]
    result = compare(experiment(tmp_path / "old", rows, 4), experiment(tmp_path / "new", rows, 4))
    assert [(row["source"], len(row["runs"])) for row in result["functions"]] == [
        ("a.c:1", 2), ("b.c:5", 2)]


def test_qaas_alone_ranks_every_flag_set():
    result = compare(QAAS)
    assert dict(zip(result.values("name"), result.values("verdict"))) == {
        "orig_default": "baseline", "gcc_default": "failed", "gcc_2": "faster", "icx_1": "failed",
        "icx_4": "faster"}
    assert result.values("rank") == [3, None, 2, None, 1]
    assert "failed" in error(QAAS, "-b", "icx_1")


def test_qaas_beside_a_report_gives_wall_times_and_flags():
    result = compare("-", QAAS, stdin=table(["orig_default", "gcc_2"], [("f", "binary", 20, 16)]))
    assert (result["basis"], result.values("total")) == ("wall_time", [20.25, 16.5])
    assert result.run("gcc_2")["flags_added"] == ["-O3"]
    assert "fastest build, icx_4 (14.12 s), has no profile" in result.notes


def test_a_failed_build_never_wins():
    result = compare("-", QAAS, stdin=table(["orig_default", "icx_1"], [("f", "binary", 20, 1)]))
    assert (result.run("icx_1")["verdict"], result.run("icx_1")["rank"]) == ("failed", None)


def qaas_directory(top):
    """As QaaS lays it out, with the builds that the fixture's CSV times."""
    shutil.copy(QAAS, top)
    for build, time in [("defaults/orig", 20), ("compilers/gcc_2", 16), ("multicore/gcc_2", 3)]:
        experiment(top / "oneview_runs" / build / "oneview_results_1700000000", [("f", time)], time)
    return top


def test_a_qaas_directory_names_runs_by_their_builds(tmp_path):
    result = compare(qaas_directory(tmp_path))
    assert dict(zip(result.values("name"), result.values("total"))) == {
        "orig_default": 20.25, "gcc_2": 16.5}
    assert "multicore runs are left out" in result.notes
    apart = compare(QAAS, *tmp_path.glob("oneview_runs/[cd]*/*/*"))
    assert sorted(apart.values("name")) == ["gcc_2", "orig_default"]


def test_qaas_reports_on_compilers_and_on_cores(tmp_path):
    for kind in ("compilers", "multicore"):
        shutil.copytree(REPORT, tmp_path / "oneview_runs_html" / kind)
    result = compare(tmp_path)
    assert result.values("name") == ["gcc", "icx"] and "html/multicore for them" in result.notes


def test_a_directory_of_experiments(tmp_path):
    experiment(tmp_path / "a", [("f", 8)], 8)
    experiment(tmp_path / "multicore", [("f", 2)], 2)
    assert compare(tmp_path).values("total") == [8, 2]


def test_affinity_is_in_the_names():
    result = compare("-", stdin="app_name,compiler,option #,#MPI,#OMP,affinity,time(s)\n"
                     "a,icx,3,1,1,ref.,9\na,icx,3,2,4,scatter,2\na,icx,3,2,4,compact,3\n")
    assert result.values("name") == ["icx_3_1x1", "icx_3_2x4_scatter", "icx_3_2x4_compact"]


def test_any_qaas_time_settles_the_decimal_mark():
    text = "compiler;option #;time(s)\ngcc;1;2,125\ngcc;2;{}\n"
    assert compare("-", stdin=text.format("700.5")).values("total") == [2125, 700.5]
    assert compare("-", stdin=text.format("3,5")).values("total") == [2.125, 3.5]
    assert "stdin:2: '2,125' could have" in error("-", stdin=text.format("3"))


def test_quoted_flags_may_span_lines():
    text = 'compiler,option #,flags,time(s)\ngcc,1,"-O2\n-g",2\ngcc,2,"-O3,3\n'
    assert "stdin:4: a quote is opened" in error("-", stdin=text)
    assert compare("-", stdin=text.replace("-O3", '-O3"')).values("total") == [2, 3]


def test_lua_metrics_name_and_describe_the_runs(tmp_path):
    for number, ranks in enumerate([1, 4]):
        run = experiment(tmp_path, [("f", 8 / ranks)], 8 / ranks, number) / f"shared/run_{number}"
        (run / "global_metrics.csv").unlink()
        write(run / "global_metrics.lua",
              f'_report = {{\n metrics = {{\n  __name = "np{ranks}",\n'
              f'  number_processes = {ranks},\n  array_access_efficiency = "62.50",\n'
              '  compilation_options = "app: -g is missing.",\n },\n'
              ' help = {\n  nb_threads = "How many ran",\n },\n}\n')
    result = compare(tmp_path)
    assert [result.run(name)["parameters"]["processes"] for name in ("np1", "np4")] == ["1", "4"]
    (figures,) = result.run("np4")["measurements"]
    assert figures["array_access_pct"] == 62.5 and "compilation_score_pct" not in figures


@pytest.mark.parametrize("activity, metric", [(70, "max_time_s"), (98, "time_s")])
def test_low_activity_shows_that_threads_slept(tmp_path, activity, metric):
    for name, serial in [("old", 1), ("new", 4)]:
        experiment(tmp_path / name, [("f", 9.5, 9), ("g", 0.5, serial)], 10, threads=8)
    with open(tmp_path / "new/shared/run_0/global_metrics.csv", "a") as metrics:
        metrics.write(f"activity_ratio;;{activity};\n")
    assert compare(tmp_path)["explained_by"] == metric


def test_coverage_is_finer_than_a_rounded_time():
    rows = ["app;big;70;1.4"] + [f"app;f{i};0.2;0" for i in range(150)]
    result = compare("-", stdin="\n".join(["module;function_name;time_p;time_s", *rows]))
    times = [row["time_s"] for row in result.symbols("stdin")]
    assert (times[1], sum(times)) == (0.004, pytest.approx(2))
    assert "experiment directory" in result.notes


def test_another_tools_page_is_not_taken():
    assert "MAQAO's functions.html" not in error("-", stdin="<html><title>Hello</title></html>")


INLINED = table(["old", "new"], [("outer", "binary", 1, 9), ("inner", "binary", 8, None),
                                 ("pack", "libhalo.so", 1, 1)])


def test_inlining_is_pointed_out_and_an_alias_joins_it():
    assert "--alias '^outer$=inner'" in compare("-", stdin=INLINED).notes
    result = compare("-", "--alias", "^outer$=inner", stdin=INLINED)
    assert result.function("inner")["runs"]["new"]["delta"]["time_s"] == 0
    assert "Inlining" not in result.notes


def test_rules_in_a_file(tmp_path):
    rules = write(tmp_path / "rules", "# ours\r\nalias ^(inn|out)er$ = solver\r\n\r\n"
                  "Category libhalo=halo\r\n")
    result = compare("-", "--rules", rules, stdin=INLINED)
    assert [(row["name"], row["category"]) for row in result["functions"]] == [
        ("solver", "application"), ("pack", "halo")]
    assert "rules:2: " in error("-", "--rules", write(rules, "\nmerge a=b\n"), stdin=INLINED)


def test_a_directory_with_no_report(tmp_path):
    (tmp_path / "loop").symlink_to(tmp_path)
    assert "no report found" in error(tmp_path)


@pytest.mark.parametrize("separator", [",", "\t"])
def test_an_experiments_totals_may_have_passed_through_a_spreadsheet(tmp_path, separator):
    for path in experiment(tmp_path, [("f", 8)], 9, threads=4).glob("shared/run_0/*.csv"):
        path.write_text(path.read_text().replace(";", separator))
    (entry,) = compare(tmp_path)["runs"]
    assert (entry["wall_time_s"], entry["threads"]) == (9, 4)


def test_no_break_spaces_in_a_page_are_spaces():
    page = (REPORT / "functions.html").read_text()
    pasted = re.sub(r">[^<]*</(td|th|h3)", lambda text: text[0].replace(" ", "\u00a0"), page)
    assert pasted != page
    assert compare("-", stdin=pasted)["functions"] == compare("-", stdin=page)["functions"]
