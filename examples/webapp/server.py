"""Can't Stop in the browser. Run ``python examples/webapp/server.py`` and open the address shown.

Each request loads its game, acts and saves, so the process holds nothing that a restart could lose.
"""

import argparse
import logging
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import UTC, datetime
from pathlib import Path
from typing import Annotated, Any, Literal

import seats
import uvicorn
import views
from fastapi import FastAPI, Header, Request
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse
from fastapi.staticfiles import StaticFiles
from house_rules import OFFERED
from pydantic import AfterValidator, BaseModel, Field, NonNegativeInt, StringConstraints
from store import NoSuchGameError, Store

from cantstop import (
    CantStopError,
    FormatError,
    FormError,
    Game,
    IllegalActionError,
    Rules,
    analysis,
    bots,
    rule_options,
    rules_from_form,
)

RULES = Rules()
LEVELS = bots.Expert.LEVELS
LONGEST_NAME = 20

Token = Annotated[str, Header(alias="Seat-Token")]


class Person(BaseModel):
    name: Annotated[
        str,
        StringConstraints(max_length=10 * LONGEST_NAME),
        AfterValidator(seats.plain_name),
        Field(min_length=1, max_length=LONGEST_NAME),
    ]


class ChosenRules(BaseModel, extra="forbid"):
    columns_to_win: Literal[3, 4, 5] = 3
    occupied: Literal["stack", "jump", "no_stop"] = "stack"
    variants: list[str] = Field(default=[], max_length=len(OFFERED))


class NewGame(Person):
    # An open seat, a bot, or a person at the same screen. Solitaire leaves the field out.
    opponents: list[Literal["friend", *LEVELS] | Person] = Field([], min_length=1, max_length=3)
    rules: ChosenRules = ChosenRules()


class Play(BaseModel):
    action: Any  # the engine checks it
    seen: int  # how many actions the player had seen when they chose it


class Resignation(BaseModel):
    player: int


class RefusalError(Exception):
    """Its arguments are those of `refuse`."""


def refuse(status: int, reason: str, message: str) -> JSONResponse:
    return JSONResponse({"reason": reason, "message": message}, status)


@contextmanager
def judging() -> Iterator[None]:
    """The analysis refuses a game that it was not trained for. Say so in a player's words."""
    try:
        yield
    except CantStopError as error:
        raise RefusalError(409, "no_analysis", "the Expert cannot judge this game") from error


def seat_for(opponent: str | Person, token: str) -> seats.Seat:
    if isinstance(opponent, Person):
        return seats.for_person(opponent.name, token)
    return seats.for_person() if opponent == "friend" else seats.for_bot(opponent)


def create_app(database: Path) -> FastAPI:
    app, store = FastAPI(openapi_url=None), Store(database)

    @app.get("/api/board")
    def board() -> dict[str, Any]:
        heights = {column: RULES.height(column) for column in RULES.columns}
        return {
            "heights": heights,
            "columns_to_win": RULES.columns_to_win,
            "levels": LEVELS,
            "variants": rule_options(OFFERED)["variants"],
        }

    @app.post("/api/games")
    def create(new: NewGame) -> dict[str, str]:
        token = seats.new_token()
        rules = rules_from_form({"players": 1 + len(new.opponents), **dict(new.rules)}, OFFERED)
        game = Game(rules, first_player="roll" if new.opponents else 0)
        game.notes["seats"] = [seat_for(each, token) for each in [new, *new.opponents]]
        game.notes["started"] = datetime.now(UTC).isoformat(timespec="seconds")
        seats.play_bots(game)
        return {"id": store.add(game), "token": token}

    @app.post("/api/games/{game_id}/seats")
    def join(game_id: str, person: Person) -> dict[str, str]:
        with store.edit(game_id) as game:
            token = seats.take_open(game, person.name)
            if token is None:
                raise RefusalError(409, "full", "every seat is taken")
            return {"id": game_id, "token": token}

    @app.get("/api/games/{game_id}")
    def watch(game_id: str, after: NonNegativeInt = 0, token: Token = "") -> dict[str, Any]:
        return views.table(store.read(game_id), token, after)

    @app.post("/api/games/{game_id}/actions", status_code=204)
    def act(game_id: str, play: Play, token: Token = "") -> None:
        with store.edit(game_id) as game:
            seat = seats.acting(game, token)
            if seat is None:
                raise RefusalError(403, "no_seat", "you have no seat at this game")
            if play.seen != game.action_count:  # a double click, or the loser of a race
                raise RefusalError(409, "stale", "the game has moved on")
            game.act(play.action, player=seat)
            seats.play_bots(game)

    @app.post("/api/games/{game_id}/resignations", status_code=204)
    def resign(game_id: str, resignation: Resignation, token: Token = "") -> None:
        # This names its seat and needs no `seen`, so it goes through while others are playing.
        with store.edit(game_id) as game:
            if resignation.player not in seats.held(game, token):
                raise RefusalError(403, "no_seat", "that seat is not yours")
            game.resign(resignation.player)
            seats.play_bots(game)

    @app.get("/api/games/{game_id}/hint")
    def hint(game_id: str) -> dict[str, Any]:
        game = store.read(game_id)
        with judging():
            options = analysis.hint(game.state)
        return {"seen": game.action_count, "options": [option.to_dict() for option in options]}

    @app.get("/api/games/{game_id}/review")
    def review(game_id: str) -> dict[str, Any]:
        game = store.read(game_id)
        with judging():
            return {"decisions": [views.decision(each) for each in analysis.review(game)]}

    @app.exception_handler(RefusalError)
    def refused(request: Request, error: RefusalError) -> JSONResponse:
        return refuse(*error.args)

    @app.exception_handler(IllegalActionError)
    def illegal(request: Request, error: IllegalActionError) -> JSONResponse:
        return refuse(400, error.reason, str(error))

    @app.exception_handler(FormError)
    def unplayable(request: Request, error: FormError) -> JSONResponse:
        return refuse(400, "malformed", str(error))

    @app.exception_handler(FormatError)
    def unreadable(request: Request, error: FormatError) -> JSONResponse:
        logging.getLogger("uvicorn.error").error("%s: %s", request.url.path, error)
        return refuse(409, "unreadable", "the server can no longer replay this game")

    @app.exception_handler(NoSuchGameError)
    def missing(request: Request, error: NoSuchGameError) -> JSONResponse:
        return refuse(404, "no_game", "there is no such game")

    @app.exception_handler(RequestValidationError)
    def malformed(request: Request, error: RequestValidationError) -> JSONResponse:
        if any(problem["loc"][-1] == "name" for problem in error.errors()):
            return refuse(
                400, "malformed", f"every player needs a name, of 1 to {LONGEST_NAME} letters"
            )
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
