"""A large file is read in pieces, and must give what one thread gives, errors included."""

import os
import random
import subprocess

import pytest

from support import OVDIFF, script, table, write

PROCESSORS = sorted(os.sched_getaffinity(0))
pytestmark = pytest.mark.skipif(len(PROCESSORS) < 2, reason="it takes two processors")


def stacks(count):
    rng = random.Random(count)
    return [[f"f{rng.randrange(50 + i // 100)}" for _ in range(rng.randint(1, 4))] + ["main"]
            for i in range(count)]


def samples():
    return script([(" ".join(stack), 1) for stack in stacks(8000)])


def with_sources():
    return samples().replace("f7+0x10 (/opt/app)\n", "f7+0x10 (/opt/app)\n  a.c:7\n")


def folded():
    return "".join(f"{';'.join(reversed(stack))} {1 + i % 9}\n"
                   for i, stack in enumerate(stacks(20000))) * 4


def rows():
    return table(["old", "new"], [
        (f"{'long_' * 80}{i}", f"lib{i // 900}.so", 1 + i % 7, i % 3 or None) for i in range(3500)])


SAMPLE = "app  4242 {:.6f}: {} {}: \n\t  401000 late+0x10 (/opt/app)\n\n"
# A file, a line to put into it, and what the output must then hold.
CASES = {
    "script": (samples, "", '"samples":8000'),
    "source lines": (with_sources, "", "a.c:7"),
    "lost": (samples, "app 1 104.000000: PERF_RECORD_LOST lost 77\n", '"lost_samples":77'),
    "absurd": (samples, SAMPLE.format(104, 10 ** 12, "cycles"), "absurd period"),
    "another event": (samples, SAMPLE.format(104, 5, "faults"), "faults"),
    "no period": (samples, SAMPLE.format(104, "", "cycles"), "others have none"),
    "damaged": (samples, "f+0x10 (/opt/app)\n", "damaged"),
    "folded": (folded, "", '"main"'),
    "a fraction": (folded, "main;late 0.1\n", '"late"'),
    "no weight": (folded, "main;late\n", "ends in its weight"),
    "table": (rows, "", "lib3.so"),
    "decimal comma": (rows, "late\tapp\t0,5\t0,5\t1,250\t1\n", '"time_s":1.25'),
    "footnote": (rows, "\nlate\n", "no figures"),
    "end of the table": (rows, "\t\told\tnew\n", "after the end"),
}


def read_on(processors, path):
    done = subprocess.run([OVDIFF, "--json", "--inclusive", path], capture_output=True, text=True,
                          preexec_fn=lambda: os.sched_setaffinity(0, processors))
    return done.stdout + done.stderr


@pytest.mark.parametrize("name", CASES)
def test_threads_change_nothing(tmp_path, name):
    make, extra, expected = CASES[name]
    text = make()
    assert len(text) > 1200000
    boundary = "\n\n" if "\n\n" in text else "\n"
    for share in (0.3, 0.8) if extra else (0.3,):
        at = text.index(boundary, int(share * len(text))) + len(boundary)
        path = write(tmp_path / "large", text[:at] + extra + text[at:])
        alone = read_on(PROCESSORS[:1], path)
        assert expected in alone
        assert read_on(PROCESSORS, path).splitlines() == alone.splitlines()
