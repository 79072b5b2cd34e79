"""The built playground in a browser, from a server of static files. See tools/browsers.sh."""

import re
import runpy
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from threading import Event, Thread

import pytest
import web_pages
from web_pages import button, check_board, expect

from cantstop import Game, State, Variant, bots

pytestmark = pytest.mark.playground

RULES = Path(__file__).parents[2] / "examples" / "playground" / "rules"
SEED = 5
DESK, PHONE = {"width": 1280, "height": 720}, {"width": 360, "height": 640}
STANDARD = "from cantstop import Rules\nrules = Rules()\n"
HOOK = """from dataclasses import dataclass
from cantstop import Rules, Variant
@dataclass(frozen=True)
class Mine(Variant):
    def {}:
        {}
rules = Rules(variants=[Mine()])
"""

# No pauses between actions. A test may also set the page's patience with a rule or a download.
HURRY = """{
  const wait = setTimeout;
  const shorter = (ms) =>
    ({ 450: 0, 900: 0, 10000: window.patience ?? 60000, 45000: window.stall ?? 90000 })[ms] ?? ms;
  setTimeout = (task, ms) => wait(task, shorter(ms));
}"""
OPEN_FILE = """([name, bytes]) => {
  const chosen = new DataTransfer();
  chosen.items.add(new File([new Uint8Array(bytes)], name));
  file.files = chosen.files;
  file.dispatchEvent(new Event("change"));
}"""
CATCH_DOWNLOAD = """() => {
  HTMLAnchorElement.prototype.click = function () {
    fetch(this.href).then(async (saved) => (window.saved = [this.download, await saved.text()]));
  };
}"""
IS_IN_VIEW = """(selector) => {
  const { top, bottom } = document.querySelector(selector).getBoundingClientRect();
  return top > -1 && bottom < innerHeight + 1;
}"""


class Files(SimpleHTTPRequestHandler):
    """Serves a folder, but fails on the file that the server's `fault` names."""

    def do_GET(self):
        ending, how = self.server.fault or ("", "")
        if not (how and self.path.endswith(ending)):
            super().do_GET()
        elif how == "missing":
            self.send_error(404)
        elif how == "stalled":
            self.server.released.wait(120)
        else:
            self.send_response(200)
            self.send_header("Content-Length", "4" if how == "damaged" else "9999")
            self.end_headers()
            self.wfile.write(b"oops")

    def end_headers(self):
        self.send_header("Cache-Control", "no-store")
        # The page must need nothing from elsewhere.
        self.send_header("Content-Security-Policy", "default-src 'self' 'unsafe-eval' blob: data:")
        super().end_headers()

    def log_message(self, *details):
        pass


@pytest.fixture(scope="module")
def server(pytestconfig):
    folder = Path(pytestconfig.getoption("playground")).resolve()
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(Files, directory=folder.parent)) as server:
        server.fault, server.released = None, Event()
        server.url = f"http://127.0.0.1:{server.server_port}/{folder.name}/?seed={SEED}"
        Thread(target=server.serve_forever).start()
        yield server
        server.released.set()
        server.shutdown()


@pytest.fixture(scope="module")
def visit(server):
    errors = []

    def visit():
        page = profile.new_page()
        page.on("pageerror", lambda error: errors.append(error))
        page.goto(server.url)
        return page

    with web_pages.browser() as browser:
        profile = web_pages.new_profile(browser, DESK)
        profile.add_init_script(HURRY)
        yield visit
        profile.close()
    assert errors == []


@pytest.fixture(scope="module")
def loaded(visit):
    """One page for most tests, since loading Python takes seconds."""
    page = visit()
    page.wait_for_selector(".roll, #problem:not(:empty)")
    assert page.inner_text("#problem") == ""
    return page


@pytest.fixture
def page(loaded):
    loaded.evaluate("() => { localStorage.clear(); next.value = start.value = '' }")
    return loaded


def play(page, source, opponent=""):
    page.locator("#opponent").evaluate("(menu, value) => { menu.value = value }", opponent)
    page.locator("#code").fill(source)
    page.locator("#code").press("Control+Enter")


def start(page, example, opponent=""):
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


def set_bench(page, field, text):
    page.evaluate("bench.open = true")
    page.locator(field).fill(text)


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


def faces(page, css="#dice .die"):
    return page.eval_on_selector_all(css, "all => all.map(die => Number(die.ariaLabel))")


def drafts(page):
    """Each draft's text by its name, as the menu gives them."""
    read = """() => Object.fromEntries([...examples.querySelectorAll("[value^=draft]")].map(
      ({ text }) => [text, localStorage.getItem(`cantstop-playground-draft:${text}`)]))"""
    return page.evaluate(read)


def type_at_the_end(page, key):
    page.locator("#code").evaluate("(code) => { code.selectionStart = code.value.length }")
    page.locator("#code").press(key)


