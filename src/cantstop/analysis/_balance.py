"""Whether some rules are fair and interesting under strong play."""

from collections.abc import Mapping
from concurrent.futures import Executor
from dataclasses import dataclass, field, fields, replace
from functools import partial
from math import sqrt
from operator import truediv
from typing import Any, SupportsIndex

from .._base._arguments import bounded
from .._base._errors import CantStopError, show
from .._base._intervals import Z, wilson
from .._base._options import Progress, chosen_seed
from .._base._tables import text_table
from .._core._core import Rules, State, check_is_rules
from .._expert.model import Model, networks_for
from .._expert.search._search import Coach, Expert
from .._expert.training.rounds import train
from .._play._play import is_compiled
from .._simulation import _stepwise
from .._simulation._distributions import Census, Counts, Turns
from .._simulation._match import Match
from . import _balance_page
from ._workers import MAX_GAMES, Workers

_GAMES, _GAMES_WITH_PYTHON = 5000, 500
_BATCH = 64
_MAX_TURNS = 10_000  # as in `simulate`


@dataclass(frozen=True)
class Balance:
    """What :func:`balance` returns. It prints as a table, and a notebook shows charts too.

    :ivar rules: the rules that were played.
    :ivar goal: what the Experts played for.
    :ivar games: how many they played, and as many again were played for ``skill``.
    :ivar seed: the seed that gives these figures again.
    :ivar seat_wins: by seat, the share of games won. A shared win counts for each winner.
    :ivar draws: the share of games that ended with no winner.
    :ivar unfinished: the share that was cut off after 10,000 turns.
    :ivar mean_turns: the turns in a game, by all players together.
    :ivar turns: by length in turns, the share of games that took that long.
    :ivar claims: by column, the share of games in which it was held at the end.
    :ivar busts: the share of turns that ended in a bust.
    :ivar skill: the share of games that the Expert won against its ``"casual"`` level in every
        other seat. In solitaire, how often it did better on the same dice, with a tie as half.
    :ivar comebacks: the share of won games in which, as some turn began, every winner was rated
        below half an even share. ``None`` if the goal is not to win, or no game was won.
    :ivar intervals: the 95% interval of each figure from ``seat_wins`` on, by the attribute's
        name and in its shape, such as ``intervals["claims"][7]``.
    :ivar standard: the same for the standard game with as many players; ``None`` if these are the
        standard rules, or no shipped model plays them.
    :ivar model: the :class:`~cantstop.Model` that was given or trained; otherwise ``None``.
    """

    rules: Rules
    goal: str
    games: int
    seed: int
    seat_wins: tuple[float, ...]
    draws: float
    unfinished: float
    mean_turns: float
    turns: Mapping[int, float] = field(repr=False)
    claims: Mapping[int, float] = field(repr=False)
    busts: float
    skill: float
    comebacks: float | None
    intervals: Mapping[str, Any] = field(repr=False)
    standard: "Balance | None" = field(default=None, repr=False)
    model: Model | None = field(default=None, repr=False, compare=False)

    def to_dict(self) -> dict[str, Any]:
        """The attributes but the model, ready for JSON.

        The seed is text, since JavaScript would round a long number.
        """
        names = (each.name for each in fields(self) if each.name != "model")
        return {name: _plain(getattr(self, name)) for name in names} | {"seed": str(self.seed)}

    def to_html(self) -> str:
        """A whole page with the table and charts. It loads nothing, and has no script."""
        return _balance_page.page(self)

    def __str__(self) -> str:
        return f"{text_table(_balance_page.rows(self))}\n{_balance_page.caption(self)}"

    def _repr_html_(self) -> str:
        return _balance_page.body(self)


