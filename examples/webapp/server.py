"""Can't Stop in the browser. Run ``python examples/webapp/server.py`` and open the address shown.

Each request loads its game, acts and saves, so the process holds nothing that a restart could lose.
"""

import argparse
import secrets
from pathlib import Path
from typing import Annotated, Any, Literal

import uvicorn
from fastapi import FastAPI, Header, Request
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse
from fastapi.staticfiles import StaticFiles
from pydantic import BaseModel, Field, NonNegativeInt, StrictInt, StringConstraints
from store import NoSuchGameError, Store

from cantstop import Game, IllegalActionError, Rules, State, bots

RULES = Rules()
EXPERT = bots.Expert()

Token = Annotated[str, Header(alias="Seat-Token")]


class Person(BaseModel):
    name: Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=20)]


class NewGame(Person):
    opponents: list[Literal["expert", "friend"]] = Field(min_length=1, max_length=3)


class Play(BaseModel):
    action: Any  # the engine checks it
    seen: StrictInt  # how many actions the player had seen when they chose it


class RefusalError(Exception):
    """Its arguments are those of `refuse`."""


def refuse(status: int, reason: str, message: str) -> JSONResponse:
    return JSONResponse({"reason": reason, "message": message}, status)


def seat_of(game: Game, token: str) -> int | None:
    for number, seat in enumerate(game.notes["seats"]):
        if seat["token"] and secrets.compare_digest(seat["token"].encode(), token.encode()):
            return number
    return None


def take_seat(game: Game, name: str) -> str:
    """Give a person the first open seat, and return the secret that proves it is theirs."""
    for seat in game.notes["seats"]:
        if seat["name"] is None:
            token = secrets.token_urlsafe(16)
            seat.update(name=name, token=token)
            return token
    raise RefusalError(409, "full", "every seat is taken")


def play_bots(game: Game) -> None:
    while not game.state.is_over and game.notes["seats"][game.state.player]["bot"]:
        game.play_turn(EXPERT)


def risk(state: State) -> float | None:
    return state.bust_probability() if state.can_roll else None


def choices(state: State) -> list[dict[str, Any]]:
    """The ways to pair the waiting dice, and how risky each move would leave the next roll."""
    distinct = {pairing.sums: pairing for pairing in state.pairings()} if state.dice else {}
    return [
        {
            "dice": pairing.dice,
            "moves": [{"move": move, "risk": risk(state.advance(move))} for move in pairing.moves],
        }
        for pairing in distinct.values()
    ]


def create_app(database: Path) -> FastAPI:
    app, store = FastAPI(openapi_url=None), Store(database)

    @app.get("/api/board")
    def board() -> dict[str, Any]:
        heights = {column: RULES.height(column) for column in RULES.columns}
        return {"heights": heights, "columns_to_win": RULES.columns_to_win}

    @app.post("/api/games")
    def create(new: NewGame) -> dict[str, str]:
        kinds = ["friend", *new.opponents]
        game = Game(RULES.replace(players=len(kinds)), first_player="roll")
        game.notes["seats"] = [
            {"name": "Expert" if kind == "expert" else None, "bot": kind == "expert", "token": None}
            for kind in kinds
        ]
        token = take_seat(game, new.name)
        play_bots(game)
        return {"id": store.add(game), "token": token}

    @app.post("/api/games/{game_id}/seats")
    def join(game_id: str, person: Person) -> dict[str, str]:
        with store.edit(game_id) as game:
            return {"id": game_id, "token": take_seat(game, person.name)}

    @app.get("/api/games/{game_id}")
    def watch(game_id: str, after: NonNegativeInt = 0, token: Token = "") -> dict[str, Any]:
        game = store.read(game_id)
        return {
            "names": [seat["name"] for seat in game.notes["seats"]],  # never the tokens
            "you": seat_of(game, token),
            "seen": game.action_count,
            "events": [event.to_dict() for event in game.history[after:]],
            "risk": risk(game.state),
            "choices": choices(game.state),
        }

    @app.post("/api/games/{game_id}/actions", status_code=204)
    def act(game_id: str, play: Play, token: Token = "") -> None:
        with store.edit(game_id) as game:
            seat = seat_of(game, token)
            if seat is None:
                raise RefusalError(403, "no_seat", "you have no seat at this game")
            if play.seen != game.action_count:  # a double click, or the loser of a race
                raise RefusalError(409, "stale", "the game has moved on")
            game.act(play.action, player=seat)
            play_bots(game)

    @app.exception_handler(RefusalError)
    def refused(request: Request, error: RefusalError) -> JSONResponse:
        return refuse(*error.args)

    @app.exception_handler(IllegalActionError)
    def illegal(request: Request, error: IllegalActionError) -> JSONResponse:
        return refuse(400, error.reason, str(error))

    @app.exception_handler(NoSuchGameError)
    def missing(request: Request, error: NoSuchGameError) -> JSONResponse:
        return refuse(404, "no_game", "there is no such game")

    @app.exception_handler(RequestValidationError)
    def malformed(request: Request, error: RequestValidationError) -> JSONResponse:
        problem = error.errors()[0]
        return refuse(400, "malformed", f"{problem['loc'][-1]}: {problem['msg']}")

    app.mount("/", StaticFiles(directory=Path(__file__).with_name("static"), html=True))
    return app


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description="Serve Can't Stop on this computer.")
    parser.add_argument("--port", type=int, default=8000)
    parser.add_argument("--database", type=Path, default=Path("games.sqlite3"))
    options = parser.parse_args()
    uvicorn.run(create_app(options.database), host="127.0.0.1", port=options.port, access_log=False)
