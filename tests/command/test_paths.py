"""Inclusive cost, callers and callees, and call paths in saved JSON."""

import json
import random
import re

import pytest

from perf_data import CALLCHAIN, CODE, PERIOD, PROCESS, Event, Recording, words
from support import compare, error, output, peak_kilobytes, prose, script, write


def folded(stacks):
    return "".join(f"{stack} {weight}\n" for stack, weight in stacks.items())


@pytest.fixture
def pair(tmp_path):
    return lambda old, new: [
        f"{name}={write(tmp_path / name, stacks if isinstance(stacks, str) else folded(stacks))}"
        for name, stacks in [("old", old), ("new", new)]]


def entry(result, function, run=None):
    runs = result.function(function)["runs"]
    return runs[run] if run else next(iter(runs.values()))


def callers(result, function, run=None):
    return {caller["name"]: caller["cost"] for caller in entry(result, function, run)["callers"]}


def section(text, title):
    """The rows of the table whose first title holds `title`, each as its cells."""
    (block,) = [block for block in text.split("\n\n") if title in block.split("  ")[0]]
    return [re.split(r"\s{2,}", line) for line in block.splitlines()[1:]]


OLD = {"_start;main;parse;memcpy": 1000, "_start;main;log;memcpy": 1000,
       "_start;main;parse": 500, "_start;main;solve": 7500}
NEW = OLD | {"_start;main;parse;memcpy": 6000}


def test_a_merged_function_counts_each_stack_once():
    result = compare("-", stdin=folded({
        "main;__strlen_avx2": 40, "main;__strlen_sse2": 20, "main;strlen@plt": 5,
        "main;f;f.part.0;g": 10, "main;f.constprop.1;g": 15, "main;f;h;f": 5, "main": 5}))
    shares = {name: entry(result, name)["inclusive_pct"] for name in ["strlen", "f", "g", "main"]}
    assert shares == {"strlen": 65, "f": 30, "g": 25, "main": 100}


def test_a_category_counts_each_stack_once():
    result = compare("-", "-g", "category", stdin=folded({
        "main;malloc;_int_malloc": 20, "main;free": 10, "main;realloc;memcpy;do_syscall_64": 30,
        "main;solve": 40}))
    assert entry(result, "memory")["inclusive_pct"] == 60
    assert callers(result, "kernel") == {"memory": 30}


@pytest.mark.parametrize("seed", range(3))
def test_inclusive_costs_and_callers_agree_with_the_stacks(seed):
    rng = random.Random(seed)
    stacks = [(["main", *rng.choices("abcdef", k=rng.randrange(7))], rng.randint(1, 99))
              for _ in range(200)]
    text = "".join(";".join(name + rng.choice(["", ".part.0", ".isra.0"]) for name in stack)
                   + f" {weight}\n" for stack, weight in stacks)
    result, total = compare("-", stdin=text), sum(weight for _, weight in stacks)
    for name in "abcdef":
        expected = {}
        for stack, weight in stacks:
            if name in stack:
                caller = stack[stack.index(name) - 1]
                expected[caller] = expected.get(caller, 0) + weight
        assert callers(result, name) == pytest.approx(expected)
        assert entry(result, name)["inclusive_pct"] == pytest.approx(
            100 * sum(expected.values()) / total)


def many_stacks(count, depth):
    rng = random.Random(count)
    return "".join(
        "main;" + ";".join(f"f{rng.randrange(40)}" for _ in range(depth)) + " 1\n"
        for _ in range(count))


def test_a_large_tree_is_kept_only_when_asked_for():
    text = many_stacks(9000, 30) + folded({
        "main;g.part.0": 500, "main;g.isra.0": 300, "main;g;h": 200})
    flat = compare("-", stdin=text)
    assert entry(flat, "g")["inclusive_pct"] == entry(flat, "g")["coverage_pct"] == 8
    assert "call_paths" not in flat and "--inclusive keeps them" in flat.notes
    assert section(output("-", "--function", "g", stdin=text), "by callee")[-1] == [
        "inclusive", "1000"]


def test_the_explanation_names_the_caller(pair):
    result = compare(*pair(OLD, NEW))
    assert result["explanations"] == ["new loses most in memcpy (+5000, mostly through parse)."]
    assert callers(result, "memcpy", "new") == {"parse": 6000, "log": 1000}
    assert "(-5000, mostly through parse)" in prose(*pair(NEW, OLD))


