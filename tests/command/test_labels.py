"""Long names in the terminal and in Markdown, and the size of a Markdown comment."""

import itertools
import random
import re

import pytest

from support import TEALEAF, output, table

KERNELS = [
    "Kokkos::Impl::ParallelFor<mini::Stencil<Kokkos::View<double***, Kokkos::LayoutRight, "
    f"Kokkos::HostSpace>, {order}, Kokkos::MemoryTraits<0u>>, Kokkos::RangePolicy<Kokkos::OpenMP>,"
    " Kokkos::OpenMP>::execute" for order in (102, 104, 106, 108)]
CHOICES = list(itertools.product(["gcc", "clang", "icx", "aocc"], ["O2", "O3"], ["avx2", "avx512"],
                                 ["lto", "thin"]))
LONG_RUNS = [
    f"nightly-2026-cluster-partition-{cc}-release-{level}-{isa}-{link}-benchmark-large-mesh"
    for cc, level, isa, link in CHOICES]
KOKKOS = table(["old", "new"], [(name, "binary", 10 + i, 12 + 3 * i)
                                for i, name in enumerate(KERNELS)]
               + [("memcpy", "libc.so.6", 1, 1)])
LONG_NAMED = table(LONG_RUNS, [(name, "binary", *[20 + i + run * (i == 0) for run in range(32)])
                               for i, name in enumerate(KERNELS)]
                   + [("memcpy", "libc.so.6", *[1] * 32)])


def markdown_tables(text):
    return [[[cell.strip(" `*") for cell in line[1:-1].split("|")] for line in block.splitlines()]
            for block in text.split("\n\n") if block.startswith("|")]


@pytest.mark.parametrize("width", [40, 60, 80, 120, 200])
def test_kernels_keep_the_argument_that_differs(width):
    lines = output("-", "--width", width, stdin=KOKKOS).splitlines()
    for order, time in zip((102, 104, 106, 108), range(10, 14)):
        assert any(re.match(rf".*{order}.*execute +{time}\.00", line) for line in lines)
    assert max(map(len, lines)) <= width


def test_templates_read_as_a_programmer_says_them():
    sort = ("std::__introsort_loop<__gnu_cxx::__normal_iterator<P*, std::vector<P, "
            "std::allocator<P> > >, long, __gnu_cxx::__ops::_Iter_less_iter>")
    shift = "geometry::operator<< <std::char_traits<char>, std::allocator<char> >"
    content = table(["old", "new"], [(sort, "binary", 10, 20), ("norm<3>", "binary", 5, 5),
                                     (shift, "binary", 2, 2)])
    text = output("-", "--width", 240, stdin=content)
    assert re.search(r"(?m)^std::__introsort_loop<\.\.\.> +10\.00", text)
    assert "loses most in std::__introsort_loop<...> (+10.00 s)" in text
    assert "\nnorm<3> " in text and "\ngeometry::operator<< <...> " in text
    twins = [(sort.replace("_Iter_less_iter", f"_Iter_comp_iter<by_{key}(P*)::lambda>"), "binary",
              5, 9) for key in ("cell", "radius")]
    assert "\nstd::__introsort_loop<...by_cell...> " in output("-", stdin=table("ab", twins))
    assert "Kokkos::Impl::ParallelFor<...104...>::execute" in output("-", stdin=KOKKOS)


@pytest.mark.parametrize("names, titles", [
    (["reports_mg_O2", "reports_mg_O3_native"], ["O2", "O3_native"]),
    (["ov_r1_mg_aocc_html", "ov_r1_mg_gfortran_html"], ["aocc", "gfortran"]),
    (["titanic-report", "titanic-pypy-report"], ["titanic", "titanic-pypy"]),
    (["nightly_build_1", "nightly_build_2"], ["build_1", "build_2"]),
    (["gcc_O2", "gcc_O3"], ["gcc_O2", "gcc_O3"]),
])
def test_columns_are_headed_by_the_part_that_differs(names, titles):
    text = output("-", stdin=table(names, [("f", "binary", 10, 20)]))
    assert re.search(r"(?m)^Time \(s\)(.*)", text)[1].split() == titles


