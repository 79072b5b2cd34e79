# cython: boundscheck=False, wraparound=False, cdivision=True
"""What a position is worth under each goal, and how a network's outputs give that."""

from libc.stdint cimport uint8_t

from ..._engine._kernel cimport MAX_PLAYERS, Board, Rulebook
from .inputs cimport count_columns, seated
from .layers cimport OUTPUTS

cdef enum:  # in the order of networks.GOALS
    WIN, TURNS, SCORE

cdef enum:
    OR_DRAW = OUTPUTS  # added to the aim of a player for whom a draw is as good as a win
    BLIND = OUTPUTS - 1  # in a Worth: the share of it that rests on data which training never met


cdef struct Worth:
    # By player. WIN: the chance to be among the winners, and after the last player the chance
    # that nobody is. TURNS: the turns after this one. SCORE: the score at the end.
    float of[OUTPUTS]


cdef struct Head:  # how to read a network's outputs
    int goal
    int players
    int outcomes  # one for each player, and one more if the game can be drawn
    bint independent  # rivals often share a win, so the chances do not add up to 1
    bint has_partners
    bint rules_out  # a player who cannot get enough columns has no chance
    uint8_t sides[MAX_PLAYERS]  # by player: a bit for each who always wins with them
    float shares[OUTPUTS]  # by outcome: 1 over the size of its side
    float scale  # the points that an output of 1 stands for


cdef inline void init_head(Head* head, int goal, int players) noexcept nogil:
    """Everyone plays alone, and someone always wins."""
    cdef int each
    head.goal, head.players, head.outcomes, head.scale = goal, players, players, 1
    head.independent = head.has_partners = head.rules_out = False
    for each in range(MAX_PLAYERS):
        head.sides[each] = 1 << each
    for each in range(OUTPUTS):
        head.shares[each] = 1


cdef inline float exponential(float x) noexcept nogil:
    """Close to e ** x from -30 to 30, and level beyond. The C library's differs by platform."""
    cdef double y = min(max(x, <float>-30), <float>30) / 64.0
    cdef int _
    y = (1 + y) + y * y * (1 / 2.0 + y * (1 / 6.0) + y * y * (1 / 24.0))
    for _ in range(6):
        y *= y
    return <float>y


cdef inline bint can_draw(const Head* head) noexcept nogil:
    return head.goal == WIN and head.outcomes > head.players


cdef inline bint can_win(const Rulebook* book, const Board* board, int player) noexcept nogil:
    cdef int unclaimed = count_columns(book.columns & ~board.claimed)
    return board.claim_count[player] + unclaimed >= book.columns_to_win


cdef inline bint is_contested(const Rulebook* book, const Board* board) noexcept nogil:
    cdef int player
    for player in range(book.players):
        if can_win(book, board, player):
            return True
    return False


cdef inline void set_prior(
    const Head* head, const Rulebook* book, const Board* board, unsigned resigned, Worth* worth
) noexcept nogil:
    """What the board network's outputs are applied to, except under SCORE."""
    cdef int each
    for each in range(OUTPUTS):
        worth.of[each] = (each < head.outcomes) & ~resigned >> each
    if resigned and head.has_partners:  # the networks cannot see that a side has fewer turns
        for each in range(head.players):
            worth.of[each] *= count_columns(head.sides[each] & ~resigned) * head.shares[each]
    if head.rules_out:
        for each in range(head.players):
            worth.of[each] *= can_win(book, board, each)
    if head.independent:
        for each in range(head.outcomes):
            worth.of[each] /= 2


