#!/usr/bin/env python3
"""Times ovdiff in turns with its peers, and prints ratios and peak memory as Markdown."""

import argparse
import shutil
import statistics
import subprocess
import sys
import tempfile
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

import inputs

HERE = Path(__file__).resolve().parent
FORMATS = ["text", "json", "csv", "markdown", "html", "bencher", "github-benchmark", "prometheus"]
GROUPINGS = ["symbol", "source", "module", "category"]
SCALES = [1, 10, 100, 1000]
Words = Sequence[object]


@dataclass
class Timing:
    clock: float
    cpu: float
    megabytes: float


@dataclass
class Bench:
    ovdiff: Path
    probe: Path
    work: Path

    def make(self, generator: Callable[..., None], *arguments: int) -> Path:
        path = self.work / "-".join([generator.__name__, *map(str, arguments)])
        if not path.exists():
            generator(path, *arguments)
        return path

    def saved(self, path: Path) -> Path:
        target = path.with_suffix(".json")
        if not target.exists():
            subprocess.run([self.ovdiff, path, "-o", target], check=True)
        return target

    def in_turns(self, *probes: Words, budget: float = 3) -> list[list[float]]:
        """The medians of each probe's figures, over up to 31 rounds after one to warm up."""
        rounds: list[list[list[float]]] = []
        spent = 0.0
        while len(rounds) < 4 or (spent < budget and len(rounds) < 32):
            lines = [subprocess.run([str(word) for word in (self.probe, *probe)], check=True,
                                    capture_output=True, text=True).stdout for probe in probes]
            rounds.append([[float(word) for word in line.split()] for line in lines])
            spent += sum(sum(figures[:1 if probe[0] == "command" else 3])
                         for probe, figures in zip(probes, rounds[-1]))
            if len(rounds) == 1 and spent > 10:
                return rounds[0]
        return [[statistics.median(column) for column in zip(*of_probe)]
                for of_probe in zip(*rounds[1:])]

    def commands(self, *commands: Words) -> list[Timing]:
        medians = self.in_turns(*[["command", *command] for command in commands])
        return [Timing(clock, cpu, kilobytes / 1000) for clock, cpu, kilobytes in medians]


def row(*cells: object) -> None:
    print("| " + " | ".join(map(str, cells)) + " |", flush=True)


def heading(title: str, *columns: str) -> None:
    print(f"\n## {title}\n")
    row(*columns)
    print("|" + "---|" * len(columns))


def milliseconds(seconds: float) -> str:
    return f"{1000 * seconds:,.{1 if seconds < 0.1 else 0}f} ms"


def goal(work: str, ours: float, peer: str, theirs: float, needed: float) -> None:
    """`needed` is how many times as fast as the peer ovdiff must be."""
    ratio = theirs / ours
    shown, wanted = (f"{ratio:.1f} times as fast", f"{needed:g}") if needed >= 1 else (
        f"{1 / ratio:.2f} times its time", f"at most {1 / needed:g}")
    row(work, milliseconds(ours), f"{peer}: {milliseconds(theirs)}", shown, wanted,
        "yes" if ratio >= needed else "**no**")


def memory_goal(work: str, timing: Timing, limit: int) -> None:
    row(work, f"{timing.megabytes:.0f} MB", "", "", f"under {limit} MB",
        "yes" if timing.megabytes < limit else "**no**")


def against_duckdb(bench: Bench) -> None:
    if not shutil.which("duckdb"):
        row("Main job", "", "DuckDB is not installed", "", "", "not measured")
        return
    for rows, dense, label in ((200, 0, ""), (200_000, 0, ""), (200_000, 1, " with no NA")):
        table = bench.make(inputs.text_table, rows, 6, dense)
        query = ["duckdb", "-cmd", f"set variable path = '{table}'", "-f", HERE / "same-work.sql"]
        ours, theirs = bench.commands([bench.ovdiff, table], query)
        work = f"{rows:,} rows{label}"
        goal(f"{work}, clock", ours.clock, "DuckDB", theirs.clock, 10 if rows == 200 else 1.2)
        if rows > 200:
            goal(f"{work}, CPU", ours.cpu, "DuckDB", theirs.cpu, 2)
            memory_goal(f"{work}, memory", ours, 100)
            (as_json,) = bench.commands([bench.ovdiff, table, "--json"])
            memory_goal(f"{work}, `--json`", as_json, 100)


def against_wc(bench: Bench) -> None:
    script = bench.make(inputs.perf_script, 255_000, 1)
    ours, theirs = bench.commands([bench.ovdiff, script], ["wc", "-l", script])
    work = f"{script.stat().st_size / 1e6:.0f} MB of `perf script`"
    goal(f"{work}, clock", ours.clock, "`wc -l`", theirs.clock, 1 / 4)
    memory_goal(f"{work}, memory", ours, 24)


def record(recording: Path) -> None:
    program = recording.with_suffix("")
    subprocess.run(["cc", f"-{program.name}", "-fno-omit-frame-pointer", "-o", program,
                    HERE.parent / "tests/programs/workload.c"], check=True)
    subprocess.run(["perf", "record", "-q", "-e", "cpu-clock", "-F", "20000", "-g", "-o",
                    recording, program, "12000", "16"], check=True, capture_output=True)