def test_a_whole_game_against_the_expert_equals_the_native_one(page):
    game = start(page, "points", "expert")
    while not game.state.is_over:
        if game.state.player:
            game.play_turn(bots.Expert())
        else:
            follow(page, game)
    expect(page.locator("#headline")).to_have_text(f"{['You', 'Expert'][game.state.winner]} won")
    assert tuple(map(int, page.locator(".score").all_inner_texts())) == game.state.scores
    assert page.locator(".route.claimed").count() == len(game.state.claims)
    click(page, "Play again")
    assert buttons(page) == ["Roll"]


@pytest.mark.parametrize("example", ["other-dice", "triples", "red-die", "ladders", "no-sevens"])
def test_friends_play_on_other_boards_and_with_other_dice(page, example):
    game = start(page, example)
    while game.state.player < 1 or not game.state.dice:
        follow(page, game)
    buttons(page)
    state = game.state
    assert page.inner_text("#headline") == "Player 2's turn"
    assert sorted(faces(page)) == sorted(state.dice)
    assert faces(page, ".die.apart") == [state.dice[-1]] * (example == "red-die")
    assert page.locator(".route text").all_text_contents() == list(map(str, state.rules.columns))
    assert page.locator("#labels text").all_text_contents() == list(state.labels.values())


def test_a_choice_is_a_button(page):
    game = start(page, "piton")
    follow(page, game)
    follow(page, game)
    click(page, "drive a piton")
    assert buttons(page) == ["Roll"]
    assert page.inner_text("#headline") == "Player 1's turn"
    assert page.inner_text("#data") == "piton.0 = true"
    assert page.locator("#pieces .token:not(.off)").count() == len(game.state.markers)


def test_a_rival_answers_a_question(page):
    game = start(page, "veto")
    follow(page, game)
    follow(page, game)
    click(page, "Stop")
    assert buttons(page) == ["allow", "forbid"]
    assert page.inner_text("#headline") == "Player 2: the stop?"
    click(page, "forbid")
    assert buttons(page) == ["Roll"]
    assert page.inner_text("#headline") == "Player 1's turn"
    expect(page.locator("#log")).to_contain_text(re.compile("chose “forbid”.*asked to stop"))


def test_draws_are_told_and_change_the_labels(page):
    game = start(page, "weather")
    while not game.state.labels:
        follow(page, game)
    buttons(page)
    assert page.locator("#labels text").all_text_contents() == ["storm"] * 3
    expect(page.locator("#log li").first).to_contain_text("drew “storm” for the weather")


def test_an_error_is_text_and_leads_to_its_line(page):
    play(page, "print('<i>hello</i>')\nraise ValueError('<img src=x>')\n")
    expect(button(page, "Line 2")).to_be_focused()
    button(page, "Line 2").click()
    expect(page.locator("#problem")).to_have_text("Line 2ValueError: <img src=x>")
    assert page.inner_text(".printed").strip() == "<i>hello</i>"
    selected = "code => code.value.slice(code.selectionStart, code.selectionEnd)"
    assert page.locator("#code").evaluate(selected) == "raise ValueError('<img src=x>')"


def test_an_error_shows_its_dice_and_position_and_can_be_played_again(page):
    hook = "after_bust(self, before, dice, after)"
    set_bench(page, "#start", "7:3/- p0 2:1,3:1,4:1 decide")
    play(page, HOOK.format(hook, "return aftr"))
    set_bench(page, "#next", "6565")
    click(page, "Roll")
    shown = r"Line 6NameError.*Position: 7:3/- p0 2:1,3:1,4:1 decide\sDice: 6 5 6 5"
    expect(page.locator("#problem")).to_contain_text(re.compile(shown, re.DOTALL))
    assert faces(page) == [6, 5, 6, 5]
    page.evaluate("next.value = start.value = ''")
    page.locator("#code").fill(HOOK.format(hook, "return after"))
    button(page, "Play from there").click()
    click(page, "Roll")
    expect(page.locator("#log")).to_contain_text(re.compile("went bust.*rolled 6 5 6 5"))
    expect(page.locator("#next")).to_have_value("")


def test_slips_in_the_dice_or_the_position_lose_no_game(page):
    set_bench(page, "#start", "nonsense")
    play(page, STANDARD)
    expect(page.locator("#slip")).to_contain_text("The position does not fit")
    set_bench(page, "#start", position := "7:3/5:2 p1 8:1 decide")
    page.locator("#start").press("Enter")
    set_bench(page, "#next", "1 2 9")
    click(page, "Roll")
    expect(page.locator("#slip")).to_have_text("The next dice must be 4 numbers from 1 to 6.")
    check_board(page, State.parse(position))
    set_bench(page, "#next", "1,1,1,1")
    click(page, "Roll")
    assert buttons(page) == ["2 + 2"]
    assert page.inner_text("#problem") == page.inner_text("#slip") == ""
    button(page, "Use the position now").click()
    expect(page.locator("#start")).to_have_value("7:3/5:2 p1 8:1 1,1,1,1")


