"""A whole game through the API: two players who stop once a roll is too risky."""

import random

from cantstop import Move, Phase, Rules, State


def best_move(state: State) -> Move:
    """The move whose steps climb the largest share of their columns."""
    height, moves = state.rules.height, state.legal_moves()
    return max(moves, key=lambda move: sum(1 / height(c) for c in move))


def main() -> None:
    rng = random.Random(7)
    state = State(Rules(players=2))
    while not state.is_over:
        if state.phase is Phase.MOVE:
            state = state.advance(best_move(state))
        elif state.can_stop and state.bust_probability() > 0.15:
            print(f"player {state.player} stops with markers at {state.markers}")
            state = state.stop()
        else:
            dice = rng.choices(range(1, 7), k=4)  # a State holds no randomness
            if not state.legal_moves(dice):
                print(f"player {state.player} busts on {dice}")
            state = state.roll(dice)
    print(state)
    print(f"winner: player {state.winner}")


if __name__ == "__main__":
    main()
