"""What a person at the terminal may do: the list, the question, and what an answer means."""

from collections.abc import Iterator
from itertools import count, product

from rich.table import Table
from rich.text import Text

from .. import CantStopError, Game, Move, Phase, State, events
from .._core._core import dice_groups
from ._output import dice_text, move_text, percent, plain, quote
from ._reading import dice_example, read_dice, read_numbers, squeeze, tidy

_LETTERS = "abcdefgijklmnoptvwxyz"  # h, q, r, s and u are answers already
_DICE = {2: "two dice", 3: "three dice", 4: "four dice", 5: "five dice", 6: "six dice"}
_NEXT = {Phase.MOVE: "another move", Phase.CHOOSE: "a choice", Phase.CHANCE: "a draw"}
_MOST_SPELT_OUT = 6


class Menu:
    """The options in one position. With `only_dice`, a bot is rolling and a person types for it."""

    def __init__(self, state: State, *, real_dice: bool, only_dice: bool = False) -> None:
        self.state, self.real_dice = state, real_dice
        self.may_stop = state.can_stop and not only_dice
        self.choices = () if only_dice else state.choices()
        self.pairings = list(dict.fromkeys(state.pairings()))
        paired = [move for pairing in self.pairings for move in pairing.moves]
        self.moves = list(dict.fromkeys([*paired, *state.legal_moves()]))
        # Letters, since a number is always a column.
        listed: list[Move | str] = [*self.moves, *self.choices]
        taken = set(map(squeeze, self.choices))  # a choice that is named "b" keeps that answer
        free = (letter for letter in _letters() if letter not in taken)
        self.letters = dict(zip(listed, free, strict=False))

    def table(self) -> Table:
        """Each move with its dice and what it leads to, and then the choices."""
        grid = Table.grid(padding=(0, 3), pad_edge=True)
        for _ in range(4 if self.moves else 3):
            grid.add_column(overflow="fold")
        few = len(self.pairings) <= 3  # so each is shown, though it adds no move
        unlisted = dict.fromkeys(self.moves)
        for pairing in self.pairings:
            dice = "  ".join(map(dice_text, pairing.dice))
            if few and not pairing.moves:
                grid.add_row("", move_text(pairing.sums), dice, "cannot be played", style="dim")
            for move in pairing.moves:
                if few or move in unlisted:
                    unlisted.pop(move, None)
                    grid.add_row(*self._heading(move), dice, _outlook(self.state, move))
        for move in unlisted:
            grid.add_row(*self._heading(move), "", _outlook(self.state, move))
        for choice in self.choices:
            grid.add_row(*self._heading(choice), _sequel(self.state, choice))
        return grid

    def question(self) -> Text:
        letters = self._listed_letters()
        if not self.state.can_roll:
            verb = "move" if self.moves else "choose"
            if asked := self.state.question:
                verb = f"{plain(asked.topic)}? choose"
            return Text(f"{verb} ({letters if len(self.letters) > 1 else 'Enter'})")
        if self.real_dice:
            wanted = self._dice() + ", or (s)top" * self.may_stop
        elif self.may_stop:
            wanted = "(r)oll or (s)top"
        else:
            wanted = "(r)oll" if letters else "roll (Enter)"
        return Text.assemble(
            _risk(self.state), f"; {wanted}", f", or choose ({letters})" * bool(letters)
        )

    def offers(self, answer: str) -> bool:
        return self._picked(answer) is not None

    def play(self, answer: str, game: Game) -> tuple[events.Event, ...]:
        """Do what an answer says. The game itself explains an illegal move, roll or stop."""
        word, can_roll = tidy(answer), self.state.can_roll
        if (picked := self._picked(answer)) is not None:
            return game.choose(picked) if isinstance(picked, str) else game.advance(picked)
        if any(c.isdigit() for c in word) and self.moves:
            return game.advance(read_numbers(answer, "a move", "7+8"))
        if any(c.isdigit() for c in word) and can_roll:
            return game.roll(read_dice(answer, self.state.rules))
        if word in ("s", "stop") and can_roll and self.may_stop == self.state.can_stop:
            return game.stop()
        forced = not (word or self.may_stop or self.letters)
        if can_roll and not self.real_dice and (word in ("r", "roll") or forced):
            return game.roll()
        raise CantStopError(f"{f'not {quote(answer)}: ' * bool(word)}{self._advice()}; ? for help")

    def _picked(self, answer: str) -> Move | str | None:
        """The listed option that an answer names, if any."""
        word = tidy(answer)
        if not word:
            return (
                next(iter(self.letters)) if len(self.letters) == 1 > self.state.can_roll else None
            )
        names: dict[str, Move | str] = {move_text(move): move for move in self.moves}
        names |= {letter: option for option, letter in self.letters.items()}
        if word in names or (self.state.can_roll and word in ("r", "roll", "s", "stop")):
            return names.get(word)
        alike = [choice for choice in self.choices if squeeze(choice) == squeeze(word)]
        return answer if answer in alike else alike[0] if len(alike) == 1 else None

    def _advice(self) -> str:
        letters = self._listed_letters()
        if self.state.phase is Phase.CHOOSE:
            return f"choose by letter ({letters}) or by name"
        if self.moves:
            return f"choose a move by its letter ({letters}) or its columns"
        if self.real_dice:
            advice = f"type the {self._dice()}" + ", or s to stop" * self.may_stop
        else:
            advice = "type r to roll" + " or s to stop" * self.may_stop
        return advice + f", or choose {letters}" * bool(letters)

    def _dice(self) -> str:
        sizes = dice_groups(self.state.rules)
        return _DICE[sum(sizes)] + f", as {dice_example(self.state.rules)}" * (len(sizes) > 1)

    def _listed_letters(self) -> str:
        letters = list(self.letters.values())
        few = len(letters) <= _MOST_SPELT_OUT
        return ", ".join(letters) if few else f"{letters[0]} to {letters[-1]}"

    def _heading(self, option: Move | str) -> tuple[Text, Text]:
        name = plain(option) if isinstance(option, str) else move_text(option)
        return Text(self.letters[option], "bold cyan"), Text(name, "bold")


