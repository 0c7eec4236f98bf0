"""What perf's text says beyond its counts, and the ways in which it can be misread."""

import gzip
import os
import re

import pytest

from support import FIXTURES, compare, error, output, script, write

STACKS = [("solve step main", 300), ("step main", 100)]
HEAD = "# Samples: 4  of event 'cpu-clock'\n# Event count (approx.): 1000000\n"
TITLES = "# Overhead  Shared Object  Symbol\n# ........  .............  .........\n"
ROWS = "    75.00%  app            [.] knead\n    25.00%  app            [.] bake\n"
REPORT = HEAD + TITLES + ROWS


def only_run(text, *options):
    (run,) = compare("-", *options, stdin=text)["runs"]
    return run | run["measurements"][0]


def shares(text, key="coverage_pct"):
    cells = {row["name"]: row["runs"]["stdin"] for row in compare("-", stdin=text)["functions"]}
    return {name: cell[key] for name, cell in cells.items() if cell.get(key)}


def flat(names=("knead", "knead", "knead", "bake"), event="cpu-clock", frame="{}+0x8 (/bin/app)",
         periods=None):
    return "".join(
        f"{'app':>16} 77 {50 + i / 100:12.6f}: {periods[i] if periods else 250000:10} {event}: "
        f"{0x400500 + i:16x} {frame.format(name)}\n" for i, name in enumerate(names))


@pytest.mark.parametrize("text", [
    flat(frame="{}+0x8 (/bin/app+0x508)"),
    flat(frame="{}+0x8 (/bin/app) ilen: 2 insn: f3 aa"),
    flat(frame="{}+0x8 (/bin/app) ABI:2    AX:0x38    BX:0x0 "),
    flat(frame="{}+0x8 (/bin/app) 2M"),
    flat(frame="{}+0x8 (/bin/app)        1c2d3e400"),
    flat(frame="{}+0x8 (/bin/app) 0x400500/0x400600/P/-/-/0 "),
    flat(frame="{}+0x8 (/bin/app)\n|12       x = y+0x10;"),
    flat(frame="{}+0x8 (/bin/app)\n  dough.c:4 ABI:2    AX:0x38 "),
    flat(frame="{} insn: f3 aa 4K"),
    flat(frame="{} 4K"),
    flat(event="cpu-clock/call-graph=dwarf,max-stack=8/"),
    script([("knead main", 3), ("bake main", 1)], "cpu-clock", 250000)
    .replace("\n\n", "\n ilen: 2 insn: f3 aa\n"),
    re.sub(r"( +\d+\.00%)", "\033[31m\\1\033[m", REPORT),
    REPORT.replace("knead", "\033[01;31m\033[Kknead\033[m\033[K"),
    HEAD + "# Overhead  Symbol     Symbol Offset\n# ........  .........  .............\n"
    "    50.00%  [.] knead  [.] knead+0x8\n    25.00%  [.] knead  [.] knead+0x9\n"
    "    25.00%  [.] bake   [.] bake+0x8\n",
    HEAD + "# Overhead  Symbol Offset\n# ........  .............\n"
    "    75.00%  [.] knead+0x8\n    25.00%  [.] bake+0x8\n",
])
def test_other_fields_change_nothing(text):
    assert shares(text, "time_s") == {"knead": 0.00075, "bake": 0.00025}
    assert {row["module"] for row in compare("-", stdin=text)["functions"]} <= {"app", None}


@pytest.mark.parametrize("title", ["", "Run 2 results:\n"])
@pytest.mark.parametrize("indent", ["", "\t", "    "])
def test_stacks_with_no_time_and_no_padding(title, indent):
    text = "".join(
        f"java 77 cycles:\n{indent}7f00aa {name} (/bin/app)\n{indent}7f00bb run (/bin/app)\n\n"
        for name in ("knead", "knead", "knead", "bake"))
    assert shares(title + text) == {"knead": 75, "bake": 25}


@pytest.mark.parametrize("text", [script(STACKS), flat(), "main;operator new 3\nmain;f 1\n"])
def test_no_break_spaces(text):
    pasted = text.replace(" ", "\u00a0")
    assert output("-", "--json", stdin=pasted) == output("-", "--json", stdin=text)


LOST = "app 77 50.500000: PERF_RECORD_LOST lost 6\n"
CHUNKS = "Warning:\nProcessed 512 events and lost 3 chunks!\n\nCheck IO/CPU overload!\n\n"


