"""Points: a claimed column scores its number."""

from dataclasses import dataclass

from cantstop import Rules, Variant


@dataclass(frozen=True)
class Points(Variant):
    goal: int = 24

    def scores(self, state, scores):
        points = [0] * state.rules.players
        for column, player in state.claims.items():
            points[player] += column
        return points

    def outcome(self, state, winners):
        points = self.scores(state, ())
        if max(points) < self.goal:
            return None
        return [points.index(max(points))]


rules = Rules(players=2, variants=[Points()])