def against_perf(bench: Bench) -> None:
    recordings = [bench.work / f"{level}.data" for level in ("O1", "O2")]
    try:
        for recording in (path for path in recordings if not path.exists()):
            record(recording)
    except (OSError, subprocess.CalledProcessError):
        row("Two perf.data files", "", "perf may not record here", "", "", "not measured")
        return
    script: Words = ["perf", "script", "--no-demangle", "--no-inline", "--hide-call-graph",
                     "-F", "period,event,ip,sym,dso", "-i", recordings[0]]
    ours, theirs, floor = bench.commands([bench.ovdiff, *recordings], ["perf", "diff", *recordings],
                                         script)
    size = sum(path.stat().st_size for path in recordings) / 1e6
    goal(f"Two perf.data files, {size:.0f} MB", ours.clock, "`perf diff`", theirs.clock, 1.5)
    row("", "", f"`perf script` on one of them: {milliseconds(floor.clock)}", "", "", "")


def against_libraries(bench: Bench) -> None:
    page, table = bench.make(inputs.html_page, 20_000, 6), bench.make(inputs.text_table, 20_000, 6)
    saved = bench.saved(table)
    from_html, libxml2, from_json, jansson = bench.in_turns(
        ["library", "text", "function", page], ["libxml2", page],
        ["library", "json", "function", saved], ["jansson", saved], budget=10)
    goal("HTML input", from_html[0], "libxml2", libxml2[0], 1 / 1.5)
    goal("JSON input", from_json[0], "jansson", jansson[0], 1 / 1.5)
    goal("JSON output", from_json[2], "jansson", jansson[1], 1 / 1.5)


def goals(bench: Bench) -> None:
    heading("Against the peers", "Work", "ovdiff", "Peer", "Ratio", "Goal", "Met")
    for measure in (against_duckdb, against_wc, against_perf, against_libraries):
        measure(bench)


def growth_row(bench: Bench, label: str, inputs_at: Callable[[int], Words],
               output: str = "text", grouping: str = "function", flags: Words = ()) -> None:
    """The command at each scale, the library at the first and the last, and the worst step."""
    timings = [bench.commands([bench.ovdiff, "-f", output, "-g", grouping, *flags,
                               *inputs_at(scale)])[0] for scale in SCALES]
    ends = [["library", output, grouping, *inputs_at(scale)] for scale in (SCALES[0], SCALES[-1])]
    library = ["" if flags else milliseconds(sum(bench.in_turns(end)[0])) for end in ends]
    step = max(larger.clock / smaller.clock for smaller, larger in zip(timings, timings[1:]))
    row(label, *[milliseconds(timing.clock) for timing in timings], *library,
        f"{timings[-1].megabytes:.0f} MB", f"{step:.1f}" if step <= 13 else f"**{step:.1f}**")


def growth(bench: Bench) -> None:
    heading("Growth", "Work at 1×", *[f"{scale:,}×" for scale in SCALES], "Library, 1×",
            "Library, 1,000×", "Peak memory", "Worst tenfold step")

    def rows(scale: int) -> Words:
        return [bench.make(inputs.text_table, 200 * scale, 6)]

    def runs(scale: int) -> Words:
        return [bench.make(inputs.text_table, 200, 6 * scale)]

    def pair(generator: Callable[..., None], size: int) -> Callable[[int], Words]:
        return lambda scale: [bench.make(generator, size * scale, seed) for seed in (1, 2)]

    def files(count: int) -> list[Path]:
        return [bench.make(inputs.lprof_csv, 80, seed) for seed in range(count)]

    for size, table in (("200 rows", rows), ("6 runs", runs)):
        for output in FORMATS:
            growth_row(bench, f"Table, {size}, to {output}", table, output)
        for grouping in GROUPINGS:
            growth_row(bench, f"Table, {size}, by {grouping}", table, grouping=grouping)
        growth_row(bench, f"Saved JSON, {size}",
                   lambda scale: [bench.saved(Path(str(table(scale)[0])))])
    growth_row(bench, "HTML page, 100 rows", lambda n: [bench.make(inputs.html_page, 100 * n, 6)])
    growth_row(bench, "HTML page, 3 runs", lambda n: [bench.make(inputs.html_page, 200, 3 * n)])
    growth_row(bench, "QaaS CSV, 10 builds", lambda n: [bench.make(inputs.qaas_csv, 10 * n, 1)])
    growth_row(bench, "Two lprof CSVs, 100 rows", pair(inputs.lprof_csv, 100))
    growth_row(bench, "Two perf reports, 200 rows", pair(inputs.perf_report, 200))
    growth_row(bench, "Two perf scripts, 200 samples", pair(inputs.perf_script, 200))
    growth_row(bench, "Two folded files, 100 stacks", pair(inputs.folded, 100))
    growth_row(bench, "3 inputs", lambda n: files(3 * n))
    growth_row(bench, "5 repeats a side",
               lambda n: [f"{'ab'[i % 2]}={path}" for i, path in enumerate(files(10 * n))])
    growth_row(bench, "10 parts, `--sum`",
               lambda n: [f"job={path}" for path in files(10 * n)], flags=["--sum"])


def main() -> int:
    parts = {"goals": goals, "growth": growth}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("ovdiff", type=Path)
    parser.add_argument("probe", type=Path)
    parser.add_argument("--only", choices=list(parts))
    parser.add_argument("--keep", type=Path, help="keep the inputs here, for the next time")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        work = options.keep or Path(scratch)
        work.mkdir(parents=True, exist_ok=True)
        for name, part in parts.items():
            if options.only in (None, name):
                part(Bench(options.ovdiff.resolve(), options.probe.resolve(), work.resolve()))
    return 0


if __name__ == "__main__":
    sys.exit(main())
