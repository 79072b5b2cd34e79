import json
import pickle
import pkgutil
import random
import struct
import zlib
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from positions import position

from cantstop import (
    CantStopError,
    FormatError,
    Game,
    Rules,
    State,
    analysis,
    bots,
    simulate,
    variants,
)
from cantstop._expert.model import model_of
from cantstop._expert.network._network import Networks
from cantstop._expert.network.architecture import Architecture, default_goal
from cantstop._expert.weights.file import read_weights, split_weights, write_weights

SHIPPED = pkgutil.get_data("cantstop._expert.weights", "standard.weights")
TINY = Rules(heights=(2, 3, 2), columns_to_win=2)


def noise(rules, fill=None):
    networks = Networks(rules, Architecture(default_goal(rules)))
    size = networks.packed_size
    return networks.load(fill * (size // 2) if fill else random.Random(1).randbytes(size))


def sealed(body):
    return body + struct.pack("<I", zlib.crc32(body))


FILE = write_weights([noise(TINY)])
BODY = FILE[:-4]
OLD_BODIES = [
    (Path(__file__).parents[1] / f"fixtures/v2/many_of_version_{each}.weights").read_bytes()[:-4]
    for each in (1, 2)
]


def test_the_shipped_file_is_small_and_complete():
    models = read_weights(SHIPPED)
    expected = {Rules(players, columns_to_win=c) for players in (1, 2, 3, 4) for c in (3, 4, 5)}
    assert {model.rules for model in models} == expected
    assert [model.pack() for model in models] == [each.packed for each in split_weights(SHIPPED)]
    assert len(SHIPPED) < 3_000_000


@pytest.mark.parametrize("occupied", ["jump", "no_stop"])
def test_the_printed_variants_are_shipped_too(occupied):
    for model in read_weights(SHIPPED):
        assert bots.Expert().knows(model.rules.replace(occupied=occupied))
    assert len(pkgutil.get_data("cantstop._expert.weights", f"{occupied}.weights")) < 1_500_000


HOUSE_RULES = [
    Rules(4, variants=[variants.Teams()]),
    *(
        Rules(variants=[getattr(variants, name)()])
        for name in sorted({*variants.__all__} - {"HeadStart", "Teams"})
    ),
]


def test_the_shipped_variants_have_models():
    data = pkgutil.get_data("cantstop._expert.weights", "variants.weights")
    assert {model.rules for model in read_weights(data)} == {*HOUSE_RULES}
    assert len(data) < 1_500_000


@pytest.mark.parametrize("rules", HOUSE_RULES, ids=repr)
def test_hints_serve_a_shipped_variant(rules):
    assert bots.Expert().knows(rules)
    assert bots.Expert().knows(rules.replace(variants=[variants.HeadStart(), *rules.variants]))
    assert 0.5 < analysis.evaluate(State(rules))[0] < 0.6  # it helps to begin
    game = Game(rules, seed=1)
    while not game.state.is_over:
        assert analysis.hint(game.state.with_data({"note": "no rule reads this"}))
        game.play_turn(bots.Expert())


def test_a_changed_variant_does_not_get_the_shipped_model(monkeypatch):
    @dataclass(frozen=True)
    class BustPenalty(variants.BustPenalty):
        pass

    def knows(variant):
        return bots.Expert().knows(Rules(variants=[variant]))

    assert knows(variants.BustPenalty())
    assert not knows(variants.BustPenalty(2))
    assert not knows(BustPenalty())
    with monkeypatch.context() as patch:
        patch.setattr(variants.BustPenalty, "after_bust", lambda self, before, dice, after: after)
        assert not knows(variants.BustPenalty())
    assert knows(variants.BustPenalty())


def test_the_documented_format_gives_the_same_value():
    """The first model of the file, for two players, is read and run by the manual alone."""
    assert SHIPPED[8:12] == bytes([3, 0, 12, 0])
    end = 16 + int.from_bytes(SHIPPED[12:16], "little")
    tops = dict(enumerate(json.loads(SHIPPED[16:end])["rules"]["heights"], 2))
    weights = np.frombuffer(SHIPPED, "<i2", 60_000, offset=end + 4) / 4096
    shapes = [(16 + 4 * sum(tops.values()), 64), (64, 32), (64, 32), (32,), (32, 8), (8,)]
    parts = np.split(weights, np.cumsum([np.prod(shape) for shape in shapes]))
    rows, of_sum, of_difference, bias, output, output_bias = map(np.reshape, parts, shapes)
    own, rival = {2: 3, 6: 4, 7: 9}, {6: 7, 9: 2}

    def first_layer(flip):
        chosen, start = [2 - 1, 8 + 3 - 1], 16
        for column, top in tops.items():
            mine, theirs = own.get(flip(column), 0), rival.get(flip(column), 0)
            chosen += [start + mine - 1] * (mine > 0) + [start + top + theirs - 1] * (theirs > 0)
            chosen += [start + 3 * top + mine - theirs] * (mine > 0 and theirs > 0)
            start += 4 * top
        return np.maximum(rows[chosen].sum(axis=0), 0) ** 2

    a, b = first_layer(lambda column: column), first_layer(lambda column: 14 - column)
    even, odd = bias + (a + b) @ of_sum, (a - b) @ of_difference
    odds = np.exp((np.maximum(even + odd, 0) + np.maximum(even - odd, 0)) @ output + output_bias)
    state = position(banked=[{2: 3, 6: 4}, rival], markers={7: 9})
    stop = next(option for option in analysis.hint(state, deep=False) if option.action == "stop")
    assert stop.value == pytest.approx(odds[0] / odds[:2].sum(), abs=1e-4)


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (b"", "not a weights file"),
        (pickle.dumps(list(range(20))), "not a weights file"),
        (FILE[:-1], "checksum"),
        (FILE[:500] + bytes([FILE[500] ^ 1]) + FILE[501:], "checksum"),
        (sealed(BODY[:8] + b"\4\0" + BODY[10:]), "version 4"),
        (sealed(BODY[:10] + b"\0\0"), "1 to 64 models"),
        (sealed(BODY[:10] + b"\xff\xff" + BODY[12:]), "1 to 64 models"),
        (sealed(BODY[:-2]), "more bytes"),
        (sealed(BODY + b"\0"), "after their last model"),
        (sealed(BODY.replace(b'"players":2', b'"players":7')), "players"),
        (sealed(BODY.replace(b'"behaviour":null', b'"behaviour":1234')), "behaviour is damaged"),
        (sealed(BODY.replace(b'"behaviour"', b'"Behaviour"')), "must have rules"),
        (sealed(OLD_BODIES[0][:16] + b"\1" + OLD_BODIES[0][17:]), "mirror image"),
        (sealed(OLD_BODIES[1].replace(b'"flags"', b'"flogs"')), "not one of version 2"),
        (write_weights([noise(TINY)] * 2), "same rules"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_file_is_refused(data, message):
    with pytest.raises(FormatError, match=message):
        read_weights(data)


@given(st.integers(8, 18), st.integers(0, 255))
def test_a_changed_header_is_refused_or_read_as_written(index, value):
    data = sealed(BODY[:index] + bytes([value]) + BODY[index + 1 :])
    try:
        models = read_weights(data)
    except FormatError:
        assert data != FILE
    else:
        assert write_weights(models) == data


@pytest.mark.parametrize("fill", [b"\0\0", b"\xff\x7f", b"\0\x80", None])
@pytest.mark.parametrize(
    "rules",
    [TINY, TINY.replace(players=1), Rules(6, heights=[4] * 15, markers=8, columns_to_win=4)],
    ids=["tiny", "solitaire", "widest"],
)
def test_any_weights_give_legal_play(rules, fill):
    bot = bots.Expert(model=model_of(noise(rules, fill)))
    results = simulate([bot] * rules.players, games=2, rules=rules, seed=1, max_turns=6)
    assert results.replay(0).action_count > 2  # a replay checks every action


def test_the_output_for_a_player_who_is_out_changes_nothing():
    rules = Rules(3, heights=(2,) * 7, columns_to_win=4)
    networks = Networks(rules, Architecture("win"))
    weights = np.zeros(networks.packed_size // 2, "<i2")
    bias = (3 * 8 + 5 * sum(rules.heights)) * 64 + 2 * 64 * 32
    weights[bias] = 4 * 4096
    weights[bias + 32 + 2] = -7 * 4096  # the third seat's output is -56
    weights[bias + 32 + 32 * 8] = 4096  # and the first seat's is 1
    state = State(rules).replace(banked=[{}, {2: 2, 3: 2}, {4: 2, 5: 2}], player=1, markers={6: 1})
    options = analysis.hint(state, model=model_of(networks.load(weights.tobytes())), deep=False)
    stop = next(option for option in options if option.action == "stop")
    assert stop.value == pytest.approx(np.e / (np.e + 2))


def test_own_weights_are_played_by_and_pickled():
    def rolls(bot):
        return simulate([bot, bot], games=50, rules=TINY, seed=1, max_turns=50).mean_rolls

    bot = bots.Expert(model=model_of(*read_weights(FILE)))
    assert rolls(pickle.loads(pickle.dumps(bot))) == rolls(bot) != rolls(bots.Expert())


def test_weights_of_the_wrong_size_are_refused():
    with pytest.raises(CantStopError, match="bytes of weights"):
        noise(TINY).load(b"")
