import re
import signal
from datetime import datetime

import pytest
import web_pages
from recipes import cookbook
from web_pages import button, check_board, expect, game_id, wait_to_play

from cantstop import Game, Rules, State, analysis, bots, events, variants

pytest.importorskip("fastapi")
pytest.importorskip("uvicorn")

pytestmark = pytest.mark.slow

SILENT = "The server is not answering."


@pytest.fixture(scope="module")
def browser():
    with web_pages.browser() as launched:
        yield launched


@pytest.fixture
def visit(server, browser):
    """Opens an address in a fresh browser profile, or in that of another page."""
    profiles, errors = [], []

    def visit(address="", profile=None, hurry=True):
        if profile is None:
            profiles.append(profile := web_pages.new_profile(browser))
            profile.add_init_script(web_pages.HURRY if hurry else "")
        page = profile.new_page()
        page.on("pageerror", lambda error: errors.append(error))
        page.goto(f"{server.url}/{address}")
        return page

    yield visit
    for profile in profiles:
        profile.close()
    assert errors == []


@pytest.fixture
def play(server, visit):
    """Opens a game in the first seat."""

    def play(game, *names, **options):
        page = visit(f"#{server.store(game, *names)}/0", **options)
        wait_to_play(page)
        return page

    return play


def sit_down(page, name, action):
    page.get_by_role("textbox", name="Your name").fill(name)
    button(page, action).click()
    expect(page.locator("#players")).to_contain_text(name)


def test_a_whole_game_with_a_reload_and_a_review(server, play):
    page, adviser = play(Game(seed=62), "Ann", "Expert"), bots.RuleOf28()
    stored = game_id(page)
    while not (state := server.stored(stored).state).is_over:
        check_board(page, state)
        if state.dice:
            labels = page.eval_on_selector_all(".move", "all => all.map(b => b.firstChild.data)")
            assert sorted(labels) == sorted(" + ".join(map(str, m)) for m in state.legal_moves())
            choice = labels.index(" + ".join(map(str, adviser.choose_move(state))))
            page.locator(".move").nth(choice).dispatch_event("click")
        else:
            shown = int(page.inner_text(".risk b").strip("<>%"))
            assert abs(shown - 100 * state.bust_probability()) < (0.501 if shown > 1 else 1)
            stops = state.can_stop and adviser.should_stop(state)
            page.dispatch_event(".stop" if stops else ".roll", "click")
        wait_to_play(page)
    verdict = ["Ann wins!", "Expert wins!"][state.winner]
    expect(page.locator("#headline")).to_have_text(verdict)
    page.reload()
    expect(page.locator("#headline")).to_have_text(verdict)
    assert page.locator(".claimed text").all_text_contents() == list(map(str, sorted(state.claims)))

    game = server.stored(stored)
    rolls = [" ".join(map(str, e.dice)) for e in game.history if e.to_dict()["type"] == "rolled"]
    assert re.findall(r"rolls (\d \d \d \d)", page.inner_text("#log")) == rolls[::-1]
    anns = [decision for decision in analysis.review(game) if decision.player == 0]
    total, worst = sum(d.cost for d in anns), max(anns, key=lambda d: d.cost)
    summary = f"Ann gave up {100 * total:.1f} points in {len(anns)} choices."
    expect(page.locator("#review h3").first).to_have_text(summary)
    for shown in worst.state, state:
        page.locator(".mistake").first.click()
        check_board(page, shown)


def test_two_people_at_one_screen_with_printed_variants_until_they_resign(server, visit):
    page = visit()
    page.get_by_label("Second seat").select_option("here")
    page.get_by_label("Second player's name").fill("Bo")
    page.get_by_label("Summits to win").select_option("4")
    page.get_by_label("On a rival's token").select_option("no_stop")
    sit_down(page, "Ann", "Start climbing")
    state = server.stored(game_id(page)).state
    assert state.rules == Rules(columns_to_win=4, occupied="no_stop")
    first, second = ("Bo", "Ann") if state.player else ("Ann", "Bo")

    expect(page.locator("#headline")).to_have_text(f"Your turn, {first}")
    for control in ".roll", ".move", ".stop":
        page.locator(control).first.click()
    expect(page.locator("#headline")).to_have_text(f"Your turn, {second}")
    button(page, "Rules").click()
    expect(page.locator("#rules")).to_contain_text(
        re.compile("may not stop.*claim 4", re.S), use_inner_text=True
    )
    button(page, "Close").click()
    for answer in "Play on", "Resign":
        assert not server.stored(game_id(page)).state.is_over
        page.locator("#resign").click()
        button(page.locator("#resigning"), answer).click()
    expect(page.locator("#headline")).to_have_text(f"{first} wins!")
    expect(page.locator("#log li").first).to_have_text(f"{second} resigns")
    expect(page.locator("#review")).to_be_visible()


