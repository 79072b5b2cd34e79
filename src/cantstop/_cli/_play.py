"""``cantstop play``: a game at the terminal."""

import sys
import time
import zlib
from argparse import Namespace
from collections.abc import Sequence
from contextlib import suppress

from rich.console import Group
from rich.table import Table
from rich.text import Text

from .. import CantStopError, Game, Phase, State, bots, events
from ._advice import ranking
from ._commentary import choices, lettered, report, risk
from ._keeping import Keeper
from ._output import Screen, board, explain, notation, plain, quote
from ._reading import RULE_FLAGS, load_game, read_dice, read_numbers, read_path, read_rules, tidy
from ._seats import BOTS, Seat, colored, read_seats, recall, remember

_HELP = {
    "r, roll": "roll the dice; or type four real ones, such as 3 4 2 6",
    "a, b, c": "play that move; or type its columns, such as 7+8",
    "s, stop": "keep this turn's climb, and end the turn",
    "Enter": "roll or move, when there is no other choice",
    "h, hint": "rank the options",
    "u, undo": "go back to the last question",
    "board": "draw the board again, and give its notation",
    "save [FILE]": "keep the game in a file from now on",
    "q, quit": "save and leave",
}


def play(arguments: Namespace, screen: Screen) -> None:
    if arguments.resume:
        if any(getattr(arguments, flag) is not None for flag in ("seed", *RULE_FLAGS)):
            raise CantStopError("a saved game has its own rules and seed: give none with --resume")
        game = load_game(arguments.resume)
        seats, real_dice = recall(game)
        if len(arguments.operands) not in (0, len(seats)):
            raise CantStopError(f"the saved game has {len(seats)} seats: name them all, or none")
        seats = read_seats(arguments.operands) or seats
    else:
        seats, real_dice = read_seats(arguments.operands or ["You", "expert"]), False
        game = Game(read_rules(arguments, len(seats)), seed=arguments.seed)

    real_dice = real_dice or arguments.real_dice
    remember(game, seats, real_dice)
    keeper = Keeper(game, arguments.resume)
    if arguments.save:
        keeper.save_as(arguments.save)
    delay = 0.6 * screen.is_terminal if arguments.delay is None else arguments.delay
    with keeper.guard(), suppress(EOFError):
        _Session(keeper, seats, screen, real_dice, delay).run()


