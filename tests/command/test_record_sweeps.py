"""-L, --setup and --check, and the comparison of the builds' output."""

import json
import os
import pty
import random
import subprocess
from pathlib import Path

import pytest

from live import place, programs, recorded, refusal  # noqa: F401
from support import OVDIFF, Result, error, run, write

MAKE = "echo {cc} {opt} >> made; echo 'exit 0 # {cc} {opt}' > %s; chmod +x %s"
LISTS = ["-L", "cc", "gcc,clang", "-L", "opt", "O2,O3"]


def test_all_builds_are_made_once_before_any_is_timed():
    result = recorded(*LISTS, "-L", "n", "1,2", "--setup", MAKE % (("app_{cc}_{opt}",) * 2),
                      "./app_{cc}_{opt} {n} && [ $(wc -l < made) = 4 ]", "--repeats", 1)
    assert Path("made").read_text() == "gcc O2\ngcc O3\nclang O2\nclang O3\n"
    assert result.values("parameters")[5] == {"cc": "clang", "opt": "O2", "n": "2"}
    assert len(set(result.values("name"))) == 8 and "failed" not in result.values("verdict")


def test_a_build_that_does_not_compile_fails_alone():
    result = recorded("-L", "cc", "gcc,icx", "--setup", "{ [ {cc} = gcc ] || ./{cc}; } | cat",
                      "touch ran_{cc}", "--repeats", 1)
    assert result.values("name") == ["gcc", "icx"] and result.values("verdict")[1] == "failed"
    assert "The set-up of icx exited with status 127" in result.notes
    assert "./icx" in result.terminal and os.listdir() == ["ran_gcc"]


def test_a_value_is_placed_as_it_was_typed():
    values = ["", "-O2 -g", "a,b", "{y}", "$HOME", "=1+1"]
    result = recorded("-L", "x", ",".join(value.replace(",", r"\,") for value in values),
                      "-L", "y", "z", "echo '{x}' '{{y}}' '{w}' >> log", "--repeats", 1)
    assert [entry["x"] for entry in result.values("parameters")] == values
    assert Path("log").read_text().splitlines()[:6] == [f"{v} {{z}} {{w}}" for v in values]


def test_names_may_name_the_commands_of_a_sweep():
    result = recorded("-L", "n", "1,2", "true {n}", ": {n}", "--names", "old,new", "--repeats", 1)
    assert [entry["command"] for entry in result.values("parameters")] == ["old", "new"] * 2


def test_a_secret_parameter_reaches_the_command_and_no_report():
    done = run("--record", "-L", "token", "hunter2,swordfish", "echo {token} >> log", "--repeats=1",
               "-o", "r.html", "-o", "r.json", "--keep", "k")
    assert done.returncode == 0 and "swordfish" in Path("log").read_text()
    shared = Path("r.html").read_text() + Path("r.json").read_text() + str(os.listdir("k"))
    assert "hunter2" not in shared and "swordfish" not in shared


def test_names_that_differ_only_in_a_secret_stay_two_builds():
    result = recorded("true", ":", "--names", "token=hunter2,token=swordfish", "--repeats", 1)
    assert result.values("name") == ["token=***", "token=*** #2"]
    assert result.values("repeats") == [1, 1]


@pytest.mark.parametrize("arguments, message", [
    ([*LISTS, "--setup", "touch made {cc} {opt}", "./app_{cc}"], "put the parameters in the"),
    (["-L", "a", "," * 40, "-L", "b", "," * 24, "--setup", "touch made", "x {a} {b}"],
     "1025 runs, and the limit is 1000"),
    ([*LISTS, "touch made {cc} {op}"], "no command has {opt}"),
    (["-L", "a", "1", "-L", "a", "2", "touch made {a}"], "a is given twice"),
    (["-L", "command", "a,b", "touch made {command}", "true"], "choose another name"),
    (["-L", "a=1,2", "touch made {a}", "true"], "a name is made of"),
    (["touch made", "-L", "a"], "a name and a list")])
def test_a_sweep_is_refused_before_anything_is_built(arguments, message):
    assert message in error("--record", *arguments)
    assert os.listdir() == []


