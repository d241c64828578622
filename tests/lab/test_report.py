"""The report, in a real browser."""

import os
import shutil
from pathlib import Path
from xml.etree import ElementTree

import pytest
from matplotlib.axes import Axes
from samples import EXAMPLES
from selenium import webdriver
from selenium.webdriver.common.by import By
from selenium.webdriver.common.keys import Keys
from selenium.webdriver.support.select import Select
from shell import wait_for

import hayek
from hayek.lab.report.plots import success_plot, training_plots

MARKUP = "</pre></script><img src=x onerror='document.title=1'><b id=injected>{{ 7 * 7 }}"


@pytest.fixture(scope="module")
def browser():
    driver = shutil.which("chromedriver")
    if driver is None:
        (pytest.fail if os.environ.get("HAYEK_REQUIRE_BROWSER") else pytest.skip)(
            "chromedriver is not installed"
        )
    options = webdriver.ChromeOptions()
    for flag in "headless", "no-sandbox", "disable-dev-shm-usage", "disable-background-networking":
        options.add_argument(f"--{flag}")
    options.add_argument("--host-resolver-rules=MAP * ~NOTFOUND")
    options.set_capability("goog:loggingPrefs", {"browser": "ALL"})
    with webdriver.Chrome(options, webdriver.ChromeService(driver)) as chrome:
        yield chrome


def shown(browser, selector):
    return [element for element in browser.find_elements(By.CSS_SELECTOR, selector) if element.is_displayed()]


def test_the_replay_steps_the_search_filters_and_a_users_text_stays_text(browser, solver):
    solver.write_text(f"# {MARKUP}\n" + solver.read_text().replace("# The closer.", f"# {MARKUP}"))
    browser.get(hayek.report(solver.rename("<i id=named>.hayek"), size=5, count=10).resolve().as_uri())
    assert not browser.find_elements(By.CSS_SELECTOR, "#injected, #named, img")
    assert MARKUP in browser.find_element(By.ID, "agent-1").get_attribute("textContent")

    assert "Auction 1 of" in shown(browser, ".step")[0].text
    for _ in range(3):
        browser.find_element(By.CLASS_NAME, "next").click()
    (step,) = shown(browser, ".step")
    assert "Solved." in step.text
    assert len(step.find_elements(By.TAG_NAME, "rect")) == 20
    browser.find_element(By.CLASS_NAME, "back").click()
    assert "-> done" in shown(browser, ".step pre")[0].text

    browser.find_element(By.ID, "search").send_keys("GRAB 1")
    assert [row.get_attribute("id") for row in shown(browser, ".agent pre")] == ["agent-3"]
    assert browser.get_log("browser") == []


@pytest.fixture(scope="module")
def failing(tmp_path_factory):
    """The page of a solver that gives up, and only at a large size. Ids 1 and 12 share a digit."""
    folder = tmp_path_factory.mktemp("page")
    text = (EXAMPLES / "hand-written.hayek").read_text().replace("agent 3 post", "agent 12 post wealth=7")
    (folder / "mine.hayek").write_text(text + f"agent 5 post bid=9\n ({'? ' * 40}*) (*) (*) (*) -> done\n")
    return hayek.report(folder / "mine.hayek", count=2, effort=10).as_uri()


def listed(browser):
    return [int(row.get_attribute("data-id")) for row in shown(browser, ".agent")]


def test_agents_are_ranked_sorted_found_by_id_and_linked(browser, failing):
    browser.get(failing)
    assert listed(browser) == [1, 2, 12, 5]
    Select(browser.find_element(By.ID, "sort")).select_by_value("bid")
    assert listed(browser) == [5, 1, 2, 12]
    search = browser.find_element(By.ID, "search")
    search.send_keys("12")
    assert listed(browser) == [12]
    search.send_keys(Keys.BACKSPACE * 2 + "2")
    assert listed(browser) == [2, 12]

    browser.find_element(By.CSS_SELECTOR, "#failures a").click()
    assert [pre.get_attribute("id") for pre in shown(browser, ":target")] == ["agent-5"]
    browser.back()
    assert (search.get_attribute("value"), listed(browser)[0]) == ("2", 2)
    assert 5 not in listed(browser)


