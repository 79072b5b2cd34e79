"""Prints seeded results, which must be the same on every platform and in a frozen program."""

import pickle
from dataclasses import dataclass
from zlib import crc32

import cantstop
from cantstop import Game, Rules, State, Variant, analysis, bots, odds, render, solver, variants

SMALL = Rules(players=1, heights=(2, 3, 2), columns_to_win=2)


@dataclass(frozen=True)
class NoSevens(Variant):
    def moves(self, state, moves):
        return [move for move in moves if 7 not in move]


TABLES = {
    "standard": Rules(),
    "solitaire": Rules(players=1),
    "four players": Rules(players=4),
    "shipped variants": Rules(variants=[variants.BustPenalty(), variants.UseAllMarkers()]),
    "a hook in Python": Rules(variants=[NoSevens()]),
    "five dice": Rules(dice=5),
}


def digest(value):
    return f"{crc32(ascii(value).encode()):08x}"


def results():
    for name, rules in TABLES.items():
        for seed in (1, 2**32 + 5, 2**64 - 1):
            game = Game(rules, seed=seed)
            while not game.state.is_over:
                game.play_turn(bots.Expert())
            yield f"the Expert's game, {name}, seed {seed}", digest(game.to_json())
        players = [bots.RuleOf28(), bots.Random(), bots.Expert("casual"), bots.Random()]
        played = cantstop.simulate(players[: rules.players], games=40, rules=rules, seed=7)
        yield f"simulate, {name}", (played.wins, played.mean_turns)
    yield "simulate, random players", cantstop.simulate([bots.Random()] * 2, 5000, seed=3).wins

    state = State.parse("6:4,7:2/8:5 p0 2:1,7:5 decide")
    for each in (state, state.roll((1, 3, 4, 6))):
        yield f"hint, {each!r}", [(hint.move, hint.value) for hint in analysis.hint(each)]
    yield "a deep hint", [hint.value for hint in analysis.hint(state, deep=True)]
    yield "a rollout", [option.value for option in analysis.rollout(state, games=8, seed=1)]
    yield "the solver", solver.solve(SMALL).value(State(SMALL))
    spiteful = Rules(heights=(2, 2, 2), columns_to_win=2, variants=[variants.BustPenalty()])
    yield "the solver, with a variant", solver.solve(spiteful).value(State(spiteful))
    model = cantstop.train(spiteful, effort=0.001, seed=1)
    yield "training", analysis.evaluate(State(spiteful), model=model)
    yield "perft", cantstop.perft(State(), 4)
    yield "odds", odds.bust((6, 7, 8))
    yield "pictures", digest((render.text(state), render.svg(state)))
    yield "a pickle", pickle.loads(pickle.dumps(state)).to_dict()


if __name__ == "__main__":
    for name, result in results():
        print(f"{name}: {result!a}")
