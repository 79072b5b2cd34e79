"""The Expert's speed: games against the yardstick, and decisions against a bot in Python."""

import sys
import tempfile
from collections.abc import Callable
from pathlib import Path

from simulation import Yardstick
from timing import alternate

from cantstop import Move, Rules, State, bots, events, simulate

STOP_WEIGHTS = {column: abs(7 - column) + 1 for column in range(2, 13)}
MOVE_WEIGHTS = {column: 6 - abs(7 - column) for column in range(2, 13)}


class PythonRuleOf28:
    """Michael Keller's rule on the standard board, as a user of the library would write it."""

    def choose_move(self, state: State) -> Move:
        markers = state.markers

        def score(move: Move) -> int:
            return sum(MOVE_WEIGHTS[c] for c in move) - 6 * len(set(move) - markers.keys())

        return max(state.legal_moves(), key=score)

    def should_stop(self, state: State) -> bool:
        if state.stop().is_over:
            return True
        markers = state.markers
        if len(markers) < 3:
            return False
        banked = state.banked[state.player]
        score = sum((h - banked.get(c, 0) + 1) * STOP_WEIGHTS[c] for c, h in markers.items())
        odd = sum(column % 2 for column in markers)
        score += 2 * (odd == 3) - 2 * (odd == 0) + 4 * (min(markers) >= 7 or max(markers) <= 7)
        return score >= 28


def decisions(rules: Rules) -> list[State]:
    """Every position in which a bot is asked something, from games between Experts."""
    results = simulate([bots.Expert()] * rules.players, games=100 // rules.players, seed=1)
    states = (
        event.state
        for game in range(results.games)
        for event in results.replay(game).history
        if isinstance(event, events.Rolled | events.Advanced)
    )
    return [state for state in states if state.dice or state.can_stop]


def asking(bot: bots.Bot, states: list[State]) -> Callable[[], float]:
    questions = [(bot.choose_move if state.dice else bot.should_stop, state) for state in states]

    def ask() -> float:
        for method, state in questions:
            method(state)
        return len(questions)

    return ask


def compare_games() -> None:
    with tempfile.TemporaryDirectory() as folder:
        yardstick, seats = Yardstick(Path(folder)), [bots.Expert()] * 2
        contenders: dict[str, Callable[[], float]] = {
            "yardstick": lambda: yardstick.play(40_000),
            "expert": lambda: simulate(seats, 250, threads=1).games,
        }
        timings = alternate(contenders, rounds=15, clock=yardstick.clock)
    speed, ratio = 1 / timings.seconds("expert"), timings.ratio("expert", "yardstick")
    print(f"Expert against Expert: {speed:,.0f} games/s, 1/{ratio:.0f} of the yardstick")


def main() -> None:
    compare_games()
    contenders: dict[str, bots.Bot] = {
        "peer": PythonRuleOf28(),
        "expert": bots.Expert(),
        "strong": bots.Expert("strong"),
    }
    for players in (1, 2, 4):
        states = decisions(Rules(players))
        if any(
            contenders["peer"].should_stop(s) != bots.RuleOf28().should_stop(s)
            for s in states
            if s.can_stop
        ):
            sys.exit("the peer does not stop where bots.RuleOf28 does")
        timings = alternate({name: asking(bot, states) for name, bot in contenders.items()}, 11)
        print(f"{players} players: Rule of 28 {timings.seconds('peer') * 1e6:.1f} us", end="")
        for level in ("expert", "strong"):
            micros, ratio = timings.seconds(level) * 1e6, timings.ratio(level, "peer")
            print(f", {level} {micros:.1f} us ({ratio:.1f}x)", end="")
        print()


if __name__ == "__main__":
    main()
