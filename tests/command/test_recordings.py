"""Real recordings of real builds, held against what perf itself reads in them."""

import atexit
import collections
import functools
import os
import re
import shutil
import subprocess
import tempfile
from pathlib import Path

import pytest

from support import OVDIFF, PROGRAMS, compare, error, need, output, prose, write

COMPILERS = {
    "gcc": ["gcc"], "g++": ["g++", "-x", "c++"], "clang": ["clang"], "clang-19": ["clang-19"],
    "clang++": ["clang++", "-x", "c++"], "clang++-19": ["clang++-19", "-x", "c++"],
    "gfortran": ["gfortran"],
}
SHORT = ["2500", "0", "0"]
SCRATCH = Path(tempfile.mkdtemp(prefix="ovdiff-test-"))
atexit.register(shutil.rmtree, SCRATCH)


def source_for(compiler):
    return PROGRAMS / ("inlining.F90" if compiler == "gfortran" else "inlining.c")


def built(compiler, *flags, source=None):
    """All tests share the program, so one that changes it must work on a copy."""
    return build_once(compiler, flags, source or source_for(compiler))


@functools.cache
def build_once(compiler, flags, source):
    need(COMPILERS[compiler][0], "perf")
    path = Path(tempfile.mkdtemp(dir=SCRATCH)) / "app"
    subprocess.run([*COMPILERS[compiler], "-O2", "-g", *flags, source, "-o", path],
                   cwd=path.parent, check=True)
    return path


def copied(program, path):
    path.parent.mkdir(exist_ok=True)
    return Path(shutil.copy(program, path))


def record(path, *command, options="-N", threads=1):
    """Keeps perf's cache beside the recording. Only user code is sampled, as most users may."""
    environment = os.environ | {"HOME": str(path.parent), "OMP_NUM_THREADS": str(threads),
                                "OMP_WAIT_POLICY": "passive"}
    events = [] if "-e" in options.split() else ["-e", "cpu-clock:u"]
    events += [] if {"-c", "-F"} & set(options.split()) else ["-F", "10000"]
    done = subprocess.run(["perf", "record", "--no-bpf-event", *events, "-o", path,
                           *options.split(), "--", *command], capture_output=True, env=environment)
    if done.returncode:
        cause = "perf may not record here: " + " ".join(done.stderr.decode().split())[:200]
        (pytest.fail if os.environ.get("OVDIFF_NEED_TOOLS") else pytest.skip)(cause)
    return path


@functools.cache
def recorded(compiler, *flags, options="-N", source=None):
    program = built(compiler, *flags, source=source)
    return record(Path(tempfile.mkdtemp(dir=SCRATCH)) / "perf.data", program, *SHORT,
                  options=options)


def counts_of_perf(recording):
    """Samples and events by module and symbol. perf names some stubs wrongly, or not at all."""
    report = subprocess.check_output(
        ["perf", "report", "-i", recording, "--stdio", "-q", "--no-demangle", "--no-children",
         "-g", "none", "-t", "\t", "-F", "sample,period,dso,sym"], stderr=subprocess.DEVNULL,
        text=True)
    counts = collections.Counter()
    for line in filter(str.strip, report.splitlines()):
        samples, events, module, name = map(str.strip, line.split("\t"))
        counts[module, name[4:], "samples"] += int(samples)
        counts[module, name[4:], "events"] += int(events)
    return counts


def assert_agrees_with_perf(recording):
    result, theirs = compare(recording, "-g", "symbol", "--all"), counts_of_perf(recording)
    ours = collections.Counter()
    for symbol in result.symbols(result["baseline"]):
        for key in ("samples", "events"):
            ours[symbol["module"], symbol["name"], key] += symbol[key]

    def comparable(counts):
        """The program by symbol, and libraries as wholes, where aliases may be picked otherwise."""
        folded = collections.Counter()
        for (module, name, key), count in counts.items():
            is_own = module == "app" and not re.search(r"@plt$|^0x|^0+$|^_init$|unknown", name)
            folded[module, name if is_own else "", key] += count
        return +folded

    assert comparable(ours) == comparable(theirs) and sum(theirs.values())


def function(result, name):
    (found,) = [row for row in result["functions"]
                if row["module"] == "app" and row["name"].split("::")[-1] == name]
    return found


