"""Damaged input, input past the limits, and output that cannot be written."""

import gzip
import os
import random
import resource
import subprocess

import pytest

from support import FIXTURES, FORMATS, OVDIFF, TEALEAF, error, output, script, write

MIB = 1 << 20
SAVED = '{"format":"ovdiff","a":'
PAGE = "<html><title>OV - Compare Functions</title><body>"


@pytest.mark.parametrize("name, cause", [
    ("report/functions.html", "cut short"), ("version-1.json", "cut short"),
    ("lprof_functions.csv", "cells"), ("qaas_compilers.csv", "cells"), ("table.txt", "cells"),
    ("script.txt", "cut short"), ("stacks.folded", "weight")])
def test_a_cut_file_is_an_error(name, cause):
    lines = (FIXTURES / name).read_text().splitlines(True)
    last = min(4, len(lines) - 1)
    cut = "".join(lines[:last]) + lines[last][:len(lines[last]) * 2 // 3]
    assert cause in error("-", stdin=cut)


def test_a_cut_or_damaged_gzip_stream_is_an_error():
    zipped = gzip.compress(script([("f main", 5000)]).encode())
    assert "cut short" in error("-", stdin=zipped[:-4])
    assert "damaged" in error("-", stdin=zipped[:-8] + bytes(8))


def test_unreadable_and_unknown_files(tmp_path):
    assert "No such file" in error(tmp_path / "none")
    assert "no profile found" in error("-", stdin=random.Random(1).randbytes(5000))
    assert "\033" not in error(tmp_path / "\033[2J")


LIMITS = {
    "line": (lambda: "a;b 1\n" + "x" * (65 * MIB), "64 MiB"),
    "name": (lambda: "a;b 1\n" + "x" * (2 * MIB) + " 1\n", "1 MiB"),
    "page": (lambda: PAGE + " " * (129 * MIB), "128 MiB"),
    "nested elements": (lambda: PAGE + "<div>" * 100000 + "</html>", "2048"),
    "tag names": (lambda: PAGE + "".join(f"<a{i}></a{i}>" for i in range(10 ** 5)) + "</html>",
                  "16 KiB"),
    "attributes": (lambda: PAGE + f"<p {' '.join(f'a{i}' for i in range(257))}></html>", "256"),
    "memory": (lambda: "a;b 1\n" + "".join(f"{'x' * 10 ** 6}{i} 1\n" for i in range(430)),
               "400 MiB"),
    "nested JSON": (lambda: SAVED + "[" * 100000, "2048"),
    "JSON value": (lambda: SAVED + '"' + "x" * (20 * MIB) + '"}', "4 MiB"),
    "columns": (lambda: "Name\tTime (s)\n" + "\ta" * 400000, "200000"),
    "runs": (lambda: "Name\tTime (s)\n" + "".join(f"\tr{i}" for i in range(10001)), "10000"),
    "events": (lambda: "".join(script([("f", 1)], f"e{i}") for i in range(1001)), "1000"),
    "stack": (lambda: "a;b 1\n" + "f;" * 70000 + "f 1\n", "65536"),
    "frames": (lambda: script([("f " * 70000, 1)]), "65536"),
    "symbols": (lambda: "".join(f"m;f{i} 1\n" for i in range(2000001)), "2000000"),
}


@pytest.mark.parametrize("name", LIMITS)
def test_input_past_a_limit_is_refused(tmp_path, name):
    make, limit = LIMITS[name]
    message = error(write(tmp_path / "large.gz", gzip.compress(make().encode(), 1)))
    assert "large.gz" in message and f"limit of {limit}" in message


@pytest.mark.parametrize("format", FORMATS)
def test_a_full_disk_leaves_the_old_file(tmp_path, format):
    report = write(tmp_path / "report", "old")
    done = subprocess.run([OVDIFF, TEALEAF, "-f", format, "-o", report], capture_output=True,
                          preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (100, 100)))
    assert done.returncode == 2 and b"cannot write" in done.stderr
    assert report.read_text() == "old" and os.listdir(tmp_path) == ["report"]


def test_bad_input_leaves_the_old_file(tmp_path):
    report = write(tmp_path / "report.json", "old")
    error("-", "-o", report, stdin="nothing of use")
    assert report.read_text() == "old"
    assert "No such file" in error(TEALEAF, "-o", tmp_path / "none" / "report.json")


def test_output_keeps_links_and_permissions(tmp_path):
    write(tmp_path / "real", "old").chmod(0o640)
    (tmp_path / "link").symlink_to("real")
    output(TEALEAF, "-o", tmp_path / "link")
    assert (tmp_path / "real").read_text() == output(TEALEAF)
    assert (tmp_path / "real").stat().st_mode & 0o777 == 0o640


def test_a_full_standard_output_is_an_error():
    with open("/dev/full", "w") as full:
        done = subprocess.run([OVDIFF, TEALEAF], stdout=full, stderr=subprocess.PIPE)
    assert done.returncode == 2 and b"No space left" in done.stderr


def test_a_closed_pipe_ends_quietly():
    reader, writer = os.pipe()
    os.close(reader)
    done = subprocess.run([OVDIFF, TEALEAF, "--json"], stdout=writer, stderr=subprocess.PIPE)
    os.close(writer)
    assert (done.returncode, done.stderr) == (0, b"")
    assert output(TEALEAF, "--json").startswith("{")
