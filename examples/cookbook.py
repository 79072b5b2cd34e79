"""Six house rules. Try one with: cantstop play --variant cookbook:WildOnes"""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import combinations_with_replacement, product

from cantstop import Dice, Phase, Rules, State, Variant

Groups = tuple[Dice, ...]
Pairings = tuple[Groups, ...]
Names = tuple[str, ...]
Numbers = tuple[int, ...]


@dataclass(frozen=True)
class DropOne(Variant):
    """For Rules(dice=5): set aside the lowest die or the highest, and pair up the other four."""

    def pairings(self, rules: Rules, dice: Dice, pairings: Pairings) -> Iterator[Groups]:
        for a, b, c, d in dice[:4], dice[-4:]:
            yield from (((a, b), (c, d)), ((a, c), (b, d)), ((a, d), (b, c)))


@dataclass(frozen=True)
class WildOnes(Variant):
    """A die that shows 1 counts as any number."""

    def pairings(self, rules: Rules, dice: Dice, pairings: Pairings) -> Pairings:
        def readings(pair: Dice) -> list[Dice]:
            tame = tuple(die for die in pair if die != 1)
            wild = combinations_with_replacement(range(1, rules.sides + 1), len(pair) - len(tame))
            return [tame + faces for faces in wild]

        return tuple(read for pairing in pairings for read in product(*map(readings, pairing)))


@dataclass(frozen=True)
class RerollTokens(Variant):
    """Spend a token to throw a roll away, even a bust, and roll again."""

    tokens: int = 2

    def _left(self, state: State, player: int) -> int:
        left: int = state.data.get(f"tokens.{player}", self.tokens)
        return left

    def after_bust(self, before: State, dice: Dice, after: State) -> State:
        asks = self._left(before, before.player) and before.data.get("reroll") != "declined"
        return before.replace(phase=Phase.CHOOSE, dice=dice) if asks else self._tidy(after)

    def choices(self, state: State, choices: Names) -> Names:
        if state.dice is None or not self._left(state, state.player):
            return choices
        return (*choices, "reroll", "bust") if state.phase is Phase.CHOOSE else (*choices, "reroll")

    def after_choice(self, before: State, choice: str, after: State) -> State:
        if choice not in ("reroll", "bust") or before.dice is None:
            return after
        data = {**after.data, "reroll": "declined" if choice == "bust" else "due"}
        if choice == "reroll":
            data[f"tokens.{before.player}"] = self._left(before, before.player) - 1
        after = after.replace(phase=Phase.DECIDE, dice=None, data=data)
        return after.roll(before.dice) if choice == "bust" else after

    def may_stop(self, state: State, allowed: bool) -> bool:
        return allowed and "reroll" not in state.data

    def after_advance(self, before: State, move: Numbers, after: State) -> State:
        return self._tidy(after)

    def after_turn(self, before: State, after: State) -> State:
        return self._tidy(after)

    def _tidy(self, state: State) -> State:
        return state.replace(data={k: v for k, v in state.data.items() if k != "reroll"})


@dataclass(frozen=True)
class LearnableRerolls(RerollTokens):
    """The same rule, with what the RL encoding needs."""

    def features(self, state: State, player: int, features: Numbers) -> Numbers:
        seats = [(player + place) % state.rules.players for place in range(state.rules.players)]
        return (*features, "reroll" in state.data, *(self._left(state, seat) for seat in seats))

    def choice_names(self, rules: Rules, names: Names) -> Names:
        return (*names, "reroll", "bust")


@dataclass(frozen=True)
class KnockOneOff(Variant):
    """After claiming a column, knock one rival's token off the board."""

    def _targets(self, state: State, player: int) -> dict[str, tuple[int, int]]:
        tokens = [(p, c) for p, own in enumerate(state.banked) for c in own if p != player]
        return {f"knock {p} off {c}": (p, c) for p, c in tokens if c not in state.claims}

    def after_stop(self, before: State, after: State) -> State:
        claimed = after.claims != before.claims and not after.is_over
        if claimed and self._targets(after, before.player):
            return after.replace(player=before.player, phase=Phase.CHOOSE)
        return after

    def choices(self, state: State, choices: Names) -> Names:
        knocking = state.phase is Phase.CHOOSE and state.dice is None
        return (*choices, *self._targets(state, state.player)) if knocking else choices

    def after_choice(self, before: State, choice: str, after: State) -> State:
        if (target := self._targets(before, before.player).get(choice)) is None:
            return after
        banked = [dict(tokens) for tokens in after.banked]
        del banked[target[0]][target[1]]
        return after.replace(banked=banked).forfeit_turn()


@dataclass(frozen=True)
class TurnLimit(Variant):
    """A step scores 1 and a claim 5 more. After so many rounds, the most points win."""

    rounds: int = 6

    def after_turn(self, before: State, after: State) -> State:
        key = f"turns.{before.player}"
        return after.replace(data={**after.data, key: after.data.get(key, 0) + 1})

    def scores(self, state: State, scores: Numbers) -> list[int]:
        return [sum(own.values()) + 5 * n for own, n in zip(state.banked, scores, strict=True)]

    def outcome(self, state: State, winners: Numbers | None) -> Numbers | None:
        playing = [p for p in range(state.rules.players) if p not in state.resigned]
        turns = min(state.data.get(f"turns.{p}", 0) for p in playing)
        if turns < self.rounds and len(state.claims) < len(state.rules.columns):
            return None
        points = {p: state.scores[p] for p in playing}
        return tuple(p for p, score in points.items() if score == max(points.values()))


@dataclass(frozen=True)
class Cooperative(Variant):
    """Everyone wins with so many columns between them, and loses with the last life."""

    columns: int = 5
    lives: int = 4

    def after_bust(self, before: State, dice: Dice, after: State) -> State:
        return after.replace(data={**after.data, "lives": after.data.get("lives", self.lives) - 1})

    def scores(self, state: State, scores: Numbers) -> list[int]:
        return [sum(scores)] * len(scores)

    def outcome(self, state: State, winners: Numbers | None) -> Numbers | None:
        if len(state.claims) >= self.columns:
            return tuple(range(state.rules.players))
        return () if state.data.get("lives") == 0 else None
