"""Moves, rolls and whole turns under any rules."""
