"""Positions that play differently look different; and many of them at once."""

import pickle
import random
import threading
from dataclasses import dataclass

import numpy as np
import pytest
from awkward_variants import EXTENDED, OutOnSnakeEyes
from half_shown import HalfShown
from hooked import variant
from learnable import ASKING, ODD_BOARDS, SMALL, Objection, Secret, Storm
from recipes import LEARNABLE

from cantstop import InvalidRulesError, Phase, Rules, State, Variant
from cantstop.encoding import ROLL, STOP, Encoding, _trial
from cantstop.variants import BustPenalty, ClaimOnArrival, ExtraTurn, HeadStart, SecondChance

TALL = Rules(heights=(99,) * 11)
MANY = (
    ASKING
    | ODD_BOARDS
    | {"standard": Rules(3), "half shown": SMALL.replace(variants=[HalfShown()])}
)
MANY |= {name: EXTENDED[name] for name in ("choices", "shipped memory", "three pairs")}


@dataclass(frozen=True)
class OwnArrival(Variant):
    def after_advance(self, before, move, after):
        return ClaimOnArrival().after_advance(before, move, after)


def played(state, action):
    encoding = Encoding(state.rules)
    if name := encoding.choice(action):
        return state.choose(name)
    return state.stop() if action == STOP else state.advance(encoding.move(action))


def positions(rules, count):
    rng, found = random.Random(2), [State(rules)]
    while len(found) < count:
        state = found[-1]
        if state.is_over:
            found.append(State(rules))
        elif state.phase is Phase.CHANCE:
            found.append(state.choose(rng.choice(state.choices())))
        elif (action := rng.choice(Encoding(rules).legal_actions(state))) == ROLL:
            found.append(state.roll(rng.choice(rules.rolls)[0]))
        else:
            found.append(played(state, action))
    return found


def looks(state):
    return Encoding(state.rules).observe(state).tobytes()


@pytest.mark.parametrize("players", [1, 2, 6])
@pytest.mark.parametrize("arrival", [ClaimOnArrival(), OwnArrival()])
@pytest.mark.parametrize("order", [1, -1])
def test_an_extra_turn_that_is_due_shows_on_any_board(players, arrival, order):
    rules = TALL.replace(players=players, variants=[arrival, ExtraTurn()][::order])
    due = State(rules).replace(markers={2: 98}).roll((1, 1, 1, 1)).advance((2,))
    assert looks(due) != looks(due.replace(data={}))
    assert Encoding(rules).observation_size == 19 + 13 * players + 1


@pytest.mark.parametrize(
    ("listed", "size"),
    [
        ([ExtraTurn()], 45),
        ([BustPenalty(), ExtraTurn()], 45),
        ([variant(after_advance=lambda before, move, after: after), ExtraTurn()], 45),
        ([SecondChance(0)], 45),
        ([ExtraTurn(), HeadStart()], 46),
        ([SecondChance()], 47),
    ],
)
def test_the_board_does_not_decide_whether_there_are_features(listed, size):
    assert Encoding(TALL.replace(markers=8, variants=listed)).observation_size == size


def test_shipped_data_that_no_play_leads_to_is_refused():
    state = State(Rules(variants=[ExtraTurn()])).with_data({"extra_turn.held": 0})
    with pytest.raises(InvalidRulesError, match="extra_turn.held"):
        looks(state)


def test_a_patched_features_hook_is_asked(monkeypatch):
    monkeypatch.setattr(SecondChance, "features", lambda self, state, player, features: (9,))
    rules = Rules(variants=[SecondChance(7)])
    assert Encoding(rules).observe(State(rules))[Encoding(rules).fields["features"]] == [9]


@pytest.mark.parametrize("name", MANY)
def test_no_two_positions_look_alike(name):
    # ExtraTurn may note a count that changes nothing.
    states = {s for s in positions(MANY[name], 1200) if "extra_turn.held" not in s.data}
    states = [
        s.with_data({"storm": False, **s.data}) if Storm() in s.rules.variants else s
        for s in states
    ]
    encoding = Encoding(MANY[name])
    for player in range(encoding.rules.players):
        seen = encoding.observe(states, player)
        assert len(np.unique(seen, axis=0)) == len(set(states))
        assert ((seen >= 0) & (seen <= encoding.high)).all()


