"""The package's JSON as types. Type checkers read them, and the schemas are made from them."""

from typing import Annotated, Any, Literal, NotRequired, TypeAlias, TypedDict

from ._shapes import (
    Column,
    Height,
    Keywords,
    RulesDict,
    Seat,
    _Claims,
    _closed,
    _Data,
    _Dice,
    _Heights,
    _Move,
    _open,
    _Phase,
    _Players,
)


@_closed
class RollAction(TypedDict):
    """Roll the game's dice."""

    type: Literal["roll"]


@_closed
class AdvanceAction(TypedDict):
    """Make a move: one step on each column listed."""

    type: Literal["advance"]
    move: _Move


@_closed
class StopAction(TypedDict):
    """Bank the markers and end the turn."""

    type: Literal["stop"]


@_closed
class ChooseAction(TypedDict):
    """Take one of a variant's choices."""

    type: Literal["choose"]
    choice: str


@_closed
class ResignAction(TypedDict):
    """Leave the game."""

    type: Literal["resign"]


Action: TypeAlias = RollAction | AdvanceAction | StopAction | ChooseAction | ResignAction


@_closed
class SavedDraw(TypedDict):
    """What chance answered. A typed answer came from a correction."""

    topic: str
    answer: str
    typed: NotRequired[bool]


class _Saved(TypedDict):
    draws: NotRequired[list[SavedDraw]]


@_closed
class SavedRoll(_Saved):
    """A roll, with its dice as thrown. Typed dice did not come from the game."""

    type: Literal["roll"]
    dice: _Dice
    typed: NotRequired[bool]


@_closed
class SavedAdvance(_Saved, AdvanceAction):
    """A move."""


@_closed
class SavedStop(_Saved, StopAction):
    """The player chose to stop."""


@_closed
class SavedChoice(_Saved, ChooseAction):
    """A variant's choice, or the answer to its question."""


@_closed
class SavedForfeit(_Saved):
    """The host ended the turn, or the wait for an answer."""

    type: Literal["forfeit"]


@_closed
class SavedResignation(_Saved):
    """A player left the game."""

    type: Literal["resign"]
    player: Seat


SavedAction: TypeAlias = (
    SavedRoll | SavedAdvance | SavedStop | SavedChoice | SavedForfeit | SavedResignation
)


@_closed
class CheckDict(TypedDict):
    """Digests by which loading notices that a variant has been edited."""

    record: str
    play: str
    variants: NotRequired[list[str]]


@_open
class EarlierRulesDict(TypedDict):
    """Rules in a game that an earlier release saved."""

    version: Literal[1, 2]


@_closed
class GameDict(TypedDict):
    """A saved game. It holds the seed and the host's notes, so it is not for the players."""

    format: Literal["cantstop-game"]
    version: Literal[1, 2, 3]
    rules: RulesDict | EarlierRulesDict
    start: str
    seed: Annotated[str, Keywords(pattern="^[0-9]{1,20}$")] | None
    rolled_for_first: list[_Dice]
    own_dice: NotRequired[bool]
    draws: NotRequired[list[SavedDraw]]
    check: NotRequired[CheckDict]
    exact_notes: NotRequired[list[list[str | int]]]
    notes: dict[str, Any]
    actions: list[SavedAction]


ChangeDict = TypedDict(  # "from" cannot be written in a class
    "ChangeDict",
    {
        "piece": Literal["marker", "token"],
        "player": Seat | None,
        "column": Column,
        "from": Height,
        "to": Height,
    },
)
_open(ChangeDict).__doc__ = "A piece that moved. Height 0 is off the board."


@_open
class OpenQuestionDict(TypedDict):
    """What a variant asks of a player."""

    topic: str
    options: list[str]
    player: Seat | None
    default: str


@_open
class LabelDict(TypedDict):
    """A variant's text for one space, or with no height for the column."""

    column: Column
    height: Height | None
    text: str


@_open
class StatusDict(TypedDict):
    """The position after an action, apart from its pieces."""

    player: Seat
    mover: Seat
    phase: _Phase
    dice: _Dice | None
    moves: list[_Move]
    can_roll: bool
    can_stop: bool
    choices: list[str]
    question: OpenQuestionDict | None
    claims: _Claims
    scores: list[int]
    winners: _Players
    resigned: _Players
    labels: list[LabelDict]
    data: _Data


@_open
class BoardDict(TypedDict):
    """What stays the same all game. Each height belongs to the column in the same place."""

    players: int
    columns: list[Column]
    heights: list[Height]
    markers: int
    columns_to_win: int
    occupied: Literal["stack", "jump", "no_stop"]
    dice: list[int]
    sides: int
    variants: list[str]


@_open
class PairingDict(TypedDict):
    """One way to read the waiting dice, with the moves that it gives."""

    dice: list[list[int]]
    sums: list[int]
    moves: list[_Move]


@_open
class SnapshotDict(StatusDict):
    """All that a client needs to draw a game and to play."""

    action_count: int
    board: BoardDict
    banked: list[_Heights]
    markers: _Heights
    pairings: list[PairingDict]
    legal_actions: list[Action]


class _EventDict(TypedDict):
    player: Seat
    changes: list[ChangeDict]
    status: StatusDict


@_open
class RolledForFirstDict(_EventDict):
    """The player rolled for the right to start."""

    type: Literal["rolled_for_first"]
    dice: _Dice


@_open
class SetUpDict(_EventDict):
    """The game opens on a question to the player, which comes before anyone's turn."""

    type: Literal["set_up"]


@_open
class TurnStartedDict(_EventDict):
    """It is the player's turn."""

    type: Literal["turn_started"]


@_open
class RolledDict(_EventDict):
    """The player rolled. No moves is a bust."""

    type: Literal["rolled"]
    dice: _Dice
    moves: list[_Move]
    typed: bool


@_open
class AdvancedDict(_EventDict):
    """The player made a move."""

    type: Literal["advanced"]
    move: _Move


@_open
class BustedDict(_EventDict):
    """The roll offered no move."""

    type: Literal["busted"]


@_open
class StoppedDict(_EventDict):
    """The player stopped."""

    type: Literal["stopped"]


@_open
class ChoseDict(_EventDict):
    """The player took one of a variant's choices."""

    type: Literal["chose"]
    choice: str


@_open
class DrewDict(_EventDict):
    """Chance answered a variant's draw."""

    type: Literal["drew"]
    topic: str
    answer: str


@_open
class ForfeitedDict(_EventDict):
    """The player lost the turn, as for a time-out."""

    type: Literal["forfeited"]


@_open
class ResignedDict(_EventDict):
    """The player left the game."""

    type: Literal["resigned"]


@_open
class ColumnClaimedDict(_EventDict):
    """The player holds a column."""

    type: Literal["column_claimed"]
    column: Column


@_open
class GameOverDict(_EventDict):
    """The game has ended. The player made the last action, and need not have won."""

    type: Literal["game_over"]
    winners: _Players


@_open
class UndoneDict(_EventDict):
    """The player's action was taken back."""

    type: Literal["undone"]


EventDict: TypeAlias = (
    RolledForFirstDict
    | SetUpDict
    | TurnStartedDict
    | RolledDict
    | AdvancedDict
    | BustedDict
    | StoppedDict
    | ChoseDict
    | DrewDict
    | ForfeitedDict
    | ResignedDict
    | ColumnClaimedDict
    | GameOverDict
    | UndoneDict
)
