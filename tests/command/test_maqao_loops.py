"""MAQAO's loops: from experiment directories, Compare Loops and the single-run pages."""

import json
import os
import shutil
import textwrap
from pathlib import Path

import pytest
from pytest import approx

from support import FIXTURES, compare, error, experiment, output, write

MAQAO = Path(os.environ.get("OVDIFF_SAMPLES") or "/nonexistent") / "maqao"
needs_samples = pytest.mark.skipif(not MAQAO.is_dir(), reason="OVDIFF_SAMPLES is not set")
LOOPS = "shared/lprof_run_0/lprof_loops.csv"
CQA_TITLES = {
    "vectorised": "packed ratio all", "length": "vec eff ratio all", "unroll": "unroll factor",
    "instructions": "nb instructions", "stack": "nb stack references", "divisions": "Nb_FLOP_div",
    "operations": "nb total FP operations", "cycles": "cycles L1",
    "best_cycles": "cycles L1 if fully vectorized"}


def with_loops(directory, functions, loops, number=0, **options):
    """An experiment. A function is a name, a time and its ranges. A loop is its function's name,
    its ranges, a time, and maybe a dictionary of what CQA found."""
    total = sum(time for _, time, _ in functions)
    experiment(directory, [(name, time, time, ranges) for name, time, ranges in functions], total,
               number, **options)
    names = [name for name, _, _ in functions]
    lines = ["loop_id;module;function_name;function_id;source_info;level;inc_time_p;inc_time_s;"
             "inc_time_s_max;nb_threads;"]
    for index, (name, ranges, time, *found) in enumerate(loops):
        lines.append(f"{index};app;{name};{names.index(name)};{ranges};Innermost;"
                     f"{100 * time / total:.9f};{time:.9f};{time:.9f};1;")
        for features in found:
            write(directory / f"static_data/cqa/app_{index}_cqa.csv",
                  ";".join(["path ID", *map(CQA_TITLES.get, features)]) + ";\n"
                  + ";".join(["AVG", *map(str, features.values())]) + "\n")
    write(directory / f"shared/lprof_run_{number}/lprof_loops.csv", "\n".join(lines) + "\n")
    return directory


def places(result, run):
    """A run's loops as MAQAO gave them, each with its symbol's name."""
    cells = [row["runs"].get(run, {}) for row in result["functions"]]
    return [dict(place, function=cell["symbols"][place["symbol"]]["name"])
            for cell in cells for place in cell.get("places", []) if "loop" in place]


def heat(directory):
    return with_loops(directory, [("relax", 9, "heat.c:10-30"), ("main", 1, "heat.c:40-60")], [
        ("relax", "heat.c:14-16", 8, dict(vectorised=50, length=25, instructions=40, unroll="NA",
                                          cycles=12, best_cycles=4)),
        ("main", "", 0.5)])


def test_loops_are_parts_of_their_function(tmp_path):
    result = compare(heat(tmp_path))
    assert [(row["name"], row["time_s"]) for row in result.symbols(tmp_path.name)] == [
        ("relax", 9), ("main", 1)]
    hot, cold = places(result, tmp_path.name)
    assert (hot["source"], hot["time_s"], cold["function"]) == ("heat.c:14-16", 8, "main")
    assert hot["loop"] == {"id": 0, "vectorization_pct": 50, "vector_length_pct": 25,
                           "instructions": 40, "speedup_if_vectorized": 3}


def test_the_expert_table_stands_in_for_missing_cqa_files(tmp_path):
    write(heat(tmp_path) / "shared/run_0/expert_loops.csv",
          "ID;Module;Source Function;Level;Speedup if fully vectorized;Vectorization Ratio (%);"
          "Vectorization Efficiency (%)\nLoop 1;app;main;Single;7.70 - 7.08;0.00;12.50\n")
    assert places(compare(tmp_path), tmp_path.name)[1]["loop"] == {
        "id": 1, "vectorization_pct": 0, "vector_length_pct": 12.5, "speedup_if_vectorized": 7.7}


@pytest.mark.parametrize("change", [
    pytest.param(lambda text: "\n" + text, id="empty line"),
    pytest.param(lambda text: "Monday's run\n\n" + text, id="title"),
    pytest.param(lambda text: textwrap.indent(text, "\t"), id="indented")])
def test_the_tables_of_loops_may_have_been_edited(tmp_path, change):
    clean = places(compare(heat(tmp_path)), tmp_path.name)
    for path in tmp_path.rglob("*.csv"):
        write(path, change(path.read_text()))
    assert places(compare(tmp_path), tmp_path.name) == clean