def test_a_hook_prints_only_for_what_is_played(page):
    play(
        page, HOOK.format("after_advance(self, before, move, after)", "return print(move) or after")
    )
    set_bench(page, "#next", "3426")
    click(page, "Roll")
    click(page, "7 + 8")
    buttons(page)
    assert [text.strip() for text in page.locator(".printed").all_inner_texts()] == ["(7, 8)"]


def test_the_hooks_are_listed_from_their_docstrings(page):
    page.locator("#hooks summary").click()
    calls = page.locator("#hooks dt").all_text_contents()
    hooks = [name for name, each in vars(Variant).items() if callable(each) and name[0] != "_"]
    assert [call.partition("(")[0] for call in calls] == hooks
    assert "may_climb(self, state, column, allowed)" in calls
    expect(page.locator("#hooks")).to_contain_text(Variant.may_climb.__doc__.splitlines()[0])
    page.locator("#hooks summary").click()


def test_the_focus_stays_on_the_next_action(page):
    play(page, STANDARD, "expert")
    for control in ".roll", ".move", ".roll":
        expect(page.locator(control).first).to_be_focused()
        page.keyboard.press("Tab" if page.locator(".stop").count() else "Enter")
    expect(page.locator(".stop")).to_be_focused()
    page.keyboard.press("Space")
    expect(page.locator("#log")).to_contain_text("Expert")
    expect(page.locator(".roll")).to_be_focused()
    options = "{ key: 'Enter', repeat: true, bubbles: true, cancelable: true }"
    held = f"new KeyboardEvent('keydown', {options})"
    assert page.evaluate(f"document.activeElement.dispatchEvent({held})") is False


@pytest.mark.parametrize("count", [0, 1, 2])
def test_a_double_tap_plays_once_and_quick_taps_elsewhere_count(page, count):
    play(page, STANDARD)
    buttons(page)
    page.evaluate("""() => {
      window.clock = Object.getOwnPropertyDescriptor(Event.prototype, "timeStamp");
      const now = performance.now();
      Object.defineProperty(Event.prototype, "timeStamp", { get: () => now });
    }""")
    try:
        page.evaluate(web_pages.TAP, [".roll", 100, count])
        page.evaluate(web_pages.TAP, [".move", 105, count])
        assert page.locator(".move").count() > 0  # a tap that plays takes the buttons away at once
        page.evaluate(web_pages.TAP, [".move", 200, count])
        assert buttons(page) == ["Roll", "Stop"]
    finally:
        page.evaluate("void Object.defineProperty(Event.prototype, 'timeStamp', clock)")


def test_on_a_phone_the_result_of_a_run_comes_into_view(page):
    page.set_viewport_size(PHONE)
    try:
        page.locator("#code").fill(HOOK.format("after_stop(self, before, after)", "return aftr"))
        assert not page.evaluate(IS_IN_VIEW, "#turn")
        button(page, "Play this rule").click()
        for control in ".roll", ".move", ".stop":
            page.wait_for_selector(control)
            assert page.evaluate(IS_IN_VIEW, "#board")
            assert page.evaluate(IS_IN_VIEW, "#controls")
            page.dispatch_event(control, "click")
        expect(page.locator("#problem")).to_contain_text("NameError")
        assert page.evaluate(IS_IN_VIEW, "#problem")
        assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")
    finally:
        page.set_viewport_size(DESK)


def test_a_sample_never_takes_the_place_of_a_draft(page):
    page.locator("#examples").select_option("sample 1")
    page.locator("#code").fill("if True:")
    page.locator("#code").press("Enter")
    for _ in range(2):
        page.locator("#examples").select_option("sample 1")
        sample = page.locator("#code").input_value()
        type_at_the_end(page, "x")
    edited = {"Points 2": f"{sample}x", "Points 3": f"{sample}x"}
    assert drafts(page) == {"Points": "if True:\n    ", **edited}
    page.locator("#examples").select_option("draft Points")
    expect(page.locator("#code")).to_have_value("if True:\n    ")


