"""Veto: once a game, a rival may forbid your stop."""

from dataclasses import dataclass

from cantstop import Rules, Variant


@dataclass(frozen=True)
class Veto(Variant):
    def before_stop(self, state):
        rival = 1 - state.mover
        if f"vetoed.{rival}" in state.data:
            return state
        answers = ["allow", "forbid"]
        return state.ask(self, "the stop", answers, rival)

    def after_answer(self, topic, answer, state):
        if answer == "allow":
            return state
        used = {f"vetoed.{1 - state.mover}": True}
        return state.with_data(used).reroll()


rules = Rules(players=2, variants=[Veto()])
