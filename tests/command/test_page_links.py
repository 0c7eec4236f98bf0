"""How the page leads from the verdict to the cause, and keeps the reader's place."""

import os
import platform

import pytest

from chromium import DESKTOP, PHONE, each, find
from support import FIXTURES, TEALEAF, output, run, table, write
from test_flame import NEW, OLD
from test_loops import KERNELS, build, recorded  # noqa: F401
from test_page import VIEW, assert_adds_up, cells, choose, names, outside, press
from test_paths import folded

IN_SIGHT = ("(({left, top}) => node.contains(document.elementFromPoint(left + 4, top + 8)))"
            "(node.getBoundingClientRect())")


@pytest.fixture
def triad(recorded):  # noqa: F811
    if platform.machine() != "x86_64":
        pytest.skip("the kernels are for x86-64")
    return [recorded("a", "triad.c", "gcc -O2", scalar=1200),
            recorded("b", "triad.c", "gcc -O3", xmm=200)]


def follow(page, text, within="body"):
    (link, *_) = [link for link in find(page, f"{within} a") if link.text == text]
    page.execute_script("arguments[0].scrollIntoView({block: 'center'})", link)
    link.click()


@pytest.mark.parametrize("width", [DESKTOP, PHONE])
def test_a_loop_in_the_verdict_leads_to_both_builds_instructions(show, triad, width):
    page = show(None, *triad, width=width)
    follow(page, "triad.c:6-7", "header")
    source = (KERNELS / "triad.c").read_text().splitlines()
    assert [text.strip() for text in each(page, ".code .source code")] == [
        line.strip() for line in source[5:7]]
    before, after = ("\n".join(each(page, f".code td:{side}-child pre"))
                     for side in ("first", "last"))
    assert "mulss" in before and "mulps" not in before and "mulps" in after
    assert each(page, ".code tr:first-child", IN_SIGHT) == [True]
    assert outside(page, ".code td", width) == []
    choose(page, "baseline", "b")
    assert "mulps" in "".join(each(page, ".code td:first-child pre"))


def test_only_hot_lines_are_embedded_and_the_page_says_so(triad):
    page = output(*triad, "--format", "html")
    source = (KERNELS / "triad.c").read_text().splitlines()
    assert "The page holds 4 hot lines of source, and no others, from" in page
    assert source[6].strip() in page and source[3].strip() not in page
    assert "hot line" not in output(TEALEAF, "--format", "html").split("<script>")[0]


def test_source_text_stays_text(show, triad, build):  # noqa: F811
    for command in ("gcc -O2", "gcc -O3"):
        path = build("triad.c", command).with_name("triad.c")
        lines = (KERNELS / "triad.c").read_text().splitlines()
        lines[5] += " // </script><img src=x>"
        os.utime(write(path, "\n".join(lines) + "\n"), (0, 0))
    page = show(None, *triad)
    for command in ("gcc -O2", "gcc -O3"):
        path = build("triad.c", command).with_name("triad.c")
        os.utime(write(path, (KERNELS / "triad.c").read_text()), (0, 0))
    follow(page, "triad.c:6-7", "header")
    assert "</script><img src=x>" in each(page, ".code code")[0] and not find(page, "img")


def test_a_function_leads_to_its_callers_and_to_the_flame_graph(show, tmp_path):
    page = show(None, write(tmp_path / "old", folded(OLD)), write(tmp_path / "new", folded(NEW)))
    follow(page, "memcpy", "header")
    assert cells(page, ".callers") == {"parse": ["1000", "+4000"], "log": ["1000", "0"]}
    follow(page, "parse", ".callers")
    assert page.switch_to.active_element.text == "parse"
    assert cells(page, ".callees")["memcpy"] == ["1000", "+4000"]
    page.back()
    assert each(page, "#table [aria-expanded=true]") == ["memcpy"]
    follow(page, "find it in the flame graph")
    assert find(page, "#flame-matches")[0].text.endswith("2 paths: 2000 to 6000 (+4000)")
    assert each(page, "#flame-matches", IN_SIGHT) == [True]
    follow(page, "Verdict", "#menu")
    assert each(page, "h1", IN_SIGHT) == [True] and each(page, ".flame-match")


