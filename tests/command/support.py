"""Runs the command as a user would, and writes small inputs for it."""

import json
import os
import shutil
import subprocess
from pathlib import Path

import jsonschema
import pytest

ROOT = Path(__file__).resolve().parents[2]
OVDIFF = str(Path(os.environ.get("OVDIFF", ROOT / "build" / "ovdiff")).resolve())
TEALEAF = ROOT / "data" / "tealeaf.txt"
FIXTURES = ROOT / "tests" / "fixtures"
PROGRAMS = ROOT / "tests" / "programs"
FORMATS = ["text", "json", "csv", "markdown", "html", "bencher", "github-benchmark", "prometheus"]
SLOW_TOOLS = {"perf", "valgrind", "chromium", "firefox", "firefox-esr"}
SCHEMA = jsonschema.Draft7Validator(json.loads((ROOT / "data" / "ovdiff.schema.json").read_text()))


def run(*arguments, stdin=None, cwd=None, env=None):
    environment = {k: v for k, v in os.environ.items() if k not in ("COLUMNS", "NO_COLOR")}
    done = subprocess.run(
        [OVDIFF, *map(str, arguments)],
        input=stdin.encode() if isinstance(stdin, str) else stdin or b"",
        capture_output=True, cwd=cwd, env=environment | (env or {}), timeout=120,
    )
    done.stdout, done.stderr = done.stdout.decode(), done.stderr.decode()
    assert done.returncode or done.stdout or "-o" in arguments, "it passed and printed nothing"
    return done


def output(*arguments, **options):
    done = run(*arguments, **options)
    assert (done.returncode, done.stderr) == (0, "")
    files = [Path(options.get("cwd") or ".", name)
             for option, name in zip(arguments, arguments[1:]) if option == "-o"]
    assert done.stdout or (files and all(file.stat().st_size for file in files)), "no output"
    return done.stdout


def prose(*arguments, **options):
    """The text report with its line wrapping undone."""
    return " ".join(output(*arguments, **options).split())


def error(*arguments, **options):
    done = run(*arguments, **options)
    assert (done.returncode, done.stdout) == (2, "")
    assert done.stderr.startswith("ovdiff: ") and done.stderr.count("\n") == 1
    return done.stderr


def peak_kilobytes(*arguments):
    """From GNU time, as a child of this process would start with this process's size."""
    need("time")
    done = subprocess.run(["time", "-f", "%M", OVDIFF, *arguments], check=True, capture_output=True,
                          env=os.environ | {"ASAN_OPTIONS": "quarantine_size_mb=0"})
    return int(done.stderr)


class Result(dict):
    """ovdiff's JSON."""

    def run(self, name):
        (found,) = [run for run in self["runs"] if run["name"] == name]
        return found

    def function(self, name):
        (found,) = [row for row in self["functions"] if row["name"] == name]
        return found

    def values(self, key):
        return [run[key] for run in self["runs"]]

    def contributions(self, name):
        return {term["name"]: term["delta"] for term in self.run(name)["contributions"]}

    def symbols(self, run):
        cells = [row["runs"].get(run, {}) for row in self["functions"]]
        return [symbol for cell in cells for symbol in cell.get("symbols", [])]

    def rows_of(self, symbol):
        """The indices of the rows that hold a symbol."""
        return {
            index for index, row in enumerate(self["functions"])
            for cell in row["runs"].values() for entry in cell["symbols"] if entry["name"] == symbol
        }

    @property
    def notes(self):
        return " ".join(self["notes"])


def compare(*arguments, **options):
    """Every result that a test sees is held to the schema, and must add up."""
    result = Result(json.loads(output("--json", *arguments, **options)))
    SCHEMA.validate(result)
    for entry in result["runs"]:
        added = sum(term["delta"] for term in entry["contributions"])
        assert added == pytest.approx(entry["delta"] or 0, abs=1e-8 * (entry["total"] or 100))
    return result


def need(*tools):
    """Skips a test whose tools are missing. CI installs them all, so there it fails."""
    if SLOW_TOOLS.intersection(tools) and not os.environ.get("OVDIFF_SLOW"):
        pytest.skip("those that record programs or drive a browser run with OVDIFF_SLOW=1")
    missing = [tool for tool in tools if not shutil.which(tool)]
    assert not (missing and os.environ.get("OVDIFF_NEED_TOOLS")), f"not installed: {missing}"
    if missing:
        pytest.skip(f"not installed: {', '.join(missing)}")


