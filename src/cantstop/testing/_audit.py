"""One game, watched for the faults that ``testing.check_rules`` reports."""

import inspect
import json
import pickle
from collections.abc import Callable
from typing import Any, NamedTuple, NoReturn

from .. import Phase, Rules, State, Variant
from .._base._errors import VariantError, show
from .._core._core import choice_names, features_of, interrupted
from .._core.hooks._variant import HOOKS, overrides
from .._play._play import Referee, is_compiled

Action = tuple[Any, ...]

# The hooks behind each call, besides those that any new position may ask.
_HOOKS_OF = {
    "State": ("setup",),
    "roll": ("after_roll", "after_bust"),
    "advance": ("after_advance",),
    "stop": ("before_stop", "after_stop"),
    "choose": ("after_choice", "after_answer", "after_bust", "after_stop"),
}
_BETWEEN_TURNS = "after_turn", "before_turn"
_ALWAYS = [hook for hook in HOOKS if not hook.startswith(("setup", "before_", "after_"))]
_FOREIGN = "another_variant.key"
_RETRIES = 50
_FIRST_REPEATS = 12  # for the first action of each kind, since a game may have few of them
_DEAD_END_SIZE = 64  # the most positions searched for a way on


class Fault(Exception):
    def __init__(self, kind: str, problem: str, actions: list[Action]) -> None:
        super().__init__(problem)
        self.kind, self.actions = kind, list(actions)


class _Sight(NamedTuple):
    """A State, with the answers that its hooks give."""

    state: State
    winners: tuple[int, ...]
    legal_moves: tuple[tuple[int, ...], ...]
    can_stop: bool
    choices: tuple[str, ...]
    scores: tuple[int, ...]
    features: tuple[tuple[int, ...], ...]
    labels: object


def apply(state: State, action: Action) -> State:
    after: State = getattr(state, action[0])(*action[1:])
    return after


def spell(action: Action) -> str:
    return f".{action[0]}({', '.join(map(repr, action[1:]))})"