def test_a_seat_stays_with_its_browser_and_not_with_the_address(server, visit):
    ann, markup = visit(), "<img src=x>"
    ann.get_by_label("Second seat").select_option("friend")
    sit_down(ann, "Ann", "Start climbing")
    address = f"#{game_id(ann)}"
    ann.evaluate("() => { navigator.clipboard.writeText = async (text) => (window.copied = text) }")
    button(ann, "Copy").click()
    expect(ann.locator("#invite")).to_contain_text("Copied")
    assert ann.evaluate("[copied, location.href]") == [f"{server.url}/{address}"] * 2

    bo = visit(address)
    expect(bo.get_by_text("three markers")).to_be_visible()
    sit_down(bo, markup, "Join the game")
    expect(ann.locator("#players")).to_contain_text(markup)
    expect(ann.locator("#log")).not_to_contain_text("Open seat")
    assert ann.locator("img").count() == 0

    watcher = visit(address)
    expect(watcher.get_by_text("This game is full; you are watching.")).to_be_visible()
    assert watcher.get_by_role("button").all_inner_texts() == ["Rules"]

    profile = (bo if server.stored(address[1:]).state.player else ann).context
    profile.pages[0].close()
    back = visit(profile=profile)
    expect(back.locator("#games li")).to_contain_text(re.compile(f"Ann, {markup}.*your turn"))
    back.locator("#games a").click()
    wait_to_play(back)
    back.goto(f"{server.url}/{address}/wrong")  # a false token does not displace the true one
    back.wait_for_function(f"location.hash === '{address}'")
    back.locator(".roll").click()
    expect(watcher.locator("#controls .pair").first).to_be_visible()
    assert watcher.locator("#controls button").count() == 0


def test_refusals_are_plain_and_stay_and_wrong_links_lead_on(server, visit):
    taken = server.store(Game(), "Ann", None)
    page = visit(f"#{taken}")
    page.get_by_role("textbox", name="Your name").fill("  ")
    button(page, "Join the game").click()
    expect(page.locator("#refusal")).to_have_text("every player needs a name, of 1 to 20 letters")
    assert page.evaluate(web_pages.CHANGES) == 0
    button(page, "Dismiss").click()
    expect(page.locator("#refusal")).to_be_hidden()
    for wrong in f"#{taken[:-1]}", "games/1":
        page.goto(f"{server.url}/{wrong}")
        page.get_by_role("link", name="Go to the lobby").click()
        expect(button(page, "Start climbing")).to_be_visible()


def test_a_hung_server_and_a_restart(server, play):
    page = play(Game(), "Ann", "Bo")
    server.process.send_signal(signal.SIGSTOP)
    try:
        expect(page.get_by_role("alert")).to_have_text(SILENT)
    finally:
        server.kill()
        server.start()
    expect(page.get_by_role("alert")).to_have_count(0)
    page.locator(".roll").click()
    expect(page.locator(".move").first).to_be_visible()


def test_a_second_press_plays_nothing_and_the_focus_stays(server, play):
    page = play(Game(seed=1), "Ann", "Expert")
    stored, keys = game_id(page), page.keyboard
    for played, key in enumerate(["Enter", "Space"], start=1):
        keys.press("Tab")
        keys.press(key)
        wait_to_play(page)
        keys.press(key)
        for _ in range(3):
            keys.down(key)  # held
        keys.up(key)
        assert page.evaluate(web_pages.CHANGES) == 0
        assert server.stored(stored).action_count == played
    for key in "Tab", "Tab", "Enter":
        keys.press(key)
    expect(page.locator("#log")).to_contain_text("Expert")
    wait_to_play(page)
    keys.press("Tab")
    expect(page.locator(".roll")).to_be_focused()


