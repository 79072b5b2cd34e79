"""Rules that ask, draw, or have odd boards, with the hooks that the encoding needs.

Stored environments name `Objection`, so it never changes.
"""

from dataclasses import dataclass

from cantstop import Rules, Variant, variants


@dataclass(frozen=True)
class Storm(Variant):
    """One turn in four, column 3 is shut."""

    def before_turn(self, state):
        return state.draw(self, "weather", {"storm": 1, "fair": 3})

    def after_answer(self, topic, answer, state):
        return state.with_data({"storm": answer == "storm"})

    def may_climb(self, state, column, allowed):
        return allowed and not (column == 3 and state.data.get("storm"))

    def features(self, state, player, features):
        return (*features, state.data.get("storm", False))


@dataclass(frozen=True)
class Objection(Variant):
    """The next player may forbid the stop of a player who has one marker out."""

    def before_stop(self, state):
        rival = (state.player + 1) % state.rules.players
        asks = len(state.markers) == 1
        return state.ask(self, "object", ["allow", "veto"], rival) if asks else state

    def after_answer(self, topic, answer, state):
        return state.reroll() if answer == "veto" else state

    def choice_names(self, rules, names):
        return (*names, "allow", "veto")


@dataclass(frozen=True)
class Tolls(Variant):
    """After a roll with an even total, everyone is asked in line whether the turn is lost."""

    def after_roll(self, before, after):
        for player in range(0 if sum(after.dice) % 4 else after.rules.players):
            after = after.ask(self, "toll", ["pay", "allow"], player, default="allow")
        return after

    def after_answer(self, topic, answer, state):
        return state.forfeit_turn() if answer == "pay" and len(state.markers) > 1 else state

    def choice_names(self, rules, names):
        return (*names, "pay", "allow")


@dataclass(frozen=True)
class Asleep(Variant):
    """Every other turn is lost to a draw, before it has begun."""

    def before_turn(self, state):
        return state.draw(self, "awake", {"yes": 1, "no": 1})

    def after_answer(self, topic, answer, state):
        return state.forfeit_turn() if answer == "no" else state


@dataclass(frozen=True)
class Secret(Variant):
    def setup(self, state):
        return state.with_data({"_deck": "joker", "shown": 1})

    def features(self, state, player, features):
        return (*features, state.data["shown"])


SMALL = Rules(heights=(2, 3, 4, 3, 2), columns_to_win=2)
ASKING = {
    "storm": SMALL.replace(variants=[Storm()]),
    "veto": SMALL.replace(variants=[Objection()]),
    "asleep alone": SMALL.replace(players=1, variants=[Asleep()]),
    "all": SMALL.replace(
        players=3, variants=[Tolls(), variants.SecondChance(), Asleep(), Objection(), Storm()]
    ),
}
ODD_BOARDS = {
    "gaps": SMALL.replace(columns=(2, 4, 5, 7, 8), sides=4),
    "high columns": SMALL.replace(players=1, columns=range(3, 8), sides=4),
    "a die apart": SMALL.replace(dice=(3, 1), variants=[variants.SecondChance()]),
}