def _plain(value: object) -> object:
    if isinstance(value, Rules | Balance):
        return value.to_dict()
    if isinstance(value, Mapping):
        return {str(key): _plain(item) for key, item in value.items()}
    return [_plain(item) for item in value] if isinstance(value, tuple) else value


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
    if games is None:
        games = _GAMES if is_compiled(State(rules)) else _GAMES_WITH_PYTHON
    count, dice = bounded(games, "games", 1, MAX_GAMES), chosen_seed(seed)
    workers = Workers(threads, executor, progress)
    standard = Rules(rules.players)
    compares = rules != standard and Expert().knows(standard)
    played = count * (1 + compares)
    known = model is not None or Expert().knows(rules)
    known_goal = networks_for(rules, model).architecture.goal if known else None
    if model is not None and goal not in (None, known_goal):
        raise CantStopError(f"the model's goal is {known_goal!r}, not {show(goal)}")
    trained = 0 if known and goal in (None, known_goal) else 4 * played

    def tell(done: int) -> None:
        workers.progress(done, trained + played)

    if trained:
        model = train(rules, effort, dice, goal, threads, lambda a, b: tell(trained * a // b))

    def measure(rules: Rules, model: Model | None, before: int) -> Balance:
        census = Census()
        play = partial(_play, rules, model, dice)
        for counts in workers.run(play, State(rules), count, _BATCH, lambda n: tell(before + n)):
            census.add_counts(counts)
        return _sum_up(census, rules, model, count, dice)

    own = measure(rules, model, trained)
    return replace(own, standard=measure(standard, None, trained + count)) if compares else own


def _play(rules: Rules, model: Model | None, seed: int, games: range) -> Counts:
    start, census, coach = State(rules), Census(), Coach(rules, model)
    expert, casual = Expert(model=model), Expert("casual", model=model)
    merits: list[float] = []  # in solitaire: the Expert's, and then the casual player's

    def note_merit(start: State, turns: Turns) -> None:
        end = turns[-1][2] if turns else start
        merit = {"turns": -len(turns), "win": len(end.winners), "score": end.scores[0]}
        merits.append(merit[coach.goal])

    def watch(start: State, turns: Turns) -> None:
        census.add_game(start, turns)
        note_merit(start, turns)
        *starts, end = start, *(state for _, _, state in turns)
        if end.winners and coach.goal == "win":
            low = len(end.winners) / rules.players / 2
            ratings = map(coach.values, starts)
            census["won", 0] += 1
            census["comebacks", 0] += any(max(r[p] for p in end.winners) < low for r in ratings)

    match = Match((expert,) * rules.players, start, seed, _MAX_TURNS, False)
    tally = _stepwise.play(match, games.start, len(games), watch)
    census.update({("seat_wins", seat): wins for seat, wins in enumerate(tally.seat_wins)})
    census.update({("draws", 0): tally.draws, ("unfinished", 0): tally.unfinished})
    if rules.players > 1:
        match = Match((expert, *[casual] * (rules.players - 1)), start, seed, _MAX_TURNS, True)
        census["half_points", 0] = 2 * _stepwise.play(match, games.start, len(games)).wins[0]
    else:
        match = Match((casual,), start, seed, _MAX_TURNS, False)
        _stepwise.play(match, games.start, len(games), note_merit)
        pairs = zip(merits[: len(games)], merits[len(games) :], strict=True)
        census["half_points", 0] = sum((ours > theirs) + (ours >= theirs) for ours, theirs in pairs)
    return census.counts()


def _sum_up(census: Census, rules: Rules, model: Model | None, games: int, seed: int) -> Balance:
    found = census.distributions(rules)
    turns, won = sum(found.seat_turns), census["won", 0]
    mean = turns / games
    squares = sum(count * (length - mean) ** 2 for length, count in found.turns.items())
    margin = Z * sqrt(squares / max(games - 1, 1) / games)

    def figures(form: Any) -> dict[str, Any]:
        """Each share, or each one's interval, from its count and what that is out of."""
        return {
            "seat_wins": tuple(form(census["seat_wins", p], games) for p in range(rules.players)),
            "draws": form(census["draws", 0], games),
            "unfinished": form(census["unfinished", 0], games),
            "turns": {length: form(count, games) for length, count in found.turns.items()},
            "claims": {column: form(count, games) for column, count in found.claims.items()},
            "busts": form(sum(found.busts), max(turns, 1)),
            "skill": form(census["half_points", 0] / 2, games),
            "comebacks": form(census["comebacks", 0], won) if won else None,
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