def test_a_link_reaches_a_row_that_is_far_down_or_searched_away(show):
    rows = [(f"f{i}", "binary", 9, 9) for i in range(60)] + [("late", "binary", 0.1, 8)]
    page = show(table(["a", "b"], rows), "--threshold", 1)
    find(page, "#search")[0].send_keys("f1")
    follow(page, "late", "header")
    assert names(page)[-2:] == [names(page)[39], "late"]
    assert each(page, "#table [aria-expanded=true]", IN_SIGHT) == [True]
    assert_adds_up(page, "#table")


def test_a_copied_link_has_all_that_was_opened(show):
    page = show(None, TEALEAF)
    find(page, "#waterfalls summary")[-1].click()
    find(page, "#columns summary")[0].click()
    follow(page, "cg_calc_w", "header")
    press(page, "OpenMP runtime")
    press(page, "Name")

    def state():
        return each(page, VIEW), each(page, "details", "node.open")

    before, address = state(), page.current_url
    assert before[1] == [True, True, False, False, False, True]
    page.get("about:blank")
    page.get(address)
    assert state() == before


@pytest.mark.parametrize("fragment", [
    "open=9999.x&at=row-9999&show=77&metric=no&sort=no&rows=x&baseline=no&point=5.5",
    "zoom=9999&against=-1&up=1&find=%3Cb%3E", "flame"])
def test_an_address_from_another_page_does_no_harm(show, tmp_path, fragment):
    page = show(None, write(tmp_path / "old", folded(OLD)), write(tmp_path / "new", folded(NEW)))
    address = f"{page.current_url}#{fragment}"
    page.get("about:blank")
    page.get(address)
    assert "memcpy" in names(page) and find(page, "#flame-graph > div")


def test_the_gate_comes_first(show, tmp_path):
    content = table(["a", "b"], [("f", "binary", 10, 15)])
    page = run("-", "--fail-on-regression", "--format", "html", stdin=content).stdout
    assert page.index("The gate failed") < page.index("<h1")
    assert each(show(content, "--fail-on-regression", "--baseline", "b"),
                "header > :first-child") == ["The gate passed."]


def test_search_opens_a_closed_row_and_says_when_nothing_matches(show):
    page = show(None, FIXTURES / "report")
    search = find(page, "#search")[0]
    search.send_keys("outside")
    assert each(page, "#table tbody .name") == ["outside the profile"]
    search.send_keys("zz")
    assert "Nothing matches" in find(page, "#table tbody")[0].text
    page = show(None, TEALEAF)
    find(page, "#search")[0].send_keys("mca_part")
    press(page, "MPI")
    assert each(page, "#table .row .name") == ["MPI"]
    find(page, "#search")[0].send_keys("_p")
    assert each(page, "#table .row .name") == ["MPI", "mca_part_persist_progress"]


def test_a_lost_name_has_a_change_so_that_its_column_adds_up(show):
    page = show(None, *[f"{name}={FIXTURES}/verdicts/unlisted-{name}.csv"
                        for name in ("old", "new")])
    assert cells(page, ".row")["stencil"] == ["3.00", "? -3.00"]
    assert_adds_up(page, "#table")


def test_rows_of_zeros_wait_to_be_asked_for(show):
    page = show(table(["a", "b"], [("f", "binary", 100, 150), ("stray", "binary", None, 0.001)]))
    assert names(page) == ["f"]
    find(page, "#more")[0].send_keys("\n")
    assert names(page) == ["f", "stray"] and page.switch_to.active_element.text == "stray"


def test_a_phone_shows_the_build_that_changed(show):
    page = show(None, TEALEAF, width=PHONE)
    assert each(page, "#table thead .number")[1] == "aocc_default"


def test_the_categories_add_up_to_the_totals_of_the_table(show):
    page = show(None, TEALEAF)
    parts = dict(title.split(": ") for title in
                 each(page, "#categories tr:first-child .bar", "node.title"))
    assert parts["OpenMP runtime"] == cells(page, ".row")["OpenMP runtime"][0] + " s"
    assert sum(float(part.split()[0]) for part in parts.values()) == pytest.approx(158.84, abs=0.02)


def test_the_answer_needs_no_scripts(show, browser):
    browser.execute_cdp_cmd("Emulation.setScriptExecutionDisabled", {"value": True})
    try:
        text = find(show(None, TEALEAF), "main")[0].text
    finally:
        browser.execute_cdp_cmd("Emulation.setScriptExecutionDisabled", {"value": False})
    assert all(part in text for part in ("probably slower", "Ranking", "cg_calc_w", "+3.76"))