def need_module(name):
    if os.environ.get("OVDIFF_NEED_TOOLS"):
        return __import__(name, fromlist=["*"])
    return pytest.importorskip(name)


def record(program, *arguments):
    """Records a program beside itself, or skips the test where perf may not."""
    need("perf")
    recording = program.with_suffix(".data")
    done = subprocess.run(["perf", "record", "-N", "-e", "cpu-clock", "-g", "--sample-cpu",
                           "-o", recording, program, *arguments], capture_output=True, text=True)
    if done.returncode:
        give_up = pytest.fail if os.environ.get("OVDIFF_NEED_TOOLS") else pytest.skip
        give_up("perf may not record here: " + " ".join(done.stderr.split())[:100])
    return recording


def build_workload(path, *flags):
    need("cc", "perf")
    subprocess.run(["cc", "-O2", "-fno-omit-frame-pointer", *flags, PROGRAMS / "workload.c",
                    "-o", path], check=True)
    return path


def write(path, content):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    return path


def table(runs, rows):
    """A by-name table. A row is a name, a module and a time per run, or None where it is absent."""
    totals = [sum(row[2 + i] or 0 for row in rows) for i in range(len(runs))]
    lines = ["Name\tModule\tCoverage (%)\tTime (s)", "\t".join(["Name", "Module", *runs, *runs])]
    for name, module, *times in rows:
        shares = [t if t is None else 100 * t / (total or 1) for t, total in zip(times, totals)]
        cells = ["NA" if value is None else f"{value:.2f}" for value in shares + times]
        lines.append("\t".join([name, module, *cells]))
    return "\n".join(lines) + "\n"


HOSTILE = [
    "</script><script>document.title='x'</script>", "<img src=x onerror=alert(1)>", "<!--<script>",
    "=1+1", "@SUM(A1)", "-2+3", "a|b", "a\\|b", "`x` *y* _z_ ~~w~~", "[link](page)", "&amp;",
    'say "a,b" \\', "\033[2Jwipe", "turn\u202eabout", "www.example.invalid", "T<" + "é" * 900 + ">",
]
HOSTILE_TABLE = table(
    ["=old", "<b>new|\"\\"],
    [(name, "binary", 10, 12 + i) for i, name in enumerate([*HOSTILE, "bad\udcff", "bad\udcfe"])],
).encode(errors="surrogateescape")


def script(samples, event="cycles", period=1000, start=0):
    """perf script text. A sample is a stack, leaf first, and how often it occurs."""
    records = []
    for stack, count in samples:
        frames = "".join(
            f"\t{0x401000 + 16 * depth:16x} {name}+0x10 (/opt/app)\n"
            for depth, name in enumerate(stack.split())
        )
        for _ in range(count):
            time = 100 + (start + len(records)) / 1000
            records.append(f"app  4242 {time:12.6f}: {period:10d} {event}: \n{frames}\n")
    return "".join(records)


def experiment(directory, rows, wall, number=0, threads=1, host="node01", flags="-O2", kind="one"):
    """One run of a MAQAO experiment. A row is a name, a time, and maybe its maximum and source."""
    total = sum(row[1] for row in rows)
    lines = ["function_id;module;function_name;source_info;inc_time_p;inc_time_s;inc_time_s_max;"
             "nb_threads;cats;"]
    for index, (name, time, *more) in enumerate(rows):
        maximum, source = (more + [time, ""][len(more):])
        module = "libgomp.so.1" if name.startswith("gomp") else "app"
        lines.append(f'{index};{module};{name};{source};{100 * time / total:.9f};{time:.9f};'
                     f'{maximum:.9f};{threads};"100,0";')
    shared, name = directory / "shared", f"run_{number}"
    write(shared / f"lprof_{name}" / "lprof_functions.csv", "\n".join(lines) + "\n")
    write(shared / name / "expert_run.csv", f"time;profiled_time;\n{wall:.9f};{total:.9f};")
    write(shared / name / "local_vars.csv",
          f"metric;value;\nhostname;{host};\nlast_html_path;app_{kind}_html;\n")
    write(shared / name / "global_metrics.csv",
          f'metric;help;value;\nnb_threads;;{threads};\n'
          f'compilation_flags;;"+ app: GNU C17 14.2.1 {flags}";\n')
    return directory
