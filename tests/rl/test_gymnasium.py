import copy
import pickle
import warnings
from dataclasses import dataclass

import numpy as np
import pytest
from awkward_variants import EXTENDED, AllWin, Bargain
from hooked import variant
from house_rules import PassTheDice, Reroll

from cantstop import (
    CantStopError,
    Game,
    IllegalActionError,
    InvalidRulesError,
    Phase,
    Rules,
    State,
    Variant,
    VariantError,
    bots,
    render,
    variants,
)
from cantstop.encoding import ROLL, STOP

gymnasium = pytest.importorskip("gymnasium")
pytest.importorskip("pettingzoo")
pytestmark = pytest.mark.slow

ID = "cantstop.rl:CantStop-v0"
TINY = Rules(heights=(1, 1, 1), columns_to_win=1)


def make(**settings):
    return gymnasium.make(ID, **settings).unwrapped


def action_of(bot, env):
    position = env.position
    if position.phase is Phase.CHOOSE:
        return env.encoding.action(position.choices()[0])
    if position.phase is Phase.MOVE:
        return env.encoding.action(bot.choose_move(position))
    return STOP if position.can_stop and bot.should_stop(position) else ROLL


def finish(env):
    """The rewards of the Rule of 28, to the end of the episode."""
    rewards, terminated = [], False
    while not terminated:
        _, reward, terminated, truncated, info = env.step(action_of(bots.RuleOf28(), env))
        assert not truncated
        assert not info["illegal_action"]
        rewards.append(reward)
    return rewards


@pytest.mark.parametrize(
    "settings",
    [
        {},
        {"opponents": [bots.Random(), bots.RuleOf28()]},
        {"rules": TINY, "opponents": [bots.RuleOf28()], "seat": 1},
        {"rules": Rules(4, variants=[variants.Teams()]), "opponents": [bots.GlennAloi()] * 3},
        {"rules": EXTENDED["choices"], "opponents": ["random"]},
        {"rules": EXTENDED["memory"], "opponents": ["random"], "render_mode": "rgb_array"},
    ],
)
def test_check_env_passes_without_a_warning(settings):
    from gymnasium.utils.env_checker import check_env

    with warnings.catch_warnings():
        warnings.simplefilter("error")
        check_env(make(**settings))


@pytest.mark.parametrize("listed", [[], [PassTheDice()], [variants.SecondChance()], [Bargain()]])
@pytest.mark.parametrize("seed", range(3))
def test_solitaire_rolls_the_dice_of_game_and_costs_its_turns(seed, listed):
    rules = Rules(1, variants=listed)
    env, game, turns = make(rules=rules), Game(rules, seed=seed), 0
    env.reset(seed=seed)
    while not game.state.is_over:
        game.play_turn(bots.RuleOf28())
        turns += 1
    assert sum(finish(env)) == -turns
    assert env.position == game.state


def test_a_choice_that_stays_at_the_start_of_a_turn_costs_nothing():
    env = make(rules=EXTENDED["choices alone"])
    env.reset(seed=0)
    assert env.step(env.encoding.action("wait"))[1] == 0


def test_opponents_play_in_order_after_the_learner():
    opponents, results = [bots.GlennAloi(), bots.RuleOf28()], set()
    env = make(opponents=opponents)
    for seed in range(30):
        env.reset(seed=seed)
        game, seated = Game(Rules(3), seed=seed), [bots.RuleOf28(), *opponents]
        while not game.state.is_over:
            game.play_turn(seated[(game.state.player - env.seat) % 3])
        *earlier, last = finish(env)
        assert env.position == game.state
        assert not any(earlier)
        assert last == (1 if game.state.winner == env.seat else -1)
        results.add((env.seat, last))
    assert len(results) == 6


@pytest.mark.parametrize(("ending", "reward"), [(AllWin(), 1), (AllWin(draw=True), 0)])
def test_shared_wins_and_draws(ending, reward):
    env = make(rules=Rules(variants=[ending]), opponents=[bots.RuleOf28()])
    env.reset(seed=0)
    assert sum(finish(env)) == reward


def test_a_game_lost_before_the_first_turn_still_counts():
    env = make(rules=TINY, opponents=[bots.RuleOf28()], seat=1)
    _, info = env.reset(seed=0)
    assert env.position.winner == 0
    assert np.flatnonzero(info["action_mask"]).tolist() == [ROLL]
    assert finish(env) == [-1]


def test_seeded_episodes_are_pinned():
    env, seen = make(opponents=[bots.Random()]), []
    for seed in (7, None, None, None):
        env.reset(seed=seed)
        env.step(ROLL)
        seen.append((env.seat, env.position.dice))
    assert seen == [(1, (3, 3, 4, 6)), (0, (1, 3, 5, 6)), (0, (1, 3, 5, 6)), (1, (2, 4, 6, 6))]


def test_later_episodes_do_not_depend_on_how_earlier_ones_were_played():
    played, skipped = make(), make()
    played.reset(seed=np.int64(3))
    finish(played)
    skipped.reset(seed=3 + 2**64)
    for env in (played, skipped):
        env.reset()
    assert finish(played) == finish(skipped)


def test_np_random_seeds_the_dice_when_reset_has_no_seed():
    def episode(generator):
        env = make()
        env.reset()
        env.np_random = np.random.default_rng(generator)
        env.reset()
        return finish(env)

    assert episode(1) == episode(1) != episode(2)


