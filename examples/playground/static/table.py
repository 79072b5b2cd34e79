"""The playground's game. It runs in a web worker, and answers each request with JSON."""

import io
import json
import sys
import traceback
from contextlib import redirect_stderr, redirect_stdout, suppress
from types import ModuleType
from typing import Any

from cantstop import CantStopError, Game, Rules, State, analysis, bots
from cantstop.events import Event

MODULE = "house_rule"
MAX_PRINTED = 2000  # characters kept of what a rule prints in one request


class Tail(io.TextIOBase):
    """Keeps the end of what is written to it."""

    text = ""

    def write(self, text: str) -> int:
        self.text = (self.text + text)[-MAX_PRINTED:]
        return len(text)


def read_rules(source: str) -> Rules:
    module = sys.modules[MODULE] = ModuleType(MODULE)  # dataclasses look their module up
    exec(compile(source, MODULE, "exec"), vars(module))
    rules = getattr(module, "rules", None)
    if not isinstance(rules, Rules):
        raise CantStopError("say what to play, as in: rules = Rules(variants=[MyRule()])")
    return rules


def describe(error: BaseException) -> dict[str, Any]:
    """The error's words, and the last line of the house rule that led to it."""
    if isinstance(error, SyntaxError) and error.filename == MODULE:
        return {"message": f"{type(error).__name__}: {error.msg}", "line": error.lineno}
    frames = traceback.extract_tb(error.__traceback__)
    lines = [frame.lineno for frame in frames if frame.filename == MODULE]
    if not lines and error.__cause__:
        return describe(error.__cause__) | {"message": words_of(error)}
    return {"message": words_of(error), "line": lines[-1] if lines else None}


def words_of(error: BaseException) -> str:
    return "".join(traceback.format_exception_only(error)).strip()[:MAX_PRINTED]


def risk(state: State, player: int) -> float | None:
    """The chance that this player's next roll busts, if they may roll."""
    return state.bust_probability() if state.can_roll and state.player == player else None


class Table:
    """People take the first seat, or with no `level` all of them. The Expert takes the rest."""

    def __init__(self, source: str, level: str | None, seed: str | None = None) -> None:
        self.game = Game(read_rules(source), seed=int(seed) if seed else None)
        self.bot = bots.Expert(level) if level else None

    def is_bot(self, seat: int) -> bool:
        return self.bot is not None and seat > 0

    def chances(self) -> tuple[float, ...] | None:
        """Each player's chance to win, where the Expert knows the rules well enough to say."""
        state = self.game.state
        if state.rules.players > 1 and bots.Expert().knows(state.rules):
            with suppress(CantStopError):
                return analysis.evaluate(state)
        return None

    def view(self, events: tuple[Event, ...]) -> dict[str, Any]:
        state = self.game.state
        rules, player = state.rules, state.player
        # A bot needs no odds, and under hooks they cost a call for every roll.
        asked = not state.is_over and not self.is_bot(player)
        return {
            "heights": dict(zip(rules.columns, rules.heights, strict=True)),
            "bots": [self.is_bot(seat) for seat in range(rules.players)],
            "events": [event.to_dict() for event in events],
            "scores": state.scores,
            "chances": self.chances(),
            "risk": risk(state, player) if asked else None,
            "moves": [
                {"move": move, "risk": risk(state.advance(move), player)}
                for move in (state.legal_moves() if asked else ())
            ],
            "choices": state.choices() if asked else (),
        }


class Host:
    """Answers ``start``, ``act`` (a person's action) and ``bot`` (one action of the Expert's)."""

    table: Table

    def answer(self, request: str) -> str:
        printed = Tail()
        try:
            with redirect_stdout(printed), redirect_stderr(printed):
                answer = self._serve(**json.loads(request))
        except BaseException as error:  # a house rule may even call sys.exit
            answer = {"error": describe(error)}
        return json.dumps(answer | {"printed": printed.text})

    def _serve(self, do: str, **details: Any) -> dict[str, Any]:
        if do == "start":
            self.table = Table(**details)
            return self.table.view(self.table.game.history)
        table, game = self.table, self.table.game
        return table.view(game.play_action(table.bot) if do == "bot" else game.act(**details))
