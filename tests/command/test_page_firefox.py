"""The page in Firefox. The tests in Chromium go into the details."""

import pytest

import firefox
from chromium import each
from support import TEALEAF, need, output, write
from test_flame import NEW, OLD, labels
from test_loops import build, recorded  # noqa: F401
from test_page import assert_adds_up, names, outside
from test_page_links import triad  # noqa: F401
from test_paths import folded
from test_plans import nights

ARROW_LEFT = "\ue012"


@pytest.fixture(scope="module")
def session(tmp_path_factory):
    need("firefox-esr")
    with firefox.started(tmp_path_factory.mktemp("firefox")) as started:
        yield started


@pytest.fixture
def show(session, tmp_path):
    def open_report(*arguments, width=1280):
        output(*arguments, "-o", tmp_path / "report.html")
        session.call("SetWindowRect", width=width, height=900)
        session.call("Navigate", url=(tmp_path / "report.html").as_uri())
        return session
    return open_report


@pytest.mark.parametrize("width", [1280, 500])
def test_the_table_and_the_baselines(show, width):
    page = show(TEALEAF, width=width)
    assert outside(page, "h1, #ranking td, .bars td, #frame", width) == []
    assert_adds_up(page, "#table")
    page.click("#baseline [value=aocc_default]")
    page.type("#search", "calc_w")
    page.call("Refresh")
    assert each(page, ".kicker")[0].endswith("against aocc_default")
    assert names(page) == ["cg_calc_w"]


def test_from_the_verdict_to_the_instructions_and_back(show, triad):  # noqa: F811
    page = show(*triad)
    page.click("header li a:last-of-type")
    assert any("mulps" in listing for listing in each(page, ".code td + td pre"))
    assert each(page, ".code", "node.getBoundingClientRect().top < innerHeight") == [True]
    page.call("Back")
    assert each(page, ".code") == []


def test_the_flame_graph(show, tmp_path):
    page = show(write(tmp_path / "old", folded(OLD)), write(tmp_path / "new", folded(NEW)))
    page.click("#flame-up")
    page.click("[aria-label^=memcpy]")
    assert labels(page)[1:3] == ["memcpy: 2000 to 6000 (+4000)", "parse: 1000 to 5000 (+4000)"]


def test_a_history_gives_its_points_to_the_keyboard(show, tmp_path):
    page = show("--history", *nights(tmp_path, [10, 10.1, 10.2, 10.1, 10]))
    page.type(".drawing", ARROW_LEFT * 2)
    assert each(page, ".readout") == ["n04.json: 10.10 s"]
