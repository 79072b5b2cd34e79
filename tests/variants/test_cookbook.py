import inspect
import itertools
import random
import re
import subprocess
import sys
import textwrap
from pathlib import Path

import pytest
from hooked import variant
from positions import position
from recipes import LEARNABLE, RECIPES, cookbook
from strategies import random_action, random_game

from cantstop import Phase, Rules, State, bots, simulate, testing, variants

ROOT = Path(__file__).parents[2]
ONES = (1, 1, 1, 1)
OUT = {6: 1, 7: 1, 8: 1}


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("name", RECIPES)
def test_a_recipe_is_sound(name):
    rules = RECIPES[name]
    testing.check_rules(rules.replace(columns_to_win=1), games=1)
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
    assert (bust.phase, bust.dice, bust.choices()) == (Phase.CHOOSE, ONES, ("keep", "reroll"))
    assert bust.choose("keep").notation() == "-/- p1 - roll"
    again = bust.choose("reroll")
    assert (again.markers, again.can_roll, again.can_stop) == (OUT, True, False)
    assert again.roll((3, 3, 3, 3)).advance((6, 6)).can_stop
    assert again.roll(ONES).notation() == "-/- p1 - roll tokens.0=0"


def test_a_claim_knocks_a_token_off_and_still_earns_an_extra_turn():
    both = cookbook.KnockOneOff(), variants.ExtraTurn()
    for chosen, player in (both[:1], 1), (both, 0), (both[::-1], 0):
        state = position(*chosen, banked=[{}, {6: 4, 7: 13}], markers={2: 3}).stop()
        assert (state.player, state.choices()) == (0, ("knock 1 off 6",))
        after = state.choose("knock 1 off 6")
        assert after.notation() == f"2:3/7:13 p{player} - roll"


def test_two_triples():
    state = State(cookbook.TRIPLES)
    assert state.legal_moves((1, 1, 1, 6, 6, 6)) == ((3, 18), (8, 13))
    assert state.rules.columns == range(3, 19)


def test_a_storm_closes_the_odd_columns_for_a_turn():
    opening = State(RECIPES["Weather"])
    storm = opening.choose("storm")
    assert (opening.phase, opening.question.weights) == (Phase.CHANCE, (5, 1))
    assert storm.legal_moves((2, 2, 2, 5)) == ((4,),)
    assert storm.labels == dict.fromkeys((3, 5, 7, 9, 11), "storm")
    following = storm.forfeit_turn().choose("fair")
    assert (following.legal_moves((2, 2, 2, 5)), following.labels) == (((4, 7),), {})


def test_tiles_are_turned_up_once_each():
    state = State(RECIPES["Tiles"]).roll((1, 1, 6, 6)).advance((2, 12))
    assert (state.question.topic, state.labels[2, 1]) == ("tile.2", "?")
    state = state.choose("ladder").choose("ice")
    assert (state.markers, (2, 1) in state.labels, state.labels[7, 6]) == ({2: 2}, False, "?")
    assert state.roll((1, 1, 6, 6)).advance((2, 12)).markers == {2: 3, 12: 1}


def test_a_veto_is_once_a_game_and_ends_no_turn():
    asked = position(cookbook.Veto(), cookbook.TurnLimit(), markers=OUT).stop()
    assert (asked.player, asked.mover, asked.choose("allow").banked[0]) == (1, 0, OUT)
    vetoed = asked.choose("veto")
    assert (vetoed.player, vetoed.markers, vetoed.can_stop) == (0, OUT, False)
    assert vetoed.data == {"veto.1": True}
    assert vetoed.roll((3, 3, 3, 3)).advance((6, 6)).stop().mover == 1


def test_a_side_bet_wins_or_loses_a_step():
    asked = position(cookbook.SideBet(), banked=[{7: 4}, {}]).forfeit_turn()
    assert (asked.player, asked.mover) == (0, 1)
    for answer, after_stop, after_bust in ("bet", 3, 5), ("no bet", 4, 4):
        state = asked.choose(answer).replace(markers=OUT)
        assert (state.stop().token(0, 7), state.roll(ONES).token(0, 7)) == (after_stop, after_bust)
        assert state.stop().data == state.roll(ONES).data == {}


def test_the_highest_bidder_begins_and_pays():
    state = State(RECIPES["Auction"].replace(variants=[cookbook.Auction(), cookbook.TurnLimit()]))
    asked = []
    for bid in "1", "pass", "3", "pass", "pass":
        asked.append(state.player)
        state = state.choose(bid)
    assert asked == [0, 1, 2, 0, 1]
    assert state.notation() == "7:3/7:3/- p2 - roll"


def test_an_auction_outlasts_a_bidder():
    state = State(RECIPES["Auction"]).choose("2").resign(2).choose("pass")
    assert state.notation() == "-/7:2/- p0 - roll resigned:2"


def test_the_recipes_are_short():
    def lines(name):
        return len(inspect.getsourcelines(getattr(cookbook, name))[0])

    assert lines("RerollTokens") <= 15
    assert max(map(lines, ["Weather", "Tiles", "Veto", "SideBet", "Auction"])) <= 21