def test_absent_loops_and_a_failed_analysis_are_normal(tmp_path):
    write(heat(tmp_path) / "static_data/cqa/app_0_cqa.csv", "addr;path ID;cycles L1;\n4a0;NA\n")
    assert places(compare(tmp_path), tmp_path.name)[0]["loop"] == {"id": 0}
    write(tmp_path / LOOPS, (tmp_path / LOOPS).read_text().splitlines()[0])
    assert not places(compare(tmp_path), tmp_path.name)


@pytest.mark.parametrize("file, old, new, message", [
    (LOOPS, "8.000000000;1;", "8", "lprof_loops.csv:2: expected 11 cells"),
    (LOOPS, "Innermost", "7", "lprof_loops.csv:2: expected a loop's level"),
    (LOOPS, "relax;0", "relax;1", "lprof_loops.csv:2: the loops of main take more time"),
    (LOOPS, "relax;0", "relax;5", "lprof_loops.csv:2: the loop's function, relax in app, is"),
    ("static_data/cqa/app_0_cqa.csv", "AVG", "1", "app_0_cqa.csv:2: the file is cut short"),
    ("static_data/cqa/app_0_cqa.csv", "50", "half", "app_0_cqa.csv:2: expected a number")])
def test_damaged_loop_data_is_an_error(tmp_path, file, old, new, message):
    path = heat(tmp_path) / file
    write(path, path.read_text().replace(old, new))
    assert message in error(tmp_path)


def test_a_cold_loops_cqa_file_stays_closed(tmp_path):
    with_loops(tmp_path, [("f", 100, "")], [("f", "", 10)] * 5 + [("f", "", 0.01)])
    write(tmp_path / "static_data/cqa/app_5_cqa.csv", "damaged")
    assert len(places(compare(tmp_path), tmp_path.name)) == 6


def test_a_table_of_loops_is_no_profile(tmp_path):
    assert "lists loops alone" in error(heat(tmp_path) / LOOPS)


def test_more_loops_than_the_limit(tmp_path):
    with_loops(tmp_path, [("f", 100, "")], [("f", "", 0)] * 100001)
    assert "more loops than the limit of 100000" in error(tmp_path)


def report_with_loops(directory):
    shutil.copytree(FIXTURES / "report", directory, dirs_exist_ok=True)
    shutil.copy(FIXTURES / "report-loops.html", directory / "loops.html")
    return directory


def test_compare_loops_finds_each_loops_function(tmp_path):
    result = compare(report_with_loops(tmp_path))
    found = [(run, place["function"], place.get("source"), place["time_s"],
              place["loop"].get("vectorization_pct"))
             for run in ("gcc", "icx") for place in places(result, run)]
    assert found == [("gcc", "stencil._omp_fn.0", "heat.c:44-46", 15, 0),
                     ("icx", "stencil.extracted", "heat.c:44-46", 5, 100),
                     ("icx", "stencil.extracted", "heat.c:44-46", 0.5, None)]


def test_a_loop_that_two_functions_of_one_box_could_hold_is_in_neither(tmp_path):
    page = report_with_loops(tmp_path) / "functions.html"
    row = "<td>6.00</td></tr>"
    write(page, page.read_text().replace(row, row + "<tr><td><td>8<td>30.00<td>3.00</tr>"))
    assert [place["time_s"] for place in places(compare(tmp_path), "icx")] == [5]


@pytest.mark.parametrize("old, new, message", [
    ("<td>15.00</td><td>75.00</td><td>0</td><td>12.5</td><td>9</td><td>5.00</td><td>50.00</td>"
     "<td>100</td><td>50</td>", "<td>15.00</td><td>0</td><td>12.5</td><td colspan='5'></td>",
     "loops.html:8: the row is cut short, or has lost a cell"),
    ("<th>Vect. Ratio (%)</th>", "", "loops.html:7: expected the same titles for each run")])
def test_a_box_of_loops_that_lost_a_field_is_refused(tmp_path, old, new, message):
    page = report_with_loops(tmp_path) / "loops.html"
    write(page, page.read_text().replace(old, new, 1))
    assert message in error(tmp_path)


def test_loops_of_another_report_are_refused(tmp_path):
    page = report_with_loops(tmp_path) / "loops.html"
    write(page, page.read_text().replace("icx", "aocc"))
    assert "loops.html: its runs are not those" in error(tmp_path)


