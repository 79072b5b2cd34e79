"""The solver's job done plainly: value iteration over State, through the public API alone."""

from cantstop import Phase


def successors(state):
    """The States after each choice, and the (chance, State) after each roll."""
    if state.phase is Phase.MOVE:
        return [state.advance(move) for move in state.legal_moves()], []
    throws = state.rules.sides**4
    rolls = state.rules.rolls if state.can_roll else ()
    return (
        [state.stop()] if state.can_stop else [],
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


def iterate(*starts):
    """The value of every reachable State, as Solution.value defines it.

    Scores are player 0's, and begin at a draw, so that endless play counts as one.
    """
    graph = explore(starts)
    solitaire = starts[0].rules.players == 1
    number = {state: index for index, state in enumerate(graph)}
    scores = [0.0 if solitaire else {(0,): 1.0, (1,): 0.0}.get(s.winners, 0.5) for s in graph]
    equations = [
        (
            number[state],
            min if solitaire or state.player else max,
            [number[after] for after in choices],
            [(chance, number[after]) for chance, after in rolls],
            solitaire and state.phase is Phase.ROLL,  # a turn is counted as it begins
        )
        for state, (choices, rolls) in graph.items()
        if not state.is_over
    ]
    change = 1.0
    while change > 1e-12:
        change = 0.0
        for index, best, choices, rolls, cost in equations:
            options = [scores[after] for after in choices]
            if rolls:
                options.append(sum([chance * scores[after] for chance, after in rolls]))
            score = best(options) + cost
            change = max(change, abs(score - scores[index]))
            scores[index] = score
    return {state: value_of(state, scores[number[state]]) for state in graph}


def value_of(state, score):
    if state.rules.players == 1:
        return score + (state.phase in (Phase.MOVE, Phase.DECIDE))
    return 1 - score if state.player else score
