"""The playground's game. It runs in a web worker, and answers each request with JSON."""

import ast
import inspect
import io
import json
import re
import sys
import traceback
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, redirect_stderr, redirect_stdout, suppress
from types import FrameType, ModuleType
from typing import Any

from cantstop import CantStopError, Dice, Game, Rules, State, Variant, analysis, bots, events

MODULE = "house_rule"
MAX_PRINTED = 2000  # characters kept of what a rule prints in one request


class SlipError(Exception):
    """The dice or the position that the designer typed are wrong. The rule is not to blame."""


class Tail(io.TextIOBase):
    """Keeps the end of what is written to it."""

    text = ""

    def write(self, text: str) -> int:
        self.text = (self.text + text)[-MAX_PRINTED:]
        return len(text)

    def lines(self) -> str:
        """Each line once, since the engine may ask a hook again to see that it is pure."""
        return "".join(dict.fromkeys(self.text.splitlines(keepends=True)))


@contextmanager
def printing_to(tail: Tail) -> Iterator[None]:
    with redirect_stdout(tail), redirect_stderr(tail):
        yield


def hooks() -> list[dict[str, str]]:
    """The hooks of Variant, as their docstrings describe them."""
    return [
        {
            "call": f"{name}({', '.join(inspect.signature(hook).parameters)})",
            "about": " ".join(re.sub(r"(:\w+:)?`+", "", hook.__doc__).split()),
        }
        for name, hook in vars(Variant).items()
        if inspect.isfunction(hook) and hook.__doc__ and not name.startswith("_")
    ]


def read_rules(source: str) -> Rules:
    module = sys.modules[MODULE] = ModuleType(MODULE)  # dataclasses look their module up
    exec(compile(source, MODULE, "exec"), vars(module))
    rules = getattr(module, "rules", None)
    if not isinstance(rules, Rules):
        raise CantStopError("say what to play, as in: rules = Rules(variants=[MyRule()])")
    return rules


def groups_of(rules: Rules) -> Sequence[int]:
    return (rules.dice,) if isinstance(rules.dice, int) else rules.dice


def read_dice(text: str, rules: Rules) -> Dice:
    count, faces = sum(groups_of(rules)), re.findall(r"\d" if rules.sides < 10 else r"\d+", text)
    dice = tuple(int(face[:3]) for face in faces)
    is_roll = len(dice) == count and all(1 <= die <= rules.sides for die in dice)
    if not is_roll or re.search(r"[^\d\s,;|/+-]", text):
        raise SlipError(f"The next dice must be {count} numbers from 1 to {rules.sides}.")
    return dice


def read_position(text: str, rules: Rules) -> State:
    try:
        return State.parse(text, rules)
    except CantStopError as error:
        if frames_of(error):
            raise
        raise SlipError(f"The position does not fit these rules: {error}") from None


def frames_of(error: BaseException) -> list[tuple[FrameType, int]]:
    """The house rule's own frames and lines that led to an error, the outermost first."""
    walked = traceback.walk_tb(error.__traceback__)
    frames = [(frame, line) for frame, line in walked if frame.f_code.co_filename == MODULE]
    return frames if frames or not error.__cause__ else frames_of(error.__cause__)


def describe(error: BaseException, source: str) -> dict[str, Any]:
    """The error's words, and the line of the house rule that is most to blame."""
    if isinstance(error, SyntaxError) and error.filename == MODULE:
        return {"message": f"{type(error).__name__}: {error.msg}", "line": error.lineno}
    message = "".join(traceback.format_exception_only(error)).strip()[:MAX_PRINTED]
    frames = frames_of(error)
    line = frames[-1][1] if frames else None
    if isinstance(error, CantStopError | TypeError) and not any(map(is_hook, frames)):
        line = line_named(message, source, line)
    return {"message": message, "line": line}


def is_hook(place: tuple[FrameType, int]) -> bool:
    return place[0].f_code.co_name in vars(Variant)


def line_named(message: str, source: str, line: int | None) -> int | None:
    """A hook that gave a wrong answer has returned, so only the message says which it was."""
    words = set(re.findall(r"\w+", message))
    for node in ast.walk(ast.parse(source)):
        if isinstance(node, ast.ClassDef) and node.name in words:
            methods = (each for each in node.body if isinstance(each, ast.FunctionDef))
            named = (each.lineno for each in methods if each.name in words)
            return next(named, line or node.lineno)
    return line


