"""The page of `nomads serve`, in Chromium."""

import functools
import json
import os
import re
import shutil
import signal
import subprocess
import sys

import pytest
from playwright.sync_api import expect, sync_playwright

import nomads
from nomads._formats.load import read_session
from nomads._games.kit import example_path

expect.set_options(timeout=30_000)

SCREENS = {
    "laptop": {"viewport": {"width": 1366, "height": 768}},
    "phone": {"viewport": {"width": 390, "height": 844}, "is_mobile": True, "has_touch": True},
}
TOO_SMALL = """() => {
  const shown = [...document.querySelectorAll("body *")].filter((n) => n.getClientRects().length);
  const texts = shown.filter((node) => node.matches("input, select") ||
    [...node.childNodes].some((child) => child.nodeType === Node.TEXT_NODE && child.data.trim()));
  const pixels = (n) => parseFloat(getComputedStyle(n).fontSize) * (n.getScreenCTM?.().a ?? 1);
  const targets = shown.filter((n) => n.matches("button, input, select, summary, #board .open"));
  const side = (box) => Math.min(box.width, box.height);
  return [
    ...texts.filter((node) => pixels(node) < 11),
    ...targets.filter((node) => side(node.getBoundingClientRect()) < 24),
    ...(document.documentElement.scrollWidth > innerWidth ? [document.body] : []),
  ].map((node) => node.outerHTML.slice(0, 120));
}"""
MIDDLE_OF = """async (selector) => {
  await window.tapped;
  while (document.body.ariaBusy === "true") await new Promise((wake) => setTimeout(wake));
  if (!selector) return;
  window.tapped = new Promise((wake) => addEventListener("click", wake, { once: true }));
  const node = document.querySelector(selector);
  node.scrollIntoView({ block: "nearest", inline: "nearest" });
  const { left, right, top, bottom } = node.getBoundingClientRect();
  return [(left + right) / 2, (top + bottom) / 2];
}"""


@pytest.fixture(scope="module")
def browser():
    path = shutil.which("chromium") or shutil.which("chromium-browser")
    if path is None:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("Chromium is not installed")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path)


@pytest.fixture(scope="module")
def link():
    """The advice searches for so long that only a move, or Ctrl-C, can end it."""
    flags = ["--port=0", "--host=127.0.0.1", "--seed=1", "--seconds=600"]
    command = [sys.executable, "-m", "nomads", "serve", *flags]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen(command, encoding="utf-8", **pipes) as server:
        try:
            yield re.search(r"http\S+", server.stdout.readline())[0]
            server.send_signal(signal.SIGINT)
            assert server.communicate(timeout=30)[1] == ""
        finally:
            server.kill()


@pytest.fixture(scope="module")
def tabs(browser, link):
    faults, site = [], link.partition("?")[0]

    @functools.cache
    def tab(screen):
        tab = browser.new_page(**SCREENS[screen])
        tab.on("pageerror", lambda error: faults.append(error))
        tab.on("console", lambda line: "Security Policy" in line.text and faults.append(line))
        tab.on("request", lambda sent: sent.url.startswith(site) or faults.append(sent))
        tab.goto(link)
        expect(tab.locator("#setup[open], #panels svg").first).to_be_visible()
        tab.keyboard.press("Escape")
        return tab

    yield tab
    assert not faults


@pytest.fixture
def page(tabs, request):
    tab = tabs(getattr(request, "param", "laptop"))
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
    before = page.inner_html("#log")
    for selector in selectors:
        page.locator(selector).first.click()
    expect(page.locator("#log")).not_to_have_js_property("innerHTML", before)
    expect(page.locator("#hint")).not_to_contain_text("thinking")


def tap(page, selector):
    """At its place on the screen, once the page has shown the answer to the last tap."""
    pointer = page.touchscreen.tap if page.viewport_size["width"] < 500 else page.mouse.click
    pointer(*page.evaluate(MIDDLE_OF, selector))


def state_of(page):
    page.evaluate(MIDDLE_OF, None)
    return page.evaluate("fetch('api/state').then((answer) => answer.json())")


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
    expect(page.locator("#log button")).to_have_text("Chance: draw salt2, draw grape1")
    page.reload()
    expect(page.locator("#log button")).to_have_text("Chance: draw salt2, draw grape1")


def test_a_files_name_and_contents_stay_text(page):
    load(page, "<b>bad.txt", b"game: assyria\n<img src=x>")
    expect(page.locator("#error")).to_contain_text('<b>bad.txt:2: "<img src=x>"')
    load(page, "big.txt", b"#" * (1 << 20 | 1))
    expect(page.locator("#error")).to_contain_text("limit of 1 MB")


def follow(page, text):
    load(page, "game.txt", text.encode())
    page.check("#following")
    confirm(page)


def test_a_loaded_game_gets_live_advice_that_can_be_played(page):
    load(page, "<i>four.txt", "game: connect_four\r\n1\r\n7\r\n1\r\n7\r\n1".encode("utf-16"))
    expect(page.locator("#setup-title")).to_have_text("<i>four.txt: Connect Four, 2 players")
    page.check("#following")
    confirm(page)
    page.check("#advising")
    expect(page.locator("#advice .turn").first).to_have_text("1")
    expect(page.locator("#advice li").first).not_to_contain_text("proven")
    move(page, "#advice .play")
    expect(page.locator("#log li").first).to_have_text("Seat 1: 1")