@pytest.mark.parametrize("width", [80, 120])
def test_long_run_names_keep_what_differs(width):
    text = output("-", "--width", width, "--all", stdin=LONG_NAMED)
    labels = re.findall(r"^ *\d+  (\S+) ", text, re.M)
    assert len(labels) == 32 and max(map(len, text.splitlines())) <= width
    for label, choice in zip(labels, CHOICES):
        assert set(choice) <= set(re.split(r"\W+", label))


def test_titles_wrap_and_keep_what_differs():
    blocks = [block.splitlines() for block in output("-", "--all", stdin=LONG_NAMED).split("\n\n")
              if "Time (s)" in block]
    titles = []
    for lines in blocks:
        height = 1 + next(i for i, line in enumerate(lines) if line.startswith("Time (s)"))
        assert height > 1
        for figure in re.finditer(r"[+-]?\d+\.\d\d", lines[height]):
            titles.append("".join(line.ljust(120)[:figure.end()].split(" ")[-1]
                                  for line in lines[:height]))
    assert len(titles) == 32
    for title, choice in zip(titles, CHOICES):
        assert set(choice) <= set(re.split(r"\W+", title))


@pytest.mark.parametrize("seed", range(8))
def test_no_two_labels_are_equal(seed):
    generator = random.Random(seed)
    words = generator.sample(["a", "bb", "::", "<", ">", "_", "é", "行", "0" * 30, "...", "~2"], 4)
    names = {"f" + "".join(generator.choices(words, k=generator.choice([4, 40, 90]))) + "z"
             for _ in range(150)}
    content = table(["old", "new"], [(name, "binary", 7, 9) for name in sorted(names)])
    options = ["-", "-g", "symbol", "--top", 999]
    text = output(*options, "--width", 30 + 8 * seed, stdin=content)
    labels = re.findall(r"^(.*?) +7\.00 ", text, re.M)
    assert len(set(labels)) == len(names)
    rows = markdown_tables(output(*options, "-f", "markdown", stdin=content))[1]
    assert len({row[0] for row in rows if row[1] == "7.00"}) == len(names)


def wide_table(runs, functions, filler):
    return table([f"r{i}{filler}" for i in range(runs)],
                 [(f"f{i}{filler}", "binary", *[1 + (i + run) % 5 for run in range(runs)])
                  for i in range(functions)])


@pytest.mark.parametrize("runs, functions, filler, options", [
    (2, 5000, "", ["--all"]), (300, 40, "", ["--all"]), (3000, 3, "", []),
    (3000, 3, "", ["--function", "f1"]), (20, 20, "@#" * 2000, ["--all"]),
    (3, 3, "\u0301" * 40000, []),
], ids=["rows", "columns", "runs", "detail", "escapes", "no width"])
def test_markdown_fits_a_github_comment(runs, functions, filler, options):
    text = output("-", "-f", "markdown", *options, stdin=wide_table(runs, functions, filler))
    assert len(text) <= 65536 and text.startswith("### ")
    assert re.search(r"To fit a GitHub comment, this leaves out (the ends? of )?\d+ ", text)
    assert all(len(set(map(len, rows))) == 1 for rows in markdown_tables(text))


def test_markdown_counts_what_it_leaves_out_and_keeps_the_total():
    text = output("-", "-f", "markdown", "--all", stdin=wide_table(2, 5000, ""))
    names = [row[0] for row in markdown_tables(text)[1]]
    left_out = int(re.search(r"leaves out (\d+) table rows", text)[1])
    assert sum(name.startswith("f") for name in names) + left_out == 5000
    assert names[-1] == "total" and len(text) > 32000


def test_a_shortened_row_stays_nested():
    lines = output(TEALEAF, "--all", "--width", 100).splitlines()
    nested = [line for line in lines if re.search("hyper_.*release", line)]
    assert len(nested) == 1 and re.match(r"  \S*\.\.\.", nested[0])


def test_the_page_does_not_repeat_a_huge_name_in_every_chart():
    content = table([f"r{i}" for i in range(12)], [("f" * 50000, "binary", *range(10, 22))])
    assert len(output("-", "-f", "html", stdin=content)) < 400000
