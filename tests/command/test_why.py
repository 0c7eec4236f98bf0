"""What the report says under a change, and what --function shows of loops and lines."""

import os

import pytest

from support import compare, experiment, output, prose, write
from test_maqao_loops import MAQAO, needs_samples, with_loops

SCALAR = dict(vectorised=0, length=12.5, instructions=10, stack=0, operations=2, divisions=0)
VECTOR = SCALAR | dict(vectorised=100, length=100, operations=16)


def build(directory, time, code=SCALAR, lines="14-16", outside=1, **options):
    return with_loops(directory, [("relax", time + outside, "heat.c:10-30")],
                      [("relax", f"heat.c:{lines}", time, code)], **options)


def reasons(*inputs):
    return " ".join(compare(*inputs)["explanations"][1:])


@pytest.mark.parametrize("before, time, after, words", [
    (SCALAR, 4, VECTOR, "It was scalar and is now fully vectorised."),
    (VECTOR, 16, SCALAR, "It was fully vectorised and is now scalar."),
    (SCALAR, 16, VECTOR, ""),
    (VECTOR, 4, SCALAR, ""),
    (SCALAR, 7, VECTOR, "At 12%, the change is close to the noise of one measurement."),
    (VECTOR | dict(length=50), 4, VECTOR, "It now uses 100% of the vector width, against 50%."),
    (VECTOR | dict(length=50), 16, VECTOR, ""),
    (SCALAR | dict(divisions=1), 4, SCALAR, "It is scalar in both builds. It no longer divides."),
    (SCALAR | dict(instructions=25), 4, SCALAR,
     "It is scalar in both builds. It now has 10 instructions against 25."),
    (SCALAR | dict(instructions=40, operations=8), 4, SCALAR, "It is scalar in both builds."),
    (VECTOR, 4, VECTOR, "Its code is alike in both builds (fully vectorised), so look to memory, "
     "the amount of work, or noise.")])
def test_code_is_named_only_where_it_agrees_with_the_time(tmp_path, before, time, after, words):
    said = reasons(build(tmp_path / "old", 8, before), build(tmp_path / "new", time, after))
    way = "fell" if time < 8 else "rose"
    assert said == (f"relax: its loop at heat.c:14-16 {way} "
                    f"from 8.00 s to {time:.2f} s. {words}").strip()


def test_a_loop_that_moved_shows_both_places(tmp_path):
    assert "heat.c:14-16 (now 20-22) fell" in reasons(
        build(tmp_path / "old", 8), build(tmp_path / "new", 4, lines="20-22"))


def test_a_change_outside_the_loops(tmp_path):
    said = reasons(build(tmp_path / "old", 8), build(tmp_path / "new", 7, VECTOR, outside=6))
    assert said == ("relax: the code outside its innermost loops rose from "
                    "1.00 s to 6.00 s.")


def test_a_run_without_loops_gives_no_reason(tmp_path):
    assert not reasons(build(tmp_path / "old", 8), experiment(tmp_path / "new", [("relax", 3)], 3))


def test_other_threads_are_not_taken_for_memory(tmp_path):
    said = reasons(build(tmp_path / "old", 8), build(tmp_path / "new", 2, threads=4))
    assert "It runs on 4 threads, against 1." in said and "memory" not in said


def test_what_the_winner_could_still_gain(tmp_path):
    code = SCALAR | dict(cycles=12, best_cycles=4)
    said = reasons(build(tmp_path / "old", 4, code), build(tmp_path / "new", 8))
    assert "hottest loop of old (heat.c:14-16, 4.00 s) could be up to 3 times as fast" in said


def test_function_shows_loops_side_by_side(tmp_path):
    text = prose(build(tmp_path / "old", 8), build(tmp_path / "new", 4, VECTOR, "20-22"),
                 "--function", "relax", cwd=tmp_path)
    assert "heat.c:20-22 8.00 4.00 At heat.c:14-16 Vectorised (%) scalar 100" in text
    assert "the rest 1.00 1.00" in text


