"""Each of the package's readers as a function of bytes, for the fuzzer and for test_readers.py.

A reader may refuse its input with the documented error, or give a value that survives saving.
Anything else raises.
"""

import functools
import io
import json
import pickle
import zlib
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import first_recipes
from omens import Omens
from stored_rules import LEDGER, Ledger

from cantstop import (
    CantStopError,
    FormError,
    Game,
    IllegalActionError,
    InvalidStateError,
    Phase,
    Rules,
    State,
    Variant,
    bots,
    rules_from_form,
    variants,
)
from cantstop._expert.network._network import Networks
from cantstop._expert.network.architecture import Architecture, Feature
from cantstop._expert.weights.file import read_weights, write_weights


@dataclass(frozen=True)
class Rerolls(first_recipes.RerollTokens):
    """Takes any data and any field, so that an exception is never the recipe's."""

    def _left(self, state, player):
        return int(state.data.get(f"tokens.{player}") != 0)


FIXTURES = Path(__file__).parents[1] / "fixtures" / "v1"
HOUSE = Rules(3, heights=(1, 3, 1), variants=[variants.SecondChance(), variants.Teams()])


@dataclass(frozen=True)
class Settings(Ledger):
    """Fields of every kind, and no hook that could trip over them."""

    may_stop, after_stop = Variant.may_stop, Variant.after_stop


OWN = [Rerolls, Omens, Settings]
ASKING = Rules(heights=(2, 3, 2), columns=(3, 7, 9), sides=6, dice=(2, 1), variants=[Omens()])
CHOOSY = Rules(3, heights=(1, 3, 1), dice=3, variants=[Rerolls()])
PICKLED = {("cantstop", name) for name in ("Rules", "State", "Game")} | {
    ("cantstop.variants", name) for name in variants.__all__
}


def check(value):
    if isinstance(value, Rules):
        assert Rules.from_dict(json.loads(json.dumps(value.to_dict())), OWN) == value
    elif isinstance(value, State):
        assert State.parse(value.notation(), value.rules) == value
        assert State.from_dict(json.loads(json.dumps(value.to_dict())), OWN) == value
        assert State.parse(f" {value.notation().upper()}", value.rules) == value
        assert value.question or bool(value.legal_moves()) == (value.phase is Phase.MOVE)
        with suppress(InvalidStateError):  # a variant may object to the data
            for name in value.choices():
                value.choose(name)
            if not value.is_over:
                check_leaving(value)
            for move in value.legal_moves():
                value.advance(move)
            if value.can_stop:
                value.stop()
    elif isinstance(value, Game):
        assert value.history[-1].state == value.state == Game.from_json(value.to_json(), OWN).state


def check_leaving(state):
    for after in state.forfeit_turn(), state.resign(state.player):
        assert State.parse(after.notation(), state.rules) == after


def read_with(reader, *arguments):
    try:
        value = reader(*arguments)
    except CantStopError as error:
        assert str(error).isprintable()  # noqa: PT017
        return False
    check(value)
    return True


def parsed(data):
    with suppress(ValueError, RecursionError):
        return json.loads(data)


def notation(data):
    text = data.decode("utf-8", "surrogateescape")
    return any([read_with(State.parse, text, rules) for rules in (None, HOUSE, CHOOSY, ASKING)])  # noqa: C419


def dicts(data):
    value = parsed(data)
    return isinstance(value, dict) and (
        read_with(State.from_dict, value, OWN) or read_with(Rules.from_dict, value, OWN)
    )


def forms(data):
    try:
        check(rules_from_form(parsed(data), [*OWN, variants.Teams]))
    except FormError:
        return False
    return True


def saved_games(data):
    return read_with(Game.from_json, data, OWN)


def act(data):
    game, requests = Game(seed=1), parsed(data)
    for request in requests if isinstance(requests, list) else [requests]:
        before = game.to_json()
        mover = game.state.player
        action, player = (
            request if type(request) is list and len(request) == 2 else (request, mover)
        )
        try:
            game.act(action, player=player)
        except IllegalActionError:
            assert game.to_json() == before
    check(game)
    return game.action_count > 0


