"""How symbols become functions, and how loops and lines match, on small saved profiles."""

import itertools
import json
import os
import random
import re
from pathlib import Path

import pytest
from support import compare, error, output, prose, write

SAMPLES = Path(os.environ.get("OVDIFF_SAMPLES", "/nonexistent"))


def frame(text):
    """NAME, then @ and where it starts, then = and the line that runs: "f@a.c:10=12"."""
    name, start, line = re.fullmatch(r"(.*?)(?:@(.*?))?(?:=(\d+))?", text).groups()
    return name, start, line and f"{start.split(':')[0]}:{line}"


def chain(time, symbol, *calls):
    name, start, line = frame(symbol)
    inlined = [{"name": n, "module": "app", "source": s, "line": at}
               for n, s, at in map(frame, calls)]
    return name, start, time, {"source": line, "inlined": inlined}


def extent(time, symbol, ranges):
    return *frame(symbol)[:2], time, {"source": ranges}


def loop(time, symbol, ranges):
    return *frame(symbol)[:2], time, {"source": ranges, "loop": {"id": round(100 * time)}}


def loops(symbol, *times_and_lines):
    """The loops of a function of a.c: a time and "FIRST-LAST" for each."""
    pairs = zip(times_and_lines[::2], times_and_lines[1::2])
    return [loop(time, symbol, f"a.c:{lines}") for time, lines in pairs]


def nest(lines, parent=None, *calls):
    """A loop that was found in machine code, at lines of a.c such as "10-12,15-15"."""
    return {"source": ",".join(f"a.c:{part}" for part in lines.split(",")), "parent": parent,
            "inlined": chain(0, "", *calls)[3]["inlined"]}


def within(machine_loop, time, *frames):
    row = chain(time, *frames)
    return *row[:3], row[3] | {"in_loop": machine_loop}


def known(value):
    if isinstance(value, list):
        return [known(item) for item in value]
    if isinstance(value, dict):
        return {key: known(item) for key, item in value.items() if item not in (None, [])}
    return value


def saved(runs):
    listed = {}

    def index(machine_loop):
        if machine_loop and id(machine_loop) not in listed:
            entry = machine_loop | {"parent": index(machine_loop["parent"]), "id": len(listed)}
            listed[id(machine_loop)] = entry
        return machine_loop and list(listed).index(id(machine_loop))

    functions, totals = [], {run: sum(row[2] for row in rows) for run, rows in runs.items()}
    for run, rows in runs.items():
        for name, start, time, place in rows:
            place = place | {"in_loop": index(place.get("in_loop"))}
            cost = {"time_s": time, "coverage_pct": 100 * time / totals[run]}
            symbol = {"name": name, "module": "app", "source": start, **cost}
            functions.append({"name": name, "runs": {run: {
                "symbols": [symbol], "places": [{"symbol": 0, **place, **cost}]}}})
    return json.dumps(known({
        "format": "ovdiff", "version": 1, "complete": True, "functions": functions,
        "loops": list(listed.values()),
        "runs": [{"name": run, "measurements": [{"profiled_time_s": total}]}
                 for run, total in totals.items()]}))


def times(*options, **runs):
    """Each function's time in each run."""
    return {row["name"]: [row["runs"].get(run, {}).get("time_s") for run in runs]
            for row in compare("-", *options, stdin=saved(runs))["functions"]}


def spots_in(result, runs):
    return {(row["function"], *(row["runs"].get(run, {}).get("source", "").removeprefix("a.c:")
                                for run in runs))
            for row in result["functions"] if re.match(r"\S+:\d|loops without", row["name"])}


def spots(kind, *options, **runs):
    """Each loop or line as its function and its lines in each run. No order of runs differs."""
    found = []
    for order in itertools.permutations(runs):
        result = compare("-", "-g", kind, *options, stdin=saved({run: runs[run] for run in order}))
        assert len({row["name"] for row in result["functions"]}) == len(result["functions"])
        found.append(spots_in(result, runs))
    assert all(other == found[0] for other in found)
    return found[0]


INLINED = [chain(1, "main@a.c:30=31"), chain(2, "main@a.c:30=32", "f@a.c:10=11"),
           chain(4, "main@a.c:30=32", "f@a.c:10=12", "get@a.h:3=4")]


def test_a_sample_goes_to_the_innermost_frame_that_any_run_sampled():
    assert times(a=INLINED) == {"main": [7]}
    assert times(a=INLINED, b=[chain(5, "f.isra.0@a.c:10=11")]) == {"f": [6, 5], "main": [1, None]}
    assert times(a=INLINED, b=[chain(5, "get@a.h:3=4")]) == {"get": [4, 5], "main": [3, None]}


