"""--record, with the real perf, and with scripts that stand for one that is broken or old."""

import json
import os
import pty
import random
import re
import signal
import subprocess
from pathlib import Path

import pytest

from live import BUSY, fake_perf, recorded, refusal, state_of, wait_until
from live import place, programs  # noqa: F401
from support import FORMATS, OVDIFF, compare, error, output, run, write


def test_two_builds_are_compared_and_explained(programs):  # noqa: F811
    result = compare("--record", "./app_fast 100", "./app_slow 100", "--repeats", 2, cwd=programs)
    assert result.values("name") == ["app_fast", "app_slow"]
    assert os.getcwd() not in str(result["runs"])
    smooth = result.function("smooth")["runs"]
    assert set(smooth) == {"app_fast", "app_slow"} and result["basis"] == "wall_time"
    assert os.listdir() == []


def test_each_round_runs_every_command_once_in_a_fresh_order():
    result = recorded(*[f"printf {x} >> log" for x in "abcd"], "--repeats", 5)
    warm_up, *rounds = re.findall("....", Path("log").read_text())
    assert warm_up == "abcd" and [sorted(order) for order in rounds] == [list("abcd")] * 5
    assert len(set(rounds)) > 1
    assert [entry.get("paired_rounds") for entry in result["runs"]] == [None, 5, 5, 5]


def test_a_program_is_read_afresh_before_each_round():
    counts_reads = "./app; grep ^rchar /proc/$OVDIFF_PID/task/$OVDIFF_PID/io >> reads"
    write(Path("app"), "exit\n" + "#" * 2 ** 22).chmod(0o755)
    subprocess.run(["sh", "-c", 'OVDIFF_PID=$$ exec "$@"', "sh", OVDIFF, "--record", counts_reads,
                    "--repeats=1"], check=True, capture_output=True)
    warm_up, first_round = map(int, Path("reads").read_text().split()[1::2])
    assert first_round - warm_up >= 2 ** 22


def test_a_loose_precision_takes_six_rounds():
    assert recorded(BUSY, BUSY, "--precision", 1e9).values("repeats") == [6, 6]


def test_a_build_that_is_settled_sits_out():
    recorded("printf a >> log", "printf b >> log", "--names=a,b", "--runs=a", "--precision=1e9")
    assert [Path("log").read_text().count(name) for name in "ab"] == [7, 2]


def test_max_time_ends_the_extra_rounds():
    """The counts alternate between 1000 and 2000, so they are far from precise after six rounds."""
    noisy = fake_perf('while [ "$1" != -o ]; do shift; done\n'
                      'case $2 in *[135].data) n=1000;; *) n=2000;; esac\n'
                      'echo "main;solve $n" > "$2"; shift 3; exec "$@"')
    result = recorded("true", ":", "--rank-by", "cpu", "--max-time", 0, env=noisy)
    assert result.values("repeats") == [6, 6] and "Time ran out" in result.notes


def test_commands_are_cut_off_from_the_report_and_the_input():
    noisy = f"echo chatter; yes chatter | head -c 300000 >&2; cat >> read; {BUSY}"
    assert "chatter" not in output("--record", noisy, "--names", "a", "--repeats", 1, stdin="mine")
    assert Path("read").read_text() == ""


def test_commands_get_the_usual_signals():
    output("--record", f"grep -E '^Sig(Ign|Blk)' /proc/self/status >> masks; {BUSY}", "--repeats=1")
    masks = [int(mask, 16) for mask in Path("masks").read_text().split()[1::2]]
    ours = sum(1 << number - 1 for number in (signal.SIGINT, signal.SIGPIPE, signal.SIGXFSZ))
    assert [mask & ours for mask in masks] == [0] * 4


@pytest.mark.parametrize("command, note", [
    ("exit 3", "bad exited with status 3."),
    ("./missing", "status 127 (command not found)"),
    ("kill -KILL $$", "bad was killed by signal 9"),
    ("kill 0", "bad was killed by signal 15"),
    ("test -e once && exit 255; touch once", "status 255 in round 1"),
    ("./missing | cat", "status 127"),
    ("yes | (exit 4) | cat && true", "status 4"),
    ("sleep 300 &", "running in the background"),
    ("setsid sleep 300 > /dev/null 2>&1 & true", "running in the background")])
