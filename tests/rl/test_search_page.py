"""The expectimax of docs/search.rst, against a plain loop over every roll."""

import re
import textwrap
from pathlib import Path

import pytest
from learnable import ASKING, SMALL

from cantstop import Phase, State

PAGE = Path(__file__).parents[2] / "docs" / "search.rst"


def plain_value(state, depth, lead):
    best = min if state.player else max
    values = [plain_value(state.advance(move), depth, lead) for move in state.legal_moves()]
    values += [plain_value(state.stop(), depth, lead)] if state.can_stop else []
    if depth:
        answered = [plain_value(state.choose(each), depth - 1, lead) for each in state.choices()]
        if state.phase is Phase.CHANCE:
            return mean(zip(answered, state.question.weights, strict=True))
        values += answered
    if depth and state.can_roll:
        rolls = state.rules.rolls
        values.append(mean((plain_value(state.roll(d), depth - 1, lead), n) for d, n in rolls))
    return best(values, default=lead(state))


def mean(weighted):
    weighted = list(weighted)
    return sum(value * ways for value, ways in weighted) / sum(ways for _, ways in weighted)


@pytest.mark.skipif(not PAGE.exists(), reason="needs the source tree")
@pytest.mark.parametrize("rules", [SMALL, ASKING["storm"], ASKING["veto"]])
@pytest.mark.parametrize("player", [0, 1])
def test_the_manuals_expectimax(rules, player):
    page = {}
    code = re.search(r"testcode::\n(.*?)\n>>>", PAGE.read_text(encoding="utf-8"), re.DOTALL)[1]
    exec(textwrap.dedent(code), page)
    state = State(rules).replace(player=player, markers={4: 1})
    assert page["expectimax"](state, 2, {}) == pytest.approx(plain_value(state, 2, page["lead"]))