def share(result, name, key="coverage_pct"):
    return function(result, name)["runs"][result["baseline"]][key]


def one_sided_share(result):
    """The largest percentage of a run's own code in rows that another run lacks."""
    names = result.values("name")
    lonely = [row for row in result["functions"] if row["module"] == "app"
              and not all(row["runs"].get(name, {}).get("samples") for name in names)]
    return max(sum(row["runs"].get(name, {}).get("coverage_pct", 0) for row in lonely)
               for name in names)


def most_grown(result, name):
    """By samples, which a busy machine disturbs less than it does the clock."""
    def growth(row):
        cells = [row["runs"].get(run, {}) for run in (result["baseline"], name)]
        return cells[1].get("samples", 0) - cells[0].get("samples", 0)
    return max(result["functions"], key=growth)


@pytest.mark.parametrize("compiler", COMPILERS)
def test_a_slowed_function_is_named_whichever_side_inlined_it(tmp_path, compiler):
    calls = recorded(compiler, "-fno-inline",
                     "-fno-inline-functions-called-once" if compiler[0] == "g" else "-O2")
    slow = recorded(compiler, "-DSLOWED")
    for recording in (calls, slow):
        assert_agrees_with_perf(recording)
    as_compiled = compare(slow, "-g", "symbol")
    assert not any("mix" in symbol["name"] and symbol["samples"]
                   for symbol in as_compiled.symbols(as_compiled["baseline"]))
    saved = [write(tmp_path / name, output(path, "--json"))
             for name, path in (("calls.json", calls), ("slow.json", slow))]
    for old, new in [(calls, slow), (saved[0], slow), (calls, saved[1])]:
        result = compare(f"old={old}", f"new={new}")
        assert most_grown(result, "new") == function(result, "mix")
        assert one_sided_share(result) < 1


@pytest.mark.parametrize("compilers", [("gcc", "clang", "clang-19"),
                                       ("g++", "clang++", "clang++-19")], ids=["c", "c++"])
def test_compilers_line_up(compilers):
    builds = {name: recorded(name) for name in compilers}
    builds["lto"] = recorded(compilers[0], "-flto")
    builds["calls"] = recorded(compilers[1], "-O0")
    result = compare(*[f"{name}={path}" for name, path in builds.items()])
    assert one_sided_share(result) < 1
    assert all(cell["coverage_pct"] > 3 for name in ("mix", "stir", "sweep")
               for cell in function(result, name)["runs"].values())
    facts = {name: result.run(name)["measurements"][0] for name in builds}
    assert facts["lto"]["compiler"].startswith("GNU C") and "-flto" in facts["lto"]["flags"]
    assert all(fact["source_directories"] == str(PROGRAMS) for fact in facts.values())
    assert "clang version 19" in facts[compilers[2]]["compiler"]


@pytest.mark.parametrize("compiler", ["gcc", "g++", "clang", "clang++", "clang-19"])
def test_a_region_joins_its_parent_which_has_no_samples(compiler):
    # Debian has room for one Clang's OpenMP library, which serves them all.
    flags = ["-fopenmp"] if compiler[0] == "g" else ["-Xclang", "-fopenmp", "-l:libomp.so.5"]
    result = compare(recorded(compiler, *flags))
    # On a busy machine the runtime's waiting takes a share that cannot be foreseen.
    own = [row for row in result["functions"] if row["category"] == "application"]
    assert own[0]["name"] == "sweep"
    assert not [row["name"] for row in own if re.search("omp_|OpenMP", row["name"])]


@pytest.mark.parametrize("compiler", ["gcc", "clang++-19", "gfortran"])
def test_the_slowed_line_is_named(compiler):
    source = source_for(compiler)
    lines = source.read_text().splitlines()
    number = 1 + next(i for i, line in enumerate(lines) if "the slow line" in line)
    builds = [f"old={recorded(compiler)}", f"new={recorded(compiler, '-DSLOWED')}"]
    row = most_grown(compare(*builds, "-g", "line"), "new")
    assert row["runs"]["new"]["source"] == f"{source.name}:{number}"
    first, last = re.search(rf"loop at {source.name}:(\d+)(?:-(\d+))?",
                            prose(*builds, "--rank-by", "cpu")).groups()
    assert int(first) <= number <= int(last or first)


