"""The format of docs/formats/encoding.rst. Stored models depend on every literal here."""

import copy
import hashlib
import itertools
import pickle
import random
import subprocess
import sys

import numpy as np
import pytest
from awkward_variants import AnyTwo

from cantstop import (
    CantStopError,
    FormatError,
    IllegalActionError,
    InvalidRulesError,
    Rules,
    State,
    variants,
)
from cantstop.encoding import ROLL, STOP, VERSION, Encoding

RULE_SETS = [
    Rules(1),
    Rules(3, occupied="no_stop"),
    Rules(6, heights=(1, 3, 1), columns_to_win=2),
    Rules(2, heights=(2,) * 23, markers=8, occupied="jump"),
    Rules(4, variants=[variants.Teams(), variants.ClaimOnArrival()]),
    Rules(2, variants=[AnyTwo(), variants.HeadStart()]),
]


def playout(rules):
    chance, state = random.Random(1), State(rules)
    while not state.is_over:
        yield state
        if state.can_stop and chance.random() < 0.3:
            state = state.stop()
        elif state.can_roll:
            state = state.roll([1 + int(chance.random() * rules.sides) for _ in range(4)])
        else:
            moves = state.legal_moves()
            state = state.advance(moves[int(chance.random() * len(moves))])
    yield state


def test_action_numbers_are_pinned():
    encoding = Encoding()
    assert (VERSION, ROLL, STOP, encoding.action_count) == (1, 0, 1, 79)
    singles = [(column,) for column in range(2, 13)]
    pairs = [(low, high) for low in range(2, 13) for high in range(low, 13)]
    assert [encoding.move(action) for action in range(2, 79)] == singles + pairs
    assert [encoding.action(move) for move in singles + pairs] == list(range(2, 79))
    assert encoding.action(np.array([8, 7])) == 59


@pytest.mark.parametrize("sides", range(2, 13))
def test_the_documented_formula_numbers_every_board(sides):
    count = 2 * sides - 1
    encoding = Encoding(Rules(heights=(3,) * count))
    assert encoding.action_count == 2 + count * (count + 3) // 2
    for i, j in itertools.combinations_with_replacement(range(count), 2):
        assert encoding.action((i + 2, j + 2)) == 2 + count + i * count - i * (i + 1) // 2 + j


def test_observation_is_pinned():
    state = State(Rules(3)).replace(
        player=1, banked=[{2: 3}, {7: 4}, {12: 1}], markers={7: 6, 8: 1}, dice=(6, 1, 4, 3)
    )
    seen = Encoding(state.rules).observe(state)
    assert seen.dtype == np.int8
    assert seen.tolist() == [
        *(0, 0, 0, 0, 0, 4, 0, 0, 0, 0, 0),
        *(0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 1),
        *(3, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0),
        *(0, 0, 0, 0, 0, 6, 1, 0, 0, 0, 0),
        *(1, 3, 4, 6),
        *(0, 1, 0, 0),
        *(1, 0, 0),
    ]
    watching = Encoding(state.rules).observe(state, player=2)
    assert watching[:11].tolist() == seen[11:22].tolist()
    assert watching[-3:].tolist() == [0, 0, 1]


def test_fields_and_bounds_are_pinned():
    encoding = Encoding(Rules(heights=(1, 2, 3), variants=[variants.UseAllMarkers()]))
    assert [(name, at.start, at.stop) for name, at in encoding.fields.items()] == [
        ("banked", 0, 6),
        ("markers", 6, 9),
        ("dice", 9, 13),
        ("phase", 13, 17),
        ("turn", 17, 19),
        ("seat", 19, 21),
    ]
    assert encoding.high.tolist() == [1, 2, 3] * 3 + [2] * 4 + [1] * 8
    assert encoding.observe(State(encoding.rules), 1)[-8:].tolist() == [1, 0, 0, 0, 0, 1, 0, 1]


def test_whole_games_are_pinned():
    digest = hashlib.sha256()
    for rules in RULE_SETS[:4]:
        encoding = Encoding(rules)
        for state in playout(rules):
            digest.update(encoding.observe(state).tobytes() + encoding.mask(state).tobytes())
    assert digest.hexdigest()[:16] == "e044f3e08288297f"


