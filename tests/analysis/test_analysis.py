import json
import pickle

import pytest
from hypothesis import given
from hypothesis import strategies as st
from positions import position
from strategies import states

from cantstop import CantStopError, Game, Rules, State, analysis, bots, events, variants

TRAINED = [Rules(players, columns_to_win=c) for players in (1, 2, 3, 4) for c in (3, 4, 5)]
trained_states = st.sampled_from(TRAINED).flatmap(states)
depths = st.sampled_from([False, False, False, None])  # a deep answer takes far longer


def values(state, deep=None):
    if state.rules.players == 1:
        return (analysis.expected_turns(state, deep=deep),)
    return analysis.evaluate(state, deep=deep)


def played(rules, bot, seed):
    game = Game(rules, seed=seed)
    while not game.state.is_over:
        game.play_turn(bot)
    return game


@given(trained_states, depths)
def test_a_hint_ranks_every_option(state, deep):
    options = analysis.hint(state, deep=deep)
    legal = {("advance", move) for move in state.legal_moves()}
    legal |= {(name, None) for name in ("roll", "stop") if getattr(state, f"can_{name}")}
    assert sorted((option.action, option.move) for option in options) == sorted(legal)
    worths = [option.value for option in options]
    assert worths == sorted(worths, reverse=state.rules.players > 1)
    assert worths[0] == values(state, deep)[state.player]


@given(trained_states, depths)
def test_values_are_possible(state, deep):
    rules, worths = state.rules, values(state, deep)
    if rules.players == 1:
        assert worths[0] >= 1
    else:
        assert all(0 <= chance <= 1 for chance in worths)
        can_draw = rules.players * (rules.columns_to_win - 1) >= 11
        assert sum(worths) < 1.00001 if can_draw else sum(worths) == pytest.approx(1, abs=1e-5)


@given(trained_states)
def test_seats_and_sides_of_the_board_make_no_difference(state):
    def mirrored(heights):
        return {14 - column: height for column, height in heights.items()}

    banked = [mirrored(tokens) for tokens in state.banked]
    image = state.replace(
        player=(state.player + 1) % len(banked),
        banked=banked[-1:] + banked[:-1],
        markers=mirrored(state.markers),
        dice=state.dice and [7 - die for die in state.dice],
        phase=state.phase,
    )
    seen = values(image, False)
    assert seen[1:] + seen[:1] == pytest.approx(values(state, False), abs=1e-3)


@pytest.mark.parametrize("players", [1, 2, 3])
@pytest.mark.parametrize("deep", [False, True])
def test_a_roll_is_worth_the_mean_of_its_outcomes(players, deep):
    start = State(Rules(players)).replace(banked=[{7: 6, 4: 3 + p} for p in range(players)])
    for state in (start, start.replace(markers={5: 2, 7: 9, 10: 2})):
        mean = 0
        for dice, ways in state.rules.rolls:
            after = state.roll(dice)
            mean += ways / 1296 * (values(after, deep)[0] + (players == 1 and not after.dice))
        roll = next(option for option in analysis.hint(state, deep=deep) if option.action == "roll")
        assert roll.value == pytest.approx(mean, rel=0.02)


def test_a_hint_sees_that_two_even_columns_are_closed():
    state = State.parse("4:7,8:11/6:11,7:7,10:7 p0 - 1,1,6,6")
    assert [option.move for option in analysis.hint(state)] == [(2, 12), (7, 7)]


def test_late_estimates_are_near_the_deep_ones():
    games = [played(Rules(), bots.Expert(), seed=seed) for seed in range(12)]
    starts = [
        [e.state for e in game.history if isinstance(e, events.TurnStarted)] for game in games
    ]
    errors = [
        analysis.evaluate(state, deep=False)[0] - analysis.evaluate(state, deep=True)[0]
        for turns in starts
        for state in turns[-2:]
    ]
    assert sum(error**2 for error in errors) / len(errors) < 0.007**2


def test_certain_results_are_exact():
    winning = position(banked=[{2: 3, 12: 3}, {}], markers={3: 5})
    assert analysis.hint(winning)[0] == analysis.Option("stop", None, 1.0)
    rolled = position(banked=[{2: 3, 12: 3, 3: 4}, {}]).roll((1, 2, 4, 6))
    for deep in False, True:
        assert [option.exact for option in analysis.hint(winning, deep=deep)] == [True, False]
        assert [option.exact for option in analysis.hint(rolled, deep=deep)] == [True, False, False]
    assert analysis.evaluate(winning) == analysis.evaluate(winning.stop()) == (1.0, 0.0)
    assert analysis.hint(winning.stop()) == ()
    alone = position(banked=[{2: 3, 12: 3}], markers={3: 5})
    assert (analysis.expected_turns(alone), analysis.expected_turns(alone.stop())) == (1, 0)


def test_a_player_who_cannot_get_enough_columns_has_no_chance():
    claims = [{}, {2: 3, 3: 5, 4: 7, 5: 9}, {12: 3, 11: 5, 10: 7}]
    chances = analysis.evaluate(position(banked=claims, columns_to_win=5))
    assert chances[0] == 0 < chances[2] < chances[1]


@pytest.mark.parametrize("rules", TRAINED[:9:2], ids=repr)
def test_the_expert_takes_every_hint(rules):
    decisions = analysis.review(played(rules, bots.Expert(), seed=5), deep=False)
    assert len(decisions) > 10
    assert all(d.chosen == d.best and d.cost == 0 for d in decisions)


