"""The HTML report in Chromium."""

import re
import shlex

import pytest

from chromium import DESKTOP, PAPER, PHONE, each, find
from support import FIXTURES, HOSTILE, HOSTILE_TABLE, ROOT, TEALEAF, table, write
from test_campaigns import BUILDS, campaign, nights
from test_labels import KOKKOS, LONG_NAMED, LONG_RUNS
from test_maqao_loops import with_loops

each_screen = pytest.mark.parametrize("width", [DESKTOP, PHONE])
TEA = TEALEAF.read_bytes()


def names(page):
    return each(page, "#table .row:not(.nested) .name")


def cells(page, selector):
    """The figures of each row, by its name."""
    return dict(each(page, selector, "[(node.querySelector('.name') ?? node.cells[0]).textContent, "
                     "[...node.querySelectorAll('.number')].map((cell) => cell.innerText)]"))


def choose(page, control, text):
    page.find_element("xpath", f"//select[@id='{control}']/option[.='{text}']").click()


def press(page, text):
    """With the keyboard, which also scrolls the button clear of the titles and the total."""
    page.find_element("xpath", f"//table[@id='table']//button[.='{text}']").send_keys("\n")


def number(text):
    found = re.search(r"[+-]?[\d.]+", text)
    return float(found[0]) if found else None


def outside(page, selector, width):
    """The text of the elements that do not lie within the width."""
    boxes = each(page, selector, "[node.textContent, node.getBoundingClientRect()]")
    assert boxes
    return [text for text, box in boxes if box["left"] < 0 or box["right"] > width + 0.5]


@each_screen
def test_sort_search_switch_and_open(show, width):
    page = show(TEA, width=width)
    assert "aocc_default is probably slower" in find(page, "h1")[0].text
    assert len(find(page, "#ranking .dot")) == 6 and len(find(page, "#waterfalls .bars")) == 5
    assert names(page)[:2] == ["cg_calc_ur", "cg_calc_w"]
    press(page, "aocc_default")
    assert names(page)[:2] == ["cg_calc_w", "OpenMP runtime"]
    press(page, "Name")
    assert names(page) == sorted(names(page), key=str.lower)
    find(page, "#search")[0].send_keys("TREE_REDUCE_54")
    assert names(page) == ["cg_calc_w"] and "+3.76" in cells(page, ".row")["cg_calc_w"]
    choose(page, "metric", "GFLOP/s")
    assert "-41.84" in cells(page, ".row")["cg_calc_w"]
    find(page, ".row .name")[0].click()
    detail = " ".join(each(page, ".detail"))
    assert all(text in detail for text in ("._omp_fn.0", "Threads", "615.44"))


def test_names_stay_text(show):
    page = show(HOSTILE_TABLE, "-g", "symbol")
    for baseline in find(page, "#baseline option"):
        baseline.click()
        assert not find(page, "img, a:not([href^='#']), h1 b, .grid b, .bars b, .rows b")
    for index in range(len(names(page))):
        page.execute_script(f"document.querySelectorAll('.row')[{index}].click()")
    assert {name for name in HOSTILE if name.isprintable()} <= set(each(page, ".detail strong"))
    assert page.title == "ovdiff: =old" and not find(page, "img, a:not([href^='#']), .rows b")


def test_many_runs_and_functions(show):
    rows = [(f"f{i}", "binary", *[1 + i * run % 7 if (i + run) % 8 == 0 or i < 50 else None
                                  for run in range(40)]) for i in range(10000)]
    page = show(table([f"build_{run}" for run in range(40)], rows))
    assert find(page, "#count")[0].text == "40 of 10000 rows"
    find(page, "#search")[0].send_keys("f9999")
    assert names(page) == ["f9999"]


VIEW = "h1, .lead, #ranking, #notes, #waterfalls, #table, #table-caption"


