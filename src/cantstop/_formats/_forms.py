"""From a lobby's form to Rules that can be played and saved."""

import re
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from typing import Any

from .._base._arguments import entries, sequence
from .._base._errors import InvalidRulesError, show
from .._core._core import Rules, State
from .._core._limits import MAX_VARIANTS
from .._core.hooks._variant import Variant
from ._data import read_values, whole
from ._form_options import fields_of_rules, fields_of_variant, offered
from ._variant_fields import bare, read_fields, scalar_from

_TYPES: dict[str, tuple[str, tuple[type, ...]]] = {
    "integer": ("an integer", (int,)),
    "number": ("a number", (int, float)),
    "boolean": ("true or false", (bool,)),
    "string": ("text", (str,)),
    "array": ("a list", (tuple,)),
    "null": ("null", (type(None),)),
}
_BOARD = ("heights", "columns", "sides")


class FormError(InvalidRulesError):
    """A form's answer that gives no playable rules. Its message is safe to show."""

    __module__ = "cantstop"

    field: str | None = None
    """The name of the field at fault: ``"variants"`` for a variant as a whole, and ``None`` if
    there is none to name."""
    variant: int | None = None
    """Where the variant at fault stands in the form's list, if one is."""

    def to_dict(self) -> dict[str, Any]:
        """The ``message`` and the attributes, ready for JSON."""
        return {"message": str(self), "field": self.field, "variant": self.variant}


def rules_from_form(form: object, variant_types: Iterable[type[Variant]] | None = None) -> Rules:
    """The rules that a client's answer to :func:`rule_options` asks for.

    :param form: a mapping of any of the fields. ``"variants"`` lists ids, or
        ``{"id": ..., "fields": {...}}``. Numbers and booleans may be text, as from an HTML form,
        and a blank one takes its default.
    :param variant_types: the classes to allow; by default, the shipped ones.
    :raises FormError: for anything bad in the form, whatever its type.

    >>> rules_from_form({"players": 3, "variants": ["SecondChance"]})
    Rules(players=3, variants=(SecondChance(busts=1),))
    """
    classes, fields = offered(variant_types), fields_of_rules()
    with _blaming(None):
        answers = dict(entries(form, "a form", len(fields) + 1))
    asked = answers.pop("variants", ())
    rules = _rules_of(_read_answers(answers, fields))
    with _blaming("variants"):
        asked = sequence([asked] if isinstance(asked, str) else asked, "it", MAX_VARIANTS)
        if len(asked) > MAX_VARIANTS:
            raise ValueError(f"at most {MAX_VARIANTS} can be combined")
    chosen = [_read_variant(each, classes, index) for index, each in enumerate(asked)]
    try:
        return _playable(rules, chosen)
    except ValueError as error:
        index = next(n for n in range(len(chosen)) if not _works(rules, chosen[: n + 1]))
        with _blaming(_culprit(rules, chosen[:index], chosen[index]), index):
            raise error


def _rules_of(values: dict[str, Any]) -> Rules:
    try:
        return Rules(**values)
    except (TypeError, ValueError) as error:
        # The board's fields only make sense together. After them, each can clash with the others.
        board = {name: values.pop(name) for name in _BOARD if name in values}
        given: dict[str, Any] = {"columns_to_win": 1, "dice": 2}
        with _blaming("heights" if board.get("columns") is None else "columns"):
            Rules(**given, **board)
        for name, value in ({"columns_to_win": 3, "dice": 4} | values).items():
            with _blaming(name):
                Rules(**{**board, **given, name: value})
        with _blaming(None):
            raise error


@contextmanager
def _blaming(field: str | None, variant: int | None = None) -> Iterator[None]:
    try:
        yield
    except (TypeError, ValueError) as error:
        refusal = FormError(f"{field}: {error}" if field else str(error))
        refusal.field, refusal.variant = field, variant
        raise refusal from error


