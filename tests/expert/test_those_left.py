"""Once players have resigned, the networks are those for a table of the others."""

import pytest

from cantstop import Rules, State, analysis, variants
from cantstop.bots import Expert

TOKENS = {5: 4, 8: 11}, {2: 1, 5: 8, 6: 1, 7: 13, 9: 2, 10: 7}, {3: 2, 6: 9}


@pytest.mark.parametrize(
    ("players", "left"), [(4, (0, 1)), (4, (1, 3)), (3, (0, 2)), (4, (0, 2, 3)), (6, (2, 5))]
)
@pytest.mark.parametrize("mover", [0, 1])
def test_values_and_play_are_those_of_the_smaller_table(players, left, mover):
    tokens = dict(zip(left, TOKENS, strict=False))
    small = State(Rules(len(left))).replace(banked=list(tokens.values()), player=mover)
    large = State(Rules(players)).replace(
        banked=[tokens.get(seat, {}) for seat in range(players)],
        player=left[mover],
        resigned=[seat for seat in range(players) if seat not in left],
    )
    for height in range(1, 6):
        few, many = (each.replace(markers={4: height, 11: 1, 12: 1}) for each in (small, large))
        expected = dict(zip(left, analysis.evaluate(few, deep=False), strict=True))
        assert analysis.evaluate(many, deep=False) == pytest.approx(
            [expected.get(seat, 0) for seat in range(players)], abs=1e-5
        )
        assert Expert().should_stop(many) == Expert().should_stop(few)


@pytest.mark.parametrize("resigned", [(2,), (3,), (2, 3)])
@pytest.mark.parametrize("markers", [{}, {6: 4, 7: 9, 8: 3}])
def test_two_teams_share_one_win_whoever_has_left(resigned, markers):
    start = State(Rules(4, variants=[variants.Teams()]))
    state = start.replace(banked=[{7: 8}, {8: 3}, {}, {}], markers=markers, resigned=resigned)
    values = analysis.evaluate(state)
    assert values[0] + values[1] == pytest.approx(1, abs=0.01)
    assert values[2:] == tuple(values[seat - 2] * (seat not in resigned) for seat in (2, 3))
    assert values[0] == pytest.approx(analysis.rollout(state, 100, seed=1)[0].value, abs=0.12)
