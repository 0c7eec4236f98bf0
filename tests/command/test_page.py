"""The HTML report in Chromium."""

import json
import os
import shutil

import pytest

from support import HOSTILE, HOSTILE_TABLE, TEALEAF, need, need_module, output, table


@pytest.fixture(scope="module")
def browser():
    need("chromium", "chromedriver")
    webdriver = need_module("selenium.webdriver")
    options = webdriver.ChromeOptions()
    options.binary_location = shutil.which("chromium")
    for flag in ["headless", "disable-gpu", "disable-quic", "no-first-run", "disable-sync",
                 "disable-background-networking", "disable-component-update",
                 "window-size=1280,900", *["no-sandbox"] * (os.geteuid() == 0)]:
        options.add_argument(f"--{flag}")
    options.set_capability("goog:loggingPrefs", {"browser": "ALL", "performance": "ALL"})
    service = need_module("selenium.webdriver.chrome.service").Service(shutil.which("chromedriver"))
    with webdriver.Chrome(options=options, service=service) as driver:
        yield driver


@pytest.fixture
def show(browser, tmp_path):
    """Opens a report. After the test, the page must have logged nothing and fetched nothing."""
    page = tmp_path / "report.html"

    def open_report(content, *options):
        output("-", "-o", page, *options, stdin=content)
        browser.get(page.as_uri())
        return browser

    yield open_report
    assert browser.get_log("browser") == []
    events = [json.loads(entry["message"])["message"] for entry in browser.get_log("performance")]
    assert [event["params"]["request"]["url"] for event in events
            if event["method"] == "Network.requestWillBeSent"
            and event["params"]["documentURL"] == page.as_uri()] == [page.as_uri()]


def find(page, selector):
    return page.find_elements("css selector", selector)


def names(page):
    return page.execute_script(
        "return [...document.querySelectorAll('.row .name')].map((cell) => cell.textContent)")


def test_sort_search_switch_and_open(show):
    page = show(TEALEAF.read_bytes())
    assert "aocc_default is probably slower" in find(page, "h1")[0].text
    assert len(find(page, "#ranking circle")) == 6 and len(find(page, "#waterfalls svg")) == 5
    assert names(page)[:2] == ["cg_calc_ur", "cg_calc_w"]
    page.find_element("xpath", "//table[@id='table']//th[.='gcc_2']").click()
    page.find_element("xpath", "//table[@id='table']//th[.='Name']").click()
    assert names(page) == sorted(names(page), key=str.lower)
    find(page, "#search")[0].send_keys("TREE_REDUCE_54")
    assert names(page) == ["cg_calc_w"] and "+3.76" in find(page, ".row")[0].text
    page.find_element("xpath", "//option[.='GFLOP/s']").click()
    assert "-41.84" in find(page, ".row")[0].text
    find(page, ".row")[0].click()
    detail = find(page, ".detail")[0].text
    assert all(text in detail for text in ("._omp_fn.0", "Threads", "615.44"))


def test_names_stay_text(show):
    page = show(HOSTILE_TABLE, "-g", "symbol")
    for row in find(page, ".row .name"):
        row.click()
    assert {name for name in HOSTILE if name.isprintable()} <= set(names(page))
    assert page.title == "ovdiff: =old" and not find(page, "img, b, a")


def test_many_runs_and_functions(show):
    rows = [(f"f{i}", "binary", *[1 + i * run % 7 if (i + run) % 8 == 0 or i < 50 else None
                                  for run in range(40)]) for i in range(10000)]
    page = show(table([f"build_{run}" for run in range(40)], rows))
    assert find(page, "#count")[0].text == "40 of 10000 rows"
    find(page, "#search")[0].send_keys("f9999")
    assert names(page) == ["f9999"]
