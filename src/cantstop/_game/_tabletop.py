"""The Game class."""

import json
import os
from collections.abc import Callable, Iterable
from functools import partial
from itertools import chain
from pathlib import Path
from types import EllipsisType
from typing import Any, Literal, Self, SupportsIndex, TypeAlias, TypeVar, cast, overload

from .._base._arguments import bounded
from .._base._errors import CantStopError, IllegalActionError, check_version, show
from .._base._files import write_atomically
from .._core._core import Rules, State, opening_for
from .._core._limits import MAX_SEED
from .._core._types import Ints
from .._core.hooks._variant import Variant, overrides
from .._formats._json_types import SavedAction, SnapshotDict
from .._formats._saved_game import VERSION, Head
from .._play._bot_protocol import Bot
from .._play._play import Player
from ..events import Advanced, Chose, Event, Forfeited, Resigned, Rolled, Stopped, Undone
from . import _saving
from ._correction import corrected_steps
from ._draws import draw_afresh
from ._game import action_events, opening_events, undo_event, write_actions
from ._listeners import Listeners, check_event_type, settle
from ._record import Record, Step, awaits_turn, roll_for_first
from ._requests import check_seat, read_request
from ._snapshot import snapshot_of
from ._whole_turn import play_whole_turn

E = TypeVar("E", bound=Event)
R = TypeVar("R")
Caused: TypeAlias = tuple[E, *tuple[Event, ...]]  # an action's own event, and those that follow

_NOT_GIVEN: Any = object()


