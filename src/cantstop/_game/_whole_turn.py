"""A bot's whole turn at a table."""

from .._base._errors import IllegalActionError, show
from .._core._core import State
from .._play._play import MAX_TURN_ACTIONS, Player
from ..events import Event
from ._game import action_events, ends_turn
from ._listeners import Listeners, settle
from ._record import Record, Step

# Events take several times the time and memory of their steps. So after this many actions they
# are made for listeners alone, until the turn proves to have an end.
_LONG_TURN = 1000


def play_whole_turn(record: Record, listeners: Listeners, player: Player) -> tuple[Event, ...]:
    events: list[Event] = []
    untold: list[tuple[State, Step]] = []
    failures: list[Exception] = []
    seat = record.state.player
    try:
        for count in range(MAX_TURN_ACTIONS):
            index, before, step = len(record.steps), record.state, record.decided_by(player)
            caused = action_events(before, step) if listeners or count < _LONG_TURN else ()
            record.steps.append(step)
            if count < _LONG_TURN:
                events += caused
            else:
                untold.append((before, step))
            if caused:
                failures += listeners.deliver(caused)
            if ends_turn(before, step) or record.state.player != seat:
                break
            if caused and _listeners_ended_turn(record, index, step):
                break
        else:
            raise IllegalActionError(
                f"the turn has not ended in {MAX_TURN_ACTIONS:,} actions, and may be endless",
                "limit",
            )
    except Exception as error:
        if failures:
            error.add_note(f"before this, listeners raised {show(failures)}")
        raise
    for before, step in untold:
        events += action_events(before, step)
    return settle(tuple(events), failures)


def _listeners_ended_turn(record: Record, index: int, step: Step) -> bool:
    """Whether the turn ended in what listeners did, or undid, on hearing of a step."""
    later = range(index + 1, len(record.steps))
    if record.state is not step[2] and not later and _is_other_turn(step[2], record.state):
        return True
    return any(ends_turn(record.state_before(n), record.steps[n]) for n in later)


def _is_other_turn(played: State, restored: State) -> bool:
    """Whether undoing has gone back to the beginning of the turn, or further."""
    return restored.mover != played.mover or (restored.phase == "roll" and played.phase != "roll")
