"""Variants that stored environments name, so they never change."""

from dataclasses import dataclass

from cantstop import Variant


@dataclass(frozen=True)
class HalfShown(Variant):
    """Counts stops and busts, and shows only the stops. The third bust bars a skip."""

    def after_stop(self, before, after):
        return after.replace(data={**after.data, "stops": after.data.get("stops", 0) % 3 + 1})

    def after_bust(self, before, dice, after):
        return after.replace(data={**after.data, "busts": after.data.get("busts", 0) % 3 + 1})

    def choices(self, state, choices):
        return (*choices, "skip") if state.dice and state.data.get("busts") != 3 else choices

    def after_choice(self, before, choice, after):
        return after.forfeit_turn() if choice == "skip" else after

    def choice_names(self, rules, names):
        return (*names, "skip")

    def features(self, state, player, features):
        return (*features, state.data.get("stops", 0))