@pytest.mark.parametrize("name", LEARNABLE)
def test_a_learner_sees_the_data_and_can_give_every_answer(name):
    rules = LEARNABLE[name]
    numbering = pytest.importorskip("cantstop.encoding").Encoding(rules)
    looks = {}
    for state in story(rules, 1):
        if state.phase is not Phase.CHANCE and not state.is_over:
            assert len(numbering.legal_actions(state)) >= max(len(state.choices()), 1)
            key = bytes(numbering.observe(state)), state.player
            assert looks.setdefault(key, state.data) == state.data


def story(rules, seed):
    return [after for _, _, after in random_game(State(rules), seed, 150)]


def seen(state):
    # ExtraTurn's note of the claims is for its own use.
    data = {key: value for key, value in state.data.items() if key != "extra_turn.held"}
    return (
        state.mover,
        state.phase,
        state.question,
        state.banked,
        state.markers,
        state.winners,
        data,
    )


def beside(name, shipped):
    """The recipe's rules with a shipped variant, in both orders, on a board that fills up soon."""
    rules = RECIPES[name]
    heights = [min(height, 4) for height in rules.heights]
    rules = rules.replace(players=4 if shipped == "Teams" else 3, heights=heights, markers=2)
    pair = *rules.variants, getattr(variants, shipped)()
    return rules.replace(variants=pair), rules.replace(variants=pair[::-1])


# These pairs both say who wins, or what a bust costs, so the later one has the last word.
AT_ODDS = {
    *itertools.product(["TurnLimit", "Cooperative"], ["AdjacentColumns", "Teams"]),
    ("Cooperative", "SecondChance"),
}
PAIRS = list(itertools.product(sorted({*RECIPES} - {"LearnableRerolls"}), variants.__all__))
SLOW_TO_BUILD = "DropOne", "WildOnes", "Triples"


@pytest.mark.parametrize(
    ("name", "shipped"),
    [
        pytest.param(*pair, marks=[pytest.mark.slow] * (pair[0] in SLOW_TO_BUILD))
        for pair in PAIRS
        if pair not in AT_ODDS
    ],
)
def test_the_order_beside_a_shipped_variant_changes_nothing(name, shipped):
    first, second = beside(name, shipped)
    for seed in range(3):
        assert list(map(seen, story(first, seed))) == list(map(seen, story(second, seed)))


@pytest.mark.slow
@pytest.mark.parametrize(("name", "shipped"), [p for p in PAIRS if p[0] not in SLOW_TO_BUILD])
def test_a_recipe_is_sound_beside_a_shipped_variant(name, shipped):
    for rules in beside(name, shipped):
        testing.check_rules(rules.replace(columns_to_win=1 + (shipped == "ExtraTurn")), games=1)


@pytest.mark.parametrize("seed", range(12))
def test_all_the_recipes_that_ask_outlast_time_outs_and_leavers(seed):
    rng = random.Random(seed)
    chosen = [RECIPES[name].variants[0] for name in LEARNABLE]
    state = State(Rules(4, heights=(2, 3, 4, 3, 2), variants=rng.sample(chosen, len(chosen))))
    for number in range(20_000):
        if state.is_over:
            break
        if rng.random() < (0.15 if number < 6 else 0.01):
            state = state.resign(rng.choice([p for p in range(4) if p not in state.resigned]))
        else:
            name, *given = ("forfeit_turn",) if rng.random() < 0.05 else random_action(state, rng)
            state = getattr(state, name)(*given)
        assert state.is_over or state.player not in state.resigned
    assert state.is_over


def test_partners_share_a_win_on_points_in_either_order():
    for rules in beside("TurnLimit", "Teams"):
        state = State(rules).with_token(2, 7, 1)
        while not state.is_over:
            state = state.forfeit_turn()
        assert state.winners == (0, 2)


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
    imports, draft, final, tests = map(
        textwrap.dedent, re.findall(r"testcode::\n\n((?:   .*\n|\n)+)", page)
    )
    (tmp_path / "draft.py").write_text(imports + draft)
    (tmp_path / "final.py").write_text(imports + final + tests)
    files = "draft.py", "final.py", ROOT / "examples" / "cookbook.py"
    command = [sys.executable, "-m", "mypy", "--strict", *files]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout


def test_an_accepted_bust_is_a_bust_to_other_variants():
    rules = variants.BustPenalty(2), cookbook.RerollTokens()
    bust = position(*rules, banked=[{6: 5}, {}], markers={6: 7, 7: 1, 8: 1}).roll(ONES)
    assert bust.choose("keep").notation() == "6:3/- p1 - roll"
    assert bust.choose("reroll").banked[0] == {6: 5}


@pytest.mark.parametrize("order", [1, -1])
def test_a_roll_that_ended_the_turn_cannot_be_rolled_again(order):
    ends = variant(after_roll=lambda before, after: after.forfeit_turn())
    state = position(*[ends, cookbook.RerollTokens()][::order], markers=OUT)
    assert state.roll(ONES).notation() == "-/- p1 - roll"


def test_a_leaver_does_not_lengthen_the_rounds():
    state = position(cookbook.TurnLimit(1), banked=[{}, {2: 3}, {7: 1}]).resign(1)
    assert state.forfeit_turn().forfeit_turn().winners == (2,)


def test_wild_ones_with_three_dice():
    assert len(position(cookbook.WildOnes(), dice=3).legal_moves((1, 6, 6))) == 6
