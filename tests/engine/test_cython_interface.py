"""Compiles a user's Cython against the package as Python finds it."""

import importlib
import itertools
import re
import shutil
import subprocess
import sys
import zlib
from pathlib import Path

import pytest
from hypothesis import given
from strategies import rule_sets, states

import cantstop
from cantstop import CantStopError, Rules, State, variants

TESTS = Path(__file__).parent


@pytest.fixture(scope="module")
def compiled(tmp_path_factory):
    pytest.importorskip("Cython")
    folder = tmp_path_factory.mktemp("cython")
    shutil.copy(TESTS.parents[1] / "examples" / "lookahead.pyx", folder)
    shutil.copy(TESTS / "kernel_probe.pyx", folder)
    build = [sys.executable, "-m", "Cython.Build.Cythonize", "-i", "*.pyx"]
    subprocess.run(build, cwd=folder, check=True)
    with pytest.MonkeyPatch.context() as patch:
        patch.syspath_prepend(folder)
        yield importlib.import_module


def test_the_interface_knows_when_it_has_changed():
    package = Path(cantstop.__file__).parent
    compiled_in = ["kernel.pxd", "_engine/_kernel.pxd", "_engine/_kernel.h"]
    compiled_in += ["_engine/_dice.pxd", "_engine/_position.pxd"]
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
    with pytest.raises(TypeError, match="takes a State"):
        compiled("kernel_probe").facts(None)
    monkeypatch.setattr("cantstop.kernel._installed", -1)
    with pytest.raises(ImportError, match="compile it again"):
        search(State(), 1)
