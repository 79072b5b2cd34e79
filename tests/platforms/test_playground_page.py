"""The built playground in Chromium, from a server of static files. See tools/wasm/playground.sh."""

import runpy
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from threading import Thread

import pytest
from web_pages import CHROMIUM

from cantstop import Game, bots

pytestmark = pytest.mark.playground

RULES = Path(__file__).parents[2] / "examples" / "playground" / "rules"
SEED = 5

# No pauses between actions. A test may also set the page's patience with a rule.
HURRY = """{
  const wait = setTimeout;
  const shorter = (ms) => ({ 10000: window.patience ?? 60000, 500: 500 })[ms] ?? 0;
  setTimeout = (task, ms) => wait(task, shorter(ms));
}"""


@pytest.fixture(scope="module")
def address(pytestconfig):
    folder = Path(pytestconfig.getoption("playground")).resolve()
    files = partial(SimpleHTTPRequestHandler, directory=folder.parent)
    with ThreadingHTTPServer(("127.0.0.1", 0), files) as server:
        Thread(target=server.serve_forever).start()
        yield f"http://127.0.0.1:{server.server_port}/{folder.name}/"
        server.shutdown()


@pytest.fixture(scope="module")
def page(address):
    """One page for all the tests, since loading Python takes seconds."""
    from playwright.sync_api import sync_playwright

    with sync_playwright() as driver:
        page = driver.chromium.launch(executable_path=CHROMIUM).new_page(reduced_motion="reduce")
        page.set_default_timeout(90_000)
        errors, requests = [], []
        page.on("pageerror", lambda error: errors.append(error))
        page.on("request", lambda request: requests.append(request.url))
        page.add_init_script(HURRY)
        page.goto(f"{address}?seed={SEED}")
        page.wait_for_selector(".roll")
        yield page
    assert errors == []
    assert [url for url in requests if not url.startswith(address)] == []


def play(page, source, opponent="expert"):
    page.eval_on_selector("#opponent", "(menu, value) => menu.value = value", opponent)
    page.fill("#code", source)
    page.press("#code", "Control+Enter")


def start(page, example, opponent):
    """Start an example on the page, and return the same game in this process."""
    (path,) = RULES.glob(f"*-{example}.py")
    play(page, path.read_text(encoding="utf-8"), opponent)
    return Game(runpy.run_path(str(path))["rules"], seed=SEED)


def buttons(page):
    page.wait_for_selector("#controls button")
    return page.eval_on_selector_all("#controls button", "all => all.map(b => b.firstChild.data)")


def click(page, label):
    index = buttons(page).index(label)
    page.locator("#controls button").nth(index).dispatch_event("click")


def follow(page, game):
    """Let a bot choose here, check what the page offers, and do the same there."""
    state = game.state
    moves = [" + ".join(map(str, move)) for move in state.legal_moves()]
    others = ["Roll"] * state.can_roll + ["Stop"] * state.can_stop + list(state.choices())
    assert buttons(page) == moves + others
    if state.can_roll and 0.01 < (risk := state.bust_probability()) < 0.99:
        shown = int(page.inner_text(".roll small").removesuffix("% to bust"))
        assert shown == pytest.approx(100 * risk, abs=0.501)
    event = game.play_action(bots.RuleOf28())[0].to_dict()
    label = {"rolled": "Roll", "stopped": "Stop"}.get(event["type"], event.get("choice"))
    click(page, label or " + ".join(map(str, event["move"])))


def test_a_whole_game_against_the_expert_equals_the_native_one(page):
    game = start(page, "points", "expert")
    while not game.state.is_over:
        if game.state.player:
            game.play_turn(bots.Expert())
        else:
            follow(page, game)
    page.wait_for_selector(f"#headline:text-is('{['You', 'Expert'][game.state.winner]} won')")
    assert tuple(map(int, page.locator(".score").all_inner_texts())) == game.state.scores
    assert page.locator(".route.claimed").count() == len(game.state.claims)


def test_friends_play_with_other_dice(page):
    game = start(page, "other-dice", "")
    while game.state.player < 2 or not game.state.dice:
        follow(page, game)
    buttons(page)
    assert page.inner_text("#headline") == "Player 3's turn"
    faces = page.eval_on_selector_all(".die", "all => all.map(die => Number(die.ariaLabel))")
    assert tuple(sorted(faces)) == game.state.dice
    assert page.locator(".route").count() == 15


def test_a_choice_is_a_button(page):
    game = start(page, "piton", "")
    follow(page, game)
    follow(page, game)
    click(page, "drive a piton")
    assert buttons(page) == ["Roll"]
    assert page.inner_text("#headline") == "Player 1's turn"
    assert page.inner_text("#data") == "piton.0 = true"
    assert page.locator("#pieces .token:not(.off)").count() == len(game.state.markers)


def test_an_error_is_text_and_leads_to_its_line(page):
    play(page, "print('<i>hello</i>')\nraise ValueError('<img src=x>')\n")
    page.click("#problem button")
    assert page.text_content("#problem") == "Line 2ValueError: <img src=x>"
    assert page.inner_text(".printed").strip() == "<i>hello</i>"
    selected = "code => code.value.slice(code.selectionStart, code.selectionEnd)"
    assert page.eval_on_selector("#code", selected) == "raise ValueError('<img src=x>')"


def test_an_endless_loop_is_stopped(page):
    page.evaluate("window.patience = 1500")
    play(page, "while True:\n    pass\n")
    page.wait_for_selector("#problem:has-text('endless loop')")
    page.evaluate("delete window.patience")
    start(page, "no-sevens", "expert")
    assert buttons(page) == ["Roll"]
    assert page.inner_text("#problem") == ""


def test_the_page_works_during_an_endless_loop_and_a_new_rule_ends_it(page):
    play(page, "while True:\n    pass\n")
    page.select_option("#examples", index=4)
    page.wait_for_selector("#players li:nth-child(3)", timeout=50_000)  # before its patience ends
    assert page.inner_text("#problem") == ""


def test_the_draft_outlasts_the_page(page):
    page.fill("#code", "if True:")
    page.press("#code", "Enter")
    page.select_option("#examples", index=1)
    page.reload()
    page.wait_for_function("document.querySelector('#code').value")
    assert page.input_value("#code") == "if True:\n    "
