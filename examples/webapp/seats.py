"""Who sits where. The seats are kept in ``game.notes``, so they are saved with the game.

A seat is a bot's, or open, or a person's. People at one screen share one secret token.
"""

import secrets
import unicodedata
from typing import Any

from cantstop import Game, bots

Seat = dict[str, Any]

_JOINERS = "\u200c\u200d"  # unseen, but Persian and emoji need them
_BLANKS = "\u115f\u1160\u2800\u3164\uffa0"  # letters and a symbol that draw nothing


def plain_name(name: str) -> str:
    """A name less what cannot be seen or would upset the text around it. That may leave nothing."""
    kept = [
        letter
        for letter in " ".join(name.split())
        if letter in _JOINERS
        or (unicodedata.category(letter) not in ("Cc", "Cf") and letter not in _BLANKS)
    ]
    shows = any(unicodedata.category(letter)[0] in "LNPS" or _is_new(letter) for letter in kept)
    return " ".join("".join(kept).split()) if shows else ""


def _is_new(letter: str) -> bool:
    """An emoji that is younger than this Python."""
    return "\U0001f000" <= letter <= "\U0001ffff"


def names(game: Game) -> list[str | None]:
    """By seat; None for an open one."""
    return [
        seat["name"] and (plain_name(seat["name"]) or f"Player {number}")
        for number, seat in enumerate(game.notes["seats"], 1)
    ]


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
    """Until a person must act, be it only to answer a question in a bot's turn."""
    while not game.state.is_over and (seat := game.notes["seats"][game.state.player])["bot"]:
        bot = bots.named(f"expert:{seat.get('level', 'expert')}")
        game.act(bots.decide(bot, game.state))
