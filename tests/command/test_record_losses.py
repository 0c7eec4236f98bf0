"""A measurement is never thrown away: a mistake is found before recording, or leaves a report."""

import random
from pathlib import Path

import pytest

from live import place, programs  # noqa: F401
from support import compare, run

MISTAKES = ["--function typo", "-m gflops", "-m nonsense", "-g loop", "--filter (", "--by typo",
            "--scale threads", "--scale n", "--baseline typo", "--runs typo", "-o /dev/full",
            "-o none/r.md", "--alias (=x", "--rules none"]


@pytest.mark.parametrize("seed", range(12))
def test_whatever_ran_is_reported(seed):
    mistakes = " ".join(random.Random(seed).sample(MISTAKES, 1 + seed % 2)).split()
    done = run("--record", "-L", "n", "a,b", "echo {n} >> ran", "--repeats", 1, "-o", "r.json",
               *mistakes)
    if Path("ran").exists():
        assert compare("r.json").values("repeats") == [1, 1]
    else:
        assert done.returncode == 2 and not Path("r.json").exists()