def test_a_function_that_only_calls_takes_no_samples():
    assert times(a=INLINED, b=[chain(0, "f@a.c:10"), chain(5, "main@a.c:30")])["main"] == [7, 5]


def test_an_inlined_static_function_is_not_its_namesake():
    a = [chain(1, "init@a.c:5=6"), chain(2, "main@b.c:30=31", "init@b.c:5=6")]
    assert times(a=a) == {"init #a.c": [1], "main": [2]}


@pytest.mark.parametrize("callee, symbol, is_same", [
    ("vol@a.c:5", "_ZL3vold@a.c:5", True),
    ("relax@a.c:5", "_ZN12_GLOBAL__N_14Grid5relaxEv@a.c:5", True),
    ("relax@a.c:9", "_ZN12_GLOBAL__N_14Grid5relaxEv@a.c:5", False),
    ("sum<long unsigned int, 4>@a.c:5", "void sum<unsigned long, 4ul>(int)@a.c:5", True),
    ("sum<std::vector<int> >@a.c:5", "sum<std::vector<int, std::allocator<int> > >()@a.c:5", True),
    ("sum<main(int)::<lambda(int)> >@a.c:5", "void sum<main::$_0>(main::$_0)@a.c:5", True),
    ("sum<long int>@a.c:5", "void sum<unsigned long>(int)@a.c:5", False),
    ("sum<float>@a.c:5", "void sum<double>(int)@a.c:5", False),
    ("sum<int>@a.c:5", "void sum<int*>(int)@a.c:5", False),
])
def test_a_callee_with_no_mangled_name(callee, symbol, is_same):
    found = times(a=[chain(2, "main@a.c:30=31", callee)], b=[chain(3, symbol)])
    assert sorted(found.values(), key=str) == ([[2, 3]] if is_same else [[2, None], [None, 3]])


def test_a_callee_finds_its_overload_by_its_line():
    b = [chain(3, "vol(int)@a.c:5"), chain(4, "vol(double)@a.c:9")]
    assert times(a=[chain(2, "main@a.c:30=31", "vol@a.c:9")], b=b) == {
        "vol(int)": [None, 3], "vol(double)": [2, 4]}


def test_lambdas_pair_between_gcc_and_clang():
    gcc = [chain(n, f"void each<f()::{{lambda(int)#{n}}}>()@a.h:3") for n in (1, 2)]
    clang = [chain(time, f"void each<f()::$_{n}>()@a.h:3") for time, n in [(3, 9), (4, 10)]]
    assert sorted(times(a=gcc, b=clang).values()) == [[1, 3], [2, 4]]
    assert len(times(a=gcc, b=clang[1:])) == 3
    own = [chain(1, "f()::{lambda()#1}::operator()() const@a.c:5")]
    assert len(times(a=own, b=[chain(1, "f()::$_3::operator()() const@a.c:5")])) == 1
    assert len(times(a=own, b=[chain(1, "f()::$_3::operator()() const@a.c:8")])) == 2


def sorting(time, closure, line):
    """An instance of a library's template, with the lambda that starts on `line` inlined in it."""
    return chain(time, f"void std::sort<f()::{closure}>()@algo.h:3=5",
                 f"f()::{closure}::operator()() const@a.c:{line}={line}")


def test_a_lambda_is_known_by_its_line():
    gcc = [sorting(1, "{lambda()#1}", 14), sorting(2, "{lambda()#2}", 15)]
    old_clang, new_clang = [sorting(3, "$_4", 14), sorting(4, "$_5", 15)], [sorting(5, "$_1", 15)]
    assert sorted(times(a=gcc, b=old_clang, c=new_clang).values()) == [[1, 3, None], [2, 4, 5]]
    assert sorted(times(b=old_clang, c=new_clang).values()) == [[3, None], [4, 5]]
    assert len(times(a=gcc[:1], c=new_clang)) == 2


def test_a_lambda_that_gcc_inlined_is_the_one_that_another_build_calls():
    inlined = chain(2, "main@a.c:30=31", "f::{unnamed type}::operator()<int>@a.c:15=15")
    called = chain(3, "auto f()::{lambda(auto:1)#1}::operator()<int>(int) const@a.c:15=15")
    assert list(times(a=[inlined], b=[called]).values()) == [[2, 3]]


