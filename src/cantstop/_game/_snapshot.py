"""A game as a client sees it, in one piece."""

from .._core._core import State, dice_groups
from .._formats._data import listed
from .._formats._json_types import Action, SnapshotDict
from .._formats._status import status_of


def snapshot_of(state: State, action_count: int) -> SnapshotDict:
    rules, status = state.rules, status_of(state)
    actions: list[Action] = [{"type": "advance", "move": list(move)} for move in status["moves"]]
    if status["can_roll"]:
        actions.append({"type": "roll"})
    if status["can_stop"]:
        actions.append({"type": "stop"})
    actions += [{"type": "choose", "choice": choice} for choice in status["choices"]]
    return {
        "action_count": action_count,
        "board": {
            "players": rules.players,
            "columns": list(rules.columns),
            "heights": list(rules.heights),
            "markers": rules.markers,
            "columns_to_win": rules.columns_to_win,
            "occupied": rules.occupied,
            "dice": list(dice_groups(rules)),
            "sides": rules.sides,
            "variants": [variant.variant_id for variant in rules.variants],
        },
        "banked": [{str(column): own[column] for column in own} for own in state.banked],
        "markers": {str(column): height for column, height in state.markers.items()},
        **status,
        "pairings": [
            {"dice": listed(dice), "sums": list(sums), "moves": listed(moves)}
            for dice, sums, moves in state.pairings()
        ],
        "legal_actions": actions,
    }
