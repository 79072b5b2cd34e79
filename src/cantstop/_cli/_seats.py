"""Who sits at the table, and how a saved game remembers them."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from rich.text import Text

from .. import CantStopError, Game, bots
from ._output import PLAYER_COLORS, plain, quote
from ._reading import tidy

BOTS: dict[str, Callable[[], bots.Bot]] = {
    "random": bots.Random,
    "rule28": bots.RuleOf28,
    "glenn": bots.GlennAloi,
    "expert": bots.Expert,
}

_NOTE = "cantstop.play"
_LONGEST_NAME = 24


class Seat(NamedTuple):
    name: str
    bot: str | None = None


def read_seats(words: Sequence[str]) -> list[Seat]:
    names = [" ".join(plain(word).split()) for word in words]
    for name in names:
        if not 1 <= len(name) <= _LONGEST_NAME:
            raise CantStopError(f"a name has 1 to {_LONGEST_NAME} characters, unlike {quote(name)}")
    return [
        Seat(label, tidy(name) if tidy(name) in BOTS else None)
        for name, label in zip(names, numbered(names), strict=True)
    ]


def numbered(names: Sequence[str]) -> list[str]:
    """The names, with a number after those that repeat."""
    return [
        f"{name} {names[: i + 1].count(name)}" if names.count(name) > 1 else name
        for i, name in enumerate(names)
    ]


def colored(seats: Sequence[Seat], player: int) -> Text:
    return Text(seats[player].name, f"bold {PLAYER_COLORS[player]}")


def remember(game: Game, seats: Sequence[Seat], real_dice: bool) -> None:
    game.notes[_NOTE] = {"seats": [seat._asdict() for seat in seats], "real_dice": real_dice}


def recall(game: Game) -> tuple[list[Seat], bool]:
    """The seats, and whether the dice are real. Another program's game has nameless people."""
    players = game.state.rules.players
    if _NOTE not in game.notes:
        return [Seat(f"player {player}") for player in range(players)], False
    match game.notes[_NOTE]:
        case {"seats": list(seats), "real_dice": bool(real_dice)} if len(seats) == players:
            return [_recall_seat(*seat) for seat in enumerate(seats)], real_dice
    raise CantStopError(f"the saved game's note {_NOTE!r} must give {players} seats and real_dice")


def _recall_seat(player: int, saved: object) -> Seat:
    match saved:
        case {"name": str(name), "bot": str() | None as bot} if bot is None or bot in BOTS:
            return Seat(plain(name).strip()[: _LONGEST_NAME + 2] or f"player {player}", bot)
    raise CantStopError(
        f"seat {player} of the saved game must have a name, and a bot that is null or one of "
        f"{', '.join(BOTS)}"
    )
