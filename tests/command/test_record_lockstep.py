"""--lockstep: the builds of a round take turns in slices.

The programs here wait for events, not for the clock, so a busy machine only slows the tests down.
"""

import os
import signal
import subprocess
import sys
from pathlib import Path

import pytest

from live import fake_perf, place, programs, recorded, refusal, state_of, wait_until  # noqa: F401
from support import OVDIFF, need, write

# Every program starts with these definitions. work() lasts long enough to be divided into slices.
PRELUDE = """import os, sys, time
from pathlib import Path
in_round = "IN_ROUND" in os.environ
def work():
    while time.process_time() < 0.4:
        pass
def publish_pid(name):
    Path(f"new.{name}").write_text(str(os.getpid()))
    os.rename(f"new.{name}", f"pid.{name}")
def status(pid, key):
    return Path(f"/proc/{pid}/status").read_text().split(f"\\n{key}:")[1].split()[0]
"""

# In a round, a and b log their names in turn, and each only when it has seen the other stopped.
TAKES_TURNS = """work()
name, other = sys.argv[1:]
if in_round:
    publish_pid(name)
    log = Path("log")
    while len(text := log.read_text()) < 6:
        try:
            may_write = status(Path(f"pid.{other}").read_text(), "State") == "T"
        except OSError:
            may_write = False
        if may_write and "ab"[len(text) % 2] == name:
            with log.open("a") as file:
                file.write(name)
"""

# Sleeps until ovdiff, which blocks once between two looks at a program, has looked 150 times.
SLEEPS = """def looks():
    return int(status(os.environ["OVDIFF_PID"], "voluntary_ctxt_switches"))
enough = looks() + 150
while looks() < enough:
    time.sleep(0.1)
"""


def program(name, body):
    write(Path(name), f"#!{sys.executable} -S\n{PRELUDE}{body}").chmod(0o755)
    return f"./{name}"


@pytest.fixture
def marks_rounds():
    """The environment in which a program can tell a round from a warm-up."""
    return fake_perf('IN_ROUND=1 exec $PERF "$@"')


def test_the_builds_alternate_and_orphans_in_other_sessions_are_paused_too(marks_rounds):
    log, app = write(Path("log"), ""), program("app", TAKES_TURNS)
    result = recorded("--lockstep", f"{app} a b", f"(setsid {app} b a &) | cat", "--repeats", 1,
                      env=marks_rounds)
    assert log.read_text() == "ababab" and result.values("repeats") == [1, 1]


def test_a_local_mpirun_works():
    """An orphan spins beside mpirun, so the command never counts as asleep, however long mpirun
    waits. An orphan's CPU time is not counted as the command's."""
    need("mpirun")
    launcher = "mpirun --allow-run-as-root --oversubscribe --mca plm isolated -n 2"
    app = program("app", "work()")
    command = (f"spinner=$(yes > /dev/null & echo $!); {launcher} {app}; status=$?; "
               "kill $spinner; while kill -0 $spinner; do :; done; exit $status")
    result = recorded("--lockstep", command, command, "--repeats", 1)
    assert result.values("repeats") == [1, 1] and "failed" not in result.values("verdict")


@pytest.mark.parametrize("name, reason", [("app", "sleeps or waits"), ("ssh", "other machines")])
def test_a_program_that_waits_is_refused(name, reason):
    done = subprocess.run(["sh", "-c", 'OVDIFF_PID=$$ exec "$@"', "sh", OVDIFF, "--record",
                           "--lockstep", program(name, SLEEPS)], capture_output=True, text=True)
    assert (done.returncode, done.stdout) == (2, "")
    assert "--lockstep would mistime" in done.stderr and reason in done.stderr


@pytest.mark.parametrize("repeats", [1, 3])
def test_a_program_that_works_less_in_lockstep_is_refused(marks_rounds, repeats):
    app = program("app", "in_round or work()")
    message = refusal("--lockstep", app, "--repeats", repeats, env=marks_rounds)
    assert "--lockstep would mistime" in message and "runs by the clock" in message


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGKILL])
def test_no_process_is_left_stopped(marks_rounds, number):
    app = program("app", "work()\npublish_pid(sys.argv[1])\nwhile in_round:\n    pass")
    child = subprocess.Popen([OVDIFF, "--record", "--lockstep", f"{app} a", f"{app} b"],
                             env=os.environ | marks_rounds,
                             preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL))

    def states():
        return {state_of(path.read_text()) for path in Path().glob("pid.*")}

    wait_until(lambda: "T" in states())
    os.kill(child.pid, number)
    assert child.wait(60) == -number
    wait_until(lambda: states() == {None})