def test_a_slight_risk_and_a_hint(play):
    state = State().replace(markers={12: 3, 8: 1})
    assert state.bust_probability() == pytest.approx(1 / 1296)
    page = play(Game(state), "Ann", "Expert")
    assert page.locator(".risk b, .roll small").all_inner_texts() == ["<1%", ">99% safe"]
    expect(page.locator("#caption")).to_have_text("1 marker free.")
    button(page, "Hint").click()
    best = analysis.hint(state)[0]
    expect(page.locator("#caption")).to_have_text(f"The Expert would {best.action}.")
    expect(page.locator(f".best.{best.action} small")).to_have_text(f"{best.value:.0%} to win")


def test_what_the_expert_cannot_judge_is_said_plainly(play):
    rules = Rules(players=1, columns_to_win=1, variants=[variants.BustPenalty(7)])
    page = play(Game(State(rules).replace(markers={2: 3})), "Ann")
    button(page, "Hint").click()
    expect(page.locator("#refusal")).to_have_text("the Expert cannot judge this game")
    page.locator(".stop").click()
    expect(page.locator("#headline")).to_have_text("Done in 1 turn!")
    expect(page.locator("#review")).to_contain_text("There is no review")


def test_bots_have_their_own_names_and_their_turns_can_be_skipped(server, play):
    state = State(Rules(players=4)).replace(markers={7: 1})
    page = play(Game(state, seed=1), "Ann", *["Expert"] * 3, hurry=False)
    names = page.locator("#players b").all_inner_texts()
    assert names == ["Ann", "Expert", "Expert 2", "Expert 3"]
    page.locator(".stop").click()
    page.wait_for_selector("#skip:visible")
    # No pause follows the click: the next task finds the whole replay done.
    skip = "new Promise((done) => { skip.click(); setTimeout(() => done(headline.textContent)) })"
    assert page.evaluate(skip) == "Your turn, Ann"
    check_board(page, server.stored(game_id(page)).state)


def test_the_fullest_turn_fits_every_screen(play):
    game = Game(State(Rules(players=4, columns_to_win=5)).replace(markers={2: 1, 12: 1}))
    game.roll((1, 2, 4, 6))
    page = play(game, "Maximiliana Wolfgang", "Bartholomew Williams", "Expert", None)
    assert page.locator(".move").count() == 6
    page.set_viewport_size({"width": 320, "height": 400})
    assert page.evaluate(web_pages.MISFITS)  # too low a screen, to show that the check can fail
    sizes = [(320, 568), (360, 640), (740, 360), (568, 320), (768, 1024), (1280, 720)]
    for control in ".move", ".stop":
        page.wait_for_selector(control)
        for width, height in sizes:
            page.set_viewport_size({"width": width, "height": height})
            assert page.evaluate(web_pages.MISFITS) == [], (width, height)
        page.locator(control).first.click()


def tap(page, selector, x, count):
    """As a browser reports it that counts taps in its own way. It waits for the button to come."""
    page.evaluate(web_pages.TAP, [selector, x, count])


@pytest.mark.parametrize("count", [0, 1, 2])
def test_a_double_tap_plays_once_and_quick_taps_elsewhere_count(server, play, count):
    page = play(Game(seed=1), "Ann", "Bo")
    page.evaluate("void Object.defineProperty(Event.prototype, 'timeStamp', { get: () => 1000 })")
    tap(page, ".roll", 100, count)
    tap(page, ".move", 105, count)
    assert page.locator(".move").count() > 0  # a tap that plays takes the buttons away at once
    tap(page, ".move", 200, count)
    page.wait_for_selector(".stop")
    assert server.stored(game_id(page)).action_count == 2


