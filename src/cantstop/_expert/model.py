"""The public face of a pair of trained networks."""

import json
import os
from collections.abc import Iterable
from pathlib import Path
from typing import final

from .._base._errors import CantStopError, FormatError, show
from .._base._files import write_atomically
from .._core._core import Rules
from .._core.hooks._variant import Variant
from .network._network import Networks
from .network.architecture import read_architecture
from .weights.file import MAGIC, read_weights, write_weights
from .weights.library import SHIPPED, Library

MOST_BYTES = 2**26  # several times the largest model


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
    def load(path: str | os.PathLike[str], variant_types: Iterable[type[Variant]] = ()) -> "Model":
        """Read what :meth:`save` wrote. No code in the file is run.

        :param variant_types: the classes of any variants that are not shipped.
        :raises FormatError: if the file is damaged, or holds no single model.
        """
        with Path(path).open("rb") as file:
            data = file.read(len(MAGIC))
            if data == MAGIC:
                data += file.read(MOST_BYTES)
        try:
            models = read_weights(data, variant_types)
            if len(models) > 1:
                raise FormatError(
                    f"it holds {len(models)} models; give its bytes to bots.Expert(weights=)"
                )
        except FormatError as error:
            raise FormatError(f"cannot load {os.fspath(path)!r}: {error}") from None
        return model_of(models[0])

    def __repr__(self) -> str:
        return f"<Model for {self.rules!r}, goal={self.goal!r}>"

    def __reduce__(self) -> tuple[object, ...]:
        architecture = json.loads(json.dumps(self._networks.architecture.to_dict()))
        return Model._resume, (self.rules, architecture, self._networks.pack())

    @staticmethod
    def _resume(rules: Rules, architecture: object, packed: bytes) -> "Model":
        return model_of(Networks(rules, read_architecture(architecture, rules)).load(packed))


Model._resume.__module__ = "cantstop"


def model_of(networks: Networks) -> Model:
    model = object.__new__(Model)
    model._networks, model._library = networks, Library([networks])
    return model


def checked_model(model: object, name: str = "model") -> Model:
    if not isinstance(model, Model):
        raise TypeError(f"{name} must be a Model, from train or Model.load, not {show(model)}")
    return model


def networks_for(rules: Rules, model: Model | None) -> Networks:
    """The networks that were trained for some rules: the model's, or else the shipped ones."""
    library = SHIPPED if model is None else checked_model(model)._library
    if networks := library.trained_for(rules):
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
    for name in ("heights", "markers", "dice"):
        if getattr(rules, name) != getattr(standard, name):
            return f"{name}={getattr(rules, name)}"
    for name in ("players", "columns_to_win"):
        if not SHIPPED.trained_for(standard.replace(**{name: getattr(rules, name)})):
            return f"{name}={getattr(rules, name)}"
    return f"the variants {show(list(rules.variants))}"
