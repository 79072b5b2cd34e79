"""Whether some rules are fair and interesting under strong play."""

from collections import Counter
from collections.abc import Callable
from concurrent.futures import Executor
from dataclasses import replace
from functools import partial
from math import sqrt
from operator import truediv
from typing import Any, SupportsIndex

from .._base._arguments import bounded
from .._base._errors import CantStopError, show
from .._base._intervals import Z, wilson
from .._base._options import Progress, chosen_seed
from .._base._workers import Workers, check_wanted
from .._core._core import Rules, State, check_is_rules
from .._expert.model import Model, networks_for
from .._expert.search._search import Coach, Expert
from .._expert.training.rounds import train
from .._play._play import is_compiled
from .._simulation._match import Match, every_order, one_order
from .._simulation._simulation import Host, play
from .._simulation._tally import Tally
from ._balance_result import Balance

MAX_GAMES = 10**7
TRAINING = 4  # its part of the progress, beside the games of the same rules
_GAMES, _GAMES_WITH_PYTHON = 5000, 500


def balance(
    rules: Rules,
    games: SupportsIndex | None = None,
    seed: SupportsIndex | None = None,
    model: Model | None = None,
    *,
    effort: float = 1.0,
    goal: str | None = None,
    threads: SupportsIndex | None = None,
    executor: Executor | None = None,
    progress: Progress | None = None,
) -> Balance:
    """Let Experts play some rules, and measure the game beside the standard one.

    Unless there is a ``model`` or a shipped one, it first calls :func:`~cantstop.train`, with
    ``effort`` and ``goal``. ``threads`` and ``executor`` are as for :func:`rollout`.

    >>> found = analysis.balance(Rules(columns_to_win=4), games=200, seed=1)
    >>> found.mean_turns > found.standard.mean_turns
    True

    :param games: by default 5,000, or 500 if a hook is written in Python.
    :param seed: fixes the training and the games. By default one is drawn.
    :param progress: called as ``progress(done, total)`` on this thread. Any training is the first
        four fifths of the total.
    """
    check_is_rules(rules)
    count, dice = games_for([rules], games), chosen_seed(seed)
    workers = Workers(threads, executor, progress)
    standard = standard_for(rules)
    played = count * (1 + (standard is not None))
    trained = TRAINING * played * needs_training(rules, model, goal)

    def tell(done: int) -> None:
        workers.progress(done, trained + played)

    if trained:
        model = train(rules, effort, dice, goal, threads, lambda a, b: tell(trained * a // b))
    own = measure(rules, model, count, dice, workers, lambda done: tell(trained + done))
    if standard is None:
        return own
    beside = measure(standard, None, count, dice, workers, lambda n: tell(trained + count + n))
    return replace(own, standard=beside)


def games_for(many_rules: list[Rules], games: SupportsIndex | None) -> int:
    if games is None:
        quick = all(is_compiled(State(rules)) for rules in many_rules)
        return _GAMES if quick else _GAMES_WITH_PYTHON
    return bounded(games, "games", 1, MAX_GAMES)


def standard_for(rules: Rules) -> Rules | None:
    """The game to set beside these rules."""
    standard = Rules(rules.players)
    return standard if rules != standard and Expert().knows(standard) else None


def needs_training(rules: Rules, model: Model | None, goal: str | None) -> bool:
    if model is None and not Expert().knows(rules):
        return True
    known = networks_for(rules, model).architecture.goal
    if model is not None and goal not in (None, known):
        raise CantStopError(f"the model's goal is {known!r}, not {show(goal)}")
    return goal not in (None, known)


def measure(
    rules: Rules,
    model: Model | None,
    games: int,
    seed: int,
    workers: Workers,
    tell: Callable[[int], object],
) -> Balance:
    total, seen = Tally.empty(rules.players), Counter[str]()

    def take(played: range, found: tuple[Tally, Counter[str]]) -> None:
        nonlocal total
        total += found[0]
        seen.update(found[1])
        tell(played.stop)

    work = partial(_play, rules, model, seed)
    workers.run(work, games, take, compiled=is_compiled(State(rules)))
    return _sum_up(total, seen, rules, model, seed)


def _play(rules: Rules, model: Model | None, seed: int, games: range) -> tuple[Tally, Counter[str]]:
    players, coach, seen = rules.players, Coach(rules, model), Counter[str]()
    expert, casual = Expert(model=model), Expert("casual", model=model)
    merits: list[tuple[int, ...]] = []  # in solitaire: the Expert's, and then the casual player's

    def note_merit(states: list[State]) -> None:
        won = len(states[-1].winners)  # a game that is lost early is no quick one
        by_goal = {"turns": (won, -won * len(states)), "win": (won,), "score": states[-1].scores}
        merits.append(by_goal[coach.goal])

    def watch(states: list[State]) -> None:
        note_merit(states)
        winners = states[-1].winners
        if winners and coach.goal == "win":
            seen["won"] += 1
            for state in states[:-1]:
                check_wanted()
                values = coach.values(state)
                if max(values[player] for player in winners) < len(winners) / players / 2:
                    seen["comebacks"] += 1
                    break

    match = Match((expert,) * players, State(rules), seed, one_order(players))
    tally = Host(replace(match, distributions=True), games).watch_turns(watch).tally
    if players > 1:
        unequal = (expert, *[casual] * (players - 1))
        match = replace(match, bots=unequal, seatings=every_order(players))
        seen["half_points"] = 2 * play(match, games).tally.wins[0]
    else:
        Host(replace(match, bots=(casual,)), games).watch_turns(note_merit)
        pairs = zip(merits[: len(games)], merits[len(games) :], strict=True)
        seen["half_points"] = sum((ours > theirs) + (ours >= theirs) for ours, theirs in pairs)
    return tally, seen


def _sum_up(
    tally: Tally, seen: Counter[str], rules: Rules, model: Model | None, seed: int
) -> Balance:
    found, games = tally.distributions(rules), tally.games
    mean = tally.turns / games
    squares = sum(count * (length - mean) ** 2 for length, count in found.turns.items())
    margin = Z * sqrt(squares / max(games - 1, 1) / games)

    def figures(form: Any) -> dict[str, Any]:
        """Each share, or each one's interval, from its count and what that is out of."""
        return {
            "seat_wins": tuple(form(wins, games) for wins in tally.seat_wins),
            "draws": form(tally.draws, games),
            "unfinished": form(tally.unfinished, games),
            "turns": {length: form(count, games) for length, count in found.turns.items()},
            "claims": {column: form(count, games) for column, count in found.claims.items()},
            "busts": form(sum(found.busts), max(tally.turns, 1)),
            "skill": form(seen["half_points"] / 2, games),
            "comebacks": form(seen["comebacks"], seen["won"]) if seen["won"] else None,
        }

    return Balance(
        rules=rules,
        goal=networks_for(rules, model).architecture.goal,
        games=games,
        seed=seed,
        mean_turns=mean,
        intervals=figures(wilson) | {"mean_turns": (mean - margin, mean + margin)},
        model=model,
        **figures(truediv),
    )
