"""State as a value, and what its calls refuse."""

import copy
import gc
import itertools
import json
import pickle
import weakref
from dataclasses import dataclass, field

import numpy as np
import pytest

from cantstop import CantStopError, IllegalActionError, Phase, Rules, State, Variant, perft

OPENING = State()
MOVING = OPENING.roll((3, 4, 2, 6))
DECIDING = MOVING.advance((7, 8))
OVER = State.parse("2:3,3:5,12:3/- p1 - over")


class Endless:
    def __getitem__(self, index):
        return 1


def refusal(call, *args):
    with pytest.raises(IllegalActionError) as caught:
        call(*args)
    return caught.value


def test_a_turn():
    assert (OPENING.phase, OPENING.player, OPENING.dice) == (Phase.ROLL, 0, None)
    assert (MOVING.phase, MOVING.dice) == (Phase.MOVE, (2, 3, 4, 6))
    assert (DECIDING.phase, DECIDING.dice, DECIDING.markers) == (Phase.DECIDE, None, {7: 1, 8: 1})
    assert DECIDING.stop().banked == ({7: 1, 8: 1}, {})
    states = OPENING, MOVING, DECIDING, OVER
    assert [state.can_roll for state in states] == [True, False, True, False]
    assert [state.can_stop for state in states] == [False, False, True, False]
    assert [len(state.legal_moves()) for state in states] == [0, 3, 0, 0]
    assert [len(state.pairings()) for state in states] == [0, 3, 0, 0]
    assert [state.winner for state in states] == [None, None, None, 0]


def test_pairings_show_dice_sums_and_moves():
    state = OPENING.replace(markers={6: 1, 8: 1})
    assert state.pairings((5, 4, 3, 2)) == (
        (((2, 3), (4, 5)), (5, 9), ((5,), (9,))),
        (((2, 4), (3, 5)), (6, 8), ((6, 8),)),
        (((2, 5), (3, 4)), (7, 7), ((7, 7),)),
    )
    assert state.pairings((1, 1, 1, 6))[1] == (((1, 1), (1, 6)), (2, 7), ((2,), (7,)))
    assert state.pairings((1, 5, 5, 6))[2].dice == ((1, 6), (5, 5))
    assert state.pairings((1, 2, 2, 6))[2].dice == ((2, 2), (1, 6))


@pytest.mark.parametrize("shape", [list, np.array, lambda values: [np.uint8(n) for n in values]])
def test_any_sequence_in_any_order(shape):
    assert OPENING.roll(dice=shape((6, 2, 4, 3))) == MOVING
    assert MOVING.advance(move=shape((8, 7))) == DECIDING
    assert MOVING.advance((8, 7)) == DECIDING


WRAPPING = [0, -1, 7, 257, 2**16 + 1, 2**30 + 1, 2**32 + 1, 2**64 + 1, 1 - 2**32, 10**5000]
BAD_DICE = [(), (1, 2, 3), (1,) * 5, range(1, 10**30), Endless()] + [
    (1,) * at + (die,) + (1,) * (3 - at) for die in WRAPPING for at in range(4)
]


def test_bad_dice():
    for dice in BAD_DICE:
        for call in OPENING.roll, OPENING.legal_moves, OPENING.pairings:
            error = refusal(call, dice)
            assert error.reason == "bad_dice"
            assert "four dice, each from 1 to 6" in str(error)
            assert len(str(error)) < 300


@pytest.mark.parametrize(
    "value",
    [
        "1234",
        7,
        (True, 1, 1, 1),
        (1.0, 1, 1, 1),
        ("7", "8"),
        (7.0, 8.0),
        {7, 8},
        {7: 1, 8: 1},
        np.ones(4),
        np.ones(4, dtype=bool),
        np.ones((4, 4), dtype=int),
        itertools.count(),
    ],
)
def test_wrong_types(value):
    for call in OPENING.roll, OPENING.legal_moves, MOVING.advance:
        with pytest.raises(TypeError):
            call(value)


def test_illegal_moves():
    wrapped = [(7 + 2**bits, 8) for bits in (8, 16, 30, 32, 64)]
    wrapped += [(7, 8 + 2**bits) for bits in (8, 16, 30, 32, 64)]
    for move in (
        (),
        (0,),
        (0, 0),
        (7, 8, 0),
        (7, -8),
        (10**5000,),
        range(10**30),
        Endless(),
        *wrapped,
    ):
        assert refusal(MOVING.advance, move).reason == "illegal_move"
    single = State.parse("-/- p0 6:1,8:1 2,3,4,5")
    for move in (5, 0), (0, 5), (5, -1), (5, 2**70):
        assert refusal(single.advance, move).reason == "illegal_move"


