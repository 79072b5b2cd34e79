"""The ``cantstop`` command, which ``python -m cantstop`` also runs."""

import sys
from collections.abc import Sequence
from importlib.util import find_spec

from . import CantStopError

__all__ = ["main"]


def main(argv: Sequence[str] | None = None) -> int:
    """Run the command with these arguments, or the process's own, and return its exit status."""
    try:
        if missing := [name for name in ("rich", "filelock") if find_spec(name) is None]:
            print(
                f'cantstop: the command needs {" and ".join(missing)}: run pip install ".[cli]" in '
                f"the cantstop-engine source folder, or pip install {' '.join(missing)}",
                file=sys.stderr,
            )
            return 1
        from ._cli import run

        return run(sys.argv[1:] if argv is None else argv)
    except CantStopError as error:  # on import: CANTSTOP_VECTOR_PATH is impossible
        print(f"cantstop: {error}", file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        return 130


if __name__ == "__main__":
    sys.exit(main())
