"""Training a model: rounds of self-play, with gradient descent one round behind."""

from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from dataclasses import replace
from functools import partial
from math import inf, sqrt
from numbers import Real
from operator import call
from typing import SupportsIndex

from ..._base._errors import CantStopError, show
from ..._base._options import (
    Progress,
    check_progress,
    checked_threads,
    chosen_seed,
    cores,
    usable_threads,
)
from ..._core._core import Rules, check_is_rules
from ..._formats._behaviour import behaviour_of
from ..model import Model, checked_model, model_of
from ..network._network import GOALS, Networks, changes_goal, plain_game, share_table
from ..network.architecture import default_goal
from ..weights.library import SHIPPED, serves
from ._training import Actor, Examples, Learner
from .survey import MOST_ACTIONS, Survey

MAX_EFFORT = 1000
ACTORS = 8  # whatever the threads, so that those do not change the result
WORK = 120_000_000  # options rated at an effort of 1; each busy hook in Python lowers it
SHORT_RUN = 3_000_000
ROUGH_WORK = 100_000_000  # gets random networks roughly right for the standard game
MOST_KEPT = 4_000_000  # inputs of old examples, in each of four batches
REVIVALS = 40  # in a run
LAST_REVIVAL = 0.7  # the share of a run after which a new unit would learn too little
WIDENINGS = 16  # the times in a run that the networks may get rows for data that play has met
RATE = 2.5e-3
MOST_SLOWING = 2.5  # of the rate, in a run that ends by averaging
CARRY = 0.95

_Map = Callable[..., Iterator[int | None]]


def train(
    rules: Rules,
    effort: float = 1.0,
    seed: SupportsIndex | None = None,
    goal: str | None = None,
    threads: SupportsIndex | None = None,
    progress: Progress | None = None,
    *,
    start: Model | None = None,
) -> Model:
    """Learn to play any rules, by self-play. See :doc:`/opponent`.

    >>> rules = Rules(heights=(2, 3, 4, 3, 2), variants=[variants.ExtraTurn()])
    >>> bots.Expert(model=cantstop.train(rules, effort=0.001, seed=1)).knows(rules)
    True

    :param effort: scales the work, up to 1000. At 1 it takes two or three minutes of processor
        time, or about twice that if a hook is written in Python.
    :param seed: fixes the model, whatever the threads or the processor. By default one is drawn.
    :param goal: ``"win"`` for the best chance to be among the winners, ``"score"`` for the highest
        score at the end, or in solitaire ``"turns"`` for the fewest. The default is ``"turns"`` in
        solitaire, and otherwise ``"win"``.
    :param threads: by default every core, or one thread if a hook is written in Python.
    :param progress: called as ``progress(done, total)`` on this thread, as the work goes on.
    :param start: a model to go on from, for the same board, players and goal. It is not changed.
        By default, the nearest shipped one if there is any.
    """
    check_is_rules(rules)
    if isinstance(effort, bool) or not isinstance(effort, Real):
        raise TypeError(f"effort must be a number, not {show(effort)}")
    if not 0 < effort <= MAX_EFFORT:
        raise CantStopError(f"effort must be above 0 and at most {MAX_EFFORT}, not {show(effort)}")
    seed, goal, threads = chosen_seed(seed), _checked_goal(goal, rules), checked_threads(threads)
    check_progress(progress)
    if start is not None and not can_start(checked_model(start, "start"), rules, goal):
        raise CantStopError(
            f"start must be a model for the same columns, heights, players and goal: {start!r} "
            f"is none for {rules!r}, goal={goal!r}"
        )
    parent = _parent(rules, goal) if start is None else start._networks
    return model_of(learn(rules, float(effort), seed, goal, parent, threads, progress))


train.__module__ = "cantstop"


def can_start(model: Model, rules: Rules, goal: str | None = None) -> bool:
    """Whether training for some rules can go on from a model."""
    return share_table(model.rules, rules) and model.goal == (goal or default_goal(rules))