class Audit:
    """Takes actions from the opening, and raises Fault as soon as something is wrong."""

    def __init__(self, rules: Rules, saving: bool = True) -> None:
        self.rules = rules
        self.actions: list[Action] = []
        self.states: list[State] = []
        self._sights: list[_Sight] = []  # of the first states: those that were looked at closely
        self._kinds: set[object] = set()  # of the actions so far
        self._routes = _saving_routes(rules) if saving else {}

    @property
    def state(self) -> State:
        return self.states[-1]

    def allows(self, action: Action) -> bool:
        last = self._sights[-1]
        if action[0] == "advance":
            return action[1] in last.legal_moves
        if action[0] == "choose":
            return action[1] in last.choices
        return last.state.can_roll if action[0] == "roll" else last.can_stop

    def begin(self) -> None:
        self._arrive(closely=True)
        if self.state.is_over:
            self._fail("slip", _over_at_once(self.state), self._sights[0])

    def take(self, action: Action, closely: bool = True) -> None:
        self.actions.append(action)
        self._arrive(closely)

    def look_back(self) -> None:
        """Ask everything again in reverse, which shows up a hook that remembers earlier calls."""
        for index in reversed(range(len(self._sights))):
            self._ask_again(index, self._sights[index])

    def _arrive(self, closely: bool) -> None:
        index = len(self.actions)
        sight = self._look(index)
        if isinstance(sight, Exception):
            self._fail("error", _describe(sight), sight, sight)
        self.states.append(sight.state)
        if closely:
            self._sights.append(sight)
            kind = (self.actions[-1][0], sight.state.phase, sight.state.mover) if index else None
            for _ in range(1 if kind in self._kinds else _FIRST_REPEATS):
                self._ask_again(index, sight)
            self._kinds.add(kind)
            self._check_saving(sight)
            self._check_names(sight)
            self._check_compiled(sight)
            self._check_data(sight)
        try:
            stuck = _is_stuck(sight.state)
        except Exception:
            stuck = False
            self._take_any_roll_that_raises()
        if stuck:
            problem = f"no way on from {sight.state.notation()!r}: nobody can ever move again"
            self._fail("stuck", problem, sight)

    def _take_any_roll_that_raises(self) -> None:
        """Walk into an error that showed on looking ahead, so that the actions lead to it."""
        for dice, _ in self.rules.rolls if self.state.can_roll else ():
            try:
                self.state.roll(dice)
            except Exception:
                break
        else:
            return  # it lies further on, where play will meet it
        self.take(("roll", dice), closely=len(self._sights) == len(self.states))

    def _look(self, index: int) -> _Sight | Exception:
        """Work out afresh the position after that many actions."""
        try:
            if index == 0:
                return _sight(State(self.rules))
            return _sight(apply(self.states[index - 1], self.actions[index - 1]))
        except Exception as error:
            return error

    def _fail(
        self, kind: str, problem: str, seen: _Sight | Exception, cause: Exception | None = None
    ) -> NoReturn:
        # An impure hook can pass for any other fault, so rule that out first.
        index = len(self.actions)
        for _ in range(_RETRIES):
            if 0 < index <= len(self._sights):
                self._ask_again(index - 1, self._sights[index - 1])
            self._ask_again(index, seen)
        raise Fault(kind, problem, self.actions) from cause

    def _ask_again(self, index: int, seen: _Sight | Exception) -> None:
        if difference := _difference(seen, self._look(index)):
            call = self.actions[index - 1][0] if index else "State"
            suspects = [
                f"{type(variant).__name__}.{hook}"
                for hook in (*_HOOKS_OF[call], *_BETWEEN_TURNS, *_ALWAYS)
                for variant, _ in overrides(self.rules.variants, hook)
            ]
            problem = (
                f"an impure hook (look at {', '.join(suspects)}): "
                f"when {call}() was repeated, {difference}"
            )
            raise Fault("impure", problem, self.actions[:index])

    def _check_saving(self, sight: _Sight) -> None:
        for name, route in self._routes.items():
            cause = None
            try:
                difference = _difference(sight, _sight(route(sight.state)))
            except Exception as error:
                if isinstance(error, VariantError) and "must be pure" in str(error):
                    self._fail("impure", str(error), sight, error)  # the copy's Rules noticed
                cause, difference = error, _describe(error)
            if difference:
                problem = f"{sight.state.notation()!r} does not survive {name}: {difference}"
                self._fail("unsaveable", problem, sight, cause)

    def _check_names(self, sight: _Sight) -> None:
        is_asked = sight.choices and sight.state.phase is not Phase.CHANCE
        if not is_asked or not overrides(self.rules.variants, "choice_names"):
            return
        try:
            unnamed = sorted({*sight.choices} - {*choice_names(self.rules)})
        except Exception as error:
            self._fail("error", _describe(error), sight, error)
        if unnamed:
            self._fail("error", f"no choice_names hook lists the choice {unnamed[0]!r}", sight)

    def _check_compiled(self, sight: _Sight) -> None:
        """Compare the last action with what the variants' compiled twins make of it."""
        if not self.actions or not self.rules.variants:
            return
        cause = None
        try:
            if not is_compiled(self.states[-2]):
                return
            state, moves, can_stop = Referee(self.rules).follow(self.states[-2], self.actions[-1])
            if state.is_over and sight.state.is_over and state.banked == sight.state.banked:
                state = sight.state if state.winners == sight.winners else state
            twin = sight._replace(
                state=state, winners=state.winners, legal_moves=moves, can_stop=can_stop
            )
            difference = _difference(sight, twin)
        except Exception as error:
            cause, difference = error, _describe(error)
        if difference:
            names = ", ".join(type(variant).__name__ for variant in self.rules.variants)
            problem = f"the compiled hooks of {names} differ from Python's: {difference}"
            self._fail("mismatch", problem, sight, cause)

    def _check_data(self, sight: _Sight) -> None:
        """Take the last action again with another variant's key in `data`, which must stay."""
        call, *arguments = self.actions[-1] if self.actions else ("State",)
        before = self.states[-2] if self.actions else sight.state
        if self.actions and not _loses_key(apply, before, self.actions[-1]):
            return
        given: dict[str, object] = dict.fromkeys(("move", "dice", "choice", "answer"), *arguments)
        given |= dict.fromkeys(("before", "state"), interrupted(before))
        given |= {"after": interrupted(sight.state), "topic": getattr(before.question, "topic", "")}
        suspects = {
            f"{type(variant).__name__}.{hook}": _loses_key(
                method, *map(given.get, _parameters(hook))
            )
            for hook in (*_HOOKS_OF[call], *_BETWEEN_TURNS[call == "State" :])
            for variant, method in overrides(self.rules.variants, hook)
        }
        culprits = [name for name, is_guilty in suspects.items() if is_guilty]
        if culprits or self.actions:
            problem = (
                f"{' or '.join(culprits or suspects)} wipes the data of other variants: write "
                "state.with_data({key: value}) or state.without_data(key), since "
                "replace(data=...) replaces every key"
            )
            self._fail("slip", problem, sight)


