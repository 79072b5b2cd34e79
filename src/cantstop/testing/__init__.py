"""One call that tests a house rule."""

import random
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from .. import Phase, Rules, State
from .._base._arguments import bounded
from .._base._errors import show
from .._core._core import dice_groups, sorted_dice, uncached
from ._audit import Action, Audit, Fault, apply, spell
from ._slips import first_slip

__all__ = ["CheckError", "check_rules"]

_AUDITED = 1000  # actions of each game; the rest is only played, to see that it ends
_SHRINK_BUDGET = 20_000  # actions replayed in search of a shorter list


class CheckError(AssertionError):
    """What :func:`check_rules` found. The message spells the actions as Python."""

    fault: str
    """``impure``, ``stuck``, ``endless``, ``unsaveable``, ``mismatch``, ``error`` or ``slip``."""
    actions: list[tuple[Any, ...]]
    """The way there from ``State(rules)``: ``("roll", dice)``, ``("advance", move)``,
    ``("stop",)`` and ``("choose", name)``, each the name of a method and its arguments."""

    def __init__(self, problem: str, fault: str, actions: Iterable[tuple[Any, ...]]) -> None:
        self.fault, self.actions = fault, list(actions)
        super().__init__(problem, fault, self.actions)

    def __str__(self) -> str:
        if self.fault == "slip" and not self.actions:
            return str(self.args[0])
        return f"{self.args[0]}\nTo get there: State(rules){''.join(map(spell, self.actions))}"


def check_rules(
    rules: Rules, *, games: int = 10, seed: int = 0, max_actions: int | None = None
) -> None:
    """Play seeded random games, and raise :class:`CheckError` at the first kind of fault found.

    ==============  ===============================================================
    ``impure``      The same call on the same position gave two answers.
    ``stuck``       A position has no way on: whatever is rolled, nobody can move.
    ``endless``     A game is not over after ``max_actions``.
    ``unsaveable``  A State does not come back from notation, JSON or pickle.
    ``mismatch``    A variant's compiled hooks and its Python ones disagree.
    ``error``       A hook raised, or returned something impossible.
    ``slip``        The rule cannot do what was meant: a method, setting or hook is
                    never used, an edit is thrown away, the game is over before
                    it begins, or a hook wipes other variants' ``data``.
    ==============  ===============================================================

    :param games: how many to play.
    :param seed: picks the games.
    :param max_actions: how long a game may last. The default is 5,000, plus 100 for each space of
        the board and each player.

    >>> testing.check_rules(Rules(variants=[variants.ExtraTurn()]), games=2)
    """
    if not isinstance(rules, Rules):
        raise TypeError(f"rules must be a Rules, such as Rules(variants=[...]), not {show(rules)}")
    games = bounded(games, "games", 1, 10**9)
    rng = random.Random(bounded(seed, "seed", 0, 2**63 - 1))
    if max_actions is None:
        max_actions = 5000 + 100 * rules.players * sum(rules.heights)
    max_actions = bounded(max_actions, "max_actions", 1, 10**9)

    rules = uncached(rules)  # a cached answer would hide an impure hook
    shortest: Fault | None = None
    for _ in range(games):
        if shortest is None:
            shortest = _check_game(rules, rng, max_actions)
        elif shortest.kind != "endless":
            limit = min(len(shortest.actions), _AUDITED)
            shortest = _shorter(shortest, _check_game(rules, rng, limit, must_end=False))
    if shortest is not None:
        if shortest.kind != "endless":
            shortest = _shrink(rules, shortest)
        raise CheckError(str(shortest), shortest.kind, shortest.actions) from shortest.__cause__
    if slip := first_slip(rules):
        raise CheckError(slip, "slip", ())