@pytest.mark.parametrize("text, lost, undercounted", [
    (flat(), None, False),
    (flat() + LOST * 2, 12, False),
    (" ".join((script(STACKS) + LOST + script(STACKS)).split()), 6, False),
    (flat() + LOST + CHUNKS, 6, False),
    (flat() + CHUNKS, None, True),
    (CHUNKS + script(STACKS), None, True),
    (flat() + "Processed 16 samples and lost 75.00%!\n", 12, False),
    (flat() + "app 77 50.500000: PERF_RECORD_THROTTLE\n", None, True),
    ("# Total Lost Samples: 12\n" + REPORT, 12, False),
    (CHUNKS + "# Total Lost Samples: 0\n" + REPORT, None, True),
])
def test_lost_samples(text, lost, undercounted):
    run = only_run(text)
    assert (run.get("lost_samples"), run.get("undercounted", False)) == (lost, undercounted)


@pytest.mark.parametrize("text, span", [
    (flat(), 0.03),
    (script(STACKS), 0.399),
    (script(STACKS).rstrip(), 0.399),
    ("# sample duration :    399.000 ms\n" + script(STACKS), 0.399),
    ("# sample duration :    800.000 ms\n" + script(STACKS), None),
    ("".join(script(STACKS).splitlines(True)[:-2]), None),
    ("".join(script(STACKS).splitlines(True)[2:]), None),
    (script(STACKS) * 2, None),
    (flat(["knead"]), None),
])
def test_a_span_is_given_only_for_a_whole_recording(text, span):
    assert only_run(text).get("span_s") == span


def test_absurd_samples_are_named():
    periods = [1000] * 300
    assert "absurd" not in compare("-", stdin=flat(["knead"] * 300, periods=periods)).notes
    periods[41] = 10 ** 9
    notes = compare("-", stdin=flat(["knead"] * 300, periods=periods)).notes
    assert "absurd period. The largest is on line 42, in knead" in notes
    periods[7] = 10 ** 8
    result = compare("-", stdin=flat(["knead"] * 300, periods=periods))
    (remark,) = result["runs"][0]["measurements"][0]["remarks"]
    assert (remark["samples"], remark["period"], remark["usual_period"]) == (2, 10 ** 9, 1000)


def test_the_small_first_periods_of_frequency_mode_are_not_absurd():
    periods = [1] * 12 + [10 ** 6] * 30
    assert "absurd" not in compare("-", stdin=flat(["knead"] * 42, periods=periods)).notes


@pytest.mark.parametrize("head, rows, bound", [
    ("", [("app", 60), ("app", 5)], 5.005),
    ("", [("app", 60), ("tool", 5)], 10.01),
    ("", [("app", 60), ("app", 38)], 2.01),
    ("", [("app", 5), ("app", 60)], 35.01),
    ("# dso: app\n", [("app", 60), ("app", 5)], 35.01),
    ("", [("app", 60), ("app", 40)], None),
])
def test_a_cut_report_bounds_what_it_leaves_out(head, rows, bound):
    text = head + HEAD + "# Overhead  Command  Symbol\n# ........  .......  ......\n" + "".join(
        f"{share:9.2f}%  {command:7}  [.] f{i}\n" for i, (command, share) in enumerate(rows))
    assert only_run(text).get("cut_below_pct") == bound


def test_counts_carry_their_caveat():
    assert "CPU time adds up all threads" in compare("-", stdin=flat()).notes
    assert "a count of cycles" in compare("-", stdin=script(STACKS)).notes


@pytest.mark.parametrize("titles", ["# Baseline  Delta Abs  Shared Object  Symbol\n", ""])
def test_perf_diff_is_no_profile(titles):
    text = titles + "    60.00%    -10.00%  app  [.] knead\n    40.00%    +10.00%  app  [.] bake\n"
    error("-", stdin=text)
    assert "give the two profiles" in error("-", "--input-format", "perf-report", stdin=text)


@pytest.mark.parametrize("text", [script([("_start __libc_start_main main knead", 9)]),
                                  "knead;work;start_thread;clone3 9\n"])
def test_stacks_in_reverse_are_refused(text):
    assert "in reverse" in error("-", stdin=text)


def test_grouped_weights():
    assert only_run("a;b 9\u00a0000\na;c 1,000,000\n")["total"] == 1009000
    assert only_run("a;b 1.125\na;c 2\n")["total"] == 3.125
    assert only_run("a;b 9.000\na;c 2.000\n")["total"] == 11
    for text in ("a;b 9,000\na;c 100\n", "a;b 9.000\na;c 100\n", "a;b 9.125\na;c 1,5\n"):
        assert "thousands separator" in error("-", stdin=text)


def test_gzip_members():
    first, second = gzip.compress(b"a;b 1\n"), gzip.compress(b"a;c 2\n")
    assert only_run(first + second + bytes(100))["total"] == 3
    for stream in (first + b"\n" + second, first + second + b"more"):
        assert "gzip stream is" in error("-", stdin=stream)


