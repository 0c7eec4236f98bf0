"""An outlier is left out of an interval only if enough repeats remain."""

import json

from support import compare


def interval(old, new):
    timings = {"results": [{"command": name, "stddev": 0, "times": times}
                           for name, times in (("old", old), ("new", new))]}
    entry = compare("-", stdin=json.dumps(timings)).run("new")
    return entry["delta_pct_low"], entry["delta_pct_high"]


def test_two_repeats_that_agree_give_no_narrow_interval():
    low, high = interval([1, 1.001, 1.002], [1.6, 1.601, 3])
    assert high - low > 100
    low, high = interval([1, 1.001, 1.002], [1.6, 1.601, 1.602, 3])
    assert 59 < low < high < 61
