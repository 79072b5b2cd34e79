"""What training libraries ask of an environment. tools/training_libraries.sh runs the real ones."""

import json

import numpy as np
import pytest
from awkward_variants import EXTENDED
from environments import ID, native_and_sync, pick, play_together, same
from hooked import variant
from learnable import ASKING, ODD_BOARDS

from cantstop import CantStopError, FormatError, Rules, State, bots, variants

gymnasium = pytest.importorskip("gymnasium")
pytest.importorskip("pettingzoo")
rl = pytest.importorskip("cantstop.rl")
pytestmark = pytest.mark.slow

SMALL = Rules(heights=(1, 2, 3, 2, 1), columns_to_win=2)
ENGINES = pytest.mark.parametrize("rules", [SMALL, EXTENDED["choices"]], ids=["C", "Python"])


def with_autoreset(mode, **settings):
    mode = gymnasium.vector.AutoresetMode(mode)
    settings |= {"opponents": ["random"], "max_episode_steps": 14}
    native = gymnasium.make_vec(ID, 5, autoreset_mode=mode.value, **settings)
    sync = gymnasium.make_vec(ID, 5, "sync", {"autoreset_mode": mode}, **settings)
    assert native.autoreset_mode is native.metadata["autoreset_mode"] is mode
    assert same(native.reset(seed=2), sync.reset(seed=2))
    return native, sync


@ENGINES
@pytest.mark.parametrize("in_observation", [False, True])
def test_same_step_autoreset(rules, in_observation):
    native, sync = with_autoreset("SameStep", rules=rules, mask_in_observation=in_observation)
    assert play_together(native, sync, 80) > 20


@ENGINES
def test_disabled_autoreset(rules):
    native, sync = with_autoreset("Disabled", rules=rules)
    rng, resets = np.random.default_rng(0), 0
    for _ in range(80):
        actions = pick(native.action_masks(), rng)
        result = native.step(actions)
        assert same(result, sync.step(actions))
        if (ended := result[2] | result[3]).any():
            with pytest.raises(gymnasium.error.ResetNeeded, match=f"game {ended.argmax()}"):
                native.step(actions)
            assert same(*(envs.reset(options={"reset_mask": ended})[0] for envs in (native, sync)))
            resets += 1
    assert resets > 10


def test_one_environments_autoreset_mode_is_not_anothers():
    with_autoreset("SameStep", rules=SMALL)
    assert gymnasium.make_vec(ID).metadata["autoreset_mode"].value == "NextStep"


@pytest.mark.parametrize(
    ("argument", "keys"),
    [(True, ("observation", "action_mask")), (["obs", "mask"], ("obs", "mask"))],
)
def test_the_mask_inside_the_observation(argument, keys):
    from gymnasium.utils.env_checker import check_env

    check_env(gymnasium.make(ID, mask_in_observation=argument).unwrapped)
    native, sync = native_and_sync(3, mask_in_observation=argument)
    plain = gymnasium.make_vec(ID, 3)
    assert native.observation_space == sync.observation_space
    for envs in (native, sync, plain):
        envs.reset(seed=0)
    seen, (observations, *_, infos) = native.step([0] * 3)[0], plain.step([0] * 3)
    assert same(seen, {keys[0]: observations, keys[1]: infos["action_mask"] == 1})
    assert same(seen, sync.step([0] * 3)[0])
    assert seen in native.observation_space


@pytest.mark.parametrize("build", [gymnasium.make, gymnasium.make_vec])
def test_a_spec_goes_through_json(build):
    rules = Rules(4, dice=5, variants=[variants.SecondChance(2)])
    names = ["random", "GlennAloi", "rule28"]
    made = build(ID, rules=rules.to_dict(), opponents=names, mask_in_observation=("obs", "mask"))
    again = build(gymnasium.envs.registration.EnvSpec.from_json(made.spec.to_json()))
    seated = [bots.Random(), bots.GlennAloi(), bots.RuleOf28()]
    plain = build(ID, rules=rules, opponents=seated, mask_in_observation=("obs", "mask"))
    for seed in range(4):
        assert same(again.reset(seed=seed), plain.reset(seed=seed))