@pytest.mark.parametrize(
    ("position", "move", "message"),
    [
        ("-/- p0 - 2,3,4,6", (7,), "7 alone: 8 is playable too; legal moves: 5+10, 6+9, 7+8"),
        ("-/- p0 - 3,3,3,3", (6,), "6 alone: a second step is playable too; legal moves: 6+6"),
        ("-/- p0 - 2,3,4,6", (5, 6), "5+6: no pairing of (2, 3, 4, 6) gives that"),
        ("-/- p0 - 2,3,4,6", (13,), "13: there is no column 13"),
        ("-/5:9 p0 - 2,3,4,6", (5, 10), "5+10: column 5 is claimed"),
        ("-/- p0 5:9 2,3,4,6", (5, 10), "5+10: the marker on column 5 is at the top"),
        ("-/- p0 2:1,3:1,5:1 2,3,4,6", (5, 10), "5+10: no marker is free for column 10"),
        ("-/- p0 2:1,3:1 2,3,4,6", (5, 10), "5+10: only one marker is free"),
        ("12:2/- p0 - 6,6,6,6", (12, 12), "12+12: only one step is left"),
    ],
)
def test_an_illegal_move_is_explained(position, move, message):
    assert str(refusal(State.parse(position).advance, move)).startswith(f"cannot play {message}")


def test_wrong_phases():
    dice = (1, 1, 1, 1)
    for state, reason in (MOVING, "wrong_phase"), (OVER, "game_over"):
        for call in state.roll, state.legal_moves, state.pairings:
            assert refusal(call, dice).reason == reason
        assert refusal(state.bust_probability).reason == reason
        assert refusal(state.stop).reason == reason
    assert str(refusal(OPENING.stop)) == "cannot stop: a turn begins with a roll"
    assert str(refusal(DECIDING.advance, (7,))).endswith("roll or stop")
    assert str(refusal(MOVING.stop)).endswith("legal moves: 5+10, 6+9, 7+8")
    assert refusal(OVER.advance, (7,)).reason == "game_over"


def test_an_error_survives_pickling():
    error = pickle.loads(pickle.dumps(refusal(OVER.stop)))
    assert (str(error), error.reason) == ("cannot stop: the game is over", "game_over")


def test_no_state_is_half_made_or_remade():
    assert State.__new__(State) == OPENING
    with pytest.raises(TypeError):
        object.__new__(State)
    with pytest.raises(TypeError):
        type("Sub", (State,), {})
    with pytest.raises(TypeError, match="rules must be a Rules"):
        State(3)
    with pytest.raises(TypeError, match=r"State\(\)"):
        State(players=3)
    with pytest.raises(AttributeError):
        DECIDING.player = 1
    DECIDING.__init__(Rules(players=5))
    assert DECIDING.notation() == "-/- p0 7:1,8:1 decide"


def test_mappings_are_read_only_copies():
    state = State.parse("2:3/5:1 p0 7:1 decide a=1")
    for view in (
        lambda: state.markers,
        lambda: state.banked[1],
        lambda: state.claims,
        lambda: state.data,
    ):
        mapping, before = view(), dict(view())
        key = next(iter(mapping))
        for edit in "__setitem__", "setdefault":
            with pytest.raises(TypeError, match="replace"):
                getattr(mapping, edit)(key, 2)
        for edit, *args in (
            ["__delitem__", key],
            ["pop", key],
            ["update", {}],
            ["clear"],
            ["popitem"],
        ):
            with pytest.raises(TypeError, match="replace"):
                getattr(mapping, edit)(*args)
        assert pickle.loads(pickle.dumps(mapping)) == copy.deepcopy(mapping) == before
        assert json.dumps(mapping) == json.dumps(before)
        dict.clear(mapping)
        assert view() == before


def test_equality_ignores_history_and_nothing_else():
    one = OPENING.roll((1, 1, 1, 2)).advance((2, 3)).roll((3, 3, 3, 3)).advance((6, 6))
    other = OPENING.roll((3, 3, 3, 3)).advance((6, 6)).roll((1, 1, 1, 2)).advance((2, 3))
    assert one == other
    assert hash(one) == hash(other)
    different = [
        OPENING,
        MOVING,
        DECIDING,
        OPENING.roll((1, 1, 1, 1)),
        OPENING.replace(player=1),
        OPENING.replace(phase=Phase.DECIDE),
        OPENING.replace(banked=[{}, {12: 1}]),
        OPENING.replace(data={"a": 1}),
        OPENING.replace(data={"a": 2}),
        State(Rules(occupied="jump")),
    ]
    assert all(a != b for a, b in itertools.combinations(different, 2))
    assert len({hash(state) for state in different}) == len(different)
    assert OPENING.notation() != OPENING


def test_copies_and_pickles():
    assert copy.copy(MOVING) is copy.deepcopy(MOVING) is MOVING
    for protocol in range(pickle.HIGHEST_PROTOCOL + 1):
        pickled = pickle.dumps(MOVING, protocol)
        assert pickle.loads(pickled) == MOVING
        assert b"cantstop._" not in pickled


def test_a_cycle_through_a_variant_is_collected():
    @dataclass(frozen=True)
    class Keeps(Variant):
        seen: list = field(default_factory=list, compare=False)

    variant = Keeps()
    variant.seen.append(State(Rules(variants=[variant])).roll((1, 2, 3, 4)))
    gone = weakref.ref(variant)
    del variant
    gc.collect()
    assert gone() is None


def test_perft_checks_its_arguments():
    assert (perft(OVER, 0), perft(OVER, 32)) == (1, 0)
    for depth in -1, 33, 2**32 + 1:
        with pytest.raises(CantStopError, match="depth must be from 0 to 32"):
            perft(OPENING, depth)
    for state, depth in (None, 1), (OPENING, 1.0):
        with pytest.raises(TypeError):
            perft(state, depth)
