"""What a bot is, and the checks of its answers. They stand here so Game need not import `bots`."""

from types import CoroutineType
from typing import Protocol, runtime_checkable

from .._base._arguments import integers, is_bool
from .._base._errors import IllegalActionError, show, show_move
from .._core._core import State
from .._core._limits import MAX_STEPS
from .._core._types import Move


@runtime_checkable
class Bot(Protocol):
    """Any object with these two methods plays; it need not derive from this class.

    A bot with randomness or memory may also offer ``for_game(seed)``, which returns the bot
    for one game. :func:`~cantstop.simulate` calls it with a seed from 0 to 2**64 - 1.

    Where a variant asks a question or offers choices, ``make_choice(state)`` is asked first, if
    the bot has it. It returns one of ``state.choices()``, or ``None`` to play on: that takes a
    question's default, and the first of any other compulsory choices.
    """

    def choose_move(self, state: State) -> Move:
        """Return one of ``state.legal_moves()``. It is asked even when there is only one."""

    def should_stop(self, state: State) -> bool:
        """Return whether to stop, as a bool. It is asked only where stopping is allowed."""


Bot.__module__ = "cantstop.bots"


def check_bot(bot: object) -> None:
    if isinstance(bot, type):
        raise TypeError(
            f"{bot.__name__} is a class, and a bot is an object with choose_move and should_stop: "
            f"pass an instance, {bot.__name__}()"
        )
    if not _is_bot(bot):
        raise TypeError(f"a bot is an object with choose_move and should_stop, not {show(bot)}")


def bot_for_game(bot: Bot, seed: int) -> Bot:
    for_game = getattr(bot, "for_game", None)
    if for_game is None:
        return bot
    made: Bot = for_game(seed)
    if not _is_bot(made):
        raise TypeError(f"for_game of {_named(bot)} must return a bot, not {show(made)}")
    return made


def checked_move(bot: Bot, state: State, answer: object, legal: tuple[Move, ...]) -> Move:
    """What `choose_move` answered, as one of the legal moves."""
    try:
        move = tuple(sorted(integers(answer, "a move", MAX_STEPS)))
    except TypeError:
        move = None
    if move is None or move not in legal:
        raise IllegalActionError(
            f"{_named(bot)} chose {show(answer)} in {show(state.notation())}; "
            f"legal moves: {', '.join(map(show_move, legal))}",
            "illegal_move",
            legal_moves=legal,
        )
    return move


def checked_stop(bot: Bot, answer: object) -> bool:
    """What `should_stop` answered. A forgotten `return` would make a bot that never stops,
    and "no", a probability or a forgotten `await` one that always does."""
    if is_bool(answer):
        return bool(answer)
    problem = f"should_stop of {_named(bot)} must return a bool, not {show(answer)}"
    if isinstance(answer, CoroutineType):
        answer.close()  # or Python would warn of it later, somewhere else
        problem += ": bots are not awaited"
    raise TypeError(problem)


def checked_choice(bot: Bot, state: State, answer: object, legal: tuple[str, ...]) -> str:
    """What `make_choice` answered, as one of the choices."""
    if not isinstance(answer, str) or (name := str.__str__(answer)) not in legal:
        raise IllegalActionError(
            f"{_named(bot)} chose {show(answer)} in {show(state.notation())}; "
            f"the choices are {show(legal)}",
            "illegal_choice",
            legal_choices=legal,
        )
    return name


def _is_bot(bot: object) -> bool:
    return (
        not isinstance(bot, type)
        and callable(getattr(bot, "choose_move", None))
        and callable(getattr(bot, "should_stop", None))
    )


def _named(bot: Bot) -> str:
    return f"the bot {type(bot).__name__}"