def test_a_command_that_fails_is_a_failed_run(command, note):
    result = recorded(command, BUSY, "--names", "bad,good", "--repeats", 1)
    assert result.run("bad")["verdict"] == "failed" and result.run("good")["total"] > 0
    assert note in result.notes


@pytest.mark.parametrize("command", [
    "yes | head -n 1 && touch ran", "X=1; touch ran", "X=$(touch ran)", "X='a b' touch ran",
    "touch ran & wait", "false || touch ran", "echo '|' > ran"])
def test_ordinary_commands_are_not_taken_for_failures(command):
    assert recorded(command, "--repeats", 1).values("repeats") == [1]
    assert os.listdir() == ["ran"]


@pytest.mark.parametrize("command", [
    "old=./app", "A=1 B='x y'", "old=./app > /dev/null 2>&1", "old=./app | cat", "old=./app;"])
def test_a_bare_assignment_is_refused(command):
    message = error("--record", "touch ran", command)
    assert "runs nothing; to name the builds, use --names" in message
    assert os.listdir() == []


def test_a_failure_fails_the_gate_and_cannot_harm_the_terminal():
    done = run("--record", BUSY, r"seq 99 >&2; printf '\033[2J\377' >&2; false", "--names", "a,b",
               "--repeats", 1, "--fail-on-regression")
    assert done.returncode == 1 and "\033" not in done.stdout + done.stderr
    assert "b exited with status 1\n  91\n" in done.stderr and r"\x1b[2J" in done.stderr


def test_no_report_holds_what_a_program_printed():
    draw = random.Random(21)
    words = {name: f"{name}-" + "".join(draw.choices("ghjkmnpq", k=12))
             for name in ["OUT", "ERR", "OTHER", "SETUP", "CHECK"]}
    files = [f"report.{kind}" for kind in FORMATS]
    done = run("--record", "-L", "way", "plain,other,fails,unbuilt,wrong", "--repeats", 1,
               "--setup", "echo $SETUP; [ {way} != unbuilt ]", "--keep", "kept",
               "--check", "echo $CHECK; [ {way} != wrong ]",
               "echo $ERR >&2; [ {way} = other ] && echo $OTHER; echo $OUT; [ {way} != fails ]",
               *[word for pair in zip(FORMATS, files) for word in ("-f", pair[0], "-o", pair[1])],
               env=words)
    assert done.returncode == 0
    assert all(words[name] in done.stderr for name in ["ERR", "SETUP", "CHECK"])
    for file in [*files, "kept/ovdiff.json"]:
        report = Path(file).read_text()
        assert "plain" in report and not any(word in report for word in words.values())


def test_it_stops_early_when_nothing_could_be_compared():
    assert "status 1\n  no mesh\n" in refusal("echo no mesh >&2; false")
    assert os.listdir() == []


@pytest.mark.parametrize("mistake", [["--function", "typo"], ["-m", "gflops"]])
def test_a_mistake_in_a_display_option_leaves_the_default_report(mistake):
    done = run("--record", BUSY, BUSY, "--names", "a,b", "-b", "b", "--repeats", 1, *mistake,
               "-o", "r.json")
    assert done.returncode == 2 and mistake[1].lower()[:5] in done.stderr.lower()
    assert compare("r.json").run("b")["verdict"] == "baseline"


def test_a_report_that_no_file_takes_goes_to_standard_output():
    Path("gone").mkdir()
    done = run("--record", f"rm -rf gone; {BUSY}", "--names", "a", "--repeats=1", "-o", "gone/r.md")
    assert done.returncode == 2 and "gone/r.md: cannot write" in done.stderr
    assert done.stdout.startswith("a: ")


def test_rounds_are_reported_when_perf_fails_later():
    tires = fake_perf('echo >> calls; [ $(wc -l < calls) -lt 6 ] && exec $PERF "$@"; exit 255')
    result = recorded(BUSY, "--repeats", 9, env=tires)
    assert result.values("repeats")[0] in (3, 4) and "was cut off" in result.notes
    assert "perf cannot record" in result.terminal


