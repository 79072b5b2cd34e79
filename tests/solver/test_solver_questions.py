"""The solver under questions, draws, other columns and groups of dice."""

import os
import pickle
import threading
from dataclasses import dataclass

import pytest
from value_iteration import iterate

from cantstop import FormatError, Phase, Rules, State, Variant, solver, variants


@dataclass(frozen=True)
class Weather(Variant):
    def before_turn(self, state):
        return state.draw(self, "weather", {"storm": 100_000, "fair": 400_000, "again": 7})

    def after_answer(self, topic, answer, state):
        if answer == "again":
            return self.before_turn(state)
        return state.forfeit_turn() if answer == "storm" else state


@dataclass(frozen=True)
class Veto(Variant):
    def before_stop(self, state):
        rival = (state.mover + 1) % state.rules.players
        used = f"veto.{rival}" in state.data
        return state if used else state.ask(self, "veto", ["allow", "veto"], rival)

    def after_answer(self, topic, answer, state):
        rival = (state.mover + 1) % state.rules.players
        return state.reroll().with_data({f"veto.{rival}": 1}) if answer == "veto" else state


@dataclass(frozen=True)
class OneMore(Variant):
    def after_roll(self, before, after):
        return after if "spent" in after.data else after.ask(self, "roll", ["keep", "again"])

    def after_answer(self, topic, answer, state):
        return state.reroll().with_data({"spent": 1}) if answer == "again" else state


@dataclass(frozen=True)
class Picks(Variant):
    def setup(self, state):
        return state.ask(self, "first", ["0", "1"], player=state.rules.players - 1)

    def after_answer(self, topic, answer, state):
        return state.replace(player=int(answer) % state.rules.players)


@dataclass(frozen=True)
class RedDie(Variant):
    def may_climb(self, state, column, allowed):
        return allowed and (column != 3 or state.dice[-1] == 1)


TINY = {"heights": (1, 2, 1), "markers": 2, "columns_to_win": 2}
GAPS = {"columns": (2, 3, 5), "heights": (1, 2, 1), "sides": 3, "markers": 2, "columns_to_win": 2}


@pytest.mark.parametrize("players", [1, 2])
@pytest.mark.parametrize(
    "fields",
    [
        {**TINY, "variants": [Weather()]},
        {**TINY, "variants": [Veto()]},
        {**TINY, "variants": [OneMore(), variants.ExtraTurn()]},
        {**TINY, "variants": [Picks(), Weather(), Veto()]},
        {**TINY, "dice": (3, 1), "variants": [RedDie()]},
        {**GAPS, "dice": (2, 1)},
    ],
    ids=repr,
)
def test_every_position_has_the_value_of_plain_iteration(fields, players):
    rules = Rules(players, **fields)
    solution = pickle.loads(pickle.dumps(solver.solve(rules)))
    for state, value in iterate(State(rules)).items():
        assert solution.value(state) == pytest.approx(value, abs=1e-7), state


def test_the_player_asked_chooses_for_their_own_good():
    rules = Rules(**TINY, variants=[Picks(), Veto()])
    solution, state = solver.solve(rules), State(rules)
    assert solution.make_choice(state) == "1"
    about_to_win = state.choose("0").replace(markers={2: 1, 4: 1}).stop()
    assert (about_to_win.player, solution.make_choice(about_to_win)) == (1, "veto")
    draw = State(Rules(**TINY, variants=[Weather()]))
    assert solver.solve(draw.rules).make_choice(draw) is None


@pytest.mark.parametrize("players", [1, 2])
def test_a_table_values_a_forced_roll(players):
    state = State(Rules(players, **TINY)).replace(markers={2: 1, 3: 1}).reroll()
    assert state.phase is Phase.DECIDE
    assert solver.solve(state.rules).value(state) == pytest.approx(iterate(state)[state])


def test_a_solution_of_a_rule_that_was_edited_is_refused(monkeypatch):
    stored = pickle.dumps(solver.solve(Rules(**TINY, variants=[Veto()])))
    monkeypatch.setattr(Veto, "after_answer", lambda self, topic, answer, state: state)
    with pytest.raises(FormatError, match="Veto has been edited"):
        pickle.loads(stored)


@pytest.mark.skipif(not hasattr(os, "fork") or not hasattr(os, "getloadavg"), reason="needs fork")
@pytest.mark.filterwarnings("ignore:.*fork.*:DeprecationWarning")
def test_a_child_can_ask_while_a_thread_of_its_parent_was_asking():
    inside, release, parent = threading.Event(), threading.Event(), os.getpid()

    @dataclass(frozen=True)
    class Waits(Variant):
        def after_stop(self, before, after):
            if after.data and os.getpid() == parent:
                inside.set()
                release.wait(60)
            return after

    rules = Rules(**TINY, variants=[Waits()])
    solution, unseen = solver.solve(rules), State(rules).with_data({"new": 1})
    expected = solution.value(State(rules))
    asker = threading.Thread(target=solution.value, args=[unseen])
    asker.start()
    inside.wait(60)
    if not (child := os.fork()):
        try:
            threading.Timer(20, os._exit, [2]).start()
            os._exit(abs(solution.value(unseen) - expected) > 1e-7)
        finally:
            os._exit(3)
    release.set()
    asker.join()
    assert os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]) == 0