def test_a_dict_may_give_only_what_differs():
    text = '{"markers": 2, "variants": [{"id": "BustPenalty", "fields": {"steps": 2}}]}'
    env = rl.CantStopEnv(json.loads(text), opponents=["expert:casual", "expert"])
    assert env.encoding.rules == Rules(3, markers=2, variants=[variants.BustPenalty(2)])
    assert [bot.level for bot in env._matchup.opponents] == ["casual", "expert"]
    assert rl.aec_env({"players": 3}).encoding.rules == Rules(3)
    sent = {"players": 3.0, "heights": [2.0, 3.0, 2.0]}
    assert rl.aec_env(sent).encoding.rules == Rules(3, heights=(2, 3, 2))


@pytest.mark.parametrize(
    ("settings", "error", "message"),
    [
        ({"opponents": ["os:system"]}, CantStopError, "rule28"),
        ({"opponents": ["random:3"]}, CantStopError, "random"),
        ({"opponents": ["expert:"]}, CantStopError, "level"),
        ({"opponents": "random"}, TypeError, "sequence"),
        ({"rules": {"colour": 1}}, TypeError, "colour"),
        ({"rules": {"markers": 2.5}}, TypeError, "markers"),
        ({"rules": {"variants": [{"id": "Unheard", "fields": {}}]}}, FormatError, "Unheard"),
        ({"mask_in_observation": "ab"}, TypeError, "two keys"),
        ({"mask_in_observation": ("a", "a")}, TypeError, "two keys"),
        ({"autoreset_mode": "never"}, CantStopError, "'SameStep'"),
        ({"autoreset_mode": None}, TypeError, "AutoresetMode"),
    ],
)
def test_bad_settings(settings, error, message):
    with pytest.raises(error, match=message):
        gymnasium.make_vec(ID, **settings)


def test_every_environment_draws_the_same_frame():
    single = gymnasium.make(ID, opponents=["random"], seat=0, render_mode="rgb_array")
    vector = gymnasium.make_vec(ID, 1, opponents=["random"], seat=0, render_mode="rgb_array")
    self_play = rl.CantStopSelfPlayEnv(render_mode="rgb_array")
    table = rl.aec_env(render_mode="rgb_array")
    for env, action in (single, 0), (vector, [0]), (self_play, [0]), (table, 0):
        env.reset(seed=1)
        env.step(action)
    frame = single.render()
    assert (frame.dtype, frame.shape) == (np.uint8, (368, 560, 3))
    for other in (*vector.render(), *self_play.render(), table.render()):
        assert same(frame, other)


@pytest.mark.parametrize(
    "rules",
    [
        Rules(),
        Rules(6, heights=(2, 3, 2), dice=6),
        Rules(2, heights=(30,) * 23),
        Rules(variants=[variant(scores=lambda state, scores: (-(10**9), 10**9))]),
    ],
)
def test_a_frame_keeps_its_size_and_shows_every_part_of_the_position(rules):
    from cantstop.rl._frame import draw_frame

    opening, top = State(rules), rules.height(2)
    others = [{}] * (rules.players - 1)
    states = [
        opening,
        opening.replace(player=1),
        *(opening.roll((1,) * (rules.dice - 1) + (face,)) for face in (1, 2)),
        *(opening.replace(markers={3: height}) for height in (1, 2)),
        *(opening.replace(banked=[{2: height}, *others]) for height in (1, top)),
        *(opening.replace(banked=[*others, {2: height}]) for height in (1, top)),
        opening.replace(banked=[{3: 2}] * rules.players),
    ]
    frames = [draw_frame(state) for state in states]
    ((height, width, _),) = {frame.shape for frame in frames}
    assert height % 16 == width % 16 == 0
    assert len({frame.tobytes() for frame in frames}) == len(frames)


def test_a_frame_shows_a_die_apart_a_label_and_a_question():
    from cantstop.rl._frame import draw_frame

    named = variant(labels=lambda state, labels: {7: "peak", (6, 2): "a long text on a space"})
    rules = [Rules(), Rules(dice=(3, 1)), Rules(variants=[named]), ODD_BOARDS["gaps"]]
    states = [State(each).roll((1, 2, 3, 3)) for each in rules]
    asked = State(ASKING["veto"]).replace(markers={2: 1})
    states += [asked, asked.ask(asked.rules.variants[0], "why", ["allow"])]
    assert len({draw_frame(state).tobytes() for state in states}) == len(states)
