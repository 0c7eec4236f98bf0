"""ovdiff in turns with what a user would otherwise run."""

import shutil
from pathlib import Path

import inputs
import other_inputs
import recordings
from timing import Bench, Words, heading, milliseconds, row

QUERY = Path(__file__).resolve().parent / "same-work.sql"
BUDGET = 4


def ratio(ours: float, theirs: float) -> str:
    if ours <= theirs:
        return f"{theirs / ours:.1f} times as fast"
    return f"{ours / theirs:.1f} times its time"


def against(bench: Bench, work: str, arguments: Words, peer: str, command: Words) -> None:
    if not shutil.which(str(command[0])):
        row(work, "", "", "", peer, "not installed", "", "")
        return
    ours, theirs = bench.commands([bench.ovdiff, *arguments], command, budget=BUDGET, fewest=3)
    row(work, milliseconds(ours.clock), milliseconds(ours.cpu), f"{ours.megabytes:.0f} MB", peer,
        milliseconds(theirs.clock), milliseconds(theirs.cpu), ratio(ours.clock, theirs.clock))


def size(*paths: Path) -> str:
    return f"{sum(path.stat().st_size for path in paths) / 1e6:.0f} MB"


def tables(bench: Bench) -> None:
    for rows, dense, label in ((200, 0, ""), (200_000, 0, ""), (200_000, 1, " with no NA")):
        table = bench.make(inputs.text_table, rows, 6, dense)
        against(bench, f"Table, {rows:,} rows{label}", [table], "DuckDB",
                ["duckdb", "-cmd", f"set variable path = '{table}'", "-f", QUERY])


def json_output(bench: Bench) -> None:
    """The two write documents of different sizes, so the ratio is of bytes a second."""
    if not shutil.which("duckdb"):
        return
    table = bench.make(inputs.text_table, 200_000, 6, 0)
    own, peers = table.with_name("ovdiff.json"), table.with_name("duckdb.json")
    query = QUERY.read_text().replace(" limit 20;", "")
    ours, theirs, reading = bench.commands(
        [bench.ovdiff, table, "-o", own],
        ["duckdb", "-c", f"set variable path = '{table}'; copy ({query}) to '{peers}'"],
        [bench.ovdiff, own], budget=BUDGET, fewest=3)
    their_pace = theirs.clock / peers.stat().st_size
    for work, cost in ((f"Writing {size(own)} of JSON", ours), ("Reading it back", reading)):
        row(work, milliseconds(cost.clock), milliseconds(cost.cpu), f"{cost.megabytes:.0f} MB",
            f"DuckDB, writing {size(peers)}", milliseconds(theirs.clock), milliseconds(theirs.cpu),
            ratio(cost.clock / own.stat().st_size, their_pace) + ", per byte")


def stacks(bench: Bench) -> None:
    script = bench.make(inputs.perf_script, 270_000, 1)
    work = f"`perf script`, {size(script)}"
    against(bench, work, [script], "`wc -l`", ["wc", "-l", script])
    for label, options in (("with call paths", ["--inclusive"]), ("to HTML", ["-f", "html"])):
        against(bench, f"The same {label}", [script, *options], "ovdiff without",
                [bench.ovdiff, script])


def against_perf(bench: Bench, work: str, pair: list[Path], *options: str) -> None:
    against(bench, work, [*pair, *options], "`perf diff`", ["perf", "diff", *pair])


def profiles(bench: Bench) -> None:
    if recordings.possible(bench):
        large = recordings.scaled(bench, 1000)
        short = recordings.pair(bench, recordings.STEPS_A_SECOND, 4000)
        against_perf(bench, f"Two perf.data, {size(*large)}", large)
        against_perf(bench, "The same with call paths", large, "--inclusive")
        against_perf(bench, "Two perf.data of about a second", short)
    else:
        row("Two perf.data", "", "", "", "`perf diff`", "perf may not record here", "", "")
    calls = bench.make(other_inputs.callgrind, 20_000)
    against(bench, f"callgrind, {size(calls)}", [calls], "`callgrind_annotate`",
            ["callgrind_annotate", calls])
    looped, plain = ([bench.make(inputs.experiment, 100, seed, loops) for seed in (1, 2)]
                     for loops in (3, 0))
    against(bench, "Two experiments, 300 loops", looped, "ovdiff without", [bench.ovdiff, *plain])


def libraries(bench: Bench) -> None:
    page = bench.make(inputs.html_page, 10_000, 6)
    saved = bench.saved(bench.make(inputs.text_table, 20_000, 6, 0))
    from_html, libxml2, from_json, jansson = bench.in_turns(
        ["library", "text", "--", page], ["libxml2", page], ["library", "json", "--", saved],
        ["jansson", saved], budget=BUDGET, fewest=3)
    for work, ours, peer, theirs in (("Reading HTML", from_html[0], "libxml2", libxml2[0]),
                                     ("Reading JSON", from_json[0], "jansson", jansson[0]),
                                     ("Writing JSON", from_json[2], "jansson", jansson[1])):
        row(work, milliseconds(ours), "", "", peer, milliseconds(theirs), "", ratio(ours, theirs))


def measure(bench: Bench) -> None:
    heading("Against other tools", "Work", "Clock", "CPU", "Memory", "Peer", "Its clock",
            "Its CPU", "By the clock")
    for part in (tables, json_output, stacks, profiles, libraries):
        part(bench)
