"""House rules to copy from. Try one with: cantstop play --variant cookbook:Weather"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import combinations, combinations_with_replacement, product

from cantstop import Dice, Move, Rules, State, Variant

Groups = tuple[Dice, ...]
Pairings = tuple[Groups, ...]
Labels = Mapping[int | tuple[int, int], str]
Names = tuple[str, ...]
Numbers = tuple[int, ...]


def rivals(state: State) -> list[int]:
    """The other players who are still in the game, in the order that they follow the mover."""
    seats = [*range(state.mover + 1, state.rules.players), *range(state.mover)]
    return [player for player in seats if player not in state.resigned]


def nudge(state: State, player: int, steps: int) -> State:
    """Move a token on the middle column, if that is open, and never onto its top."""
    column = state.rules.columns[len(state.rules.columns) // 2]
    height = min(state.token(player, column) + steps, state.rules.height(column) - 1)
    return state if column in state.claims else state.with_token(player, column, height)


@dataclass(frozen=True)
class DropOne(Variant):
    """For Rules(dice=5): set aside the lowest die or the highest, and pair up the other four."""

    def pairings(self, rules: Rules, dice: Dice, pairings: Pairings) -> Iterator[Groups]:
        for a, b, c, d in dice[:4], dice[-4:]:
            yield from (((a, b), (c, d)), ((a, c), (b, d)), ((a, d), (b, c)))


@dataclass(frozen=True)
class WildOnes(Variant):
    """A die that shows 1 counts as any number."""

    def pairings(self, rules: Rules, dice: Dice, pairings: Pairings) -> Pairings:
        def readings(pair: Dice) -> list[Dice]:
            tame = tuple(die for die in pair if die != 1)
            wild = combinations_with_replacement(range(1, rules.sides + 1), len(pair) - len(tame))
            return [tame + faces for faces in wild]

        return tuple(read for pairing in pairings for read in product(*map(readings, pairing)))


@dataclass(frozen=True)
class Triples(Variant):
    """Split six dice into two triples."""

    def pairings(self, rules: Rules, dice: Dice, pairings: Pairings) -> Iterator[Groups]:
        for three in combinations(range(6), 3):
            yield tuple(dice[i] for i in three), tuple(dice[i] for i in range(6) if i not in three)


HEIGHTS = (2, 3, 4, 6, 8, 10, 11, 12, 12, 11, 10, 8, 6, 4, 3, 2)
TRIPLES = Rules(dice=6, sides=6, columns=range(3, 19), heights=HEIGHTS, variants=[Triples()])


@dataclass(frozen=True)
class Weather(Variant):
    """Each turn's weather is drawn, and a storm closes the odd columns."""

    def before_turn(self, state: State) -> State:
        return state.draw(self, "weather", {"fair": 5, "storm": 1})

    def after_answer(self, topic: str, answer: str, state: State) -> State:
        return state.with_data({"weather": answer})

    def _closes(self, state: State, column: int) -> bool:
        return column % 2 == 1 and state.data.get("weather") == "storm"

    def may_climb(self, state: State, column: int, allowed: bool) -> bool:
        return allowed and not self._closes(state, column)

    def labels(self, state: State, labels: Labels) -> Labels:
        return {**labels, **{c: "storm" for c in state.rules.columns if self._closes(state, c)}}


