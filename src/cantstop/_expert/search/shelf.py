"""What deep searches keep for later questions. It changes no answer."""

from collections.abc import Hashable, Iterator

MOST_BYTES = 112 * 2**20
MOST_ITEMS = 64


class Shelf:
    """One for all threads, since a server's next question about a game may come on another.

    Each step is one call on a dict, so there is no lock for a fork to find held.
    """

    def __init__(self) -> None:
        self._entries: dict[int, tuple[Hashable, object, int]] = {}  # by id, the latest last

    def look(self, key: Hashable) -> list[object]:
        """The items under a key, the latest first. They stay."""
        return [item for held, item, _ in reversed(self._entries.copy().values()) if held == key]

    def take(self, key: Hashable) -> Iterator[object]:
        """The same one by one, each for this thread alone until it is put back."""
        return (item for item in self.look(key) if self._entries.pop(id(item), None))

    def put(self, key: Hashable, item: object, size: int) -> None:
        """Keep an item of so many bytes, and drop the oldest that no longer fit."""
        self._entries.pop(id(item), None)
        self._entries[id(item)] = key, item, size
        total = 0
        for place, (number, entry) in enumerate(reversed(self._entries.copy().items())):
            total += entry[2]
            if total > MOST_BYTES or place >= MOST_ITEMS:
                self._entries.pop(number, None)


SHELF = Shelf()
