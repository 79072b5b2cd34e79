"""What does a rule do to the length of the game, and to the first player's edge?"""

from cantstop import Rules, State, bots, simulate, variants

CANDIDATES = {
    "standard": Rules(),
    "four columns": Rules(columns_to_win=4),
    "jumping": Rules(occupied="jump"),
    "bust penalty": Rules(variants=[variants.BustPenalty(steps=1)]),
    "second chance": Rules(variants=[variants.SecondChance(busts=1)]),
}


def main(games: int = 20_000) -> None:
    print(f"{'Rule':14} Turns  First player wins")
    for name, rules in CANDIDATES.items():
        # From a start position the bots keep their seats, so bot 0 is always the first player.
        results = simulate([bots.GlennAloi()] * 2, games, start=State(rules), seed=1)
        low, high = results.interval(0)
        print(f"{name:14} {results.mean_turns:5.1f}  {low:.1%} to {high:.1%}")


if __name__ == "__main__":
    main()
