"""What the page is told of a game. The library works all of it out."""

from typing import Any

import seats

from cantstop import Dice, Game, IllegalActionError, State, analysis, events


def table(game: Game, token: str, after: int) -> dict[str, Any]:
    return {
        "names": seats.names(game),  # never the tokens
        "you": seats.acting(game, token),
        "yours": seats.held(game, token),
        "started": game.notes.get("started"),
        "seen": game.action_count,
        "events": [_event(event) for event in game.history[after:]],
        "snapshot": game.snapshot(),
        "risk": _risk(game.state),
        "choices": _choices(game.state),
        "stop": _stop(game.state),
    }


def decision(judged: analysis.Decision) -> dict[str, Any]:
    return {**judged.to_dict(), "position": Game(judged.state).snapshot()}


def _event(event: events.Event) -> dict[str, Any]:
    if isinstance(event, events.Rolled) and not event.moves:  # show what makes it a bust
        return {**event.to_dict(), "choices": _choices(event.before, event.dice)}
    return {**event.to_dict()}


def _risk(state: State) -> float | None:
    return state.bust_probability() if state.can_roll else None


def _choices(state: State, bust: Dice | None = None) -> list[dict[str, Any]]:
    """The ways to pair the dice: how risky each move leaves the next roll, or why there is none."""
    distinct = {pairing.sums: pairing for pairing in state.pairings(bust)}
    return [
        {
            "dice": dice,
            "moves": [{"move": move, "risk": _risk(state.advance(move))} for move in moves],
            "why": {
                column: refusal.cause
                for column in sums
                if not moves and (refusal := state.why_not([column], bust))
            },
        }
        for dice, sums, moves in distinct.values()
    ]


def _stop(state: State) -> str:
    """What stopping would do, or the cause that forbids it."""
    try:
        after = state.stop()
    except IllegalActionError as refusal:
        return refusal.cause
    if after.is_over:
        return "wins" if state.mover in after.winners else "ends"
    while after.question and after.question.player is not None:
        after = after.choose(after.question.default)
    return "may_win" if state.mover in after.winners else "keeps"
