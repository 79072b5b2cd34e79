"""The solver's job done plainly: value iteration over State."""

from cantstop import Phase
from cantstop._core._core import interrupts, turn_has_ended


def ends_turn(before, after, rolled=False):
    if interrupts(before.rules):  # the two positions do not tell; test_questions.py checks this
        return turn_has_ended(before, after, rolled)
    return (
        after.is_over
        or after.player != before.player
        or (after.phase is Phase.ROLL and (rolled or before.phase is not Phase.ROLL))
    )


def successors(state):
    """The State after each action but a roll, and the (chance, State) after each roll or draw."""
    if state.phase is Phase.CHANCE:
        _, options, _, _, weights = state.question
        shares = [weight / sum(weights) for weight in weights]
        return [], list(zip(shares, map(state.choose, options), strict=True))
    throws = sum(ways for _, ways in state.rules.rolls)
    rolls = state.rules.rolls if state.can_roll else ()
    moves = state.legal_moves() if state.phase is Phase.MOVE else ()
    return (
        [state.advance(move) for move in moves]
        + ([state.stop()] if state.can_stop else [])
        + [state.choose(name) for name in state.choices()],
        [(ways / throws, state.roll(dice)) for dice, ways in rolls],
    )


def explore(starts):
    """Every reachable State with its successors, later ones first as far as cycles allow."""
    graph, order = {}, []
    stack = [(start, False) for start in starts]
    while stack:
        state, finished = stack.pop()
        if finished:
            order.append(state)
        elif state not in graph:
            choices, rolls = graph[state] = successors(state)
            stack.append((state, True))
            stack.extend((after, False) for after in choices + [after for _, after in rolls])
    return {state: graph[state] for state in order}


def first_guess(state, goal):
    """By player. It is right once the game is over, and else what endless play is worth."""
    if goal == "turns":
        return [0.0, 0.0]
    if goal == "score":
        return [*state.scores, 0.0][:2]
    wins = [float(player in state.winners) for player in (0, 1)]
    return [0.5, 0.5] if goal is None and wins[0] == wins[1] else wins


def iterate(*starts, goal=None):
    """The value of every reachable State, as Solution.value defines it.

    Turns count as negative here, so that everyone wants more. A tie goes against the rival.
    """
    graph = explore(starts)
    goal = goal or ("turns" if starts[0].rules.players == 1 else None)
    number = {state: index for index, state in enumerate(graph)}
    guesses = [first_guess(state, goal) for state in graph]
    columns = [list(column) for column in zip(*guesses, strict=True)]
    equations = [
        (
            number[state],
            columns[state.player],
            columns[1 - state.player],
            [(number[to], goal == "turns" and ends_turn(state, to)) for to in choices],
            [(chance, number[to]) for chance, to in rolls],
            sum(chance for chance, to in rolls if goal == "turns" and ends_turn(state, to, True)),
        )
        for state, (choices, rolls) in graph.items()
        if not state.is_over
    ]
    change = 1.0
    while change > 1e-12:
        change = 0.0
        for index, own, other, choices, rolls, turns in equations:
            options = [(own[to] - turn, other[to]) for to, turn in choices]
            if rolls:
                mean = sum([chance * own[to] for chance, to in rolls]) - turns
                options.append((mean, sum([chance * other[to] for chance, to in rolls])))
            best = options[0] if len(options) == 1 else max(options, key=merit)
            change = max(change, abs(best[0] - own[index]), abs(best[1] - other[index]))
            own[index], other[index] = best
    sign = -1 if goal == "turns" else 1
    return {state: sign * columns[state.player][index] for state, index in number.items()}


def merit(values):
    return values[0] - 1e-9 * values[1]
