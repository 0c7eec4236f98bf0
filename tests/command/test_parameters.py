"""A run's parameters: where they come from, how they name runs, and where they are written."""

import json

from support import TEALEAF, compare, write


def test_parameters_survive_json(tmp_path):
    saved = compare(TEALEAF)
    parameters = {"opt": "-O2", "cc": "gcc", "extra": "", "size": "010"}
    saved["runs"][1]["parameters"] = parameters
    again = compare(write(tmp_path / "saved.json", json.dumps(saved)))
    assert list(again["runs"][1]["parameters"].items()) == list(parameters.items())
    assert "parameters" not in again["runs"][0]
