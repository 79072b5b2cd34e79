"""House rules, ready to pass in ``Rules(variants=[...])``.

Simulations and environments run a compiled twin of each, which plays the same games.
"""

from collections.abc import Sequence
from dataclasses import dataclass

from .. import InvalidRulesError, InvalidStateError, Phase, Rules, State, Variant
from .._base._errors import show
from .._core._core import interrupts
from .._core._types import Dice, Move
from .._core.hooks._variant import overrides
from ..kernel import Hooks
from . import _fields, _variants

__all__ = [
    "AdjacentColumns",
    "BustPenalty",
    "ClaimOnArrival",
    "ExtraTurn",
    "HeadStart",
    "SecondChance",
    "Teams",
    "UseAllMarkers",
]

_Winners = tuple[int, ...] | None
_HELD = "extra_turn.held"


@dataclass(frozen=True)
class ClaimOnArrival(Variant):
    """A column is claimed the moment a marker reaches its top, and a bust does not take it back.

    The marker is then free again. A claim that wins ends the game in the middle of the turn.

    >>> state = State(Rules(variants=[variants.ClaimOnArrival()])).replace(markers={2: 2})
    >>> state.roll((1, 1, 1, 1)).advance((2,)).claims
    {2: 0}
    """

    def after_advance(self, before: State, move: Move, after: State) -> State:
        tops = {c: h for c, h in after.markers.items() if h == after.rules.height(c)}
        if not tops:
            return after
        for column, top in tops.items():
            after = after.with_token(after.player, column, top)
        return after if after.phase is Phase.DECIDE else after.replace(phase=Phase.DECIDE)

    def __compiled__(self, rules: Rules) -> Hooks:
        return _variants.ClaimOnArrival()


@dataclass(frozen=True)
class BustPenalty(Variant):
    """A bust also moves the player's tokens back on the columns that held markers.

    A token may fall off the board. Where tokens cannot share a space (``occupied`` is ``"jump"``
    or ``"no_stop"``), it falls on to the next free one. A forgiven bust has no penalty.

    :param steps: how far each token falls, 0 to 99.

    >>> state = State(Rules(variants=[variants.BustPenalty(steps=2)]))
    >>> state = state.replace(banked=[{6: 5, 9: 4}, {}], markers={6: 7, 7: 1, 8: 1})
    >>> state.roll((1, 1, 1, 1)).banked[0]
    {6: 3, 9: 4}
    """

    steps: int = 1

    def __post_init__(self) -> None:
        object.__setattr__(self, "steps", _fields.number(self.steps, "steps"))

    def after_bust(self, before: State, dice: Dice, after: State) -> State:
        if _turn_goes_on(after):
            return after
        player, rules = before.player, after.rules
        rivals = [p for p in range(rules.players) if p != player and rules.occupied != "stack"]
        for column in before.markers.keys() & after.banked[player].keys() - after.claims.keys():
            height = after.token(player, column) - self.steps
            while height > 0 and any(after.token(rival, column) == height for rival in rivals):
                height -= 1
            after = after.with_token(player, column, height)
        return after

    def __compiled__(self, rules: Rules) -> Hooks:
        return _variants.BustPenalty(self.steps)


@dataclass(frozen=True)
class SecondChance(Variant):
    """Each player's first busts of the game are forgiven: the markers stay and the turn goes on.

    The player is back where they rolled from, whatever earlier variants made of the bust. A bust
    with no marker out loses nothing, so it passes the turn and is not counted.
    ``state.data["second_chance.0"]`` counts player 0's forgiven busts, once there is one.

    :param busts: how many are forgiven for each player, 0 to 99.

    >>> state = State(Rules(variants=[variants.SecondChance()])).replace(markers={2: 3})
    >>> state = state.roll((1, 1, 1, 1))
    >>> state.player, state.markers, state.can_stop
    (0, {2: 3}, True)
    """

    busts: int = 1

    def __post_init__(self) -> None:
        object.__setattr__(self, "busts", _fields.number(self.busts, "busts"))

    def after_bust(self, before: State, dice: Dice, after: State) -> State:
        key = f"second_chance.{before.player}"
        used = _recall(before, key, 0)
        if used >= self.busts or not before.markers or _turn_goes_on(after):
            return after
        return before.with_data({key: used + 1})

    def features(self, state: State, player: int, features: tuple[int, ...]) -> tuple[int, ...]:
        """For each player, from ``player`` on: how many busts will still be forgiven."""
        seats = [(player + place) % state.rules.players for place in range(state.rules.players)]
        used = [_recall(state, f"second_chance.{seat}", 0) for seat in seats]
        return (*features, *(max(self.busts - count, 0) for count in used))

    def __compiled__(self, rules: Rules) -> Hooks:
        keys = [f"second_chance.{player}" for player in range(rules.players)]
        return _variants.SecondChance(self.busts, keys)