def test_a_draft_is_renamed_without_harm_to_another_and_deleted_only_after_asking(page):
    for text in "first", "second":
        page.locator("#examples").select_option("sample 0")
        page.locator("#code").fill(text)
        page.locator("#name").fill("<b>Mine")
        page.locator("#name").press("Tab")
    assert drafts(page) == {"<b>Mine": "first", "<b>Mine 2": "second"}
    for answer, left in ("false", 2), ("true", 1):
        page.evaluate(f"void (window.confirm = () => {answer})")
        button(page, "Delete").click()
        assert len(drafts(page)) == left


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_rule_is_opened_and_downloaded_as_a_file(page, encoding):
    page.locator("#examples").select_option("sample 0")
    page.locator("#code").fill("mine")
    source = f"# Grüße\n{STANDARD}"
    page.evaluate(OPEN_FILE, ["My Rule.py", list(source.replace("\n", "\r\n").encode(encoding))])
    expect(page.locator("#code")).to_have_value(source)
    assert buttons(page) == ["Roll"]
    page.evaluate(OPEN_FILE, ["photo.py", [255, 216, 255, 0]])
    expect(page.locator("#notice")).to_contain_text("Cannot open photo.py")
    assert drafts(page) == {"My Rule": source, "No sevens": "mine"}
    page.evaluate(f"void (window.saved = null, ({CATCH_DOWNLOAD})())")
    button(page, "Download").click()
    page.wait_for_function("window.saved")
    assert page.evaluate("saved") == ["my_rule.py", source]


def test_a_full_storage_is_pointed_out_and_leaving_asks(page):
    page.locator("#examples").select_option("sample 0")
    page.evaluate("""() => {
      window.setItem = Storage.prototype.setItem;
      Storage.prototype.setItem = () => { throw new DOMException("full", "QuotaExceededError") };
    }""")
    may_leave = "dispatchEvent(new Event('beforeunload', { cancelable: true }))"
    try:
        page.locator("#code").fill("mine")
        expect(page.locator("#notice")).to_contain_text("Download it")
        page.locator("#examples").select_option("sample 1")
        page.locator("#examples").select_option("draft No sevens")
        expect(page.locator("#code")).to_have_value("mine")
        assert not page.evaluate(may_leave)
    finally:
        page.evaluate("void (Storage.prototype.setItem = setItem)")
        type_at_the_end(page, "x")
    assert page.evaluate(may_leave)


def test_drafts_outlast_the_page_and_an_older_tab_overwrites_none(page, visit):
    page.locator("#examples").select_option("sample 1")
    page.locator("#code").fill("first")
    newer = visit()
    expect(newer.locator("#code")).to_have_value("first")
    newer.locator("#code").fill("newer work")
    page.wait_for_function("Object.values(localStorage).includes('newer work')")
    newer.close()
    type_at_the_end(page, "x")
    expect(page.locator("#notice")).to_contain_text("Another tab has changed “Points”")
    assert drafts(page) == {"Points": "newer work", "Points 2": "firstx"}


def test_the_draft_of_the_first_release_opens(page, visit):
    page.evaluate("localStorage.setItem('cantstop-playground-draft', 'old work')")
    newer = visit()
    expect(newer.locator("#code")).to_have_value("old work")
    assert drafts(newer) == {"Your rule": "old work"}
    newer.close()


def test_an_endless_loop_is_stopped(page):
    page.evaluate("window.patience = 1500")
    play(page, "while True:\n    pass\n")
    expect(page.locator("#problem")).to_contain_text("endless loop")
    page.evaluate("delete window.patience")
    start(page, "no-sevens", "expert")
    assert buttons(page) == ["Roll"]
    assert page.inner_text("#problem") == ""


def test_the_page_works_during_an_endless_loop_and_a_new_rule_ends_it(page):
    play(page, "while True:\n    pass\n")
    page.locator("#examples").select_option("sample 3")
    expect(page.locator("#players li")).to_have_count(3)  # before its patience ends
    assert page.inner_text("#problem") == ""


def test_a_failed_download_is_named_and_can_be_tried_again(page, server, visit):
    server.fault = "site.json", "missing"
    page = visit()
    expect(page.locator("#problem")).to_contain_text("Could not download site.json")
    for server.fault in [
        ("worker.js", "missing"),
        ("pyodide.mjs", "missing"),
        ("pyodide.asm.js", "cut"),
        ("pyodide.asm.wasm", "missing"),
        ("pyodide.asm.wasm", "damaged"),
        ("python_stdlib.zip", "cut"),
        ("pyodide-lock.json", "missing"),
        ("table.py", "missing"),
        (".whl", "missing"),
        (".whl", "damaged"),
    ]:
        button(page, "Try again").click()
        named = rf"Could not download \S*{re.escape(server.fault[0])}.*no fault of your rule"
        expect(page.locator("#problem")).to_contain_text(re.compile(named))
    server.fault = "pyodide.asm.wasm", "stalled"
    page.evaluate("window.stall = 2000")
    button(page, "Try again").click()
    expect(page.locator("#problem")).to_contain_text("download has not moved")
    server.fault = None
    server.released.set()
    page.evaluate("delete window.stall")
    button(page, "Try again").click()
    assert buttons(page) == ["Roll"]
    assert page.inner_text("#problem") == ""
    page.close()
