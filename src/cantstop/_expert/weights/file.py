"""The weights file, which docs/formats/weights.rst describes."""

import json
import struct
import zlib
from collections.abc import Callable, Iterable, Sequence
from typing import Any, NamedTuple

from ..._base._errors import CantStopError, FormatError
from ..._core._core import Rules
from ..._core.hooks._variant import Variant
from ..._formats._behaviour import check_behaviour
from ..._formats.upgrade import upgrade_model
from ..network._network import Networks, needs_hooks
from ..network.architecture import read_architecture

MAGIC = b"CANTSTOP"
VERSION = 3
MOST_MODELS = 64
HEADER = struct.Struct("<8sHH")  # magic, version, models
NUMBER = struct.Struct("<I")  # the checksum, and the sizes of a model's parts


class Stored(NamedTuple):
    """One model, in plain values that have yet to be checked."""

    rules: dict[str, Any]
    architecture: Any
    behaviour: Any
    packed: bytes


def stored_form(networks: Networks) -> tuple[Any, Any, bytes]:
    """All of a Stored but its rules."""
    architecture = json.loads(json.dumps(networks.architecture.to_dict()))
    return architecture, networks.behaviour, networks.pack()


def restored(rules: Rules, architecture: object, behaviour: object, packed: bytes) -> Networks:
    """The inverse of `stored_form`. It refuses rules that no longer play as they did."""
    shape = read_architecture(architecture, rules)
    check_behaviour(rules, behaviour)
    if shape.hooked != needs_hooks(rules):
        raise FormatError("its variants no longer have the hooks that it was trained with")
    networks = Networks(rules, shape).load(packed)
    networks.behaviour = behaviour
    return networks


def write_weights(models: Sequence[Networks]) -> bytes:
    data = bytearray(HEADER.pack(MAGIC, VERSION, len(models)))
    for model in models:
        architecture, behaviour, packed = stored_form(model)
        saved = {
            "rules": model.rules.to_dict(),
            "architecture": architecture,
            "behaviour": behaviour,
        }
        for part in (json.dumps(saved, separators=(",", ":")).encode(), packed):
            data += NUMBER.pack(len(part)) + part
    return bytes(data + NUMBER.pack(zlib.crc32(data)))


def read_weights(data: bytes, variant_types: Iterable[type[Variant]] = ()) -> tuple[Networks, ...]:
    """The models in a file. Anything wrong with it is a FormatError."""
    models: dict[Rules, Networks] = {}
    variant_types = tuple(variant_types)
    for number, stored in enumerate(split_weights(data)):
        try:
            rules = Rules.from_dict(stored.rules, variant_types)
            if rules in models:
                raise FormatError("an earlier model has the same rules")
            models[rules] = restored(rules, *stored[1:])
        except CantStopError as error:
            raise _unreadable(number, error) from None
    return tuple(models.values())


def split_weights(data: bytes) -> list[Stored]:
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

    models = []
    for number in range(count):
        try:
            saved, packed = (
                _read_model(take) if version == VERSION else upgrade_model(version, take)
            )
            if not (
                isinstance(saved, dict)
                and saved.keys() == {"rules", "architecture", "behaviour"}
                and isinstance(saved["rules"], dict)
            ):
                raise FormatError("its description must have rules, architecture and behaviour")
        except FormatError as error:
            raise _unreadable(number, error) from None
        models.append(Stored(**saved, packed=packed))
    if rest:
        raise FormatError(f"the weights have {len(rest)} bytes after their last model")
    return models


def _read_model(take: Callable[[int], bytes]) -> tuple[object, bytes]:
    text, packed = (take(*NUMBER.unpack(take(NUMBER.size))) for _ in range(2))
    try:
        return json.loads(text.decode()), packed
    except (ValueError, RecursionError):
        raise FormatError("its description is not JSON") from None


def _unreadable(number: int, error: Exception) -> FormatError:
    return FormatError(f"cannot read model {number} of the weights: {error}")
