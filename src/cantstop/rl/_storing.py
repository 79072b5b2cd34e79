"""How an environment is pickled and copied: its private parts go into one versioned plain form."""

from typing import Any, ClassVar

from .._base._errors import FormatError, show
from .._formats.upgrade import upgrade_environment

_VERSION = 2


class Stored:
    _PARTS: ClassVar[tuple[str, ...]]  # the attributes that the form stands for

    def __getstate__(self) -> dict[str, Any]:
        others = {name: each for name, each in vars(self).items() if name not in self._PARTS}
        return others | {"_form": {"version": _VERSION, **self._to_form()}}

    def __setstate__(self, stored: dict[str, Any]) -> None:
        others = dict(upgrade_environment(stored))
        form = others.pop("_form")
        if form["version"] != _VERSION:
            raise FormatError(
                f"this environment was stored in version {show(form['version'])}, by a later "
                f"release: this one reads up to {_VERSION}"
            )
        vars(self).update(others)
        self._from_form(form)

    def _to_form(self) -> dict[str, Any]:
        raise NotImplementedError

    def _from_form(self, form: dict[str, Any]) -> None:
        raise NotImplementedError
