"""What a game at the terminal says: each action, and the choices that a roll offers."""

from collections.abc import Iterator, Sequence
from string import ascii_lowercase

from rich.table import Table
from rich.text import Text

from .. import Move, Phase, State, events
from ._output import move_text, percent
from ._seats import Seat, colored


def report(caused: Sequence[events.Event], seats: Sequence[Seat]) -> Iterator[Text]:
    """Lines for the events of an action, or of a roll and its move."""
    line = Text()
    for event in caused:
        name = colored(seats, event.player)
        match event:
            case events.Rolled():
                line = Text.assemble(name, " rolled ", _dice(event.dice))
            case events.Advanced():
                start = (line, " and") if line else (name,)
                line = Text.assemble(*start, " played ", (move_text(event.move), "bold"))
            case events.Busted():
                forgiven = event.state.phase is Phase.DECIDE
                line.append("  Bust, but forgiven!" if forgiven else "  Bust!", "bold red")
            case events.Stopped():
                line = Text.assemble(name, " stopped", _gains(event))
            case events.ColumnClaimed():
                yield line
                line = Text.assemble(name, (f" claimed column {event.column}!", "bold"))
    yield line


def lettered(state: State) -> dict[str, Move]:
    """The legal moves by letter, since a number is always a column."""
    moves = dict.fromkeys(move for pairing in state.pairings() for move in pairing.moves)
    return dict(zip(ascii_lowercase, moves, strict=False))


def choices(state: State) -> Table:
    """Each pairing with its dice, its moves, and what each move leads to."""
    letters = {move: letter for letter, move in lettered(state).items()}
    grid = Table.grid(padding=(0, 3), pad_edge=True)
    for pairing in dict.fromkeys(state.pairings()):
        dice = Text("  ").join(_dice(pair, "") for pair in pairing.dice)
        if not pairing.moves:
            grid.add_row("", move_text(pairing.sums), dice.plain, "cannot be played", style="dim")
        for move in pairing.moves:
            label = Text(move_text(move), "bold")
            grid.add_row(Text(letters[move], "bold cyan"), label, dice, _outlook(state, move))
    return grid


def risk(state: State) -> Text:
    chance = state.bust_probability()
    color = "green" if chance < 0.15 else "yellow" if chance < 0.3 else "red"
    return Text.assemble("bust chance ", (percent(chance), color))


def _outlook(state: State, move: Move) -> Text:
    after = state.advance(move)
    if after.is_over:
        return Text("ends the game", "bold")
    outlook = Text.assemble("then ", risk(after))
    tops = [
        column
        for column in sorted(set(move))
        if column in after.claims or after.markers.get(column) == state.rules.height(column)
    ]
    if tops:
        outlook.append(f", tops {' and '.join(map(str, tops))}", "bold")
    return outlook


def _dice(dice: Sequence[int], style: str = "bold") -> Text:
    return Text("".join(f"[{die}]" for die in dice), style)


def _gains(event: events.Stopped) -> str:
    gains = [
        f"{change.new - change.old} up on {change.column}"
        for change in event.changes
        if change.player == event.player and change.new > change.old
    ]
    return f": {', '.join(gains)}" if gains else ""
