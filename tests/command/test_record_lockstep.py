"""--lockstep: the builds of a round take turns in slices."""

import os
import signal
import subprocess
import sys
from pathlib import Path

import pytest

from live import place, programs, recorded, refusal, state_of, wait_until  # noqa: F401
from support import OVDIFF, need, write

# It works until it has had half a second of CPU time, and logs its name as it goes.
WORKER = """import os, sys, time
log = os.open("log", os.O_WRONLY | os.O_APPEND | os.O_CREAT)
while time.process_time() < 0.5:
    sum(range(20000))
    os.write(log, sys.argv[1].encode())
"""


def worker(name):
    return f"{sys.executable} -S {write(Path('worker.py'), WORKER)} {name}"


def test_the_builds_alternate_and_orphans_in_other_sessions_are_paused_too():
    result = recorded("--lockstep", worker("a"), f"(setsid {worker('b')} &) | cat", "--repeats", 1)
    log = Path("log").read_text()
    switches = sum(one != other for one, other in zip(log, log[1:]))
    assert 4 <= switches <= len(log) / 10 and result.values("repeats") == [1, 1]


def test_a_local_mpirun_works():
    need("mpirun")
    launcher = "mpirun --allow-run-as-root --oversubscribe --mca plm isolated -n 2"
    result = recorded("--lockstep", *[f"{launcher} {worker(x)}" for x in "ab"], "--repeats", 1)
    assert "failed" not in result.values("verdict")


@pytest.mark.parametrize("command, reason", [
    ("sleep 0.3", "sleeps or waits"),
    ("cp /bin/sleep ssh; ./ssh 0.3", "other machines"),
    (f"{sys.executable} -Sc 'import time\nend = time.time() + 1\nwhile time.time() < end: pass'",
     "runs by the clock")])
def test_a_program_that_would_be_mistimed_is_refused(command, reason):
    message = refusal("--lockstep", command, command, command, "--names", "a,b,c", "--repeats", 3)
    assert "--lockstep would mistime" in message and reason in message


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGKILL])
def test_no_process_is_left_stopped(number):
    commands = [f"echo $$ > new.{x}; mv new.{x} pid.{x}; exec {worker(x)}" for x in "ab"]
    child = subprocess.Popen([OVDIFF, "--record", "--lockstep", *commands],
                             preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL))

    def states():
        return {state_of(path.read_text().strip()) for path in Path().glob("pid.*")}

    wait_until(lambda: "T" in states())
    os.kill(child.pid, number)
    assert child.wait(60) == -number
    wait_until(lambda: states() == {None})
