"""Once players have resigned, the networks are those for a table of the others."""

import pytest

from cantstop import Rules, State, analysis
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