def _loses_key(function: Any, *arguments: object) -> bool:
    """Whether a function drops a key that is added to the States among its arguments."""
    try:
        marked = [a.with_data({_FOREIGN: 0}) if isinstance(a, State) else a for a in arguments]
        return _FOREIGN not in function(*marked).data
    except Exception:  # play never meets this key, or these arguments
        return False


def _parameters(hook: str) -> list[str]:
    return list(inspect.signature(getattr(Variant, hook)).parameters)[1:]


def _over_at_once(state: State) -> str:
    names = [type(variant).__name__ for variant, _ in overrides(state.rules.variants, "outcome")]
    if not names:
        return f"the game is over before it begins: setup has decided it, in {state.notation()!r}"
    return (
        f"the game is over before it begins, since {' or '.join(names)}.outcome gives "
        f"{state.winners}: return None while play goes on, or the winners argument to keep the "
        "usual ending. () means a draw"
    )


def _sight(state: State) -> _Sight:
    features = tuple(features_of(state, player) for player in range(state.rules.players))
    answers = state.legal_moves(), state.can_stop, state.choices(), state.scores, features
    return _Sight(state, state.winners, *answers, state.labels)


def _describe(seen: _Sight | Exception) -> str:
    if isinstance(seen, Exception):
        return f"{type(seen).__name__}: {seen}"
    return repr(seen.state.notation())


def _difference(first: _Sight | Exception, second: _Sight | Exception) -> str | None:
    if first == second:
        return None
    if isinstance(first, Exception) or isinstance(second, Exception):
        same = type(first) is type(second)
        return None if same else f"{_describe(first)} became {_describe(second)}"
    if first.state.rules != second.state.rules:
        old, new = first.state.rules.variants, second.state.rules.variants
        return f"the variants {old!r} became {new!r}, which are not equal to them"
    if first.state.notation() != second.state.notation():
        return f"{_describe(first)} became {_describe(second)}"
    changes = [c for c in zip(_Sight._fields, first, second, strict=True) if c[1] != c[2]]
    name, was, now = changes[-1]
    return f"{name} went from {show(was)} to {show(now)}"


def _saving_routes(rules: Rules) -> dict[str, Callable[[State], State]]:
    types = [type(variant) for variant in rules.variants]
    routes: dict[str, Callable[[State], State]] = {
        "notation": lambda state: State.parse(state.notation(), rules),
        "JSON": lambda state: State.from_dict(json.loads(json.dumps(state.to_dict())), types),
    }
    try:
        pickle.dumps(types)
    except (pickle.PicklingError, AttributeError):
        return routes  # a class defined inside a test function is no fault of the rule
    return routes | {"pickle": lambda state: pickle.loads(pickle.dumps(state))}


def _is_stuck(start: State) -> bool:
    """Whether all that can follow is busts, stops and choices, with no move and no end."""
    found = [start]
    for state in found:
        if state.is_over or state.legal_moves() or len(found) > _DEAD_END_SIZE:
            return False
        rolls = [dice for dice, _ in state.rules.rolls] if state.can_roll else []
        if any(state.legal_moves(dice) for dice in rolls):
            return False
        following = [*map(state.roll, rolls), *map(state.choose, state.choices())]
        following += [state.stop()] if state.can_stop else []
        found += [after for after in dict.fromkeys(following) if after not in found]
    return True
