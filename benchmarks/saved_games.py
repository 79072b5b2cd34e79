"""A stateless server's request: load a game, act, and save it. Against plain JSON of the same text.

Then `Game.act` alone. To compare releases, run this with each one's Python.

Run: python benchmarks/saved_games.py
"""

import json
import random
import tracemalloc
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from timing import alternate

from cantstop import Game, Phase, Rules, State, Variant, bots, variants


@dataclass(frozen=True)
class CountStops(Variant):
    def after_stop(self, before: State, after: State) -> State:
        return after.replace(data={"stops": after.data.get("stops", 0) + 1})


TALL = Rules(heights=[7 * height for height in (3, 5, 7, 9, 11, 13, 11, 9, 7, 5, 3)])
CASES = [
    ("standard", Rules(), 200),
    ("taller board", TALL, 2000),
    ("five dice", Rules(dice=5), 200),
    ("a Python rule", Rules(variants=[CountStops()]), 200),
    *((name, Rules(variants=[getattr(variants, name)()]), 200) for name in variants.__all__),
]


def saved_game(rules: Rules, actions: int) -> str:
    """A seeded game of random play that waits for a roll after exactly so many actions."""
    for seed in range(1000):
        game, rng = Game(rules, seed=seed), random.Random(seed)
        while game.action_count < actions and not (state := game.state).is_over:
            if state.phase is Phase.MOVE:
                game.advance(rng.choice(state.legal_moves()))
            elif state.can_stop and rng.random() < 0.25:
                game.stop()
            else:
                game.roll()
        if game.state.can_roll:
            return game.to_json()
    raise ValueError(f"no game of these rules lasted {actions} actions")


def request(text: str) -> str:
    game = Game.from_json(text, [CountStops])
    game.act({"type": "roll"})
    return game.to_json()


def plain_json(text: str) -> str:
    return json.dumps(json.loads(text))


def repeat(work: Callable[[str], str], text: str, times: int) -> int:
    for _ in range(times):
        work(text)
    return times


def peak_memory(text: str) -> int:
    tracemalloc.start()
    request(text)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak


def act_all(actions: list[dict[str, object]], players: list[int]) -> int:
    game = Game(seed=1)
    for action, player in zip(actions, players, strict=True):
        game.act(action, player=player)
    return len(actions)


def time_act() -> None:
    game = Game(seed=1)
    while not game.state.is_over:
        game.play_turn(bots.Random(1))
    actions = [{k: v for k, v in saved.items() if k != "dice"} for saved in game.actions]
    players = [game.state_at(n).player for n in range(game.action_count)]
    timings = alternate({"act": partial(act_all, actions, players)}, rounds=201)
    print(f"Game.act: {timings.seconds('act') * 1e6:.1f} us")


def main() -> None:
    print("game            actions   bytes  request     json  ratio  peak memory")
    for name, rules, actions in CASES:
        text, times = saved_game(rules, actions), 10_000 // actions
        contenders = {"request": request, "json": plain_json}
        timings = alternate(
            {label: partial(repeat, work, text, times) for label, work in contenders.items()},
            rounds=21,
        )
        print(
            f"{name:15} {actions:7} {len(text):7} {timings.seconds('request') * 1e6:5.0f} us"
            f" {timings.seconds('json') * 1e6:5.0f} us {timings.ratio('request', 'json'):6.2f}"
            f" {peak_memory(text) / 1000:9.0f} kB"
        )


if __name__ == "__main__":
    main()
    time_act()
