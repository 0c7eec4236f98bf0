"""The format of perf.data, on files whose every figure is known."""

import gzip
import os
import struct
import subprocess
from pathlib import Path

import pytest

from perf_data import (CALLCHAIN, CODE, ENABLE_ON_EXEC, FREQUENCY, KERNEL, MILLISECOND, PERIOD,
                       PROCESS, READ, REGISTERS, Event, Recording, cycles, record, words)
from support import compare, error, need, prose, write

KERNEL_TEXT = 0xffffffff81000000


def launched(*events):
    return Recording(*events).exec().map("/gone/app")


def simple(*events):
    return launched(*events).run(10, 110).exit(150)


def read(content, *options, **settings):
    """The figures of the one run, and its functions."""
    result = compare("-", *options, stdin=content, **settings)
    return result["runs"][0]["measurements"][0], result


def by_module(result, key="samples"):
    return {symbol["module"]: symbol.get(key) for symbol in result.symbols(result["baseline"])}


def by_name(result, key="samples"):
    return {symbol["name"]: symbol[key] for symbol in result.symbols(result["baseline"])}


@pytest.mark.parametrize("content", [
    simple().file(), simple().pipe(), gzip.compress(simple().file(), mtime=0),
    simple().compress().file(), simple().compress(padded_form=True).pipe(),
    simple(Event(size=64)).file(), simple(Event(size=152)).file(), simple(Event(size=152)).pipe(),
    simple(Event(size=64)).pipe(),
    simple(Event(fields=0)).file(),
    simple(Event(fields=0, period=1000, flags=FREQUENCY | ENABLE_ON_EXEC)).file(),
    simple().add(99, b"a later perf's record...", 5).file(),
], ids=["file", "pipe", "gzip", "zstd", "padded zstd", "old", "new", "new pipe", "old pipe",
        "fixed period", "no period", "new record"])
def test_every_form_gives_the_same(content):
    figures, result = read(content, env={"PATH": "/nonexistent"})
    expected = {"wall_time_s": 0.15, "cpu_time_s": 0.1, "samples": 100, "threads": 1,
                "processes": 1, "host": "node7", "processor": "Model 9",
                "command": "./app 'two words'", "date": "2023-11-14T22:13:20Z"}
    assert {key: figures.get(key) for key in expected} == expected
    assert by_module(result, "wall_time_s") == {"app": pytest.approx(0.1)}
    assert "/gone/app is missing" in result.notes


def test_threads_share_the_time_in_which_they_overlap():
    recording = launched().map("/gone/parallel", start=2 * CODE).run(0, 400)
    for thread in range(4):
        recording.run(400, 600, address=2 * CODE, thread=PROCESS + thread)
    recording.records.reverse()
    figures, result = read(recording.exit(1000).file())
    assert (figures["wall_time_s"], figures["cpu_time_s"], figures["threads"]) == (1, 1.2, 4)
    assert by_module(result, "wall_time_s") == pytest.approx({"app": 0.4, "parallel": 0.2},
                                                             abs=0.001)


def test_only_threads_that_work_are_counted():
    recording = launched().run(0, 2).run(0, 500, process=PROCESS + 1)
    recording.run(0, 20, process=PROCESS + 2).run(0, 20, process=PROCESS + 2, thread=PROCESS + 3)
    figures, _ = read(recording.exit(500).file())
    assert (figures["processes"], figures["threads"]) == (2, 3)


def test_a_run_of_hours_keeps_its_shares():
    hour = 3_600_000
    recording = launched().run(5 * hour, 5 * hour + 100).run(0, 100).exit(6 * hour)
    figures, result = read(recording.file())
    assert figures["wall_time_s"] == 6 * 3600
    assert by_module(result, "wall_time_s") == {"app": pytest.approx(0.2)}


@pytest.mark.parametrize("gigahertz", [1.2, 3, 5])
def test_cycles_tell_running_from_sleeping(gigahertz):
    recording = launched(cycles(period=int(gigahertz * MILLISECOND)))
    figures, result = read(recording.run(0, 2000).run(2500, 4500).exit(5000).file())
    assert figures["wall_time_s"] == 5
    assert by_module(result, "wall_time_s") == {"app": pytest.approx(4, rel=0.01)}