@pytest.mark.parametrize("players", [1, 2])
def test_a_review_prices_each_choice(players):
    game = played(Rules(players), bots.Random(seed=1), seed=2)
    decisions = analysis.review(game, deep=False)
    kinds = events.Rolled | events.Advanced | events.Stopped
    actions = [event for event in game.history if isinstance(event, kinds)]
    choices = [
        index
        for index, event in enumerate(actions)
        if event.before.can_stop or len(event.before.legal_moves()) > 1
    ]
    assert [decision.index for decision in decisions] == choices
    for decision in decisions:
        event = actions[decision.index]
        assert game.state_at(decision.index) == decision.state
        assert (decision.state, decision.player) == (event.before, event.player)
        assert decision.chosen.move == getattr(event, "move", None)
        assert (decision.chosen.action == "stop") == isinstance(event, events.Stopped)
        lost = decision.best.value - decision.chosen.value
        assert decision.cost == (lost if players > 1 else -lost) >= 0
    assert sum(decision.cost for decision in decisions) > 0.2


def test_a_review_goes_on_past_forfeits_and_resignations():
    game = Game(Rules(3), seed=1)
    for _ in range(4):
        game.play_turn(bots.RuleOf28())
    before = analysis.review(game, deep=False)
    game.roll(), game.forfeit_turn(), game.resign(0)
    assert analysis.review(game, deep=False) == before != ()
    while not game.state.is_over:
        game.play_turn(bots.RuleOf28())
    after = analysis.review(game, deep=False)
    assert after[: len(before)] == before
    assert {decision.player for decision in after[len(before) :]} == {1, 2}
    assert analysis.evaluate(after[-1].state)[0] == 0
    assert all(game.state_at(decision.index) == decision.state for decision in after)


def test_options_are_actions():
    game = Game(seed=3)
    while options := analysis.hint(game.state, deep=False):
        game.act(json.loads(json.dumps(options[0].to_action())), player=game.state.player)
    assert game.actions == played(Rules(), bots.Expert(), seed=3).actions
    chosen = analysis.Option("choose", None, 0.5, "again")
    assert chosen.to_action() == {"type": "choose", "choice": "again"}
    assert analysis.Option("advance", (), 0.5).to_action() == {"type": "advance", "move": []}


def test_results_are_tuples_that_pickle_and_display():
    game = played(Rules(1), bots.RuleOf28(), seed=1)
    hint, review = analysis.hint(game.state_at(1)), analysis.review(game, deep=False)
    for result, key in (hint, "options"), (review, "decisions"):
        assert (result, repr(result)) == (tuple(result), repr(tuple(result)))
        stored = pickle.dumps(result)
        assert b"analysis._" not in stored
        assert pickle.loads(stored).to_dict() == json.loads(json.dumps(result.to_dict()))
        assert result.to_dict() == {"goal": "turns", key: [each.to_dict() for each in result]}
        assert result._repr_html_().count("<tr>") == 1 + len(result)
    assert f"<td>{hint[0].value:.2f}</td>" in hint._repr_html_()
    assert "<b>" not in analysis.Hint([analysis.Option("choose", None, 1, "<b>")])._repr_html_()


@pytest.mark.slow
def test_chances_come_true():
    ratings = []
    for seed in range(1000):
        game = played(Rules(), bots.Expert(), seed)
        chances = analysis.evaluate(game.history[: seed % 150 + 1][-1].state, deep=False)
        ratings.append((max(chances), game.state.winner == chances.index(max(chances))))
    for low, high in [(0.5, 0.6), (0.6, 0.8), (0.8, 1)]:
        band = [(chance, won) for chance, won in ratings if low <= chance < high]
        surplus = sum(won - chance for chance, won in band)
        assert abs(surplus) < 3.5 * sum(chance * (1 - chance) for chance, _ in band) ** 0.5


@pytest.mark.parametrize(
    ("fields", "reason"),
    [
        ({"players": 5}, "players=5"),
        ({"markers": 2}, "markers=2"),
        ({"columns_to_win": 2}, "columns_to_win=2"),
        ({"columns_to_win": 6}, "columns_to_win=6"),
        ({"dice": 5}, "dice=5"),
        ({"heights": [3] * 11}, "heights="),
        ({"variants": [variants.BustPenalty(2)]}, "BustPenalty"),
    ],
)
def test_untrained_rules_are_refused_with_the_reason(fields, reason):
    game = Game(Rules(**fields))
    for function in (analysis.evaluate, analysis.expected_turns, analysis.hint):
        with pytest.raises(CantStopError, match=reason):
            function(game.state)
    with pytest.raises(CantStopError, match=reason):
        analysis.rollout(game.state)
    for function in (analysis.review, analysis.report):
        with pytest.raises(CantStopError, match=reason):
            function(game)


def test_a_variant_that_only_sets_up_is_analysed():
    state = State(Rules(variants=[variants.HeadStart()]))
    assert analysis.evaluate(state) == analysis.evaluate(State().replace(banked=state.banked))


def test_solitaire_and_races_are_not_confused():
    with pytest.raises(CantStopError, match="use expected_turns"):
        analysis.evaluate(State(Rules(1)))
    with pytest.raises(CantStopError, match="use evaluate"):
        analysis.expected_turns(State())


@pytest.mark.parametrize(
    "name", ["evaluate", "expected_turns", "hint", "review", "report", "rollout"]
)
@pytest.mark.parametrize("value", [None, "-/- p0 - roll", Rules()])
def test_a_wrong_type_is_refused(name, value):
    with pytest.raises(TypeError, match="must be a"):
        getattr(analysis, name)(value)
