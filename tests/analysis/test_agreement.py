"""Advice agrees with itself: options and evaluations, luck, and players who have left."""

import json
from concurrent.futures import ThreadPoolExecutor

import pytest

import cantstop
from cantstop import CantStopError, Game, Rules, State, analysis, bots, variants

DUEL = State.parse("5:4,8:11/2:1,5:8,6:1,7:13,9:2,10:7 p0 - roll")


def value_for(player, state, **options):
    if state.rules.players == 1:
        return analysis.expected_turns(state, **options)
    return analysis.evaluate(state, **options)[player]


def check_options(state, **options):
    for option in analysis.hint(state, **options):
        if option.action != "roll":
            after = state.stop() if option.action == "stop" else state.advance(option.move)
            spent = state.rules.players == 1 and option.action == "stop"
            found = value_for(state.player, after, **options) + spent
            assert option.value == pytest.approx(found, abs=1e-9), (state, option)


@pytest.mark.parametrize("rules", [Rules(), Rules(1), Rules(3, occupied="no_stop")], ids=repr)
def test_an_option_is_worth_the_evaluation_after_it(rules):
    game = Game(rules, seed=4)
    while not game.state.is_over:
        game.play_turn(bots.Expert())
    for index in [*range(0, game.action_count, 17), *range(game.action_count)[-8:]]:
        check_options(game.state_at(index))


def test_that_holds_where_a_turn_is_cut_short_and_where_an_endgame_begins():
    tall = cantstop.train(Rules(heights=(80, 80, 80), markers=2), effort=0.0001, seed=1)
    check_options(State(tall.rules).roll((1, 1, 2, 2)), model=tall)
    text = "2:3,3:5,4:6,5:9,6:11,12:2/7:13,8:11,9:3,10:7,11:4,12:2,4:6 p0 9:8 decide"
    state = State.parse(text, Rules(columns_to_win=5))
    check_options(state)
    assert all(option.exact for option in analysis.hint(state))


def test_the_default_is_deep_where_the_kernel_plays(choosing_model):
    state = State.parse("3:2,4:2,7:1,8:5,12:3/6:11,7:10,8:5,9:9 p0 5:4,7:9,10:1 1,2,3,5")
    check_options(state)
    assert analysis.hint(state) == analysis.hint(state, deep=True)
    assert analysis.hint(state) != analysis.hint(state, deep=False)
    hooked = State(choosing_model.rules)
    default, quick = (analysis.hint(hooked, model=choosing_model, deep=d) for d in (None, False))
    assert (default, default[0].exact) == (quick, False)


@pytest.mark.parametrize("deep", [False, True])
def test_only_a_roll_brings_luck(deep):
    def luck():
        return [player.luck for player in analysis.report(game, deep=deep)]

    game = Game(State.parse("8:6,5:3/7:10,6:9,2:3 p0 8:10,5:8 4,4,1,4"))
    game.advance((5, 8)), game.stop()
    assert luck() == [0, 0]
    before = analysis.evaluate(game.state, deep=deep)
    game.roll((3, 4, 3, 4))
    after = analysis.evaluate(game.state, deep=deep)
    wanted = [after[0] - before[0], after[1] - before[1]]
    assert luck() == wanted != [0, 0]
    game.advance((7, 7)), game.stop(), game.forfeit_turn(), game.resign(1)
    assert luck() == wanted


@pytest.mark.parametrize("deep", [None, False, True])
@pytest.mark.parametrize("players", [4, 6])
def test_those_who_have_left_do_not_count(players, deep):
    gone = [0, 2, *range(4, players)]
    banked = [{}, DUEL.banked[0], {}, DUEL.banked[1], {}, {}][:players]
    table = State(Rules(players)).replace(banked=banked, player=1, resigned=gone)
    first, second = analysis.evaluate(DUEL, deep=deep)
    assert analysis.evaluate(table, deep=deep) == (0, first, 0, second, 0, 0)[:players]
    dice = (1, 2, 3, 5)
    assert analysis.hint(table.roll(dice), deep=deep) == analysis.hint(DUEL.roll(dice), deep=deep)


def test_the_expert_and_rollouts_leave_them_out_too():
    table = State(Rules(3)).replace(banked=[DUEL.banked[0], {}, DUEL.banked[1]], resigned=[1])
    assert analysis.rollout(table, 3, seed=1) == analysis.rollout(DUEL, 3, seed=1)
    for level in "expert", "master":
        games = Game(table, seed=5), Game(DUEL, seed=5)
        for game in games:
            game.play_turn(bots.Expert(level))
        assert games[0].actions == games[1].actions


def test_the_claims_of_one_who_has_left_stand():
    state = State(Rules(3)).replace(banked=[{7: 13}, {6: 4}, {8: 2}], player=1, resigned=[0])
    rolled = state.roll((3, 4, 3, 4))
    assert [option.move for option in analysis.hint(rolled)] == [(6, 8)]
    check_options(rolled.advance((6, 8)))
    assert analysis.evaluate(state) == pytest.approx(analysis.evaluate(state, deep=False), abs=0.02)


def test_resigned_solitaire_has_no_result():
    game = Game(Rules(1), seed=1)
    for turns in 0, 2:
        for _ in range(turns):
            game.play_turn(bots.RuleOf28())
        (before,) = analysis.report(game)
        game.resign(0)
        report = analysis.report(game)
        assert (report[0].result, report[0].luck) == (None, before.luck)
        assert len(report.values) == turns + 1
        assert json.loads(json.dumps(report.to_dict()))["players"][0]["result"] is None
        assert "none" in str(report)
        assert "<svg" in report._repr_html_()
        with pytest.raises(CantStopError, match="no result"):
            analysis.expected_turns(game.state)
        game.undo()


def test_threads_change_no_review_and_progress_ends_at_the_total():
    game, calls = Game(seed=2), []
    for _ in range(6):
        game.play_turn(bots.RuleOf28())
    for function in analysis.review, analysis.report:
        calls.clear()
        one = function(game, threads=1, progress=lambda *counts: calls.append(counts))
        assert function(game, threads=3).to_dict() == one.to_dict()
        assert (calls == sorted(set(calls)), calls[-1][0]) == (True, calls[-1][1])
        with pytest.raises(CantStopError, match="threads"):
            function(game, threads=0)


def test_threads_that_ask_about_one_turn_get_the_same_answers():
    start = State(Rules(variants=[variants.HeadStart()]))
    states = [start.roll(dice) for dice, _ in start.rules.rolls[::9]]
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(analysis.hint, states)) == list(map(analysis.hint, states))
