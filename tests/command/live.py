"""What the tests of --record share. They run real commands under the real perf."""

import json
import os
import shutil
import time
from pathlib import Path

import pytest

from support import SCHEMA, Result, build_workload, record, run, write

BUSY = "i=0; while [ $i -lt 2000 ]; do i=$((i + 1)); done"
built = []


@pytest.fixture
def programs(tmp_path_factory):
    """A directory with app_fast and app_slow, which are built once."""
    if not built:
        directory = tmp_path_factory.mktemp("programs")
        record(build_workload(directory / "app_fast"), "1")
        build_workload(directory / "app_slow", "-DSLOWED")
        built.append(directory)
    return built[0]


@pytest.fixture(autouse=True)
def place(tmp_path, monkeypatch, programs):
    """Each test runs in a directory that is also its home and its TMPDIR."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.setenv("TMPDIR", str(tmp_path))


def fake_perf(script):
    """The environment in which perf is this script; $PERF is the real one."""
    write(Path("bin/perf"), f"#!/bin/sh\nPERF={shutil.which('perf')}\n{script}\n").chmod(0o755)
    return {"PATH": f"{Path('bin').resolve()}:{os.environ['PATH']}"}


def recorded(*arguments, status=0, **options):
    """Returns the JSON of a recording. Its `terminal` is what went to standard error."""
    done = run("--record", "--json", *arguments, **options)
    assert done.returncode == status, done.stderr
    result = Result(json.loads(done.stdout))
    SCHEMA.validate(result)
    result.terminal = done.stderr
    return result


def refusal(*arguments, **options):
    done = run("--record", *arguments, **options)
    assert (done.returncode, done.stdout) == (2, "")
    return done.stderr


def state_of(pid):
    """Returns a process's state letter, or None if it has ended."""
    try:
        state = Path(f"/proc/{pid}/stat").read_text().rsplit(")")[-1].split()[0]
    except (FileNotFoundError, ProcessLookupError):
        return None
    return None if state == "Z" else state


def wait_until(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.01)
