"""A game at the terminal, question by question."""

import sys
import time
import zlib
from collections.abc import Sequence

from rich.console import Group
from rich.table import Table
from rich.text import Text

from .. import CantStopError, Phase, State, bots, events
from ._adviser import Adviser, ranking
from ._commentary import report
from ._keeping import Keeper
from ._menu import Menu
from ._output import Screen, board, explain, notation, plain, quote
from ._reading import read_path, tidy
from ._seats import Seat, colored

_HELP = {
    "r, roll": "roll the dice; or type real ones, such as 3 4 2 6",
    "a, b, c": "take that move or choice; or type it, such as 7+8",
    "s, stop": "keep this turn's climb, and end the turn",
    "Enter": "roll or move, when there is no other choice",
    "h, hint": "rank the options",
    "u, undo": "go back to the last question",
    "forfeit": "end the turn and lose its climb; or give a default answer",
    "resign [NAME]": "leave the game; the others play on",
    "board": "draw the board again, and give its notation",
    "save [FILE]": "keep the game in a file from now on",
    "q, quit": "save and leave",
}


class Quit(BaseException):
    """The person has left, or the input has ended."""


class Session:
    """Asks the people and the bots in turn. `players` has None in each person's seat."""

    def __init__(
        self,
        keeper: Keeper,
        seats: list[Seat],
        players: list[bots.Bot | None],
        adviser: Adviser,
        screen: Screen,
        *,
        real_dice: bool,
        delay: float,
    ) -> None:
        self.keeper, self.game = keeper, keeper.game
        self.seats, self.players, self.screen = seats, players, screen
        self.adviser, self.real_dice, self.delay = adviser, real_dice, delay
        self.drawn = False  # whether the screen shows this turn's board

    def run(self) -> None:
        if not self.game.state.is_over and (self.real_dice or not self._only_bots()):
            self.screen.print("Can't Stop. Type ? for help, h for a hint, q to quit.", style="dim")
        if not self.game.action_count:
            self._report(self.game.history)  # the opening's draws
        while not (state := self.game.state).is_over:
            if (bot := self.players[state.player]) is not None:
                self._bot_acts(bot, state)
            else:
                menu = Menu(state, real_dice=self.real_dice)
                self._show(menu)
                self._ask(menu)
        self._draw(state)

    def _only_bots(self) -> bool:
        resigned = self.game.state.resigned
        return all(seat.bot or player in resigned for player, seat in enumerate(self.seats))

    def _bot_acts(self, bot: bots.Bot, state: State) -> None:
        if state.phase is Phase.ROLL and self._only_bots():
            self._keep_up()
            self._draw(state)
        action = bots.decide(self._seeded(bot), state)
        rolls = action["type"] == "roll"
        if rolls and self.real_dice:
            return self._ask(Menu(state, real_dice=True, only_dice=True))
        caused = self.game.act(action)
        if rolls and self.game.state.phase is Phase.MOVE and self.game.state.player == state.player:
            caused += self.game.play_action(self._seeded(bot))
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
        self.drawn &= all(
            isinstance(event, events.Rolled) and not event.changes for event in caused
        )

    def _draw(self, state: State) -> None:
        names = [seat.name for seat in self.seats]
        self.screen.print(Group("", board(state, names, self.screen), ""))
        self.drawn = True

    def _show(self, menu: Menu) -> None:
        # A roll moves nothing, so the board above it still holds.
        if menu.state.dice is None or not self.drawn:
            self._draw(menu.state)
        if menu.letters:
            self.screen.print(menu.table())

    def _ask(self, menu: Menu) -> None:
        """Take answers until one changes the game."""
        self._keep_up()
        actions = self.game.action_count
        question = Text.assemble(
            colored(self.seats, menu.state.player), ": ", menu.question(), " > "
        )
        while self.game.action_count == actions:
            self.screen.print(question, end="", soft_wrap=True)
            answer = self._listen()
            try:
                if not self._command(answer, menu):
                    self._report(menu.play(answer, self.game))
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
            raise Quit
        return line.strip()

    def _command(self, answer: str, menu: Menu) -> bool:
        """Obey an answer that is not an action, and say whether it was one."""
        state, rest = menu.state, "".join(answer.split(maxsplit=1)[1:]).strip("\"'")
        match tidy(answer).split():
            case ["q" | "quit" | "exit"]:
                raise Quit
            case ["?" | "help"]:
                grid = Table.grid(padding=(0, 3), pad_edge=True)
                for keys, meaning in _HELP.items():
                    grid.add_row(Text(keys, "bold"), meaning)
                self.screen.print(grid)
            case ["h" | "hint"]:
                self.screen.print(ranking(state, self.adviser))
            case ["u" | "undo"]:
                self._undo()
            case ["board"]:
                self.drawn = False
                self._show(menu)
                self.screen.print(notation(state, self.screen))
            case _ if menu.offers(answer):  # "save it" may be a variant's choice
                return False
            case ["save", *_]:
                self._save(rest)
            case ["resign", *_]:
                self._resign(rest)
            case ["forfeit"]:
                if self.seats[state.player].bot:
                    raise CantStopError("only a person's turn can be forfeited")
                self._report(self.game.forfeit_turn())
            case _:
                return False
        return True

    def _resign(self, name: str) -> None:
        state = self.game.state
        playing = {seat.name: p for p, seat in enumerate(self.seats) if p not in state.resigned}
        if name:
            alike = [known for known in playing if tidy(known) == tidy(name)]
            meant = [playing[known] for known in ([name] if name in playing else alike)]
        else:  # a bot's turn is no reason to resign the bot
            meant = [] if self.seats[state.player].bot else [state.player]
        if len(meant) != 1:
            wrong = f"not {quote(name)}: " * bool(name)
            raise CantStopError(f"{wrong}type resign and one of {', '.join(playing)}")
        self._report(self.game.resign(meant[0]))

    def _undo(self) -> None:
        """Take back the last thing that a person typed, and what the bots did after it."""
        always_typed = ("resign", "roll") if self.real_dice else ("resign",)
        typed = [
            number
            for number, action in enumerate(self.game.actions)
            if action["type"] in always_typed
            or not self.seats[self.game.state_at(number).player].bot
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