def weights(data):
    """The checksum is added here, or the fuzzer would never get past it."""
    return read_with(read_weights, data + zlib.crc32(data).to_bytes(4, "little"))


class OurValuesOnly(pickle._Unpickler):
    """Pickle can run anything, so this lets the fuzzer reach the package's values alone."""

    def find_class(self, module, name):
        if (module, name) == ("builtins", "getattr"):
            return lambda cls, name: {(State, "parse"): State.parse}[cls, name]
        if (module, name) in PICKLED:
            return super().find_class(module, name)
        raise pickle.UnpicklingError(name)

    def load_build(self):
        if callable(self.stack[-2]):  # this would edit a class for the rest of the run
            raise pickle.UnpicklingError("not an instance")
        super().load_build()

    dispatch = pickle._Unpickler.dispatch | {pickle.BUILD[0]: load_build}
    del dispatch[pickle.BYTEARRAY8[0]]  # it allocates whatever length it is told


def pickles(data):
    try:
        value = OurValuesOnly(io.BytesIO(data)).load()
    except Exception:  # pickle has no one error for a damaged stream
        return False
    # Pickle sets a dataclass's fields, and may leave a Game unfilled, without asking the class.
    if isinstance(value, Game) and vars(value):
        value = value.state
    if isinstance(value, State | Rules) and not getattr(value, "rules", value).variants:
        check(value)
    return True


@functools.cache
def samples():
    """For each reader, inputs that it accepts."""
    game = Game(Rules(heights=(1, 2, 1), columns_to_win=2), seed=3, first_player="roll")
    game.play_turn(bots.RuleOf28())
    states = [
        State().replace(banked=[{2: 3}, {7: 4}], markers={7: 6}, dice=(1, 3, 4, 6)),
        State(HOUSE).replace(markers={3: 1}, data={"second_chance.0": 1, "a": ("B", None, True)}),
        State(CHOOSY).replace(markers={2: 1}).resign(1).roll((1, 1, 1)),
    ]
    eventful = Game(states[-1], seed=1)
    asked = State(ASKING).choose("good").with_marker(7, 1).with_data({"n": 2**70}).stop()
    states += [State(ASKING), asked, asked.choose("yes"), asked.choose("yes").roll((6, 1, 2))]
    omens = Game(ASKING, seed=1)
    omens.play_turn(bots.RuleOf28())
    odd = Settings("hard", LEDGER.span, (LEDGER.level,), 2**70)
    settings = Rules(variants=[Settings(**vars(LEDGER)), odd])
    form = ASKING.to_dict() | {"variants": ["Teams", *settings.to_dict()["variants"][:1]]}
    del form["version"]
    eventful.choose("reroll"), eventful.roll(), eventful.forfeit_turn(), eventful.resign(0)
    every_variant = Rules(variants=[getattr(variants, name)() for name in variants.__all__])
    move = list(Game(seed=1).roll()[0].moves[0])
    actions = [{"type": "roll"}, [{"type": "advance", "move": move}, 0], {"type": "stop"}]
    actions += [{"type": "choose", "choice": "a"}, [{"type": "resign"}, 1]]
    tiny = Rules(1, heights=(1, 1, 1), columns_to_win=1)
    counter = Feature("second_chance.0", (), (1,), ("B", None))
    return {
        weights: [
            write_weights([Networks(tiny, Architecture("turns"))])[:-4],
            write_weights([Networks(HOUSE, Architecture("win", True, features=(counter,)))])[:-4],
        ],
        notation: [state.notation().encode() for state in states],
        dicts: [
            json.dumps(value.to_dict()).encode()
            for value in (*states, settings, every_variant, State(every_variant))
        ],
        saved_games: [
            game.to_json().encode(),
            eventful.to_json().encode(),
            omens.to_json().encode(),
            *map(Path.read_bytes, FIXTURES.glob("game-*")),
        ],
        forms: [json.dumps(form).encode()],
        act: [json.dumps(actions).encode()],
        pickles: [
            pickle.dumps(value, 4)
            for value in (*states[:2], State(Rules(3, dice=5)).resign(1), HOUSE, game)
        ],
    }
