"""Holds the source to the table of folders in docs/architecture.md."""

import re
import subprocess
from collections import defaultdict
from pathlib import Path

import pytest

from support import OVDIFF, ROOT, need

ROWS = re.findall(r"(?m)^\| `src/(\w+)` \|.*\|(.*)\|$", (ROOT / "docs/architecture.md").read_text())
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