@pytest.mark.parametrize("small, large", [("cpu_atom", "cpu_core"), ("little", "big"),
                                          ("apple_icestorm_pmu", "apple_firestorm_pmu")])
def test_the_core_types_of_a_hybrid_cpu_add_up(small, large):
    recording = launched(cycles(f"{small}/cycles/P", config=10 << 32, period=2 * MILLISECOND),
                         cycles(f"{large}/cycles/P", config=4 << 32, period=3 * MILLISECOND),
                         Event("dummy:u", config=9))
    recording.run(0, 100, event=0).run(0, 100, event=1, thread=PROCESS + 1).exit(100)
    figures, result = read(recording.file())
    assert (figures["event"], figures["events"], figures["samples"]) == ("cycles", 5e8, 200)
    assert by_module(result, "wall_time_s") == {"app": pytest.approx(0.1, rel=0.02)}


def test_the_members_of_a_group_weigh_what_they_gained():
    group = {"fields": PERIOD | READ, "read_format": 4 | 8}
    recording = launched(cycles(**group), cycles("instructions", config=1, **group))
    for step in range(1, 11):
        recording.run(step, step + 1, tail=words(2, 1000 * step, 1, 70 * step, 2))
    content = recording.exit(20).file()
    assert read(content)[0]["events"] == 10000
    figures, _ = read(content, "--event", "instructions")
    assert (figures["events"], figures.get("wall_time_s"), figures["span_s"]) == (700, None, 0.009)


def test_an_event_that_was_asked_for_twice_counts_once():
    recording = launched(Event(), Event()).run(0, 10).run(0, 10, event=1).exit(10)
    assert read(recording.file())[0]["cpu_time_s"] == 0.01


def test_cycles_without_a_period_count_as_samples():
    figures, _ = read(simple(cycles(fields=0, period=1000, flags=FREQUENCY)).file())
    assert (figures["samples"], figures.get("events")) == (100, None)


def test_a_recording_that_attached_has_a_span_and_no_wall_time():
    figures, result = read(simple(Event(flags=0)).file())
    assert (figures.get("wall_time_s"), figures["span_s"]) == (None, 0.099)
    assert by_module(result, "wall_time_s") == {"app": None}


def test_a_command_that_only_sleeps_is_a_run():
    assert "no event 'cycles'" in error("-", "--event", "cycles", stdin=launched().exit(9).file())
    figures, _ = read(launched().exit(1000).file())
    assert (figures["wall_time_s"], figures["samples"]) == (1, 0)


def test_mappings_follow_forks_execs_and_time():
    child = PROCESS + 1
    recording = launched().run(0, 1).fork(5, child).map("/gone/later", time=6).run(10, 12)
    recording.run(10, 14, process=child).exec(20, child).run(20, 28, process=child)
    recording.map("/gone/other", time=30, process=child).run(30, 46, process=child).exit(50)
    recording.records.reverse()
    figures, result = read(recording.file())
    assert by_module(result) == {"app": 1 + 4, "later": 2, "[unknown]": 8, "other": 16}
    assert figures["wall_time_s"] == 0.05


def test_one_range_mapped_again_and_again():
    recording = launched()
    for step in range(3000):
        recording.map(f"/gone/{step % 3}", time=step + 0.5).run(step, step + 1)
    assert by_module(read(recording.exit(3000).file())[1]) == {"0": 1000, "1": 1000, "2": 1000}


def test_counters_that_may_take_turns_give_no_time_off_the_cpu():
    others = [cycles(f"r{config}", config=config) for config in range(1, 6)]
    figures, result = read(simple(cycles(), *others).file())
    assert (figures["wall_time_s"], by_module(result, "wall_time_s")) == (0.15, {"app": 0.15})


