"""What the report says of the loops in a recording's machine code.

The kernels are really compiled. Their samples are generated, on the instructions that objdump shows
and in the ratio that real runs had, so no test depends on this processor or on a clock.
"""

import functools
import os
import platform
import re
import shutil
import subprocess

import pytest

from perf_data import CODE, Recording
from support import PROGRAMS, compare, need, output, prose, write

KERNELS = PROGRAMS / "kernels"
LIBRARY = CODE + 0x100000
pytestmark = pytest.mark.skipif(platform.machine() != "x86_64", reason="the kernels are for x86-64")


@functools.lru_cache(maxsize=None)
def disassemble(program):
    """Returns each function's instructions, as pairs of an address and a text."""
    text = subprocess.check_output(["objdump", "-d", "--no-show-raw-insn", program], text=True)
    return {name: [(int(address, 16), words) for address, words in
                   re.findall(r"(?m)^ +(\w+):\t(.*)", body)]
            for name, body in re.findall(r"(?s)<([\w.]+)>:\n(.*?)(?:\n\n|$)", text)}


def loop_addresses(program, kind):
    """Picks the kernel's longest branch-free loop of a kind: "scalar", "xmm" or "ymm"."""
    code, loops = disassemble(program)["kernel"], []
    for end, words in code:
        target = re.match(r"j(?!mp)\w+ +(\w+) <", words)
        body = [entry for entry in code if target and int(target[1], 16) <= entry[0] <= end]
        text = "\n".join(words for _, words in body)
        is_packed = re.search(r"(?m)^v?((add|mul|div|sub)ps|movups .*\()", text)
        own_kind = "ymm" if "ymm" in text else "xmm" if is_packed else "scalar"
        if own_kind == kind and len(re.findall(r"(?m)^(j|ret)", text)) == 1:
            loops.append([address for address, _ in body])
    return max(loops, key=len)


@pytest.fixture(scope="session")
def build(tmp_path_factory):
    directory = tmp_path_factory.mktemp("kernels")

    @functools.lru_cache(maxsize=None)
    def compiled(source, command):
        need("objdump", command.split()[0])
        program = directory / str(compiled.cache_info().misses) / "kernel"
        program.parent.mkdir()
        # Text is shown only from a source that is older than the recording.
        copy = shutil.copy(KERNELS / source, program.parent)
        os.utime(copy, (0, 0))
        subprocess.run([*command.split(), "-g", "-shared", "-nostdlib", "-I", KERNELS, copy,
                        "-o", program], check=True)
        return program

    return compiled


@pytest.fixture
def recorded(build, tmp_path):
    def recording_of(name, source, command, **milliseconds):
        """Each keyword is a kind of loop, or a function of the kernel or of the library."""
        program, library = build(source, command), build("library.c", "gcc")
        recording, now = Recording().exec().map(program).map(library, start=LIBRARY), 0
        for where, count in milliseconds.items():
            if where in disassemble(library):
                addresses = [LIBRARY + disassemble(library)[where][0][0]]
            elif where in disassemble(program):
                addresses = [CODE + address for address, words in disassemble(program)[where]
                             if "nop" not in words]
            else:
                addresses = [CODE + address for address in loop_addresses(program, where)]
            for i in range(now, now + count):
                recording.run(i, i + 1, addresses[i % len(addresses)])
            now += count
        return write(tmp_path / name, recording.exit(now).file())

    return recording_of


AVX = "gcc -O3 -mavx2"
NARROW, WIDE = (f"{AVX} -mprefer-vector-width={bits}" for bits in (128, 256))
FEW_REGISTERS = " ".join(f"-ffixed-xmm{number}" for number in range(8, 16))
IDLE = ("It ran as scalar code and now runs in 256-bit vectors. In a its 256-bit version hardly "
        "runs: the arrays may overlap, or the loop may be too short for it.")