def test_the_caller_is_sought_where_the_stacks_fork(pair):
    old = {"main;parse;append;memcpy": 1000, "main;log;append;memcpy": 1000, "main": 1000}
    assert "mostly through log)" in prose(*pair(old, old | {"main;log;append;memcpy": 4000}))


@pytest.mark.parametrize("old, new", [
    pytest.param(OLD, OLD | {"_start;main;parse;memcpy": 3600, "_start;main;log;memcpy": 3400},
                 id="spread"),
    pytest.param({"main;a;memcpy": 10, "main": 50}, {"main;a;memcpy": 90, "main": 50},
                 id="one caller"),
    pytest.param({"main;memcpy": 100, "main;b;memcpy": 20}, {"main;a;memcpy": 150,
                                                             "main;b;memcpy": 20}, id="moved"),
    pytest.param({"[unknown];memcpy": 10, "main;a;memcpy": 50},
                 {"[unknown];memcpy": 90, "main;a;memcpy": 50}, id="no name"),
])
def test_no_caller_is_named_without_evidence(pair, old, new):
    (sentence,) = compare(*pair(old, new))["explanations"]
    assert "in memcpy" in sentence and "through" not in sentence


def test_a_stray_repeat_names_no_other_caller(tmp_path):
    stray = NEW | {"_start;main;log;memcpy": 90000}
    repeats = [("old", OLD)] * 5 + [("new", NEW)] * 4 + [("new", stray)]
    result = compare(*[f"{name}={write(tmp_path / str(i), folded(stacks | {'main': i + 1}))}"
                       for i, (name, stacks) in enumerate(repeats)])
    assert "mostly through parse" in result["explanations"][0]
    assert callers(result, "memcpy", "new") == {"parse": 6000, "log": 1000}


def test_a_function_lists_its_callers_and_callees(pair):
    inputs = pair(OLD, NEW | {"_start;main;parse;check": 200, "_start;main;save;memcpy": 30})
    assert section(output(*inputs, "--function", "memcpy"), "by caller") == [
        ["parse", "1000", "+5000"], ["log", "1000", "0"], ["save", "-", "new +30"],
        ["inclusive", "2000", "+5030"]]
    assert section(output(*inputs, "--function", "parse"), "by callee") == [
        ["memcpy", "1000", "+5000"], ["check", "-", "new +200"], ["its own code", "500", "0"],
        ["inclusive", "1500", "+5200"]]
    assert "by caller" in output(*inputs, "--function", "parse", "--format", "markdown")


def test_the_smaller_callers_are_summed():
    text = folded({f"main;f{i};leaf": i for i in range(1, 13)})
    assert section(output("-", "--function", "leaf", stdin=text), "by caller")[-2:] == [
        ["4 others", "10"], ["inclusive", "78"]]


def test_inclusive_leads_with_what_changed(pair):
    rows = section(output(*pair(OLD, NEW), "-m", "inclusive"), "inclusive")
    assert [row[0] for row in rows[:2]] == ["memcpy", "parse"]
    assert ["solve", "7500", "0"] in rows and ["_start", "10000", "+5000"] in rows[2:]


def test_an_inlined_caller_is_a_frame_if_another_build_has_it(pair):
    inlined = script([("work step main", 30)]).replace(
        "401010 step+0x10 (/opt/app)", "401020 step+0x10 (inlined)")
    inputs = pair(script([("work step main", 10)]), inlined)
    assert callers(compare(*inputs), "work", "new") == {"step": 30000}
    assert ["step", "10000", "+20000"] in [
        [row[0], *row[-2:]] for row in section(output(*inputs, "-m", "inclusive"), "inclusive")]
    assert callers(compare(inputs[1]), "work") == {"main": 30000}


@pytest.mark.parametrize("rank_by, parallel", [("wall", 0.01), ("cpu", 0.04)])
def test_callers_are_in_the_unit_that_ranks(rank_by, parallel):
    user_frames = 2 ** 64 - 512
    recording = Recording(Event(fields=PERIOD | CALLCHAIN)).exec().map("/gone/app")
    for index, (module, start, threads) in enumerate([("serial", 0, 1), ("parallel", 10, 4)], 1):
        caller = CODE + index * 0x100000
        recording.map(f"/gone/lib{module}.so", start=caller)
        for thread in range(threads):
            recording.run(start, start + 10, thread=PROCESS + thread,
                          tail=words(3, user_frames, CODE, caller + 8))
    saved = output("--json", "--inclusive", "-", stdin=recording.exit(20).file())
    (leaf, *_) = compare("-", "--rank-by", rank_by, stdin=saved)["functions"]
    (own,) = leaf["runs"].values()
    assert {caller["module"]: caller["cost"] for caller in own["callers"]} == pytest.approx(
        {"libserial.so": 0.01, "libparallel.so": parallel}, rel=0.05)


