"""A variant that draws and asks. The fixtures name it, so it never changes."""

from dataclasses import dataclass

from cantstop import Variant


@dataclass(frozen=True)
class Omens(Variant):
    """Draws an omen each turn, and lets the next player veto a stop."""

    def before_turn(self, state):
        return state.draw(self, "Omen", {"good": 2, "Bad é": 1})

    def before_stop(self, state):
        return state.ask(self, "veto", ["yes", "no"], (state.player + 1) % 2, default="no")

    def after_answer(self, topic, answer, state):
        return state.reroll() if answer == "yes" else state.with_data({topic: answer})
