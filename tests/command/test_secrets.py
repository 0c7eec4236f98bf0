"""No report holds a secret from a command line, whichever input the command came in."""

import json
import random
import shlex

import pytest

from perf_data import Recording
from support import FIXTURES, FORMATS, compare, need, output, run, write

FORMS = ["TOKEN={} ./app", "./app --password={}", "./app --api-key {} -n 2", "./app pg://a:{}@db/x",
         "env DB_PASS='a {}' ./app", './app -H "Authorization: Bearer {}"']


def commands(seed):
    """Two commands, each in a random form, and their secrets."""
    chance = random.Random(seed)
    secrets = [f"zq{chance.getrandbits(40):x}" for _ in range(2)]
    return [form.format(secret) for form, secret in zip(chance.sample(FORMS, 2), secrets)], secrets


def hyperfine(command):
    return json.dumps({"results": [{"command": command, "stddev": 0, "times": [1, 1.1]}]})


def perf_stat(command):
    return f" Performance counter stats for '{command}':\n\n 1.5 seconds time elapsed\n"


def callgrind(command):
    return f"# callgrind format\ncmd: {command}\nevents: Ir\nfn=main\n1 500\ntotals: 500\n"


def perf_data(command):
    recording = Recording().exec().map("/opt/app").run(0, 50).exit(50)
    recording.command = ["./app", *shlex.split(command)]
    return recording.file()


def saved_by_an_earlier_release(command):
    saved = json.loads((FIXTURES / "version-1.json").read_text())
    saved["runs"][0]["measurements"][0]["command"] = command
    return json.dumps(saved).replace(json.dumps(saved["runs"][0]["name"]), json.dumps(command))


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize("form", [hyperfine, perf_stat, callgrind, perf_data,
                                  saved_by_an_earlier_release])
def test_no_format_holds_a_secret_of_an_input(tmp_path, form, seed):
    lines, secrets = commands(seed)
    inputs = [write(tmp_path / name, form(line)) for name, line in zip("ab", lines)]
    reports = "".join(output(*inputs, "--format", name) for name in FORMATS)
    assert "***" in reports and not any(secret in reports for secret in secrets)


def test_commands_that_differ_only_in_a_secret_stay_two_runs(tmp_path):
    both = write(tmp_path / "both.txt", perf_stat("./app --token=a") + perf_stat("./app --token=b"))
    assert compare(both).values("repeats") == [1, 1]


@pytest.mark.parametrize("name", ["json", "html"])
def test_a_live_recording_holds_no_secret(name):
    need("perf")
    done = run("--record", "TOKEN=s3cr3t seq 9", "true --password=hunter2", "--repeats", "1",
               "--format", name)
    assert "TOKEN=***" in done.stdout
    assert "s3cr3t" not in done.stdout and "hunter2" not in done.stdout


@pytest.mark.parametrize("name, form", [("token", "./app {}"), *[("v", form) for form in FORMS]])
def test_a_scanned_parameter_that_stands_for_a_secret_is_masked(name, form):
    scan = json.dumps({"results": [
        {"command": form.format(value) + f" -s {size}", "times": [1, 1.1],
         "parameters": {name: value, "size": size}}
        for value, size in [("hunter2", "2"), ("swordfish", "4")]]})
    reports = "".join(output("-", "--format", kind, stdin=scan) for kind in FORMATS)
    assert "hunter2" not in reports and "swordfish" not in reports
    assert [values["size"] for values in compare("-", stdin=scan).values("parameters")] == [*"24"]


@pytest.mark.parametrize("use", [["true --password {v} {n}"],
                                 ["true {n}", "--check", "TOKEN={v} true"]])
def test_a_live_parameter_that_stands_for_a_secret_is_masked(tmp_path, use):
    need("perf")
    run("--record", "-L", "v", "hunter2,swordfish", *use, "-L", "n", "4711", "--repeats", "1",
        "-o", "r.html", "-o", "r.json", cwd=tmp_path)
    for name in ("r.html", "r.json"):
        report = (tmp_path / name).read_text()
        assert "4711" in report and "hunter2" not in report and "swordfish" not in report
