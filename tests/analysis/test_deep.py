"""The deep search, against the solver and against a plain recursion over State."""

import random
from dataclasses import dataclass
from functools import cache

import pytest
from value_iteration import explore, iterate

import cantstop
from cantstop import Game, Phase, Rules, State, Variant, analysis, bots, simulate, solver, variants
from cantstop._expert.search import shelf

FIVE = Rules(columns_to_win=5)
LATE = "2:3,3:5,4:6,5:9,6:11,9:8/7:13,8:11,10:7,11:5,12:2,4:5 p0 - roll"


def mover_value(state, **options):
    alone = state.rules.players == 1
    if alone:
        return analysis.expected_turns(state, deep=True, **options)
    return analysis.evaluate(state, deep=True, **options)[state.player]


def fresh(function, *arguments, **options):
    shelf.SHELF._entries.clear()
    return function(*arguments, **options)


@pytest.mark.parametrize(
    "rules",
    [
        Rules(2, heights=(2, 4, 3), markers=2, columns_to_win=2),
        Rules(2, heights=(3, 4, 3), markers=2, columns_to_win=3, occupied="jump"),
        Rules(2, heights=(2, 3, 3), markers=1, columns_to_win=2, occupied="no_stop"),
        Rules(1, heights=(2, 3, 4, 3, 2)),
        Rules(1, heights=(2, 3, 2), markers=2, variants=[variants.BustPenalty()]),
    ],
    ids=repr,
)
def test_a_small_game_is_exact_whatever_the_model(rules):
    model = cantstop.train(rules, effort=0.0002, seed=1)
    exact = solver.solve(rules, goal=model.goal)
    for seed in range(4):
        game, bot = Game(rules, seed=seed), bots.Random(seed=seed)
        while not game.state.is_over:
            value = mover_value(game.state, model=model)
            assert value == pytest.approx(exact.value(game.state), abs=1e-6), game.state
            assert all(o.exact for o in analysis.hint(game.state, model=model, deep=True))
            game.play_action(bot)


def test_choices_are_searched_too(choosing_model):
    start = State(choosing_model.rules)
    exact, master = solver.solve(start.rules, goal="win"), bots.Expert(6, model=choosing_model)
    states = [state for state in explore([start]) if not state.is_over]
    for state in random.Random(1).sample(states, 5):
        options = analysis.hint(state, deep=True, model=choosing_model)
        assert options[0].value == pytest.approx(exact.value(state), abs=1e-6)
        assert options[0].choice == master.make_choice(state)
        assert {option.choice for option in options} - {None} == set(state.choices())


@pytest.mark.slow
def test_an_endgame_on_the_standard_board_is_exact():
    start = State.parse("2:3,3:5,4:6,5:9,6:11/7:13,8:11,9:9,10:7,11:4,12:2,4:6 p0 - roll", FIVE)
    start = start.replace(banked=[{**start.banked[0], 11: 4, 12: 1}, start.banked[1]])
    for state, value in list(iterate(start).items())[::10]:
        assert mover_value(state) == pytest.approx(value, abs=1e-6), state


@pytest.mark.parametrize("players", [2, 3])
def test_a_small_turn_is_solved_for_the_values_between_turns(players):
    """With one marker, no turn here is too large, and no endgame small enough."""
    rules = Rules(players, heights=(6, 9, 12, 9, 6), markers=1)
    model, start = cantstop.train(rules, effort=0.0002, seed=1), State(rules)

    def after_stop(state):
        options = analysis.hint(state, model=model, deep=False)
        return next(option.value for option in options if option.action == "stop")

    lost = after_stop(start.replace(markers={}, phase=Phase.DECIDE))

    @cache
    def best(state):
        if state.phase is Phase.MOVE:
            return max(best(state.advance(move)) for move in state.legal_moves())
        rolls = [(ways, state.roll(dice)) for dice, ways in state.rules.rolls]
        mean = sum(ways * (best(to) if to.dice else lost) for ways, to in rolls) / 81
        return max(mean * (state.bust_probability() < 1), state.can_stop and after_stop(state))

    assert mover_value(start, model=model) == pytest.approx(best(start), abs=1e-6)