def test_wall_time_runs_from_the_exec_to_the_last_exit(tmp_path):
    script = f"{built('gcc')} 1000 0 20; sleep 0.02"
    recording = record(tmp_path / "perf.data", "sh", "-c", script)
    events = subprocess.check_output(["perf", "script", "-i", recording, "--show-task-events",
                                      "--ns"], text=True)
    times = re.findall(r"([\d.]+): PERF_RECORD_(?:COMM exec|EXIT)", events)
    (run,) = compare(recording)["runs"]
    assert run["wall_time_s"] == pytest.approx(float(times[-1]) - float(times[0]), abs=1e-6)
    assert run["measurements"][0]["compiler"].startswith("GNU C")


@pytest.fixture
def program():
    return built("gcc", "-fopenmp", "-fno-inline", "-fno-omit-frame-pointer")


@pytest.mark.parametrize("options", [
    "-N -z", "-N --threads", "-N --threads -z", "-N -c 200000", "-N -B", "-N --buildid-mmap",
    "-N -g --sample-cpu -d", "-N -k monotonic", "-N -e cpu-clock", "-N -e cpu-clock -z"])
def test_every_way_to_record_agrees_with_perf(tmp_path, program, options):
    script = f"{program} 1500 0 0 & {program} 0 500 0; wait"
    recording = record(tmp_path / "perf.data", "sh", "-c", script, options=options, threads=3)
    assert_agrees_with_perf(recording)
    (run,) = compare(recording, env={"PATH": "/nonexistent"})["runs"]
    assert run["threads"] >= run["processes"] >= 1 and run["wall_time_s"] > 0


def test_a_pipe_and_a_cut_one(tmp_path, program):
    content = subprocess.check_output(
        ["perf", "record", "-N", "--no-bpf-event", "-F", "10000", "-e", "cpu-clock:u", "-o", "-",
         "sh", "-c", f"{program} 2500 0 0 >/dev/null"], stderr=subprocess.DEVNULL)
    assert_agrees_with_perf(write(tmp_path / "perf.data", content))
    assert share(compare("-", stdin=content), "mix") > 3
    assert "cut short" in error("-", stdin=content[:len(content) - 1000])


def test_a_directory_needs_all_its_files(tmp_path, program):
    recording = record(tmp_path / "perf.data", program, *SHORT, options="-N --threads")
    assert "give the whole directory" in error("-", stdin=(recording / "data").read_bytes())
    (recording / "data.0").rename(recording / "data.9999")
    assert "lacks its file data.0" in error(recording)


def test_a_group_that_its_leader_samples(tmp_path, program):
    recording = record(tmp_path / "perf.data", program, *SHORT,
                       options="-N -e {cpu-clock,task-clock}:Su")
    clock, task = (compare(recording, "--event", name) for name in ("cpu-clock", "task-clock"))
    assert share(clock, "mix") > 3 and share(task, "mix") > 3
    assert clock.values("samples") == task.values("samples")


@pytest.mark.parametrize("compiler, flags, stacks", [
    ("gcc", "-fno-omit-frame-pointer", "fp"), ("gcc", "-fomit-frame-pointer", "dwarf"),
    ("clang", "-fomit-frame-pointer", "dwarf"), ("gcc", "-mstackrealign", "dwarf")])
def test_stacks(tmp_path, compiler, flags, stacks):
    recording = recorded(compiler, "-O1", "-fno-inline", flags,
                         options=f"-N -m 1024 -F 6000 --call-graph {stacks}")
    write(tmp_path / ".perfconfig", "[call-graph]\norder = caller\n")
    result = compare(recording, "--inclusive", env={"HOME": str(tmp_path)})
    assert share(result, "main", "inclusive_pct") > 90 and share(result, "main") < 5
    assert share(result, "mix", "inclusive_pct") == pytest.approx(share(result, "mix"))
    if stacks == "dwarf":
        assert share(result, "sweep", "inclusive_pct") > 90
        assert share(result, "_start", "inclusive_pct") > 90