def _read_variant(asked: object, classes: dict[str, type[Variant]], index: int) -> Variant:
    with _blaming("variants", index):
        parts = {"id": asked} if isinstance(asked, str) else dict(entries(asked, "a variant", 2))
        name, answers = parts.pop("id", None), parts.pop("fields", {})
        if parts or not isinstance(name, str):
            raise TypeError(f'expected an id or {{"id": ..., "fields": ...}}, not {show(asked)}')
        if name not in classes:
            raise ValueError(f"{show(name)} is not on offer")
    fields = fields_of_variant(classes[name])
    with _blaming("variants", index):
        answers = dict(entries(answers, "a variant's fields", len(fields)))
    values = _read_answers(answers, fields, index)
    with _blaming("variants", index):
        values = read_fields(classes[name], values)
    try:
        return classes[name](**values)
    except (TypeError, ValueError) as error:
        optional = [field["name"] for field in fields if "default" in field]
        suspects = [key for key in optional if _without(classes[name], values, key)] or [*values]
        with _blaming(suspects[0] if len(suspects) == 1 else "variants", index):
            raise error


def _without(cls: type[Variant], values: dict[str, Any], field: str) -> Variant | None:
    """The variant with one field left to its default, if that can be built."""
    try:
        return cls(**{name: value for name, value in values.items() if name != field})
    except (TypeError, ValueError):
        return None


def _playable(rules: Rules, chosen: list[Variant]) -> Rules:
    rules = rules.replace(variants=chosen)
    if State(rules).is_over:
        raise ValueError("the game would be over before it began")
    rules.to_dict()
    return rules


def _works(rules: Rules, chosen: list[Variant]) -> bool:
    try:
        _playable(rules, chosen)
    except ValueError:
        return False
    return True


def _culprit(rules: Rules, earlier: list[Variant], variant: Variant) -> str:
    """The first field of a variant whose default would mend the rules, or else "variants"."""
    names = [field["name"] for field in fields_of_variant(type(variant))]
    values = {name: getattr(variant, name) for name in names}
    for name in values:
        if (mended := _without(type(variant), values, name)) and _works(rules, [*earlier, mended]):
            return str(name)
    return "variants"


def _read_answers(
    answers: dict[Any, object], fields: list[dict[str, Any]], variant: int | None = None
) -> dict[str, Any]:
    """The answers that were given, in the fields' order, each checked against its schema."""
    names, values = [field["name"] for field in fields], {}
    for key in answers:
        if key not in names:
            is_name = isinstance(key, str) and re.fullmatch(r"\w{1,60}", key)
            with _blaming(key if is_name else None, variant):
                raise ValueError(f"there is no field {show(key)}")
    for name, field in zip(names, fields, strict=True):
        with _blaming(name, variant):
            value = read_values({name: answers.get(name, "")}, "it", fields=True)[name]
            if value != "" or (name in answers and field["schema"] == {"type": "string"}):
                values[name] = _conformed(value, field["schema"])
            elif "default" not in field:
                raise ValueError("an answer is required")
    return values


def _conformed(value: Any, schema: Mapping[str, Any]) -> object:
    """A value that fits the part of JSON Schema that `rule_options` writes."""
    if "anyOf" in schema:
        value = _conformed_to_any(value, schema["anyOf"])
    if "type" in schema:
        value = _typed(value, schema["type"])
    allowed = [schema["const"]] if "const" in schema else schema.get("enum")
    if allowed is not None and bare(value) not in allowed:
        raise ValueError(f"expected one of {', '.join(map(repr, allowed))}, not {show(value)}")
    if isinstance(value, tuple):
        _check_range(len(value), schema.get("minItems"), schema.get("maxItems"), " items")
        return tuple([_conformed(each, schema.get("items", {})) for each in value])
    if isinstance(value, int | float):
        _check_range(value, schema.get("minimum"), schema.get("maximum"), "")
    return value


def _conformed_to_any(value: object, schemas: list[Mapping[str, Any]]) -> object:
    errors = []
    for schema in schemas:
        try:
            return _conformed(value, schema)
        except (TypeError, ValueError) as error:
            errors.append(error)
    raise errors[0]


def _typed(value: object, kind: str) -> object:
    wanted, types = _TYPES.get(kind, (kind, ()))
    if isinstance(value, str) and kind in ("boolean", "integer", "number"):
        value = scalar_from(value, types[-1])
    if kind == "integer":
        value = whole(value)
    if type(value) not in types:
        raise TypeError(f"expected {wanted}, not {show(value)}")
    return value


def _check_range(number: float, low: float | None, high: float | None, unit: str) -> None:
    if low is not None and number < low:
        raise ValueError(f"expected at least {low}{unit}, not {show(number)}")
    if high is not None and number > high:
        raise ValueError(f"expected at most {high}{unit}, not {show(number)}")