def test_a_large_failure_is_replayed_with_its_text_and_can_be_saved(browser, failing):
    browser.get(failing)
    replay = browser.find_elements(By.CLASS_NAME, "replay")[1]
    assert "A failure on a random instance of size 50" in replay.text
    assert "Key: " in replay.text
    assert [caption.text for caption in shown(replay, "figcaption")] == ["Before", "After"]
    (solution,) = hayek.solve(Path.from_uri(failing).with_suffix(""), [shown(replay, ".instance")[0].text])
    assert solution.actions == ["done"]

    downloads = {"behavior": "allow", "downloadPath": str(Path.cwd())}
    browser.execute_cdp_cmd("Browser.setDownloadBehavior", downloads)
    wait_for(lambda: len(shown(replay, ".picture svg")) == 2)
    replay.find_element(By.CLASS_NAME, "save").click()
    wait_for(Path("replay.svg").exists)
    assert len(ElementTree.parse("replay.svg").findall("{*}g/{*}animate")) == 3


def test_the_page_fits_a_phone_follows_dark_mode_and_prints_in_black(browser, failing, request):
    def emulate(media, scheme):
        features = [{"name": "prefers-color-scheme", "value": scheme}]
        browser.execute_cdp_cmd("Emulation.setEmulatedMedia", {"media": media, "features": features})
        return browser.execute_script("return getComputedStyle(document.body).backgroundColor")

    request.addfinalizer(lambda: browser.execute_cdp_cmd("Emulation.clearDeviceMetricsOverride", {}))
    request.addfinalizer(lambda: emulate("", ""))
    phone = {"width": 390, "height": 800, "deviceScaleFactor": 1, "mobile": False}
    browser.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", phone)
    browser.get(failing)
    too_wide = "[...document.querySelectorAll('body *')].filter((e) => e.getBoundingClientRect().right > 390)"
    assert browser.execute_script(f"return {too_wide}.map((e) => e.tagName)") == []
    assert emulate("screen", "dark") == "rgb(26, 26, 26)"
    assert emulate("print", "dark") == "rgb(255, 255, 255)"
    assert not shown(browser, "button")


def test_the_plots_mark_restarts_and_the_population_kept(monkeypatch):
    rows = [{"instances": 10 * place, "restarts": place // 2, "agents": 1} for place in range(6)]
    drawn = {}
    monkeypatch.setattr(
        Axes, "vlines", lambda _, places, *ends, label, **style: drawn.update({label: places})
    )
    training_plots(rows, ["sexpr"], True, {"population kept": 40})
    assert drawn == {"restart": [10, 30], "population kept": [40]}


def test_a_runs_page_has_its_plots_and_fetches_nothing(browser):
    run = hayek.train(language=["sexpr", "post"], instances=3000)
    browser.get(hayek.report(run, size=2, count=5).resolve().as_uri())
    titles = [caption.text for caption in shown(browser, ".plots figcaption")]
    assert {"Bids and payoff, an instance", "Score", "Population", "Share of wins"} <= set(titles)
    assert len(shown(browser, ".plots figure > svg")) == len(titles)
    assert "population kept" in shown(browser, ".plots")[0].text
    assert browser.execute_script("return performance.getEntriesByType('resource')") == []
    assert browser.get_log("browser") == []


def test_the_plot_draws_the_evaluations_own_intervals(monkeypatch, solver):
    """At size 1 there are few distinct instances, so the interval is far wider than that of 100."""
    drawn, evaluation = [], hayek.evaluate(solver, 1)
    monkeypatch.setattr(Axes, "vlines", lambda _, sizes, low, high, **style: drawn.extend([*low, *high]))
    success_plot({"solver": evaluation}, "solved")
    assert tuple(drawn) == evaluation.sizes[0].interval
    assert drawn[0] < 0.8


def test_a_run_in_a_world_with_nothing_to_solve_names_its_measure():
    summary = hayek.train("forage", instances=20)._repr_html_()
    assert "the mean eating_rate" in summary
    assert "solved in training" not in summary


def test_a_report_replaces_only_an_earlier_report(solver):
    assert hayek.report(solver, size=2, count=2) == hayek.report(solver, size=2, count=2)
    Path("mine.html").write_text("mine")
    with pytest.raises(hayek.HayekError, match="already exists"):
        hayek.report(solver, "mine.html")
    assert Path("mine.html").read_text() == "mine"


@pytest.mark.parametrize(("world", "line", "tiles"), [("blocks", "(ab)(b)(a)()", 4), ("corridor", "-3", 3)])
def test_a_run_and_a_state_draw_themselves_in_a_notebook(world, line, tiles):
    run = hayek.train(world, "reflex", instances=300)
    drawing = ElementTree.fromstring(hayek.solve(run, [line])[0].start._repr_svg_())
    assert len(drawing.findall("{*}rect")) == tiles
    assert run._repr_html_().count("<svg") == 4