def test_advice_marks_a_proven_move_and_weighs_the_players_own(page):
    follow(page, "game: connect_four\n1\n7\n1\n7\n1\n7")
    page.check("#advising")
    expect(page.locator("#advice .turn").first).to_have_text("1")
    expect(page.locator("#advice li").first).to_contain_text("best, proven")
    page.click("#asking")
    page.click(spot("3"))
    expect(page.locator("#advice li").last).to_contain_text("Yours: 0% to win")
    expect(page.locator("#advice li").last).to_contain_text("costs 100%")
    assert state_of(page)["step"] == 6


def test_pointing_at_a_turn_marks_it_and_one_click_plays_it(page):
    follow(page, example_path("assyria").read_text())
    page.check("#advising")
    second = page.locator("#advice li").nth(1)
    second.hover()
    expect(second).to_have_class("pointed")
    expect(page.locator("#board .badge").first).to_be_attached()
    move(page, "#advice li:nth-child(2) .play")
    expect(page.locator("#status")).to_have_text("Seat 1 to place 3 huts")
    expect(page.locator("#log .here")).to_contain_text("points for ziggurats")


def test_a_game_is_gone_through_by_keys_the_log_side_lines_and_its_review(page):
    names = "names: ['<b>Anna</b>', Bo]"
    follow(page, f"game: connect_four\n{names}\n1 2 1 2 1 2 7 2")
    expect(page.locator("#status")).to_have_text("Bo wins")
    page.click("#run-review")
    expect(page.locator("#mistakes li").last).to_contain_text("better: 1")
    assert page.evaluate(TOO_SMALL) == []
    page.locator("#mistakes button").last.click()
    expect(page.locator("#status")).to_have_text("<b>Anna</b> to move")
    move(page, spot("1"))
    expect(page.locator("#status")).to_have_text("<b>Anna</b> wins")
    page.click("#log .side button")
    for key, step in [
        ("ArrowRight", 8),
        ("Home", 0),
        ("ArrowRight", 1),
        ("End", 8),
        ("ArrowLeft", 7),
    ]:
        page.keyboard.press(key)
        assert state_of(page)["step"] == step
    page.locator("#log button").last.click()
    assert state_of(page)["step"] == 1


def test_the_editor_says_what_it_waits_for_and_opens_at_its_first_row(page):
    follow(page, example_path("origin").read_text())
    page.click("#correct")
    expect(page.locator("#editor")).to_be_visible()
    page.click('#board [data-spot="place india"]')
    expect(page.locator("#error")).to_contain_text("open a row first")
    page.locator("#rows .opener").last.click()
    page.click("#abandon")
    expect(page.locator("#status")).to_have_text("Seat 0 to evolve, migrate or swap")
    page.click("#correct")
    expect(page.locator("#rows h2").first).to_be_in_viewport()
    page.click("#abandon")


@pytest.mark.parametrize(
    ("page", "name", "most_taps"),
    [("phone", "assyria", 150), ("laptop", "origin", 250)]
    + [("laptop", "assyria", 150), ("phone", "origin", 250)] * ("NOMADS_STRESS" in os.environ),
    indirect=["page"],
)
def test_a_table_is_copied_gets_advice_and_is_followed_for_a_round(
    page, middle_games, name, most_taps
):
    recorded, taps = next(middle_games(name))
    page.click("#new")
    page.select_option("#game", name)
    page.select_option("#players", "4")
    page.check("#editing")
    if recorded.seat is not None:
        page.select_option("#seat", str(recorded.seat))
    assert page.evaluate(TOO_SMALL) == []
    confirm(page)
    for each in taps:
        row = f"[data-row={json.dumps(each.get('row'))}]"
        if "spot" in each:
            tap(page, f'#board [data-spot="{each["spot"]}"]')
        elif "number" in each:
            tap(page, f"{row} input")
            page.keyboard.type(each["number"])
        else:
            tap(page, f'{row} [value="{each["button"]}"]' if "button" in each else f"{row} .opener")
        if each.get("row", "").endswith("Wells"):
            state_of(page)
            assert page.evaluate(TOO_SMALL) == []
    expect(page.locator("#verdict")).to_have_text("This table obeys the rules")
    assert page.evaluate(TOO_SMALL) == []
    tap(page, "#done")
    in_the_dialog = 10  # a choice from a list takes two
    assert in_the_dialog + sum(1 + len(each.get("number", "")) for each in taps) <= most_taps
    expect(page.locator("#editor")).to_be_hidden()
    assert nomads.load(saved(page)) == recorded.start

    page.check("#advising")
    expect(page.locator("#advice li").first).to_contain_text("to win")
    assert page.evaluate(TOO_SMALL) == []
    page.uncheck("#advising")
    key, length = ("round", 1) if name == "assyria" else ("turn", 4)
    clock = [before.table()[key] for before, _ in recorded.steps()]
    end = clock.index(clock[0] + length)
    while (state := state_of(page))["step"] < end:
        text = recorded.moves[state["step"]].text
        if page.locator(button := f'#moves [value="{text}"]').count():
            tap(page, button)
        else:
            for place in next(move["spots"] for move in state["moves"] if move["text"] == text):
                tap(page, f'#board [data-spot="{place}"]')
    assert page.evaluate(TOO_SMALL) == []
    assert read_session(saved(page)).position == recorded.cut(state["step"]).position