def test_ones_own_bust_stays_long_enough_and_each_bots_turn_leaves_a_line(server, play):
    state = State(Rules(players=4)).replace(markers={2: 3, 3: 1, 12: 1})
    page = play(Game(state, seed=7), "Ann", *["Expert"] * 3, hurry=False)  # rolls 5 2 6 6
    page.evaluate(web_pages.TIME_HEADLINES)
    page.locator(".roll").click()
    page.wait_for_selector(".move")
    page.locator(".move").click()
    page.locator(".roll").click()  # 4 6 3 3
    expect(page.locator("#controls")).to_contain_text("6 has no marker")
    expect(page.locator("#headline")).to_have_text("Expert's turn")
    assert page.evaluate("shownFor['Bust!']") > 1500
    page.locator("#skip").click()
    wait_to_play(page)
    history, lines = server.stored(game_id(page)).history, page.locator("#players .last")
    assert lines.first.inner_text() == "bust on roll 2"
    for seat in 1, 2, 3:
        busted = any(isinstance(e, events.Busted) and e.player == seat for e in history)
        expect(lines.nth(seat)).to_have_text(
            re.compile("^bust" if busted else "^(climbed|claimed)")
        )
        expect(lines.nth(seat)).to_be_in_viewport()


@pytest.mark.parametrize("failure", ["offline", "502", "lost answer"])
def test_a_message_lasts_as_long_as_it_is_true(server, play, failure):
    page = play(Game(seed=1), "Ann", "Bo")
    page.evaluate(web_pages.FAIL_NEXT_POST, failure)
    page.locator(".roll").click()
    if failure != "lost answer":
        page.wait_for_selector(".roll")
        assert page.evaluate(web_pages.CHANGES) == 0
        expect(page.get_by_role("alert")).to_have_text("Your roll did not get through. Try again.")
        page.locator(".roll").press("Enter")
    page.wait_for_selector(".move")
    expect(page.get_by_role("alert")).to_have_count(0)


def test_a_poll_that_meets_a_502_is_forgotten_once_one_succeeds(play):
    page = play(Game(), "Ann", "Bo")
    page.evaluate("window.works = fetch; fetch = async () => new Response('', { status: 502 }); 0")
    expect(page.get_by_role("alert")).to_have_text(SILENT)
    page.evaluate("fetch = works; 0")
    expect(page.get_by_role("alert")).to_have_count(0)


def test_long_names_leave_the_board_its_size(play):
    heights = []
    for names in "ABCD", [letter * 20 for letter in "WMQO"]:
        page = play(Game(State(Rules(4, columns_to_win=5)).roll((1, 2, 4, 6))), *names)
        page.set_viewport_size({"width": 320, "height": 568})
        assert page.evaluate(web_pages.MISFITS) == []
        heights.append(page.locator("#board").bounding_box()["height"])
    assert heights[0] - 2 <= heights[1] >= 230


def test_no_stored_name_is_blank_or_turns_the_text_around(play):
    game = Game(Rules(players=3))
    game.roll((1, 1, 1, 1))
    page = play(game, "\u202eAnn", "\u200b", "שרה")
    assert page.locator("#players b").all_text_contents() == ["Ann", "Player 2", "\u2068שרה\u2069"]
    expect(page.locator("#headline")).to_have_text("Your turn, Ann")


def test_stop_says_when_it_wins(play):
    state = State().replace(banked=[{2: 3, 3: 5}, {}], markers={12: 2})
    expect(play(Game(state), "Ann", "Bo").locator(".stop small")).to_have_text("keep the climb")
    page = play(Game(state.with_marker(12, 3)), "Ann", "Bo")
    expect(page.locator(".stop small")).to_have_text("and win the game")


def test_the_review_shows_every_mistake_with_its_dice_and_position(play):
    game, careless = Game(seed=3), bots.Random(1)
    while game.action_count < 30:
        game.play_action(careless)
    game.resign(1)
    judged = [decision for decision in analysis.review(game) if decision.cost > 0]
    judged.sort(key=lambda decision: (decision.player, -decision.cost))
    assert sum(decision.player == 0 for decision in judged) > 3
    page = play(game, "Ann", "Bo")
    expect(page.locator(".mistake")).to_have_count(len(judged))
    for row, decision in zip(page.locator(".mistake").all(), judged, strict=True):
        row.click()
        check_board(page, decision.state)
        for place in row, page.locator("#dice"):
            faces = place.locator(".die").evaluate_all("all => all.map(die => +die.ariaLabel)")
            assert faces == list(decision.state.dice or ())
        for column, height in decision.state.markers.items():
            expect(row).to_contain_text(f"{column} at {height}")


