"""How many threads a piece of work may use. One means the caller's own, and none is started."""

import sys


def usable_threads(wanted: int) -> int:
    """WebAssembly cannot start a thread. No result depends on the count, so there it is one."""
    return 1 if sys.platform in ("emscripten", "wasi") else wanted
