"""Make millions of calls, refused ones and hooked ones too, and fail if memory is kept.

python tools/leaks.py
"""

import gc
import pickle
import sys
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from cantstop import CantStopError, Game, Rules, State, Variant, perft, variants

ALLOWED_BLOCKS = 100  # caches settle; a leak takes at least one block or reference per call

Calls = dict[str, Callable[[], object]]


@dataclass(frozen=True)
class EveryHook(Variant):
    """Overrides each hook. The one named in `wrong` returns nonsense, and `raises` raises."""

    wrong: str = ""
    raises: str = ""

    def _answer(self, hook: str, answer: Any) -> Any:
        if hook == self.raises:
            raise KeyError(hook)
        return [object()] if hook == self.wrong else answer

    def moves(self, state: State, moves: Any) -> Any:
        return self._answer("moves", [*moves, ()] if moves else [])

    def landing(self, state: State, column: int, height: int) -> Any:
        return self._answer("landing", height)

    def may_stop(self, state: State, allowed: bool) -> Any:
        return self._answer("may_stop", state.can_stop)

    def after_advance(self, before: State, move: Any, after: State) -> Any:
        return self._answer("after_advance", after.replace(data={"move": move}))

    def after_stop(self, before: State, after: State) -> Any:
        return self._answer("after_stop", after)

    def after_bust(self, before: State, dice: Any, after: State) -> Any:
        return self._answer("after_bust", after)

    def choices(self, state: State, choices: Any) -> Any:
        return self._answer("choices", ["wait"] if state.player else [])

    def after_choice(self, before: State, choice: str, after: State) -> Any:
        return self._answer("after_choice", after)

    def after_turn(self, before: State, after: State) -> Any:
        return self._answer("after_turn", after)

    def scores(self, state: State, scores: Any) -> Any:
        return self._answer("scores", scores)

    def outcome(self, state: State, winners: Any) -> Any:
        return self._answer("outcome", winners) if state.player else winners


@dataclass(frozen=True)
class Asks(Variant):
    """Overrides the hooks that come with questions."""

    def before_turn(self, state: State) -> State:
        return state.draw(self, "weather", {"fair": 5, "storm": 1})

    def after_roll(self, before: State, after: State) -> State:
        return after.with_data({"rolled": after.dice}).without_data("none")

    def before_stop(self, state: State) -> State:
        return state.ask(self, "veto", ["allow", "veto"], player=1)

    def after_answer(self, topic: str, answer: str, state: State) -> State:
        return state.reroll() if answer == "veto" else state

    def may_climb(self, state: State, column: int, allowed: bool) -> bool:
        return column != 5

    def labels(self, state: State, labels: Any) -> Any:
        return {5: "shut", (7, 1): "hut"}


def two_turns(rules: Rules) -> State:
    state = State(rules).roll((3, 4, 2, 6)).advance([8, 7]).stop()
    return (
        state.roll([1, 1, 1, 2]).advance((2, 3)).roll((3, 3, 3, 3)).advance((6, 6)).roll((6,) * 4)
    )


def quick_calls() -> Calls:
    rules = Rules()
    moving = State(rules).roll((3, 4, 2, 6))
    deciding = moving.advance((7, 8))
    return {
        "two turns": lambda: two_turns(rules),
        "legal_moves": lambda: (moving.legal_moves(), deciding.legal_moves([1, 2, 3, 4])),
        "views": lambda: (deciding.markers, deciding.banked, deciding.claims, deciding.data),
        "values": lambda: (hash(moving), moving == deciding, moving.phase, moving.winners),
        "bust_probability": deciding.bust_probability,
        "replace": lambda: deciding.replace(banked=[{2: 3}, {}], data={"a": (1, "b")}),
        "perft": lambda: perft(moving, 2),
    }