def test_a_program_that_each_setup_overwrites_is_never_timed():
    assert "overwrote ./app" in refusal(*LISTS, "--setup", MAKE % ("app", "app"),
                                        "touch ran; ./app {cc} {opt}")
    assert "ran" not in os.listdir()


def test_a_setup_that_makes_the_same_program_twice_is_pointed_out():
    result = recorded("-L", "cc", "gcc,clang", "--setup", "cp /bin/true app_{cc}", "./app_{cc}",
                      "--repeats", 1)
    assert "the very same program for clang as for gcc" in result.notes


def test_check_gets_the_output_of_every_execution():
    result = recorded("-L", "n", "42,41", "echo {n}", "--check", "tee -a seen | grep -q 42",
                      "--repeats", 2, "--fail-on-regression", status=1)
    assert result.values("verdict")[1] == "failed" and "The check of the output of" in result.notes
    assert Path("seen").read_text().split() == ["42", "41", "42", "42"]


def printing(name, *texts):
    """Returns a command that prints each of the texts in turn, one for each execution."""
    for number, text in enumerate(texts, 1):
        write(Path(f"{name}.{number}"), text)
    return f"echo >> {name}; cat {name}.$(wc -l < {name})"


def test_outputs_are_compared_without_what_varies():
    draw = random.Random(23)

    def log(energy="1.234567e+03", word="converged", steps=12, tail=""):
        ranks = "".join(f"hello from {name}\n" for name in draw.sample("abcdef", 6))
        return (f"started at 0x{draw.getrandbits(40):x}\n{ranks}"
                f"{word} in {steps:{draw.randint(2, 5)}} steps\n"
                f"energy {energy} after {draw.random():.6f} s\n{tail}")

    builds = {"base": {}, "same": {}, "rounded": {"energy": "1234.568"},
              "number": {"energy": "1.235e+03"}, "nan": {"energy": "nan", "steps": 13},
              "word": {"word": "diverged"}, "more": {"tail": "warning\n"}}
    commands = [printing(name, *[log(**how) for _ in range(3)]) for name, how in builds.items()]
    result = recorded(*commands, "--names", ",".join(builds), "--repeats", 2, "--keep", "k")
    assert result.values("output_differs") == [False] * 3 + [True] * 4
    assert "number prints numbers up to 0.035% off" in result.notes
    assert "The output of" in result["summary"] and "diverged" not in str(result)
    assert result.terminal == "" and "diverged" in Path("k/word.stdout").read_text()


def test_a_terminal_shows_the_lines_that_differ():
    ours, theirs = pty.openpty()
    subprocess.run([OVDIFF, "--record", "echo sum 1", "echo sum 2", "--names=a,b", "--repeats=1"],
                   stdout=subprocess.DEVNULL, stderr=theirs, check=True, timeout=120)
    os.write(theirs, b"end")
    shown = b""
    while not shown.endswith(b"end"):
        shown += os.read(ours, 4096)
    assert b"between a (-) and b (+)\r\n  - sum 1\r\n  + sum 2\r\n" in shown


@pytest.mark.parametrize("before, after", [
    ("echo a; echo b", "echo b; echo a"), ("seq 99999; echo 1", "seq 99999; echo 2"),
    ("echo sum 1.5 at $$", "echo sum nan at $$")])
def test_order_distant_lines_and_nan_count_too(before, after):
    assert recorded(before, after, "--repeats", 1).values("output_differs") == [False, True]


@pytest.mark.parametrize("order", [1, -1])
def test_a_build_that_prints_an_error_and_quits_does_not_win(programs, order):  # noqa: F811
    """A busy machine can delay the build that quits, so the other gets more work if need be."""
    for work in (300, 1500, 7500):
        commands = [f"{programs}/app_fast {work} > /dev/null; echo done", "echo no input deck >&2"]
        done = run("--record", *commands[::order], "--repeats", 3, "--fail-on-regression", "--json")
        result = Result(json.loads(done.stdout))
        if "may have quit early" in result.notes:
            break
    assert "may have quit early" in result.notes
    assert result["runs"][1]["doubt"] == "output" and done.returncode == 2
