"""Playing one game of a match again, and making sure that it is the same game."""

from collections.abc import Sequence
from dataclasses import replace
from inspect import isbuiltin
from typing import Any

from .._base._errors import CantStopError
from .._game import Game
from .._play._bot_protocol import Bot
from ._match import Match
from ._simulation import Host, are_compiled, needs_no_python, nth_seed


def bots_in_python(match: Match) -> list[Bot]:
    """Those that may not play the same way twice. A compiled bot's subclass that only makes its
    own choices is one, unless it is never asked."""
    if needs_no_python(match):
        return []
    return [
        bot
        for bot in match.bots
        if not (are_compiled([bot]) and isbuiltin(getattr(bot, "make_choice", len)))
    ]


class Replayer:
    """`trails` are the sums that the games left, as `Match.games_in_a_trail` groups them."""

    def __init__(self, match: Match, games: int, trails: Sequence[int]) -> None:
        self._match = replace(match, distributions=False, per_game=False, games_in_a_trail=1)
        self._games, self._trails, self._size = games, trails, match.games_in_a_trail
        self._checked: dict[int, int] = {}  # the trail of each game in the last group

    def game(self, number: int) -> Game:
        steps: list[tuple[tuple[Any, ...], object]] = []
        batch = Host(self._match, range(number, number + 1)).watch_actions(steps.extend)
        names = {type(bot).__name__ for bot in bots_in_python(self._match)}
        if names and batch.trails[number] != self._trail(number):
            raise CantStopError(
                f"game {number} cannot be replayed: {' or '.join(sorted(names))} does not play as "
                "it did. A bot with randomness or memory of its own needs a for_game(seed) that "
                "returns a new bot, which takes all its randomness from that seed"
            )
        game = Game(self._match.start, seed=nth_seed(self._match.seed, number))
        for (name, *arguments), _ in steps:
            if name != "draw":  # the Game makes the same ones from its seed
                getattr(game, name)(*arguments)
        return game

    def _trail(self, number: int) -> int | None:
        """The trail that a game left, or None if its group cannot be played as it was."""
        if self._size == 1:
            return self._trails[number]
        if not self._size:  # none were kept, so at least two tries must agree
            return Host(self._match, range(number, number + 1)).play().trails[number]
        checked = self._checked
        if number not in checked:
            first = number - number % self._size
            group = range(first, min(first + self._size, self._games))
            checked = Host(self._match, group).play().trails
            if sum(checked.values()) % 2**32 != self._trails[number // self._size]:
                return None
            self._checked = checked
        return checked[number]
