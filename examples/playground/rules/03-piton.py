"""Piton: once a game, bank your markers and climb on."""

from dataclasses import dataclass

from cantstop import Rules, Variant


@dataclass(frozen=True)
class Piton(Variant):
    def choices(self, state, choices):
        used = f"piton.{state.player}" in state.data
        if state.can_stop and not used:
            return [*choices, "drive a piton"]
        return choices

    def after_choice(self, before, choice, after):
        if choice != "drive a piton":
            return after
        safe = after.with_data({f"piton.{before.player}": True}).stop()
        if safe.is_over:
            return safe
        return safe.replace(player=before.player)


rules = Rules(players=2, variants=[Piton()])
