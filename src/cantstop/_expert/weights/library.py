"""Which networks play which rules."""

from collections.abc import Iterable
from pkgutil import get_data
from typing import TYPE_CHECKING

from ..._core._core import Rules
from ..network._network import Networks, needs_hooks, plain_game
from .file import read_weights

if TYPE_CHECKING:
    from ..network._network import _PlainGame

FILES = ("standard.weights", "jump.weights", "no_stop.weights")  # by the kernel's `occupied`


class Library:
    """Some models, to be looked up by their rules."""

    def __init__(self, models: Iterable[Networks] = ()) -> None:
        self._by_rules = {model.rules: model for model in models}
        self._by_game = {
            plain_game(model.rules): model
            for model in self._by_rules.values()
            if not model.architecture.hooked
        }

    def for_game(self, game: "_PlainGame") -> Networks | None:
        """The model for a game that the kernel alone plays."""
        return self._by_game.get(game)

    def trained_for(self, rules: Rules) -> Networks | None:
        if rules in self._by_rules:
            return self._by_rules[rules]
        return None if needs_hooks(rules) else self.for_game(plain_game(rules))

    def stand_in(self, game: "_PlainGame") -> Networks | None:
        """The model that comes nearest to a game with four dice: one for the same board."""
        return self.for_game(game) or self.for_game((*game[:-1], 0))


class _Shipped(Library):
    """The package's own models. Each file is read on first use."""

    def __init__(self) -> None:
        super().__init__()
        self._files: dict[str, Library] = {}

    def for_game(self, game: "_PlainGame") -> Networks | None:
        name = FILES[game[-1]]
        if name not in self._files:
            # The first stays for ever, even if two threads both read the file.
            self._files.setdefault(name, Library(read_weights(get_data(__name__, name) or b"")))
        return self._files[name].for_game(game)


SHIPPED = _Shipped()
