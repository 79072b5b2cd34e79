"""Who sits where. The seats are kept in ``game.notes``, so they are saved with the game.

A seat is a bot's, or open, or a person's. People at one screen share one secret token.
"""

import secrets
from typing import Any

from cantstop import Game, bots

Seat = dict[str, Any]


def for_person(name: str | None = None, token: str | None = None) -> Seat:
    """A person's seat, which is open until it has a name."""
    return {"name": name, "bot": False, "token": token}


def for_bot(level: str) -> Seat:
    name = "Expert" if level == "expert" else f"{level.title()} bot"
    return {"name": name, "bot": True, "token": None, "level": level}


def new_token() -> str:
    return secrets.token_urlsafe(16)


def take_open(game: Game, name: str) -> str | None:
    """Give a person the first open seat, and return the secret that proves it is theirs."""
    for seat in game.notes["seats"]:
        if seat["name"] is None:
            token = new_token()
            seat.update(name=name, token=token)
            return token
    return None


def held(game: Game, token: str) -> list[int]:
    return [
        number
        for number, seat in enumerate(game.notes["seats"])
        if seat["token"] and secrets.compare_digest(seat["token"].encode(), token.encode())
    ]


def acting(game: Game, token: str) -> int | None:
    """The seat that a token speaks for: the one to play, or else its first still in the game."""
    state = game.state
    return min(
        held(game, token),
        key=lambda number: (number != state.player, number in state.resigned),
        default=None,
    )


def play_bots(game: Game) -> None:
    while not game.state.is_over and (seat := game.notes["seats"][game.state.player])["bot"]:
        game.play_turn(bots.Expert(seat.get("level", "expert")))