def slow_calls() -> Calls:
    rules = Rules(variants=[variants.SecondChance(), variants.Teams(), EveryHook()])
    hooked = two_turns(rules)
    asked = State(Rules(3, variants=[Asks()])).choose("fair").with_marker(7, 1).stop()
    moving = State().roll((3, 4, 2, 6))
    calls: Calls = {
        "hooks": lambda: two_turns(rules),
        "choices": lambda: two_turns(rules).forfeit_turn().choose("wait").scores,
        "questions": lambda: (asked.choose("allow").question, asked.choose("veto").roll([1] * 4)),
        "asking": lambda: State(asked.rules).choose("fair").roll((3, 4, 2, 6)).advance((7, 8)),
        "bad question": lambda: asked.ask(Asks(), "t", ["a", "a"]),
        "leaving a question": lambda: (asked.resign(0), asked.resign(1), asked.labels),
        "edits": lambda: asked.with_token(1, 2, 9).with_marker(6, 2).key(),
        "branches": lambda: (State().branches(), State(asked.rules).branches()),
        "why_not": lambda: moving.why_not((7,), (1, 1, 1, 1)),
        "other dice": lambda: State(Rules(dice=5)).roll((1, 2, 3, 4, 5)).legal_moves(),
        "resigning": lambda: State(Rules(3)).resign(1).forfeit_turn(),
        "Rules": lambda: Rules(3, heights=[1, 2, 1]).replace(markers=2),
        "pairings": moving.pairings,
        "notation": lambda: State.parse(hooked.notation(), rules),
        "dicts": lambda: State.from_dict(moving.to_dict()),
        "pickles": lambda: pickle.loads(pickle.dumps(moving)),
        "bad Rules": lambda: Rules(heights=[1, 2, 100]),
        "bad dice": lambda: State().roll([1, 2, 3, 2**70]),
        "wrong type": lambda: moving.advance([7, 8.0]),
        "illegal move": lambda: moving.advance((5, 6)),
        "wrong phase": moving.stop,
        "bad position": lambda: moving.replace(banked=[{2: 3}, {2: 1}]),
        "bad data": lambda: moving.replace(data={"a": (1, [])}),
        "bad notation": lambda: State.parse("-/- p0 7:99 decide"),
    }
    hooks = "moves", "landing", "may_stop", "after_advance", "after_stop", "after_bust", "outcome"
    for hook in *hooks, "choices", "after_choice", "after_turn", "scores":
        for fault in "wrong", "raises":
            faulty = Rules(variants=[EveryHook(**{fault: hook})])
            calls[f"{hook} {fault}"] = lambda faulty=faulty: (
                two_turns(faulty).forfeit_turn().choose("wait").scores
            )
    return calls


def upper_calls() -> Calls:
    from cantstop import analysis, bots, odds, simulate, solver

    deciding = State.parse("-/- p0 6:1,7:2,8:1 decide")
    game = Game(seed=1)
    game.play_turn(bots.RuleOf28())
    saved = game.to_json()
    pair = [bots.Random(), bots.GlennAloi()]
    hooked = Rules(heights=[1, 2, 1], columns_to_win=1, variants=[EveryHook()])
    shipped = hooked.replace(variants=[variants.SecondChance(), variants.Teams()])
    expert = bots.Expert()
    return {
        "saved game": lambda: Game.from_json(saved).to_json(),
        "bad saved game": lambda: Game.from_json(saved.replace('"1"', '"2"')),
        "act": lambda: game.act({"type": "advance", "move": [1]}),
        "events": lambda: Game(seed=1).play_turn(pair[1]),
        "odds": lambda: odds.expected_steps(deciding),
        "simulate": lambda: simulate(pair, games=2, seed=1, threads=1),
        "simulate with hooks": lambda: simulate(pair, games=2, rules=hooked, seed=1, threads=1),
        "compiled variants": lambda: simulate(pair, games=2, rules=shipped.replace(), threads=1),
        "Expert": lambda: expert.should_stop(deciding),
        "hint": lambda: analysis.hint(deciding),
        "solver": lambda: solver.solve(Rules(1, heights=[1, 1, 1], columns_to_win=1)),
    }


def repeat(call: Callable[[], object], times: int) -> None:
    for _ in range(times):
        with suppress(CantStopError, TypeError, KeyError):
            call()


def held() -> int:
    """Allocated blocks, plus references to the objects that calls share and so never free."""
    gc.collect()
    # Python's attribute cache keeps thousands of the names that unpickling looks up.
    (getattr(sys, "_clear_internal_caches", None) or sys._clear_type_cache)()
    state = State()
    shared = state.rules, state.phase, state.legal_moves((3, 4, 2, 6)), (), None, True, False
    return sys.getallocatedblocks() + sum(map(sys.getrefcount, shared))


def growth(call: Callable[[], object], times: int) -> int:
    repeat(call, times // 10)
    before = held()
    repeat(call, times)
    return held() - before


def main() -> None:
    kept: list[State] = []
    if growth(lambda: kept.append(State()), 1000) < 1000:
        sys.exit("the test is blind: it missed a leak made on purpose")
    total, leaks = 0, []
    for calls, times in (quick_calls(), 500_000), (slow_calls(), 10_000), (upper_calls(), 2_000):
        for name, call in calls.items():
            total += times
            if abs(grown := growth(call, times)) > ALLOWED_BLOCKS:
                leaks.append(f"{name}: {grown:+} blocks and references over {times} calls")
    print(f"{total:,} calls, {len(leaks)} leaks")
    sys.exit("\n".join(leaks) or None)


if __name__ == "__main__":
    main()
