"""The solver's values and play, against published figures and plain value iteration."""

import random

import pytest
from value_iteration import iterate

from cantstop import InvalidStateError, Phase, Rules, State, solver
from cantstop.solver._solver import ValueTable, solve_share

CLOSE = 2e-9


def board(sides, shortest):
    rising = [shortest + 2 * step for step in range(sides)]
    return (*rising, *rising[-2::-1])


def check_against(solution, values):
    """Every value matches, and every decision keeps it."""
    for state, value in values.items():
        assert solution.value(state) == pytest.approx(value, abs=CLOSE, rel=CLOSE), state
        if state.phase is Phase.MOVE:
            kept = values[state.advance(solution.choose_move(state))]
        elif solution.should_stop(state):
            kept = after_passing(state, values[state.stop()])
        elif state.phase is Phase.DECIDE:
            kept = sum(
                ways * (values[after] if after.dice else after_passing(state, values[after]))
                for dice, ways in state.rules.rolls
                for after in [state.roll(dice)]
            ) / (state.rules.sides**4)
        else:
            continue
        assert abs(kept - value) <= CLOSE * max(1, value), state


def after_passing(state, value):
    return 1 + value if state.rules.players == 1 else 1 - value


def random_position(rules, rng):
    """Anything that `replace` accepts, whether or not play can reach it."""
    banked = [{} for _ in range(rules.players)]
    for column in rules.columns:
        if rng.random() < 0.2:
            rng.choice(banked)[column] = rules.height(column)
        else:
            for tokens in banked:
                tokens[column] = rng.randrange(rules.height(column))
    player = rng.randrange(rules.players)
    try:
        state = State(rules).replace(player=player, banked=banked)
    except InvalidStateError:  # both players have won
        return random_position(rules, rng)
    if state.is_over:
        return state
    free = [column for column in rules.columns if column not in state.claims]
    markers = {
        column: rng.randint(banked[player][column] + 1, rules.height(column))
        for column in rng.sample(free, rng.randint(0, min(len(free), rules.markers)))
    }
    return state.replace(markers=markers, phase=Phase.DECIDE)


@pytest.mark.parametrize(
    ("sides", "shortest", "turns"),
    [(2, 1, 1.29795), (2, 3, 1.40018), (3, 1, 1.48025), (3, 3, 1.89048), (4, 1, 2.18731)],
)
def test_known_solitaire_values(sides, shortest, turns):
    rules = Rules(1, heights=board(sides, shortest))
    assert round(solver.solve(rules).value(State(rules)), 5) == turns


TINY = {
    "board (2, 1)": Rules(2, heights=(1, 3, 1), columns_to_win=2),
    "lopsided": Rules(2, heights=(2, 3, 1), markers=2, columns_to_win=2),
    "one column wins": Rules(2, heights=(2, 2, 2), markers=1, columns_to_win=1),
    "draws, and nothing left to play for": Rules(2, heights=(1, 3, 1), markers=2),
    "jump": Rules(2, heights=(1, 4, 1), markers=2, columns_to_win=2, occupied="jump"),
    "jump with draws": Rules(2, heights=(2, 3, 1), markers=1, occupied="jump"),
    "no_stop": Rules(2, heights=(1, 3, 2), markers=2, columns_to_win=2, occupied="no_stop"),
    "no_stop with draws": Rules(2, heights=(3, 1, 2), markers=1, occupied="no_stop"),
    "three sides": Rules(2, heights=(1, 1, 1, 1, 1), markers=2, columns_to_win=2),
    "solitaire": Rules(1, heights=(3, 4, 2), markers=2),
    "solitaire, spare markers": Rules(1, heights=(1, 1, 1, 1, 1), markers=8, columns_to_win=5),
    "solitaire, six moves": Rules(1, heights=(1,) * 7, markers=1, columns_to_win=2),
    "solitaire, jump": Rules(1, heights=(2, 3, 2), columns_to_win=2, occupied="jump"),
}


QUICK = {"board (2, 1)", "jump with draws", "no_stop with draws", "solitaire, jump"}


