"""Work that is spread unevenly is blamed on its function, and not on the waiting that it causes."""

import os
import random
import subprocess

import pytest

from perf_data import CODE, MILLISECOND, PROCESS, Recording, cycles
from support import compare, experiment, need, output, prose, script, write

SOLVER, OTHER, MPI, OPENMP = (CODE * index for index in range(1, 5))
# A file that is gone has no symbols, so each of these is one row, known by its module.
FILES = {OTHER: "/gone/other", MPI: "/gone/libmpi.so.40", OPENMP: "/gone/libgomp.so.1"}


@pytest.fixture(scope="module", autouse=True)
def solver(tmp_path_factory):
    """Builds a library that is all one function."""
    need("cc")
    FILES[SOLVER] = tmp_path_factory.mktemp("imbalance") / "solver"
    subprocess.run(["cc", "-shared", "-nostdlib", "-x", "assembler", "-", "-o", FILES[SOLVER]],
                   input=b".text\n.type solve,%function\nsolve: .space 0x20000\n", check=True)


def started(*events):
    recording = Recording(*events).exec()
    for address, path in FILES.items():
        recording.map(path, start=address, offset=0x18000)
    return recording


def threads(times, waits_in=None, events=()):
    """Each thread works for its milliseconds, and then waits for the last."""
    recording = started(*events)
    for index, time in enumerate(times):
        recording.run(0, time, SOLVER, thread=PROCESS + index)
        if waits_in:
            recording.run(time, max(times), waits_in, thread=PROCESS + index)
    return recording.exit(max(times)).file()


def ranks(times):
    recording = started().run(0, 30, OTHER)
    for rank, time in enumerate(times, PROCESS + 1):
        recording.fork(1, rank).run(10, 10 + time, SOLVER, process=rank)
        recording.run(10 + time, 10 + max(times), MPI, process=rank)
    return recording.exit(10 + max(times)).file()


def imbalance(result):
    found = [cause for cause in result["causes"] if cause["kind"] == "imbalance"]
    assert len(found) <= 1
    return found[0] if found else None


def entry(result, module):
    (row,) = [row for row in result["functions"] if row["module"] == module]
    return row["runs"][result["baseline"]]


@pytest.mark.parametrize("waits_in", [OPENMP, None], ids=["spinning", "sleeping"])
@pytest.mark.parametrize("events", [(), (cycles(period=3 * MILLISECOND),)], ids=["clock", "cycles"])
def test_uneven_threads_are_blamed_however_they_wait(tmp_path, waits_in, events):
    even = write(tmp_path / "even", threads([400] * 4, waits_in, events))
    uneven = write(tmp_path / "uneven", threads([1000, 200, 200, 200], waits_in, events))
    assert imbalance(compare(even)) is None
    alone = compare(uneven)
    assert entry(alone, "solver")["max_time_s"] == pytest.approx(1, rel=0.01)
    assert entry(alone, "solver")["threads"] == 4
    cause = imbalance(compare(even, uneven))
    assert (cause["function"], cause["run"]) == ("solve", "uneven")
    assert [cause[key] for key in ("delta", "max_time_s", "others_time_s", "waiting_s")] == (
        pytest.approx([0.6, 1, 0.2, 0.6], rel=0.02))
    assert cause.get("waiting_in") == ("openmp" if waits_in else None)
    assert "uneven loses most by uneven work in" in prose(even, uneven)
    assert imbalance(compare(uneven, even))["delta"] == pytest.approx(-0.6, rel=0.02)
    saved = write(tmp_path / "saved.json", output(even, uneven, "--json"))
    assert imbalance(compare(saved)) == pytest.approx(cause)


def test_one_thread_is_its_own_busiest():
    recording = started().run(0, 173, SOLVER).run(173, 1051, OTHER).exit(1051)
    solver = entry(compare("-", stdin=recording.file()), "solver")
    assert (solver["max_time_s"], solver["threads"]) == (0.173, 1)
    assert "thread" not in prose("-", stdin=recording.file()).lower()


def test_ranks_are_counted_without_their_launcher():
    assert imbalance(compare("-", stdin=ranks([800, 800]))) is None
    result = compare("-", stdin=ranks([1200, 400]))
    assert (result.values("threads"), result.values("processes")) == ([2], [2])
    assert ("takes 1.2 s on one rank and 0.4 s on the other. The time in MPI includes waiting"
            in prose("-", stdin=ranks([1200, 400])).replace("1.20", "1.2").replace("0.40", "0.4"))


