"""A pause for compiled loops that hold the GIL."""


def pause() -> None:
    """Let other threads run, and raise on Ctrl-C. The interpreter does both on entering any
    function that is written in Python.

    Dropping the GIL for an instant would not do. The loop has it back before a waiting thread
    wakes, and that thread then starts its wait anew, so it never asks for its turn.
    """
