"""What hints and reviews share: the model that advises, and how its values read."""

from math import inf
from typing import NamedTuple

from .. import Model, Move, Rules, analysis
from ._output import move_text, percent, plain


class Measure(NamedTuple):
    key: str  # in JSON
    heading: str
    unit: str


_MEASURES = {
    "win": Measure("win_chance", "Chance to win", "chance to win"),
    "turns": Measure("turns", "Turns to go", "turns"),
    "score": Measure("score", "Final score", "points"),
}


class Adviser:
    """A model, or None for the shipped ones."""

    def __init__(self, rules: Rules, model: Model | None) -> None:
        self.model = model
        self.goal = model.goal if model else "turns" if rules.players == 1 else "win"
        self.measure = _MEASURES[self.goal]

    def amount(self, value: float) -> str:
        return percent(value) if self.goal == "win" else f"{value:z.2f}"


class Option(NamedTuple):
    """As in `analysis`, but it may lack a value."""

    action: str
    move: Move | None = None
    value: float | None = None
    choice: str | None = None
    error: float | None = None

    @classmethod
    def of(cls, option: analysis.Option) -> "Option":
        error = option.error if option.error != inf else None  # one game has no spread
        return cls(option.action, option.move, option.value, option.choice, error)

    @property
    def name(self) -> str:
        if self.choice is not None:
            return plain(self.choice)
        return self.action if self.move is None else move_text(self.move)
