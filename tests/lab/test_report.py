"""The report, in a real browser."""

import os
import shutil
from pathlib import Path
from xml.etree import ElementTree

import pytest
from matplotlib.axes import Axes
from selenium import webdriver
from selenium.webdriver.common.by import By

import hayek
from hayek.lab.report.plots import success_plot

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


def test_a_runs_page_has_its_plots_and_fetches_nothing(browser):
    run = hayek.train(language=["sexpr", "post"], instances=3000)
    browser.get(hayek.report(run, size=2, count=5).resolve().as_uri())
    titles = [caption.text for caption in shown(browser, ".plots figcaption")]
    assert {"Bids and payoff, an instance", "Score", "Population", "Share of wins"} <= set(titles)
    assert len(shown(browser, ".plots figure > svg")) == len(titles)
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