# A case is a source, two builds with the milliseconds in their code, the causes, and some words.
CASES = {
    "vectorised": ("triad.c", "gcc -O2", dict(scalar=1200), "gcc -O3", dict(xmm=200),
                   ["vectorization"], "its loop at triad.c:6-7 fell from 1.200 s to 0.200 s. It "
                   "was scalar and is now fully vectorised at 128 bits, 4 elements a pass."),
    "width": ("poly.c", NARROW, dict(xmm=980), WIDE, dict(ymm=500), ["vector_width"],
              "It now uses 256-bit vectors, against 128."),
    "fma": ("recur.c", "gcc -O2 -mavx2", dict(scalar=900), "gcc -O2 -mavx2 -mfma", dict(scalar=600),
            ["fma"], "It is scalar in both builds. It now uses FMA."),
    "reduction": ("reduce.c", "clang -O3 -mavx2", dict(scalar=1000), "clang -O3 -mavx2 -ffast-math",
                  dict(ymm=50), ["vectorization"],
                  "It was scalar and is now fully vectorised at 256 bits, 32 elements a pass."),
    "reduction-in-order": ("reduce.c", AVX, dict(ymm=970), f"{AVX} -ffast-math", dict(ymm=100),
                           ["reduction_order"],
                           "It added the lanes of its vectors one by one and now adds them at "
                           "once."),
    "reciprocal": ("divide.c", "clang -O3", dict(xmm=940), "clang -O3 -freciprocal-math",
                   dict(xmm=300), ["division"], "is not the cause. It no longer divides."),
    "libmvec": ("sine.c", AVX, dict(scalar=60, sinf=940), f"{AVX} -ffast-math",
                dict(ymm=10, _ZGVdN8v_sinf=110), ["call"],
                "It was called for each element, and is now called for 8 elements at a time at "
                "sine.c:7-8."),
    "alias": ("alias.c", "clang -O3 -mavx2", dict(scalar=1070), AVX, dict(ymm=200),
              ["scalar_version"], IDLE),
    "remainder": ("short.c", "clang -O3 -mavx2", dict(scalar=930),
                  "clang -O3 -mavx2 -fno-unroll-loops", dict(scalar=160, ymm=140),
                  ["scalar_version"], IDLE),
    "call": ("call.c", "gcc -O2 -fno-inline", dict(blend=800, scalar=200), "gcc -O2",
             dict(scalar=400), ["call"], "together with kernel, it fell from 1.000 s to 0.400 s. "
             "It was called, and is now inlined in a loop at call.c:12."),
    "gather": ("gather.c", "clang -O3 -march=skylake -fno-vectorize", dict(scalar=720),
               "clang -O3 -march=skylake", dict(ymm=1000), ["gather"],
               "to 1.000 s. It now uses vector gathers or scatters, which can be slower than "
               "scalar code."),
    "spill": ("spill.c", f"gcc -O2 -fno-tree-vectorize {FEW_REGISTERS}", dict(scalar=1100),
              "gcc -O2 -fno-tree-vectorize", dict(scalar=500), ["instructions", "stack_accesses"],
              "and 0 stack references against 14."),
    "memset": ("zero.c", "gcc -O2 -fno-tree-loop-distribute-patterns", dict(scalar=1040), "gcc -O2",
               dict(memset=150), ["call"],
               "A call seems to take its place, as b spends 0.1500 s more in memset."),
    "unroll": ("unroll.c", "gcc -O2", dict(scalar=1210), "gcc -O2 -funroll-loops",
               dict(scalar=1000), ["unrolling"], "It went from 1 to 8 elements a pass."),
    "memory-bound": ("triad.c", NARROW, dict(xmm=2760), WIDE, dict(ymm=3000), [], None),
    "memory-bound-scalar": ("triad.c", "gcc -O2 -mavx2", dict(scalar=2320), AVX, dict(ymm=2000), [],
                            "the change is close to the noise of one measurement."),
    "identical": ("recur.c", "gcc -O2", dict(scalar=1000), "gcc -O3", dict(scalar=1000), [], None),
    "identical-with-more-work": ("recur.c", "gcc -O2", dict(scalar=500), "gcc -O3",
                                 dict(scalar=1000), ["same_code"],
                                 "Its instructions are the same in both builds (scalar), so look "
                                 "to memory, the amount of work, alignment, or noise."),
    "fortran-nest": ("stencil.f90", "gfortran -O2", dict(scalar=1020), "gfortran -O3 -mavx2",
                     dict(ymm=200), ["vectorization"], "at 256 bits, 8 elements a pass."),
    "fortran-array": ("dot.f90", "gfortran -O2", dict(scalar=850), "gfortran -Ofast", dict(xmm=200),
                      ["vectorization"], "at 128 bits, 4 elements a pass."),
}


def pair(recorded, case):
    source, first, first_times, second, second_times, *_ = CASES[case]
    return (recorded("a", source, first, **first_times),
            recorded("b", source, second, **second_times))


