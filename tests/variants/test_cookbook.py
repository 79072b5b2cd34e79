import re
import subprocess
import sys
import textwrap
from pathlib import Path

import pytest
from positions import position
from recipes import RECIPES, cookbook

from cantstop import Phase, State, bots, simulate, testing, variants

ROOT = Path(__file__).parents[2]
ONES = (1, 1, 1, 1)
OUT = {6: 1, 7: 1, 8: 1}


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("name", RECIPES)
def test_a_recipe_is_sound(name):
    rules = RECIPES[name]
    testing.check_rules(rules, games=1)
    results = simulate([bots.Random()] * rules.players, 4, rules=rules, seed=1)
    assert results.unfinished == 0
    ends = [results.replay(game).state for game in range(4)]
    assert results.seat_wins == tuple(
        sum(seat in end.winners for end in ends) for seat in range(rules.players)
    )


def test_only_the_lowest_or_the_highest_is_dropped():
    state = State(RECIPES["DropOne"])
    assert state.legal_moves((1, 3, 3, 3, 6)) == ((4, 6), (6, 9))
    assert (6, 7) in State(state.rules.replace(variants=[])).legal_moves((1, 3, 3, 3, 6))


def test_a_one_is_any_number():
    state = State(RECIPES["WildOnes"])
    assert state.legal_moves((1, 6, 6, 6)) == tuple((column, 12) for column in range(7, 13))
    assert len(state.legal_moves(ONES)) == 66


def test_a_token_rerolls_a_bust_and_forbids_stopping():
    bust = position(cookbook.RerollTokens(1), markers=OUT).roll(ONES)
    assert (bust.phase, bust.dice, bust.choices()) == (Phase.CHOOSE, ONES, ("bust", "reroll"))
    assert bust.choose("bust").notation() == "-/- p1 - roll"
    again = bust.choose("reroll")
    assert (again.markers, again.can_roll, again.can_stop) == (OUT, True, False)
    assert again.roll((3, 3, 3, 3)).advance((6, 6)).can_stop
    assert again.roll(ONES).notation() == "-/- p1 - roll tokens.0=0"


def test_a_claim_knocks_a_token_off_and_still_earns_an_extra_turn():
    both = cookbook.KnockOneOff(), variants.ExtraTurn()
    for chosen, player in (both[:1], 1), (both, 0):
        state = position(*chosen, banked=[{}, {6: 4, 7: 13}], markers={2: 3}).stop()
        assert (state.player, state.choices()) == (0, ("knock 1 off 6",))
        after = state.choose("knock 1 off 6")
        assert after.notation() == f"2:3/7:13 p{player} - roll"


def test_the_most_points_win_at_the_limit():
    state = position(cookbook.TurnLimit(1), banked=[{}, {7: 9}], markers={2: 3, 7: 1}).stop()
    assert (state.scores, state.is_over) == ((9, 9), False)
    assert state.forfeit_turn().winners == (0, 1)


def test_everyone_wins_or_nobody():
    rule = cookbook.Cooperative(columns=2, lives=1)
    assert position(rule, banked=[{}, {12: 3}], markers={2: 3}).stop().winners == (0, 1)
    lost = position(rule, markers=OUT).roll(ONES)
    assert (lost.is_over, lost.winners) == (True, ())


@pytest.mark.slow
def test_the_recipes_and_the_tutorial_pass_mypy(tmp_path):
    pytest.importorskip("mypy")
    page = (ROOT / "docs" / "variants.rst").read_text("utf-8")
    imports_and_draft, final, tests = map(
        textwrap.dedent, re.findall(r"testcode::\n\n((?:   .*\n|\n)+)", page)
    )
    (tmp_path / "draft.py").write_text(imports_and_draft)
    imports = imports_and_draft.partition("@")[0] + "from cantstop.testing import check_rules\n"
    (tmp_path / "final.py").write_text(imports + final + tests)
    files = "draft.py", "final.py", ROOT / "examples" / "cookbook.py"
    command = [sys.executable, "-m", "mypy", "--strict", *files]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout


def test_an_accepted_bust_is_a_bust_to_other_variants():
    rules = variants.BustPenalty(2), cookbook.RerollTokens()
    bust = position(*rules, banked=[{6: 5}, {}], markers={6: 7, 7: 1, 8: 1}).roll(ONES)
    assert bust.choose("bust").notation() == "6:3/- p1 - roll"
    assert bust.choose("reroll").banked[0] == {6: 5}


def test_a_leaver_does_not_lengthen_the_rounds():
    state = position(cookbook.TurnLimit(1), banked=[{}, {2: 3}, {7: 1}]).resign(1)
    assert state.forfeit_turn().forfeit_turn().winners == (2,)


def test_wild_ones_with_three_dice():
    assert len(position(cookbook.WildOnes(), dice=3).legal_moves((1, 6, 6))) == 6
