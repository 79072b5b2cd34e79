"""What both pictures say in words, and which pieces stand on a space."""

import unicodedata
from collections.abc import Sequence
from itertools import islice
from string import ascii_uppercase

from .. import CantStopError, Phase, State
from .._core._core import dice_groups
from .._core.hooks._variant import overrides
from ._notes import counted, notes_on

LONGEST_NAME = 24
LONGEST_NOTE = 36
LONGEST_LABEL = 40
MOST_CHOICES = 8
_JOINERS = "\u200c\u200d"  # unprintable, but part of Persian and Indic spelling


class Caption:
    """The players' names, letters and scores, whose turn it is, and notes on variants.

    Without `english`, only the given names, the labels and the figures are left.
    """

    def __init__(self, state: State, names: Sequence[str] | None, english: bool) -> None:
        if not isinstance(state, State):
            raise TypeError(f"state must be a State, not {type(state).__name__}")
        seats = range(state.rules.players)
        given = [""] * len(seats) if names is None else _read_names(names, len(seats))
        self.letters = _letters(given)
        self.scores = _scores(state, english)
        self.in_focus = state.winners if state.is_over else (state.player,)
        self.resigned = state.resigned
        self.dice = grouped_dice(state)
        self.labels = {place: _plain(text, LONGEST_LABEL) for place, text in state.labels.items()}
        self.names, self.status = given, ""
        self.player_notes: list[list[str]] = [[] for _ in seats]
        self.notes: list[str] = []
        if english:
            self.names = [name or f"player {seat}" for seat, name in enumerate(given)]
            self.status = _status(state, self.names)
            notes = {
                about: [_plain(note, LONGEST_NOTE) for note in listed]
                for about, listed in notes_on(state).items()
            }
            self.player_notes = [["resigned"] * (s in self.resigned) + notes[s] for s in seats]
            self.notes = notes[None] + _choices(state)

    def key(self, width: int) -> list[str]:
        """Each label once, with the columns and spaces that bear it."""
        places: dict[str, list[str]] = {}
        for place, text in self.labels.items():
            spelt = f"{place[0]}:{place[1]}" if isinstance(place, tuple) else str(place)
            places.setdefault(text, []).append(spelt)
        return [
            line
            for text, spelt in places.items()
            for line in wrap([f"+ {text} =", *spelt], width, indent="  ")
        ]


def grouped_dice(state: State) -> list[tuple[int, ...]]:
    """The dice that wait, group by group."""
    faces = iter(state.dice or ())
    return [tuple(islice(faces, size)) for size in dice_groups(state.rules) if state.dice]


def wrap(words: Sequence[str], width: int, indent: str = "") -> list[str]:
    """Lines that fit; textwrap would count a wide character as one column."""
    lines = [words[0]]
    for word in words[1:]:
        if cells(f"{lines[-1]} {word}") > width:
            lines.append(indent + word)
        else:
            lines[-1] += f" {word}"
    return lines


def tokens_on(state: State, column: int) -> dict[int, list[int]]:
    """The players whose tokens stand at each occupied height of a column."""
    spaces: dict[int, list[int]] = {}
    for player, tokens in enumerate(state.banked):
        if column in tokens:
            spaces.setdefault(tokens[column], []).append(player)
    return spaces


def cells(text: str) -> int:
    """How many columns of a terminal the text takes."""
    return sum(
        2 if unicodedata.east_asian_width(letter) in "WF" else 1
        for letter in text
        if unicodedata.category(letter) not in ("Mn", "Me", "Cf")
    )


def _read_names(names: Sequence[str], players: int) -> list[str]:
    if isinstance(names, str | bytes) or not isinstance(names, Sequence):
        raise TypeError(f"names must be a sequence of strings, not {type(names).__name__}")
    if len(names) != players:
        raise CantStopError(f"names must have one name a player: {players}, not {len(names)}")
    given = [names[seat] for seat in range(players)]
    for name in given:
        if not isinstance(name, str):
            raise TypeError(f"a name must be a string, not {type(name).__name__}")
    return [_plain(name, LONGEST_NAME) for name in given]


def _plain(text: str, longest: int) -> str:
    """One short line, with nothing that a terminal would obey or an XML parser refuse."""
    text = " ".join(text[:1000].split())
    if len(text) > longest:
        text = text[: longest - 3] + "..."
    return "".join(c if c.isprintable() or c in _JOINERS else "?" for c in text)


def _letters(names: list[str]) -> list[str]:
    """A different letter for each player: the initial if it is free, else another of the name."""
    spellings = [
        [c for c in unicodedata.normalize("NFKD", name).upper() if c in ascii_uppercase]
        for name in names
    ]
    letters = [""] * len(names)
    for initials_only in (True, False):
        for seat, spelling in enumerate(spellings):
            wanted = spelling[:1] if initials_only else [*spelling, *ascii_uppercase]
            letters[seat] = letters[seat] or next((c for c in wanted if c not in letters), "")
    return letters


def _scores(state: State, english: bool) -> list[str]:
    """Points, or else columns; the columns needed only where they alone decide the game."""
    rules, scores = state.rules, state.scores
    if overrides(rules.variants, "scores"):
        noun = "point"
    elif overrides(rules.variants, "outcome") or max(scores) > rules.columns_to_win:
        noun = "column"
    else:
        return [f"{score}{' of ' if english else '/'}{rules.columns_to_win}" for score in scores]
    return [counted(score, noun) if english else str(score) for score in scores]


def _choices(state: State) -> list[str]:
    question = state.question
    choices = state.choices() if question or overrides(state.rules.variants, "choices") else ()
    lines = [f"- {_plain(choice, LONGEST_NOTE)}" for choice in choices[:MOST_CHOICES]]
    if weights := question and question.weights:
        lines = [f"{line} ({n} in {sum(weights)})" for line, n in zip(lines, weights, strict=False)]
    if len(choices) > MOST_CHOICES:
        lines[-1] = f"- and {len(choices) - MOST_CHOICES + 1} more"
    return ["Outcomes:" if weights else "Choices:", *lines] if lines else []


def _status(state: State, names: list[str]) -> str:
    if state.is_over:
        if not state.winners:
            return "Game over: nobody won"
        *others, last = (names[player] for player in state.winners)
        return f"{', '.join(others)} and {last} won" if others else f"{last} won"
    name = names[state.player]
    faces = " | ".join(" ".join(map(str, group)) for group in grouped_dice(state))
    rolled = faces and f" with {faces}"
    if question := state.question:
        topic = _plain(question.topic, LONGEST_NOTE)
        if state.phase is Phase.CHANCE:
            return f"A draw for {names[state.mover]}{rolled}: {topic}"
        whose = f" in {names[state.mover]}'s turn" * (state.player != state.mover)
        return f"{name} to answer{whose}{rolled}: {topic}"
    if state.phase is Phase.CHOOSE:
        return f"{name} to choose{rolled}"
    if rolled:
        return f"{name} to move{rolled}"
    if state.phase is Phase.ROLL:
        return f"{name} to roll"
    return f"{name} to roll or stop" if state.can_stop else f"{name} must roll again"
