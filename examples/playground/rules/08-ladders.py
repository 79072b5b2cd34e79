"""Ladders: labelled spaces lift a marker two steps."""

from dataclasses import dataclass

from cantstop import Rules, Variant

FEET = ((4, 2), (6, 4), (7, 1), (8, 4), (10, 2))


@dataclass(frozen=True)
class Ladders(Variant):
    def after_advance(self, before, move, after):
        for column, height in FEET:
            if after.markers.get(column) == height:
                after = after.with_marker(column, height + 2)
        return after

    def labels(self, state, labels):
        return {**labels, **dict.fromkeys(FEET, "ladder")}


rules = Rules(players=2, variants=[Ladders()])
