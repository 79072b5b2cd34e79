"""Compiles a user's Cython against the package as Python finds it."""

import importlib
import itertools
import re
import shutil
import subprocess
import sys
import zlib
from dataclasses import dataclass
from pathlib import Path

import pytest
from awkward_variants import ShowsWhoIsOut
from environments import assert_compiled_environment_agrees
from hooked import remember, variant
from hypothesis import given
from players import ThroughPython
from strategies import rule_sets, states

import cantstop
from cantstop import (
    CantStopError,
    Phase,
    Rules,
    State,
    Variant,
    VariantError,
    bots,
    simulate,
    testing,
    variants,
)
from cantstop._play._play import is_compiled

TESTS = Path(__file__).parent


@pytest.fixture(scope="module")
def compiled(tmp_path_factory):
    pytest.importorskip("Cython")
    folder = tmp_path_factory.mktemp("cython")
    for source in *TESTS.parents[1].glob("examples/*.pyx"), *TESTS.glob("*.pyx"):
        shutil.copy(source, folder)
    build = [sys.executable, "-m", "Cython.Build.Cythonize", "-i", "*.pyx"]
    subprocess.run(build, cwd=folder, check=True)
    with pytest.MonkeyPatch.context() as patch:
        patch.syspath_prepend(folder)
        yield importlib.import_module


def test_the_interface_knows_when_it_has_changed():
    package = Path(cantstop.__file__).parent
    compiled_in = [
        "kernel.pxd",
        *(f"_engine/_{name}.pxd" for name in ("kernel", "dice", "position")),
    ]
    text = "".join((package / name).read_text() for name in compiled_in)
    before, stated, after = re.split(r"_CHECKSUM = (\d+)", text)
    checksum = zlib.crc32((before + after).encode()) >> 1
    assert int(stated) == checksum, f"set _CHECKSUM in kernel.pxd to {checksum}"


def expected_gain(state, rolls):
    options = [expected_gain(state.advance(move), rolls) for move in state.legal_moves()]
    if state.can_stop:
        tokens = state.banked[state.player]
        options.append(sum(height - tokens.get(c, 0) for c, height in state.markers.items()))
    if state.can_roll and rolls:
        after = [(state.roll(dice), ways) for dice, ways in state.rules.rolls]
        gains = [ways * expected_gain(each, rolls - 1) for each, ways in after if each.dice]
        options.append(sum(gains) / state.rules.sides**4)
    return max(options, default=0)


@pytest.mark.slow
def test_the_documented_example(compiled):
    state = State().replace(banked=[{6: 4}, {}], markers={6: 5, 7: 2, 8: 1})
    gain = compiled("lookahead").expected_gain(state, 2)
    assert gain == pytest.approx(expected_gain(state, 2))
    assert gain > 4


@pytest.mark.slow
@given(rule_sets(max_sides=8).flatmap(states))
def test_it_agrees_with_state(compiled, state):
    probe = compiled("kernel_probe")
    state = state.replace(data={"kept": 1})
    expected = [((*move, 0)[:2], state.advance(move)) for move in state.legal_moves()]
    if state.can_roll:
        rolled = [state.roll(dice) for dice, _ in state.rules.rolls]
        expected += [(each.dice is not None, each) for each in rolled]
    if state.can_stop:
        expected.append(("stop", state.stop()))
    assert probe.children(state) == expected
    for each in state, expected[-1][1], State().replace(banked=[{}, {2: 3, 3: 5, 4: 7}]):
        facts = probe.facts(each)
        assert facts == {name: getattr(each, name) for name in facts}


@pytest.mark.slow
def test_rolls_and_throws(compiled):
    chances, rolls = compiled("kernel_probe").rolls(State())
    assert chances == [ways / 1296 for _, ways in Rules().rolls]
    throws = itertools.product(range(1, 7), repeat=4)
    assert [Rules().rolls[k][0] for k in rolls] == [tuple(sorted(dice)) for dice in throws]


@pytest.mark.slow
def test_what_it_refuses(compiled, monkeypatch):
    search = compiled("lookahead").expected_gain
    with pytest.raises(CantStopError, match="cannot follow the hooks of .*BustPenalty"):
        search(State(Rules(variants=[variants.BustPenalty()])), 1)
    others = Rules(dice=5), Rules(dice=(3, 1)), Rules(columns=(6, 7, 8), heights=(5, 5, 5), sides=6)
    for state in *map(State, others), State(Rules(3)).resign(1), State().with_marker(7, 1).reroll():
        with pytest.raises(CantStopError, match="plays four dice, with nobody resigned"):
            search(state, 1)
    with pytest.raises(TypeError, match="takes a State"):
        compiled("kernel_probe").facts(None)
    monkeypatch.setattr("cantstop.kernel._installed", -1)
    with pytest.raises(ImportError, match="compile it again"):
        search(State(), 1)


@pytest.mark.slow
def test_a_variant_that_only_sets_up_is_the_standard_game(compiled):
    state = State(Rules(variants=[variants.HeadStart(players=[0])]))
    assert compiled("lookahead").expected_gain(state, 1) == pytest.approx(expected_gain(state, 1))