cdef inline void apply_outputs(
    const Head* head, const Rulebook* book, const float* outputs, int view, float strength,
    Worth* worth
) noexcept nogil:
    """The outputs are by seat: logarithms of factors, or under SCORE points to add."""
    cdef float logs[OUTPUTS]
    cdef float raised, total = 0
    cdef int each, unit = 0
    for each in range(head.players):
        logs[seated(book, view, each)] = outputs[each] * strength
    logs[head.players] = outputs[head.players] * strength
    if head.has_partners:
        pool_sides(head, logs)
    if head.goal == SCORE:
        for each in range(head.players):
            worth.of[each] += head.scale * logs[each]
    elif head.goal == TURNS:
        worth.of[0] *= exponential(logs[0])
    elif head.independent:
        for each in range(head.outcomes):
            raised = worth.of[each] * exponential(logs[each])
            worth.of[each] = raised / (raised + max(1 - worth.of[each], <float>1e-7))
    else:
        # Only the ratios matter, so one factor is taken as 1. An outcome that cannot happen will
        # not do: its output may be anything, and the others would all be off the scale. Where the
        # game can be drawn, one that is all but impossible is common too.
        for each in range(1, head.outcomes):
            if worth.of[each] > 0 and (
                worth.of[unit] == 0 or can_draw(head) and logs[each] > logs[unit]
            ):
                unit = each
        for each in range(head.outcomes):
            if each != unit:
                worth.of[each] *= exponential(logs[each] - logs[unit])
        for each in range(head.outcomes):
            total += worth.of[each] * (share_of_side(head, worth, each) if head.has_partners else 1)
        for each in range(head.outcomes):
            worth.of[each] /= max(total, <float>1e-30)


cdef inline float share_of_side(const Head* head, const Worth* worth, int outcome) noexcept nogil:
    """Like `shares`, but among the partners who have a chance: one who has left has none."""
    cdef int partner, count = 0
    for partner in range(head.players if outcome < head.players else 0):
        count += head.sides[outcome] >> partner & (worth.of[partner] > 0)
    return 1.0 / max(count, 1)


cdef inline void pool_sides(const Head* head, float* logs) noexcept nogil:
    cdef float means[MAX_PLAYERS]
    cdef int each, partner
    for each in range(head.players):
        means[each] = 0
        for partner in range(head.players):
            means[each] += (head.sides[each] >> partner & 1) * logs[partner] * head.shares[each]
    for each in range(head.players):
        logs[each] = means[each]


cdef inline void list_errors(
    const Head* head, const Rulebook* book, const Worth* guess, const Worth* target, int view,
    float* errors
) noexcept nogil:
    """The gradient of the loss, by output. For each goal's loss it is a plain difference."""
    cdef float total = 1
    cdef int each, outcome
    if head.goal == WIN and not head.independent:  # a rare shared win makes it more than 1
        total = 0
        for each in range(head.outcomes):
            total += target.of[each] * head.shares[each]
    for each in range(OUTPUTS):
        errors[each] = 0
    for each in range(head.outcomes):
        outcome = seated(book, view, each) if each < head.players else each
        errors[each] = (guess.of[outcome] * total - target.of[outcome]) / head.scale


cdef inline float merit(const Head* head, const Worth* worth, int aim) noexcept nogil:
    """The number that a player wants to be high, who plays for the outcome `aim`."""
    if aim >= OR_DRAW:
        return worth.of[aim - <int>OR_DRAW] + worth.of[head.players]
    return -worth.of[0] if head.goal == TURNS else worth.of[aim]


cdef inline float room(const Head* head, float better, float worse) noexcept nogil:
    """What a gap between two merits is measured against. It shrinks as a game is decided."""
    cdef float total = better + worse
    if head.goal == SCORE:
        return 2 * head.scale
    return max(total * (2 - total) if head.goal == WIN else -total, <float>1e-6)


cdef inline float lead(const Head* head, float better, float worse) noexcept nogil:
    return (better - worse) / room(head, better, worse)


cdef inline void blend(Worth* worth, const Worth* other, float share) noexcept nogil:
    """Move a worth by some share of the way to another."""
    cdef Worth toward = other[0]  # a copy cannot overlap, so the loop is vectorised
    cdef int each
    for each in range(OUTPUTS):
        worth.of[each] += share * (toward.of[each] - worth.of[each])


cdef inline void add_worth(Worth* total, const Worth* worth, float weight) noexcept nogil:
    cdef Worth added = worth[0]
    cdef int each
    for each in range(OUTPUTS):
        total.of[each] += weight * added.of[each]
