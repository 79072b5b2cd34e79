"""Advice under rules that ask and draw, on other columns and with other dice."""

from dataclasses import dataclass
from functools import cache

import numpy as np
import pytest
from recipes import RECIPES

import cantstop
from cantstop import CantStopError, Game, Phase, Rules, State, Variant, analysis, bots, solver
from cantstop._expert.search._search import Coach, luck_of
from cantstop.encoding import Encoding


@dataclass(frozen=True)
class Toll(Variant):
    """A coin says who begins. A rival may make a stop hang on a die."""

    def setup(self, state):
        return state.draw(self, "first", {"0": 1, "1": 2}) if state.rules.players > 1 else state

    def before_stop(self, state):
        rival = (state.player + 1) % state.rules.players
        return state.ask(self, "dare", ["no", "yes"], rival)

    def after_answer(self, topic, answer, state):
        if topic == "first":
            return state.replace(player=int(answer))
        if answer == "yes":
            return state.draw(self, "die", {"slip": 1, "leap": 3})
        if topic == "die":
            column = min(state.markers)
            step = 1 if answer == "leap" else -1
            height = min(state.markers[column] + step, state.rules.height(column))
            return state.with_marker(column, height)
        return state

    def choice_names(self, rules, names):
        return (*names, "no", "yes")


@dataclass(frozen=True)
class OneAtATime(Variant):
    def may_climb(self, state, column, allowed):
        return allowed and (column != 3 or 3 not in state.markers)


SMALL = {"heights": (1, 2, 1), "markers": 2, "columns_to_win": 2}
TOLL, LONE_TOLL = Rules(**SMALL, variants=[Toll()]), Rules(1, **SMALL, variants=[Toll()])
ODD = {
    "questions": TOLL,
    "may_climb": Rules(**SMALL, variants=[OneAtATime()]),
    "a die apart": Rules(**SMALL, dice=(3, 1)),
    "gaps": Rules(**SMALL, sides=3, columns=(2, 4, 5)),
}


@cache
def model_for(rules):
    return cantstop.train(rules, effort=0.0001, seed=1)


def visited(rules, seed, actions=30):
    """The States of a game, with those that wait on a draw."""
    game, bot = Game(rules, seed=seed), bots.Random(seed=seed)
    states = [State(rules)]
    while not game.state.is_over and game.action_count < actions:
        states.append(game.state)
        states += [game.state.choose(name) for name in game.state.choices()]
        game.play_action(bot)
    return game, [state for state in states if not state.is_over]


@pytest.mark.parametrize("name", ODD)
def test_a_small_game_is_exact_for_whoever_must_act(name):
    rules = ODD[name]
    model, exact = model_for(rules), solver.solve(rules, goal="win")
    master = bots.Expert("master", model=model)
    for state in visited(rules, 2, 8)[1]:
        found = analysis.evaluate(state, model=model, deep=True)[state.player]
        assert found == pytest.approx(exact.value(state), abs=1e-6), state
        options = analysis.hint(state, model=model, deep=True)
        assert all(option.exact for option in options)
        if state.phase is Phase.CHANCE:
            assert (options, master.make_choice(state)) == ((), None)
        else:
            assert options[0].to_action() == bots.decide(master, state)


@pytest.mark.parametrize("name", ODD)
def test_the_expert_takes_the_quick_hint(name):
    model = model_for(ODD[name])
    for state in visited(model.rules, 3, 8)[1]:
        if options := analysis.hint(state, model=model):
            assert options[0].to_action() == bots.decide(bots.Expert(model=model), state)


@pytest.mark.parametrize("rules", [TOLL, LONE_TOLL], ids=["two", "one"])
def test_luck_and_costs_make_up_the_result(rules):
    topics = set()
    for seed in range(4):
        game = visited(rules, seed, 200)[0]
        report = analysis.report(game, model=model_for(rules), deep=True)
        own = report[0]
        skill = own.cost if rules.players == 1 else report[1].cost - own.cost
        assert own.result == pytest.approx(own.start + own.luck + skill, abs=1e-6)
        for decision in (decision for player in report for decision in player.decisions):
            assert game.state_at(decision.index) == decision.state
            assert decision.player == decision.state.player
            topics.add(decision.state.question and decision.state.question.topic)
    assert topics == {None, "dare"}