def test_time_in_a_library_template_is_told_by_the_line_that_calls_it():
    a = [sorting(1, "$_0", 15), chain(2, "void std::sort<f()::$_0>()@algo.h:3=7")]
    assert spots("line", a=a) == {("std::sort<f()::$_0>", "15")}
    (row,) = compare("-", stdin=saved({"a": a}))["functions"]
    assert (row["source"], row["called_at"]) == ("algo.h:3", "a.c:15")


def test_a_function_that_moved_has_the_line_of_the_candidate():
    runs = saved({"a": [chain(9, "f@a.c:10")], "b": [chain(2, "f.isra.0@a.c:14")]})
    assert compare("-", stdin=runs).function("f")["source"] == "a.c:14"
    assert compare("-", "--baseline", "b", stdin=runs).function("f")["source"] == "a.c:10"
    assert "f a.c:14 (was 10)" in prose("-", stdin=runs)


def test_two_versions_of_clang_give_one_number_to_different_lambdas():
    document = json.loads(saved({"a": [sorting(1, "$_1", 14), sorting(2, "$_2", 15)],
                                 "b": [sorting(3, "$_0", 14), sorting(4, "$_1", 15)]}))
    for run in document["runs"]:
        run["measurements"][0]["compiler"] = "clang " + run["name"]
    document["functions"][2:] = json.loads(
        json.dumps(document["functions"][2:]).replace('"app"', '"new"'))
    assert [[cell["time_s"] for cell in row["runs"].values()]
            for row in compare("-", stdin=json.dumps(document))["functions"]] == [[2, 4], [1, 3]]


@pytest.mark.parametrize("name", ["f", "sort", "std::sort", "std::sort<...>"])
def test_a_template_is_found_as_a_programmer_would_name_it(name):
    runs = saved({"a": [sorting(1, "$_0", 15), chain(2, "resort")]})
    text = prose("-", "--function", name, stdin=runs)
    assert "from a.c:15" in text and "resort" not in text
    assert "no function is called" in error("-", "--function", "x" + name, stdin=runs)


def test_an_old_clang_region_joins_the_function_around_it():
    region = ".omp_outlined..2@a.c:14=15"
    rows = [chain(1, region, "f@a.c:10=15"), chain(2, region, "f@a.c:10=16", "get@a.c:2=3")]
    assert times(a=rows) == {"f": [3]}
    assert times(a=[chain(2, region, "get@a.c:2=3")]) == {"[OpenMP region at a.c:14]": [2]}


def test_an_old_clang_region_joins_the_function_that_has_its_lines():
    region = ".omp_outlined.@a.c:15"
    a = [extent(1, region, "a.c:15-20"), loop(8, region, "a.c:16-18")]
    assert times(a=a, b=[extent(5, "f._omp_fn.0@a.c:14", "a.c:14-20")]) == {"f": [9, 5]}


HOST, GUEST = "cycle@a.c:100", "project@a.c:300"
OTHER = extent(10, "other@a.c:10", "a.c:10-40")
CALLED = [OTHER, extent(0.1, GUEST, "a.c:300-302,a.c:310-350"), loop(5, GUEST, "a.c:320-324")]
HOSTED = [OTHER, extent(1, HOST, "a.c:100-130,a.c:310-349"), loop(6, HOST, "a.c:321-324")]


def test_a_loop_belongs_to_the_function_whose_lines_hold_it():
    a = HOSTED + [loop(3, HOST, "a.c:110-112")]
    b = CALLED + [extent(1, HOST, "a.c:100-130"), loop(2, HOST, "a.c:110-112")]
    assert times(a=a, b=b) == {"other": [10, 10], "cycle": [4, 3], "project": [6, 5.1]}
    assert spots("loop", a=a, b=b) == {
        ("project", "321-324", "320-324"), ("cycle", "110-112", "110-112")}


def test_an_inlined_loop_has_the_lines_of_the_function_it_came_from():
    host, guest, lines = "main@a.c:500", "f@a.c:30", "a.c:10-18,a.c:40-42"
    a = [OTHER, extent(1, host, "a.c:10-18,a.c:32-50,a.c:500-560"), loop(6, host, lines)]
    b = [OTHER, extent(1, guest, "a.c:10-18,a.c:30-50"), loop(5, guest, lines)]
    assert spots("loop", a=a, b=b) == {("f", "40-42", "40-42")}