def test_a_named_baseline_that_fails_late_does_not_lose_the_others():
    done = run("--record", "test -e once && exit 1; touch once", BUSY, "--names", "a,b", "-b", "a",
               "--repeats", 2, "--json")
    assert [entry["repeats"] for entry in json.loads(done.stdout)["runs"]][1] == 2


@pytest.mark.parametrize("commands, names", [
    (["./app_gcc -s 30", "./app_icx -s 30"], "app_gcc and app_icx"),
    (["./app -s 30", "./app -s 60"], "app -s 30 and app -s 60"),
    (["./app", "./app --fast"], "app and app --fast"),
    (["OMP_NUM_THREADS=2 ./app", "OMP_NUM_THREADS=4 ./app"],
     "OMP_NUM_THREADS=2 and OMP_NUM_THREADS=4"),
    (["mpirun -n 64 /scratch/build/app_gcc in", "mpirun -n 64 /scratch/build/app_icx in"],
     "app_gcc and app_icx"),
    (["/scratch/build/bin/app --size 30", "/scratch/build/bin/app --size 60"],
     "--size 30 and --size 60"),
    (["X=1 build/app -s 30", "X=1 build/app -s 30"], "app and app #2")])
def test_default_names(commands, names):
    assert error("--record", *commands, "--baseline", "?").endswith(f"the runs are {names}\n")


@pytest.mark.parametrize("arguments, message", [
    ("--names a,b", "1 in all, not 2"), ("true --names a,a", "twice"), ("true --names a,", "empty"),
    ("--repeats 0", "whole number"), ("--repeats 10001", "limit"), ("--sum", "does not go with"),
    ("--runs none", "no run is called"), ("-o none/report", "No such file"),
    ("--event nonsense", "nonsense"), ("--keep /dev/null", "Not a directory"),
    ("--keep k -o k/a.4.data", "its own files"), ("--keep k/ -o ./k/ovdiff.json", "its own files"),
    ("--precision 0", "above 0"), ("--max-time soon", "seconds"), ("-o a -o a", "twice")])
def test_mistakes_are_found_before_anything_runs(arguments, message):
    assert message in error("--record", "touch ran", *arguments.split())
    assert os.listdir() == []


def test_only_record_runs_anything():
    assert "--repeats goes with --record" in error("touch ran", "--repeats", 3)
    assert "No such file" in error("touch ran")
    assert os.listdir() == []


def test_a_kept_directory_gives_the_same_report(programs):  # noqa: F811
    arguments = ["--record", f"{programs}/app_fast 30", f"{programs}/app_slow 30", "exit 3",
                 "--names", "../a b,c,d", "-b", "c", "--repeats", 3, "--keep", "night/1"]
    assert run(*arguments, "-o", "night/1/r.txt").returncode == 0
    assert output("night/1") == Path("night/1/r.txt").read_text()
    assert {"___a_b.1.data", "c.3.data", "c.stdout"} < set(os.listdir("night/1"))
    whole, apart = compare("night/1"), compare("c=night/1/c.*.data", "a=night/1/_*.data")
    assert apart.run("a")["delta_pct"] == whole.run("../a b")["delta_pct"]
    assert apart.run("a")["paired_rounds"] == 3
    assert "exists; remove the old recordings" in error(*arguments)


def test_a_stale_recording_is_found_before_anything_runs():
    write(Path("k/b.3.data"), "old")
    assert "k/b.3.data exists" in error("--record", "touch ran", "true", "--names", "a,b",
                                        "--keep", "k")
    assert os.listdir() == ["k"] and Path("k/b.3.data").read_text() == "old"


def test_perf_is_missing():
    assert "install linux-perf" in error("--record", "true", env={"PATH": "/nonexistent"})


@pytest.mark.parametrize("script, advice", [
    ("echo 'Consider adjusting /proc/sys/kernel/perf_event_paranoid' >&2; exit 255",
     "sysctl kernel.perf_event_paranoid="),
    ("echo 'You may need to install the following packages' >&2; exit 2", "linux-tools"),
    ('case "$*" in *".0.data"*) exec $PERF "$@";; esac; exit 255', "it exited with status 255")])