def assert_twins_agree(rules):
    assert is_compiled(State(rules))
    testing.check_rules(rules, games=4)
    seated = [bots.Random(), bots.RuleOf28(), bots.Random()][: rules.players]
    in_c = simulate(seated, 200, rules=rules, seed=1)
    assert in_c == simulate(list(map(ThroughPython, seated)), 200, rules=rules, seed=1)


@pytest.mark.slow
def test_the_documented_variant(compiled):
    strikes = compiled("compiled_variant").Strikes
    assert_twins_agree(Rules(variants=[strikes()]))
    assert_twins_agree(Rules(dice=5, variants=[variants.SecondChance(), strikes(2)]))


@dataclass(frozen=True)
class Meddler(Variant):
    def moves(self, state, moves):
        passes = [dice for dice, _ in state.rules.rolls].index(state.dice) % 5 == 0
        halves = [move[1:] for move in moves[:1] if len(move) == 2]
        return [*moves, *[()] * passes, *halves]

    def may_stop(self, state, allowed):
        return allowed and 3 not in state.markers

    def after_advance(self, before, move, after):
        if not move:
            return after.replace(player=(after.player + 1) % after.rules.players, markers={})
        if move[0] not in (4, 5):
            return after
        banked = [dict(tokens) for tokens in after.banked]
        if move[0] == 5:
            height = banked[after.player][5] = after.markers[5]
            if height == after.rules.height(5):
                banked = [t if t.get(5) == height else {**t, 5: 0} for t in banked]
        markers = {**after.markers, move[0]: 0}
        return after.replace(banked=banked, markers=markers, phase=Phase.DECIDE)

    def after_stop(self, before, after):
        if 2 not in after.claims:
            return after
        return after.replace(banked=[{**tokens, 2: 0} for tokens in after.banked])

    def after_bust(self, before, dice, after):
        number = [each for each, _ in after.rules.rolls].index(dice)
        return before if number % 3 == 0 and after.phase is Phase.ROLL else after

    def after_turn(self, before, after):
        return remember(after, turns=after.data.get("turns", 0) + 1)

    def outcome(self, state, winners):
        return () if winners is None and state.data.get("turns", 0) >= 30 else winners

    def __compiled__(self, rules):
        return importlib.import_module("hooks_probe").Meddler(rules.players)


@pytest.mark.slow
@pytest.mark.parametrize("players", [1, 2, 3])
def test_every_compiled_hook(compiled, players):
    board = Rules(players, heights=(2, 3, 4, 5, 4, 3, 2))
    assert_twins_agree(board.replace(variants=[Meddler()]))
    assert_twins_agree(board.replace(variants=[Meddler(), variants.ExtraTurn()]))


def with_twin(make, hook):
    cls = type(variant(**{hook: lambda *given: given[-1]}))
    cls.__compiled__ = lambda self, rules: make()
    return Rules(variants=[cls()])


@pytest.mark.slow
def test_check_rules_finds_a_twin_that_differs(compiled):
    with pytest.raises(testing.CheckError, match="can_stop went from True to False") as caught:
        testing.check_rules(with_twin(compiled("hooks_probe").Wrong, "may_stop"))
    assert caught.value.fault == "mismatch"
    assert [action[0] for action in caught.value.actions] == ["roll", "advance"]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("hook", "message"),
    [
        ("moves", "Wrong.moves gave the unplayable"),
        ("outcome", "Wrong.outcome returned 132"),
        ("after_stop", "Wrong lacks after_stop"),
    ],
)
def test_an_impossible_answer_in_c(compiled, hook, message):
    with pytest.raises(VariantError, match=message):
        simulate([bots.Random()] * 2, 5, rules=with_twin(compiled("hooks_probe").Wrong, hook))


def test_a_twin_must_be_hooks():
    with pytest.raises(VariantError, match="Custom.__compiled__ returned 7"):
        simulate([bots.Random()] * 2, 5, rules=with_twin(lambda: 7, "may_stop"))


@pytest.mark.slow
@pytest.mark.parametrize("players", [1, 3])
def test_the_vector_environment_runs_compiled_hooks(compiled, players):
    pytest.importorskip("pettingzoo")
    rules = Rules(players, heights=(2, 3, 4, 5, 4, 3, 2), variants=[Meddler(), ShowsWhoIsOut()])
    assert assert_compiled_environment_agrees(rules)


@pytest.mark.slow
def test_a_compiled_hook_that_fails_in_a_vector_step_changes_no_game(compiled):
    pytest.importorskip("pettingzoo")
    from cantstop.rl import CantStopSelfPlayEnv

    envs = CantStopSelfPlayEnv(3, with_twin(compiled("hooks_probe").Wrong, "after_stop"))
    envs.reset(seed=0)
    envs.step([0, 0, 0])
    envs.step(envs.action_masks().argmax(axis=1))
    before = envs.positions
    with pytest.raises(VariantError, match="Wrong lacks after_stop"):
        envs.step([0, 0, 1])
    assert envs.positions == before
