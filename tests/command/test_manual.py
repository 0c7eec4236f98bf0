"""Runs the examples of the README, the man page and docs/, and holds those to the code."""

import json
import os
import platform
import re
import shutil
import subprocess

import pytest

from support import (FIXTURES, FORMATS, OVDIFF, ROOT, SCHEMA, TEALEAF, build_workload, compare,
                     error, experiment, need, output, record, script, write)

MANUAL = (ROOT / "man" / "ovdiff.1").read_text()
PAGES = {path.name: path.read_text() for path in [ROOT / "README.md", *ROOT.glob("docs/*.md")]}


def blocks(page, kind):
    return re.findall(rf"(?ms)^```{kind}\n(.*?)^```$", page)


def briefly(command):
    """Fixes the number of rounds, so that a noisy machine does not prolong a test."""
    return command.replace("--record", "--record --repeats 3")


@pytest.fixture
def shell(tmp_path):
    """Runs commands in a directory that has the files which the examples name."""
    (tmp_path / "data").symlink_to(ROOT / "data")
    (tmp_path / "build").mkdir()
    (tmp_path / "build" / "ovdiff").symlink_to(OVDIFF)
    shutil.copy(TEALEAF, tmp_path)
    shutil.copytree(FIXTURES / "report", tmp_path / "compare_report")
    for name in ["xp_gcc", "xp_icx", *[f"runs/{side}{i}" for side in "ab" for i in range(4)]]:
        experiment(tmp_path / name, [("solve", 8), ("halo", 2)], wall=10)
    for name in ("gcc.data", "icx.data"):
        write(tmp_path / name, script([("solve main", 10)]))
    variables = {k: v for k, v in os.environ.items() if k != "COLUMNS"} | {
        "PATH": f"{tmp_path}/build:{os.environ['PATH']}", "HOME": str(tmp_path),
        "OMPI_ALLOW_RUN_AS_ROOT": "1", "OMPI_ALLOW_RUN_AS_ROOT_CONFIRM": "1",
        "OMPI_MCA_plm": "isolated", "OMPI_MCA_rmaps_base_oversubscribe": "1"}

    def run_commands(commands, statuses=(0,)):
        done = subprocess.run(["sh", "-ec", commands], cwd=tmp_path, env=variables, text=True,
                              capture_output=True, timeout=300)
        assert done.returncode in statuses, done.stderr
        return done.stdout

    return run_commands


@pytest.mark.parametrize("name", ["README.md", "report.md", "json.md"])
def test_output_is_as_shown(shell, name):
    (block,) = blocks(PAGES[name], "console")
    command, shown = block.split("\n", 1)
    need(*re.findall(r"\| (\w+)", command)[:1])
    assert shell(command.removeprefix("$ ")) == shown


@pytest.fixture(scope="session")
def builds(tmp_path_factory):
    """A fast and a slow program, which perf may record."""
    directory = tmp_path_factory.mktemp("builds")
    record(build_workload(directory / "fast"), "1")
    return directory / "fast", build_workload(directory / "slow", "-DSLOWED")


@pytest.fixture
def programs(tmp_path, builds):
    """Scripts under the examples' names, which take any arguments and end soon."""
    fast, slow = builds
    for name, build in {"app": fast, "main/app": fast, "pr/app": slow, "app_gcc": fast,
                        "app_icx": slow}.items():
        write(tmp_path / name, f"#!/bin/sh\nexec {build} 60\n").chmod(0o755)


def example(heading):
    """The commands under a heading of ci.md."""
    return blocks(PAGES["ci.md"].split(f"\n## {heading}\n")[1], "sh")[0]


@pytest.fixture
def nights(shell):
    shell("mkdir nights; for i in 1 2 3 4 5; do ovdiff tealeaf.txt -o nights/$i.json; done;"
          "cp nights/4.json yesterday.json; cp nights/5.json today.json")