@pytest.mark.parametrize(
    "rules",
    [
        pytest.param(rules, id=name, marks=() if name in QUICK else pytest.mark.slow)
        for name, rules in TINY.items()
    ],
)
def test_agrees_with_value_iteration_everywhere(rules):
    rng = random.Random(1)
    starts = [State(rules), *(random_position(rules, rng) for _ in range(25))]
    values = list(iterate(*starts).items())
    rng.shuffle(values)  # so that no answer can lean on the one before
    check_against(solver.solve(rules), dict(values))


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(20))
def test_agrees_with_value_iteration_under_random_rules(seed):
    rng = random.Random(seed)
    heights = [rng.randint(1, 3) for _ in range(3)] if seed % 5 else rng.sample([1] * 4 + [2], 5)
    rules = Rules(
        rng.choice([1, 2, 2, 2]),
        heights=heights,
        markers=rng.randint(1, 3),
        columns_to_win=rng.randint(1, len(heights)),
        occupied=rng.choice(["stack", "jump", "no_stop"]),
    )
    starts = [State(rules), *(random_position(rules, rng) for _ in range(25))]
    check_against(solver.solve(rules), iterate(*starts))


def check_one_roll_ahead(rules, samples):
    """The table's value for a turn matches the kernel's rolls, valued one at a time."""
    solution = solver.solve(rules)
    rng = random.Random(2)
    for _ in range(samples):
        state = random_position(rules, rng)
        if state.is_over:
            continue
        state = state.replace(markers={}, phase=Phase.ROLL)
        ahead = 0
        for dice, ways in rules.rolls:
            after = state.roll(dice)
            value = solution.value(after)
            ahead += ways * (value if after.dice else after_passing(state, value))
        assert abs(solution.value(state) - ahead / rules.sides**4) < 1.01e-10, state


@pytest.mark.parametrize("occupied", ["stack", "jump", "no_stop"])
@pytest.mark.parametrize("heights", [(2, 3, 4, 3, 2), (9, 8, 5)])
def test_tolerance_holds_where_many_turns_are_solved_together(heights, occupied):
    check_one_roll_ahead(Rules(2, heights=heights, markers=2, occupied=occupied), 150)


@pytest.mark.slow
@pytest.mark.parametrize(
    "rules",
    [
        Rules(2, heights=board(3, 3)),
        Rules(2, heights=(99, 1, 2), markers=1, columns_to_win=2),
        Rules(1, heights=(1,) * 17, markers=4, columns_to_win=2),  # overflows the cache of plans
    ],
    ids=["board (3, 3)", "tallest column", "many columns"],
)
def test_tolerance_holds_on_large_boards(rules):
    check_one_roll_ahead(rules, 200)


@pytest.mark.parametrize("name", ["lopsided", "no_stop with draws", "solitaire"])
def test_bisection_alone_finds_the_same_values(name):
    table = ValueTable(TINY[name])
    solve_share(table, 0, 1, lambda done: None, lambda: None, rounds=0)
    check_against(solver.Solution(table), iterate(State(TINY[name])))


def test_a_draw_is_half_a_win_and_the_game_still_ends():
    rules = Rules(2, heights=(3, 5, 3), occupied="no_stop")
    solution = solver.solve(rules)
    state = State(rules).replace(banked=[{2: 3, 3: 1}, {4: 3, 3: 2}])
    rng = random.Random(3)
    for _ in range(200):
        assert solution.value(state) == pytest.approx(0.5, abs=1e-14)
        if state.phase is Phase.MOVE:
            state = state.advance(solution.choose_move(state))
        elif solution.should_stop(state):
            state = state.stop()
        elif not state.is_over:
            state = state.roll(rng.choices([1, 2], k=4))
    assert state.is_over
    assert state.winners == ()


def test_finished_games():
    rules = TINY["lopsided"]
    won = State(rules).replace(banked=[{2: 2, 3: 3}, {}])
    solution = solver.solve(rules)
    assert [solution.value(won.replace(player=player)) for player in (0, 1)] == [1, 0]
    alone = State(rules.replace(players=1)).replace(banked=[{2: 2, 3: 3}])
    assert str(solver.solve(alone.rules).value(alone)) == "0.0"
