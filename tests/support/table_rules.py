"""House rules that ask and draw, for the tests of Game. Stored games replay through some."""

from dataclasses import dataclass

from cantstop import Variant


@dataclass(frozen=True)
class Sky(Variant):
    """Each turn's weather is drawn. A storm takes the turn away, and sun gives a step on 7."""

    def before_turn(self, state):
        return state.draw(self, "sky", {"storm": 1, "sun": 2, "cloud": 5})

    def after_answer(self, topic, answer, state):
        state = state.with_data({"sky": answer, "sky._seen": state.data.get("sky._seen", 0) + 1})
        if answer == "sun" and 7 in state.rules.columns and 7 not in state.claims:
            return state.with_token(state.player, 7, state.token(state.player, 7) + 1)
        return state.forfeit_turn() if answer == "storm" else state


@dataclass(frozen=True)
class Treasure(Variant):
    """A column is drawn in setup, and bears a label."""

    def setup(self, state):
        return state.draw(self, "treasure", {str(column): 1 for column in state.rules.columns})

    def after_answer(self, topic, answer, state):
        return state.with_data({"treasure": int(answer)})

    def labels(self, state, labels):
        column = state.data.get("treasure")
        return labels if column is None else {**labels, column: "<gold>", (column, 1): "map"}


@dataclass(frozen=True)
class Coin(Variant):
    """A move on column 6 tosses a coin."""

    def after_advance(self, before, move, after):
        return after.draw(self, "coin", {"heads": 1, "tails": 1}) if 6 in move else after

    def after_answer(self, topic, answer, state):
        return state.with_data({"coin": answer})


@dataclass(frozen=True)
class Objection(Variant):
    """The next player may object to a stop, once a game."""

    def before_stop(self, state):
        rival = (state.player + 1) % state.rules.players
        if rival in state.resigned or f"objected.{rival}" in state.data:
            return state
        return state.ask(self, "Object to the stop?", ["allow", "object"], player=rival)

    def after_answer(self, topic, answer, state):
        rival = (state.player + 1) % state.rules.players
        return state if answer == "allow" else state.with_data({f"objected.{rival}": True}).reroll()


@dataclass(frozen=True)
class Mulligan(Variant):
    """A roll that busts may be thrown again, once a game."""

    def after_roll(self, before, after):
        if after.legal_moves() or "mulligan" in after.data:
            return after
        return after.ask(self, "mulligan", ["bust", "again"])

    def after_answer(self, topic, answer, state):
        return state.with_data({"mulligan": True}).reroll() if answer == "again" else state


@dataclass(frozen=True)
class ShortGame(Variant):
    """After so many turns and no sooner, the player who has climbed most wins."""

    turns: int = 12

    def after_turn(self, before, after):
        return after.replace(data={**after.data, "turns": after.data.get("turns", 0) + 1})

    def outcome(self, state, winners):
        if state.data.get("turns", 0) < self.turns:
            return None
        return (max(range(state.rules.players), key=lambda p: sum(state.banked[p].values())),)
