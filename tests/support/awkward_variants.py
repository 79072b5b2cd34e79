"""Variants at the edge of what the research adapters can express."""

from dataclasses import dataclass

from house_rules import Reroll

from cantstop import Phase, Rules, Variant, variants


@dataclass(frozen=True)
class MayPass(Variant):
    def moves(self, state, moves):
        return (*moves, ()) if moves else moves


@dataclass(frozen=True)
class AnyTwo(Variant):
    """Adds a move that the dice do not show, but that has a number."""

    def moves(self, state, moves):
        free = not state.markers and 2 not in state.claims and (2,) not in moves
        return (*moves, (2,)) if free else moves


@dataclass(frozen=True)
class RemembersLate(Variant):
    """Keeps data only once 2 is 90 high, which a trial of the rules never reaches."""

    def after_advance(self, before, move, after):
        late = after.markers.get(2, 0) >= 90
        return after.replace(data={"late.seen": True}) if late else after


@dataclass(frozen=True)
class AllWin(Variant):
    draw: bool = False

    def outcome(self, state, winners):
        if winners is None:
            return None
        return () if self.draw else tuple(range(state.rules.players))


@dataclass(frozen=True)
class ShownReroll(Reroll):
    def features(self, state, player, features):
        used = state.data.get(f"reroll.{player}", 0)
        return (*features, used, "reroll.must" in state.data)


@dataclass(frozen=True)
class Bargain(Variant):
    """A bust with an even total must be kept or rolled again. A turn may be skipped, or begun
    after a wait that changes nothing."""

    def choices(self, state, choices):
        offered = {Phase.CHOOSE: ("keep", "again"), Phase.ROLL: ("skip", "wait")}
        return (*choices, *offered.get(state.phase, ()))

    def choice_names(self, rules, names):
        return (*names, "keep", "again", "wait", "skip")

    def after_bust(self, before, dice, after):
        return after if sum(dice) % 2 else before.replace(dice=dice, phase=Phase.CHOOSE)

    def after_choice(self, before, choice, after):
        if choice == "again":
            return after.replace(phase=Phase.DECIDE)
        if choice == "wait":
            return after
        following = (after.player + 1) % after.rules.players
        return after.replace(player=following, markers={}, dice=None)


@dataclass(frozen=True)
class ThreePairs(Variant):
    """For six dice: the neighbours pair up, or else the ends do."""

    def pairings(self, rules, dice, pairings):
        a, b, c, d, e, f = dice
        return [((a, b), (c, d), (e, f)), ((a, f), (b, e), (c, d))]


@dataclass(frozen=True)
class FourSixes(Variant):
    """One roll in 1,296 may take so many steps on 7, as a turn's first."""

    steps: int = 3

    def moves(self, state, moves):
        fits = not state.markers and not state.claims and 7 not in state.banked[state.player]
        return (*moves, (7,) * self.steps) if fits and state.dice == (6,) * 4 else moves


@dataclass(frozen=True)
class LeapsLate(Variant):
    """Offers three steps only once 2 is 90 high."""

    def moves(self, state, moves):
        return (*moves, (2, 2, 2)) if state.markers.get(2) == 90 else moves


@dataclass(frozen=True)
class OutOnSnakeEyes(Variant):
    """A bust with two ones puts the player out of the game."""

    def after_bust(self, before, dice, after):
        return after.resign(before.player) if dice[1] == 1 else after


@dataclass(frozen=True)
class ShowsWhoIsOut(Variant):
    def features(self, state, player, features):
        seats = range(state.rules.players)
        return (*features, *((player + place) % len(seats) in state.resigned for place in seats))


_SMALL = Rules(heights=(2, 3, 4, 3, 2), columns_to_win=2)
# Each needs more than the plain actions and observations.
EXTENDED = {
    "five dice": _SMALL.replace(dice=5),
    "two dice": _SMALL.replace(dice=2, players=1),
    "three pairs": _SMALL.replace(dice=6, variants=[ThreePairs()]),
    "passing": _SMALL.replace(variants=[MayPass()]),
    "choices": _SMALL.replace(markers=2, variants=[Bargain(), variants.ExtraTurn()]),
    "choices alone": _SMALL.replace(players=1, markers=2, variants=[Bargain()]),
    "memory": _SMALL.replace(variants=[variants.SecondChance(), ShownReroll()]),
    "shipped memory": _SMALL.replace(
        players=3,
        markers=2,
        variants=[variants.ExtraTurn(), variants.SecondChance(2), variants.ClaimOnArrival()],
    ),
    "resigning": _SMALL.replace(players=3, markers=1, variants=[OutOnSnakeEyes(), ShowsWhoIsOut()]),
}
