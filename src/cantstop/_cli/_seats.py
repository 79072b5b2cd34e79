"""Who sits at the table, and how a saved game remembers them."""

from collections.abc import Sequence
from contextlib import suppress
from typing import NamedTuple

from rich.text import Text

from .. import CantStopError, Game
from ._bot_names import BOT_NAMES, level_meant_by, shipped
from ._importing import is_reference
from ._output import PLAYER_COLORS, plain, quote, tell

_NOTE = "cantstop.play"
_LONGEST_NAME = 24


class Seat(NamedTuple):
    name: str
    bot: str | None = None

    @property
    def is_own_bot(self) -> bool:
        return self.bot is not None and not _is_shipped(self.bot)


def read_seats(words: Sequence[str]) -> list[Seat]:
    seats = [_read_seat(" ".join(plain(word).split())) for word in words]
    names = numbered([seat.name for seat in seats])
    return [Seat(name, seat.bot) for name, seat in zip(names, seats, strict=True)]


def _read_seat(word: str) -> Seat:
    if bot := shipped(word):
        return Seat(bot if ":" in bot else word, bot)
    if is_reference(word):
        return Seat(word.partition(":")[2].strip()[:_LONGEST_NAME], word)
    if not 1 <= len(word) <= _LONGEST_NAME:
        raise CantStopError(f"a name has 1 to {_LONGEST_NAME} characters, unlike {quote(word)}")
    if meant := level_meant_by(word):
        tell(f"cantstop: {quote(word)} is seated as a person. The bot of that level is {meant}")
    return Seat(word)


def _is_shipped(name: str) -> bool:
    with suppress(CantStopError):
        return shipped(name) is not None
    return False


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
    """The seats, and whether the dice are real. Another program's game has only people."""
    players = game.state.rules.players
    if _NOTE not in game.notes:
        names = numbered([_name(_noted_name(game, seat), seat) for seat in range(players)])
        return [Seat(name) for name in names], False
    match game.notes[_NOTE]:
        case {"seats": list(seats), "real_dice": bool(real_dice)} if len(seats) == players:
            return [_recall_seat(*seat) for seat in enumerate(seats)], real_dice
    raise CantStopError(f"the saved game's note {_NOTE!r} must give {players} seats and real_dice")


def _recall_seat(player: int, saved: object) -> Seat:
    match saved:
        case {"name": str(name), "bot": None}:
            return Seat(_name(name, player))
        case {"name": str(name), "bot": str(bot)} if _is_shipped(bot) or is_reference(bot):
            return Seat(_name(name, player), bot)
    raise CantStopError(
        f"seat {player} of the saved game must have a name, and a bot that is null or one of "
        f"{BOT_NAMES}"
    )


def _noted_name(game: Game, player: int) -> object:
    """From ``notes["names"]``: a list, or a dict by seat. Notes are free, so it may be neither."""
    match game.notes.get("names"):
        case list(names) if len(names) == game.state.rules.players:
            return names[player]
        case dict(names):
            return names.get(str(player))
    return None


def _name(saved: object, player: int) -> str:
    name = plain(saved[:1000]).strip()[: _LONGEST_NAME + 2] if isinstance(saved, str) else ""
    return name or f"player {player}"
