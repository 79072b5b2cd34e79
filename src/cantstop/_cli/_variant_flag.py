"""The ``--variant`` flag: a shipped variant or the user's own, and its settings."""

import re
from collections.abc import Sequence
from typing import Any, NamedTuple

from .. import CantStopError, Rules, Variant, variants
from .._formats._variant_fields import field_types, read_setting
from ._importing import is_reference, load, reporting
from ._output import quote
from ._reading import squeeze

VARIANTS: dict[str, type[Variant]] = {
    re.sub(r"\B(?=[A-Z])", "-", name).lower(): kind
    for name in variants.__all__
    if isinstance(kind := getattr(variants, name), type) and issubclass(kind, Variant)
}


class Named(NamedTuple):
    """What one flag names. A class alone is enough to open a file, so it is built on demand."""

    name: str
    kind: type[Variant]
    settings: dict[str, Any]
    instance: Variant | None = None

    @property
    def is_own(self) -> bool:
        return self.name not in VARIANTS

    def build(self) -> Variant:
        if self.instance is not None:
            return self.instance
        with reporting(f"cannot make {_form(self.name, self.kind)}"):
            return self.kind(**self.settings)

    def fits(self, saved: Variant) -> bool:
        is_class = self.instance is None and not self.settings
        return type(saved) is self.kind and (is_class or self.build() == saved)


def read_variant(text: str) -> Named:
    """Read ``NAME`` or ``module:Name``, and then ``:VALUE`` or ``:FIELD=VALUE:FIELD=VALUE``."""
    words = [word.strip() for word in text.split(":")]
    if is_reference(name := ":".join(words[:2])):
        found, settings = load(name), words[2:]
    else:
        name = next((known for known in VARIANTS if squeeze(known) == squeeze(words[0])), "")
        if not name:
            raise CantStopError(
                f"no variant {quote(text)}: choose from {', '.join(VARIANTS)}, or module:Name"
            )
        found, settings = VARIANTS[name], words[1:]
    if isinstance(found, type) and issubclass(found, Variant):
        return Named(name, found, _read_settings(name, found, settings))
    if isinstance(found, Rules):
        raise CantStopError(f"{quote(name)} is a Rules: give it as --rules")
    if not isinstance(found, Variant):
        raise CantStopError(f"{quote(name)} is not a variant: it must derive from cantstop.Variant")
    if settings:
        raise CantStopError(f"{quote(name)} is no class, so it takes no settings")
    return Named(name, type(found), {}, found)


def _read_settings(name: str, kind: type, settings: Sequence[str]) -> dict[str, Any]:
    values = {}
    for setting in settings:
        typed, value = setting.split("=", 1) if "=" in setting else ("", setting)
        meant = [each for each in field_types(kind) if not typed or squeeze(each) == squeeze(typed)]
        if len(meant) != 1 or (field := meant[0]) in values:
            raise CantStopError(f"cannot read {quote(setting)}: the form is {_form(name, kind)}")
        values[field] = read_setting(kind, field, value)
    return values


def _form(name: str, kind: type) -> str:
    return name + "".join(f":{field}=..." for field in field_types(kind))