def test_data_that_a_features_hook_leaves_out_gets_a_field():
    drops = variant(features=lambda state, player, features: (0,))
    for listed, key in ([HalfShown()], "busts"), ([SecondChance(), drops], "second_chance.1"):
        opening = State(SMALL.replace(variants=listed))
        assert "data" in Encoding(opening.rules).fields
        assert len({looks(opening.with_data({key: n})) for n in range(50)} | {looks(opening)}) == 51
    for name in "memory", "resigning":
        assert "data" not in Encoding(EXTENDED[name]).fields


def test_resignations_that_a_features_hook_leaves_out_get_a_field():
    blind = variant(features=lambda state, player, features: (*features, 0))
    opening = State(SMALL.replace(players=3, markers=1, variants=[OutOnSnakeEyes(), blind]))
    assert len({looks(opening), looks(opening.resign(1)), looks(opening.resign(2))}) == 3


def test_what_the_trial_missed_and_no_feature_shows_is_refused():
    shows = variant(features=lambda state, player, features: (*features, state.data.get("a", 0)))
    opening = State(Rules(3, variants=[shows]))
    assert (
        looks(opening.with_data({"a": 0})) == looks(opening) != looks(opening.with_data({"a": 1}))
    )
    for state, named in (opening.with_data({"b": 1}), "'b'"), (opening.resign(1), "resigned"):
        with pytest.raises(InvalidRulesError, match=named):
            looks(state)


def test_a_hidden_key_stays_out_of_the_observation():
    opening = State(Rules(variants=[Secret()]))
    assert looks(opening.with_data({"_deck": "ace", "cards._top": 1})) == looks(opening)


def test_a_player_who_must_roll_looks_it_under_any_rules():
    state = State().replace(markers={7: 1})
    seen = Encoding().observe(state.reroll())
    assert seen[Encoding().fields["phase"]].tolist() == [1, 0, 1, 0]
    assert Encoding().position(seen, 0) == state.reroll() != state


def test_an_open_question_is_pinned():
    encoding = Encoding(ASKING["veto"])
    asked = State(encoding.rules).replace(markers={2: 1}).stop()
    seen = {name: encoding.observe(asked)[at].tolist() for name, at in encoding.fields.items()}
    assert {name: seen[name] for name in list(seen)[3:]} == {
        "phase": [0, 0, 0, 0, 1, 0],
        "turn": [0, 1],
        "seat": [0, 1],
        "asked": [1, 0],
        "topic": [int(bit) for bit in "110100100000001110011111"],
        "options": [2, 1],
        "line": [0] * 24,
        "resumes": [0, 0, 1, 0, 1, 0],
    }
    assert [*map(encoding.choice, encoding.legal_actions(asked))] == ["allow", "veto"]


def test_every_part_of_a_question_shows():
    rule, storm = Objection(), Storm()
    state = State(SMALL.replace(variants=[rule, storm])).choose("fair")
    both = ["allow", "veto"]
    asked = [
        state,
        *(state.ask(rule, topic, both, player) for topic in "ab" for player in (0, 1)),
        state.ask(storm, "a", both),
        state.ask(rule, "a", both, default="veto"),
        state.ask(rule, "a", ["allow"]),
        state.roll((1, 1, 1, 1)).ask(rule, "a", both),
        state.roll((1, 1, 1, 2)).ask(rule, "a", both),
        *(
            state.ask(rule, "a", both).ask(rule, x, both).ask(rule, y, both)
            for x, y in ("bc", "cb")
        ),
        *(state.draw(storm, "a", {"x": weight, "y": 1}) for weight in (1, 2)),
    ]
    assert len(set(map(looks, asked))) == len(asked)