class Table:
    """People take the first seat, or with no `level` all of them. The Expert takes the rest."""

    def __init__(self) -> None:
        self.printed = Tail()  # by what was played, or else by what failed
        self.trying: tuple[State, Dice | None] | None = None  # what is to blame for an error

    def start(
        self, source: str, level: str | None, seed: str | None = None, position: str = ""
    ) -> dict[str, Any]:
        if seed and not (seed.isdecimal() and int(seed[:30]) < 2**64):
            raise SlipError("The seed in the page's address must be a whole number.")
        number = int(seed) if seed else None
        self.bot = bots.named(f"expert:{level}") if level else None
        with printing_to(self.printed):
            rules = read_rules(source)
            start = read_position(position, rules) if position.strip() else rules
            self.game = Game(start, seed=number)
        # The same seed gives the same rolls here, and they are known even if a hook fails on them.
        self.cup = Game(rules.replace(variants=()), seed=number)
        return self.view(self.game.history)

    def act(self, action: dict[str, Any], dice: str = "") -> dict[str, Any]:
        """Play an action. A roll takes the `dice` that the designer has set, if any."""
        state = self.game.state
        if action["type"] == "roll":
            thrown = read_dice(dice, state.rules) if dice.strip() else self.throw()
            with self.attempt(state, thrown):
                caused: Sequence[events.Event] = self.game.roll(thrown)
        else:
            with self.attempt(state):
                caused = self.game.act(action)
        self.echo(caused)
        return self.view(caused)

    def ask_bot(self, dice: str = "") -> dict[str, Any]:
        assert self.bot is not None
        with self.thinking():
            action = bots.decide(self.bot, self.game.state)
        return self.act(action, dice)

    def throw(self) -> Dice:
        dice = self.cup.roll()[0].dice
        self.cup.forfeit_turn()
        return dice

    @contextmanager
    def attempt(self, state: State, dice: Dice | None = None) -> Iterator[None]:
        """Blame an error in the block on this position, and keep its printing only then."""
        printed = Tail()
        try:
            with printing_to(printed):
                yield
        except BaseException:
            if self.trying is None:
                self.trying = state, dice or state.dice
                self.printed.write(printed.text)
            raise

    @contextmanager
    def thinking(self) -> Iterator[None]:
        """The Expert looks ahead, so an error is blamed on the position that the hook was shown."""
        try:
            yield
        except BaseException as error:
            for frame, _ in frames_of(error)[:1]:
                shown = [each for each in frame.f_locals.values() if isinstance(each, State)]
                waiting = (each.dice for each in shown if each.dice)
                dice = frame.f_locals.get("dice") or next(waiting, None)
                self.trying = (shown[0], dice) if shown else None
            self.trying = self.trying or (self.game.state, self.game.state.dice)
            raise

    def echo(self, caused: Sequence[events.Event]) -> None:
        """Play an action again, to hear what the hooks print for it and for nothing else.

        The engine remembers their answers from looking ahead, so this takes new Rules.
        """
        before = caused[0].before
        state = State.parse(before.notation(), before.rules.replace())
        with self.attempt(before), printing_to(self.printed):
            for event in caused:
                match event:
                    case events.Rolled():
                        state = state.roll(event.dice)
                    case events.Advanced():
                        state = state.advance(event.move)
                    case events.Stopped():
                        state = state.stop()
                    case events.Chose(choice=name) | events.Drew(answer=name):
                        state = state.choose(name)
            _ = state.legal_moves(), state.can_stop, state.choices(), state.scores, state.labels

    def is_bot(self, seat: int) -> bool:
        return self.bot is not None and seat > 0

    def chances(self) -> tuple[float, ...] | None:
        """Each player's chance to win, where the Expert knows the rules well enough to say."""
        state = self.game.state
        if state.rules.players > 1 and bots.Expert().knows(state.rules):
            with suppress(CantStopError):
                return analysis.evaluate(state)
        return None

    def risk(self, state: State) -> float | None:
        """The chance that the mover's next roll busts, if they may roll in this position."""
        if not state.can_roll or state.mover != self.game.state.mover:
            return None
        with self.attempt(state):
            try:
                return state.bust_probability()
            except Exception:
                for dice, _ in state.rules.rolls:  # find the roll that does it
                    with self.attempt(state, dice):
                        state.legal_moves(dice)
                raise

    def risk_of(self, action: dict[str, Any]) -> float | None:
        state = self.game.state
        if action["type"] != "advance":
            return self.risk(state) if action["type"] == "roll" else None
        with self.attempt(state):
            return self.risk(state.advance(action["move"]))

    def view(self, caused: Sequence[events.Event]) -> dict[str, Any]:
        state = self.game.state
        with self.attempt(state):
            snapshot = self.game.snapshot()
            # A bot needs no odds, and under hooks they cost a call for every roll.
            offered = [] if self.is_bot(state.player) else snapshot["legal_actions"]
            return {
                "snapshot": snapshot,
                "position": state.notation(),
                "bots": [self.is_bot(seat) for seat in range(state.rules.players)],
                "events": [event.to_dict() for event in caused],
                "chances": self.chances(),
                "offers": [{"action": each, "risk": self.risk_of(dict(each))} for each in offered],
            }

    def scene(self) -> dict[str, Any] | None:
        """The position and the dice that are to blame, in a form that asks no hook."""
        if self.trying is None:
            return None
        (state, dice), rules = self.trying, self.trying[0].rules
        return {
            "position": state.notation(),
            "dice": dice,
            "rolls": dice is not None and state.dice is None,
            "board": {"columns": [*rules.columns], "heights": rules.heights},
            "groups": groups_of(rules),
            "banked": list(map(dict, state.banked)),
            "markers": dict(state.markers),
            "claims": dict(state.claims),
            "mover": state.mover,
            "labels": [],
        }


class Host:
    """Answers ``start``, ``act`` (a person's action) and ``bot`` (one action of the Expert's)."""

    def __init__(self) -> None:
        self.table, self.source = Table(), ""

    def answer(self, request: str) -> str:
        details = json.loads(request)
        table = self.table
        table.printed, table.trying = Tail(), None
        serve = {"start": table.start, "act": table.act, "bot": table.ask_bot}[details.pop("do")]
        self.source = details.get("source", self.source)
        with printing_to(Tail()):  # hooks are also asked about what is only looked at
            try:
                answer = serve(**details)  # type: ignore[operator]
            except SlipError as slip:
                answer = {"slip": str(slip)}
            except BaseException as error:  # a house rule may even call sys.exit
                answer = {"error": describe(error, self.source) | {"scene": table.scene()}}
        return json.dumps(answer | {"printed": table.printed.lines()})
