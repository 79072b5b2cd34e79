"""What a lobby can offer: the fields of Rules and of variants, described as JSON."""

import dataclasses
import inspect
import re
from collections.abc import Iterable, Mapping, Sequence
from typing import Annotated, Any

from .. import variants
from .._base._errors import VariantError, show
from .._core._core import Rules
from .._core._limits import MAX_COLUMN, MAX_PLAYERS, MAX_THROWS
from .._core.hooks._variant import Variant
from ._dicts import by_id, shipped_variants
from ._schema import describe, json_schema
from ._shapes import Column, Height, Seat, length
from ._variant_fields import annotation, bare

_RULES = {
    "players": "How many play.",
    "heights": "The spaces in each column, from the lowest column up.",
    "markers": "How many columns a turn may climb at once.",
    "columns_to_win": "How many claimed columns win; no more than there are.",
    "occupied": (
        "What a rival's token does to its space: nothing (stack), a step goes past it (jump), "
        "or nobody may stop with a marker on it (no_stop)."
    ),
    "dice": (
        "How many dice are rolled, or how many in each group where some are told apart. "
        f"They may fall in at most {MAX_THROWS:,} ways."
    ),
    "columns": "The columns' numbers. By default they count from 2, and their count is odd.",
    "sides": "The sides of each die. By default, a pair just reaches the last column.",
}

# The shipped variants check these ranges themselves; their annotations leave them out.
_Seats = Annotated[Sequence[Seat], length(1, MAX_PLAYERS)]
_RANGES: dict[tuple[type, str], object] = {
    (variants.BustPenalty, "steps"): Height,
    (variants.SecondChance, "busts"): Height,
    (variants.HeadStart, "steps"): Height,
    (variants.HeadStart, "players"): _Seats | None,
    (variants.HeadStart, "columns"): Annotated[Sequence[Column], length(1, MAX_COLUMN - 1)] | None,
    (variants.Teams, "teams"): Annotated[Sequence[_Seats], length(1, MAX_PLAYERS)] | None,
}


def rule_options(variant_types: Iterable[type[Variant]] | None = None) -> dict[str, Any]:
    """The settings of :class:`Rules` and of variants, :ref:`as JSON <lobby>` to build a form from.

    :param variant_types: the classes to offer; by default, the shipped ones.

    >>> options = rule_options()
    >>> [field["name"] for field in options["fields"]]
    ['players', 'heights', 'markers', 'columns_to_win', 'occupied', 'dice', 'columns', 'sides']
    >>> options["variants"][1]["title"], options["variants"][1]["fields"][0]["schema"]
    ('Bust penalty', {'type': 'integer', 'minimum': 0, 'maximum': 99})
    """
    return {
        "fields": fields_of_rules(),
        "variants": [
            {
                "id": name,
                "title": _title(cls.__name__),
                "description": _sentence(re.split(r"\n\n|:param|>>>", _docstring(cls))[0]),
                "fields": fields_of_variant(cls),
            }
            for name, cls in offered(variant_types).items()
        ],
    }


def offered(variant_types: Iterable[type[Variant]] | None) -> dict[str, type[Variant]]:
    return shipped_variants() if variant_types is None else by_id(variant_types)


def fields_of_rules() -> list[dict[str, Any]]:
    schemas, standard = json_schema("rules")["properties"], Rules()
    defaults = {"columns": None, "sides": None}
    return [
        _field(name, text, schemas[name], defaults.get(name, getattr(standard, name)))
        for name, text in _RULES.items()
    ]


def fields_of_variant(cls: Any) -> list[dict[str, Any]]:
    if not dataclasses.is_dataclass(cls):
        raise TypeError(f"decorate {cls.__name__} with @dataclass(frozen=True)")
    return [_variant_field(cls, field) for field in dataclasses.fields(cls) if field.init]


def _variant_field(cls: Any, field: dataclasses.Field[Any]) -> dict[str, Any]:
    hint = _RANGES.get((cls, field.name), annotation(cls, field.name) or Any)
    default = field.default
    if field.default_factory is not dataclasses.MISSING:
        default = field.default_factory()
    about = re.search(rf"^:param {field.name}:(.*(\n +.*)*)", _docstring(cls), re.MULTILINE)
    try:
        schema = describe(hint, {}) | _picked(field.metadata, "minimum", "maximum")
        described = _field(field.name, _sentence(about[1]) if about else "", schema, default)
    except TypeError:
        raise VariantError(
            f"cannot offer {cls.__name__}.{field.name}, as JSON cannot hold {show(default)}"
        ) from None
    return described | _picked(field.metadata, "title", "description")


def _field(name: str, description: str, schema: dict[str, Any], default: object) -> dict[str, Any]:
    field = {"name": name, "title": _title(name), "description": description, "schema": schema}
    return field if default is dataclasses.MISSING else field | {"default": bare(default)}


def _picked(metadata: Mapping[Any, Any], *keys: str) -> dict[str, Any]:
    return {key: metadata[key] for key in keys if key in metadata}


def _docstring(cls: type) -> str:
    text = inspect.cleandoc(cls.__doc__ or "")
    return "" if text.startswith(f"{cls.__name__}(") else text  # `dataclass` made that one up


def _title(name: str) -> str:
    return re.sub(r"_|(?<=[a-z0-9])(?=[A-Z])", " ", name).strip().capitalize()


def _sentence(markup: str) -> str:
    """A piece of a docstring as plain text."""
    text = re.sub(r"(?::\w+:)?`+~?([^`]*)`+", r"\1", " ".join(markup.split()))
    return text[:1].upper() + text[1:]
