"""Holds the source and docs/architecture.md to each other."""

import re
import subprocess
from collections import defaultdict
from pathlib import Path

import pytest

from support import OVDIFF, ROOT, need

PAGE = (ROOT / "docs/architecture.md").read_text()
ROWS = re.findall(r"(?m)^\| `src/(\w+)` \|.*\|(.*)\|$", PAGE)
MAY_USE = {folder: {folder, *re.findall(r"\w+", others)} for folder, others in ROWS}


@pytest.fixture(scope="module")
def symbols():
    """The folder that defines each symbol, and the symbols that each folder's objects need."""
    need("nm")
    folder_of, needs = {}, defaultdict(set)
    objects = sorted((Path(OVDIFF).parent / "src" / "libovdiff-core.a.p").glob("*.o"))
    sources = {str(path.relative_to(ROOT / "src")).replace("/", "_") + ".o"
               for path in (ROOT / "src").rglob("*.c")}
    listing = subprocess.check_output(["nm", "-gAP", *(o for o in objects if o.name in sources)])
    for path, name, kind in re.findall(r"(?m)^(.*): (\S+) (\w)", listing.decode()):
        folder = Path(path).name.split("_")[0]
        if kind == "U":
            needs[folder].add(name)
        else:
            folder_of[name] = folder
    assert folder_of["ovdiff_compare"] == "api"
    return folder_of, needs


def test_the_table_lists_every_folder():
    assert set(MAY_USE) == {path.name for path in (ROOT / "src").iterdir() if path.is_dir()}


@pytest.mark.parametrize("folder", MAY_USE)
def test_a_folder_includes_only_what_its_row_names(folder):
    for path in (ROOT / "src" / folder).rglob("*.[ch]"):
        assert set(re.findall(r'#include "(\w+)/', path.read_text())) <= MAY_USE[folder], path


@pytest.mark.parametrize("folder", sorted(set(MAY_USE) - {"cli"}))
def test_a_folder_calls_only_what_its_row_names(symbols, folder):
    """Includes do not show the calls that go through the public header."""
    folder_of, needs = symbols
    assert needs[folder]
    assert {name for name in needs[folder]
            if folder_of.get(name, folder) not in MAY_USE[folder]} == set()


@pytest.mark.parametrize("folder", ["report", "write"])
def test_reports_open_no_file_and_take_no_median(symbols, folder):
    _, needs = symbols
    forbidden = re.compile(r"(__)?(f?open|openat|opendir)(64)?(_2)?|median")
    assert any(map(forbidden.fullmatch, needs["io"])) and "median" in needs["compare"]
    assert list(filter(forbidden.fullmatch, needs[folder])) == []


def test_every_file_and_name_on_the_page_exists():
    files = [path for folder in ("src", "include", "man", "docs", "tests", "data", ".ci")
             for path in (ROOT / folder).rglob("*") if path.is_file()]
    paths = "\n".join(f"/{path.relative_to(ROOT)}" for path in files)
    code = " ".join(path.read_text() for path in (ROOT / "src").rglob("*.h"))
    quoted = re.findall(r"`(?:struct |enum )?([\w./]+)`", PAGE)
    named_paths = {word for word in quoted if re.search(r"\w[./]", word)}
    names = {word for word in quoted if re.fullmatch(r"\w+", word)} - {"regcomp"}
    assert "api/compare.c" in named_paths and "diff_make" in names
    assert {path for path in named_paths if f"/{path}" not in paths} == set()
    assert {name for name in names if not re.search(rf"\b{name}\b", code)} == set()