def own_names(recording, home):
    result = compare(recording, "-g", "symbol", env={"HOME": str(home)})
    symbols = result.symbols(result["baseline"])
    return {symbol["name"] for symbol in symbols if symbol["module"] == "app"}, result.notes


@pytest.mark.parametrize("options", ["-N", "-N -z", "-N -B"])
@pytest.mark.parametrize("in_place", [False, True], ids=["relinked", "overwritten"])
def test_a_rebuilt_program_gives_no_stale_names(tmp_path, options, in_place):
    program = copied(built("gcc"), tmp_path / "app")
    recording = record(tmp_path / "perf.data", program, *SHORT, options=options)
    assert "main" in own_names(recording, tmp_path)[0]
    if not in_place:
        program.unlink()
    copied(built("gcc", "-fno-inline"), program)
    os.utime(program, (recording.stat().st_mtime + 1,) * 2)
    names, notes = own_names(recording, tmp_path)
    assert names == {"[unknown]"} and "app has changed since it was recorded" in notes


def test_a_program_that_is_rebuilt_while_perf_records_gives_no_stale_names(tmp_path):
    program = copied(built("gcc"), tmp_path / "app")
    other = copied(built("gcc", "-fno-inline"), tmp_path / "other")
    recording = record(tmp_path / "perf.data", "sh", "-c",
                       f"{program} 2500 0 0; mv {other} {program}")
    # This dates the new program within the recording, however long perf took to finish.
    os.utime(program, (recording.stat().st_mtime - 0.001,) * 2)
    names, notes = own_names(recording, tmp_path)
    assert names == {"[unknown]"} and "app has changed" in notes


def test_a_program_is_found_in_perf_s_cache_or_beside_the_recording(tmp_path):
    program = copied(built("gcc"), tmp_path / "here" / "app")
    recording = record(tmp_path / "here" / "perf.data", program, *SHORT, options="")
    (tmp_path / "there").mkdir()
    moved = shutil.copy(recording, tmp_path / "there")
    shutil.move(tmp_path / "here" / "app", tmp_path / "there")
    assert "app is missing" in own_names(recording, tmp_path)[1]
    assert "main" in own_names(recording, tmp_path / "here")[0]
    assert "main" in own_names(moved, tmp_path)[0]


@pytest.mark.parametrize("build_id", ["sha1", "md5", "none"])
def test_a_stripped_program_and_its_debug_file(tmp_path, build_id):
    need("objcopy")
    program = copied(built("gcc", f"-Wl,--build-id={build_id}"), tmp_path / "app")
    debug = tmp_path / "app.debug"
    subprocess.run(["objcopy", "--only-keep-debug", "--compress-debug-sections", program, debug],
                   check=True)
    subprocess.run(["objcopy", "--strip-all", f"--add-gnu-debuglink={debug}", program], check=True)
    recording = record(tmp_path / "perf.data", program, *SHORT)
    assert function(compare(recording), "main")["source"].startswith("inlining.c:")
    copied(built("gcc", "-fno-inline", f"-Wl,--build-id={build_id}"), debug)
    names, notes = own_names(recording, tmp_path)
    assert "[unknown]" in names and "main" not in names and "app is stripped" in notes


@pytest.mark.parametrize("compiler, flags", [
    ("gcc", "-gdwarf-4"), ("gcc", "-gsplit-dwarf"), ("gcc", "-g1"), ("gcc", "-no-pie"),
    ("gcc", "-static"), ("clang", "-gline-tables-only"), ("clang-19", "-gsplit-dwarf")])
def test_any_kind_of_debug_information_undoes_inlining(compiler, flags):
    result = compare(recorded("clang", "-O0"), recorded(compiler, flags))
    assert "-g" not in result.notes
    assert all(function(result, "mix")["runs"][name]["coverage_pct"] > 3
               for name in result.values("name"))


def test_the_lack_of_debug_information_is_said_once():
    builds = [recorded(name, "-g0") for name in ("gcc", "clang")]
    assert prose(*builds).count("Compile with -g") == 1
    compilers = [run["measurements"][0]["compiler"] for run in compare(*builds)["runs"]]
    assert "GCC" in compilers[0] and "clang" in compilers[1]


