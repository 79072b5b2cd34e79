"""A first look at some rules: careless games show what the data holds, and how games end."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from itertools import combinations
from math import ceil, comb, fsum, sqrt
from random import Random
from typing import Any, TypeVar

from ..._core._core import Rules, State, _pending, dice_groups, sorted_dice, turn_has_ended
from ..._core._phase import Phase
from ..network._network import are_routes, changes_goal, is_symmetric, needs_hooks
from ..network.architecture import Architecture
from .vocabulary import Vocabulary, within_reason

MAX_TURNS = 10_000  # as in `simulate`
MOST_TRIALS = 20_000  # of sets of columns, for each player
MOST_ACTIONS = 100_000
_Action = tuple[str, tuple[Any, ...]]  # a method of State, and its arguments
_Item = TypeVar("_Item")


class Survey:
    """What some games showed. They take about `actions` actions, or more while data is new."""

    def __init__(self, rules: Rules, seed: int, actions: int) -> None:
        self.rules = rules
        self.endings: list[State] = []
        self.longest = 0  # of the games that ended, in turns
        self.vocabulary = Vocabulary()
        self._lopsided = not is_symmetric(rules)
        self._random = Random(seed).random  # the one method that is the same in every Python
        done = 0
        while done < actions:
            size = self.vocabulary.size
            done += self._play(min(max(actions - done, 1000), 5 * MAX_TURNS))
            if self.vocabulary.size > size:
                actions = max(actions, min(3 * done, MOST_ACTIONS))

    @property
    def max_turns(self) -> int:
        """When to give a game up. Endless ones would otherwise crowd out all the others."""
        return min(max(200, 5 * self.longest), MAX_TURNS) if self.endings else MAX_TURNS

    def architecture(self, goal: str) -> Architecture:
        rules = self.rules
        scale = self._scale() if goal == "score" else 1
        if not needs_hooks(rules):
            flags = rules.occupied == "no_stop" and rules.players > 1
            return Architecture(goal, flags=flags or goal == "score", scale=scale)
        sides = self._sides() if goal == "win" else []
        won = [set(state.winners) for state in self.endings if state.winners]
        shared = sum(sum(side[0] in winners for side in sides) > 1 for winners in won)
        return Architecture(
            goal,
            hooked=True,
            lopsided=self._lopsided,
            flags=True,
            independent=shared > 0.02 * len(won),
            partners=tuple(side for side in sides if len(side) > 1),
            scale=scale,
            features=self.vocabulary.features(),
            routes=_routes(rules) if changes_goal(rules) else (),
        )

    def _play(self, most_actions: int) -> int:
        caution = self._pick((0.1, 0.25, 0.5, 0.9))
        eagerness = self._pick((0.02, 0.1, 0.5))  # to take a choice, or a move with no steps
        state, data, turns = State(self.rules), None, 0
        for action in range(1, most_actions + 1):
            if state.is_over:
                self.endings.append(state)
                self.longest = max(self.longest, turns)
                break
            if state.data != data:
                data = state.data
                self.vocabulary.add_data(data)
            name, arguments = self._next_action(state, caution, eagerness)
            before, state = state, getattr(state, name)(*arguments)
            if (
                not self._lopsided
                and (state.is_over or action % 3 == 0)
                and needs_hooks(self.rules)
            ):
                self._lopsided = not _is_mirrored(before, name, arguments, state)
            turns += turn_has_ended(before, state, name == "roll")
        return action

    def _next_action(self, state: State, caution: float, eagerness: float) -> _Action:
        choices = state.choices()
        # A draw's weights are passed over, so that its rare outcomes are met too.
        if choices and (state.phase in (Phase.CHOOSE, Phase.CHANCE) or self._random() < eagerness):
            return "choose", (self._pick(choices),)
        if state.phase is Phase.MOVE:
            moves = state.legal_moves()
            steps = [move for move in moves if move or self._random() < eagerness]
            return "advance", (self._pick(steps or moves),)
        if state.can_stop and self._random() < caution:
            return "stop", ()
        faces = range(1, self.rules.sides + 1)
        return "roll", ([self._pick(faces) for _ in range(sum(dice_groups(self.rules)))],)

    def _pick(self, items: Sequence[_Item]) -> _Item:
        return items[int(self._random() * len(items))]

    def _sides(self) -> list[tuple[int, ...]]:
        """The groups of players who won together or not at all."""
        results = sorted({state.winners for state in self.endings})
        sides: defaultdict[object, list[int]] = defaultdict(list)
        for player in range(self.rules.players):
            record = tuple(player in winners for winners in results)
            sides[record if any(record) else player].append(player)
        return [tuple(side) for side in sides.values()]

    def _scale(self) -> int:
        """About how far a score moves in a game."""
        opening = State(self.rules).scores
        gains = [
            within_reason(last - first)
            for state in self.endings
            for first, last in zip(opening, state.scores, strict=True)
        ]
        return max(1, ceil(sqrt(fsum(gain * gain for gain in gains) / max(len(gains), 1)) / 2))


def _routes(rules: Rules) -> tuple[tuple[int, ...], ...]:
    """The sets of columns that win with none to spare, if they are the same for every player."""
    try:
        routes, *others = (_routes_of(rules, player) for player in range(rules.players))
    except Exception:  # a hook need not cope with a position that its game cannot reach
        return ()
    sizes = {len(route) for route in routes}
    usual = len(sizes) == 1 and len(routes) == comb(len(rules.columns), *sizes)
    shared = all(other == routes for other in others)
    return routes if shared and not usual and are_routes(routes, rules) else ()


def _routes_of(rules: Rules, player: int) -> tuple[tuple[int, ...], ...]:
    opening, trials = State(rules), 0
    routes: list[tuple[int, ...]] = []
    short: set[tuple[int, ...]] = {()}  # the sets of the last size that do not win
    while short:
        longer = sorted(
            (*held, column)
            for held in short
            for column in rules.columns
            if column > max(held, default=0)
            and short.issuperset(combinations((*held, column), len(held)))
        )
        trials += len(longer)
        if trials > MOST_TRIALS:
            return ()
        short = set()
        for held in longer:
            banked: list[dict[int, int]] = [{} for _ in range(rules.players)]
            banked[player] = {column: rules.height(column) for column in held}
            if player in opening.replace(banked=banked).winners:
                routes.append(held)
            else:
                short.add(held)
    return tuple(routes)


def _is_mirrored(before: State, name: str, arguments: tuple[Any, ...], after: State) -> bool:
    """Whether an action does the same on the board's mirror image, with the same data."""
    rules = before.rules
    ends = rules.columns[0] + rules.columns[-1]

    def flipped(heights: Mapping[int, int]) -> dict[int, int]:
        return {ends - column: height for column, height in heights.items()}

    def overturned(dice: Sequence[int]) -> tuple[int, ...]:
        return sorted_dice(rules, [rules.sides + 1 - die for die in dice])

    def image(state: State) -> dict[str, Any]:
        phase, dice = _pending(state)
        return {
            "banked": [flipped(tokens) for tokens in state.banked],
            "markers": flipped(state.markers),
            "dice": dice and overturned(dice),
            "phase": phase,
        }

    if name == "roll":
        arguments = (overturned(arguments[0]),)
    elif name == "advance":
        arguments = (sorted(ends - column for column in arguments[0]),)
    try:
        twin = getattr(before.replace(**image(before)), name)(*arguments)
    except Exception:  # a hook need not cope with a position that its game cannot reach
        return False
    parts = "player", "mover", "question", "data", "winners", "scores", "can_stop"
    return (
        list(image(twin).values())
        == [list(after.banked), after.markers, *reversed(_pending(after))]
        and all(getattr(twin, part) == getattr(after, part) for part in parts)
        and len(twin.legal_moves()) == len(after.legal_moves())
    )
