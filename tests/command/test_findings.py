"""Causes and notes are values first, and sentences second."""

import json
import re

from support import ROOT, compare, output, table

MOVED = table(["old", "new"], [("f", "binary", 10, 58), ("g", "binary", 50, None),
                               ("h", "binary", 40, 40)])


def test_a_cause_is_both_a_value_and_a_sentence():
    result = compare("-", stdin=MOVED)
    assert result["causes"] == [{"kind": "inlining", "run": "new", "function": "f", "delta": 48,
                                 "from_function": "g", "from_delta": -50}]
    assert "--alias '^f$=g'" in result.notes


def test_remarks_are_saved_and_worded_once_for_all_runs():
    saved = json.loads(output("--json", "-", stdin=MOVED))
    for run, share in zip(saved["runs"], [12, 34]):
        run["measurements"][0]["remarks"] = [{"kind": "gprof_start_up", "share_pct": share},
                                             {"kind": "from_a_later_release", "text": "kept"}]
    result = compare("-", stdin=json.dumps(saved))
    assert result.values("measurements") == [run["measurements"] for run in saved["runs"]]
    assert {"kind": "gprof_start_up", "run": "new", "share_pct": 34} in result["findings"]
    assert "gprof charges 12% of old and 34% of new to" in result.notes


def test_every_note_and_remark_has_a_phrase():
    source = "".join(path.read_text() for path in (ROOT / "src").rglob("*.c"))
    found = set(re.findall(r'_(?:NOTE|REMARK)\([^";(]*"(\w+)"', source))
    phrases = "".join(path.read_text() for path in (ROOT / "src/report").rglob("*.c"))
    assert len(found) > 20 and found - set(re.findall(r'\{"(\w+)",\s+["\w]', phrases)) == set()
