"""The Expert and its training, under rules that ask and draw."""

import threading
from dataclasses import dataclass

import pytest
from positions import position
from recipes import RECIPES, cookbook
from value_iteration import iterate

from cantstop import Game, Rules, State, Variant, analysis, bots, simulate, solver, train
from cantstop.bots import Expert

DUEL = Rules(2, heights=(2, 3, 2), markers=2, columns_to_win=2)


@dataclass(frozen=True)
class Gamble(Variant):
    """A stop may lose the game at once."""

    safe: int
    fatal: int

    def before_stop(self, state):
        return state.draw(self, "fate", {"safe": self.safe, "fatal": self.fatal})

    def after_answer(self, topic, answer, state):
        return state.with_data({"loser": state.mover}) if answer == "fatal" else state

    def outcome(self, state, winners):
        return (1 - state.data["loser"],) if "loser" in state.data else winners


@dataclass(frozen=True)
class Verdict(Variant):
    """After each stop, the rival says where its player loses a token."""

    def after_stop(self, before, after):
        columns = [str(c) for c in after.banked[before.player] if c not in after.claims]
        return after.ask(self, "where", columns, player=after.mover) if columns else after

    def after_answer(self, topic, answer, state):
        return state.with_token(1 - state.mover, int(answer), 0)


@dataclass(frozen=True)
class Haggle(Variant):
    """Before a stop, the players say in turn whether it loses a step. It is too long to search."""

    rounds: int = 8

    def before_stop(self, state):
        return self._ask(state, 0, False)

    def _ask(self, state, said, loses):
        state = state.with_data({"said": said, "loses": loses})
        return state.ask(self, "haggle", ["no", "yes"], player=(state.mover + said) % 2)

    def after_answer(self, topic, answer, state):
        said = state.data["said"] + 1
        if said < self.rounds:
            return self._ask(state, said, answer == "yes")
        if answer == "yes" and len(state.markers) > 1:
            state = state.with_marker(min(state.markers), 0)
        return state.without_data("said", "loses")


@dataclass(frozen=True)
class Chatter(Variant):
    """It asks at every chance, and an answer can lead back to where it was asked."""

    def _ask(self, state):
        return state.ask(self, "?", ["on", "again"]).draw(self, "!", {"on": 1})

    def before_turn(self, state):
        return self._ask(state)

    def before_stop(self, state):
        return self._ask(state)

    def after_roll(self, before, after):
        return self._ask(after)

    def after_answer(self, topic, answer, state):
        return state.reroll() if answer == "again" and state.markers else state


def test_a_draw_counts_by_its_weights():
    markers = {2: 2, 3: 2, 12: 1}
    assert Expert().should_stop(position(Gamble(999, 1), markers=markers))
    assert not Expert().should_stop(position(Gamble(1, 999), markers=markers))


def test_the_player_who_is_asked_answers_for_their_own_good():
    state = position(Verdict(), banked=[{2: 1, 7: 11, 9: 1}, {}], markers={4: 1}).stop()
    assert (state.player, Expert().make_choice(state)) == (1, "7")
    winning = position(cookbook.Veto(), banked=[{2: 3, 12: 3}, {}], markers={3: 5, 4: 1, 11: 1})
    assert Expert().make_choice(winning.stop()) == "veto"


def test_it_keeps_a_reroll_for_a_bust():
    state = position(cookbook.RerollTokens(), markers={6: 7, 7: 8, 8: 7})
    assert Expert().make_choice(state.roll((1, 1, 1, 1))) == "reroll"
    assert Expert().make_choice(state.roll((3, 3, 4, 4))) == "keep"


@pytest.mark.parametrize(
    "name", ["Weather", "Tiles", "RerollTokens", "KnockOneOff", "Veto", "SideBet", "Auction"]
)
@pytest.mark.slow
def test_it_beats_random_under_the_recipes(name):
    rules = RECIPES[name].replace(players=2, heights=(2, 3, 4, 3, 2))
    for bot in (Expert("strong"), Expert("strong", model=train(rules, 0.001, seed=1))):
        assert simulate([bot, bots.Random()], games=40, rules=rules, seed=1).wins[0] > 24


@pytest.mark.parametrize("house_rule", [Chatter(), Haggle(300)], ids=repr)
def test_long_lines_of_questions_fit_a_small_stack(house_rule):
    game = Game(DUEL.replace(variants=[house_rule]), seed=1)
    answers = []

    def play():
        while game.state.phase != "decide":
            game.play_action(Expert())
        answers.append(Expert().should_stop(game.state))

    old = threading.stack_size(128 * 1024)
    try:
        thread = threading.Thread(target=play)
        thread.start()
    finally:
        threading.stack_size(old)
    thread.join()
    assert len(answers) == 1


TINY = DUEL.replace(heights=(1, 2, 2))


@pytest.mark.parametrize(
    "rules",
    [
        TINY.replace(players=1, variants=[cookbook.Weather()]),
        *(
            pytest.param(rules, marks=pytest.mark.slow)
            for rules in [
                Rules(sides=3, columns=(2, 4, 5), heights=(1, 2, 2), markers=2, columns_to_win=2),
                TINY.replace(dice=(3, 1)),
                TINY.replace(variants=[cookbook.Weather()]),
                TINY.replace(variants=[Gamble(9, 1)]),
                TINY.replace(variants=[Verdict()]),
                TINY.replace(variants=[cookbook.Veto()]),
                TINY.replace(variants=[cookbook.RerollTokens(1)]),
                TINY.replace(variants=[cookbook.Auction()]),
            ]
        ),
    ],
    ids=repr,
)
def test_a_trained_model_is_within_a_point_of_value_iteration(rules):
    start, model = State(rules), train(rules, 0.003, seed=1)
    if rules.players == 1:
        value = analysis.expected_turns(start, model=model, deep=False)
    else:
        value = analysis.evaluate(start, model=model, deep=False)[start.player]
    assert value == pytest.approx(iterate(start)[start], abs=0.01)


@pytest.mark.slow
def test_the_networks_value_a_question_that_the_search_cannot_get_past():
    rules = TINY.replace(variants=[Haggle(6)])
    asked = State(rules).replace(markers={2: 1, 4: 2}).stop()  # a win, but for the last answer
    truth, model = solver.solve(rules).value(asked), train(rules, 0.003, seed=1)
    assert truth < 0.8
    rolled = State(rules).replace(markers={2: 1, 4: 2})
    stop = next(each for each in analysis.hint(rolled, model=model) if each.action == "stop")
    assert stop.value == pytest.approx(truth, abs=0.12)  # the default answers would give 1
