"""Hypothesis strategies for rules, dice and positions, and seeded random play."""

import random

import reference
from hypothesis import strategies as st

from cantstop import Phase, Rules, State

seeds = st.integers(0, 2**32)


@st.composite
def rule_sets(draw, max_sides=12, max_height=99, **fixed):
    """Rules from all over the limits, mostly with short columns. Keywords fix a field."""
    count = 2 * draw(st.integers(2, min(6, max_sides)) | st.integers(2, max_sides)) - 1
    tallest = min(max_height, draw(st.sampled_from([3, 5, 2, 13, 1, 99])))
    heights = fixed.get("heights") or draw(
        st.lists(st.integers(1, tallest), min_size=count, max_size=count)
    )
    drawn = {
        "players": draw(st.sampled_from([2, 3, 1, 4, 5, 6])),
        "heights": heights,
        "markers": draw(st.sampled_from([3, 2, 1]) | st.integers(1, 8)),
        "columns_to_win": draw(st.integers(1, 3) | st.integers(1, len(heights))),
        "occupied": draw(st.sampled_from(["stack", "jump", "no_stop"])),
    }
    return Rules(**drawn | fixed)


@st.composite
def odd_rule_sets(draw):
    """Rules with any columns, and dice that may be in groups."""
    thrown = draw(st.sampled_from([4, (3, 1), 3, (2, 2), 2, (1, 1), (2, 1, 1), 5]))
    sides = draw(st.integers(2, 6))
    columns = sorted(draw(st.sets(st.integers(2, 2 * sides + 2), min_size=1)))
    heights = [draw(st.integers(1, 4)) for _ in columns]
    return draw(
        rule_sets(heights=heights, columns=columns, sides=sides, dice=thrown, columns_to_win=1)
    )


def dice(rules):
    """A roll, in any order."""
    return st.tuples(*[st.integers(1, rules.sides)] * len(rules.rolls[0][0]))


@st.composite
def positions(draw, rules=None):
    """Unfinished reference positions, laid out directly and crowded near the tops."""
    rules = rules or draw(rule_sets())
    rng = random.Random(draw(seeds))
    crowding, claiming = draw(st.sampled_from([0.7, 0.3, 1])), draw(st.sampled_from([0.2, 0, 0.6]))
    at = reference.opening(rules)._replace(player=draw(st.integers(0, rules.players - 1)))

    def near_top(low, high):
        return rng.randint(rng.choice([low, max(low, high - 2)]), high)

    columns = rng.sample(rules.columns, len(rules.columns))
    for column in columns:
        top, owner = rules.height(column), rng.randrange(rules.players)
        held = list(reference.claims(at).values()).count(owner)
        if rng.random() < claiming and held + 1 < rules.columns_to_win and column != columns[0]:
            at.banked[owner][column] = top
            continue
        for tokens in at.banked:
            if top > 1 and rng.random() < crowding:
                height = near_top(1, top - 1)
                if rules.occupied == "stack" or all(t.get(column) != height for t in at.banked):
                    tokens[column] = height

    unclaimed = [column for column in columns if column not in reference.claims(at)]
    for column in unclaimed[: draw(st.integers(0, rules.markers))]:
        height = near_top(at.banked[at.player].get(column, 0) + 1, rules.height(column))
        if rules.occupied != "jump" or not reference.rival_on(at, column, height):
            at.markers[column] = height

    thrown = draw(st.none() | dice(rules))
    return reference.roll(at, thrown) if thrown and reference.moves(at, thrown) else at


def state_of(at):
    """The engine's State for a reference position."""
    return State(at.rules).replace(
        player=at.player, banked=at.banked, markers=at.markers, dice=at.dice
    )


def states(rules=None):
    """Unfinished States, under these rules or random ones."""
    return positions(rules).map(state_of)


def random_action(state, rng):
    """A legal action, as the name of a State method and its arguments."""
    if state.choices() and (state.phase in (Phase.CHOOSE, Phase.CHANCE) or rng.random() < 0.3):
        return "choose", rng.choice(state.choices())
    if state.phase is Phase.MOVE:
        return "advance", rng.choice(state.legal_moves())
    if state.can_stop and rng.random() < 0.35:
        return ("stop",)
    count = len(state.rules.rolls[0][0])
    return "roll", tuple(rng.choices(range(1, state.rules.sides + 1), k=count))


def random_game(state, seed, limit=10_000):
    """Yield ``(before, action, after)`` until the game ends or ``limit`` actions are played."""
    rng = random.Random(seed)
    for _ in range(limit):
        if state.is_over:
            return
        name, *arguments = action = random_action(state, rng)
        before, state = state, getattr(state, name)(*arguments)
        yield before, action, state