@dataclass(frozen=True)
class HeadStart(Variant):
    """Chosen players begin with tokens on the board, as a handicap.

    A start that would reach the top ends one space short, so nothing is claimed. List the variant
    several times for uneven starts; a token takes the highest start that it is given.

    :param players: who gets the start; by default, the one who plays last.
    :param steps: the height of their tokens, 0 to 99.
    :param columns: where; by default, on every column.

    >>> start = variants.HeadStart(players=[1], steps=4, columns=[2, 7])
    >>> State(Rules(variants=[start])).banked
    ({}, {2: 2, 7: 4})
    """

    players: Sequence[int] | None = None
    steps: int = 1
    columns: Sequence[int] | None = None

    def __post_init__(self) -> None:
        object.__setattr__(self, "steps", _fields.number(self.steps, "steps"))
        if self.players is not None:
            object.__setattr__(self, "players", _fields.players(self.players))
        if self.columns is not None:
            object.__setattr__(self, "columns", _fields.columns(self.columns))

    def setup(self, state: State) -> State:
        rules = state.rules
        players = self.players or [(state.player - 1) % rules.players]
        columns = self.columns or rules.columns
        _fields.require(self, "player", players, range(rules.players))
        _fields.require(self, "column", columns, rules.columns)
        for player in players:
            for column in set(columns) - state.claims.keys():
                height = min(self.steps, rules.height(column) - 1)
                if height > state.token(player, column):
                    state = state.with_token(player, column, height)
        return state


@dataclass(frozen=True)
class ExtraTurn(Variant):
    """Claiming a column earns another turn: one, however many columns the turn claimed.

    With :class:`ClaimOnArrival`, the extra turn follows even if the turn ends in a bust.

    >>> State(Rules(variants=[variants.ExtraTurn()])).replace(markers={2: 3}).stop().player
    0
    """

    def after_advance(self, before: State, move: Move, after: State) -> State:
        # An earlier variant may have claimed in mid-turn, and a later one may be about to:
        # note what was held before the first such arrival. An answer may claim at any time.
        arrived = interrupts(after.rules) or any(c in after.claims for c in move)
        if self._looks_ahead(after.rules):
            arrived |= any(after.markers.get(c) == after.rules.height(c) for c in move)
        if not arrived or _HELD in after.data or not _turn_goes_on(after):
            return after
        return after.with_data({_HELD: len(_claimed(before, [before.player]))})

    def _looks_ahead(self, rules: Rules) -> bool:
        """Whether another variant follows this one, or its equal."""
        return self in rules.variants[:-1]

    def after_stop(self, before: State, after: State) -> State:
        return _earned(before, after)

    def after_bust(self, before: State, dice: Dice, after: State) -> State:
        return _earned(before, after)

    def after_choice(self, before: State, choice: str, after: State) -> State:
        """A choice that ends the turn earns another as a stop would."""
        began_with_it = before.phase is Phase.ROLL and after.player == before.player
        return after if began_with_it else _earned(before, after)

    def after_turn(self, before: State, after: State) -> State:
        """A forfeited turn earns nothing."""
        if after.phase is not Phase.ROLL or _HELD not in after.data:
            return after
        return after.without_data(_HELD)

    def features(self, state: State, player: int, features: tuple[int, ...]) -> tuple[int, ...]:
        """Whether the turn under way has claimed a column already."""
        held = len(_claimed(state, [state.player]))
        return (*features, int(held > _recall(state, _HELD, held)))

    def __compiled__(self, rules: Rules) -> Hooks:
        return _variants.ExtraTurn(_HELD, self._looks_ahead(rules))


@dataclass(frozen=True)
class AdjacentColumns(Variant):
    """The columns that win must stand side by side on the board, all in one row.

    With :class:`Teams`, partners build the row together. A full board with no row is a draw.

    >>> state = State(Rules(variants=[variants.AdjacentColumns()]))
    >>> state.replace(banked=[{2: 3, 3: 5, 12: 3}, {}]).is_over
    False
    >>> state.replace(banked=[{2: 3, 3: 5, 4: 7}, {}]).winners
    (0,)
    """

    def outcome(self, state: State, winners: _Winners) -> _Winners:
        length, columns = state.rules.columns_to_win, state.rules.columns
        for side in _sides(state.rules):
            held = {columns.index(column) for column in _claimed(state, side)}
            if any(held.issuperset(range(first, first + length)) for first in held):
                return side
        return _last_side(state) or (None if winners else winners)

    def __compiled__(self, rules: Rules) -> Hooks:
        return _variants.AdjacentColumns(_sides(rules))


