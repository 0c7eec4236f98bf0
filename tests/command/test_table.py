"""The Compare Functions export, as exported and as it comes back from other programs."""

import csv
import gzip
import io
import re

import pytest

from support import FIXTURES, TEALEAF, compare, error, output

TEXT = TEALEAF.read_text()
SMALL = (FIXTURES / "table.txt").read_text()
BY_NAME = TEXT.index("Name\tModule")


def resaved(separator=",", cell=str, quoting=csv.QUOTE_MINIMAL, padded=True):
    rows = [line.split("\t") for line in TEXT.splitlines()]
    columns = max(map(len, rows)) if padded else 0
    text = io.StringIO()
    csv.writer(text, delimiter=separator, quoting=quoting).writerows(
        [*map(cell, row), *[""] * (columns - len(row))] for row in rows)
    return text.getvalue()


def numbers(change):
    return lambda cell: change(cell) if re.fullmatch(r"\d+\.\d+", cell) else cell


VARIANTS = {
    "crlf": TEXT.replace("\n", "\r\n"),
    "cr": TEXT.replace("\n", "\r"),
    "bom": "\ufeff" + TEXT,
    "utf-16le": b"\xff\xfe" + TEXT.encode("utf-16le"),
    "utf-16be": b"\xfe\xff" + TEXT.encode("utf-16be"),
    "gzip": gzip.compress(TEXT.encode()),
    "commas": resaved(),
    "all quoted": resaved(quoting=csv.QUOTE_ALL),
    "padded tabs": resaved("\t"),
    "decimal commas": resaved(";", numbers(lambda cell: cell.replace(".", ","))),
    "quoted decimal commas": resaved(",", numbers(lambda cell: cell.replace(".", ","))),
    "dropped zeros": resaved(";", numbers(lambda cell: cell.rstrip("0").rstrip("."))),
    "empty rows": TEXT.replace("\n", "\n\t\t\n"),
    "title": "TeaLeaf, second campaign\n\n" + TEXT,
    "capitals": re.sub(r"Name\tModule|Coverage \(%\)|ASM Fct ID", lambda m: m[0].upper(), TEXT),
    "no-break spaces": TEXT.replace(" ", "\u00a0"),
    "no last line end": TEXT.rstrip("\n"),
}


@pytest.mark.parametrize("name", VARIANTS)
def test_a_resaved_table_gives_the_same_answer(name):
    assert output("--json", "-", stdin=VARIANTS[name]) == output("--json", TEALEAF)


def test_either_part_alone():
    whole = compare(TEALEAF)
    by_name, by_source = compare("-", stdin=TEXT[BY_NAME:]), compare("-", stdin=TEXT[:BY_NAME])
    assert by_name.values("total") == whole.values("total")
    assert by_name.function("cg_calc_w")["source"] is None
    assert by_source.values("total") == pytest.approx(whole.values("total"), abs=0.04)
    assert by_source.contributions("aocc_default")["cg.cpp:83"] == 3.76


def test_every_box_must_list_the_same_runs():
    before, _, after = TEXT.rpartition("Run gcc_2")
    assert "other runs than the first" in error("-", stdin=before + "Run gcc_3" + after)


def test_a_no_break_space_beside_a_title_does_not_hide_the_separator():
    text = "Name ;Module;Time (s)\n;;a;b\nf;binary;1.00;2.00\n"
    assert compare("-", stdin=text.replace(" ", "\u00a0")).values("total") == [1, 2]


def test_any_subset_and_order_of_metrics():
    text = ("Name\tModule\tShoe size\tGFLOP/s\tTime (s)\nName\tModule" + "\ta\tb" * 3
            + "\nf\tbinary\t41\tlarge\t8.50\t4.25\t10.00\t20.00\n")
    result = compare("-", stdin=text)
    assert result.values("total") == [10, 20]
    assert result.function("f")["runs"]["b"]["delta"] == {"time_s": 10, "gflops": -4.25}


def test_shares_alone_are_not_ranked():
    result = compare("-", stdin="Name\tModule\tCoverage (%)\n\t\ta\tb\nf\tbinary\t90.00\t80.00\n")
    assert (result["basis"], result.values("verdict")) == ("share", [None, None])


@pytest.mark.parametrize("old, new, cause", [
    ("\t1.25\t1.20\t0.00\t0.00", "\t1.25", "expected 8 cells"),
    ("\t1.25\t1.20", "\t1.20", "expected 8 cells"),
    ("\t1.25\t1.20\t0.00\t0.00", "\t1.20\t0.00\t0.00\t", "empty"),
    ("\t1.25", "\tslow", "'slow'"),
    ("\t1.25", "\tnan", "'nan'"),
    ("\t1.25", "\tinf", "'inf'"),
    ("\t1.25", "\t1e999", "'1e999'"),
    ("\t1.25", "\t-1.25", "'-1.25'"),
    ("halo\t", "\t", "no function name"),
    ("halo", "ha\0lo", "NUL"),
])
def test_a_bad_row_is_an_error_with_its_line(old, new, cause):
    message = error("-", stdin=SMALL.replace(old, new))
    assert message.startswith("ovdiff: stdin:5: ") and cause in message


def test_a_number_that_could_be_two_is_refused():
    assert "decimal comma" in error("-", stdin="Name;Module;Time (s)\n;;a;b\nf;binary;1,234;2\n")


def test_a_file_with_no_table_says_what_was_expected():
    assert "no profile found" in error("-", stdin="Dear all,\nsee below.\n")
    assert "it is empty" in error("-", stdin="\n")
    assert "no rows" in error("-", stdin="".join(SMALL.splitlines(True)[:2]))


def test_a_table_cut_between_rows_says_what_it_covers():
    result = compare("-", stdin="".join(SMALL.splitlines(True)[:4]))
    assert result.values("total") == [10, 12]
    assert "cover only 80% of old and 75% of new" in result.notes
