"""The ``--sweep`` flag: a field of the rules or of a variant, and the values to try."""

import dataclasses
from argparse import ArgumentTypeError, Namespace
from itertools import product
from math import prod
from typing import Any, NamedTuple

from .. import CantStopError, Rules
from ._output import quote
from ._reading import SPAN, read_span, squeeze, tidy
from ._rule_flags import read_rules
from ._values import RULE_READERS
from ._variant_flag import VARIANTS, Named, read_variant

_MOST_SETTINGS = 64
_FORM = "markers=2..4 or head-start:steps=0,2,4"


class Step(NamedTuple):
    """One value of a sweep: for a flag, or with no `flag` a variant with its settings."""

    label: str
    flag: str | None
    value: Any


def read_sweep(text: str) -> list[Step]:
    """Read ``FLAG=VALUES`` or ``VARIANT:FIELD=VALUES``. Semicolons part values that have commas."""
    subject, equals, listed = text.rpartition("=")
    if not equals:
        raise CantStopError(f"cannot read {quote(text)}: expected the form {_FORM}")
    values = [
        str(value)
        for word in filter(None, map(str.strip, listed.split(";" if ";" in listed else ",")))
        for value in (read_span(word, "values", "0..4") if SPAN.fullmatch(tidy(word)) else [word])
    ]
    if not 1 <= len(values) <= _MOST_SETTINGS:
        raise CantStopError(f"a sweep takes 1 to {_MOST_SETTINGS} values, as in {_FORM}")
    flag = next((known for known in RULE_READERS if squeeze(known) == squeeze(subject)), None)
    if flag:
        try:
            return [Step(f"{flag}={value}", flag, RULE_READERS[flag](value)) for value in values]
        except ArgumentTypeError as error:
            raise CantStopError(f"{flag}: {error}") from None
    if ":" not in subject:
        flags = ", ".join(RULE_READERS).replace("_", "-")
        advice = f"choose from {flags}, or VARIANT:FIELD"
        if squeeze(subject) in map(squeeze, VARIANTS):
            advice = f"name its field too, as in {_FORM}"
        raise CantStopError(f"cannot sweep {quote(subject)}: {advice}")
    field = subject.rpartition(":")[2].strip()
    return [Step(f"{field}={value}", None, read_variant(f"{subject}={value}")) for value in values]


def swept_rules(arguments: Namespace) -> dict[str, Rules]:
    """The rules for each combination of the sweeps' values, by its label."""
    if (count := prod(map(len, arguments.sweeps))) > _MOST_SETTINGS:
        raise CantStopError(f"a sweep takes at most {_MOST_SETTINGS} settings, not {count:,}")
    subjects = [(s.flag or s.value.kind, s.label.partition("=")[0]) for s, *_ in arguments.sweeps]
    if len(set(subjects)) < len(subjects):
        raise CantStopError("one field is swept twice: give all its values in one --sweep")
    for flag in filter(None, (first.flag for first, *_ in arguments.sweeps)):
        if getattr(arguments, flag) is not None:
            raise CantStopError(f"--{flag.replace('_', '-')} is swept: give it no value of its own")
    settings = {}
    for steps in product(*arguments.sweeps):
        flags = Namespace(**vars(arguments) | {s.flag: s.value for s in steps if s.flag})
        label = ", ".join(step.label for step in steps)
        try:
            rules = read_rules(flags, flags.players)
            for step in steps:
                rules = rules if step.flag else _with_variant(rules, step.value)
        except CantStopError as error:
            raise CantStopError(f"with {label}: {error}") from error
        settings[label] = rules
    return settings


def _with_variant(rules: Rules, named: Named) -> Rules:
    """The variant is changed where the rules have it already, and otherwise comes last."""
    variants: list[Any] = list(rules.variants)
    kinds = list(map(type, variants))
    if kinds.count(named.kind) > 1:
        raise CantStopError(f"the rules have {quote(named.name)} twice, so it cannot be swept")
    if named.kind not in kinds:
        return rules.replace(variants=[*variants, named.build()])
    place = kinds.index(named.kind)
    variants[place] = dataclasses.replace(variants[place], **named.settings)
    return rules.replace(variants=variants)