def test_a_loop_around_inlined_code_stays_with_its_host():
    a = HOSTED + [loop(3, HOST, "a.c:110-110,a.c:312-316")]
    assert times(a=a, b=CALLED + [extent(3, HOST, "a.c:100-130")])["cycle"] == [4, 3]


def test_ranges_alone_settle_it_only_if_the_host_costs_nothing_itself():
    a = [OTHER, extent(7, HOST, "a.c:100-130,a.c:310-349")]
    b = [OTHER, extent(5, GUEST, "a.c:300-302,a.c:310-350")]
    assert times(a=a, b=b) == {"other": [10, 10], "project": [7, 5]}
    assert times(a=a, b=b + [extent(2, HOST, "a.c:100-130")])["cycle"] == [7, 2]


def test_lines_of_an_edited_source_move_nothing():
    moved = extent(1, "project@a.c:500", "a.c:500-550")
    assert times(a=[*HOSTED, moved], b=CALLED)["cycle"] == [7, None]


def test_a_loop_goes_to_the_function_that_starts_just_before_it():
    caller, callee = "mg3P@mg.cpp:750", "rprj3@mg.cpp:1068"
    a = [extent(1, caller, "mg.cpp:750-801,mg.cpp:1083-1144"), loop(6, caller, "mg.cpp:1108-1113")]
    b = [extent(1, callee, "mg.cpp:969-972,mg.cpp:1068-1068,mg.cpp:1075-1076,mg.cpp:1083-1146"),
         loop(5, callee, "mg.cpp:1108-1113")]
    assert times(a=a, b=b) == {"rprj3": [7, 6]}


def test_instances_of_a_template_share_lines_and_stay_apart():
    def instance(name, ranges):
        return [extent(1, f"{name}@a.c:10", ranges), loop(4, f"{name}@a.c:10", "a.c:15-18")]
    both = instance("f<1>", "a.c:10-20") + instance("f<2>", "a.c:10-20,a.c:200-230")
    assert times(a=both, b=both) == {"f<1>": [5, 5], "f<2>": [5, 5]}


def test_a_run_that_fits_two_versions_of_the_source():
    moved = [OTHER, extent(5, "project@a.c:500", "a.c:500-502,a.c:510-550")]
    assert times(a=HOSTED, b=moved, c=CALLED)["project"] == [7, 5, 5.1]


def test_a_function_known_only_by_a_loop_takes_nothing():
    assert times(a=HOSTED, b=[OTHER, loop(5, GUEST, "a.c:320-324")])["cycle"] == [7, None]


def test_two_hosts_of_one_helper_stay_apart():
    a = [extent(1, "f@a.c:10", "a.c:10-20,a.c:200-230"), loop(4, "f@a.c:10", "a.c:210-212"),
         extent(1, "g@a.c:60", "a.c:60-150,a.c:200-230"), loop(6, "g@a.c:60", "a.c:210-212")]
    assert times(a=a) == {"f": [5], "g": [7]}
    names = {row["name"] for row in compare("-", "-g", "loop", stdin=saved({"a": a}))["functions"]}
    assert {"a.c:210-212 in f", "a.c:210-212 in g"} < names


def test_a_main_loop_and_its_tail_are_one_loop():
    a = loops("f@a.c:5", 5, "10-12", 1, "10-14") + [loop(2, "f@a.c:5", "b.h:3-9,a.c:6-6,a.c:11-12")]
    assert spots("loop", a=a) == {("f", "10-14")}


def test_loops_pair_in_order_across_an_edit():
    assert spots("loop", a=loops("f@a.c:5", 5, "10-12", 4, "15-17", 3, "20-22"),
                 b=loops("f@a.c:10", 5, "15-17", 4, "20-22", 3, "25-27"),
                 c=loops("f@a.c:5", 6, "10-10", 5, "18-18", 2, "21-22")) == {
        ("f", "10-12", "15-17", "10"), ("f", "15-17", "20-22", "18"),
        ("f", "20-22", "25-27", "21-22")}


def test_unequal_lists_pair_by_lines_even_if_their_function_moved():
    a = loops("f@a.c:5", 5, "10-12", 4, "15-17", 3, "20-22")
    assert spots("loop", a=a, b=loops("f@a.c:5", 5, "10-12", 3, "20-22")) == {
        ("f", "10-12", "10-12"), ("f", "15-17", ""), ("f", "20-22", "20-22")}
    moved = spots("loop", a=a, b=loops("f@a.c:15", 5, "20-22", 3, "30-32"))
    assert moved == {("f", "10-12", "20-22"), ("f", "15-17", ""), ("f", "20-22", "30-32")}


