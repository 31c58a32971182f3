"""The pages in a real browser, and the LaTeX in a real compiler."""

import json
import os
import subprocess
from pathlib import Path

import pytest
from selenium import webdriver

from pointerlab.reporting.browser import write_browser
from pointerlab.reporting.report import write_report

PAPER = Path(__file__).parents[2] / "reports" / "paper"
HOSTILE = r"<script>document.title='run'</script><img src=x> \input{x} 100% $a_b^c$ #1 & ~ é 点 [x] *"


@pytest.fixture(scope="module")
def browser(program):
    options = webdriver.ChromeOptions()
    options.binary_location = program("chromium", "google-chrome", "chromium-browser")
    flags = (
        "headless disable-gpu disable-background-networking disable-component-update disable-dev-shm-usage"
    )
    for flag in flags.split() + ["no-sandbox"] * (os.geteuid() == 0):
        options.add_argument(f"--{flag}")
    options.set_capability("goog:loggingPrefs", {"browser": "ALL"})
    with webdriver.Chrome(options, webdriver.ChromeService(program("chromedriver"))) as driver:
        yield driver


def find(browser, selector):
    return browser.find_elements("css selector", selector)


def test_the_report_is_one_page_that_fits_a_phone(browser, tmp_path):
    (tmp_path / "alone.html").write_bytes((PAPER / "index.html").read_bytes())
    browser.set_window_size(400, 800)
    browser.get((tmp_path / "alone.html").as_uri())
    assert [image.get_property("naturalWidth") > 300 for image in find(browser, "img")] == [True] * 5
    assert browser.execute_script("return document.documentElement.scrollWidth <= innerWidth")
    [link] = [link for link in find(browser, "nav a") if link.text == "Convex hull"]
    link.click()
    assert "paper 72.6" in find(browser, ":target ~ .wide")[0].text
    assert all(find(browser, link.get_dom_attribute("href")) for link in find(browser, "a"))
    assert not browser.get_log("browser")


def test_the_error_browser_shows_a_corpus_as_text(browser, profile):
    profile.add("talk", "smd", "glmp-k3", bleu=1)
    profile.add("shape", "hull", "ptrnet", accuracy=1)
    profile.add("elsewhere", "tsp", "ptrnet", gap=1)
    turn = {"kb": [HOSTILE], "turns": [["hi", "gold"]], "reply": HOSTILE, "sketch": "@poi"}
    shape = {"points": [[0, 0], [1, 0], [1, 1], [0, 1]], "truth": [1, 2, 3, 4, 1], "prediction": [1, 2, 3, 1]}
    for run, case in ("talk", turn | {"copies": [["a", HOSTILE]], "global": [["b", 0.5]]}), ("shape", shape):
        (profile.folder / run / "seed0").mkdir(parents=True)
        (profile.folder / run / "seed0" / "worst.json").write_text(json.dumps({"test": [case | {"line": 7}]}))
    write_browser(profile.folder / "errors", profile.folder, write_report(profile.plan).outcomes)
    browser.get((profile.folder / "errors" / "index.html").as_uri())
    assert [link.text for link in find(browser, "td a")] == ["shape", "talk"]
    find(browser, "td a")[0].click()
    assert [len(find(browser, f".{kind} line")) for kind in ("true", "right", "wrong")] == [4, 2, 1]
    find(browser, "nav a")[0].click()
    find(browser, "td a")[1].click()
    find(browser, "summary")[0].click()
    assert find(browser, "article")[0].text.count(HOSTILE) == 3
    assert not find(browser, "script, img") and not browser.get_log("browser")


def compiled(program, source, folder):
    command = [program("pdflatex"), "-halt-on-error", "-interaction=nonstopmode", "-no-shell-escape", source]
    finished = subprocess.run(command, cwd=folder, capture_output=True, text=True, errors="replace")
    assert finished.returncode == 0, finished.stdout[-2000:]
    return finished.stdout


def test_the_tables_compile_and_fit_their_pages(program, tmp_path):
    assert "Overfull" not in compiled(program, PAPER / "tables.tex", tmp_path)


def test_any_name_compiles_as_text(program, profile):
    profile.plan.causes["*"] = HOSTILE
    profile.add("run", "hull", HOSTILE, "5", accuracy=1)
    profile.add("short", "smd", "glmp-k3", bleu=1)
    write_report(profile.plan)
    compiled(program, "tables.tex", profile.folder)
    assert profile.read("tables.tex").count(r"\textbackslash{}input\{x\} 100\% \$a\_b") == 3