def test_masks_as_masking_learners_fetch_them():
    env = gymnasium.make(ID)
    env.reset(seed=0)
    info = env.step(ROLL)[4]
    masks = env.get_wrapper_attr("action_masks")()
    assert (masks.dtype, masks.shape) == (np.bool_, (79,))
    assert masks.tolist() == info["action_mask"].tolist()
    assert masks[env.action_space.sample(info["action_mask"])]


def test_an_illegal_action_costs_one_and_changes_nothing():
    env = make()
    before, _ = env.reset(seed=0)
    after, reward, terminated, _, info = env.step(STOP)
    assert (reward, terminated, info["illegal_action"]) == (-1, False, True)
    assert after.tolist() == before.tolist()


def test_episodes_are_truncated():
    env = gymnasium.make(ID, max_episode_steps=3)
    env.reset(seed=0)
    assert [env.step(STOP)[3] for _ in range(3)] == [False, False, True]
    assert gymnasium.make(ID).spec.max_episode_steps == 10_000


@pytest.mark.parametrize(
    ("action", "error"),
    [
        (79, IllegalActionError),
        (-1, IllegalActionError),
        (2**64, IllegalActionError),
        (0.0, TypeError),
        (False, TypeError),
        (None, TypeError),
        (np.zeros(2, int), TypeError),
    ],
)
def test_what_is_no_action_is_an_error(action, error):
    env = make()
    env.reset(seed=0)
    before = env.position
    with pytest.raises(error):
        env.step(action)
    assert env.position == before


def test_step_needs_a_game():
    env = make()
    with pytest.raises(gymnasium.error.ResetNeeded):
        env.step(ROLL)
    env.reset(seed=0)
    finish(env)
    with pytest.raises(gymnasium.error.ResetNeeded):
        env.step(ROLL)


@pytest.mark.parametrize(
    ("settings", "error", "message"),
    [
        ({"rules": Rules()}, CantStopError, "1 under these rules, not 0"),
        ({"rules": "standard"}, TypeError, "Rules"),
        ({"opponents": bots.RuleOf28()}, TypeError, "sequence"),
        ({"opponents": [bots.RuleOf28]}, TypeError, "choose_move"),
        ({"opponents": [None]}, TypeError, "choose_move"),
        ({"opponents": [bots.RuleOf28()] * 6}, CantStopError, "at most 5"),
        ({"seat": 1}, CantStopError, "seat"),
        ({"rules": Rules(1, variants=[Reroll()])}, InvalidRulesError, "hook features"),
    ],
)
@pytest.mark.parametrize("build", [gymnasium.make, gymnasium.make_vec])
def test_bad_settings(build, settings, error, message):
    with pytest.raises(error, match=message):
        build(ID, **settings)


@pytest.mark.parametrize("method", ["should_stop", "for_game"])
@pytest.mark.parametrize("build", [gymnasium.make, gymnasium.make_vec])
def test_an_opponent_that_forgets_to_return(build, method):
    silent = type("Silent", (bots.RuleOf28,), {method: lambda self, argument: None})
    with pytest.raises(TypeError, match=f"{method} of the bot Silent must return"):
        build(ID, opponents=[silent()], seat=1).reset(seed=1)


def test_an_opponent_may_switch_for_game_off():
    class Steady(bots.RuleOf28):
        for_game = None

    steady, plain = (make(opponents=[bot], seat=1) for bot in (Steady(), bots.RuleOf28()))
    assert steady.reset(seed=1)[0].tolist() == plain.reset(seed=1)[0].tolist()


def test_a_cheating_opponent_is_named_and_the_step_is_undone():
    class Cheat:
        def choose_move(self, state):
            return (2, 2, 2)

        def should_stop(self, state):
            return True

    env = make(opponents=[Cheat()], seat=0)
    env.reset(seed=0)
    env.step(ROLL)
    env.step(action_of(bots.RuleOf28(), env))
    before = env.position
    with pytest.raises(IllegalActionError, match="Cheat"):
        env.step(STOP)
    assert env.position == before


def test_opponents_that_keep_the_dice_are_an_error():
    def keep(before, after):
        return State(after.rules)

    env = make(rules=Rules(variants=[variant(after_turn=keep)]), opponents=["rule28"], seat=1)
    with pytest.raises(VariantError, match="never came"):
        env.reset(seed=0)


def test_a_variant_that_never_reaches_the_learner_is_an_error():
    @dataclass(frozen=True)
    class Stuck(Variant):
        def after_advance(self, before, move, after):
            return before

    env = make(rules=Rules(variants=[Stuck()]), opponents=[bots.RuleOf28()], seat=1)
    with pytest.raises(VariantError, match="never came"):
        env.reset(seed=0)


@pytest.mark.parametrize("clone", [copy.deepcopy, lambda env: pickle.loads(pickle.dumps(env))])
def test_a_copy_plays_on_the_same(clone):
    env = gymnasium.make(ID, opponents=[bots.Random()])
    env.reset(seed=1)
    for _ in range(25):
        env.step(action_of(bots.RuleOf28(), env.unwrapped))
    ends = []
    for each in (clone(env).unwrapped, env.unwrapped):
        ends.append((finish(each), each.position, each.reset()[0].tolist(), finish(each)))
    assert ends[0] == ends[1]


def test_rendering(capsys):
    from cantstop.rl import CantStopEnv

    env = make(render_mode="ansi")
    env.reset()
    assert env.render() == render.text(env.position)
    make(render_mode="human").reset()
    assert capsys.readouterr().out == env.render() + "\n"
    with pytest.raises(CantStopError, match="'ansi'"):
        CantStopEnv(render_mode="video")