def test_readme_examples_live(shell, programs, nights, tmp_path):
    need("gcc", "clang")
    sweep, why, guard = [b for b in blocks(PAGES["README.md"], "sh") if b.startswith("ovdiff")]
    shutil.copy(ROOT / "docs" / "nearest.c", tmp_path / "app.c")
    assert len(re.findall(r"(?m)^\d +\w+_O\w+ +[\d.]+ s", shell(briefly(sweep)))) == 6
    assert "Verdict" in shell(why) and (tmp_path / "report.html").exists()
    pull_request, *others = guard.splitlines()
    shell(pull_request, statuses=(0, 1, 2))  # test_a_pull_request checks the gate
    assert "pr/app" in (tmp_path / "comment.md").read_text()
    assert all("icx_9" in shell(command) for command in others)


def test_the_walkthrough_live(shell, builds, tmp_path):
    need("gcc", "clang")
    shutil.copy(ROOT / "docs" / "nearest.c", tmp_path)
    sweep, detail, edit, build, gate, comment = re.findall(
        r"(?m)^\$ ((?:.*\\\n)*.*)", PAGES["walkthrough.md"])
    ranked = re.findall(r"(?m)^\d +(\w+) +[\d.]+ s", shell(briefly(sweep)))
    assert sorted(ranked) == ["clang_O2", "clang_Ofast", "gcc_O2", "gcc_Ofast"]
    listing = shell(detail)
    assert "nearest.c:13" in listing
    if platform.machine() == "x86_64":
        assert "addss" in listing and "addps" in listing
    shell(f"{edit} && {build} && ! cmp nearest.c changed.c")
    # The verdict depends on the clock, so only its agreement with the exit status is checked.
    status = shell(f"{briefly(gate)} || echo $?").strip()
    heading = shell(comment).splitlines()[0]
    assert heading.startswith("#") and ("The gate failed" in heading) == (status == "1")


def test_every_link_leads_to_a_file_and_a_heading():
    for name, page in PAGES.items():
        directory = ROOT if name == "README.md" else ROOT / "docs"
        for path, anchor in re.findall(r"\]\(([\w./-]+)#?([\w-]*)\)", page):
            assert (directory / path).exists(), (name, path)
            if anchor:
                headings = re.findall(r"(?m)^#+ (.*)", (directory / path).read_text().lower())
                assert anchor in [re.sub(r"[^\w -]", "", h).replace(" ", "-") for h in headings]


def test_the_readme_lists_every_page():
    assert set(re.findall(r"\(docs/([\w-]+\.md)", PAGES["README.md"])) == set(PAGES) - {"README.md"}


def test_man_page_examples_live(shell, programs, nights, tmp_path):
    need("gcc", "clang")
    shutil.copy(ROOT / "docs" / "nearest.c", tmp_path / "app.c")
    for rank in range(2):
        shell(f"mkdir -p parts && ovdiff gcc.data -o parts/{rank}.json")
    examples = re.findall(r"(?ms)^\.Bd -literal.*?\n(.*?)^\.Ed", MANUAL)
    assert "job is the sum of 2 parts" in shell(briefly("".join(examples).replace("\\e", "\\")))
    assert (tmp_path / "report.html").exists()


def test_a_pull_request(shell, programs, tmp_path):
    # On a busy machine the gate may be left in doubt, but it never passes.
    shell(example("A pull request"), statuses=(1, 2))
    assert re.search(r"`smooth` .*\| \**\+", (tmp_path / "comment.md").read_text())


def test_nights_campaigns_a_trend_and_a_dashboard(shell, programs, tmp_path):
    need("promtool", "duckdb")
    # Midnight may pass between two commands.
    write(tmp_path / "build" / "date", "#!/bin/sh\necho 2030-01-09\n").chmod(0o755)
    shell(example("Every night"))
    assert "smooth" in shell(example("A dashboard"))
    tonight = tmp_path / "nights" / "2030-01-09.json"
    saved = json.loads(tonight.read_text())

    def save(path, icx_seconds):
        for run, seconds in zip(saved["runs"], (10, icx_seconds)):
            for repeat, measurement in enumerate(run["measurements"]):
                measurement["wall_time_s"] = seconds + repeat / 100
        write(path, json.dumps(saved))

    save(tmp_path / "release.json", 20)
    for day, seconds in enumerate([20, 20.2, 19.9, 20.1, 19.8, 20], 1):
        save(tonight.with_name(f"2030-01-0{day}.json"), seconds)
    for seconds, status in ((20, 0), (22, 1)):
        save(tonight, seconds)
        assert "icx" in shell(example("Two campaigns"), statuses=(status,))
        shell(example("A trend"), statuses=(status,))
    assert "2030-01-06" in (tmp_path / "trend.html").read_text()