def test_lists_that_are_equally_long_by_chance():
    a = loops("f@a.c:5", 50, "10-12", 20, "20-22", 0.04, "30-32")
    b = loops("f@a.c:5", 50, "10-12", 0.03, "20-22", 2, "30-32")
    assert spots("loop", a=a, b=b) == {("f", lines, lines) for lines in ("10-12", "20-22", "30-32")}


def test_a_minor_loop_takes_no_part_in_pairing_by_order():
    a = loops("f@a.c:5", 50, "10-12", 20, "20-22")
    b = loops("f@a.c:5", 50, "10-12", 0.2, "40-42")
    assert spots("loop", a=a, b=b) == {
        ("f", "10-12", "10-12"), ("f", "20-22", ""), ("f", "", "40-42")}
    a, b = loops("f@a.c:5", 50, "10-12", 0.2, "30-32"), loops("f@a.c:5", 0.2, "6-7", 50, "20-22")
    assert ("f", "10-12", "20-22") in spots("loop", a=a, b=b)


def test_loops_pair_under_an_alias():
    a, b = [loop(9, "old@old.c:3", "old.c:17-18")], [loop(1, "new@new.c:9", "new.c:22-23")]
    assert len(spots("loop", a=a, b=b)) == 2
    assert spots("loop", "--alias", "^(old|new)$=kernel", a=a, b=b) == {
        ("kernel", "old.c:17-18", "new.c:22-23")}


def test_loops_of_different_inlined_files_do_not_pair():
    both = [loop(9, "g@a.c:50", "a.c:52-53"), loop(9, "h@b.c:50", "b.c:52-53")]
    found = spots("loop", a=[*both, loop(1, "f@a.c:3", "a.c:5-6")],
                  b=[*both, loop(1, "f@a.c:3", "b.c:7-8")])
    assert {spot for spot in found if spot[0] == "f"} == {("f", "5-6", ""), ("f", "", "b.c:7-8")}


def test_a_loop_without_lines_pairs_only_with_its_like():
    bare = [loop(2, "f", None)]
    assert spots("loop", a=bare, b=[loop(3, "f", None)]) == {("f", "", "")}
    assert len(spots("loop", a=bare, b=[loop(3, "f", "a.c:5-6")])) == 2


def test_many_edited_builds_keep_each_loop_in_one_row():
    rng = random.Random(1)
    runs = {}
    for run in range(30):
        start = rng.randrange(5, 60)
        runs[f"v{run}"] = [row for i in range(4) for row in loops(
            f"f@a.c:{start}", 1 + i + run / 100, f"{start + 5 * i + 2}-{start + 5 * i + 4}")]
    result = compare("-", "-g", "loop", stdin=saved(runs))
    assert [{int(cell["time_s"]) for cell in row["runs"].values()} for row in result["functions"]
            ] == [{4}, {3}, {2}, {1}]


def test_one_input_has_both_loops_and_lines():
    inner = nest("12-13", nest("11-15"))
    a = [within(inner, 2, "f@a.c:10=12"), within(inner, 3, "f@a.c:10=13"), chain(1, "f@a.c:10=17")]
    assert spots("loop", a=a) == {("f", "12-13")}
    assert spots("line", a=a) == {("f", "12"), ("f", "13"), ("f", "17")}
    first = compare("-", stdin=saved({"a": a}))
    assert [(loop["source"], loop.get("parent")) for loop in first["loops"]] == [
        ("a.c:11-15", None), ("a.c:12-13", 0)]
    assert compare("-", stdin=json.dumps(first, sort_keys=True)) == first


def test_lines_match_by_their_distance_from_the_start():
    a = [chain(1, "f@a.c:10=11"), chain(2, "f@a.c:10=13")]
    b = [chain(1, "f@a.c:12=13"), chain(2, "main@a.c:30=31", "f@a.c:12=15", "get@a.h:1=2")]
    assert spots("line", a=a, b=b) == {("f", "11", "13"), ("f", "13", "15")}


def test_code_that_every_build_inlined_keeps_its_lines():
    moved = [chain(2, "main@a.c:40=42", "f@a.c:13=14")]
    assert spots("line", a=INLINED, b=moved) == {
        ("main", "31", ""), ("main", "11", "14"), ("main", "12", "")}


def test_regions_that_start_on_different_lines_have_not_moved():
    assert spots("line", a=[chain(1, "f._omp_fn.0@a.c:14=16")],
                 b=[chain(1, "f.omp_outlined@a.c:15=16")]) == {("f", "16", "16")}


