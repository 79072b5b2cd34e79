"""The cookbook as stored data knows it. Two recipes then used compulsory choices, not questions.

To open a pickle that names them, put this module in `sys.modules` as `cookbook`.
"""

from dataclasses import dataclass

from recipes import cookbook

from cantstop import Dice, Phase, Rules, State, Variant

Names, Numbers = cookbook.Names, cookbook.Numbers
DropOne, WildOnes = cookbook.DropOne, cookbook.WildOnes
TurnLimit, Cooperative = cookbook.TurnLimit, cookbook.Cooperative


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