class _Session:
    """Asks the people and the bots in turn. Quitting is an EOFError, as the end of input is."""

    def __init__(
        self, keeper: Keeper, seats: list[Seat], screen: Screen, real_dice: bool, delay: float
    ) -> None:
        self.keeper, self.game = keeper, keeper.game
        self.seats, self.screen = seats, screen
        self.real_dice, self.delay = real_dice, delay
        self.bots = {seat.bot: BOTS[seat.bot]() for seat in seats if seat.bot}
        self.watching = all(seat.bot for seat in seats)
        self.drawn = False  # whether the screen shows this turn's board

    def run(self) -> None:
        if not self.game.state.is_over and (self.real_dice or not self.watching):
            self.screen.print("Can't Stop. Type ? for help, h for a hint, q to quit.", style="dim")
        while not (state := self.game.state).is_over:
            if bot := self.seats[state.player].bot:
                self._bot_acts(self.bots[bot], state)
            else:
                self._show(state)
                self._ask(state, only_roll=False)
        self._draw(state)

    def _bot_acts(self, bot: bots.Bot, state: State) -> None:
        if self.watching and state.phase is Phase.ROLL:
            self._keep_up()
            self._draw(state)
        caused: tuple[events.Event, ...] = ()
        if state.can_stop and self._seeded(bot).should_stop(state):
            caused = self.game.stop()
        elif state.can_roll and self.real_dice:
            return self._ask(state, only_roll=True)
        else:
            caused = self.game.roll() if state.can_roll else ()
            if (rolled := self.game.state).phase is Phase.MOVE:
                caused += self.game.advance(self._seeded(bot).choose_move(rolled))
        self._report(caused)
        time.sleep(self.delay)

    def _seeded(self, bot: bots.Bot) -> bots.Bot:
        """Take a random bot's luck from the game, so that seeds, undo and resume all repeat it."""
        if not isinstance(bot, bots.Random):
            return bot
        moment = f"{self.game.action_count} {self.game.state.notation()}"
        return bots.Random(seed=zlib.crc32(moment.encode()))

    def _report(self, caused: Sequence[events.Event]) -> None:
        for line in report(caused, self.seats):
            self.screen.print(line)

    def _draw(self, state: State) -> None:
        names = [seat.name for seat in self.seats]
        self.screen.print(Group("", board(state, names, self.screen), ""))
        self.drawn = True

    def _show(self, state: State) -> None:
        # A roll moves nothing, so the board above it still holds.
        if state.phase is not Phase.MOVE or not self.drawn:
            self._draw(state)
        if state.phase is Phase.MOVE:
            self.screen.print(choices(state))

    def _ask(self, state: State, *, only_roll: bool) -> None:
        """Take answers until one changes the game."""
        self._keep_up()
        actions = self.game.action_count
        while self.game.action_count == actions:
            self.screen.print(self._question(state, only_roll), end="", soft_wrap=True)
            answer = self._listen()
            try:
                if not self._command(answer, state):
                    self._report(self._action(answer, state, only_roll))
            except CantStopError as error:
                self.screen.print(explain(error), style="yellow")

    def _keep_up(self) -> None:
        try:
            self.keeper.keep_up()
        except OSError as error:
            self.screen.print(f"cannot save: {explain(error)}", style="yellow")

    def _listen(self) -> str:
        line = ""
        try:
            line = sys.stdin.readline() if sys.stdin else ""
        finally:
            if not line.endswith("\n") or not sys.stdin.isatty():  # else the terminal echoed it
                self.screen.print(plain(line.strip())[:40])
        if not line:
            raise EOFError
        return line.strip()

    def _question(self, state: State, only_roll: bool) -> Text:
        name = colored(self.seats, state.player)
        if state.phase is Phase.MOVE:
            letters = ", ".join(lettered(state))
            return Text.assemble(name, f": move ({letters if letters != 'a' else 'Enter'}) > ")
        if state.can_stop and not only_roll:
            asked = "four dice, or (s)top" if self.real_dice else "(r)oll or (s)top"
        else:
            asked = "four dice" if self.real_dice else "roll (Enter)"
        return Text.assemble(name, ": ", risk(state), f"; {asked} > ")

    def _action(self, answer: str, state: State, only_roll: bool) -> Sequence[events.Event]:
        word = tidy(answer)
        has_digits = any(c.isdigit() for c in word)
        may_stop = state.can_stop and not only_roll
        if state.phase is Phase.MOVE:
            moves = lettered(state)
            if word in moves or (not word and len(moves) == 1):
                return self.game.advance(moves[word or "a"])
            if has_digits:
                return self.game.advance(read_numbers(answer, "a move", "7+8"))
            expected = f"choose a move by its letter ({', '.join(moves)}) or its columns"
        elif has_digits:
            return self.game.roll(read_dice(answer, state.rules.sides))
        elif word in ("s", "stop") and not only_roll:
            return self.game.stop()
        elif self.real_dice:
            expected = "type the four dice" + ", or s to stop" * may_stop
        elif word in ("r", "roll") or not (word or may_stop):
            return self.game.roll()
        else:
            expected = "type r to roll" + " or s to stop" * may_stop
        raise CantStopError(f"{f'not {quote(answer)}: ' if word else ''}{expected}; ? for help")

    def _command(self, answer: str, state: State) -> bool:
        """Obey an answer that is not an action, and say whether it was one."""
        match tidy(answer).split():
            case ["q" | "quit" | "exit"]:
                raise EOFError
            case ["?" | "help"]:
                grid = Table.grid(padding=(0, 3), pad_edge=True)
                for keys, meaning in _HELP.items():
                    grid.add_row(Text(keys, "bold"), meaning)
                self.screen.print(grid)
            case ["h" | "hint"]:
                self.screen.print(ranking(state))
            case ["u" | "undo"]:
                self._undo()
            case ["board"]:
                self.drawn = False
                self._show(state)
                self.screen.print(notation(state, self.screen))
            case ["save", *_]:
                self._save("".join(answer.split(maxsplit=1)[1:]).strip("\"'"))
            case _:
                return False
        return True

    def _undo(self) -> None:
        """Take back the last thing that a person typed, and what the bots did after it."""
        kinds = (events.Rolled, events.Advanced, events.Stopped)
        actions = [event for event in self.game.history if isinstance(event, kinds)]
        typed = [
            number
            for number, event in enumerate(actions)
            if not self.seats[event.player].bot
            or (self.real_dice and isinstance(event, events.Rolled))
        ]
        if not typed:
            raise CantStopError("there is nothing to undo")
        while self.game.action_count > typed[-1]:
            self.game.undo()
        self.screen.print("Taken back.")
        self.drawn = False

    def _save(self, name: str) -> None:
        try:
            if name:
                self.keeper.save_as(read_path(name))
            else:
                self.keeper.save()
        except OSError as error:
            raise CantStopError(f"cannot save: {explain(error)}") from error
        self.screen.print(plain(f"Saved in {self.keeper.path}, and kept up to date from now on."))