@pytest.mark.parametrize("content, baseline, options", [
    (TEA, "aocc_default", []), (TEA, "gcc_2", ["--filter", "cg_", "--threshold", "1"]),
    (None, "icx", [FIXTURES / "report"]),
    (None, "b", [f"a={ROOT}/data/before.perf.gz", f"b={ROOT}/data/after.perf.gz",
                 "-m", "inclusive"]),
], ids=["whole", "filtered", "wall time", "stacks"])
def test_another_baseline_is_what_the_command_gives(show, content, baseline, options):
    page = show(content, *options)
    first = each(page, VIEW)
    choose(page, "baseline", baseline)
    chosen = each(page, VIEW)
    find(page, "#baseline option")[0].click()
    assert each(page, VIEW) == first != chosen
    assert each(show(content, *options, "--baseline", baseline), VIEW) == chosen


def test_with_many_runs_the_fastest_can_be_the_baseline(show, tmp_path):
    runs = [f"it's $build {i}" for i in range(30)]
    path = write(tmp_path / "my runs.txt", table(runs, [("f", "binary", *range(10, 40))]))
    page = show(None, path, "--baseline", runs[1])
    assert each(page, "#baseline option") == [
        runs[1], runs[0], *runs[2:9], "21 more: use --baseline"]
    find(page, "#baseline option")[-2].click()
    assert find(page, ".kicker")[0].text.endswith(runs[8])
    assert shlex.split(find(page, "#inputs .command")[0].text) == [
        "ovdiff", "--baseline", runs[1], str(path), "-o", "report.html"]


def test_other_baselines_add_a_bounded_size(show, tmp_path):
    rows = [(f"f{i}", "binary", *[1 + (i + run) % 7 + i / 100 for run in range(12)])
            for i in range(3000)]
    page = show(table([f"b{run}" for run in range(12)], rows))
    text = (tmp_path / "report.html").read_text()
    assert len(text) - text.index("<template") < 2_500_000
    assert not find(page, "#partial")[0].is_displayed()
    choose(page, "baseline", "b7")
    assert "only the heavier rows" in find(page, "#partial")[0].text
    assert_adds_up(page, "#table")


@each_screen
def test_back_keeps_the_controls_and_the_table_together(show, width):
    page = show(TEA, width=width)
    choose(page, "baseline", "gcc_2")
    choose(page, "metric", "GFLOP/s")
    find(page, "#search")[0].send_keys("cg_")
    find(page, "#absolute")[0].click()

    def state():
        return each(page, "select, input", "[node.value, node.checked]"), each(page, VIEW)

    before = state()
    assert "615.44" in cells(page, ".row")["cg_calc_w"]
    page.get("about:blank")
    page.back()
    assert state() == before
    page.refresh()
    assert state() == before


def assert_adds_up(page, selector):
    rows = cells(page, f"{selector} tbody tr:not(.nested, .detail)")
    for column, total in enumerate(cells(page, f"{selector} tfoot tr")["total"]):
        added = sum(number(row[column]) or 0 for row in rows.values())
        assert added == pytest.approx(number(total), abs=0.011)


def test_the_table_has_a_key_and_adds_up_to_its_total(show):
    page = show(TEA)
    assert cells(page, "tfoot tr")["total"] == [
        "158.84", "-0.06", "+0.08", "+2.17", "+2.78", "+9.49"]
    assert_adds_up(page, "#table")
    key = find(page, "#key")[0].text
    assert all(text in key for text in ("worse than", "only in the baseline", "too close to call"))
    assert "__kmp_hardware_timestamp" not in each(page, ".name")
    press(page, "OpenMP runtime")
    assert "__kmp_hardware_timestamp" in each(page, ".nested .name")
    press(page, "OpenMP runtime")
    find(page, "#search")[0].send_keys("mca_part_persist")
    assert each(page, "#table .row .name") == ["MPI", "mca_part_persist_progress"]


