"""What a game consists of, apart from its listeners: a start, the dice and the actions."""

from collections.abc import Callable
from typing import Any, SupportsIndex, TypeAlias

from .._base._arguments import checked_dice, integer, integers
from .._base._errors import CantStopError, IllegalActionError
from .._core._core import State, dice_groups, interrupts
from .._core._limits import MAX_STEPS
from .._core._phase import Phase
from .._core._types import Dice, Ints
from .._play._play import Player
from ._draws import SYSTEM, Draws, draw_afresh
from ._game import MAX_ACTIONS, Kind, random_dice, seeded_dice

MAX_CONTEST = 1000  # rolls; fair dice never tie for so long

# An action that stands: its kind; its dice, move, choice or player; the State that it led to, once
# its draws were answered; how many rolls the game's own dice have given by then; its draws; and how
# many draws there have been by then. One tuple, so that one `append` commits it.
Step: TypeAlias = tuple[Kind, Any, State, int, Draws, int]
Contest: TypeAlias = tuple[tuple[int, Dice], ...]  # each roll for first, with who made it

_ROLL, _ADVANCE, _STOP = Kind.ROLL, Kind.ADVANCE, Kind.STOP  # an enum's members are slow to find


class Record:
    """Its methods work out the next step, and leave it to the Game to append it."""

    opening: Step  # holds the start in place of a move

    def __init__(self, start: State, seed: int | None) -> None:
        self.rules, self.seed = start.rules, seed
        self.source: Callable[[], Ints] | None = None
        self.own_dice = False  # the rolls come from a source, though a loaded game may lack it
        self.contest: Contest = ()
        self.steps: list[Step] = []
        # For _edited_rules.py: how far its digest has got, and what it knows of each variant.
        self.trail: tuple[int, Step | None, int] = 0, None, 0
        self.prints: list[str] = []
        self._may_draw = interrupts(self.rules)

    def open(self, start: State, state: State, draws: Draws) -> None:
        """Begin from a start, whose draws have led to a State."""
        self.opening = Kind.OPENING, start, state, len(self.contest), draws, len(draws)

    def use_dice(self, source: Callable[[], Ints] | None) -> None:
        if source is not None and self.seed is not None:
            raise CantStopError("a game takes its rolls from a seed or from dice, not from both")
        self.source = source
        self.own_dice |= source is not None

    @property
    def start(self) -> State:
        """The position that the game was given, before any draw."""
        start: State = self.opening[1]
        return start

    @property
    def state(self) -> State:
        return (self.steps[-1] if self.steps else self.opening)[2]

    def step_before(self, index: int) -> Step:
        return self.steps[index - 1] if index else self.opening

    def state_before(self, index: int) -> State:
        return self.step_before(index)[2]

    def throw(self, n: int) -> Dice:
        """Roll number `n` of the seed, or else fresh dice."""
        if self.seed is not None:
            return seeded_dice(self.rules, self.seed, n)
        if self.source is not None:
            return self.check_dice(self.source())
        if self.own_dice:
            raise IllegalActionError(
                "cannot roll: this game has dice of its own, which are not saved with it; "
                "load it with dice=, or pass the dice to roll",
                "bad_dice",
            )
        return random_dice(self.rules, SYSTEM.randrange)

    def check_dice(self, dice: object) -> Dice:
        """Dice from outside, as thrown."""
        return checked_dice(dice, self.rules.sides, sum(dice_groups(self.rules)))

    def rolled(self, typed: Ints | None) -> Step:
        last = self._last()
        state, rolls = last[2], last[3]
        if not state.can_roll:
            state.roll(())  # raises the State's refusal, before any dice are spent
        if typed is None:
            dice = self.throw(rolls)
            return self._step(last, _ROLL, dice, state.roll(dice), 1)
        dice = self.check_dice(typed)
        return self._step(last, Kind.TYPED_ROLL, dice, state.roll(dice))

    def advanced(self, move: Ints) -> Step:
        last, columns = self._last(), tuple(sorted(integers(move, "a move", MAX_STEPS)))
        return self._step(last, _ADVANCE, columns, last[2].advance(columns))

    def stopped(self) -> Step:
        last = self._last()
        return self._step(last, _STOP, (), last[2].stop())

    def chose(self, name: str) -> Step:
        last = self._last()
        state = last[2].choose(name)
        return self._step(last, Kind.CHOOSE, str.__str__(name), state)

    def forfeited(self) -> Step:
        last = self._last()
        return self._step(last, Kind.FORFEIT, (), last[2].forfeit_turn())

    def resigned(self, player: SupportsIndex) -> Step:
        last, seat = self._last(), integer(player, "player")
        return self._step(last, Kind.RESIGN, seat, last[2].resign(seat))

    def decided_by(self, player: Player) -> Step:
        kind, *argument = player.decide(self.state)
        if kind == "advance":
            return self.advanced(*argument)
        if kind == "choose":
            return self.chose(*argument)
        return self.stopped() if kind == "stop" else self.rolled(None)

    def _last(self) -> Step:
        """The step that the next one follows, if there is room for that."""
        if len(steps := self.steps) >= MAX_ACTIONS:
            reason = "game_over" if self.state.is_over else "limit"
            raise IllegalActionError(f"a game holds at most {MAX_ACTIONS:,} actions", reason)
        return steps[-1] if steps else self.opening

    def _step(self, last: Step, kind: Kind, value: object, state: State, rolls: int = 0) -> Step:
        if not self._may_draw:
            return kind, value, state, last[3] + rolls, (), 0
        state, draws = draw_afresh(state, self.seed, last[5])
        return kind, value, state, last[3] + rolls, draws, last[5] + len(draws)


def awaits_turn(state: State) -> bool:
    """Whether nothing has happened in this turn, so that another player could take it."""
    waits = state.phase in (Phase.ROLL, Phase.CHOOSE) and state.question is None
    return waits and not state.markers and not state.dice


def roll_for_first(start: State, roll: Callable[[int], Dice]) -> tuple[int, Contest]:
    """Who starts, and the rolls that decided it. `roll` is told how many came before."""
    contest: list[tuple[int, Dice]] = []
    leaders = [player for player in range(start.rules.players) if player not in start.resigned]
    if not leaders:
        raise CantStopError("nobody is left to roll for first")
    while not contest or len(leaders) > 1:
        if len(contest) + len(leaders) > MAX_CONTEST:
            raise CantStopError(f"the dice found no first player in {MAX_CONTEST} rolls")
        rolls = {player: roll(n) for n, player in enumerate(leaders, len(contest))}
        contest += rolls.items()
        highest = max(map(sum, rolls.values()))
        leaders = [player for player in leaders if sum(rolls[player]) == highest]
    return leaders[0], tuple(contest)