@pytest.mark.parametrize("name, age, shown", [
    ("heat.c", 100, True), ("heat.c", -100, False), ("heat.key", 100, False)])
def test_source_text_is_shown_only_if_it_is_unchanged(tmp_path, name, age, shown):
    run = with_loops(tmp_path / "xp", [("relax", 9, "")], [("relax", f"{name}:2-3", 8)])
    source = write(tmp_path / name, "void relax() {\n\tfor (;;)\n\t\tspin('\033');\n}\n")
    os.utime(source, (run.stat().st_mtime - age,) * 2)
    text = output(run, "--function", "relax")
    assert (f"{name}:2  for (;;)\n{name}:3      spin('\\x1b');" in text) == shown
    assert ("spin" in text) == shown


def test_a_copied_experiment_is_as_old_as_its_own_date(tmp_path):
    run = build(tmp_path / "xp", 8)
    os.utime(write(tmp_path / "heat.c", "edited\n" * 20), (run.stat().st_mtime - 100,) * 2)
    assert "edited" in output(run, "--function", "relax")
    write(run / "shared/run_0/local_vars.csv", "metric;value;\nuniversal_timestamp;1000000000;\n")
    assert "edited" not in output(run, "--function", "relax")


@needs_samples
@pytest.mark.parametrize("inputs, options, sentences", [
    (["csv-2.15.5-vectorised"], [], [
        "baseline: its loop at kernel.c:54-55 fell from 30.15 s to 10.58 s. "
        "It was scalar and is now 69% vectorised, 4 iterations a pass.",
        "to 6.13 s. It was scalar and is now 79% vectorised, 4 iterations a pass, and no longer "
        "divides."]),
    (["csv-2026-cpp-pair"], [], [
        "zran3: its loop at mg.cpp:1175-1188 fell from "
        "5.14 s to 0.15 s. It is mostly scalar in both builds (15% and 21% vectorised). It now has "
        "570 instructions against 1722, and 53 stack references against 125, which cannot be the "
        "whole cause."]),
    (["csv-2.21.1-openmp/baseline_report", "csv-2.21.1-openmp/optimisation_report"],
     ["--alias", "^main$=kernel"], [
        "its loop at driver.c:17-18 (now driver_opti.c:22-23) fell from 184.67 s to 1.71 s. It was "
        "scalar and is now fully vectorised. The profiler expected a factor of 4 from "
        "vectorising, not 108. The compilation score rose from 37.5% to 100%."]),
    (["csv-2026-fortran"], [], [
        "resid takes 0.29 s more: its loop at mg.f90:609 (now 612) rose from 1.88 s to 2.18 s. "
        "Both builds vectorise it fully, so vectorisation is not the cause. At 16%, the change is "
        "close to the noise of one measurement."])])
def test_real_changes_are_explained(inputs, options, sentences):
    paths = [MAQAO / path for path in inputs]
    for sentence in sentences:
        assert sentence in prose(*paths, *options)
    assert output(*paths, *options).count("\n") <= 40


@needs_samples
def test_function_says_where_it_was_inlined():
    assert "In ov_r1_mg_omp_cpp_aocc it was inlined into mg3P." in prose(
        MAQAO / "csv-2026-cpp-pair", "--function", "rprj3")


def test_native_is_one_flag_however_gcc_spells_it(tmp_path):
    native = ("-march=skylake -mmmx -mno-3dnow -msse --param l1-cache-size=32 "
              "--param l2-cache-size=8192 -mtune=skylake -O2 -mavx2")
    run = compare(experiment(tmp_path / "old", [("f", 9)], 9, flags="-O2"),
                  experiment(tmp_path / "new", [("f", 5)], 5, flags=native)).run("new")
    assert run["flags_added"] == ["-march=native", "-mavx2"]
