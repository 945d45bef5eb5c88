"""The page of `nomads serve`, in Chromium."""

import os
import re
import shutil
import signal
import subprocess
import sys

import pytest
from playwright.sync_api import expect, sync_playwright

import nomads

expect.set_options(timeout=30_000)


@pytest.fixture(scope="module")
def browser():
    path = shutil.which("chromium") or shutil.which("chromium-browser")
    if path is None:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("Chromium is not installed")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path)


@pytest.fixture(scope="module")
def tab(browser):
    """The advice searches for so long that only a move, or Ctrl-C, can end it."""
    command = [sys.executable, "-m", "nomads", "serve", "--port=0", "--seed=1", "--seconds=600"]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen(command, text=True, **pipes) as server:
        try:
            address = re.search(r"http\S+", server.stdout.readline())[0]
            tab, faults = browser.new_page(viewport={"width": 1440, "height": 900}), []
            tab.on("pageerror", lambda error: faults.append(error))
            tab.on("console", lambda line: "Security Policy" in line.text and faults.append(line))
            tab.on("request", lambda sent: sent.url.startswith(address) or faults.append(sent))
            tab.goto(address)
            tab.click("#cancel")
            yield tab
            server.send_signal(signal.SIGINT)
            assert server.communicate(timeout=30)[1] == ""
            assert not faults
        finally:
            server.kill()


@pytest.fixture
def page(tab):
    tab.uncheck("#advising")
    return tab


def start(page, game, follow=False):
    page.click("#new")
    page.select_option("#game", game)
    page.check("#following" if follow else "#playing")
    if not follow:
        page.select_option("#seats select >> nth=1", "random")
    confirm(page)


def confirm(page):
    page.get_by_role("button", name="Start", exact=True).click()
    expect(page.locator("#setup")).to_be_hidden()


def load(page, name, data):
    page.set_input_files("#file", {"name": name, "mimeType": "text/plain", "buffer": data})


def move(page, *selectors):
    """Clicks, and waits until the move is shown and the agent has answered."""
    before = page.text_content("#log")
    for selector in selectors:
        page.locator(selector).first.click()
    expect(page.locator("#log")).not_to_have_text(before)
    expect(page.locator("#hint")).not_to_contain_text("thinking")


def spot(name):
    return f'#board .open[data-spot^="{name}"]'


def saved(page):
    with page.expect_download() as download:
        page.click("#save")
    return download.value.path()


def test_a_turn_of_assyria_is_played_on_the_board(page):
    start(page, "assyria")
    move(page, spot("place b1"))
    move(page, spot("column"))
    expect(page.locator("#status")).to_have_text("Seat 0 to place 4 huts")
    for name in ("b2", "c2", "d2", "c1"):
        move(page, spot(f"place {name}"))
    while "spend camels" not in page.text_content("#status"):
        move(page, "#board .open")
    move(page, spot("offer 1"))
    table = nomads.load(saved(page)).table()
    assert table["tribes"][0]["offering"] == 1
    assert set() < set(table["tribes"][0]["huts"]) <= {"b2", "c2", "d2", "c1"}
    move(page, '#moves button[value="pass"]')
    expect(page.locator("#board")).to_contain_text("round 2 of 8")


def test_a_turn_of_origin_is_played_on_the_board_and_taken_back(page):
    start(page, "origin")
    move(page, spot("keep"))
    page.click(spot("place guinea"))
    page.keyboard.press("Escape")
    move(page, spot("place sahel"), spot("pawn white21"))
    expect(page.locator("#status")).to_have_text("Seat 0 to take a reward in sahel")
    move(page, spot("deck orange"))
    move(page, spot("keep"))
    expect(page.locator("#board")).to_contain_text("turn 3, as seat 0 sees it")
    table = nomads.load(saved(page)).table()
    assert table["pawns"]["sahel"] == {"pawn": "white21", "owner": 0}
    assert len(table["tribes"][0]["hand"]) == 2
    move(page, spot("place sahel"), spot("place") + ":not(.picked)")
    expect(page.locator("#log")).to_contain_text("Seat 0: migrate sahel")
    move(page, "#undo")
    assert nomads.load(saved(page)).table() == table


def test_a_real_game_is_followed_by_buttons_and_typing(page):
    start(page, "assyria", follow=True)
    move(page, '#moves button[value="draw salt2"]')
    page.fill("#typed", "draw grap1")
    page.press("#typed", "Enter")
    expect(page.locator("#error")).to_contain_text("grape1")
    page.fill("#typed", "Draw uva1")
    page.press("#typed", "Enter")
    expect(page.locator("#log")).to_have_text("Chance: draw salt2, draw grape1")
    page.reload()
    expect(page.locator("#log")).to_have_text("Chance: draw salt2, draw grape1")


def test_a_files_name_and_contents_stay_text(page):
    load(page, "<b>bad.txt", b"game: assyria\n<img src=x>")
    expect(page.locator("#error")).to_contain_text('<b>bad.txt:2: "<img src=x>"')
    load(page, "big.txt", b"#" * (1 << 20 | 1))
    expect(page.locator("#error")).to_contain_text("limit of 1 MB")


def test_a_loaded_game_gets_live_advice_that_can_be_played(page):
    load(page, "<i>four.txt", "game: connect_four\r\n1\r\n7\r\n1\r\n7\r\n1".encode("utf-16"))
    expect(page.locator("#setup-title")).to_have_text("<i>four.txt: Connect Four, 2 players")
    page.check("#following")
    confirm(page)
    page.check("#advising")
    expect(page.locator("#advice button").first).to_have_text("1")
    expect(page.locator("#advice tbody tr").first).not_to_contain_text("proven")
    move(page, "#advice button")
    expect(page.locator("#log li").first).to_have_text("Seat 1: 1")
    expect(page.locator("#board .advice")).to_contain_text("Best turn")


def test_advice_marks_a_proven_move(page):
    load(page, "four.txt", b"game: connect_four\n1\n7\n1\n7\n1\n7")
    page.check("#following")
    confirm(page)
    page.check("#advising")
    expect(page.locator("#advice button").first).to_have_text("1")
    expect(page.locator("#advice tbody tr").first).to_contain_text("proven")
    expect(page.locator("#advice tbody tr").last).to_contain_text("not searched")
