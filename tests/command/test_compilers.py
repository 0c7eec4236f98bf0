"""The symbols that real compilers emit fall into the functions whose source lines they have."""

import re
import subprocess

import pytest

from support import PROGRAMS, compare, experiment, need

LEVELS = ["-O0", "-O2", "-O3"]


def symbols_of(command, source, program):
    """Each function symbol that comes from the source, with its line."""
    subprocess.run([*command, "-c", "-g", "-fopenmp", source, "-o", program], cwd=program.parent,
                   check=True)
    listing = subprocess.check_output(["nm", "-l", program], text=True)
    found = re.findall(rf"^\w+ [Tt] (\S+)\t.*{source.name}:(\d+)", listing, re.M)
    return [(name, int(line)) for name, line in found]


def check(tmp_path, compilers, source, starts):
    """`starts` has the text on the first line of each function, by the name that it should get."""
    lines = source.read_text().splitlines()
    first_lines, line = {}, 0
    for name, text in starts.items():
        line = next(i for i in range(line, len(lines)) if text in lines[i]) + 1
        first_lines[name] = line
    runs = {}
    for compiler in compilers:
        for level in LEVELS:
            name = compiler[0] + level
            runs[name] = symbols_of([*compiler, level], source, tmp_path / f"{name}.out")
            rows = [(symbol, 1, 1, f"{source.name}:{at}-{at}") for symbol, at in runs[name]]
            experiment(tmp_path / name, rows, len(rows))
    result = compare(*[tmp_path / name for name in runs])
    assert sorted(row["name"] for row in result["functions"]) == sorted(starts)
    for name, symbols in runs.items():
        assert len(symbols) > len(starts)
        for symbol, at in symbols:
            owner = [function for function, first in first_lines.items() if first <= at][-1]
            held = result.function(owner)["runs"][name]["symbols"]
            assert symbol in [entry["name"] for entry in held]


# Clang names a region after its function from version 17 on; before that only its line tells.
@pytest.mark.parametrize("clang", ["clang", "clang-19"])
@pytest.mark.parametrize("language", ["c", "c++"])
def test_gcc_and_clang(tmp_path, clang, language):
    need("nm", "gcc", "g++", clang)
    check(tmp_path, [["gcc", "-x", language], [clang, "-x", language]], PROGRAMS / "regions.c",
          {name: f" {name}(" for name in ("scale", "scale_2", "norm", "main")})


def test_gfortran(tmp_path):
    need("nm", "gfortran")
    check(tmp_path, [["gfortran"]], PROGRAMS / "regions.f90",
          {"fluid::step": "subroutine step", "solid::step": "subroutine step",
           "norm": "subroutine norm", "MAIN": "program regions", "main": "use fluid"})
