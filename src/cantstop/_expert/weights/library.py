"""Which networks play which rules."""

from collections.abc import Iterable
from functools import cached_property
from pkgutil import get_data
from typing import TYPE_CHECKING

from ... import variants
from ..._core._core import Rules, State, dice_groups
from ..._play._play import is_compiled
from ..network._network import Networks, needs_hooks, plain_game
from ..network.architecture import read_architecture
from .file import Stored, read_weights, split_weights

if TYPE_CHECKING:
    from ..network._network import _PlainGame

FILES = ("standard.weights", "jump.weights", "no_stop.weights")  # by the kernel's `occupied`
VARIANTS_FILE = "variants.weights"


def serves(trained: Rules, rules: Rules) -> bool:
    """Whether a model for some rules is one for others too, which differ at most in the opening."""
    if needs_hooks(trained) or needs_hooks(rules):
        return trained == rules
    return plain_game(trained) == plain_game(rules)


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

    def for_hooks(self, rules: Rules) -> Networks | None:
        """The model for any other."""
        return self._by_rules.get(rules)

    def trained_for(self, rules: Rules, left: int | None = None) -> Networks | None:
        """If only so many players are `left`, a model for that many comes first."""
        if needs_hooks(rules):
            return self.for_hooks(rules)
        game = plain_game(rules)
        return self.for_game(_seating(game, left)) or self.for_game(game)

    def stand_in(self, game: "_PlainGame") -> Networks | None:
        """The model that comes nearest to a game with four dice: one for the same board."""
        return self.for_game(game) or self.for_game((*game[:-1], 0))

    def best_for(self, rules: Rules, left: int | None = None) -> tuple[Networks | None, bool]:
        """The networks to play by, if any, and whether they were trained for these very rules."""
        networks = self.trained_for(rules, left)
        if networks is not None or sum(dice_groups(rules)) != Rules().dice:
            return networks, networks is not None
        game = plain_game(rules)
        return self.stand_in(_seating(game, left)) or self.stand_in(game), False


def _seating(game: "_PlainGame", left: int | None) -> "_PlainGame":
    """One player who is left has won, and is not playing solitaire."""
    return (left, *game[1:]) if left is not None and left > 1 else game


class _Shipped(Library):
    """The package's own models. Each file is read on first use.

    What is read first stays for ever, even if two threads both read it.
    """

    def __init__(self) -> None:
        super().__init__()
        self._files: dict[str, Library] = {}

    def for_game(self, game: "_PlainGame") -> Networks | None:
        name = FILES[game[-1]]
        if name not in self._files:
            self._files.setdefault(name, Library(read_weights(_content(name))))
        return self._files[name].for_game(game)

    def for_hooks(self, rules: Rules) -> Networks | None:
        kept = [variant for variant in rules.variants if type(variant) is not variants.HeadStart]
        shipped = [type(variant).__module__ for variant in kept] == [variants.__name__]
        if not (shipped and is_compiled(State(rules))):  # a patched one runs its own hooks
            return None
        if len(kept) < len(rules.variants):  # the opening makes no difference to a model
            rules = rules.replace(variants=kept)
        if rules not in self._by_rules:
            for stored in self._for_variants:
                if Rules.from_dict(stored.rules) == rules:
                    architecture = read_architecture(stored.architecture, rules)
                    networks = Networks(rules, architecture, shipped=True).load(stored.packed)
                    self._by_rules.setdefault(rules, networks)
        return self._by_rules.get(rules)

    @cached_property
    def _for_variants(self) -> list[Stored]:
        return split_weights(_content(VARIANTS_FILE))


def _content(name: str) -> bytes:
    return get_data(__name__, name) or b""


SHIPPED = _Shipped()
