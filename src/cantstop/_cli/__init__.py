"""The ``cantstop`` command."""

import io
import os
import sys
from argparse import Namespace
from collections.abc import Sequence
from contextlib import nullcontext, redirect_stdout

from .. import CantStopError
from ._importing import is_reference, reporting
from ._keeping import Signalled
from ._output import Screen, explain, tell
from ._parser import build_parser, parse
from ._rule_flags import load_model

__all__ = ["build_parser", "run"]


def run(argv: Sequence[str]) -> int:
    for stream in (sys.stdin, sys.stdout):
        if isinstance(stream, io.TextIOWrapper) and stream.errors != "replace":
            stream.reconfigure(errors="replace")  # a name need not fit the terminal's encoding
    try:
        try:
            _dispatch(parse(argv))
        finally:
            if sys.stdout:
                sys.stdout.flush()
    except SystemExit as leaving:
        return leaving.code if isinstance(leaving.code, int) else 1
    except Signalled as signalled:
        return 128 + signalled.number
    except BrokenPipeError:
        _drop_output()
        return 141
    except (CantStopError, OSError) as error:
        tell(f"cantstop: {explain(error)}")
        if isinstance(error, OSError) and error.filename is None:  # the output itself failed
            _drop_output()
        return 2
    return 0


def _dispatch(arguments: Namespace) -> None:
    screen = Screen(sys.stdout)
    runs_users_code = (
        arguments.rules
        or arguments.sweeps
        or any(named.is_own for named in arguments.variants)
        or any(map(is_reference, arguments.operands))
    )
    guard = reporting("a bot or a variant failed") if runs_users_code else nullcontext()
    with guard, redirect_stdout(sys.stderr):  # what that code prints must not spoil the results
        arguments.model = load_model(arguments)
        arguments.run(arguments, screen)


def _drop_output() -> None:
    """Keep Python from trying the failed write again, with a traceback, as it exits."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
