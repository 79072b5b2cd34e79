"""Write a bot, and rate it against the shipped ones."""

from dataclasses import dataclass

from cantstop import Move, State, bots, simulate


@dataclass(frozen=True)
class Gambler:
    """Rolls on while the progress it expects to lose is below its nerve."""

    nerve: float = 0.15  # in columns

    def choose_move(self, state: State) -> Move:
        def worth(move: Move) -> float:
            after = state.advance(move)
            return progress(after) - 0.1 * len(after.markers)

        return max(state.legal_moves(), key=worth)

    def should_stop(self, state: State) -> bool:
        return state.stop().is_over or state.bust_probability() * progress(state) > self.nerve


def progress(state: State) -> float:
    """What this turn has gained, in columns."""
    tokens = state.banked[state.player]
    return sum(
        (height - tokens.get(column, 0)) / state.rules.height(column)
        for column, height in state.markers.items()
    )


def main(games: int = 2000) -> None:
    for rival in bots.Random(), bots.RuleOf28(), bots.GlennAloi():
        print(simulate([Gambler(), rival], games, seed=1), end="\n\n")


if __name__ == "__main__":
    main()