def _letters() -> Iterator[str]:
    return ("".join(word) for length in count(1) for word in product(_LETTERS, repeat=length))


def _risk(state: State) -> Text:
    chance = state.bust_probability()
    color = "green" if chance < 0.15 else "yellow" if chance < 0.3 else "red"
    return Text.assemble("bust chance ", (percent(chance), color))


def _sequel(state: State, answer: str) -> str:
    """What becomes of the dice that wait for an answer, since no moves are listed beside it."""
    if not (state.question and state.dice) or len(state.choices()) > _MOST_SPELT_OUT:
        return ""
    after = state.choose(answer)
    if after.is_over:
        return "ends the game"
    if after.mover != state.mover or after.phase is Phase.ROLL:
        return "ends the turn"
    if moves := after.legal_moves():
        return f"then {' or '.join(map(move_text, moves))}" * (len(moves) <= _MOST_SPELT_OUT)
    return "then a roll" * after.can_roll


def _outlook(state: State, move: Move) -> Text:
    after = state.advance(move)
    if after.is_over:
        return Text("ends the game", "bold")
    if after.mover != state.mover or after.phase is Phase.ROLL:
        outlook = Text("ends the turn")
    elif after.can_roll:
        outlook = Text.assemble("then ", _risk(after))
    else:
        outlook = Text(f"then {_NEXT[after.phase]}")
    tops = [
        column
        for column in sorted(set(move))
        if column in after.claims or after.markers.get(column) == state.rules.height(column)
    ]
    if tops:
        outlook.append(f", tops {' and '.join(map(str, tops))}", "bold")
    return outlook