@pytest.mark.parametrize("marking", ['data-__row_type="loop"', 'class="_tree_hidden _tr_7_1"'])
def test_single_page_loops(tmp_path, marking):
    shutil.copytree(FIXTURES / "single", tmp_path, dirs_exist_ok=True)
    page = tmp_path / "fcts_and_loops.html"
    write(page, page.read_text().replace('data-__row_type="loop"', marking))
    result = compare(tmp_path)
    assert [row["coverage_pct"] for row in result.symbols("run_0")] == [90, 7]
    (loop,) = places(result, "run_0")
    assert (loop["source"], loop["time_s"], loop["loop"]["vectorization_pct"]) == (
        "heat.c:41-44", 8.9, 75)


@pytest.mark.parametrize("ranges, start", [
    ("state.h:5-5,code.c:29-29,eval.c:100-180,eval.c:190-420", "eval.c:100"),
    ("a.c:12-12,a.c:300-304,a.c:500-500,a.c:510-590", "a.c:500"),
    ("vector:100-900,a.cpp:7-9", "a.cpp:7"), ("b.h:3-4,a.h:20-60", "a.h:20")])
def test_a_function_starts_at_its_own_code(tmp_path, ranges, start):
    assert compare(experiment(tmp_path, [("f", 1, 1, ranges)], 1)).function("f")["source"] == start


def check_loops(found, wanted, is_page):
    """A page's loops that have no lines may be in no known function, and rounding may clip some."""
    lost = wanted["innermost_sum_time_s"] - sum(place["time_s"] for place in found)
    if not is_page or all(loop["source"] for loop in wanted["top_loops"][:1]):
        assert abs(lost) <= (0.02 + 0.005 * wanted["innermost_sum_time_s"] if is_page else 0.011)
    assert is_page or len(found) == wanted["innermost_loops"]
    for loop in wanted["top_loops"]:
        same = [place for place in found if place["loop"]["id"] == int(loop["id"])
                and loop["function"] in (None, place["function"])]
        if loop["level"] in ("Outermost", "InBetween"):
            assert not same
        elif same or not is_page or loop["source"]:
            check_loop(max(same, key=lambda place: place["coverage_pct"]), loop)


def check_loop(place, loop):
    assert place.get("source") == loop["source"]
    assert place["time_s"] == approx(loop["time_s"], rel=1e-3, abs=0.0101)
    assert place["coverage_pct"] == approx(loop["coverage_pct"], rel=1e-3, abs=0.0101)
    assert place["max_time_s"] == approx(loop["max_thread_time_s"])
    analysed = loop["vector_length_use_pct"] != 0
    for key, theirs in [("vectorization_pct", "vectorization_ratio_pct"),
                        ("vector_length_pct", "vector_length_use_pct"),
                        ("unroll_factor", "unroll_factor")]:
        assert place["loop"].get(key) == approx(loop.get(theirs) if analysed else None, abs=0.006)


@needs_samples
@pytest.mark.parametrize("case", sorted(path.parent.name for path in MAQAO.glob("*/loops.json")))
def test_real_loops(case):
    expected = json.loads((MAQAO / case / "loops.json").read_text())
    inputs = [MAQAO / case / path for path in expected["input"]]
    if expected["kind"] == "stability":
        inputs = [MAQAO / case / "shared" / f"lprof_{run['name']}" for run in expected["runs"]]
    result = compare(*inputs)
    assert len(result["runs"]) == len(expected["runs"])
    for name, wanted in zip(result.values("name"), expected["runs"]):
        check_loops(places(result, name), wanted, "loops_page" in expected)


@needs_samples
@pytest.mark.parametrize("case", ["2.21.1-openmp", "2026-fortran"])
def test_a_page_and_the_csvs_have_the_same_loops(case):
    def hot_loops(*inputs):
        rows = json.loads(output("--json", "-g", "loop", *inputs))["functions"]
        return {(run, row["function"], entry["source"]): entry for row in rows
                for run, entry in row["runs"].items()
                if "vectorization_pct" in entry and entry["coverage_pct"] >= 1}

    page, tables = hot_loops(MAQAO / f"cmp-{case}"), hot_loops(MAQAO / f"csv-{case}")
    assert page and page.keys() == tables.keys()
    for key, entry in page.items():
        assert entry["time_s"] == approx(tables[key]["time_s"], abs=0.021)
        assert entry["vectorization_pct"] == approx(tables[key]["vectorization_pct"], abs=0.01)