@pytest.mark.parametrize("case", CASES)
def test_a_known_difference_is_named_in_both_directions(recorded, case):
    *_, kinds, words = CASES[case]
    first, second = pair(recorded, case)
    result = compare(first, second)
    assert [cause["kind"] for cause in result["causes"]] == kinds
    assert [cause["kind"] for cause in compare(second, first)["causes"]] == kinds
    assert not words or result["explanations"][1].endswith(words)


def test_a_small_difference_is_not_the_whole_cause_of_a_large_change(recorded):
    assert "It now uses FMA, which cannot be the whole cause." in prose(
        recorded("a", "recur.c", "gcc -O2 -mavx2", scalar=1000),
        recorded("b", "recur.c", "gcc -O2 -mavx2 -mfma", scalar=200))


def test_repeats_support_a_cause_that_single_runs_do_not(recorded):
    builds = [("a", "gcc -O2", 250), ("b", "gcc -O2 -funroll-loops", 220)]
    inputs = [f"{name}={recorded(f'{name}{repeat}', 'unroll.c', command, scalar=time + repeat)}"
              for name, command, time in builds for repeat in range(8)]
    assert [cause["kind"] for cause in compare(*inputs)["causes"]] == ["unrolling"]
    assert compare(inputs[0], inputs[8])["causes"] == []


def test_a_recording_has_both_loops_and_lines(recorded):
    inputs = pair(recorded, "remainder")
    loop = compare(*inputs, "-g", "loop").function("short.c:6-7")["runs"]
    assert [(run["time_s"], run["vector_bits"]) for run in loop.values()] == [(0.93, 0), (0.3, 256)]
    lines = compare(*inputs, "-g", "line")["functions"]
    assert {"short.c:6", "short.c:7"} <= {row["name"] for row in lines}


def test_saved_json_explains_a_change_without_the_binaries(recorded, tmp_path):
    inputs, saved = pair(recorded, "alias"), []
    for path in inputs:
        saved.append(write(tmp_path / "saved" / f"{path.name}.json", output(path, "--json")))
    result = compare(*saved)
    assert result["explanations"][1].endswith(IDLE)
    assert result["loops"] == compare(*inputs)["loops"] and result["loops"][0]["code"]


@pytest.mark.parametrize("damage, words", [
    ("processor", "ovdiff decodes only x86-64 code"), ("instruction", "ovdiff cannot decode")])
def test_code_that_cannot_be_decoded_keeps_its_lines(build, tmp_path, damage, words):
    original = build("triad.c", "gcc -O2")
    content, loop = bytearray(original.read_bytes()), loop_addresses(original, "scalar")
    machine_at, aarch64, no_instruction = 18, 183, 0x06
    if damage == "processor":
        content[machine_at] = aarch64
    else:
        content[loop[-1]] = no_instruction
    recording = Recording().exec().map(write(tmp_path / "kernel", bytes(content)))
    recording.run(0, 100, CODE + loop[0]).exit(100)
    result = compare(write(tmp_path / "a", recording.file()), "-g", "line")
    assert words in result.notes and "loops" not in result and result.function("triad.c:7")


def test_function_puts_the_hottest_loop_side_by_side(recorded):
    text = prose(*pair(recorded, "fma"), "--function", "kernel")
    assert re.search(r"Lines of recur.c:7-9 a Instructions b Instructions Source "
                     r"7 0.450 3 0.\d+ 3 for \(long i = 0; i < n; i\+\+\) { "
                     r"8 0.300 2 0.\d+ \d x = x \* s \+ b\[i\];", text)
    assert re.search(r" 8 vmulss xmm\d, xmm\d, xmm\d .*vfmadd", text)
    assert "the same instructions" not in text
    assert "the same instructions" in prose(*pair(recorded, "identical"), "--function", "kernel")


def test_side_by_side_follows_an_edit(recorded, tmp_path):
    text = (KERNELS / "recur.c").read_text().replace("        a[i] = x;", "\n        a[i] = x;")
    edited = write(tmp_path / "new" / "recur.c", "\n" + text)
    shown = prose(recorded("a", "recur.c", "gcc -O2", scalar=600),
                  recorded("b", edited, "gcc -O2", scalar=600), "--function", "kernel")
    assert "8 (now 9) 0.200 2 0.200 2 x = x * s + b[i]; 9 (now 11) 0.100 1 0.100 1 a[i]" in shown
