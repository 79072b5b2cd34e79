"""Weather: a draw each turn may close 6, 7 and 8."""

from dataclasses import dataclass

from cantstop import Rules, Variant


@dataclass(frozen=True)
class Weather(Variant):
    def before_turn(self, state):
        weights = {"fair": 2, "storm": 1}
        return state.draw(self, "the weather", weights)

    def after_answer(self, topic, answer, state):
        return state.with_data({"weather": answer})

    def _closed(self, state):
        stormy = state.data.get("weather") == "storm"
        return (6, 7, 8) if stormy else ()

    def may_climb(self, state, column, allowed):
        return allowed and column not in self._closed(state)

    def labels(self, state, labels):
        closed = self._closed(state)
        return {**labels, **dict.fromkeys(closed, "storm")}


rules = Rules(players=2, variants=[Weather()])