@dataclass(frozen=True)
class Tiles(Variant):
    """A tile lies face down halfway up each column. The first marker to land there turns it up."""

    def _face_down(self, state: State) -> list[tuple[int, int]]:
        tops = zip(state.rules.columns, state.rules.heights, strict=True)
        return [(c, top // 2) for c, top in tops if top > 2 and f"tile.{c}" not in state.data]

    def after_advance(self, before: State, move: Move, after: State) -> State:
        for column, _ in sorted(after.markers.items() & self._face_down(after)):
            after = after.draw(self, f"tile.{column}", {"ladder": 2, "blank": 1, "ice": 1})
        return after

    def after_answer(self, topic: str, answer: str, state: State) -> State:
        column = int(topic.removeprefix("tile."))
        height = state.rules.height(column) // 2 + {"ladder": 1, "blank": 0, "ice": -1}[answer]
        return state.with_marker(column, height).with_data({topic: True})

    def labels(self, state: State, labels: Labels) -> Labels:
        return {**labels, **dict.fromkeys(self._face_down(state), "?")}


@dataclass(frozen=True)
class RerollTokens(Variant):
    """Spend a token to throw a roll away, even a bust, and roll again."""

    tokens: int = 2

    def after_roll(self, before: State, after: State) -> State:
        left = after.data.get(f"tokens.{after.mover}", self.tokens)
        return after.ask(self, "reroll", ["keep", "reroll"]) if left and after.dice else after

    def after_answer(self, topic: str, answer: str, state: State) -> State:
        key = f"tokens.{state.mover}"
        left = state.data.get(key, self.tokens)
        return state.with_data({key: left - 1}).reroll() if answer == "reroll" else state


@dataclass(frozen=True)
class KnockOneOff(Variant):
    """After claiming a column, knock one rival's token off the board."""

    def after_stop(self, before: State, after: State) -> State:
        tokens = [(p, c) for p in sorted(rivals(before)) for c in after.banked[p]]
        options = [f"knock {p} off {c}" for p, c in tokens if c not in after.claims]
        if options and after.claims != before.claims:
            return after.ask(self, "knock", options, player=before.mover)
        return after

    def after_answer(self, topic: str, answer: str, state: State) -> State:
        _, player, _, column = answer.split()
        return state.with_token(int(player), int(column), 0)

    def choice_names(self, rules: Rules, names: Names) -> Names:
        return (
            *names,
            *(f"knock {p} off {c}" for p in range(rules.players) for c in rules.columns),
        )


@dataclass(frozen=True)
class Veto(Variant):
    """Once a game, each player may forbid the player before them to stop."""

    def before_stop(self, state: State) -> State:
        for rival in rivals(state)[:1]:
            if f"veto.{rival}" not in state.data:
                return state.ask(self, "veto", ["allow", "veto"], player=rival)
        return state

    def after_answer(self, topic: str, answer: str, state: State) -> State:
        if answer == "allow":
            return state
        return state.with_data({f"veto.{rivals(state)[0]}": True}).reroll()


@dataclass(frozen=True)
class SideBet(Variant):
    """The next player may bet a step on the middle column that this turn will not end in a stop."""

    def before_turn(self, state: State) -> State:
        staked = [rival for rival in rivals(state)[:1] if nudge(state, rival, -1) != state]
        return state.ask(self, "bet", ["no bet", "bet"], player=staked[0]) if staked else state

    def after_answer(self, topic: str, answer: str, state: State) -> State:
        return state.with_data({"bet": rivals(state)[0]}) if answer == "bet" else state

    def _settle(self, state: State, steps: int) -> State:
        player = state.data.get("bet")
        return state if player is None else nudge(state, player, steps).without_data("bet")

    def after_stop(self, before: State, after: State) -> State:
        return self._settle(after, -1)

    def after_turn(self, before: State, after: State) -> State:
        return self._settle(after, +1)


@dataclass(frozen=True)
class Auction(Variant):
    """Bid for the first move. The price is a start of 1 to 4 steps for each of the others."""

    def setup(self, state: State) -> State:
        return self._call(state, 0, [state.mover, *rivals(state)])

    def _call(self, state: State, price: int, bidders: Sequence[int]) -> State:
        if price < 4 and (bidders := [p for p in bidders if p not in state.resigned]):
            state = state.with_data({"auction": (price, *bidders)})
            return state.ask(self, "bid", ["pass", *"1234"[price:]], player=bidders[0])
        for rival in rivals(state):
            state = nudge(state, rival, price)
        return state.without_data("auction")

    def after_answer(self, topic: str, answer: str, state: State) -> State:
        price, bidder, *others = state.data["auction"]
        if answer == "pass":
            return self._call(state, price, others)
        state = state.replace(player=bidder)
        return self._call(state, int(answer), rivals(state))


@dataclass(frozen=True)
class TurnLimit(Variant):
    """A step scores 1 and a claim 5 more. After so many rounds, the most points win."""

    rounds: int = 6

    def after_turn(self, before: State, after: State) -> State:
        key = f"turns.{before.player}"
        return after.with_data({key: after.data.get(key, 0) + 1})

    def scores(self, state: State, scores: Numbers) -> list[int]:
        return [sum(own.values()) + 5 * n for own, n in zip(state.banked, scores, strict=True)]

    def outcome(self, state: State, winners: Numbers | None) -> Numbers | None:
        playing = [p for p in range(state.rules.players) if p not in state.resigned]
        turns = min(state.data.get(f"turns.{p}", 0) for p in playing)
        if turns < self.rounds and len(state.claims) < len(state.rules.columns):
            return None
        points = {p: state.scores[p] for p in playing}
        return tuple(p for p, score in points.items() if score == max(points.values()))


@dataclass(frozen=True)
class Cooperative(Variant):
    """Everyone wins with so many columns between them, and loses with the last life."""

    columns: int = 5
    lives: int = 4

    def after_bust(self, before: State, dice: Dice, after: State) -> State:
        return after.with_data({"lives": after.data.get("lives", self.lives) - 1})

    def scores(self, state: State, scores: Numbers) -> list[int]:
        return [sum(scores)] * len(scores)

    def outcome(self, state: State, winners: Numbers | None) -> Numbers | None:
        if len(state.claims) >= self.columns:
            return tuple(range(state.rules.players))
        return () if state.data.get("lives") == 0 else None


# Reinforcement learning needs numbers: for a rule's data, and for the answers that players give.


def seats_from(player: int, state: State) -> list[int]:
    return [*range(player, state.rules.players), *range(player)]


@dataclass(frozen=True)
class LearnableRerolls(RerollTokens):
    def features(self, state: State, player: int, features: Numbers) -> Numbers:
        left = [state.data.get(f"tokens.{p}", self.tokens) for p in seats_from(player, state)]
        return (*features, *left)

    def choice_names(self, rules: Rules, names: Names) -> Names:
        return (*names, "keep", "reroll")


@dataclass(frozen=True)
class LearnableWeather(Weather):
    def features(self, state: State, player: int, features: Numbers) -> Numbers:
        return (*features, state.data.get("weather") == "storm")


@dataclass(frozen=True)
class LearnableTiles(Tiles):
    def features(self, state: State, player: int, features: Numbers) -> Numbers:
        return (*features, *(f"tile.{column}" in state.data for column in state.rules.columns))


@dataclass(frozen=True)
class LearnableVeto(Veto):
    def features(self, state: State, player: int, features: Numbers) -> Numbers:
        return (*features, *(f"veto.{p}" in state.data for p in seats_from(player, state)))

    def choice_names(self, rules: Rules, names: Names) -> Names:
        return (*names, "allow", "veto")


@dataclass(frozen=True)
class LearnableSideBet(SideBet):
    def features(self, state: State, player: int, features: Numbers) -> Numbers:
        return (*features, *(state.data.get("bet") == p for p in seats_from(player, state)))

    def choice_names(self, rules: Rules, names: Names) -> Names:
        return (*names, "no bet", "bet")


@dataclass(frozen=True)
class LearnableAuction(Auction):
    def features(self, state: State, player: int, features: Numbers) -> Numbers:
        price, *bidders = state.data.get("auction", (0,))
        return (*features, price, *(p in bidders for p in seats_from(player, state)))

    def choice_names(self, rules: Rules, names: Names) -> Names:
        return (*names, "pass", *"1234")
