"""perf's outputs, and real recordings where perf may record."""

import gzip
import re
import subprocess

import pytest

from support import FIXTURES, build_workload, compare, error, output, prose, record, script, write

STACKS = [("solve step main", 300), ("step main", 100)]


def shares(result, key="coverage_pct"):
    cells = {row["name"]: next(iter(row["runs"].values())) for row in result["functions"]}
    return {name: cell[key] for name, cell in cells.items() if cell.get(key)}


def pair(tmp_path, old, new):
    return write(tmp_path / "old", old), write(tmp_path / "new", new)


def test_script_weighs_by_period_and_counts_recursion_once():
    result = compare(FIXTURES / "script.txt")
    assert (result["unit"], result.values("total")) == ("cycles:u", [5000])
    assert shares(result) == {"stencil": 60, "Slot<void (Cell&)>::fire": 20, "[unknown]": 20}
    assert shares(result, "inclusive_pct")["descend"] == 60
    assert shares(result, "inclusive_pct")["main"] == 80
    assert "also has page-faults" in result.notes


def test_choosing_an_event():
    assert compare(FIXTURES / "script.txt", "--event", "page-faults").values("total") == [17]
    assert "only cycles:u and page-faults" in error(FIXTURES / "script.txt", "--event", "branches")


def test_core_types_add_unless_one_is_named():
    text = script(STACKS, "cpu_core/cycles/P") + script(STACKS, "cpu_atom/cycles/P", period=500)
    assert compare("-", stdin=text).values("total") == [600000]
    assert compare("-", "--event", "cpu_atom/cycles/P", stdin=text).values("total") == [200000]


def test_report_takes_self_and_adds_threads():
    result = compare(FIXTURES / "report.txt")
    assert shares(result) == {"stencil": 60, "clear_page_erms": 20, "[unknown]": 15, "main": 5}
    assert result.function("clear_page_erms")["category"] == "kernel"


def test_a_function_under_a_cut_is_unknown_not_gone(tmp_path):
    whole = (FIXTURES / "report.txt").read_text()
    result = compare(*pair(tmp_path, whole, re.sub(".*clear_page.*\n", "", whole)))
    assert result.function("clear_page_erms")["status"] == {"new": "unknown"}
    assert "clear_page_erms" not in result.contributions("new") and "80% of new" in result.notes


@pytest.mark.parametrize("text", [(FIXTURES / "report.txt").read_text(), script(STACKS)],
                         ids=["report", "script"])
def test_pasted_with_no_line_breaks(text):
    assert shares(compare("-", stdin=" ".join(text.split()))) == shares(compare("-", stdin=text))


def test_a_report_from_a_web_page_or_with_other_titles():
    text = (FIXTURES / "report.txt").read_text()
    assert output("-", stdin=text.replace(" ", "\u00a0")) == output("-", stdin=text)
    assert "stdin:9: " in error("-", stdin=text.replace("Symbol", "Target Symbol"))


def test_folded_stacks():
    result = compare("-", stdin=gzip.compress((FIXTURES / "stacks.folded").read_bytes()))
    assert shares(result) == {"stencil": 60, "operator new": 25, "vfs_read": 10, "main": 5}
    assert shares(result, "inclusive_pct")["descend"] == 60
    assert "stdin:2: " in error("-", stdin="a;b 1\na;c lots\n")


def test_twice_as_long_everywhere_is_slower(tmp_path):
    result = compare(*pair(tmp_path, script(STACKS), script(STACKS * 2).replace("/app", "/other")))
    assert result.run("new")["verdict"] == "slower" and "not wall time" in result.notes
    assert result.contributions("new") == {"solve": 300000, "step": 100000}


def test_a_few_samples_prove_nothing(tmp_path):
    result = compare(*pair(tmp_path, script([("f", 20)]), script([("f", 23)])))
    assert result.run("new")["verdict"] == "unclear" and "sampling alone" in result.notes


def test_different_events_are_not_ranked(tmp_path):
    result = compare(*pair(tmp_path, script(STACKS), script(STACKS, "instructions")))
    assert (result["basis"], result.values("rank")) == ("share", [None, None])
    assert "different units" in result["summary"]


def test_a_clock_is_cpu_time():
    assert "0.400 s of CPU time" in prose("-", stdin=script(STACKS, "task-clock", 10 ** 6))


@pytest.fixture(scope="module")
def recordings(tmp_path_factory):
    directory = tmp_path_factory.mktemp("perf")
    return [record(build_workload(directory / name, *flags), "60", "3")
            for name, flags in (("old", []), ("new", ["-DSLOWED"]))]


def perf(*arguments):
    return subprocess.run(["perf", *arguments], check=True, capture_output=True).stdout


def kernels(result):
    found = shares(result)
    return [found["smooth"], found["add_sources"]]


def test_a_recording_names_the_slowed_function(recordings):
    # By the clock, a busy machine can make time off the CPU the largest term.
    result = compare(*recordings, "--rank-by", "cpu")
    assert result.run("new.data")["contributions"][0]["name"] == "smooth"
    for recording in recordings:
        report = perf("report", "--stdio", "--no-children", "-g", "none", "-i", recording).decode()
        share = float(re.search(r"([\d.]+)% .* smooth", report)[1])
        cell = result.function("smooth")["runs"][recording.name]
        assert cell["coverage_pct"] == pytest.approx(share, abs=0.006)


def test_a_recording_gives_stacks_on_request(recordings):
    assert not shares(compare(recordings[0]), "inclusive_pct")
    assert shares(compare(recordings[0], "--inclusive"), "inclusive_pct")["main"] > 30


@pytest.mark.parametrize("stacks", [[], ["-G"]], ids=["stacks", "flat"])
@pytest.mark.parametrize("fields", [
    "+pid", "ip,sym", "ip,sym,dso", "period,ip,sym", "event,ip,sym", "comm,ip,sym", "tid,ip,sym",
    "time,ip,sym,symoff", "comm,pid,tid,cpu,period,ip,sym,dso", "cpu,event,ip,sym", "+misc",
    "comm,tid,period,event,ip,sym"])
def test_any_fields_of_perf_script(recordings, fields, stacks):
    result = compare("-", stdin=perf("script", "-F", fields, *stacks, "-i", recordings[0]))
    whole = compare(recordings[0])
    assert kernels(result) == pytest.approx(kernels(whole))
    assert result.values("samples") == whole.values("samples")


@pytest.mark.parametrize("options", [
    "", "--no-children", "-n --show-total-period", "--sort sym", "--sort pid,dso,sym", "-t ;",
    "-g folded", "-g flat", "--hierarchy --no-children", "--header", "-v", "-q"])
def test_any_form_of_perf_report(recordings, options):
    result = compare("-", stdin=perf("report", "--stdio", *options.split(), "-i", recordings[0]))
    assert kernels(result) == pytest.approx(kernels(compare(recordings[0])), abs=0.011)