def _check_game(
    rules: Rules, rng: random.Random, limit: int, must_end: bool = True
) -> Fault | None:
    audit, bold_spell = Audit(rules), rng.randrange(3)
    try:
        audit.begin()
        while not audit.state.is_over and len(audit.actions) < limit:
            closely = len(audit.actions) < _AUDITED
            # Spells of bold play reach the busts and long turns that a careful player misses.
            bold = closely and len(audit.actions) // 20 % 3 == bold_spell
            audit.take(_choose(audit.state, rng, bold), closely)
        audit.look_back()
    except Fault as fault:
        return fault
    return _endless(audit, rng, limit) if must_end and not audit.state.is_over else None


def _choose(state: State, rng: random.Random, bold: bool = False) -> Action:
    """A random action, by a player who is keen enough on claims to finish a game."""
    choices = state.choices()
    if state.question is not None:  # half of the draws go evenly, so that rare ones are met
        weights = state.question.weights if rng.random() < 0.5 else None
        return "choose", rng.choices(choices, weights)[0]
    if choices and (state.phase is Phase.CHOOSE or rng.random() < 0.3):
        return "choose", rng.choice(choices)
    if state.phase is Phase.MOVE:
        return "advance", rng.choice(state.legal_moves())
    rules = state.rules
    if state.can_stop:
        on_top = any(height == rules.height(column) for column, height in state.markers.items())
        if rng.random() < (0.05 if bold else 0.7 if on_top else 0.3):
            return ("stop",)
    faces = rng.choices(range(1, rules.sides + 1), k=sum(dice_groups(rules)))
    return "roll", sorted_dice(rules, tuple(faces))


def _endless(audit: Audit, rng: random.Random, limit: int) -> Fault:
    """Find where an unfinished game lost its way to an end."""

    def ends(state: State, within: int) -> bool:
        for _ in range(within):
            if state.is_over:
                break
            state = apply(state, _choose(state, rng))
        return state.is_over

    def trapped(index: int) -> bool:
        within = max(limit // 10, min(limit, 500))
        return not any(ends(audit.states[index], within) for _ in range(16))

    # Gallop from the opening, then bisect: games that end are the cheap ones to play.
    free, caught, last = -1, 0, len(audit.actions)
    while caught < last and not trapped(caught):
        free, caught = caught, min(2 * caught + 1, last)
    while caught - free > 1:
        middle = (free + caught) // 2
        free, caught = (free, middle) if trapped(middle) else (middle, caught)
    return Fault(
        "endless",
        f"a game that never ends: it was not over after {limit} actions, and no end was found "
        f"from {audit.states[caught].notation()!r} (if games are just long, raise max_actions)",
        audit.actions[:caught],
    )


def _shorter(best: Fault, other: Fault | None) -> Fault:
    if other is not None and other.kind == best.kind and len(other.actions) < len(best.actions):
        return other
    return best


def _shrink(rules: Rules, fault: Fault) -> Fault:
    """Drop runs of actions for as long as the same kind of fault remains."""
    budget = _SHRINK_BUDGET
    cuts = _cuts(len(fault.actions))
    while budget > 0 and (cut := next(cuts, None)):
        script = fault.actions[: cut.start] + fault.actions[cut.stop :]
        budget -= len(script) + 1
        found = _shorter(fault, _replay(rules, script, fault.kind))
        if found is not fault:
            fault, cuts = found, _cuts(len(found.actions))
    return fault


def _cuts(length: int) -> Iterator[range]:
    """Runs to try dropping, the longest first."""
    size = length
    while size:
        for start in range(0, length - size + 1, max(1, size // 4)):
            yield range(start, start + size)
        size = size * 2 // 3 if size > 8 else size - 1


def _replay(rules: Rules, script: Sequence[Action], kind: str) -> Fault | None:
    """Audit the actions of a script that are still legal."""
    audit = Audit(rules, saving=kind == "unsaveable")
    try:
        audit.begin()
        for action in script:
            if audit.allows(action):
                audit.take(action)
        audit.look_back()
    except Fault as fault:
        return fault
    return None