def test_openmp_runtimes_are_one_caller(pair):
    result = compare(*pair(
        {"main;f;GOMP_parallel;f._omp_fn.0": 10, "gomp_thread_start;f._omp_fn.0": 30},
        {"main;f;__kmpc_fork_call;f.omp_outlined": 20,
         "__kmp_invoke_microtask;f.omp_outlined": 60}))
    assert callers(result, "f", "old") == {"OpenMP runtime": 30, "main": 10}
    assert callers(result, "f", "new") == {"OpenMP runtime": 60, "main": 20}


@pytest.mark.parametrize("stacks, broken", [
    ({"main;a;b": 20, "[unknown];b": 50, "c": 30}, "80%"),
    ({"main;a;b": 30, "a;b": 70}, "70%"),
    ({"app;[unknown];b": 90, "app;main;b": 10}, "90%"),
    ({"main;a;b": 60, "[unknown];b": 40}, None),
    ({"<module>;run;step": 30, "<module>;main;load;<module>": 10, "<module>": 60}, None),
    ({"[unknown];gomp_thread_start;f._omp_fn.0": 90, "main;f": 10}, None),
])
def test_broken_stacks_are_noted(stacks, broken):
    notes = compare("-", "--inclusive", stdin=folded(stacks)).notes
    assert re.findall(r"stacks are broken in \S+ \((\d+%)\)", notes) == [broken] * bool(broken)
    assert ("-fno-omit-frame-pointer" in notes) == bool(broken)


@pytest.mark.parametrize("options", [[], ["-m", "inclusive"], ["--function", "memcpy"]])
def test_a_saved_result_reports_the_same(pair, options):
    inputs = pair(OLD | {"_start;main;log.part.0;memcpy": 70}, NEW)
    saved = output("--json", *inputs)
    resorted = json.dumps(json.loads(saved), sort_keys=True)
    assert output("-", *options, stdin=resorted) == output(*inputs, *options)
    assert compare("-", stdin=saved)["call_paths"] == json.loads(saved)["call_paths"]


def test_a_large_tree_is_saved_without_its_coldest_paths(pair):
    noise = many_stacks(3000, 20)
    inputs = pair(noise + folded(OLD), noise + folded(NEW))
    saved = output("--json", *inputs)
    assert all(len(tree["nodes"]) < 50000 for tree in json.loads(saved)["call_paths"]["trees"])
    again = json.loads(output("--json", "--inclusive", "-", stdin=saved))
    assert again["explanations"] == json.loads(saved)["explanations"]
    assert "mostly through parse" in again["explanations"][0]
    assert "lower bounds" in " ".join(again["notes"])

    def shares(result):
        return {row["name"]: row["runs"]["new"]["inclusive_pct"] for row in result["functions"]}
    assert shares(again) == shares(json.loads(saved))


@pytest.mark.parametrize("key, value", [
    ("nodes", [[0, 0, 1]]), ("nodes", [[None, 99, 1]]), ("nodes", [[None, 0, -1]]),
    ("nodes", [[None, None, 1], [0, 0, 1]]), ("nodes", [7]), ("run", "other"), ("repeat", 1),
])
def test_damaged_call_paths_are_refused(key, value):
    saved = json.loads(output("--json", "-", stdin=folded(OLD)))
    saved["call_paths"]["trees"][0][key] = value
    assert "call_paths" in error("-", stdin=json.dumps(saved))


def test_memory_grows_in_proportion_to_runs_that_have_callers_of_their_own(tmp_path):
    files = [write(tmp_path / f"{n}.folded", "".join(f"main;jit{n}_{i};f 9\n" for i in range(30)))
             for n in range(600)]
    half, whole = (peak_kilobytes("--top", "5", "-o", tmp_path / "out.json", *inputs)
                   for inputs in (files[:300], files))
    assert whole < 2.5 * half
    assert '"callers":[{"name":"jit0_0","cost":9}' in (tmp_path / "out.json").read_text()
