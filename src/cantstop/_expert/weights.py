"""The weights file, which docs/formats/weights.rst describes."""

import struct
import zlib
from collections.abc import Sequence
from pkgutil import get_data

from .._core._errors import CantStopError, FormatError
from .._core._rules import Rules
from .model import Model, ModelSet, packed_size

MAGIC = b"CANTSTOP"
VERSION = 1
MOST_MODELS = 64
HEADER = struct.Struct("<8sHH")  # magic, version, models
RULES = struct.Struct("<4B")  # players, markers, columns to win, columns
CHECKSUM = struct.Struct("<I")

_shipped: list[ModelSet] = []


def write_weights(models: Sequence[Model]) -> bytes:
    data = bytearray(HEADER.pack(MAGIC, VERSION, len(models)))
    for model in models:
        rules = model.rules
        data += RULES.pack(rules.players, rules.markers, rules.columns_to_win, len(rules.heights))
        data += bytes(rules.heights) + model.pack()
    return bytes(data + CHECKSUM.pack(zlib.crc32(data)))


def read_weights(data: bytes) -> ModelSet:
    """The models in a file. Anything wrong with it is a FormatError."""
    if len(data) < HEADER.size + CHECKSUM.size or not data.startswith(MAGIC):
        raise FormatError(f"not a weights file: one begins with {MAGIC!r} and ends in a checksum")
    _, version, count = HEADER.unpack_from(data)
    if version != VERSION:
        raise FormatError(f"cannot read weights of version {version}; this release reads {VERSION}")
    body = memoryview(data)[: -CHECKSUM.size]
    if (zlib.crc32(body),) != CHECKSUM.unpack_from(data, len(body)):
        raise FormatError("the weights are damaged: their checksum does not match")
    if not 1 <= count <= MOST_MODELS:
        raise FormatError(f"a weights file holds 1 to {MOST_MODELS} models, not {count}")
    rest = body[HEADER.size :]

    def take(size: int) -> bytes:
        nonlocal rest
        if size > len(rest):
            raise FormatError(f"{size} more bytes were expected, and {len(rest)} are left")
        taken, rest = rest[:size], rest[size:]
        return bytes(taken)

    models: dict[Rules, Model] = {}
    for number in range(count):
        try:
            players, markers, to_win, columns = RULES.unpack(take(RULES.size))
            heights = tuple(take(columns))
            rules = Rules(players, heights=heights, markers=markers, columns_to_win=to_win)
            if rules in models:
                raise FormatError("an earlier model has the same rules")
            models[rules] = Model(rules, take(packed_size(rules)))
        except CantStopError as error:
            raise FormatError(f"cannot read model {number} of the weights: {error}") from None
    if rest:
        raise FormatError(f"the weights have {len(rest)} bytes after their last model")
    return ModelSet(tuple(models.values()))


def shipped_weights() -> ModelSet:
    """The package's own models, which are read on first use."""
    if not _shipped:
        _shipped.append(read_weights(get_data(__name__, "standard.weights") or b""))
    return _shipped[0]  # the first stays for ever, even if two threads both read the file