def test_an_answer_needs_a_number_and_a_draw_none():
    encoding = Encoding(ASKING["storm"])
    assert encoding.action_count == Encoding(SMALL).action_count
    assert encoding.legal_actions(State(encoding.rules)) == []

    @dataclass(frozen=True)
    class Unnumbered(Objection):
        def choice_names(self, rules, names):
            return (*names, "allow")

    with pytest.raises(InvalidRulesError, match="'veto' is offered.*choice_names"):
        Encoding(SMALL.replace(variants=[Unnumbered()]))


@pytest.mark.parametrize("name", ["veto", "asleep alone", *ODD_BOARDS])
def test_an_observation_converts_back(name):
    encoding = Encoding(MANY[name])
    for number, state in enumerate(positions(encoding.rules, 120)):
        player = number % encoding.rules.players
        assert encoding.position(encoding.observe(state, player), player) == state


def test_columns_with_gaps_and_a_die_apart_are_pinned():
    rules = ODD_BOARDS["gaps"].replace(dice=(3, 1))
    state = State(rules).replace(banked=[{4: 2}, {8: 1}], markers={7: 3}, dice=(4, 2, 3, 1))
    encoding = Encoding(rules)
    assert encoding.observe(state)[:19].tolist() == [
        *(0, 2, 0, 0, 0),
        *(0, 0, 0, 0, 1),
        *(0, 0, 0, 3, 0),
        *(2, 3, 4, 1),
    ]
    assert [encoding.move(action) for action in (2, 6, 7, 8)] == [(2,), (8,), (2, 2), (2, 4)]


@pytest.mark.parametrize("name", MANY)
def test_many_states_give_what_each_gives(name):
    encoding, states = Encoding(MANY[name]), positions(MANY[name], 150)
    assert encoding.observe(states).tolist() == [encoding.observe(s).tolist() for s in states]
    assert encoding.mask(iter(states)).tolist() == [encoding.mask(s).tolist() for s in states]
    rows = [
        (encoding.observe(played(state, action), state.player).tolist(), parent, action)
        for parent, state in enumerate(states)
        for action in encoding.legal_actions(state)
        if action != ROLL
    ]
    found = encoding.successors(np.array(states, object))
    assert [*zip(*(array.tolist() for array in found), strict=True)] == rows


def test_the_shipped_features_are_those_of_their_hooks():
    rules = EXTENDED["shipped memory"]
    states, where = positions(rules, 400), Encoding(rules).fields["features"]
    for player in range(rules.players):
        for state, seen in zip(states, Encoding(rules).observe(states, player), strict=True):
            features = ()
            for each in rules.variants:
                features = each.features(state, player, features)
            assert tuple(seen[where]) == features


def test_no_states_give_no_rows():
    encoding = Encoding()
    assert (encoding.observe([]).shape, encoding.mask(()).shape) == ((0, 43), (0, 79))
    assert [array.shape for array in encoding.successors([State()])] == [(0, 43), (0,), (0,)]


def test_the_trials_draws_are_pinned():
    stream = _trial._Stream(0)
    assert [stream.pick(range(1, 7)) for _ in range(8)] == [4, 4, 1, 3, 5, 4, 4, 3]
    assert stream.fraction() == 0.9677999949201714


def test_a_small_stack_is_enough():
    def work():
        rules = ASKING["all"].replace(markers=2)
        found.append(pickle.loads(pickle.dumps(Encoding(rules))).successors(positions(rules, 50)))

    found, usual = [], threading.stack_size(128 * 1024)
    thread = threading.Thread(target=work)
    thread.start()
    threading.stack_size(usual)
    thread.join()
    assert len(found[0][0]) > 20


@pytest.mark.parametrize("name", LEARNABLE)
def test_the_cookbooks_recipes_show_all_that_they_remember(name):
    encoding = Encoding(LEARNABLE[name])
    assert "data" not in encoding.fields
    seen = encoding.observe(positions(encoding.rules, 200))
    assert ((seen >= 0) & (seen <= encoding.high)).all()