def test_the_lobby_dates_its_games_and_removes_one_after_asking(server, visit):
    page = visit()
    sit_down(page, "Ann", "Start climbing")
    started = server.stored(game_id(page)).notes["started"]
    page = visit(profile=page.context)
    time = page.locator("#games time")
    assert datetime.fromisoformat(time.get_attribute("datetime")) == datetime.fromisoformat(started)
    expect(time).to_contain_text(started[:4])
    for answer, left in ("Keep it", 1), ("Remove", 0):
        button(page, "Remove Ann, Expert").click()
        expect(page.locator("#removing")).to_contain_text("not finished", use_inner_text=True)
        button(page.locator("#removing"), answer).click()
        expect(page.locator("#games li")).to_have_count(left)
    assert page.evaluate("localStorage.length") == 0


def test_at_one_screen_the_player_who_waits_can_resign(server, visit):
    page = visit()
    page.get_by_label("Second seat").select_option("here")
    page.get_by_label("Second player's name").fill("Bo")
    sit_down(page, "Ann", "Start climbing")
    waiting = 1 - server.stored(game_id(page)).state.player
    page.locator("#resign").click()
    page.get_by_label("Who resigns").select_option(label=["Ann", "Bo"][waiting])
    button(page.locator("#resigning"), "Resign").click()
    expect(page.locator("#headline")).to_have_text(f"{['Bo', 'Ann'][waiting]} wins!")


@pytest.mark.parametrize("rest", ["/", "/QVB6"])
def test_a_hand_over_link_that_was_cut_short_says_so(server, visit, rest):
    page = visit(f"#{server.store(Game(), 'Ann', 'Bo')}{rest}")
    expect(page.locator("#refusal")).to_contain_text(re.compile("no seat.*cut short"))
    assert page.evaluate(web_pages.CHANGES) == 0
    expect(page.locator("#refusal")).to_be_visible()


def test_a_rival_answers_a_question_in_the_movers_turn(server, visit, play):
    start = State(Rules(variants=[cookbook.Veto()])).replace(banked=[{2: 3, 3: 5}, {}])
    ann = play(Game(start.replace(markers={12: 3})), "Ann", "Bo")
    bo = visit(f"#{game_id(ann)}/1")
    expect(ann.locator(".stop small")).to_have_text("and win, if allowed")
    ann.locator(".stop").click()
    expect(ann.locator("#headline")).to_have_text("Bo's answer")
    expect(bo.locator("#headline")).to_have_text("Your answer, Bo")
    assert (ann.locator(".choice").count(), bo.locator(".choice").count()) == (0, 2)
    check_board(bo, start.replace(markers={12: 3}))
    bo.locator(".choice").last.click()
    expect(ann.locator("#log li").first).to_have_text("Bo chooses “veto” (veto)")
    expect(ann.locator(".stop")).to_have_text("Stopnot allowed now")


def test_house_rules_from_the_lobby_draw_and_label(server, visit):
    page = visit()
    page.get_by_label("Second seat").select_option("")
    page.locator("#variants summary").click()
    for title in "Weather", "Tiles":
        page.get_by_label(title).click()
    expect(page.locator("#rules")).to_contain_text("a storm closes the odd columns")
    sit_down(page, "Ann", "Start climbing")
    state = server.stored(game_id(page), [cookbook.Weather, cookbook.Tiles]).state
    weather = state.data["weather"]
    expect(page.locator("#log")).to_contain_text(f"Ann draws “{weather}” (weather)")
    expect(page.locator("#notes")).to_have_text(f"weather: {weather}")
    assert page.locator("#labels text").all_text_contents() == list(state.labels.values()) != []


def test_other_columns_and_a_die_apart(play):
    rules = Rules(dice=(3, 1), sides=6, columns=[4, 7, 8, 10], heights=[3, 5, 5, 3])
    game = Game(State(rules).replace(banked=[{4: 1}, {10: 2}], markers={8: 2}))
    game.roll((6, 1, 2, 1))
    page = play(game, "Ann", "Bo")
    check_board(page, game.state)
    assert page.locator(".route text").all_text_contents() == ["4", "7", "8", "10"]
    assert page.locator("#dice .apart").evaluate_all("all => all.map(d => d.ariaLabel)") == ["1"]