def test_perf_fails_itself(script, advice):
    assert advice in error("--record", "true", env=fake_perf(script))
    assert os.listdir() == ["bin"]


def test_an_event_that_perf_replaces_is_refused_early():
    replaces = fake_perf('for word; do shift; [ "$word" = cycles ] && word=cpu-clock; '
                         'set -- "$@" "$word"; done; exec $PERF "$@"')
    assert "no event 'cycles'" in error("--record", f"printf . >> log; {BUSY}", "--event", "cycles",
                                        env=replaces)
    assert Path("log").read_text() == ".."
    result = compare("--record", BUSY, "--event", "task-clock", "--repeats", 1)
    assert result.values("event")[0].startswith("task-clock")


def test_an_old_perf_without_the_first_event():
    old = fake_perf('case "$*" in *bpf*) echo "unknown option \\`no-bpf-event\'" >&2; exit 129;;\n'
                    '*cpu-clock*) exit 255;; esac; shift; exec $PERF record --no-bpf-event "$@"')
    result = compare("--record", BUSY, "--repeats", 1, env=old)
    assert result.values("event")[0].startswith("task-clock")


@pytest.mark.parametrize("number, sleeper, keep", [
    (signal.SIGINT, "timeout 300", []), (signal.SIGTERM, "trap '' TERM; setsid", []),
    (signal.SIGKILL, "setsid", []), (signal.SIGINT, "", ["--keep", "kept"])])
def test_a_signal_ends_every_process_and_cleans_up(number, sleeper, keep):
    hangs_in_round_2 = (f"echo >> log; [ $(wc -l < log) -lt 3 ] && exit; {sleeper} "
                        "sh -c 'echo $$ > new; mv new pid; exec sleep 300' & wait")
    child = subprocess.Popen([OVDIFF, "--record", hangs_in_round_2, "--names", "a", *keep],
                             preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL))
    wait_until(Path("pid").exists)
    child.send_signal(number)
    assert child.wait(60) == -number
    pid = Path("pid").read_text().strip()
    if number == signal.SIGKILL:
        wait_until(lambda: not state_of(pid))
        return
    assert not state_of(pid)
    if keep:
        assert sorted(os.listdir("kept")) == ["a.1.data", "a.stdout"]
    else:
        assert sorted(os.listdir()) == ["log", "pid"]


def test_no_process_outlives_its_repeat():
    result = recorded("setsid sleep 300 & echo $! > pid", "! kill -0 $(cat pid)", "--repeats", 1)
    assert [verdict == "failed" for verdict in result.values("verdict")] == [True, False]


def test_ctrl_c_after_three_rounds_still_reports_them():
    hangs_in_round_4 = "echo >> log; [ $(wc -l < log) -lt 5 ] && exit; touch hung; sleep 300"
    child = subprocess.Popen([OVDIFF, "--record", hangs_in_round_4, BUSY, "--json"],
                             stdout=subprocess.PIPE,
                             preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL))
    wait_until(Path("hung").exists)
    child.send_signal(signal.SIGINT)
    result = json.loads(child.communicate(timeout=60)[0])
    assert child.returncode == 0 and [entry["repeats"] for entry in result["runs"]] == [3, 3]
    assert "was cut off after 3 rounds" in " ".join(result["notes"])


def test_a_terminal_shows_the_time_left_and_the_estimate():
    ours, theirs = pty.openpty()
    waits_to_be_seen = "echo >> log; [ $(wc -l < log) -lt 5 ] || until [ -e seen ]; do :; done"
    child = subprocess.Popen([OVDIFF, "--record", BUSY, waits_to_be_seen, "--names", "a,b\033",
                              "--repeats", "4"], stdout=subprocess.DEVNULL, stderr=theirs)
    os.close(theirs)
    line = rb"\r\[[#.]+\] \d+:\d\d left, round 4: b\S* [-+][\d.]+% \(\S+% to \S+%\)\033\[K"
    shown = b""
    while not re.search(line, shown):
        shown += os.read(ours, 4096)
    Path("seen").touch()
    assert child.wait(60) == 0 and b"b\033" not in shown
