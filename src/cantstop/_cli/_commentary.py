"""What a game at the terminal says of each action."""

from collections.abc import Iterator, Sequence

from rich.text import Text

from .. import Phase, events
from ._output import dice_text, move_text, plain
from ._seats import Seat, colored


def report(caused: Sequence[events.Event], seats: Sequence[Seat]) -> Iterator[Text]:
    """Lines for the events of an action, or of a roll and what the player did with it."""
    line, roller = Text(), None
    for event in caused:
        if isinstance(event, events.Busted):
            forgiven = event.state.phase is Phase.DECIDE
            line.append("  Bust, but forgiven!" if forgiven else "  Bust!", "bold red")
            roller = None
        elif deed := _deed(event):
            if event.player == roller:
                line = Text.assemble(line, " and ", deed)
            else:
                yield from [line] if line else []
                line = Text.assemble(colored(seats, event.player), " ", deed)
            roller = event.player if isinstance(event, events.Rolled) else None
    yield line


def _deed(event: events.Event) -> Text | None:
    match event:
        case events.Rolled():
            return Text.assemble("rolled ", (dice_text(event.dice), "bold"))
        case events.Advanced(move=()):
            return Text("passed")
        case events.Advanced():
            return Text.assemble("played ", (move_text(event.move), "bold"))
        case events.Chose():
            return Text.assemble("chose ", (plain(event.choice), "bold"))
        case events.Stopped():
            return Text(f"stopped{_gains(event)}")
        case events.Forfeited():
            return Text("forfeited the turn")
        case events.Resigned():
            return Text("resigned")
        case events.ColumnClaimed():
            return Text(f"claimed column {event.column}!", "bold")
    return None


def _gains(event: events.Stopped) -> str:
    gains = [
        f"{change.new - change.old} up on {change.column}"
        for change in event.changes
        if change.player == event.player and change.new > change.old
    ]
    return f": {', '.join(gains)}" if gains else ""
