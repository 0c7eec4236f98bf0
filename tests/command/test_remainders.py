"""A remainder is never negative, and no cost is shown twice."""

import random
import re

import pytest
from pytest import approx

from support import FIXTURES, compare, output, write


@pytest.mark.parametrize("kind, terms", [
    ("csv", {"[unknown]": 3.5, "stencil": -3}),
    ("cg", {"lookup": -3000, "mix": 2800, "[unknown]": -1500}),
])
def test_a_lost_name_is_not_unlisted_cost(kind, terms):
    inputs = [f"{name}={FIXTURES}/verdicts/unlisted-{name}.{kind}" for name in ("old", "new")]
    assert compare(*inputs).contributions("new") == terms
    assert "unlisted" not in output(*inputs)


def random_profile(rng):
    """Returns a perf report that may be truncated or lack names, and what it leaves unlisted."""
    costs = {f"f{index}": rng.randint(1, 30) for index in range(8) if rng.random() < 0.8}
    total = sum(costs.values())
    for name in rng.sample(sorted(costs), rng.choice([0, 0, 1, 2])):
        costs["0x0000000000401000"] = costs.get("0x0000000000401000", 0) + costs.pop(name)
    listed = sorted(costs.items(), key=lambda item: -item[1])[:rng.choice([3, 5, 9])]
    text = (f"# Samples: 10K of event 'cycles'\n# Event count (approx.): {total * 10 ** 6}\n#\n"
            "# Overhead  Command  Shared Object  Symbol\n")
    for name, cost in listed:
        text += f"    {100 * cost / total:5.2f}%  app      app            [.] {name}\n"
    return text, (total - sum(cost for _, cost in listed)) * 10 ** 6


@pytest.mark.parametrize("seed", range(40))
def test_the_remainder_is_the_change_in_what_is_not_listed(tmp_path, seed):
    rng = random.Random(seed)
    (old, old_unlisted), (new, new_unlisted) = random_profile(rng), random_profile(rng)
    inputs = f"old={write(tmp_path / 'old.txt', old)}", f"new={write(tmp_path / 'new.txt', new)}"
    result = compare(*inputs)
    terms = result.contributions("new")
    # A function that is no term of its own moves into or out of the remainder, and must fit there.
    entering, leaving = (
        sum(row["runs"][side]["events"] for row in result["functions"]
            if list(row["runs"]) == [side] and row["name"] not in terms) for side in ("old", "new"))
    slack = max(result.values("total")) / 500
    assert entering <= new_unlisted + slack and leaving <= old_unlisted + slack
    assert terms.get("unlisted functions", 0) == approx(
        (new_unlisted - entering) - (old_unlisted - leaving), abs=slack)
    assert not re.search(r"^(unlisted functions|everything else) +-\d", output(*inputs), re.M)


def test_the_rest_of_a_function_has_no_negative_time():
    path = FIXTURES / "loops-saved"
    rest = compare(path, "-g", "loop").function("rest of solve")["runs"]["loops-saved"]
    assert rest["time_s"] == approx(0.1) and "max_time_s" not in rest
    assert "-0.70" not in output(path, "-g", "loop", "-m", "max_time")
