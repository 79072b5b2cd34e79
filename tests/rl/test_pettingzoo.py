import copy
import pickle
import warnings

import pytest
from awkward_variants import EXTENDED
from house_rules import PassTheDice, Reroll
from learnable import ASKING, ODD_BOARDS

from cantstop import (
    CantStopError,
    Game,
    IllegalActionError,
    InvalidRulesError,
    Phase,
    Rules,
    bots,
    render,
    variants,
)
from cantstop.encoding import ROLL, STOP

pytest.importorskip("pettingzoo")
rl = pytest.importorskip("cantstop.rl")
pytestmark = pytest.mark.slow

HOUSE_RULES = EXTENDED | ASKING | ODD_BOARDS
RULE_SETS = [
    *(Rules(players) for players in range(1, 7)),
    Rules(4, variants=[variants.Teams(), variants.ClaimOnArrival()]),
    Rules(3, heights=(1, 1, 1)),
    Rules(1, variants=[PassTheDice()]),
]


def finish(env):
    """Each agent's return, when the Rule of 28 plays on for all."""
    bot, returns = bots.RuleOf28(), dict.fromkeys(env.agents, 0)
    for agent in env.agent_iter():
        _, reward, terminated, truncated, _ = env.last()
        returns[agent] += reward
        if terminated or truncated:
            env.step(None)
        elif env.position.phase is Phase.MOVE:
            env.step(env.encoding.action(bot.choose_move(env.position)))
        else:
            env.step(STOP if env.position.can_stop and bot.should_stop(env.position) else ROLL)
    return list(returns.values())


@pytest.mark.parametrize("rules", RULE_SETS)
def test_pettingzoos_own_tests_pass_without_a_warning(rules):
    from pettingzoo.test import api_test, render_test, seed_test

    with warnings.catch_warnings():
        warnings.simplefilter("error")
        # Older releases frown on masks in a Dict, unless the game is one of their own.
        warnings.filterwarnings("ignore", "Observation (is not a NumPy|space for each agent)")
        api_test(rl.aec_env(rules), num_cycles=400)
        seed_test(lambda: rl.aec_env(rules), num_cycles=100)
        render_test(lambda render_mode: rl.aec_env(rules, render_mode=render_mode))


@pytest.mark.parametrize("rules", RULE_SETS)
def test_a_seed_plays_the_same_game_as_game(rules):
    env, game, turns = rl.aec_env(rules), Game(rules, seed=11), 0
    env.reset(seed=11)
    while not game.state.is_over:
        game.play_turn(bots.RuleOf28())
        turns += 1
    winners = game.state.winners
    expected = [1 if seat in winners else -bool(winners) for seat in range(rules.players)]
    assert finish(env) == (expected if rules.players > 1 else [-turns])
    assert env.position == game.state


def test_each_agent_sees_from_its_own_seat():
    env = rl.aec_env(Rules(3))
    env.reset(seed=0)
    env.step(ROLL)
    for player, agent in enumerate(env.agents):
        seen = env.observe(agent)
        assert env.encoding.position(seen["observation"], player) == env.position
        assert seen["action_mask"].any() == (player == 0)
    assert env.state() in env.state_space
    with pytest.raises(KeyError, match="player_2"):
        env.observe("player_3")


@pytest.mark.parametrize(("players", "returns"), [(3, [-1, 0, 0]), (1, [-10_000])])
def test_an_illegal_action_forfeits(players, returns):
    env = rl.aec_env(Rules(players))
    env.reset(seed=0)
    env.step(STOP)
    assert all(env.terminations.values())
    assert env.infos["player_0"] == {"illegal_action": True}
    assert finish(env) == returns


@pytest.mark.parametrize(
    ("action", "error"), [(-1, IllegalActionError), (None, TypeError), (False, TypeError)]
)
def test_what_is_no_action_is_an_error(action, error):
    env = rl.aec_env()
    env.reset(seed=0)
    with pytest.raises(error):
        env.step(action)
    assert sorted(finish(env)) == [-1, 1]


def test_truncation():
    env = rl.aec_env(max_episode_steps=1)
    env.reset(seed=0)
    env.step(ROLL)
    assert all(env.truncations.values())
    assert not any(env.terminations.values())
    assert finish(env) == [0, 0]


def test_a_pickle_plays_on_the_same():
    env = rl.aec_env(render_mode="ansi")
    env.reset(seed=0)
    env.step(ROLL)
    twin, endings = pickle.loads(pickle.dumps(env)), []
    for _ in range(2):
        assert finish(env) == finish(twin)
        assert env.render() == render.text(twin.position)
        endings.append(env.position)
        env.reset()
        twin.reset()
    assert endings[0] != endings[1]


@pytest.mark.parametrize("name", HOUSE_RULES)
def test_house_rules_pass_pettingzoos_test(name):
    from pettingzoo.test import api_test

    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        api_test(rl.aec_env(HOUSE_RULES[name]), num_cycles=100)


def test_memory_without_features_is_refused():
    with pytest.raises(InvalidRulesError, match="hook features"):
        rl.aec_env(Rules(variants=[Reroll()]))


@pytest.mark.parametrize("resets", [0, 1])
def test_copies_of_an_unseeded_environment_roll_their_own_dice(resets):
    env, rolls = rl.aec_env(), set()
    for _ in range(resets):
        env.reset()
    for twin in [copy.deepcopy(env) for _ in range(12)]:
        twin.reset()
        twin.step(ROLL)
        rolls.add(twin.position.dice)
    assert len(rolls) > 4


def test_a_copy_of_an_unseeded_environment_finishes_the_game_that_is_under_way():
    env = rl.aec_env()
    env.reset()
    twin = copy.deepcopy(env)
    assert finish(env) == finish(twin)
    assert env.position == twin.position


def test_pettingzoo_makes_it_by_name():
    import pettingzoo

    env = pettingzoo.make("aec", "cant_stop_v0", rules={"players": 3}, max_cycles=1)
    env.reset(seed=0)
    for steps in 1, 2, 3:
        env.step(env.encoding.legal_actions(env.position)[0])
        assert env.truncations["player_2"] == (steps == 3)
    assert pettingzoo.make("aec", env.metadata["name"]).possible_agents == ["player_0", "player_1"]
    with pytest.raises(CantStopError, match="max_cycles"):
        pettingzoo.make("aec", "cant_stop_v0", max_cycles=0)
