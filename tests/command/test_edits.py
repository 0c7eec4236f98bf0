"""Lines and loops keep their identity across edits, and a match that is a guess is not named."""

import json
import os
import random

import pytest
from support import compare, prose, write
from test_matching import chain, nest, saved, spots, spots_in, within

OLD = """int main(void)
{
    first(150);
    second(50);
    third(10);
}
"""


def tree(directory, source, rows):
    """A saved profile whose source is in its own directory, and older than it."""
    os.utime(write(directory / "a.c", source), (1e9, 1e9))
    document = json.loads(saved({directory.name: rows}))
    document["runs"][0]["measurements"][0]["source_directories"] = f"{directory}\n"
    return write(directory / "profile.json", json.dumps(document))


def lines(times):
    return [chain(time, f"main@a.c:1={line}") for line, time in times.items()]


def old_and_new(tmp_path, source, times):
    return (tree(tmp_path / "old", OLD, lines({3: 3, 4: 1})),
            tree(tmp_path / "new", source, lines(times)))


def said(*inputs):
    return " ".join(compare(*inputs)["explanations"])


COMMENTED = OLD.replace("{\n", "{\n    /* More work. */\n").replace("d(50)", "d(150)")
SWAPPED = OLD.replace("first(150);\n    second(50)", "second(50);\n    first(150)")


@pytest.mark.parametrize("source, times, where", [
    (COMMENTED, {4: 3, 5: 3}, "a.c:4 (now 5) rose from 1.00 s to 3.00 s"),
    (SWAPPED, {3: 3, 4: 3}, "a.c:4 (now 3) rose from 1.00 s to 3.00 s"),
    (OLD.replace("{\n", "{\n    added();\n"), {3: 2, 4: 3, 5: 1}, "a.c:3 rose from 0.00 s")])
def test_a_line_is_followed_by_its_text(tmp_path, source, times, where):
    inputs = old_and_new(tmp_path, source, times)
    assert where in said(*inputs)
    kept = [write(path.with_name("kept.json"), json.dumps(compare(path))) for path in inputs]
    assert "second" not in kept[0].read_text()
    for path in inputs:
        path.with_name("a.c").unlink()
    assert where in said(*kept)


def test_no_line_is_named_after_an_edit_whose_source_is_gone(tmp_path):
    inputs = old_and_new(tmp_path, COMMENTED, {4: 3, 5: 3})
    (tmp_path / "old" / "a.c").unlink()
    assert "main" in said(*inputs) and "a.c:" not in said(*inputs)


def test_a_line_that_both_builds_have_never_rises_from_zero(tmp_path):
    inputs = old_and_new(tmp_path, OLD, {3: 3, 4: 1, 5: 2})
    assert "main" in said(*inputs) and "a.c:" not in said(*inputs)


def test_each_line_shows_the_text_of_its_own_tree(tmp_path):
    old = tree(tmp_path / "old", OLD, lines({3: 3, 4: 1, 5: 1}))
    new = tree(tmp_path / "new", COMMENTED, lines({4: 3, 5: 3}))
    text = prose(old, new, "--function", "main", "--width", 400)
    assert "a.c:5 1.00 3.00 second(150); At a.c:4" in text
    assert "a.c:5 of old 1.00 - third(10);" in text
    assert str(tmp_path / "old" / "a.c") in text and str(tmp_path / "new" / "a.c") in text


def test_saved_hashes_tell_whether_the_file_is_still_the_same(tmp_path):
    kept = write(tmp_path / "kept.json", json.dumps(compare(old_and_new(tmp_path, OLD, {3: 1})[0])))
    os.utime(write(tmp_path / "old" / "a.c", OLD), (4e9, 4e9))
    assert "second(50)" in prose(kept, "--function", "main")
    os.utime(write(tmp_path / "old" / "a.c", SWAPPED), (1e9, 1e9))
    assert "second(50)" not in prose(kept, "--function", "main")


def test_loops_in_any_order_pair_by_their_text(tmp_path):
    rng, inputs = random.Random(2), []
    for version in range(6):
        source, rows = ["void f(void) {"], []
        for number in rng.sample(range(1, 9), 8):
            source += ["// why"] * rng.randrange(3)
            first = len(source) + 1
            source += ["for (i = 0; i < n; i++) {", f"a{number}[i]++;", f"b{number}[i]--;", "}"]
            rows.append(within(nest(f"{first}-{first + 2}"), number, f"f@a.c:1={first + 1}"))
        inputs.append(tree(tmp_path / f"v{version}", "\n".join(source), rows))
    result = compare(*inputs, "-g", "loop")
    assert [[cell["time_s"] for cell in row["runs"].values()] for row in result["functions"]] == [
        [number] * 6 for number in range(8, 0, -1)]
    assert len(spots_in(result, result.values("name"))) == 8


def test_the_versions_of_a_loop_are_one_row():
    outer = nest("10-16")
    a = [within(nest(lines, outer), 2, "f@a.c:5=12") for lines in ("11-14", "11-13", "11-12,14-14")]
    assert spots("loop", a=[*a, within(outer, 1, "f@a.c:5=10")]) == {("f", "11-14"), ("f", "10-16")}


def test_a_nest_is_compared_whole_where_one_build_unrolled_its_inner_loop():
    outer = nest("10-16")
    runs = {"a": [within(outer, 1, "f@a.c:5=15"), within(nest("11-14", outer), 8, "f@a.c:5=12")],
            "b": [within(nest("10-10,12-16"), 6, "f@a.c:5=12")]}
    (row,) = compare("-", "-g", "loop", stdin=saved(runs))["functions"]
    assert (row["name"], [cell["time_s"] for cell in row["runs"].values()]) == ("a.c:10-16", [9, 6])


def test_a_loop_pairs_through_inlining_and_outlining():
    inlined = nest("12-14", nest("31-33"), "f@a.c:10")
    assert spots("loop", a=[within(inlined, 2, "main@a.c:30=32", "f@a.c:10=13")],
                 b=[within(nest("12-14"), 3, "f._omp_fn.0@a.c:11=13")],
                 c=[within(nest("11-14"), 3, "f.omp_outlined@a.c:12=13")]) == {
        ("f", "12-14", "12-14", "11-14")}
