"""What a game at the terminal says of each action."""

from collections.abc import Iterator, Sequence

from rich.text import Text

from .. import Phase, events
from ._output import move_text, plain, roll_text
from ._seats import Seat, colored


def report(caused: Sequence[events.Event], seats: Sequence[Seat]) -> Iterator[Text]:
    """Lines for the events of an action, or of a roll and what the player did with it."""
    line, roller, actor = Text(), None, None
    for event in caused:
        if isinstance(event, events.Busted):
            if event.player != actor:  # a draw or a rival's answer has settled it
                yield from [line] if line else []
                line = colored(seats, event.player).append(":")
            forgiven = event.state.phase is Phase.DECIDE
            line.append("  Bust, but forgiven!" if forgiven else "  Bust!", "bold red")
            roller = None
        elif isinstance(event, events.Drew):
            yield from [line] if line else []
            line = Text.assemble(f"Drawn for {plain(event.topic)}: ", (plain(event.answer), "bold"))
            roller = actor = None
        elif deed := _deed(event):
            if event.player == roller:
                line = Text.assemble(line, " and ", deed)
            else:
                yield from [line] if line else []
                line = Text.assemble(colored(seats, event.player), " ", deed)
            roller = event.player if isinstance(event, events.Rolled) else None
            actor = event.player
            if event.before.question:  # an answer may let a stop go ahead, or move any token
                for player in range(len(seats)):
                    if gains := _gains(event, player):
                        yield line
                        line, actor = (
                            Text.assemble(colored(seats, player), f" climbed{gains}"),
                            None,
                        )
    yield from [line] if line else []


def _deed(event: events.Event) -> Text | None:
    match event:
        case events.Rolled():
            return Text.assemble("rolled ", (roll_text(event.dice, event.state.rules), "bold"))
        case events.Advanced(move=()):
            return Text("passed")
        case events.Advanced():
            return Text.assemble("played ", (move_text(event.move), "bold"))
        case events.Chose():
            about = f" for {plain(asked.topic)}" if (asked := event.before.question) else ""
            return Text.assemble("chose ", (plain(event.choice), "bold"), about)
        case events.Stopped() if _plays_on(event):
            return Text("asked to stop" + ", and must play on" * (not event.state.question))
        case events.Stopped():
            return Text(f"stopped{_gains(event, event.player)}")
        case events.Forfeited() if asked := event.before.question:
            return Text.assemble("gave the default answer, ", (plain(asked.default), "bold"))
        case events.Forfeited():
            return Text("forfeited the turn")
        case events.Resigned():
            return Text("resigned")
        case events.ColumnClaimed():
            return Text(f"claimed column {event.column}!", "bold")
    return None


def _plays_on(event: events.Stopped) -> bool:
    """Whether a variant has held up the stop, or forbidden it."""
    after = event.state
    return bool(after.markers) and after.mover == event.player and not _gains(event, event.player)


def _gains(event: events.Event, player: int) -> str:
    gains = [
        f"{change.new - change.old} up on {change.column}"
        for change in event.changes
        if change.player == player and change.new > change.old
    ]
    return f": {', '.join(gains)}" if gains else ""
