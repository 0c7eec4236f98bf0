"""Wall times that hyperfine, perf stat and QaaS measured, beside profiles. None is ever lost."""

import json
import random

import pytest

from support import FIXTURES, compare, output, run, write


def profile(directory, name):
    return write(directory / f"{name}.csv", "Function,CPU Time,Module\nsolve,9.0,app\nio,1.0,app\n")


def hyperfine(path, seconds, failed=()):
    return write(path, json.dumps({"results": [
        {"command": command, "times": [time * (1 + i / 500) for i in range(-2, 3)],
         "exit_codes": [int(command in failed)] * 5} for command, time in seconds.items()]}))


@pytest.mark.parametrize("profiles, seconds, failed, status", [
    ("main pr", {"./main": 10, "./pr -s 3": 30}, [], 2),
    ("main pr", {"main": 10, "pr": 10, "pr2": 30}, [], 1),
    ("main pr", {"main": 10, "pr": 10, "pr2": 1}, ["pr2"], 1),
    ("main pr other", {"main": 10, "pr": 30}, [], 2),
    ("main pr", {"main": 10, "pr": 10, "pr2": 10}, [], 0),
])
def test_a_gate_passes_over_no_timing(tmp_path, profiles, seconds, failed, status):
    inputs = [profile(tmp_path, name) for name in profiles.split()]
    inputs.append(hyperfine(tmp_path / "times.json", seconds, failed))
    assert run(*inputs, "--fail-on-regression").returncode == status
    assert run("-", "--fail-on-regression", stdin=output("--json", *inputs)).returncode == status


@pytest.mark.parametrize("seed", range(40))
def test_every_timing_is_shown_or_named_as_left_out(tmp_path, seed):
    """Each timing but the first takes a time of its own, at least three times as long."""
    chance = random.Random(seed)
    builds = ["alpha", "beta", "gamma", "delta"]
    profiled = ["alpha"] + [name for name in builds[1:] if chance.random() < 0.6]
    timed = ["alpha"] + chance.sample(builds[1:], chance.randint(1, 3))
    seconds = {chance.choice([name, name, f"./{name}", f"./{name} -s 3"]): 11 + 23 * index
               for index, name in enumerate(timed)}
    prefix = chance.choice(["", "", "{}="])
    inputs = [prefix.format(name) + str(profile(tmp_path, name)) for name in profiled]
    if chance.random() < 0.6:
        inputs.append(hyperfine(tmp_path / "times.json", seconds))
    else:
        inputs += [write(tmp_path / f"{name}.stat", f" Performance counter stats for '{command}':\n"
                         f" {time} seconds time elapsed\n")
                   for name, (command, time) in zip(timed, seconds.items())]
    result = compare(*inputs)
    left_out = " ".join(note for note in result["notes"] if "left out" in note)
    for name in profiled:
        assert [shown for shown in result.values("name") if name in shown]
    for command, time in seconds.items():
        is_shown = result["basis"] == "wall_time" and time in result.values("wall_time_s")
        is_own_run = time in result.values("wall_time_s") and result["basis"] == "share"
        assert is_shown or is_own_run or command in left_out
    assert run(*inputs, "--fail-on-regression").returncode in (1, 2)


def test_timings_that_share_a_command_are_all_named_by_their_files():
    names = [f"stat-v{number}.txt" for number in (1, 2, 3)]
    assert compare(*names, cwd=FIXTURES / "traps").values("name") == names
