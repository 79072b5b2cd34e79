"""Observations, masks and successors of many States at once, against a loop over them.

    python benchmarks/observations.py

The States come from games between the shipped bots.
"""

from timing import alternate

from cantstop import Game, Rules, State, bots, variants
from cantstop.encoding import Encoding

STATES = 1000
REPEATS = 10  # per round
ROUNDS = 15


def states_from_games(rules: Rules) -> list[State]:
    states: list[State] = []
    while len(states) < STATES:
        game = Game(rules, seed=len(states))
        while not game.state.is_over:
            states.append(game.state)
            game.act(bots.decide(bots.RuleOf28(), game.state))
    return states[:STATES]


def compare(title: str, rules: Rules) -> None:
    encoding, states = Encoding(rules), states_from_games(rules)
    work = {
        "observe, in a loop": lambda: [encoding.observe(state) for state in states],
        "observe": lambda: encoding.observe(states),
        "mask, in a loop": lambda: [encoding.mask(state) for state in states],
        "mask": lambda: encoding.mask(states),
        "successors": lambda: encoding.successors(states),
    }
    repeated = {
        name: lambda each=each: len([each() for _ in range(REPEATS)]) * STATES
        for name, each in work.items()
    }
    timings = alternate(repeated, ROUNDS)
    print(title)
    for name in work:
        print(f"  {name:20}{timings.seconds(name) * 1e9:8,.0f} ns a State")


if __name__ == "__main__":
    compare("Standard rules", Rules())
    compare("With SecondChance", Rules(variants=[variants.SecondChance()]))
