"""The weights file, which docs/formats/weights.rst describes."""

import json
import struct
import zlib
from collections.abc import Callable, Iterable, Sequence

from ..._base._errors import CantStopError, FormatError
from ..._core._core import Rules
from ..._core.hooks._variant import Variant
from ..network._network import Networks, needs_hooks
from ..network.architecture import Architecture, default_goal, read_architecture

MAGIC = b"CANTSTOP"
VERSION = 2
MOST_MODELS = 64
MOST_COLUMNS_IN_VERSION_1 = 15
HEADER = struct.Struct("<8sHH")  # magic, version, models
RULES = struct.Struct("<4B")  # version 1: players, markers, columns to win, columns
NUMBER = struct.Struct("<I")  # the checksum, and the size of a description

_Take = Callable[[int], bytes]


def fits_version_1(rules: Rules, architecture: Architecture) -> bool:
    return (
        not rules.variants
        and (rules.occupied, rules.dice) == ("stack", 4)
        and rules.heights == rules.heights[::-1]
        and len(rules.heights) <= MOST_COLUMNS_IN_VERSION_1
        and architecture == Architecture(default_goal(rules))
    )


def write_weights(models: Sequence[Networks]) -> bytes:
    """A file of the lowest version that holds the models."""
    plain = all(fits_version_1(model.rules, model.architecture) for model in models)
    data = bytearray(HEADER.pack(MAGIC, 1 if plain else VERSION, len(models)))
    for model in models:
        rules = model.rules
        if plain:
            heights = bytes(rules.heights)
            data += RULES.pack(rules.players, rules.markers, rules.columns_to_win, len(heights))
            data += heights
        else:
            description = {"rules": rules.to_dict(), "architecture": model.architecture.to_dict()}
            text = json.dumps(description, separators=(",", ":")).encode()
            data += NUMBER.pack(len(text)) + text
        data += model.pack()
    return bytes(data + NUMBER.pack(zlib.crc32(data)))


def read_weights(data: bytes, variant_types: Iterable[type[Variant]] = ()) -> tuple[Networks, ...]:
    """The models in a file. Anything wrong with it is a FormatError."""
    if len(data) < HEADER.size + NUMBER.size or not data.startswith(MAGIC):
        raise FormatError(f"not a weights file: one begins with {MAGIC!r} and ends in a checksum")
    _, version, count = HEADER.unpack_from(data)
    if not 1 <= version <= VERSION:
        raise FormatError(
            f"cannot read weights of version {version}; this release reads 1 to {VERSION}"
        )
    body = memoryview(data)[: -NUMBER.size]
    if (zlib.crc32(body),) != NUMBER.unpack_from(data, len(body)):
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

    models: dict[Rules, Networks] = {}
    for number in range(count):
        try:
            model = _read_plain(take) if version == 1 else _read_described(take, variant_types)
            if model.rules in models:
                raise FormatError("an earlier model has the same rules")
            models[model.rules] = model.load(take(model.packed_size))
        except CantStopError as error:
            raise FormatError(f"cannot read model {number} of the weights: {error}") from None
    if rest:
        raise FormatError(f"the weights have {len(rest)} bytes after their last model")
    return tuple(models.values())


def _read_plain(take: _Take) -> Networks:
    players, markers, to_win, columns = RULES.unpack(take(RULES.size))
    rules = Rules(players, heights=tuple(take(columns)), markers=markers, columns_to_win=to_win)
    architecture = Architecture(default_goal(rules))
    if not fits_version_1(rules, architecture):
        raise FormatError(
            f"version 1 needs a board that is its own mirror image, of at most "
            f"{MOST_COLUMNS_IN_VERSION_1} columns; these heights are {rules.heights}"
        )
    return Networks(rules, architecture)


def _read_described(take: _Take, variant_types: Iterable[type[Variant]]) -> Networks:
    text = take(*NUMBER.unpack(take(NUMBER.size)))
    try:
        saved = json.loads(text.decode())
    except (ValueError, RecursionError):
        raise FormatError("its description is not JSON") from None
    if not (
        isinstance(saved, dict)
        and saved.keys() == {"rules", "architecture"}
        and isinstance(saved["rules"], dict)
    ):
        raise FormatError("its description must have the fields rules and architecture")
    rules = Rules.from_dict(saved["rules"], variant_types=variant_types)
    architecture = read_architecture(saved["architecture"], rules)
    if architecture.hooked != needs_hooks(rules):
        raise FormatError("its variants no longer have the hooks that it was trained with")
    return Networks(rules, architecture)
