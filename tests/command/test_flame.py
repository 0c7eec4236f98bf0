"""The flame graph in Chromium."""

import re

import pytest

from chromium import DESKTOP, PAPER, PHONE, each, find
from support import HOSTILE, TEALEAF, output, write
from test_page import cells
from test_paths import folded, many_stacks

OLD = {"main;parse;memcpy": 1000, "main;log;memcpy": 1000, "main;solve": 4000,
       "main;sort;compare": 1500, "main;solve;tiny;tinier": 2}
NEW = {"main;parse;memcpy": 5000, "main;log;memcpy": 1000, "main;solve": 3000,
       "main;hash": 1200, "main;solve;tiny;tinier": 2}
BARS = "#flame-graph > div"


@pytest.fixture
def flame(show, tmp_path):
    def open_graph(width=DESKTOP, **runs):
        inputs = [f"{name}={write(tmp_path / name, folded(runs[name]))}" for name in runs]
        return show(None, *inputs, width=width)
    return open_graph


def labels(page, selector=BARS):
    return each(page, selector, "node.getAttribute('aria-label')")


def names(page, selector=BARS):
    return [label.rsplit(": ", 1 + label.count("its own code"))[0]
            for label in labels(page, selector)]


def bar(page, name):
    return find(page, BARS)[names(page).index(name)]


def tint(page, name):
    """Red, green, blue and strength."""
    image = bar(page, name).value_of_css_property("background-image")
    return [float(part) for part in re.findall(r"rgba?\((.*?)\)", image)[-1].split(",")]


def choose(page, control, text):
    page.find_element("xpath", f"//select[@id='{control}']/option[.='{text}']").click()


@pytest.mark.parametrize("width", [DESKTOP, PHONE, PAPER])
def test_both_sides_are_drawn_and_coloured_by_change(flame, width):
    page = flame(old=OLD, new=NEW, width=width)
    assert labels(page)[0] == "all: 7502 to 10202 (+2700)"
    assert names(page, ".flame-new[role]") == ["hash"]
    assert names(page, ".flame-gone[role]") == ["sort", "compare"]
    assert bar(page, "sort").rect["width"] / bar(page, "parse").rect["width"] == pytest.approx(
        1500 / 5000, abs=0.02)
    more, less = tint(page, "parse"), tint(page, "solve")
    assert more[0] > more[2] and less[0] < less[2] and tint(page, "log")[3] == 0
    assert more[3] == pytest.approx(4 * less[3], abs=0.02)
    assert max(each(page, "#flame-body *", "node.getBoundingClientRect().right")) <= width
    assert min(each(page, BARS, "parseFloat(getComputedStyle(node).fontSize)")) >= (
        9 if width == PAPER else 12)
    assert "only in old" in find(page, "#flame-key")[0].text
    assert find(page, "#flame-search")[0].is_displayed() == (width != PAPER)


def test_compilers_line_up(flame):
    page = flame(
        gcc={"_start;main;f;GOMP_parallel;f._omp_fn.0;g.isra.0": 40, "_start;main;h;h.part.0": 20,
             "_start;main;f;GOMP_parallel;gomp_team_barrier_wait_end": 20},
        clang={"[unknown];main;f;__kmpc_fork_call;__kmp_invoke_microtask;f.omp_outlined;g": 50,
               "[unknown];main;h": 20, "[unknown];main;f;__kmpc_fork_call;__kmp_join_barrier": 10})
    assert names(page) == ["all", "main", "f", "g", "OpenMP runtime", "h"]
    assert not find(page, ".flame-new[role], .flame-gone[role]")


def test_builds_line_up_where_one_lacks_a_frame(flame):
    page = flame(old={"main;run;wrap;solve;a": 500, "main;run;wrap;solve;b": 500},
                 new={"main;run;solve;a": 500, "main;run;solve;b": 600})
    assert names(page) == ["all", "main", "run", "solve", "b", "a"]
    assert labels(page)[4].startswith("b: 500 to 600 (+100)")


def test_a_skipped_caller_keeps_its_own_cost_and_a_new_caller_its_callees(flame):
    page = flame(old={"main;outer;inner;solve": 900, "main;outer": 200, "main;copy": 300},
                 new={"main;solve": 900, "main;outer": 100, "main;copy": 300,
                      "main;save;copy": 800})
    assert sorted(label.split(";")[0] for label in labels(page)[2:]) == [
        "copy: 0 to 800 (+800), only in new", "copy: 300 to 300 (0)", "outer: 200 to 100 (-100)",
        "save: 0 to 800 (+800), only in new", "solve: 900 to 900 (0)"]


def test_bottom_up_agrees_with_the_table_over_repeats(show, tmp_path):
    repeats = [(name, {"main;a;leaf": 1000 + 170 * (i * step % 5), "main;b;leaf": 300,
                       "main;b": 2000 - 230 * (i * (step + 1) % 5) + i * i})
               for name, step in [("old", 1), ("new", 5)] for i in range(5)]
    page = show(None, *[f"{name}={write(tmp_path / str(i), folded(stacks))}"
                        for i, (name, stacks) in enumerate(repeats)])
    find(page, "#flame-up")[0].click()
    drawn = [re.match(r"(\w+): (\d+) to \d+ \((.*)\)", label).groups()
             for label in labels(page, "[aria-level='2']")]
    table = cells(page, ".row")
    assert {name: figures for name, *figures in drawn} == {
        name: [figure.rstrip(" *") for figure in table[name]] for name in ("leaf", "b")}
    assert names(page, "[aria-level='3']")[-2:] == ["a", "b"]


