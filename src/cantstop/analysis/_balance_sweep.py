"""The balance of several settings of the rules, and which of them is fairest."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from concurrent.futures import Executor
from dataclasses import dataclass, fields, is_dataclass, replace
from functools import partial
from itertools import islice
from math import hypot, sqrt
from typing import Any, SupportsIndex, overload

from .._base._errors import CantStopError, show
from .._base._intervals import Z
from .._base._options import Progress, chosen_seed
from .._base._tables import html_page, html_table, text_table
from .._base._workers import Workers
from .._core._core import Rules, check_is_rules
from .._core.hooks._variant import Variant
from .._expert.model import Model
from .._expert.training.rounds import can_start, train
from ._balance import TRAINING, games_for, measure, needs_training, standard_for
from ._balance_result import Balance, share_text
from ._charts import interval_chart

MAX_SETTINGS = 64
_FIELDS = (
    "players",
    "heights",
    "columns",
    "sides",
    "dice",
    "markers",
    "columns_to_win",
    "occupied",
)


@dataclass(frozen=True, repr=False)
class Sweep(Sequence[Balance]):
    """What :func:`sweep` returns: a sequence with a :class:`Balance` for each setting, in the order
    given. It prints as a table, and a notebook shows a chart too.

    :ivar labels: each setting's name.
    """

    _balances: tuple[Balance, ...]
    labels: tuple[str, ...]

    def __len__(self) -> int:
        return len(self._balances)

    @overload
    def __getitem__(self, index: int) -> Balance: ...
    @overload
    def __getitem__(self, index: slice) -> Sequence[Balance]: ...
    def __getitem__(self, index: int | slice) -> Balance | Sequence[Balance]:
        return self._balances[index]

    @property
    def games(self) -> int:
        """How many games were played under each setting."""
        return self[0].games

    @property
    def seed(self) -> int:
        """The seed that gives these figures again."""
        return self[0].seed

    @property
    def gaps(self) -> tuple[float, ...]:
        """By setting: of the games that were won, the best seat's share less the worst seat's.
        It is 1 where no game was won."""
        return tuple(_gap(each)[0] for each in self)

    @property
    def gap_errors(self) -> tuple[float, ...]:
        """One standard error of each gap."""
        return tuple(_gap(each)[1] for each in self)

    @property
    def fairest(self) -> Balance:
        """The setting with the smallest gap."""
        return self[self._fairest()]

    @property
    def ties(self) -> tuple[Balance, ...]:
        """The other settings that these games cannot tell apart from the fairest, at 95%."""
        return tuple(self[index] for index in self._ties())

    def rows(self) -> list[list[str]]:
        """The table as text, with its head first."""
        rows = [["Setting", "Wins by seat", "Gap", "Mean turns", "Skill"]]
        for each, (label, (gap, *ends)) in zip(self, self._bars(), strict=True):
            seats = " ".join(f"{share:.1%}" for share in each.seat_wins)
            spread = share_text(gap, (ends[0], ends[1]))
            rows.append([label, seats, spread, f"{each.mean_turns:.2f}", f"{each.skill:.1%}"])
        return rows

    def notes(self) -> list[str]:
        """The lines under the table."""
        lines = [f"Fairest: {self.labels[self._fairest()]}"]
        if ties := [self.labels[index] for index in self._ties()]:
            lines.append(f"It cannot be told apart from: {'; '.join(ties)}")
        games = f"Games between Experts: {self.games:,} for each setting, seed {self.seed}."
        return [*lines, f"{games} Intervals are 95%."]

    def to_dict(self) -> dict[str, Any]:
        """The attributes and the ``balances``, ready for JSON. ``fairest`` and ``ties`` are
        indices, and the seed is text."""
        return {
            "games": self.games,
            "seed": str(self.seed),
            "labels": list(self.labels),
            "gaps": list(self.gaps),
            "gap_errors": list(self.gap_errors),
            "fairest": self._fairest(),
            "ties": self._ties(),
            "balances": [each.to_dict() for each in self],
        }

    def to_svg(self) -> str:
        """A chart of the gaps, with their intervals."""
        return interval_chart("Gap between the best seat and the worst", list(self._bars()), True)

    def to_html(self) -> str:
        """A whole page with the table and the chart. It loads nothing, and has no script."""
        return html_page("Sweep", self._repr_html_())

    def __repr__(self) -> str:
        return f"<Sweep of {len(self)} settings: fairest={self.labels[self._fairest()]!r}>"

    def __str__(self) -> str:
        return text_table(self.rows(), self.notes())

    def _repr_html_(self) -> str:
        return html_table(self.rows(), self.notes()) + self.to_svg()

    def _bars(self) -> Iterator[tuple[str, tuple[float, float, float]]]:
        for label, gap, error in zip(self.labels, self.gaps, self.gap_errors, strict=True):
            yield label, (gap, max(gap - Z * error, 0.0), min(gap + Z * error, 1.0))

    def _fairest(self) -> int:
        return self.gaps.index(min(self.gaps))

    def _ties(self) -> list[int]:
        best = self._fairest()
        return [n for n, each in enumerate(self) if n != best and _are_tied(self[best], each)]


def _gap(balance: Balance) -> tuple[float, float]:
    won = round(balance.games * (1 - balance.draws - balance.unfinished))
    if not won:
        return 1.0, 0.0
    most, least = (round(balance.games * pick(balance.seat_wins)) for pick in (max, min))
    # One more game for each of the two keeps a few lopsided ones from seeming certain.
    either, lead = min(most + least + 2, won + 2) / (won + 2), (most - least) / (won + 2)
    return (most - least) / won, sqrt((either - lead**2) / won) * (len(balance.seat_wins) > 1)


def _are_tied(one: Balance, other: Balance) -> bool:
    """The settings have the same dice. Where the same seats lead and trail, that can only bring
    their gaps together; otherwise one gap's error may add to the other's in full."""
    (gap, error), (other_gap, other_error) = _gap(one), _gap(other)
    alike = all(
        one.seat_wins.index(pick(one.seat_wins)) == other.seat_wins.index(pick(other.seat_wins))
        for pick in (max, min)
    )
    return abs(gap - other_gap) <= Z * (hypot(error, other_error) if alike else error + other_error)


def sweep(
    many_rules: Iterable[Rules] | Mapping[Any, Rules],
    games: SupportsIndex | None = None,
    seed: SupportsIndex | None = None,
    effort: float = 1.0,
    *,
    goal: str | None = None,
    threads: SupportsIndex | None = None,
    executor: Executor | None = None,
    progress: Progress | None = None,
) -> Sweep:
    """The :func:`balance` of up to 64 settings, on the same dice, and which is fairest.

    A setting that needs training goes on from the model of an earlier one, if that fits its board.
    The other arguments are as for :func:`balance`.

    >>> found = analysis.sweep([Rules(columns_to_win=n) for n in (3, 4)], games=20, seed=1)
    >>> found.labels
    ('columns_to_win=3', 'columns_to_win=4')

    :param many_rules: some Rules, which are then named by what differs between them; or a mapping
        from names to Rules.
    """
    labels, settings = _named(many_rules)
    count, dice = games_for(settings, games), chosen_seed(seed)
    workers = Workers(threads, executor, progress)
    standards = {rules: standard_for(rules) for rules in settings}
    # Each is played once: a setting with its goal, or a standard game with the shipped model.
    trains = {rules: needs_training(rules, None, goal) for rules in settings}
    jobs = dict.fromkeys([*trains.items(), *((s, False) for s in standards.values() if s)])
    total, done = count * sum(1 + TRAINING * trained for _, trained in jobs), 0

    def tell(before: int, size: int, part: int, whole: int = count) -> None:
        workers.progress(before + size * part // whole, total)

    found: dict[tuple[Rules, bool], Balance] = {}
    models: list[Model] = []
    for rules, trained in jobs:
        model = None
        if trained:
            near = next((each for each in reversed(models) if can_start(each, rules, goal)), None)
            report = partial(tell, done, TRAINING * count)
            model = train(rules, effort, dice, goal, threads, report, start=near)
            models.append(model)
            done += TRAINING * count
        report = partial(tell, done, count)
        found[rules, trained] = measure(rules, model, count, dice, workers, report)
        done += count
    balances = (
        replace(found[rules, trains[rules]], standard=(s := standards[rules]) and found[s, False])
        for rules in settings
    )
    return Sweep(tuple(balances), labels)


def _named(many_rules: object) -> tuple[tuple[str, ...], list[Rules]]:
    if not isinstance(many_rules, Iterable) or isinstance(many_rules, str):
        raise TypeError(f"many_rules must be several Rules, as in a list, not {show(many_rules)}")
    given = list(islice(many_rules, MAX_SETTINGS + 1))
    if not 1 <= len(given) <= MAX_SETTINGS:
        raise CantStopError(f"a sweep takes 1 to {MAX_SETTINGS} settings")
    settings = [many_rules[key] for key in given] if isinstance(many_rules, Mapping) else given
    for rules in settings:
        check_is_rules(rules)
    if isinstance(many_rules, Mapping):
        return tuple(map(str, given)), settings
    return _differences(settings), settings


def _differences(settings: list[Rules]) -> tuple[str, ...]:
    variants = [variant for rules in settings for variant in rules.variants]
    parts = [
        [f"{name}={getattr(rules, name)!r}" for name in _FIELDS]
        + [_set_apart(variant, variants) for variant in rules.variants]
        for rules in settings
    ]
    labels = [
        ", ".join(part for part in own if not all(part in other for other in parts)) or repr(rules)
        for own, rules in zip(parts, settings, strict=True)
    ]
    if len(set(labels)) < len(set(settings)):  # they differ in the order of variants, say
        return tuple(f"{number}: {rules!r}" for number, rules in enumerate(settings))
    return tuple(labels)


def _set_apart(variant: Variant, among: list[Variant]) -> str:
    """A variant, with the fields in which others of its class differ from it."""
    if not is_dataclass(variant):
        return repr(variant)
    kin = [other for other in among if type(other) is type(variant)]
    values = ((each.name, getattr(variant, each.name)) for each in fields(variant))
    own = (
        f"{name}={value!r}"
        for name, value in values
        if any(getattr(other, name) != value for other in kin)
    )
    return f"{type(variant).__name__}({', '.join(own)})"