def learn(
    rules: Rules,
    effort: float,
    seed: int,
    goal: str,
    parent: Networks | None,
    threads: int | None = None,
    progress: Progress | None = None,
    rough: int | None = None,
) -> Networks:
    """Train networks, from a parent's weights or else from random ones.

    `rough` is the work to do on single rolls, before averaging over all of them.
    """
    survey = Survey(rules, seed, round(MOST_ACTIONS * min(0.02 + 10 * effort, 1)))
    _check_winnable(goal, any(not state.winners for state in survey.endings))
    networks = _first_networks(survey, goal, seed, parent)
    roaming = (1 - _size(rules)) ** 2  # a small board leaves room to learn its odd corners too
    actors = [Actor(networks, seed, number, survey.max_turns, roaming) for number in range(ACTORS)]
    needs_python = actors[0].needs_python
    total = max(1, round(effort * WORK / (1 + needs_python * actors[0].busy_hooks)))
    if rough is None:
        rough = _rough_work(rules, parent)
    if not actors[0].can_average:
        rough = total
    # A long run can afford small steps, which leave less noise; so can one with a head start.
    slowing = sqrt(sqrt(max(total / SHORT_RUN, 1))) * (1 if parent is None else 2)
    rate = RATE / min(slowing, MOST_SLOWING if rough < total else inf)
    school = _School(networks, survey, actors, min(max(total - rough, 0) // 25, MOST_KEPT))
    threads = usable_threads(min(threads or (1 if needs_python else cores()), ACTORS + 1))
    with ExitStack() as stack:
        run: _Map = map
        if threads > 1:
            run = stack.enter_context(ThreadPoolExecutor(threads, "cantstop")).map
        for done in school.rounds(total, rough, rate, run):
            _check_winnable(goal, any(actor.met_loss for actor in actors))
            if progress is not None:
                progress(done, total)
    if networks.architecture.hooked:  # other variants do not change what a position is worth
        school.networks.behaviour = behaviour_of(rules)
    return school.networks


def _first_networks(survey: Survey, goal: str, seed: int, parent: Networks | None) -> Networks:
    if parent is None:
        networks = Networks(survey.rules, survey.architecture(goal))
        networks.randomize(seed)
        return networks
    if parent.rules == survey.rules:
        survey.vocabulary.add_features(parent.architecture.features)
    architecture = survey.architecture(goal)
    if parent.architecture.lopsided:  # or half of what it has learnt would be lost
        architecture = replace(architecture, lopsided=True)
    if goal == "score":  # its outputs are in these units
        architecture = replace(architecture, scale=parent.architecture.scale)
    networks = Networks(survey.rules, architecture)
    networks.inherit(parent)
    return networks


def _rough_work(rules: Rules, parent: Networks | None) -> int:
    """Averaging is slow to carry news through a long game, so it must not begin too soon."""
    if parent is not None and serves(parent.rules, rules):
        return 0
    length = max(rules.players * rules.columns_to_win / 6, 1)  # against the standard game
    return round(ROUGH_WORK * length * _size(rules) ** 3 / (1 if parent is None else 2))


def _size(rules: Rules) -> float:
    """Of the board, against the standard one, and at most 1."""
    return min(sum(rules.heights) / sum(Rules().heights), 1)


class _School:
    """The actors, the learner, and the networks that they share."""

    def __init__(self, networks: Networks, survey: Survey, actors: list[Actor], kept: int) -> None:
        self.networks, self._learner = networks, Learner(networks, kept)
        self._vocabulary, self._actors, self._kept = survey.vocabulary, actors, kept

    def rounds(self, total: int, rough: int, rate: float, run: _Map) -> Iterator[int]:
        """Play and learn, and give the work done so far after each round."""
        played, playing = ([Examples() for _ in self._actors] for _ in range(2))
        done, revivals, widenings, averaged = 0, 1, 0, False
        while done < total:
            # The rate rises briefly, then falls to nothing, which averages the noise away.
            share = min(50 * done / total, 1 - done / total)
            # News from later turns speeds up the beginning, and at the end is only noise.
            carry = CARRY * max(1 - done / min(rough, total / 1.5), 0) if rough else 0
            jobs: list[Callable[[], int | None]]
            jobs = [partial(self._learner.learn, played, rate * share, averaged)]
            averaged = done >= rough
            for actor, batch in zip(self._actors, playing, strict=True):
                jobs.append(partial(actor.play, batch, carry, averaged))
            done += sum(filter(None, run(call, jobs)))
            if averaged and revivals / REVIVALS <= done / total < LAST_REVIVAL:
                self._learner.revive()
                revivals = done * REVIVALS // total + 1
            self._learner.publish()
            if widenings <= done * WIDENINGS // total < WIDENINGS - 1:
                self._widen()
                widenings = done * WIDENINGS // total + 1
            played, playing = playing, played
            yield min(done, total)

    def _widen(self) -> None:
        """Give the networks rows for what good play has met, and the survey did not."""
        for actor in self._actors:
            while actor.unmet:
                self._vocabulary.add(*actor.unmet.pop())
        old = self.networks
        features = self._vocabulary.features() if old.architecture.hooked else ()
        if features != old.architecture.features:
            self.networks = Networks(old.rules, replace(old.architecture, features=features))
            self.networks.inherit(old)
            self._learner = Learner(self.networks, self._kept)
            for actor in self._actors:
                actor.use(self.networks)


def _parent(rules: Rules, goal: str) -> Networks | None:
    """The shipped networks to start from, if some have the same board and players.

    Those for other rules help where a rule changes how the game is played. Where it changes what
    wins, there is too much to unlearn.
    """
    if goal != default_goal(rules):
        return None
    if (own := SHIPPED.trained_for(rules)) or changes_goal(rules):
        return own
    players, _, to_win, board, occupied = plain_game(rules)
    return SHIPPED.stand_in((players, Rules().markers, min(max(to_win, 3), 5), board, occupied))


def _checked_goal(goal: object, rules: Rules) -> str:
    if goal is None:
        return default_goal(rules)
    if not isinstance(goal, str):
        raise TypeError(f"goal must be a string, not {show(goal)}")
    if goal not in GOALS:
        raise CantStopError(f"there is no goal {show(goal)}; the goals are {', '.join(GOALS)}")
    if goal == "turns" and rules.players > 1:
        raise CantStopError(f"goal='turns' is for solitaire, not for {rules.players} players")
    return GOALS[GOALS.index(goal)]


def _check_winnable(goal: str, met_loss: bool) -> None:
    if goal == "turns" and met_loss:
        raise CantStopError(
            "this solitaire can be lost, and the fewest turns would mean losing soon; "
            "train with goal='win' or goal='score'"
        )