def test_a_sum_of_ranks_is_blamed_as_their_one_recording_is(tmp_path):
    for rank, time in enumerate([1200, 400]):
        part = started().run(0, time, SOLVER).run(time, 1200, MPI).exit(1200)
        write(tmp_path / f"{rank}.json", output("-", "--json", stdin=part.file()))
    result = compare("--sum", f"job={tmp_path}/*.json")
    cause = imbalance(result)
    assert (cause["worker"], cause["waiting_in"]) == ("rank", "mpi")
    assert (cause["max_time_s"], cause["others_time_s"]) == pytest.approx((1.2, 0.4))
    assert "imbalance of" not in result.notes


def test_parts_without_threads_or_times_are_workers_too(tmp_path):
    write(tmp_path / "0", script([("compute", 600)]))
    write(tmp_path / "1", script([("compute", 200), ("MPI_Allreduce", 400)]))
    assert "compute costs one part 1.5 times the mean" in prose("--sum", f"job={tmp_path}/*")


def test_the_same_rule_serves_maqao(tmp_path):
    even = experiment(tmp_path / "even", [("solve", 8)], 8, threads=4)
    uneven = experiment(tmp_path / "uneven", [("solve", 8, 12), ("gomp_barrier_wait_end", 4, 7)],
                        12, threads=4)
    cause = imbalance(compare(f"even={even}", f"uneven={uneven}"))
    assert (cause["function"], cause["delta"], cause["waiting_in"]) == ("solve", 4, "openmp")


def test_more_work_that_is_as_uneven_as_before_is_not_the_cause(tmp_path):
    result = compare(write(tmp_path / "old", threads([600, 200], OPENMP)),
                     write(tmp_path / "new", threads([1200, 400], OPENMP)))
    assert (imbalance(result)["run"], imbalance(result).get("delta")) == ("old", None)


def test_threads_that_do_different_work_wait_for_nobody():
    recording = started().run(500, 1000, SOLVER).run(500, 1000, OTHER, thread=PROCESS + 1)
    assert imbalance(compare("-", stdin=recording.exit(2000).file())) is None


@pytest.mark.parametrize("work, chores", [(SOLVER, OTHER), (OTHER, OTHER)],
                         ids=["named", "stripped"])
def test_a_thread_that_only_feeds_the_workers_is_not_waiting(work, chores):
    recording = started().run(0, 50, chores).run(950, 1000, chores)
    recording.run(0, 1000, work, thread=PROCESS + 1).run(0, 1000, work, thread=PROCESS + 2)
    result = compare("-", stdin=recording.exit(1000).file())
    assert (result.values("threads"), imbalance(result)) == ([3], None)


def test_programs_that_run_in_turn_are_not_parallel():
    recording = started().fork(1, PROCESS + 1).run(1, 500, SOLVER, process=PROCESS + 1)
    recording.fork(500, PROCESS + 2).run(500, 900, OTHER, process=PROCESS + 2)
    result = compare("-", stdin=recording.exit(900).file())
    assert (result.values("threads"), imbalance(result)) == ([1], None)


@pytest.mark.parametrize("seed", range(5))
def test_chance_makes_no_imbalance(seed):
    choose, recording = random.Random(seed).choice, started()
    for thread in range(64):
        for time in range(30):
            recording.run(time, time + 1, choose([SOLVER, OPENMP]), thread=PROCESS + thread)
    assert imbalance(compare("-", stdin=recording.exit(30).file())) is None


UNEVEN_RANKS = """
#include <mpi.h>
__attribute__((noinline)) double compute(long steps) {
    volatile double sum = 0;
    while (steps--) sum += 1;
    return sum;
}
int main(void) {
    int rank;
    MPI_Init(0, 0);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    double own = compute(rank ? 3000000 : 27000000), all;
    MPI_Allreduce(&own, &all, 1, MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD);
    return MPI_Finalize();
}
"""


def test_live_ranks_give_the_busiest_one_s_time(tmp_path):
    need("mpicc", "mpirun", "perf")
    source = write(tmp_path / "app.c", UNEVEN_RANKS)
    subprocess.run(["mpicc", "-O2", "-g", source, "-o", tmp_path / "app"], check=True)
    environment = os.environ | {
        "OMPI_ALLOW_RUN_AS_ROOT": "1", "OMPI_ALLOW_RUN_AS_ROOT_CONFIRM": "1",
        "OMPI_MCA_rmaps_base_oversubscribe": "1"}
    if subprocess.run(["perf", "record", "-qN", "--no-bpf-event", "-e", "cpu-clock:u", "-o",
                       tmp_path / "data", "mpirun", "-n", "2", tmp_path / "app"],
                      env=environment, capture_output=True).returncode:
        pytest.skip("perf may not record here, or mpirun cannot start two ranks")
    compute = compare(tmp_path / "data").function("compute")["runs"]["data"]
    assert compute["threads"] == 2 and compute["max_time_s"] > 0.7 * compute["time_s"]
