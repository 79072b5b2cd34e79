"""How well the Expert plays: on the standard board, level against level, and under other rules."""

import argparse
import secrets
import statistics
from dataclasses import dataclass

from cantstop import Rules, bots, simulate, variants

BATCHES = 20
STUDENT_T = 2.093  # two-sided 95%, for that many batches

OTHER_RULES = {
    "five dice": Rules(dice=5),
    "2 markers": Rules(markers=2),
    "4 markers": Rules(markers=4),
    "1 column to win": Rules(columns_to_win=1),
    "6 columns to win": Rules(columns_to_win=6),
    "6 players": Rules(6),
    "every height 7": Rules(heights=[7] * 11),
    "four-sided dice": Rules(heights=(3, 5, 7, 9, 7, 5, 3)),
    "eight-sided dice": Rules(heights=[17 - 2 * abs(9 - column) for column in range(2, 17)]),
}


@dataclass(frozen=True)
class Trial:
    scale: float
    seed: int

    def wins(self, name: str, bot: bots.Bot, rival: bots.Bot, rules: Rules, games: int) -> None:
        """One bot against a table of its rival."""
        seats = [bot] + [rival] * (rules.players - 1)
        games = max(1, round(games * self.scale))
        results = simulate(seats, games=games, rules=rules, seed=self.seed)
        low, high = results.interval(0)
        rivals = statistics.mean(results.wins[1:]) / games
        print(
            f"{name:38} {results.wins[0] / games:6.1%} ({low:.1%} to {high:.1%}); "
            f"each rival {rivals:.1%}; {games} games, {results.unfinished} unfinished"
        )

    def turns(self, name: str, bot: bots.Bot, rules: Rules, games: int) -> None:
        size = max(1, round(games * self.scale / BATCHES))
        means = [
            simulate([bot], games=size, rules=rules, seed=self.seed + batch).mean_turns
            for batch in range(BATCHES)
        ]
        error = STUDENT_T * statistics.stdev(means) / BATCHES**0.5
        print(
            f"{name:38} {statistics.mean(means):.3f} +- {error:.3f} turns; {size * BATCHES} games"
        )


def headline(trial: Trial) -> None:
    trial.turns("solitaire", bots.Expert(), Rules(1), 14_000)
    trial.wins("against GlennAloi", bots.Expert(), bots.GlennAloi(), Rules(), 14_000)


def trained(trial: Trial) -> None:
    trial.wins("against RuleOf28", bots.Expert(), bots.RuleOf28(), Rules(), 2000)
    for columns in (4, 5):
        rules = Rules(1, columns_to_win=columns)
        trial.turns(f"solitaire, {columns} columns", bots.Expert(), rules, 1500)
        trial.turns("    GlennAloi", bots.GlennAloi(), rules, 20_000)
    for occupied in ("jump", "no_stop"):
        trial.wins(occupied, bots.Expert(), bots.GlennAloi(), Rules(occupied=occupied), 1500)
    for players in (2, 3, 4):
        for columns in (3, 4, 5):
            name, rules = (
                f"{players} players, {columns} columns",
                Rules(players, columns_to_win=columns),
            )
            trial.wins(name, bots.Expert(), bots.GlennAloi(), rules, 1500)


def levels(trial: Trial) -> None:
    for number, level in enumerate(bots.Expert.LEVELS[:5], 1):
        # With one seed for all, the rows would share their luck.
        bot, trial = bots.Expert(level), Trial(trial.scale, trial.seed + BATCHES)
        trial.turns(f"{level}, solitaire", bot, Rules(1), 2000)
        trial.wins(f"{level} against GlennAloi", bot, bots.GlennAloi(), Rules(), 2000)
        below = bots.Expert(number - 1) if number > 1 else bots.Random()
        trial.wins(f"{level} against {below!r}", bot, below, Rules(), 6000)


def other(trial: Trial) -> None:
    for name, rules in OTHER_RULES.items():
        trial.wins(name, bots.Expert(), bots.GlennAloi(), rules, 1200)
    for variant in variants.BustPenalty(2), variants.SecondChance(2):
        trial.wins(repr(variant), bots.Expert(), bots.GlennAloi(), Rules(variants=[variant]), 400)
    for name in variants.__all__:
        rules = Rules(4 if name == "Teams" else 2, variants=[getattr(variants, name)()])
        trial.wins(f"{name}, trained", bots.Expert(), bots.GlennAloi(), rules, 400)


def main() -> None:
    parts = {part.__name__: part for part in (headline, trained, levels, other)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("part", nargs="?", choices=parts, default="headline")
    parser.add_argument("--scale", type=float, default=1, help="multiplies the number of games")
    parser.add_argument("--seed", type=int, default=secrets.randbits(32), help="fresh by default")
    options = parser.parse_args()
    print(f"seed {options.seed}")
    parts[options.part](Trial(options.scale, options.seed))


if __name__ == "__main__":
    main()