def test_new_rows_sort_by_the_value_shown(show):
    lines = ["Name\tModule\tTime (s)\tGFLOP/s", "Name\tModule\told\tnew\told\tnew",
             "kept\tbinary\t9\t9\t10\t30", "slow\tbinary\tNA\t3\tNA\t5",
             "fast\tbinary\tNA\t2\tNA\t50"]
    page = show("\n".join(lines) + "\n", "-m", "gflops")
    press(page, "new")
    assert [row[1] for row in each(page, ".row", "[...node.querySelectorAll('.number')]"
                                   ".map((cell) => cell.textContent)")] == [
        "new 50.00", "+20.00", "new 5.00"]


MANY = table([f"build_{run}" for run in range(14)],
             [(f"f{i}", "binary", *[200 - i + run for run in range(14)]) for i in range(100)])


@each_screen
def test_titles_names_and_the_total_stay_in_sight(show, width):
    page = show(MANY, width=width)
    page.execute_script("const frame = document.getElementById('frame');"
                        "frame.scrollIntoView(); frame.scrollTo(5000, 200);")
    assert each(page, "#frame", "node.scrollTop > 0 && node.scrollLeft > 0") == [True]
    on_top = ("(({left, right, top, bottom}) => node.contains("
              "document.elementFromPoint((left + right) / 2, (top + bottom) / 2)))"
              "(node.getBoundingClientRect())")
    assert each(page, "#table thead .label, #table thead :nth-child(15), #table tfoot .label, "
                "#table tbody tr:nth-child(15) .label", on_top) == [True] * 4


def test_show_more_moves_the_focus_to_the_first_new_row(show):
    page = show(MANY)
    assert_adds_up(page, "#table")
    find(page, "#more")[0].send_keys("\n")
    assert page.switch_to.active_element.text == "f40" and len(names(page)) == 100


def test_the_runs_that_changed_come_first(show):
    assert each(show(TEA), "#waterfalls summary")[0] == "aocc_default slower +5.97%"
    page = show(table(list("abcdef"), [("f", "binary", 100, 101, 130, 150, 88, 170)]), width=PHONE)
    assert [text[0] for text in each(page, "#waterfalls summary")] == list("fedcb")


@each_screen
@pytest.mark.parametrize("content", [KOKKOS, LONG_NAMED], ids=["kernels", "runs"])
def test_no_two_labels_are_equal_or_clipped(show, width, content):
    page = show(content, width=width)
    for selector in ("#ranking td.name", "#waterfalls summary", "#categories th", "#table .name",
                     "#waterfalls-0 th", "#table thead th", "#baseline option"):
        labels = each(page, selector)
        assert len(set(labels)) == len(labels) > 0, selector
        assert not any(each(page, selector, "node.scrollWidth > node.clientWidth + 1")), selector
    assert each(page, "html", "node.scrollWidth")[0] <= width


@pytest.mark.parametrize("content", [TEA, LONG_NAMED], ids=["tealeaf", "long names"])
def test_a_phone_shows_verdicts_figures_and_readable_text(show, content):
    page = show(content, width=PHONE)
    assert outside(page, "h1, #ranking td, .bars th, .bars td", PHONE) == []
    assert outside(page, "#table .row > :nth-child(-n+3)", PHONE - 14) == []
    assert min(each(page, "main *", "parseFloat(getComputedStyle(node).fontSize)")) >= 12


def test_print_has_every_row_and_column_and_the_unit(show):
    page = show(MANY, width=PAPER)
    assert outside(page, "#printed th, #printed td, #ranking td", PAPER) == []
    assert each(page, "#printed thead .number") == [f"build_{run}" for run in range(14)]
    assert each(page, "#printed thead .label") == ["Time (s)"] * 3
    assert each(page, "#printed table", "node.querySelectorAll('.row').length") == [100] * 3
    assert all(each(page, "details", "node.open")) and not find(page, "#table")[0].is_displayed()