@pytest.mark.parametrize("launcher", ["mpirun", "one that sets no variable"])
def test_many_nodes(shell, programs, tmp_path, launcher):
    if launcher == "mpirun":
        need("mpirun")
    else:
        write(tmp_path / "build" / "mpirun", '#!/bin/sh\nshift 2\n"$@" & "$@"\nwait\n').chmod(0o755)
    write(tmp_path / "parts" / "stale.json", "")
    shell(example("Many nodes"))
    assert compare(tmp_path / "job.json").run("job")["parts"] == 2


def test_the_rules_example(tmp_path):
    rules = write(tmp_path / "rules", blocks(PAGES["names.md"], "text")[0])
    result = compare("-", "--rules", rules, stdin="a;pack_halo 1\na;exchange 2\n")
    assert result.function("exchange")["runs"]["stdin"]["events"] == 3


def test_the_man_page_and_completion_know_every_option():
    table = re.findall(r'\{"([a-z-]+)", \w+, ', (ROOT / "src/options/options.c").read_text())
    own = re.findall(r'\{\.name = "([a-z-]+)"', (ROOT / "src/cli/arguments.c").read_text())
    options = {*table, *own} - {"call-paths", "argument"}
    lines = output("--help").splitlines()
    assert len(lines) <= 40 and max(map(len, lines)) <= 80
    assert sorted(set(re.findall(r"--([a-z-]+)", output("--help")))) == sorted(options)
    assert all(re.search(rf"^\.It .*Fl -{option}\b", MANUAL, re.M) for option in options)
    choices = {option: re.split(", | and ", re.split("one of |formats are ", message)[1].strip())
               for option in ("-m", "-g", "--format", "--input-format", "--rank-by")
               for message in [error(TEALEAF, option, "?")]}
    assert choices["--format"] == FORMATS
    assert all(re.search(rf"(Cm|\|) {word}\s", MANUAL) for word in sum(choices.values(), []))
    cases = [(f"{option} ''", words) for option, words in choices.items()]
    for words, expected in [*cases, ("--format =", FORMATS), ("--ba", ["--baseline"])]:
        completed = subprocess.check_output(
            ["bash", "-c", f'. data/completion.bash; COMP_WORDS=(ovdiff {words}); '
             'COMP_CWORD=$((${#COMP_WORDS[@]} - 1)); _ovdiff "$0"; echo "${COMPREPLY[@]}"', OVDIFF],
            cwd=ROOT, text=True)
        assert sorted(completed.split()) == sorted(expected)


def test_the_man_page_states_every_limit_and_variable():
    limits = MANUAL.split(".Sh LIMITS")[1].split(".Sh ")[0]
    for name, value in re.findall(r"#define LIMIT_(\w+) (\d+)",
                                  (ROOT / "src/base/limits.h").read_text()):
        unit = {"MIB": " MiB", "KIB": " KiB"}.get(name[-3:], "")
        assert re.search(rf" {int(value):,}{unit}\b(?!,\d)", limits), name
    for path in (ROOT / "src").rglob("*.c"):
        for variable in re.findall(r'getenv\("(\w+)"', path.read_text()):
            assert variable in MANUAL.split(".Sh ENVIRONMENT")[1]


def test_every_json_key_is_explained():
    parts = [SCHEMA.schema, *map(SCHEMA.schema["definitions"].get, ("run", "function", "cell"))]
    keys = {key for part in parts for key in part["properties"]}
    assert keys <= set(re.findall(r"`(\w+)`", PAGES["json.md"]))