def test_the_report_does_not_replace_the_program(tmp_path):
    before = copied(built("gcc"), tmp_path / "app").read_bytes()
    recording = record(tmp_path / "perf.data", tmp_path / "app", *SHORT)
    assert "app" in error(recording, "-o", tmp_path / "app")
    assert (tmp_path / "app").read_bytes() == before


def test_march_native_is_not_spelt_out():
    flags = compare(recorded("gcc", "-march=native"))["runs"][0]["measurements"][0]["flags"]
    assert "-march=" in flags and "-O2" in flags and len(flags.split()) < 12


@pytest.mark.parametrize("compiler", ["gcc", "clang"])
def test_the_lines_of_code_that_the_linker_dropped_are_ignored(tmp_path, compiler):
    hot = ["volatile double x;", "int main(void) {", "for (long i = 0; i < 4000000; i++) {",
           "x += i * 0.5;", "x *= 0.999;", "} return 0; }", "void unused(void) {"]
    unused = [f"x = x * {i}.5 + 1;" for i in range(400)]
    source = write(tmp_path / "drop.c", "\n".join([*hot, *unused, "}"]))
    result = compare(recorded(compiler, "-ffunction-sections", "-Wl,--gc-sections", source=source),
                     "-g", "line")
    lines = {row["name"] for row in result["functions"] if row["name"].startswith("drop.c:")}
    assert lines and lines <= {f"drop.c:{number}" for number in range(2, 7)}


def remarks(recording):
    (run,) = compare(recording)["runs"]
    return [remark["kind"] for remark in run["measurements"][0].get("remarks", [])]


def test_line_tables_alone_are_named_as_the_cause_of_lost_functions():
    source = PROGRAMS / "two_norms.cpp"
    assert remarks(recorded("clang++", source=source)) == []
    assert "-gline-tables-only" in prose(recorded("clang++", "-gline-tables-only", source=source))


@pytest.mark.parametrize("section", ["info", "abbrev", "line"])
def test_damaged_debug_information_is_named(tmp_path, section):
    need("objcopy")
    junk = write(tmp_path / "junk", b"\xfe" * 300)
    subprocess.run(["objcopy", f"--update-section=.debug_{section}={junk}", built("gcc"),
                    tmp_path / "app"], check=True)
    assert remarks(record(tmp_path / "data", tmp_path / "app", *SHORT)) == ["damaged_debug_info"]


def test_debug_information_in_zstd_is_read_or_named(tmp_path):
    need("objcopy")
    if subprocess.run(["objcopy", "--compress-debug-sections=zstd", built("gcc"),
                       tmp_path / "app"]).returncode:
        pytest.skip("this objcopy has no zstd")
    recording = record(tmp_path / "data", tmp_path / "app", *SHORT)
    has_lines = "inlining.c:" in prose(recording)
    assert remarks(recording) == ([] if has_lines else ["compressed_debug_info"])


def test_a_missing_dwo_file_is_named():
    recording = recorded("gcc", "-gsplit-dwarf", "-O1")
    for split in built("gcc", "-gsplit-dwarf", "-O1").parent.glob("*.dwo"):
        split.unlink()
    assert remarks(recording) == ["missing_dwo"]


def test_debug_information_that_does_not_fit_in_memory_is_an_error(tmp_path):
    need("objcopy")
    if b"__asan_init" in Path(OVDIFF).read_bytes() or b"__tsan_init" in Path(OVDIFF).read_bytes():
        pytest.skip("a sanitizer cannot run under ulimit -v")
    with open(tmp_path / "zeroes", "wb") as zeroes:
        zeroes.truncate(100 << 20)
    program = tmp_path / "app"
    subprocess.run(["objcopy", f"--add-section=.debug_macro={zeroes.name}", built("gcc"), program],
                   check=True)
    subprocess.run(["objcopy", "--compress-debug-sections=zlib", program], check=True)
    recording = record(tmp_path / "data", program, *SHORT)

    def limited(path):
        return subprocess.run(["sh", "-c", 'ulimit -v 100000; exec "$@"', "sh", OVDIFF, path],
                              capture_output=True, text=True)

    assert "inlining.c:" in limited(recorded("gcc")).stdout
    done = limited(recording)
    assert (done.returncode, done.stdout, done.stderr) == (2, "", "ovdiff: out of memory\n")
