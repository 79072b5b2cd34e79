"""Delivers events to listeners: in order, to all of them, whatever any of them does."""

from collections import deque
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from inspect import iscoroutinefunction
from typing import Any, Self

from .._base._errors import show
from ..events import Event


class ListenerError(ExceptionGroup[Exception]):
    """What listeners raised. The action stands, and every other listener has heard of it.

    >>> game = Game()
    >>> _ = game.on(events.Rolled, lambda event: 1 / 0)
    >>> try:
    ...     game.roll((1, 1, 1, 1))
    ... except ListenerError as error:
    ...     print(error.exceptions, error.events)
    (ZeroDivisionError('division by zero'),) (Rolled(player=0, dice=(1, 1, 1, 1), moves=((2, 2),)),)
    """

    __module__ = "cantstop"

    events: tuple[Event, ...]
    """The events that the call would have returned."""

    def __new__(
        cls, message: str, exceptions: Sequence[Exception], events: Iterable[Event] = ()
    ) -> Self:
        return super().__new__(cls, message, exceptions)

    def __init__(
        self, message: str, exceptions: Sequence[Exception], events: Iterable[Event] = ()
    ) -> None:
        super().__init__(message, exceptions)
        self.events = tuple(events)

    def derive(self, exceptions: Sequence[Exception], /) -> "ListenerError":  # type: ignore[override]
        """The same error with other exceptions, so that ``except*`` keeps the events."""
        return ListenerError(self.message, exceptions, self.events)


@dataclass(eq=False, slots=True)
class _Subscription:
    event_type: type[Event]
    listener: Callable[[Any], object]
    active: bool = True


class Listeners:
    def __init__(self) -> None:
        self._subscriptions: list[_Subscription] = []
        self._pending: deque[Event] | None = None  # a queue while a delivery is under way

    def __bool__(self) -> bool:
        # One that is added during a delivery must hear what was queued before it.
        return bool(self._subscriptions) or self._pending is not None

    def add(self, event_type: type[Event], listener: Callable[[Any], object]) -> None:
        _check_listener(listener)
        if iscoroutinefunction(listener):
            raise TypeError(
                f"the listener {show(listener)} is async, and nothing would await it; "
                "use a plain function that queues the event or starts a task"
            )
        self._subscriptions.append(_Subscription(event_type, listener))

    def remove(self, event_type: type[Event], listener: Callable[[Any], object]) -> None:
        _check_listener(listener)
        for each in self._subscriptions:
            if each.event_type is event_type and each.listener == listener:
                each.active = False
                self._subscriptions.remove(each)
                return

    def deliver(self, events: tuple[Event, ...]) -> list[Exception]:
        """Tell the listeners, and return what they raised."""
        if self._pending is not None:  # a listener has acted: the outer call delivers these
            self._pending += events
            return []
        failures = []
        try:
            pending = self._pending = deque(events)
            while pending:
                event = pending.popleft()
                for each in tuple(self._subscriptions):
                    if each.active and isinstance(event, each.event_type):
                        try:
                            each.listener(event)
                        except Exception as error:
                            error.add_note(f"raised by a listener to {show(event)}")
                            failures.append(error)
        finally:
            self._pending = None
        return failures


def settle(events: tuple[Event, ...], failures: list[Exception]) -> tuple[Event, ...]:
    """What the caller of an action gets: its events, or its listeners' errors."""
    if failures:
        raise ListenerError("listeners raised, but the action stands", failures, events)
    return events


def check_event_type(event_type: object) -> None:
    if not (isinstance(event_type, type) and issubclass(event_type, Event)):
        raise TypeError(
            f"event_type must be a class from cantstop.events, such as Busted, "
            f"not {show(event_type)}"
        )


def _check_listener(listener: object) -> None:
    if not callable(listener):
        raise TypeError(f"a listener must be callable, not {show(listener)}")
