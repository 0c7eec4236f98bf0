"""How much machine time --lockstep and hyperfine need to measure a change equally well."""

import json
import shlex
import shutil
import statistics
import subprocess
import sys
import time
from dataclasses import dataclass
from pathlib import Path

import recordings
from timing import Bench, heading, row

TRIALS = 10
ROUNDS = 4
ALLOCATE = "for i in range({}): d = {{str(k): [k] for k in range(100000)}}"


@dataclass
class Method:
    """The change that each trial measured, in percent, and the seconds that it took."""
    changes: list[float]
    seconds: list[float]

    @property
    def error(self) -> float:
        return statistics.stdev(self.changes)

    @property
    def cost(self) -> float:
        """An error falls with the root of the time, so this is the time for an error of 1%."""
        return statistics.mean(self.seconds) * self.error ** 2

    def mean(self) -> str:
        half_width = 2.26 * self.error / len(self.changes) ** 0.5  # Student's t for ten trials
        return f"{statistics.mean(self.changes):+.1f}% ± {half_width:.1f}"


def run_trial(bench: Bench, path: Path, commands: list[str]) -> None:
    """Both tools warm up once, and then run each command equally often."""
    export = path.with_suffix(".json")
    start = time.monotonic()
    subprocess.run(["hyperfine", "-N", "--warmup=1", f"--runs={ROUNDS}", f"--export-json={export}",
                    *commands], check=True, capture_output=True)
    middle = time.monotonic()
    report = subprocess.check_output([str(bench.ovdiff), "--record", "--lockstep", "--json",
                                      f"--repeats={ROUNDS}", *commands])
    end = time.monotonic()
    before, after = [result["mean"] for result in json.loads(export.read_text())["results"]]
    path.write_text(json.dumps({
        "hyperfine": [100 * (after / before - 1), middle - start],
        "lockstep": [json.loads(report)["runs"][1]["delta_pct"], end - middle]}))


def compare(bench: Bench, title: str, commands: list[str]) -> None:
    trials = []
    for number in range(TRIALS):
        path = bench.work / f"lockstep-{title.split()[0]}-{number}"
        if not path.exists():
            run_trial(bench, path, commands)
        trials.append(json.loads(path.read_text()))
    whole, sliced = [Method([trial[tool][0] for trial in trials],
                            [trial[tool][1] for trial in trials])
                     for tool in ("hyperfine", "lockstep")]
    row(title, *[cell for method in (whole, sliced) for cell in (
        method.mean(), f"{method.error:.1f}% in {statistics.mean(method.seconds):.1f} s")],
        f"{whole.cost / sliced.cost:.1f}")


def cache_program(path: Path, scattered: int) -> None:
    subprocess.run(["cc", "-O2", *["-DSCATTERED"] * scattered, "-o", str(path),
                    str(Path(__file__).with_name("cache.c"))], check=True)


def measure(bench: Bench) -> None:
    heading("Lockstep against hyperfine", "Program", "hyperfine's change", "Its error",
            "Lockstep's change", "Its error", "Times less machine time")
    if not shutil.which("hyperfine") or not recordings.possible(bench):
        row("hyperfine or perf is missing", *[""] * 5)
        return
    compare(bench, "Python that allocates",
            [shlex.join([sys.executable, "-c", ALLOCATE.format(count)]) for count in (20, 21)])
    compare(bench, "C that fills the cache",
            [f"{bench.make(cache_program, scattered)} 1200" for scattered in (0, 1)])
