"""Variants at the edge of what the research adapters can express."""

from dataclasses import dataclass

from cantstop import Variant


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
