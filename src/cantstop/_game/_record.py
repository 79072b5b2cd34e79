"""What a game consists of, apart from its listeners: a start, the dice and the actions."""

import random
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, SupportsIndex, TypeAlias

from .._base._arguments import checked_dice, integer, integers
from .._base._errors import CantStopError, IllegalActionError
from .._core._core import State, turn_has_ended
from .._core._limits import MAX_STEPS
from .._core._phase import Phase
from .._core._types import Dice, Ints
from .._play._play import Player
from ._actions import MAX_ACTIONS, Kind, dice_of, seeded_dice

MAX_CONTEST = 1000  # rolls; fair dice never tie for so long

# An action that stands: its kind, its dice, move, choice or player, the State that it led to, and
# how many rolls the game's own dice have given by then. One tuple, so that one `append` commits it.
Step: TypeAlias = tuple[Kind, Any, State, int]
Contest: TypeAlias = tuple[tuple[int, Dice], ...]  # each roll for first, with who made it

_SYSTEM = random.SystemRandom()
_PASSING = (Kind.ROLL, Kind.TYPED_ROLL, Kind.FORFEIT)


@dataclass(repr=False, slots=True)  # a repr would show the seed
class Record:
    """Its methods work out the next step, and leave it to the Game to append it."""

    start: State
    seed: int | None
    source: Callable[[], Ints] | None = None  # the host's dice
    contest: Contest = ()
    steps: list[Step] = field(default_factory=list)

    @property
    def state(self) -> State:
        return self.steps[-1][2] if self.steps else self.start

    @property
    def drawn(self) -> int:
        """How many of the rolls that stand came from the game's own dice."""
        return self.drawn_before(len(self.steps))

    def drawn_before(self, index: int) -> int:
        return self.steps[index - 1][3] if index else len(self.contest)

    def state_before(self, index: int) -> State:
        return self.steps[index - 1][2] if index else self.start

    def draw(self, n: int) -> Dice:
        """Roll number `n` of the seed, or else fresh dice."""
        sides, count = self.start.rules.sides, self.start.rules.dice
        if self.seed is not None:
            return seeded_dice(self.seed, n, sides, count)
        if self.source is not None:
            return self.check_dice(self.source())
        return dice_of(_SYSTEM.randrange(sides**count), sides, count)

    def check_dice(self, dice: object) -> Dice:
        """Dice from outside, as thrown."""
        return checked_dice(dice, self.start.rules.sides, self.start.rules.dice)

    def rolled(self, typed: Ints | None) -> Step:
        self._check_room()
        if not self.state.can_roll:
            self.state.roll(())  # raises the State's refusal, before any dice are spent
        if typed is None:
            dice = self.draw(self.drawn)
            return Kind.ROLL, dice, self.state.roll(dice), self.drawn + 1
        dice = self.check_dice(typed)
        return Kind.TYPED_ROLL, dice, self.state.roll(dice), self.drawn

    def advanced(self, move: Ints) -> Step:
        self._check_room()
        columns = tuple(sorted(integers(move, "a move", MAX_STEPS)))
        return Kind.ADVANCE, columns, self.state.advance(columns), self.drawn

    def stopped(self) -> Step:
        self._check_room()
        return Kind.STOP, (), self.state.stop(), self.drawn

    def chose(self, name: str) -> Step:
        self._check_room()
        state = self.state.choose(name)
        return Kind.CHOOSE, str.__str__(name), state, self.drawn

    def forfeited(self) -> Step:
        self._check_room()
        return Kind.FORFEIT, (), self.state.forfeit_turn(), self.drawn

    def resigned(self, player: SupportsIndex) -> Step:
        self._check_room()
        seat = integer(player, "player")
        return Kind.RESIGN, seat, self.state.resign(seat), self.drawn

    def decided_by(self, player: Player) -> Step:
        kind, *argument = player.decide(self.state)
        if kind == "advance":
            return self.advanced(*argument)
        if kind == "choose":
            return self.chose(*argument)
        return self.stopped() if kind == "stop" else self.rolled(None)

    def _check_room(self) -> None:
        if len(self.steps) >= MAX_ACTIONS:
            raise IllegalActionError(f"a game holds at most {MAX_ACTIONS:,} actions", "game_over")


def actor(before: State, step: Step) -> int:
    """Whose action a step is."""
    return int(step[1]) if step[0] is Kind.RESIGN else before.player


def ends_turn(before: State, step: Step) -> bool:
    return turn_has_ended(before, step[2], step[0] in _PASSING)


def awaits_turn(state: State) -> bool:
    """Whether nothing has happened in this turn, so that another player could take it."""
    return state.phase in (Phase.ROLL, Phase.CHOOSE) and not state.markers and not state.dice


def roll_for_first(start: State, roll: Callable[[int], Dice]) -> tuple[int, Contest]:
    """Who starts, and the rolls that decided it. `roll` is told how many came before."""
    contest: list[tuple[int, Dice]] = []
    leaders = [player for player in range(start.rules.players) if player not in start.resigned]
    while not contest or len(leaders) > 1:
        if len(contest) + len(leaders) > MAX_CONTEST:
            raise CantStopError(f"the dice found no first player in {MAX_CONTEST} rolls")
        rolls = {player: roll(n) for n, player in enumerate(leaders, len(contest))}
        contest += rolls.items()
        highest = max(map(sum, rolls.values()))
        leaders = [player for player in leaders if sum(rolls[player]) == highest]
    return leaders[0], tuple(contest)