def test_a_draw_in_the_opening_is_luck():
    game, model = Game(TOLL, seed=1), model_for(TOLL)
    player = analysis.report(game, model=model, deep=True)[0]
    assert player.start == analysis.evaluate(State(TOLL), model=model, deep=True)[0]
    assert player.luck == player.result - player.start != 0


@pytest.mark.parametrize(
    "rules",
    [TOLL, LONE_TOLL, *(pytest.param(each, marks=pytest.mark.slow) for each in RECIPES.values())],
    ids=["two", "one", *RECIPES],
)
def test_the_luck_of_a_roll_or_a_draw_is_nothing_on_average(rules):
    coach, states = Coach(rules, untrained=True), visited(rules, 1, 8)[1]
    draws = [state for state in states if state.phase is Phase.CHANCE]
    for state in draws[-2:] + [state for state in states if state.can_roll][-1:]:
        if state.can_roll:
            outcomes = [(state.roll(dice), ways) for dice, ways in rules.rolls]
        else:
            draw = state.question
            outcomes = list(zip(map(state.choose, draw.options), draw.weights, strict=True))
        total = sum(ways * luck_of(coach, state, after, 0) for after, ways in outcomes)
        assert total / sum(ways for _, ways in outcomes) == pytest.approx(0, abs=2e-5)


def test_a_rollout_of_a_rivals_question_is_what_play_makes_of_it():
    model = model_for(TOLL)
    asked = State(TOLL).choose("0").roll((1, 1, 1, 2)).advance((2, 3)).stop()
    options = analysis.rollout(asked, 60, seed=1, model=model)
    assert (asked.player, {option.choice for option in options}) == (1, {"no", "yes"})
    for option in options:
        seats, start = [bots.Expert(model=model)] * 2, asked.choose(option.choice)
        won = cantstop.simulate(seats, 200, start=start, seed=2).wins[1] / 200
        assert abs(option.value - won) < 3.5 * (option.error**2 + 0.25 / 200) ** 0.5
    assert analysis.rollout(State(TOLL), model=model) == ()


@pytest.mark.parametrize("rules", [Rules(), Rules(1), Rules(3), TOLL, ODD["gaps"]], ids=repr)
def test_action_values_are_the_quick_hints(rules):
    model = None if bots.Expert().knows(rules) else model_for(rules)
    game, states = visited(rules, 1, 12)
    states += [game.state, State(rules).resign(rules.players - 1), states[1]]
    encoding = Encoding(rules)
    wanted = np.full((len(states), encoding.action_count), np.nan)
    for row, state in zip(wanted, states, strict=True):
        for option in analysis.hint(state, model=model, deep=False):
            named = {"roll": 0, "stop": 1}.get(option.action)
            place = encoding.action(option.choice or option.move) if named is None else named
            row[place] = option.value
    np.testing.assert_array_equal(analysis.action_values(iter(states), model=model), wanted)
    np.testing.assert_array_equal(~np.isnan(wanted[:-2]), encoding.mask(states[:-2]))


def test_action_values_take_threads_and_refuse_what_is_no_batch():
    states = visited(Rules(), 1)[1] * 40
    one, three = (analysis.action_values(states, threads=count) for count in (1, 3))
    np.testing.assert_array_equal(one, three)
    assert (one.flags.writeable, analysis.action_values([]).shape) == (True, (0, 79))
    for bad in State(), [State(), None], [None], "text":
        with pytest.raises(TypeError, match="must be a"):
            analysis.action_values(bad)
    with pytest.raises(CantStopError, match="other rules"):
        analysis.action_values([State(), State(Rules(3))])
    with pytest.raises(CantStopError, match="markers=2"):
        analysis.action_values([State(Rules(markers=2))])


def test_a_decision_keeps_hidden_data_from_clients():
    state = State().with_data({"_deck": "secret", "shown": 1}).replace(markers={7: 1})
    game = Game(state)
    game.stop()
    review = analysis.review(game)
    assert review[0].state == state
    assert "secret" not in str(review.to_dict()) + review._repr_html_()
    assert State.parse(review[0].to_dict()["position"]).data == {"shown": 1}