@pytest.mark.parametrize("rules", RULE_SETS)
def test_conversions_go_both_ways(rules):
    encoding = Encoding(rules)
    for number, state in enumerate(playout(rules)):
        legal = encoding.legal_actions(state)
        assert np.flatnonzero(encoding.mask(state)).tolist() == legal
        assert (ROLL in legal, STOP in legal) == (state.can_roll, state.can_stop)
        assert {encoding.move(action) for action in legal if action > STOP} == {
            *state.legal_moves()
        }
        player = number % rules.players
        seen = encoding.observe(state, player)
        assert ((seen >= 0) & (seen <= encoding.high)).all()
        if number % 3 == 0 or state.is_over:
            assert encoding.position(seen, None if rules.variants else player) == state


def test_position_reads_lists_and_floats():
    state = State().roll((1, 2, 3, 4))
    seen = Encoding().observe(state)
    assert (
        Encoding().position(seen.tolist(), 0) == Encoding().position(seen.astype("f4"), 0) == state
    )


def test_position_never_guesses_the_observer():
    state = State().roll((1, 2, 3, 4)).advance((3, 7)).stop()
    seen = Encoding().observe(state)
    with pytest.raises(CantStopError, match="pass player, 0 to 1"):
        Encoding().position(seen)
    assert Encoding().position(seen, 1) == state
    alone = State(Rules(1)).roll((1, 2, 3, 4))
    assert Encoding(alone.rules).position(Encoding(alone.rules).observe(alone)) == alone


@pytest.mark.parametrize(
    ("index", "value", "message"),
    [
        (0, 4, "from 0 to 3"),
        (0, -1, "from 0 to 3"),
        (0, 256, "from 0 to 3"),
        (0, 0.5, "whole number"),
        (0, np.nan, "whole number"),
        (33, 1, "'dice'"),
        (37, 0, "'phase'"),
        (42, 1, "'turn'"),
        (22, 1, "no position"),
    ],
)
def test_position_refuses_what_no_game_shows(index, value, message):
    seen = Encoding().observe(State()).astype(float)
    seen[index] = value
    with pytest.raises(FormatError, match=message):
        Encoding().position(seen, 0)


@pytest.mark.parametrize(
    ("method", "arguments", "error"),
    [
        ("move", [STOP], IllegalActionError),
        ("move", [79], IllegalActionError),
        ("move", [-1], IllegalActionError),
        ("move", [2.0], TypeError),
        ("move", [True], TypeError),
        ("action", [()], IllegalActionError),
        ("action", [(7, 7, 7)], IllegalActionError),
        ("action", [(13,)], IllegalActionError),
        ("action", [range(10**18)], IllegalActionError),
        ("action", ["78"], TypeError),
        ("observe", [None], TypeError),
        ("observe", [[State(), None]], TypeError),
        ("observe", [{State()}], TypeError),
        ("observe", [""], TypeError),
        ("observe", [range(10**18)], TypeError),
        ("observe", [[State(), State(Rules(3))]], CantStopError),
        ("mask", [[State(), 1]], TypeError),
        ("successors", [[State(Rules(1))]], CantStopError),
        ("legal_actions", [[State()]], TypeError),
        ("observe", [State(), 2], CantStopError),
        ("observe", [State(), -1], CantStopError),
        ("observe", [State(Rules(3))], CantStopError),
        ("mask", [State(Rules(markers=2))], CantStopError),
        ("mask", [State().replace(data={"a": 1})], InvalidRulesError),
        ("position", [np.zeros((43, 1))], FormatError),
        ("position", [range(10**18)], FormatError),
        ("position", [np.zeros(43, bool)], TypeError),
        ("position", [None], TypeError),
    ],
)
def test_bad_arguments(method, arguments, error):
    with pytest.raises(error):
        getattr(Encoding(), method)(*arguments)


def test_an_encoding_is_a_value():
    encoding = Encoding(Rules(3))
    assert pickle.loads(pickle.dumps(encoding)) == copy.deepcopy(encoding) == encoding != Encoding()
    assert len({encoding, Encoding(Rules(3))}) == 1
    encoding.high[:] = 0
    assert encoding.high.all()
    with pytest.raises(TypeError, match="Rules"):
        Encoding(3)


@pytest.mark.parametrize(
    ("module", "missing", "extra"),
    [
        ("encoding", "numpy", "rl"),
        ("rl", "gymnasium", "rl"),
        ("openspiel", "numpy", "openspiel"),
        ("openspiel", "pyspiel", "openspiel"),
    ],
)
def test_an_import_without_its_extra_says_what_to_install(module, missing, extra):
    code = f"import sys; sys.modules[{missing!r}] = None; import cantstop.{module}"
    result = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True)
    assert f'{missing}: pip install "cantstop-engine[{extra}]"' in result.stderr.splitlines()[-1]
