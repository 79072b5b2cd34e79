"""``--dask``: the games are played on a cluster."""

from collections.abc import Iterator
from concurrent.futures import Executor
from contextlib import contextmanager

from .. import CantStopError
from ._output import quote


@contextmanager
def executor_at(address: str | None) -> Iterator[Executor | None]:
    if address is None:
        yield None
        return
    try:
        from distributed import Client
    except ModuleNotFoundError as error:
        raise CantStopError('--dask needs Dask: pip install "dask[distributed]"') from error
    try:
        client = Client(address, set_as_default=False)  # type: ignore[no-untyped-call]
    except (OSError, ValueError) as error:
        raise CantStopError(f"cannot reach a scheduler at {quote(address)}: {error}") from error
    with client:
        yield client.get_executor()  # type: ignore[no-untyped-call]
