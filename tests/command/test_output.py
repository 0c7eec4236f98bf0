"""Where -o writes, and what it must never harm."""

import fcntl
import gzip
import os
import shutil
import signal
import subprocess

import pytest

from support import FIXTURES, OVDIFF, TEALEAF, compare, error, output, write


def contents(directory):
    return {path: path.read_bytes() for path in directory.rglob("*") if path.is_file()}


@pytest.fixture
def inputs(tmp_path):
    shutil.copytree(FIXTURES / "report", tmp_path / "report")
    write(tmp_path / "a.folded", "main;solve 3\nmain;halo 1\n")
    write(tmp_path / "b.folded", "main;solve 4\nmain;halo 1\n")
    write(tmp_path / "rules", "alias halo=exchange\n")
    (tmp_path / "soft").symlink_to("a.folded")
    os.link(tmp_path / "a.folded", tmp_path / "hard")
    output("a.folded", "b.folded", "-o", "saved.json", cwd=tmp_path)
    return tmp_path


@pytest.mark.parametrize("arguments", [
    "a.folded b.folded -o b.folded", "a.folded -o report/../a.folded", "a.folded -o soft",
    "soft -o a.folded", "a.folded -o hard", "old=?.folded -o b.folded",
    "a.folded --json -o a.folded", "report/ -o report/index.html",
    "report/functions.html -o report/index.html", "a.folded --rules rules -o rules",
    "saved.json -f csv -o saved.json", "saved.json -f bencher -o saved.json",
    "saved.json --top 1 -o saved.json", "saved.json --filter halo -o saved.json",
    "saved.json --function halo -o saved.json", "saved.json --runs b.folded -o saved.json",
])
def test_an_input_is_never_replaced(inputs, arguments):
    before = contents(inputs)
    assert "it is an input" in error(*arguments.split(), cwd=inputs)
    assert contents(inputs) == before


def test_nor_is_the_file_on_standard_input(inputs):
    with open(inputs / "a.folded") as file:
        done = subprocess.run([OVDIFF, "-", "-o", file.name], stdin=file, capture_output=True)
    assert done.returncode == 2 and b"it is an input" in done.stderr


@pytest.mark.parametrize("packed", [False, True])
def test_whole_json_may_replace_its_source(inputs, packed):
    saved = inputs / "saved.json"
    if packed:
        write(saved, gzip.compress(saved.read_bytes()))
    output(saved, "c=-", "-g", "module", "-o", saved, stdin="main;solve 9\n")
    assert compare(saved).values("total") == [4, 5, 9]


def test_a_report_may_be_written_beside_its_input_again_and_again(inputs):
    for _ in range(2):
        output("report", "-o", "report/summary.md", cwd=inputs)
    assert "Verdict" in (inputs / "report" / "summary.md").read_text()


@pytest.mark.parametrize("redirection", [">", ">>"])
@pytest.mark.parametrize("name, number", [
    ("/dev/stdout", 1), ("/dev/stderr", 2), ("/dev/fd/1", 1), ("/dev/fd/7", 7),
    ("/proc/self/fd/7", 7), ("link", 1)])
def test_a_descriptor_is_written_in_place(tmp_path, name, number, redirection):
    (tmp_path / "link").symlink_to("/dev/stdout")
    subprocess.run(["sh", "-ec", f'{{ echo before >&{number}; "$0" "$1" -o {name}; '
                    f'echo after >&{number}; }} {number}{redirection} log', OVDIFF, TEALEAF],
                   cwd=tmp_path, check=True)
    assert (tmp_path / "log").read_text() == f"before\n{output(TEALEAF)}after\n"


def test_a_link_to_a_missing_file_stays_a_link(tmp_path):
    (tmp_path / "latest").symlink_to("today")
    output(TEALEAF, "-o", tmp_path / "latest")
    assert (tmp_path / "latest").is_symlink()
    assert (tmp_path / "today").read_text() == output(TEALEAF)


@pytest.mark.parametrize("name, cause", [
    ("none/report", "No such file"), (".", "Is a directory"), ("", "No such file")])
def test_the_output_is_checked_before_the_work(tmp_path, name, cause):
    assert f"cannot write: {cause}" in error("missing", "-o", name, cwd=tmp_path)


@pytest.mark.parametrize("number, action", [
    (signal.SIGINT, signal.SIG_DFL), (signal.SIGTERM, signal.SIG_DFL),
    (signal.SIGHUP, signal.SIG_DFL), (signal.SIGHUP, signal.SIG_IGN)])
def test_a_signal_leaves_nothing_behind(tmp_path, number, action):
    big = write(tmp_path / "big", "".join(f"main;{'f' * 200}{i} 1\n" for i in range(3000)))
    target = write(tmp_path / "out" / "out.json", "old")
    directory = os.open(target.parent, os.O_RDONLY)

    def signal_at_the_first_write():
        signal.signal(number, action)
        fcntl.fcntl(directory, fcntl.F_SETSIG, number)
        fcntl.fcntl(directory, fcntl.F_NOTIFY, fcntl.DN_MODIFY)

    done = subprocess.run([OVDIFF, big, "-o", target], preexec_fn=signal_at_the_first_write,
                          pass_fds=[directory], capture_output=True)
    os.close(directory)
    assert done.returncode == (0 if action == signal.SIG_IGN else -number)
    assert os.listdir(tmp_path / "out") == ["out.json"]
    assert ((tmp_path / "out" / "out.json").read_text() == "old") == (action == signal.SIG_DFL)


def test_each_output_has_its_own_format(tmp_path):
    text = output(TEALEAF, "-o", "a.json", "-f", "bencher", "-o", "b.json", "-o", "-", "-o", "c",
                  "-f", "csv", cwd=tmp_path, env={"COLUMNS": "70"})
    assert text == output(TEALEAF, "--width", 70)
    for name, kind in {"a.json": "json", "b.json": "bencher", "c": "csv"}.items():
        assert (tmp_path / name).read_text() == output(TEALEAF, "-f", kind)
