import os
import shutil
import sqlite3
from contextlib import closing
from urllib.parse import urlsplit

import pytest

from cantstop import Game, bots

pytest.importorskip("fastapi")
pytest.importorskip("uvicorn")
playwright = pytest.importorskip("playwright.sync_api")
expect = playwright.expect

pytestmark = pytest.mark.slow

HURRY = "{ const wait = setTimeout; setTimeout = (task, ms) => wait(task, ms == 800 ? 200 : 0) }"

# Where each piece is on the screen, as [seat or null, column, height], by the nearest space.
PIECES = """() => {
  const middle = (node) => {
    const box = node.getBoundingClientRect();
    return [box.x + box.width / 2, box.y + box.height / 2];
  };
  const spaces = [...document.querySelectorAll(".route")].flatMap((route) =>
    [...route.querySelectorAll("circle")].map((circle, below) =>
      ({ at: middle(circle), column: Number(route.textContent), height: below + 1 })));
  return [...document.querySelectorAll("#pieces > :not(.off)")].map((piece) => {
    const [x, y] = middle(piece);
    const distance = ({ at }) => Math.hypot(at[0] - x, at[1] - y);
    const { column, height } = spaces.reduce((a, b) => (distance(a) < distance(b) ? a : b));
    return [piece.dataset.seat ? Number(piece.dataset.seat) : null, column, height];
  });
}"""


@pytest.fixture(scope="module")
def browser():
    chromium = shutil.which(os.environ.get("CHROMIUM", "chromium"))
    if chromium is None:
        pytest.skip("needs chromium on PATH, or named by CHROMIUM")
    expect.set_options(timeout=30_000)
    with playwright.sync_playwright() as driver:
        yield driver.chromium.launch(executable_path=chromium)


@pytest.fixture
def visit(browser):
    pages, errors = [], []

    def visit(url, width=1280):
        page = browser.new_page(viewport={"width": width, "height": 760}, reduced_motion="reduce")
        page.on("pageerror", lambda error: errors.append(error))
        page.add_init_script(HURRY)
        page.goto(url)
        pages.append(page)
        return page

    yield visit
    for page in pages:
        page.close()
    assert errors == []


def sit_down(page, name, button):
    page.get_by_role("textbox", name="Your name").fill(name)
    page.get_by_role("button", name=button).click()
    expect(page.locator("#players")).to_contain_text(name)


def stored(server, page):
    game_id = urlsplit(page.url).fragment.split("/")[0]
    with closing(sqlite3.connect(server.database)) as db:
        (saved,) = db.execute("SELECT saved FROM games WHERE id = ?", [game_id]).fetchone()
    return Game.from_json(saved)


def check_board(page, state):
    pieces = {(None, *marker) for marker in state.markers.items()}
    pieces |= {(seat, *token) for seat, own in enumerate(state.banked) for token in own.items()}
    assert set(map(tuple, page.evaluate(PIECES))) == pieces


def test_a_whole_game_against_the_expert_with_a_reload(server, visit):
    page, adviser = visit(server.url), bots.RuleOf28()
    sit_down(page, "Ann", "Start climbing")
    for clicks in range(2000):
        if clicks == 5:
            page.reload()
        page.wait_for_selector("#controls :is(button:enabled, a)")
        state = stored(server, page).state
        check_board(page, state)
        if state.is_over:
            break
        if state.dice:
            moves = state.legal_moves()
            labels = page.eval_on_selector_all(".move", "all => all.map(b => b.firstChild.data)")
            assert sorted(labels) == sorted(" + ".join(map(str, move)) for move in moves)
            choice = labels.index(" + ".join(map(str, adviser.choose_move(state))))
            page.locator(".move").nth(choice).dispatch_event("click")
        else:
            shown = int(page.inner_text(".risk b").strip("<>%"))
            assert abs(shown - 100 * state.bust_probability()) < (0.501 if shown > 1 else 1)
            stops = state.can_stop and adviser.should_stop(state)
            page.dispatch_event(".stop" if stops else ".roll", "click")
    verdict = ["Ann wins!", "Expert wins!"][state.winner]
    expect(page.locator("#headline")).to_have_text(verdict)
    page.reload()
    expect(page.locator("#headline")).to_have_text(verdict)
    assert page.locator(".claimed text").all_text_contents() == list(map(str, sorted(state.claims)))


def test_two_friends_a_double_click_and_a_restart(server, visit):
    ann, markup = visit(server.url), "<img src=x>"
    ann.get_by_label("Second seat").select_option("friend")
    sit_down(ann, "Ann", "Start climbing")
    bo = visit(ann.locator("#invite input").input_value(), width=360)
    sit_down(bo, markup, "Join the game")
    expect(ann.locator("#players")).to_contain_text(markup)
    assert ann.locator("img").count() == 0

    first, second = (bo, ann) if stored(server, ann).state.player else (ann, bo)
    expect(second.locator(".roll")).to_be_disabled()
    first.locator(".roll").dblclick(delay=100)
    expect(second.locator(".move").first).to_be_visible()
    assert stored(server, ann).action_count == 1
    assert bo.evaluate("document.documentElement.scrollWidth") == 360

    server.kill()
    expect(first.get_by_role("alert")).to_have_text("the server is not answering")
    server.start()
    first.locator(".move").first.click()
    expect(second.locator(".stop")).to_be_visible()
    check_board(second, stored(server, ann).state)
    first.dispatch_event(".stop", "click", {"detail": 2})  # as if it had appeared under the pointer
    assert first.locator(".stop").is_visible()
    expect(first.locator("#problem")).to_be_hidden()