@pytest.mark.parametrize("options", [[], ["--sum"]])
def test_one_file_cannot_count_twice(tmp_path, options):
    first = write(tmp_path / "first", flat())
    (tmp_path / "soft").symlink_to(first)
    os.link(first, tmp_path / "hard")
    for again in (first, tmp_path / "soft", tmp_path / "hard"):
        message = error(*options, f"a={first}", f"a={again}")
        assert f"{again}: it is given twice" in message and str(first) in message
    output(*options, f"a={first}", f"b={first}", f"a={write(tmp_path / 'copy', flat())}")


def test_a_path_that_is_not_utf8_is_not_taken_for_another(tmp_path):
    path = write(tmp_path / os.fsdecode(b"caf\xe9"), flat())
    assert "given twice for a, and would count" in error(f"a={path}", f"a={path}")


def test_a_report_cannot_count_twice_by_its_directory_and_its_page():
    report = FIXTURES / "report"
    assert "given twice" in error(f"a={report}", f"a={report / 'functions.html'}")


def test_a_sum_keeps_the_losses_of_any_part(tmp_path):
    parts = [f"a={write(tmp_path / 'whole', flat())}", f"a={write(tmp_path / 'b', flat() + LOST)}"]
    assert compare("--sum", *parts).run("a")["measurements"][0]["lost_samples"] == 6


@pytest.mark.parametrize("text", [
    "       1234567      cycles\n        234567      instructions\n",
    "     1.001234567:   12 calls\n",
    "name;calls; 12\nf;3; 14\n",
    "Started the job.\nIt ran; then it stopped at step 12\nAll is well.\n",
    "0000000000001139 T main\n0000000000001040 T _start\n",
    "Name,Calls,Percentage\nf,1,100\n",
])
def test_other_text_is_no_profile(text):
    assert "no profile found" in error("-", stdin=text)


def inlined(*frames):
    """perf script -F +srcline, as it prints inlined calls. The last frame is the real one."""
    lines = [f"\t{0x1200:16x} {name}+0x8\n  {source} (inlined)\n" for name, source in frames[:-1]]
    name, source = frames[-1]
    return ("app 77 50.000000: 1000 cycles: \n" + "".join(lines)
            + f"\t{0x1200:16x} {name}+0x8 (/bin/app)\n  {source}\n"
            + f"\t{0x1400:16x} main+0x8 (/bin/app)\n  main.c:3\n\n")


def line_shares(text):
    rows = compare("-", "-g", "line", stdin=text)["functions"]
    cells = [(row["function"], row["runs"]["stdin"]) for row in rows]
    return {(function, cell.get("source")): cell["coverage_pct"]
            for function, cell in cells if cell["coverage_pct"]}


@pytest.mark.parametrize("text", [
    inlined(("knead", "dough.c:4")) * 3 + inlined(("knead", "/src/dough.c:9")),
    flat(["dough.c:4"] * 3 + ["dough.c:9"], frame="knead+0x8 (/bin/app)\n  {}"),
    HEAD + "# Overhead  Symbol     Source:Line\n# ........  .........  ...........\n"
    "    75.00%  [.] knead  dough.c:4\n    25.00%  [.] knead  dough.c:9\n",
], ids=["stacks", "flat", "report"])
def test_source_lines_are_places(text):
    assert shares(text) == {"knead": 100}
    assert line_shares(text) == {("knead", "dough.c:4"): 75, ("knead", "dough.c:9"): 25}


def test_the_children_of_a_function_s_lines_are_not_added():
    text = HEAD + ("# Children      Self  Symbol     Source:Line\n"
                   "# ........  ........  .........  ...........\n"
                   "    75.00%    75.00%  [.] knead  dough.c:4\n"
                   "    25.00%    25.00%  [.] bake   oven.c:9\n"
                   "    25.00%     0.00%  [.] bake   bake+4198400\n")
    assert shares(text) == {"knead": 75, "bake": 25}
    assert shares(text, "inclusive_pct") == {}


def test_an_inlined_function_matches_one_that_is_called(tmp_path):
    called = inlined(("knead", "dough.c:4")) * 3 + inlined(("bake", "oven.c:9"))
    within = (inlined(("knead", "dough.c:4"), ("bake", "oven.c:7")) * 5
              + inlined(("bake", "oven.c:9")))
    result = compare(write(tmp_path / "old", called), write(tmp_path / "new", within))
    assert result.contributions("new") == {"knead": 2000}


def test_core_types_and_parts_merge_their_call_trees(tmp_path):
    through = {"a": [("copy pack main", 30)], "b": [("copy unpack main", 10)]}
    hybrid = script(through["a"], "cpu_core/cycles/") + script(through["b"], "cpu_atom/cycles/")
    parts = [f"stdin={write(tmp_path / name, script(stacks))}" for name, stacks in through.items()]
    for result in (compare("-", "--inclusive", stdin=hybrid),
                   compare("--sum", "--inclusive", *parts)):
        callers = result.function("copy")["runs"]["stdin"]["callers"]
        assert callers == [{"name": "pack", "cost": 30000}, {"name": "unpack", "cost": 10000}]
