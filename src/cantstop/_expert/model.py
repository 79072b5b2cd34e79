"""The public face of a pair of trained networks."""

import os
from collections.abc import Iterable
from pathlib import Path
from typing import final

from .._base._errors import CantStopError, FormatError, show
from .._base._files import write_atomically
from .._core._core import Rules, check_is_rules
from .._core.hooks._variant import Variant
from .._formats.upgrade import upgrade_architecture
from .network._network import Networks
from .weights.file import MAGIC, Stored, restored, split_weights, stored_form, write_weights
from .weights.library import SHIPPED, Library, serves

MOST_BYTES = 2**27  # more than the largest model


@final
class Model:
    """What :func:`train` has learnt about one set of rules.

    Give it to ``bots.Expert(model=)`` and to the functions of :mod:`~cantstop.analysis`. It is
    immutable, and it pickles.
    """

    __module__ = "cantstop"
    __slots__ = ("_library", "_networks")
    _library: Library
    _networks: Networks

    def __init__(self) -> None:
        raise TypeError("a Model comes from cantstop.train or from Model.load")

    @property
    def rules(self) -> Rules:
        """The rules that it was trained for."""
        return self._networks.rules

    @property
    def goal(self) -> str:
        """What it plays for, and the unit of its values: ``"win"``, ``"turns"`` or ``"score"``."""
        return self._networks.architecture.goal

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write a :doc:`weights file </formats/weights>`. A failure leaves the old file whole."""
        write_atomically(Path(path), write_weights([self._networks]))

    @staticmethod
    def load(
        path: str | os.PathLike[str],
        variant_types: Iterable[type[Variant]] = (),
        *,
        rules: Rules | None = None,
    ) -> "Model":
        """Read what :meth:`save` wrote. No code in the file is run.

        :param variant_types: the classes of any variants that are not shipped, or in ``rules``.
        :param rules: the rules that it must serve. They pick it from a file of many.
        :raises FormatError: if the file is damaged, if it has no such model, or if a variant no
            longer plays as it did in training.
        """
        if rules is not None:
            check_is_rules(rules)
        with Path(path).open("rb") as file:
            data = file.read(len(MAGIC))
            if data == MAGIC:
                data += file.read(MOST_BYTES)
        try:
            trained, stored = _picked(split_weights(data), tuple(variant_types), rules)
            return model_of(restored(trained, *stored[1:]))
        except CantStopError as error:
            raise FormatError(f"cannot load {os.fspath(path)!r}: {error}") from None

    def __repr__(self) -> str:
        return f"<Model for {self.rules!r}, goal={self.goal!r}>"

    def __reduce__(self) -> tuple[object, ...]:
        architecture, behaviour, packed = stored_form(self._networks)
        return Model._resume, (self.rules, architecture, packed, behaviour)

    @staticmethod
    def _resume(
        rules: Rules, architecture: object, packed: bytes, behaviour: object = None
    ) -> "Model":
        try:
            return model_of(restored(rules, upgrade_architecture(architecture), behaviour, packed))
        except FormatError as error:
            raise FormatError(f"cannot load a model: {error}") from None


Model._resume.__module__ = "cantstop"


def _picked(
    models: list[Stored], variant_types: tuple[type[Variant], ...], rules: Rules | None
) -> tuple[Rules, Stored]:
    if rules is None:
        if len(models) > 1:
            raise FormatError(f"it holds {len(models)} models; say which with rules=")
        return Rules.from_dict(models[0].rules, variant_types), models[0]
    own = [type(variant) for variant in rules.variants]
    classes = {cls.variant_id: cls for cls in (*variant_types, *own)}
    others = []
    for stored in models:
        try:
            trained = Rules.from_dict(stored.rules, classes.values())
        except FormatError as error:  # another model's variants need not be at hand
            others.append(f"rules that cannot be read ({error})")
            continue
        if serves(trained, rules):
            return trained, stored
        others.append(repr(trained))
    more = f" and {len(others) - 1} more" if len(others) > 1 else ""
    raise FormatError(f"it has no model for {rules!r}, only for {others[0]}{more}")


def model_of(networks: Networks) -> Model:
    model = object.__new__(Model)
    model._networks, model._library = networks, Library([networks])
    return model


def checked_model(model: object, name: str = "model") -> Model:
    if not isinstance(model, Model):
        raise TypeError(f"{name} must be a Model, from train or Model.load, not {show(model)}")
    return model


def networks_for(rules: Rules, model: Model | None, left: int | None = None) -> Networks:
    """The networks that were trained for some rules: the model's, or else the shipped ones.

    If only so many players are `left`, they may be for a table of that size.
    """
    library = SHIPPED if model is None else checked_model(model)._library
    if networks := library.trained_for(rules, left):
        return networks
    if model is not None:
        raise CantStopError(f"the model was trained for {model.rules!r}, not for {rules!r}")
    raise CantStopError(
        f"cannot analyse a game with {_novelty(rules)}: no shipped model was trained for that. "
        "Train one with cantstop.train(rules), and pass it as model="
    )


def _novelty(rules: Rules) -> str:
    """What sets some rules apart from those of the shipped models."""
    standard = Rules()
    for name in ("heights", "columns", "sides", "markers", "dice"):
        if getattr(rules, name) != getattr(standard, name):
            return f"{name}={getattr(rules, name)}"
    for name in ("players", "columns_to_win"):
        if not SHIPPED.trained_for(standard.replace(**{name: getattr(rules, name)})):
            return f"{name}={getattr(rules, name)}"
    return f"the variants {show(list(rules.variants))}"
