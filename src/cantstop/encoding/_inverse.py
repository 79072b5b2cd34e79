"""From an observation's fields back to a State."""

from collections.abc import Mapping
from itertools import chain

from .._base._errors import CantStopError
from .._core._core import State, _assemble
from .._core._phase import Phase
from ._codes import RESUMED_PHASES, Agenda, question_sizes
from ._contents import Contents
from ._shipped import data_behind

_PHASES = (Phase.ROLL, Phase.MOVE, Phase.DECIDE, Phase.OVER, Phase.CHOOSE, Phase.CHANCE)


def position_behind(contents: Contents, part: Mapping[str, list[int]], observer: int) -> State:
    """The only State that could have these fields. The caller checks that it does."""
    rules = contents.rules
    players, columns = rules.players, rules.columns
    heights = iter(part["banked"])
    seen = [{column: next(heights) for column in columns} for _ in range(players)]
    banked = [seen[(seat - observer) % players] for seat in range(players)]
    mover = (observer + hot(part["turn"])) % players

    phase = _PHASES[hot([0, *part["phase"][1:]])]
    must_roll = phase is not Phase.ROLL and part["phase"][0] == 1
    agenda: Agenda | None = ((), None, True) if must_roll else None
    if any(part.get("resumes", ())):
        phase = RESUMED_PHASES[hot(part["resumes"][: len(RESUMED_PHASES)])]
        agenda = (*_question_behind(contents, part, phase, observer)[:2], must_roll)

    claims = sum(banked[mover][column] == rules.height(column) for column in columns)
    data = data_behind(part.get("features", ()), contents.shipped or (), observer, claims)
    has_dice = phase is Phase.MOVE or (phase is Phase.CHOOSE and any(part["dice"]))
    return _assemble(
        rules,
        player=mover,
        banked=banked,
        markers={c: h for c, h in zip(columns, part["markers"], strict=True) if h},
        dice=part["dice"] if has_dice else None,
        data={**State(rules).data, **data},
        phase=phase,
        agenda=agenda,
    )


def hot(field: list[int]) -> int:
    return field.index(1) if 1 in field else 0


def _question_behind(
    contents: Contents, part: Mapping[str, list[int]], resumes: Phase, observer: int
) -> Agenda:
    entries = [*chain.from_iterable(part.get(name, ()) for name in question_sizes(0, 0))]
    for agenda in contents.agendas:
        if agenda and contents.question_entries(agenda, resumes, observer) == entries:
            return agenda
    raise CantStopError("its question is none that a trial of the rules has met")