class Game:
    """One table: a position with its dice, its history and its listeners.

    :param start: the :class:`Rules` to play, or a :class:`State` to play on from. The default is
        the standard game for two.
    :param seed: from 0 to ``2**64 - 1``. The n-th roll then depends on the seed and n alone, and
        so does the n-th draw.
    :param dice: a callable that gives a roll's dice. With neither this nor a seed, the rolls come
        from the operating system, and nobody can foresee them.
    :param first_player: a player's number, or ``"roll"``: everyone rolls, the highest total
        starts, and those who tie for it roll again. Given Rules, the variants set up for that
        player; given a State, its pieces stay as they are.

    A variant's draws are answered at once, within the action that led to them.
    An action that is refused changes nothing. A Game is not thread-safe: its host locks it.
    A copy or a pickle holds all of it but the listeners.

    >>> game = Game(Rules(players=3), seed=7)
    >>> game.roll()
    (Rolled(player=0, dice=(5, 2, 6, 6), moves=((7, 12), (8, 11))),)
    >>> game.state.phase
    Phase.MOVE
    """

    __module__ = "cantstop"

    notes: dict[str, Any]
    """The host's own JSON values, such as the players' names. They are saved with the game."""

    def __init__(
        self,
        start: Rules | State | None = None,
        *,
        seed: SupportsIndex | None = None,
        dice: Callable[[], Ints] | None = None,
        first_player: SupportsIndex | Literal["roll"] | None = None,
    ) -> None:
        if start is not None and not isinstance(start, (Rules, State)):
            raise TypeError(f"a Game starts from Rules or a State, not {show(start)}")
        state = start if isinstance(start, State) else State(start)
        record = Record(state, None if seed is None else bounded(seed, "seed", 0, MAX_SEED))
        self._lay_out(record, dice, {})
        if first_player is not None:
            state = self._seat_first(state, first_player, set_up=state is not start)
        record.open(state, *draw_afresh(state, record.seed, 0))

    def _lay_out(
        self, record: Record, dice: Callable[[], Ints] | None, notes: dict[str, Any]
    ) -> None:
        if dice is not None and not callable(dice):
            raise TypeError(f"dice must be a callable that gives a roll, not {show(dice)}")
        record.use_dice(dice)
        self._record = record
        self._listeners = Listeners()
        self._told: list[tuple[Event, ...]] = []  # the events of the first so many steps
        self.notes = notes

    def _seat_first(self, start: State, first_player: SupportsIndex | str, set_up: bool) -> State:
        """The start with another player to begin: set up anew, or else with the same pieces."""
        rules = start.rules
        begun = overrides(rules.variants, "before_turn")  # for the player that the State names
        if not set_up and (begun or not awaits_turn(start)):
            if start != State(rules):
                raise CantStopError(
                    "first_player needs a start in which a turn is about to begin"
                    + (f", and {type(begun[0][0]).__name__} has begun this one" if begun else "")
                )
            set_up = True
        if not isinstance(first_player, str):
            first = bounded(first_player, "first_player", 0, start.rules.players - 1)
        elif first_player == "roll":
            first, self._record.contest = roll_for_first(start, self._record.throw)
        else:
            raise CantStopError(f'first_player is a number or "roll", not {show(first_player)}')
        if first in start.resigned:
            raise CantStopError(f"first_player is {first}, who has resigned")
        return (
            opening_for(rules, first) if set_up else start.replace(player=first, phase=start.phase)
        )

    @property
    def state(self) -> State:
        """The position now."""
        return self._record.state

    @property
    def history(self) -> tuple[Event, ...]:
        """The events of the game's opening and of every action that stands, oldest first.

        >>> Game().history
        (TurnStarted(player=0),)
        """
        record, told = self._record, self._told
        for index in range(len(told), len(record.steps)):
            told.append(action_events(record.state_before(index), record.steps[index]))
        return tuple(chain(opening_events(record.contest, record.opening), *told))

    @property
    def action_count(self) -> int:
        """How many actions stand, and so how many :meth:`undo` can take back."""
        return len(self._record.steps)

    @property
    def actions(self) -> list[SavedAction]:
        """A copy of the actions that stand, in the :doc:`saved form </formats/saved-game>`.

        >>> game = Game(seed=7)
        >>> _ = game.roll(), game.advance((8, 11))
        >>> game.actions
        [{'type': 'roll', 'dice': [5, 2, 6, 6]}, {'type': 'advance', 'move': [8, 11]}]
        """
        return cast(list[SavedAction], json.loads(write_actions(self._record.steps)))

    def snapshot(self) -> SnapshotDict:
        """All that a client needs to draw the game and to play, :ref:`ready for JSON <snapshot>`.

        It is safe to send to every player.

        >>> Game(State().roll((1, 1, 1, 1))).snapshot()["legal_actions"]
        [{'type': 'advance', 'move': [2, 2]}]
        """
        return snapshot_of(self.state, self.action_count)

    def state_at(self, n: SupportsIndex) -> State:
        """The position after ``n`` actions, from 0 to :attr:`action_count`."""
        return self._record.state_before(bounded(n, "n", 0, self.action_count))

    def roll(self, dice: Ints | None = None) -> Caused[Rolled]:
        """Roll the game's dice, or record real ones, and return the events.

        Where the rules have groups of dice, give them group by group.

        >>> Game().roll((6, 1, 1, 1))
        (Rolled(player=0, dice=(6, 1, 1, 1), moves=((2, 7),)),)
        """
        return self._play(self._record.rolled(dice))

    def advance(self, move: Ints) -> Caused[Advanced]:
        """Make one of ``state.legal_moves()``, and return the events."""
        return self._play(self._record.advanced(move))

    def stop(self) -> Caused[Stopped]:
        """Bank the markers, end the turn, and return the events."""
        return self._play(self._record.stopped())

    def choose(self, name: str) -> Caused[Chose]:
        """Take one of ``state.choices()``, or answer the open question, and return the events."""
        return self._play(self._record.chose(name))

    def forfeit_turn(self) -> Caused[Forfeited]:
        """End the turn and lose its markers, as for a time-out, and return the events.

        With a question open, it only answers that with the default.

        >>> Game().forfeit_turn()
        (Forfeited(player=0), TurnStarted(player=1))
        """
        return self._play(self._record.forfeited())

    def resign(self, player: SupportsIndex) -> Caused[Resigned]:
        """Let a player :meth:`leave <State.resign>`, in anyone's turn, and return the events.

        >>> Game().resign(1)
        (Resigned(player=1), GameOver(player=1, winners=(0,)))
        """
        return self._play(self._record.resigned(player))

    def act(
        self, action: object, *, player: SupportsIndex | EllipsisType | None = ...
    ) -> tuple[Event, ...]:
        """Play whatever a client sent, and return the events.

        :param action: ``{"type": "roll"}``, ``{"type": "advance", "move": [7, 8]}``,
            ``{"type": "stop"}``, ``{"type": "choose", "choice": name}`` or
            ``{"type": "resign"}``, with no other key.
        :param player: who sent it. ``None`` is nobody, and is refused. Leave it out to act for
            whoever must act, though not to resign.
        :raises IllegalActionError: for anything bad, whatever its type.

        >>> try:
        ...     Game().act({"type": "roll"}, player=1)
        ... except IllegalActionError as error:
        ...     print(error.reason)
        not_your_turn
        """
        kind, value, seat = read_request(action, player)
        state = self._record.state
        if kind == "resign":
            return self.resign(check_seat(state, None if seat is ... else seat, at_any_time=True))
        if seat is not ... and seat != state.player:
            check_seat(state, seat, at_any_time=False)
        if kind == "advance":
            return self.advance(value)
        if kind == "choose":
            return self.choose(value)
        return self.stop() if kind == "stop" else self.roll()

    def play_action(self, bot: Bot) -> tuple[Event, ...]:
        """Let a bot take one action, and return the events.

        >>> Game(seed=7).play_action(bots.RuleOf28())
        (Rolled(player=0, dice=(5, 2, 6, 6), moves=((7, 12), (8, 11))),)
        """
        return self._play(self._record.decided_by(Player(bot)))

    def play_turn(self, bot: Bot) -> tuple[Event, ...]:
        """Let a bot play for ``state.player``, and return the events.

        It plays until the turn ends or another player must act, as when a variant asks a rival.
        Listeners hear each action as it is played; if they raise, the turn is finished first.

        :raises IllegalActionError: if the game is over, the bot's answer is illegal, or the turn
            passes the :ref:`limit <limits-game>` on its length. Its earlier actions stand.
        """
        return play_whole_turn(self._record, self._listeners, Player(bot))

    def undo(self) -> Caused[Undone]:
        """Take the last action back, and return an :class:`~cantstop.events.Undone` event.

        With a seed, rolling again gives the same dice and draws; otherwise, fresh ones.

        :raises IllegalActionError: at the start, with the reason ``wrong_phase``.
        """
        if not self.action_count:
            raise IllegalActionError("there is no action to undo", "wrong_phase")
        return cast("Caused[Undone]", self._rewrite(self.action_count - 1, []))

    def correct(
        self, index: SupportsIndex, *actions: SavedAction, replacing: SupportsIndex | None = None
    ) -> tuple[Event, ...]:
        """Put other actions in place of earlier ones, keep the later ones, and return the events.

        The events undo every action from ``index`` on, last first, and then play the game forward.

        :param index: where in :attr:`actions` to begin; a negative one counts from the end.
        :param actions: in the form of :attr:`actions`. A roll or a draw that differs counts as
            typed. Draws that are still asked keep their answers, and new ones are drawn.
        :param replacing: how many actions go; by default, as many as are given.
        :raises CorrectionError: for the first action that does not fit. Nothing has then changed.

        >>> game = Game()
        >>> _ = game.roll((3, 4, 2, 6)), game.advance((7, 8)), game.stop()
        >>> _ = game.correct(1, {"type": "advance", "move": [6, 9]})
        >>> game.state.banked[0]
        {6: 1, 9: 1}
        """
        return self._rewrite(*corrected_steps(self._record, index, actions, replacing))

    @overload
    def on(self, event_type: type[E]) -> Callable[[Callable[[E], R]], Callable[[E], R]]: ...
    @overload
    def on(self, event_type: type[E], listener: Callable[[E], R]) -> Callable[[E], R]: ...
    def on(self, event_type: type[E], listener: Callable[[E], R] = _NOT_GIVEN) -> Any:
        """Call a listener with each event of a class or its subclasses, and return the listener.

        Without a listener, this is a decorator. Listeners run in the order they were added.

        >>> game = Game()
        >>> @game.on(events.Rolled)
        ... def announce(event):
        ...     print("rolled", *event.dice)
        >>> _ = game.roll((3, 4, 2, 6))
        rolled 3 4 2 6
        """
        check_event_type(event_type)
        if listener is _NOT_GIVEN:
            return partial(self.on, event_type)
        self._listeners.add(event_type, listener)
        return listener

    def off(self, event_type: type[E], listener: Callable[[E], object]) -> None:
        """Undo one :meth:`on` with the same arguments, if there was one."""
        check_event_type(event_type)
        self._listeners.remove(event_type, listener)

    def to_json(self) -> str:
        """The whole game as :doc:`versioned JSON </formats/saved-game>`.

        It holds the seed, so keep it from the players of a seeded game.
        """
        return _saving.write(self._record, self.notes)

    @classmethod
    def from_json(
        cls,
        text: str | bytes | bytearray | memoryview,
        variant_types: Iterable[type[Variant]] = (),
        dice: Callable[[], Ints] | None = None,
    ) -> Self:
        """Load what :meth:`to_json` gave, replaying and checking every action.

        :param variant_types: the classes of any variants of your own that the game uses.
        :param dice: where the next rolls of a game without a seed come from. A game that had dice
            of its own refuses to roll without them.
        :raises FormatError: for anything but a whole, legal game within the limits, and for one
            that replays otherwise than it was played because a variant has been edited.

        >>> game = Game(seed=7)
        >>> _ = game.roll()
        >>> Game.from_json(game.to_json()).history == game.history
        True
        """
        record, notes = _saving.read(text, variant_types)
        game = cls.__new__(cls)
        game._lay_out(record, dice, notes)
        return game

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write :meth:`to_json` to a file. A failure leaves the old file whole."""
        write_atomically(Path(path), self.to_json().encode())

    @classmethod
    def load(
        cls,
        path: str | os.PathLike[str],
        variant_types: Iterable[type[Variant]] = (),
        dice: Callable[[], Ints] | None = None,
    ) -> Self:
        """:meth:`from_json` of a file."""
        with Path(path).open("rb") as file:
            return cls.from_json(file.read(_saving.MAX_SIZE + 1), variant_types, dice)

    def __repr__(self) -> str:
        return f"<Game at {self.state.notation()!r}, actions: {self.action_count}>"

    def _repr_svg_(self) -> str:
        return self.state._repr_svg_()

    def __getstate__(self) -> dict[str, Any]:
        head, actions = _saving.taken_apart(self._record)
        private = ("_record", "_listeners", "_told")
        return {
            "version": VERSION,
            **head._asdict(),
            "actions": actions,
            "dice": self._record.source,
            "attributes": {key: value for key, value in vars(self).items() if key not in private},
        }

    def __setstate__(self, saved: dict[str, Any]) -> None:
        check_version("this pickled Game", saved["version"], VERSION)
        head = Head(**{name: saved[name] for name in Head._fields if name in saved})
        record = _saving.rebuild(head, _saving.parse(saved["actions"]))
        vars(self).update(saved["attributes"])
        self._lay_out(record, saved["dice"], dict(self.notes))

    def _play(self, step: Step) -> Caused[Any]:
        record, told = self._record, self._told
        events = action_events(record.state, step)  # first, as it runs hooks that may raise
        record.steps.append(step)
        if len(told) == len(record.steps) - 1:
            told.append(events)
        if self._listeners:
            settle(events, self._listeners.deliver(events))
        return events

    def _rewrite(self, index: int, steps: list[Step]) -> tuple[Event, ...]:
        """Take back the actions from an index on, and play other steps."""
        record, state = self._record, self._record.state_before(index)
        gone = reversed(range(index, len(record.steps)))
        told: list[Event] = [undo_event(record.state_before(n), record.steps[n]) for n in gone]
        for step in steps:
            told += action_events(state, step)
            state = step[2]
        del self._told[index:]
        record.steps[index:] = steps
        events = tuple(told)
        return settle(events, self._listeners.deliver(events))


def draws_of(game: Game, index: int | None) -> tuple[tuple[State, str], ...]:
    """The draws of an action, or with None of the opening: each State that asked and its answer."""
    step = game._record.opening if index is None else game._record.steps[index]
    return tuple([(asked, answer) for asked, answer, _ in step[4]])