@dataclass(frozen=True)
class UseAllMarkers(Variant):
    """No stopping while a marker can still be placed, even to win.

    A free marker that no roll could place, as when the other columns are claimed, does not count.

    >>> state = State(Rules(variants=[variants.UseAllMarkers()]))
    >>> state.replace(markers={6: 1, 7: 1}).can_stop
    False
    """

    def may_stop(self, state: State, allowed: bool) -> bool:
        markers = state.markers
        if not allowed or len(markers) == state.rules.markers:
            return allowed
        moves = (move for dice, _ in state.rules.rolls for move in state.legal_moves(dice))
        return all(column in markers for move in moves for column in move)

    def __compiled__(self, rules: Rules) -> Hooks | None:
        # The twin knows which columns the dice can reach, but not what a `moves` hook will allow.
        return None if overrides(rules.variants, "moves") else _variants.UseAllMarkers(rules)


@dataclass(frozen=True)
class Teams(Variant):
    """Partners' claims count together, and they win together.

    In all else partners are rivals: each has their own tokens, and a claim closes a column to both.
    The last team left wins, once all the other players have resigned.

    :param teams: the players of each team; anyone left out plays alone. By default the even seats
        play the odd seats.

    >>> state = State(Rules(players=4, variants=[variants.Teams([(0, 1), (2, 3)])]))
    >>> state.replace(banked=[{2: 3}, {3: 5, 12: 3}, {}, {}]).winners
    (0, 1)
    """

    teams: Sequence[Sequence[int]] | None = None

    def __post_init__(self) -> None:
        if self.teams is not None:
            object.__setattr__(self, "teams", _fields.teams(self.teams))

    def outcome(self, state: State, winners: _Winners) -> _Winners:
        rules = state.rules
        sides = _sides(rules)
        if winners:
            return tuple(sorted(p for side in sides if set(side) & set(winners) for p in side))
        if _any_columns_win(rules):
            for side in sides:
                if len(_claimed(state, side)) >= rules.columns_to_win:
                    return side
        return _last_side(state) or winners

    def _partners(self, rules: Rules) -> list[tuple[int, ...]]:
        """The engine makes these win together, whichever variant names the winner."""
        return _sides(rules)

    def __compiled__(self, rules: Rules) -> Hooks:
        return _variants.Teams(_sides(rules), _any_columns_win(rules))


def _turn_goes_on(state: State) -> bool:
    return state.phase in (Phase.DECIDE, Phase.MOVE, Phase.CHOOSE)


def _earned(before: State, after: State) -> State:
    """Hand the dice back, if the turn that is ending has claimed a column."""
    noted = _HELD in before.data or _HELD in after.data
    if after.phase is Phase.ROLL and not noted and after.claims == before.claims:
        return after
    held = len(_claimed(before, [before.player]))
    if after.phase is Phase.CHOOSE and _HELD not in after.data:  # the choice ends the turn
        return after.with_data({_HELD: held})
    if _turn_goes_on(after):
        return after
    earned = len(_claimed(after, [before.player])) > _recall(before, _HELD, held)
    return after.without_data(_HELD).replace(player=before.player if earned else after.player)


def _any_columns_win(rules: Rules) -> bool:
    return not any(isinstance(variant, AdjacentColumns) for variant in rules.variants)


def _last_side(state: State) -> _Winners:
    """The one side that is left, once all the others have resigned."""
    if not state.resigned:
        return None
    sides = _sides(state.rules)
    left = [side for side in sides if not set(side) <= set(state.resigned)]
    return left[0] if len(left) == 1 < len(sides) else None


def _claimed(state: State, players: Sequence[int]) -> set[int]:
    return {column for column, owner in state.claims.items() if owner in players}


def _sides(rules: Rules) -> list[tuple[int, ...]]:
    """The groups of players that win together: the teams, and everyone else alone."""
    seats = range(rules.players)
    found = [variant for variant in rules.variants if isinstance(variant, Teams)]
    if len(found) > 1:
        raise InvalidRulesError("Teams is listed more than once; give one Teams all the teams")
    teams = [tuple(t) for v in found for t in v.teams or (seats[::2], seats[1::2]) if t]
    partnered = [player for team in teams for player in team]
    if found:
        _fields.require(found[0], "player", partnered, seats)
    return teams + [(player,) for player in seats if player not in partnered]


def _recall(state: State, key: str, default: int) -> int:
    """A count from ``state.data``, which may have come from a file."""
    count = state.data.get(key, default)
    if type(count) is not int or count < 0:
        raise InvalidStateError(f"data[{key!r}] must be a count, not {show(count)}")
    return count
