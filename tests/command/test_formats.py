"""Each output format against its golden file, and in the hands of the programs that read it."""

import csv
import html
import io
import json
import os
import re
import subprocess

import jsonschema
import pytest

from support import (FIXTURES, FORMATS, HOSTILE, HOSTILE_TABLE, ROOT, TEALEAF, compare, need,
                     need_module, output, table, write)

INPUTS = {
    "tealeaf": TEALEAF.read_bytes(), "hostile": HOSTILE_TABLE,
    **{name: (FIXTURES / name).read_bytes() for name in ("script.txt", "qaas_compilers.csv")},
}
each_input = pytest.mark.parametrize("content", INPUTS.values(), ids=INPUTS)


def written(format, content, *options):
    return output("-", "-f", format, *options, stdin=content)


@pytest.mark.parametrize("format", FORMATS)
def test_golden(format):
    """OVDIFF_UPDATE=1 rewrites the golden files. The page's own style and script are left out."""
    text = re.sub(r"(?s)<(style|script)>.*?</\1>", "",
                  output("report", "-f", format, cwd=FIXTURES))
    golden = ROOT / "tests" / "golden" / format
    if os.environ.get("OVDIFF_UPDATE"):
        write(golden, text)
    assert text == golden.read_text()


@pytest.mark.parametrize("name, format", [
    ("a.json", "json"), ("a.CSV", "csv"), ("a.md", "markdown"), ("a.html", "html"),
    ("a.prom", "prometheus"), ("a.log", "text")])
def test_the_extension_sets_the_format(tmp_path, name, format):
    assert output(TEALEAF, "-o", tmp_path / name) == ""
    assert (tmp_path / name).read_text() == output(TEALEAF, "-f", format)


@pytest.mark.parametrize("format", FORMATS)
def test_no_name_acts_on_a_terminal(format):
    assert not re.search("[\0-\t\v-\x1f\x7f-\x9f\u202e]", written(format, HOSTILE_TABLE, "--all"))


def test_json_keeps_every_name():
    names = {symbol["name"] for symbol in compare("-", stdin=HOSTILE_TABLE).symbols("=old")}
    assert names == {*HOSTILE, "bad\\xff", "bad\\xfe"}


def test_csv_holds_no_formula():
    rows = list(csv.DictReader(io.StringIO(written("csv", HOSTILE_TABLE))))
    rows = [row for row in rows if row["function"] != "everything else"]
    assert len(rows) == 2 * (len(HOSTILE) + 2)
    assert not any(row[key][0] in "=+-@" for row in rows for key in ("run", "function", "baseline"))
    assert 'say "a,b" \\' in [row["function"] for row in rows]


def test_csv_in_pandas():
    frame = need_module("pandas").read_csv(io.StringIO(output(TEALEAF, "-f", "csv")))
    assert not frame.duplicated(["run", "function", "module"]).any()
    row = frame.set_index(["run", "function"]).sort_index().loc["aocc_default", "cg_calc_w"]
    assert row[["time_s", "delta_time_s"]].values.flatten().tolist() == [59.43, 3.76]


@each_input
def test_csv_in_duckdb(tmp_path, content):
    need("duckdb")
    text = written("csv", content)
    query = f"select run, function, time_s from '{write(tmp_path / 'a.csv', text)}'"
    assert json.loads(subprocess.check_output(["duckdb", "-json", "-c", query])) == [
        {"run": row["run"], "function": row["function"] or None,
         "time_s": float(row["time_s"]) if row["time_s"] else None}
        for row in csv.DictReader(io.StringIO(text))]


def test_markdown_keeps_names_as_text():
    need("cmark-gfm")
    page = subprocess.check_output(
        ["cmark-gfm", "--unsafe", "-e", "table", "-e", "autolink", "-e", "strikethrough"],
        input=written("markdown", HOSTILE_TABLE, "--all", "-g", "symbol"), text=True)
    assert set(re.findall(r"<(\w+)", page)) <= {
        "h3", "table", "thead", "tbody", "tr", "th", "td", "code", "strong", "p", "ul", "li",
        "details", "summary"}
    cells = [html.unescape(re.sub("<[^>]*>|\u2060", "", cell))
             for cell in re.findall(r"<tr>\n<td[^>]*>(.*)</td>", page)]
    assert {name for name in HOSTILE if name.isprintable()} <= set(cells)


@each_input
def test_prometheus(content):
    need("promtool")
    text = written("prometheus", content, "--all")
    subprocess.run(["promtool", "check", "metrics"], input=text, text=True, check=True)
    parser = need_module("prometheus_client.openmetrics.parser")
    series = [(sample.name, *sample.labels.items())
              for family in parser.text_string_to_metric_families(text)
              for sample in family.samples]
    assert len(set(series)) == len(series) > 0


@each_input
def test_bencher(content):
    numbers = {key: {"type": "number"} for key in ("value", "lower_value", "upper_value")}
    metric = {"required": ["value"], "properties": numbers, "additionalProperties": False}
    text = written("bencher", content, "--all")
    jsonschema.validate(json.loads(text), {
        "type": "object", "minProperties": len(text.splitlines()) - 2,
        "propertyNames": {"maxLength": 1024},
        "additionalProperties": {"type": "object", "propertyNames": {"maxLength": 64},
                                 "additionalProperties": metric}})


@each_input
def test_github_benchmark(content):
    entries = json.loads(written("github-benchmark", content, "--all"))
    assert len({entry["name"] for entry in entries}) == len(entries) > 0
    assert all(entry["value"] > 0 and entry["unit"] for entry in entries)


def test_feed_names_outlast_a_change_of_compiler():
    monday = [("f(int) [clone ._omp_fn.0]", "a.out", 5), ("memcpy", "libc-2.31.so", 1)]
    tuesday = [("_Z1fi.extracted.7", "sim", 2), ("f(double)", "sim", 9),
               ("__memcpy_avx_unaligned", "libc.so.6", 3)]
    old, new = (json.loads(written("bencher", table(["ci"], rows))) for rows in (monday, tuesday))
    assert set(new) - set(old) == {"ci/f(double)"} and set(old) <= set(new)