def test_print_says_what_it_leaves_out(show):
    rows = [(f"f{i}", "binary", *range(1, 33)) for i in range(510)]
    page = show(table(LONG_RUNS, rows), "--runs", "*-gcc-*", width=PAPER)
    assert "The first 500 of 510 rows" in find(page, "#table-caption")[0].text
    assert outside(page, "#printed tr, #ranking td", PAPER) == []


def test_the_print_command_gets_the_printed_table(show):
    page = show(TEA)
    choose(page, "metric", "GFLOP/s")
    page.execute_script("addEventListener('beforeprint', () => window.printed = "
                        "document.querySelector('#printed th').textContent)")
    page.print_page()
    assert page.execute_script("return window.printed") == "GFLOP/s"


@each_screen
def test_a_function_opens_to_its_loops_and_their_facts(show, tmp_path, width):
    def build(name, lines, time, vectorised):
        code = dict(vectorised=vectorised, instructions=40 - time)
        return with_loops(tmp_path / name, [("relax", time + 1, "heat.c:10-30")],
                          [("relax", lines, time, code)])

    page = show(None, build("old", "heat.c:14-16", 8, 0), build("new", "heat.c:14-17", 3, 75),
                width=width)
    assert "75% vectorised" in find(page, "header li")[0].text
    press(page, "relax")
    assert cells(page, ".nested") == {
        "heat.c:14-17": ["8.00\nscalar", "-5.00\n75% vectorised"],
        "the rest": ["1.00", "0.00"]}
    press(page, "heat.c:14-17")
    assert cells(page, ".detail:has(th)")["Instructions"] == ["32", "37"]
    choose(page, "baseline", "new")
    assert cells(page, ".nested")["heat.c:14-17"][1] == "+5.00\nscalar"


def test_campaigns_pair_their_columns_and_either_can_be_the_baseline(show, tmp_path):
    inputs = nights(tmp_path, {"gcc": 100, "icx": 123, "nvc": 95})
    page = show(None, *inputs)
    assert each(page, "#table thead .number")[:2] == ["mon.txt/icx", "tue.txt/icx"]
    assert cells(page, ".row")["solve"][:2] == ["90.00", "+33.00"]
    rows = each(page, "#ranking tbody tr",
                "[node.querySelector('.word').textContent, node.querySelector('.dot')?.className]")
    assert rows == [["new", None], ["tie", "dot tie"], ["slower", "dot slower"], ["gone", None]]
    choose(page, "baseline", "tue.txt")
    chosen = each(page, VIEW)
    assert each(show(None, *inputs, "--baseline", "tue.txt"), VIEW) == chosen


@pytest.mark.parametrize("width", [DESKTOP, PHONE, PAPER])
def test_a_history_has_a_chart_and_explains_its_step(show, tmp_path, width):
    def night(n):
        builds = {name: time + n % 3 / 10 for name, time in BUILDS.items()}
        return campaign(tmp_path / f"n{n:02}.txt", builds | {"icx": builds["icx"] + 22 * (n >= 8)})

    page = show(None, "--history", *map(night, range(16)), width=width)
    assert each(page, ".series figcaption") == ["icx", "gcc", "aocc"]
    assert not find(page, "#baseline")
    assert each(page, ".series .step", "node.getAttribute('d')") == ["M50.00 100.0L50.00 0.0"]
    assert each(page, ".step-label")[0].startswith("+19.9")
    assert each(page, "#steps summary")[0].startswith("icx at n08.txt slower +19.9")
    assert number(cells(page, "#steps tr")["solve"][0]) == pytest.approx(22, abs=0.2)
    assert outside(page, "#history td, .series span, .series svg", width) == []


def test_a_large_remainder_stands_among_the_rows(show):
    order = list(cells(show(None, FIXTURES / "report"), "#table tbody tr"))
    assert order[:2] == ["stencil", "outside the profile"]