def test_lost_samples_count_once_and_are_not_taken_for_sleep():
    figures, result = read(simple().lose(30).lose(20).add(13, words(50), 150).file())
    assert (figures["lost_samples"], figures["wall_time_s"]) == (50, 0.15)
    assert by_module(result, "wall_time_s") == {"app": 0.15}


def test_throttling_matters_when_it_is_long():
    assert "undercounted" not in read(simple().throttle(20, 20.1).file())[0]
    figures, result = read(simple().throttle(20, 24).throttle(30, 34).file())
    assert figures["undercounted"] and "throttled" in result.notes


def test_a_command_that_outlives_perf_has_no_wall_time():
    figures, result = read(launched().run(0, 100).file())
    assert figures["undercounted"] and "wall_time_s" not in figures
    assert "perf stopped before the command ended" in result.notes


@pytest.mark.parametrize("form", ["file", "pipe"])
@pytest.mark.parametrize("compressed", [False, True])
def test_a_cut_anywhere_is_an_error(form, compressed):
    recording = launched().run(0, 3).exit(5)
    content = getattr(recording.compress(piece=50) if compressed else recording, form)()
    for length in [*range(8, len(content), 53), len(content) - len(recording.records[-1])]:
        assert "stdin: " in error("-", stdin=content[:length])


def test_damage_is_named():
    whole = simple().file()
    assert "perf was killed" in error("-", stdin=whole[:48] + words(0) + whole[56:])
    assert "header makes no sense" in error("-", stdin=b"PERFILE2" + bytes(200))
    for damage, cause in [(bytes(64), "a record makes no sense"),
                          (record(9, words(1, CODE)), "a sample is too short"),
                          (record(81, b"not zstd"), "cannot be unpacked")]:
        recording = simple()
        recording.records.insert(5, damage)
        assert cause in error("-", stdin=recording.file())
    endless = launched(Event(fields=CALLCHAIN)).run(0, 1, tail=words(1 << 61)).exit(1)
    assert "a sample is too short" in error("-", stdin=endless.file())


def test_a_kernel_is_named_from_its_cached_list_wherever_it_was_loaded(tmp_path):
    lines = [(0, "T _text"), (0x100, "t alias"), (0x100, "T schedule"), (0x200, "T _etext"),
             (0x20000, "t nfs_read\t[nfs_v4]")]
    write(tmp_path / ".build-id" / "ab" / ("cd" * 19) / "kallsyms",
          "".join(f"{KERNEL_TEXT + at:x} {rest}\n" for at, rest in lines))

    def names(start, build_id="ab" + "cd" * 19):
        recording = launched().map("[kernel.kallsyms]_text", start=start, offset=start, mode=KERNEL)
        recording.map("/lib/modules/nfs-v4.ko.xz", start=start + 0x20000, mode=KERNEL)
        recording.build_ids["[kernel.kallsyms]"] = build_id
        recording.run(0, 3, start + 0x110, mode=KERNEL).run(3, 5, start + 0x20010, mode=KERNEL)
        _, result = read(recording.exit(5).file(), env={"PERF_BUILDID_DIR": str(tmp_path)})
        return {(symbol["name"], symbol["module"]) for symbol in result.symbols("stdin")}

    assert names(KERNEL_TEXT) == {("schedule", "[kernel.kallsyms]"), ("nfs_read", "[nfs_v4]")}
    assert names(KERNEL_TEXT + 0x400000) == {("schedule", "[kernel.kallsyms]"),
                                             ("[unknown]", "[nfs_v4]")}
    assert {name for name, _ in names(KERNEL_TEXT, "ee" * 20)} == {"[unknown]"}


def test_jit_code_is_named_unless_its_map_is_newer(tmp_path):
    process = PROCESS + os.getpid()
    listing = write(Path(f"/tmp/perf-{process}.map"), f"{CODE:x} 20 JS:*add a.js:1\n0x0 0 cut")
    try:
        recording = Recording().exec(0, process).map("//anon", process=process)
        recording.run(0, 3, process=process).run(3, 4, CODE + 0x20, process=process)
        path = write(tmp_path / "perf.data", recording.exit(5, process).file())
        assert by_name(compare(path)) == {"JS:*add a.js:1": 3, "[unknown]": 1}
        os.utime(path, (1e9, 1e9))
        assert by_name(compare(path)) == {"[unknown]": 4}
    finally:
        listing.unlink()


