"""What the variants' data has been seen to hold, and so which rows the networks need."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from typing import Any

from ..._base._errors import CantStopError, show
from ..._core._types import DataValue
from ..._formats._data import leaves
from ..network._network import LARGEST, MOST_FEATURES, MOST_LEVELS
from ..network.architecture import MOST_LABELS, Feature

_Place = tuple[str, tuple[int, ...]]
MOST_VALUES = MOST_FEATURES - 3  # the others are for an open question


class Vocabulary:
    """The features do not depend on the order in which it was told of things."""

    def __init__(self) -> None:
        self._numbers: defaultdict[_Place, set[int]] = defaultdict(set)
        self._labels: defaultdict[_Place, set[str | None]] = defaultdict(set)

    @property
    def size(self) -> int:
        """It grows with each new place and string, and with the first few numbers of a place."""
        few = sum(min(len(numbers), 3) for numbers in self._numbers.values())
        return few + sum(map(len, self._labels.values()))

    def add_data(self, data: Mapping[str, DataValue]) -> None:
        for key, value in data.items():
            self.add(key, value)

    def add(self, place: str | tuple[Any, ...], value: DataValue) -> None:
        """Note a value under a key, or under a key and the indices that lead on from it."""
        key, *indices = (place,) if isinstance(place, str) else place
        for path, leaf in leaves(value, tuple(indices)):
            if isinstance(leaf, int):
                self._numbers[key, path].add(within_reason(leaf))
            else:
                self._labels[key, path].add(leaf or None)

    def add_features(self, features: Iterable[Feature]) -> None:
        for key, path, numbers, labels in features:
            self._numbers[key, path].update(numbers)
            self._labels[key, path].update(labels)

    def features(self) -> tuple[Feature, ...]:
        """It refuses data for which a model has no room."""
        places = sorted(self._numbers.keys() | self._labels.keys())
        keys = [key for key, path in places if not _is_question(path)]
        if len(keys) > MOST_VALUES:
            raise CantStopError(
                f"cannot train: the data holds {len(keys):,} values, counting each member of a "
                f"tuple, and a model has room for {MOST_VALUES}. They are under "
                f"{show(sorted(set(keys), key=lambda key: (-keys.count(key), key)))}"
            )
        return tuple(map(self._feature, places))

    def _feature(self, place: _Place) -> Feature:
        key, path = place
        labels = sorted(self._labels.get(place, ()), key=lambda label: label or "")
        if len(labels) > MOST_LABELS and not _is_question(path):  # a search does without those
            raise CantStopError(
                f"cannot train: data[{show(key)}] takes more than {MOST_LABELS} different strings, "
                "and a model has no room for them. Keep numbers, or spread them over several keys"
            )
        numbers = sorted(self._numbers.get(place, ()))
        if len(numbers) > MOST_LEVELS:
            last = len(numbers) - 1
            numbers = [numbers[each * last // (MOST_LEVELS - 1)] for each in range(MOST_LEVELS)]
        return Feature(key, path, tuple(numbers), tuple(labels[:MOST_LABELS]))


def within_reason(number: int) -> int:
    return min(max(int(number), -LARGEST), LARGEST)


def _is_question(path: tuple[int, ...]) -> bool:
    return min(path, default=0) < 0
