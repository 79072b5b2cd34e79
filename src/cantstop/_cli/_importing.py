"""The user's own code: imported when an argument names it as ``module:Name``, and never else."""

import sys
import traceback
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stdout
from importlib import import_module
from operator import attrgetter
from pathlib import Path
from typing import Any

import rich

from .. import CantStopError
from ._output import quote

_NOT_THE_USERS = (Path(__file__).parents[1], Path(rich.__file__).parent)


def is_reference(text: str) -> bool:
    """Whether some text has the form ``module:Name``."""
    return all(word.isidentifier() for word in ".".join(_parts(text)).split("."))


def load(reference: str) -> Any:
    module, name = _parts(reference)
    if "" not in sys.path:  # an installed script does not look in the current folder
        sys.path.insert(0, "")
    with reporting(f"cannot load {quote(reference)}"), redirect_stdout(sys.stderr):
        return attrgetter(name)(import_module(module))


def _parts(reference: str) -> tuple[str, str]:
    module, _, name = reference.partition(":")
    return module.strip().removesuffix(".py"), name.strip()


@contextmanager
def reporting(context: str) -> Iterator[None]:
    """Turn a failure in the user's own code into one line that says where it happened."""
    try:
        yield
    except CantStopError:
        raise
    except (Exception, SystemExit) as error:
        places = [
            f" ({Path(frame.filename).name}, line {frame.lineno})"
            for frame in traceback.extract_tb(error.__traceback__)
            if _is_users(Path(frame.filename))
        ]
        if isinstance(error, OSError) and not places:
            raise
        cause = f"{type(error).__name__}: {error}"[:300]
        raise CantStopError(f"{context}: {cause}{''.join(places[-1:])}") from error


def _is_users(path: Path) -> bool:
    standard = Path(traceback.__file__).parent
    is_standard = path.is_relative_to(standard) and "site-packages" not in path.parts
    return path.suffix == ".py" and not (
        is_standard or any(map(path.is_relative_to, _NOT_THE_USERS))
    )