def test_a_mapped_pipe_is_not_opened(tmp_path):
    os.mkfifo(tmp_path / "fifo")
    _, result = read(Recording().exec().map(tmp_path / "fifo").run(0, 5).exit(5).file())
    assert "fifo is missing, or cannot be read" in result.notes


def test_a_hardware_trace_goes_through_perf_without_its_configuration(tmp_path):
    recording = simple()
    recording.records.insert(3, record(71, words(16, 0, 0) + struct.pack("<4I", 0, 0, 0, 0)))
    recording.records.insert(4, b"the trace itself")
    path = write(tmp_path / "a; b.data", recording.file())
    environment = {"PATH": str(tmp_path), "PERF_CONFIG": "mine", "DEBUGINFOD_URLS": "somewhere"}
    assert "takes perf, since it holds a hardware trace" in error(path, env=environment)
    perf = write(tmp_path / "perf", '#!/bin/sh\necho "no decoder" >&2\nexit 1\n')
    perf.chmod(0o755)
    assert "perf script failed: no decoder" in error(path, env=environment)
    sample = f"{250000:10} cpu-clock:  {401000:16} f$DEBUGINFOD_URLS ($PERF_CONFIG)"
    write(perf, f'#!/bin/sh\necho "{sample}"\n')
    result = compare(path, env=environment)
    assert (by_name(result), by_module(result)) == ({"f": 1}, {"null": 1})
    assert result.values("wall_time_s") == [0.15] and "inlining is not undone" in result.notes


def test_sleep_is_slower_and_off_the_cpu(tmp_path):
    result = compare(write(tmp_path / "old", simple().file()),
                     write(tmp_path / "new", launched().run(1510, 1610).exit(1650).file()))
    assert result.run("new")["verdict"] == "slower"
    assert result.run("new")["contributions"][0]["name"] == "off the CPU"
    assert result.run("new")["contributions"][0]["delta"] == pytest.approx(1.5)


def test_three_events_on_a_hybrid_cpu_do_not_take_turns():
    events = [cycles(f"{core}/{name}/", config=config | number << 32, period=3 * MILLISECOND)
              for config, name in enumerate(["cycles", "instructions", "cache-references"])
              for number, core in enumerate(["cpu_atom", "cpu_core"])]
    _, result = read(simple(*events).file())
    assert by_module(result, "wall_time_s") == {"app": pytest.approx(0.1, rel=0.02)}


@pytest.mark.parametrize("was_forked_here", [True, False])
def test_a_later_piece_of_switched_output_has_no_wall_time(was_forked_here):
    child = PROCESS + 1
    recording = Recording().map("/gone/app", time=-1000).run(0, 500)
    if was_forked_here:
        recording.fork(10, child)
    recording.exec(11, child).map("/gone/sleep", 12, child).exit(20, child)
    figures, _ = read(recording.file())
    assert (figures.get("wall_time_s"), figures["span_s"]) == (None, 0.499)


def test_a_setuid_program_is_not_taken_for_a_fast_one(tmp_path):
    child = PROCESS + 1
    plain = write(tmp_path / "plain", simple().file())
    started = launched().run(0, 1).fork(1, child).exec(2, child).exit(2.01, child).exit(150)
    result = compare(plain, write(tmp_path / "started", started.file()), "--rank-by", "cpu")
    assert (result["basis"], result.run("started")["verdict"]) == ("wall_time", "tie")
    assert "setuid" in result.notes
    assert result.values("wall_time_s") == [0.15, 0.15]
    result = compare(plain, write(tmp_path / "direct", Recording().exec().exit(0.01).file()))
    assert result.values("rank") == [None, None] and "setuid" in result.notes
    assert result.values("wall_time_s") == [0.15, None]


