"""Counts of action sequences: the signature that no optimisation may change."""

import pytest
from positions import load, position, position_of

from cantstop import State, perft

CASES = load("perft.json")


def walk(state, depth):
    """The same count through the public methods, one State at a time."""
    if depth == 0:
        return 1
    children = [state.advance(move) for move in state.legal_moves()]
    if state.can_roll:
        children += [state.roll(dice) for dice, _ in state.rules.rolls]
    if state.can_stop:
        children.append(state.stop())
    return sum(walk(child, depth - 1) for child in children)


@pytest.mark.parametrize("case", CASES)
def test_perft(case):
    state = position_of(case)
    assert [perft(state, depth + 1) for depth in range(len(case["counts"]))] == case["counts"]


@pytest.mark.parametrize("case", CASES)
def test_the_methods_of_state_give_the_same_counts(case):
    depth = sum(count < 40_000 for count in case["counts"])
    assert walk(position_of(case), depth) == case["counts"][depth - 1]


def test_there_is_one_sequence_of_no_actions():
    assert perft(State(), 0) == 1


def test_a_finished_game_has_no_actions():
    won = position(banked=[{2: 3, 3: 5, 12: 3}, {}])
    assert [perft(won, depth) for depth in range(3)] == [1, 0, 0]