@pytest.mark.parametrize("width", [DESKTOP, PHONE])
def test_zoom_and_search(flame, width):
    page = flame(old=OLD, new=NEW, width=width)
    assert "tiny" not in names(page)
    bar(page, "parse").click()
    assert names(page) == ["all", "main", "parse", "memcpy"]
    assert bar(page, "memcpy").rect["width"] == bar(page, "all").rect["width"]
    find(page, "#flame-reset")[0].click()
    search = find(page, "#flame-search")[0]
    search.send_keys("MEM")
    assert names(page, ".flame-match") == ["memcpy", "memcpy"]
    assert find(page, "#flame-matches")[0].text.endswith("2 paths: 2000 to 6000 (+4000)")
    search.send_keys("\b\b\btin\n")
    assert find(page, "#flame-matches")[0].text.endswith("1 path: 2 to 2 (0)")
    assert names(page) == ["all", "main", "solve", "tiny", "tinier"]


def test_the_keyboard_reaches_and_zooms_every_bar(flame):
    from selenium.webdriver import Keys
    page = flame(old=OLD, new=NEW)

    def press(*keys):
        for key in keys:
            page.switch_to.active_element.send_keys(key)
        return page.switch_to.active_element.get_attribute("aria-label").split(":")[0]

    find(page, "#flame-reset")[0].send_keys(Keys.TAB)
    assert press(Keys.DOWN, Keys.DOWN, Keys.RIGHT) == "parse"
    assert find(page, "#flame-detail")[0].text == "parse\nOn this path: 1000 to 5000 (+4000)"
    assert press(Keys.ENTER, Keys.DOWN) == "memcpy" and "solve" not in names(page)
    assert press(Keys.ESCAPE) == "memcpy" and "solve" in names(page)
    assert each(page, BARS, "node.tabIndex").count(0) == 1


def test_each_run_can_be_shown_against_each_baseline(flame):
    page = flame(old=OLD, new=NEW, third=OLD | {"main;solve": 4500})
    choose(page, "flame-run", "third")
    assert labels(page)[0] == "all: 7502 to 8002 (+500)"
    choose(page, "baseline", "new")
    choose(page, "flame-run", "third")
    assert labels(page)[0] == "all: 10202 to 8002 (-2200)"
    choose(page, "flame-baseline", "old")
    choose(page, "flame-run", "new")
    bar(page, "parse").click()
    page.refresh()
    assert labels(page)[0] == "all: 7502 to 10202 (+2700)" and "solve" not in names(page)
    choose(page, "flame-run", "old")
    assert labels(page)[0] == "all: 7502 (100.0%)"


def test_a_stray_repeat_is_left_out(show, tmp_path):
    repeats = [("old", OLD)] + [("new", NEW)] * 3 + [("new", NEW | {"main;log;memcpy": 90000})]
    page = show(None, *[f"{name}={write(tmp_path / str(i), f'# {i}{chr(10)}' + folded(stacks))}"
                        for i, (name, stacks) in enumerate(repeats)])
    assert "log: 1000 to 1000 (0)" in labels(page)


def test_text_is_readable_in_the_dark(flame):
    def luminance(colour):
        return sum(weight * ((part / 255 + 0.055) / 1.055) ** 2.4
                   for weight, part in zip([0.2126, 0.7152, 0.0722], colour))

    page = flame(old=OLD, new=NEW)
    page.execute_cdp_cmd("Emulation.setEmulatedMedia", {
        "features": [{"name": "prefers-color-scheme", "value": "dark"}]})
    ink, ground = [[float(part) for part in re.findall(r"\d+", bar(page, "parse")
                                                       .value_of_css_property(name))]
                   for name in ["color", "background-color"]]
    *hue, strength = tint(page, "parse")
    mixed = [strength * over + (1 - strength) * under for over, under in zip(hue, ground)]
    assert (luminance(ink) + 0.05) / (luminance(mixed) + 0.05) >= 4.5


def test_names_stay_text_and_labels_differ(flame):
    hostile = [name for name in HOSTILE if ";" not in name]
    kernels = [f"Kokkos::Impl::ParallelFor<Stencil<double, {n}>, "
               "Kokkos::RangePolicy<Kokkos::OpenMP>, Kokkos::OpenMP>::execute" for n in range(4)]
    page = flame(old={f"main;{name}": 5 for name in hostile} | {f"{k};x": 30 for k in kernels})
    assert {*HOSTILE[:3], "\\x1b[2Jwipe"} <= set(names(page))
    assert not find(page, "#flame img, #flame a:not([data-row])") and page.title == "ovdiff: old"
    assert len(set(each(page, "[aria-label^=Kokkos] span:first-child"))) == 4


def test_cold_paths_are_pruned_but_still_count(show, tmp_path):
    page = show(many_stacks(6000, 20))
    assert labels(page)[1].startswith("main: 6000 (100.0%)")
    assert max(each(page, "#flame-graph > i", "node.offsetWidth")) >= 4
    assert (tmp_path / "report.html").stat().st_size < 300_000


def test_a_page_without_stacks_has_no_graph():
    assert 'id="flame"' not in output(TEALEAF, "--format", "html")
    assert 'id="flame"' not in output("-", "--format", "html", stdin="f 5\ng 6\n")