@pytest.mark.parametrize("players", [1, 2])
def test_late_in_a_game_a_bust_is_worth_the_turn_that_it_leads_to(players):
    banked = [{6: 11, 8: 11, 4: 2}, {7: 13, 9: 9, 2: 1}][:players]
    stuck = State(Rules(players)).replace(banked=banked, markers={2: 1, 3: 1, 12: 1})
    rolls = [(ways, stuck.roll(dice)) for dice, ways in stuck.rules.rolls]
    bust = next(to for _, to in rolls if not to.dice)
    lost = 1 + mover_value(bust) if players == 1 else 1 - mover_value(bust)
    mean = sum(ways * (mover_value(to) if to.dice else lost) for ways, to in rolls) / 1296
    roll = next(option for option in analysis.hint(stuck, deep=True) if option.action == "roll")
    assert roll.value == pytest.approx(mean, abs=0.03 if players == 1 else 0.002)


@pytest.mark.parametrize("start", [State(Rules(3)), State.parse(LATE, FIVE)], ids=["open", "late"])
def test_the_master_takes_every_deep_hint_and_no_answer_depends_on_the_last(start):
    game = Game(start.replace(markers={4: 7}), seed=2)
    asked = []
    while len(asked) < 12 and not game.state.is_over:
        asked.append((game.state, analysis.hint(game.state, deep=True)))
        game.play_action(bots.Expert("master"))
    assert all(d.chosen == d.best for d in analysis.review(game, deep=True))
    for state, options in asked[::-3]:
        assert fresh(analysis.hint, state, deep=True) == options


def test_a_turn_past_the_budget_is_cut_short():
    rules = Rules(heights=(40,) * 5, markers=5)
    model = cantstop.train(rules, effort=0.0001, seed=1)
    chances = analysis.evaluate(State(rules), deep=True, model=model)
    assert 0 < chances[0] < 1 == pytest.approx(sum(chances), abs=1e-5)


@dataclass(frozen=True)
class CountsPasses(Variant):
    """A turn that can go on without end, and never comes back to a position."""

    def moves(self, state, moves):
        return [*moves, ()] if moves else moves

    def after_advance(self, before, move, after):
        return after if move else after.replace(data={"passes": after.data.get("passes", 0) + 1})


@pytest.mark.slow
def test_an_endless_turn_is_cut_short():
    rules = Rules(heights=(2, 3, 2), dice=6, markers=2, columns_to_win=2, variants=[CountsPasses()])
    model = cantstop.train(rules, effort=0.0001, seed=1)
    assert sum(analysis.evaluate(State(rules), deep=True, model=model)) == pytest.approx(1)


def test_after_a_resignation():
    state = State(Rules(3)).replace(markers={2: 1, 3: 2, 12: 1}).resign(2)
    assert analysis.evaluate(state, deep=True) == pytest.approx(
        analysis.evaluate(state, deep=False), abs=0.01
    )


def test_an_untrained_master_plays_as_the_expert():
    rules = Rules(markers=2)
    master, expert = (simulate([bots.Expert(n)] * 2, 20, rules=rules, seed=1) for n in (6, 5))
    assert master == expert


def test_deep_is_a_bool():
    with pytest.raises(TypeError, match="deep must be"):
        analysis.hint(State(), deep="no")


@pytest.mark.slow
def test_kept_searches_under_a_variant_change_no_answer():
    start = State(Rules(variants=[variants.SecondChance()]))
    turns = [
        start.replace(banked=[{7: height}, {}], markers={2: 1, 3: 2, 11: 2}) for height in (1, 2)
    ]
    asked = [turn.roll(dice) for dice in [(1, 1, 1, 2), (3, 3, 4, 4)] for turn in turns] + turns
    kept = [analysis.hint(state, deep=True) for state in asked * 2]
    assert kept == [fresh(analysis.hint, state, deep=True) for state in asked] * 2