USER_CONTEXT = 2**64 - 512
LINKED_PROGRAMS = {
    "aarch64": "nop",
    "ppc64le": "nop\n.cfi_def_cfa_offset 400\nnop\n.cfi_offset 65, 16",
}


@pytest.fixture(scope="module")
def linked_programs(tmp_path_factory):
    """Each has four functions of 256 bytes. On POWER they make a frame, then save the link."""
    need("clang", "ld.lld")
    directory = tmp_path_factory.mktemp("linked")
    for architecture, prologue in LINKED_PROGRAMS.items():
        source = "".join(f".type {name},@function\n{name}:\n.cfi_startproc\n{prologue}\n"
                         f"nop\n.p2align 8\n.cfi_endproc\n.size {name},256\n"
                         for name in ("leaf", "caller", "main", "stale"))
        subprocess.run(["clang", f"--target={architecture}-linux-gnu", "-fuse-ld=lld", "-nostdlib",
                        "-static", "-Wl,-e0,--image-base=0,-Ttext=0x10000", "-x", "assembler", "-",
                        "-o", directory / architecture], input=source.encode(), check=True)
    return directory


LEAF, CALLER, MAIN, STALE = (CODE + 256 * index + 12 for index in range(4))


@pytest.mark.parametrize("architecture, link, chain", [
    ("aarch64", CALLER, [LEAF, MAIN]),
    ("aarch64", CALLER, [LEAF, CALLER, MAIN]),
    ("aarch64", LEAF, [LEAF, CALLER, MAIN]),
    ("aarch64", 42, [LEAF, CALLER, MAIN]),
    ("ppc64le", None, [CODE, CALLER, MAIN]),
    ("ppc64le", None, [CODE + 4, CALLER, STALE, MAIN]),
    ("ppc64le", None, [LEAF, CALLER, CALLER, MAIN]),
    ("ppc64le", None, [LEAF, LEAF, CALLER, MAIN]),
], ids=["no frame", "frame", "after a call", "used for data", "POWER no frame",
        "POWER link not saved", "POWER frame", "POWER after a call"])
def test_the_link_register_names_a_caller_only_where_it_holds_one(linked_programs, architecture,
                                                                  link, chain):
    event = Event(fields=PERIOD | CALLCHAIN | (REGISTERS if link else 0), registers=1 << 30)
    recording = Recording(event).exec().map(linked_programs / architecture, offset=CODE)
    recording.architecture = architecture
    tail = words(len(chain) + 1, USER_CONTEXT, *chain) + (words(2, link) if link else b"")
    _, result = read(recording.run(0, 5, chain[0], tail=tail).exit(5).file(), "--inclusive")
    paths = result["call_paths"]
    assert [paths["frames"][node[1]]["name"] for node in paths["trees"][0]["nodes"]] == [
        "main", "caller", "leaf"]


@pytest.mark.parametrize("name, is_said", [("cpu-clock:u", True), ("cpu-clock", False)])
def test_cpu_time_without_the_kernel_says_so(tmp_path, name, is_said):
    result = compare(write(tmp_path / "old", simple(Event(name)).file()),
                     write(tmp_path / "new", launched(Event(name)).run(0, 106).exit(570).file()),
                     "--rank-by", "cpu")
    assert ("time in the kernel" in result.notes) == is_said


def test_a_stripped_runtime_needs_no_note():
    runtime = next(Path("/usr/lib").glob("**/libgomp.so.1"), None)
    if not runtime:
        pytest.skip("libgomp is not installed")
    _, result = read(Recording().exec().map(runtime).run(0, 100).exit(100).file())
    assert (by_module(result), result.notes) == ({"libgomp.so.1": 100}, "")


def test_a_remainder_is_not_the_main_loss_beside_a_larger_one_that_is_in_doubt(tmp_path):
    old = write(tmp_path / "old", launched().run(0, 5).exit(5.1).file())
    new = write(tmp_path / "new", launched().run(0, 7).exit(7.5).file())
    report = prose(old, new)
    assert "new is slower" in report and "most off the CPU" not in report
