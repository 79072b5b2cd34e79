"""The codes of a refused action."""

from typing import Literal, TypeAlias

Reason: TypeAlias = Literal[
    "wrong_phase",
    "game_over",
    "bad_dice",
    "illegal_move",
    "illegal_choice",
    "must_roll",
    "not_your_turn",
    "malformed",
    "limit",
]
Cause: TypeAlias = Literal[
    Reason,
    "must_move",
    "must_choose",
    "not_rolled",
    "no_dice",
    "shared_space",
    "variant",
    "too_many_steps",
    "more_is_playable",
    "no_such_column",
    "no_such_pairing",
    "column_claimed",
    "marker_at_top",
    "no_free_marker",
    "too_few_markers",
    "too_few_steps",
    "not_playing",
]