def test_the_lines_of_two_functions_stay_apart_under_one_alias():
    a = [chain(1, "pack@a.c:10=11"), chain(2, "send@a.c:20=21")]
    b = [chain(1, "pack@a.c:10=11"), chain(2, "send@a.c:25=26")]
    assert spots("line", "--alias", "pack|send=halo", a=a, b=b) == {
        ("halo", "11", "11"), ("halo", "21", "26")}


def test_spinning_is_waiting_and_its_function_is_not():
    rows = compare("-", stdin=saved({"a": [chain(2, "f"), chain(1, "f [spinning]")]}))["functions"]
    assert [(row["name"], "waiting" in row) for row in rows] == [
        ("f", False), ("f [spinning]", True)]


def test_python_functions_of_one_name_are_told_apart_by_file(tmp_path):
    stacks = "m;run (a.py:3) 1\nm;run (a.py:4) 2\nm;run (pkg/b.py:4) 4\n"
    result = compare(write(tmp_path / "a.folded", stacks))
    assert [(row["name"], row["runs"]["a.folded"]["events"]) for row in result["functions"]] == [
        ("run #pkg/b.py", 4), ("run #a.py", 3), ("m", 0)]


def rows_of_table(*rows):
    table = "\n".join(["Name\tModule\tTime (s)", "a\tb", *("\t".join(row.split()) for row in rows)])
    return {(row["name"], row["module"]) for row in compare("-", stdin=table + "\n")["functions"]}


def test_a_launcher_that_outweighs_one_build_is_not_the_program():
    assert rows_of_table("main app.gcc 9 NA", "main app.icx NA 1", "main mpirun 2 2") == {
        ("main", "binary"), ("main", "mpirun")}


def test_the_repeats_of_a_run_may_name_the_program_differently():
    def main_in(*modules):
        return {"symbols": [
            {"name": "main", "module": module, "time_s": 1, "coverage_pct": 100,
             "repeats": [{"time_s": 1, "coverage_pct": 100} if other == module else None
                         for other in modules]} for module in dict.fromkeys(modules)]}
    runs = {"a": main_in("app.1", "app.2"), "b": main_in("app.2", "app.2")}
    document = {"format": "ovdiff", "version": 1, "complete": True,
                "functions": [{"name": "main", "runs": runs}],
                "runs": [{"name": run, "measurements": [{"profiled_time_s": 1}] * 2}
                         for run in runs]}
    rows = compare("-", stdin=json.dumps(document))["functions"]
    assert [(row["name"], row["module"]) for row in rows] == [("main", "binary")]


def test_an_overload_stays_in_its_only_module():
    assert rows_of_table("f(int) app 1 NA", "f(long) libdemo.so NA 1") == {
        ("f(int)", "app"), ("f(long)", "libdemo.so")}


def test_intels_memset_joins_that_of_libc_within_one_run():
    assert rows_of_table("_intel_fast_memset app 1 1", "__memset_avx2 libc.so.6 1 1") == {
        ("memset", "libc.so.6")}


def real(case, pattern="*/"):
    if not SAMPLES.is_dir():
        pytest.skip("OVDIFF_SAMPLES is not set")
    return sorted((SAMPLES / "maqao" / case).glob(pattern))


def real_loops(inputs, function):
    result = compare("-g", "loop", *inputs)
    return {spot[1:] for spot in spots_in(result, result.values("name")) if spot[0] == function}


def test_real_loops_that_one_compiler_inlined():
    pair = real("csv-2026-cpp-pair", "ov_*")
    edited = real("cmp-2026-cpp-clones", "RESULTS/*/functions.html")
    assert real_loops(pair + edited, "rprj3") == {
        ("mg.cpp:968-973", "mg.cpp:968-973", "mg.cpp:1108-1113", "mg.cpp:956-961"),
        ("mg.cpp:975-985", "mg.cpp:975-985", "mg.cpp:1115-1125", "mg.cpp:963-973")}
    assert "mg3P" not in output(*pair, "--all")
    assert "mg3P" not in output(pair[1], *real("", "stability-2026-cpp"), "--all")


def test_real_loops_whose_lines_differ_by_compiler():
    assert real_loops(real("csv-2026-fortran", "ov_*"), "resid") == {
        ("mg.f90:600-604", "mg.f90:601-603"), ("mg.f90:609", "mg.f90:612")}
