"""Advice for hints, reviews and play: the model that gives it, and how its values read."""

from math import inf
from typing import NamedTuple

from rich.console import Group, RenderableType
from rich.text import Text

from .. import CantStopError, Model, Move, Phase, Rules, State, VariantError, analysis
from ._output import explain, move_text, percent, plain, table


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
        if self.goal != "win":
            return f"{value:z.2f}"
        return percent(value) if value <= 1 else f"{value:.1%}"  # costs add up to more than 1


class Option(NamedTuple):
    """As in `analysis`, but it may lack a value."""

    action: str
    move: Move | None = None
    value: float | None = None
    choice: str | None = None
    error: float | None = None
    exact: bool = False

    @classmethod
    def of(cls, option: analysis.Option) -> "Option":
        error = option.error if option.error != inf else None  # one game has no spread
        return cls(option.action, option.move, option.value, option.choice, error, option.exact)

    @property
    def name(self) -> str:
        if self.choice is not None:
            return plain(self.choice)
        return self.action if self.move is None else move_text(self.move)


def ranking(state: State, adviser: Adviser) -> RenderableType:
    """The options, best first; under rules that no model knows, only their risks."""
    return options_table(state, adviser, *weigh(state, adviser))


def options_table(
    state: State, adviser: Adviser, options: list[Option], why_unranked: str | None
) -> RenderableType:
    if not options:
        return Text(f"Not ranked: {why_unranked}", "dim")
    worth = () if why_unranked else (f">{adviser.measure.heading}", ">Cost")
    errors = [">Standard error"] * any(option.error is not None for option in options)
    exact = [""] * any(option.exact for option in options)
    grid = table("Option", ">Bust chance", *worth, *errors, *exact)
    best = options[0].value
    for rank, option in enumerate(options):
        risk = risk_of(state, option)
        cells = [option.name, "" if risk is None else percent(risk)]
        if option.value is not None and best is not None:
            cost = adviser.amount(abs(best - option.value)) if rank else "best"
            cells += [adviser.amount(option.value), cost]
        if option.error is not None:
            cells.append(
                percent(option.error, 2) if adviser.goal == "win" else f"{option.error:.3f}"
            )
        cells += ["exact"] * option.exact
        grid.add_row(*cells, style="" if rank or why_unranked else "bold green")
    return Group(grid, Text(f"Not ranked: {why_unranked}", "dim")) if why_unranked else grid


def weigh(
    state: State, adviser: Adviser, deep: bool | None = None
) -> tuple[list[Option], str | None]:
    """The options, and the reason if they have no values."""
    if state.phase is Phase.CHANCE:
        return [], "chance answers a draw, and no player has a choice"
    try:
        return list(map(Option.of, analysis.hint(state, model=adviser.model, deep=deep))), None
    except VariantError:
        raise
    except CantStopError as error:
        if deep:
            raise
        options = [Option("advance", move) for move in state.legal_moves()]
        options += [Option("roll")] * state.can_roll + [Option("stop")] * state.can_stop
        return options + [Option("choose", choice=name) for name in state.choices()], explain(error)


def risk_of(state: State, option: Option) -> float | None:
    """The chance that the player's next roll busts, if the option leads to one."""
    after = state if option.move is None else state.advance(option.move)
    after = after if option.choice is None else state.choose(option.choice)
    rolls_next = after.can_roll and after.mover == state.player and option.action != "stop"
    return after.bust_probability() if rolls_next else None
