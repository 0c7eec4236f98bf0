"""The page's charts of rankings, histories, scaling and sweeps."""

import json

import pytest

from chromium import DESKTOP, PHONE, each, find
from support import compare, write
from test_page import outside
from test_plans import nights, timings
from test_scaling import amdahl, scan, sizes


def heights(page, selector):
    """Returns how high the marks of the first such path are drawn, in percent."""
    path = each(page, selector, "node.getAttribute('d')")[0].replace("h0", "").replace("L", "M")
    return [100 - float(mark.split()[1]) for mark in path.split("M")[1:]]


@pytest.mark.parametrize("width", [PHONE, 720, 1110, DESKTOP])
def test_the_ranking_draws_the_interval_at_any_width(show, tmp_path, width):
    path = timings(tmp_path / "t.json", {"gcc_O2": 10, "clang_O3_native": 15},
                   [0.9, 1, 1, 1, 1, 1.01, 1.02, 0.99, 0.98, 1.1])
    page = show(None, path, width=width)
    assert outside(page, "#ranking td, #ranking .plot span", width) == []
    (zero, dot), (bar,) = (each(page, f"#ranking tbody {shape}", "node.getBoundingClientRect()")
                           for shape in (".dot", ".interval"))
    low, high = (compare(path)["runs"][1][f"delta_pct_{end}"] for end in ("low", "high"))
    assert bar["width"] / (dot["left"] - zero["left"]) == pytest.approx((high - low) / 50, abs=0.01)
    assert "95% interval" in each(page, "#columns dt")


@pytest.mark.parametrize("width", [DESKTOP, PHONE])
def test_an_outlier_is_named_and_flattens_nothing(show, tmp_path, width):
    totals = [10 + night % 3 / 50 + 2 * (night >= 12) for night in range(24)]
    totals[4] = 90
    page = show(None, "--history", *nights(tmp_path, totals), width=width)
    assert "outlier, at n05.json: 90.00 s (off the scale)" in each(page, ".series .caption")[0]
    assert max(heights(page, ".points")) - min(heights(page, ".points")) > 75
    (drawing,) = find(page, ".drawing")
    drawing.click()
    assert each(page, ".readout")[0] in ("n12.json: 10.04 s", "n13.json: 12.00 s")
    drawing.send_keys("\ue011" + "\ue014" * 4)
    page.refresh()
    assert each(page, ".drawing", "node.ariaValueText") == ["n05.json: 90.00 s"]


def test_a_history_has_dates(show, tmp_path):
    saved = compare(timings(tmp_path / "t.json", {"gcc": 5}))
    for day in range(1, 9):
        for measurement in saved["runs"][0]["measurements"]:
            measurement["date"] = f"2026-03-{day:02}T02:00:00Z"
        write(tmp_path / f"c{day}.json", json.dumps(saved))
    page = show(None, "--history", *sorted(tmp_path.glob("c?.json")), width=PHONE)
    assert each(page, ".x-tick") == [f"2026-03-{day:02}" for day in (2, 4, 6, 8)]
    assert each(page, ".drawing", "node.ariaValueText") == ["c8.json (2026-03-08): 5.00 s"]


def test_scaling_has_a_curve_for_each_build_under_the_ideal(show, tmp_path):
    page = show(None, amdahl(tmp_path), "--scale", "threads")
    assert each(page, ".series figcaption") == ["Speed-up by threads", "Wall time by threads"]
    assert each(page, ".series:first-child .legend > span") == ["icx", "gcc", "perfect scaling"]
    ideal, gcc = heights(page, ".drawing .ideal"), heights(page, ".drawing .points.curve1")
    assert gcc[-1] / ideal[-1] == pytest.approx(10 / 3 / 8, abs=0.01)
    assert not find(page, "#ranking .dot")


def test_a_sweep_has_a_chart_for_each_parameter(show, tmp_path):
    page = show(None, sizes(tmp_path), "--by", "size")
    assert each(page, ".series figcaption") == ["Wall time by cc", "Wall time by size"]
    assert each(page, ".series:last-child .x-tick", "[node.textContent, node.style.left]") == [
        ["10", "0%"], ["100", "50%"], ["1000", "100%"]]
    alone = scan(tmp_path / "cc.json", len, cc=["gcc", "clang"])
    assert not find(show(None, alone), ".series")
